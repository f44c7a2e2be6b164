//! The 64-byte kernel descriptor, and the `.amdhsa_*` directives that spell it.
//!
//! The layout is that of LLVM's "User Guide for AMDGPU Backend". Text is first made into the bytes,
//! so that it means exactly what the code object would.

use std::collections::BTreeMap;

use crate::error::{bail, ensure, excerpt};
use crate::spelling::suggestion;
use crate::{Invalid, Reg, WaveSize};

/// The fields of a kernel descriptor that decide how a wave starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descriptor {
    pub lds_bytes: u32,
    /// The scratch memory of each work-item.
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
    pub dynamic_stack: bool,
    /// The VGPRs asked for: exact where the file says, else a multiple of the encoding's block.
    pub vgprs: u32,
    /// The SGPRs asked for, where the file says. Every wave is given all of them.
    pub sgprs: u32,
    /// Initial value of the MODE register.
    pub mode: u32,
    pub wgp_mode: bool,
    pub scratch_enabled: bool,
    /// The system SGPRs start here, whatever user SGPRs are enabled.
    pub user_sgpr_count: u8,
    pub private_segment_buffer: bool,
    pub dispatch_ptr: bool,
    pub queue_ptr: bool,
    pub kernarg_ptr: bool,
    pub dispatch_id: bool,
    pub flat_scratch_init: bool,
    pub private_segment_size: bool,
    pub workgroup_id: [bool; 3],
    pub workgroup_info: bool,
    /// How many dimensions of the work-item id are packed into v0, 1..=3.
    pub workitem_id_dims: u8,
    /// Bytes of code fetched before launch.
    pub prefetch_bytes: u32,
    pub memory_ordered: bool,
    pub forward_progress: bool,
    /// A bit for each kind of arithmetic exception that traps.
    pub exceptions: u8,
}

const RSRC3: usize = 8 * 44;
const RSRC1: usize = 8 * 48;
const RSRC2: usize = 8 * 52;
const PROPERTIES: usize = 8 * 56;

