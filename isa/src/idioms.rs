//! What the IR of a program does that its instructions do not show, and that bears on how two builds of it may differ.

use crate::signature::ScalarType;

/// Each field also covers the functions that the program calls. Without IR, none is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Idioms {
    /// It takes `poison` or `undef` for a pointer, so the code uses whatever address a register happens to hold.
    pub has_undefined_pointer: bool,
    /// It has volatile loads from global memory, and all are through such a pointer. The code marks which loads are
    /// volatile, so these are known even where the register happens to hold the address of a buffer.
    pub has_only_undefined_volatile_loads: bool,
    /// The same for stores.
    pub has_only_undefined_volatile_stores: bool,
    /// It branches on `poison` or `undef`, or passes one to a callee or as a buffer's descriptor.
    pub has_undefined_operand: bool,
    /// It accesses global memory at `null` or at another constant address, which is legal there.
    pub accesses_null: bool,
    /// The type of all that it stores outside its stack, if that is one type of float.
    pub stored_float: Option<ScalarType>,
    /// The compiler may choose how results are rounded, as under `contract` or `!fpmath`, or in a sum of atomics.
    pub relaxes_rounding: bool,
    /// The compiler may disregard NaNs, infinities or the sign of zero.
    pub relaxes_special_values: bool,
    /// It reads a clock or its own address, or shows an address in its stack to inline assembly.
    pub observes_its_build: bool,
}

impl Idioms {
    /// An access through an undefined pointer goes here, if it would otherwise fault.
    pub const STAND_IN: std::ops::Range<u64> = 0x4f00_0000_0000..0x4f00_0000_1000;
}
