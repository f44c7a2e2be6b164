//! Holds code against its IR, which takes the place of BEFORE.

use wavesim_isa::signature::{self, Extension, Home, Signature};
use wavesim_isa::{CallingConvention, File, Part};
use wavesim_llvm::ir::Function;

use super::unroll::unroll;
use super::{Coverage, Pair};
use crate::Obstacle;
use crate::ir::{Call, Scalar, Value, widths};
use crate::machine::{Cell, Halt, Input, Region, State};
use crate::term::{Op, Term};

/// The IR has no loop, but its code may have one that goes through a few lanes or elements.
const MOST_TRIPS: u32 = 2;

/// The IR that code must refine.
#[derive(Clone, Copy)]
pub struct Specification<'a> {
    pub function: &'a Function,
    /// For a kernel, where each of its parameters is among the arguments.
    pub offsets: &'a [u32],
}

impl Pair<'_> {
    pub(super) fn refine(&mut self, specification: Specification<'_>) -> Result<Coverage, Halt> {
        let (function, start) = (specification.function, self.inputs.start(0));
        let signature = self.problem.programs[1].entry.signature();
        let unsupported = |line: u32| Halt::from(Obstacle::Ir { line });
        let mut call = Call::new(start.exec(), self.inputs.memory);
        let arguments = match signature {
            Some(signature) => passed_in_registers(function, signature, &start),
            None => self.launch_kernel(specification, &mut call),
        };
        let header = function.lines.start as u32 + 1;
        let results = call.run(function, arguments.ok_or(unsupported(header))?).map_err(unsupported)?;
        if results.len() != signature.map_or(0, |signature| signature.results.len()) {
            return Err(unsupported(header));
        }
        self.judge.assume(!call.is_undefined);
        let is_beyond = unroll(&mut self.machines[1], &mut Region::new(None, self.inputs.start(1)), MOST_TRIPS)?;
        if !self.judge.holds(!is_beyond.seen_by_lane(), Term::TRUE) {
            return Err(Obstacle::Outputs.into());
        }
        if let Some(signature) = signature {
            let end = self.machines[1].result.clone().ok_or(Obstacle::Outputs)?;
            if !signature.results.iter().zip(results).all(|(result, value)| self.returns(&end, result, value)) {
                return Err(Obstacle::Outputs.into());
            }
            // What is left to compare is what the function must preserve.
            self.machines[0].result = Some(start);
        }
        self.machines[0].memory = with_open_stores(&call, self.machines[1].memory);
        self.machines[0].accesses = call.accesses;
        Ok(Coverage::All)
    }

    /// Gives the call its ids, and returns the arguments.
    fn launch_kernel(
        &self,
        Specification { function, offsets }: Specification<'_>,
        call: &mut Call,
    ) -> Option<Vec<Value>> {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            call.ids.push((format!("amdgcn.workitem.id.{name}"), self.inputs.item_ids[axis].extended(32)));
            call.ids.push((format!("amdgcn.workgroup.id.{name}"), *self.inputs.words.get(&Input::GroupId(axis))?));
        }
        let byte = |at: u32| Some(self.inputs.words.get(&Input::Kernarg(at & !3))?.slice(8 * (at % 4), 8));
        let each = function.parameters.iter().zip(offsets).filter(|_| offsets.len() == function.parameters.len());
        let values = each.map(|(parameter, &offset)| {
            let is_plain = parameter.ty.element().is_some() && !parameter.attributes.has("byref");
            let widths = widths(&parameter.ty).filter(|all| is_plain && all.iter().all(|width| width % 8 == 0))?;
            let scalar = |(n, width): (u32, u32)| {
                let first = offset + n * width / 8;
                Some(Term::concat((first..first + width / 8).map(byte).collect::<Option<Vec<Term>>>()?).into())
            };
            (0..).zip(widths).map(scalar).collect::<Option<Value>>()
        });
        values.collect::<Option<Vec<Value>>>().filter(|values| values.len() == function.parameters.len())
    }

    /// Whether the code leaves a result that the IR allows, in every lane that was called.
    fn returns(&mut self, end: &State, result: &signature::Scalar, value: Scalar) -> bool {
        let is_open = value.is_poison | value.is_undef & Term::from(result.extension.is_none());
        let given = end.path.seen_by_lane() & self.inputs.start(0).exec() & !is_open;
        let expected = match result.extension {
            Some(Extension::Sign) => value.bits.sign_extended(result.defined_bits()),
            _ => value.bits.extended(result.defined_bits()),
        };
        (0..).step_by(32).zip(&result.homes).all(|(low, &home)| {
            let width = (expected.width() - low).min(32);
            word_at(end, home, given)
                .is_some_and(|got| self.require([expected.slice(low, width), got.extended(width)], given))
        })
    }
}

fn word_at(state: &State, home: Home, given: Term) -> Option<Term> {
    let reg = match home {
        Home::Register(reg) => reg,
        Home::Stack(offset) => {
            let address = state.scalar(CallingConvention::DEFAULT.stack_pointer.first, 32).value()? as u32 + offset;
            let word = Term::concat([0, 1].map(|half| state.get(Cell::Slot(address / 4 * 2 + half))));
            return Some(word.shift(Op::ShiftRight, Term::constant(5, (8 * (address % 4)).into())));
        }
    };
    Some(match (reg.file, reg.part) {
        (File::Vector, _) => state.vgprs(reg, given),
        (_, Part::Whole) => state.scalar(reg.first, 32),
        (_, part) => state.get(Cell::Scalar(reg.first, (part == Part::Hi).into())),
    })
}

fn passed_in_registers(function: &Function, signature: &Signature, start: &State) -> Option<Vec<Value>> {
    let mut passed = signature.arguments.iter();
    let mut scalar = |width: u32| {
        let argument = passed.next().filter(|argument| argument.ty.bits() == width && !argument.homes.is_empty())?;
        let words = argument.homes.iter().map(|&home| word_at(start, home, Term::TRUE));
        let bits = Term::concat(words.collect::<Option<Vec<Term>>>()?).extended(width);
        let is_outside = argument.range.as_ref().map_or(Term::FALSE, |range| {
            let length = Term::constant(width, (range.end - range.start) as u64);
            !bits.offset((range.start as u64).wrapping_neg()).below(length) & Term::from(length.value() != Some(0))
        });
        Some(Scalar::new(bits, is_outside))
    };
    let parameters = function.parameters.iter().map(|parameter| {
        let widths = widths(&parameter.ty).filter(|_| !parameter.attributes.has("byval"))?;
        widths.into_iter().map(&mut scalar).collect::<Option<Value>>()
    });
    parameters.collect::<Option<Vec<Value>>>().filter(|_| passed.next().is_none())
}

/// The memory of the IR, with what the code stores wherever any value would do.
fn with_open_stores(call: &Call, of_code: Term) -> Term {
    let (own, others) = (call.memory.history(), of_code.history());
    own.iter().fold(own.first().map_or(call.memory, |first| first.arg(0)), |memory, store| {
        let mut args = store.args();
        let place = store.last_store();
        if let Some((place, other)) = place.zip(others.iter().find(|other| other.last_store() == place)) {
            args[3] = call.open_stores[&(place.address, place.bytes)].assuming(args[1]).select(other.arg(3), args[3]);
        }
        args[0] = memory;
        store.with_args(&args)
    })
}
