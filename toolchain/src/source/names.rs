//! The names of C++ kernels, as their authors write them.

use cpp_demangle::{DemangleOptions, Symbol};

/// `reduce<256>` for `_Z6reduceILi256EEvPf`. A name that is not mangled stays as it is.
pub fn plain_name(name: &str) -> String {
    demangled(name, DemangleOptions::new().no_params()).unwrap_or_else(|| name.to_owned())
}

/// `reduce<256>(float*)` for the same, which also tells overloads apart.
pub fn full_name(name: &str) -> String {
    demangled(name, DemangleOptions::new()).unwrap_or_else(|| name.to_owned())
}

fn demangled(name: &str, options: DemangleOptions) -> Option<String> {
    let symbol = Symbol::new(name.as_bytes()).ok().filter(|_| name.starts_with("_Z"))?;
    symbol.demangle_with_options(&options.no_return_type()).ok()
}

/// The one of `names` that `wanted` means, with or without its namespaces, template arguments and parameters. If it
/// could mean several, the error lists them.
pub(crate) fn mangled_name<'a>(wanted: &str, names: &[&'a str]) -> Result<Option<&'a str>, String> {
    let squeezed = |name: &str| name.replace(' ', "");
    let is_wanted = |full: &str| {
        let (full, wanted) = (squeezed(full), squeezed(wanted));
        let starts = [0].into_iter().chain(full.match_indices("::").map(|(at, _)| at + 2));
        let outside_brackets =
            starts.filter(|&at| !full[..at].replace("(anonymousnamespace)", "").contains(['<', '(']));
        outside_brackets
            .filter_map(|at| full[at..].strip_prefix(&wanted))
            .any(|rest| rest.is_empty() || rest.starts_with(['<', '(']))
    };
    let full_names = names.iter().filter_map(|&name| Some((name, demangled(name, DemangleOptions::new())?)));
    let found: Vec<_> = full_names.filter(|(_, full)| is_wanted(full)).collect();
    if found.len() < 2 {
        return Ok(found.first().map(|&(name, _)| name));
    }
    let listed: Vec<String> = found.iter().take(8).map(|(_, full)| format!("`{full}`")).collect();
    Err(format!("has {} kernels named `{wanted}`; choose one, such as {}", found.len(), listed.join(" or ")))
}
