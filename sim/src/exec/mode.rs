//! The MODE register.

use rustc_apfloat::Round;
use wavesim_isa::Opcode::{self, *};
use wavesim_isa::Type;

/// What LLVM gives a kernel: nearest even, denormals kept, DX10 clamp and IEEE on.
pub const COMPILED_MODE: u32 = 0x3f0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mode(pub u32);

impl Mode {
    pub const COMPILED: Mode = Mode(COMPILED_MODE);

    /// The bits that change what an instruction computes.
    pub fn arithmetic(self) -> Mode {
        Mode(self.0 & (0x3ff | 1 << 23))
    }

    /// The mode as this opcode follows it: some ignore the fields for rounding or denormals.
    pub fn seen_by(self, opcode: Opcode) -> Mode {
        const ROUNDING: u32 = 0x0f;
        const KEEP_DENORMALS: u32 = 0xf0;
        match opcode {
            v_fma_dx9_zero_f32 | v_fmac_dx9_zero_f32 => Mode(self.0 & !KEEP_DENORMALS),
            v_cubeid_f32 | v_cubesc_f32 | v_cubetc_f32 | v_cubema_f32 => Mode(self.0 | KEEP_DENORMALS),
            v_dot2_f32_f16 | v_dot2_f32_bf16 | v_dot2acc_f32_f16 | v_dot2acc_f32_bf16 | v_dot2_f16_f16 => {
                Mode(self.0 | KEEP_DENORMALS)
            }
            _ if opcode.class().is_transcendental() => Mode(self.0 & !ROUNDING),
            _ => self,
        }
    }

    /// Whether `omod` scales this opcode's result. It needs a result that cannot be denormal, which some never give.
    pub fn applies_omod(self, opcode: Opcode, ty: Type) -> bool {
        let ignores_denormal_mode = matches!(
            opcode,
            v_rcp_f32
                | v_rsq_f32
                | v_sqrt_f32
                | v_exp_f32
                | v_log_f32
                | v_cos_f32
                | v_cubeid_f32
                | v_cubesc_f32
                | v_cubetc_f32
                | v_cubema_f32
        );
        !self.ieee() && (self.flushes_outputs(ty) || ignores_denormal_mode)
    }

    /// f16 shares its fields with f64.
    fn field(self, first_bit: u32, ty: Type) -> u32 {
        self.0 >> (first_bit + if ty == Type::F32 { 0 } else { 2 }) & 3
    }

    pub fn rounding(self, ty: Type) -> Round {
        [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero]
            [self.field(0, ty) as usize]
    }

    pub fn flushes_inputs(self, ty: Type) -> bool {
        self.field(4, ty) & 1 == 0
    }

    pub fn flushes_outputs(self, ty: Type) -> bool {
        self.field(4, ty) & 2 == 0
    }

    pub fn dx10_clamp(self) -> bool {
        self.0 >> 8 & 1 != 0
    }

    pub fn ieee(self) -> bool {
        self.0 >> 9 & 1 != 0
    }

    /// Whether a result that overflows becomes the largest finite value.
    pub fn saturates(self, ty: Type) -> bool {
        ty == Type::F16 && self.0 >> 23 & 1 != 0
    }

    /// Whether the host's own arithmetic rounds as this mode asks. Flushed results need a test of their own, which only
    /// f32 has, since compilers keep the denormals of the other types.
    pub fn rounds_as_host(self, ty: Type) -> bool {
        let flushes = ty != Type::F32 && self.flushes_outputs(ty);
        self.rounding(ty) == Round::NearestTiesToEven && !self.saturates(ty) && !flushes
    }
}
