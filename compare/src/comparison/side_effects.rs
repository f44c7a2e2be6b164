//! Compares what two executions showed to unknown callees, to inline assembly and through volatile accesses.

use std::collections::{BTreeMap, BTreeSet};

use wavesim_isa::signature::ScalarType;
use wavesim_sim::exec::{Channel, Execution, Shown, Stream};

use super::result::Location;
use crate::spec::Element;

/// The outcome of comparing the side effects of one trial.
#[derive(Default)]
pub struct Pairs {
    /// In bytes.
    pub compared: u64,
    /// The elements whose bits differ.
    pub differing: Vec<([u64; 2], Element, Location)>,
    /// Why the sides may differ in something that could not be compared.
    pub doubt: Option<String>,
}

/// With `is_exact`, the values of volatile stores count too. They have no type, so no tolerance could apply to them.
pub fn compare(executions: [&Execution; 2], is_exact: bool) -> Pairs {
    let effects = executions.map(|execution| &execution.side_effects);
    let mut pairs = Pairs::default();
    if effects.iter().any(|effects| effects.is_cut_short()) {
        pairs.doubt = Some("there are too many calls and volatile accesses to compare; use a smaller launch".into());
        return pairs;
    }
    for &stream in effects.iter().flat_map(|effects| effects.streams.keys()).collect::<BTreeSet<_>>() {
        let sides = effects.map(|effects| effects.of(stream));
        // How often a wave polls a flag depends on the pace of the others.
        if sides[0].len() != sides[1].len() && sides.into_iter().any(polls) {
            continue;
        }
        if pairs.have_same_shape(stream, sides) && (is_exact || stream.channel != Channel::Volatile) {
            pairs.compare_values(stream, sides);
        }
    }
    pairs.compare_printed(executions, is_exact);
    pairs
}

/// A side effect in words, such as "argument %0 of `f`, in work-item 3".
pub fn describe(stream: &Stream, what: &str, index: &Option<usize>) -> String {
    let count = if index.is_none() { "the count of " } else { "" };
    if stream.channel == Channel::Printed {
        return format!("the count of the printed line `{what}`");
    }
    let group = if stream.group > 0 { format!(" of workgroup {}", stream.group) } else { String::new() };
    format!("{count}{what}, in work-item {}{group}", stream.work_item)
}

/// The value at `index` in a stream, or without an index the number of its values that are `what`.
pub fn read(execution: &Execution, stream: Stream, what: &str, index: Option<usize>) -> u64 {
    if stream.channel == Channel::Printed {
        return execution.printed.lines().filter(|&line| line == what).count() as u64;
    }
    let values = execution.side_effects.of(stream);
    index.map_or_else(|| count(values, what), |index| values.get(index).map_or(0, |shown| shown.bits))
}

/// Whether one instruction has made a volatile load of one address twice in a row.
fn polls(values: &[Shown]) -> bool {
    let repeats = |pair: &[Shown]| (pair[0].at, pair[0].address) == (pair[1].at, pair[1].address);
    values.windows(2).any(|pair| *pair[0].what == *Shown::LOADED_BYTE && repeats(pair))
}

fn count(values: &[Shown], what: &str) -> u64 {
    values.iter().filter(|shown| *shown.what == *what).count() as u64
}

fn sorted_stores(bytes: &[Shown]) -> Vec<Vec<u64>> {
    let stores = bytes.chunk_by(|_, next| next.address > 0);
    let mut stores: Vec<Vec<u64>> = stores.map(|store| store.iter().map(|byte| byte.bits).collect()).collect();
    stores.sort_unstable();
    stores
}

impl Pairs {
    /// A card prints lines in any order, so only how often each appears is compared.
    fn compare_printed(&mut self, executions: [&Execution; 2], is_exact: bool) {
        let mut counts: BTreeMap<&str, [u64; 2]> = BTreeMap::new();
        for (side, execution) in executions.into_iter().enumerate() {
            execution.printed.lines().for_each(|line| counts.entry(line).or_default()[side] += 1);
        }
        self.compared +=
            counts.iter().map(|(line, counts)| (line.len() as u64 + 1) * counts[0].max(counts[1])).sum::<u64>();
        match counts.into_iter().find(|(_, [before, after])| before != after) {
            _ if executions.iter().any(|execution| execution.printed.is_cut_short) => {
                self.doubt = Some("the kernels print too much to compare; use a smaller launch".into())
            }
            Some(_) if !is_exact => {
                self.doubt = Some("the printed text differs, and no tolerance applies to text".into())
            }
            Some((line, counts)) => {
                let stream = Stream { group: 0, work_item: 0, channel: Channel::Printed };
                let location = Location::SideEffect { stream, what: line.into(), index: None };
                self.differing.push((counts, Element::U32, location));
            }
            None => {}
        }
    }

    /// Whether both sides did the same things in the same order, whatever the values.
    fn have_same_shape(&mut self, stream: Stream, sides: [&[Shown]; 2]) -> bool {
        let labels = |side: usize| sides[side].iter().map(|shown| &*shown.what);
        if labels(0).eq(labels(1)) {
            return true;
        }
        let mut counts = labels(0)
            .chain(labels(1))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|what| (sides.map(|values| count(values, what)), what));
        match counts.find(|([before, after], _)| before != after) {
            Some((counts, what)) => {
                self.compared += 4;
                self.differing.push((
                    counts,
                    Element::U32,
                    Location::SideEffect { stream, what: what.into(), index: None },
                ));
            }
            None => self.doubt = Some("the sides make their calls or volatile accesses in different orders".into()),
        }
        false
    }

    fn compare_values(&mut self, stream: Stream, [before, after]: [&[Shown]; 2]) {
        // The compiler chooses the order of the pieces of a wide store, and stray ones have no addresses to sort by.
        if stream.channel == Channel::Stray && sorted_stores(before) == sorted_stores(after) {
            self.compared += before.len() as u64;
            return;
        }
        for (index, (before, after)) in before.iter().zip(after).enumerate() {
            let element = element(before.ty);
            self.compared += element.bytes() as u64;
            if before.bits == after.bits {
                continue;
            }
            if before.ty.is_none() && (before.bits ^ after.bits) as u8 == 0 && before.what.starts_with("word 0") {
                self.doubt = Some(format!("{} differs only in bits that a narrow type would not have", before.what));
                continue;
            }
            let location = Location::SideEffect { stream, what: before.what.clone(), index: Some(index) };
            self.differing.push(([before.bits, after.bits], element, location));
        }
    }
}

fn element(ty: Option<ScalarType>) -> Element {
    match ty {
        Some(ScalarType::Half) => Element::F16,
        Some(ScalarType::Bfloat) => Element::Bf16,
        Some(ScalarType::Float) => Element::F32,
        Some(ScalarType::Double) => Element::F64,
        Some(ty) if ty.bits() > 32 => Element::U64,
        Some(ScalarType::Int(8)) => Element::U8,
        _ => Element::U32,
    }
}
