//! The range, scale and ticks of an axis.

use std::ops::Range;

use crate::words::grouped;

pub struct Axis {
    pub label: String,
    /// For [`Scale::Rows`], the start is greater than the end.
    pub range: Range<f64>,
    pub ticks: Vec<(f64, String)>,
    pub scale: Scale,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Linear,
    Logarithmic,
    /// Row 0 is at the top.
    Rows,
}

/// The least and the greatest of the values, or 0 and 1 if there are none.
fn bounds(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let bounds = values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    bounds.unwrap_or((0.0, 1.0))
}

/// The candidates for the step between ticks: 1, 2, 5, 10, 20 and so on.
fn round_numbers() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(1.0), |decade| Some(decade * 10.0)).take(20).flat_map(|d| [d, 2.0 * d, 5.0 * d])
}

pub fn number(value: f64) -> String {
    grouped(value.round() as i64)
}

impl Axis {
    /// Ticks are whole numbers: nothing here is measured more finely than a cycle, a register or a percent.
    fn linear(label: &str, range: Range<f64>) -> Self {
        let step = round_numbers().find(|step| (range.end - range.start) / step <= 8.0).unwrap_or(f64::MAX);
        let multiples = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step).map(|at| (at, number(at))).collect();
        Self { label: label.to_owned(), range, ticks, scale: Scale::Linear }
    }

    /// A linear axis that covers the values, with a margin at both ends.
    pub fn around(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = bounds(values);
        let margin = if most - least < 2.0 { 1.0 } else { (most - least) * 0.06 };
        Self::linear(label, least - margin..most + margin)
    }

    pub fn from_zero(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self::linear(label, 0.0..bounds(values).1.max(1.0) * 1.05)
    }

    pub fn percent(label: &str) -> Self {
        Self::linear(label, 0.0..103.0)
    }

    /// An axis that covers the values. It is logarithmic if they are positive and far apart.
    pub fn fitting(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = bounds(values);
        if least < 1.0 || most / least < 40.0 {
            return Self::around(label, [least, most]);
        }
        let range = least / 1.25..most * 1.25;
        let every = if most / least > 1000.0 { 3 } else { 1 };
        let ticks = round_numbers().step_by(every).filter(|at| range.contains(at)).map(|at| (at, number(at))).collect();
        Self { label: format!("{label}, logarithmic"), range, ticks, scale: Scale::Logarithmic }
    }

    /// A logarithmic axis over whole powers of ten, which covers the values. They must be positive.
    pub fn decades(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = bounds(values);
        let (first, last) = (libm::log10(least / 1.5).floor() as i32, libm::log10(most * 1.5).ceil() as i32);
        let power = |exponent: i32| libm::pow(10.0, exponent.into());
        let tick = |exponent: i32| (power(exponent), format!("{:.*}", (-exponent).max(0) as usize, power(exponent)));
        let ticks = (first..=last).step_by((last - first) as usize / 6 + 1).map(tick).collect();
        Self { label: label.to_owned(), range: power(first)..power(last), ticks, scale: Scale::Logarithmic }
    }

    /// An axis of categories, which lie at 0, 1, 2 and so on.
    pub fn named(label: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = names.into_iter().enumerate().map(|(index, name)| (index as f64, name)).collect();
        Self { label: label.to_owned(), range: -0.6..ticks.len() as f64 - 0.4, ticks, scale: Scale::Linear }
    }

    pub fn rows(names: impl IntoIterator<Item = String>) -> Self {
        let Self { range, ticks, label, .. } = Self::named("", names);
        Self { label, range: range.end..range.start, ticks, scale: Scale::Rows }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.scale == Scale::Logarithmic { libm::log(value) } else { value };
        let (start, end) = (scaled(self.range.start), scaled(self.range.end));
        ((scaled(value) - start) / (end - start)).clamp(0.0, 1.0)
    }
}
