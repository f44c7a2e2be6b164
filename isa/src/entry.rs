//! What kind of code a program is, and so what its inputs and its results are.

use std::sync::Arc;

use crate::descriptor::Descriptor;
use crate::metadata::Metadata;
use crate::operand::Reg;
use crate::signature::Signature;

/// How control enters a program and leaves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A dispatch starts it as its descriptor says. Its inputs are its arguments, and its results are in global memory.
    Kernel { descriptor: Descriptor, metadata: Option<Metadata> },
    /// Other code calls it, and it returns as its [`CallingConvention`](crate::CallingConvention) says.
    Function(Boundary),
    /// A graphics driver starts it with its inputs in registers, and may append an epilogue to it.
    Shader(Boundary),
    /// A stretch of instructions taken out of other code.
    Fragment(Boundary),
}

/// How code that is not a kernel meets the code after it. Its inputs are the registers that it reads before it writes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boundary {
    pub exit: Exit,
    /// The registers that hold its results, in order, where its source names them.
    pub results: Option<Vec<Reg>>,
    /// Where its arguments and results are and what types they have, if it was compiled from IR that says so.
    pub signature: Option<Arc<Signature>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Some path goes on to later code, by returning or by running off the end. The program's last statement is an
    /// `s_endpgm` that the user did not write, and stands for that code.
    ToLaterCode,
    /// Every path ends the wave, so nothing but memory outlives it.
    EndsWave,
    /// Its `s_endpgm` only closes the text, as one closes every body of MIR, and the results are taken there.
    Nominal,
}

impl Entry {
    /// "kernel", "function", "shader" or "fragment".
    pub fn kind(&self) -> &'static str {
        match self {
            Entry::Kernel { .. } => "kernel",
            Entry::Function(_) => "function",
            Entry::Shader(_) => "shader",
            Entry::Fragment(_) => "fragment",
        }
    }

    pub fn is_kernel(&self) -> bool {
        matches!(self, Entry::Kernel { .. })
    }

    /// Absent for a kernel.
    pub fn boundary(&self) -> Option<&Boundary> {
        match self {
            Entry::Kernel { .. } => None,
            Entry::Function(boundary) | Entry::Shader(boundary) | Entry::Fragment(boundary) => Some(boundary),
        }
    }

    pub fn exits(&self, exit: Exit) -> bool {
        self.boundary().is_some_and(|boundary| boundary.exit == exit)
    }

    /// The registers that its source names as its results.
    pub fn results(&self) -> Option<&[Reg]> {
        self.boundary()?.results.as_deref()
    }

    pub fn signature(&self) -> Option<&Signature> {
        self.boundary()?.signature.as_deref()
    }

    /// Makes this the function or the shader that `signature` describes. A kernel stays as it is.
    pub fn set_signature(&mut self, signature: Signature) {
        let Some(&Boundary { exit, .. }) = self.boundary() else { return };
        let kind = if signature.convention.is_shader() { Entry::Shader } else { Entry::Function };
        *self = kind(Boundary { exit, results: Some(signature.result_registers()), signature: Some(signature.into()) });
    }

    /// For code that was compiled from MIR, which knows more about its results than the assembly shows.
    pub fn take_results_at_end(&mut self, results: Option<Vec<Reg>>) {
        if let Entry::Function(boundary) | Entry::Shader(boundary) | Entry::Fragment(boundary) = self {
            let exit = if boundary.exit == Exit::EndsWave { Exit::Nominal } else { boundary.exit };
            *boundary = Boundary { exit, results, signature: None };
        }
    }
}
