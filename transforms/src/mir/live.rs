//! The live ranges and register pressure that `wavesim live` prints.

use std::collections::BTreeSet;

use serde::Serialize;
use wavesim_isa::{Part, PassReport, Program, Reg, Statement};
use wavesim_llvm::mir::{Function, Lanes, Register, Span};

use super::intervals::{Intervals, Range};
use super::pressure::{PressureProfile, higher, merge_ranges};
use super::unit::{Unit, each_lane, has_virtual_registers};
use crate::post_ra::{self, Pressure};

/// The liveness of a function's virtual registers, or of its physical registers if it has been allocated.
#[derive(Clone, Debug, Serialize)]
pub struct Liveness {
    pub kernel: String,
    pub passes: Vec<PassReport>,
    pub registers: Vec<LiveRegister>,
    pub instructions: Vec<LiveInstruction>,
    pub peak: Pressure,
}

#[derive(Clone, Debug, Serialize)]
pub struct LiveRegister {
    pub name: String,
    pub class: Option<String>,
    pub segments: Vec<LiveSegment>,
    /// The subranges, which are left out if the register is only used whole.
    pub subranges: Vec<LiveSubrange>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LiveSubrange {
    /// LLVM's lane mask.
    pub mask: u64,
    /// The subregisters that make it up.
    pub name: String,
    pub segments: Vec<LiveSegment>,
}

/// The ends of a segment, as LLVM prints slot indexes, such as `112r`.
#[derive(Clone, Debug, Serialize)]
pub struct LiveSegment {
    pub start: String,
    pub end: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct LiveInstruction {
    /// Its slot index, which the segments refer to.
    pub index: u32,
    pub line: Option<u32>,
    /// The label of the block that it starts.
    pub label: Option<String>,
    pub text: String,
    #[serde(flatten)]
    pub pressure: Pressure,
}

impl Liveness {
    /// The liveness of machine code. It has no slot indexes, so its instructions are numbered from 0.
    pub fn of_program(program: &Program, passes: Vec<PassReport>) -> Liveness {
        let pressures = post_ra::pressure(program);
        let written = program.own_len();
        let targets: BTreeSet<u32> = program.code.iter().filter_map(|statement| statement.target).collect();
        let instruction = |((statement, &pressure), index): ((&Statement, &Pressure), u32)| LiveInstruction {
            index,
            line: statement.line,
            label: targets.contains(&index).then(|| format!("at{index}")),
            text: match statement.target.filter(|_| statement.instruction.opcode.is_relative_branch()) {
                Some(target) => statement.instruction.display_with(&format!("at{target}")).to_string(),
                None => statement.instruction.to_string(),
            },
            pressure,
        };
        Liveness {
            kernel: program.name.clone(),
            passes,
            registers: physical_registers(program),
            instructions: program.code[..written].iter().zip(&pressures).zip(0..).map(instruction).collect(),
            peak: pressures.into_iter().fold(Pressure::default(), higher),
        }
    }

    pub(super) fn of(function: &Function, passes: Vec<PassReport>) -> Liveness {
        let (intervals, virtual_only) = (Intervals::of(function), has_virtual_registers(function));
        let shown =
            |register: Register| if virtual_only { register.virt().is_some() } else { register.physical().is_some() };
        let profile = PressureProfile::of(function, &intervals, shown);
        let live = Unit::all(function).filter(|&unit| shown(unit.register()) && !intervals[unit].main.0.is_empty());
        let mut registers: Vec<LiveRegister> = live.map(|unit| register(function, &intervals, unit)).collect();
        registers.sort_by_key(|register| register.name[1..].parse::<u64>().unwrap_or(u64::MAX));
        let mut instructions = Vec::new();
        for block in &function.blocks {
            instructions.extend(block.code.iter().enumerate().map(|(at, inst)| LiveInstruction {
                index: inst.slot,
                line: Some(inst.line),
                label: (at == 0).then(|| format!("bb.{}", block.number)),
                text: function.show(inst),
                pressure: profile.at(inst),
            }));
        }
        Liveness { kernel: function.name.clone(), passes, registers, instructions, peak: profile.peak() }
    }
}

/// The live ranges of a program's physical registers. A VGPR has subranges if its halves are live in different places.
fn physical_registers(program: &Program) -> Vec<LiveRegister> {
    let as_segments = |runs: &[std::ops::Range<usize>]| -> Vec<LiveSegment> {
        runs.iter().map(|run| LiveSegment { start: run.start.to_string(), end: run.end.to_string() }).collect()
    };
    let ranges = post_ra::live_ranges(program);
    let register = |halves: &[(Reg, Vec<std::ops::Range<usize>>)]| {
        let whole = merge_ranges(halves.iter().flat_map(|(_, runs)| runs.clone()));
        let alike = halves[0].0.part == Part::Whole || matches!(halves, [(_, low), (_, high)] if low == high);
        let subranges = halves.iter().filter(|_| !alike).map(|(half, runs)| {
            let lanes = 1 << (half.first_lane() % 2);
            LiveSubrange { mask: llvm_mask(lanes), name: name(lanes), segments: as_segments(runs) }
        });
        let name = Reg { part: Part::Whole, ..halves[0].0 }.to_string();
        LiveRegister { name, class: None, segments: as_segments(&whole), subranges: subranges.collect() }
    };
    ranges.chunk_by(|a, b| a.0.overlaps(b.0)).map(register).collect()
}

fn register(function: &Function, intervals: &Intervals, unit: Unit) -> LiveRegister {
    let (interval, class) = (&intervals[unit], unit.register().virt().map(|vreg| function.class(vreg)));
    let whole = Span::whole(class.map_or(2, |class| class.width)).lanes();
    let parts = interval.subranges.iter().filter(|subrange| subrange.lanes != whole && !subrange.range.0.is_empty());
    let subranges = parts.map(|sub| LiveSubrange {
        mask: llvm_mask(sub.lanes),
        name: name(sub.lanes),
        segments: segments(&sub.range),
    });
    LiveRegister {
        name: function.show_register(unit.register()),
        class: class.map(|class| class.name.clone()),
        segments: segments(&interval.main),
        subranges: subranges.collect(),
    }
}

fn segments(range: &Range) -> Vec<LiveSegment> {
    range
        .0
        .iter()
        .map(|segment| LiveSegment { start: segment.start.to_string(), end: segment.end.to_string() })
        .collect()
}

/// Converts lanes to LLVM's lane mask, in which the high half of each dword has the lower bit.
fn llvm_mask(lanes: Lanes) -> u64 {
    each_lane(lanes).map(|lane| 1 << (lane ^ 1)).sum()
}

fn name(lanes: Lanes) -> String {
    let dwords = (0..32).filter_map(|dword| Span::of(lanes & Span::dwords(dword, 1).lanes()));
    Span::of(lanes)
        .map_or_else(|| dwords.map(|span| span.to_string()).collect::<Vec<_>>().join("+"), |span| span.to_string())
}
