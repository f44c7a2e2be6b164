//! The meaning of IR must allow what the host computes for generated functions, through lli.
//!
//! `WAVESIM_SEEDS=N` tries more seeds than one.

use std::fmt::Write;
use std::process::Command;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_llvm::ir::{Function, Module, Type};
use wavesim_meaning::{Bits, Format, Invocation, Scalar, StopKind, Value};
use wavesim_workloads::fuzz::{Reach, generate};

const FUNCTIONS: u64 = 300;
const CALLS: usize = 8;
/// LLVM 22 cannot compile these for x86-64.
const NOT_ON_THE_HOST: [&str; 1] = ["llvm.canonicalize"];

/// A call, and the results that the meaning allows.
struct Expectation {
    call: String,
    width: u32,
    allowed: Value,
}

fn argument(ty: &Type, random: &mut ChaCha8Rng) -> Vec<BigUint> {
    let scalar = ty.element().unwrap();
    let width = scalar.bits();
    let element = |_| {
        let bits: u128 = match (random.random_range(0..8), Format::of(scalar)) {
            (0, _) => 0,
            (1, _) => 1 << (width - 1),
            (2, None) => u128::MAX,
            (2, Some(format)) => format.encode(f64::INFINITY).into(),
            (3..6, None) => random.random::<u128>() >> (128 - width) >> random.random_range(0..width),
            (3..6, Some(format)) => format.encode(f64::from(random.random_range(-2000..2000)) / 24.0).into(),
            _ => random.random(),
        };
        Bits::new(width, bits).least().clone()
    };
    (0..ty.scalar_count()).map(element).collect()
}

/// Arguments and results cross the call as one integer, so that each has exactly its bits. A call has a block
/// of its own, since LLVM takes long over a large one.
fn call(function: &Function, arguments: &[Vec<BigUint>], id: usize) -> String {
    let size = |ty: &Type| ty.scalar_count() as u32 * ty.element().unwrap().bits();
    let operand = |(parameter, elements): (&wavesim_llvm::ir::Parameter, &Vec<BigUint>)| {
        let (ty, width) = (&parameter.ty, parameter.ty.element().unwrap().bits());
        let whole = elements.iter().rev().fold(BigUint::ZERO, |high, element| high << width | element);
        format!("{ty} bitcast (i{} {whole} to {ty})", size(ty))
    };
    let operands: Vec<String> = function.parameters.iter().zip(arguments).map(operand).collect();
    let (ty, name, bits) = (&function.result, &function.name, size(&function.result));
    format!(
        "  %r{id} = call {ty} @{name}({})
  %f{id} = freeze {ty} %r{id}
  %b{id} = bitcast {ty} %f{id} to i{bits}
  %w{id} = zext i{bits} %b{id} to i320
  call void @print(i320 %w{id})
  br label %next{id}
next{id}:
",
        operands.join(", ")
    )
}

/// How a result is printed, and the conversions to `bfloat` that older C libraries lack.
const RUNTIME: &str = r#"
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %half = add i32 %odd, 32767
  %sum = add i32 %bits, %half
  %rounded = lshr i32 %sum, 16
  %is.nan = fcmp uno float %x, %x
  %chosen = select i1 %is.nan, i32 32704, i32 %rounded
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}
; The first rounding is to an odd value, so the second is not misled.
define bfloat @__truncdfbf2(double %x) {
  %near = fptrunc double %x to float
  %back = fpext float %near to double
  %back.bits = bitcast double %back to i64
  %x.bits = bitcast double %x to i64
  %is.inexact = fcmp one double %back, %x
  %is.above = icmp ugt i64 %back.bits, %x.bits
  %bits = bitcast float %near to i32
  %step = zext i1 %is.above to i32
  %below = sub i32 %bits, %step
  %odd = or i32 %below, 1
  %chosen = select i1 %is.inexact, i32 %odd, i32 %bits
  %single = bitcast i32 %chosen to float
  %result = call bfloat @__truncsfbf2(float %single)
  ret bfloat %result
}
@format = constant [26 x i8] c"%016lx%016lx%016lx%016lx\0A\00"
declare i32 @printf(ptr, ...)
define void @print(i320 %value) {
  %words = bitcast i320 %value to <5 x i64>
  %a = extractelement <5 x i64> %words, i32 3
  %b = extractelement <5 x i64> %words, i32 2
  %c = extractelement <5 x i64> %words, i32 1
  %d = extractelement <5 x i64> %words, i32 0
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b, i64 %c, i64 %d)
  ret void
}
"#;

