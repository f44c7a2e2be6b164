//! What the prover may assume of the inputs: no more than holds of every input that a trial or a candidate may have.

use wavesim_isa::signature::ScalarType;
use wavesim_isa::{ArgumentKind, CallingConvention, PointerAccess, Program, Reg, RegSet};
use wavesim_prove::term::Pointer;
use wavesim_prove::{Argument, Holds};
use wavesim_sim::{Launch, Preset};

use super::plan::{Plan, Source};
use super::types;
use super::usage::{Cell, Origin};

impl Plan {
    /// What is known of each explicit argument of a kernel. `before` is the side whose metadata counts.
    pub fn assumed_arguments(&self, before: &Program) -> Vec<Argument> {
        let declared = before.metadata().map_or(&[][..], |metadata| &metadata.arguments);
        let explicit: Vec<_> =
            declared.iter().filter(|it| !matches!(it.kind, ArgumentKind::Hidden(_))).cloned().collect();
        let type_names = types::type_names(&before.name, &explicit);
        let has_views = self.regions.iter().any(|region| matches!(region.source, Source::Within(_)));
        let assumed = self.kernel_arguments().enumerate().map(|(position, argument)| {
            let promises = explicit.get(position).map(|declared| declared.promises).unwrap_or_default();
            let holds = match argument.pointer {
                Some(pointer) => {
                    let is_apart = promises.excludes_overlap() || !self.freedom.sharing || argument.is_fixed;
                    let is_read_only =
                        promises.is_in_constant_memory || promises.actual_access == Some(PointerAccess::ReadOnly);
                    // A type that is only guessed from its use is good enough for a trial, but not for a proof.
                    let has_type = type_names.get(position).is_some_and(Option::is_some) && !has_views;
                    let element = pointer.pointee.filter(|_| has_type).map(|element| element as u8);
                    let is_given_anywhere = argument.is_fixed && self.region_at(argument.offset).is_none();
                    Holds::Pointer {
                        align: if has_views || is_given_anywhere { 1 } else { pointer.align },
                        pointer: Pointer {
                            argument: argument.offset,
                            is_shared: has_views || !is_apart,
                            element,
                            is_constant: is_read_only && !has_views,
                        },
                    }
                }
                None if argument.is_fixed => Holds::Given,
                None if argument.is_bool => Holds::Bool,
                None => Holds::Anything,
            };
            Argument { offset: argument.offset, size: argument.size, holds }
        });
        assumed.collect()
    }

    /// The presets of a launch that every trial has: the user's, MODE, and the stack pointer of a call.
    pub fn assumed_registers(&self, launch: &Launch) -> Vec<Preset> {
        let is_function =
            self.call.as_ref().is_some_and(|call| call.signature.as_ref().is_none_or(|it| !it.convention.is_shader()));
        let is_fixed = |preset: &&Preset| match preset {
            Preset::Scalar(reg, _) => is_function && *reg == CallingConvention::DEFAULT.stack_pointer,
            other => matches!(other, Preset::Mode(_)),
        };
        launch.presets.iter().filter(is_fixed).chain(&self.presets).cloned().collect()
    }

    /// Whether trials start with more than one MODE.
    pub fn varies_mode(&self) -> bool {
        self.fragment.as_ref().is_some_and(|fragment| fragment.other_mode.is_some())
    }

    /// The registers that hold pointers, or that a calling convention sets.
    pub fn laid_out_registers(&self) -> RegSet {
        let pointers = self.regions.iter().flat_map(|region| [region.pointer.beside(-1), Some(region.pointer.clone())]);
        let pointers = pointers.filter_map(|origin| match origin? {
            Origin::Register(Cell::Scalar(code)) => Some(Reg::scalar(code, 1)),
            Origin::Register(Cell::Vector(index)) => Some(Reg::vector(index, 1)),
            _ => None,
        });
        let arguments = self.call.iter().flat_map(|call| &call.signature).flat_map(|signature| &signature.arguments);
        let arguments = arguments.filter(|argument| matches!(argument.ty, ScalarType::Pointer(_)));
        let fixed = RegSet::ALL.iter().filter(|&reg| self.is_set_by_convention(reg));
        pointers.chain(arguments.flat_map(|argument| argument.registers())).chain(fixed).collect::<RegSet>()
            | self.given_registers
    }
}
