//! Works out an [`Op`] from its statement and the model.

use std::cell::Cell;

use arrayvec::ArrayVec;
use wavesim_isa::{
    Class, DelayAlu, DepCtr, File, Flags, Format, Instruction, Opcode, Program, Reg, Statement, Type, Wait, WaveSize,
    message,
};

use super::{Account, FETCH_REACH, Kind, Op, Port, Reads, Scalars, UnitTiming};
use crate::timing::model::Parameters;
use crate::trace::Transfer;

/// Instructions reach a wave's buffer in aligned pieces of this many bytes.
const FETCH_PIECE: u32 = 16;

pub(in crate::timing) fn decode(program: &Program, model: &Parameters) -> Vec<Op> {
    let mut writers = [0; 256];
    let decode = |(index, statement)| {
        let mut op = Op::new(index, statement, program.wave_size, model);
        if matches!(op.kind, Kind::Valu) {
            debug_assert!(u32::from(op.vector_reads.count) <= u8::BITS, "the banks have a bit for each read");
            let producers = op.vector_reads.vgprs().map(|vgpr| writers[usize::from(vgpr)]);
            op.last_producer = if op.touches_scalars { u32::MAX } else { producers.max().unwrap_or(0) };
            op.vector_writes.iter().for_each(|&vgpr| writers[usize::from(vgpr)] = index);
        }
        op
    };
    let mut ops: Vec<Op> = (0..).zip(&program.code).map(decode).collect();
    link_refills(&mut ops, &program.code, model);
    for next in 1..ops.len() {
        let (op, Op { port, after_salu, fetched_after, .. }) = (&ops[next - 1], &ops[next]);
        let is_free = *port == Port::Valu && !after_salu && *fetched_after == 0;
        ops[next - 1].continues_burst = op.port == Port::Valu && op.timing.issue == 1 && !op.writes_exec && is_free;
    }
    ops
}

/// A piece of code is requested once the wave is within `fetch.window` bytes of its end. This finds the statements that
/// can come due before it arrives, which takes a run of long instructions.
fn link_refills(ops: &mut [Op], code: &[Statement], model: &Parameters) {
    let end = |index: usize| code[index].address + u32::from(code[index].size);
    for index in 0..ops.len() {
        let Some(needed) = end(index).next_multiple_of(FETCH_PIECE).checked_sub(model.fetch.window) else { continue };
        let within = (index.saturating_sub(FETCH_REACH - 1)..index).rev().take_while(|&at| end(at) >= needed);
        let Some(first) = within.last().filter(|&first| code[first].address < needed) else { continue };
        // An `s_delay_alu` may take no cycle.
        let cycles = ops[first..index].iter().filter(|op| !matches!(op.kind, Kind::Delay(..))).count();
        if cycles < model.fetch.refill as usize {
            (ops[first].starts_refill, ops[index].fetched_after) = (true, (index - first) as u8);
        }
    }
}

impl Op {
    fn new(index: u32, statement: &Statement, wave: WaveSize, model: &Parameters) -> Op {
        let instruction = &statement.instruction;
        let (opcode, class) = (instruction.opcode, instruction.opcode.class());
        let (kind, port) = classify(instruction);
        let (reads, writes) = (instruction.reads(wave), instruction.writes(wave));
        let mask_read = mask_read(instruction);
        // Every vector instruction reads EXEC, but not as an operand.
        let operands = || instruction.operations().flat_map(|half| half.src).filter_map(|operand| operand.reg());
        let scalar_operands = || operands().filter(|reg| reg.file == File::Scalar && !reg.is_null());
        let scalar_reads: Scalars = match kind {
            Kind::Salu => reads.scalars().collect(),
            _ => scalar_operands().map(|reg| reg.first).filter(|&code| Some(code) != mask_read).collect(),
        };
        // A carry that is thrown away still counts as a write of an SGPR.
        let discarded = instruction.carry_out.reg().filter(|reg| reg.is_null()).map(|reg| reg.first);
        let scalar_writes: Scalars = writes.scalars().chain(discarded).collect();
        let touches_scalars = !scalar_reads.is_empty() || mask_read.is_some() || !scalar_writes.is_empty();
        let vector_writes: ArrayVec<u8, _> = writes.vgprs().collect();
        let writes_sgpr = writes.scalars().any(|code| !matches!(code & !1, Reg::VCC | Reg::EXEC));
        let writes_vcc = writes.touches(Reg::scalar(Reg::VCC, 2));
        let timing = match kind {
            Kind::Valu => valu_timing(instruction, wave, model),
            Kind::Lds(_) | Kind::Vmem(_) => memory_timing(instruction, wave, model),
            _ => scalar_timing(class, model),
        };
        Op {
            index,
            kind,
            port: if timing.side > 0 { Port::Side } else { port },
            skippable: instruction.obeys_exec() && !writes_sgpr && !writes_vcc,
            after_salu: match kind {
                Kind::Valu => !scalar_writes.is_empty(),
                Kind::Branch => opcode != Opcode::s_branch,
                Kind::ScalarLoad | Kind::Vmem(_) => true,
                _ => false,
            },
            touches_scalars,
            continues_burst: false,
            reads_vcc: reads.touches(Reg::scalar(Reg::VCC, 2)),
            writes_vcc,
            reads_exec: reads.touches(Reg::scalar(Reg::EXEC, 2)),
            writes_exec: writes.touches(Reg::scalar(Reg::EXEC, 2)),
            reads_scc: reads.scc,
            writes_scc: writes.scc,
            dual: instruction.dual.is_some(),
            transcendental: class == Class::Trans,
            finds_first_lane: opcode == Opcode::v_readfirstlane_b32,
            timing,
            vector_reads: vector_reads(instruction).collect(),
            last_producer: 0,
            fetched_after: 0,
            starts_refill: false,
            issued: Cell::new(0),
            written_pair: match vector_writes[..] {
                [only] => Some([only; 2]),
                [first, second] => Some([first, second]),
                _ => None,
            },
            vector_writes,
            scalar_reads,
            mask_read,
            scalar_writes,
            account: Account::default(),
        }
    }
}

