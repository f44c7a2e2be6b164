//! The fields of each format, from chapter 15 of AMD's RDNA3 instruction set guide.
//!
//! A field that decides an operand's width comes before that operand.

use super::wire::{Field, Wire, bit, bits};
use crate::image::SAMPLER;
use crate::slot::Role::{CarryOut, Dst, Src};
use crate::slot::{ADDRESS, BASE, DATA, DATA1, SOFFSET};
use crate::{Class, Dpp, Dword, Flags, Format, Instruction, Opcode, Operand, Reg};

/// Codes in the place of `src0` that announce a DPP word.
const DPP8: u32 = 233;
const DPP8_FETCH_INACTIVE: u32 = 234;
const DPP16: u32 = 250;

pub const LONG_SOURCES: [Field; 3] = [bits(40, 32), bits(49, 41), bits(58, 50)];

impl<const DECODE: bool> Wire<DECODE> {
    pub fn instruction(&mut self, i: &mut Instruction) {
        match i.encoding() {
            Format::Sop1 | Format::Sop2 | Format::Sopc => self.scalar_alu(i),
            Format::Sopk | Format::Sopp => self.scalar_immediate(i),
            Format::Smem => self.smem(i),
            Format::Vop1 | Format::Vop2 | Format::Vopc => self.short_vector(i),
            Format::Vop3 => self.vop3(i),
            Format::Vop3p => self.vop3p(i),
            Format::Vopd => self.vopd(i),
            Format::Ds => self.ds(i),
            Format::Flat | Format::Global | Format::Scratch => self.flat(i),
            Format::Mubuf | Format::Mtbuf => self.buffer(i),
            Format::Vinterp => self.vinterp(i),
            Format::Ldsdir => self.ldsdir(i),
            Format::Mimg => self.mimg(i),
            Format::Exp => self.export(i),
        }
    }

    fn scalar_alu(&mut self, i: &mut Instruction) {
        self.operand(i, Dst, bits(22, 16));
        self.operand(i, Src(0), bits(7, 0));
        self.second_and_third_sources(i, bits(15, 8));
        if i.opcode.class() == Class::Message {
            self.unsigned(bits(7, 0), &mut i.imm);
        }
    }

    fn scalar_immediate(&mut self, i: &mut Instruction) {
        self.unsigned(bits(15, 0), &mut i.imm);
        self.operand(i, Dst, bits(22, 16));
        match i.opcode.fixed_literal() {
            Some(index) => self.implied(i, Src(index)),
            None => self.operand(i, Src(0), bits(22, 16)),
        }
    }

    fn smem(&mut self, i: &mut Instruction) {
        if i.slot(BASE, self.wave).is_none() {
            return;
        }
        self.operand(i, BASE, bits(5, 0).in_units_of(2));
        match i.opcode.class() {
            Class::ScalarLoad => self.operand(i, Dst, bits(12, 6)),
            _ => self.byte(bits(12, 6), &mut i.mods.format),
        }
        self.flag(13, &mut i.mods.cache.dlc);
        self.flag(14, &mut i.mods.cache.glc);
        self.signed(bits(52, 32), &mut i.imm);
        self.optional_scalar(i, SOFFSET, bits(63, 57));
    }

    fn short_vector(&mut self, i: &mut Instruction) {
        self.first_source(i, bits(8, 0));
        self.second_and_third_sources(i, bits(16, 9));
        self.implied(i, CarryOut);
        match i.opcode.format() {
            Format::Vopc => self.implied(i, Dst),
            _ => self.operand(i, Dst, bits(24, 17)),
        }
        if let Some(Dpp::Row { .. }) = i.dpp {
            for (signs, [first, second]) in [(&mut i.mods.neg, [52, 54]), (&mut i.mods.abs, [53, 55])] {
                let old = u32::from(*signs);
                *signs = (self.exchange(bit(first), old & 1) | self.exchange(bit(second), old >> 1) << 1) as u8;
            }
        }
    }

    /// A short encoding has one more VGPR field. A third source is VCC or a literal.
    fn second_and_third_sources(&mut self, i: &mut Instruction, field: Field) {
        let (in_field, implied) = if i.opcode.fixed_literal() == Some(1) { (2, 1) } else { (1, 2) };
        self.operand(i, Src(in_field), field);
        self.implied(i, Src(implied));
    }

