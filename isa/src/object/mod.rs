//! Reads binaries: code objects, offload bundles, and host libraries that carry bundles.

mod bundle;
mod dwarf;
mod elf;
mod relocate;

use std::collections::BTreeSet;

use crate::error::{bail, ensure};
use crate::unit::Unit;
use crate::{Invalid, LoadOptions, Target};

const ELF_MAGIC: &[u8] = b"\x7fELF";
const WINDOWS_MAGIC: &[u8] = b"MZ\x90\0";

/// Whether the bytes start as a code object, an offload bundle or a host library does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(ELF_MAGIC) || bytes.starts_with(WINDOWS_MAGIC) || bundle::starts(bytes)
}

pub(crate) fn read(name: &str, bytes: &[u8], options: LoadOptions) -> Result<Vec<Unit>, Invalid> {
    let mut bundles = bytes;
    if bytes.starts_with(ELF_MAGIC) {
        let file = elf::File::parse(bytes)?;
        if file.is_for_gpu() {
            return Ok(vec![file.load(name, options)?]);
        }
        let Some(section) = file.section_data(".hip_fatbin")? else {
            bail!("is an ELF file for another machine, with no GPU code in a `.hip_fatbin` section");
        };
        bundles = section;
    }
    let (mut units, mut chips) = (Vec::<Unit>::new(), BTreeSet::new());
    let wanted: Vec<Target> = match options.chip {
        Some(chip) => std::iter::once(chip).chain(Target::ALL.iter().copied().filter(Target::is_generic)).collect(),
        None => Target::ALL.to_vec(),
    };
    bundle::for_each_object(bundles, &wanted, &mut chips, |object| {
        ensure!(object.starts_with(ELF_MAGIC), "the bundle holds bitcode or text, not a code object");
        let file = elf::File::parse(object)?;
        if file.has_kernels()? {
            units.push(file.load(name, options)?);
        }
        Ok(())
    })?;
    let is_taken = |chip: &str| options.chip.is_some() || units.iter().any(|unit| unit.target.chip == chip);
    let others: Vec<_> = Target::names().filter(|&chip| chips.contains(chip) && !is_taken(chip)).collect();
    for unit in units.iter_mut().filter(|_| !others.is_empty()) {
        unit.notes.push(format!(
            "the code for {} was taken; --chip picks that for {}",
            unit.target,
            others.join(" or ")
        ));
    }
    let chips = Vec::from_iter(chips).join(", ");
    ensure!(!chips.is_empty(), "holds no AMD GPU code");
    let sought = options.chip.map_or("a chip that is simulated", |target| target.chip);
    ensure!(!units.is_empty(), "holds no kernel for {sought}; it has code for {chips}");
    Ok(units)
}
