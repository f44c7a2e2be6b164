//! Whether an assembler would accept an instruction. The decoder accepts more, as hardware does.

use crate::error::{bail, ensure, invalid};
use crate::slot::{ADDRESS, BASE, DATA, Role, Slot};
use crate::{
    CachePolicy, Class, Dword, File, Flags, Format, Instruction, Invalid, Opcode, Operand, Part, Reg, Type, WaveSize,
};

impl Instruction {
    /// Checks the operands and modifiers against the encoding, and the limits on scalar sources. What depends on the
    /// chip is left to [`Target::admit`](crate::Target::admit).
    pub fn validate(&self, wave: WaveSize) -> Result<(), Invalid> {
        self.operations().try_for_each(|operation| operation.check_operands(wave))?;
        if self.dual.is_some() {
            return self.dual_violation(wave).map_or(Ok(()), |violation| Err(invalid!("{violation}")));
        }
        self.check_scalar_reads(wave)?;
        match self.opcode.format() {
            Format::Vopd => bail!("`{}` exists only as half of a dual-issue pair", self.opcode.name()),
            _ if self.opcode.class().is_valu() => self.check_alu_modifiers().and_then(|()| self.check_dpp()),
            Format::Ds => self.check_memory().and_then(|()| self.check_gds()),
            _ if self.opcode.class() == Class::Wait => {
                ensure!(
                    self.src[0].reg().is_none_or(Reg::is_null),
                    "the register of `{}` must be `null`",
                    self.opcode.name()
                );
                Ok(())
            }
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
            let fits = match operand {
                Operand::Reg(reg) => !reg.is_null() || slot.dwords < 4,
                Operand::Literal(Dword(bits)) => slot.ty != Type::Mixed || bits <= 0xffff,
                Operand::Float(index) => slot.ty != Type::Acc || index < 8,
                _ => true,
            };
            ensure!(fits, "`{}` cannot take `{operand}` there", self.opcode.name());
        }
        Ok(())
    }

    fn check_register(&self, reg: Reg, slot: Slot) -> Result<(), Invalid> {
        if reg.file == File::Scalar {
            let straddles = |boundary: u8| (reg.indices().start + 1..reg.indices().end).contains(&boundary.into());
            let boundaries = [Reg::VCC, Reg::TTMP, Reg::NULL, Reg::M0, Reg::EXEC];
            ensure!(!boundaries.into_iter().any(straddles), "`{reg}` spans registers of different kinds");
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
    pub(crate) fn scalar_reads(&self) -> (usize, usize) {
        let when = |flags, reg: Reg| if self.opcode.has(flags) { reg.into() } else { Operand::None };
        // LLVM counts an implied VCC apart from a `vcc_lo` that is named.
        let implied_vcc = Reg::vcc(WaveSize::Wave64);
        let third = |opcode, operand| match opcode {
            Opcode::v_cndmask_b32 if self.dual.is_some() => implied_vcc.into(),
            _ => operand,
        };
        let [a, b, c] = [self.src[0], self.src[1], third(self.opcode, self.src[2])];
        let [d, e, f] = self.dual.map_or([Operand::None; 3], |y| [y.src[0], y.src[1], third(y.opcode, y.src[2])]);
        let read =
            [a, b, c, d, e, f, when(Flags::READS_VCC, implied_vcc), when(Flags::READS_M0, Reg::scalar(Reg::M0, 1))];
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
        let (registers, literals) = self.scalar_reads();
        ensure!(literals <= 1, "an instruction has room for only one literal");
        // A literal that is read at two widths takes the bus twice.
        let read_at = |dwords| {
            let mut sources = self.src.iter().zip(self.opcode.info().src);
            sources.any(|(operand, ty)| matches!(operand, Operand::Literal(_)) && ty.dwords(wave) == dwords)
        };
        let literals = usize::from(read_at(1)) + usize::from(read_at(2));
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
        let selectable: u8 = opcode.op_sel_bits().iter().map(|bit| 1 << bit).sum();
        let packed_sources = if matches!(opcode, Opcode::v_dot2_f16_f16 | Opcode::v_dot2_bf16_bf16) { 0b11 } else { 0 };
        ensure!(mods.op_sel & (!selectable | packed_sources) == 0, "`{name}` takes no such `op_sel`");
        ensure!(!mods.clamp || opcode.takes_clamp(), "`{name}` takes no `clamp`");
        ensure!(mods.omod == 0 || opcode.takes_omod(), "`{name}` takes no `mul:` or `div:`");
        Ok(())
    }

    fn check_dpp(&self) -> Result<(), Invalid> {
        if self.dpp.is_some() {
            ensure!(self.opcode.takes_dpp(), "`{}` has no DPP form", self.opcode.name());
            let second = self.src[1];
            // Whether any other opcode may have a scalar there depends on the chip.
            ensure!(!self.opcode.is_mixed() || second.vgpr().is_some(), "with DPP, `{second}` must be a VGPR");
        }
        Ok(())
    }

    fn check_gds(&self) -> Result<(), Invalid> {
        use Opcode::*;
        let (name, gds) = (self.opcode.name(), self.mods.gds);
        match self.opcode {
            ds_nop => ensure!(!gds && self.imm == 0, "`{name}` takes no modifiers"),
            ds_permute_b32 | ds_bpermute_b32 | ds_bvh_stack_rtn_b32 => ensure!(!gds, "`{name}` takes no `gds`"),
            opcode => ensure!(gds || opcode.class() != Class::Graphics, "`{name}` needs `gds`"),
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
        let exec_base = self.operand(BASE) == Reg::exec(WaveSize::Wave64).into();
        ensure!(!exec_base || opcode.format() != Format::Global, "EXEC cannot be the base of `{name}`");
        let cached = self.mods.cache != CachePolicy::default();
        ensure!(!cached || opcode.class() != Class::CacheControl, "`{name}` takes no cache policy");
        ensure!(!self.mods.cache.slc || opcode.format() != Format::Smem, "`{name}` takes no `slc`");
        ensure!(
            !self.mods.tfe || (opcode.format(), opcode.class()) == (Format::Mubuf, Class::VmemLoad),
            "`{name}` takes no `tfe`"
        );

        if opcode.has(Flags::DESCRIPTOR) && opcode.class() == Class::VmemAtomic && self.mods.cache.glc {
            let first = |operand: Operand| operand.reg().map(|reg| reg.first);
            ensure!(first(self.dst) == first(self.operand(DATA)), "`{name}` returns its result in its data operand");
        }
        Ok(())
    }
}
