//! Compiles HIP and OpenCL C for the device, with ROCm if clang finds it and otherwise with wavesim's own headers.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use wavesim_compare::{Error, Result};
use wavesim_isa::{LoadOptions, WaveSize};

use super::{Language, headers, plain_name};
use crate::build::Build;
use crate::llc::split_flags;
use crate::{locate, process};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const MOST_WARNINGS: usize = 5;

pub(crate) struct Compiled {
    pub assembly: String,
    /// The optimised IR, which tells what the assembly cannot, such as which accesses are atomic.
    pub ir: String,
    pub notes: Vec<String>,
}

/// Where the device's functions come from.
#[derive(Clone, Copy)]
enum Library<'a> {
    Rocm,
    /// wavesim's headers, in this folder.
    Own(&'a Path),
    /// The file defines all that it needs.
    None,
}

struct Job<'a> {
    clang: PathBuf,
    name: &'a str,
    text: &'a str,
    language: Language,
    options: LoadOptions,
    /// The user's flags, apart from the macros.
    flags: Vec<String>,
    /// Each is `NAME` or `NAME=VALUE`.
    macros: Vec<String>,
}

pub(crate) fn compile(
    name: &str,
    text: &str,
    language: Language,
    build: &Build,
    options: LoadOptions,
) -> Result<Compiled> {
    if build.llc.is_some() {
        return Err(
            wavesim_isa::Error::in_file(name, "source goes through clang, not llc; WAVESIM_CLANG names which").into()
        );
    }
    let missing = "no clang that knows gfx1100 is on PATH; install clang 18 or later, or set WAVESIM_CLANG to one";
    let clang = locate::clang().ok_or_else(|| Error::Usage(missing.into()))?;
    let (flags, macros) = split_macros(split_flags(build.llc_flags.as_deref().unwrap_or_default())?);
    let job = Job { clang, name, text, language, options, flags, macros: [&build.defines[..], &macros].concat() };
    if job.has_rocm()? {
        return job.compile(Library::Rocm);
    }
    let folder = headers::unpack().map_err(|error| Error::Usage(format!("cannot write a temporary file: {error}")))?;
    job.compile(Library::Own(folder.path())).or_else(|with_headers| {
        // A file that was written for `-nogpulib` has definitions of its own, which clash with those in the headers.
        let clashes =
            ["redefinition", "ambiguous", "redeclar"].iter().any(|word| with_headers.to_string().contains(word));
        match with_headers {
            Error::Input(_) if !text.contains("hip/hip_") => {
                job.compile(Library::None).map_err(|bare| if clashes { bare } else { with_headers })
            }
            other => Err(other),
        }
    })
}

/// Takes the `-D` options out of the flags.
fn split_macros(all: Vec<String>) -> (Vec<String>, Vec<String>) {
    let (mut flags, mut macros, mut all) = (Vec::new(), Vec::new(), all.into_iter());
    while let Some(flag) = all.next() {
        match flag.strip_prefix("-D") {
            Some("") => macros.extend(all.next()),
            Some(definition) => macros.push(definition.to_owned()),
            None => flags.push(flag),
        }
    }
    (flags, macros)
}

