//! The accesses to shared memory that a wave may not have waited for.
//!
//! Terms take every access to happen at once. Another wave sees it so only if this one waits before it signals, so
//! AFTER must have waited, at each event, for all that BEFORE has.

use wavesim_isa::{Class, Format, Instruction, Wait};

/// For each counter that counts down in order, how many operations have followed the last one on shared memory, if
/// that may be unfinished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pending {
    loads: Option<u8>,
    stores: Option<u8>,
    lds: Option<u8>,
    /// Scalar loads and flat accesses finish in any order, so only a wait for zero tells that they have.
    unordered: bool,
}

impl Pending {
    pub(super) fn issue(&mut self, instruction: &Instruction, is_shared: bool) {
        let class = instruction.opcode.class();
        self.unordered |= is_shared && (class == Class::ScalarLoad || instruction.opcode.format() == Format::Flat);
        let age = match class {
            Class::ScalarLoad => return,
            _ if class.is_lds() => &mut self.lds,
            _ if instruction.dst.reg().is_some() => &mut self.loads,
            _ => &mut self.stores,
        };
        *age = if is_shared { Some(0) } else { age.map(|age| age.saturating_add(1)) };
    }

    pub(super) fn wait(&mut self, wait: Wait) {
        let counts = [wait.vmcnt, wait.vscnt, wait.lgkmcnt.into_iter().chain(wait.dscnt).min()];
        for (age, count) in [&mut self.loads, &mut self.stores, &mut self.lds].into_iter().zip(counts) {
            *age = age.filter(|&age| count.is_none_or(|count| age < count));
        }
        self.unordered &= wait.lgkmcnt != Some(0) && (wait.kmcnt, wait.dscnt) != (Some(0), Some(0));
    }

    pub fn merged(self, other: Pending) -> Pending {
        let least = |a: Option<u8>, b: Option<u8>| a.into_iter().chain(b).min();
        Pending {
            loads: least(self.loads, other.loads),
            stores: least(self.stores, other.stores),
            lds: least(self.lds, other.lds),
            unordered: self.unordered | other.unordered,
        }
    }

    /// Whether some kind of access may be unfinished here that is finished in `other`.
    pub fn exceeds(self, other: Pending) -> bool {
        let kinds = |pending: Pending| {
            [pending.loads.is_some(), pending.stores.is_some(), pending.lds.is_some(), pending.unordered]
        };
        kinds(self).into_iter().zip(kinds(other)).any(|(own, others)| own && !others)
    }
}
