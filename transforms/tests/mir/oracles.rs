//! Our reading and our analyses, against what llc prints for the same MIR.

use std::collections::BTreeMap;

use wavesim_corpus::{Build, stage};
use wavesim_isa::{Class, Program};
use wavesim_llvm::mir::{Module, RegFlags};
use wavesim_transforms::mir::{self, LiveSegment, Liveness};

use crate::support::{for_each_mir, input, listing, llc, passes, reproducer, to_mir, try_lower};

fn same<T: PartialEq + std::fmt::Debug>(ours: &[T], theirs: &[T]) -> Result<(), String> {
    match (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at)) {
        Some(at) => Err(format!("we have {:?} where llc has {:?}", ours.get(at), theirs.get(at))),
        None => Ok(()),
    }
}

#[test]
fn final_mir_is_the_code_that_llc_prints() {
    // Offsets and padding depend on alignment, which MIR leaves to the assembler, so they are not compared.
    let placeless = |program: &Program| {
        let kept = |text: &String| {
            !["s_nop", "s_code_end", "s_add_u32", "s_addc_u32"].iter().any(|name| text.starts_with(name))
        };
        let mut program = program.clone();
        let branches =
            program.code.iter_mut().filter(|statement| statement.instruction.opcode.class() == Class::Branch);
        branches.for_each(|statement| statement.instruction.imm = 0);
        let mut lines: Vec<String> = listing(&program).into_iter().filter(kept).collect();
        lines.sort();
        lines
    };
    for_each_mir(1, &[stage::FINAL], |case, build, mir| {
        if mir.contains("SI_CALL") {
            // Only in a full run does llc allocate a caller with knowledge of its callees, so its code is different.
            return Ok(());
        }
        let Some(theirs) = case.program(build) else { return Ok(()) };
        let ours = try_lower(mir, "").map_err(|error| error.to_string())?.program;
        same(&placeless(&ours), &placeless(&theirs))?;
        let launch = |program: &Program| {
            let d = program.descriptor().cloned().unwrap();
            let arguments = program.metadata().into_iter().flat_map(|metadata| &metadata.arguments);
            let explicit = arguments.filter(|argument| !matches!(argument.kind, wavesim_isa::ArgumentKind::Hidden(_)));
            let places: Vec<_> =
                explicit.map(|argument| (argument.offset, argument.size, argument.kind.clone())).collect();
            (d.lds_bytes, d.kernarg_bytes, d.mode, d.user_sgpr_count, d.workgroup_id, d.workitem_id_dims, places)
        };
        same(&[launch(&ours)], &[launch(&theirs)])
    });
}

fn spelt(segments: &[LiveSegment]) -> String {
    segments.iter().map(|segment| format!("[{},{})", segment.start, segment.end)).collect()
}

/// Live ranges as text, keyed by register and lane mask. Mask 0 stands for the main range.
type Ranges = Vec<((String, u64), String)>;

fn our_ranges(liveness: &Liveness) -> Ranges {
    let mut all = BTreeMap::new();
    for register in &liveness.registers {
        all.insert((register.name.clone(), 0), spelt(&register.segments));
        all.extend(register.subranges.iter().map(|sub| ((register.name.clone(), sub.mask), spelt(&sub.segments))));
    }
    all.into_iter().collect()
}

/// Parses lines such as `%7 [128r,144r:0) 0@128r  L0000000000000003 [128r,160r:0) 0@128r`.
fn printed_ranges(printed: &str) -> Ranges {
    let mut all = BTreeMap::new();
    for line in printed.lines().filter(|line| line.starts_with('%') && line.contains("weight:")) {
        let (name, mut mask) = (line.split(' ').next().unwrap(), 0);
        for word in line.split(' ') {
            if let Some(digits) = word.strip_prefix('L') {
                mask = u64::from_str_radix(digits, 16).unwrap();
            } else if word.starts_with('[') {
                let segments =
                    word.split_terminator(')').map(|segment| format!("{})", segment.split(':').next().unwrap()));
                all.insert((name.to_owned(), mask), segments.collect());
            }
        }
    }
    all.into_iter().collect()
}

/// Parses lines such as `2     4      %7:vreg_64 = ...`.
fn printed_pressure(printed: &str) -> Vec<(u32, u32)> {
    let numbers = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [sgprs, vgprs, _, ..] => Some((sgprs.parse().ok()?, vgprs.parse().ok()?)),
        _ => None,
    };
    printed.lines().filter_map(numbers).collect()
}

