//! Runs clang and llc, and caches their output on disk.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use wavesim_isa::WaveSize;

use crate::data::fingerprint;

/// How a kernel is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Build {
    /// The optimisation level, as in `-O3`.
    pub level: u8,
    pub wave: WaveSize,
    /// LLVM's name for the chip.
    pub chip: &'static str,
}

impl Build {
    /// The build that is checked in.
    pub const STORED: Build = Build { level: 3, wave: WaveSize::Wave32, chip: "gfx1100" };
    pub const ALL: [Build; 4] = [
        Build::STORED,
        Build { wave: WaveSize::Wave64, ..Build::STORED },
        Build { level: 0, ..Build::STORED },
        Build { level: 0, wave: WaveSize::Wave64, ..Build::STORED },
    ];
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "-O{} wave{}", self.level, self.wave.lanes())?;
        if self.chip == Build::STORED.chip { Ok(()) } else { write!(f, " {}", self.chip) }
    }
}

/// clang's flags for each language, with `CHIP` in the place of the chip's name.
pub(crate) const OPENCL: &str = "-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=CHIP \
                                 -cl-kernel-arg-info -cl-fp32-correctly-rounded-divide-sqrt";
pub(crate) const HIP: &str =
    "-x hip --offload-arch=CHIP --cuda-device-only --no-gpu-bundle-output -nogpuinc -fuse-cuid=none";

/// These flags leave the compiler no freedom in the results of a generated kernel.
pub(crate) const EXACT: &str = "-std=c++20 -fwrapv -ffp-contract=off -fno-strict-aliasing -w";

/// Compiles source code to LLVM IR.
pub(crate) fn clang(language: &str, source: &str, build: Build) -> Option<String> {
    let (level, lanes) = (build.level, build.wave.lanes());
    let language = language.replace("CHIP", build.chip);
    let wave = if lanes == 64 { "-mwavefrontsize64" } else { "" };
    // Without internalising, every OpenCL kernel comes with a second copy of its body.
    let common = "-nogpulib -fno-ident -mllvm -amdgpu-internalize-symbols -S -emit-llvm -o - -";
    cached("clang-22", &format!("{language} -O{level} -DWAVE={lanes} {wave} {common}"), source)
}

/// IR or MIR to assembly, or to MIR if the flags stop early.
pub(crate) fn llc(input: &str, build: Build, flags: &str) -> Option<String> {
    let (level, lanes) = (build.level, build.wave.lanes());
    let target = format!("-mtriple=amdgcn-amd-amdhsa -mcpu={} -mattr=+wavefrontsize{lanes}", build.chip);
    cached("llc-22", &format!("{target} -O{level} {flags}"), input)
}

fn cached(tool: &str, flags: &str, input: &str) -> Option<String> {
    let tool = wavesim_testkit::tool(tool)?;
    remember(&[&identity(&tool), flags, input], || {
        wavesim_testkit::pipe(Command::new(&tool).args(flags.split_whitespace()), input.as_bytes())
    })
    .try_into()
    .map(Some)
    .expect("LLVM prints UTF-8")
}

/// A cache key for a tool, which changes when the tool is upgraded.
pub(crate) fn identity(tool: &Path) -> String {
    format!("{tool:?} {:?}", tool.metadata().and_then(|file| file.modified()))
}

/// The result of `make`, from the disk if it was made before under the same key.
pub(crate) fn remember(key: &[&str], make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let folder = cache_folder();
    let path = folder.join(format!("{:016x}", fingerprint(&key.join("\0"))));
    std::fs::read(&path).unwrap_or_else(|_| {
        let made = make();
        // The file is renamed into place, because tests in other processes may be reading it.
        std::fs::create_dir_all(&folder)
            .and_then(|()| tempfile::NamedTempFile::new_in(&folder))
            .and_then(|file| std::fs::write(&file, &made).and_then(|()| Ok(file.persist(&path)?)))
            .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
        made
    })
}

fn cache_folder() -> PathBuf {
    // Joining an absolute path replaces the root.
    wavesim_testkit::root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("corpus")
}
