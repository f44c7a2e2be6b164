//! The freedom that a compiler has with floats, and the sets of results that follow from it.

use smallvec::SmallVec;
use wavesim_llvm::ir::{Flags, Function, Instruction};

use crate::value::{Floats, Format, Scalar};

/// What holds for every float operation of a function, beside its own flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Liberties {
    pub flags: Flags,
    /// Whether denormals of `float` may be taken for zero, and whether those of the other types may.
    pub flushes_f32: bool,
    pub flushes_others: bool,
}

/// The options of llc and the attributes of functions that stand for fast-math flags.
const OPTIONS: [(&str, Flags); 5] = [
    ("unsafe-fp-math", Flags::FAST.difference(Flags::NNAN).difference(Flags::NINF)),
    ("no-nans-fp-math", Flags::NNAN),
    ("no-infs-fp-math", Flags::NINF),
    ("no-signed-zeros-fp-math", Flags::NSZ),
    ("approx-func-fp-math", Flags::AFN),
];

impl Liberties {
    /// What these flags of llc allow.
    pub fn of_llc_flags(flags: &[String]) -> Liberties {
        Liberties::default().with(|name| {
            let value = |(at, flag): (usize, &'_ String)| {
                let flag = flag.trim_start_matches('-');
                match flag.strip_prefix("enable-").unwrap_or(flag).strip_prefix(name)? {
                    "" => Some(flags.get(at + 1).filter(|next| !next.starts_with('-')).map_or("true", |next| next)),
                    _ => flags[at].split_once('=').filter(|(key, _)| key.ends_with(name)).map(|(_, value)| value),
                }
            };
            flags.iter().enumerate().rev().find_map(value)
        })
    }

    /// These, and what the attributes of a function allow.
    pub(crate) fn within(self, function: &Function) -> Liberties {
        self.with(|name| function.attributes.text(name))
    }

    fn with<'a>(self, option: impl Fn(&str) -> Option<&'a str>) -> Liberties {
        let granted = OPTIONS.iter().filter(|(name, _)| matches!(option(name), Some("true" | "1")));
        let contracts = (option("fp-contract") == Some("fast")).then_some(Flags::CONTRACT);
        let flushes = |name| option(name).map(|modes| modes.split(',').any(|mode| mode != "ieee"));
        let others = flushes("denormal-fp-math").unwrap_or(false);
        Liberties {
            flags: granted.map(|&(_, flags)| flags).chain(contracts).fold(self.flags, Flags::union),
            flushes_f32: self.flushes_f32 || flushes("denormal-fp-math-f32").unwrap_or(others),
            flushes_others: self.flushes_others || others,
        }
    }

    pub(crate) fn rules(self, instruction: &Instruction) -> Rules {
        let stated = instruction.attached("fpmath").and_then(|items| items.first()?.bits());
        let ulps = stated.map_or(0.0, |bits| f32::from_bits(bits as u32).into());
        Rules { flags: self.flags | instruction.flags, ulps, liberties: self }
    }
}

/// The freedom of one instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub flags: Flags,
    /// The error that `!fpmath` allows.
    ulps: f64,
    liberties: Liberties,
}

/// How far a result may be from the one that is correctly rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Accuracy {
    Exact,
    Ulps(f64),
    Absolute(f64),
    Unbounded,
}

impl Rules {
    pub fn has(self, flag: Flags) -> bool {
        self.flags.intersects(flag)
    }

    /// These rules for an operation that takes denormals for zero in every mode.
    pub fn flushing(self) -> Rules {
        Rules { liberties: Liberties { flushes_f32: true, flushes_others: true, ..self.liberties }, ..self }
    }

    /// The values that an operation may take an operand for. Returns `None` if the result is poison.
    pub fn operand(self, format: Format, scalar: &Scalar) -> Option<Floats> {
        (*scalar != Scalar::Poison).then(|| self.loosen(Floats::of(format, scalar), format.smallest_normal()))?
    }

