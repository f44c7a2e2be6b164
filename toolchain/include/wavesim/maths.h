// Maths on the type WS_REAL. common.h includes this once for float and once for double.
//
// What LLVM can lower to the chip's instructions is left to it. The rest reduces its argument and sums a Taylor series.

#define WS_FMA WS_BUILTIN(fma)
#define WS_ABS WS_BUILTIN(fabs)
#define WS_C(constant) ((WS_REAL)(constant))
#define WS_PI 3.14159265358979323846
#define WS_LN2 0.69314718055994530942
#define WS_LN10 2.30258509299404568402
#define WS_INF WS_BUILTIN(inf)()
// Evaluates `step` for k from `terms` down to 1, each time on the `sum` so far. Its coefficients fold to constants.
#define WS_SERIES(sum, first, terms, step) \
  WS_REAL sum = first;                     \
  _Pragma("unroll") for (int k = terms; k > 0; k--) sum = step

#define WS_UNARY(name) WS_FUNCTION WS_REAL __ws_##name(WS_REAL x) { return WS_BUILTIN(name)(x); }
#define WS_BINARY(name) WS_FUNCTION WS_REAL __ws_##name(WS_REAL x, WS_REAL y) { return WS_BUILTIN(name)(x, y); }
WS_UNARY(ceil) WS_UNARY(fabs) WS_UNARY(floor) WS_UNARY(rint) WS_UNARY(round) WS_UNARY(sqrt) WS_UNARY(trunc)
WS_BINARY(copysign) WS_BINARY(fmax) WS_BINARY(fmin) WS_BINARY(fmod)

// e^x - 1, for |x| up to 1/2.
WS_FUNCTION WS_REAL __ws_small_expm1(WS_REAL x) {
  WS_SERIES(sum, 1, WS_TERMS(8, 15), WS_FMA(x * WS_C(1.0 / (k + 1)), sum, 1));
  return x * sum;
}

// Splits x into 2^exponent times a value from 0.7 to 1.4.
WS_FUNCTION WS_REAL __ws_near_one(WS_REAL x, int *exponent) {
  WS_REAL fraction = WS_BUILTIN(frexp)(x, exponent);
  *exponent -= fraction < WS_C(0.7071);
  return fraction < WS_C(0.7071) ? 2 * fraction : fraction;
}

#if WS_IS_FLOAT
WS_UNARY(exp) WS_UNARY(exp10) WS_UNARY(exp2) WS_UNARY(log) WS_UNARY(log10) WS_UNARY(log2)

WS_FUNCTION float __ws_rsqrt(float x) {
  // The instruction takes a denormal for zero.
  return __builtin_amdgcn_rsqf(x < 0x1p-126f ? x * 0x1p24f : x) * (x < 0x1p-126f ? 0x1p12f : 1);
}

