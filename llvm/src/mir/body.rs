//! Reads the blocks and instructions of a function.

use std::collections::HashMap;
use std::sync::Arc;

use super::error::invalid;
use super::header::{Header, field};
use super::{
    Access, Block, Inst, Op, Operand, Problem, RegClass, RegFlags, RegOperand, Register, Span, Successor, VReg,
    VirtualRegister,
};
use crate::text::{split_list, split_outside};

/// A result whose error comes with a line number.
type Placed<T> = Result<T, (u32, Problem)>;

/// Prefixes of the opcodes that emit no code, and that the reader drops.
const IGNORED: [&str; 5] = ["BUNDLE", "DBG_", "CFI_INSTRUCTION", "EH_LABEL", "PSEUDO_PROBE"];
/// Prefixes of the items that may follow an instruction's operands but are not operands.
const ANNOTATIONS: [&str; 7] =
    ["debug-", "mmra ", "pcsections ", "pre-instr-symbol", "post-instr-symbol", "heap-alloc-marker", "cfi-type"];

/// The line without its comment, and without the slot index that a debug dump puts before it.
fn content(line: &str) -> &str {
    let line = line.trim();
    let line = split_outside(line, ";").map_or(line, |(kept, _)| kept.trim_end());
    let indexed = line
        .split_once(char::is_whitespace)
        .filter(|(first, _)| first.strip_suffix('B').is_some_and(|index| index.parse::<u32>().is_ok()));
    if line.starts_with('#') { "" } else { indexed.map_or(line, |(_, rest)| rest.trim_start()) }
}

fn is_opcode(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a line can only be an instruction of MIR.
pub(super) fn is_code(line: &str) -> bool {
    if !line.contains(['%', '$']) {
        return matches!(content(line), "SI_RETURN" | "S_ENDPGM 0");
    }
    let line = content(line);
    let first_word = |text: &str| {
        text.split_whitespace().find(|word| !word.starts_with(|c: char| c.is_ascii_lowercase())).is_some_and(is_opcode)
    };
    match line.split_once(" = ") {
        Some((defs, rest)) => {
            let mut words = rest.split_whitespace().take(12);
            let opcode =
                words.find(|word| is_opcode(word)).filter(|word| word.contains('_') || Op::from_name(word).is_some());
            defs.contains(['%', '$']) && !defs.starts_with(['.', '/', '@', '!']) && first_word(rest) && opcode.is_some()
        }
        None => line.split_whitespace().next().is_some_and(|word| is_opcode(word) && Op::from_name(word).is_some()),
    }
}

/// Splits a label such as `bb.3.name (attributes):` into the block's number and the rest.
fn label(line: &str) -> Option<(u32, &str)> {
    numbered(line.strip_prefix("bb.")?.strip_suffix(':')?)
}

/// Splits a leading decimal number from the text after it.
fn numbered(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok()?, rest))
}

/// Reads the numbered lines of a body. The header supplies the classes of registers that the body does not give one.
pub(super) fn read(lines: &[(u32, &str)], header: &Header) -> Placed<(Vec<Block>, Vec<VirtualRegister>)> {
    let lines = instruction_lines(lines);
    let mut reader = Reader::default();
    let unlabelled = usize::from(lines.first().is_some_and(|(_, text)| label(text).is_none()));
    for (line, number) in lines.iter().filter_map(|&(line, text)| Some((line, label(text)?.0))) {
        if reader.block_indices.insert(number, reader.block_indices.len() + unlabelled).is_some() {
            return Err((line, Problem::Invalid(format!("bb.{number} is defined twice"))));
        }
    }
    if unlabelled == 1 {
        let number = (0..).find(|number| !reader.block_indices.contains_key(number)).unwrap_or_default();
        reader.block_indices.insert(number, 0);
        reader.blocks.push((Block { number, ..Block::default() }, false));
    }
    for (line, text) in lines {
        reader.line = line;
        reader.read_line(text).map_err(|problem| (line, problem))?;
    }
    if reader.blocks.iter().all(|(block, _)| block.code.is_empty()) {
        return Err((0, Problem::Invalid("the function has no instructions".into())));
    }
    let registers = reader.registers(header)?;
    Ok((with_successors(reader.blocks), registers))
}

/// Leaves out blank lines and the preamble of a debug dump.
fn instruction_lines<'a>(lines: &[(u32, &'a str)]) -> Vec<(u32, &'a str)> {
    let preamble = ["Function Live Ins:", "Frame Objects:", "fi#", "predecessors:"];
    let all = lines.iter().map(|&(line, text)| (line, content(text).trim_end_matches('{').trim_end()));
    all.filter(|(_, text)| !matches!(*text, "" | "}") && !preamble.iter().any(|start| text.starts_with(start)))
        .collect()
}

