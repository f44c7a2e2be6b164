// What HIP and OpenCL share where ROCm is not installed: the ids, printf's buffer, and the maths.
//
// Every function is inlined and has no debug information, so that its instructions count towards the line that calls it.
// The file that includes this defines WS_DEVICE, and the address spaces WS_GLOBAL and WS_CONSTANT.

#define WS_INLINE WS_DEVICE inline __attribute__((always_inline, nodebug))
#define WS_FUNCTION static WS_INLINE __attribute__((overloadable))
#define WS_AXIS(axis, name) ((axis) == 0 ? name##x() : (axis) == 1 ? name##y() : name##z())

// The hidden arguments start with the grid's size in workgroups, and have the printf buffer at byte 72.
#define WS_HIDDEN(type, index) (((const WS_CONSTANT type *)__builtin_amdgcn_implicitarg_ptr())[index])

WS_FUNCTION unsigned __ws_local_id(unsigned axis) { return WS_AXIS(axis, __builtin_amdgcn_workitem_id_); }
WS_FUNCTION unsigned __ws_group_id(unsigned axis) { return WS_AXIS(axis, __builtin_amdgcn_workgroup_id_); }
WS_FUNCTION unsigned __ws_local_size(unsigned axis) { return WS_AXIS(axis, __builtin_amdgcn_workgroup_size_); }
WS_FUNCTION unsigned __ws_groups(unsigned axis) { return WS_HIDDEN(unsigned, axis); }
WS_FUNCTION unsigned __ws_lane(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

WS_FUNCTION void __ws_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The compiler turns printf into a call of this. The buffer starts with the bytes in use and its capacity.
#ifdef __cplusplus
extern "C"
#endif
WS_DEVICE __attribute__((used, always_inline, nodebug)) WS_GLOBAL char *__printf_alloc(unsigned bytes) {
  WS_GLOBAL unsigned *buffer = (WS_GLOBAL unsigned *)WS_HIDDEN(unsigned long, 9);
  unsigned used = __atomic_fetch_add(buffer, bytes, __ATOMIC_RELAXED);
  return (unsigned long)used + bytes + 8 <= buffer[1] ? (WS_GLOBAL char *)buffer + 8 + used : 0;
}

#define WS_REAL float
#define WS_PICK(for_float, for_double) ((float)(for_float))
#define WS_TERMS(for_float, for_double) for_float
#define WS_BUILTIN(name) __builtin_##name##f
#define WS_IS_FLOAT 1
#include "maths.h"

#define WS_REAL double
#define WS_PICK(for_float, for_double) (for_double)
#define WS_TERMS(for_float, for_double) for_double
#define WS_BUILTIN(name) __builtin_##name
#define WS_IS_FLOAT 0
#include "maths.h"

// These apply a macro to the name of each function that maths.h defines.
#define WS_EACH_UNARY(f)                                                                                              \
  f(acos) f(asin) f(atan) f(cbrt) f(ceil) f(cos) f(cosh) f(erf) f(exp) f(exp10) f(exp2) f(expm1) f(fabs) f(floor)     \
  f(log) f(log10) f(log1p) f(log2) f(rint) f(round) f(rsqrt) f(sin) f(sinh) f(sqrt) f(tan) f(tanh) f(trunc)
#define WS_EACH_BINARY(f) f(atan2) f(copysign) f(fmax) f(fmin) f(fmod) f(hypot) f(pow)
