//! Prints a module as assembly that assembles again, with `llvm-mc` too.
//!
//! Branches, addresses formed from `s_getpc_b64` and pointers in data get labels, so the text can
//! be edited. An instruction whose text would not give its bytes back is printed as `.long` words.

mod code;
mod data;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Write};

use crate::error::bail;
use crate::metadata::metadata_block;
use crate::unit::{EntryPoint, Unit};
use crate::{Error, Invalid, Module, limits};
use code::Item;

/// A symbol's name as assembly has it: in quotes, unless it is a plain word.
pub fn symbol(name: &str) -> Cow<'_, str> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c));
    if is_word && name.starts_with(|c: char| !c.is_ascii_digit()) {
        return name.into();
    }
    format!("\"{}\"", name.replace(|c: char| c.is_control() || c == '"' || c == '\\', "_")).into()
}

impl Module {
    /// All the code, data, descriptors and metadata as assembly; or one kernel and its callees.
    pub fn disassemble(&self, kernel: Option<&str>) -> Result<String, Error> {
        let mut parts = Vec::new();
        if kernel.is_some() {
            let (unit, kernel) = self.find(kernel)?;
            let items = unit.program(&kernel)?.code.iter().filter_map(|statement| Item::of(unit, statement)).collect();
            parts.push((unit, items, vec![kernel]));
        } else {
            self.check_listed_size()?;
            parts.extend(self.units.iter().map(|unit| (unit, Item::sweep(unit), unit.kernels.clone())));
        }
        let (mut text, mut taken, mut described) = (String::new(), HashSet::new(), Vec::new());
        // Where a library mixes generic code objects with a chip's own, all of them run on that chip.
        let targets = parts.iter().map(|(unit, ..)| unit.target);
        let target = targets.min_by_key(|target| (target.is_generic(), Reverse(target.features.bits())));
        let target = target.unwrap_or_default();
        text += &target.directive(parts.iter().any(|(unit, ..)| unit.exit.is_none()));
        for (index, (unit, items, kernels)) in parts.into_iter().enumerate() {
            let listing = Listing::new(unit, index, items, kernels, &mut taken);
            write!(text, "{listing}").expect("writing to a string cannot fail");
            described.extend(listing.kernels);
        }
        Ok(text + &metadata_block(&described, &target))
    }

    /// Each instruction with its bytes, as `llvm-mc -show-encoding` prints them.
    pub fn encodings(&self) -> Result<String, Error> {
        self.check_encodable()?;
        let lines =
            self.units.iter().flat_map(|unit| Item::sweep(unit).into_iter().map(move |item| item.with_encoding(unit)));
        Ok(lines.collect())
    }

    /// The bytes of the code sections, without descriptors or data.
    pub fn code_bytes(&self) -> Result<Vec<u8>, Error> {
        self.check_encodable()?;
        let sections = self.units.iter().flat_map(|unit| {
            let (start, end) = (unit.code.first().map_or(0, |first| first.start), unit.code_end());
            &unit.image.bytes[start as usize..end as usize]
        });
        Ok(sections.copied().collect())
    }

    /// Whether there are descriptors or data, which [`code_bytes`](Self::code_bytes) leaves out.
    pub fn has_data(&self) -> bool {
        self.units.iter().any(|unit| !unit.data.is_empty())
    }

    fn check_listed_size(&self) -> Result<(), Error> {
        let bytes = self.units.iter().flat_map(|unit| &unit.code).map(|range| range.len()).sum();
        limits::check_listed_size(bytes).map_err(|cause| cause.in_file(&self.units[0].source.name))
    }

    fn check_encodable(&self) -> Result<(), Error> {
        self.check_listed_size()?;
        self.units.iter().try_for_each(|unit| {
            Item::sweep(unit)
                .iter()
                .try_for_each(|item| encodable(item).map_err(|cause| unit.error_at(item.address, cause)))
        })
    }
}

fn encodable(item: &Item) -> Result<(), Invalid> {
    match item.instruction.filter(|instruction| instruction.opcode.is_split_wait()) {
        Some(later) => bail!("`{}` is from gfx12 or later, and has no gfx11 encoding", later.opcode.name()),
        None => Ok(()),
    }
}

/// The text of one unit.
struct Listing<'a> {
    unit: &'a Unit,
    items: Vec<Item>,
    /// The kernels, renamed where an earlier unit has taken their names.
    kernels: Vec<EntryPoint>,
    labels: BTreeMap<u32, String>,
    /// The literals that are a distance to a label, by the address of their instruction.
    distances: BTreeMap<u32, code::Distance>,
}

impl<'a> Listing<'a> {
    /// `taken` has the names of earlier units, which may have used the same ones.
    fn new(
        unit: &'a Unit,
        index: usize,
        items: Vec<Item>,
        kernels: Vec<EntryPoint>,
        taken: &mut HashSet<String>,
    ) -> Self {
        let mut listing = Listing { unit, distances: code::distances(&items), items, kernels, labels: BTreeMap::new() };
        let mut unique = |name: &str| {
            let mut candidates = std::iter::once(name.to_owned()).chain((2..).map(|count| format!("{name}.{count}")));
            candidates.find(|candidate| taken.insert(candidate.clone())).expect("the candidates never end")
        };
        listing.kernels.retain(|kernel| kernel.descriptor.is_some());
        for kernel in &mut listing.kernels {
            // Kernels that share their code share its label, which only the first can be named for.
            kernel.name = listing.labels.entry(kernel.entry).or_insert_with(|| unique(&kernel.name)).clone();
        }
        listing.kernels.dedup_by_key(|kernel| kernel.entry);
        // An empty function has the address of the next one, whose name that code must keep.
        let empty: HashSet<_> = unit.functions.iter().filter(|it| it.extent.is_empty()).map(|it| &it.name).collect();
        for (name, address) in
            unit.image.symbols.iter().filter(|(name, _)| !name.ends_with(".kd") && !empty.contains(name))
        {
            listing.labels.entry(*address).or_insert_with(|| unique(name));
        }
        let branches = listing.items.iter().filter_map(|item| item.instruction?.branch_target(item.address));
        let targets =
            branches.chain(listing.distances.values().map(|distance| distance.target)).chain(data::pointees(unit));
        let prefix = if index == 0 { ".L".to_owned() } else { format!(".L{index}_") };
        for target in targets.collect::<Vec<_>>() {
            listing.labels.entry(target).or_insert_with(|| format!("{prefix}{target:x}"));
        }
        let labels = std::mem::take(&mut listing.labels);
        listing.labels = labels.into_iter().filter(|&(address, _)| listing.is_printed(address)).collect();
        listing
    }

    /// Whether a line starts at `address`, so that a label can stand there.
    fn is_printed(&self, address: u32) -> bool {
        self.items.binary_search_by_key(&address, |item| item.address).is_ok()
            || self.items.last().is_some_and(|last| last.end() == address)
            || data::holds(self.unit, address)
    }

    fn label(&self, address: u32) -> Option<Cow<'_, str>> {
        self.labels.get(&address).map(|name| symbol(name))
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_code(f)?;
        self.write_data(f)?;
        let described = self.kernels.iter().filter_map(|kernel| Some((kernel, kernel.descriptor.as_ref()?)));
        described
            .into_iter()
            .try_for_each(|(kernel, descriptor)| f.write_str(&descriptor.to_assembly(&kernel.name, kernel.wave_size)))
    }
}
