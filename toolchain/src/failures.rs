//! Keeps a function that llc cannot compile from taking the rest of its file with it.

use std::collections::BTreeMap;

use wavesim_compare::{Error, Result};
use wavesim_llvm::ir;

/// The functions of a file that have no code, each with the reason.
pub(crate) type Failures = BTreeMap<String, Error>;

/// Compiles IR. Whenever the error names functions, their bodies are taken out and the rest is compiled again.
pub(crate) fn compile_what_compiles<T>(
    text: &str,
    mut compile: impl FnMut(&str) -> Result<T>,
) -> Result<(T, Failures)> {
    let first = match compile(text) {
        Ok(compiled) => return Ok((compiled, Failures::new())),
        Err(error) => error,
    };
    let lines: Vec<&str> = text.lines().collect();
    let module = ir::Module::read(&lines);
    let functions = module.defined_functions();
    let mut kept: Vec<String> = lines.iter().map(|&line| line.to_owned()).collect();
    let (mut failures, mut error) = (Failures::new(), first.clone());
    let compiled = loop {
        let known = failures.len();
        for (name, extent) in &functions {
            let Some(own) = error_about(&error, name).filter(|_| !failures.contains_key(*name)) else { continue };
            let Some(signature) = ir::Signature::find(&module, name) else { continue };
            kept[extent.clone()].fill(String::new());
            kept[extent.start] = signature.as_declare();
            failures.insert((*name).to_owned(), own);
        }
        if failures.len() == known || failures.len() == functions.len() {
            return Err(first);
        }
        match compile(&kept.join("\n")) {
            Ok(compiled) => break compiled,
            Err(next) => error = next,
        }
    };

    // A caller of a function that was taken out would call an unknown function, and so differ from the other side's.
    let mut lost: Vec<String> = failures.keys().cloned().collect();
    while let Some(callee) = lost.pop() {
        for (name, extent) in &functions {
            if !failures.contains_key(*name) && lines[extent.clone()].iter().any(|line| refers_to(line, &callee)) {
                failures
                    .insert((*name).to_owned(), Error::Usage(format!("`{name}` uses `{callee}`, which has no code")));
                lost.push((*name).to_owned());
            }
        }
    }
    Ok((compiled, failures))
}

/// The error as that of one function, if it names that function in one of the ways that llc does.
pub(crate) fn error_about(error: &Error, function: &str) -> Option<Error> {
    let Error::Input(error) = error else { return None };
    let named = |line: &str| {
        let ways = ["on function '@", "in function: ", "In function: ", "in function '", "in function "];
        let rest = ways.iter().find_map(|way| Some(line.split_once(way)?.1))?;
        Some(rest.trim_start_matches('"').split([' ', '\'', '"', ')']).next() == Some(function))
    };
    error.message.lines().any(|line| named(line) == Some(true)).then(|| {
        let own: Vec<_> = error.message.lines().filter(|line| named(line) != Some(false)).collect();
        wavesim_isa::Error { message: own.join("\n"), ..error.clone() }.into()
    })
}

/// Adds the name of the function to an error about a line of the assembly that llc printed.
pub(crate) fn name_function(error: Error, assembly: &[u8]) -> Error {
    let Error::Input(mut error) = error else { return error };
    let text = String::from_utf8_lossy(assembly);
    let before = text.lines().take(error.place.line.unwrap_or(0) as usize);
    if let Some((_, name)) = before.filter_map(|line| line.split_once("; -- Begin function ")).last() {
        error.message += &format!(" (in function {name})");
    }
    error.into()
}

fn refers_to(line: &str, function: &str) -> bool {
    let code = line.split(';').next().unwrap_or_default();
    code.split('@')
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches('"').strip_prefix(function))
        .any(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c)))
}
