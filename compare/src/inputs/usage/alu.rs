//! The edges that an arithmetic instruction adds to the graph.

use wavesim_isa::{Class, Family, Flags, Format, Instruction, Opcode, Operand, Part, Reg, Type, WaveSize};

use super::graph::{Cell, Graph};
use super::nodes::Node;
use super::uses::{Uses, Via};

/// An instruction's writes. They take effect only after it has read all its operands, as a VOPD pair requires.
pub(super) type Writes = Vec<(Cell, Node)>;

impl Graph {
    pub(super) fn add(&mut self, instruction: &Instruction, wave: WaveSize, ends_loop: bool) {
        let mut writes = Writes::new();
        for op in instruction.operations() {
            match op.opcode.class() {
                Class::Branch if ends_loop => self.add_loop_exit(&op, wave),
                Class::LdsPermute => self.add_permute(&op, &mut writes),
                class if class.is_memory() => self.add_access(&op, &mut writes),
                class if class.is_valu() || class.is_salu() => self.add_alu(&op, &mut writes),
                _ => {}
            }
        }
        writes.into_iter().for_each(|(cell, node)| self.write(cell, node));
    }

    /// The words of an operand. A constant has none.
    pub(super) fn words(&mut self, operand: Operand) -> Vec<Node> {
        let Some(reg) = operand.reg().filter(|reg| !reg.is_null()) else { return Vec::new() };
        (0..reg.dwords.into()).map(|dword| self.read(Cell::of(reg, dword))).collect()
    }

    /// New values for the words of a destination.
    pub(super) fn results(&mut self, operand: Operand, writes: &mut Writes) -> Vec<Node> {
        let Some(reg) = operand.reg().filter(|reg| !reg.is_null()) else { return Vec::new() };
        let results: Vec<Node> = (0..reg.dwords).map(|_| self.node()).collect();
        if reg.part == Part::Whole {
            writes.extend(results.iter().enumerate().map(|(dword, &node)| (Cell::of(reg, dword), node)));
        } else {
            let (old, whole) = (self.read(Cell::of(reg, 0)), self.node());
            self.edge(old, whole, Via::Halves);
            self.edge(results[0], whole, Via::Halves);
            writes.push((Cell::of(reg, 0), whole));
        }
        results
    }

    pub(super) fn constant(&mut self, operand: Operand, ty: Type) -> Option<u32> {
        match operand.reg() {
            Some(reg) if reg.is_null() => Some(0),
            Some(reg) => {
                let node = self.read(Cell::of(reg, 0));
                self.values[node].constant
            }
            None => operand.constant(ty).map(|bits| if ty == Type::F64 { bits >> 32 } else { bits } as u32),
        }
    }

    fn add_loop_exit(&mut self, op: &Instruction, wave: WaveSize) {
        let masks = op.read_regs(wave).map(|reg| Cell::of(reg, 0));
        for cell in masks.chain(op.opcode.has(Flags::READS_SCC).then_some(Cell::Scc)) {
            let node = self.read(cell);
            self.values[node].uses |= Uses::LOOP;
        }
    }

    fn add_permute(&mut self, op: &Instruction, writes: &mut Writes) {
        let swizzles = op.opcode == Opcode::ds_swizzle_b32;
        let data = self.words(op.src[if swizzles { Instruction::ADDRESS } else { Instruction::DATA }]);
        for (from, to) in data.into_iter().zip(self.results(op.dst, writes)) {
            self.edge(from, to, Via::Copy);
        }
    }

    fn add_alu(&mut self, op: &Instruction, writes: &mut Writes) {
        let info = op.opcode.info();
        let type_of = |slot: usize| info.src.get(slot).copied().unwrap_or(Type::B32);
        let mut constants: [Option<u32>; 3] = std::array::from_fn(|slot| self.constant(op.src[slot], type_of(slot)));
        if info.format == Format::Sopk {
            constants[1] = Some(op.sopk_constant() as u32);
        }
        let results = self.results(op.dst, writes);
        let conditions = self.conditions(op, writes);
        let mut operands = [op.src[0], op.src[1], op.src[2], Operand::None];
        if op.opcode.has(Flags::READS_DST) {
            operands[3] = op.dst;
        }
        for (slot, operand) in operands.into_iter().enumerate() {
            let ty = if slot == 3 { info.dst.unwrap_or(Type::B32) } else { type_of(slot) };
            let ty = matrix_or_mixed(op, slot, ty);
            let role = role(op, slot, ty, constants);
            for (dword, word) in self.words(operand).into_iter().enumerate() {
                self.values[word].uses |= direct_uses(op, slot, ty, dword, constants);
                if role == Via::Compare || op.opcode.is_compare() || is_clamp(op) {
                    self.compared
                        .extend(constants.into_iter().flatten().filter(|_| dword == 0).map(|with| (word, with)));
                }
                if is_exec(operand) {
                    continue;
                }
                // Only a shift or a product moves bits from one word of a 64-bit value to the other.
                let crosses = matches!(role, Via::Scale | Via::Compare | Via::Float);
                for (at, &result) in results.iter().enumerate() {
                    if at == dword || crosses && (at > dword || role != Via::Scale) && results.len() <= 2 {
                        self.edge(word, result, role);
                    }
                }
                let decides = if role == Via::Float { Via::Float } else { Via::Compare };
                conditions.iter().for_each(|&condition| self.edge(word, condition, decides));
            }
        }
        let made = matrix_or_mixed(op, 2, info.dst.unwrap_or(Type::B32));
        let made = if op.opcode == Opcode::v_pack_b32_f16 || info.src.first() == Some(&Type::Mixed) {
            if op.opcode == Opcode::v_fma_mix_f32 { Type::F32 } else { Type::F16 }
        } else {
            made
        };
        for (dword, &result) in results.iter().enumerate() {
            self.values[result].float_types = Uses::of_float(made, dword);
        }
        self.add_special(op, constants, &results, writes);
    }

