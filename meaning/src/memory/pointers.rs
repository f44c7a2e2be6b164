//! Where a pointer leads, and arithmetic on pointers.

use num_bigint::{BigInt, BigUint};
use wavesim_llvm::ir::{Flags, ScalarType, Type};

use super::{Actor, Location, Memory, Object, Region};
use crate::operations::integer::as_integer;
use crate::outcome::{Result, Stop};
use crate::value::{Address, Bits, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Read,
    /// A read of memory that is promised never to change.
    ReadInvariant,
    Write,
}

impl Memory<'_> {
    /// Whether a flat pointer leads to LDS, which is space 3, or to scratch.
    pub fn is_in_space(&self, pointer: &Scalar, space: u32) -> Scalar {
        let aperture = if space == 3 { self.implicit.lds_aperture } else { self.implicit.scratch_aperture };
        match (pointer, pointer.to_u64()) {
            (Scalar::Poison, _) => Scalar::Poison,
            (Scalar::Address(address), _) => Scalar::bool(self.objects[address.object].address_space == space),
            (_, address) => address.map_or(Scalar::any(1), |address| Scalar::bool(address >> 32 == aperture >> 32)),
        }
    }

    /// Checks an access of `bytes` bytes through a pointer of type `ty`.
    pub fn locate(
        &mut self,
        pointer: &Scalar,
        ty: ScalarType,
        (bytes, align): (u64, u64),
        intent: Intent,
        actor: Actor,
    ) -> Result<Location> {
        let writes = intent == Intent::Write;
        let ScalarType::Pointer(space) = ty else { return Err(Stop::unknown("an access through no pointer")) };
        let misaligned = || Stop::undefined(format!("accesses an address that is not a multiple of {align}"));
        if let &Scalar::Address(Address { object: id, offset, align: known, .. }) = pointer {
            let object = &self.objects[id];
            let end = u64::try_from(offset).ok().and_then(|start| start.checked_add(bytes));
            let family = |space| if matches!(space, 0 | 4 | 6) { 1 } else { space };
            return Err(Stop::undefined(match () {
                _ if end.is_none_or(|end| end > object.size) => "accesses memory outside its object",
                _ if object.is_dead => "accesses an `alloca` of a function that has returned",
                _ if writes && object.is_constant => "stores to a constant",
                _ if space != 0 && family(space) != family(object.address_space) => "accesses the wrong address space",
                _ if align > known || !(offset as u64).is_multiple_of(align) => return Err(misaligned()),
                _ => return Ok(Location { region: Region::Object(id), offset: offset as u64 }),
            }));
        }
        let address = pointer.decide_u64("takes its address from")?;
        let (lds, scratch) = (Region::Lds { group: actor.item.group }, Region::Scratch(actor.item));
        let (region, offset) = match space {
            0 if address == 0 => return Err(Stop::undefined("accesses null")),
            0 if address >> 32 == self.implicit.lds_aperture >> 32 => (lds, address % (1 << 32)),
            0 if address >> 32 == self.implicit.scratch_aperture >> 32 => (scratch, address % (1 << 32)),
            4 | 6 if writes => return Err(Stop::undefined("stores to constant memory")),
            0 | 1 | 4 | 6 => (Region::Global, address),
            3 => (lds, address),
            5 => (scratch, address),
            _ => return Err(Stop::unknown(format_args!("address space {space}"))),
        };
        let at = Location { region, offset };
        match at.place().is_some_and(|place| self.environment.is_accessible(place, bytes, writes)) {
            true if offset.is_multiple_of(align) => Ok(at),
            true => Err(misaligned()),
            false => Err(Stop::undefined("accesses memory outside every buffer")),
        }
    }
}

/// `getelementptr` on one pointer of type `ty`.
pub(crate) fn element_pointer(
    objects: &[Object],
    object: &Type,
    flags: Flags,
    ty: ScalarType,
    base: &Scalar,
    indices: &[&Scalar],
) -> Result<Scalar> {
    let Some(base_bits) = base.bits().filter(|_| !indices.contains(&&Scalar::Poison)) else {
        return Ok(Scalar::Poison);
    };
    // Only the low word of a pointer into a buffer takes part.
    let width = if ty.is_global_pointer() { 64 } else { 32 };
    let may_not_wrap = [(Flags::NUW, false), (Flags::NUSW | Flags::INBOUNDS, true)];
    let mut checks = may_not_wrap.iter().filter(|(flag, _)| flags.intersects(*flag)).map(|&(_, is_signed)| is_signed);
    let Some(steps) = steps(object, indices)? else {
        return Ok(if flags.is_empty() { Scalar::any(ty.bits()) } else { Scalar::Poison });
    };
    let term = |(index, size): &(Bits, u64), is_signed| as_integer(&index.resized(width, true), is_signed) * size;
    let start = match base {
        Scalar::Address(address) => address.offset.into(),
        _ => BigInt::from(base_bits.slice(0, width).least().clone()),
    };
    let bounds = match base {
        Scalar::Address(address) if flags.contains(Flags::INBOUNDS) => Some(objects[address.object].size.into()),
        Scalar::Address(_) => None,
        _ => Some((BigInt::from(1) << width) - 1),
    };
    let wraps = checks.any(|is_signed| {
        let fits = |value: &BigInt| as_integer(&Bits::from_signed(width, value.clone()), is_signed) == *value;
        let mut sum = BigInt::ZERO;
        steps.iter().any(|step| {
            let term = term(step, is_signed);
            sum += &term;
            let is_outside = |last: &BigInt| !(&BigInt::ZERO..=last).contains(&&(&start + &sum));
            let is_cut = step.0.width() > width && !fits(&as_integer(&step.0, is_signed));
            is_cut || !fits(&term) || !fits(&sum) || term != BigInt::ZERO && bounds.as_ref().is_some_and(is_outside)
        })
    });
    let end = Bits::from_signed(width, steps.iter().map(|step| term(step, true)).sum::<BigInt>() + &start);
    Ok(match base {
        _ if wraps => Scalar::Poison,
        Scalar::Address(address) => {
            Scalar::Address(Address { offset: end.signed().try_into().unwrap_or_default(), ..*address })
        }
        _ if base.exact().is_none() => Scalar::any(ty.bits()),
        _ => end.concatenated(&base_bits.slice(width, ty.bits() - width)).into(),
    })
}

/// Each index with the bytes that it steps over. Returns `None` if an index is left open.
fn steps(object: &Type, indices: &[&Scalar]) -> Result<Option<Vec<(Bits, u64)>>> {
    let size = |ty: &Type| ty.layout().map(|(size, _)| size);
    let (mut steps, mut current) = (Vec::new(), Type::Array(0, object.clone().into()));
    for index in indices {
        let Some(bits) = index.bits().filter(|bits| bits.exact().is_some()) else { return Ok(None) };
        let step = match &current {
            Type::Array(_, element) => size(element).map(|size| ((bits, size), (**element).clone())),
            &Type::Vector(_, element) => size(&Type::Scalar(element)).map(|size| ((bits, size), Type::Scalar(element))),
            Type::Struct(structure) => {
                let field = usize::try_from(bits.least()).ok().and_then(|at| structure.fields.get(at));
                field.map(|(offset, ty)| ((Bits::new(64, BigUint::from(*offset)), 1), ty.clone()))
            }
            _ => None,
        };
        let (step, inner) = step.ok_or_else(|| Stop::unknown("`getelementptr` into this type"))?;
        steps.push(step);
        current = inner;
    }
    Ok(Some(steps))
}
