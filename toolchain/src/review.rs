//! The code that the FileCheck lines of a test of IR expect, run with no compiler.
//!
//! The checks of a function hold all that it needs but its signature, which is in the IR beside them. Those of a
//! kernel also lack the descriptor and the metadata. These follow from the IR and the `RUN:` line, as long as the
//! kernel uses nothing but its arguments, its ids and LDS.

use std::collections::HashMap;

use wavesim_compare::Result;
use wavesim_isa::paste::{self, Selection};
use wavesim_isa::{
    ArgumentKind, Descriptor, Entry, Error, LoadOptions, Metadata, Module, Opcode, Program, Reg, RegSet, WaveSize,
    suggestion,
};
use wavesim_llvm::ir;

use crate::run_lines::RunLine;

/// Without an operating system in the triple, the sizes of the grid come before a kernel's arguments.
const BYTES_BEFORE_ARGUMENTS: u32 = 36;
/// MODE with denormals kept, and with `DX10_CLAMP` and `IEEE` set.
const DEFAULT_MODE: u32 = 0x3f0;
const F32_DENORMALS: u32 = 0x30;
const LDS_BYTES: u32 = 64 << 10;

pub(crate) struct Review {
    file: String,
    /// Each function's name, and the test with only its checks.
    functions: Vec<(String, String)>,
    /// The lines of each function, from `define` to the closing brace.
    definitions: HashMap<String, String>,
    check_prefix: Option<String>,
    runs: Vec<RunLine>,
    triple: Option<String>,
    ir: ir::Module,
    has_lds_variables: bool,
}

impl Review {
    /// Returns `None` unless the checks name a function that the IR defines.
    pub fn of(file: &str, test: &str, check_prefix: Option<&str>) -> Option<Review> {
        let lines: Vec<&str> = test.lines().collect();
        let ir = ir::Module::read(&lines);
        let mut checked: HashMap<_, _> = paste::checks_by_function(test).into_iter().collect();
        let defined = ir.defined_functions();
        if !defined.iter().any(|(name, _)| checked.contains_key(*name)) {
            return None;
        }
        // A function with no checks is listed too, so that it is not left out unsaid.
        let with_checks = |&(name, _): &(&str, _)| (name.to_owned(), checked.remove(name).unwrap_or_default());
        Some(Review {
            file: file.to_owned(),
            functions: defined.iter().map(with_checks).collect(),
            definitions: defined
                .iter()
                .map(|(name, own)| ((*name).to_owned(), lines[own.clone()].join("\n")))
                .collect(),
            check_prefix: check_prefix.map(str::to_owned),
            runs: RunLine::all(test),
            triple: crate::language::triple(test).map(str::to_owned),
            has_lds_variables: test.lines().any(|line| line.starts_with('@') && line.contains("addrspace(3)")),
            ir,
        })
    }

    /// The flags of every `RUN:` line that may have made these checks.
    pub fn llc_flags(&self) -> Vec<String> {
        let is_read = |run: &&RunLine| self.check_prefix.as_deref().is_none_or(|prefixes| run.checks(prefixes));
        self.runs.iter().filter(is_read).flat_map(|run| run.flags.clone()).collect()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().map(|(name, _)| name.as_str())
    }

    /// Whether another version of the test has this function and its checks word for word.
    pub fn has_same_text(&self, other: &Review, name: &str) -> bool {
        fn checks<'a>(review: &'a Review, name: &'a str) -> impl Iterator<Item = &'a str> {
            let own = review.functions.iter().filter(move |(own, _)| own == name);
            own.flat_map(|(_, checks)| checks.lines()).filter(|line| !line.is_empty())
        }
        self.definitions.get(name) == other.definitions.get(name) && checks(self, name).eq(checks(other, name))
    }

    /// The function of this name, or the only one.
    pub fn program(&self, name: Option<&str>, mut options: LoadOptions) -> Result<Program> {
        let refuse = |message: String| Error::in_file(&self.file, message);
        let (name, checks) = match (name, &self.functions[..]) {
            (None, [only]) => only,
            (None, all) => {
                let count = all.len();
                return Err(refuse(format!("the test has {count} functions; choose one with --kernel")).into());
            }
            (Some(name), all) => all.iter().find(|(own, _)| own == name).ok_or_else(|| {
                refuse(format!("the test has no function `{name}`{}", suggestion(name, self.function_names())))
            })?,
        };
        if !checks.lines().any(paste::is_check_of_code) {
            return Err(refuse(format!("`{name}` has no FileCheck lines")).into());
        }
        let selection = Selection { check_prefix: self.check_prefix.as_deref(), function: Some(name) };
        let code = paste::unwrap(&self.file, checks, selection)?;
        let is_read = |run: &&RunLine| {
            run.target() == code.target && self.check_prefix.as_deref().is_none_or(|prefixes| run.checks(prefixes))
        };
        let runs: Vec<&RunLine> = self.runs.iter().filter(is_read).collect();
        options.chip = options.chip.or(code.target);
        if !runs.is_empty() && runs.iter().all(|run| run.is_wave64()) {
            options.wave_size.get_or_insert(WaveSize::Wave64);
        }
        let mut program = Module::load(&self.file, code.text.as_bytes(), options)?.program(None)?;
        program.name.clone_from(name);
        program.notes.extend(code.notes);
        if let Some(kernel) = ir::Signature::find(&self.ir, name).filter(|function| function.is_kernel) {
            let note = match self.kernel_entry(&program, &kernel, &runs) {
                Ok(entry) => {
                    program.entry = entry;
                    "FileCheck lines have no kernel descriptor, so it was worked out from the IR and the RUN line"
                        .into()
                }
                Err(why) => format!(
                    "FileCheck lines have no kernel descriptor, and it cannot be worked out because {why}; \
                     the code runs as a fragment, with inputs that are inferred from their use"
                ),
            };
            program.notes.push(note);
        }
        Ok(program)
    }

