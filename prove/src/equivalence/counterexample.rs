//! Turns the solver's values for one lane into inputs that can be run.

use std::collections::BTreeMap;

use wavesim_isa::Reg;
use wavesim_sim::Preset;

use super::Pair;
use crate::Holds;
use crate::machine::Input;
use crate::solver::Model;
use crate::term::{Op, Space, Term, lanes};

/// How many models become counterexamples: the last, which are about the results, and the first, about the first
/// place where the programs part.
const FROM_EACH_END: usize = 3;

/// How an input differs from the problem's launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counterexample {
    /// The work-item that the difference was found in, by its index in the workgroup.
    pub item: u32,
    /// A VGPR and EXEC are given for that work-item alone.
    pub words: BTreeMap<Input, u32>,
    /// The bytes of global memory, and of LDS, by address.
    pub global: BTreeMap<u64, u8>,
    pub lds: BTreeMap<u32, u8>,
}

impl Pair<'_> {
    pub(super) fn counterexamples(&mut self) -> Vec<Counterexample> {
        let mut models = std::mem::take(&mut self.judge.models);
        let first =
            models.drain(..models.len().saturating_sub(FROM_EACH_END)).take(FROM_EACH_END).collect::<Vec<Model>>();
        let mut found: Vec<Counterexample> = Vec::new();
        for model in models.into_iter().rev().chain(first) {
            let counterexample = self.counterexample(model);
            found.extend((!found.contains(&counterexample)).then_some(counterexample));
        }
        found
    }

    fn counterexample(&self, mut model: Model) -> Counterexample {
        let item = (model.value(self.inputs.wave) * u64::from(lanes()) + model.value(Term::lane())) as u32;
        let kept: BTreeMap<Input, u32> =
            self.inputs.words.keys().filter_map(|&input| Some((input, self.kept_value(input, item)?))).collect();
        kept.iter().for_each(|(input, &value)| model.assign(self.inputs.words[input], value.into()));

        let mut found = Counterexample { item, ..Counterexample::default() };
        // Working out an address may bring in further loads, which then get a value too.
        let mut done = Vec::new();
        while let Some(load) =
            model.unknowns().into_iter().rfind(|term| matches!(term.op(), Op::Load(_)) && !done.contains(term))
        {
            let (address, bytes) = (model.value(load.arg(1)), model.value(load).to_le_bytes());
            for (at, &byte) in (0..).map(|skip| address.wrapping_add(skip)).zip(&bytes[..load.width() as usize / 8]) {
                match load.op() {
                    Op::Load(Space::Global | Space::Flat) => found.global.entry(at).or_insert(byte),
                    Op::Load(Space::Lds) => found.lds.entry(at as u32).or_insert(byte),
                    _ => continue,
                };
            }
            done.push(load);
        }
        for (&input, &word) in self.inputs.words.iter().filter(|(input, _)| !kept.contains_key(input)) {
            if Term::cone([word]).into_iter().any(|term| model.has(term)) {
                found.words.insert(input, model.value(word) as u32);
            }
        }
        found
    }

    /// The launch's value of an input that a counterexample may not change. Pointers stay, so that they lead to memory.
    fn kept_value(&self, input: Input, item: u32) -> Option<u32> {
        let (problem, launch) = (self.problem, self.problem.launch);
        let mut presets = launch.presets.iter().rev();
        match input {
            Input::Kernarg(offset) => {
                let mut pointers =
                    problem.arguments.iter().filter(|argument| matches!(argument.holds, Holds::Pointer { .. }));
                pointers.find(|argument| (argument.offset..argument.offset + argument.size).contains(&offset))?;
                Some(u32::from_le_bytes(*launch.kernarg.get(offset as usize..)?.first_chunk()?))
            }
            Input::Scalar(code) if problem.kept.touches(Reg::scalar(code, 1)) => {
                presets.find_map(|preset| match preset {
                    Preset::Scalar(reg, value) if reg.overlaps(Reg::scalar(code, 1)) => {
                        Some((value >> (32 * (code - reg.first))) as u32)
                    }
                    _ => None,
                })
            }
            Input::Vector(index) if problem.kept.touches(Reg::vector(index, 1)) => {
                presets.find_map(|preset| match preset {
                    Preset::Vector(own, lanes) if *own == index => lanes.iter().cycle().nth(item as usize).copied(),
                    _ => None,
                })
            }
            _ => None,
        }
    }
}
