//! What a function is run on.

use num_bigint::BigUint;
use wavesim_llvm::ir::{Function, Module, ScalarType};

use crate::operations::Liberties;
use crate::value::Value;

/// One dispatch of a kernel, or one call of a function by a workgroup.
#[derive(Clone)]
pub struct Invocation<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    /// What the compiler was allowed beyond what the IR says.
    pub liberties: Liberties,
    pub groups: [u32; 3],
    pub block: [u32; 3],
    /// 32 or 64.
    pub wave_size: u32,
    /// The lanes of each wave that take part.
    pub active: u64,
    /// For each parameter, its value in each work-item of a workgroup, or one value for all.
    pub arguments: Vec<Vec<Value>>,
    /// Where in each work-item's scratch the result is stored, if it is returned in memory.
    pub result_address: Option<u32>,
    pub implicit: ImplicitInputs,
    pub racing_stores: RacingStores,
    /// The most scalars that all work-items together may compute.
    pub budget: u64,
}

/// What becomes of a run in which work-items store different values to one place, in no fixed order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RacingStores {
    Stop,
    /// The place keeps the value of the highest lane of the last wave. That is one of the orders that the IR allows.
    LastWins,
}

/// What intrinsics read of the launch. One that is `None` is not available to the function.
#[derive(Clone, Debug, Default)]
pub struct ImplicitInputs {
    /// The id of each work-item of a workgroup.
    pub item_ids: Option<Vec<[u32; 3]>>,
    /// The id of the first workgroup.
    pub first_group: [Option<u32>; 3],
    pub dispatch_id: Option<u64>,
    pub dispatch_packet: Option<u64>,
    pub queue: Option<u64>,
    pub kernel_arguments: Option<u64>,
    pub hidden_arguments: Option<u64>,
    /// The bytes of LDS behind a variable that has no size.
    pub dynamic_lds_bytes: u32,
    /// The flat addresses of the first byte of LDS and of scratch.
    pub lds_aperture: u64,
    pub scratch_aperture: u64,
}

impl Invocation<'_> {
    /// One work-item that calls a function with these arguments.
    pub fn single<'a>(module: &'a Module, function: &'a Function, arguments: Vec<Value>) -> Invocation<'a> {
        Invocation {
            module,
            function,
            liberties: Liberties::default(),
            groups: [1; 3],
            block: [1; 3],
            wave_size: 32,
            active: 1,
            arguments: arguments.into_iter().map(|value| vec![value]).collect(),
            result_address: None,
            implicit: ImplicitInputs { lds_aperture: 1 << 48, scratch_aperture: 2 << 48, ..ImplicitInputs::default() },
            racing_stores: RacingStores::Stop,
            budget: 1 << 20,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkItem {
    /// The number of its workgroup, counted along x, then y, then z.
    pub group: u32,
    /// Its number within the workgroup.
    pub index: u32,
}

/// An address in the memory that a function shares with its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Global(u64),
    Lds { group: u32, address: u32 },
    Scratch { owner: WorkItem, address: u32 },
}

/// The memory that a function shares with its caller.
pub trait Environment {
    /// Whether the function may read these bytes, or with `writes` store to them.
    fn is_accessible(&mut self, place: Place, bytes: u64, writes: bool) -> bool;

    /// The bytes that are at `place` at the start, or `None` if they are unset. It is asked once for each byte, when
    /// `reader` first loads it as part of a `ty` on `line`. So an environment can choose values that suit their types.
    fn initial(&mut self, place: Place, ty: ScalarType, line: u32, reader: WorkItem) -> Option<BigUint>;

    /// The global address of a variable that the module only declares.
    fn address_of(&self, variable: &str) -> Option<u64>;
}

/// The caller shares no memory.
impl Environment for () {
    fn is_accessible(&mut self, _: Place, _: u64, _: bool) -> bool {
        false
    }

    fn initial(&mut self, _: Place, _: ScalarType, _: u32, _: WorkItem) -> Option<BigUint> {
        None
    }

    fn address_of(&self, _: &str) -> Option<u64> {
        None
    }
}