    /// `src[0]`, whose field may instead announce a DPP word that holds it.
    fn first_source(&mut self, i: &mut Instruction, field: Field) {
        let blank_row = Dpp::Row { control: 0, row_mask: 0, bank_mask: 0, bound_ctrl: false, fetch_inactive: false };
        if DECODE && i.opcode.class().is_valu() && !i.opcode.info().src.is_empty() {
            i.dpp = match self.peek(field) {
                DPP16 => Some(blank_row),
                code @ (DPP8 | DPP8_FETCH_INACTIVE) => {
                    Some(Dpp::Eight { selectors: Dword(0), fetch_inactive: code != DPP8 })
                }
                _ => None,
            };
        }
        let Some(dpp) = &mut i.dpp else { return self.operand(i, Src(0), field) };
        match dpp {
            Dpp::Eight { selectors, fetch_inactive } => {
                self.put(field, if *fetch_inactive { DPP8_FETCH_INACTIVE } else { DPP8 });
                let place = self.extension(31, 8);
                selectors.0 = self.exchange(place, selectors.0);
            }
            Dpp::Row { control, row_mask, bank_mask, bound_ctrl, fetch_inactive } => {
                self.put(field, DPP16);
                let mut word = |high, low, value: u32| {
                    let place = self.extension(high, low);
                    self.exchange(place, value)
                };
                *control = word(16, 8, (*control).into()) as u16;
                *fetch_inactive = word(18, 18, (*fetch_inactive).into()) != 0;
                *bound_ctrl = word(19, 19, (*bound_ctrl).into()) != 0;
                *bank_mask = word(27, 24, (*bank_mask).into()) as u8;
                *row_mask = word(31, 28, (*row_mask).into()) as u8;
                if !matches!(*control, 0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 | 0x150..=0x16f)
                {
                    self.fail("the DPP control is not one of gfx11's");
                }
            }
        }
        let wide = i.opcode.info().src.first().is_none_or(|ty| ty.dwords(self.wave) > 1);
        if wide || i.opcode.fixed_literal().is_some() {
            self.fail("DPP is not possible");
        }
        let place = self.extension(7, 0);
        self.operand(i, Src(0), place);
    }

    /// The fields that VOP3, VOP3P and VINTERP have in common.
    fn long_vector(&mut self, i: &mut Instruction) {
        self.operand(i, Dst, bits(7, 0));
        self.flag(15, &mut i.mods.clamp);
        self.first_source(i, LONG_SOURCES[0]);
        self.operand(i, Src(1), LONG_SOURCES[1]);
        self.operand(i, Src(2), LONG_SOURCES[2]);
        self.byte(bits(63, 61), &mut i.mods.neg);
    }

    fn op_sel_with_halves(&mut self, i: &mut Instruction) {
        i.mods.op_sel = self.exchange(bits(14, 11), if DECODE { 0 } else { i.full_op_sel().into() }) as u8;
        i.absorb_op_sel();
    }

    fn vop3(&mut self, i: &mut Instruction) {
        self.long_vector(i);
        self.byte(bits(60, 59), &mut i.mods.omod);
        if i.opcode.has(Flags::CARRY_OUT) {
            return self.operand(i, CarryOut, bits(14, 8));
        }
        self.byte(bits(10, 8), &mut i.mods.abs);
        self.op_sel_with_halves(i);
        if i.opcode.has(Flags::WRITES_EXEC) {
            self.put(bits(7, 0), Reg::EXEC.into());
        }
    }

    fn vop3p(&mut self, i: &mut Instruction) {
        self.long_vector(i);
        self.byte(bits(10, 8), &mut i.mods.abs);
        self.byte(bits(13, 11), &mut i.mods.op_sel);
        let high = u32::from(i.mods.op_sel_hi);
        i.mods.op_sel_hi = (self.exchange(bits(60, 59), high & 3) | self.exchange(bit(14), high >> 2) << 2) as u8;
    }

    fn vopd(&mut self, i: &mut Instruction) {
        let Some((mut x, mut y)) = i.halves() else { return };
        self.operand(&mut x, Src(0), bits(8, 0));
        self.second_and_third_sources(&mut x, bits(16, 9));
        self.operand(&mut x, Dst, bits(63, 56));
        self.operand(&mut y, Src(0), bits(40, 32));
        self.second_and_third_sources(&mut y, bits(48, 41));
        // The low bit of Y's destination is the inverse of X's.
        let number = |operand: Operand| operand.vgpr().map_or(0, |reg| u32::from(reg.first));
        let y_dst = self.exchange(bits(55, 49), number(y.dst) >> 1) << 1 | !number(x.dst) & 1;
        let y_dst = Reg::vector(y_dst as u8, 1).into();
        if !DECODE && y.dst != y_dst {
            self.fail("one destination must be even and the other odd");
        }
        *i = Instruction { dual: Some(Instruction { dst: y_dst, ..y }.into()), ..x };
    }

