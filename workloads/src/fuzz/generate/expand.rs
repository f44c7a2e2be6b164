//! Turns a template into instructions.

use rand::RngExt;
use wavesim_llvm::ir::{CastOp, FloatPredicate, IntPredicate};

use super::templates::{ANY, BOOL, CROSS_LANE, FLOAT, INTEGER, SCALAR, TARGET, VECTOR};
use super::{Reach, Ty, Value, Writer, constant, pick};

/// One use of a template.
#[derive(Clone, Default)]
pub(super) struct Expansion {
    types: Vec<(&'static str, Ty)>,
    /// The parts of the template that have been written, and what they gave.
    values: Vec<(&'static str, Value)>,
    /// Which of its alternatives each operation takes, so that `smin|umin` goes with `smax|umax`.
    choice: usize,
}

/// An operand as a template has it, and its type.
pub(super) type Operand = (&'static str, Ty);

impl Expansion {
    /// Returns `None` if the template names a type that there is none of.
    fn new(template: &'static str, ty: Ty, writer: &mut Writer) -> Option<Self> {
        let words = template.split(['(', ' ']).filter_map(|word| word.strip_suffix(':'));
        let types = words.map(|name| Some((name, ty.named(name, writer.random)?))).collect::<Option<_>>()?;
        Some(Expansion { types, values: Vec::new(), choice: writer.random.random_range(0..60_u32) as usize })
    }

    fn ty(&self, name: &str) -> Option<Ty> {
        self.types.iter().find(|(own, _)| *own == name).map(|&(_, ty)| ty)
    }

    fn operands(&self, list: &'static str, mut ty: Ty) -> Vec<Operand> {
        let mut depth = 0;
        let is_between = move |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            character == ',' && depth == 0
        };
        let operand = |text: &'static str| {
            let annotated = text.split_once(": ").and_then(|(name, rest)| Some((rest, self.ty(name)?)));
            ty = annotated.map_or(ty, |(_, named)| named);
            annotated.unwrap_or((text, ty))
        };
        list.split(is_between).map(str::trim).filter(|text| !text.is_empty()).map(operand).collect()
    }
}

impl Writer<'_> {
    /// A value that a template computes.
    pub(super) fn computed(&mut self, ty: Ty) -> Value {
        self.computed_from(ty, None)
    }

    /// The same, with `x` in the template standing for a given value.
    pub fn computed_from(&mut self, ty: Ty, x: Option<Value>) -> Value {
        self.steps_left = self.steps_left.saturating_sub(1);
        loop {
            let template = self.template(ty);
            if let Some(mut expansion) = Expansion::new(template, ty, self) {
                expansion.values.extend(x.map(|x| ("x", x)));
                return self.expand((template, ty), &mut expansion);
            }
        }
    }

