//! The languages that llc reads: how to tell them apart, and how to find the target that a text names.

use wavesim_isa::decode_text;
use wavesim_llvm::ir;

use super::resume::widen_implicit_vcc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ir,
    Bitcode,
    Mir,
}

/// Recognises IR, bitcode and MIR by their content. Anything else, such as assembly or a code object, gives `None`.
pub fn kind(bytes: &[u8]) -> Option<Kind> {
    const BITCODE: &[u8] = b"BC\xc0\xde";
    const WRAPPED_BITCODE: &[u8] = b"\xde\xc0\x17\x0b";
    if bytes.starts_with(BITCODE) || bytes.starts_with(WRAPPED_BITCODE) {
        return Some(Kind::Bitcode);
    }
    let text = decode_text("", bytes).ok()?;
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

/// IR or MIR as llc accepts it: UTF-8, with no Markdown fences. Line numbers are preserved for llc's errors.
pub(super) fn clean_text(bytes: &[u8], kind: Kind) -> Option<String> {
    let text = decode_text("", bytes).ok().filter(|_| kind != Kind::Bitcode)?;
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

/// Whether a line starts a shader or an `amdgpu_gfx` function, neither of which llc compiles for HSA.
pub(super) fn defines_shader(line: &str) -> bool {
    let mut head = line.split('@').next().unwrap_or_default().split_whitespace();
    head.next() == Some("define") && head.any(|word| word.starts_with("amdgpu_") && word != "amdgpu_kernel")
}

/// For IR that has both kernels and shaders, the same IR with the shaders only declared. Line numbers are preserved.
pub(super) fn kernels_apart(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    if !lines.iter().any(|line| defines_shader(line)) {
        return None;
    }
    let module = ir::Module::read(&lines);
    let mut kept: Vec<String> = lines.iter().map(|&line| line.to_owned()).collect();
    let mut has_kernel = false;
    for (name, extent) in module.defined_functions() {
        let function = ir::Signature::find(&module, name)?;
        has_kernel |= function.is_kernel;
        if defines_shader(lines[extent.start]) {
            kept[extent.clone()].fill(String::new());
            kept[extent.start] = function.as_declare();
        }
    }
    has_kernel.then(|| kept.join("\n"))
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

/// The text with every `target-cpu` attribute set to `chip`, so that all its functions are compiled for one chip.
///
/// The features of another chip go with it, except for the wave size, on which the meaning of the IR may depend.
pub(super) fn with_target_cpu(text: String, chip: &str) -> String {
    const FEATURES: &str = "\"target-features\"=\"";
    let attribute = |chip: &str| format!("\"target-cpu\"=\"{chip}\"");
    let retargeted = |line: &str| {
        let Some(other) = target_cpus(line).find(|&other| other != chip) else { return line.to_owned() };
        let line = line.replace(&attribute(other), &attribute(chip));
        let Some((head, rest)) = line.split_once(FEATURES) else { return line };
        let Some((features, tail)) = rest.split_once('"') else { return line };
        let kept: Vec<_> = features.split(',').filter(|feature| feature.contains("wavefrontsize")).collect();
        format!("{head}{FEATURES}{}\"{tail}", kept.join(","))
    };
    text.split_inclusive('\n').map(retargeted).collect()
}

/// Whether any plain load or store of the compiled code may be an atomic or volatile one. Only the text of IR, and MIR
/// that has kept its memory operands, can tell.
pub(crate) fn has_atomic_loads_or_stores(bytes: &[u8]) -> Option<bool> {
    const ORDERINGS: [&str; 6] = ["volatile", "unordered", "monotonic", "acquire", "release", "seq_cst"];
    let (kind, text) = (kind(bytes)?, decode_text("", bytes).ok()?);
    let is_ordered = |access: &str| access.split([' ', '(']).any(|word| ORDERINGS.contains(&word));
    match kind {
        Kind::Ir => Some(text.lines().filter(|line| line.contains("load ") || line.contains("store ")).any(is_ordered)),
        Kind::Mir if text.contains(" :: (") => {
            let operands = text.lines().filter_map(|line| Some(line.split_once(" :: ")?.1));
            // A read-modify-write is both a load and a store, and has an instruction of its own.
            Some(operands.filter(|operand| !operand.contains("load store")).any(is_ordered))
        }
        _ => None,
    }
}
