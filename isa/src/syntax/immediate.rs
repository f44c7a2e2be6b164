//! The 16-bit immediates of scalar instructions, many of which have named fields.

use std::fmt;

use super::operand::strip_prefix;
use super::{Cursor, Scope};
use crate::error::{bail, ensure, excerpt};
use crate::spelling::suggestion;
use crate::{Class, Format, Invalid, Opcode};

/// How an immediate is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Hex,
    /// Decimal up to 64, then hexadecimal.
    Small,
    /// Decimal, and left out when zero.
    Optional,
    Branch,
    Counters,
    Dependencies,
    Delay,
    HardwareRegister,
    Message,
}

/// A name, its shift and its width.
type Counter = (&'static str, u32, u32);

const COUNTERS: [Counter; 3] = [("vmcnt", 10, 6), ("expcnt", 0, 3), ("lgkmcnt", 4, 6)];
const DEPENDENCIES: [Counter; 7] = [
    ("depctr_hold_cnt", 7, 1),
    ("depctr_sa_sdst", 0, 1),
    ("depctr_va_vdst", 12, 4),
    ("depctr_va_sdst", 9, 3),
    ("depctr_va_ssrc", 8, 1),
    ("depctr_va_vcc", 1, 1),
    ("depctr_vm_vsrc", 2, 3),
];

#[rustfmt::skip]
const DELAYS: &[&str] = &[
    "NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
];
const SKIPS: &[&str] = &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];
const DELAY_FIELDS: [(Counter, &[&str]); 3] =
    [(("instid0", 0, 4), DELAYS), (("instskip", 4, 3), SKIPS), (("instid1", 7, 4), DELAYS)];

impl crate::DelayAlu {
    /// LLVM's names for the values of the `instid` fields, in the order of their encoding.
    pub const DELAY_NAMES: &[&str] = DELAYS;
    /// LLVM's names for the values of the `instskip` field, in the order of their encoding.
    pub const SKIP_NAMES: &[&str] = SKIPS;
}

#[rustfmt::skip]
const HARDWARE_REGISTERS: &[(i32, &str)] = &[
    (1, "MODE"), (2, "STATUS"), (3, "TRAPSTS"), (5, "GPR_ALLOC"), (6, "LDS_ALLOC"), (7, "IB_STS"), (15, "SH_MEM_BASES"),
    (18, "PERF_SNAPSHOT_PC_LO"), (19, "PERF_SNAPSHOT_PC_HI"), (20, "FLAT_SCR_LO"), (21, "FLAT_SCR_HI"), (23, "HW_ID1"),
    (24, "HW_ID2"), (27, "PERF_SNAPSHOT_DATA"), (29, "SHADER_CYCLES"),
];

#[rustfmt::skip]
const MESSAGES: &[(i32, &str)] = &[
    (1, "INTERRUPT"), (2, "HS_TESSFACTOR"), (3, "DEALLOC_VGPRS"), (5, "STALL_WAVE_GEN"), (6, "HALT_WAVES"),
    (9, "GS_ALLOC_REQ"), (128, "RTN_GET_DOORBELL"), (129, "RTN_GET_DDID"), (130, "RTN_GET_TMA"),
    (131, "RTN_GET_REALTIME"), (132, "RTN_SAVE_WAVE"), (133, "RTN_GET_TBA"), (134, "RTN_GET_TBA_TO_PC"),
];

impl Style {
    /// The style of this opcode's immediate, if it has one.
    pub fn of(opcode: Opcode) -> Option<Style> {
        use Opcode::*;
        Some(match opcode {
            _ if opcode.class() == Class::Message => Style::Message,
            _ if !matches!(opcode.format(), Format::Sopk | Format::Sopp) => return None,
            _ if opcode.is_relative_branch() => Style::Branch,
            s_waitcnt => Style::Counters,
            s_waitcnt_depctr => Style::Dependencies,
            s_delay_alu => Style::Delay,
            s_getreg_b32 | s_setreg_b32 | s_setreg_imm32_b32 => Style::HardwareRegister,
            s_endpgm => Style::Optional,
            s_wait_idle
            | s_code_end
            | s_endpgm_saved
            | s_endpgm_ordered_ps_done
            | s_wakeup
            | s_ttracedata
            | s_icache_inv
            | s_barrier => return None,
            s_clause | s_set_inst_prefetch_distance | s_round_mode | s_wait_event | s_ttracedata_imm => Style::Hex,
            _ if opcode.format() == Format::Sopk || opcode.is_split_wait() => Style::Hex,
            _ => Style::Small,
        })
    }

