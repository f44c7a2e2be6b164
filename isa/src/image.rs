//! How many registers the operands of an image instruction span.
//!
//! Images are never executed; this is only what it takes to read and print them. `dst` or `DATA`
//! is the texel, `BASE` the resource and `SAMPLER` the sampler.

use crate::slot::{ADDRESS, BASE, DATA, Kinds, Role, Slot};
use crate::{Family, Flags, Instruction, Opcode, Reg};

pub(crate) const SAMPLER: Role = Role::Src(2);

/// For each `dim`: its name, its coordinates, and how many of them have gradients.
pub(crate) const DIMENSIONS: [(&str, u8, u8); 8] = [
    ("1D", 1, 1),
    ("2D", 2, 2),
    ("3D", 3, 3),
    ("CUBE", 3, 2),
    ("1D_ARRAY", 2, 1),
    ("2D_ARRAY", 3, 2),
    ("2D_MSAA", 3, 2),
    ("2D_MSAA_ARRAY", 4, 2),
];

/// A scattered address lists at most this many operands; the last takes what is left.
const SCATTERED_OPERANDS: usize = 5;

impl Instruction {
    pub(crate) fn is_ray_intersection(&self) -> bool {
        matches!(self.opcode, Opcode::image_bvh_intersect_ray | Opcode::image_bvh64_intersect_ray)
    }

    pub(crate) fn image_slot(&self, role: Role) -> Option<Slot> {
        let reads_texel = matches!(self.opcode.family(), Family::ImageStore | Family::ImageAtomic);
        Some(match role {
            Role::Dst if !reads_texel => Slot::untyped(self.texel_dwords(), Kinds::VGPR),
            DATA if reads_texel => Slot::untyped(self.texel_dwords(), Kinds::VGPR),
            ADDRESS => Slot::untyped(self.address_spans()[0], Kinds::VGPR),
            BASE => Slot::untyped(if self.is_ray_intersection() { 4 } else { 8 }, Kinds::SGPR),
            SAMPLER if matches!(self.opcode.family(), Family::ImageSample | Family::ImageGather) => {
                Slot::untyped(4, Kinds::SGPR)
            }
            _ => return None,
        })
    }

    /// The operands of a scattered address after the first, where they fit in the register file.
    pub(crate) fn further_addresses(&self) -> Option<Vec<Reg>> {
        let spans = self.address_spans().into_iter().skip(1).zip(self.imm.to_le_bytes());
        spans.map(|(dwords, first)| first.checked_add(dwords - 1).map(|_| Reg::vector(first, dwords))).collect()
    }

    /// The width of each address operand.
    pub(crate) fn address_spans(&self) -> Vec<u8> {
        let mut spans = if self.is_ray_intersection() {
            let node = if self.opcode == Opcode::image_bvh64_intersect_ray { 2 } else { 1 };
            [node, 1, 3, 3, 3][..if self.mods.image.a16 { 4 } else { 5 }].to_vec()
        } else {
            vec![1; self.address_dwords().into()]
        };
        let last = if self.mods.image.scattered { spans.len().min(SCATTERED_OPERANDS) - 1 } else { 0 };
        let rest = spans.drain(last..).sum();
        spans.push(rest);
        spans
    }

    fn texel_dwords(&self) -> u8 {
        if self.is_ray_intersection() {
            return 4;
        }
        let control = self.mods.image;
        let gathers = self.opcode.family() == Family::ImageGather || self.opcode == Opcode::image_msaa_load;
        let channels = if gathers { 4 } else { control.dmask.count_ones().max(1) as u8 };
        channels.div_ceil(if control.d16 { 2 } else { 1 }) + u8::from(self.mods.tfe)
    }

    fn address_dwords(&self) -> u8 {
        let count = |part: Flags| u8::from(self.opcode.has(part));
        let (_, coordinates, gradients) = DIMENSIONS[usize::from(self.mods.image.dim & 7)];
        let coordinates = if self.opcode == Opcode::image_get_resinfo { 1 } else { coordinates + count(Flags::LOD) };
        let gradients = 2 * count(Flags::GRADIENTS) * gradients.div_ceil(1 + count(Flags::D16_GRADIENTS));
        let whole = count(Flags::TEXEL_OFFSET) + count(Flags::LOD_BIAS) + count(Flags::DEPTH_COMPARE);
        whole + gradients + coordinates.div_ceil(if self.mods.image.a16 { 2 } else { 1 })
    }
}