fn classify(instruction: &Instruction) -> (Kind, Port) {
    let (opcode, imm) = (instruction.opcode, instruction.imm);
    let class = opcode.class();
    let transfer = Transfer {
        returns: instruction.dst.reg().is_some(),
        writes: !matches!(class, Class::LdsLoad | Class::VmemLoad | Class::LdsPermute),
        atomic: matches!(class, Class::LdsAtomic | Class::VmemAtomic),
        flat: opcode.format() == Format::Flat,
        permutes: class == Class::LdsPermute,
        cache: instruction.mods.cache,
    };
    let (free, none) = (|kind| (kind, Port::Free), Wait::default());
    match class {
        _ if class.is_valu() => (Kind::Valu, Port::Valu),
        _ if class.is_salu() => (Kind::Salu, Port::Scalar),
        _ if class.is_lds() => (Kind::Lds(transfer), Port::Lds),
        _ if class.is_vmem() => (Kind::Vmem(transfer), Port::Vmem),
        Class::ScalarLoad => (Kind::ScalarLoad, Port::Scalar),
        Class::Branch => (Kind::Branch, Port::Branch),
        Class::CacheControl => free(Kind::Invalidate(opcode)),
        Class::Barrier => free(Kind::Barrier),
        Class::End => free(Kind::End),
        Class::Message => free(Kind::Message {
            returns: instruction.dst.reg().is_some(),
            frees_vgprs: opcode == Opcode::s_sendmsg && imm == message::DEALLOC_VGPRS,
        }),
        _ => free(match opcode {
            Opcode::s_delay_alu => {
                let DelayAlu { first, skip, second } = DelayAlu::from_imm(imm);
                Kind::Delay(first.into(), (second.into(), skip + 1))
            }
            Opcode::s_waitcnt_depctr => Kind::DepCtr(DepCtr::from_imm(imm)),
            Opcode::s_nop => Kind::Nop(imm as u16 & 0xf),
            // It sleeps for between 64 (N - 1) and 64 N cycles.
            Opcode::s_sleep => Kind::Nop(((imm as u16 & 0x7f) * 64).saturating_sub(32)),
            Opcode::s_clause => Kind::Clause((imm as u8 & 0x3f) + 1),
            Opcode::s_setprio => Kind::Priority(imm as u8 & 3),
            _ => match instruction.wait().map(|wait| Wait { expcnt: None, ..wait }) {
                Some(wait @ Wait { lgkmcnt: Some(most), .. }) if wait == (Wait { lgkmcnt: Some(most), ..none }) => {
                    Kind::LgkmWait(most)
                }
                Some(wait @ Wait { vmcnt: Some(most), .. }) if wait == (Wait { vmcnt: Some(most), ..none }) => {
                    Kind::VmWait(most)
                }
                wait => wait.map_or(Kind::Nop(0), Kind::Wait),
            },
        }),
    }
}

fn mask_read(instruction: &Instruction) -> Option<u8> {
    instruction.operations().find_map(|half| {
        let types = half.opcode.info().src;
        let named = types.iter().zip(half.src).find(|(ty, _)| **ty == Type::Mask).and_then(|(_, mask)| mask.reg());
        let named = named.filter(|reg| !reg.is_null()).map(|reg| reg.first);
        named.or(half.opcode.has(Flags::READS_VCC).then_some(Reg::VCC))
    })
}

