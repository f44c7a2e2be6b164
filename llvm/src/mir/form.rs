//! The operand list of each LLVM opcode.
//!
//! In MIR, modifiers such as `clamp` and `op_sel` are positional operands, and which of them an opcode has is decided
//! in TableGen. The rules here derive the same list from the opcode's row in our table and from the suffixes of its
//! LLVM name, which saves a table of several thousand opcodes.

use wavesim_isa::{Class, Family, Flags, Format, Instruction, Opcode, Type};

use super::names::{self, Variant};

/// The meaning of one explicit operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Dst,
    CarryOut,
    /// The other register of a swap, which is written too.
    SwappedDst,
    /// The destination of an indexed move, which LLVM lists as a source.
    IndexedDst,
    /// A source, which goes in this slot of [`Instruction::src`].
    Src(usize),
    /// The `srcN_modifiers` of the source in this slot: negation, absolute value and the choice of half.
    Modifiers(usize),
    /// A source that is tied to the result at this operand position, so that both get the same register.
    Tied(usize),
    /// The data of a buffer atomic, which is read from the register that gets the result.
    TiedData,
    Clamp,
    Omod,
    /// An operand that is not encoded, because it repeats the source modifiers or only informs the compiler.
    Unused,
    /// The offset of a memory instruction, or the 16-bit immediate of a scalar one.
    Imm,
    /// The second offset of a two-address LDS instruction.
    Offset1,
    Gds,
    /// The cache policy bits (`cpol`).
    Cache,
    BufferFormat,
    /// The block that a branch goes to.
    Target,
    /// One of `dpp_ctrl`, `row_mask`, `bank_mask` and `bound_ctrl`, numbered in that order.
    Dpp(usize),
    /// The result of the Y half of a dual-issue (VOPD) pair.
    DualDst,
    /// A source of the Y half of a dual-issue pair.
    DualSrc(usize),
}

impl Field {
    pub fn is_def(self) -> bool {
        matches!(self, Field::Dst | Field::CarryOut | Field::SwappedDst | Field::DualDst)
    }
}

/// An LLVM opcode that stands for one machine instruction, with the meaning of each of its explicit operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub opcode: Opcode,
    /// The Y half of a dual-issue pair.
    pub dual: Option<Opcode>,
    pub fields: Vec<Field>,
    pub(super) variant: Variant,
}

impl Form {
    pub(super) fn parse(name: &str) -> Option<Form> {
        if let Some(pair) = name.strip_prefix("V_DUAL_") {
            return Self::pair(pair);
        }
        let (opcode, variant) = names::resolve(names::alias(name))?;
        let fields = match opcode.format() {
            _ if opcode.class() == Class::Graphics || opcode.is_split_wait() => return None,
            Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Sopk | Format::Sopp => scalar(opcode),
            Format::Vop1 | Format::Vop2 | Format::Vopc | Format::Vop3 | Format::Vop3p => {
                Vector { opcode, variant }.fields()?
            }
            _ => memory(opcode, variant)?,
        };
        Some(Form { opcode, dual: None, fields, variant })
    }

