//! Addresses, and plain loads and stores through the pointers that a function is given.

use wavesim_llvm::ir::{Flags, Instruction, Opcode, ScalarType, Type};

use super::operations::regrouped;
use super::{Call, Scalar, Value, widths};
use crate::machine::Access;
use crate::term::{Place, Space, Term};

impl Call {
    pub(super) fn on_memory(&mut self, instruction: &Instruction, operands: &[Value]) -> Option<Value> {
        let (access, stored, pointer) = match (&instruction.opcode, operands) {
            (Opcode::GetElementPtr(ty), [base, indices @ ..]) => {
                return Some(vec![element_address(ty, base, indices)?]);
            }
            (Opcode::Load(access), [pointer]) => (access, None, *pointer.first()?),
            (Opcode::Store(access), [value, pointer]) => (access, Some(value), *pointer.first()?),
            _ => return None,
        };
        let space = match instruction.operands.last()?.ty.element()? {
            _ if instruction.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) => return None,
            ScalarType::Pointer(0) => Space::Flat,
            ScalarType::Pointer(1 | 4) => Space::Global,
            ScalarType::LDS_POINTER => Space::Lds,
            _ => return None,
        };
        let ty = if stored.is_some() { &instruction.operands[0].ty } else { &instruction.ty };
        let widths = widths(ty).filter(|widths| ty.element().is_some() && widths.iter().all(|width| width % 8 == 0))?;
        let align = access.align.filter(|align| align.is_power_of_two()).unwrap_or(1);
        let width = pointer.bits.width();
        self.undefined_if(
            pointer.is_poison | !(pointer.bits & Term::constant(width, align - 1)).equals(Term::constant(width, 0)),
        );

        let guard = self.is_active & self.path;
        let places = places(space, pointer.bits.assuming(guard), widths.iter().sum::<u32>() / 8);
        self.accesses.extend(places.iter().map(|&place| Access { place, guard, statement: 0 }));
        let Some(stored) = stored else {
            return regrouped(&Vec::from_iter(places.iter().map(|&place| self.memory.load(place).into())), &widths);
        };
        let piece_widths = Vec::from_iter(places.iter().map(|place| 8 * place.bytes));
        // A piece may hold anything only if all of it is poison or undef.
        let is_open = |scalar: &Scalar| Scalar { is_undef: scalar.is_undef | scalar.is_poison, ..*scalar };
        let pieces = regrouped(&Vec::from_iter(stored.iter().map(is_open)), &piece_widths)?;
        for (place, piece) in places.iter().zip(&pieces) {
            let open = self.open_stores.entry((place.address, place.bytes)).or_insert(Term::TRUE);
            *open = *open & (!guard | piece.is_undef);
        }
        let stores = places.iter().zip(pieces).map(|(place, piece)| [guard, place.address, piece.bits.assuming(guard)]);
        self.memory = self.memory.store(space, &Vec::from_iter(stores));
        Some(Vec::new())
    }
}

/// An access in dwords, and then a half and a byte.
fn places(space: Space, address: Term, bytes: u32) -> Vec<Place> {
    let sizes = std::iter::repeat_n(4, bytes as usize / 4).chain([2, 1].into_iter().filter(|size| bytes & size != 0));
    let place = |skip: &mut u32, bytes: u32| {
        Some(Place { space, address: address.offset(std::mem::replace(skip, *skip + bytes).into()), bytes })
    };
    sizes.scan(0, place).collect()
}

fn element_address(mut ty: &Type, base: &Value, indices: &[Value]) -> Option<Scalar> {
    let [Scalar { bits: mut address, mut is_poison, .. }] = base[..] else { return None };
    for (depth, index) in indices.iter().enumerate() {
        let [index] = index[..] else { return None };
        is_poison = is_poison | index.is_poison;
        ty = match ty {
            _ if depth == 0 => ty,
            Type::Array(_, element) => element,
            Type::Struct(structure) => {
                let (offset, field) = structure.fields.get(index.bits.value()? as usize)?;
                (address, ty) = (address.offset(*offset), field);
                continue;
            }
            _ => return None,
        };
        address = address + index.bits.sign_extended(address.width()) * Term::constant(address.width(), ty.layout()?.0);
    }
    Some(Scalar::new(address, is_poison))
}
