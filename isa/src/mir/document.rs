//! A file of MIR: the embedded IR and the functions.

use std::ops::Range;
use std::sync::Arc;

use super::header::{Header, field};
use super::signature::Signature;
use super::{Error, Function, Global, Kernel, Problem, Register, body};
use crate::{Source, WaveSize};

/// Whether `text` is MIR, and not assembly or LLVM IR.
pub fn is_mir(text: &str) -> bool {
    text.split(['\n', '\r'])
        .map(|line| line.trim_start_matches('\u{feff}'))
        .any(|line| starts_body(line) || body::is_code(line))
}

fn starts_body(line: &str) -> bool {
    line.trim().strip_prefix("body:").is_some_and(|rest| matches!(rest.trim(), "|" | "|-" | "|+"))
}

/// The functions of one file, found but not yet read.
#[derive(Clone, Debug)]
pub struct Module {
    source: Arc<Source>,
    /// The lines of the embedded IR, counted from 0.
    ir: Range<usize>,
    documents: Vec<Document>,
}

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
        let text = crate::decode_text(name, text.as_bytes()).map_err(Error::Invalid)?.replace('\u{a0}', " ");
        let lines: Vec<&str> = text.lines().collect();
        let (mut ir, mut documents) = (0..0, Vec::new());
        for part in parts(&lines) {
            let opener = part.start.checked_sub(1).map(|before| lines[before].trim());
            if opener.is_some_and(|line| line.starts_with("---") && line.ends_with('|')) {
                ir = part;
            } else {
                documents.extend(Document::find(&lines, part));
            }
        }
        let source = Arc::new(Source { name: name.to_owned(), text: Some(text) });
        if documents.is_empty() {
            return Err(Problem::Invalid("there is no machine function in this MIR".into()).at(&source, 0));
        }
        Ok(Module { source, ir, documents })
    }

    pub fn function_names(&self) -> Vec<&str> {
        self.documents.iter().map(|document| document.name.as_str()).collect()
    }

    fn lines(&self, range: Range<usize>) -> impl Iterator<Item = (u32, &str)> {
        let text = self.source.text.as_deref().unwrap_or_default();
        (1..).zip(text.lines()).take(range.end).skip(range.start)
    }

    fn ir(&self) -> Vec<&str> {
        self.lines(self.ir.clone()).map(|(_, text)| text.trim()).collect()
    }

    /// The variable or constant of this name, if the IR gives it a value that can be read.
    pub fn global(&self, name: &str) -> Option<Global> {
        Global::read(&self.ir(), name)
    }

    fn choose(&self, name: Option<&str>) -> Result<&Document, Error> {
        let is_entry = |document: &&Document| document.header.nested(INFO, "isEntryFunction") == Some("true");
        let candidates: Vec<&Document> = match name {
            Some(name) => self.documents.iter().filter(|document| document.name == name).take(1).collect(),
            None if self.documents.len() == 1 => self.documents.iter().collect(),
            None => self.documents.iter().filter(is_entry).collect(),
        };
        if let [only] = candidates[..] {
            return Ok(only);
        }
        let names = self.function_names().join(", ");
        let message = match name {
            Some(name) => format!("there is no function `{name}`; the file has {names}"),
            None => format!("the file has several functions; choose one with --kernel: {names}"),
        };
        Err(Problem::Invalid(message).at(&self.source, 0))
    }

    /// Reads the function of this name, or else the only function or the only kernel.
    ///
    /// `wave_size` is used where neither the IR nor the code tells.
    pub fn function(&self, name: Option<&str>, wave_size: Option<WaveSize>) -> Result<Function, Error> {
        let place = |(line, problem): (u32, Problem)| problem.at(&self.source, line);
        let document = self.choose(name)?;
        let ir = self.ir();
        let signature = Signature::find(&ir, &document.name);
        let mut header = document.header.clone();
        let lines: Vec<_> = self.lines(document.body.clone()).collect();
        let (blocks, registers) = body::read(&lines, &header).map_err(place)?;
        let whole_wave = header.children("registers").iter().find(|child| child.text.contains("WWM_REG"));
        if let Some(child) =
            whole_wave.filter(|child| registers.iter().any(|r| field(&child.text, "id") == Some(&r.name)))
        {
            return Err(place((child.line, Problem::Unsupported("a whole-wave virtual register".into()))));
        }
        header.forget_virtual_registers();
        let numbers = registers.iter().filter_map(|register| register.name.parse::<u32>().ok());
        let mut function = Function {
            name: document.name.clone(),
            wave_size: WaveSize::default(),
            next_number: numbers.max().map_or(0, |highest| u64::from(highest) + 1),
            blocks,
            registers,
            stack: header.stack().map_err(place)?,
            frame_size: header.frame_size(),
            kernel: None,
            source: self.source.clone(),
            header,
        };
        let declared = signature.as_ref().and_then(Signature::wave_size);
        function.set_wave_size(declared.or_else(|| function.wave_size_of_masks()).or(wave_size).unwrap_or_default());
        function.kernel = Kernel::read(&function.header, signature.as_ref(), &ir, function.wave_size);
        function.check_operands()?;
        function.renumber();
        Ok(function)
    }

    /// The file with each of `functions` in the place of the one of its name, such that llc can resume it.
    pub fn write(&self, functions: &[Function]) -> String {
        let mut text = String::new();
        if !self.ir.is_empty() {
            let indented = self.lines(self.ir.clone()).all(|(_, line)| line.is_empty() || line.starts_with("  "));
            let margin = if indented { "" } else { "  " };
            text.push_str("--- |\n");
            text.extend(self.lines(self.ir.clone()).map(|(_, line)| format!("{margin}{line}\n")));
            text.push_str("...\n");
        }
        for document in &self.documents {
            text.push_str("---\n");
            if let Some(function) = functions.iter().find(|function| function.name == document.name) {
                text.push_str(&function.to_string());
            } else {
                text.extend(self.lines(document.lines.clone()).map(|(_, line)| for_parser(line) + "\n"));
            }
            text.push_str("...\n");
        }
        text
    }
}

pub(super) const INFO: &str = "machineFunctionInfo";

/// llc prints `implicit $vcc_lo` in wave32, but parses only `$vcc` there.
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
    /// The wave size that the width of the first lane mask shows.
    fn wave_size_of_masks(&self) -> Option<WaveSize> {
        let sized = |register: Register| register.virt().is_none_or(|vreg| !self.class(vreg).is_lane_mask());
        let mut masks = self.insts().flat_map(|inst| inst.masks()).filter(|mask| sized(mask.register));
        masks.next().map(|mask| if self.span(&mask).count == 4 { WaveSize::Wave64 } else { WaveSize::Wave32 })
    }

    fn set_wave_size(&mut self, wave_size: WaveSize) {
        self.wave_size = wave_size;
        for register in self.registers.iter_mut().filter(|register| register.class.is_lane_mask()) {
            register.class.width = 2 * wave_size.halves() as u8;
        }
    }
}
