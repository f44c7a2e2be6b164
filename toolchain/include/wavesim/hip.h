// The device side of HIP, as far as ordinary kernels use it. This stands in for ROCm's headers and device libraries.

#pragma once
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define WS_BOUNDS(threads, waves, ...) __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define __launch_bounds__(...) WS_BOUNDS(__VA_ARGS__, 1, )
#define __HIP_PLATFORM_AMD__ 1
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#define WS_DEVICE __device__
#define WS_GLOBAL __attribute__((address_space(1)))
#define WS_CONSTANT __attribute__((address_space(4)))
#define WS_ANYWHERE __host__ WS_INLINE
#include "common.h"

typedef __SIZE_TYPE__ size_t;
typedef unsigned int uint;

// Vectors

template <class T, unsigned count> struct HIP_vector_type;
template <class T> struct HIP_vector_type<T, 1> { T x; };
template <class T> struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> { T x, y; };
template <class T> struct HIP_vector_type<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> { T x, y, z, w; };

#define WS_VECTORS(name, T)                                                    \
  typedef HIP_vector_type<T, 1> name##1;                                       \
  typedef HIP_vector_type<T, 2> name##2;                                       \
  typedef HIP_vector_type<T, 3> name##3;                                       \
  typedef HIP_vector_type<T, 4> name##4;                                       \
  WS_ANYWHERE name##1 make_##name##1(T x) { return {x}; }                      \
  WS_ANYWHERE name##2 make_##name##2(T x, T y) { return {x, y}; }              \
  WS_ANYWHERE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }      \
  WS_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WS_VECTORS(char, char) WS_VECTORS(uchar, unsigned char) WS_VECTORS(short, short) WS_VECTORS(ushort, unsigned short)
WS_VECTORS(int, int) WS_VECTORS(uint, unsigned) WS_VECTORS(long, long) WS_VECTORS(ulong, unsigned long)
WS_VECTORS(longlong, long long) WS_VECTORS(ulonglong, unsigned long long) WS_VECTORS(float, float) WS_VECTORS(double, double)

// A parameter of this type takes no part in deducing T, so its argument may be converted.
template <class T> struct __ws_same { typedef T type; };
#define WS_SAME(T) typename __ws_same<T>::type

#define WS_VECTOR HIP_vector_type<T, count>
#define WS_ON_VECTORS template <class T, unsigned count> WS_ANYWHERE
#define WS_OPERATOR(op)                                                                                              \
  WS_ON_VECTORS WS_VECTOR operator op(WS_VECTOR a, WS_VECTOR b) {                                                    \
    a.x op## = b.x;                                                                                                  \
    if constexpr (count > 1) a.y op## = b.y;                                                                         \
    if constexpr (count > 2) a.z op## = b.z;                                                                         \
    if constexpr (count > 3) a.w op## = b.w;                                                                         \
    return a;                                                                                                        \
  }                                                                                                                  \
  WS_ON_VECTORS WS_VECTOR operator op(WS_VECTOR a, WS_SAME(T) b) { return a op __ws_splat<T, count>(b); }            \
  WS_ON_VECTORS WS_VECTOR operator op(WS_SAME(T) a, WS_VECTOR b) { return __ws_splat<T, count>(a) op b; }            \
  WS_ON_VECTORS WS_VECTOR &operator op##=(WS_VECTOR &a, WS_VECTOR b) { return a = a op b; }                          \
  WS_ON_VECTORS WS_VECTOR &operator op##=(WS_VECTOR &a, WS_SAME(T) b) { return a = a op b; }
WS_ON_VECTORS WS_VECTOR __ws_splat(T value) {
  T all[] = {value, value, value, value};
  WS_VECTOR vector;
  __builtin_memcpy(&vector, all, sizeof vector);
  return vector;
}
WS_OPERATOR(+) WS_OPERATOR(-) WS_OPERATOR(*) WS_OPERATOR(/)

// Ids

