//! A fast path that makes an addition with a carry one step instead of four. Every 64-bit address needs two.

use wavesim_isa::{Instruction, Modifiers, Opcode, Type};

use super::lowering::{Lowering, mask_destination};
use super::ports::{Row, Target};
use crate::exec::host::Host;
use crate::exec::scalar::Source;
use crate::exec::step::Step;
use crate::exec::wave::{Lanes, Wave, slot};
use crate::meaning::Word;

#[derive(Clone, Copy)]
enum Addend {
    Vector(Row),
    Scalar(Source),
}

/// One addition, bound to its operands.
#[derive(Clone, Copy)]
struct Addition {
    /// If one addend is scalar, it is this one.
    a: Addend,
    b: Row,
    /// The half of the carry mask for these 32 lanes.
    carry_in: Source,
    target: Target,
    carry_out: u8,
}

impl Addition {
    fn step<const CARRY_IN: bool, const CARRY_OUT: bool>(self, host: Host) -> Step {
        host.step(
            #[inline(always)]
            move |wave| match self.a {
                Addend::Vector(row) => self.add::<CARRY_IN, CARRY_OUT>(*row.read(wave), wave),
                Addend::Scalar(source) => self.add::<CARRY_IN, CARRY_OUT>(Lanes([source.dword(wave); 32]), wave),
            },
        )
    }

    #[inline(always)]
    fn add<const CARRY_IN: bool, const CARRY_OUT: bool>(&self, a: Lanes, wave: &mut Wave) {
        let (b, carries) = (self.b.read(wave), if CARRY_IN { self.carry_in.dword(wave) } else { 0 });
        let (mut sums, mut carried) = (Lanes::ZERO, 0);
        // Without `black_box` the compiler computes each lane's bit with a shift, and does not load the row.
        let bits = std::hint::black_box(&Lanes::BIT);
        for lane in 0..32 {
            let carry = CARRY_IN && carries & bits[lane] != 0;
            let (sum, overflows) = a[lane].add_with_carry(b[lane], carry);
            sums[lane] = sum;
            carried |= u32::from(overflows).wrapping_neg() & bits[lane];
        }
        self.target.write(&mut wave.rows, &wave.scalars, &sums);
        if CARRY_OUT {
            wave.set_scalar(self.carry_out, carried & wave.scalar(self.target.lanes));
        }
    }
}

impl Lowering {
    /// Lowers a plain addition with a carry. Returns `None` if the instruction needs the general path, which
    /// [`Host::SCALAR`] always takes.
    pub(super) fn addition(&mut self, instruction: &Instruction) -> Option<()> {
        let is_plain = instruction.mods == Modifiers::default() && instruction.dpp.is_none();
        let carry_in = match instruction.opcode {
            _ if !is_plain || self.host == Host::SCALAR => return None,
            Opcode::v_add_co_u32 => Source::Constant(0),
            Opcode::v_add_co_ci_u32 => Source::new(instruction.src[2], Type::Mask).part(self.half),
            _ => return None,
        };
        let [first, second] = [instruction.src[0], instruction.src[1]];
        let (a, b) = if second.vgpr().is_some() { (first, second.vgpr()?) } else { (second, first.vgpr()?) };
        let row = |reg| self.register_target(reg, 0).as_row();
        let destination = mask_destination(instruction)?;
        let addition = Addition {
            a: a.vgpr().map_or(Addend::Scalar(Source::new(a, Type::B32)), |reg| Addend::Vector(row(reg))),
            b: row(b),
            carry_in,
            target: self.register_target(instruction.dst.vgpr()?, 0),
            carry_out: self.mask_slot(destination),
        };
        self.steps.push(match (instruction.opcode, destination) {
            (Opcode::v_add_co_u32, _) => addition.step::<false, true>(self.host),
            (_, slot::DISCARD) => addition.step::<true, false>(self.host),
            _ => addition.step::<true, true>(self.host),
        });
        Some(())
    }
}
