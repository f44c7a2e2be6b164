//! The table that holds each node once, remembers the results of constructors, and counts the work.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use wavesim_isa::WaveSize;

use super::Term;
use super::node::{Args, Known, Op, Pointer};

/// Terms are walked by recursion, and a long program makes deep ones. The pages are touched only as they are needed.
const STACK_BYTES: usize = 1 << 30;
/// The steps that making a node counts for. A step takes about 50 ns.
const NODE_STEPS: u64 = 6;

struct Node {
    op: Op,
    width: u32,
    args: Args,
    known: Known,
}

/// A call of a constructor, whose result is remembered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Call {
    Select(Term, Term, Term),
    Constrain(Term, Term),
    Assume(Term, Term),
    Slice(Term, u32, u32),
    Join(Term, Term),
    LaneBit(Term),
    InLane(Term, Term),
    SeenByLane(Term),
    Disjoint([Term; 2], [u32; 2], bool),
}

#[derive(Default)]
struct Table {
    nodes: Vec<Node>,
    index: FxHashMap<(Op, u32, Args), Term>,
    results: FxHashMap<Call, Term>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
    static LANES: Cell<u32> = const { Cell::new(0) };
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static BUDGET: Cell<u64> = const { Cell::new(0) };
}

/// Runs `work` on a thread of its own, with an empty table and a budget of `steps`. No term may leave it.
pub fn with_terms<R: Send>(wave: WaveSize, steps: u64, work: impl FnOnce() -> R + Send) -> R {
    let start = move || {
        LANES.set(wave.lanes() as u32);
        BUDGET.set(steps);
        assert_eq!([0, 1].map(|truth| Term::constant(1, truth)), [Term::FALSE, Term::TRUE]);
        work()
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, start);
        thread.expect("the system can start a thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The number of lanes in a wave.
pub fn lanes() -> u32 {
    LANES.get()
}

/// Counts work against the budget. Work is not measured in seconds, so that a result is the same on every host.
pub fn spend(steps: u64) {
    SPENT.set(SPENT.get() + steps);
}

pub fn spent() -> u64 {
    SPENT.get()
}

pub fn remaining() -> u64 {
    BUDGET.get().saturating_sub(SPENT.get())
}

pub fn is_exhausted() -> bool {
    SPENT.get() > BUDGET.get()
}

pub(super) fn size() -> u32 {
    TABLE.with_borrow(|table| table.nodes.len() as u32)
}

impl Call {
    pub fn remembered(self) -> Option<Term> {
        spend(1);
        TABLE.with_borrow(|table| table.results.get(&self).copied())
    }

    /// Records a result, unless there already is one.
    pub fn remember(self, result: Term) -> Term {
        spend(2);
        TABLE.with_borrow_mut(|table| *table.results.entry(self).or_insert(result))
    }

    pub fn or_else(self, compute: impl FnOnce() -> Term) -> Term {
        self.remembered().unwrap_or_else(|| self.remember(compute()))
    }
}

impl Term {
    /// The node as it is given, unless its value is a constant.
    pub(super) fn node(op: Op, width: u32, args: &[Term]) -> Term {
        spend(1);
        let key = (op, width, Args::from_slice(args));
        if let Some(term) = TABLE.with_borrow(|table| table.index.get(&key).copied()) {
            return term;
        }
        let known = Known::of(op, width, args);
        if !args.is_empty() {
            let value = |n: usize| args[n].value().unwrap_or_default();
            let folded = args.iter().all(|arg| arg.is_constant()).then(|| op.evaluate(width, args, value)).flatten();
            if let Some(value) = folded.or((known.max == 0).then_some(0)) {
                return Term::constant(width, value);
            }
        }
        spend(NODE_STEPS);
        TABLE.with_borrow_mut(|table| {
            let term = Term(table.nodes.len() as u32);
            table.nodes.push(Node { op, width, args: key.2.clone(), known });
            table.index.insert(key, term);
            term
        })
    }

    fn read<R>(self, field: impl FnOnce(&Node) -> R) -> R {
        TABLE.with_borrow(|table| field(&table.nodes[self.0 as usize]))
    }

    pub fn op(self) -> Op {
        self.read(|node| node.op)
    }

    pub fn width(self) -> u32 {
        self.read(|node| node.width)
    }

    pub fn args(self) -> Args {
        self.read(|node| Args::from_slice(&node.args))
    }

    pub fn arg(self, n: usize) -> Term {
        self.read(|node| node.args[n])
    }

    pub(super) fn known(self) -> Known {
        self.read(|node| node.known)
    }

    /// The bits that are zero for every input.
    pub fn zeros(self) -> u64 {
        self.read(|node| node.known.zeros)
    }

    /// An upper bound, as an unsigned number.
    pub fn bound(self) -> u64 {
        self.read(|node| node.known.max)
    }

    pub fn is_uniform(self) -> bool {
        self.read(|node| node.known.is_uniform)
    }

    /// The argument of the kernel that this is an offset from.
    pub fn pointer(self) -> Option<Pointer> {
        self.read(|node| node.known.pointer)
    }
}
