//! How files name a chip. This covers the chips that are not simulated too, so that a refusal can name them.

use super::Target;

impl Target {
    /// The chip that the `RUN:` lines of one of LLVM's tests compile for. Of several, it is the preferred one.
    pub fn of_run_lines(text: &str) -> Option<Target> {
        Target::in_commands(&text.lines().filter(|line| line.contains("RUN:")).collect::<Vec<_>>().join("\n"))
    }

    /// The preferred one of the chips that `-mcpu` names in some command lines.
    pub(crate) fn in_commands(commands: &str) -> Option<Target> {
        let words = commands.split_whitespace();
        let chips: Vec<_> = words.filter_map(|word| word.trim_start_matches('-').strip_prefix("mcpu=")).collect();
        Target::ALL.iter().copied().find(|target| chips.contains(&target.chip))
    }
}

/// The chip in a target name such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
pub(crate) fn chip_of(target: &str) -> Option<&str> {
    target[target.rfind("gfx")?..].split(':').next()
}

/// The chip that `EF_AMDGPU_MACH`, the low byte of an ELF header's flags, stands for.
pub(crate) fn chip_of_elf(machine: u8) -> String {
    const FIRST: u8 = 0x20;
    const CHIPS: &str = "600 601 700 701 702 703 704 - 801 802 803 810 900 902 904 906 \
        908 909 90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a \
        940 1100 1013 1150 1103 1036 1101 1102 1200 1250 1151 941 942 - 1201 950 \
        - 9-generic 10-1-generic 10-3-generic 11-generic 1152 - - 1153 12-generic 1251 - - - - 9-4-generic";
    let chip = machine.checked_sub(FIRST).and_then(|index| CHIPS.split(' ').nth(index.into()));
    chip.filter(|&chip| chip != "-").map_or_else(|| format!("AMD GPU number {machine:#x}"), |chip| format!("gfx{chip}"))
}