    /// Parses the name of a dual-issue opcode after its `V_DUAL_`, such as `MOV_B32_e32_X_ADD_F32_e32_gfx11`.
    fn pair(name: &str) -> Option<Form> {
        let (x, y) = name.strip_suffix("_gfx11")?.split_once("_X_")?;
        let half = |name: &str| Some(names::resolve(&format!("V_{name}"))?.0).filter(|op| op.class().is_valu());
        let (x, y) = (half(x)?, half(y)?);
        let mut fields = vec![Field::Dst, Field::DualDst];
        for (at, (opcode, src)) in [(x, Field::Src as fn(_) -> _), (y, Field::DualSrc)].into_iter().enumerate() {
            fields.extend(explicit_sources(opcode).map(src));
            fields.extend(opcode.has(Flags::READS_DST).then_some(Field::Tied(at)));
        }
        Some(Form { opcode: x, dual: Some(y), fields, variant: Variant::E32 })
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|&other| other == field)
    }

    /// Each source that must share the register of a destination, as positions `(source, destination)`.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> {
        self.fields.iter().enumerate().filter_map(|(at, field)| match *field {
            Field::Tied(def) => Some((at, def)),
            Field::TiedData => Some((at, 0)),
            Field::Src(2) if self.variant.contains(Variant::TWO_ADDRESS) => Some((at, 0)),
            _ => None,
        })
    }

    /// Whether the destination is early-clobber: it may not share a register with a source that is not tied to it.
    pub(super) fn clobbers_early(&self) -> bool {
        use Opcode::*;
        let by_opcode = matches!(
            self.opcode,
            v_mad_u64_u32 | v_mad_i64_i32 | v_qsad_pk_u16_u8 | v_mqsad_pk_u16_u8 | v_mqsad_u32_u8
        );
        by_opcode || self.variant.intersects(Variant::EARLY_CLOBBER | Variant::TWO_ADDRESS)
    }

    /// Whether this is a `_soft` wait, which the memory legalizer adds and which LLVM's wait insertion may weaken or
    /// drop.
    pub fn is_soft_wait(&self) -> bool {
        self.variant.contains(Variant::SOFT)
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self.opcode.class(), Class::Branch | Class::End) || self.variant.contains(Variant::TERMINATOR)
    }

    /// Whether the lane mask operands are an implicit VCC, as they are in the 32-bit encodings.
    pub(super) fn implies_vcc(&self) -> bool {
        matches!(self.opcode.format(), Format::Vop2 | Format::Vopc) && !self.variant.contains(Variant::E64)
    }
}

fn explicit_sources(opcode: Opcode) -> impl Iterator<Item = usize> {
    opcode.info().src.iter().enumerate().filter(|(_, ty)| **ty != Type::Mask).map(|(at, _)| at)
}

/// The operands of a scalar ALU or program control opcode.
fn scalar(opcode: Opcode) -> Vec<Field> {
    use Opcode::*;
    let info = opcode.info();
    let dst = if matches!(opcode, s_movreld_b32 | s_movreld_b64) { Field::IndexedDst } else { Field::Dst };
    let mut fields: Vec<Field> = info.dst.map(|_| dst).into_iter().collect();
    fields.extend((0..info.src.len()).map(Field::Src));
    if opcode.has(Flags::READS_DST) && !opcode.has(Flags::READS_SCC) {
        fields.push(Field::Tied(0));
    }
    match opcode {
        s_barrier
        | s_wakeup
        | s_icache_inv
        | s_ttracedata
        | s_code_end
        | s_wait_idle
        | s_endpgm_saved
        | s_endpgm_ordered_ps_done => {}
        s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 => fields.push(Field::Imm),
        _ if !matches!(info.format, Format::Sopk | Format::Sopp) => {}
        _ if info.class == Class::Branch => fields.push(Field::Target),
        _ => fields.push(Field::Imm),
    }
    fields
}

