//! The unknowns that both programs start from: arguments, ids, registers and memory.

use std::cell::RefCell;
use std::collections::BTreeMap;

use wavesim_isa::signature::{Extension, Home, Signature};
use wavesim_isa::{ArgumentKind, CallingConvention, Reg};
use wavesim_sim::Preset;
use wavesim_sim::exec::{self, Initial};

use super::image::Object;
use super::{Cell, Pending, State};
use crate::term::{Term, lanes};
use crate::{Holds, Problem};

/// The hidden arguments that follow from the size of the workgroup or from the machine.
const FIXED_HIDDEN: [&str; 7] =
    ["group_size_x", "group_size_y", "group_size_z", "dynamic_lds_size", "shared_base", "private_base", "queue_ptr"];
/// Where the dispatch packet has the number of dimensions, and the work-items along each.
const PACKET_DIMENSIONS: u32 = 2;
const PACKET_GRID: u32 = 12;

/// A word that a counterexample may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// The dword of the kernarg segment at this offset.
    Kernarg(u32),
    GroupId(usize),
    Scalar(u8),
    Vector(u8),
    Scc,
    /// Whether the lane is active.
    Exec,
}

pub struct Inputs {
    pub words: BTreeMap<Input, Term>,
    /// The wave's number in its workgroup.
    pub wave: Term,
    /// In a kernel, the work-item's id along each axis.
    pub item_ids: [Term; 3],
    pub facts: Vec<Term>,
    pub(crate) memory: Term,
    pub(super) private_memory: Term,
    /// For each side, the dwords of its kernarg segment and of its dispatch packet.
    pub(super) kernarg: [Vec<Term>; 2],
    pub(super) packet: [Vec<Term>; 2],
    pub(super) objects: RefCell<Vec<Object>>,
    pub(super) has_relaxed_accesses: bool,
    pub(super) end_is_nominal: bool,
    starts: Vec<State>,
}

fn constants(bytes: &[u8]) -> Vec<Term> {
    bytes.as_chunks().0.iter().map(|&dword| Term::constant(32, u32::from_le_bytes(dword).into())).collect()
}

/// Puts a value of up to a dword at an offset.
fn put(dwords: &mut [Term], offset: u32, value: Term) {
    if let Some(dword) = dwords.get_mut(offset as usize / 4).filter(|_| 8 * (offset % 4) + value.width() <= 32) {
        *dword = dword.with_slice(8 * (offset % 4), value);
    }
}

impl Inputs {
    pub fn new(problem: &Problem<'_>) -> Inputs {
        let (programs, launch) = (problem.programs, problem.launch);
        let waves = launch.waves_per_group(programs[0]);
        let wave = if waves == 1 { Term::constant(1, 0) } else { Term::uniform((waves - 1).ilog2() + 1) };
        let item = Term::lane().join(wave).extended(32);
        let mut inputs = Inputs {
            words: BTreeMap::new(),
            wave,
            item_ids: item_ids(item, launch.block),
            facts: vec![wave.extended(32).below(Term::constant(32, waves.into()))],
            memory: Term::unknown_memory(),
            private_memory: Term::unknown_memory(),
            kernarg: Default::default(),
            packet: Default::default(),
            objects: RefCell::default(),
            has_relaxed_accesses: programs
                .iter()
                .any(|program| program.has_atomic_loads_or_stores == Some(true) || !program.polls().is_empty()),
            end_is_nominal: problem.end_is_nominal,
            starts: Vec::new(),
        };
        let mut state = State {
            path: Term::TRUE,
            mode: exec::COMPILED_MODE,
            pending: Pending::default(),
            scc: Term::uniform(1),
            scalars: (0..128).map(|_| Term::uniform(32)).collect(),
            vectors: (0..problem.vgprs()).map(|_| Term::per_lane(32).halves()).collect(),
            slots: BTreeMap::new(),
            initial_scratch: inputs.private_memory,
        };
        let exists = if launch.group_size().is_multiple_of(lanes()) {
            Term::TRUE
        } else {
            item.below(Term::constant(32, launch.group_size().into()))
        };
        state.set(Cell::Mask(Reg::EXEC), exists);
        let mut starts =
            if programs[0].entry.is_kernel() { inputs.dispatch(problem, &state) } else { inputs.call(problem, state) };
        for preset in problem.given {
            starts.iter_mut().for_each(|state| fix(state, preset, item));
        }
        inputs.starts = starts.into();
        inputs
    }

