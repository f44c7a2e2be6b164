//! The enums whose variants have names, which the command line takes and reports show.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use wavesim_sim::{check, exec, timing};

/// Text that is not a value of the type that it was parsed as. It displays what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// Declares a public enum with a name for each variant. After `=` comes the internal enum with the same variants, if
/// there is one. The conversions match exhaustively, so the two lists cannot drift apart.
macro_rules! named {
    ($(#[$doc:meta])* $kind:ident = $inner:ty { $($variant:ident $name:literal $about:literal,)* }) => {
        named!($(#[$doc])* $kind { $($variant $name $about,)* });

        #[doc(hidden)]
        impl From<$inner> for $kind {
            fn from(inner: $inner) -> Self {
                type Inner = $inner;
                match inner { $(Inner::$variant => Self::$variant,)* }
            }
        }

        #[doc(hidden)]
        impl From<$kind> for $inner {
            fn from(public: $kind) -> Self {
                match public { $($kind::$variant => Self::$variant,)* }
            }
        }
    };
    ($(#[$doc:meta])* $kind:ident { $($variant:ident $name:literal $about:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $kind { $(#[doc = $about] $variant,)* }

        impl $kind {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name on the command line and in JSON.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it means, in one sentence.
            pub fn description(self) -> &'static str {
                match self { $(Self::$variant => $about,)* }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl From<$kind> for &'static str {
            fn from(variant: $kind) -> Self {
                variant.name()
            }
        }

        impl FromStr for $kind {
            type Err = ParseError;

            fn from_str(name: &str) -> Result<Self, ParseError> {
                let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(name.trim()));
                found.copied().ok_or_else(|| ParseError(format!("`{name}` is not one of {}", [$($name),*].join(", "))))
            }
        }

        impl Hash for $kind {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.name().hash(state);
            }
        }
    };
}

named! {
    /// The type of a scalar argument, or of the elements of a buffer.
    ElementType = wavesim_compare::spec::Element {
        U8 "u8" "An unsigned integer of 8 bits.",
        I8 "i8" "A signed integer of 8 bits.",
        U16 "u16" "An unsigned integer of 16 bits.",
        I16 "i16" "A signed integer of 16 bits.",
        U32 "u32" "An unsigned integer of 32 bits.",
        I32 "i32" "A signed integer of 32 bits.",
        U64 "u64" "An unsigned integer of 64 bits.",
        I64 "i64" "A signed integer of 64 bits.",
        F16 "f16" "An IEEE 754 float of 16 bits.",
        Bf16 "bf16" "A bfloat16, which is the upper half of an `f32`.",
        F32 "f32" "An IEEE 754 float of 32 bits.",
        F64 "f64" "An IEEE 754 float of 64 bits.",
    }
}

named! {
    /// The number of lanes in a wave.
    WaveSize = wavesim_isa::WaveSize {
        Wave32 "32" "A wave has 32 lanes.",
        Wave64 "64" "A wave has 64 lanes.",
    }
}

named! {
    /// What registers, LDS and scratch hold before the kernel writes them.
    Fill = wavesim_compare::spec::Fill {
        Garbage "garbage" "They hold values that the seed decides.",
        Zero "zero" "They hold zeros, and no inputs are chosen for a fragment.",
    }
}

named! {
    /// When the result of a load reaches its register. Correct code gives the same values in every case.
    Writeback = exec::Writeback {
        Early "early" "It arrives when the load issues.",
        Timed "timed" "It arrives when the timing model returns it, lane group by lane group.",
        Late "late" "It arrives at the wait that covers the load.",
    }
}

named! {
    /// What L2 and the Infinity Cache hold at launch.
    Caches = timing::Caches {
        Cold "cold" "They are empty.",
        Warm "warm" "They hold the data, as after an earlier dispatch.",
    }
}

named! {
    /// When a comparison also times both sides on a full GPU, and with other memory latencies.
    Savings = wavesim_compare::Savings {
        Never "never" "Only the given launch is timed.",
        IfQuick "if-quick" "Those are timed that take little time to simulate.",
        Always "always" "All are timed, however long that takes.",
    }
}

named! {
    /// What the verdict `equal` or `fixed` rests on.
    Basis = wavesim_compare::Basis {
        Tested "tested" "The outputs are the same on the trials that were made.",
        Bounded "bounded" "They are the same for all data, within a bound on the trips of loops.",
        Proved "proved" "They are the same for every fair input, at one size of the workgroup.",
    }
}

/// A stronger basis is greater.
impl Ord for Basis {
    fn cmp(&self, other: &Self) -> Ordering {
        wavesim_compare::Basis::from(*self).cmp(&(*other).into())
    }
}

impl PartialOrd for Basis {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

named! {
    /// The language in which a transformed kernel is written.
    Emit {
        Asm "asm" "Assembly is written.",
        Mir "mir" "MIR is written, which needs MIR or LLVM IR as the input.",
    }
}

named! {
    /// Whether the second kernel of a comparison is still right.
    Verdict = wavesim_compare::Verdict {
        Hazard "hazard" "The second kernel breaks a rule.",
        Fixed "fixed" "Only the first breaks a rule or faults, and the second gives one of its legal outcomes.",
        Differs "differs" "The outputs differ, or only the second kernel faults.",
        Inconclusive "inconclusive" "Something that could differ was not judged.",
        Equal "equal" "The outputs were the same on every trial.",
    }
}

named! {
    /// How the outputs of two kernels compare, whatever rules they break.
    Outputs = wavesim_compare::Outputs {
        Equal "equal" "They were the same on every trial.",
        Differs "differs" "They differed on some trial.",
        Inconclusive "inconclusive" "Something that could differ was not judged.",
    }
}

named! {
    /// How a comparison in a sweep stands against what the suite or the baseline expects.
    Standing = wavesim_workloads::sweep::Standing {
        Failed "failed" "The verdict is bad, unexpected, not the baseline's, or on too weak a basis.",
        Regressed "regressed" "The kernel became slower than the threshold allows.",
        Error "error" "The comparison could not be made.",
        Inconclusive "inconclusive" "The comparison gave no answer.",
        Passed "passed" "The result is as expected.",
    }
}

named! {
    /// Why a kernel did not run to its end.
    FaultKind = wavesim_sim::FaultKind {
        Memory "memory" "It accessed an address at which nothing is mapped, or made a misaligned atomic access.",
        WildJump "wild_jump" "Control left the code.",
        Deadlock "deadlock" "Waves wait for something that can no longer happen, or repeat themselves forever.",
        Budget "budget" "A workgroup used up its budget of instructions, or the run used up its memory.",
        Trap "trap" "The kernel aborted itself.",
        Unsupported "unsupported" "It reached an instruction that wavesim does not execute.",
        Launch "launch" "The launch does not fit on the machine.",
        Cancelled "cancelled" "The caller asked for the run to stop.",
    }
}

named! {
    /// A counter that an instruction can wait on.
    Counter = check::Counter {
        Vmcnt "vmcnt" "It counts vector memory loads.",
        Vscnt "vscnt" "It counts vector memory stores.",
        Lgkmcnt "lgkmcnt" "It counts LDS accesses, scalar loads and messages.",
        Dscnt "dscnt" "It counts LDS accesses.",
        Kmcnt "kmcnt" "It counts scalar loads and messages.",
        VaVdst "va_vdst" "This field of `s_waitcnt_depctr` counts VALU writes to VGPRs.",
        VaSdst "va_sdst" "This field of `s_waitcnt_depctr` counts VALU writes to SGPRs.",
        VaVcc "va_vcc" "This field of `s_waitcnt_depctr` counts VALU writes to VCC.",
        SaSdst "sa_sdst" "This field of `s_waitcnt_depctr` counts SALU writes to SGPRs.",
    }
}

named! {
    /// Why a wave did not issue an instruction in a cycle.
    ///
    /// Causes are ordered by name, so a map of them can be indexed by a name too.
    Cause = timing::Cause {
        Vmcnt "vmcnt" "It waited for a vector memory load.",
        Vscnt "vscnt" "It waited for a vector memory store.",
        Dscnt "dscnt" "It waited for LDS.",
        Kmcnt "kmcnt" "It waited for a scalar load.",
        Barrier "barrier" "It waited for the other waves of its workgroup.",
        AluDependency "alu_dependency" "It waited for an ALU result.",
        UnitBusy "unit_busy" "The ALU was busy, or its queue was full.",
        MemoryQueue "memory_queue" "The path to memory was full, or was still reading its operands.",
        LdsConflict "lds_conflict" "An LDS access had bank conflicts.",
        Arbitration "arbitration" "Another wave issued.",
        Fetch "fetch" "It waited for instructions.",
        Branch "branch" "A branch was being resolved.",
        Control "control" "It paid for an `s_nop` or `s_sleep`, or the fixed cost of a wait or a message.",
        Injected "injected" "It was delayed on purpose, to provoke a race.",
    }
}

impl Borrow<str> for Cause {
    fn borrow(&self) -> &str {
        self.name()
    }
}

impl Ord for Cause {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for Cause {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

named! {
    /// A place where a memory request can be served.
    MemoryLevel = timing::Level {
        Lds "lds" "The local data share.",
        Scalar "scalar" "The scalar cache.",
        Instruction "instruction" "The instruction cache.",
        L0 "l0" "The vector cache of a CU.",
        L1 "l1" "GL1, the cache of a shader array.",
        L2 "l2" "The L2 cache.",
        Mall "mall" "The Infinity Cache.",
        Dram "dram" "The card's memory.",
    }
}

named! {
    /// A part of the chip that has a peak rate.
    Resource = timing::Resource {
        Valu "valu" "The vector ALU.",
        Trans "trans" "The transcendental unit.",
        Salu "salu" "The scalar ALU.",
        Lds "lds" "The bandwidth of LDS.",
        L0 "l0" "The bandwidth of the vector caches.",
        L1 "l1" "The bandwidth of GL1.",
        L2 "l2" "The bandwidth of L2.",
        Mall "mall" "The bandwidth of the Infinity Cache.",
        Dram "dram" "The bandwidth of the card's memory.",
    }
}
