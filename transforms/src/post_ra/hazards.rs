//! Fixes the hazards that the target leaves to software, as LLVM's `GCNHazardRecognizer` does.
//!
//! | | Trigger | Fix |
//! |---|---|---|
//! | H1 | A VALU reads a transcendental's result too soon | `va_vdst(0)` |
//! | H2 | Wave64: a VALU reads two fresh results, written either side of a change of EXEC | `va_vdst(0)` |
//! | H3 | Wave64: an SGPR that served as a lane mask is overwritten, then read | a wait for the write |
//! | H4 | `v_permlane*` is the next VALU after `v_cmpx` | a move |
//! | H5 | A WMMA multiplies the result of the WMMA just before it | `v_nop` |
//! | H6 | The VGPRs are freed with no `s_nop` just before | `s_nop 0` |
//!
//! A forward analysis tracks the hazards that have started on any path. A fix is inserted only just before the
//! instruction that would complete one, so code that is already safe is left alone.

use std::collections::BTreeSet;

use wavesim_isa::{Class, File, Flags, Hazard, Instruction, Opcode, Operand, Reg, Type, WaveSize};

use super::cfg::State;
use super::effects::{Effects, dependency_wait, drains_valu, is_permlane};
use super::units::Units;
use super::{Function, Item};

/// The immediate of an `s_waitcnt_depctr` that waits for nothing. Each of the next four sets one field to zero, and `&`
/// combines them.
const NO_WAIT: i32 = 0xff9f;
const VA_VDST: i32 = 0x0f9f;
const VA_SDST: i32 = 0xf19f;
const VA_VCC: i32 = 0xff9d;
const SA_SDST: i32 = 0xff9e;

/// The windows of H1 and H2: the most instructions that can lie between the two ends of a hazard without making it
/// safe.
const TRANS_USE_VALUS: u8 = 5;
const TRANS_USE_TRANS: u8 = 1;
const FORWARD_WRITES_APART: u8 = 2;
const FORWARD_READ_AFTER: u8 = 4;

/// The first part of a hazard, which a later instruction may complete. `valus` and `trans` count the VALU and
/// transcendental instructions since then.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum OpenHazard {
    /// H1: a transcendental instruction wrote `reg`.
    TransResult { reg: Reg, valus: u8, trans: u8 },
    /// H2: a VALU wrote `reg`.
    FirstWrite { reg: Reg, valus: u8, exec_changed: bool },
    /// H2: EXEC then changed, and another VALU wrote `second`.
    BothWrites { first: Reg, second: Reg, valus: u8 },
    /// H4: the last VALU wrote EXEC.
    Cmpx,
    /// H5: the last VALU was a WMMA that wrote this register.
    WmmaResult(Reg),
}

impl OpenHazard {
    fn hazard(self) -> Hazard {
        match self {
            OpenHazard::TransResult { .. } => Hazard::TRANS_USE,
            OpenHazard::FirstWrite { .. } | OpenHazard::BothWrites { .. } => Hazard::PARTIAL_FORWARDING,
            OpenHazard::Cmpx => Hazard::CMPX_PERMLANE,
            OpenHazard::WmmaResult(_) => Hazard::WMMA_CHAIN,
        }
    }
}

#[derive(Clone, Default, PartialEq)]
struct Hazards {
    open: BTreeSet<OpenHazard>,
    /// The SGPRs that a VALU has read as a lane mask, for H3. They never leave the set, because nothing is known to end
    /// that state.
    masks: Units,
    /// The masks that a SALU has overwritten, with no wait since.
    salu_overwrote: Units,
    /// The masks that a VALU has overwritten, with no wait since.
    valu_overwrote: Units,
}

impl State for Hazards {
    fn join(&mut self, other: &Self) {
        self.open.extend(&other.open);
        self.masks |= other.masks;
        self.salu_overwrote |= other.salu_overwrote;
        self.valu_overwrote |= other.valu_overwrote;
    }
}