/// The operands of a memory opcode, or `None` if LLVM has no such variant of it.
fn memory(opcode: Opcode, variant: Variant) -> Option<Vec<Field>> {
    let (info, has) = (opcode.info(), |wanted| variant.intersects(wanted));
    if info.class == Class::CacheControl {
        return (!matches!(opcode, Opcode::s_atc_probe | Opcode::s_atc_probe_buffer)).then(Vec::new);
    }
    let writes = info.dst.is_some() && (info.class != Class::VmemAtomic || has(Variant::RETURNS));
    let dst = (writes, Field::Dst);
    let data = (!info.src.is_empty(), Field::Src(Instruction::DATA));
    let address = |present| (present && !opcode.has(Flags::NO_ADDRESS), Field::Src(Instruction::ADDRESS));
    let base = |present| (present, Field::Src(Instruction::BASE));
    let soffset = |present| (present, Field::Src(Instruction::SOFFSET));
    let (offset, cache) = ((true, Field::Imm), (true, Field::Cache));
    let keeps_half = matches!(info.dst, Some(Type::Lo16 | Type::Hi16)) && !has(Variant::TRUE16);
    let tied = (keeps_half && !matches!(info.family, Family::Formatted(_)), Field::Tied(0));
    let saddr = has(Variant::SADDR);
    let fields: &[(bool, Field)] = match info.format {
        Format::Smem if has(Variant::SOFFSET | Variant::IMMEDIATE) => {
            &[dst, base(true), soffset(has(Variant::SOFFSET)), (has(Variant::IMMEDIATE), Field::Imm), cache]
        }
        Format::Ds if opcode == Opcode::ds_nop => &[],
        Format::Ds => &[
            dst,
            address(true),
            data,
            (info.src.len() == 2, Field::Src(Instruction::DATA1)),
            offset,
            (opcode.has(Flags::TWO_ADDRESSES), Field::Offset1),
            (!matches!(opcode, Opcode::ds_permute_b32 | Opcode::ds_bpermute_b32), Field::Gds),
            tied,
        ],
        Format::Flat if saddr => return None,
        Format::Flat | Format::Global if data.0 => &[dst, address(true), data, base(saddr), offset, cache],
        Format::Flat | Format::Global => &[dst, base(saddr), address(true), offset, cache, tied],
        Format::Scratch => {
            let vaddr = has(Variant::VADDR) || !has(Variant::SADDR | Variant::NO_ADDRESS);
            &[dst, data, address(vaddr), base(saddr), offset, cache, tied]
        }
        Format::Mubuf | Format::Mtbuf if has(Variant::OFFEN | Variant::IDXEN | Variant::NO_ADDRESS) => &[
            dst,
            (data.0, if writes { Field::TiedData } else { data.1 }),
            address(!has(Variant::NO_ADDRESS)),
            base(true),
            soffset(true),
            offset,
            (info.format == Format::Mtbuf, Field::BufferFormat),
            cache,
            (info.class != Class::VmemAtomic, Field::Unused),
            tied,
        ],
        _ => return None,
    };
    Some(fields.iter().filter(|(present, _)| *present).map(|&(_, field)| field).collect())
}

/// A vector ALU opcode in one of its variants.
struct Vector {
    opcode: Opcode,
    variant: Variant,
}

impl Vector {
    fn fields(&self) -> Option<Vec<Field>> {
        use Opcode::*;
        let mut fields = match self.opcode {
            v_swap_b32 | v_swap_b16 => vec![Field::Dst, Field::SwappedDst, Field::Tied(1), Field::Tied(0)],
            v_swaprel_b32 | v_pk_fmac_f16 => return None,
            v_permlane64_b32 if !self.variant.is_empty() => return None,
            _ if self.opcode.format() == Format::Vop3p => self.packed(),
            _ if self.variant.contains(Variant::E64) => self.long(),
            v_readlane_b32 | v_writelane_b32 => self.short(),
            _ if self.opcode.format() == Format::Vop3 => return None,
            _ if self.variant.intersects(Variant::E32 | Variant::DPP) || self.opcode.has(Flags::SHORT_ONLY) => {
                self.short()
            }
            _ => return None,
        };
        if self.variant.contains(Variant::DPP) {
            fields.extend((0..4).map(Field::Dpp));
        }
        Some(fields)
    }

    fn is(&self, family: Family) -> bool {
        self.opcode.family() == family
    }

    fn float_source(&self) -> bool {
        self.opcode.info().src.iter().copied().any(Type::is_float)
    }

    fn true16(&self) -> bool {
        self.variant.contains(Variant::TRUE16)
    }

    fn destination(&self) -> Option<Field> {
        let indexed = matches!(self.opcode, Opcode::v_movreld_b32 | Opcode::v_movrelsd_b32 | Opcode::v_movrelsd_2_b32);
        self.opcode.info().dst.map(|_| if indexed { Field::IndexedDst } else { Field::Dst })
    }

    /// The `old` operand of a DPP instruction, whose value remains in the lanes that are not written.
    fn old(&self, already_tied: bool) -> Option<Field> {
        let present = self.variant.contains(Variant::DPP) && self.opcode.format() != Format::Vopc;
        present.then_some(if already_tied { Field::Unused } else { Field::Tied(0) })
    }

