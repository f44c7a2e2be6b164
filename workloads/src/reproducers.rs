//! Small kernels that each show one mechanism of the compiler, with its faulty and its repaired behaviour.
//!
//! They are embedded in the program and need no LLVM. The files are in `workloads/reproducers`.

use wavesim_compare::spec::Dims;
use wavesim_compare::{BuiltProgram, Comparison, ExperimentOptions, LaunchSpec, Result, Verdict};
use wavesim_files::compare;
use wavesim_toolchain::{Build, Input};

#[derive(Clone, Copy, Debug)]
pub struct Reproducer {
    pub name: &'static str,
    /// The pass that the case is about.
    pub mechanism: &'static str,
    /// A one-line description.
    pub about: &'static str,
    pub before: Side,
    pub after: Side,
    /// Work-items in the one workgroup.
    pub block: u32,
    pub expect: Verdict,
}

#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// The path, relative to the root of the source tree.
    pub file: &'static str,
    pub text: &'static str,
    pub passes: Option<&'static str>,
}

/// A file, and the passes that it goes through.
macro_rules! side {
    ($file:literal $(, $passes:literal)?) => {
        Side {
            file: concat!("workloads/reproducers/", $file),
            text: include_str!(concat!("../reproducers/", $file)),
            passes: [$(Some($passes),)? None][0],
        }
    };
}

pub const ALL: &[Reproducer] = &[
    Reproducer {
        name: "shared-half",
        mechanism: "coalesce",
        about: "two bf16 loads share a zero low half, and so a register; with a copy they overlap",
        before: side!("shared-half-before.s"),
        after: side!("shared-half-after.s"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "silu-gate",
        mechanism: "coalesce",
        about: "a SiLU gate on two bf16 inputs, with the copy of the shared half merged and kept",
        before: side!("silu-gate.mir", "coalesce:shared-half=merge"),
        after: side!("silu-gate.mir", "coalesce:shared-half=keep"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "subreg-to-reg",
        mechanism: "coalesce",
        about: "joining a SUBREG_TO_REG moves the main live range back with its subrange",
        before: side!("subreg-to-reg.mir"),
        after: side!("subreg-to-reg.mir", "coalesce"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "descriptor-reuse",
        mechanism: "schedule",
        about: "pairing for VOPD drags a wait between two loads that share a descriptor",
        before: side!("descriptor-reuse-before.s"),
        after: side!("descriptor-reuse-after.s"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "descriptor-fragment",
        mechanism: "schedule",
        about: "the same in seven instructions of MIR, under the old guard and the new",
        before: side!("descriptor-fragment.mir", "schedule:vopd-guard=any-path"),
        after: side!("descriptor-fragment.mir", "schedule"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "ds-2addr-address-last",
        mechanism: "split-ds2",
        about: "a ds_load_2addr_b64 is split, and the half that holds its address is loaded last",
        before: side!("ds-2addr-paired.s"),
        after: side!("ds-2addr-paired.s", "split-ds2"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "ds-2addr-low-first",
        mechanism: "split-ds2",
        about: "split in order, the first load races with the second's read of the address",
        before: side!("ds-2addr-paired.s"),
        after: side!("ds-2addr-paired.s", "split-ds2:order=low-first"),
        block: 32,
        expect: Verdict::Hazard,
    },
    Reproducer {
        name: "ds-2addr-drained",
        mechanism: "split-ds2",
        about: "a wait between those two turns the race into a wrong answer",
        before: side!("ds-2addr-paired.s"),
        after: side!("ds-2addr-drained.s"),
        block: 32,
        expect: Verdict::Differs,
    },
    Reproducer {
        name: "dead-lanes-by-slot",
        mechanism: "dead-lanes",
        about: "a 32-bit source in a 16-bit slot is mapped to the wrong half, and a live add is deleted",
        before: side!("dead-lanes.mir"),
        after: side!("dead-lanes.mir", "dead-lanes:masks=by-slot"),
        block: 32,
        expect: Verdict::Differs,
    },
    Reproducer {
        name: "dead-lanes-by-source",
        mechanism: "dead-lanes",
        about: "with lane masks taken from the source, the add stays",
        before: side!("dead-lanes.mir"),
        after: side!("dead-lanes.mir", "dead-lanes"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "silu-gate-overlapped",
        mechanism: "overlap-loads",
        about: "LLVM 22's code for the SiLU gate, with its second load hoisted after the fact",
        before: side!("silu-gate.s"),
        after: side!("silu-gate.s", "overlap-loads,tighten-waits"),
        block: 32,
        expect: Verdict::Equal,
    },
    Reproducer {
        name: "subrev-dpp",
        mechanism: "dpp-combine",
        about: "LLVM 22 folds a lane swap into an integer subrev, where DPP moves the other source",
        before: side!("subrev-dpp-before.s"),
        after: side!("subrev-dpp-after.s"),
        block: 32,
        expect: Verdict::Differs,
    },
    Reproducer {
        name: "scalar-load-parts",
        mechanism: "isel",
        about: "LLVM 22 folds an unaligned offset into a scalar load, which drops the low bits of each part",
        before: side!("scalar-load-parts-before.s"),
        after: side!("scalar-load-parts-after.s"),
        block: 1,
        expect: Verdict::Differs,
    },
    Reproducer {
        name: "loop-fence",
        mechanism: "insert-waits",
        about: "LLVM 22 drops a fence's wait at a loop header, so an LDS store is pending at the barrier",
        before: side!("loop-fence-before.s"),
        after: side!("loop-fence-after.s"),
        block: 64,
        expect: Verdict::Hazard,
    },
];

impl Side {
    fn input(&self) -> Input {
        Input::new(self.file, self.text)
    }

    fn build(&self) -> Build {
        Build { passes: self.passes.map(str::to_owned), ..Build::default() }
    }
}

impl Reproducer {
    pub fn named(name: &str) -> Result<&'static Reproducer> {
        ALL.iter().find(|reproducer| reproducer.name == name).ok_or_else(|| {
            let names = || ALL.iter().map(|reproducer| reproducer.name);
            let (known, close) = (names().collect::<Vec<_>>().join(", "), wavesim_compare::suggestion(name, names()));
            wavesim_compare::Error::Usage(format!("there is no reproducer `{name}` among {known}{close}"))
        })
    }

    pub fn spec(&self) -> LaunchSpec {
        LaunchSpec { block: Some(Dims([self.block, 1, 1])), ..LaunchSpec::default() }
    }

    pub fn kernels(&self) -> Result<[BuiltProgram; 2]> {
        self.kernels_for(&ExperimentOptions::default())
    }

    fn kernels_for(&self, options: &ExperimentOptions) -> Result<[BuiltProgram; 2]> {
        let kernel = |side: Side| side.input().kernel(&side.build().for_machine(options), &self.spec());
        let [before, after] = [self.before, self.after].map(kernel);
        Ok([before?, after?])
    }

    pub fn compare(&self, options: &ExperimentOptions) -> Result<Comparison> {
        let [before, after] = self.kernels_for(options)?;
        compare(&before, &after, &self.spec(), options)
    }
}
