//! Resumes llc's pipeline on MIR, and works around the places where llc cannot read back what it printed.

use std::borrow::Cow;
use std::collections::HashMap;

const IN_SSA_FORM: &str = "-start-after=detect-dead-lanes";
const BEFORE_COALESCING: &str = "-start-before=register-coalescer";

/// The llc flag that resumes this MIR with as few passes as will still give assembly.
pub(super) fn resume_flag(mir: &str) -> &'static str {
    let says = |key: &str, value: &str| {
        mir.lines().any(|line| line.strip_prefix(key).is_some_and(|rest| rest.trim() == value))
    };
    let body = mir.split_once("\nbody:").map_or(mir, |(_, body)| body);
    // Comments and memory operands are dropped, since they name stack slots at every stage of the pipeline.
    let instructions = || body.lines().filter_map(|line| line.split([';', '#']).next()?.split(" :: ").next());
    let has = |word: &str| instructions().any(|line| line.contains(word));
    let defines =
        |word: &str| instructions().filter_map(|line| line.split_once(" = ")).any(|(left, _)| left.contains(word));

    if defines("%") {
        if says("isSSA:", "false") || defines(".") { BEFORE_COALESCING } else { IN_SSA_FORM }
    } else if has("S_DELAY_ALU") {
        "-start-after=branch-relaxation"
    } else if has("S_WAITCNT ") {
        "-start-after=si-insert-waitcnts"
    } else if has("%stack.") || has("%fixed-stack.") || has("ADJCALLSTACK") {
        "-start-before=prologepilog"
    } else {
        "-start-before=postrapseudos"
    }
}

/// Whether registers are still to be allocated, going by where the MIR would be resumed.
pub(super) fn has_virtual_registers(mir: &str) -> bool {
    [BEFORE_COALESCING, IN_SSA_FORM].contains(&resume_flag(mir))
}

/// llc prints the implicit VCC of a wave32 instruction as `$vcc_lo`, but parses only `$vcc` there.
pub(super) fn widen_implicit_vcc(line: &str) -> Cow<'_, str> {
    if !line.contains("$vcc_lo") {
        return line.into();
    }
    let widen = |operand: &str| {
        if operand.contains("implicit") { operand.replace("$vcc_lo", "$vcc") } else { operand.to_owned() }
    };
    line.split(',').map(widen).collect::<Vec<_>>().join(",").into()
}

/// Makes the descriptors in resumed assembly put the workgroup id where the MIR reads it.
///
/// For wave32, instruction selection pads the user SGPRs so that the id arrives in `s15`. MIR does not record
/// the padding, so a resumed llc writes too small a count, and the kernel would read an unset register.
pub(super) fn restore_user_sgprs(mir: &str, assembly: &str) -> String {
    let (mut function, mut id_registers) = ("", HashMap::new());
    for line in mir.lines() {
        if let Some(name) = line.strip_prefix("name:") {
            function = name.trim().trim_matches(['\'', '"']);
        } else if let Some((_, register)) =
            line.split_once("workGroupIDX:").and_then(|(_, rest)| rest.split_once("$sgpr"))
        {
            let number =
                register.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse::<u8>().ok());
            id_registers.extend(number.map(|number| (function, number)));
        }
    }

    let mut id_register = None;
    let mut restored = String::with_capacity(assembly.len());
    for line in assembly.lines() {
        if let Some(kernel) = line.trim().strip_prefix(".amdhsa_kernel ") {
            id_register = id_registers.get(kernel.trim_matches('"')).copied();
        }
        let count = line.trim().strip_prefix(".amdhsa_user_sgpr_count ").and_then(|count| count.parse::<u8>().ok());
        match count.zip(id_register) {
            Some((count, id)) if count < id => restored += &format!("\t\t.amdhsa_user_sgpr_count {id}"),
            _ => restored += line,
        }
        restored.push('\n');
    }
    restored
}
