//! Converts a MIR instruction whose registers are all physical to an [`Instruction`], as LLVM's MC lowering does.

use wavesim_isa::{
    CachePolicy, Class, DelayAlu, Dpp, DualHalf, Dword, File, Flags, Format, Instruction, Opcode, Operand, Part, Reg,
    Target, Type, WaveSize,
};

use super::error::invalid;
use super::names::Variant;
use super::{Field, Form, Inst, Operand as Written, Problem, Register};

// These are the bits of a `srcN_modifiers` operand (`SISrcMods` in LLVM).
const NEG: i64 = 1;
const ABS: i64 = 2;
const OP_SEL: i64 = 4;
/// In a packed instruction this bit is the source's `op_sel_hi`. In any other, the first source uses it for the
/// destination's `op_sel`.
const OP_SEL_HI: i64 = 8;

impl Inst {
    /// The machine instruction that this one stands for. A branch's offset is left as zero, for the assembler to fill
    /// in.
    pub fn to_instruction(&self, target: &Target, wave: WaveSize) -> Result<Instruction, Problem> {
        let Some(form) = self.form() else {
            return Err(Problem::Unsupported(format!("`{}` at this stage", self.name)));
        };
        let mut builder = Builder { form, wave, out: form.blank(wave), dpp: [0; 4], high: 0 };
        for (at, (&field, operand)) in form.fields.iter().zip(&self.operands).enumerate() {
            builder.set(field, operand).map_err(|problem| match problem {
                Problem::Invalid(cause) => Problem::Invalid(format!("operand {} of {} {cause}", at + 1, self.name)),
                unsupported => unsupported,
            })?;
        }
        let mut out = builder.finish();
        for (source, def) in form.ties() {
            if !self.operands[source].reg().is_some_and(|reg| reg.same_place(&self.reg(def))) {
                return invalid(format!("operand {} of {} must be the register that it writes", source + 1, self.name));
            }
        }
        if form.opcode == Opcode::v_fma_mixlo_f16 && form.variant.contains(Variant::TRUE16) {
            out.opcode = if is_high(out.dst) { Opcode::v_fma_mixhi_f16 } else { out.opcode };
        } else if form.variant.contains(Variant::TRUE16) && form.opcode.class().is_memory() {
            out.opcode = for_half(&out);
        }
        target.admit(&out).map_err(|cause| Problem::Invalid(cause.to_string()))?;
        let encoded = out.validate(wave).and_then(|()| out.encode());
        encoded.map_err(|cause| Problem::Invalid(format!("{} cannot be encoded: {cause}", self.name)))?;
        Ok(out)
    }
}

fn is_high(operand: Operand) -> bool {
    operand.reg().is_some_and(|reg| reg.part == Part::Hi)
}

/// Picks the `d16_hi` variant of a true16 load or store whose data register is a high half.
fn for_half(instruction: &Instruction) -> Opcode {
    if !is_high(instruction.dst) && !is_high(instruction.src[Instruction::DATA]) {
        return instruction.opcode;
    }
    instruction.opcode.on_half(Type::Hi16).unwrap_or(instruction.opcode)
}

impl Form {
    /// An instruction with only the operands and flags that the opcode's name implies, such as the VCC of an `_e32`
    /// compare.
    fn blank(&self, wave: WaveSize) -> Instruction {
        let mut out = Instruction::new(self.opcode);
        let vcc = Operand::from(Reg::vcc(wave));
        let mask_source = |opcode: Opcode| if opcode.info().src.contains(&Type::Mask) { vcc } else { Operand::None };
        let has_short_form = matches!(self.opcode.format(), Format::Vop1 | Format::Vop2 | Format::Vopc);
        out.promoted = has_short_form && self.variant.contains(Variant::E64);
        if self.implies_vcc() {
            out.src[2] = mask_source(self.opcode);
            out.dst = if self.opcode.info().dst == Some(Type::Mask) { vcc } else { Operand::None };
            out.carry_out = if self.opcode.has(Flags::CARRY_OUT) { vcc } else { Operand::None };
        }
        out.dual = self.dual.map(|opcode| DualHalf {
            opcode,
            dst: Operand::None,
            src: [Operand::None, Operand::None, mask_source(opcode)],
        });
        out.mods.offen = self.variant.contains(Variant::OFFEN);
        out.mods.idxen = self.variant.contains(Variant::IDXEN);
        out
    }
}

/// Fills in an [`Instruction`], one MIR operand at a time.
struct Builder<'a> {
    form: &'a Form,
    wave: WaveSize,
    out: Instruction,
    /// The DPP operands, in the order of [`Field::Dpp`].
    dpp: [i64; 4],
    /// The `op_sel` bits of a VOP3 instruction; bit 3 is the destination's.
    high: u8,
}

