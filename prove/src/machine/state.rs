//! The registers of a wave on one path, or on several that have met.

use std::collections::BTreeMap;

use wavesim_isa::{Part, Reg};

use super::pending::Pending;
use crate::term::{Place, Space, Term, lanes};

#[derive(Clone)]
pub struct State {
    /// The condition on which the wave is in this state. The registers mean nothing where it does not hold.
    pub path: Term,
    pub mode: u32,
    pub pending: Pending,
    pub(super) scc: Term,
    /// By operand code.
    pub(super) scalars: Vec<Term>,
    /// Each VGPR is two halves, since 16-bit code keeps unrelated values in them.
    pub(super) vectors: Vec<[Term; 2]>,
    /// The halves of scratch words that have been stored to, by half their address.
    pub(super) slots: BTreeMap<u32, Term>,
    /// What the other words of scratch are loaded from.
    pub(super) initial_scratch: Term,
}

/// A part of the state that is read and written as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cell {
    Scc,
    /// A register and one of its halves.
    Scalar(u8, u8),
    /// The lane's own bit of the mask that starts at this SGPR.
    Mask(u8),
    Vector(u8, u8),
    Slot(u32),
}

impl Cell {
    pub fn is_uniform(self) -> bool {
        matches!(self, Cell::Scc | Cell::Scalar(..))
    }
}

impl State {
    /// One or two scalar registers.
    pub fn scalar(&self, first: u8, width: u32) -> Term {
        let dword = |code: usize| self.scalars.get(code).copied().unwrap_or_else(|| Term::constant(32, 0));
        if width == 64 { dword(first.into()).join(dword(usize::from(first) + 1)) } else { dword(first.into()) }
    }

    pub fn set_scalar(&mut self, first: u8, value: Term) {
        let dwords = if value.width() == 64 { &value.halves()[..] } else { &[value] };
        self.scalars[first.into()..].iter_mut().zip(dwords).for_each(|(register, &dword)| *register = dword);
    }

    /// Up to two VGPRs, or a half of one, as they are in the lanes where `given` holds.
    pub fn vgprs(&self, reg: Reg, given: Term) -> Term {
        let half = |index: usize, half: usize| self.vectors[index][half].assuming(given);
        match reg.part {
            Part::Lo => half(reg.first.into(), 0),
            Part::Hi => half(reg.first.into(), 1),
            Part::Whole => Term::concat(reg.indices().map(|index| half(index, 0).join(half(index, 1)))),
        }
    }

    pub fn mask(&self, first: u8) -> Term {
        self.scalar(first, lanes())
    }

    /// The condition on which a lane is active.
    pub fn exec(&self) -> Term {
        self.mask(Reg::EXEC).lane_bit()
    }

    pub fn get(&self, cell: Cell) -> Term {
        match cell {
            Cell::Scc => self.scc,
            Cell::Scalar(code, half) => self.scalar(code, 32).halves()[usize::from(half)],
            Cell::Mask(first) => self.mask(first).lane_bit(),
            Cell::Vector(index, half) => self.vectors[usize::from(index)][usize::from(half)],
            Cell::Slot(index) => self.slots.get(&index).copied().unwrap_or_else(|| {
                let address = Term::constant(32, u64::from(index & !1) * 2);
                self.initial_scratch.load(Place { space: Space::Private, address, bytes: 4 }).halves()
                    [index as usize & 1]
            }),
        }
    }

    pub fn set(&mut self, cell: Cell, value: Term) {
        match cell {
            Cell::Scc => self.scc = value,
            Cell::Scalar(code, half) => {
                let mut halves = self.scalar(code, 32).halves();
                halves[usize::from(half)] = value;
                self.set_scalar(code, Term::concat(halves));
            }
            Cell::Mask(first) => self.set_scalar(first, value.ballot()),
            Cell::Vector(index, half) => self.vectors[usize::from(index)][usize::from(half)] = value,
            Cell::Slot(index) => _ = self.slots.insert(index, value),
        }
    }

    /// The cells in which two states differ. SGPRs that hold a lane mask in either, or that `is_mask`, count as one.
    pub fn changes(&self, other: &State, is_mask: impl Fn(u8) -> bool) -> Vec<Cell> {
        let mut cells = Vec::from_iter((self.scc != other.scc).then_some(Cell::Scc));
        let span = lanes() as usize / 32;
        for first in (0..self.scalars.len())
            .step_by(span)
            .filter(|&at| self.scalars[at..][..span] != other.scalars[at..][..span])
        {
            let code = first as u8;
            if is_mask(code) || self.mask(code).is_lane_mask() || other.mask(code).is_lane_mask() {
                cells.push(Cell::Mask(code));
            } else {
                let halves = (code..).take(span).flat_map(|code| [Cell::Scalar(code, 0), Cell::Scalar(code, 1)]);
                cells.extend(halves.filter(|&cell| self.get(cell) != other.get(cell)));
            }
        }
        cells.extend(self.lane_cells(other).filter(|&cell| self.get(cell) != other.get(cell)));
        cells
    }

    /// The VGPRs and the slots that may differ between two states.
    pub fn lane_cells<'s>(&'s self, other: &'s State) -> impl Iterator<Item = Cell> + 's {
        let vectors = (0..self.vectors.len()).filter(|&index| self.vectors[index] != other.vectors[index]);
        let slots = self.slots.keys().chain(other.slots.keys().filter(|index| !self.slots.contains_key(index)));
        vectors
            .flat_map(|index| [0, 1].map(|half| Cell::Vector(index as u8, half)))
            .chain(slots.map(|&index| Cell::Slot(index)))
    }

    /// The state where two paths meet. Their MODE must be the same.
    pub(super) fn merged(mut self, other: &State) -> State {
        let path = self.path | other.path;
        let is_own = self.path.assuming(path);
        let span = lanes() / 32;
        for first in (0..self.scalars.len() as u8).step_by(span as usize) {
            let own = &self.scalars[first.into()..][..span as usize];
            if own == &other.scalars[first.into()..][..span as usize] {
                continue;
            }
            let width = if self.mask(first).is_lane_mask() || other.mask(first).is_lane_mask() { lanes() } else { 32 };
            for code in (first..first + span as u8).step_by(width as usize / 32) {
                self.set_scalar(code, is_own.select(self.scalar(code, width), other.scalar(code, width)));
            }
        }
        let in_lane = is_own.seen_by_lane();
        for cell in self.lane_cells(other).collect::<Vec<Cell>>() {
            let (own, others) = (self.get(cell), other.get(cell));
            // A branch around code that would change no lane leaves no trace.
            let value = match () {
                _ if own == others || own.assuming(!in_lane) == others.assuming(!in_lane) => own,
                _ if own.assuming(in_lane) == others.assuming(in_lane) => others,
                _ => in_lane.select(own, others),
            };
            self.set(cell, value);
        }
        State { path, scc: is_own.select(self.scc, other.scc), pending: self.pending.merged(other.pending), ..self }
    }
}
