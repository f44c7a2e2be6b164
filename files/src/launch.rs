//! Launch files, and the data files and dumps that a launch names.

use std::path::Path;

use wavesim_compare::spec::Arg;
use wavesim_compare::{LaunchSpec, Result};

use crate::array::read_array;
use crate::io::{parse_ron, read_text};
use crate::ledger::Ledger;

/// The newest version of the launch file.
const VERSION: u32 = 1;

/// Reads a launch file. The paths in it are relative to its folder.
pub fn read_launch(path: &Path) -> Result<LaunchSpec> {
    let mut spec: LaunchSpec = parse_ron(&path.display().to_string(), &read_text(path)?, "launch file", VERSION)?;
    spec.resolve_paths(path.parent().unwrap_or(Path::new("")));
    Ok(spec)
}

/// The launch with each of its data files read into an array.
pub fn with_data(spec: &LaunchSpec) -> Result<LaunchSpec> {
    let mut spec = spec.clone();
    for arg in spec.args.values_mut().chain(spec.mem.values_mut()) {
        if let Arg::File(path) = arg {
            *arg = Arg::Array(read_array(path)?);
        }
    }
    Ok(spec)
}

/// Lists a launch's data files and dumps.
///
/// A dump may replace the data file of its own buffer. A name and a position can refer to the same buffer, which is
/// known only once the kernel is loaded. So this early list lets any dump replace any data file, and the experiment
/// checks again.
pub fn launch_ledger(spec: &LaunchSpec) -> Ledger {
    ledger_by_buffer(spec, |_| "a buffer".to_owned())
}

/// As [`launch_ledger`], but a dump may replace a data file only if `buffer_of` maps their keys to one buffer.
pub(crate) fn ledger_by_buffer(spec: &LaunchSpec, buffer_of: impl Fn(&str) -> String) -> Ledger {
    let mut ledger = Ledger::default();
    for (key, path) in spec.data_files() {
        ledger = ledger.reads_version(&format!("the data of `{key}`"), path, &buffer_of(&key));
    }
    for (key, path) in &spec.dump {
        ledger = ledger.writes_version(&format!("the dump of `{key}`"), path, &buffer_of(key));
    }
    ledger
}