    fn ds(&mut self, i: &mut Instruction) {
        self.unsigned(bits(15, 0), &mut i.imm);
        self.flag(17, &mut i.mods.gds);
        self.operand(i, ADDRESS, bits(39, 32));
        self.operand(i, DATA, bits(47, 40));
        self.operand(i, DATA1, bits(55, 48));
        self.operand(i, Dst, bits(63, 56));
    }

    fn flat(&mut self, i: &mut Instruction) {
        let format = i.opcode.format();
        match format {
            Format::Flat => self.unsigned(bits(11, 0), &mut i.imm),
            _ => self.signed(bits(12, 0), &mut i.imm),
        }
        self.flag(13, &mut i.mods.cache.dlc);
        self.flag(14, &mut i.mods.cache.glc);
        self.flag(15, &mut i.mods.cache.slc);
        self.optional_scalar(i, BASE, bits(54, 48));
        if format != Format::Scratch || self.exchange(bit(55), (i.operand(ADDRESS) != Operand::None).into()) != 0 {
            self.operand(i, ADDRESS, bits(39, 32));
        }
        self.operand(i, DATA, bits(47, 40));
        self.operand(i, Dst, bits(63, 56));
    }

    fn buffer(&mut self, i: &mut Instruction) {
        if i.opcode.class() == Class::CacheControl {
            return;
        }
        self.unsigned(bits(11, 0), &mut i.imm);
        self.texture_cache_policy(i);
        if i.opcode.format() == Format::Mtbuf {
            self.byte(bits(25, 19), &mut i.mods.format);
        }
        self.flag(53, &mut i.mods.tfe);
        self.flag(54, &mut i.mods.offen);
        self.flag(55, &mut i.mods.idxen);
        self.texture_operands(i);
        self.operand(i, SOFFSET, bits(63, 56));
    }

    fn texture_cache_policy(&mut self, i: &mut Instruction) {
        self.flag(12, &mut i.mods.cache.slc);
        self.flag(13, &mut i.mods.cache.dlc);
        self.flag(14, &mut i.mods.cache.glc);
    }

    fn texture_operands(&mut self, i: &mut Instruction) {
        self.operand(i, ADDRESS, bits(39, 32));
        self.operand(i, DATA, bits(47, 40));
        self.operand(i, Dst, bits(47, 40));
        self.operand(i, BASE, bits(52, 48).in_units_of(4));
    }

    fn mimg(&mut self, i: &mut Instruction) {
        let control = &mut i.mods.image;
        self.flag(0, &mut control.scattered);
        self.byte(bits(4, 2), &mut control.dim);
        self.flag(7, &mut control.unorm);
        self.byte(bits(11, 8), &mut control.dmask);
        self.flag(15, &mut control.r128);
        self.flag(16, &mut control.a16);
        self.flag(17, &mut control.d16);
        self.flag(54, &mut control.lwe);
        self.flag(53, &mut i.mods.tfe);
        self.texture_cache_policy(i);
        self.texture_operands(i);
        self.operand(i, SAMPLER, bits(62, 58).in_units_of(4));
        if i.mods.image.scattered {
            let further = i.address_spans().len() as u32 - 1;
            let place = self.extension((8 * further).max(1) - 1, 0);
            self.unsigned(place, &mut i.imm);
            if further == 0 || i.further_addresses().is_none() {
                self.fail("the address is not valid");
            }
        }
    }

    fn vinterp(&mut self, i: &mut Instruction) {
        self.long_vector(i);
        self.unsigned(bits(10, 8), &mut i.imm);
        self.op_sel_with_halves(i);
    }

    /// `imm` holds the attribute's channel (2 bits), the attribute (6) and `wait_vdst` (4).
    fn ldsdir(&mut self, i: &mut Instruction) {
        self.operand(i, Dst, bits(7, 0));
        match i.opcode {
            Opcode::lds_param_load => self.unsigned(bits(19, 8), &mut i.imm),
            _ => self.unsigned(bits(19, 16).in_units_of(256), &mut i.imm),
        }
    }

    /// `imm` holds the target (6 bits), `done` (bit 7) and `row_en` (bit 9).
    fn export(&mut self, i: &mut Instruction) {
        self.unsigned(bits(13, 4), &mut i.imm);
        i.imm &= 0x2bf;
        for index in 0..4 {
            let at = index as u32;
            if self.exchange(bit(at), (i.src[index] != Operand::None).into()) != 0 {
                self.operand(i, Src(index), bits(39 + 8 * at, 32 + 8 * at));
            }
        }
    }
}
