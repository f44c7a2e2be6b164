//! llc's MIR for a share of the corpus, checked in so that the MIR reader and back end are tested without LLVM.
//!
//! A kernel has one gzipped text file, in which a heading precedes the MIR of each stage.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::case::Case;
use crate::compile::Build;

/// The flags that stop llc at each stage that is stored, in the order of its pipeline.
pub mod stage {
    pub const SSA: &str = "-stop-before=detect-dead-lanes";
    pub const SSA_FAKE16: &str = "-mattr=-real-true16 -stop-before=detect-dead-lanes";
    pub const BEFORE_COALESCER: &str = "-stop-before=register-coalescer";
    pub const COALESCED: &str = "-stop-after=register-coalescer";
    pub const ALLOCATED: &str = "-stop-before=prologepilog";
    pub const SCHEDULED: &str = "-stop-after=postmisched";
    pub const WITH_WAITS: &str = "-stop-after=si-insert-waitcnts";
    pub const FINAL: &str = "-stop-after=branch-relaxation";

    pub const ALL: [&str; 8] = [SSA, SSA_FAKE16, BEFORE_COALESCER, COALESCED, ALLOCATED, SCHEDULED, WITH_WAITS, FINAL];
}

const WAVE32: Build = Build::ALL[0];
const WAVE64: Build = Build::ALL[1];

/// The kernels whose MIR is stored. Each is here for a feature that the others lack.
pub const STORED_MIR: [(&str, Build); 12] = [
    ("bias_gelu", WAVE32),      // transcendentals
    ("collatz", WAVE64),        // a divergent loop
    ("dequantize_fp4", WAVE32), // true16
    ("reduce_tree", WAVE64),    // LDS and barriers
    ("scan_dpp", WAVE32),       // DPP
    ("last_group", WAVE32),     // atomics and a device variable
    ("insertion_sort", WAVE32), // a private array
    ("buffer_window", WAVE32),  // buffer instructions
    ("gemm_wmma_int8", WAVE32), // WMMA and wide tuples
    ("flat_pointers", WAVE32),  // flat accesses and a divergent else
    ("recursion", WAVE32),      // stack frames
    ("indirect_calls", WAVE32), // a waterfall loop and a table of functions
];

const HEADING: &str = "#### llc ";

impl Case {
    /// The MIR that llc prints with these flags. It needs LLVM unless the kernel is in [`STORED_MIR`] and the flags are
    /// a [`stage`].
    pub fn mir(&self, build: Build, flags: &str) -> Option<String> {
        if !STORED_MIR.contains(&(self.name(), build)) || !stage::ALL.contains(&flags) {
            return self.llc(build, flags);
        }
        let stored = self.stored_mir();
        let mir = stored.split(HEADING).find_map(|part| part.strip_prefix(flags)?.strip_prefix('\n'));
        Some(mir.unwrap_or_else(|| panic!("{} has no stored MIR for {flags}", self.name())).to_owned())
    }

    /// The text of the stored file. Its first line is the [heading](Self::stored_heading), and its second is LLVM's
    /// version.
    pub fn stored_mir(&self) -> String {
        let path = self.stored_mir_path();
        let text = File::open(&path).and_then(|file| io::read_to_string(GzDecoder::new(file)));
        text.unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
    }

    /// The text that the stored file would have if the installed LLVM made it.
    pub fn fresh_mir(&self, build: Build) -> Option<String> {
        let about = wavesim_testkit::pipe(Command::new(wavesim_testkit::tool("llc-22")?).arg("--version"), b"");
        let about = String::from_utf8_lossy(&about);
        let version = about.lines().find(|line| line.contains("LLVM version")).expect("llc states its version");
        let mut text = format!("{}{}\n", self.stored_heading()?, version.trim());
        for flags in stage::ALL {
            text += &format!("{HEADING}{flags}\n{}", self.llc(build, flags)?);
        }
        Some(text)
    }

    pub fn store_mir(&self, text: &str) -> io::Result<()> {
        let mut file = GzEncoder::new(File::create(self.stored_mir_path())?, Compression::best());
        file.write_all(text.as_bytes())?;
        file.finish().map(drop)
    }

    fn stored_mir_path(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("mir").join(self.name()).with_extension("txt.gz")
    }
}
