//! Writes MIR that llc can read.

use std::fmt::{self, Write};

use wavesim_isa::Opcode;

use super::register::MirName;
use super::{Block, Function, Inst, Operand, RegFlags, RegOperand, Register};

const FLAG_WORDS: [(RegFlags, &str); 5] = [
    (RegFlags::DEAD, "dead "),
    (RegFlags::KILLED, "killed "),
    (RegFlags::UNDEF, "undef "),
    (RegFlags::EARLY_CLOBBER, "early-clobber "),
    (RegFlags::RENAMABLE, "renamable "),
];

impl Function {
    pub fn show_register(&self, register: Register) -> String {
        match register {
            Register::Virtual(vreg) => format!("%{}", self.registers[vreg.index()].name),
            Register::Physical(reg) => MirName(reg).to_string(),
            Register::Scc => "$scc".to_owned(),
            Register::Other(name) => format!("${name}"),
        }
    }

    /// The register and its subregister index, without flags or class.
    pub fn show_place(&self, reg: &RegOperand) -> String {
        self.show_register(reg.register) + &reg.sub.map(|sub| format!(".{sub}")).unwrap_or_default()
    }

    /// The instruction without its annotations and memory operands.
    pub fn show(&self, inst: &Inst) -> String {
        let results = results(inst);
        let implied = inst.implied_operands();
        let list = |operands: &[Operand], leading: bool| {
            let shown = operands.iter().map(|operand| self.show_operand(operand, leading, &implied));
            shown.collect::<Vec<_>>().join(", ")
        };
        let (defs, sources) = (list(&inst.operands[..results], true), list(&inst.operands[results..], false));
        let words = [defs.as_str(), if results > 0 { "=" } else { "" }, &inst.flags, &inst.name, &sources];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }

    fn show_operand(&self, operand: &Operand, leading: bool, implied: &[RegOperand]) -> String {
        let reg = match operand {
            Operand::Reg(reg) => reg,
            Operand::Imm(value) => return value.to_string(),
            Operand::Block(index) => return format!("%bb.{}", self.blocks[*index].number),
            Operand::SubIndex(span) => return format!("%subreg.{span}"),
            Operand::Stack(id) => return format!("%stack.{id}"),
            Operand::Other(text) => return text.clone(),
        };
        let mut text = String::from(match (reg.is_implicit(), reg.is_def()) {
            (true, true) => "implicit-def ",
            (true, false) => "implicit ",
            (false, true) if !leading => "def ",
            _ => "",
        });
        text.extend(FLAG_WORDS.iter().filter(|(flag, _)| reg.flags.contains(*flag)).map(|(_, word)| *word));
        // llc prints `implicit $vcc_lo` in wave32 but parses only `implicit $vcc`, so the opcode's own operand is
        // printed.
        text += &self.show_place(implied.iter().find(|implied| reg.stands_for(implied)).unwrap_or(reg));
        if let Some(vreg) = reg.register.virt().filter(|_| !reg.is_read()) {
            let _ = write!(text, ":{}", self.class(vreg).name);
        }
        text
    }

    /// Writes the computation of a PC-relative address as a bundle. The offsets in the two adds are measured from the
    /// `S_GETPC_B64`, so llc must not put anything between the three.
    fn write_address(&self, f: &mut fmt::Formatter<'_>, getpc: &Inst, adds: [&Inst; 2]) -> fmt::Result {
        writeln!(f, "    BUNDLE implicit-def {}, implicit-def $scc {{", self.show_place(&getpc.reg(0)))?;
        writeln!(f, "      {}", self.show(getpc))?;
        for add in adds {
            let text = self.show(add).replacen("_U32 ", "_U32 internal ", 1);
            writeln!(f, "      {}", text.replace("implicit $scc", "implicit internal $scc"))?;
        }
        writeln!(f, "    }}")
    }

    fn write_block(&self, f: &mut fmt::Formatter<'_>, index: usize, block: &Block) -> fmt::Result {
        writeln!(f, "  bb.{}{}:", block.number, block.suffix)?;
        let bracketed = |text: &Option<String>, open, close| text.as_ref().map(|text| format!("{open}{text}{close}"));
        let successors = block.successors.iter().map(|successor| {
            let probability = bracketed(&successor.probability, "(", ")").unwrap_or_default();
            format!("%bb.{}{probability}", self.blocks[successor.block].number)
        });
        let falls_through = index + 1 < self.blocks.len() && !block.code.last().is_some_and(Inst::never_continues);
        if !block.successors.is_empty() || falls_through {
            writeln!(f, "    successors: {}", successors.collect::<Vec<_>>().join(", "))?;
        }
        let live_ins = block.live_ins.iter();
        let live_ins: Vec<_> = live_ins
            .map(|(reg, mask)| self.show_register(*reg) + &bracketed(mask, ":", "").unwrap_or_default())
            .collect();
        if !live_ins.is_empty() {
            writeln!(f, "    liveins: {}", live_ins.join(", "))?;
        }
        let mut rest = &block.code[..];
        while let [inst, later @ ..] = rest {
            if let [low, high, after @ ..] = later
                && inst.opcode() == Some(Opcode::s_getpc_b64)
                && low.operands.iter().any(|operand| operand.symbol().is_some())
            {
                self.write_address(f, inst, [low, high])?;
                rest = after;
                continue;
            }
            rest = later;
            write!(f, "    {}", self.show(inst))?;
            let mut separator = if inst.operands.len() > results(inst) { "," } else { "" };
            for annotation in &inst.annotations {
                write!(f, "{} {annotation}", std::mem::replace(&mut separator, ","))?;
            }
            let memory: Vec<&str> = inst.memory.iter().map(|access| access.text.as_str()).collect();
            writeln!(f, "{}{}", if memory.is_empty() { "" } else { " :: " }, memory.join(", "))?;
        }
        Ok(())
    }
}

/// How many operands stand before the `=`.
fn results(inst: &Inst) -> usize {
    inst.explicit().iter().take_while(|operand| operand.reg().is_some_and(RegOperand::is_def)).count()
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}body:             |", self.header)?;
        self.blocks.iter().enumerate().try_for_each(|(index, block)| {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            self.write_block(f, index, block)
        })
    }
}
