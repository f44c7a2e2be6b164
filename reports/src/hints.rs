//! Hints in words. What to try depends on the language that the kernel was written in.

use serde_json::{Value, json};
use wavesim_compare::Run;
use wavesim_isa::{Class, Program};
use wavesim_profile::{Evidence, Hint, Padding, Saving, line_of};
use wavesim_workloads::sweep::HintNote;

use crate::json::joined;
use crate::words::{bytes, counted, number, percent};

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Triton,
    Hip,
    /// OpenCL, or code with no source. It gets the hardware's own words.
    Plain,
}

impl Dialect {
    fn at(program: &Program, at: usize) -> Dialect {
        match line_of(program, at).and_then(|line| line.file.name.rsplit_once('.')) {
            Some((_, "py")) => Dialect::Triton,
            Some((_, "hip" | "cu" | "cuh" | "cpp" | "cc" | "cxx" | "hpp")) => Dialect::Hip,
            _ => Dialect::Plain,
        }
    }

    fn pick(self, [triton, hip, plain]: [&'static str; 3]) -> &'static str {
        [triton, hip, plain][self as usize]
    }

    fn group(self) -> &'static str {
        self.pick(["program", "block", "workgroup"])
    }
}

/// A hint of this run in words.
pub fn worded(run: &Run, hint: &Hint) -> HintNote {
    let dialect = Dialect::at(&run.kernel.program, hint.at);
    HintNote {
        at: hint.at,
        kind: hint.evidence.kind().to_owned(),
        problem: problem(&hint.evidence, dialect),
        advice: advice(&hint.evidence, dialect, &run.kernel.program),
        saving: saving(hint.saving, run.outcome.timing.as_ref().map_or(1, |timing| timing.cycles)),
    }
}

/// The whole hint as one text.
pub fn message(run: &Run, hint: &Hint) -> String {
    let HintNote { problem, advice, .. } = worded(run, hint);
    format!("{problem} {advice}")
}

fn saving(Saving { cycles, is_measured, on_full_gpu }: Saving, total: u64) -> String {
    let share = percent(cycles as f64 / total.max(1) as f64);
    let elsewhere = on_full_gpu.map_or(String::new(), |gain| format!(", and {} on a full GPU", percent(gain)));
    format!(
        "{} ({share}) at stake{elsewhere}{}",
        counted(cycles, "cycle"),
        if is_measured { "" } else { ", by an estimate" }
    )
}

fn problem(evidence: &Evidence, dialect: Dialect) -> String {
    match evidence {
        &Evidence::Spills { spilled_vgprs, bytes_per_item, accesses } => {
            let cause = match spilled_vgprs {
                0 => format!(
                    "Each thread keeps {} of an array or of its stack in scratch memory",
                    bytes(bytes_per_item.into())
                ),
                _ => format!(
                    "The values do not fit in the registers: {} spilled to scratch memory",
                    counted(spilled_vgprs, "VGPR")
                ),
            };
            format!("{cause}, which is accessed {} times, most of all for this line.", number(accesses))
        }
        Evidence::Uncoalesced { stores, used_bytes, moved_bytes, lane_stride, buffer } => {
            let (access, preposition) = if *stores { ("store", "to") } else { ("load", "from") };
            let buffer = buffer.as_ref().map_or(String::new(), |label| format!(" {preposition} {label}"));
            let lanes = lane_stride.map_or("scattered".into(), |stride| format!("{} bytes apart", number(stride)));
            let [used, moved, wasted] = [*used_bytes, *moved_bytes, moved_bytes - used_bytes].map(bytes);
            format!(
                "The lanes of this {access}{buffer} are {lanes}. They use {used} of {moved} in cache lines, so {wasted} are wasted."
            )
        }
        &Evidence::LdsConflicts { ways, lane_stride, .. } => {
            let lanes = lane_stride.map_or(String::new(), |stride| format!(" are {} bytes apart and", number(stride)));
            format!(
                "The lanes of this LDS access{lanes} fall into the same banks, so it takes {ways:.1} times the passes."
            )
        }
        &Evidence::SmallGrid { groups, waves, wgps, .. } => format!(
            "The grid has {} with {} in all, too few for a chip with {wgps} WGPs of 4 SIMDs each.",
            counted(groups, dialect.group()),
            counted(waves, "wave")
        ),
        &Evidence::Occupancy { waves, vgprs, lds_bytes, .. } => {
            let vgprs = vgprs.map(|[used, _]| format!("{used} VGPRs"));
            let lds = lds_bytes.map(|[used, _]| format!("{} of LDS for each {}", bytes(used.into()), dialect.group()));
            let limits: Vec<String> = vgprs.into_iter().chain(lds).collect();
            format!(
                "With {}, a SIMD holds only {}, too few to hide their waits.",
                limits.join(" and "),
                counted(waves, "wave")
            )
        }
        &Evidence::DependentLoads { round_trips, loads_per_trip, is_chase } => format!(
            "Each wave waits for memory {} times in a row, with only {} in flight each time.{}",
            number(round_trips.round() as u64),
            counted(loads_per_trip.round() as u64, "load"),
            if is_chase { " The address of this load comes from an earlier one." } else { "" }
        ),
    }
}

fn advice(evidence: &Evidence, dialect: Dialect, program: &Program) -> String {
    let has_wmma = || program.code.iter().any(|statement| statement.instruction.opcode.class() == Class::Wmma);
    match *evidence {
        Evidence::Spills { spilled_vgprs: 0, .. } if dialect != Dialect::Triton => {
            "Index the array with constants only, for instance by unrolling its loops, or move it to LDS.".into()
        }
        Evidence::Spills { .. } => dialect
            .pick([
                "Use smaller blocks, or raise `num_warps` so that each thread holds less of a block.",
                "Keep fewer values live in each thread, or give `__launch_bounds__` the true block size: a smaller one allows more VGPRs.",
                "Keep fewer values live in each thread, or declare a smaller workgroup, which allows more VGPRs.",
            ])
            .into(),
        Evidence::Uncoalesced { stores: true, .. } if dialect == Dialect::Triton && has_wmma() => {
            "Let one axis of the block run along the tensor's stride of 1. If one does, Triton is storing the result of `tl.dot` \
             in the matrix unit's own layout, which matters less with more work for each store.".into()
        }
        Evidence::Uncoalesced { lane_stride: Some(8 | 16), .. } if dialect == Dialect::Triton => {
            "Let one axis of the block run along the tensor's stride of 1. If one does, Triton could not widen the access: \
             make sizes, strides and the mask's bound multiples of 16, or say that they are with `tl.multiple_of`.".into()
        }
        Evidence::Uncoalesced { .. } => dialect
            .pick([
                "Let one axis of the block run along the tensor's stride of 1, with a 2D block if need be, or make the tensor contiguous that way.",
                "Let `threadIdx.x` run along consecutive addresses, or pass a tile through `__shared__` memory.",
                "Let neighbouring work-items use neighbouring addresses, or pass a tile through LDS.",
            ])
            .into(),
        Evidence::LdsConflicts { .. } if dialect == Dialect::Triton => {
            "Triton lays out LDS itself, for `tl.dot`, `tl.trans` and changes of layout. Try other block shapes or `num_warps`.".into()
        }
        Evidence::LdsConflicts { padding: Some(Padding { row_bytes, bytes, cures }), .. } => format!(
            "Pad each row of {row_bytes} bytes by {bytes} (for floats, [{}] becomes [{}]), which removes {} of the conflicts.",
            row_bytes / 4,
            (row_bytes + bytes) / 4,
            if cures == 1.0 { "all".into() } else { percent(cures) }
        ),
        Evidence::LdsConflicts { .. } => "No padding cures this pattern. Let neighbouring lanes use neighbouring words.".into(),
        Evidence::SmallGrid { enough_groups, .. } => format!(
            "Divide the work among about {} or more, with {} or by splitting a loop over the grid.",
            counted(enough_groups, dialect.group()),
            dialect.pick(["smaller blocks", "less for each thread", "less for each work-item"])
        ),
        Evidence::Occupancy { better_waves, vgprs, lds_bytes, .. } => {
            let how = match vgprs {
                Some(_) => dialect.pick(["smaller blocks or a higher `num_warps`", "less unrolling or smaller tiles", "less unrolling or smaller tiles"]),
                None => dialect.pick(["smaller blocks or a lower `num_stages`", "less `__shared__` memory for each thread", "less LDS for each work-item"]),
            };
            let vgprs = vgprs.map(|[_, enough]| format!("{enough} VGPRs"));
            let lds = lds_bytes.map(|[_, enough]| format!("{} of LDS", bytes(enough.into())));
            let goals: Vec<String> = vgprs.into_iter().chain(lds).collect();
            format!("At most {} would allow {better_waves}. Try {how}.", goals.join(" and "))
        }
        Evidence::DependentLoads { is_chase: true, .. } => {
            "Follow several chains at once in each thread, or load the indices for several steps before their data.".into()
        }
        Evidence::DependentLoads { .. } => dialect
            .pick([
                "Load more in each step: use a larger block, or unroll the loop with `tl.range(..., loop_unroll_factor=4)`.",
                "Issue several loads before using the first: unroll the loop, load `float4`, and mark the pointers `__restrict__` so that loads can pass stores.",
                "Issue several loads before using the first: unroll the loop, load vectors, and mark the pointers `restrict` so that loads can pass stores.",
            ])
            .into(),
    }
}

/// `file` and `line` are those of the source, or of the assembly if the code names no source.
pub fn json(run: &Run, hint: &Hint) -> Value {
    let (program, source) = (&*run.kernel.program, line_of(&run.kernel.program, hint.at));
    let common = json!({
        "kind": hint.evidence.kind(),
        "message": message(run, hint),
        "file": source.map_or(&program.source.name, |source| &source.file.name),
        "path": source.map(|source| source.file.path().display().to_string()),
        "line": source.map(|source| source.line).or(program.code[hint.at].line),
        "cycles": hint.saving.cycles,
        "measured": hint.saving.is_measured,
        "share_on_full_gpu": hint.saving.on_full_gpu,
        "pc": program.pc(hint.at),
        "instruction": program.code[hint.at].instruction.to_string(),
    });
    let limit = |pair: &Option<[u32; 2]>| pair.map(|[used, enough]| json!({ "used": used, "enough": enough }));
    let evidence = match &hint.evidence {
        Evidence::Spills { spilled_vgprs, bytes_per_item, accesses } => {
            json!({ "spilled_vgprs": spilled_vgprs, "scratch_bytes": bytes_per_item, "accesses": accesses })
        }
        Evidence::Uncoalesced { used_bytes, moved_bytes, lane_stride, buffer, .. } => {
            json!({ "bytes_used": used_bytes, "bytes_wasted": moved_bytes - used_bytes, "lane_stride": lane_stride, "argument": buffer })
        }
        Evidence::LdsConflicts { ways, lane_stride, padding } => {
            let padding = padding.map(|padding| json!({ "row_bytes": padding.row_bytes, "bytes": padding.bytes }));
            json!({ "ways": ways, "lane_stride": lane_stride, "padding": padding })
        }
        Evidence::SmallGrid { groups, enough_groups, .. } => {
            json!({ "groups": groups, "enough_groups": enough_groups })
        }
        Evidence::Occupancy { waves, better_waves, vgprs, lds_bytes } => {
            json!({ "waves": waves, "better_waves": better_waves, "vgprs": limit(vgprs), "lds_bytes": limit(lds_bytes) })
        }
        Evidence::DependentLoads { round_trips, loads_per_trip, is_chase } => {
            json!({ "round_trips": round_trips, "loads_per_trip": loads_per_trip, "address_is_loaded": is_chase })
        }
    };
    joined(common, evidence)
}