    fn template(&mut self, ty: Ty) -> &'static str {
        let name = ty.mangled();
        let suited = TARGET.iter().filter(|(types, _)| types.split(' ').any(|own| own == name));
        let suited: Vec<&str> = suited.map(|&(_, template)| template).collect();
        let table = match self.random.random_range(0..100) {
            0..9 if self.reach >= Reach::Portable => ANY,
            9..12 if self.reach == Reach::Target => &["load()"],
            12..14 if self.reach == Reach::Target && ty.scalar.bits() >= 16 && ty.bits().is_power_of_two() => {
                CROSS_LANE
            }
            14..26 if self.reach == Reach::Target && !suited.is_empty() => &suited,
            26..46 if ty.lanes > 1 => VECTOR,
            26..32 => SCALAR,
            _ if ty.is_float() => FLOAT,
            _ if ty.scalar.bits() == 1 => BOOL,
            _ => INTEGER,
        };
        pick(self.random, table)
    }

    pub(super) fn expand(&mut self, (text, ty): Operand, expansion: &mut Expansion) -> Value {
        if let Some((_, known)) = expansion.values.iter().find(|(own, value)| *own == text && value.ty == ty) {
            return known.clone();
        }
        let value = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((names, list)) => {
                let names: Vec<&str> = names.split('|').collect();
                // A pattern that is nearly the one that a fold looks for tests the fold's guards.
                let is_stray = self.random.random_ratio(1, 6);
                let name = if is_stray { pick(self.random, &names) } else { names[expansion.choice % names.len()] };
                self.operation(name, ty, &expansion.operands(list, ty), expansion)
            }
            None => match text {
                "x" | "y" | "z" | "w" => self.value(ty),
                "true" | "false" => Value { ty: Ty::BOOL, text: text.into() },
                "flag" => Value { ty: Ty::BOOL, text: self.random.random::<bool>().to_string() },
                _ => Value { ty, text: constant(text, ty, self.random) },
            },
        };
        expansion.values.push((text, value.clone()));
        value
    }

    fn operation(&mut self, name: &str, ty: Ty, operands: &[Operand], expansion: &mut Expansion) -> Value {
        match (name, operands) {
            ("branch", &[condition, then, otherwise]) => return self.branch(condition, [then, otherwise], expansion),
            ("loop", &[start, _]) => return self.repeat(start, expansion),
            ("call", _) => return self.call(ty),
            ("load", _) => return self.load(ty),
            _ => {}
        }
        let mut values: Vec<Value> = operands.iter().map(|&operand| self.expand(operand, expansion)).collect();
        let commutes = ["add", "mul", "and", "or", "xor", "fadd", "fmul", "icmp", "fcmp"].contains(&name);
        if commutes && self.random.random_ratio(1, 5) {
            values.reverse();
        }
        let listed = values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let instruction = match (name, &values[..]) {
            ("spill", [first, second]) => return self.spill(first, second),
            ("atomic", [value]) => return self.atomic(value),
            ("@bswap.*", [value]) if !ty.scalar.bits().is_multiple_of(16) => return value.clone(),
            (_, [value]) if CastOp::from_keyword(name).is_some() => match name {
                _ if value.ty == ty => return value.clone(),
                "zext" | "sext" if value.ty.bits() > ty.bits() => format!("trunc {value} to {ty}"),
                _ => format!("{name}{} {value} to {ty}", self.flags(name)),
            },
            ("overflowing" | "overflows", [a, b]) => self.overflowing(a, b, name == "overflows"),
            ("rounded", [value]) => {
                let mode = format!("!\"round.{}\"", pick(self.random, &["upward", "downward", "towardzero"]));
                let name = format!("fptrunc.round.{}.{}", ty.mangled(), value.ty.mangled());
                self.intrinsic(&ty.to_string(), &name, &[value.operand(), ("metadata".into(), mode)])
            }
            ("reduce", [vector]) => {
                let of_floats = ["fmin", "fmax", "fminimum", "fmaximum"];
                let of_integers = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];
                let operation = pick(self.random, if ty.is_float() { &of_floats[..] } else { &of_integers });
                self.intrinsic(
                    &ty.to_string(),
                    &format!("vector.reduce.{operation}.{}", vector.ty.mangled()),
                    &[vector.operand()],
                )
            }
            ("shufflevector", [first, _]) => {
                let order = (0..ty.lanes).map(|_| format!("i32 {}", self.random.random_range(0..2 * first.ty.lanes)));
                format!("shufflevector {listed}, <{} x i32> <{}>", ty.lanes, order.collect::<Vec<_>>().join(", "))
            }
            _ if name.starts_with('@') => {
                let word = |word: &str| if word == "*" { Some(ty) } else { expansion.ty(word) };
                let words: Vec<String> =
                    name[1..].split('.').map(|it| word(it).map_or(it.into(), Ty::mangled)).collect();
                let operands: Vec<_> = values.iter().map(Value::operand).collect();
                let call = self.intrinsic(&ty.to_string(), &words.join("."), &operands);
                if ty.is_float() { call.replacen("call", &format!("call{}", self.flags("fadd")), 1) } else { call }
            }
            ("icmp", [a, b]) => format!("icmp {} {a}, {}", pick(self.random, IntPredicate::ALL).keyword(), b.text),
            ("fcmp", [a, b]) => {
                format!("fcmp {} {a}, {}", pick(self.random, &FloatPredicate::ALL[1..15]).keyword(), b.text)
            }
            ("select" | "extractelement" | "insertelement" | "freeze" | "fneg", _) => format!("{name} {listed}"),
            (_, [a, b]) => format!("{name}{} {a}, {}", self.flags(name), b.text),
            _ => unreachable!("a template has `{name}` with {} operands", values.len()),
        };
        self.emit(ty, instruction)
    }

    /// One field of an operation that also tells whether it overflowed.
    fn overflowing(&mut self, a: &Value, b: &Value, wants_flag: bool) -> String {
        let operation = pick(self.random, &["uadd", "usub", "sadd", "ssub", "umul", "smul"]);
        let flag = a.ty.with(Ty::BOOL.scalar);
        let pair = format!("{{ {}, {flag} }}", a.ty);
        let call = self.intrinsic(
            &pair,
            &format!("{operation}.with.overflow.{}", a.ty.mangled()),
            &[a.operand(), b.operand()],
        );
        let both = self.define(call);
        self.emit(
            if wants_flag { a.ty } else { flag },
            format!("extractvalue {pair} {both}, {}", u8::from(!wants_flag)),
        );
        format!("extractvalue {pair} {both}, {}", u8::from(wants_flag))
    }

    /// Most instructions get none, since a flag leaves more inputs without a result.
    fn flags(&mut self, name: &str) -> &'static str {
        let choices: &[&str] = match name {
            _ if !self.random.random_ratio(1, 7) => &[""],
            "add" | "sub" | "mul" | "shl" | "trunc" => &[" nsw", " nuw"],
            "lshr" | "ashr" => &[" exact"],
            "or" => &[" disjoint"],
            "zext" => &[" nneg"],
            "fadd" | "fsub" | "fmul" | "fdiv" => &[" nnan", " nnan", " nsz", " ninf", " contract", " nnan nsz"],
            _ => &[""],
        };
        pick(self.random, choices)
    }
}