impl Builder<'_> {
    fn set(&mut self, field: Field, operand: &Written) -> Result<(), Problem> {
        let info = self.form.opcode.info();
        let number = operand.imm().unwrap_or(0);
        match field {
            Field::Dst | Field::IndexedDst => self.out.dst = self.operand(operand, info.dst)?,
            Field::CarryOut => self.out.carry_out = self.operand(operand, Some(Type::Mask))?,
            Field::SwappedDst => self.out.src[0] = self.operand(operand, info.dst)?,
            Field::Src(slot) => self.out.src[slot] = self.operand(operand, self.source_type(slot))?,
            Field::TiedData => {
                self.out.src[Instruction::DATA] = self.operand(operand, Some(info.src[0]))?;
                let dwords = info.dst.map_or(1, |ty| ty.dwords(self.wave));
                self.out.dst = self.out.dst.reg().map_or(Operand::None, |reg| Reg { dwords, ..reg }.into());
            }
            Field::DualDst | Field::DualSrc(_) => self.set_dual(field, operand)?,
            Field::Modifiers(slot) => self.set_modifiers(slot, number),
            Field::Clamp => self.out.mods.clamp = number != 0,
            Field::Omod => self.out.mods.omod = number as u8 & 3,
            Field::Imm => self.out.imm = self.immediate(operand)?,
            Field::Offset1 => self.out.imm |= (number as i32 & 0xff) << 8,
            Field::Gds => self.out.mods.gds = number != 0,
            Field::Cache => {
                self.out.mods.cache = CachePolicy { glc: number & 1 != 0, slc: number & 2 != 0, dlc: number & 4 != 0 };
            }
            Field::BufferFormat => self.out.mods.format = number as u8,
            Field::Dpp(at) => self.dpp[at] = number,
            Field::Tied(_) | Field::Unused | Field::Target => {}
        }
        Ok(())
    }

    fn set_dual(&mut self, field: Field, operand: &Written) -> Result<(), Problem> {
        let value = self.operand(operand, Some(Type::B32))?;
        match (field, &mut self.out.dual) {
            (Field::DualSrc(slot), Some(y)) => y.src[slot] = value,
            (_, Some(y)) => y.dst = value,
            (_, None) => {}
        }
        Ok(())
    }

    fn set_modifiers(&mut self, slot: usize, bits: i64) {
        let bit = |mask: i64| u8::from(bits & mask != 0) << slot;
        let mods = &mut self.out.mods;
        mods.neg |= bit(NEG);
        mods.abs |= bit(ABS);
        if self.form.opcode.format() == Format::Vop3p {
            mods.op_sel |= bit(OP_SEL);
            mods.op_sel_hi |= bit(OP_SEL_HI);
        } else {
            self.high |= bit(OP_SEL) | if slot == 0 { bit(OP_SEL_HI) << 3 } else { 0 };
        }
    }

    /// The type of a source. The opcode table lists only the data operands of a memory instruction, so the widths of
    /// its address operands are worked out here.
    fn source_type(&self, slot: usize) -> Option<Type> {
        let (info, has) = (self.form.opcode.info(), |variant| self.form.variant.contains(variant));
        if !info.class.is_memory() {
            return info.src.get(slot).copied();
        }
        let wide_address = match info.format {
            Format::Flat => true,
            Format::Global => !has(Variant::SADDR),
            _ => has(Variant::OFFEN | Variant::IDXEN),
        };
        Some(match slot {
            Instruction::ADDRESS if wide_address => Type::B64,
            Instruction::DATA => *info.src.first()?,
            Instruction::DATA1 if info.format == Format::Ds => *info.src.get(1)?,
            Instruction::BASE if info.flags.contains(Flags::DESCRIPTOR) => Type::B128,
            Instruction::BASE if info.format != Format::Scratch => Type::B64,
            _ => Type::B32,
        })
    }

    fn operand(&self, operand: &Written, ty: Option<Type>) -> Result<Operand, Problem> {
        let ty = ty.unwrap_or(Type::B32);
        match operand {
            Written::Imm(value) => Ok(constant(*value, ty)),
            Written::Reg(reg) => match reg.register {
                Register::Physical(reg) => self.register(reg, ty).map(Operand::Reg),
                other => other.special().map(Operand::Special).map_or_else(|| invalid("is not a usable register"), Ok),
            },
            Written::Other(text) => Err(Problem::Unsupported(format!("the operand `{text}`"))),
            _ => invalid("must be a register or a constant"),
        }
    }

    fn register(&self, reg: Reg, ty: Type) -> Result<Reg, Problem> {
        let dwords = ty.dwords(self.wave);
        // In MIR a buffer compare-and-swap defines its whole data tuple, though the hardware writes only the first
        // half.
        let swaps = self.form.position(Field::TiedData).is_some();
        if reg.is_null() || (ty == Type::Mask && reg == Reg::scalar(Reg::VCC, 2)) {
            return Ok(Reg { dwords: if reg.is_null() { 1 } else { dwords }, ..reg });
        }
        if reg.dwords != dwords && !(swaps && reg.dwords == 2 * dwords) {
            return invalid(format!("must have {} bits, not {}", 32 * u32::from(dwords), 32 * u32::from(reg.dwords)));
        }
        let part = match (ty, reg.part) {
            _ if reg.file == File::Scalar => Part::Whole,
            (Type::Hi16, Part::Whole) => Part::Hi,
            (_, Part::Whole) if ty.is_16_bit() => Part::Lo,
            (_, Part::Hi) if !ty.is_16_bit() => return invalid("must be a whole register, not a high half"),
            (_, Part::Lo) if !ty.is_16_bit() => Part::Whole,
            (_, part) => part,
        };
        Ok(Reg { part, ..reg })
    }

    fn immediate(&self, operand: &Written) -> Result<i32, Problem> {
        let info = self.form.opcode.info();
        let value = match operand {
            Written::Other(text) => {
                let delay = text.strip_prefix(".id0_").filter(|_| info.opcode == Opcode::s_delay_alu).and_then(delay);
                delay.ok_or_else(|| Problem::Unsupported(format!("the operand `{text}`")))?
            }
            _ => operand.imm().unwrap_or(0),
        };
        let range = match info.format {
            Format::Sopk | Format::Sopp | Format::Sop1 => return Ok(value as i32 & 0xffff),
            Format::Smem => -(1 << 20)..1 << 20,
            Format::Ds if info.flags.contains(Flags::TWO_ADDRESSES) => 0..1 << 8,
            Format::Ds => -(1 << 15)..1 << 16,
            Format::Global | Format::Scratch => -(1 << 12)..1 << 12,
            _ => 0..1 << 12,
        };
        if !range.contains(&value) {
            return invalid(format!("is an offset from {} to {}, not {value}", range.start, range.end - 1));
        }
        Ok(if info.format == Format::Ds { value as i32 & 0xffff } else { value as i32 })
    }

    fn finish(mut self) -> Instruction {
        let info = self.form.opcode.info();
        let true16 = self.form.variant.contains(Variant::TRUE16);
        let [src0, src1, src2, _] = &mut self.out.src;
        for (bit, operand) in [src0, src1, src2, &mut self.out.dst].into_iter().enumerate() {
            match operand {
                _ if self.high >> bit & 1 == 0 => {}
                // A true16 operand already names its half, so the `op_sel` bit adds nothing.
                Operand::Reg(reg) if reg.part != Part::Whole && true16 => {}
                Operand::Reg(reg) if reg.part != Part::Whole => reg.part = Part::Hi,
                _ => self.out.mods.op_sel |= 1 << bit,
            }
        }
        // The `op_sel_hi` bits that belong to no source keep the opcode's default.
        let from_sources =
            if info.class == Class::Wmma || matches!(info.opcode, Opcode::v_dot4_i32_iu8 | Opcode::v_dot8_i32_iu4) {
                0
            } else {
                (1 << info.src.len()) - 1
            };
        self.out.mods.op_sel_hi |= info.opcode.default_op_sel_hi() & !from_sources;
        let soffset = &mut self.out.src[Instruction::SOFFSET];
        if info.format == Format::Smem && soffset.reg().is_some_and(Reg::is_null) {
            *soffset = Operand::None;
        }
        if self.form.variant.contains(Variant::DPP) {
            let [control, row_mask, bank_mask, bound_ctrl] = self.dpp;
            self.out.dpp = Some(Dpp::Row {
                control: control as u16 & 0x1ff,
                row_mask: row_mask as u8 & 15,
                bank_mask: bank_mask as u8 & 15,
                bound_ctrl: bound_ctrl != 0,
                fetch_inactive: false,
            });
        }
        force_literal(self.out.opcode, &mut self.out.src);
        self.out.dual.iter_mut().for_each(|y| force_literal(y.opcode, &mut y.src));
        self.out
    }
}