/// A directive without its `.amdhsa_`, its first bit, its width and its default.
type Field = (&'static str, usize, usize, u32);

const FIELDS: [Field; 37] = [
    ("group_segment_fixed_size", 0, 32, 0),
    ("private_segment_fixed_size", 32, 32, 0),
    ("kernarg_size", 64, 32, 0),
    ("user_sgpr_count", RSRC2 + 1, 5, 0),
    ("user_sgpr_dispatch_ptr", PROPERTIES + 1, 1, 0),
    ("user_sgpr_queue_ptr", PROPERTIES + 2, 1, 0),
    ("user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, 1, 0),
    ("user_sgpr_dispatch_id", PROPERTIES + 4, 1, 0),
    ("user_sgpr_private_segment_size", PROPERTIES + 6, 1, 0),
    ("wavefront_size32", PROPERTIES + 10, 1, 1),
    ("uses_dynamic_stack", PROPERTIES + 11, 1, 0),
    ("enable_private_segment", RSRC2, 1, 0),
    ("system_sgpr_workgroup_id_x", RSRC2 + 7, 1, 1),
    ("system_sgpr_workgroup_id_y", RSRC2 + 8, 1, 0),
    ("system_sgpr_workgroup_id_z", RSRC2 + 9, 1, 0),
    ("system_sgpr_workgroup_info", RSRC2 + 10, 1, 0),
    ("system_vgpr_workitem_id", RSRC2 + 11, 2, 0),
    ("float_round_mode_32", RSRC1 + 12, 2, 0),
    ("float_round_mode_16_64", RSRC1 + 14, 2, 0),
    ("float_denorm_mode_32", RSRC1 + 16, 2, 0),
    ("float_denorm_mode_16_64", RSRC1 + 18, 2, 3),
    ("dx10_clamp", RSRC1 + 21, 1, 1),
    ("ieee_mode", RSRC1 + 23, 1, 1),
    ("fp16_overflow", RSRC1 + 26, 1, 0),
    ("workgroup_processor_mode", RSRC1 + 29, 1, 1),
    ("memory_ordered", RSRC1 + 30, 1, 1),
    ("forward_progress", RSRC1 + 31, 1, 1),
    ("shared_vgpr_count", RSRC3, 4, 0),
    ("inst_pref_size", RSRC3 + 4, 6, 0),
    ("exception_fp_ieee_invalid_op", RSRC2 + 24, 1, 0),
    ("exception_fp_denorm_src", RSRC2 + 25, 1, 0),
    ("exception_fp_ieee_div_zero", RSRC2 + 26, 1, 0),
    ("exception_fp_ieee_overflow", RSRC2 + 27, 1, 0),
    ("exception_fp_ieee_underflow", RSRC2 + 28, 1, 0),
    ("exception_fp_ieee_inexact", RSRC2 + 29, 1, 0),
    ("exception_int_div_zero", RSRC2 + 30, 1, 0),
    ("reserve_vcc", 0, 0, 1),
];

/// The directives that have no field of their own, with their largest values.
const COUNTS: [(&str, i64); 3] = [("next_free_vgpr", 256), ("next_free_sgpr", 108), ("reserve_xnack_mask", 0)];

const PREFETCH_UNIT: u32 = 128;

#[derive(Clone, Copy)]
pub(crate) struct RawDescriptor(pub [u8; 64]);

/// Moves each plain field between a [`Descriptor`] and the bytes.
fn each_field(d: &mut Descriptor, mut exchange: impl FnMut(usize, usize, u32) -> u32) {
    let [id_x, id_y, id_z] = &mut d.workgroup_id;
    let flags = [
        (PROPERTIES, &mut d.private_segment_buffer),
        (PROPERTIES + 1, &mut d.dispatch_ptr),
        (PROPERTIES + 2, &mut d.queue_ptr),
        (PROPERTIES + 3, &mut d.kernarg_ptr),
        (PROPERTIES + 4, &mut d.dispatch_id),
        (PROPERTIES + 5, &mut d.flat_scratch_init),
        (PROPERTIES + 6, &mut d.private_segment_size),
        (PROPERTIES + 11, &mut d.dynamic_stack),
        (RSRC1 + 29, &mut d.wgp_mode),
        (RSRC1 + 30, &mut d.memory_ordered),
        (RSRC1 + 31, &mut d.forward_progress),
        (RSRC2, &mut d.scratch_enabled),
        (RSRC2 + 7, id_x),
        (RSRC2 + 8, id_y),
        (RSRC2 + 9, id_z),
        (RSRC2 + 10, &mut d.workgroup_info),
    ];
    for (at, flag) in flags {
        *flag = exchange(at, 1, (*flag).into()) != 0;
    }
    for (at, size) in [(0, &mut d.lds_bytes), (32, &mut d.scratch_bytes), (64, &mut d.kernarg_bytes)] {
        *size = exchange(at, 32, *size);
    }
    d.user_sgpr_count = exchange(RSRC2 + 1, 5, d.user_sgpr_count.into()) as u8;
    d.exceptions = exchange(RSRC2 + 24, 7, d.exceptions.into()) as u8;
    d.workitem_id_dims = (exchange(RSRC2 + 11, 2, d.workitem_id_dims.saturating_sub(1).into()) as u8 + 1).min(3);
    d.prefetch_bytes = exchange(RSRC3 + 4, 6, d.prefetch_bytes / PREFETCH_UNIT) * PREFETCH_UNIT;
    // Rounding and denormals, DX10_CLAMP, IEEE and FP16_OVFL, with their places in MODE.
    let modes = [(12, 8, 0), (21, 1, 8), (23, 1, 9), (26, 1, 23)];
    d.mode = modes.iter().map(|&(at, width, shift)| exchange(RSRC1 + at, width, d.mode >> shift) << shift).sum();
}

impl RawDescriptor {
    /// The bytes that hold the distance from the descriptor to the first instruction of its kernel.
    pub const ENTRY: std::ops::Range<usize> = 16..24;

    fn get(&self, at: usize, width: usize) -> u32 {
        (0..width).map(|bit| u32::from(self.0[(at + bit) / 8] >> ((at + bit) % 8) & 1) << bit).sum()
    }

    /// Sets a field. The field must still be zero, since the value is ORed into it.
    fn set(&mut self, at: usize, width: usize, value: u32) {
        (0..width).for_each(|bit| self.0[(at + bit) / 8] |= ((value >> bit) as u8 & 1) << ((at + bit) % 8));
    }

    pub fn entry_distance(&self) -> i64 {
        i64::from_le_bytes(self.0[Self::ENTRY].try_into().expect("the range has eight bytes"))
    }

    pub fn wave_size(&self) -> WaveSize {
        if self.get(PROPERTIES + 10, 1) == 1 { WaveSize::Wave32 } else { WaveSize::Wave64 }
    }

    /// The bytes count VGPRs in blocks. `vgprs` refines that if it is within the last block.
    pub fn decode(&self, vgprs: Option<u32>, sgprs: u32) -> Descriptor {
        let block = vgpr_block(self.wave_size());
        let rounded = ((self.get(RSRC1, 6) + 1) * block).min(256);
        let vgprs = vgprs.filter(|&exact| exact.max(1).div_ceil(block) == rounded / block).unwrap_or(rounded);
        let mut descriptor = Descriptor { vgprs, sgprs, ..Descriptor::default() };
        each_field(&mut descriptor, |at, width, _| self.get(at, width));
        descriptor
    }
}

fn vgpr_block(wave: WaveSize) -> u32 {
    8 / wave.halves() as u32
}

/// The values of one `.amdhsa_kernel` block.
#[derive(Default)]
pub(crate) struct Directives(BTreeMap<&'static str, u32>);

impl Directives {
    /// Records one directive of the block. `name` is given without its `.amdhsa_` prefix.
    pub fn set(&mut self, name: &str, value: i64) -> Result<(), Invalid> {
        let known = || FIELDS.iter().map(|&(name, _, width, _)| (name, (1 << width.max(1)) - 1)).chain(COUNTS);
        let Some((name, most)) = known().find(|(known, _)| *known == name) else {
            let nearest = suggestion(name, known().map(|entry| entry.0)).replace(" `", " `.amdhsa_");
            bail!("a gfx11 descriptor has no `.amdhsa_{}`{nearest}", excerpt(name));
        };
        ensure!((0..=most).contains(&value), "`.amdhsa_{name}` must be from 0 to {most}, not {value}");
        ensure!(self.0.insert(name, value as u32).is_none(), "`.amdhsa_{name}` is given twice");
        Ok(())
    }

    /// The bytes, without the entry, and what they say. `wave` applies if the block names none.
    pub fn finish(mut self, wave: WaveSize) -> Result<(RawDescriptor, Descriptor), Invalid> {
        let value = |name: &str| self.0.get(name).copied();
        let Some(vgprs) = value("next_free_vgpr") else { bail!("the descriptor needs `.amdhsa_next_free_vgpr`") };
        let sgprs = value("next_free_sgpr").unwrap_or(0);
        let enabled = |name: &str| value(&format!("user_sgpr_{name}")).unwrap_or(0);
        let pairs: u32 = ["dispatch_ptr", "queue_ptr", "kernarg_segment_ptr", "dispatch_id"].map(enabled).iter().sum();
        let needed = 2 * pairs + enabled("private_segment_size");
        let count = *self.0.entry("user_sgpr_count").or_insert(needed);
        ensure!(
            count >= needed,
            "`.amdhsa_user_sgpr_count` is {count}, but the descriptor enables {needed} user SGPRs"
        );
        self.0.entry("wavefront_size32").or_insert((wave == WaveSize::Wave32).into());

        let mut raw = RawDescriptor([0; 64]);
        for (name, at, width, default) in FIELDS {
            raw.set(at, width, self.0.get(name).copied().unwrap_or(default));
        }
        raw.set(RSRC1, 6, (vgprs.max(1) - 1) / vgpr_block(raw.wave_size()));
        Ok((raw, raw.decode(Some(vgprs), sgprs)))
    }
}

impl Descriptor {
    /// The size of a descriptor in an image.
    pub const BYTES: u32 = 64;

    /// The SGPRs in which a wave is given the address of the arguments, if it is.
    pub fn kernarg_register(&self) -> Option<Reg> {
        let earlier =
            4 * u8::from(self.private_segment_buffer) + 2 * u8::from(self.dispatch_ptr) + 2 * u8::from(self.queue_ptr);
        self.kernarg_ptr.then(|| Reg::scalar(earlier, 2))
    }

    /// The `.amdhsa_kernel` block of the kernel `name`, in a section of its own as LLVM prints it.
    pub fn to_assembly(&self, name: &str, wave: WaveSize) -> String {
        let mut raw = RawDescriptor([0; 64]);
        raw.set(PROPERTIES + 10, 1, (wave == WaveSize::Wave32).into());
        each_field(&mut self.clone(), |at, width, value| {
            raw.set(at, width, value);
            raw.get(at, width)
        });
        let fields = FIELDS.iter().filter(|field| field.2 > 0).map(|&(name, at, width, _)| (name, raw.get(at, width)));
        let counts = [("next_free_vgpr", self.vgprs), ("next_free_sgpr", self.sgprs.min(106))];
        let lines: String = fields.chain(counts).map(|(name, value)| format!("\t\t.amdhsa_{name} {value}\n")).collect();
        let name = crate::listing::symbol(name);
        format!(
            "\t.section .rodata,\"a\",@progbits\n\t.p2align 6\n\t.amdhsa_kernel {name}\n{lines}\t.end_amdhsa_kernel\n"
        )
    }
}
