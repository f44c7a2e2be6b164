//! The terms of IR allow no more than its concrete meaning does, which is itself held against the host.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::WaveSize;
use wavesim_llvm::ir::Module;
use wavesim_meaning::{Invocation, Scalar};
use wavesim_prove::ir::Call;
use wavesim_prove::term::{Term, mask, with_terms};

use crate::evaluation::Evaluation;

/// Each computes `%r` from `%a`, `%b` and `%c`, all of type `T`. `OP` is an operation and `K` a constant.
const BODIES: &[(&str, &[&str])] = &[
    (
        "%r = OP T %a, %b",
        &["add", "add nuw", "add nsw", "sub nuw", "sub nsw", "mul", "mul nuw", "mul nsw", "and", "xor"],
    ),
    (
        "%r = OP T %a, %b",
        &["or", "or disjoint", "shl", "shl nuw", "shl nsw", "lshr", "lshr exact", "ashr", "ashr exact"],
    ),
    ("%r = OP T %a, K", &["udiv", "udiv exact", "sdiv", "sdiv exact", "urem", "srem", "mul", "shl"]),
    (
        "%t = icmp OP T %a, %b / %r = select i1 %t, T %c, T poison",
        &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle", "samesign ult"],
    ),
    ("%t = OP T %a to i3 / %r = sext i3 %t to T", &["trunc", "trunc nuw", "trunc nsw"]),
    ("%t = trunc T %a to i4 / %r = OP i4 %t to T", &["zext", "zext nneg"]),
    ("%r = call T @llvm.OP.T(T %a)", &["ctpop", "bitreverse"]),
    ("%t = zext T %a to i64 / %u = call i64 @llvm.OP.i64(i64 %t) / %r = trunc i64 %u to T", &["bswap"]),
    ("%r = call T @llvm.OP.T(T %a, i1 true)", &["ctlz", "cttz", "abs"]),
    ("%r = call T @llvm.OP.T(T %a, i1 false)", &["ctlz", "cttz", "abs"]),
    (
        "%r = call T @llvm.OP.T(T %a, T %b)",
        &["smin", "umin", "smax", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "scmp.T", "ucmp.T"],
    ),
    ("%r = call T @llvm.OP.T(T %a, T %b, T %c)", &["fshl", "fshr"]),
    ("%r = call T @llvm.OP.T(T %a, T %b, T K)", &["fshl", "fshr"]),
    (
        "%t = call {T, i1} @llvm.OP.with.overflow.T(T %a, T %b) / %u = extractvalue {T, i1} %t, 0 / \
         %v = extractvalue {T, i1} %t, 1 / %r = select i1 %v, T %c, T %u",
        &["sadd", "uadd", "ssub", "usub", "smul", "umul"],
    ),
    (
        "%t = insertelement <2 x T> <T K, T poison>, T %a, T %b / \
         %u = shufflevector <2 x T> %t, <2 x T> zeroinitializer, <3 x i32> OP / %r = extractelement <3 x T> %u, T %c",
        &["<i32 1, i32 poison, i32 0>", "<i32 3, i32 0, i32 1>"],
    ),
    (
        "%t = OP T %a to i64 / %u = bitcast i64 %t to <4 x i16> / %v = insertelement <4 x i16> %u, i16 poison, T %b / \
         %w = bitcast <4 x i16> %v to <2 x i32> / %x = extractelement <2 x i32> %w, T %c / %y = zext i32 %x to i64 / \
         %r = trunc i64 %y to T",
        &["sext"],
    ),
    (
        "%t = OP T %a, %b / switch T %t, label %d [T 0, label %e T 1, label %f T 2, label %e] / e: / br label %d / \
         f: / unreachable / d: / %r = phi T [%c, %0], [%b, %e]",
        &["sub nuw", "lshr"],
    ),
];

#[test]
fn the_terms_of_ir_have_its_meaning() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for (body, operation) in BODIES.iter().flat_map(|&(body, operations)| operations.iter().map(move |it| (body, it))) {
        let mut followed = 0;
        for width in [5, 8, 16, 24, 32, 33, 64].into_iter().filter(|&width| width < 64 || !body.contains("i64")) {
            let constant = [1, 3, 4, 7, -1, -2, -5].choose(rng).unwrap().to_string();
            let body = body.replace("OP", operation).replace(" / ", "\n").replace('K', &constant);
            let text =
                format!("define T @f(T %a, T %b, T %c) {{\n{body}\nret T %r\n}}").replace('T', &format!("i{width}"));
            let mut value = || {
                let choices = [rng.next_u64(), rng.next_u64() % 4, rng.next_u64() % 70, 1 << (width - 1), u64::MAX];
                choices.choose(rng).unwrap().wrapping_sub(rng.next_u64() % 4 / 3) & mask(width)
            };
            let inputs: Vec<[u64; 3]> = (0..64).map(|_| [(); 3].map(|()| value())).collect();
            followed += u32::from(has_the_meaning(&text, width, &inputs));
        }
        assert!(followed > 0, "the prover never follows {operation} in {body}");
    }
}

/// Returns false if the prover does not follow the function.
fn has_the_meaning(text: &str, width: u32, inputs: &[[u64; 3]]) -> bool {
    let module = Module::parse(text);
    let function = module.function("f").unwrap_or_else(|| panic!("{text}"));
    with_terms(WaveSize::Wave64, u64::MAX, || {
        let (variables, mut evaluation) = ([(); 3].map(|()| Term::per_lane(width)), Evaluation::default());
        (0..3).for_each(|n| evaluation.assign(variables[n], |lane| inputs[lane][n]));
        let mut call = Call::new(Term::TRUE, Term::unknown_memory());
        let Ok(result) = call.run(function, variables.map(|variable| vec![variable.into()]).into()) else {
            return false;
        };
        let [bits, is_poison, is_undefined] =
            [result[0].bits, result[0].is_poison, call.is_undefined].map(|term| evaluation.value(term));
        for (lane, input) in inputs.iter().enumerate() {
            let arguments = input.iter().map(|&value| [Scalar::new(width, value)].into_iter().collect()).collect();
            let outcome = wavesim_meaning::run(&Invocation::single(&module, function, arguments), || ()).0;
            let Ok(outcome) = outcome else { continue };
            let allowed = &outcome.results[0].2[0];
            let is_allowed = *allowed == Scalar::Poison || is_poison[lane] == 0 && allowed.allows(&bits[lane].into());
            assert!(is_allowed && is_undefined[lane] == 0, "{input:x?} gives {:#x} in\n{text}", bits[lane]);
        }
        true
    })
}
