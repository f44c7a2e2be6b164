//! What is unusual about an input that shows a difference, in words.

use wavesim_compare::inputs::Unusual;
use wavesim_compare::spec::{Dims, GroupId};

use crate::words::{counted, number};

/// The name of its kind in JSON.
pub fn kind(unusual: &Unusual) -> &'static str {
    match unusual {
        Unusual::Overlap(_) => "overlap",
        Unusual::Misaligned { .. } => "misaligned",
        Unusual::PartOfGrid { .. } => "grid",
        Unusual::Block { .. } => "block",
        Unusual::Huge { .. } => "huge",
        Unusual::PartialExec(_) => "partial-exec",
        Unusual::SharedAddress(_) => "shared-address",
    }
}

/// A clause that can follow "when".
pub fn condition(unusual: &Unusual) -> String {
    match unusual {
        Unusual::Overlap([first, second]) => format!("{first} and {second} overlap"),
        Unusual::Misaligned { name, align } => format!("{name} is aligned to only {}", counted(*align, "byte")),
        Unusual::PartOfGrid { first, grid } => {
            format!("the workgroup's id is {} in a grid of {}", GroupId(*first), Dims(*grid))
        }
        Unusual::Block { size, .. } => format!("the workgroup's size is {}", Dims(*size)),
        Unusual::Huge { name, value } => format!("{name} is as large as {}", number(*value)),
        Unusual::PartialExec(exec) => format!("only some lanes are active (exec is {exec:#x})"),
        Unusual::SharedAddress(register) => format!("lanes have the same address in {register}"),
    }
}

/// The option that rules it out.
pub fn ruled_out_by(unusual: &Unusual) -> String {
    match unusual {
        Unusual::Overlap(_) | Unusual::SharedAddress(_) => "--restrict".into(),
        Unusual::Misaligned { .. } => "--align 16".into(),
        Unusual::PartOfGrid { .. } => "--groups 1".into(),
        Unusual::Block { usual, .. } => format!("--block {}", Dims(*usual)),
        Unusual::Huge { .. } => "--moderate".into(),
        Unusual::PartialExec(_) => "--reg exec=-1".into(),
    }
}
