//! Checks the type of an array that the user gave against the argument's declared type, or else against its use.

use wavesim_isa::Argument;

use super::usage::Usage;
use crate::spec::{Array, Element, Order, foreign};

/// The C type of each argument: from the metadata, or else from the kernel's C++ name, as HIP leaves it.
pub(super) fn type_names(kernel: &str, arguments: &[Argument]) -> Vec<Option<String>> {
    let mangled = parameters(kernel).filter(|types| types.len() == arguments.len()).unwrap_or_default();
    let name = |(index, argument): (usize, &Argument)| argument.type_name.as_ref().or(mangled.get(index)).cloned();
    arguments.iter().enumerate().map(name).collect()
}

/// The parameter types in a mangled C++ name.
fn parameters(symbol: &str) -> Option<Vec<String>> {
    let signature = cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok()?;
    let (mut types, mut depth, mut end) = (Vec::new(), 0, signature.strip_suffix(')')?.len());
    for (at, character) in signature[..end].char_indices().rev() {
        match character {
            ',' | '(' if depth == 0 => {
                types.insert(0, signature[at + 1..end].trim().to_owned());
                if character == '(' {
                    return Some(types);
                }
                end = at;
            }
            ')' | '>' => depth += 1,
            '(' | '<' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The type that a pointer points to, if it is a number or a vector of numbers.
fn pointee(type_name: &str) -> Option<Element> {
    pointee_vector(type_name).map(|(element, _)| element)
}

/// The alignment of what a pointer points to, if that is a number or a vector of numbers.
pub(super) fn pointee_alignment(type_name: &str) -> Option<u32> {
    pointee_vector(type_name).map(|(element, count)| element.bytes() as u32 * count.next_power_of_two())
}

/// The type by which alias analysis tells a pointer from others. Bytes and vectors may alias anything.
pub(super) fn aliasing_type(type_name: &str) -> Option<Element> {
    use Element::*;
    match pointee_vector(type_name)? {
        (U8 | I8, _) | (_, 2..) => None,
        (I16, _) => Some(U16),
        (I32, _) => Some(U32),
        (I64, _) => Some(U64),
        (other, _) => Some(other),
    }
}

/// The element that a pointer points to, and how many of them make up its vector type.
fn pointee_vector(type_name: &str) -> Option<(Element, u32)> {
    let (pointee, _) = type_name.split_once('*').filter(|(_, rest)| !rest.contains('*'))?;
    let is_qualifier = |word: &str| matches!(word, "const" | "volatile") || word.starts_with("AS");
    let words: Vec<&str> = pointee.split_whitespace().filter(|word| !is_qualifier(word)).collect();
    let name = words.join(" ");
    let scalar = name.strip_prefix("HIP_vector_type<").and_then(|rest| rest.split(',').next()).unwrap_or(&name);
    // The count is the last number in `float4`, `HIP_vector_type<float, 4u>` or an `ext_vector_type(4)`.
    let is_scalar = name.ends_with("_t") || name.ends_with("f16") || name.ends_with("loat16") && name != "float16";
    let last_number = name.rsplit(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    Some((Element::of_source_type(scalar)?, last_number.filter(|count| !is_scalar && *count <= 16).unwrap_or(1)))
}

/// How an array of one type suits a pointer to another.
enum Fit {
    Good,
    /// The types differ, but kernels do pass narrow values packed in wider words, so this is only noted.
    Packed,
    Wrong,
}

fn fit(given: Element, wanted: Element) -> Fit {
    use Element::*;
    let same_size = given.bytes() == wanted.bytes();
    match (given, wanted) {
        // Bytes may hold data of any type.
        (U8, _) | (_, U8 | I8) => Fit::Good,
        _ if given == wanted || same_size && !given.is_float() && !wanted.is_float() => Fit::Good,
        // The bits of a float are often kept in an unsigned integer or a `short` of the same size.
        (U16 | U32 | U64, _) | (_, I16 | U16 | U32 | U64) if same_size => Fit::Good,
        (I16, F16 | Bf16) => Fit::Packed,
        (I8, I16 | U16 | I32 | U32 | I64 | U64) | (U16 | F16 | Bf16, U32 | U64) | (F32, U64) => Fit::Packed,
        _ => Fit::Wrong,
    }
}

fn conversion_advice(wanted: Element) -> String {
    let kind = match &wanted.name()[..1] {
        "b" => return "convert it with `astype(ml_dtypes.bfloat16)`, and for a file `view(numpy.uint16)`".into(),
        "f" => "float",
        "i" => "int",
        _ => "uint",
    };
    format!("convert it with `astype(numpy.{kind}{})`", 8 * wanted.bytes())
}

/// A note if a scalar's bits would be read as another kind of number. Its type was spelt out, so it is not refused.
pub(super) fn misread_scalar(label: &str, given: Element, bits: u64, type_name: Option<&str>) -> Option<String> {
    let name = type_name.filter(|name| !name.contains('*'))?;
    let wanted = Element::of_source_type(name).filter(|wanted| wanted.bytes() == given.bytes() && bits != 0)?;
    matches!(fit(given, wanted), Fit::Wrong).then(|| {
        let (given_as, read_as) = (given.show(bits), wanted.show(bits));
        format!("{label} is `{name}`, so the kernel reads {given}:{given_as} as {read_as}; give it as {wanted}")
    })
}

/// Refuses an array whose values the declared type would misread, and returns notes on lesser mismatches.
///
/// `what` names the array, and `usage` is what the code does with its data.
pub(super) fn check_array(
    label: &str,
    what: &str,
    array: &Array,
    type_name: Option<&str>,
    usage: &Usage,
) -> Result<Vec<String>, String> {
    let declared = type_name.and_then(|name| Some((name, pointee(name)?)));
    let mut notes = Vec::new();
    if array.order == Order::Fortran {
        notes.push(format!(
            "{label}: {what} is in Fortran order, and the kernel sees it so, column by column; \
             save `numpy.ascontiguousarray` of it for rows"
        ));
    }
    match (array.element, declared) {
        (None, Some((_, Element::U8 | Element::I8))) => {}
        (None, _) => notes.extend(
            foreign::of_contents(&array.bytes)
                .map(|format| format!("{label}: {what} looks like {}, but is read as raw bytes", format.name)),
        ),
        (Some(given), Some((name, wanted))) => {
            let clash = format!("{label} is `{name}`, but {what} holds {given}");
            match fit(given, wanted) {
                Fit::Good => {}
                Fit::Packed => notes.push(format!("{clash}; its bytes are passed as they are")),
                Fit::Wrong => {
                    let raw = "or use `view(numpy.uint8)` to pass its bytes as they are";
                    return Err(format!(
                        "{clash}, which the kernel would misread; {}, {raw}",
                        conversion_advice(wanted)
                    ));
                }
            }
        }
        (Some(given), None) => {
            // A narrow float is often widened by integer instructions, so its use as a wider one shows nothing.
            let is_clear = |used: &Element| given.bytes() >= used.bytes() || given == Element::F32;
            let used = usage.uses.float().or(usage.stored_float()).filter(is_clear);
            notes.extend(used.filter(|&used| matches!(fit(given, used), Fit::Wrong)).map(|used| {
                format!(
                    "{label}: {what} holds {given}, but the code uses it as {used}; if that is not meant, {}",
                    conversion_advice(used)
                )
            }));
        }
    }
    Ok(notes)
}
