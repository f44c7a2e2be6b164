//! Splits a MIR file into its YAML documents: the embedded IR, and one document for each machine function.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use wavesim_isa::{LoadOptions, Source, Target, WaveSize, suggestion};

use super::header::{Header, INFO, field};
use super::paste::{indentation, omission};
use super::{Error, Function, KernelInfo, Problem, Register, body};
use crate::ir::{self, Global, Signature};

/// Whether `text` is MIR, and not assembly or LLVM IR.
pub fn is_mir(text: &str) -> bool {
    text.split(['\n', '\r'])
        .map(|line| line.trim_start_matches('\u{feff}'))
        .any(|line| starts_body(line) || body::is_code(line))
}

fn starts_body(line: &str) -> bool {
    line.trim().strip_prefix("body:").is_some_and(|rest| matches!(rest.trim(), "|" | "|-" | "|+"))
}

/// A MIR file. Its functions are only located here, and each is parsed when it is asked for, so an unsupported function
/// does not stop the others from being used.
#[derive(Clone, Debug)]
pub struct Module {
    source: Arc<Source>,
    /// The offset of each line in the text.
    line_starts: Vec<usize>,
    /// The lines of the embedded IR, counted from 0.
    ir_lines: Range<usize>,
    ir: ir::Module,
    documents: Vec<Document>,
    /// The position in `documents` of the first function of each name.
    by_name: HashMap<String, usize>,
    /// The chip that the `RUN:` lines of a test give to llc.
    target_of_runs: Option<Target>,
}

/// The location of one machine function. Lines are counted from 0.
#[derive(Clone, Debug)]
struct Document {
    name: String,
    header: Header,
    body: Range<usize>,
    /// All of its lines, header included.
    lines: Range<usize>,
}

impl Module {
    pub fn parse(name: &str, text: &str) -> Result<Module, Error> {
        let text = wavesim_isa::decode_text(name, text.as_bytes()).map_err(Error::Invalid)?.replace('\u{a0}', " ");
        let lines: Vec<&str> = text.lines().collect();
        let (mut ir_lines, mut documents) = (0..0, Vec::new());
        for part in parts(&lines) {
            let opener = part.start.checked_sub(1).map(|before| lines[before].trim());
            if opener.is_some_and(|line| line.starts_with("---") && line.ends_with('|')) {
                ir_lines = part;
            } else {
                documents.extend(Document::find(&lines, part));
            }
        }
        let omission =
            omission(&lines).map(|at| (at as u32 + 1, lines[at].split_whitespace().last().unwrap_or_default()));
        let omission = omission.map(|(line, mark)| {
            (line, format!("`{mark}` marks code that was left out, so this MIR is an excerpt; supply the code, or remove the mark"))
        });
        let ir = ir::Module::read(&lines[ir_lines.clone()]);
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let target_of_runs = Target::of_run_lines(&text);
        let source = Arc::new(Source { name: name.to_owned(), text: Some(text) });
        if let Some((line, message)) = omission {
            return Err(Problem::Invalid(message).at(&source, line));
        }
        if documents.is_empty() {
            return Err(Problem::Invalid("there is no machine function in this MIR".into()).at(&source, 0));
        }
        let by_name = documents.iter().enumerate().rev().map(|(at, document)| (document.name.clone(), at)).collect();
        Ok(Module { source, line_starts, ir_lines, ir, documents, by_name, target_of_runs })
    }

