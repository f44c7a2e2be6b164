//! Whether an assembler would accept an instruction. The decoder accepts more, as hardware does.

use crate::error::{bail, ensure, invalid};
use crate::slot::{ADDRESS, DATA, Kinds, Role, SOFFSET, Slot};
use crate::{Class, File, Flags, Format, Instruction, Invalid, Opcode, Operand, Part, Reg, WaveSize};

impl Instruction {
    /// Checks the operands and modifiers against the encoding, and the limits on scalar sources.
    pub fn validate(&self, wave: WaveSize) -> Result<(), Invalid> {
        self.operations().try_for_each(|operation| operation.check_operands(wave))?;
        if self.dual.is_some() {
            return self.dual_violation(wave).map_or(Ok(()), |violation| Err(invalid!("{violation}")));
        }
        self.check_scalar_reads(wave)?;
        match self.opcode.format() {
            Format::Vopd => bail!("`{}` exists only as half of a dual-issue pair", self.opcode.name()),
            _ if self.opcode.class().is_valu() => self.check_alu_modifiers().and_then(|()| self.check_dpp()),
            _ => self.check_memory(),
        }
    }

    pub(crate) fn check_operands(&self, wave: WaveSize) -> Result<(), Invalid> {
        for role in Role::ALL {
            let operand = self.operand(role);
            let Some(slot) = self.slot(role, wave) else {
                ensure!(operand == Operand::None, "`{}` has no place for `{operand}`", self.opcode.name());
                continue;
            };
            let reg = operand.reg().filter(|reg| !reg.is_null());
            if !slot.admits(operand) || reg.is_some_and(|reg| reg.dwords != slot.dwords) {
                let buffer_address = role == ADDRESS && self.opcode.has(Flags::DESCRIPTOR);
                let hint = if buffer_address { " (`idxen` and `offen` take one VGPR each)" } else { "" };
                bail!("expected {slot}, found `{operand}`{hint}");
            }
            reg.map_or(Ok(()), |reg| self.check_register(reg, slot))?;
        }
        Ok(())
    }

    fn check_register(&self, reg: Reg, slot: Slot) -> Result<(), Invalid> {
        if reg.file == File::Scalar {
            let alignment = reg.dwords.min(4);
            ensure!(reg.first.is_multiple_of(alignment), "`{reg}` must start at a multiple of {alignment}");
            ensure!(reg.part == Part::Whole, "only a VGPR has halves, unlike `{reg}`");
            let special_result =
                self.opcode.class() == Class::ScalarLoad && self.dst == reg.into() && reg.first >= Reg::M0;
            ensure!(!special_result, "a scalar load cannot write `{reg}`");
        } else if slot.ty.picks_half() {
            ensure!(
                reg.first < 128 || !self.is_short(),
                "a 32-bit encoding reaches the halves of v0 to v127, not `{reg}`"
            );
        } else {
            ensure!(reg.part == slot.default_part() || reg.part == Part::Whole, "`{reg}` cannot be a half here");
        }
        Ok(())
    }

    /// How many different scalar registers, and how many different literals, are read.
    pub(crate) fn scalar_reads(&self, wave: WaveSize) -> (usize, usize) {
        let when = |flags, reg: Reg| if self.opcode.has(flags) { reg.into() } else { Operand::None };
        let [a, b, c, _] = self.src;
        let [d, e, f] = self.dual.map_or([Operand::None; 3], |y| y.src);
        let read =
            [a, b, c, d, e, f, when(Flags::READS_VCC, Reg::vcc(wave)), when(Flags::READS_M0, Reg::scalar(Reg::M0, 1))];
        let count = |wanted: fn(Operand) -> bool| {
            (0..read.len()).filter(|&at| wanted(read[at]) && !read[..at].contains(&read[at])).count()
        };
        let registers = count(|operand| match operand {
            Operand::Reg(reg) => reg.file == File::Scalar && !reg.is_null(),
            other => matches!(other, Operand::Special(_)),
        });
        (registers, count(|operand| matches!(operand, Operand::Literal(_))))
    }