/// Adds the edges that branches and fall-through imply, which hand-written MIR leaves out.
fn with_successors(blocks: Vec<(Block, bool)>) -> Vec<Block> {
    let count = blocks.len();
    let complete = |(index, (mut block, listed)): (usize, (Block, bool))| {
        let branches = block.code.iter().filter(|inst| inst.is_terminator());
        let mut implied: Vec<usize> = branches.flat_map(|inst| &inst.operands).filter_map(Operand::block).collect();
        let unreachable_end = listed && block.successors.is_empty();
        if index + 1 < count && !unreachable_end && !block.code.last().is_some_and(Inst::never_continues) {
            implied.push(index + 1);
        }
        for target in implied {
            if !block.successors().any(|known| known == target) {
                block.successors.iter_mut().for_each(|successor| successor.probability = None);
                block.successors.push(Successor { block: target, probability: None });
            }
        }
        block
    };
    blocks.into_iter().enumerate().map(complete).collect()
}

/// A virtual register that the body has named. Its class may be unknown until a later line or the header gives it.
struct Mention {
    name: String,
    class: Option<RegClass>,
    line: u32,
}

#[derive(Default)]
struct Reader {
    line: u32,
    /// The blocks so far, each with whether it has a `successors:` line.
    blocks: Vec<(Block, bool)>,
    /// Maps the N of `bb.N` to the block's position in `blocks`.
    block_indices: HashMap<u32, usize>,
    mentions: Vec<Mention>,
    by_name: HashMap<String, VReg>,
    /// Caches the opcodes by name, because working out an opcode's operand list is slow.
    ops: HashMap<String, (Arc<str>, Op)>,
}

impl Reader {
    fn current(&mut self) -> &mut (Block, bool) {
        self.blocks.last_mut().expect("code without a label is given a block")
    }

    fn read_line(&mut self, text: &str) -> Result<(), Problem> {
        if let Some((number, suffix)) = label(text) {
            self.blocks.push((Block { number, suffix: suffix.to_owned(), ..Block::default() }, false));
        } else if let Some(list) = text.strip_prefix("successors:") {
            // A pasted block may name successors that were not pasted.
            let successors: Vec<_> = split_list(list).into_iter().filter_map(|item| self.successor(item)).collect();
            let (block, listed) = self.current();
            block.successors.extend(successors);
            *listed = true;
        } else if let Some(list) = text.strip_prefix("liveins:") {
            for item in split_list(list) {
                let (name, mask) = item.split_once(':').map_or((item, None), |(name, mask)| (name, Some(mask.into())));
                let live_in = (physical(name)?, mask);
                self.current().0.live_ins.push(live_in);
            }
        } else if let Some(inst) = self.instruction(text)? {
            self.current().0.code.push(inst);
        }
        Ok(())
    }

    fn successor(&self, item: &str) -> Option<Successor> {
        let (number, rest) = numbered(item.strip_prefix("%bb.")?)?;
        let probability = rest.split_once('(').map(|(_, value)| value.trim_end_matches(')').to_owned());
        Some(Successor { block: *self.block_indices.get(&number)?, probability })
    }

    /// Reads one instruction, or returns `None` for one that is dropped.
    fn instruction(&mut self, text: &str) -> Result<Option<Inst>, Problem> {
        let (text, memory) = split_outside(text, "::").unwrap_or((text, ""));
        let (defs, rest) = split_outside(text, "=").unwrap_or(("", text));
        let is_flag = |word: &&str| word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let flags: Vec<&str> = rest.split_whitespace().take_while(is_flag).collect();
        let Some(name) = rest.split_whitespace().nth(flags.len()).filter(|word| is_opcode(word)) else {
            return invalid("expected an instruction of MIR, such as `%1:vgpr_32 = COPY $vgpr0`");
        };
        if IGNORED.iter().any(|prefix| name.starts_with(prefix)) {
            return Ok(None);
        }
        let (_, items) = rest.split_once(name).unwrap_or_default();
        let (name, op) = self.op(name)?;
        let (annotations, sources): (Vec<&str>, Vec<&str>) =
            split_list(items).into_iter().partition(|item| ANNOTATIONS.iter().any(|start| item.starts_with(start)));
        let defs = split_list(defs).into_iter().map(|item| (item, RegFlags::DEF));
        let all = defs.chain(sources.into_iter().map(|item| (item, RegFlags::empty())));
        let mut inst = Inst {
            name,
            op,
            operands: all.map(|(item, flags)| self.operand(item, flags)).collect::<Result<_, _>>()?,
            flags: flags.join(" "),
            annotations: annotations.into_iter().map(str::to_owned).collect(),
            memory: split_list(memory).into_iter().map(Access::parse).collect(),
            line: self.line,
            slot: 0,
        };
        inst.check_shape()?;
        inst.add_implied_operands();
        Ok(Some(inst))
    }

