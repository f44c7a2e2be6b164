//! The llc commands in the `RUN:` lines of one of LLVM's tests.

use wavesim_isa::Target;

/// In llc's flags, this stands for those of the file's own `RUN:` line.
pub(crate) const PLACEHOLDER: &str = "{run}";

/// A `RUN:` line that has llc compile the test to assembly.
#[derive(Clone, Debug)]
pub(crate) struct RunLine {
    /// The flags, without those that name the input and the output.
    pub flags: Vec<String>,
    /// FileCheck's arguments, split at commas and equals signs, so that each prefix is a word.
    checked: Vec<String>,
}

impl RunLine {
    pub fn all(test: &str) -> Vec<RunLine> {
        let commands: Vec<_> = test.lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim())).collect();
        commands.join("\n").replace("\\\n", " ").lines().filter_map(RunLine::parse).collect()
    }

    fn parse(command: &str) -> Option<RunLine> {
        let stages: Vec<Vec<String>> = command.split('|').filter_map(shlex::split).collect();
        let mut words = stages.first()?.strip_prefix(&["llc".to_owned()])?.iter();
        let mut flags = Vec::new();
        while let Some(word) = words.next() {
            let name = word.trim_start_matches('-');
            if ["stop-", "run-pass", "passes"].iter().any(|partial| name.starts_with(partial)) {
                return None;
            } else if ["-o", "-filetype"].contains(&word.as_str()) {
                words.next();
            } else if !word.contains(['%', '<', '>']) && !name.is_empty() && !name.starts_with("filetype=") {
                flags.push(word.clone());
            }
        }
        let checks = stages.iter().filter(|stage| stage.first().is_some_and(|program| program == "FileCheck"));
        let checked = checks.flatten().flat_map(|word| word.split([',', '='])).map(str::to_owned).collect();
        Some(RunLine { flags, checked })
    }

    /// The value of the last `-name=value` or `-name value`.
    pub fn flag(&self, name: &str) -> Option<&str> {
        crate::llc::flag_value(&self.flags, name)
    }

    pub fn target(&self) -> Option<Target> {
        Target::named(self.flag("mcpu")?)
    }

    pub fn is_wave64(&self) -> bool {
        self.flags.iter().any(|flag| flag.contains("+wavefrontsize64"))
    }

    /// Whether FileCheck reads all of these prefixes, which are separated by commas.
    pub fn checks(&self, prefixes: &str) -> bool {
        let is_default = !self.checked.iter().any(|word| word.contains("check-prefix"));
        let has = |prefix: &str| self.checked.iter().any(|word| word == prefix) || is_default && prefix == "CHECK";
        prefixes.split(',').map(str::trim).all(has)
    }
}

/// The flags with the test's own in the place of [`PLACEHOLDER`], and a note that says which those are.
///
/// They come from the first line for the preferred chip. A test that has none for a simulated chip gives the flags of
/// its first line, without that line's chip and features.
pub(crate) fn fill_in(flags: Vec<String>, test: &str) -> (Vec<String>, Option<String>) {
    let Some(at) = flags.iter().position(|flag| flag == PLACEHOLDER) else { return (flags, None) };
    let mut runs = RunLine::all(test);
    runs.retain(|run| !run.flag("mtriple").or(run.flag("march")).is_some_and(|triple| triple.starts_with("r600")));
    let for_chip = Target::ALL.iter().find_map(|&chip| runs.iter().find(|run| run.target() == Some(chip)));
    let own: Vec<String> = for_chip.map(|run| run.flags.clone()).unwrap_or_else(|| {
        let flags = runs.first().map_or(&[][..], |run| &run.flags);
        let portable = crate::llc::flags_except(flags, &["mcpu", "mattr", "mtriple", "march"]);
        portable.into_iter().cloned().chain([format!("-mcpu={}", Target::default())]).collect()
    });
    let note = match runs.is_empty() {
        true => format!("the file has no RUN line for llc, so {PLACEHOLDER} is `{}`", own.join(" ")),
        false => format!("from the file's RUN lines, {PLACEHOLDER} is `{}`", own.join(" ")),
    };
    ([&flags[..at], &own, &flags[at + 1..]].concat(), Some(note))
}