    /// Adds the zeros that may stand for the values below `tiny` and for each other. Returns `None` for poison.
    fn loosen(self, mut set: Floats, tiny: f64) -> Option<Floats> {
        let is_infinite = set.contains(f64::INFINITY) || set.contains(f64::NEG_INFINITY);
        if self.has(Flags::NNAN) && set.has_nan || self.has(Flags::NINF) && is_infinite {
            return None;
        }
        let Liberties { flushes_f32, flushes_others, .. } = self.liberties;
        let flushes = if matches!(set.format, Format::Single | Format::Bfloat) { flushes_f32 } else { flushes_others };
        for bound in set.bounds.into_iter().flatten().filter(|bound| flushes && bound.abs() < tiny) {
            set = set.with(0_f64.copysign(bound));
        }
        let has_zero = set.contains(0.0) || set.contains(-0.0);
        Some(if self.has(Flags::NSZ) && has_zero { set.with(0.0).with(-0.0) } else { set })
    }

    /// Applies the flags to the result of an operation that only moves bits, and so keeps denormals and NaNs as they are.
    pub fn on_bits(self, format: Format, value: Scalar) -> Scalar {
        let exact = Floats::of(format, &value);
        match self.loosen(exact, 0.0).filter(|_| value != Scalar::Poison) {
            None => Scalar::Poison,
            Some(loose) if loose == exact => value,
            Some(loose) => loose.into(),
        }
    }

    /// The results of a function that is monotonic in each operand on either side of zero. `function` may round to
    /// `f64`: for one addition, product, quotient or root of a narrower format, rounding again does no harm.
    pub fn apply<const N: usize>(
        self,
        [from, to]: [Format; 2],
        operands: [&Scalar; N],
        accuracy: impl Fn([f64; N]) -> Accuracy,
        function: impl Fn([f64; N]) -> f64,
    ) -> Scalar {
        let corners = operands.iter().map(|operand| Some(self.operand(from, operand)?.corners()));
        let Some(corners) = corners.collect::<Option<SmallVec<[_; 3]>>>() else { return Scalar::Poison };
        let mut results = Floats::none(to);
        for mut number in 0..corners.iter().map(SmallVec::len).product() {
            let point = std::array::from_fn(|at| {
                let corner = corners[at][number % corners[at].len()];
                number /= corners[at].len();
                corner
            });
            let centre = function(point);
            let stated = if self.ulps > 0.0 { Accuracy::Ulps(self.ulps + 0.5) } else { Accuracy::Exact };
            results = results.join(around(to, centre, accuracy(point))).join(around(to, centre, stated));
        }
        // A result that rounds up to the smallest normal value may have been flushed before that.
        self.loosen(results, to.smallest_normal().next_up()).map_or(Scalar::Poison, Scalar::from)
    }

    /// The same for a function that need not be monotonic. Nothing is known of it between two operands.
    pub fn apply_at_points<const N: usize>(
        self,
        format: Format,
        operands: [&Scalar; N],
        accuracy: impl Fn([f64; N]) -> Accuracy,
        function: impl Fn([f64; N]) -> f64,
    ) -> Scalar {
        let is_spread = operands.iter().any(|operand| Floats::of(format, operand).is_spread());
        self.apply(
            [format; 2],
            operands,
            |point| if is_spread { Accuracy::Unbounded } else { accuracy(point) },
            function,
        )
    }
}

fn around(format: Format, centre: f64, accuracy: Accuracy) -> Floats {
    let rounded = Floats::none(format).with(format.round(centre));
    let error = match accuracy {
        Accuracy::Unbounded => return Floats::any(format),
        _ if centre.is_nan() => return rounded,
        Accuracy::Exact => return rounded,
        Accuracy::Ulps(ulps) => ulps * format.ulp(centre),
        Accuracy::Absolute(error) => error,
    };
    let finite = centre.clamp(-format.largest(), format.largest());
    rounded.with(format.round(finite - error)).with(format.round(finite + error))
}
