//! The live ranges and register pressure of machine code.

use std::ops::Range;

use serde::Serialize;
use wavesim_isa::{File, Part, Program, Reg};

use super::Function;
use super::effects::Effects;
use super::liveness::Liveness;
use super::units::Units;

/// The registers in use as an instruction issues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pressure {
    pub vgprs: u32,
    pub sgprs: u32,
}

/// The pressure at each statement of `program.code`. It is the larger of the pressure before the statement and the
/// pressure after it, which includes its results. A VGPR counts if either half is live.
pub fn pressure(program: &Program) -> Vec<Pressure> {
    let at_statement = |sides: &[Units; 2]| {
        let most = |file: Units| sides.iter().map(|units| (units.widened() & file).len()).fold(0, u32::max);
        Pressure { vgprs: most(Units::VGPRS) / 2, sgprs: most(Units::SGPRS) }
    };
    in_use(program).iter().map(at_statement).collect()
}

/// The live range of each SGPR and then each VGPR half that the program uses. A range holds the statements that write
/// the register or after which it is live.
pub fn live_ranges(program: &Program) -> Vec<(Reg, Vec<Range<usize>>)> {
    let mut ranges: Vec<Vec<Range<usize>>> = vec![Vec::new(); Units::COUNT];
    for (statement, [_, after]) in in_use(program).iter().enumerate() {
        for unit in after.iter() {
            match ranges[unit].last_mut().filter(|run| run.end == statement) {
                Some(run) => run.end += 1,
                None => ranges[unit].push(statement..statement + 1),
            }
        }
    }
    let sgprs = (0..Reg::SGPR_COUNT).map(|index| Reg::scalar(index, 1));
    let halves = |first| [Part::Lo, Part::Hi].map(|part| Reg { file: File::Vector, first, dwords: 1, part });
    let runs_of = |reg: Reg| Some((reg, std::mem::take(&mut ranges[Units::from(reg).iter().next()?])));
    sgprs.chain((0..=u8::MAX).flat_map(halves)).filter_map(runs_of).filter(|(_, runs)| !runs.is_empty()).collect()
}

/// For each statement: what is live before it, and what it writes or leaves live.
fn in_use(program: &Program) -> Vec<[Units; 2]> {
    let (function, statements) = Function::outline(program);
    let wave = function.wave_size;
    let liveness = Liveness::of(&function);
    let named: Units = function.named_regs().collect();
    let exists = Units::first_vgprs(function.vgprs()) | (named & Units::SGPRS);
    // A VGPR that is written in only some lanes looks live from the entry, so registers count only once they may have
    // been written. A kernel starts with v0 as its only VGPR.
    let given = if function.descriptor.is_some() { Units::first_vgprs(1) | Units::SGPRS } else { named };
    let written = function.written_before_blocks(given);
    let mut in_use = vec![Default::default(); program.code.len()];
    let mut statements = statements.into_iter();
    for (at, (block, mut written)) in function.blocks.iter().zip(written).enumerate() {
        let points = liveness.points(at, &block.items);
        for ((item, live), statement) in block.items.iter().zip(points.windows(2)).zip(&mut statements) {
            let writes = Effects::of(item, wave).writes;
            let before = live[0].in_any_lane() & written;
            written |= writes;
            in_use[statement] = [before & exists, (live[1].in_any_lane() | writes) & written & exists];
        }
    }
    in_use
}
