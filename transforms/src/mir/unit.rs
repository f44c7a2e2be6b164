//! A dense numbering of everything whose liveness is tracked, so that physical and virtual registers share one
//! analysis.

use wavesim_isa::{File, Part, Reg, set_bits};
use wavesim_llvm::mir::{Function, Lanes, RegOperand, Register, VReg};

/// A virtual register, one physical dword, or SCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Unit(u32);

const FIRST_VGPR: u32 = 128;
const SCC: u32 = FIRST_VGPR + 256;
const FIRST_VIRTUAL: u32 = SCC + 1;

impl Unit {
    pub fn count(function: &Function) -> usize {
        FIRST_VIRTUAL as usize + function.registers.len()
    }

    pub fn all(function: &Function) -> impl Iterator<Item = Unit> + use<> {
        (0..Self::count(function) as u32).map(Unit)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn register(self) -> Register {
        match self.0 {
            ..FIRST_VGPR => Register::Physical(Reg::scalar(self.0 as u8, 1)),
            FIRST_VGPR..SCC => Register::Physical(Reg::vector((self.0 - FIRST_VGPR) as u8, 1)),
            SCC => Register::Scc,
            _ => Register::Virtual(VReg(self.0 - FIRST_VIRTUAL)),
        }
    }

    /// The units that an operand names, each with its lanes. EXEC and NULL are not tracked.
    pub fn named_by(function: &Function, reg: &RegOperand) -> impl Iterator<Item = (Unit, Lanes)> + use<> {
        let (first, count, lanes) = match reg.register {
            Register::Virtual(vreg) => (Unit::from(vreg).0, 1, function.lanes(reg)),
            Register::Physical(Reg { file: File::Vector, first, dwords, part }) => {
                let lanes = match part {
                    Part::Lo => 0b01,
                    Part::Hi => 0b10,
                    Part::Whole => 0b11,
                };
                (FIRST_VGPR + u32::from(first), dwords, lanes)
            }
            Register::Physical(reg) if reg.is_null() || reg.first >= Reg::EXEC => (0, 0, 0),
            // LLVM's opcodes name all of VCC, even in wave32.
            Register::Physical(Reg { first: Reg::VCC, .. }) if reg.is_implicit() => {
                (Reg::VCC.into(), function.wave_size.halves() as u8, 0b11)
            }
            Register::Physical(reg) => (reg.first.into(), reg.dwords, 0b11),
            Register::Scc => (SCC, 1, 0b11),
            Register::Other(_) => (0, 0, 0),
        };
        (first..first + u32::from(count)).map(move |index| (Unit(index), lanes))
    }
}

impl From<VReg> for Unit {
    fn from(vreg: VReg) -> Self {
        Unit(FIRST_VIRTUAL + vreg.0)
    }
}

pub fn virtual_registers(function: &Function) -> impl Iterator<Item = VReg> + use<> {
    (0..function.registers.len() as u32).map(VReg)
}

pub fn has_virtual_registers(function: &Function) -> bool {
    function.insts().flat_map(|inst| inst.regs()).any(|reg| reg.register.virt().is_some())
}

pub fn each_lane(lanes: Lanes) -> impl Iterator<Item = u8> {
    set_bits(lanes).map(|lane| lane as u8)
}

/// How many operands read each virtual register.
pub fn read_counts(function: &Function) -> Vec<u32> {
    let mut counts = vec![0; function.registers.len()];
    let reads = function.insts().flat_map(|inst| inst.regs()).filter(|reg| reg.is_read());
    reads.filter_map(|reg| reg.register.virt()).for_each(|vreg| counts[vreg.index()] += 1);
    counts
}
