//! Parses an instruction: first its words, then the shortest encoding that can hold them.

use std::borrow::Cow;

use super::immediate::Style;
use super::operand::{Value, Written};
use super::{Cursor, Expr, NoSymbols, Scope, constant, graphics, modifiers};
use crate::error::{bail, ensure, excerpt, invalid};
use crate::slot::{DATA, Kinds, Role, SOFFSET};
use crate::spelling::suggestion;
use crate::{Class, Flags, Format, Instruction, Invalid, Opcode, Operand, Part, Reg, Type, WaveSize};

impl Instruction {
    /// Parses one instruction, without a label or a comment. A branch takes a number, not a label.
    pub fn parse(text: &str, wave: WaveSize) -> Result<Instruction, Invalid> {
        let parsed = Parsed::new(Cursor::new(text), &NoSymbols)?;
        parsed.pending()?.map(|expr| NoSymbols.constant(expr)).transpose()?;
        parsed.instruction(wave)
    }
}

/// An instruction as it is written, which does not yet depend on the wave size.
pub(crate) struct Parsed {
    x: Operation,
    y: Option<Operation>,
}

impl Parsed {
    pub fn new(mut cursor: Cursor, scope: &dyn Scope) -> Result<Parsed, Invalid> {
        let x = Operation::parse(&mut cursor, scope)?;
        let y = if cursor.eat("::") { Some(Operation::parse(&mut cursor, scope)?) } else { None };
        cursor.expect_end()?;
        let as_announced = x.spelling.dual == y.is_some() && y.as_ref().is_none_or(|y| y.spelling.dual);
        ensure!(as_announced, "a dual-issue pair is two `v_dual_` instructions with `::` between them");
        Ok(Parsed { x, y })
    }

    /// The literal or branch target that has to wait for the labels.
    pub fn pending(&self) -> Result<Option<&Expr>, Invalid> {
        let operands = self.x.operands.iter().chain(self.y.iter().flat_map(|y| &y.operands));
        let mut pending = operands.filter_map(Written::pending).chain(&self.x.target);
        let first = pending.next();
        ensure!(pending.all(|other| Some(other) == first), "an instruction has room for only one literal");
        Ok(first)
    }

    /// Whether the text shows which wave size it is for.
    pub fn shows_wave_size(&self) -> bool {
        let x = &self.x;
        let roles = x.blank.written_roles();
        let shows = |(role, written): (Role, &Written)| {
            let by_wave =
                x.blank.slot(role, WaveSize::Wave32).is_some_and(|slot| matches!(slot.ty, Type::Mask | Type::Acc));
            by_wave && matches!(written.value, Value::Named(Operand::Reg(reg)) if !reg.is_null())
        };
        self.y.is_some() || x.blank.opcode.class().is_valu() && !x.omits_vcc() && roles.zip(&x.operands).any(shows)
    }

    pub fn instruction(&self, wave: WaveSize) -> Result<Instruction, Invalid> {
        let checked = |instruction: Instruction| instruction.validate(wave).map(|()| instruction);
        if let Some(y) = &self.y {
            let (x, y) = (self.x.bind(false, wave)?, y.bind(false, wave)?);
            x.check_operands(wave).and(y.check_operands(wave))?;
            return Instruction::pair(x, y, wave).map_err(|violation| invalid!("{violation}"));
        }
        let encoded = |promoted| self.x.bind(promoted, wave).and_then(checked);
        match self.x.spelling.long {
            _ if !self.x.blank.opcode.is_promotable() => encoded(false),
            Some(long) => encoded(long),
            None if self.x.omits_vcc() => encoded(false),
            None => encoded(false).or_else(|_| encoded(true)),
        }
    }
}

/// What a mnemonic says besides its opcode.
#[derive(Clone, Copy)]
struct Spelling {
    dual: bool,
    /// True after `_e64`, false after `_e32`, and absent if the mnemonic leaves the encoding open.
    long: Option<bool>,
    dpp: bool,
}

/// A single instruction, or half of a pair.
struct Operation {
    /// The instruction with its opcode and modifiers, but no operands yet.
    blank: Instruction,
    spelling: Spelling,
    operands: Vec<Written>,
    target: Option<Expr>,
}

impl Operation {
    fn parse(cursor: &mut Cursor, scope: &dyn Scope) -> Result<Operation, Invalid> {
        let (opcode, spelling) = mnemonic(cursor)?;
        let mut operation = Operation { blank: Instruction::new(opcode), spelling, operands: Vec::new(), target: None };
        operation.blank.mods.op_sel_hi = opcode.default_op_sel_hi();
        match Style::of(opcode) {
            Some(style) => operation.parse_with_immediate(style, cursor, scope)?,
            None => operation.parse_with_modifiers(cursor, scope)?,
        }
        ensure!(!spelling.dpp || operation.blank.dpp.is_some(), "`_dpp` needs a control such as `row_shr:1`");
        Ok(operation)
    }

