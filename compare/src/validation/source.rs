//! The IR that a program was compiled from.

use std::sync::Arc;

use wavesim_isa::Error;
use wavesim_llvm::ir::{Function, Module};
use wavesim_meaning::Liberties;

#[derive(Debug)]
pub struct SourceIr {
    /// The file's name and its text, for reports.
    pub name: String,
    pub text: String,
    pub module: Arc<Module>,
    /// What the compiler's flags allowed it beyond what the IR says.
    pub(super) liberties: Liberties,
}

impl SourceIr {
    /// `module` is what `text` holds, and `llc_flags` are those that the code was compiled with.
    pub fn new(name: &str, text: &str, module: Arc<Module>, llc_flags: &[String]) -> Self {
        Self { name: name.into(), text: text.into(), module, liberties: Liberties::of_llc_flags(llc_flags) }
    }

    /// The definition of this name.
    pub(super) fn function(&self, name: &str) -> Result<&Function, Error> {
        let function = self.module.function(name);
        let unread = match function.and_then(|function| Some((function, function.body.as_ref()?))) {
            Some((function, Ok(_))) => return Ok(function),
            Some((_, Err(error))) => Some(error),
            None => self.module.error_in(name),
        };
        Err(match unread {
            Some(error) => Error::at_line(&self.name, &self.text, error.line, error.message.clone()),
            None => Error::in_file(&self.name, format!("the IR does not define `{name}`")),
        })
    }

    /// A line, counted from 1, without its indentation.
    pub fn line(&self, number: u32) -> &str {
        self.text.lines().nth((number as usize).wrapping_sub(1)).unwrap_or_default().trim()
    }
}
