//! The rules that can be judged from an instruction and its neighbours, whatever path leads there.

use wavesim_isa::{Class, File, Flags, Hazard, Opcode, Operand, Program, Reg};

use super::breach::{Breach, Doubt};
use super::facts::Facts;
use super::finding::Finding;

pub fn check(program: &Program, facts: &Facts) -> impl Iterator<Item = Finding> + use<> {
    let rules = [dual_issue, scalar_operands, register_range, release_is_last, clause, mad_overlap, scalar_offset];
    rules.map(|rule| rule(program, facts)).into_iter().flatten()
}

fn dual_issue(program: &Program, facts: &Facts) -> Option<Finding> {
    Some(facts.finding(Breach::Vopd(facts.instruction.dual_violation(program.wave_size)?)))
}

/// The distinct SGPRs and literals that a VALU instruction reads.
fn scalar_values(facts: &Facts) -> u32 {
    let mut sgprs = u128::from(facts.opcode().has(Flags::READS_VCC)) << Reg::VCC;
    let mut has_literal = false;
    for source in facts.instruction.src {
        match source {
            Operand::Reg(reg) if reg.file == File::Scalar && !reg.is_null() => sgprs |= 1 << reg.first,
            Operand::Literal(_) => has_literal = true,
            _ => {}
        }
    }
    sgprs.count_ones() + u32::from(has_literal)
}

fn scalar_operands(_: &Program, facts: &Facts) -> Option<Finding> {
    let limit = match facts.opcode() {
        _ if !facts.class.is_valu() || facts.instruction.dual.is_some() => return None,
        Opcode::v_lshlrev_b64 | Opcode::v_lshrrev_b64 | Opcode::v_ashrrev_i64 => 1,
        _ => 2,
    };
    let count = scalar_values(facts);
    (count > limit).then(|| facts.finding(Breach::ScalarOperands { count, limit }))
}

fn register_range(program: &Program, facts: &Facts) -> Option<Finding> {
    let declared = program.descriptor()?.vgprs.max(1);
    let highest = u32::from((facts.reads | facts.writes).vgprs().last()?);
    let encoded = declared.next_multiple_of(8 / program.wave_size.halves() as u32);
    (highest >= declared).then(|| {
        let breach = Breach::RegisterRange { vgpr: Reg::vector(highest as u8, 1), declared };
        facts.finding(breach).doubted((highest < encoded).then_some(Doubt::WithinLastBlock))
    })
}

fn release_is_last(program: &Program, facts: &Facts) -> Option<Finding> {
    let next = program.following(facts.index()).filter(|_| facts.releases_vgprs())?;
    let is_last = program.code[next].instruction.opcode.class() == Class::End;
    (!is_last).then(|| facts.finding(Breach::DeallocNotLast).with_other(next))
}

fn clause(program: &Program, facts: &Facts) -> Option<Finding> {
    let length = (facts.opcode() == Opcode::s_clause).then_some((facts.instruction.imm & 63) as usize + 1)?;
    let mut members = program.code.iter().enumerate().skip(facts.index() + 1).take(length);
    let (intruder, statement) = members.find(|(_, statement)| {
        let class = statement.instruction.opcode.class();
        class.is_salu() || matches!(class, Class::Branch | Class::Message)
    })?;
    let breach = Breach::Clause { length, intruder: statement.instruction.opcode };
    Some(facts.finding(breach).with_other(intruder).doubted(Some(Doubt::NoKnownEffect)))
}

fn mad_overlap(_: &Program, facts: &Facts) -> Option<Finding> {
    let is_wide_mad = matches!(facts.opcode(), Opcode::v_mad_u64_u32 | Opcode::v_mad_i64_i32);
    let result = facts.instruction.dst.reg().filter(|_| is_wide_mad && facts.target.has_hazard(Hazard::MAD_OVERLAP))?;
    let factor =
        facts.instruction.src[..2].iter().filter_map(|source| source.reg()).find(|reg| reg.overlaps(result))?;
    Some(facts.finding(Breach::MadOverlap { result, factor }).doubted(Some(Doubt::TriggerUnknown)))
}

fn scalar_offset(_: &Program, facts: &Facts) -> Option<Finding> {
    let is_negative = facts.class == Class::ScalarLoad && facts.instruction.imm < 0 && !facts.has_register_offset();
    is_negative.then(|| facts.finding(Breach::NegativeScalarOffset))
}