struct dim3 {
  unsigned x, y, z;
  constexpr WS_ANYWHERE dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

#define WS_ID(name, read)                                               \
  struct __ws_##name {                                                  \
    static WS_INLINE unsigned along_x() { return read(0); }             \
    static WS_INLINE unsigned along_y() { return read(1); }             \
    static WS_INLINE unsigned along_z() { return read(2); }             \
    __declspec(property(get = along_x)) unsigned x;                     \
    __declspec(property(get = along_y)) unsigned y;                     \
    __declspec(property(get = along_z)) unsigned z;                     \
    WS_INLINE operator dim3() const { return {read(0), read(1), read(2)}; } \
  };                                                                    \
  static constexpr __device__ __ws_##name name{};
WS_ID(threadIdx, __ws_local_id) WS_ID(blockIdx, __ws_group_id) WS_ID(blockDim, __ws_local_size) WS_ID(gridDim, __ws_groups)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

static constexpr int warpSize = WS_WAVE_SIZE;
WS_INLINE unsigned __lane_id() { return __ws_lane(); }
WS_INLINE long long clock64() { return __builtin_readcyclecounter(); }

// Barriers and atomics

WS_INLINE void __syncthreads() { __ws_barrier(); }
WS_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
WS_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
WS_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
WS_INLINE void __syncwarp(unsigned long long = ~0ull) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#define WS_ATOMIC(name, operation)                                                                \
  template <class T> WS_INLINE T name(T *address, WS_SAME(T) value) {                             \
    return __hip_atomic_##operation(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
  }
WS_ATOMIC(atomicAdd, fetch_add) WS_ATOMIC(atomicMin, fetch_min) WS_ATOMIC(atomicMax, fetch_max) WS_ATOMIC(atomicExch, exchange)
WS_ATOMIC(atomicAnd, fetch_and) WS_ATOMIC(atomicOr, fetch_or) WS_ATOMIC(atomicXor, fetch_xor) WS_ATOMIC(unsafeAtomicAdd, fetch_add)
template <class T> WS_INLINE T atomicSub(T *address, WS_SAME(T) value) { return atomicAdd(address, -value); }
template <class T> WS_INLINE T atomicCAS(T *address, WS_SAME(T) expected, WS_SAME(T) value) {
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  return expected;
}
WS_INLINE unsigned atomicInc(unsigned *at, unsigned last) { return __builtin_amdgcn_atomic_inc32(at, last, __ATOMIC_RELAXED, "agent"); }
WS_INLINE unsigned atomicDec(unsigned *at, unsigned last) { return __builtin_amdgcn_atomic_dec32(at, last, __ATOMIC_RELAXED, "agent"); }

WS_INLINE int __syncthreads_count(int predicate) {
  __shared__ int count;
  __syncthreads();
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) count = 0;
  __syncthreads();
  if (predicate) atomicAdd(&count, 1);
  __syncthreads();
  return count;
}
WS_INLINE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
WS_INLINE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

// Across lanes

template <class T> WS_INLINE T __ws_from_lane(T value, int lane) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words) word = __builtin_amdgcn_ds_bpermute(4 * lane, word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

// `source` is the lane to read, from the own `lane`, the `first` of its `width` lanes, and the argument `n`.
#define WS_SHUFFLE(name, source)                                                                           \
  template <class T> WS_INLINE T name(T value, int n, int width = warpSize) {                              \
    int lane = __ws_lane(), first = lane & -width;                                                         \
    return __ws_from_lane(value, source);                                                                  \
  }                                                                                                        \
  template <class T> WS_INLINE T name##_sync(unsigned long long, T value, int n, int width = warpSize) {   \
    return name(value, n, width);                                                                          \
  }
WS_SHUFFLE(__shfl, first + (n & (width - 1)))
WS_SHUFFLE(__shfl_up, lane - n < first ? lane : lane - n)
WS_SHUFFLE(__shfl_down, lane + n >= first + width ? lane : lane + n)
WS_SHUFFLE(__shfl_xor, (lane ^ n) >= first + width ? lane : lane ^ n)

