//! The maths of wavesim's own header, against the host's.

use super::with_source;

/// A name, the host's function of `x` and `y`, and the most units in the last place by which the header's may be off.
type Function = (&'static str, fn(f64, f64) -> f64, f64);

const FUNCTIONS: [Function; 23] = [
    ("acos(x)", |x, _| x.acos(), 4.0),
    ("asin(x)", |x, _| x.asin(), 4.0),
    ("atan(x)", |x, _| x.atan(), 4.0),
    ("atan2(x, y)", f64::atan2, 4.0),
    ("cbrt(x)", |x, _| x.cbrt(), 4.0),
    ("cos(x)", |x, _| x.cos(), 4.0),
    ("cosh(x)", |x, _| x.cosh(), 4.0),
    ("exp(x)", |x, _| x.exp(), 4.0),
    ("exp2(x)", |x, _| x.exp2(), 4.0),
    ("expm1(x)", |x, _| x.exp_m1(), 4.0),
    ("fmod(x, y)", |x, y| x % y, 0.0),
    ("hypot(x, y)", f64::hypot, 4.0),
    ("log(x)", |x, _| x.ln(), 4.0),
    ("log10(x)", |x, _| x.log10(), 4.0),
    ("log1p(x)", |x, _| x.ln_1p(), 4.0),
    ("log2(x)", |x, _| x.log2(), 4.0),
    ("pow(x, y)", f64::powf, 16.0),
    ("rsqrt(x)", |x, _| x.sqrt().recip(), 4.0),
    ("sin(x)", |x, _| x.sin(), 4.0),
    ("sinh(x)", |x, _| x.sinh(), 4.0),
    ("tan(x)", |x, _| x.tan(), 5.0),
    ("tanh(x)", |x, _| x.tanh(), 5.0),
    ("erf(x)", |x, _| libm::erf(x), 6.0),
];

/// Pairs that a float holds exactly: magnitudes from 2^-20 to 2^30 of both signs, and the special values.
fn arguments() -> Vec<[f32; 2]> {
    let spread = (0..896).map(|n| {
        let magnitude = if n % 4 == 0 { (n as f32 / 18.0 - 20.0).exp2() } else { n as f32 * 0.0071 };
        [magnitude * if n % 3 == 0 { -1.0 } else { 1.0 }, (n * 37 % 41) as f32 / 4.0 - 5.0]
    });
    let special = [0.0, -0.0, 1.0, -1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 3.0];
    spread.chain(special.into_iter().flat_map(|x| special.map(|y| [x, y]))).collect()
}

fn hold_against_the_host(real: &str, functions: &[Function], epsilon: f64, rounded: fn(f64) -> f64) {
    let arguments = arguments();
    let stores =
        functions.iter().enumerate().map(|(nth, (call, ..))| format!("out[{nth} * blockDim.x + i] = {call};\n"));
    let source = format!(
        "__global__ void k(double *out, const float2 *in) {{\nint i = threadIdx.x;\n{real} x = in[i].x, y = in[i].y;\n{}}}",
        stores.collect::<String>()
    );
    let Some(folder) = with_source("k.hip", source) else { return };
    let folder = folder.with("in.bin", bytemuck::cast_slice::<_, u8>(&arguments));
    folder
        .run(&format!(
            "run k.hip --flags=-nogpulib --functional --block {} --arg in=@in.bin --dump out=out.bin",
            arguments.len()
        ))
        .expect(0);
    let results: Vec<f64> = bytemuck::pod_collect_to_vec(&folder.read("out.bin"));
    assert_eq!(results.len(), functions.len() * arguments.len());
    let mut wrong = Vec::new();
    for ((call, host, ulps), results) in functions.iter().zip(results.chunks(arguments.len())) {
        let errors = arguments.iter().zip(results).filter_map(|(&[x, y], &got)| {
            let wanted = rounded(host(x.into(), y.into()));
            let is_close = wanted.is_finite() && (got - wanted).abs() <= ulps * epsilon * wanted.abs() + 1e-44;
            let is_right = got == wanted || is_close || got.is_nan() && wanted.is_nan();
            (!is_right).then(|| format!("{call} of {x:e}, {y:e} is {got:e}, not {wanted:e}"))
        });
        wrong.extend(errors.take(3));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn floats() {
    hold_against_the_host("float", &FUNCTIONS, f32::EPSILON.into(), |exact| (exact as f32).into());
}

#[test]
fn doubles() {
    hold_against_the_host("double", &FUNCTIONS[..FUNCTIONS.len() - 1], f64::EPSILON, |exact| exact);
}
