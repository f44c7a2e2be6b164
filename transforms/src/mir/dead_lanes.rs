//! The `dead-lanes` pass, after LLVM's `DetectDeadLanes`: finds the 16-bit lanes that are never used or never defined.
//!
//! Used lanes flow backward and defined lanes flow forward through copy-like instructions. A result with no used lane
//! is marked `dead`, and a source with no lane that is both used and defined is marked `undef`. Only registers in SSA
//! form, with one definition of the whole register, are analyzed.

use wavesim_isa::{File, Remark};
use wavesim_llvm::mir::{Function, Inst, Lanes, Operand, Pseudo, RegFlags, RegOperand, Span, VReg};

use super::{dead_code, fragment};
use crate::LaneMasks;
use crate::report::counted;

/// Marks the function's operands, and returns a summary and remarks. With the faulty masks, these also say which values
/// were lost.
pub fn run(function: &mut Function, masks: LaneMasks) -> (String, Vec<Remark>) {
    let original = function.clone();
    let marked = mark(function, masks);
    let gone = newly_dead(&original, function);
    let remark = |inst: &Inst, message| Remark { line: Some(inst.line), message };
    let deleted =
        |inst: &&Inst| remark(inst, format!("deleted, because its result is marked dead: {}", original.show(inst)));
    let mut remarks: Vec<Remark> = gone.iter().map(deleted).collect();
    let mut summary =
        format!("{} marked dead or undef, {} deleted", counted(marked, "operand"), counted(gone.len(), "instruction"));
    if masks == LaneMasks::BySlot {
        let mut right = original.clone();
        mark(&mut right, LaneMasks::BySource);
        let losses = Losses::between(&right, function);
        summary += &losses.summary();
        remarks.extend(losses.remarks(&right));
    }
    (summary, remarks)
}

/// Sets the `dead` and `undef` flags until no more follow, and returns how many it set.
fn mark(function: &mut Function, masks: LaneMasks) -> usize {
    let mut total = 0;
    loop {
        let flow = LaneFlow::solve(function, masks);
        let flags: Vec<RegFlags> = function.insts().flat_map(|inst| flow.flags(inst)).collect();
        let again = function.insts().any(|inst| flow.frees_a_source(inst));
        for (reg, flags) in function.insts_mut().flat_map(Inst::regs_mut).zip(flags) {
            total += usize::from(!reg.flags.contains(flags));
            reg.flags |= flags;
        }
        if !again {
            return total;
        }
    }
}

/// An edge of the data flow: how one source of a copy-like instruction maps to lanes of its result.
#[derive(Clone, Copy)]
struct Link {
    result: VReg,
    /// The lanes of the result that it fills.
    lanes: Lanes,
    /// The source's register, and the lane of it that is copied to lane `to`. It is `None` if the lanes do not
    /// correspond, as in a copy between register files.
    source: Option<(VReg, u8)>,
    to: u8,
}

impl Link {
    fn backward(&self, used: Lanes, from: u8) -> Lanes {
        (used & self.lanes) >> self.to << from
    }

    fn forward(&self, defined: Lanes, from: u8) -> Lanes {
        defined >> from << self.to & self.lanes
    }
}

/// The used and the defined lanes of each virtual register.
struct LaneFlow<'a> {
    function: &'a Function,
    masks: LaneMasks,
    /// Whether each register has exactly one definition, and that of all of it.
    single: Vec<bool>,
    used: Vec<Lanes>,
    defined: Vec<Lanes>,
}

impl<'a> LaneFlow<'a> {
    fn solve(function: &'a Function, masks: LaneMasks) -> Self {
        let mut defs = vec![0; function.registers.len()];
        for def in function.insts().flat_map(Inst::defs) {
            def.register.virt().into_iter().for_each(|vreg| defs[vreg.index()] += 1 + usize::from(def.sub.is_some()));
        }
        let single: Vec<bool> = defs.iter().map(|&count| count == 1).collect();
        let defined = single.iter().map(|&single| if single { 0 } else { Lanes::MAX }).collect();
        let mut flow = LaneFlow { function, masks, used: vec![0; single.len()], single, defined };
        let links: Vec<Link> = function.insts().flat_map(|inst| flow.seed(inst)).collect();
        // Most links point forward in the layout, so each kind settles in a few sweeps.
        while links.iter().rev().fold(false, |changed, link| flow.use_source(link) | changed) {}
        while links.iter().fold(false, |changed, link| flow.define_result(link) | changed) {}
        flow
    }