/// Each once, with the first operands of both halves of a pair first. A matrix is represented by its first register.
fn vector_reads(instruction: &Instruction) -> impl Iterator<Item = u8> {
    let at = move |position: usize| {
        instruction.operations().flat_map(move |half| {
            // Writing one lane keeps the others without reading them.
            let accumulates = half.opcode.has(Flags::READS_DST) && half.opcode != Opcode::v_writelane_b32;
            let operand = half.src[position].vgpr().or(half.dst.vgpr().filter(|_| accumulates && position == 2));
            operand.map_or(0..0, Reg::indices).take(if half.opcode.class() == Class::Wmma { 1 } else { 4 })
        })
    };
    let mut seen = [false; 256];
    (0..3)
        .flat_map(at)
        .map(|vgpr| vgpr as u8)
        .filter(move |&vgpr| !std::mem::replace(&mut seen[usize::from(vgpr)], true))
}

fn valu_timing(instruction: &Instruction, wave: WaveSize, model: &Parameters) -> UnitTiming {
    let (opcode, valu) = (instruction.opcode, &model.valu);
    let class = opcode.class();
    let halves = if wave == WaveSize::Wave64 && !wave64_in_one_pass(instruction) { 2 } else { 1 };
    let swaps = matches!(opcode, Opcode::v_swap_b32 | Opcode::v_swap_b16 | Opcode::v_swaprel_b32);
    let compares = opcode.format() == Format::Vopc;
    let (passes, latency) = match class {
        Class::Valu64 => (valu.wide_passes, valu.latency),
        _ if swaps || (class == Class::Double && compares) => (valu.wide_passes, valu.latency),
        Class::ValuMul => (valu.multiply_passes, valu.latency),
        Class::Double | Class::TransDouble => (valu.double_passes, valu.double_latency),
        Class::Wmma if opcode == Opcode::v_wmma_i32_16x16x16_iu4 => (valu.wmma_passes.div_ceil(2), valu.latency),
        Class::Wmma => (valu.wmma_passes, valu.latency),
        Class::Trans => (1, valu.trans_latency),
        _ => (1, valu.latency),
    };
    let (issue, occupies, span) = match class {
        // It keeps the banks busy to its end, so the next one cannot read ahead to hide a conflict.
        Class::Wmma => {
            let passes = passes + vector_reads(instruction).collect::<Reads>().rounds.len().saturating_sub(1) as u32;
            (1, passes, passes - 1)
        }
        Class::Trans => (halves, halves, (halves - 1) * valu.trans_interval),
        _ => (passes * halves, passes * halves, passes * halves - 1),
    };
    let side = match class {
        Class::Trans => halves * valu.trans_interval,
        Class::Valu64 | Class::ValuMul | Class::Double | Class::TransDouble => issue,
        _ => 0,
    };
    let picks_lane = matches!(opcode, Opcode::v_readlane_b32 | Opcode::v_readfirstlane_b32);
    let extra = if picks_lane || instruction.dpp.is_some() { valu.dpp_lead } else { 0 };
    let reads_vgpr = vector_reads(instruction).next().is_some();
    let names_register = instruction.operations().flat_map(|half| half.src).any(|operand| operand.reg().is_some());
    let lead = match reads_vgpr || names_register {
        // The operand cache holds only half of a wave64's register.
        _ if reads_vgpr && wave == WaveSize::Wave64 => extra + valu.vector_lead,
        true => extra + valu.register_lead,
        false => extra + valu.lead,
    };
    let [issue, lead, extra, occupies, span, latency, side] =
        [issue, lead, extra, occupies, span, latency, side].map(|n| n as u16);
    UnitTiming { issue, lead, extra, occupies, span, latency, side }
}

/// Whether a wave64 can use both halves of the dual-issue ALU at once.
fn wave64_in_one_pass(instruction: &Instruction) -> bool {
    instruction.opcode.has(Flags::ONE_PASS) && instruction.dpp.is_none()
}

fn memory_timing(instruction: &Instruction, wave: WaveSize, model: &Parameters) -> UnitTiming {
    let class = instruction.opcode.class();
    let vgprs: u32 = instruction.src.iter().filter_map(|operand| operand.vgpr()).map(|reg| u32::from(reg.dwords)).sum();
    let scalar_base =
        instruction.opcode.format() == Format::Global && instruction.src[Instruction::BASE].reg().is_some();
    let late = (class.is_lds() && class != Class::LdsStore) || (class == Class::VmemStore && scalar_base);
    let lead = model.memory.lead + u32::from(late);
    let occupies = vgprs.max(1) * wave.halves() as u32;
    UnitTiming { issue: 1, lead: lead as u16, occupies: occupies as u16, ..UnitTiming::NONE }
}

fn scalar_timing(class: Class, model: &Parameters) -> UnitTiming {
    let salu = &model.salu;
    let latency = if class == Class::SaluFloat { salu.float_latency } else { salu.latency };
    // A multiply is slower because it makes further passes, which hold up the next instruction too.
    let span = if class == Class::SaluMul { salu.multiply_latency.saturating_sub(latency) } else { 0 };
    let [lead, span, latency] = [salu.lead, span, latency].map(|n| n as u16);
    UnitTiming { issue: 1, lead, occupies: span + 1, span, latency, ..UnitTiming::NONE }
}