    pub fn start(&self, side: usize) -> State {
        self.starts[side].clone()
    }

    pub(super) fn return_address(&self) -> Term {
        self.starts[0].scalar(CallingConvention::DEFAULT.return_address.first, 64)
    }

    /// The states in which a function, a shader or a fragment starts. Any register may be an input.
    fn call(&mut self, problem: &Problem<'_>, mut state: State) -> [State; 2] {
        let is_active = Term::per_lane(1);
        state.set(Cell::Mask(Reg::EXEC), state.exec() & is_active);
        if let Some(signature) = problem.programs.iter().find_map(|program| program.entry.signature()) {
            extend_arguments(&mut state, signature);
        }
        self.words.extend([(Input::Exec, is_active), (Input::Scc, state.scc)]);
        self.words.extend((0..Reg::EXEC).map(|code| (Input::Scalar(code), state.scalar(code, 32))));
        self.words.extend(
            (0..=u8::MAX).zip(&state.vectors).map(|(index, &halves)| (Input::Vector(index), Term::concat(halves))),
        );
        [state.clone(), state]
    }

    /// The states in which a kernel starts, in any workgroup of any grid.
    fn dispatch(&mut self, problem: &Problem<'_>, blank: &State) -> [State; 2] {
        let (launch, block) = (problem.launch, problem.launch.block);
        // A grid has fewer than 2^32 work-items along each axis.
        let bounded = |axis: usize| Term::uniform(32 - block[axis].ilog2()).extended(32);
        let ids = [0, 1, 2].map(|axis| {
            if problem.grid_is_given && launch.grid()[axis] == 1 { Term::constant(32, 0) } else { bounded(axis) }
        });
        let counts = [0, 1, 2].map(|axis| match problem.grid_is_given {
            true => Term::constant(32, launch.grid()[axis].into()),
            false => ids[axis].offset(1) + bounded(axis),
        });
        if problem.grid_is_given {
            self.facts.extend((0..3).map(|axis| ids[axis].below(counts[axis])));
        }
        self.words.extend((0..3).map(|axis| (Input::GroupId(axis), ids[axis])));
        let (explicit, dimensions) = (self.arguments(problem), Term::uniform(16));
        let mut hidden: BTreeMap<(&str, u32), Term> = BTreeMap::new();
        [0, 1].map(|side| {
            let program = problem.programs[side];
            let mut kernarg = constants(&exec::kernarg(program, launch));
            kernarg.iter_mut().zip(&explicit).for_each(|(dword, &value)| *dword = value);
            for argument in program.metadata().iter().flat_map(|metadata| &metadata.arguments) {
                let ArgumentKind::Hidden(name) = &argument.kind else { continue };
                let axis = ["block_count_x", "block_count_y", "block_count_z"].iter().position(|known| known == name);
                for skip in (0..argument.size).step_by(4).filter(|_| !FIXED_HIDDEN.contains(&name.as_str())) {
                    let any = || *hidden.entry((name, skip)).or_insert_with(|| Term::uniform(32));
                    let value = axis.map_or_else(any, |axis| counts[axis]);
                    put(&mut kernarg, argument.offset + skip, value.slice(0, 8 * (argument.size - skip).min(4)));
                }
            }
            let mut packet = constants(&exec::packet(program, launch));
            put(&mut packet, PACKET_DIMENSIONS, dimensions);
            for axis in 0..3 {
                put(&mut packet, PACKET_GRID + 4 * axis as u32, counts[axis] * Term::constant(32, block[axis].into()));
            }
            (self.kernarg[side], self.packet[side]) = (kernarg, packet);

            let mut state = blank.clone();
            for (code, initial) in exec::initial_sgprs(program, launch) {
                let value = match initial {
                    Initial::Value(value) => Term::constant(32, value.into()),
                    Initial::GroupId(axis) => ids[axis],
                    Initial::GroupInfo => {
                        let (waves, is_first) =
                            (launch.waves_per_group(program), self.wave.equals(Term::constant(self.wave.width(), 0)));
                        Term::concat([Term::constant(20, waves.into()), self.wave.extended(11), is_first])
                    }
                };
                state.set_scalar(code, value);
            }
            if let Some(descriptor) = program.descriptor() {
                let packed =
                    Term::concat(self.item_ids.into_iter().take(descriptor.workitem_id_dims.clamp(1, 3).into()));
                (state.vectors[0], state.mode) = (packed.extended(32).halves(), descriptor.mode);
            }
            state
        })
    }