fn agrees_with_llc(mir: &str, build: Build) -> Result<(), String> {
    let ours = mir::liveness(input(mir), &[]).map_err(|error| error.to_string())?;
    let Some(ranges) = llc(mir, build, "-passes=print<live-intervals>") else { return Ok(()) };
    same(&our_ranges(&ours), &printed_ranges(&ranges?))?;
    let printed = printed_pressure(&llc(mir, build, "-run-pass=amdgpu-print-rp").unwrap()?);
    // llc counts a dword twice while one half is written and the other is live, and likewise the
    // accumulator of a WMMA, which is both early-clobber and tied.
    let counted_twice = ["16:vgpr_32 =", "16:vreg_", "_twoaddr"];
    let comparable = |at: &usize| !counted_twice.iter().any(|sign| ours.instructions[*at].text.contains(sign));
    let places: Vec<usize> = (0..ours.instructions.len()).filter(comparable).collect();
    let pressure = |&at: &usize| Some((ours.instructions[at].pressure.sgprs, ours.instructions[at].pressure.vgprs));
    same(
        &places.iter().map(pressure).collect::<Vec<_>>(),
        &places.iter().map(|&at| printed.get(at).copied()).collect::<Vec<_>>(),
    )
}

#[test]
fn ranges_and_pressure_around_subreg_to_reg() {
    let mir = reproducer("subreg-to-reg.mir");
    agrees_with_llc(&mir, Build::STORED).unwrap();
    let Some(printed) = llc(&mir, Build::STORED, "-passes=register-coalescer,print<live-intervals>") else { return };
    let ours = mir::liveness(input(&mir), &passes("coalesce")).unwrap();
    assert_eq!(our_ranges(&ours), printed_ranges(&printed.unwrap()));
}

/// llc parses only `$vcc` where it prints `implicit $vcc_lo`. It also numbers registers anew as it
/// first meets them, so a hint that names a later one would shift the numbers that it prints.
fn as_llc_reads_it(mir: &str) -> String {
    let repaired = |item: &str| match item {
        _ if item.contains("implicit") => item.replace("$vcc_lo", "$vcc"),
        _ if item.contains("preferred-register: '%") => " preferred-register: '',".to_owned(),
        _ => item.to_owned(),
    };
    mir.split_inclusive([',', '\n']).map(repaired).collect()
}

#[test]
fn ranges_and_pressure_of_real_kernels() {
    for_each_mir(5, &[stage::COALESCED], |_, build, mir| {
        if mir.contains("SI_CALL") { Ok(()) } else { agrees_with_llc(&as_llc_reads_it(mir), build) }
    });
}

#[test]
fn ranges_and_pressure_with_hints_and_accumulators() {
    for case in ["dropout", "gemm_wmma_int8"].map(wavesim_corpus::case) {
        let Some(mir) = case.mir(Build::STORED, stage::COALESCED) else { return };
        agrees_with_llc(&as_llc_reads_it(&mir), Build::STORED).unwrap();
    }
}

#[test]
fn the_faulty_masks_mark_what_llc_marks() {
    let flags = |mir: &str| {
        let function = Module::parse("t.mir", mir).unwrap().function(None, Default::default()).unwrap();
        let marks = |inst: &wavesim_llvm::mir::Inst| {
            inst.regs().map(|reg| reg.flags & (RegFlags::DEAD | RegFlags::UNDEF)).collect::<Vec<_>>()
        };
        function.insts().map(|inst| (inst.name.clone(), inst.slot, marks(inst))).collect::<Vec<_>>()
    };
    let check = |mir: &str, build| {
        let Some(theirs) = llc(&to_mir(mir, ""), build, "-run-pass=detect-dead-lanes") else { return Ok(()) };
        same(&flags(&to_mir(mir, "dead-lanes:masks=by-slot")), &flags(&theirs?))
    };
    for_each_mir(5, &[stage::SSA], |_, build, mir| check(mir, build));
    let wide_source = reproducer("dead-lanes.mir");
    let half_source = wide_source.replace("REG_SEQUENCE %chosen,", "REG_SEQUENCE %chosen.lo16,");
    assert_ne!(wide_source, half_source);
    for mir in [wide_source, half_source] {
        check(&mir, Build::STORED).unwrap();
    }
}
