//! What the user can say about a file that the file itself may not.

use crate::{Feature, RegisterFileOverride, Target, WaveSize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoadOptions {
    /// The wave size where the file does not say.
    pub wave_size: Option<WaveSize>,
    /// The chip to run the code on, whichever the file names. It also picks among the code objects of a bundle.
    pub chip: Option<Target>,
    pub register_file: RegisterFileOverride,
}

impl LoadOptions {
    /// The options that only give a wave size.
    pub fn for_wave_size(wave_size: WaveSize) -> Self {
        Self { wave_size: Some(wave_size), ..Self::default() }
    }

    /// The target of code that uses the features `used`, in a file that names the chip `stated`. With it comes a
    /// note for the user, if the choice could surprise them.
    pub fn target(&self, stated: Option<Target>, used: Feature) -> (Target, Option<String>) {
        let used = used - Feature::SPLIT_WAITS;
        let target = self.chip.or(stated).unwrap_or_else(|| Target::assumed_for(used));
        let note = match stated {
            Some(stated) if stated.chip != target.chip => {
                Some(format!("the code is for {stated}, and runs as {target} because --chip says so"))
            }
            None if target.is_assumed && !used.is_empty() => Some(format!(
                "the code names no chip and has instructions that {} lacks, so it runs as {target}; --chip picks another",
                Target::default()
            )),
            _ => None,
        };
        (target.with_register_file(self.register_file), note)
    }
}
