//! Memory operands: what follows `::`.

/// Which memory an access is known to be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSpace {
    /// Any of the others.
    Flat,
    Global,
    Lds,
    Constant,
    Scratch,
}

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
    const ALL: [(&str, Ordering); 5] = [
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

/// Who has to see an atomic operation in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Wave,
    Workgroup,
    /// The device, or the whole system.
    Device,
}

impl Scope {
    pub(super) fn from_name(name: &str) -> Scope {
        match name.trim_end_matches("-one-as") {
            "singlethread" | "wavefront" => Scope::Wave,
            "workgroup" => Scope::Workgroup,
            _ => Scope::Device,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// As it was written, with its brackets.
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
        // A compare-and-swap has two orderings, and must keep both.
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
