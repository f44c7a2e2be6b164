// OpenCL's built-in functions, as far as ordinary kernels use them. This stands in for ROCm's device libraries.
//
// Clang itself declares the types, the constants and the `as_` casts. It also declares any built-in function that is
// not defined here, and a call of such a one is reported as missing.

#pragma clang system_header
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define WS_DEVICE
#define WS_GLOBAL global
#define WS_CONSTANT constant
#include "common.h"

// From clang 19 on, a fence can be for one address space.
#if __clang_major__ >= 19
#define WS_ONLY_LDS , "local"
#else
#define WS_ONLY_LDS
#endif

// Ids and barriers

WS_FUNCTION size_t get_local_id(uint axis) { return axis < 3 ? __ws_local_id(axis) : 0; }
WS_FUNCTION size_t get_group_id(uint axis) { return axis < 3 ? __ws_group_id(axis) : 0; }
WS_FUNCTION size_t get_local_size(uint axis) { return axis < 3 ? __ws_local_size(axis) : 1; }
WS_FUNCTION size_t get_num_groups(uint axis) { return axis < 3 ? __ws_groups(axis) : 1; }
WS_FUNCTION size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
WS_FUNCTION size_t get_global_offset(uint axis) { return 0; }
WS_FUNCTION size_t get_global_id(uint axis) { return (uint)(get_group_id(axis) * get_local_size(axis) + get_local_id(axis)); }
WS_FUNCTION size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}
WS_FUNCTION size_t get_global_linear_id(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}
WS_FUNCTION uint get_work_dim(void) { return WS_HIDDEN(ushort, 32); }
WS_FUNCTION uint get_max_sub_group_size(void) { return WS_WAVE_SIZE; }
WS_FUNCTION uint get_sub_group_local_id(void) { return __ws_lane(); }
WS_FUNCTION uint get_sub_group_id(void) { return get_local_linear_id() / WS_WAVE_SIZE; }
WS_FUNCTION uint __ws_work_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
WS_FUNCTION uint get_num_sub_groups(void) { return (__ws_work_items() + WS_WAVE_SIZE - 1) / WS_WAVE_SIZE; }
WS_FUNCTION uint get_sub_group_size(void) {
  return __builtin_elementwise_min(__ws_work_items() - get_sub_group_id() * WS_WAVE_SIZE, (uint)WS_WAVE_SIZE);
}

WS_FUNCTION void barrier(cl_mem_fence_flags flags) {
  if (flags != CLK_LOCAL_MEM_FENCE) {
    __ws_barrier();
    return;
  }
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup" WS_ONLY_LDS);
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup" WS_ONLY_LDS);
}
WS_FUNCTION void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }
WS_FUNCTION void mem_fence(cl_mem_fence_flags flags) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup"); }

// Atomics

#define WS_ATOMIC(name, T, space, operation)                                                                   \
  WS_FUNCTION T name(volatile space T *address, T value) {                                                     \
    return __scoped_atomic_##operation((space T *)address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);    \
  }
