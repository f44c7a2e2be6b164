//! The orderings and synchronization scopes of LLVM's memory model.

/// An atomic ordering. The discriminant is the number that `ATOMIC_FENCE` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordering {
    Monotonic = 2,
    Acquire = 4,
    Release = 5,
    AcquireRelease = 6,
    Sequential = 7,
}

impl Ordering {
    pub(crate) const ALL: [(&str, Ordering); 5] = [
        ("monotonic", Ordering::Monotonic),
        ("acquire", Ordering::Acquire),
        ("release", Ordering::Release),
        ("acq_rel", Ordering::AcquireRelease),
        ("seq_cst", Ordering::Sequential),
    ];

    pub fn from_number(number: i64) -> Option<Ordering> {
        Self::ALL.iter().map(|&(_, ordering)| ordering).find(|&ordering| ordering as i64 == number)
    }

    pub fn acquires(self) -> bool {
        !matches!(self, Ordering::Monotonic | Ordering::Release)
    }

    pub fn releases(self) -> bool {
        !matches!(self, Ordering::Monotonic | Ordering::Acquire)
    }
}

/// A synchronization scope: the set of threads that an atomic operation synchronizes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Wave,
    Workgroup,
    /// The agent or the whole system, which need the same code on these chips.
    Device,
}

impl Scope {
    pub(crate) fn from_name(name: &str) -> Scope {
        match name.trim_end_matches("-one-as") {
            "singlethread" | "wavefront" => Scope::Wave,
            "workgroup" => Scope::Workgroup,
            _ => Scope::Device,
        }
    }
}
