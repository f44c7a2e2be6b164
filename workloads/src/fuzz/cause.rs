//! What tells one fault of the compiler from another.
//!
//! A miscompile is known by its *features*: the operations and the unusual types that are left in its reduced function. A
//! function that has them all, and goes wrong in the same way under the same build, is taken to show the same fault. That
//! is a guess, and it errs both ways: a fault may hide behind another, or show in two forms with nothing in common.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wavesim_llvm::ir::{CastOp, Instruction, Module, Opcode, ScalarType, Type};
use wavesim_toolchain::reduce::{NoCode, Specimen};

use super::awkward::Awkward;
use super::batch::Outcome;

pub(super) type Features = BTreeSet<String>;

/// One fault, and the smallest function that is known to show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The stem of its files, or the file that made it known.
    pub name: String,
    pub kind: Kind,
    /// How the code is wrong, or what llc says as it fails.
    pub symptom: String,
    /// The positions of the builds that have it.
    pub builds: BTreeSet<usize>,
    pub features: Features,
    /// These, and the classes of its [awkward](super::awkward) types.
    pub(super) traits: Features,
    /// The pass at fault, or the stretch that has it.
    pub pass: Option<String>,
    /// How many functions have shown it.
    pub functions: u64,
    pub is_known: bool,
    /// Its lit test, and for a miscompile its report. A known cause has neither.
    pub test: Option<String>,
    pub report: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Miscompile,
    BadAssembly,
    Crash,
    Hang,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["miscompile", "bad-assembly", "crash", "hang"][self as usize]
    }
}

impl Cause {
    /// Returns `None` unless the outcome is a find.
    pub(super) fn of(specimen: &Specimen, build: usize, outcome: &Outcome) -> Option<Cause> {
        let (kind, symptom) = match outcome {
            Outcome::Wrong(symptom) => (Kind::Miscompile, symptom.name().into()),
            Outcome::NoCode(NoCode::BadAssembly(message)) => (Kind::BadAssembly, gist(message)),
            Outcome::NoCode(NoCode::Crashed(message)) => (Kind::Crash, gist(message)),
            Outcome::NoCode(NoCode::Hung(message)) => (Kind::Hang, gist(message)),
            _ => return None,
        };
        // llc's own words tell its failures apart.
        let (features, traits) = if kind == Kind::Miscompile { features(specimen) } else { Default::default() };
        let (name, pass, test, report) = Default::default();
        Some(Cause {
            name,
            kind,
            symptom,
            builds: [build].into(),
            features,
            traits,
            pass,
            functions: 1,
            is_known: false,
            test,
            report,
        })
    }

    /// Whether `other` is taken to be this fault again.
    pub(super) fn explains(&self, other: &Cause) -> bool {
        (self.kind, &self.symptom) == (other.kind, &other.symptom)
            && (self.kind != Kind::Miscompile || !self.builds.is_disjoint(&other.builds))
            && self.features.is_subset(&other.traits)
    }

    pub(super) fn absorb(&mut self, other: Cause) {
        self.functions += other.functions;
        if self.kind != Kind::Miscompile {
            self.builds.extend(other.builds);
        }
    }
}

/// A failure's message without what depends on the function: names, numbers and operands.
fn gist(message: &str) -> String {
    let line = message.lines().next().unwrap_or("llc gives no message");
    let is_general = |word: &&str| {
        !word.contains(|c: char| "%@$<".contains(c))
            && !word.trim_start_matches(['t', 'i', 'v', 'f', 's', '(', '`']).starts_with(|c: char| c.is_ascii_digit())
    };
    let before_operands = line.split(" on function").next().and_then(|head| head.split(" (in function").next());
    let words = before_operands.unwrap_or_default().split_whitespace().filter(is_general).filter(|&word| word != "=");
    words.take(12).collect::<Vec<_>>().join(" ")
}

/// Its features, and its traits.
fn features(specimen: &Specimen) -> (Features, Features) {
    let module = Module::parse(&specimen.text());
    let mut features = Features::new();
    for instruction in module.functions().flat_map(|function| function.instructions()) {
        features.extend(operation(instruction));
        let types = instruction.operands.iter().map(|operand| &operand.ty).chain([&instruction.ty]);
        features.extend(types.filter_map(unusual_type).map(str::to_owned));
    }
    // With none at all, it would explain every fault.
    features.extend(features.is_empty().then(|| "ret".into()));
    let classes = module.functions().flat_map(Awkward::all_in).filter_map(|value| value.class());
    (features.clone(), features.into_iter().chain(classes).collect())
}

/// Returns `None` for an instruction that only moves values, or that nearly every function has.
fn operation(instruction: &Instruction) -> Option<String> {
    Some(match &instruction.opcode {
        Opcode::Binary(op) => op.keyword().into(),
        Opcode::Float(op) => op.keyword().into(),
        Opcode::Cast(CastOp::Bitcast) => "bitcast".into(),
        Opcode::Cast(op) => op.keyword().into(),
        Opcode::Call(_) => match instruction.callee().and_then(wavesim_meaning::intrinsic_name) {
            Some("amdgcn.workitem.id.x") => return None,
            name => name.unwrap_or("call").into(),
        },
        Opcode::FNeg => "fneg".into(),
        Opcode::ICmp(_) => "icmp".into(),
        Opcode::FCmp(_) => "fcmp".into(),
        Opcode::Select => "select".into(),
        Opcode::Freeze => "freeze".into(),
        Opcode::ExtractElement => "extractelement".into(),
        Opcode::InsertElement => "insertelement".into(),
        Opcode::ShuffleVector => "shufflevector".into(),
        Opcode::Alloca { .. } => "alloca".into(),
        Opcode::Load(_) => "load".into(),
        Opcode::Store(_) => "store".into(),
        Opcode::AtomicRmw(..) | Opcode::CmpXchg(_) => "atomic".into(),
        Opcode::Phi(_) => "phi".into(),
        _ => return None,
    })
}

fn unusual_type(ty: &Type) -> Option<&'static str> {
    Some(match ty.element()? {
        ScalarType::Int(1) if ty.scalar_count() > 1 => "<N x i1>",
        ScalarType::Int(1 | 8 | 16 | 32 | 64) => return None,
        ScalarType::Int(_) => "iN",
        ScalarType::Bfloat => "bfloat",
        _ => return None,
    })
}