    fn sources(&self, slots: impl Iterator<Item = usize>, modifiers: bool) -> impl Iterator<Item = Field> {
        let types = self.opcode.info().src;
        let class_test = self.is(Family::ClassTest) && !self.opcode.has(Flags::WRITES_EXEC) && !types[0].is_16_bit();
        slots.flat_map(move |at| {
            let modified = modifiers && types[at] != Type::Mask && !(class_test && at == 1);
            modified.then_some(Field::Modifiers(at)).into_iter().chain([Field::Src(at)])
        })
    }

    /// The operands of the 32-bit (`_e32`) and DPP variants.
    fn short(&self) -> Vec<Field> {
        let accumulates = self.opcode.has(Flags::READS_DST);
        let modifiers = self.float_source() || self.true16() || self.is(Family::Select);
        let mut fields: Vec<Field> = self.destination().into_iter().collect();
        if self.opcode.format() == Format::Vopc {
            fields.clear();
        }
        fields.extend(self.old(false).filter(|_| !accumulates));
        fields.extend(self.sources(explicit_sources(self.opcode), modifiers && self.variant.contains(Variant::DPP)));
        fields.extend(accumulates.then_some(Field::Tied(0)));
        fields
    }

    /// Whether even the fake16 variant has an `op_sel` operand. That holds for the 16-bit opcodes that never had a
    /// 32-bit encoding.
    fn selects_halves(&self) -> bool {
        let info = self.opcode.info();
        let always_long = info.src.len() == 3 || self.float_source() || self.opcode.has(Flags::INTEGER_CLAMP);
        info.format == Format::Vop3
            && info.src.iter().any(|ty| ty.is_16_bit())
            && always_long
            && !self.is(Family::Select)
    }

    /// The operands of the VOP3 (`_e64`) variant.
    fn long(&self) -> Vec<Field> {
        let info = self.opcode.info();
        let permutes = self.is(Family::PermuteLanes);
        let accumulates = self.opcode.has(Flags::READS_DST);
        let op_sel = self.true16() || self.selects_halves() || permutes;
        let modifiers = op_sel || self.float_source() || self.is(Family::Select);
        let float_result = info.dst.is_some_and(Type::is_float);
        let saturates = self.opcode.has(Flags::CARRY_OUT | Flags::INTEGER_CLAMP);
        let plain = self.is(Family::Dot) || self.is(Family::ClassTest);
        let clamp = !plain && (self.float_source() || float_result || saturates || self.selects_halves());
        let converts = info.format == Format::Vop1
            && self.float_source()
            && !matches!(
                self.opcode,
                Opcode::v_cvt_floor_i32_f32 | Opcode::v_cvt_nearest_i32_f32 | Opcode::v_frexp_exp_i32_f32
            );

        let mut fields: Vec<Field> = self.destination().into_iter().collect();
        fields.extend(self.opcode.has(Flags::CARRY_OUT).then_some(Field::CarryOut));
        fields.extend(self.old(accumulates));
        fields.extend(self.sources(0..info.src.len(), modifiers));
        let optional = [
            (accumulates && !permutes, Field::Unused),
            (accumulates, Field::Tied(0)),
            (clamp, Field::Clamp),
            (!plain && (float_result || converts), Field::Omod),
            (op_sel, Field::Unused),
        ];
        fields.extend(optional.iter().filter(|(present, _)| *present).map(|&(_, field)| field));
        fields
    }

    /// The operands of a VOP3P opcode.
    fn packed(&self) -> Vec<Field> {
        let info = self.opcode.info();
        let (mixed, matrix) = (info.src[0] == Type::Mixed, info.class == Class::Wmma);
        let integers = self.is(Family::Dot) && !self.float_source() || self.is(Family::Matrix(Type::B32, Type::B32));
        let mut fields = vec![Field::Dst];
        fields.extend(self.old(mixed));
        fields.extend(self.sources(0..info.src.len(), true));
        fields.extend((!matrix || integers).then_some(Field::Clamp));
        let keeps_half = matches!(info.dst, Some(Type::Lo16 | Type::Hi16)) && !self.true16();
        fields.extend(keeps_half.then_some(Field::Tied(0)));
        let repeats = if mixed || integers || matches!(info.family, Family::Matrix(_, Type::F32)) { 2 } else { 4 };
        fields.extend(std::iter::repeat_n(Field::Unused, repeats));
        fields
    }
}
