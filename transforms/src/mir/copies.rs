//! Expands copies between physical registers into moves, as LLVM's `copyPhysReg` does.

use wavesim_isa::{File, Reg};
use wavesim_llvm::mir::{Function, Inst, Operand, Problem, Pseudo, RegOperand, Register, Span};

use super::build::{op, read};

/// The real instructions for a `COPY` or a 64-bit move.
pub fn expand(function: &Function, inst: &Inst) -> Result<Vec<Inst>, Problem> {
    let (to, line) = (inst.reg(0), inst.line);
    let from = match &inst.operands[1] {
        Operand::Reg(from) if inst.is(Pseudo::Copy) && (from.is_undef() || from.same_place(&to)) => {
            return Ok(Vec::new());
        }
        Operand::Reg(from) => *from,
        Operand::Imm(value) if function.span(&to).count == 4 => return Ok(constant(function, to, *value, line)),
        _ => return Err(Problem::Unsupported(format!("`{}` with these operands", inst.name))),
    };
    let (zero, lanes) = (|| Operand::Imm(0), (function.span(&to).count, function.span(&from).count));
    Ok(match (to.register, from.register, function.file(&to), function.file(&from)) {
        (Register::Scc, _, _, File::Scalar) if lanes.1 <= 4 => {
            vec![Inst::new(&format!("S_CMP_LG_U{}", 16 * lanes.1), [read(from), zero()], line)]
        }
        (_, Register::Scc, File::Scalar, _) if lanes.0 <= 4 => {
            vec![op(&format!("S_CSELECT_B{}", 16 * lanes.0), to, [Operand::Imm(1), zero()], line)]
        }
        (.., File::Scalar, File::Vector) => return Err(Problem::Invalid("a VGPR cannot be copied to an SGPR".into())),
        (.., File::Vector, _) if matches!(lanes, (1, 1 | 2) | (2, 1)) => {
            let half = |reg: RegOperand| {
                if function.file(&reg) == File::Vector { function.part(reg, Span::LO16) } else { reg }
            };
            let (to, from) = (half(to), half(from));
            (!to.same_place(&from))
                .then(|| op("V_MOV_B16_t16_e64", to, [zero(), read(from), zero()], line))
                .into_iter()
                .collect()
        }
        _ if lanes.0 != lanes.1 => {
            let (to, from) = (16 * u32::from(lanes.0), 16 * u32::from(lanes.1));
            return Err(Problem::Invalid(format!("{from} bits cannot be copied to {to}")));
        }
        _ => moves(function, to, from, line),
    })
}

/// Copies a tuple one dword at a time, or two at a time between aligned SGPRs.
fn moves(function: &Function, to: RegOperand, from: RegOperand, line: u32) -> Vec<Inst> {
    let dwords = function.span(&to).count / 2;
    let first = |reg: RegOperand| reg.register.physical().map_or(0, |reg: Reg| reg.first);
    let (name, step) = match function.file(&to) {
        File::Vector => ("V_MOV_B32_e32", 1),
        File::Scalar if (dwords | first(to) | first(from)).is_multiple_of(2) => ("S_MOV_B64", 2),
        File::Scalar => ("S_MOV_B32", 1),
    };
    let piece = |dword| Span::dwords(dword, step);
    let one = |dword| op(name, function.part(to, piece(dword)), [read(function.part(from, piece(dword)))], line);
    let mut moves: Vec<Inst> = (0..dwords).step_by(step.into()).map(one).collect();
    // Where the two overlap, a dword must be read before it is overwritten.
    if function.file(&to) == function.file(&from) && first(to) > first(from) {
        moves.reverse();
    }
    moves
}

/// Moves a 64-bit constant. One instruction is enough only for an SGPR pair and a value that an inline constant or a
/// 32-bit literal can supply.
fn constant(function: &Function, to: RegOperand, value: i64, line: u32) -> Vec<Inst> {
    let scalar = function.file(&to) == File::Scalar;
    if scalar && (-16..=u32::MAX.into()).contains(&value) {
        return vec![op("S_MOV_B64", to, [Operand::Imm(value)], line)];
    }
    let name = if scalar { "S_MOV_B32" } else { "V_MOV_B32_e32" };
    let half = |dword: u8| {
        op(name, function.part(to, Span::dwords(dword, 1)), [Operand::Imm((value >> (32 * dword)) as i32 as i64)], line)
    };
    vec![half(0), half(1)]
}