impl Function {
    /// Inserts the hazard fixes that are missing.
    pub fn fix_hazards(&mut self) {
        self.hints_to_annotations();
        let (wave, of_chip) = (self.wave_size, self.target.hazards);
        self.rewrite(Hazards::default(), |_, items, hazards| {
            let mut fixed = Vec::with_capacity(items.len());
            for item in items {
                hazards.emit(item.clone(), wave, of_chip, &mut fixed);
            }
            fixed
        });
    }

    /// Removes every instruction whose only possible purpose is to fix a hazard.
    pub fn strip_hazard_fixes(&mut self) {
        let fixes = VA_VDST & VA_SDST & VA_VCC & SA_SDST;
        self.strip_dealloc_nops();
        for block in &mut self.blocks {
            block.items.retain(|item| match item.opcode() {
                Opcode::s_waitcnt_depctr => item.instruction.imm & fixes != fixes,
                opcode => opcode != Opcode::v_nop || !item.implicit_reads.is_empty(),
            });
        }
    }

    /// Removes the `s_nop` of H6. It must come directly before the message, and wait insertion may put a wait between
    /// the two.
    pub(super) fn strip_dealloc_nops(&mut self) {
        for items in self.blocks.iter_mut().map(|block| &mut block.items) {
            let is_fix = |pair: &[Item]| pair[0] == pair[0].control(Opcode::s_nop, 0) && pair[1].frees_vgprs();
            if let Some(at) = items.windows(2).position(is_fix) {
                items.remove(at);
            }
        }
    }
}

fn vcc() -> Units {
    Reg::vcc(WaveSize::Wave64).into()
}

impl Hazards {
    /// Appends `item` to `out`, after the fixes that it needs on a chip that has the hazards `of_chip`.
    fn emit(&mut self, item: Item, wave: WaveSize, of_chip: Hazard, out: &mut Vec<Item>) {
        if let Some(spacer) = self.spacer(&item.instruction) {
            self.emit(item.derived(spacer), wave, of_chip, out);
        }
        let effects = Effects::of(&item, wave);
        let wait = self.wait_for(&item, &effects);
        if wait != NO_WAIT {
            self.emit(item.control(Opcode::s_waitcnt_depctr, wait), wave, of_chip, out);
        }
        if of_chip.contains(Hazard::DEALLOC_NOP)
            && item.frees_vgprs()
            && out.last().is_none_or(|previous| previous.opcode() != Opcode::s_nop)
        {
            out.push(item.control(Opcode::s_nop, 0));
        }
        self.advance(&item, &effects, wave);
        self.open.retain(|open| of_chip.contains(open.hazard()));
        if wave == WaveSize::Wave64 && of_chip.contains(Hazard::MASK_WRITE) {
            self.track_masks(&item, &effects);
        }
        out.push(item);
    }

    /// The VALU instruction that must come first, for H4 and H5.
    fn spacer(&self, instruction: &Instruction) -> Option<Instruction> {
        let [a, b, ..] = instruction.src;
        let multiplies = |result: Reg| [a, b].iter().filter_map(|src| src.reg()).any(|reg| reg.overlaps(result));
        self.open.iter().find_map(|open| match *open {
            // LLVM does not count `v_nop` here, so a register is moved onto itself.
            OpenHazard::Cmpx if is_permlane(instruction.opcode) => Some(Instruction {
                dst: a,
                src: [a, Operand::None, Operand::None, Operand::None],
                ..Instruction::new(Opcode::v_mov_b32)
            }),
            OpenHazard::WmmaResult(result) if instruction.opcode.class() == Class::Wmma && multiplies(result) => {
                Some(Instruction::new(Opcode::v_nop))
            }
            _ => None,
        })
    }

    /// The immediate of the `s_waitcnt_depctr` that must come first, for H1 to H3.
    fn wait_for(&self, item: &Item, effects: &Effects) -> i32 {
        let whole = effects.reads.widened();
        let reads = |reg: Reg| whole.intersects(&reg.into());
        let completes = |open: &OpenHazard| match *open {
            OpenHazard::TransResult { reg, .. } => reads(reg),
            OpenHazard::BothWrites { first, second, .. } => reads(first) && reads(second),
            _ => false,
        };
        let waits = [
            (item.class().is_valu() && self.open.iter().any(completes), VA_VDST),
            (effects.reads.intersects(&self.salu_overwrote), SA_SDST),
            (effects.reads.intersects(&(self.valu_overwrote - vcc())), VA_SDST),
            (effects.reads.intersects(&(self.valu_overwrote & vcc())), VA_VCC),
        ];
        waits.iter().filter(|(needed, _)| *needed).fold(NO_WAIT, |all, (_, wait)| all & wait)
    }

