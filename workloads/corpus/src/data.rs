//! Seeded inputs, and the answers that outputs are held against.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use half::{bf16, f16};
use rand::distr::uniform::SampleUniform;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// FNV-1a, which unlike the standard hasher is the same in every Rust release.
pub(crate) fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Float {
    F16,
    Bf16,
    F32,
    F64,
}

impl Float {
    pub fn size(self) -> usize {
        match self {
            Float::F16 | Float::Bf16 => 2,
            Float::F32 => 4,
            Float::F64 => 8,
        }
    }

    pub fn encode(self, value: f64) -> Vec<u8> {
        match self {
            Float::F16 => f16::from_f64_const(value).to_le_bytes().into(),
            Float::Bf16 => bf16::from_f64_const(value).to_le_bytes().into(),
            Float::F32 => (value as f32).to_le_bytes().into(),
            Float::F64 => value.to_le_bytes().into(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Float::F16 => f16::from_bits(bytemuck::pod_read_unaligned(bytes)).into(),
            Float::Bf16 => bf16::from_bits(bytemuck::pod_read_unaligned(bytes)).into(),
            Float::F32 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
            Float::F64 => bytemuck::pod_read_unaligned(bytes),
        }
    }

    /// The values, rounded to this format.
    pub fn of(self, values: impl IntoIterator<Item = f64>) -> Reals {
        Reals { format: self, values: values.into_iter().map(|value| self.decode(&self.encode(value))).collect() }
    }

    /// The relative error allowed. It is a few roundings, to allow for another order of summation and for
    /// approximate instructions.
    fn tolerance(self) -> f64 {
        match self {
            Float::F16 => 2e-3,
            Float::Bf16 => 8e-3,
            Float::F32 => 1e-5,
            Float::F64 => 1e-14,
        }
    }
}

/// Floats that the GPU holds in a narrower format than the host computes in.
pub(crate) struct Reals {
    format: Float,
    values: Vec<f64>,
}

impl Deref for Reals {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

/// The contents of a buffer.
pub(crate) trait Data {
    fn bytes(&self) -> Vec<u8>;

    /// The first element of `got` that is not as this expects, described.
    fn mismatch(&self, got: &[u8]) -> Option<String>;
}

/// Plain vectors must match bit for bit.
impl<T: Pod + std::fmt::Debug> Data for Vec<T> {
    fn bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(self).to_vec()
    }

    fn mismatch(&self, got: &[u8]) -> Option<String> {
        let mut pairs = self.iter().zip(got.chunks(size_of::<T>())).enumerate();
        let (index, (want, got)) = pairs.find(|(_, (want, got))| bytemuck::bytes_of(*want) != *got)?;
        Some(format!("element {index} is {:#x?}, not {want:#x?}", bytemuck::pod_read_unaligned::<T>(got)))
    }
}

/// Reals must match within the format's tolerance. It is relative to the element plus the buffer's mean magnitude,
/// since a sum that cancels leaves a small result with the error of its large terms.
impl Data for Reals {
    fn bytes(&self) -> Vec<u8> {
        self.iter().flat_map(|&value| self.format.encode(value)).collect()
    }

    fn mismatch(&self, got: &[u8]) -> Option<String> {
        let mean = self.iter().map(|value| value.abs()).sum::<f64>() / self.len() as f64;
        let near = |want: f64, got: f64| (got - want).abs() <= self.format.tolerance() * (want.abs() + mean);
        let got = got.chunks(self.format.size()).map(|bytes| self.format.decode(bytes));
        let (index, (want, got)) = self.iter().zip(got).enumerate().find(|&(_, (&want, got))| !near(want, got))?;
        Some(format!("element {index} is {got}, not {want}"))
    }
}

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn within<T: SampleUniform + PartialOrd>(&mut self, range: Range<T>) -> T {
        self.0.random_range(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..choices.len())]
    }

    pub fn many<T: SampleUniform + PartialOrd + Clone>(&mut self, count: usize, range: Range<T>) -> Vec<T> {
        (0..count).map(|_| self.within(range.clone())).collect()
    }

    /// Values whose bits are all random.
    pub fn bits<T: Pod>(&mut self, count: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); count];
        self.0.fill_bytes(bytemuck::cast_slice_mut(&mut values));
        values
    }

    /// Floats between -2 and 2, rounded to `format`.
    pub fn reals(&mut self, format: Float, count: usize) -> Reals {
        format.of(self.many(count, -2.0..2.0))
    }
}
