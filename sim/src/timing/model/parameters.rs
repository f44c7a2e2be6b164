//! The parameters of a machine, each with its unit and the values that make sense.

use std::ops::RangeInclusive;

use super::Unit;

/// Describes one parameter and finds it in a [`Parameters`].
pub(super) struct Slot<'a> {
    pub group: &'static str,
    pub name: &'static str,
    pub unit: Unit,
    pub range: RangeInclusive<u32>,
    pub value: &'a mut u32,
}

/// Declares a struct for each kind of group, and `Parameters` with a field for each group.
macro_rules! parameters {
    (
        $($kind:ident { $($name:ident: $unit:ident $range:expr,)* })*
        => $($group:ident: $group_kind:ident,)*
    ) => {
        $(
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct $kind { $(pub $name: u32,)* }

            impl $kind {
                fn list<'a>(&'a mut self, group: &'static str, slots: &mut Vec<Slot<'a>>) {
                    slots.extend([$(
                        Slot { group, name: stringify!($name), unit: Unit::$unit, range: $range, value: &mut self.$name },
                    )*]);
                }
            }
        )*

        /// The values of a model. The built-in model's file says what each means.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Parameters { $(pub $group: $group_kind,)* }

        impl Parameters {
            pub(super) fn slots(&mut self) -> Vec<Slot<'_>> {
                let mut slots = Vec::new();
                $(self.$group.list(stringify!($group), &mut slots);)*
                slots
            }
        }
    };
}

pub(super) const LATENCY: RangeInclusive<u32> = 1..=100_000;
const BANDWIDTH: RangeInclusive<u32> = 1..=1_000_000;

parameters! {
    Chip {
        clock: MHz 1..=100_000,
        shader_arrays: Count 1..=64,
        wgps: Count 1..=512,
        groups_per_wgp: Count 2..=128,
        launch_latency: Cycles LATENCY,
        barrier_latency: Cycles LATENCY,
    }
    Simd {
        wave_slots: Count 1..=32,
        vgprs: Count 256..=65_536,
        vgpr_granule: Count 1..=256,
    }
    Lds {
        size: KiB 1..=65_536,
        granule: Bytes 1..=65_536,
        latency: Cycles LATENCY,
    }
    Cache {
        size: KiB 1..=1_048_576,
        ways: Count 1..=64,
        latency: Cycles LATENCY,
        bandwidth: BytesPerCycle BANDWIDTH,
    }
    Dram {
        latency: Cycles LATENCY,
        bandwidth: BytesPerCycle BANDWIDTH,
    }
    =>
    chip: Chip,
    simd: Simd,
    lds: Lds,
    scalar: Cache,
    l0: Cache,
    l1: Cache,
    l2: Cache,
    mall: Cache,
    dram: Dram,
}