    fn check_scalar_reads(&self, wave: WaveSize) -> Result<(), Invalid> {
        use Opcode::*;
        let (registers, literals) = self.scalar_reads(wave);
        ensure!(literals <= 1, "an instruction has room for only one literal");
        let most = if matches!(self.opcode, v_lshlrev_b64 | v_lshrrev_b64 | v_ashrrev_i64) { 1 } else { 2 };
        ensure!(
            registers + literals <= most || !self.opcode.class().is_valu(),
            "`{}` may read at most {most} different SGPRs and literals (the constant bus limit)",
            self.opcode.name()
        );
        Ok(())
    }

    fn check_alu_modifiers(&self) -> Result<(), Invalid> {
        let (opcode, mods) = (self.opcode, self.mods);
        let name = opcode.name();
        if self.is_short() {
            // A DPP16 word has room for the signs.
            let signs = mods.neg | mods.abs != 0 && !matches!(self.dpp, Some(crate::Dpp::Row { .. }));
            ensure!(
                !signs && !mods.clamp && mods.omod == 0 && mods.op_sel == 0,
                "this encoding of `{name}` takes no modifiers"
            );
        }
        ensure!(!self.promoted || opcode.is_promotable(), "`{name}` has no `_e64` form");
        for source in (0..3).filter(|source| (mods.neg | mods.abs) >> source & 1 != 0) {
            ensure!(opcode.takes_sign_modifiers(source), "src{source} of `{name}` takes no `neg` or `abs`");
        }
        ensure!(mods.abs == 0 || !opcode.has(Flags::CARRY_OUT), "`{name}` takes no `abs`");
        ensure!(!mods.clamp || opcode.takes_clamp(), "`{name}` takes no `clamp`");
        ensure!(mods.omod == 0 || opcode.takes_omod(), "`{name}` takes no `mul:` or `div:`");
        Ok(())
    }

    fn check_dpp(&self) -> Result<(), Invalid> {
        if self.dpp.is_some() {
            ensure!(self.opcode.takes_dpp(), "`{}` has no DPP form", self.opcode.name());
            let second = self.src[1];
            ensure!(second == Operand::None || second.vgpr().is_some(), "with DPP, `{second}` must be a VGPR");
        }
        Ok(())
    }

    fn check_memory(&self) -> Result<(), Invalid> {
        let (opcode, name) = (self.opcode, self.opcode.name());
        let offsets = match opcode.format() {
            Format::Smem if opcode.has(Flags::DESCRIPTOR) => 0..=0xf_ffff,
            Format::Smem => -0x10_0000..=0xf_ffff,
            Format::Ds => 0..=0xffff,
            Format::Global | Format::Scratch => -4096..=4095,
            Format::Flat | Format::Mubuf | Format::Mtbuf => 0..=4095,
            _ => return Ok(()),
        };
        let (least, most) = (offsets.start(), offsets.end());
        ensure!(offsets.contains(&self.imm), "the offset of `{name}` must be from {least} to {most}, not {}", self.imm);
        ensure!(!self.mods.tfe || opcode.class() == Class::VmemLoad, "`{name}` takes no `tfe`");
        ensure!(self.mods.cache.glc || !name.ends_with("csub_u32"), "`{name}` always returns a value, and needs `glc`");
        if opcode.has(Flags::DESCRIPTOR) && opcode.class() == Class::VmemAtomic && self.mods.cache.glc {
            let first = |operand: Operand| operand.reg().map(|reg| reg.first);
            ensure!(first(self.dst) == first(self.operand(DATA)), "`{name}` returns its result in its data operand");
        }
        let exec_offset =
            self.operand(SOFFSET).reg().is_some_and(|reg| reg.file == File::Scalar && reg.first >= Reg::EXEC);
        let takes_constants =
            self.slot(SOFFSET, WaveSize::Wave32).is_some_and(|slot| slot.kinds.contains(Kinds::INLINE));
        ensure!(!exec_offset || takes_constants, "EXEC cannot be the offset of `{name}`");
        Ok(())
    }
}
