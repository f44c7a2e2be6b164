//! The axes of a case, and what a value on each of them changes.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use wavesim_compare::{ExperimentOptions, LaunchSpec};
use wavesim_files as files;
use wavesim_sim::timing::Caches;

use super::results::Coordinate;

/// The axes that have a meaning of their own, besides the model's parameters and `arg.NAME`.
pub const BUILT_IN: [&str; 8] = ["block", "caches", "groups", "lds", "memory-latency", "model", "occupancy", "seed"];

/// More points than this are taken for a mistake.
pub const MOST_POINTS: usize = 1_000_000;

/// Each axis with its values, in the order written. The last axis varies fastest.
#[derive(Clone, Debug, Default)]
pub struct Axes(pub Vec<(Arc<str>, Vec<Arc<str>>)>);

impl Axes {
    pub fn points(&self) -> usize {
        self.0.iter().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }

    pub fn point(&self, mut index: usize) -> Vec<Coordinate> {
        let coordinate = |(axis, values): &(Arc<str>, Vec<Arc<str>>)| {
            let value = values[index % values.len()].clone();
            index /= values.len();
            Coordinate { axis: axis.clone(), value }
        };
        let mut point: Vec<_> = self.0.iter().rev().map(coordinate).collect();
        point.reverse();
        point
    }

    pub fn has(&self, axis: &str) -> bool {
        self.0.iter().any(|(name, _)| **name == *axis)
    }
}

/// Whether an axis changes the launch or the machine. Any other only fills placeholders.
pub fn is_built_in(axis: &str) -> bool {
    BUILT_IN.contains(&axis) || axis.contains('.')
}

/// Replaces each `{axis}` by its value.
pub fn fill(template: &str, point: &[Coordinate]) -> String {
    point.iter().fold(template.to_owned(), |text, at| text.replace(&format!("{{{}}}", at.axis), &at.value))
}

/// Applies a point's values to a launch and its options. Paths are relative to `folder`.
pub fn apply(
    point: &[Coordinate],
    folder: &Path,
    spec: &mut LaunchSpec,
    options: &mut ExperimentOptions,
) -> Result<(), String> {
    // `model` goes first, since it replaces every parameter. `memory-latency` goes last, since it scales them.
    let mut ordered: Vec<_> = point.iter().filter(|at| is_built_in(&at.axis)).collect();
    ordered.sort_by_key(|at| (&*at.axis != "model", &*at.axis == "memory-latency"));
    ordered.into_iter().try_for_each(|at| set(&at.axis, &at.value, folder, spec, options))
}

fn set(
    axis: &str,
    value: &str,
    folder: &Path,
    spec: &mut LaunchSpec,
    options: &mut ExperimentOptions,
) -> Result<(), String> {
    match axis {
        "block" => spec.block = Some(value.parse()?),
        "groups" => spec.groups = Some(value.parse()?),
        "lds" => spec.lds = Some(number(axis, value)?),
        "seed" => options.seed = number(axis, value)?,
        _ => match axis.strip_prefix("arg.") {
            Some(name) => {
                let mut given = LaunchSpec { args: [(name.to_owned(), value.parse()?)].into(), ..Default::default() };
                given.resolve_paths(folder);
                spec.args.extend(given.args);
            }
            None => set_machine(axis, value, folder, options)?,
        },
    }
    Ok(())
}

fn set_machine(axis: &str, value: &str, folder: &Path, options: &mut ExperimentOptions) -> Result<(), String> {
    let timing = options.timing.as_mut().ok_or_else(|| format!("the axis `{axis}` needs a timed run"))?;
    match (axis, value) {
        ("caches", "cold") => timing.caches = Caches::Cold,
        ("caches", "warm") => timing.caches = Caches::Warm,
        ("caches", _) => return Err(format!("`{value}` is not a state of the caches; choose from cold, warm")),
        ("memory-latency", _) => timing.model = timing.model.with_memory_latency(number(axis, value)?),
        ("model", _) => {
            timing.model = files::read_model(value.as_ref(), folder).map_err(|error| error.to_string())?.into()
        }
        _ => {
            let key = if axis == "occupancy" { "simd.wave_slots" } else { axis };
            timing.model.set_value(key, number(axis, value)?).map_err(|error| error.to_string())?;
        }
    }
    Ok(())
}

fn number<T: std::str::FromStr>(axis: &str, value: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("the axis `{axis}` takes whole numbers, not `{value}`"))
}

impl<'de> Deserialize<'de> for Axes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Axes::default())
    }
}

impl<'de> Visitor<'de> for Axes {
    type Value = Axes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map such as {\"seed\": [1, 2]}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Axes, A::Error> {
        while let Some((axis, Values(values))) = map.next_entry::<String, Values>()? {
            let mut seen = std::collections::BTreeSet::new();
            let problem = if self.has(&axis) {
                "is given twice".to_owned()
            } else if values.is_empty() {
                "has no values".to_owned()
            } else if let Some(value) = values.iter().find(|value| !seen.insert(*value)) {
                format!("has the value {value} twice")
            } else {
                self.0.push((axis.into(), values));
                continue;
            };
            return Err(de::Error::custom(format!("the axis `{axis}` {problem}")));
        }
        Ok(self)
    }
}

/// A number, a text, a range such as `"1..=8"`, or a list of these.
struct Values(Vec<Arc<str>>);

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Values(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Values {
    type Value = Values;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("whole numbers, or text in quotes")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Values, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Values, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Values, E> {
        let bounds = text.split_once("..=").and_then(|(a, b)| Some((a.parse::<u64>().ok()?, b.parse::<u64>().ok()?)));
        match bounds {
            Some((first, last)) if last.saturating_sub(first) >= MOST_POINTS as u64 => {
                Err(E::custom(format!("the range {text} has more than {MOST_POINTS} values")))
            }
            Some((first, last)) => Ok(Values((first..=last).map(|value| value.to_string().into()).collect())),
            None => Ok(Values(vec![text.into()])),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Values, A::Error> {
        while let Some(Values(more)) = list.next_element()? {
            self.0.extend(more);
        }
        Ok(self)
    }
}
