//! One kernel of the corpus with its inputs and answer, in each form that a test may want: source, IR, MIR or
//! assembly.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use wavesim_isa::Program;
use wavesim_sim::Launch;
use wavesim_sim::exec::Execution;

use crate::compile::{self, Build};
use crate::data::{Random, fingerprint};
use crate::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Producer {
    OpenCl,
    Hip,
    /// Only [`Build::STORED`] exists for these. Their assembly spells the target in a way that llvm-mc-22 rejects.
    Triton,
    /// Only [`Build::STORED`] exists.
    Tinygrad,
    /// HIP from [`generated`](crate::generated). No build of it is checked in.
    Generator,
}

/// Makes the inputs and the answer. It runs lazily, since most tests use only a few cases.
type Pose = Box<dyn FnOnce() -> Problem + Send>;

#[derive(Clone)]
pub struct Case {
    name: String,
    producer: Producer,
    generated_source: Option<String>,
    problem: Arc<LazyLock<Problem, Pose>>,
}

impl Case {
    pub(crate) fn new(name: &str, producer: Producer, pose: fn(&mut Random) -> Problem) -> Case {
        let mut random = Random::new(fingerprint(name));
        let problem = Arc::new(LazyLock::new(Box::new(move || pose(&mut random)) as Pose));
        Case { name: name.to_owned(), producer, generated_source: None, problem }
    }

    pub(crate) fn generated(name: &str, source: String, problem: Problem) -> Case {
        let problem = Arc::new(LazyLock::new(Box::new(|| problem) as Pose));
        Case { name: name.to_owned(), producer: Producer::Generator, generated_source: Some(source), problem }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn producer(&self) -> Producer {
        self.producer
    }

    /// Whether clang compiles it here, so that it has IR, MIR and every build.
    pub fn has_source(&self) -> bool {
        !matches!(self.producer, Producer::Triton | Producer::Tinygrad)
    }

    pub fn builds(&self) -> Vec<Build> {
        if self.has_source() { Build::ALL.to_vec() } else { vec![Build::STORED] }
    }

    /// The kernel's source with its header prepended, or `None` for a kernel that Triton or tinygrad made.
    pub fn source(&self) -> Option<String> {
        let file = match self.producer {
            Producer::OpenCl => format!("{}.cl", self.name),
            Producer::Hip => format!("{}.hip", self.name),
            _ => return self.generated_source.clone(),
        };
        Some(read_kernel_file("gpu.h") + &read_kernel_file(&file))
    }

    pub fn ir(&self, build: Build) -> Option<String> {
        let language = match self.producer {
            Producer::OpenCl => compile::OPENCL,
            Producer::Generator => &format!("{} {}", compile::HIP, compile::EXACT),
            _ => compile::HIP,
        };
        compile::clang(language, &self.source()?, build)
    }

    /// What llc prints with more flags: MIR for `-stop-before=register-coalescer`, other assembly for
    /// `-mattr=-real-true16`.
    pub fn llc(&self, build: Build, flags: &str) -> Option<String> {
        compile::llc(&self.ir(build)?, build, flags)
    }

    /// The file that holds the assembly of [`Build::STORED`].
    pub fn stored_path(&self) -> PathBuf {
        folder().join("assembly").join(&self.name).with_extension("s")
    }

    /// The first line that the stored assembly should have. It holds a hash of the source, which exposes a stale
    /// file.
    pub fn stored_heading(&self) -> Option<String> {
        let fingerprint = fingerprint(&self.source()?.replace('\r', ""));
        Some(format!("; Made by `cargo run -p wavesim-corpus --example store` from source {fingerprint:016x}\n"))
    }

    /// The assembly of this kernel alone.
    pub fn assembly(&self, build: Build) -> Option<String> {
        let stored = build == Build::STORED && self.producer != Producer::Generator;
        if stored { Some(read(&self.stored_path())) } else { self.llc(build, "") }
    }

    pub fn program(&self, build: Build) -> Option<Program> {
        let program = Program::from_text(&format!("{}.s", self.name), &self.assembly(build)?);
        Some(program.unwrap_or_else(|error| panic!("{error} ({build})")))
    }

    /// The launch, which is the same for every build. Registers, LDS and scratch start as garbage.
    pub fn launch(&self) -> Launch {
        self.problem.launch()
    }

    /// Whether the run ended without a fault, gave the host's answer and wrote nothing else.
    pub fn verify(&self, execution: &Execution) -> Result<(), String> {
        match &execution.fault {
            Some(fault) => Err(format!("{}: {fault} (statement {})", self.name, fault.at)),
            None => self.problem.verify(&execution.memory).map_err(|wrong| format!("{}: {wrong}", self.name)),
        }
    }
}

pub(crate) fn read_kernel_file(name: &str) -> String {
    read(&folder().join("kernels").join(name))
}

fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}