    pub fn function_names(&self) -> Vec<&str> {
        self.documents.iter().map(|document| document.name.as_str()).collect()
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The text of these lines, each with its line number counted from 1.
    fn lines(&self, range: Range<usize>) -> impl Iterator<Item = (u32, &str)> {
        let text = self.source.text.as_deref().unwrap_or_default();
        let rest = self.line_starts.get(range.start).map_or("", |&start| &text[start..]);
        range.map(|at| at as u32 + 1).zip(rest.lines())
    }

    /// The variable or constant of this name, if the IR gives it a value that can be read.
    pub fn global(&self, name: &str) -> Option<Global> {
        Global::read(&self.ir, name)
    }

    /// Finds the function of this name, or else the only function or the only kernel.
    fn choose(&self, name: Option<&str>) -> Result<&Document, Error> {
        let is_entry = |document: &&Document| document.header.nested(INFO, "isEntryFunction") == Some("true");
        let candidates: Vec<&Document> = match name {
            Some(name) => self.by_name.get(name).map(|&at| &self.documents[at]).into_iter().collect(),
            None if self.documents.len() == 1 => self.documents.iter().collect(),
            None => self.documents.iter().filter(is_entry).collect(),
        };
        if let [only] = candidates[..] {
            return Ok(only);
        }
        let names = self.function_names().join(", ");
        let message = match name {
            Some(name) => match suggestion(name, self.function_names()) {
                hint if hint.is_empty() => format!("there is no function `{name}`; the file has {names}"),
                hint => format!("there is no function `{name}`{hint}"),
            },
            None => format!("the file has several functions; choose one with --kernel: {names}"),
        };
        Err(Problem::Invalid(message).at(&self.source, 0))
    }

    /// Reads the function of this name, or else the only function or the only kernel.
    ///
    /// The wave size in `options` applies only if neither the features in the IR nor the widths of lane masks show it.
    pub fn function(&self, name: Option<&str>, options: LoadOptions) -> Result<Function, Error> {
        let place = |(line, problem): (u32, Problem)| problem.at(&self.source, line);
        let document = self.choose(name)?;
        let size = self
            .lines(document.body.clone())
            .filter(|(_, line)| !matches!(line.trim_start().chars().next(), None | Some(';')))
            .count();
        wavesim_isa::check_program_size(size).map_err(|cause| Error::Invalid(cause.in_file(&self.source.name)))?;
        let signature = Signature::find(&self.ir, &document.name);
        let mut header = document.header.clone();
        let lines: Vec<_> = self.lines(document.body.clone()).collect();
        let (blocks, registers) = body::read(&lines, &header).map_err(place)?;
        let is_used = |id: &str| registers.iter().any(|register| register.name == id);
        let mut whole_wave = header.children("registers").iter().filter(|child| child.text.contains("WWM_REG"));
        if let Some(child) = whole_wave.find(|child| field(&child.text, "id").is_some_and(is_used)) {
            return Err(place((child.line, Problem::Unsupported("a whole-wave virtual register".into()))));
        }
        header.forget_virtual_registers();
        let stack = header.stack().map_err(place)?;
        if stack.iter().zip(0..).any(|(object, position)| object.id != position) {
            header.forget_scavenging_slot();
        }
        let numbers = registers.iter().filter_map(|register| register.name.parse::<u32>().ok());
        let mut function = Function {
            name: document.name.clone(),
            target: Target::default(),
            target_note: None,
            wave_size: WaveSize::default(),
            next_number: numbers.max().map_or(0, |highest| u64::from(highest) + 1),
            blocks,
            registers,
            stack,
            frame_size: header.frame_size(),
            kernel: None,
            source: self.source.clone(),
            header,
        };
        let declared = signature.as_ref().and_then(Signature::wave_size);
        let wave_size = declared.or_else(|| function.wave_size_of_masks()).or(options.wave_size);
        function.set_wave_size(wave_size.unwrap_or_default());
        let stated = signature.as_ref().and_then(|signature| signature.attribute("target-cpu")).and_then(Target::named);
        let used = function.insts().filter_map(|inst| inst.opcode()).map(|opcode| opcode.info().requires).collect();
        (function.target, function.target_note) = options.target(stated.or(self.target_of_runs), used);
        function.kernel =
            KernelInfo::read(&function.header, &function.target, function.wave_size, signature.as_ref(), &self.ir);
        function.check_operands()?;
        function.renumber();
        Ok(function)
    }

    /// The text with the indentation that YAML needs, if it has lost that. Every line keeps its number.
    pub fn reindented(&self) -> Option<String> {
        let lines: Vec<&str> = self.source.text.as_deref()?.lines().collect();
        let is_flat = |range: &Range<usize>| {
            lines[range.clone()].iter().any(|line| indentation(line) == 0 && !line.is_empty() && !line.starts_with('#'))
        };
        let is_damaged =
            |document: &Document| is_flat(&document.body) || indentation(lines[document.body.start.max(1) - 1]) > 0;
        if !is_flat(&self.ir_lines) && !self.documents.iter().any(is_damaged) {
            return None;
        }
        let mut depths = vec![0; lines.len()];
        depths[self.ir_lines.clone()].fill(2);
        for document in &self.documents {
            depths[document.body.clone()].fill(2);
            document.header.depths().for_each(|(line, depth)| depths[line as usize - 1] = depth);
        }
        Some(lines.iter().zip(depths).map(|(line, depth)| format!("{:depth$}{}\n", "", line.trim())).collect())
    }

    /// Prints the file so that llc can resume it, with each of `functions` replacing the function of the same name.
    pub fn write(&self, functions: &[Function]) -> String {
        let mut text = String::new();
        if !self.ir_lines.is_empty() {
            let indented = self.lines(self.ir_lines.clone()).all(|(_, line)| line.is_empty() || line.starts_with("  "));
            let margin = if indented { "" } else { "  " };
            text.push_str("--- |\n");
            text.extend(self.lines(self.ir_lines.clone()).map(|(_, line)| format!("{margin}{line}\n")));
            text.push_str("...\n");
        }
        let functions: HashMap<&str, &Function> =
            functions.iter().map(|function| (&*function.name, function)).collect();
        for document in &self.documents {
            text.push_str("---\n");
            if let Some(function) = functions.get(&*document.name) {
                text.push_str(&function.to_string());
            } else {
                text.extend(self.lines(document.lines.clone()).map(|(_, line)| for_parser(line) + "\n"));
            }
            text.push_str("...\n");
        }
        text
    }
}

/// Repairs a line for llc, which prints `implicit $vcc_lo` in wave32 but parses only `implicit $vcc`.
fn for_parser(line: &str) -> String {
    let widen = |item: &str| if item.contains("implicit") { item.replace("$vcc_lo", "$vcc") } else { item.to_owned() };
    line.split(',').map(widen).collect::<Vec<_>>().join(",")
}

/// The runs of lines between document markers, code fences and the banners of a debug dump.
fn parts(lines: &[&str]) -> Vec<Range<usize>> {
    let separates = |line: &str| {
        let line = line.trim();
        line == "..." || ["---", "```", "~~~", BANNER, "# End machine code"].iter().any(|mark| line.starts_with(mark))
    };
    let ends = (0..lines.len()).filter(|&at| separates(lines[at])).chain([lines.len()]);
    let mut start = 0;
    ends.map(|end| std::mem::replace(&mut start, end + 1)..end).filter(|part| !part.is_empty()).collect()
}

const BANNER: &str = "# Machine code for function ";

impl Document {
    fn find(lines: &[&str], part: Range<usize>) -> Option<Document> {
        let keyed = part.clone().find(|&at| starts_body(lines[at]));
        let (header_end, body_start) = match keyed {
            Some(at) => (at, at + 1),
            None if part.clone().any(|at| body::is_code(lines[at])) => (part.start, part.start),
            None => return None,
        };
        let numbered: Vec<_> = (part.start..header_end).map(|at| (at as u32 + 1, lines[at])).collect();
        let mut header = Header::parse(&numbered);
        if header.value("name").is_none() {
            let banner = part.start.checked_sub(1).and_then(|before| lines[before].trim().strip_prefix(BANNER));
            header.set("name", banner.and_then(|rest| rest.split(':').next()).unwrap_or("fragment"));
            header.set("tracksRegLiveness", "true");
        }
        let name = header.value("name")?.to_owned();
        Some(Document { name, header, body: body_start..part.end, lines: part })
    }
}

impl Function {
    /// Infers the wave size from the width of the first lane mask operand.
    fn wave_size_of_masks(&self) -> Option<WaveSize> {
        let sized = |register: Register| register.virt().is_none_or(|vreg| !self.class(vreg).is_lane_mask());
        let mut masks = self.insts().flat_map(|inst| inst.masks()).filter(|mask| sized(mask.register));
        masks.next().map(|mask| if self.span(&mask).count == 4 { WaveSize::Wave64 } else { WaveSize::Wave32 })
    }

    /// Sets the wave size, and with it the width of the register classes that hold a lane mask.
    fn set_wave_size(&mut self, wave_size: WaveSize) {
        self.wave_size = wave_size;
        for register in self.registers.iter_mut().filter(|register| register.class.is_lane_mask()) {
            register.class.width = 2 * wave_size.halves() as u8;
        }
    }
}
