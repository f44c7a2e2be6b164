//! Values of the IR in words.

use num_bigint::BigUint;
use wavesim_llvm::ir::ScalarType;
use wavesim_meaning::{Bits, Format, Scalar, WorkItem, scalar_types};

use super::environment::Load;
use super::trial::Validator;
use crate::inputs::{Inputs, Value};
use crate::spec::Element;

/// The most elements of one value, and the most lines with loads, that are shown.
const ELEMENTS_SHOWN: usize = 16;
const LOADS_SHOWN: usize = 32;

pub(super) fn value(ty: ScalarType, bits: &BigUint) -> String {
    let hex = format!("{bits:#0width$x}", width = 2 + ty.bits().div_ceil(4) as usize);
    match (ty, Format::of(ty), u64::try_from(bits)) {
        (ScalarType::Int(1), ..) => bits.bit(0).to_string(),
        (_, Some(format), Ok(bits)) if format.decode(bits).is_nan() => format!("NaN ({hex})"),
        (_, Some(_), Ok(bits)) => format!("{} ({hex})", Element::of_scalar(ty).show(bits)),
        (ScalarType::Int(width), ..) if width <= 64 => format!("{} ({hex})", Bits::new(width, bits.clone()).signed()),
        _ => hex,
    }
}

pub(super) fn set(ty: ScalarType, allowed: &Scalar) -> String {
    match (allowed, allowed.bits()) {
        (_, None) => "poison".into(),
        (Scalar::Floats(floats), _) if Format::of(ty) == Some(floats.format) => {
            let shown = |bound: f64| value(ty, &floats.format.encode(bound).into());
            let numbers = floats.bounds.map(|bounds| match bounds.map(shown) {
                [low, high] if low == high => low,
                [low, high] => format!("from {low} to {high}"),
            });
            numbers.into_iter().chain(floats.has_nan.then(|| "any NaN".into())).collect::<Vec<_>>().join(", or ")
        }
        _ if allowed.allows_all() => "undef".into(),
        (_, Some(bits)) if bits.exact().is_some() => value(ty, bits.least()),
        (_, Some(bits)) => format!("{}, with any bits in {:#x}", value(ty, bits.least()), bits.free()),
    }
}

fn list(mut elements: Vec<String>) -> String {
    if elements.len() > ELEMENTS_SHOWN {
        elements.splice(ELEMENTS_SHOWN.., ["...".to_owned()]);
    }
    if let [only] = &elements[..] { only.clone() } else { format!("<{}>", elements.join(", ")) }
}

/// The arguments of a work-item, and what it loaded of the data that the launch gave.
pub(super) fn inputs_of(item: WorkItem, validator: &Validator, inputs: &Inputs, loads: &[Load]) -> Vec<Value> {
    let scalar = |(ty, scalar): (ScalarType, &Scalar)| {
        let address = scalar.to_u64().filter(|_| ty.is_global_pointer());
        match address.and_then(|address| Some((address, inputs.buffer_at(address)?))) {
            Some((address, buffer)) if address == buffer.address => "a buffer".into(),
            Some((address, buffer)) => {
                format!("byte {} of {}", address.wrapping_sub(buffer.address) as i64, buffer.label)
            }
            None => set(ty, scalar),
        }
    };
    let named = |name: String, value: String| Value { name, value, given: false };
    let parameters = validator.function.parameters.iter().zip(validator.arguments.values(&inputs.launch));
    let arguments = parameters.filter(|(parameter, _)| parameter.is_used).map(|(parameter, values)| {
        let scalars = scalar_types(&parameter.ty).into_iter().zip(&values[item.index as usize % values.len()]);
        named(format!("%{}", parameter.name), list(scalars.map(scalar).collect()))
    });
    let mut lines: Vec<u32> = loads.iter().map(|load| load.line).collect();
    lines.sort_unstable();
    lines.dedup();
    let loaded = lines.into_iter().take(LOADS_SHOWN).map(|line| {
        let on_line = || loads.iter().filter(move |load| load.line == line);
        // What several work-items load is remembered only for the first of them.
        let reader = on_line().map(|load| load.reader).min_by_key(|&reader| reader != item);
        let values = on_line().filter(|load| Some(load.reader) == reader).map(|load| value(load.ty, &load.value));
        let result = validator.source.line(line).split_once(" = ").map(|(name, _)| format!("{name}, "));
        named(format!("{}loaded on line {line}", result.unwrap_or_default()), list(values.collect()))
    });
    arguments.chain(loaded).collect()
}
