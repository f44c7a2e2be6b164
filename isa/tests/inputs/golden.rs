//! The encoder, the decoder and the printer against recorded answers of llvm-mc, so that they are tested without LLVM.
//!
//! The files in `golden/` hold a share of the samples in [`crate::encoding`]. A row is a line of assembly, a tab, and
//! the bytes that llvm-mc gives it or the word `refused`. After adding an opcode, run this with LLVM 22 installed:
//!
//! `WAVESIM_UPDATE_GOLDEN=1 cargo test -p wavesim-isa --test inputs golden::llvm`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use wavesim_isa::{Class, Instruction, Opcode, WaveSize};

use crate::encoding::{self, assert_none};
use crate::llvm;

const REFUSED: &str = "refused";

/// One file of recorded answers.
struct Golden {
    name: &'static str,
    wave: WaveSize,
    /// Chooses the lines to record.
    choose: fn() -> Vec<String>,
}

/// Lines as our printer writes them.
const PRINTED: [Golden; 2] = [
    Golden { name: "printed-wave32", wave: WaveSize::Wave32, choose: || printed(WaveSize::Wave32, 1) },
    Golden { name: "printed-wave64", wave: WaveSize::Wave64, choose: || printed(WaveSize::Wave64, 6) },
];
/// Lines as LLVM's disassembler or a person writes them, and lines that must be refused.
const WRITTEN: Golden = Golden { name: "written-wave32", wave: WaveSize::Wave32, choose: written };

fn all() -> impl Iterator<Item = Golden> {
    PRINTED.into_iter().chain([WRITTEN])
}

/// One sample for one in every `step` mnemonics.
fn printed(wave: WaveSize, step: usize) -> Vec<String> {
    // We do not check all the rules of graphics instructions, so only those that LLVM accepts can be compared.
    let (graphics, others): (Vec<_>, Vec<_>) =
        encoding::valid_instructions(wave, 12).into_iter().partition(|sample| sample.opcode.class() == Class::Graphics);
    let lines = texts(&others).into_iter().chain(accepted(texts(&graphics), wave));
    first_of_each_mnemonic(lines).step_by(step).collect()
}

fn written() -> Vec<String> {
    let disassembled = encoding::disassembled_by_llvm().expect("LLVM 22 is installed");
    // The lines are sorted, and the last of a mnemonic is less often all zeros than the first.
    let disassembled = first_of_each_mnemonic(accepted(disassembled, WaveSize::Wave32).rev());
    let pairs = texts(&encoding::pairs()).into_iter().step_by(8);
    disassembled.chain(pairs).chain(encoding::spellings()).chain(encoding::constants()).collect()
}

fn texts(instructions: &[Instruction]) -> Vec<String> {
    instructions.iter().map(Instruction::to_string).collect()
}

fn accepted(lines: Vec<String>, wave: WaveSize) -> impl DoubleEndedIterator<Item = String> {
    let answers = llvm::assemble(&lines, wave).expect("LLVM 22 is installed");
    lines.into_iter().zip(answers).filter_map(|(line, answer)| answer.and(Some(line)))
}

fn first_of_each_mnemonic(lines: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = BTreeSet::new();
    lines.filter(move |line| seen.insert(line.split(' ').next().unwrap().to_owned()))
}

impl Golden {
    fn path(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/inputs/golden/{}.tsv", self.name))
    }

    /// Each recorded line, with its bytes unless llvm-mc refuses it.
    fn rows(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let row = |row: &str| {
            let (line, hex) = row.rsplit_once('\t').unwrap();
            let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
            (line.to_owned(), (hex != REFUSED).then(|| bytes.collect()))
        };
        std::fs::read_to_string(self.path()).unwrap().lines().map(row).collect()
    }

    fn record(&self) {
        let lines = Vec::from_iter(BTreeSet::from_iter((self.choose)()));
        let answers = llvm::assemble(&lines, self.wave).expect("LLVM 22 is installed");
        let hex = |bytes: Vec<u8>| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let answers = answers.into_iter().map(|answer| answer.map_or(REFUSED.to_owned(), |(_, bytes)| hex(bytes)));
        let text: String = lines.iter().zip(answers).map(|(line, answer)| format!("{line}\t{answer}\n")).collect();
        std::fs::write(self.path(), text).unwrap();
    }
}

#[test]
fn llvm_gives_the_recorded_answers() {
    for golden in all() {
        if std::env::var_os("WAVESIM_UPDATE_GOLDEN").is_some() {
            golden.record();
        }
        let (lines, recorded): (Vec<_>, Vec<_>) = golden.rows().into_iter().unzip();
        let Some(answers) = llvm::assemble(&lines, golden.wave) else { return };
        assert_none(lines.iter().zip(recorded).zip(answers).filter_map(|((line, recorded), answer)| {
            let theirs = answer.map(|(_, bytes)| bytes);
            (recorded != theirs).then(|| format!("{line}: recorded as {recorded:02x?}, but LLVM has {theirs:02x?}"))
        }));
    }
}

#[test]
fn we_assemble_and_refuse_as_recorded() {
    for golden in all() {
        assert_none(golden.rows().into_iter().filter_map(|(line, theirs)| {
            let ours = encoding::ours(&line, golden.wave);
            (ours.as_ref().ok() != theirs.as_ref()).then(|| format!("{line}: {ours:02x?}, but LLVM has {theirs:02x?}"))
        }));
    }
}

#[test]
fn we_disassemble_as_recorded() {
    for golden in PRINTED {
        assert_none(golden.rows().into_iter().filter_map(|(line, bytes)| {
            let ours =
                Instruction::decode(&bytes.unwrap(), golden.wave).map(|(instruction, _)| instruction.to_string());
            (ours.as_ref() != Ok(&line)).then(|| format!("{line}: we read its bytes as {ours:?}"))
        }));
    }
}

#[test]
fn every_opcode_is_recorded() {
    let mut met = BTreeSet::new();
    for golden in all() {
        for bytes in golden.rows().into_iter().filter_map(|(_, bytes)| bytes) {
            met.extend(Instruction::decode(&bytes, golden.wave).unwrap().0.operations().map(|half| half.opcode));
        }
    }
    let missed = Opcode::all().filter(|opcode| !met.contains(opcode) && !opcode.is_split_wait());
    assert_none(missed.map(|opcode| format!("{} is not recorded; see the top of golden.rs", opcode.name())));
}