    /// Updates the open hazards for an instruction that has issued.
    fn advance(&mut self, item: &Item, effects: &Effects, wave: WaveSize) {
        if drains_valu(item) {
            self.open.retain(|open| matches!(open, OpenHazard::Cmpx | OpenHazard::WmmaResult(_)));
        } else if item.class().is_valu() {
            self.advance_over_valu(item, wave);
        } else if effects.writes_exec() {
            let changed = |open| match open {
                OpenHazard::FirstWrite { reg, valus, .. } => OpenHazard::FirstWrite { reg, valus, exec_changed: true },
                other => other,
            };
            self.open = std::mem::take(&mut self.open).into_iter().map(changed).collect();
        }
    }

    fn advance_over_valu(&mut self, item: &Item, wave: WaveSize) {
        let is_trans = item.class().is_transcendental();
        let results = || item.instruction.written_regs(wave).filter(|reg| reg.file == File::Vector);
        let mut next = BTreeSet::new();
        for open in std::mem::take(&mut self.open) {
            if let OpenHazard::FirstWrite { reg: first, exec_changed: true, .. } = open {
                let seconds = results().filter(|&second| second != first);
                next.extend(seconds.map(|second| OpenHazard::BothWrites { first, second, valus: 0 }));
            }
            next.extend(match open {
                OpenHazard::TransResult { reg, valus, trans } if valus < TRANS_USE_VALUS => {
                    let trans = trans + u8::from(is_trans);
                    (trans <= TRANS_USE_TRANS).then_some(OpenHazard::TransResult { reg, valus: valus + 1, trans })
                }
                OpenHazard::FirstWrite { reg, valus, exec_changed } if valus < FORWARD_WRITES_APART => {
                    Some(OpenHazard::FirstWrite { reg, valus: valus + 1, exec_changed })
                }
                OpenHazard::BothWrites { first, second, valus } if valus < FORWARD_READ_AFTER => {
                    Some(OpenHazard::BothWrites { first, second, valus: valus + 1 })
                }
                OpenHazard::Cmpx if item.opcode() == Opcode::v_nop => Some(open),
                _ => None,
            });
        }
        for reg in results() {
            next.extend(is_trans.then_some(OpenHazard::TransResult { reg, valus: 0, trans: 0 }));
            next.extend((wave == WaveSize::Wave64).then_some(OpenHazard::FirstWrite {
                reg,
                valus: 0,
                exec_changed: false,
            }));
            next.extend((item.class() == Class::Wmma).then_some(OpenHazard::WmmaResult(reg)));
        }
        next.extend(Effects::of(item, wave).writes_exec().then_some(OpenHazard::Cmpx));
        self.open = next;
    }

    /// Updates the state of H3.
    fn track_masks(&mut self, item: &Item, effects: &Effects) {
        let wait = dependency_wait(item);
        if wait.sa_sdst == Some(0) {
            self.salu_overwrote = Units::default();
        }
        if wait.va_sdst == Some(0) {
            self.valu_overwrote = self.valu_overwrote & vcc();
        }
        if wait.va_vcc == Some(0) {
            self.valu_overwrote -= vcc();
        }
        let is_valu = item.class().is_valu();
        if is_valu {
            let sources = item.instruction.src.iter().zip(item.opcode().info().src);
            let masks = sources.filter(|&(_, ty)| *ty == Type::Mask).filter_map(|(src, _)| src.reg());
            let implicit = item.opcode().has(Flags::READS_VCC).then(|| Reg::vcc(WaveSize::Wave64));
            self.masks |= masks.chain(implicit).collect::<Units>() - Units::EXEC;
        }
        if !item.class().is_memory() {
            let overwritten = self.masks & effects.writes;
            *(if is_valu { &mut self.valu_overwrote } else { &mut self.salu_overwrote }) |= overwritten;
        }
    }
}
