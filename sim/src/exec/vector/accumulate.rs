//! `v_fmac_f32` on plain VGPRs as a step of its own. It is nearly all of a matrix multiply's arithmetic.

use wavesim_isa::{Instruction, Modifiers, Opcode, Type};

use super::Lowering;
use super::ports::{Input, Ports, Row};
use crate::exec::host::Host;

impl Lowering {
    /// `None` if the instruction needs the general way, which the reference host always takes.
    pub(super) fn accumulation(&mut self, instruction: &Instruction) -> Option<()> {
        let mode = self.mode;
        let is_plain = instruction.opcode == Opcode::v_fmac_f32
            && instruction.mods == Modifiers::default()
            && instruction.dpp.is_none()
            && mode.rounds_as_host(Type::F32)
            && !mode.flushes_inputs(Type::F32)
            && !mode.flushes_outputs(Type::F32);
        let sum = instruction.dst.vgpr().filter(|_| is_plain && self.host != Host::SCALAR)?;
        let [a, b] = [instruction.src[0].vgpr()?, instruction.src[1].vgpr()?]
            .map(|factor| -> Input { [self.register_target(factor, 0).as_row(), Row::default()] });
        let ports = Ports { host: self.host, inputs: [a, b, a, b], outputs: [self.register_target(sum, 0); 3] };
        self.steps.push(ports.accumulate());
        Some(())
    }
}
