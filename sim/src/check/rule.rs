//! The names of the rules.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

macro_rules! rules {
    ($($variant:ident $name:literal $description:literal;)*) => {
        /// Something that a program can get wrong. `docs/rules.md` has an entry for each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule { $(#[doc = $description] $variant,)* }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$variant),*];

            /// The name that reports show and `--allow` takes.
            pub fn name(self) -> &'static str {
                match self { $(Rule::$variant => $name,)* }
            }

            /// What breaks the rule, in one line.
            pub fn description(self) -> &'static str {
                match self { $(Rule::$variant => $description,)* }
            }
        }
    };
}

rules! {
    MissingWait "missing-wait" "a register is read while a load into it may be pending";
    OverwrittenLoad "overwritten-load" "a register is written while a load into it may be pending";
    D16OtherHalf "d16-other-half" "one half of a VGPR is used while a load into the other may be pending";
    BarrierWait "barrier-wait" "an LDS access may still be pending when its wave passes a barrier";
    DeallocScratch "dealloc-scratch" "the VGPRs are released while a scratch store may be pending";
    DeallocNotLast "dealloc-not-last" "something other than s_endpgm follows the release of the VGPRs";
    TransUse "trans-use" "a VALU instruction reads a transcendental's result too soon";
    PartialForwarding "partial-forwarding" "wave64: a VALU instruction reads results from both sides of an EXEC write";
    MaskWrite "mask-write" "wave64: a lane mask is read, overwritten and read again without a wait";
    CmpxPermlane "cmpx-permlane" "v_permlane follows v_cmpx with no VALU instruction between";
    WmmaChain "wmma-chain" "a WMMA takes the previous WMMA's result as A or B with no VALU instruction between";
    DeallocNop "dealloc-nop" "the release of the VGPRs does not directly follow an s_nop";
    Vopd "vopd" "a dual-issue pair breaks a limit on wave size, register banks or scalar operands";
    ScalarOperands "scalar-operands" "a VALU instruction reads more scalar values than the hardware can supply";
    Clause "clause" "an s_clause covers an instruction that may not be in a clause";
    MadOverlap "mad-overlap" "the result of a 64-bit multiply-add overlaps one of its factors";
    NegativeOffset "negative-offset" "a scratch access has a negative register, or a scalar load a negative offset";
    ScratchSwizzle "scratch-swizzle" "a scratch access adds a VGPR and an SGPR offset with a carry out of bit 1";
    LdsRace "lds-race" "two waves touch the same LDS bytes in no fixed order, and one changes them";
    GlobalRace "global-race" "two waves touch the same global bytes in no fixed order, and one changes them";
    StaleCache "stale-cache" "a load may be served by a cache that has not seen another wave's write";
    StoreBuffering "store-buffering" "two waves each store and then read the other's location, with no wait between";
    UnsetData "unset-data" "a value that was never written reaches a global store, an address or a branch";
    OutOfRange "out-of-range" "an access lies outside the LDS or scratch allocation";
    RegisterRange "register-range" "a VGPR lies beyond the count in the kernel descriptor";
    Descriptor "descriptor" "the code uses scratch, arguments or ids that the kernel descriptor does not ask for";
    NotRestored "not-restored" "a function returns with a register, EXEC or MODE not as its caller left it";
    EntryWait "entry-wait" "a function reads an argument before it has waited for its caller's loads";
    ReturnWait "return-wait" "a function returns while a load or an LDS access may be pending";
    StrongWait "strong-wait" "a wait asks for more than any later instruction needs";
}

impl Rule {
    /// Whether a register may hold an old or a new value, depending on when a load lands.
    pub fn is_about_pending_loads(self) -> bool {
        matches!(self, Rule::MissingWait | Rule::OverwrittenLoad | Rule::D16OtherHalf)
    }

    /// Whether it is about the addresses and the values of a run, and so means nothing where pointers are undefined.
    pub fn is_about_data(self) -> bool {
        self.is_about_races() || matches!(self, Rule::UnsetData | Rule::OutOfRange | Rule::NegativeOffset)
    }

    /// Whether a value depends on the order of the waves, or on what a cache holds.
    pub fn is_about_races(self) -> bool {
        matches!(self, Rule::BarrierWait | Rule::LdsRace | Rule::GlobalRace | Rule::StaleCache | Rule::StoreBuffering)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A rule is equal to its name.
impl PartialEq<&str> for Rule {
    fn eq(&self, name: &&str) -> bool {
        self.name() == *name
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule `{name}`; {hint}")]
pub struct UnknownRule {
    name: String,
    hint: String,
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Rule, UnknownRule> {
        let spelt = name.trim().to_ascii_lowercase().replace('_', "-");
        if let Some(&rule) = Rule::ALL.iter().find(|rule| rule.name() == spelt) {
            return Ok(rule);
        }
        let names = Rule::ALL.iter().map(|rule| rule.name());
        let hint = match wavesim_isa::closest(&spelt, names.clone()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the rules are {}", names.collect::<Vec<_>>().join(", ")),
        };
        Err(UnknownRule { name: name.to_owned(), hint })
    }
}