WS_FUNCTION float __ws_erf(float x) {
  WS_SERIES(series, 1.0f / 21, 10, WS_FMA(x * x * WS_C(-1.0 / k), series, WS_C(1.0 / (2 * k - 1))));
  // Formula 7.1.26 of Abramowitz and Stegun.
  float t = __builtin_amdgcn_rcpf(WS_FMA(0.3275911f, WS_ABS(x), 1));
  float tail = t * (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
  return WS_ABS(x) < 1 ? WS_C(1.12837916709551257) * x * series : __ws_copysign(1 - tail * __ws_exp(-x * x), x);
}
#else
// 2^n * e^r, where the result is out of range if x is.
WS_FUNCTION double __ws_scaled_exp(double n, double r) {
  return WS_ABS(n) > 1100 ? (n > 0 ? WS_INF : 0) : __builtin_ldexp(1 + __ws_small_expm1(r), n == n ? (int)n : 0);
}

WS_FUNCTION double __ws_exp(double x) {
  double n = __ws_rint(x * (1 / WS_LN2));
  return __ws_scaled_exp(n, WS_FMA(-n, 2.3190468138462996e-17, WS_FMA(-n, WS_LN2, x)));
}

WS_FUNCTION double __ws_exp2(double x) { return __ws_scaled_exp(__ws_rint(x), (x - __ws_rint(x)) * WS_LN2); }

// a * exponent + b * ln(fraction), of the parts of x.
WS_FUNCTION double __ws_scaled_log(double x, double a, double b) {
  int exponent;
  double fraction = __ws_near_one(x, &exponent), s = (fraction - 1) / (fraction + 1);
  WS_SERIES(sum, 1.0 / 23, 11, WS_FMA(s * s, sum, 1.0 / (2 * k - 1)));
  return x == 0 ? -WS_INF : x < 0 ? __builtin_nan("") : x == WS_INF ? x : WS_FMA(a, exponent, 2 * b * s * sum);
}

WS_FUNCTION double __ws_log(double x) { return __ws_scaled_log(x, WS_LN2, 1); }
WS_FUNCTION double __ws_log2(double x) { return __ws_scaled_log(x, 1, 1 / WS_LN2); }
WS_FUNCTION double __ws_log10(double x) { return __ws_scaled_log(x, WS_LN2 / WS_LN10, 1 / WS_LN10); }
WS_FUNCTION double __ws_rsqrt(double x) { return 1 / __ws_sqrt(x); }

// This is only declared, so that a call is an error and not a silent loss of precision.
WS_DEVICE __attribute__((overloadable)) double __ws_erf(double x) __asm__("erf_of_double");
#endif

WS_FUNCTION WS_REAL __ws_expm1(WS_REAL x) { return WS_ABS(x) < WS_C(0.5) ? __ws_small_expm1(x) : __ws_exp(x) - 1; }

WS_FUNCTION WS_REAL __ws_log1p(WS_REAL x) {
  WS_REAL sum = 1 + x;
  // The quotient makes up for the rounding of the sum.
  return sum == 1 || x == WS_INF ? x : __ws_log(sum) * (x / (sum - 1));
}

WS_FUNCTION WS_REAL __ws_pow(WS_REAL x, WS_REAL y) {
  int exponent;
  WS_REAL logarithm = __ws_log2(__ws_near_one(WS_ABS(x), &exponent)), estimate = y * (exponent + logarithm);
  // The whole part of the power is taken out before anything is rounded.
  WS_REAL whole = __ws_rint(estimate), rest = WS_FMA(y, logarithm, WS_FMA(y, exponent, -whole));
  WS_REAL magnitude = WS_ABS(estimate) < 2000 ? WS_BUILTIN(ldexp)(__ws_exp2(rest), (int)whole) : __ws_exp2(estimate);
  bool is_whole = __ws_trunc(y) == y, is_odd = is_whole && __ws_trunc(y / 2) != y / 2;
  if (y == 0 || x == 1 || (x == -1 && WS_ABS(y) == WS_INF)) return 1;
  return x < 0 && x > -WS_INF && !is_whole ? WS_BUILTIN(nan)("") : is_odd ? __ws_copysign(magnitude, x) : magnitude;
}

#if !WS_IS_FLOAT
WS_FUNCTION double __ws_exp10(double x) { return __ws_pow(10.0, x); }
#endif

WS_FUNCTION WS_REAL __ws_cbrt(WS_REAL x) {
  WS_REAL root = __ws_exp2(__ws_log2(WS_ABS(x)) * WS_C(1.0 / 3));
  return __ws_copysign(root == 0 || root == WS_INF ? root : root + (WS_ABS(x) / (root * root) - root) * WS_C(1.0 / 3), x);
}

WS_FUNCTION WS_REAL __ws_hypot(WS_REAL x, WS_REAL y) {
  WS_REAL large = __ws_fmax(WS_ABS(x), WS_ABS(y)), ratio = __ws_fmin(WS_ABS(x), WS_ABS(y)) / large;
  return large == WS_INF ? large : large == 0 || x != x || y != y ? WS_ABS(x + y) : large * __ws_sqrt(WS_FMA(ratio, ratio, 1));
}

// sin(x + quarters * pi/2). Beyond 2^50 the angle cannot be reduced here, and the result is NaN.
WS_FUNCTION WS_REAL __ws_turned_sin(WS_REAL x, int quarters) {
  WS_REAL n = __ws_rint(x * WS_C(2 / WS_PI)), r = WS_FMA(-n, WS_C(WS_PI / 2), x);
  r = WS_FMA(-n, WS_PICK(WS_PI / 2 - (float)(WS_PI / 2), 6.123233995736766e-17), r);
  r = WS_FMA(-n, WS_PICK(-1.7151245e-15, -1.4973849048591698e-33), r);
  if (WS_ABS(x) > 1 << 16) {
    double many = __builtin_rint(x * (2 / WS_PI));
    r = __builtin_fma(-many, 6.123233995736766e-17, __builtin_fma(-many, WS_PI / 2, x));
    n = many - 4 * __builtin_floor(many / 4);
  }
  WS_SERIES(sine, 1, WS_TERMS(4, 8), WS_FMA(r * r * WS_C(-1.0 / (2 * k * (2 * k + 1))), sine, 1));
  WS_SERIES(cosine, 1, WS_TERMS(5, 9), WS_FMA(r * r * WS_C(-1.0 / (2 * k * (2 * k - 1))), cosine, 1));
  if (!(WS_ABS(x) < WS_C(0x1p50))) return WS_BUILTIN(nan)("");
  int quadrant = (int)n + quarters;
  WS_REAL value = quadrant & 1 ? cosine : r * sine;
  return quadrant & 2 ? -value : value;
}

WS_FUNCTION WS_REAL __ws_sin(WS_REAL x) { return x == 0 ? x : __ws_turned_sin(x, 0); }
WS_FUNCTION WS_REAL __ws_cos(WS_REAL x) { return __ws_turned_sin(x, 1); }
WS_FUNCTION WS_REAL __ws_tan(WS_REAL x) { return __ws_sin(x) / __ws_cos(x); }

WS_FUNCTION WS_REAL __ws_atan2(WS_REAL y, WS_REAL x) {
  WS_REAL small = __ws_fmin(WS_ABS(x), WS_ABS(y)), large = __ws_fmax(WS_ABS(x), WS_ABS(y));
  WS_REAL ratio = large == 0 ? 0 : small == large ? 1 : small / large;
  WS_REAL t = ratio > WS_C(0.4142) ? (ratio - 1) / (ratio + 1) : ratio;
  WS_SERIES(sum, 0, WS_TERMS(10, 21), WS_FMA(-t * t, sum, WS_C(1.0 / (2 * k - 1))));
  WS_REAL angle = WS_FMA(t, sum, ratio > WS_C(0.4142) ? WS_C(WS_PI / 4) : 0);
  angle = WS_ABS(y) > WS_ABS(x) ? WS_C(WS_PI / 2) - angle : angle;
  return x != x || y != y ? x + y : __ws_copysign(__builtin_signbit(x) ? WS_C(WS_PI) - angle : angle, y);
}

WS_FUNCTION WS_REAL __ws_atan(WS_REAL x) { return __ws_atan2(x, WS_C(1)); }
WS_FUNCTION WS_REAL __ws_asin(WS_REAL x) { return __ws_atan2(x, __ws_sqrt((1 - x) * (1 + x))); }
WS_FUNCTION WS_REAL __ws_acos(WS_REAL x) { return __ws_atan2(__ws_sqrt((1 - x) * (1 + x)), x); }

WS_FUNCTION WS_REAL __ws_cosh(WS_REAL x) {
  // The square does not overflow before the result does.
  WS_REAL root = __ws_exp(WS_ABS(x) / 2);
  return WS_FMA(root / 2, root, WS_C(0.5) / (root * root));
}

WS_FUNCTION WS_REAL __ws_sinh(WS_REAL x) {
  WS_REAL t = __ws_expm1(WS_ABS(x));
  return __ws_copysign(WS_ABS(x) > 20 ? __ws_cosh(x) : (t + t / (t + 1)) / 2, x);
}

WS_FUNCTION WS_REAL __ws_tanh(WS_REAL x) {
  WS_REAL t = __ws_expm1(2 * WS_ABS(x));
  return __ws_copysign(WS_ABS(x) > 20 ? 1 : t / (t + 2), x);
}

#undef WS_REAL
#undef WS_PICK
#undef WS_TERMS
#undef WS_BUILTIN
#undef WS_IS_FLOAT
