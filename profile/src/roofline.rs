//! A run's arithmetic against its traffic to DRAM, and the chip's peak for each.

use serde::{Deserialize, Serialize};
use wavesim_compare::Run;
use wavesim_isa::{Class, Family, Opcode};
use wavesim_sim::timing::Level;

/// Every lane of an instruction counts, whether or not it is active.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roofline {
    /// The kind of arithmetic that takes the longest. Only that kind is counted.
    pub arithmetic: String,
    pub operations: f64,
    pub dram_bytes: u64,
    pub operations_per_second: f64,
    pub peak_operations_per_second: f64,
    pub peak_bytes_per_second: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Arithmetic {
    Matrix,
    Float,
    Double,
    Integer,
}

/// A WMMA multiplies and adds 16 × 16 × 16 times.
const WMMA_OPERATIONS: f64 = 8192.0;

impl Roofline {
    /// There is none if the run was not timed, computes nothing, or does not reach DRAM.
    pub fn of(run: &Run) -> Option<Roofline> {
        use Arithmetic::*;
        let (program, model, timing) = (&run.kernel.program, &run.model, run.outcome.timing.as_ref()?);
        let dram_bytes = timing.levels.iter().find(|traffic| traffic.level == Level::Dram && traffic.bytes > 0)?.bytes;
        let mut totals = [0.0; 4];
        for (statement, &count) in program.code.iter().zip(&run.outcome.execution.counts) {
            for half in statement.instruction.operations().filter(|half| half.opcode.class().is_valu()) {
                let (kind, operations) = operations(half.opcode, program.wave_size.lanes() as f64);
                totals[kind as usize] += operations * run.extrapolated(count) as f64;
            }
        }
        // These are for one SIMD and one cycle. Dual issue gives two operations on 32 lanes, and an FMA counts twice.
        let peaks = [
            WMMA_OPERATIONS / f64::from(model.valu.wmma_passes),
            128.0,
            64.0 / f64::from(model.valu.double_passes),
            64.0,
        ];
        let time = |kind: &Arithmetic| totals[*kind as usize] / peaks[*kind as usize];
        // Every kernel has integer arithmetic for its addresses, so that counts only where there is no other.
        let longest = [Matrix, Float, Double].into_iter().max_by(|a, b| time(a).total_cmp(&time(b)));
        let kind = longest.into_iter().chain([Integer]).find(|kind| time(kind) > 0.0)? as usize;
        let hertz = f64::from(model.chip.clock) * 1e6;
        Some(Roofline {
            arithmetic: ["WMMA", "floating-point", "f64", "integer"][kind].into(),
            operations: totals[kind],
            dram_bytes,
            operations_per_second: totals[kind] / (timing.microseconds * 1e-6),
            peak_operations_per_second: peaks[kind] * f64::from(4 * model.chip.wgps) * hertz,
            peak_bytes_per_second: f64::from(model.dram.bandwidth) * hertz,
        })
    }

    pub fn operations_per_byte(&self) -> f64 {
        self.operations / self.dram_bytes as f64
    }

    /// The most operations a second that the chip allows a kernel with this many for each byte.
    pub fn roof(&self, operations_per_byte: f64) -> f64 {
        self.peak_operations_per_second.min(operations_per_byte * self.peak_bytes_per_second)
    }
}

/// The arithmetic that one wave does with a VALU opcode. Moves, selects, compares and conversions of floats do none.
fn operations(opcode: Opcode, lanes: f64) -> (Arithmetic, f64) {
    let words: Vec<&str> = opcode.name().split('_').collect();
    let has = |stems: &[&str]| words.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)));
    let kind = match opcode.class() {
        Class::Wmma => return (Arithmetic::Matrix, WMMA_OPERATIONS),
        _ if has(&["f64"]) => Arithmetic::Double,
        _ if has(&["f16", "f32", "bf16"]) => Arithmetic::Float,
        _ => return (Arithmetic::Integer, lanes),
    };
    let each = match opcode.family() {
        Family::Dot => 4.0,
        _ if has(&["fma"]) => 2.0,
        _ if has(&["add", "sub", "mul", "min", "max"]) || opcode.class().is_transcendental() => 1.0,
        _ => 0.0,
    };
    (kind, each * lanes * if has(&["pk"]) { 2.0 } else { 1.0 })
}
