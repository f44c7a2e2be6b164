//! The scalar ALU.

pub(super) mod float;

use wavesim_isa::Opcode::*;
use wavesim_isa::{Flags, Instruction, Operand, Reg, Special, Type};

use super::apertures::{PRIVATE_APERTURE, SHARED_APERTURE};
use super::step::Step;
use super::wave::{Wave, slot};
use crate::meaning::{self, ExecChange, ScalarUnit};

/// An operand that is the same for all lanes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Slot(u8),
    Constant(u64),
}

impl Source {
    /// NULL and an absent operand read as zero.
    pub fn new(operand: Operand, ty: Type) -> Source {
        match operand {
            Operand::Reg(reg) if !reg.is_null() => Source::Slot(reg.first),
            Operand::Special(Special::Scc) => Source::Slot(slot::SCC),
            Operand::Special(Special::SharedBase) => Source::Constant(SHARED_APERTURE),
            Operand::Special(Special::SharedLimit) => Source::Constant(SHARED_APERTURE | 0xffff_ffff),
            Operand::Special(Special::PrivateBase) => Source::Constant(PRIVATE_APERTURE),
            Operand::Special(Special::PrivateLimit) => Source::Constant(PRIVATE_APERTURE | 0xffff_ffff),
            _ => Source::Constant(operand.constant(ty).unwrap_or(0)),
        }
    }

    /// The caller drops the high half of a 32-bit operand, which is the next register.
    #[inline(always)]
    pub fn read(self, wave: &Wave) -> u64 {
        match self {
            Source::Slot(slot) => wave.pair(slot),
            Source::Constant(bits) => bits,
        }
    }

    /// One dword of the source. The host is slow to load a pair whose dwords were stored separately, as those of a
    /// wave32's masks are.
    pub fn part(self, dword: usize) -> Source {
        match self {
            Source::Constant(bits) => Source::Constant(bits >> (32 * dword)),
            Source::Slot(slot) => Source::Slot(slot.wrapping_add(dword as u8)),
        }
    }

    #[inline(always)]
    pub fn dword(self, wave: &Wave) -> u32 {
        match self {
            Source::Slot(slot) => wave.scalar(slot),
            Source::Constant(bits) => bits as u32,
        }
    }
}

/// The value of a scalar operand that no register holds.
pub fn fixed_value(operand: Operand, ty: Type) -> Option<u64> {
    match Source::new(operand, ty) {
        Source::Constant(bits) => Some(bits),
        Source::Slot(_) => None,
    }
}

/// The slot that a write to this operand goes to.
pub(super) fn destination(operand: Operand) -> u8 {
    operand.reg().filter(|reg| !reg.is_null()).map_or(slot::DISCARD, |reg| reg.first)
}

/// Where a scalar instruction's values come from and go to.
#[derive(Clone, Copy)]
struct Operands {
    a: Source,
    b: Source,
    dst: u8,
    /// Where the new SCC goes: [`slot::SCC`], or a slot that nothing reads if the opcode leaves SCC alone.
    scc: u8,
    /// Whether the destination has 64 bits.
    wide: bool,
}

impl ScalarUnit<u32> for Operands {
    type Output = Step;

    fn with_scc(self, function: impl Fn(u32, u32, bool) -> (u32, bool) + 'static) -> Step {
        Step::new(move |wave| {
            let (result, scc) = function(self.a.dword(wave), self.b.dword(wave), wave.scc());
            wave.set_scalar(self.dst, result);
            wave.set_scalar(self.scc, scc.into());
        })
    }
}

impl ScalarUnit<u64> for Operands {
    type Output = Step;

    fn with_scc(self, function: impl Fn(u64, u64, bool) -> (u64, bool) + 'static) -> Step {
        Step::new(move |wave| {
            let (result, scc) = function(self.a.read(wave), self.b.read(wave), wave.scc());
            self.write(self.dst, result, wave);
            wave.set_scalar(self.scc, scc.into());
        })
    }
}

impl Operands {
    fn of(instruction: &Instruction) -> Operands {
        let info = instruction.opcode.info();
        let [a, b] = meaning::scalar_sources(instruction).map(|(operand, ty)| Source::new(operand, ty));
        let scc = if info.flags.contains(Flags::WRITES_SCC) { slot::SCC } else { slot::DISCARD };
        Operands { a, b, dst: destination(instruction.dst), scc, wide: matches!(info.dst, Some(Type::B64 | Type::I64)) }
    }

    #[inline(always)]
    fn write(self, slot: u8, value: u64, wave: &mut Wave) {
        if self.wide { wave.set_pair(slot, value) } else { wave.set_scalar(slot, value as u32) }
    }

    fn change_exec(self, ExecChange { function, saves_old }: ExecChange<u64>) -> Step {
        Step::new(move |wave| {
            let (old, width) = (wave.pair(Reg::EXEC), if self.wide { u64::MAX } else { u32::MAX.into() });
            let new = function(self.a.read(wave), old) & width;
            wave.set_pair(Reg::EXEC, old & !width | new);
            self.write(self.dst, if saves_old { old } else { new }, wave);
            wave.set_scalar(slot::SCC, (new != 0).into());
        })
    }

    /// M0 is added to the register numbers. Beyond the SGPRs a source reads s0 and a write is dropped.
    fn relative(self, instruction: Instruction) -> Step {
        Step::new(move |wave| {
            let [from, to] = instruction.relative_offsets(wave.scalar(Reg::M0));
            let moved = |slot: u8, by: u32| {
                let index = u32::from(slot).wrapping_add(by);
                (by == 0 || index < (Reg::SGPR_COUNT - u8::from(self.wide)).into()).then_some(index as u8)
            };
            let value = match self.a {
                Source::Slot(slot) => wave.pair(moved(slot, from).unwrap_or(0)),
                Source::Constant(bits) => bits,
            };
            self.write(moved(self.dst, to).unwrap_or(slot::DISCARD), value, wave);
        })
    }
}

/// The step of a scalar ALU instruction, if it is one. `next_address` is that of the instruction after it.
pub(super) fn step(instruction: &Instruction, next_address: u64) -> Option<Step> {
    let (opcode, o) = (instruction.opcode, Operands::of(instruction));
    if opcode.has(Flags::RELATIVE) {
        return Some(o.relative(*instruction));
    }
    if opcode == s_getpc_b64 {
        return Some(Step::new(move |wave| wave.set_pair(o.dst, next_address)));
    }
    match meaning::exec_change(opcode) {
        Some(change) => Some(o.change_exec(change)),
        None if meaning::is_wide(opcode) => meaning::scalar::<u64, _>(opcode, o),
        None => meaning::scalar::<u32, _>(opcode, o),
    }
}