    pub fn print(self, imm: i32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Style::Small if imm <= 64 => write!(f, "{imm}"),
            Style::Optional | Style::Branch => write!(f, "{imm}"),
            Style::Counters => print_counters(&COUNTERS, imm, f),
            Style::Dependencies if imm & !all_ones(&DEPENDENCIES) == 0 => print_counters(&DEPENDENCIES, imm, f),
            Style::Delay => print_delay(imm, f),
            Style::HardwareRegister => {
                match name_of(HARDWARE_REGISTERS, imm & 63) {
                    Some(name) => write!(f, "hwreg(HW_REG_{name}")?,
                    None => write!(f, "hwreg({}", imm & 63)?,
                }
                match (imm >> 6 & 31, (imm >> 11) + 1) {
                    (0, 32) => f.write_str(")"),
                    (offset, width) => write!(f, ", {offset}, {width})"),
                }
            }
            Style::Message => match name_of(MESSAGES, imm) {
                Some(name) => write!(f, "sendmsg(MSG_{name})"),
                None if imm < 256 => write!(f, "sendmsg({imm}, 0, 0)"),
                None => write!(f, "{imm}"),
            },
            Style::Hex | Style::Small | Style::Dependencies => write!(f, "{imm:#x}"),
        }
    }

    pub fn parse(self, cursor: &mut Cursor, scope: &dyn Scope) -> Result<i32, Invalid> {
        let named = {
            let mut ahead = *cursor;
            !ahead.at_digit() && !ahead.word().is_empty() && ahead.at("(")
        };
        match self {
            Style::Optional if cursor.is_empty() => Ok(0),
            Style::Counters if named => parse_counters(&COUNTERS, cursor, scope),
            Style::Dependencies if named => parse_counters(&DEPENDENCIES, cursor, scope),
            Style::Delay if named => parse_delay(cursor),
            Style::HardwareRegister if cursor.eat_call("hwreg") => {
                let id = named_number(HARDWARE_REGISTERS, "HW_REG_", 63, cursor, scope)?;
                let (mut offset, mut width) = (0, 32);
                if cursor.eat(",") {
                    offset = cursor.constant_in(scope, "the first bit", 0..=31)? as i32;
                    cursor.expect(",")?;
                    width = cursor.constant_in(scope, "the width", 1..=32)? as i32;
                }
                cursor.expect(")").map(|()| id | offset << 6 | (width - 1) << 11)
            }
            Style::Message if cursor.eat_call("sendmsg") => {
                let id = named_number(MESSAGES, "MSG_", 255, cursor, scope)?;
                while cursor.eat(",") {
                    ensure!(cursor.constant(scope)? == 0, "a gfx11 message has no operation or stream");
                }
                cursor.expect(")").map(|()| id)
            }
            _ => Ok(cursor.constant_in(scope, "a 16-bit immediate", -0x8000..=0xffff)? as i32 & 0xffff),
        }
    }
}

fn most((_, _, width): Counter) -> i32 {
    (1 << width) - 1
}

fn value_of(counter: Counter, imm: i32) -> i32 {
    imm >> counter.1 & most(counter)
}

/// The immediate that waits for nothing.
fn all_ones(counters: &[Counter]) -> i32 {
    counters.iter().fold(0, |imm, &counter| imm | most(counter) << counter.1)
}

/// Prints the counters that wait, or all of them if none does.
fn print_counters(counters: &[Counter], imm: i32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let none_waits = imm & all_ones(counters) == all_ones(counters);
    let shown = counters.iter().filter(|&&counter| none_waits || value_of(counter, imm) != most(counter));
    shown.enumerate().try_for_each(|(at, &counter)| {
        write!(f, "{}{}({})", if at == 0 { "" } else { " " }, counter.0, value_of(counter, imm))
    })
}

fn parse_counters(counters: &[Counter], cursor: &mut Cursor, scope: &dyn Scope) -> Result<i32, Invalid> {
    let mut imm = all_ones(counters);
    while !cursor.is_empty() {
        let word = cursor.word().to_ascii_lowercase();
        let (name, saturates) = word.strip_suffix("_sat").map_or((word.as_str(), false), |name| (name, true));
        let Some(&counter) = counters.iter().find(|counter| counter.0 == name) else {
            let names: Vec<_> = counters.iter().map(|counter| counter.0).collect();
            bail!("`{}` is not a counter of this wait, which has {}", excerpt(name), names.join(", "));
        };
        cursor.expect("(")?;
        let limit = i64::from(most(counter));
        let count = cursor.constant_in(scope, name, 0..=if saturates { i64::MAX } else { limit })?.min(limit);
        cursor.expect(")")?;
        imm = imm & !(most(counter) << counter.1) | (count as i32) << counter.1;
        _ = cursor.eat("&") || cursor.eat(",");
    }
    Ok(imm)
}

fn print_delay(imm: i32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let set = DELAY_FIELDS.iter().filter(|(field, _)| value_of(*field, imm) != 0);
    let named = set.map(|(field, names)| Some(format!("{}({})", field.0, names.get(value_of(*field, imm) as usize)?)));
    match named.collect::<Option<Vec<_>>>() {
        Some(fields) if (1..0x800).contains(&imm) => f.write_str(&fields.join(" | ")),
        _ => write!(f, "{imm}"),
    }
}

fn parse_delay(cursor: &mut Cursor) -> Result<i32, Invalid> {
    let mut imm = 0;
    loop {
        let found = DELAY_FIELDS.iter().find(|((name, ..), _)| cursor.eat_call(name));
        let ((_, shift, _), names) = found.ok_or_else(|| cursor.unexpected("`instid0`, `instskip` or `instid1`"))?;
        let word = cursor.word();
        let Some(value) = names.iter().position(|name| name.eq_ignore_ascii_case(word)) else {
            bail!("unknown delay `{}`{}", excerpt(word), suggestion(word, names.iter().copied()));
        };
        imm |= (value as i32) << shift;
        cursor.expect(")")?;
        if !cursor.eat("|") {
            return Ok(imm);
        }
    }
}

fn name_of(names: &[(i32, &'static str)], number: i32) -> Option<&'static str> {
    names.iter().find(|entry| entry.0 == number).map(|entry| entry.1)
}

/// One of `names` after its prefix, or a number.
fn named_number(
    names: &[(i32, &str)],
    prefix: &str,
    most: i64,
    cursor: &mut Cursor,
    scope: &dyn Scope,
) -> Result<i32, Invalid> {
    let Some(name) = cursor.attempt(|ahead| strip_prefix(ahead.word(), prefix)) else {
        return Ok(cursor.constant_in(scope, "the number", 0..=most)? as i32);
    };
    match names.iter().find(|entry| entry.1.eq_ignore_ascii_case(name)) {
        Some(entry) => Ok(entry.0),
        None => bail!("gfx11 has no `{prefix}{}`", excerpt(name)),
    }
}