    fn parse_with_immediate(&mut self, style: Style, cursor: &mut Cursor, scope: &dyn Scope) -> Result<(), Invalid> {
        let immediate_first = matches!(self.blank.opcode, Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32);
        if immediate_first {
            self.blank.imm = style.parse(cursor, scope)?;
            cursor.eat(",");
        }
        for _ in self.blank.written_roles() {
            self.operands.push(Written::parse(cursor, scope)?);
            cursor.eat(",");
        }
        if style == Style::Branch {
            let mut ahead = *cursor;
            self.target = Some(ahead.expression(scope)?).filter(|target| !matches!(target, Expr::Number(_)));
            if self.target.is_some() {
                *cursor = ahead;
                return Ok(());
            }
        }
        if !immediate_first {
            self.blank.imm = style.parse(cursor, scope)?;
        }
        Ok(())
    }

    fn parse_with_modifiers(&mut self, cursor: &mut Cursor, scope: &dyn Scope) -> Result<(), Invalid> {
        let opcode = self.blank.opcode;
        match opcode {
            Opcode::exp => self.blank.imm = graphics::parse_export_target(cursor)?,
            Opcode::s_atc_probe | Opcode::s_atc_probe_buffer => {
                self.blank.mods.format = cursor.constant_in(scope, "the kind of probe", 0..=127)? as u8;
                cursor.eat(",");
            }
            _ if opcode.format() == Format::Mtbuf => self.blank.mods.format = modifiers::DEFAULT_BUFFER_FORMAT,
            _ => {}
        }
        while !cursor.is_empty() && !cursor.at("::") && !modifiers::comes_next(*cursor) {
            if opcode == Opcode::lds_param_load && self.operands.len() == 1 {
                self.blank.imm = graphics::parse_attribute(cursor)?;
                break;
            }
            self.operands.push(Written::parse(cursor, scope)?);
            ensure!(self.operands.len() <= 8, "`{}` has too many operands", opcode.name());
            cursor.eat(",");
        }
        modifiers::parse(&mut self.blank, cursor, scope)?;
        match (opcode.format(), &mut self.operands[..]) {
            (Format::Smem, _) => self.take_scalar_offset(scope)?,
            (Format::Mimg, [_, address, ..]) => graphics::prepare_image(&mut self.blank, address)?,
            _ => {}
        }
        Ok(())
    }

    /// The last operand of a scalar load is a register, a number, or left out.
    fn take_scalar_offset(&mut self, scope: &dyn Scope) -> Result<(), Invalid> {
        let others = self.blank.written_roles().count();
        let offset = if others > 0 && self.operands.len() == others + 1 { self.operands.pop() } else { None };
        match offset.map(|offset| offset.value) {
            None => {}
            Some(Value::Named(Operand::Reg(reg))) if reg.is_null() => {}
            Some(Value::Named(operand @ Operand::Reg(_))) => *self.blank.operand_mut(SOFFSET) = operand,
            Some(Value::Integer(expr)) if self.blank.imm == 0 => {
                let offset = scope.constant(&expr)?;
                self.blank.imm = offset.try_into().map_err(|_| invalid!("the offset {offset:#x} is too large"))?;
            }
            Some(_) => bail!("the offset of a scalar load is an SGPR, a number, or an SGPR and `offset:`"),
        }
        Ok(())
    }

    /// Whether the VCC operands of a short encoding are left out.
    fn omits_vcc(&self) -> bool {
        let blank = self.blank;
        let is_vcc = |&role: &Role| blank.slot(role, WaveSize::Wave32).is_some_and(|slot| slot.kinds == Kinds::VCC);
        let implied = if blank.is_short() { Role::ALL.iter().filter(|role| is_vcc(role)).count() } else { 0 };
        implied > 0 && self.operands.len() + implied == blank.written_roles().count()
    }

