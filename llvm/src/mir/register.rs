//! Virtual and physical registers, their classes and their names.

use std::fmt;

use wavesim_isa::{File, Part, Reg, Special};

use super::Problem;
use super::lanes::{consecutive, split_half, write_tuple};

/// A register class, reduced to its register file and its width.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegClass {
    pub name: String,
    pub file: File,
    /// The width in 16-bit lanes.
    pub width: u8,
}

impl RegClass {
    /// The unconstrained class of this file and width, such as `vreg_64`.
    pub fn plain(file: File, width: u8) -> RegClass {
        let prefix = match file {
            File::Scalar => "sgpr",
            File::Vector if width <= 2 => "vgpr",
            File::Vector => "vreg",
        };
        RegClass { name: format!("{prefix}_{}", 16 * u32::from(width)), file, width }
    }

    /// Whether the class holds only v0 to v127, which are all that the 32-bit encodings of true16 instructions can
    /// name.
    pub fn is_low(&self) -> bool {
        self.name.ends_with("_lo128")
    }

    /// Whether the class holds a lane mask, as `sreg_1` does, so that its width depends on the wave size.
    pub(super) fn is_lane_mask(&self) -> bool {
        self.name.split('_').nth(1) == Some("1")
    }

    /// Parses the name of a class. A lane mask gets its wave32 width, which is corrected once the wave size is known.
    pub(super) fn parse(name: &str) -> Result<RegClass, Problem> {
        let unsupported = || Problem::Unsupported(format!("the register class `{name}`"));
        let mut words = name.trim_start_matches("ccr_").trim_start_matches("gfx_ccr_").split('_');
        let file = match words.next() {
            Some("sgpr" | "sreg") => File::Scalar,
            Some("vgpr" | "vreg" | "av") => File::Vector,
            _ => return Err(unsupported()),
        };
        let width = match words.next().and_then(|bits| bits.parse::<u32>().ok()) {
            Some(1) if file == File::Scalar => 2,
            Some(16) if file == File::Vector => 1,
            Some(bits @ 32..=1024) if bits % 32 == 0 => (bits / 16) as u8,
            _ => return Err(unsupported()),
        };
        Ok(RegClass { name: name.to_owned(), file, width })
    }
}

/// A virtual register: an index into [`Function::registers`](super::Function::registers).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(pub u32);

impl VReg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    Virtual(VReg),
    Physical(Reg),
    Scc,
    /// A register that is never allocated and whose liveness is not tracked, such as `$mode` or `$src_shared_base`.
    Other(&'static str),
}

const NAMED: [(&str, Reg); 9] = [
    ("vcc", Reg::scalar(Reg::VCC, 2)),
    ("vcc_lo", Reg::scalar(Reg::VCC, 1)),
    ("vcc_hi", Reg::scalar(Reg::VCC + 1, 1)),
    ("exec", Reg::scalar(Reg::EXEC, 2)),
    ("exec_lo", Reg::scalar(Reg::EXEC, 1)),
    ("exec_hi", Reg::scalar(Reg::EXEC + 1, 1)),
    ("m0", Reg::scalar(Reg::M0, 1)),
    ("sgpr_null", Reg::scalar(Reg::NULL, 1)),
    ("sgpr_null64", Reg::scalar(Reg::NULL, 2)),
];

const OTHERS: [(&str, Option<Special>); 15] = [
    ("mode", None),
    ("flat_scr", None),
    ("noreg", None),
    ("sp_reg", None),
    ("fp_reg", None),
    ("private_rsrc_reg", None),
    ("src_scc", Some(Special::Scc)),
    ("src_shared_base", Some(Special::SharedBase)),
    ("src_shared_base_lo", Some(Special::SharedBase)),
    ("src_shared_limit", Some(Special::SharedLimit)),
    ("src_shared_limit_lo", Some(Special::SharedLimit)),
    ("src_private_base", Some(Special::PrivateBase)),
    ("src_private_base_lo", Some(Special::PrivateBase)),
    ("src_private_limit", Some(Special::PrivateLimit)),
    ("src_private_limit_lo", Some(Special::PrivateLimit)),
];

impl Register {
    pub fn virt(self) -> Option<VReg> {
        if let Register::Virtual(vreg) = self { Some(vreg) } else { None }
    }

    pub fn physical(self) -> Option<Reg> {
        if let Register::Physical(reg) = self { Some(reg) } else { None }
    }

    /// The read-only source that this register stands for.
    pub(super) fn special(self) -> Option<Special> {
        OTHERS.iter().find(|(name, _)| self == Register::Other(name))?.1
    }

    /// Reads the name that follows a `$`.
    pub(super) fn parse(name: &str) -> Option<Register> {
        let named = || NAMED.iter().find(|(known, _)| *known == name).map(|&(_, reg)| reg);
        let other = || OTHERS.iter().find(|(known, _)| *known == name).map(|&(known, _)| Register::Other(known));
        let scc = (name == "scc").then_some(Register::Scc);
        numbered(name).or_else(named).map(Register::Physical).or_else(other).or(scc)
    }
}

/// Parses a name such as `vgpr3_hi16` or `sgpr4_sgpr5`.
fn numbered(name: &str) -> Option<Reg> {
    let (dwords, half) = split_half(name);
    let (prefix, file, base, limit) = match dwords.get(..4)? {
        "vgpr" => ("vgpr", File::Vector, 0, 256),
        "sgpr" => ("sgpr", File::Scalar, 0, Reg::SGPR_COUNT.into()),
        "ttmp" => ("ttmp", File::Scalar, Reg::TTMP, 16),
        _ => return None,
    };
    let (first, count) = consecutive(dwords, prefix)?;
    let part = match half {
        Some(1) if file == File::Scalar => return None,
        Some(half) if file == File::Vector => [Part::Lo, Part::Hi][usize::from(half)],
        _ => Part::Whole,
    };
    let fits = first + count <= limit && count <= if half.is_some() { 1 } else { 32 };
    fits.then(|| Reg { file, first: base + first as u8, dwords: count as u8, part })
}

/// Prints a physical register as MIR spells it.
pub(super) struct MirName(pub Reg);

impl fmt::Display for MirName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reg { file, first, dwords, part } = self.0;
        f.write_str("$")?;
        if let Some((name, _)) = NAMED.iter().find(|(_, reg)| *reg == self.0) {
            return f.write_str(name);
        }
        let (prefix, first) = match file {
            File::Vector => ("vgpr", first),
            File::Scalar if first >= Reg::TTMP => ("ttmp", first - Reg::TTMP),
            File::Scalar => ("sgpr", first),
        };
        write_tuple(f, prefix, first.into(), dwords.into())?;
        f.write_str(match part {
            Part::Whole => "",
            Part::Lo => "_lo16",
            Part::Hi => "_hi16",
        })
    }
}
