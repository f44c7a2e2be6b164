//! Gives compiled code the signature that its IR declares.

use std::sync::Arc;

use wavesim_compare::validation::SourceIr;
use wavesim_isa::opaque::Callee;
use wavesim_isa::signature::Signature;
use wavesim_isa::{Entry, Exit, Image, Program, RegSet, Statement};
use wavesim_llvm::ir;

/// The IR that some code was made from.
#[derive(Clone, Debug, Default)]
pub struct Signatures {
    ir: Arc<ir::Module>,
    /// The same IR, if it says what the code must do. The header of a file of MIR does not.
    pub source: Option<Arc<SourceIr>>,
    /// Whether the IR is the header of a file of MIR.
    is_of_mir: bool,
}

impl Signatures {
    /// Reads a text of IR, or the IR that a text of MIR starts with. `flags` are those that llc had.
    pub fn read(name: &str, text: &str, flags: &[String]) -> Signatures {
        Signatures::new(name, text, flags, wavesim_llvm::mir::is_mir(text))
    }

    /// Reads bitcode, from the MIR that llc prints when it is stopped before its first pass.
    pub fn of_bitcode(name: &str, mir: &str, flags: &[String]) -> Signatures {
        Signatures::new(&format!("{name} (as text)"), mir, flags, false)
    }

    fn new(name: &str, text: &str, flags: &[String], is_of_mir: bool) -> Signatures {
        let ir = Arc::new(ir::Module::read(&text.lines().collect::<Vec<_>>()));
        let source = (!is_of_mir).then(|| SourceIr::new(name, text, ir.clone(), flags).into());
        Signatures { ir, source, is_of_mir }
    }

    /// The signature of the function that `program` was compiled from, if the IR has one that is understood.
    pub fn of(&self, program: &Program) -> Option<Signature> {
        let mut declaration = ir::Signature::find(&self.ir, &program.name)?.declaration()?;
        declaration.compiled_pixel_inputs = pixel_inputs(program);
        declaration.lower().filter(|signature| !self.is_of_mir || describes_mir(signature, program))
    }

    pub fn defines(&self, name: &str) -> bool {
        ir::Signature::find(&self.ir, name).is_some()
    }

    pub fn is_kernel(&self, name: &str) -> bool {
        ir::Signature::find(&self.ir, name).is_some_and(|function| function.is_kernel)
    }

    /// Code that is pasted may have lost its label. If the IR has only one function, it is that one.
    pub fn name_only_function(&self, program: &mut Program) {
        if let (Some(_), [(only, _)]) = (&self.source, &self.ir.defined_functions()[..])
            && !self.defines(&program.name)
        {
            program.name = (*only).to_owned();
        }
    }

    pub fn attach(&self, program: &mut Program) {
        if let Some(signature) = self.of(program) {
            program.entry.set_signature(signature);
        }
    }

    /// Adds what the IR promises of a kernel's pointers to its metadata, where llc leaves most of that out.
    pub fn attach_promises(&self, program: &mut Program) {
        let Entry::Kernel { metadata: Some(metadata), .. } = &mut program.entry else { return };
        let declared = ir::Signature::find(&self.ir, &program.name).and_then(|kernel| kernel.arguments());
        for (argument, declared) in metadata.arguments.iter_mut().zip(declared.unwrap_or_default()) {
            argument.promises.is_restrict |= declared.promises.is_restrict;
            argument.promises.align = declared.promises.align;
        }
    }

    /// Gives a program the signatures of the functions that the IR only declares.
    pub fn attach_callees(&self, program: &mut Program) {
        let callee = |name: &String| {
            let function = ir::Signature::find(&self.ir, name)?;
            let signature = function.declaration()?.lower().filter(|signature| !signature.convention.is_shader())?;
            let callee = Callee {
                name: name.clone(),
                signature: signature.into(),
                has_side_effects: function.may_write_memory(),
            };
            Some((Image::external_address(name), callee))
        };
        let calls =
            |statement: &Statement| statement.instruction.opcode.is_indirect_jump() && statement.target.is_none();
        if program.code.iter().any(calls) {
            program.opaque.callees = program.image.externals.iter().filter_map(callee).collect();
        }
    }

    pub fn attach_idioms(&self, program: &mut Program) {
        program.idioms = self.ir.idioms(&program.name);
        if program.idioms.has_undefined_pointer {
            let note = "the IR takes poison or undef for a pointer, so addresses, races and unset data are not checked";
            program.notes.push(note.into());
        }
    }
}

/// Whether a signature is really that of a machine function. MIR that people write often has a stub for its IR,
/// such as `define void @f()`, and takes and returns whatever registers it likes.
fn describes_mir(signature: &Signature, program: &Program) -> bool {
    let is_stub = signature.arguments.is_empty() && signature.results.is_empty();
    let declared: RegSet = signature.result_registers().into_iter().collect();
    let returns_declared = program.entry.results().is_none_or(|regs| declared == regs.iter().copied().collect());
    !is_stub && returns_declared && !program.entry.exits(Exit::Nominal)
}

/// The value of `SPI_PS_INPUT_ADDR` among the register settings that llc prints before a pixel shader.
fn pixel_inputs(program: &Program) -> Option<u32> {
    const SPI_PS_INPUT_ADDR: u32 = 0x286d0;
    let (before, _) = program.source.text.as_ref()?.split_once(&format!("\n{}:", program.name))?;
    let (_, settings) = before.rsplit_once(".AMDGPU.config")?;
    let words = settings.lines().filter_map(|line| line.trim().strip_prefix(".long")?.trim().parse().ok());
    let words: Vec<u32> = words.collect();
    words.as_chunks().0.iter().find_map(|&[register, value]| (register == SPI_PS_INPUT_ADDR).then_some(value))
}
