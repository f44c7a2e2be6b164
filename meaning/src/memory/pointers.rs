//! Where a pointer leads, and arithmetic on pointers.

use std::ops::Range;

use smallvec::SmallVec;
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
    let Some(base_bits) = base.borrow_bits().filter(|_| !indices.contains(&&Scalar::Poison)) else {
        return Ok(Scalar::Poison);
    };
    // Only the low word of a pointer into a buffer takes part.
    let width = if ty.is_global_pointer() { 64 } else { 32 };
    let may_not_wrap = [(Flags::NUW, false), (Flags::NUSW | Flags::INBOUNDS, true)];
    let mut checks = may_not_wrap.iter().filter(|(flag, _)| flags.intersects(*flag)).map(|&(_, is_signed)| is_signed);
    let Some(steps) = &steps(object, indices)? else {
        return Ok(if flags.is_empty() { Scalar::any(ty.bits()) } else { Scalar::Poison });
    };
    let term = |(index, size): &(Bits, u64), is_signed| {
        let index = as_integer(&index.resized(width, true), is_signed);
        i128::try_from(index).expect("it has at most 64 bits").saturating_mul((*size).into())
    };
    let start = match base {
        Scalar::Address(address) => address.offset.into(),
        _ => i128::try_from(base_bits.slice(0, width).least()).expect("it has at most 64 bits"),
    };
    let last = match base {
        Scalar::Address(address) if flags.contains(Flags::INBOUNDS) => Some(objects[address.object].size.into()),
        Scalar::Address(_) => None,
        _ => Some((1 << width) - 1),
    };
    let wraps = checks.any(|is_signed| {
        let fitting: Range<i128> = if is_signed { -1 << (width - 1)..1 << (width - 1) } else { 0..1 << width };
        let fits = |value: i128| fitting.contains(&value);
        let mut sum = 0_i128;
        steps.iter().any(|step| {
            let term = term(step, is_signed);
            sum = sum.saturating_add(term);
            let is_outside = |last| !(0..=last).contains(&(start + sum));
            let is_cut = step.0.width() > width && !as_integer(&step.0, is_signed).try_into().is_ok_and(fits);
            is_cut || !fits(term) || !fits(sum) || term != 0 && last.is_some_and(is_outside)
        })
    });
    let end = Bits::new(width, steps.iter().map(|step| term(step, true)).fold(start, i128::wrapping_add) as u64);
    Ok(match base {
        _ if wraps => Scalar::Poison,
        Scalar::Address(address) => {
            Scalar::Address(Address { offset: end.signed().try_into().unwrap_or_default(), ..*address })
        }
        _ if base.exact().is_none() => Scalar::any(ty.bits()),
        _ => end.concatenated(&base_bits.slice(width, ty.bits() - width)).into(),
    })
}

/// Each index with the bytes that it steps over.
type Steps = SmallVec<[(Bits, u64); 2]>;

/// Returns `None` if an index is left open.
fn steps(object: &Type, indices: &[&Scalar]) -> Result<Option<Steps>> {
    let size = |ty: &Type| ty.layout().map(|(size, _)| size);
    // The first index steps over whole objects.
    let (mut steps, mut current) = (Steps::new(), None);
    for index in indices {
        let Some(bits) = index.bits().filter(|bits| bits.exact().is_some()) else { return Ok(None) };
        let step = match &current {
            None => size(object).map(|size| ((bits, size), object.clone())),
            Some(Type::Array(_, element)) => size(element).map(|size| ((bits, size), (**element).clone())),
            &Some(Type::Vector(_, element)) => {
                size(&Type::Scalar(element)).map(|size| ((bits, size), Type::Scalar(element)))
            }
            Some(Type::Struct(structure)) => {
                let field = usize::try_from(bits.least()).ok().and_then(|at| structure.fields.get(at));
                field.map(|(offset, ty)| ((Bits::new(64, *offset), 1), ty.clone()))
            }
            _ => None,
        };
        let (step, inner) = step.ok_or_else(|| Stop::unknown("`getelementptr` into this type"))?;
        steps.push(step);
        current = Some(inner);
    }
    Ok(Some(steps))
}
