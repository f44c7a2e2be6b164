// HIP's 16-bit floats. ROCm wraps them in classes; here they are the compiler's own types.

#pragma once
#include <wavesim/hip.h>

typedef _Float16 __half, half;
typedef __bf16 __hip_bfloat16, hip_bfloat16;
typedef HIP_vector_type<__half, 2> __half2, half2;
typedef HIP_vector_type<__hip_bfloat16, 2> __hip_bfloat162;

#define WS_CONVERSIONS(name, One, Two)                                                   \
  WS_ANYWHERE One __float2##name(float x) { return x; }                                  \
  WS_ANYWHERE One __float2##name##_rn(float x) { return x; }                             \
  WS_ANYWHERE float __##name##2float(One x) { return x; }                                \
  WS_ANYWHERE Two make_##name##2(One low, One high) { return {low, high}; }              \
  WS_ANYWHERE Two __halves2##name##2(One low, One high) { return {low, high}; }          \
  WS_ANYWHERE Two __##name##2##name##2(One x) { return {x, x}; }                         \
  WS_ANYWHERE Two __float2##name##2_rn(float x) { return {(One)x, (One)x}; }             \
  WS_ANYWHERE Two __floats2##name##2_rn(float x, float y) { return {(One)x, (One)y}; }   \
  WS_ANYWHERE Two __float22##name##2_rn(float2 x) { return {(One)x.x, (One)x.y}; }       \
  WS_ANYWHERE float2 __##name##22float2(Two x) { return {(float)x.x, (float)x.y}; }      \
  WS_ANYWHERE One __low2##name(Two x) { return x.x; }                                    \
  WS_ANYWHERE One __high2##name(Two x) { return x.y; }                                   \
  WS_ANYWHERE float __low2float(Two x) { return x.x; }                                   \
  WS_ANYWHERE float __high2float(Two x) { return x.y; }                                  \
  WS_BITS(__##name##_as_ushort, unsigned short, One) WS_BITS(__ushort_as_##name, One, unsigned short)
WS_CONVERSIONS(half, __half, __half2)
WS_CONVERSIONS(bfloat16, __hip_bfloat16, __hip_bfloat162)
WS_ANYWHERE __half __int2half_rn(int x) { return x; }

#define WS_HALF_BINARY(name, value)                                                                  \
  template <class Half> WS_INLINE Half name(Half a, WS_SAME(Half) b) { return value; }                           \
  template <class Half> WS_INLINE Half name##2(Half a, Half b) { return {name(a.x, b.x), name(a.y, b.y)}; }
WS_HALF_BINARY(__hadd, a + b) WS_HALF_BINARY(__hsub, a - b) WS_HALF_BINARY(__hmul, a * b) WS_HALF_BINARY(__hdiv, a / b)
WS_HALF_BINARY(__hmax, fmaxf(a, b)) WS_HALF_BINARY(__hmin, fminf(a, b))

#define WS_HALF_TEST(name, op) template <class Half> WS_INLINE bool name(Half a, WS_SAME(Half) b) { return a op b; }
WS_HALF_TEST(__heq, ==) WS_HALF_TEST(__hlt, <) WS_HALF_TEST(__hle, <=) WS_HALF_TEST(__hgt, >) WS_HALF_TEST(__hge, >=)

#define WS_HALF_UNARY(name, value) template <class Half> WS_INLINE Half name(Half x) { return value; }
WS_HALF_UNARY(__hneg, -x) WS_HALF_UNARY(__habs, fabsf(x)) WS_HALF_UNARY(hexp, expf(x)) WS_HALF_UNARY(hlog, logf(x))
WS_HALF_UNARY(hsqrt, sqrtf(x)) WS_HALF_UNARY(hrsqrt, rsqrtf(x)) WS_HALF_UNARY(hrcp, 1 / (float)x)

template <class Half> WS_INLINE Half __hfma(Half a, WS_SAME(Half) b, WS_SAME(Half) c) { return __builtin_elementwise_fma(a, b, c); }
template <class Half> WS_INLINE Half __hfma2(Half a, Half b, Half c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
