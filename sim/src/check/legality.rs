//! The rules that an instruction breaks wherever control comes from.

use wavesim_isa::{Class, File, Flags, Opcode, Operand, Program, Reg};

use super::facts::Facts;
use super::{Finding, Rule, addresses};

pub fn check(program: &Program, facts: &Facts) -> impl Iterator<Item = Finding> + use<> {
    let rules = [dual_issue, scalar_operands, register_range, release_is_last, clause, mad_overlap, scalar_offset];
    rules.map(|rule| rule(program, facts)).into_iter().flatten()
}

fn dual_issue(program: &Program, facts: &Facts) -> Option<Finding> {
    let violation = facts.instruction.dual_violation(program.wave_size)?;
    Some(Finding::error(Rule::Vopd, facts.index(), violation.to_string()).with_cure("issue the two halves separately"))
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
    (count > limit).then(|| {
        let message = format!("the instruction reads {count} scalar values, and the limit is {limit}");
        Finding::error(Rule::ScalarOperands, facts.index(), message).with_cure("move one of them to a VGPR first")
    })
}

fn register_range(program: &Program, facts: &Facts) -> Option<Finding> {
    let declared = program.descriptor.as_ref()?.vgprs.max(1);
    let highest = u32::from((facts.reads | facts.writes).vgprs().last()?);
    let encoded = declared.next_multiple_of(8 / program.wave_size.halves() as u32);
    (highest >= declared).then(|| {
        let message = format!("v{highest} is beyond the {declared} VGPRs that the descriptor asks for");
        Finding::error(Rule::RegisterRange, facts.index(), message)
            .with_cure(format!("raise .amdhsa_next_free_vgpr to at least {}", highest + 1))
            .doubted((highest < encoded).then_some("the descriptor's encoding rounds the count up past it"))
    })
}

fn release_is_last(program: &Program, facts: &Facts) -> Option<Finding> {
    let next = program.following(facts.index()).filter(|_| facts.releases_vgprs())?;
    (program.code[next].instruction.opcode.class() != Class::End).then(|| {
        Finding::error(Rule::DeallocNotLast, facts.index(), "only s_endpgm may follow MSG_DEALLOC_VGPRS".to_owned())
            .with_other(next, "follows it")
            .with_cure("move the message and its s_nop to just before s_endpgm")
    })
}

fn clause(program: &Program, facts: &Facts) -> Option<Finding> {
    let length = (facts.opcode() == Opcode::s_clause).then_some((facts.instruction.imm & 63) as usize + 1)?;
    let mut members = program.code.iter().enumerate().skip(facts.index() + 1).take(length);
    let (intruder, statement) = members.find(|(_, statement)| {
        matches!(statement.instruction.opcode.class(), Class::Salu | Class::SaluMul | Class::Branch | Class::Message)
    })?;
    let message = format!("the clause of {length} instructions takes in {}", statement.instruction.opcode.name());
    let finding = Finding::error(Rule::Clause, facts.index(), message)
        .with_other(intruder, "may not be in a clause")
        .with_cure("shorten or remove the s_clause");
    Some(finding.doubted(Some("a clause is not known to change any result")))
}

fn mad_overlap(_: &Program, facts: &Facts) -> Option<Finding> {
    let is_wide_mad = matches!(facts.opcode(), Opcode::v_mad_u64_u32 | Opcode::v_mad_i64_i32);
    let result = facts.instruction.dst.reg().filter(|_| is_wide_mad)?;
    let factor =
        facts.instruction.src[..2].iter().filter_map(|source| source.reg()).find(|reg| reg.overlaps(result))?;
    let finding =
        Finding::error(Rule::MadOverlap, facts.index(), format!("the result {result} overlaps the factor {factor}"));
    let doubt = "LLVM avoids this for a hardware fault, whose exact trigger is not public";
    Some(finding.with_cure("give the result registers of its own").doubted(Some(doubt)))
}

fn scalar_offset(_: &Program, facts: &Facts) -> Option<Finding> {
    let is_negative = facts.class == Class::ScalarLoad && facts.instruction.imm < 0 && !facts.has_register_offset();
    is_negative.then(|| addresses::negative_scalar_offset(facts))
}
