// What generated kernels are built from. It compiles as HIP and as C++ for the host, with -fwrapv and
// -ffp-contract=off. Each function closes a gap through which the two could differ and both be right.

#ifdef __HIP__
#define FN __attribute__((device, always_inline)) inline
#else
#define FN inline
#endif

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using f16x2 = f16 __attribute__((ext_vector_type(2)));

enum { THREADS = 64, TABLE = 128 };

template <class T> constexpr int BITS = 8 * sizeof(T);

// The sign and payload of a NaN are not defined.
template <class T> FN T tidy(T x) {
  if constexpr (__is_floating_point(T)) return x != x ? T(__builtin_nanf("")) : x;
  return x;
}
FN f16x2 tidy(f16x2 x) { return {tidy(x.x), tidy(x.y)}; }
template <class T> FN T with_sign(T x, T sign) { return __builtin_elementwise_copysign(x, tidy(sign)); }
template <class To, class From> FN To same_bits(From x) { return tidy(__builtin_bit_cast(To, tidy(x))); }

// Adding zero hides which of -0 and +0 was chosen.
template <class T> FN T least(T a, T b) { return __builtin_elementwise_min(a, b) + T(0); }
template <class T> FN T greatest(T a, T b) { return __builtin_elementwise_max(a, b) + T(0); }

template <class T> FN T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : a / b; }
template <class T> FN T rest(T a, T b) { return b == 0 || b == T(-1) ? a : a % b; }
template <class T> FN T add_sat(T a, T b) { return __builtin_elementwise_add_sat(a, b); }
template <class T> FN T sub_sat(T a, T b) { return __builtin_elementwise_sub_sat(a, b); }
template <class T> FN T funnel(T high, T low, T by) { return __builtin_elementwise_fshr(high, low, by); }
template <class T> FN T high_product(T a, T b) { return (unsigned __int128)a * b >> BITS<T>; }
template <class T> FN bool carries(T a, T b) { return __builtin_add_overflow(a, b, &a); }
template <class T> FN __make_unsigned(T) plain(T x) { return x; }

// Hosts may compute an f16 FMA in f32, which rounds twice.
template <class T> FN T fused(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
#ifndef __HIP__
FN f16 fused(f16 a, f16 b, f16 c) { return __builtin_fma(a, b, c); }
FN f16x2 fused(f16x2 a, f16x2 b, f16x2 c) { return {fused(a.x, b.x, c.x), fused(a.y, b.y, c.y)}; }
#endif

template <class To, class From> FN To convert(From x) {
  if constexpr (__is_integral(To) && !__is_integral(From)) {
    constexpr bool is_signed = To(-1) < 0;
    constexpr f32 limit = f32(1ull << (BITS<To> - 1)) * (is_signed ? 1 : 2);
    return x > (is_signed ? -limit : -1) && x < limit ? To(x) : 0;
  } else {
    return To(x);
  }
}

// A phase writes one side of LDS and reads the other, so that nothing races.
struct Lds {
  u64 slots[2][THREADS];
  u32 counters[2][8];
};

struct Thread {
  u32 id;
  u64 *out;
  const u64 *in;
  Lds *lds;

  template <class T> FN T load(int table, u32 index) { return ((const T *)(in + table * TABLE))[index % TABLE]; }
  template <class T> FN void record(int statement, T x) { *(T *)&out[statement * THREADS + id] = tidy(x); }
  template <class T> FN void share(int side, T x) { *(T *)&lds->slots[side][id] = tidy(x); }
  template <class T> FN T peek(int side, u32 index) {
    return tidy(((const T *)lds->slots[side])[index % (THREADS * 8 / sizeof(T))]);
  }
  FN u32 *counter(int side, u32 index) { return &lds->counters[side][index % 8]; }
};

// `Program` has the variables, and the phases 0, 1 and 2, between which the workgroup meets at a barrier.
#ifdef __HIP__
#define KERNEL(name, Program)                                                                        \
  extern "C" __attribute__((global, amdgpu_flat_work_group_size(THREADS, THREADS))) void name(       \
      u64 *__restrict out, const u64 *__restrict in) {                                               \
    __attribute__((shared)) Lds lds;                                                                 \
    Program program{{__builtin_amdgcn_workitem_id_x(), out, in, &lds}};                              \
    program.phase0(), barrier(), program.phase1(), barrier(), program.phase2();                      \
  }

FN void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
#define KERNEL(name, Program)                                                                        \
  void name(u64 *out, const u64 *in) {                                                               \
    Lds lds;                                                                                         \
    Program threads[THREADS];                                                                        \
    for (u32 id = 0; id < THREADS; id++) threads[id] = {{id, out, in, &lds}}, threads[id].phase0();  \
    for (auto &thread : threads) thread.phase1();                                                    \
    for (auto &thread : threads) thread.phase2();                                                    \
  }

extern "C" long read(int, void *, unsigned long), write(int, const void *, unsigned long);

// Standard input has both buffers as they start; the output buffer goes to standard output.
template <int OUT, int IN> bool run(void kernel(u64 *, const u64 *)) {
  static u64 words[OUT + IN];
  for (long at = 0, count; at < sizeof words; at += count)
    if ((count = read(0, (char *)words + at, sizeof words - at)) <= 0) return false;
  kernel(words, words + OUT);
  return write(1, words, 8 * OUT) == 8 * OUT;
}
#endif
