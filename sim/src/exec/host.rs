//! Compiles lane loops for the host's vector instructions, and picks among them at run time.
//!
//! That is `unsafe`: a function with `#[target_feature]` may be called
//! only on a processor that has those features. `Host` can name such a level only through
//! [`Host::available`], which asks the processor, so holding a `Host` is the proof. A prefetch is
//! only a hint, and is safe for any address.

use super::step::{Body, Step, for_each_step};
use super::vector::Wiring;
use super::wave::Wave;

/// The instructions that lane loops run on. Every choice gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Host(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Scalar,
    /// What every processor of the target has: SSE2 on x86-64, NEON on 64-bit Arm.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Host {
    /// One call for each lane: the reference that the others are tested against.
    pub const SCALAR: Host = Host(Level::Scalar);

    /// What this processor can run, slowest first.
    pub fn available() -> Vec<Host> {
        let mut levels = vec![Level::Scalar, Level::Baseline];
        levels.extend(wider_levels());
        levels.into_iter().map(Host).collect()
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn has_avx2(self) -> bool {
        matches!(self.0, Level::Avx2 | Level::Avx512)
    }

    /// Runs `body`, which must be `#[inline(always)]`, compiled for this host.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn run<R>(self, body: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Scalar | Level::Baseline => run_baseline(body),
            // SAFETY: this level was detected (see the module's comment).
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::run(body) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::run(body) },
        }
    }

    /// As [`run`](Self::run), with the choice made once.
    pub(super) fn step(self, body: impl Fn(&mut Wave) + 'static) -> Step {
        Step::wired(self.body(for_each_step(body)), Wiring::default())
    }

    #[allow(unsafe_code)]
    pub(super) fn body(self, body: impl Fn(&mut Wave, &[Step]) + 'static) -> Box<dyn Body> {
        match self.0 {
            Level::Scalar | Level::Baseline => Box::new(body),
            // SAFETY: this level was detected (see the module's comment).
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::body(body) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::body(body) },
        }
    }
}

impl Default for Host {
    /// The fastest available.
    fn default() -> Self {
        Host(wider_levels().last().unwrap_or(Level::Baseline))
    }
}

/// Asks the host to bring a value into its caches, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_start(value, size_of_val(value));
}

/// The same for its first `bytes`.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch_start<T: ?Sized>(value: &T, bytes: usize) {
    for line in 0..bytes.div_ceil(64) {
        let _line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(64 * line);
        // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}

/// `value as i64` for one that is in range, without the tests for one that is not.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn truncate(value: f64) -> i64 {
    // SAFETY: every x86-64 processor has SSE2, and the instruction is defined for any value.
    #[cfg(target_arch = "x86_64")]
    return unsafe { std::arch::x86_64::_mm_cvttsd_si64(std::arch::x86_64::_mm_set_sd(value)) };
    #[cfg(not(target_arch = "x86_64"))]
    return value as i64;
}

/// `values.iter().position(|&value| value == wanted)`, for which the compiler finds no vector code.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn position_among_eight(values: &[u32; 8], wanted: u32) -> Option<usize> {
    // SAFETY: every x86-64 processor has SSE2.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{__m128i, _mm_cmpeq_epi32, _mm_movemask_epi8, _mm_packs_epi32};
        let ([low, high], wanted): ([__m128i; 2], _) = (bytemuck::cast(*values), bytemuck::cast([wanted; 4]));
        let pairs = _mm_movemask_epi8(_mm_packs_epi32(_mm_cmpeq_epi32(low, wanted), _mm_cmpeq_epi32(high, wanted)));
        (pairs != 0).then(|| pairs.trailing_zeros() as usize / 2 % 8)
    }
    #[cfg(not(target_arch = "x86_64"))]
    values.iter().position(|&value| value == wanted)
}

/// Eight lanes, as a type that the compiler will not take apart.
#[cfg(target_arch = "x86_64")]
pub(super) type Vector = std::arch::x86_64::__m256;
#[cfg(not(target_arch = "x86_64"))]
pub(super) type Vector = [u32; 8];

#[inline(never)]
fn run_baseline<R>(body: impl FnOnce() -> R) -> R {
    body()
}

#[cfg(not(target_arch = "x86_64"))]
fn wider_levels() -> impl Iterator<Item = Level> {
    std::iter::empty()
}

#[cfg(target_arch = "x86_64")]
fn wider_levels() -> impl Iterator<Item = Level> {
    [(Level::Avx2, avx2::detected()), (Level::Avx512, avx512::detected())]
        .into_iter()
        .filter_map(|(level, detected)| detected.then_some(level))
}

/// One list of features serves both the test and the code that relies on it.
#[cfg(target_arch = "x86_64")]
macro_rules! level {
    ($name:ident: $($feature:tt),*) => {
        mod $name {
            use super::{Body, Step, Wave};

            pub fn detected() -> bool {
                $(std::arch::is_x86_feature_detected!($feature))&&*
            }

            $(#[target_feature(enable = $feature)])*
            pub fn run<R>(body: impl FnOnce() -> R) -> R {
                body()
            }

            $(#[target_feature(enable = $feature)])*
            #[allow(clippy::redundant_closure, reason = "a closure inherits the features; `body` does not")]
            pub fn body(body: impl Fn(&mut Wave, &[Step]) + 'static) -> Box<dyn Body> {
                Box::new(move |wave: &mut Wave, steps: &[Step]| body(wave, steps))
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
level!(avx2: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");
#[cfg(target_arch = "x86_64")]
level!(avx512: "avx2", "avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512cd", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");