    /// The dwords of the explicit arguments.
    fn arguments(&mut self, problem: &Problem<'_>) -> Vec<Term> {
        let given = &problem.launch.kernarg;
        let mut dwords: Vec<Term> = (0..given.len().div_ceil(4)).map(|_| Term::uniform(32)).collect();
        for argument in problem.arguments {
            let offset = argument.offset;
            match argument.holds {
                Holds::Anything => {}
                Holds::Given => (offset..offset + argument.size)
                    .for_each(|at| put(&mut dwords, at, Term::constant(8, given[at as usize].into()))),
                Holds::Bool => put(&mut dwords, offset, Term::uniform(1).extended(8)),
                Holds::Pointer { align, pointer } => {
                    let low = Term::uniform(32 - align.ilog2());
                    put(&mut dwords, offset, if align > 1 { Term::constant(align.ilog2(), 0).join(low) } else { low });
                    put(&mut dwords, offset + 4, Term::variable(32, true, Some(pointer)));
                }
            }
        }
        self.words.extend((0..).step_by(4).zip(&dwords).map(|(offset, &dword)| (Input::Kernarg(offset), dword)));
        dwords
    }
}

/// The work-item's id along each axis, in ten bits.
fn item_ids(item: Term, [across, down, deep]: [u32; 3]) -> [Term; 3] {
    // A lane beyond the end of a workgroup of one row has no work-item, so its ids do not matter.
    if [down, deep] == [1, 1] {
        return [item.extended(10), Term::constant(10, 0), Term::constant(10, 0)];
    }
    let divided = |number: Term, size: u32| {
        // Multiplying by the reciprocal is exact for numbers as small as these.
        let quotient = (number.extended(64) * Term::constant(64, (1_u64 << 32).div_ceil(size.into()))).slice(32, 32);
        (
            quotient,
            (number - quotient * Term::constant(32, size.into())).slice(0, size.next_power_of_two().ilog2().max(1)),
        )
    };
    let (rows, x) = divided(item, across);
    let (z, y) = divided(rows, down);
    [x, y, z].map(|id| id.extended(10))
}

/// Gives the arguments that are `zeroext` or `signext` their upper bits.
fn extend_arguments(state: &mut State, signature: &Signature) {
    for argument in &signature.arguments {
        let (Some(extension), Some(&Home::Register(reg)), bits @ 1..) =
            (argument.extension, argument.homes.last(), argument.ty.bits() % 32)
        else {
            continue;
        };
        let is_vector = reg.file == wavesim_isa::File::Vector;
        let value = Term::variable(bits, !is_vector, None);
        let value = if extension == Extension::Sign { value.sign_extended(32) } else { value.extended(32) };
        match state.vectors.get_mut(usize::from(reg.first)) {
            _ if !is_vector => state.set_scalar(reg.first, value),
            Some(halves) => *halves = value.halves(),
            None => {}
        }
    }
}

/// Sets a register to the value that the user gave it. A VGPR stays unknown unless its lanes are evenly spaced.
fn fix(state: &mut State, preset: &Preset, item: Term) {
    match *preset {
        Preset::Scalar(reg, value) if !reg.is_null() => {
            state.set_scalar(reg.first, Term::constant(32 * u32::from(reg.dwords.min(2)), value))
        }
        Preset::Vector(index, ref values) => {
            let Some((&first, halves)) = values.first().zip(state.vectors.get_mut(usize::from(index))) else { return };
            let stride = values.get(1).map_or(0, |second| second.wrapping_sub(first));
            if (0..).zip(values).all(|(n, &value)| value == first.wrapping_add(stride.wrapping_mul(n)))
                && (stride == 0 || values.len() as u64 > item.bound())
            {
                *halves = (item * Term::constant(32, stride.into())).offset(first.into()).halves();
            }
        }
        Preset::Scc(is_set) => state.scc = is_set.into(),
        Preset::Mode(mode) => state.mode = mode,
        Preset::Scalar(..) | Preset::Scratch(..) => {}
    }
}