    /// The values of SCC, a carry and EXEC that an instruction writes.
    fn conditions(&mut self, op: &Instruction, writes: &mut Writes) -> Vec<Node> {
        let mut conditions = self.results(op.carry_out, writes);
        for (flag, cell) in [(Flags::WRITES_SCC, Cell::Scc), (Flags::WRITES_EXEC, Cell::Scalar(Reg::EXEC))] {
            if op.opcode.has(flag) {
                conditions.push(self.node());
                writes.extend(conditions.last().map(|&node| (cell, node)));
            }
        }
        conditions
    }

    /// Records constants, SGPR spills to VGPR lanes, and the dependence of `s_cselect` on SCC.
    fn add_special(&mut self, op: &Instruction, constants: [Option<u32>; 3], results: &[Node], writes: &mut Writes) {
        use Opcode::*;
        let Some(&result) = results.first() else { return };
        let lane = |operand: Operand| Some(Cell::Lane(operand.vgpr()?.first, constants[1]?));
        match op.opcode {
            s_mov_b32 | s_mov_b64 | v_mov_b32 => self.values[result].constant = constants[0],
            s_movk_i32 => self.values[result].constant = constants[1],
            v_writelane_b32 => writes.extend(lane(op.dst).zip(self.words(op.src[0]).first().copied())),
            v_readlane_b32 => {
                if let Some(spilled) = lane(op.src[0]).map(|cell| self.read(cell)) {
                    self.edge(spilled, result, Via::Copy);
                }
            }
            s_cselect_b32 | s_cselect_b64 => {
                let scc = self.read(Cell::Scc);
                self.edge(scc, result, Via::Compare);
            }
            _ => {}
        }
    }
}

fn is_exec(operand: Operand) -> bool {
    operand.reg().is_some_and(|reg| reg.overlaps(Reg::scalar(Reg::EXEC, 2)))
}

fn is_clamp(op: &Instruction) -> bool {
    op.opcode.family() == Family::MinMax && op.opcode.format() != Format::Vop3p
}

/// The real float type of an operand of WMMA or `v_fma_mix`, for which the opcode table has a placeholder.
fn matrix_or_mixed(op: &Instruction, slot: usize, ty: Type) -> Type {
    match (ty, op.opcode.family()) {
        (Type::Mixed, _) if op.mods.op_sel_hi >> slot & 1 == 1 => Type::F16,
        (Type::Mixed, _) => Type::F32,
        (Type::Acc, Family::Matrix(_, sums)) => sums,
        (_, Family::Matrix(factors, _)) => factors,
        _ => ty,
    }
}