WS_INLINE unsigned long long __ballot(int predicate) { return __builtin_amdgcn_ballot_w64(predicate); }
WS_INLINE unsigned long long __activemask() { return __ballot(1); }
WS_INLINE int __any(int predicate) { return __ballot(predicate) != 0; }
WS_INLINE int __all(int predicate) { return __ballot(!predicate) == 0; }
WS_INLINE unsigned long long __ballot_sync(unsigned long long mask, int predicate) { return __ballot(predicate) & mask; }
WS_INLINE int __any_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
WS_INLINE int __all_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

// Integers and bits

template <class A, class B> WS_ANYWHERE auto min(A a, B b) -> decltype(a + b) {
  return __builtin_elementwise_min(decltype(a + b)(a), decltype(a + b)(b));
}
template <class A, class B> WS_ANYWHERE auto max(A a, B b) -> decltype(a + b) {
  return __builtin_elementwise_max(decltype(a + b)(a), decltype(a + b)(b));
}
template <class T> WS_INLINE T __ldg(const T *address) { return *address; }
WS_INLINE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
WS_INLINE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
WS_INLINE int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
WS_INLINE int __clzll(unsigned long long x) { return x ? __builtin_clzll(x) : 64; }
WS_INLINE unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
WS_INLINE unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
WS_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
WS_INLINE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
WS_INLINE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
WS_INLINE int __mul24(int a, int b) { return (unsigned)(a << 8 >> 8) * (b << 8 >> 8); }
WS_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
#define WS_BITS(name, To, From) WS_ANYWHERE To name(From x) { return __builtin_bit_cast(To, x); }
WS_BITS(__float_as_int, int, float) WS_BITS(__float_as_uint, unsigned, float) WS_BITS(__double_as_longlong, long long, double)
WS_BITS(__int_as_float, float, int) WS_BITS(__uint_as_float, float, unsigned) WS_BITS(__longlong_as_double, double, long long)

// Maths. Each function is in `std` before <cmath> is read, which makes clang keep that file's own for the host.

