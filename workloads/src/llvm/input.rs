//! What llc reads: telling the kinds apart, and what a text says about its target and stage.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ir,
    Bitcode,
    Mir,
}

/// Tells LLVM's input by its content. None for anything else, such as assembly or a code object.
pub fn kind(bytes: &[u8]) -> Option<Kind> {
    const BITCODE: &[u8] = b"BC\xc0\xde";
    const WRAPPED_BITCODE: &[u8] = b"\xde\xc0\x17\x0b";
    if bytes.starts_with(BITCODE) || bytes.starts_with(WRAPPED_BITCODE) {
        return Some(Kind::Bitcode);
    }
    let text = decode(bytes)?;
    let lines = || text.lines().map(str::trim);
    // MIR comes first, because it may hold the IR that it was made from.
    if lines().any(|line| line.strip_prefix("body:").is_some_and(|rest| rest.trim_start().starts_with('|'))) {
        return Some(Kind::Mir);
    }
    let is_ir = |line: &str| {
        let names_function = (line.starts_with("define ") || line.starts_with("declare ")) && line.contains('@');
        names_function || line.starts_with("target triple") || line.starts_with("target datalayout")
    };
    lines().any(is_ir).then_some(Kind::Ir)
}

/// The text of a file as editors save it. None for binary data.
fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if bytes.contains(&0) => return None,
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest),
        _ => String::from_utf8_lossy(bytes),
    };
    Some(text)
}

/// IR or MIR in the form that llc accepts, with every line in its place.
pub(super) fn clean_text(bytes: &[u8], kind: Kind) -> Option<String> {
    let text = decode(bytes).filter(|_| kind != Kind::Bitcode)?;
    let mut clean = String::with_capacity(text.len());
    for line in text.lines() {
        match kind {
            _ if line.trim_start().starts_with("```") => {}
            Kind::Mir => clean += &widen_implicit_vcc(line),
            _ => clean += line,
        }
        clean.push('\n');
    }
    Some(clean)
}

/// llc prints the implicit VCC of a wave32 instruction as `$vcc_lo`, but parses only `$vcc` there.
fn widen_implicit_vcc(line: &str) -> Cow<'_, str> {
    if !line.contains("$vcc_lo") {
        return line.into();
    }
    let widen = |operand: &str| {
        if operand.contains("implicit") { operand.replace("$vcc_lo", "$vcc") } else { operand.to_owned() }
    };
    line.split(',').map(widen).collect::<Vec<_>>().join(",").into()
}

/// The module's `target triple`.
pub(super) fn triple(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.trim_start().strip_prefix("target triple")?.split('"').nth(1))
}

/// Every `target-cpu` attribute. llc lets these override `-mcpu`.
pub(super) fn target_cpus(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with([';', '#']));
    code.filter_map(|line| line.split_once("\"target-cpu\"=\"")?.1.split('"').next())
}

/// The llc flag that resumes this MIR with as few passes as will still give assembly.
pub(super) fn resume_flag(mir: &str) -> &'static str {
    let body = mir.split_once("\nbody:").map_or(mir, |(_, body)| body);
    let says = |key: &str, value: &str| {
        mir.lines().any(|line| line.strip_prefix(key).is_some_and(|rest| rest.trim() == value))
    };
    let defines_virtual = |line: &str| line.split_once(" = ").is_some_and(|(results, _)| results.contains('%'));
    let instructions = || body.lines().map(|line| line.split([';', '#']).next().unwrap_or(line));
    let has = |word: &str| instructions().any(|line| line.contains(word));

    if !says("noVRegs:", "true") && instructions().any(defines_virtual) {
        let defines_part = |line: &str| line.split_once(" = ").is_some_and(|(results, _)| results.contains(".sub"));
        if says("isSSA:", "false") || instructions().any(defines_part) {
            "-start-before=register-coalescer"
        } else {
            "-start-after=detect-dead-lanes"
        }
    } else if has("S_DELAY_ALU") {
        "-start-after=branch-relaxation"
    } else if has("S_WAITCNT ") {
        "-start-after=si-insert-waitcnts"
    } else if has("SI_SPILL_") && has(", %stack.") || has("ADJCALLSTACK") {
        "-start-before=prologepilog"
    } else {
        "-start-before=postrapseudos"
    }
}