/// Some opcodes always carry a constant as a literal, even one that could be inline.
fn force_literal(opcode: Opcode, sources: &mut [Operand]) {
    let Some(slot) = opcode.fixed_literal() else { return };
    if let Some(bits) = sources[slot].constant(opcode.info().src[slot]) {
        sources[slot] = Operand::Literal(Dword(bits as u32));
    }
}

/// Converts an immediate to an inline constant or a literal. MIR holds it sign-extended to 64 bits, and only the bits
/// that fit are encoded.
fn constant(value: i64, ty: Type) -> Operand {
    let narrowed = match ty {
        Type::B64 | Type::I64 | Type::F64 => value,
        _ => (value as i32).into(),
    };
    let truncated = if ty.is_16_bit() { value as u32 & 0xffff } else { value as u32 };
    Operand::from_integer(narrowed, ty).unwrap_or(Operand::Literal(Dword(truncated)))
}

/// Parses the symbolic operand of `S_DELAY_ALU`, such as `VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`.
fn delay(text: &str) -> Option<i64> {
    let number = |names: &[&str], name: &str| names.iter().position(|known| *known == name).map(|at| at as i64);
    let id = |name| if name == "NONE" { Some(0) } else { number(DelayAlu::DELAY_NAMES, name) };
    let Some((first, rest)) = text.split_once("_skip_") else { return id(text) };
    let (skip, second) = rest.split_once("_id1_")?;
    Some(id(first)? | number(DelayAlu::SKIP_NAMES, skip)? << 4 | id(second)? << 7)
}