impl Job<'_> {
    /// Asks clang, which knows where ROCm may be, and reads `ROCM_PATH` and `--rocm-path`.
    fn has_rocm(&self) -> Result<bool> {
        if self.flags.iter().any(|flag| ["-nogpulib", "-nogpuinc", "--no-offloadlib"].contains(&&**flag)) {
            return Ok(false);
        }
        let plan = self.run(Library::Rocm, "-###")?;
        Ok(plan.status.success() && !String::from_utf8_lossy(&plan.stderr).contains("error: "))
    }

    fn compile(&self, library: Library) -> Result<Compiled> {
        let (assembly, ir) = rayon::join(|| self.run(library, "-S"), || self.run(library, "-emit-llvm"));
        let (assembly, ir) = (assembly?, ir?);
        if let Some(failed) = [&assembly, &ir].into_iter().find(|output| !output.status.success()) {
            return Err(self.refusal(failed, library).into());
        }
        let said = String::from_utf8_lossy(&assembly.stderr);
        let warnings = said.lines().filter(|line| line.contains("warning: ")).take(MOST_WARNINGS);
        let mut notes: Vec<String> = warnings.map(|line| format!("clang: {line}")).collect();
        notes.extend(matches!(library, Library::Own(_)).then(|| {
            "ROCm was not found, so wavesim's own header stood in for it; with ROCm, maths functions may differ in \
             their last bits and their cycles"
                .to_owned()
        }));
        let [assembly, ir] = [assembly.stdout, ir.stdout].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        self.require_definitions(&ir, library)?;
        Ok(Compiled { assembly, ir, notes })
    }

    /// `action` is the flag that says what to make.
    fn run(&self, library: Library, action: &str) -> Result<Output> {
        let (chip, mut command) = (self.options.chip.unwrap_or_default(), Command::new(&self.clang));
        match self.language {
            Language::Hip => command
                .args(["-x", "hip", "--cuda-device-only", "-std=c++17", "-fno-discard-value-names", "-fuse-cuid=none"])
                .args(
                    (!self.flags.iter().any(|flag| flag.starts_with("--offload-arch")))
                        .then(|| format!("--offload-arch={chip}")),
                ),
            Language::OpenCl => command.args([
                "-x",
                "cl",
                "-target",
                "amdgcn-amd-amdhsa",
                "-cl-kernel-arg-info",
                &format!("-mcpu={chip}"),
            ]),
        };
        // The text comes on standard input, so clang must be told where its neighbours are.
        let folder = Path::new(self.name).parent().filter(|folder| !folder.as_os_str().is_empty());
        command
            .args(["-O3", "-gline-tables-only", "-fno-caret-diagnostics", "-iquote"])
            .arg(folder.unwrap_or(".".as_ref()));
        command.args((self.options.wave_size == Some(WaveSize::Wave64)).then_some("-mwavefrontsize64"));
        if !matches!(library, Library::Rocm) {
            command.arg("-nogpulib");
            command.args(if self.language == Language::Hip {
                &["-nogpuinc", "-mprintf-kind=buffered"][..]
            } else {
                &[]
            });
        }
        // OpenCL's printf becomes a call of the device library only after that has been linked once.
        if matches!((library, self.language), (Library::Rocm, Language::OpenCl)) && self.text.contains("printf") {
            command.args(["-Xclang", "-mlink-builtin-bitcode-postopt"]);
        }
        command.args(&self.flags);
        if let Library::Own(headers) = library {
            // The folder's name is random, and must not reach the code.
            command.arg("-isystem").arg(headers).arg(format!("-ffile-prefix-map={}=/wavesim", headers.display()));
        }
        command.args(["-S", action, "-o", "-", "-"]).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        Ok(process::run(&mut command, (self.prelude(library) + self.text).as_bytes(), TIME_LIMIT)?)
    }

    /// What goes before the text. The user's macros come after the header, whose own names they could otherwise replace.
    fn prelude(&self, library: Library) -> String {
        let is_wave64 = self.options.wave_size == Some(WaveSize::Wave64)
            || self.flags.iter().any(|flag| flag == "-mwavefrontsize64");
        let own = |header| {
            format!("#define WS_WAVE_SIZE {}\n#include <wavesim/{header}.h>\n", if is_wave64 { 64 } else { 32 })
        };
        let mut prelude = match (library, self.language) {
            (Library::Own(_), Language::Hip) => own("hip"),
            (Library::Own(_), Language::OpenCl) => own("opencl"),
            // Kernels that are pasted or come from CUDA leave this out.
            (Library::Rocm, Language::Hip) if !self.text.contains("#define __global__") => {
                "#include <assert.h>\n#include <hip/hip_runtime.h>\n".into()
            }
            _ => String::new(),
        };
        for definition in &self.macros {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            prelude += &format!("#undef {}\n#define {name} {value}\n", name.split('(').next().unwrap_or(name));
        }
        let name = self.name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        format!("{prelude}#line 1 \"{name}\"\n")
    }

    /// A linker would refuse a call of a function that is only declared.
    fn require_definitions(&self, ir: &str, library: Library) -> Result<()> {
        let declared =
            ir.lines().filter_map(|line| line.strip_prefix("declare ")?.split_once('@')?.1.split('(').next());
        let Some(name) = declared.map(|name| name.trim_matches('"')).find(|name| !name.starts_with("llvm.")) else {
            return Ok(());
        };
        let cure = if matches!(library, Library::Rocm) {
            ""
        } else {
            "; if it is one of ROCm's, install ROCm or set ROCM_PATH"
        };
        let message = format!("calls `{}`, which is not defined{cure}", plain_name(name.trim_start_matches("\\01")));
        Err(wavesim_isa::Error::in_file(self.name, message).into())
    }

    /// Turns clang's output into an error, which is on the input's line if the first error is.
    fn refusal(&self, output: &Output, library: Library) -> wavesim_isa::Error {
        let said = String::from_utf8_lossy(&output.stderr);
        let first = said.lines().find(|line| line.contains("error: ")).unwrap_or_default();
        let located = first.strip_prefix(self.name).and_then(|rest| {
            let (place, message) = rest.split_once("error: ")?;
            Some((place.split(':').nth(1)?.parse().ok()?, message))
        });
        let may_need_rocm = ["undeclared identifier", "file not found", "unknown type name", "no matching function"];
        let hint = match !matches!(library, Library::Rocm) && may_need_rocm.iter().any(|words| first.contains(words)) {
            true => "; ROCm was not found, and wavesim's own header has only a part of it",
            false => "",
        };
        let clang = self.clang.display();
        match located {
            Some((line, message)) => {
                wavesim_isa::Error::at_line(self.name, self.text, line, format!("{message} (says {clang}){hint}"))
            }
            None => {
                let lines: Vec<&str> =
                    said.lines().take_while(|line| !line.starts_with("PLEASE submit")).take(12).collect();
                wavesim_isa::Error::in_file(
                    self.name,
                    format!("{clang} failed ({}){hint}\n{}", output.status, lines.join("\n")),
                )
            }
        }
    }
}