    /// The descriptor and the metadata that llc gives a kernel with no attribute that changes its inputs.
    fn kernel_entry(
        &self,
        program: &Program,
        kernel: &ir::Signature<'_>,
        runs: &[&RunLine],
    ) -> Result<Entry, &'static str> {
        let first_argument = |run: &&RunLine| {
            let triple = run.flag("mtriple").or(self.triple.as_deref()).unwrap_or_default();
            let has_system = ["amdhsa", "amdpal", "mesa3d"].iter().any(|system| triple.contains(system));
            if has_system { 0 } else { BYTES_BEFORE_ARGUMENTS }
        };
        let start = runs.first().map(first_argument).ok_or("no RUN line is shown for these checks")?;
        if runs.iter().any(|run| first_argument(run) != start) {
            return Err("the RUN lines lay the arguments out in different ways");
        }
        let changes_inputs = ["dispatch-ptr", "queue-ptr", "dispatch-id", "workgroup-id-x", "workgroup-id-y"];
        let changes_mode = ["denormal-fp-math", "amdgpu-ieee", "amdgpu-dx10-clamp"];
        if changes_inputs.iter().any(|input| kernel.attribute(&format!("amdgpu-no-{input}")).is_some())
            || changes_mode.iter().any(|name| kernel.attribute(name).is_some())
            || runs.iter().any(|run| run.flag("denormal-fp-math").or(run.flag("denormal-fp-math-f32")).is_some())
        {
            return Err("an attribute or a flag changes the kernel's initial state");
        }
        let opcodes = || program.code.iter().map(|statement| statement.instruction.opcode);
        let is_private = |opcode: Opcode| opcode.is_call() || opcode.name().starts_with("scratch_");
        if opcodes().any(is_private) || program.exit().is_some() {
            return Err("the kernel uses scratch or calls a function, or its checks stop before its end");
        }

        // These chips start a wave32 with at least 16 SGPRs, so llc pads the user SGPRs.
        let is_padded = ["gfx1100", "gfx1102", "gfx11-generic"].contains(&program.target.chip);
        let user_sgpr_count = if is_padded && program.wave_size == WaveSize::Wave32 { 13 } else { 8 };
        let given: RegSet = [Reg::scalar(4, 2), Reg::scalar(user_sgpr_count, 3)].into_iter().collect();
        if sgprs_read_before_written(program).iter().any(|reg| !given.touches(reg)) {
            return Err("the kernel reads SGPRs other than its argument pointer and its workgroup's ids");
        }

        let mut arguments = kernel.arguments().ok_or("the type of an argument is not understood")?;
        arguments.iter_mut().for_each(|argument| argument.offset += start);
        let end = arguments.last().map_or(start, |last| last.offset + last.size);
        let has_dynamic_lds = arguments.iter().any(|argument| matches!(argument.kind, ArgumentKind::DynamicLds { .. }));
        if has_dynamic_lds && self.has_lds_variables {
            return Err("the size of the kernel's own LDS is unknown");
        }
        let uses_lds = self.has_lds_variables && opcodes().any(|opcode| opcode.name().starts_with("ds_"));
        let flushes_f32 = kernel.attribute("denormal-fp-math-f32").is_some_and(|mode| !mode.starts_with("ieee"));
        // llc widens scalar loads past the last argument, which the segment's alignment makes safe.
        let kernarg_bytes = end.next_multiple_of(64);
        let descriptor = Descriptor {
            lds_bytes: if uses_lds { LDS_BYTES } else { 0 },
            kernarg_bytes,
            vgprs: program.vgprs_used().max(1),
            mode: if flushes_f32 { DEFAULT_MODE & !F32_DENORMALS } else { DEFAULT_MODE },
            wgp_mode: true,
            user_sgpr_count,
            dispatch_ptr: true,
            queue_ptr: true,
            kernarg_ptr: true,
            dispatch_id: true,
            workgroup_id: [true; 3],
            workitem_id_dims: 3,
            memory_ordered: true,
            ..Descriptor::default()
        };
        let max_block = kernel.numbers("amdgpu-flat-work-group-size").get(1).copied().or(Some(1024));
        let metadata = Metadata {
            arguments,
            required_block: kernel.required_block(),
            max_block,
            max_groups: kernel.max_groups(),
            kernarg_bytes,
            ..Metadata::default()
        };
        Ok(Entry::Kernel { descriptor, metadata: Some(metadata) })
    }
}

/// The numbered SGPRs that are read before any earlier line writes them.
fn sgprs_read_before_written(program: &Program) -> RegSet {
    let (mut read, mut written) = (RegSet::default(), RegSet::default());
    for instruction in program.code.iter().map(|statement| &statement.instruction) {
        let sgprs = instruction.reads(program.wave_size).scalars().filter(|&number| number < Reg::SGPR_COUNT);
        sgprs
            .map(|number| Reg::scalar(number, 1))
            .filter(|&reg| !written.touches(reg))
            .for_each(|reg| read.insert(reg));
        instruction.written_regs(program.wave_size).for_each(|reg| written.insert(reg));
    }
    read
}
