//! Random functions of IR that are small and mostly defined.
//!
//! A function grows from its result towards its inputs, so none of it is dead. Each step expands one of the
//! [`templates`], whose leaves are further steps, earlier values, constants or new inputs.

mod constants;
mod control;
mod expand;
mod memory;
mod templates;
mod types;

use indexmap::IndexSet;
use rand::{RngExt, SeedableRng};
use wavesim_toolchain::reduce::Specimen;

pub(super) use constants::constant;
pub use types::Ty;

pub(super) type Random = rand_chacha::ChaCha8Rng;

/// What a function may use. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Instructions of one block.
    Expressions,
    /// Branches, loops, calls and the stack: all that any target has.
    Portable,
    /// Memory, other lanes, and AMDGPU's intrinsics.
    Target,
}

/// A value, as it is written for an operand.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub ty: Ty,
    pub text: String,
}

/// A function while it is written.
pub(super) struct Writer<'a> {
    pub random: &'a mut Random,
    /// The function's name, with which its callees and variables start.
    name: String,
    /// What the names of its values start with.
    prefix: String,
    reach: Reach,
    is_kernel: bool,
    /// The chance that an input is the same in all lanes.
    uniformity: f64,
    /// Each with its type, attributes and name. A pointer has no [`Ty`].
    pub parameters: Vec<(Option<Ty>, String)>,
    /// What must stand in the entry block, and the rest.
    prologue: Vec<String>,
    pub lines: Vec<String>,
    pub context: IndexSet<String>,
    /// The values that may be used again.
    pub pool: Vec<Value>,
    block: String,
    names_taken: u32,
    /// How many more templates may be expanded.
    steps_left: u32,
}

pub(super) fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len() as u32) as usize].clone()
}

/// The generator of one function of a campaign.
pub(super) fn random_for(seed: u64, number: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(number);
    random
}

/// Function `number` of a seed, which is named after that number.
pub fn generate(seed: u64, number: u64, reach: Reach) -> Specimen {
    let random = &mut random_for(seed, number);
    let mut writer = Writer::new(random, &format!("f{number}"), reach);
    writer.steps_left = pick(writer.random, &[2, 2, 3, 3, 4, 5, 7]);
    if reach == Reach::Target {
        writer.is_kernel = writer.random.random_ratio(1, 5);
        writer.uniformity = pick(writer.random, &[0.0, 0.0, 0.3, 0.6, 1.0, 1.0]);
    }
    let definition = if writer.is_kernel { writer.kernel() } else { writer.function() };
    Specimen { name: writer.name, definition, context: writer.context.into_iter().map(Into::into).collect() }
}

impl<'a> Writer<'a> {
    pub fn new(random: &'a mut Random, name: &str, reach: Reach) -> Self {
        Writer {
            random,
            name: name.into(),
            prefix: if reach == Reach::Expressions { format!("{name}.") } else { String::new() },
            reach,
            is_kernel: false,
            uniformity: 0.0,
            parameters: Vec::new(),
            prologue: Vec::new(),
            lines: Vec::new(),
            context: IndexSet::new(),
            pool: Vec::new(),
            block: "entry".into(),
            names_taken: 0,
            steps_left: 1,
        }
    }

    fn function(&mut self) -> String {
        let ty = Ty::any(self.random);
        let result = self.computed(ty);
        // A second result gives some value another user, which many folds must allow for.
        if self.reach == Reach::Target && self.random.random_ratio(1, 6) {
            let (other, pair) = (pick(self.random, &self.pool), self.fresh("v"));
            let both = format!("{{ {ty}, {} }}", other.ty);
            self.lines.push(format!("%{pair}.0 = insertvalue {both} poison, {result}, 0"));
            self.lines.push(format!("%{pair} = insertvalue {both} %{pair}.0, {other}, 1"));
            return self.definition(&both, &format!("ret {both} %{pair}"), "");
        }
        let extension = self.extension(ty);
        self.definition(format!("{extension} {ty}").trim_start(), &format!("ret {result}"), "")
    }

    fn kernel(&mut self) -> String {
        self.store_results();
        let flushes = if self.random.random_ratio(1, 5) { r#""denormal-fp-math-f32"="preserve-sign" "# } else { "" };
        self.definition("amdgpu_kernel void", "ret void", &format!(r#"{flushes}"amdgpu-flat-work-group-size"="1,64" "#))
    }

    fn definition(&self, head: &str, last: &str, attributes: &str) -> String {
        let parameters: Vec<&str> = self.parameters.iter().map(|(_, text)| text.as_str()).collect();
        let indented = |line: &String| format!("{}{line}\n", if line.ends_with(':') { "" } else { "  " });
        let body: String = self.prologue.iter().chain(&self.lines).map(indented).collect();
        format!("define {head} @{}({}) {attributes}{{\nentry:\n{body}  {last}\n}}", self.name, parameters.join(", "))
    }

    fn extension(&mut self, ty: Ty) -> &'static str {
        let can_extend =
            self.reach == Reach::Target && !self.is_kernel && ty.lanes == 1 && !ty.is_float() && ty.bits() < 32;
        if can_extend { pick(self.random, &["", "", "", "signext", "zeroext"]) } else { "" }
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names_taken += 1;
        format!("{}{stem}{}", self.prefix, self.names_taken)
    }

    /// Adds an instruction whose result is not offered for other uses, and returns its name.
    fn define(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.fresh("v"));
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn emit(&mut self, ty: Ty, instruction: String) -> Value {
        let value = Value { ty, text: self.define(instruction) };
        self.pool.push(value.clone());
        value
    }

    /// Declares an intrinsic, and returns the text of a call. Each operand starts with its type.
    fn intrinsic(&mut self, result: &str, name: &str, operands: &[(String, String)]) -> String {
        let types: Vec<&str> = operands.iter().map(|(ty, _)| ty.as_str()).collect();
        self.context.insert(format!("declare {result} @llvm.{name}({})", types.join(", ")));
        let operands: Vec<String> = operands.iter().map(|(ty, text)| format!("{ty} {text}")).collect();
        format!("call {result} @llvm.{name}({})", operands.join(", "))
    }

    /// Any value of this type.
    fn value(&mut self, ty: Ty) -> Value {
        if self.steps_left > 0 && self.random.random_ratio(3, 5) {
            return self.computed(ty);
        }
        let known: Vec<Value> = self.pool.iter().filter(|value| value.ty == ty).cloned().collect();
        match self.random.random_range(0..20) {
            0..5 if !known.is_empty() => pick(self.random, &known),
            5 if !known.is_empty() => Value { ty, text: constant("#any", ty, self.random) },
            _ => self.input(ty),
        }
    }

    fn input(&mut self, ty: Ty) -> Value {
        let is_uniform = self.random.random_bool(self.uniformity);
        if self.is_kernel && !is_uniform {
            return self.load_own(ty);
        }
        let attributes = [if is_uniform && !self.is_kernel { "inreg" } else { "" }, self.extension(ty)];
        let value = Value { ty, text: format!("%{}", self.fresh("a")) };
        let words = [&*ty.to_string(), attributes[0], attributes[1], &value.text].join(" ");
        self.parameters.push((Some(ty), words.split_whitespace().collect::<Vec<_>>().join(" ")));
        self.pool.push(value.clone());
        value
    }
}

impl Value {
    fn operand(&self) -> (String, String) {
        (self.ty.to_string(), self.text.clone())
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}
