//! The machine that code is timed on, for a driver that must describe its device.

use std::collections::BTreeMap;

use super::error::Result;
use super::options::{Call, Options};

/// A machine model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Machine {
    /// The card, such as `RX 7900 XTX`.
    pub name: String,
    /// The chip to compile for, such as `gfx1100`.
    pub chip: &'static str,
    /// Each parameter by the name that [`Options::set`] takes, such as `chip.wgps`.
    pub parameters: BTreeMap<String, u32>,
}

impl Machine {
    /// The machine that these options choose, by their chip, their model and their changes to it.
    pub fn of(options: &Options) -> Result<Self> {
        let settings = options.resolve(Call::Run)?;
        let chip = settings.launch.target()?;
        let model = settings.model.for_target(&chip.unwrap_or_default());
        Ok(Self {
            chip: chip.map_or(model.target_chip, |chip| chip.chip),
            parameters: model.parameters().map(|(key, parameter)| (key.to_string(), parameter.value)).collect(),
            name: model.name,
        })
    }
}
