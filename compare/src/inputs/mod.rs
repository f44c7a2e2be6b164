//! The inputs of a launch: those that the user gave, and those chosen to suit the code.
//!
//! Most kernels arrive with no test harness, and random bytes would make a poor one: pointers would fault, loops
//! would not end, and bounds checks would turn every lane away. So inputs are chosen in three steps.
//!
//! 1. `usage` traces the data flow of the programs, without running them, to learn what each input is used for: a
//!    pointer, an index, a loop bound, an f16 and so on.
//! 2. A `Plan` fixes what all trials share: the size of the launch, the layout of the arguments, and the address of
//!    each buffer. Both sides of a comparison have one plan, and so get the same inputs.
//! 3. The plan turns each trial's `TrialParams` into [`Inputs`]. Pointers lead to mapped memory, sizes keep loops
//!    short and let guards pass, and the style of the data varies from trial to trial.
//!
//! Each chosen value is a hash of the seed, the trial's number and the input's identity, so any trial can be
//! rebuilt alone. A buffer whose size the user did not give is *unbounded*: it extends far on both sides of its
//! pointer, and its pages are generated when they are first touched.
//!
//! A [`Candidate`](crate::spec::Candidate) is a trial with some inputs overridden. `freedom` says what a fair one may
//! vary, `overrides` builds its inputs, and `variations` suggests candidates that no trial comes near.

mod arguments;
mod assumptions;
mod build;
mod call;
mod call_arguments;
mod concurrent;
mod data;
mod dials;
mod freedom;
mod idioms;
mod overrides;
mod params;
mod plan;
mod pointers;
mod regions;
mod registers;
mod shape;
mod trial;
mod types;
mod unusual;
mod usage;
mod values;
mod variations;

pub(crate) use call::{Call, active_lanes, are_bare_functions, preset_scalar, signature_of};
pub(crate) use call_arguments::FIRST_PARTIAL_TRIAL;
pub(crate) use dials::Dial;
pub(crate) use idioms::reaches_out;
pub(crate) use overrides::Refusal;
pub(crate) use params::{Random, TrialParams, hash};
pub(crate) use plan::{LDS_BYTES, Plan};
pub(crate) use registers::for_wave;
pub use shape::check_grid;
pub use unusual::Unusual;
pub use values::{Buffer, Inputs, Value};
pub(crate) use variations::Variations;
