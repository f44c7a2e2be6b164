//! The memory operands of an instruction, which follow its `::` and say what it accesses.

use crate::ir::{Ordering, Scope};

/// Which memory an access is known to be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSpace {
    /// A generic address, which may lie in any of the other spaces.
    Flat,
    Global,
    Lds,
    Constant,
    Scratch,
}

/// One memory operand (LLVM's `MachineMemOperand`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// The operand's text with its brackets, which is printed back unchanged.
    pub text: String,
    pub space: AddressSpace,
    pub volatile: bool,
    pub nontemporal: bool,
    /// Nothing writes this memory while the kernel runs.
    pub invariant: bool,
    pub atomic: Option<(Ordering, Scope)>,
}

impl Access {
    pub(super) fn parse(text: &str) -> Access {
        let words: Vec<&str> = text.split([' ', ',', '(', ')', '"']).filter(|word| !word.is_empty()).collect();
        let has = |word| words.contains(&word);
        let after = |word| words.windows(2).find(|pair| pair[0] == word).map(|pair| pair[1]);
        let space = match after("addrspace") {
            Some("1" | "7" | "8" | "9") => AddressSpace::Global,
            Some("3") => AddressSpace::Lds,
            Some("4" | "6") => AddressSpace::Constant,
            Some("5") => AddressSpace::Scratch,
            _ => AddressSpace::Flat,
        };
        // A compare-and-swap has one ordering for success and one for failure, and the code must satisfy both.
        let orderings = Ordering::ALL.iter().filter(|(name, _)| has(name)).map(|&(_, ordering)| ordering);
        let ordering = orderings.reduce(|a, b| match (a, b) {
            (Ordering::Acquire, Ordering::Release) => Ordering::AcquireRelease,
            _ => a.max(b),
        });
        Access {
            text: text.to_owned(),
            space,
            volatile: has("volatile"),
            nontemporal: has("non-temporal"),
            invariant: has("invariant") || space == AddressSpace::Constant,
            atomic: ordering.map(|ordering| (ordering, after("syncscope").map_or(Scope::Device, Scope::from_name))),
        }
    }

    /// Whether it must keep its place among the other accesses.
    pub fn is_ordered(&self) -> bool {
        self.volatile || self.atomic.is_some()
    }
}
