//! The verifier, which checks a function's liveness when it is read and after every pass.

use wavesim_llvm::mir::{Error, Function, Inst, Pseudo, RegOperand, Register};

use super::intervals::{Interval, Intervals, Range, Segment, Slot};
use super::unit::virtual_registers;

/// Checks that each main range covers its subranges, and that every read that is not `undef` has a value.
pub fn verify(function: &Function, intervals: &Intervals) -> Result<(), Error> {
    for vreg in virtual_registers(function) {
        if let Some(segment) = uncovered(&intervals[vreg]) {
            let name = function.show_register(Register::Virtual(vreg));
            let line = function.insts().find(|inst| inst.slot >= segment.start.index()).map_or(0, |inst| inst.line);
            let Segment { start, end, .. } = segment;
            return Err(
                function.invalid(line, format!("the main range of {name} does not cover its subrange [{start},{end})"))
            );
        }
    }
    for inst in function.insts() {
        if let Some(reg) = read_without_value(function, intervals, inst) {
            let name = function.show_place(&reg);
            let message = format!("{name} has no value here; define it, or mark the operand `undef`");
            return Err(function.invalid(inst.line, message));
        }
    }
    Ok(())
}

fn uncovered(interval: &Interval) -> Option<Segment> {
    let mut segments = interval.subranges.iter().flat_map(|subrange| &subrange.range.0);
    segments.find(|segment| !covers(&interval.main, segment)).copied()
}

fn covers(range: &Range, segment: &Segment) -> bool {
    let mut reached = segment.start;
    while reached < segment.end {
        let Some(next) = range.at(reached) else { return false };
        reached = next.end;
    }
    true
}

/// As in LLVM, one lane with a value is enough: a wide operand may be partly undefined.
fn read_without_value(function: &Function, intervals: &Intervals, inst: &Inst) -> Option<RegOperand> {
    inst.operands.iter().enumerate().find_map(|(at, operand)| {
        let reg = operand.reg().filter(|reg| reg.is_read())?;
        let from = inst.operands.get(at + 1).and_then(|next| next.block()).filter(|_| inst.is(Pseudo::Phi));
        let slot = from.map_or(Slot::before(inst), |from| Slot(function.end_slot(from) - 1));
        (intervals[reg.register.virt()?].lanes_at(slot) & function.lanes(reg) == 0).then_some(*reg)
    })
}

#[cfg(test)]
mod tests {
    use wavesim_llvm::mir::{Module, VReg};

    use super::*;

    fn function(body: &str) -> Function {
        Module::parse("t.mir", body).and_then(|module| module.function(None, Default::default())).unwrap()
    }

    #[test]
    fn refuses_a_main_range_that_starts_after_its_subrange() {
        let function = function(
            "undef %0.sub0:vreg_64 = V_MOV_B32_e32 1, implicit $exec
             S_NOP 0
             %0.sub1:vreg_64 = V_MOV_B32_e32 2, implicit $exec
             S_ENDPGM 0, implicit %0",
        );
        let mut intervals = Intervals::of(&function);
        assert_eq!(verify(&function, &intervals), Ok(()));

        intervals[VReg(0)].main.0[0].start = Slot::register(&function.blocks[0].code[1]);
        let refusal = verify(&function, &intervals).unwrap_err().to_string();
        assert_eq!(refusal, "t.mir:1: the main range of %0 does not cover its subrange [16r,64r)");
    }

    #[test]
    fn refuses_a_read_of_a_half_that_was_never_written() {
        let body = |operand| {
            function(&format!(
                "undef %0.lo16:vgpr_32 = V_MOV_B16_t16_e64 0, 1, 0, implicit $exec
                 S_ENDPGM 0, implicit {operand}"
            ))
        };
        let check =
            |function: Function| verify(&function, &Intervals::of(&function)).map_err(|error| error.to_string());
        assert!(check(body("%0.hi16")).unwrap_err().starts_with("t.mir:2: %0.hi16 has no value"));
        assert_eq!(check(body("undef %0.hi16")), Ok(()));
        assert_eq!(check(body("%0")), Ok(()));
    }
}