/// How operand `slot` goes into the result. Slot 3 is the old destination.
fn role(op: &Instruction, slot: usize, ty: Type, constants: [Option<u32>; 3]) -> Via {
    use Opcode::*;
    let other = constants[usize::from(slot == 0)];
    let plus = |sign: i32| other.map_or(Via::Sum, |constant| Via::Plus((constant as i32).wrapping_mul(sign)));
    let is_float = |ty| !Uses::of_float(ty, 0).is_empty();
    let right_shift = |by: Option<u32>| match by {
        Some(16) => Via::Halves,
        Some(17..) => Via::Bound,
        _ => Via::Scale,
    };
    match (op.opcode, slot) {
        _ if is_float(ty) || op.opcode.info().dst.is_some_and(is_float) => Via::Float,
        _ if ty == Type::Mask || op.opcode.is_compare() => Via::Compare,
        (v_readlane_b32 | v_writelane_b32, 1) | (v_permlane16_b32 | v_permlanex16_b32, 1 | 2) => Via::Bound,
        (v_writelane_b32, _) => Via::Compare,
        (s_mov_b32 | s_mov_b64 | s_cmov_b32 | s_cmov_b64 | s_cselect_b32 | s_cselect_b64, _) => Via::Copy,
        (v_mov_b32 | v_mov_b16 | v_cndmask_b32 | v_cndmask_b16 | v_readfirstlane_b32 | v_readlane_b32, _) => Via::Copy,
        (v_permlane16_b32 | v_permlanex16_b32 | v_permlane64_b32, _) => Via::Copy,
        (s_add_u32 | s_add_i32 | s_addc_u32 | s_addk_i32, _) => plus(1),
        (v_add_nc_u32 | v_add_nc_i32 | v_add_co_u32 | v_add_co_ci_u32 | v_add_nc_u16, _) => plus(1),
        (s_sub_u32 | s_sub_i32 | s_subb_u32 | v_sub_nc_u32 | v_sub_co_u32 | v_sub_co_ci_u32, 0) => plus(-1),
        (v_subrev_nc_u32 | v_subrev_co_u32 | v_subrev_co_ci_u32, 1) => plus(-1),
        (v_add3_u32 | v_or3_b32, _) => Via::Sum,
        (v_lshl_add_u32 | v_mad_u32_u24 | v_mad_i32_i24 | v_mad_u64_u32 | v_mad_i64_i32 | v_xad_u32, 2) => Via::Sum,
        (s_lshl1_add_u32 | s_lshl2_add_u32 | s_lshl3_add_u32 | s_lshl4_add_u32, 1) => Via::Sum,
        // This mask clears the stride field that shares a descriptor's word with the high bits of its base.
        (s_and_b32, _) if other == Some(0xffff) => Via::Logic,
        (s_and_b32 | v_and_b32 | v_and_or_b32, 0 | 1) => match other {
            Some(0xffff | 0xffff_0000) => Via::Halves,
            Some(..0xffff) => Via::Bound,
            _ => Via::Logic,
        },
        (s_or_b32 | s_or_b64 | s_and_b64 | s_xor_b32 | s_bitset0_b32 | s_bitset1_b32, _) => Via::Logic,
        (v_or_b32 | v_xor_b32 | v_bfi_b32 | v_and_b16 | v_or_b16 | v_xor_b16, _) => Via::Logic,
        (v_and_or_b32 | v_lshl_or_b32, 2) => Via::Logic,
        (v_lshlrev_b32, 1) | (s_lshl_b32 | v_lshl_or_b32, 0) if other == Some(16) => Via::Halves,
        (v_lshrrev_b32, 1) | (s_lshr_b32, 0) => right_shift(other),
        (v_perm_b32 | v_alignbit_b32 | s_pack_ll_b32_b16 | s_pack_lh_b32_b16 | s_pack_hh_b32_b16, _) => Via::Halves,
        (v_bfe_u32 | s_bfe_u32 | v_bcnt_u32_b32 | v_mbcnt_lo_u32_b32 | v_mbcnt_hi_u32_b32, 0) => Via::Bound,
        (v_min_u32 | s_min_u32, _) if other.is_some() => Via::Bound,
        _ => Via::Scale,
    }
}

/// The uses of a word of an operand that the instruction shows by itself, before any propagation.
fn direct_uses(op: &Instruction, slot: usize, ty: Type, dword: usize, constants: [Option<u32>; 3]) -> Uses {
    use Opcode::*;
    let mut uses = Uses::of_float(ty, dword);
    uses.set(Uses::DIVISOR, op.opcode == v_rcp_iflag_f32);
    if !uses.is_empty() {
        return uses;
    }
    // Most opcodes with a `B64` operand treat its two words alike. These take it as one number.
    let is_number = matches!(op.opcode.family(), Family::Compare(_))
        || matches!(op.opcode, s_bfe_u64 | s_clz_i32_u64 | s_lshl_b64 | v_lshlrev_b64 | v_mad_u64_u32)
        || matches!(op.opcode, v_qsad_pk_u16_u8 | v_mqsad_pk_u16_u8 | v_mqsad_u32_u8);
    let wide = ty == Type::I64 || ty == Type::B64 && is_number;
    let amount = match op.opcode {
        v_lshlrev_b32 | v_lshrrev_b32 | v_ashrrev_i32 | v_lshlrev_b64 | v_lshrrev_b64 | v_ashrrev_i64 => slot == 0,
        s_lshl_b32 | s_lshr_b32 | s_ashr_i32 | s_lshl_b64 | s_lshr_b64 | s_ashr_i64 => slot == 1,
        v_lshl_add_u32 | v_lshl_or_b32 => slot == 1,
        v_bfe_u32 | v_bfe_i32 => slot > 0,
        _ => false,
    };
    let carries = matches!(op.opcode, s_addc_u32 | s_subb_u32) && slot < 2;
    uses.set(Uses::LANE_MASK, ty == Type::Mask || op.opcode.has(Flags::WRITES_EXEC) && !op.opcode.is_compare());
    uses.set(Uses::LANE_MASK, uses.contains(Uses::LANE_MASK) || is_exec(op.dst));
    uses.set(Uses::GUARD, (op.opcode.is_compare() || is_clamp(op)) && constants[usize::from(slot == 0)].is_none());
    uses.set(Uses::UPPER, wide && dword == 1 || carries);
    uses.set(Uses::SIGNED, op.opcode.has(Flags::SIGNED) && !amount && (!wide || dword == 1));
    uses.set(Uses::SHIFT, amount);
    uses
}
