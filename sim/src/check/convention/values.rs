//! What a register or a word of the stack may hold, in terms of the function's entry.

use std::collections::BTreeMap;

/// A value that the others are described by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Zero,
    /// What the scalar register with this operand code held at the entry.
    Entry(u8),
    /// What this statement computed, as when it aligns the frame pointer.
    Computed(u32),
}

/// The contents of a scalar register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// A base plus a constant, which is how the stack is addressed.
    Sum(Base, u32),
    Mask(Mask),
    /// It differs from path to path, and on some path this statement computed it.
    Mixed(u32),
    Unknown,
}

/// How many lanes of a group are set in a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    None,
    /// Those that a condition has left.
    Some,
    All,
    /// Possibly all, as after the two sides of a branch have been joined.
    Unknown,
}

/// A lane mask, by its share of the lanes that were active at the entry, and of those that were not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub [Share; 2]);

impl Mask {
    pub const AT_ENTRY: Mask = Mask([Share::All, Share::None]);
    /// A mask of which nothing is known is taken to come from a compare, which clears the inactive lanes.
    const CONDITION: Mask = Mask([Share::Unknown, Share::None]);

    pub fn not(self) -> Mask {
        Mask(self.0.map(|share| match share {
            Share::None => Share::All,
            Share::All => Share::None,
            _ => Share::Unknown,
        }))
    }

    pub fn and(self, other: Mask) -> Mask {
        self.zip(other, |shares| match shares {
            (Share::None, _) | (_, Share::None) => Share::None,
            (Share::All, Share::All) => Share::All,
            (Share::Some, _) | (_, Share::Some) => Share::Some,
            _ => Share::Unknown,
        })
    }

    pub fn or(self, other: Mask) -> Mask {
        self.not().and(other.not()).not()
    }

    pub fn xor(self, other: Mask) -> Mask {
        self.and(other.not()).or(self.not().and(other))
    }

    /// The mask after a condition has switched lanes off.
    pub fn narrowed(self) -> Mask {
        self.and(Mask([Share::Some; 2]))
    }

    pub fn join(self, other: Mask) -> Mask {
        self.zip(other, |(ours, theirs)| if ours == theirs { ours } else { Share::Unknown })
    }

    fn zip(self, other: Mask, combine: impl Fn((Share, Share)) -> Share) -> Mask {
        Mask([0, 1].map(|group| combine((self.0[group], other.0[group]))))
    }
}

impl Scalar {
    pub fn as_mask(self) -> Mask {
        match self {
            Scalar::Mask(mask) => mask,
            Scalar::Sum(Base::Zero, 0) => Mask([Share::None; 2]),
            Scalar::Sum(Base::Zero, u32::MAX) => Mask([Share::All; 2]),
            _ => Mask::CONDITION,
        }
    }

    pub fn plus(self, other: Scalar) -> Option<Scalar> {
        match (self, other) {
            (Scalar::Sum(base, a), Scalar::Sum(Base::Zero, b)) | (Scalar::Sum(Base::Zero, a), Scalar::Sum(base, b)) => {
                Some(Scalar::Sum(base, a.wrapping_add(b)))
            }
            _ => None,
        }
    }

    pub fn join(self, other: Scalar) -> Scalar {
        match (self, other) {
            _ if self == other => self,
            (Scalar::Mixed(by), _) | (_, Scalar::Mixed(by)) => Scalar::Mixed(by),
            (Scalar::Sum(Base::Computed(by), _), _) | (_, Scalar::Sum(Base::Computed(by), _)) => Scalar::Mixed(by),
            (Scalar::Mask(ours), Scalar::Mask(theirs)) => Scalar::Mask(ours.join(theirs)),
            _ => Scalar::Unknown,
        }
    }
}

/// What one group of lanes holds, in a VGPR or a word of the stack. Where paths meet, the greater prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lanes {
    /// What this VGPR held at the entry.
    Entry(u8),
    Unknown,
    /// Something else, which this statement wrote.
    Written(u32),
}

/// The contents of a VGPR, or of a word of the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vector {
    /// For the lanes that were active at the entry, and for those that were not.
    pub groups: [Lanes; 2],
    /// The SGPRs that were spilled to single lanes, each with the statement that did it.
    pub spills: BTreeMap<u32, (Scalar, u32)>,
}

impl Vector {
    pub fn uniform(lanes: Lanes) -> Vector {
        Vector { groups: [lanes; 2], spills: BTreeMap::new() }
    }

    /// Takes the lanes of `exec` from `source`, as statement `at` does.
    pub fn assign(&mut self, source: &Vector, exec: Mask, at: u32) {
        for (group, share) in exec.0.into_iter().enumerate() {
            let (old, new) = (self.groups[group], source.groups[group]);
            self.groups[group] = match (share, new) {
                (Share::None, _) => old,
                // It is not known whether these lanes are written at all.
                (Share::Unknown, _) if group == 1 && old != new => old.max(Lanes::Unknown),
                (Share::Some, Lanes::Entry(_)) if old != new => Lanes::Unknown,
                (_, Lanes::Written(_)) => Lanes::Written(at),
                _ => new,
            };
        }
        self.spills = if exec.0 == [Share::All; 2] { source.spills.clone() } else { BTreeMap::new() };
    }

    pub fn join(&self, other: &Vector) -> Vector {
        let groups = [0, 1].map(|group| match (self.groups[group], other.groups[group]) {
            (Lanes::Entry(ours), Lanes::Entry(theirs)) if ours != theirs => Lanes::Unknown,
            (ours, theirs) => ours.max(theirs),
        });
        let mut spills = self.spills.clone();
        spills.retain(|lane, spill| other.spills.get(lane).is_some_and(|theirs| theirs.0 == spill.0));
        Vector { groups, spills }
    }
}
