//! Converts `s_delay_alu` and `s_clause` to annotations on the instructions that they apply to, and back.
//!
//! As annotations, both survive any edit: a delay moves with its instruction, and a clause is split where something
//! comes between its members.

use wavesim_isa::{Class, Delay, DelayAlu, Format, Opcode, WaveSize};

use super::delays::add_delays;
use super::effects::Effects;
use super::function::Hints;
use super::units::Units;
use super::{Function, Item};

const LONGEST_CLAUSE: usize = 63;
/// How far after the first instruction that an `s_delay_alu` guards the second can be.
const LONGEST_SKIP: usize = 5;

impl Function {
    /// Gives a delay to each ALU instruction that needs one and has none.
    pub fn insert_delays(&mut self) {
        self.hints_to_annotations();
        self.blocks.iter_mut().for_each(|block| add_delays(&mut block.items, self.wave_size));
    }

    /// Replaces every `s_delay_alu` and `s_clause` by annotations.
    pub(super) fn hints_to_annotations(&mut self) {
        for block in &mut self.blocks {
            let items = &mut block.items;
            for at in 0..items.len() {
                let instruction = items[at].instruction;
                let rest = &mut items[at + 1..];
                match instruction.opcode {
                    Opcode::s_clause => {
                        let members = rest.iter_mut().take((instruction.imm & 63) as usize + 1);
                        members.for_each(|item| item.hints.clause = Some(at as u32));
                    }
                    Opcode::s_delay_alu => attach(DelayAlu::from_imm(instruction.imm), rest),
                    _ => {}
                }
            }
            items.retain(|item| !is_hint(item));
        }
    }

    pub(super) fn has_hints(&self) -> bool {
        self.items().any(|item| item.hints != Hints::default())
    }
}

/// Replaces the hints of a block whose order has changed. Each run of independent loads of one
/// kind becomes a clause.
pub(super) fn renew(items: &mut [Item], wave: WaveSize) {
    let (mut clause, mut open_kind, mut loaded) = (0, None, Units::default());
    for item in items.iter_mut() {
        let (kind, effects) = (clause_kind(item), Effects::of(item, wave));
        if kind != open_kind || effects.reads.intersects(&loaded) {
            (clause, open_kind, loaded) = (clause + 1, kind, Units::default());
        }
        loaded |= effects.writes;
        item.hints = Hints { clause: kind.map(|_| clause), ..Hints::default() };
    }
    add_delays(items, wave);
}

fn is_hint(item: &Item) -> bool {
    matches!(item.opcode(), Opcode::s_clause | Opcode::s_delay_alu)
}

fn clause_kind(item: &Item) -> Option<Format> {
    matches!(item.class(), Class::VmemLoad | Class::ScalarLoad).then(|| item.opcode().format())
}

/// Annotates the one or two instructions that an `s_delay_alu` applies to.
fn attach(delay: DelayAlu, following: &mut [Item]) {
    for (skip, delay, shares) in [(0, delay.first, false), (usize::from(delay.skip), delay.second, delay.skip > 0)] {
        let guarded = following.iter_mut().skip(skip).find(|item| !is_hint(item));
        if let Some(hints) = guarded.map(|item| &mut item.hints).filter(|_| delay != Delay::None) {
            hints.delays[usize::from(hints.delays[0] != Delay::None)] = delay;
            hints.shares_delay = shares;
        }
    }
}

/// Turns the annotations of a block back into `s_delay_alu` and `s_clause` instructions.
pub(super) fn hints_as_instructions(items: &[Item]) -> Vec<Item> {
    let mut out: Vec<Item> = Vec::with_capacity(items.len());
    // This is the position of the last `s_delay_alu`, while its second slot is free.
    let mut half_used = None;
    let together = |a: &Item, b: &Item| a.hints.clause.is_some() && a.hints.clause == b.hints.clause;
    for clause in items.chunk_by(together).flat_map(|run| run.chunks(LONGEST_CLAUSE)) {
        let in_clause = clause.len() > 1;
        for (at, item) in clause.iter().enumerate() {
            let [first, second] = item.hints.delays.map(delay_id);
            let skip = |open: usize| out.len() - open - 1;
            let shared = half_used.filter(|&open| item.hints.shares_delay && second == 0 && skip(open) <= LONGEST_SKIP);
            match shared {
                _ if first == 0 => {}
                Some(open) => {
                    out[open].instruction.imm |= (skip(open) as i32) << 4 | first << 7;
                    half_used = None;
                }
                // Nothing may stand between the members of a clause.
                None if at > 0 => {}
                None => {
                    half_used = (second == 0).then_some(out.len());
                    out.push(item.control(Opcode::s_delay_alu, first | second << 7));
                }
            }
            if in_clause && at == 0 {
                out.push(item.control(Opcode::s_clause, clause.len() as i32 - 1));
            }
            out.push(item.clone());
        }
    }
    out
}

/// The encoding of a delay in an `instid` field.
fn delay_id(delay: Delay) -> i32 {
    i32::from(match delay {
        Delay::None => 0,
        Delay::Valu(distance) => distance,
        Delay::Trans(distance) => 4 + distance,
        Delay::FmaAccumulate => 8,
        Delay::Salu(cycles) => 8 + cycles,
    })
}
