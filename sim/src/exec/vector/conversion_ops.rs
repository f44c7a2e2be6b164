//! The meaning of each conversion to or from a float, where it rounds to nearest or as the opcode says.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::Type;

use super::ports::Ports;
use crate::exec::math::float::{self, to_normalised};
use crate::exec::math::{F16, Float, nan};
use crate::exec::mode::Mode;
use crate::exec::step::Step;
use crate::meaning::bits::pack;

/// A float becomes an integer by truncation, saturating, with NaN as 0: what `as` does.
/// Narrowing a signalling NaN always quiets it, since the payload that is left could be zero.
pub(super) fn conversion(opcode: Opcode, mode: Mode, p: &Ports) -> Option<Step> {
    let ieee = mode.ieee();
    let snorm = |a: f32| to_normalised(a, -1.0, 32767.0) as u32;
    let unorm = |a: f32| to_normalised(a, 0.0, 65535.0) as u32;
    let byte = |p: &Ports, n: u32| p.vector(move |a: u32| (a >> (8 * n) & 0xff) as i32 as f32);
    Some(match opcode {
        v_cvt_f32_i32 => p.vector(|a: i32| a as f32),
        v_cvt_f32_u32 => p.vector(|a: u32| a as f32),
        v_cvt_i32_f32 => p.vector(|a: f32| a as i32),
        v_cvt_u32_f32 => p.vector(|a: f32| a as u32),
        v_cvt_floor_i32_f32 => p.scalar(|a: f32| floor_to_i32(a.widen(), a)),
        v_cvt_nearest_i32_f32 => p.scalar(|a: f32| floor_to_i32(a.widen() + 0.5, a)),
        v_cvt_f32_ubyte0 => byte(p, 0),
        v_cvt_f32_ubyte1 => byte(p, 1),
        v_cvt_f32_ubyte2 => byte(p, 2),
        v_cvt_f32_ubyte3 => byte(p, 3),
        v_cvt_off_f32_i4 => p.scalar(|a: i32| (a << 28 >> 28) as f32 / 16.0),

        v_cvt_f32_f16 => p.vector(
            #[inline(always)]
            move |a: F16| nan::passed_or(a.to_f32(), a.to_f32(), ieee),
        ),
        v_cvt_f16_f32 => p.vector(F16::round),
        v_cvt_f16_i16 => p.vector(
            #[inline(always)]
            |a: i16| F16::round(a.into()),
        ),
        v_cvt_f16_u16 => p.vector(
            #[inline(always)]
            |a: u16| F16::round(a.into()),
        ),
        v_cvt_i16_f16 => p.scalar(|a: F16| a.to_f32() as i16),
        v_cvt_u16_f16 => p.scalar(|a: F16| a.to_f32() as u16),

        v_cvt_f64_f32 => p.vector(move |a: f32| nan::converted_or(a, a.widen(), ieee)),
        v_cvt_f32_f64 if mode.flushes_outputs(Type::F32) => {
            p.scalar(|a: f64| nan::converted_or(a, float::unless_tiny(a as f32, (a + a) as f32), true))
        }
        v_cvt_f32_f64 => p.vector(|a: f64| nan::converted_or(a, a as f32, true)),
        v_cvt_f64_i32 => p.vector(|a: i32| f64::from(a)),
        v_cvt_f64_u32 => p.vector(|a: u32| f64::from(a)),
        v_cvt_i32_f64 => p.scalar(|a: f64| a as i32),
        v_cvt_u32_f64 => p.scalar(|a: f64| a as u32),

        v_pack_b32_f16 => p.vector(
            #[inline(always)]
            move |a: F16, b: F16| pack(nan::passed_or(a, a, ieee).word(), nan::passed_or(b, b, ieee).word()),
        ),
        v_cvt_pk_rtz_f16_f32 => p.vector(
            #[inline(always)]
            |a, b| pack(F16::truncate(a).word(), F16::truncate(b).word()),
        ),
        v_cvt_pk_i16_f32 => p.scalar(|a: f32, b: f32| pack(a as i16 as u32, b as i16 as u32)),
        v_cvt_pk_u16_f32 => p.scalar(|a: f32, b: f32| pack(u32::from(a as u16), u32::from(b as u16))),
        v_cvt_pk_u8_f32 => p.scalar(move |a: f32, place: u32, word: u32| {
            let mut bytes = word.to_le_bytes();
            bytes[place as usize & 3] = float::to_integral(a, mode.rounding(Type::F32)) as u8;
            u32::from_le_bytes(bytes)
        }),
        v_cvt_norm_i16_f16 => p.scalar(move |a: F16| snorm(a.to_f32())),
        v_cvt_norm_u16_f16 => p.scalar(move |a: F16| unorm(a.to_f32())),
        v_cvt_pk_norm_i16_f16 => p.scalar(move |a: F16, b: F16| pack(snorm(a.to_f32()), snorm(b.to_f32()))),
        v_cvt_pk_norm_u16_f16 => p.scalar(move |a: F16, b: F16| pack(unorm(a.to_f32()), unorm(b.to_f32()))),
        v_cvt_pk_norm_i16_f32 => p.scalar(move |a, b| pack(snorm(a), snorm(b))),
        v_cvt_pk_norm_u16_f32 => p.scalar(move |a, b| pack(unorm(a), unorm(b))),
        _ => return None,
    })
}

/// Unlike `as`, this saturates a NaN by its sign.
fn floor_to_i32(value: f64, source: f32) -> i32 {
    (if source.nan() { f32::INFINITY.copysign(source).into() } else { value.floor() }) as i32
}