    /// Records the lanes that the instruction uses and defines whatever the others do, and returns its links.
    fn seed(&mut self, inst: &Inst) -> Vec<Link> {
        let mut links = Vec::new();
        for (at, reg) in inst.operands.iter().enumerate().filter_map(|(at, operand)| Some((at, operand.reg()?))) {
            let link = self.link(inst, at).filter(|_| reg.is_read());
            links.extend(link);
            let Some(vreg) = reg.register.virt() else { continue };
            if reg.is_def() && !inst.is(Pseudo::ImplicitDef) && self.moved_into(inst).is_none() {
                self.defined[vreg.index()] = Lanes::MAX;
            } else if reg.is_read() && link.is_none_or(|link| link.source.is_none()) {
                self.used[vreg.index()] |= self.function.lanes(reg);
            }
        }
        links
    }

    fn use_source(&mut self, link: &Link) -> bool {
        let Some((source, from)) = link.source else { return false };
        let more = link.backward(self.used[link.result.index()], from);
        grow(&mut self.used[source.index()], more)
    }

    fn define_result(&mut self, link: &Link) -> bool {
        let more = link.source.map_or(link.lanes, |(source, from)| link.forward(self.defined[source.index()], from));
        grow(&mut self.defined[link.result.index()], more)
    }

    /// The result of a copy-like instruction, if that register is analyzed.
    fn moved_into(&self, inst: &Inst) -> Option<VReg> {
        use Pseudo::*;
        let moves = matches!(inst.pseudo()?, Copy | Phi | RegSequence | InsertSubreg | ExtractSubreg);
        moves.then(|| inst.reg(0).register.virt()).flatten().filter(|result| self.single[result.index()])
    }

    fn link(&self, inst: &Inst, at: usize) -> Option<Link> {
        let (function, result) = (self.function, self.moved_into(inst)?);
        let mut source = *inst.explicit().get(at)?.reg().filter(|_| at > 0)?;
        let index =
            |at: usize| if let Some(Operand::SubIndex(span)) = inst.operands.get(at) { Some(*span) } else { None };
        let whole = Span::whole(function.class(result).width);
        let (slot, hole) = match inst.pseudo()? {
            Pseudo::ExtractSubreg => {
                source = function.part(source, index(2)?);
                (whole, 0)
            }
            Pseudo::InsertSubreg if at == 1 => (whole, index(3)?.lanes()),
            _ => (index(at + 1).unwrap_or(whole), 0),
        };
        let from = source.register.virt().and_then(|vreg| Some((vreg, self.source_lane(result, slot, &source)?)));
        Some(Link { result, lanes: slot.lanes() & !hole, source: from, to: slot.first })
    }

    /// The lane of the source's register that is copied to the first lane of `slot`.
    fn source_lane(&self, result: VReg, slot: Span, source: &RegOperand) -> Option<u8> {
        let (into, from) = (self.function.class(result), self.function.class(source.register.virt()?));
        let span = self.function.span(source);
        match (slot.count, span.count, self.masks) {
            _ if into.file != from.file => None,
            (wanted, given, _) if wanted == given => Some(span.first),
            (1, 2, LaneMasks::BySource) => Some(span.first),
            // LLVM 22 treats the slot as a whole 16-bit register, whose lane mask has the bit that means `hi16` in a
            // wider register. It notices the mismatch only when the two classes differ.
            (1, 2, LaneMasks::BySlot) if into == from => Some(span.first + 1),
            _ => None,
        }
    }

    fn is_unused(&self, link: &Link) -> bool {
        self.used[link.result.index()] & link.lanes == 0
    }

    /// Whether this round marks a source `undef` whose lanes could not be mapped, and which therefore counted as fully
    /// used. Its definition may be dead in the next round.
    fn frees_a_source(&self, inst: &Inst) -> bool {
        let is_read =
            |at: &usize| inst.operands[*at].reg().is_some_and(|reg| reg.is_read() && reg.register.virt().is_some());
        let mut links = (0..inst.operands.len()).filter(is_read).filter_map(|at| self.link(inst, at));
        links.any(|link| link.source.is_none() && self.is_unused(&link))
    }