#define WS_IF_INTEGER(T) class = char[__is_integral(T)]
#define WS_UNARY_NAMES(name)                                                                           \
  static WS_INLINE float name##f(float x) { return __ws_##name(x); }                                   \
  static WS_INLINE float name(float x) { return __ws_##name(x); }                                      \
  static WS_INLINE double name(double x) { return __ws_##name(x); }                                    \
  template <class T, WS_IF_INTEGER(T)> static WS_INLINE double name(T x) { return __ws_##name((double)x); } \
  namespace std { using ::name; }
#define WS_BINARY_NAMES(name)                                                                          \
  static WS_INLINE float name##f(float x, float y) { return __ws_##name(x, y); }                       \
  static WS_INLINE float name(float x, float y) { return __ws_##name(x, y); }                          \
  static WS_INLINE double name(double x, double y) { return __ws_##name(x, y); }                       \
  template <class A, class B> static WS_INLINE auto name(A x, B y) -> decltype(x + y + 0.0f) {         \
    return __ws_##name(decltype(x + y + 0.0f)(x), decltype(x + y + 0.0f)(y));                          \
  }                                                                                                    \
  namespace std { using ::name; }
#define WS_FOR_BOTH(Result, name, value)                    \
  static WS_INLINE Result(float) name(float x) { return value; } \
  static WS_INLINE Result(double) name(double x) { return value; } \
  namespace std { using ::name; }
#define WS_BOOL(T) bool
#define WS_ITSELF(T) T
WS_EACH_UNARY(WS_UNARY_NAMES)
WS_EACH_BINARY(WS_BINARY_NAMES)
static WS_INLINE int abs(int x) { return x < 0 ? -x : x; }
static WS_INLINE long abs(long x) { return x < 0 ? -x : x; }
static WS_INLINE long long abs(long long x) { return x < 0 ? -x : x; }
WS_FOR_BOTH(WS_ITSELF, abs, __ws_fabs(x))
WS_FOR_BOTH(WS_BOOL, isnan, __builtin_isnan(x))
WS_FOR_BOTH(WS_BOOL, isinf, __builtin_isinf(x))
WS_FOR_BOTH(WS_BOOL, isfinite, __builtin_isfinite(x))
WS_FOR_BOTH(WS_BOOL, signbit, __builtin_signbit(x))
static WS_INLINE float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
static WS_INLINE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
static WS_INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
static WS_INLINE float ldexpf(float x, int exponent) { return __builtin_ldexpf(x, exponent); }
static WS_INLINE float frexpf(float x, int *exponent) { return __builtin_frexpf(x, exponent); }
static WS_INLINE long lroundf(float x) { return __ws_round(x); }
static WS_INLINE long lrintf(float x) { return __ws_rint(x); }
static WS_INLINE float nearbyintf(float x) { return __ws_rint(x); }
static WS_INLINE void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }

// The fast forms are the chip's own approximations.
static WS_INLINE float __expf(float x) { return __builtin_amdgcn_exp2f(x * 1.442695041f); }
static WS_INLINE float __log2f(float x) { return __builtin_amdgcn_logf(x); }
static WS_INLINE float __logf(float x) { return __builtin_logf(x); }
static WS_INLINE float __exp10f(float x) { return __builtin_amdgcn_exp2f(x * 3.321928095f); }
static WS_INLINE float __log10f(float x) { return __builtin_log10f(x); }
static WS_INLINE float __powf(float x, float y) { return powf(x, y); }
static WS_INLINE float __sinf(float x) { return __builtin_sinf(x); }
static WS_INLINE float __cosf(float x) { return __builtin_cosf(x); }
static WS_INLINE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
WS_INLINE float __fdividef(float x, float y) { return x / y; }
WS_INLINE float __frcp_rn(float x) { return 1 / x; }
WS_INLINE float __fsqrt_rn(float x) { return sqrtf(x); }
WS_INLINE float __frsqrt_rn(float x) { return __builtin_amdgcn_rsqf(x); }
WS_INLINE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
WS_INLINE float __fadd_rn(float x, float y) { return x + y; }
WS_INLINE float __fsub_rn(float x, float y) { return x - y; }
WS_INLINE float __fmul_rn(float x, float y) { return x * y; }
WS_INLINE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
WS_INLINE float __fdiv_rn(float x, float y) { return x / y; }

#define WS_ROUNDED(name, T, mode, round) \
  WS_INLINE T __float2##name##_##mode(float x) { return round(x); } WS_INLINE T __double2##name##_##mode(double x) { return round(x); }
#define WS_TO_AND_FROM(name, T)                                                          \
  WS_ROUNDED(name, T, rn, __ws_rint) WS_ROUNDED(name, T, rz, __ws_trunc)                 \
  WS_ROUNDED(name, T, rd, __ws_floor) WS_ROUNDED(name, T, ru, __ws_ceil)                 \
  WS_INLINE float __##name##2float_rn(T x) { return x; } WS_INLINE double __##name##2double_rn(T x) { return x; }
WS_TO_AND_FROM(int, int) WS_TO_AND_FROM(uint, unsigned) WS_TO_AND_FROM(ll, long long) WS_TO_AND_FROM(ull, unsigned long long)
WS_INLINE float __double2float_rn(double x) { return x; }

// The C library

extern "C" __device__ int printf(const char *format, ...);
static WS_INLINE void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
static WS_INLINE void *memset(void *to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
WS_INLINE void *operator new(size_t, void *place) noexcept { return place; }
static WS_INLINE __attribute__((noreturn)) void abort() { __builtin_trap(); }

// glibc's assert calls the first of these, and that of macOS the second.
static WS_INLINE __attribute__((noreturn)) void __assert_fail(const char *what, const char *file, unsigned line, const char *function) {
  printf("%s:%u: %s: Device-side assertion `%s' failed.\n", file, line, function, what);
  __builtin_trap();
}
static WS_INLINE __attribute__((noreturn)) void __assert_rtn(const char *function, const char *file, int line, const char *what) {
  __assert_fail(what, file, line, function);
}