    fn op(&mut self, name: &str) -> Result<(Arc<str>, Op), Problem> {
        if !self.ops.contains_key(name) {
            let op = Op::from_name(name).ok_or_else(|| Problem::Unsupported(format!("the opcode `{name}`")))?;
            self.ops.insert(name.to_owned(), (name.into(), op));
        }
        Ok(self.ops[name].clone())
    }

    fn operand(&mut self, item: &str, mut flags: RegFlags) -> Result<Operand, Problem> {
        let mut text = item;
        while let Some((flag, rest)) = text.split_once(' ').and_then(|(word, rest)| Some((flag(word)?, rest))) {
            (flags, text) = (flags | flag, rest.trim_start());
        }
        let reference = |prefix| text.strip_prefix(prefix).and_then(numbered).map(|(number, _)| number);
        let operand = if let Some(number) = reference("%bb.") {
            let missing = || {
                Problem::Invalid(format!("there is no block bb.{number}, so this MIR is an excerpt; supply the block"))
            };
            Operand::Block(*self.block_indices.get(&number).ok_or_else(missing)?)
        } else if let Some(id) = reference("%stack.") {
            Operand::Stack(id)
        } else if let Some(name) = text.strip_prefix("%subreg.") {
            Operand::SubIndex(subregister(name)?)
        } else if text.starts_with(['%', '$']) && !text.starts_with("%fixed-stack.") {
            return Ok(self.register(text)?.with(flags).into());
        } else {
            integer(text).map_or_else(|| Operand::Other(text.to_owned()), Operand::Imm)
        };
        if flags.is_empty() && !text.is_empty() { Ok(operand) } else { invalid(format!("`{item}` is not an operand")) }
    }

    /// Reads `$vgpr0` or `%name.subregister:class(type)`. The part in brackets, a type or a `tied-def`, is skipped,
    /// because the class and the opcode imply it.
    fn register(&mut self, text: &str) -> Result<RegOperand, Problem> {
        let text = text.split_once('(').map_or(text, |(kept, _)| kept.trim_end());
        let Some(text) = text.strip_prefix('%') else { return physical(text).map(RegOperand::from) };
        let (text, class) = text.split_once(':').map_or((text, None), |(text, class)| (text, Some(class)));
        let (name, sub) = text.split_once('.').map_or((text, None), |(name, sub)| (name, Some(sub)));
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')) {
            return invalid(format!("`%{text}` is not a register"));
        }
        let vreg = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.mentions.push(Mention { name: name.to_owned(), class: None, line: self.line });
            VReg(self.mentions.len() as u32 - 1)
        });
        match (class, &mut self.mentions[vreg.index()].class) {
            (Some(class), Some(known)) if known.name != class => {
                return invalid(format!("%{name} is a `{class}` here, but a `{}` above", known.name));
            }
            (Some(class), unknown @ None) => *unknown = Some(RegClass::parse(class)?),
            _ => {}
        }
        Ok(RegOperand { sub: sub.map(subregister).transpose()?, ..vreg.into() })
    }

    fn registers(&self, header: &Header) -> Placed<Vec<VirtualRegister>> {
        let entries = header.children("registers").iter();
        let listed: HashMap<&str, &str> =
            entries.filter_map(|child| field(&child.text, "id").zip(field(&child.text, "class"))).collect();
        let complete = |Mention { name, class, line }: &Mention| {
            let class = match (class, listed.get(name.as_str())) {
                (Some(class), _) => Ok(class.clone()),
                (None, Some(class)) => RegClass::parse(class),
                (None, None) => invalid(format!("%{name} is never defined, so it has no register class")),
            };
            Ok(VirtualRegister { name: name.clone(), class: class.map_err(|problem| (*line, problem))? })
        };
        self.mentions.iter().map(complete).collect()
    }
}

fn flag(word: &str) -> Option<RegFlags> {
    Some(match word {
        "implicit" => RegFlags::IMPLICIT,
        "implicit-def" => RegFlags::IMPLICIT | RegFlags::DEF,
        "def" => RegFlags::DEF,
        "undef" => RegFlags::UNDEF,
        "dead" => RegFlags::DEAD,
        "killed" => RegFlags::KILLED,
        "early-clobber" => RegFlags::EARLY_CLOBBER,
        "renamable" => RegFlags::RENAMABLE,
        "internal" | "debug-use" => RegFlags::empty(),
        _ => return None,
    })
}

fn physical(text: &str) -> Result<Register, Problem> {
    let register = text.strip_prefix('$').and_then(Register::parse);
    register.ok_or_else(|| Problem::Invalid(format!("`{text}` is not a register of gfx11")))
}

fn subregister(name: &str) -> Result<Span, Problem> {
    Span::parse(name).ok_or_else(|| Problem::Invalid(format!("`{name}` is not a subregister index")))
}

fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
        None => text.parse().ok().or_else(|| text.parse::<u64>().ok().map(|bits| bits as i64)),
    }
}
