//! Runs LLVM's tools. Each function gives `None`, with the skip reported, where they are missing.

use std::collections::HashSet;
use std::process::Command;

use wavesim_isa::WaveSize;
use wavesim_testkit::{pipe, tool};

/// The chip that has every instruction of the opcode table.
const FULLEST_CHIP: &str = "gfx1151";

fn mc(chip: &str, wave: WaveSize) -> Option<Command> {
    let mut command = Command::new(tool("llvm-mc-22")?);
    command.args(["-triple=amdgcn-amd-amdhsa", &format!("-mcpu={chip}")]);
    command.arg(format!("-mattr=+real-true16,+wavefrontsize{}", wave.lanes()));
    Some(command)
}

/// Standard output and standard error, whether or not the command succeeds.
fn outputs(command: &mut Command, input: &str) -> (String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let output = command.arg(file.path()).output().unwrap();
    assert!(output.status.code().is_some(), "{command:?} crashed");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn tidied(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// LLVM's own spelling of an instruction, and its bytes.
type Assembled = (String, Vec<u8>);

/// A result for each line: `None` if it is refused.
pub fn assemble(lines: &[String], wave: WaveSize) -> Option<Vec<Option<Assembled>>> {
    assemble_for(FULLEST_CHIP, lines, wave)
}

pub fn assemble_for(chip: &str, lines: &[String], wave: WaveSize) -> Option<Vec<Option<Assembled>>> {
    let (stdout, stderr) = outputs(mc(chip, wave)?.arg("-show-encoding"), &(lines.join("\n") + "\n"));
    let errors = stderr.lines().filter(|line| line.contains(": error: "));
    let refused: HashSet<usize> = errors.map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect();
    let mut accepted = stdout.lines().filter_map(|line| {
        let (text, bytes) = line.strip_suffix(']')?.split_once("; encoding: [")?;
        Some((tidied(text), bytes.split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()).collect()))
    });
    Some((1..=lines.len()).map(|number| (!refused.contains(&number)).then(|| accepted.next().unwrap())).collect())
}

/// The instructions that LLVM finds in some bytes, in no relation to their order.
pub fn disassemble(samples: &[Vec<u8>], wave: WaveSize) -> Option<Vec<String>> {
    let input: String = samples.iter().map(|bytes| format!("{bytes:?}\n")).collect();
    let (stdout, _) = outputs(mc(FULLEST_CHIP, wave)?.arg("-disassemble"), &input);
    Some(stdout.lines().map(tidied).filter(|line| !line.starts_with('.') && !line.contains("/*")).collect())
}

/// A relocatable code object.
pub fn object(text: &str, wave: WaveSize) -> Option<Vec<u8>> {
    Some(pipe(mc("gfx1100", wave)?.args(["-filetype=obj", "-o", "-"]), text.as_bytes()))
}

pub fn link(object: &[u8]) -> Option<Vec<u8>> {
    run("ld.lld-22", &["-shared", "in", "-o", "out"], &[("in", object)])
}

/// Runs a tool in a folder with these files, and returns the file `out`, or else what it printed.
pub fn run(name: &str, args: &[&str], files: &[(&str, &[u8])]) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let printed = pipe(Command::new(tool(name)?).args(args).current_dir(&folder), b"");
    Some(std::fs::read(folder.path().join("out")).unwrap_or(printed))
}

pub fn section(object: &[u8], name: &str) -> Option<Vec<u8>> {
    run("llvm-objcopy-22", &[&format!("--dump-section={name}=out"), "in", "copy"], &[("in", object)])
}
