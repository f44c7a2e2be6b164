//! Writes a query in SMT-LIB, for a solver that reasons about whole words.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::query::{Answer, Query};
use crate::term::{Op, Term, lanes, spend};

/// What one call counts for. Starting a process takes about this long.
const CALL_STEPS: u64 = 100_000;

/// A solver that is installed on the user's machine.
pub trait ExternalSolver: Sync + Send + std::fmt::Debug {
    /// Runs a script in the logic QF_BV, for about as long as `steps` of the prover take, and returns what it printed.
    fn run(&self, script: &str, steps: u64) -> Option<String>;
}

pub(super) fn solve(solver: &dyn ExternalSolver, query: &Query, steps: u64) -> (Answer, FxHashMap<Term, u64>) {
    let is_chosen = |&&(term, is_unknown): &&(Term, bool)| is_unknown || matches!(term.op(), Op::Any | Op::Ballot);
    let unknowns: Vec<Term> = query.terms.iter().filter(is_chosen).map(|&(term, _)| term).collect();
    let output = solver.run(&script(query, &unknowns), steps).unwrap_or_default();
    let mut words = output.split(['(', ')', ' ', '\n', '\r']).filter(|word| !word.is_empty());
    let answer = words.next();
    let number = |word: &str| match word.split_at_checked(2)? {
        ("#b", digits) => u64::from_str_radix(digits, 2).ok(),
        ("#x", digits) => u64::from_str_radix(digits, 16).ok(),
        _ => None,
    };
    let values: FxHashMap<Term, u64> = unknowns.iter().copied().zip(words.filter_map(number)).collect();
    let answer = match answer {
        Some("unsat") => Answer::Equal,
        Some("sat") if values.len() == unknowns.len() => Answer::Differ,
        _ => Answer::Unknown,
    };
    spend(if answer == Answer::Unknown { steps.max(CALL_STEPS) } else { CALL_STEPS });
    (answer, values)
}

fn script(query: &Query, unknowns: &[Term]) -> String {
    let mut text = String::from("(set-option :produce-models true)\n(set-logic QF_BV)\n");
    let mut line = |line: String| writeln!(text, "{line}").expect("a string takes any text");
    for &term in unknowns {
        let width = term.width();
        line(format!("(declare-const {term} (_ BitVec {width}))"));
        line(format!("(assert (= (bvand {term} {}) {}))", number(width, term.zeros()), number(width, 0)));
        line(format!("(assert (bvule {term} {}))", number(width, term.bound())));
    }
    for &(term, _) in query.terms.iter().filter(|(_, is_unknown)| !is_unknown) {
        line(match term.op() {
            Op::Ballot => format!("(assert (= {} {}))", own_bit(term), term.arg(0)),
            Op::Any => format!("(assert (bvule {} {term}))", term.arg(0)),
            _ => format!("(define-fun {term} () (_ BitVec {}) {})", term.width(), definition(term)),
        });
    }
    query.assertions.iter().for_each(|assertion| line(format!("(assert (= {assertion} #b1))")));
    let names: Vec<String> = unknowns.iter().map(Term::to_string).collect();
    line(format!("(check-sat)\n(get-value ({}))", names.join(" ")));
    text
}

fn number(width: u32, value: u64) -> String {
    format!("(_ bv{value} {width})")
}

/// Extends with zeros, or cuts.
fn fitted(term: Term, width: u32) -> String {
    match width.checked_sub(term.width()) {
        Some(spare) => format!("((_ zero_extend {spare}) {term})"),
        None => format!("((_ extract {} 0) {term})", width - 1),
    }
}

fn own_bit(mask: Term) -> String {
    format!("((_ extract 0 0) (bvlshr {mask} {}))", fitted(Term::lane(), lanes()))
}

fn definition(term: Term) -> String {
    let (width, args) = (term.width(), term.args());
    let fold = |name: &str, operands: Vec<String>| {
        operands.into_iter().reduce(|all, next| format!("({name} {all} {next})")).expect("an operation has operands")
    };
    let on_all = |name: &str| fold(name, args.iter().map(|&arg| fitted(arg, width)).collect());
    let test = |holds: String| format!("(ite {holds} #b1 #b0)");
    match term.op() {
        Op::Constant(value) => number(width, value),
        Op::Sum => {
            let products = args[1..]
                .chunks(2)
                .map(|pair| format!("(bvmul {} {})", fitted(pair[0], width), fitted(pair[1], width)));
            fold("bvadd", products.chain([fitted(args[0], width)]).collect())
        }
        Op::Product => on_all("bvmul"),
        Op::And => on_all("bvand"),
        Op::Or => on_all("bvor"),
        Op::Xor => on_all("bvxor"),
        Op::ShiftLeft => on_all("bvshl"),
        Op::ShiftRight => on_all("bvlshr"),
        Op::ShiftRightSigned => on_all("bvashr"),
        Op::CountOnes => {
            let bit = |n: u32| format!("((_ zero_extend {}) ((_ extract {n} {n}) {}))", width - 1, args[0]);
            fold("bvadd", (0..width).map(bit).collect())
        }
        Op::Slice { low } => format!("((_ extract {} {low}) {})", u32::from(low) + width - 1, args[0]),
        Op::Concat => fold("concat", args.iter().rev().map(Term::to_string).collect()),
        Op::Select => format!("(ite (= {} #b1) {} {})", args[0], args[1], args[2]),
        Op::Equal => test(format!("(= {} {})", args[0], args[1])),
        Op::Below => test(format!("(bvult {} {})", args[0], args[1])),
        Op::Carry => test(format!("(bvugt {} (bvnot {}))", args[0], args[1])),
        Op::LaneBit => own_bit(args[0]),
        op => unreachable!("{op:?} is an unknown"),
    }
}