#define WS_ATOMICS_IN(prefix, T, space)                                                                        \
  WS_ATOMIC(prefix##add, T, space, fetch_add) WS_ATOMIC(prefix##sub, T, space, fetch_sub)                      \
  WS_ATOMIC(prefix##min, T, space, fetch_min) WS_ATOMIC(prefix##max, T, space, fetch_max)                      \
  WS_ATOMIC(prefix##and, T, space, fetch_and) WS_ATOMIC(prefix##or, T, space, fetch_or)                        \
  WS_ATOMIC(prefix##xor, T, space, fetch_xor) WS_ATOMIC(prefix##xchg, T, space, exchange_n)                    \
  WS_FUNCTION T prefix##inc(volatile space T *address) { return prefix##add(address, (T)1); }                  \
  WS_FUNCTION T prefix##dec(volatile space T *address) { return prefix##sub(address, (T)1); }                  \
  WS_FUNCTION T prefix##cmpxchg(volatile space T *address, T expected, T value) {                              \
    __scoped_atomic_compare_exchange_n((space T *)address, &expected, value, false, __ATOMIC_RELAXED,          \
                                       __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);                               \
    return expected;                                                                                           \
  }
#define WS_ATOMICS(prefix, T) WS_ATOMICS_IN(prefix, T, global) WS_ATOMICS_IN(prefix, T, local)
WS_ATOMICS(atomic_, int) WS_ATOMICS(atomic_, uint)
WS_ATOMICS(atom_, int) WS_ATOMICS(atom_, uint) WS_ATOMICS(atom_, long) WS_ATOMICS(atom_, ulong)

#if __OPENCL_C_VERSION__ >= 200
#define WS_ORDERED(name, T)                                                                                     \
  WS_FUNCTION T atomic_##name##_explicit(volatile atomic_##T *at, T value, memory_order order, memory_scope scope) { \
    return __opencl_atomic_##name(at, value, order, scope);                                                     \
  }                                                                                                             \
  WS_FUNCTION T atomic_##name##_explicit(volatile atomic_##T *at, T value, memory_order order) {                \
    return atomic_##name##_explicit(at, value, order, memory_scope_device);                                     \
  }                                                                                                             \
  WS_FUNCTION T atomic_##name(volatile atomic_##T *at, T value) { return atomic_##name##_explicit(at, value, memory_order_seq_cst); }
#define WS_ORDERED_ATOMICS(T)                                                                                   \
  WS_ORDERED(fetch_add, T) WS_ORDERED(fetch_sub, T) WS_ORDERED(fetch_min, T) WS_ORDERED(fetch_max, T)           \
  WS_ORDERED(fetch_and, T) WS_ORDERED(fetch_or, T) WS_ORDERED(fetch_xor, T) WS_ORDERED(exchange, T)             \
  WS_FUNCTION T atomic_load_explicit(volatile atomic_##T *at, memory_order order, memory_scope scope) {         \
    return __opencl_atomic_load(at, order, scope);                                                              \
  }                                                                                                             \
  WS_FUNCTION void atomic_store_explicit(volatile atomic_##T *at, T value, memory_order order, memory_scope scope) { \
    __opencl_atomic_store(at, value, order, scope);                                                             \
  }                                                                                                             \
  WS_FUNCTION T atomic_load(volatile atomic_##T *at) { return atomic_load_explicit(at, memory_order_seq_cst, memory_scope_device); } \
  WS_FUNCTION void atomic_store(volatile atomic_##T *at, T value) { atomic_store_explicit(at, value, memory_order_seq_cst, memory_scope_device); }
WS_ORDERED_ATOMICS(int) WS_ORDERED_ATOMICS(uint)
#endif

// Each of these applies a macro to a name, an element type and a width, for each width or type.

#define WS_WIDTHS(f, name, T) f(name, T, 2) f(name, T, 3) f(name, T, 4) f(name, T, 8) f(name, T, 16)
#define WS_FLOATS(f, name) f(name, half) f(name, float) f(name, double)
#define WS_INTEGERS(f, name) \
  f(name, char) f(name, uchar) f(name, short) f(name, ushort) f(name, int) f(name, uint) f(name, long) f(name, ulong)
#define WS_EACH_ELEMENT(T, n, value)                           \
  T##n result;                                                 \
  _Pragma("unroll") for (int i = 0; i < n; i++) result[i] = value; \
  return result;

// These make a function on vectors of one on scalars. The later arguments may also be scalars.
#define WS_MAP1(name, T, n) WS_FUNCTION T##n name(T##n x) { WS_EACH_ELEMENT(T, n, name(x[i])) }
#define WS_MAP2(name, T, n)                                                             \
  WS_FUNCTION T##n name(T##n x, T##n y) { WS_EACH_ELEMENT(T, n, name(x[i], y[i])) }     \
  WS_FUNCTION T##n name(T##n x, T y) { return name(x, (T##n)y); }
#define WS_MAP3(name, T, n) WS_FUNCTION T##n name(T##n x, T##n y, T##n z) { WS_EACH_ELEMENT(T, n, name(x[i], y[i], z[i])) }
#define WS_DEFINE1(name, T, value) WS_FUNCTION T name(T x) { return value; } WS_WIDTHS(WS_MAP1, name, T)
#define WS_DEFINE2(name, T, value) WS_FUNCTION T name(T x, T y) { return value; } WS_WIDTHS(WS_MAP2, name, T)
#define WS_DEFINE3(name, T, value) WS_FUNCTION T name(T x, T y, T z) { return value; } WS_WIDTHS(WS_MAP3, name, T)

// Maths

#define WS_UNARY_NAMES(name) \
  WS_DEFINE1(name, float, __ws_##name(x)) WS_DEFINE1(name, double, __ws_##name(x)) WS_DEFINE1(name, half, __ws_##name((float)x))
#define WS_BINARY_NAMES(name)                                                               \
  WS_DEFINE2(name, float, __ws_##name(x, y)) WS_DEFINE2(name, double, __ws_##name(x, y))    \
  WS_DEFINE2(name, half, __ws_##name((float)x, (float)y))
WS_EACH_UNARY(WS_UNARY_NAMES)
WS_EACH_BINARY(WS_BINARY_NAMES)

#define WS_NATIVE(name, value) WS_DEFINE1(native_##name, float, value) WS_DEFINE1(half_##name, float, value)
WS_NATIVE(exp, __builtin_amdgcn_exp2f(x * M_LOG2E_F)) WS_NATIVE(exp2, __builtin_amdgcn_exp2f(x))
WS_NATIVE(log, __builtin_amdgcn_logf(x) * M_LN2_F) WS_NATIVE(log2, __builtin_amdgcn_logf(x))
WS_NATIVE(sqrt, __builtin_amdgcn_sqrtf(x)) WS_NATIVE(rsqrt, __builtin_amdgcn_rsqf(x)) WS_NATIVE(recip, __builtin_amdgcn_rcpf(x))
WS_NATIVE(sin, __builtin_sinf(x)) WS_NATIVE(cos, __builtin_cosf(x))
WS_DEFINE2(native_divide, float, x * native_recip(y))
WS_DEFINE2(native_powr, float, native_exp2(y * native_log2(x)))

#define WS_GEOMETRY(unused, T, n)                                                        \
  WS_FUNCTION T dot(T##n x, T##n y) {                                                    \
    T sum = x[0] * y[0];                                                                 \
    _Pragma("unroll") for (int i = 1; i < n; i++) sum = fma(x[i], y[i], sum);            \
    return sum;                                                                          \
  }                                                                                      \
  WS_FUNCTION T length(T##n x) { return sqrt(dot(x, x)); }                               \
  WS_FUNCTION T distance(T##n x, T##n y) { return length(x - y); }                       \
  WS_FUNCTION T##n normalize(T##n x) { return dot(x, x) == 0 ? x : x * rsqrt(dot(x, x)); } \
  WS_FUNCTION T##n mix(T##n x, T##n y, T share) { return mix(x, y, (T##n)share); }
#define WS_OF_FLOATS(unused, T)                                                                   \
  WS_DEFINE3(fma, T, __builtin_elementwise_fma(x, y, z)) WS_DEFINE3(mad, T, fma(x, y, z))         \
  WS_DEFINE3(mix, T, fma(y - x, z, x)) WS_DEFINE2(powr, T, pow(x, y)) WS_DEFINE2(step, T, y < x ? 0 : 1) \
  WS_DEFINE1(sign, T, x > 0 ? 1 : x < 0 ? -1 : x == x ? x : 0) WS_WIDTHS(WS_GEOMETRY, , T)        \
  WS_FUNCTION T pown(T x, int n) { return pow(x, (T)n); }                                         \
  WS_FUNCTION T##3 cross(T##3 x, T##3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; }                \
  WS_FUNCTION T##4 cross(T##4 x, T##4 y) { return (T##4)(cross(x.xyz, y.xyz), 0); }               \
  WS_FUNCTION T smoothstep(T low, T high, T x) {                                                  \
    T share = fmin(fmax((x - low) / (high - low), (T)0), (T)1);                                   \
    return share * share * (3 - 2 * share);                                                       \
  }                                                                                               \
  WS_FUNCTION int isnan(T x) { return __builtin_isnan(x); }                                       \
  WS_FUNCTION int isinf(T x) { return __builtin_isinf(x); }                                       \
  WS_FUNCTION int isfinite(T x) { return __builtin_isfinite(x); }
WS_FLOATS(WS_OF_FLOATS, )

// Integers

#define WS_BITS(T) (8 * (int)sizeof(T))
#define WS_UNSIGNED(T, x) ((ulong)(x) & ~0ul >> (64 - WS_BITS(T)))
#define WS_ABS(unused, T, n) WS_FUNCTION u##T##n abs(T##n x) { return as_u##T##n((T##n)__builtin_elementwise_abs(x)); }
#define WS_OF_SIGNED(T) WS_ABS(, T, ) WS_WIDTHS(WS_ABS, , T) WS_DEFINE1(abs, u##T, x)
#define WS_OF_INTEGERS(unused, T)                                                                               \
  WS_DEFINE1(popcount, T, __builtin_popcountl(WS_UNSIGNED(T, x)))                                               \
  WS_DEFINE1(clz, T, x ? __builtin_clzl(WS_UNSIGNED(T, x)) - 64 + WS_BITS(T) : WS_BITS(T))                      \
  WS_DEFINE2(rotate, T, WS_UNSIGNED(T, x) << (y & WS_BITS(T) - 1) | WS_UNSIGNED(T, x) >> (-y & WS_BITS(T) - 1)) \
  WS_DEFINE2(add_sat, T, __builtin_elementwise_add_sat((T##2)x, (T##2)y).x)                                     \
  WS_DEFINE2(sub_sat, T, __builtin_elementwise_sub_sat((T##2)x, (T##2)y).x)                                     \
  WS_DEFINE3(bitselect, T, x & ~z | y & z)
WS_OF_SIGNED(char) WS_OF_SIGNED(short) WS_OF_SIGNED(int) WS_OF_SIGNED(long)
WS_INTEGERS(WS_OF_INTEGERS, )
WS_DEFINE2(mul24, int, (uint)(x << 8 >> 8) * (y << 8 >> 8)) WS_DEFINE2(mul24, uint, (x & 0xffffff) * (y & 0xffffff))
WS_DEFINE3(mad24, int, mul24(x, y) + z) WS_DEFINE3(mad24, uint, mul24(x, y) + z)
WS_DEFINE2(mul_hi, int, (long)x * y >> 32) WS_DEFINE2(mul_hi, uint, (ulong)x * y >> 32)

#define WS_ANY_AND_ALL(unused, T, n)                                          \
  WS_FUNCTION int any(T##n x) { return __builtin_reduce_or(x) < 0; }          \
  WS_FUNCTION int all(T##n x) { return __builtin_reduce_and(x) < 0; }
WS_WIDTHS(WS_ANY_AND_ALL, , int) WS_WIDTHS(WS_ANY_AND_ALL, , long)

// Every type

#define WS_LOAD(space, T, n) \
  WS_FUNCTION T##n vload##n(size_t index, const space T *from) { WS_EACH_ELEMENT(T, n, from[n * index + i]) }
#define WS_STORE(space, T, n)                                                       \
  WS_FUNCTION void vstore##n(T##n value, size_t index, space T *to) {               \
    _Pragma("unroll") for (int i = 0; i < n; i++) to[n * index + i] = value[i];     \
  }
#define WS_OF_VECTORS(unused, T, n)                                                                 \
  WS_FUNCTION T##n clamp(T##n x, T low, T high) { return clamp(x, (T##n)low, (T##n)high); }         \
  WS_LOAD(global, T, n) WS_LOAD(local, T, n) WS_LOAD(private, T, n) WS_LOAD(constant, T, n)         \
  WS_STORE(global, T, n) WS_STORE(local, T, n) WS_STORE(private, T, n)
#define WS_OF_ALL(unused, T)                                                                                  \
  WS_DEFINE2(min, T, __builtin_elementwise_min(x, y)) WS_DEFINE2(max, T, __builtin_elementwise_max(x, y))     \
  WS_DEFINE3(clamp, T, min(max(x, y), z)) WS_WIDTHS(WS_OF_VECTORS, , T)
WS_FLOATS(WS_OF_ALL, ) WS_INTEGERS(WS_OF_ALL, )

WS_FUNCTION float vload_half(size_t index, const global half *from) { return from[index]; }
WS_FUNCTION void vstore_half(float value, size_t index, global half *to) { to[index] = value; }

// A conditional on vectors selects by the top bit of each element, as `select` does.
#define WS_SELECT(Mask, T, n)                                                                         \
  WS_FUNCTION T##n select(T##n if_false, T##n if_true, Mask##n mask) { return mask ? if_true : if_false; } \
  WS_FUNCTION T##n select(T##n if_false, T##n if_true, u##Mask##n mask) { return mask ? if_true : if_false; }
#define WS_SELECTS(Mask, T) WS_SELECT(Mask, T, ) WS_WIDTHS(WS_SELECT, Mask, T)
WS_SELECTS(int, int) WS_SELECTS(int, uint) WS_SELECTS(int, float) WS_SELECTS(long, long) WS_SELECTS(long, ulong) WS_SELECTS(long, double)

#define WS_CONVERT(From, To, n) WS_FUNCTION To##n convert_##To##n(From##n x) { return __builtin_convertvector(x, To##n); }
#define WS_CONVERSIONS(To, From) WS_FUNCTION To convert_##To(From x) { return x; } WS_WIDTHS(WS_CONVERT, From, To)
#define WS_CONVERSIONS_TO(To) WS_FLOATS(WS_CONVERSIONS, To) WS_INTEGERS(WS_CONVERSIONS, To)
WS_CONVERSIONS_TO(char) WS_CONVERSIONS_TO(uchar) WS_CONVERSIONS_TO(short) WS_CONVERSIONS_TO(ushort) WS_CONVERSIONS_TO(int)
WS_CONVERSIONS_TO(uint) WS_CONVERSIONS_TO(long) WS_CONVERSIONS_TO(ulong) WS_CONVERSIONS_TO(half) WS_CONVERSIONS_TO(float)
WS_CONVERSIONS_TO(double)

// Conversions that saturate or round to the nearest, from 32 bits to integers of no more.
#define WS_MAP_TO(name, To, From, n) WS_FUNCTION To##n convert_##To##n##name(From##n x) { WS_EACH_ELEMENT(To, n, convert_##To##name(x[i])) }
#define WS_CONVERT_AS(name, To, From, value)                                                  \
  WS_FUNCTION To convert_##To##name(From x) { return value; }                                 \
  WS_MAP_TO(name, To, From, 2) WS_MAP_TO(name, To, From, 3) WS_MAP_TO(name, To, From, 4)      \
  WS_MAP_TO(name, To, From, 8) WS_MAP_TO(name, To, From, 16)
#define WS_SATURATING(To, low, high)                                                          \
  WS_CONVERT_AS(_sat, To, int, clamp((long)x, (long)low, (long)high))                         \
  WS_CONVERT_AS(_sat, To, uint, min((long)x, (long)high))                                     \
  WS_CONVERT_AS(_sat, To, float, x != x ? 0 : x <= low ? low : x >= (float)high ? high : (To)x) \
  WS_CONVERT_AS(_rte, To, float, rint(x)) WS_CONVERT_AS(_sat_rte, To, float, convert_##To##_sat(rint(x)))
WS_SATURATING(char, CHAR_MIN, CHAR_MAX) WS_SATURATING(uchar, 0, UCHAR_MAX) WS_SATURATING(short, SHRT_MIN, SHRT_MAX)
WS_SATURATING(ushort, 0, USHRT_MAX) WS_SATURATING(int, INT_MIN, INT_MAX) WS_SATURATING(uint, 0, UINT_MAX)

// Across lanes

#define WS_REDUCE(name, T, combined)                                          \
  WS_FUNCTION T sub_group_reduce_##name(T x) {                                \
    _Pragma("unroll") for (uint step = 1; step < WS_WAVE_SIZE; step *= 2) {   \
      T y = sub_group_shuffle(x, __ws_lane() + step);                         \
      if (__ws_lane() + step < get_sub_group_size()) x = combined;            \
    }                                                                         \
    return sub_group_broadcast(x, 0);                                         \
  }
#define WS_OF_WORDS(T)                                                                                                  \
  WS_FUNCTION T sub_group_shuffle(T x, uint lane) { return as_##T(__builtin_amdgcn_ds_bpermute(4 * lane, as_int(x))); } \
  WS_FUNCTION T sub_group_shuffle_xor(T x, uint mask) { return sub_group_shuffle(x, __ws_lane() ^ mask); }              \
  WS_FUNCTION T sub_group_broadcast(T x, uint lane) { return as_##T(__builtin_amdgcn_readlane(as_int(x), lane)); }      \
  WS_REDUCE(add, T, x + y) WS_REDUCE(min, T, min(x, y)) WS_REDUCE(max, T, max(x, y))
WS_OF_WORDS(int) WS_OF_WORDS(uint) WS_OF_WORDS(float)