/// Returns how many scalars had one value to be compared with.
fn hold_against_host(seed: u64, lli: &std::path::Path) -> usize {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (mut items, mut expectations) = (indexmap::IndexSet::new(), Vec::new());
    let mut main = String::from("define i32 @main() {\n");
    let specimens = (0..FUNCTIONS).map(|number| generate(seed, number, Reach::Portable));
    for specimen in specimens.filter(|specimen| !NOT_ON_THE_HOST.iter().any(|word| specimen.text().contains(word))) {
        let module = Module::parse(&specimen.text());
        let function = module.function(&specimen.name).unwrap();
        for _ in 0..CALLS {
            let arguments: Vec<_> =
                function.parameters.iter().map(|parameter| argument(&parameter.ty, random)).collect();
            let values = function.parameters.iter().zip(&arguments).map(|(parameter, elements)| {
                elements.iter().map(|bits| Scalar::new(parameter.ty.element().unwrap().bits(), bits.clone())).collect()
            });
            match wavesim_meaning::run(&Invocation::single(&module, function, values.collect()), || ()).0 {
                Ok(mut outcome) => {
                    let call = call(function, &arguments, expectations.len());
                    main += &call;
                    let (width, allowed) = (function.result.element().unwrap().bits(), outcome.results.remove(0).2);
                    expectations.push(Expectation { call: specimen.text() + &call, width, allowed });
                }
                Err(stop) => assert_ne!(stop.kind, StopKind::Unknown, "{stop}\n{}", specimen.text()),
            }
        }
        items.extend(specimen.context.iter().map(ToString::to_string).chain([specimen.definition]));
    }
    let mut program = items.into_iter().fold(RUNTIME.to_owned(), |all, item| all + &item + "\n");
    write!(program, "{main}  ret i32 0\n}}").unwrap();
    let printed = wavesim_testkit::pipe(Command::new(lli).arg("-O0"), program.as_bytes());

    let lines: Vec<&[u8]> = printed.trim_ascii().split(|&byte| byte == b'\n').collect();
    assert_eq!(lines.len(), expectations.len());
    let mut wrong = String::new();
    for (line, Expectation { call, width, allowed }) in lines.iter().zip(&expectations) {
        let whole = Bits::new(256, BigUint::parse_bytes(line, 16).unwrap());
        let elements = (0..).map(|at| whole.slice(at * width, *width));
        if let Some((set, got)) = allowed.iter().zip(elements).find(|(set, got)| !set.allows(got.least())) {
            writeln!(wrong, "{call}gives {:#x}, and the meaning allows {set:x?}\n", got.least()).unwrap();
        }
    }
    assert!(wrong.is_empty(), "with seed {seed}:\n{wrong}");
    expectations.iter().flat_map(|it| &it.allowed).filter(|scalar| scalar.exact().is_some()).count()
}

#[test]
fn the_meaning_allows_what_the_host_computes() {
    let Some(lli) = wavesim_testkit::tool("lli-22") else { return };
    for seed in 0..std::env::var("WAVESIM_SEEDS").map_or(1, |count| count.parse().unwrap()) {
        // A meaning that allowed everything would pass too.
        let exact = hold_against_host(seed, &lli);
        assert!(exact > FUNCTIONS as usize * CALLS, "only {exact} results have one value");
    }
}