    /// The flags that each register operand should gain.
    fn flags(&self, inst: &Inst) -> Vec<RegFlags> {
        let flag = |(at, operand): (usize, &Operand)| {
            let reg = operand.reg()?;
            let Some(vreg) = reg.register.virt() else { return Some(RegFlags::empty()) };
            let (used, defined) = (self.used[vreg.index()], self.defined[vreg.index()]);
            let unused_slot = || self.link(inst, at).is_some_and(|link| self.is_unused(&link));
            Some(match reg.is_def() {
                true if used == 0 => RegFlags::DEAD,
                false if used & defined & self.function.lanes(reg) == 0 || unused_slot() => RegFlags::UNDEF,
                _ => RegFlags::empty(),
            })
        };
        inst.operands.iter().enumerate().filter_map(flag).collect()
    }
}

/// Adds lanes to a set, and returns whether it changed.
fn grow(lanes: &mut Lanes, more: Lanes) -> bool {
    std::mem::replace(lanes, *lanes | more) != *lanes
}

/// The machine instructions that are live in `before` but dead in `after`.
fn newly_dead<'a>(before: &'a Function, after: &Function) -> Vec<&'a Inst> {
    let verdicts = dead_code::find(before).into_iter().zip(dead_code::find(after));
    let gone = before.insts().zip(verdicts).filter(|(_, (was, is))| !was && *is);
    gone.map(|(inst, _)| inst).filter(|inst| inst.form().is_some()).collect()
}

/// The damage that the faulty masks do, found by comparing their marks with those of the correct masks.
struct Losses<'a> {
    deleted: Vec<&'a Inst>,
    /// Sources that carry a value, but are marked `undef`.
    reads: Vec<(&'a Inst, RegOperand)>,
    /// The stores and results that depend on those.
    outputs: Vec<&'a Inst>,
}

impl<'a> Losses<'a> {
    fn between(right: &'a Function, faulty: &Function) -> Self {
        let pairs = right.insts().zip(faulty.insts());
        let operands = pairs.flat_map(|(inst, other)| inst.regs().zip(other.regs()).map(move |(a, b)| (inst, a, b)));
        let reads: Vec<_> =
            operands.filter(|(_, a, b)| a.is_read() && !b.is_read()).map(|(inst, a, _)| (inst, *a)).collect();
        let outputs = dependent_outputs(right, reads.iter().map(|&(inst, _)| inst).collect());
        Losses { deleted: newly_dead(right, faulty), reads, outputs }
    }

    fn summary(&self) -> String {
        let deleted = self.deleted.last().map(|inst| format!("; {} at line {} was live", inst.name, inst.line));
        let lost = self.outputs.first().map(|inst| format!("; {} at line {} lost its value", inst.name, inst.line));
        deleted.into_iter().chain(lost).collect()
    }

    fn remarks(&self, function: &Function) -> Vec<Remark> {
        let read = |(inst, reg): &(&Inst, RegOperand)| {
            (inst.line, format!("{} carried a value into {}, and is now undef", function.show_place(reg), inst.name))
        };
        let output = |inst: &&Inst| (inst.line, format!("lost its value: {}", function.show(inst)));
        let all = self.outputs.iter().map(output).chain(self.reads.iter().map(read));
        all.map(|(line, message)| Remark { line: Some(line), message }).collect()
    }
}

/// The stores and function results that depend on the instructions in `work`.
fn dependent_outputs<'a>(function: &'a Function, mut work: Vec<&'a Inst>) -> Vec<&'a Inst> {
    let mut readers = vec![Vec::new(); function.registers.len()];
    for inst in function.insts() {
        let reads = inst.regs().filter(|reg| reg.is_read()).filter_map(|reg| reg.register.virt());
        reads.for_each(|vreg| readers[vreg.index()].push(inst));
    }
    let mut outputs = Vec::new();
    while let Some(inst) = work.pop() {
        let returned =
            inst.is(Pseudo::Copy) && inst.reg(0).register.physical().is_some_and(|reg| reg.file == File::Vector);
        outputs.extend((fragment::stores(inst) || fragment::observes(inst) || returned).then_some(inst));
        inst.defs().filter_map(|def| def.register.virt()).for_each(|vreg| work.append(&mut readers[vreg.index()]));
    }
    outputs.sort_by_key(|inst| inst.slot);
    outputs.dedup_by_key(|inst| inst.slot);
    outputs
}