    /// Puts the operands into their slots.
    fn bind(&self, promoted: bool, wave: WaveSize) -> Result<Instruction, Invalid> {
        let mut instruction = Instruction { promoted, ..self.blank };
        let omits_vcc = !promoted && self.omits_vcc();
        let mut operands = self.operands.iter();
        for role in instruction.written_roles() {
            let slot = instruction.slot(role, wave).expect("a written role has a slot");
            if omits_vcc && slot.kinds == Kinds::VCC {
                *instruction.operand_mut(role) = Reg::vcc(wave).into();
                continue;
            }
            let written = operands.next().ok_or_else(|| self.wrong_count())?;
            let written = normalised(written, instruction.is_short() && slot.ty.is_float());
            let operand = written.to_operand(slot)?;
            let splats = instruction.opcode == Opcode::v_pk_fmac_f16 && !written.literal && written.pending().is_none();
            *instruction.operand_mut(role) = if splats { constant::for_both_halves(operand) } else { operand };
            if written.neg || written.abs {
                let signed = matches!(role, Role::Src(_)) && self.takes_signs();
                ensure!(signed, "`{}` takes no `-` or `|...|` on that operand", instruction.opcode.name());
                instruction.mods.neg |= u8::from(written.neg) * role.op_sel_bit();
                instruction.mods.abs |= u8::from(written.abs) * role.op_sel_bit();
            }
            let says_low = matches!(written.value, Value::Named(Operand::Reg(Reg { part: Part::Lo, .. })));
            ensure!(!says_low || instruction.mods.op_sel & role.op_sel_bit() == 0, "`op_sel` contradicts a `.l`");
        }
        ensure!(operands.next().is_none(), "{}", self.wrong_count());
        Ok(completed(instruction, wave))
    }

    fn takes_signs(&self) -> bool {
        let opcode = self.blank.opcode;
        match opcode.format() {
            Format::Vop3p => opcode.is_mixed(),
            format => opcode.class().is_valu() || format == Format::Vinterp,
        }
    }

    fn wrong_count(&self) -> Invalid {
        let (opcode, expected) = (self.blank.opcode, self.blank.written_roles().count());
        let returns = opcode.class() == Class::VmemAtomic && !opcode.has(Flags::DESCRIPTOR);
        let hint = if returns { " (it has a destination only with `glc`)" } else { "" };
        invalid!("`{}` takes {expected} operands, not {}{hint}", opcode.name(), self.operands.len())
    }
}

/// Joins a list of registers, and folds the signs of a float constant where they have no field.
fn normalised(written: &Written, fold_signs: bool) -> Cow<'_, Written> {
    match &written.value {
        Value::List(_) => Cow::Owned(Written { value: written.value.clone().joined(), ..*written }),
        _ => written.with_signs_folded().filter(|_| fold_signs).map_or(Cow::Borrowed(written), Cow::Owned),
    }
}

/// Fills in what the text implies.
fn completed(mut instruction: Instruction, wave: WaveSize) -> Instruction {
    if instruction.opcode == Opcode::v_fmac_f16 {
        // The entry for the accumulator only repeats that of the destination.
        instruction.mods.op_sel &= !0b100;
    }
    if !instruction.is_short() {
        instruction.absorb_op_sel();
    }
    if let (Format::Mubuf, Some(result), Some(data)) =
        (instruction.opcode.format(), instruction.slot(Role::Dst, wave), instruction.operand(DATA).reg())
    {
        instruction.dst = Reg { dwords: result.dwords, ..data }.into();
    }
    instruction
}

fn mnemonic(cursor: &mut Cursor) -> Result<(Opcode, Spelling), Invalid> {
    let word = cursor.word();
    ensure!(!word.is_empty(), "{}", cursor.unexpected("an instruction"));
    let lower = if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        Cow::from(word)
    };
    let (name, dpp) = lower.strip_suffix("_dpp").map_or((&*lower, false), |name| (name, true));
    let (name, long) = match (name.strip_suffix("_e32"), name.strip_suffix("_e64")) {
        (Some(name), _) => (name, Some(false)),
        (_, Some(name)) => (name, Some(true)),
        _ => (name, None),
    };
    let half = name.strip_prefix("v_dual_").map(|half| format!("v_{half}"));
    let plain = half.as_deref().unwrap_or(name);
    let Some(opcode) = Opcode::from_name(plain).or_else(|| Opcode::from_alias(plain)) else {
        ensure!(!name.ends_with("_sdwa"), "`{}` uses SDWA, which gfx11 does not have", excerpt(word));
        let nearest = suggestion(plain, Opcode::all().map(Opcode::name));
        let nearest = if half.is_some() { nearest.replace("`v_", "`v_dual_") } else { nearest };
        bail!("unknown instruction `{}`{nearest}", excerpt(word));
    };
    let native_long = matches!(opcode.format(), Format::Vop3 | Format::Vop3p);
    ensure!(
        long.is_none_or(|long| opcode.is_promotable() || long == native_long),
        "`{name}` has no such encoding as `{word}`"
    );
    Ok((opcode, Spelling { dual: half.is_some(), long, dpp }))
}
