// What the kernels need in place of ROCm's headers and device libraries, for OpenCL C and HIP.
// The build defines WAVE as 32 or 64.

#ifdef __HIP__
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define KERNEL(threads) extern "C" __attribute__((global, amdgpu_flat_work_group_size(threads, threads))) void
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define DEVICE
#define KERNEL(threads) __attribute__((reqd_work_group_size(threads, 1, 1))) kernel void
#endif

#define INLINE DEVICE static inline __attribute__((always_inline))
#define CALLED DEVICE static __attribute__((noinline))

#define thread_x() __builtin_amdgcn_workitem_id_x()
#define thread_y() __builtin_amdgcn_workitem_id_y()
#define thread_z() __builtin_amdgcn_workitem_id_z()
#define group_x() __builtin_amdgcn_workgroup_id_x()
#define group_y() __builtin_amdgcn_workgroup_id_y()
#define group_z() __builtin_amdgcn_workgroup_id_z()
#define global_x(threads) (group_x() * (threads) + thread_x())
#define lane() (thread_x() % WAVE)

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define FMA __builtin_elementwise_fma
#define atomic_add_relaxed(p, value) \
  __scoped_atomic_fetch_add(p, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

INLINE uint float_bits(float x) { return __builtin_bit_cast(uint, x); }
INLINE float bits_float(uint x) { return __builtin_bit_cast(float, x); }
INLINE float from_bf16(ushort x) { return bits_float((uint)x << 16); }
INLINE ushort to_bf16(float x) { return (float_bits(x) + 0x7fff + (float_bits(x) >> 16 & 1)) >> 16; }

INLINE void sync_threads(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The value of lane `lane() ^ mask`. ds_bpermute does not cross the halves of a wave64.
INLINE uint swap_lanes(uint x, uint mask) {
#if WAVE == 64
  if (mask == 32) return __builtin_amdgcn_permlane64(x);
#endif
  return __builtin_amdgcn_ds_bpermute((lane() ^ mask) * 4, x);
}

// Over each run of 32 lanes, whatever the wave size.
INLINE float sum32(float x) {
  for (uint mask = 16; mask; mask /= 2) x += bits_float(swap_lanes(float_bits(x), mask));
  return x;
}

INLINE float max32(float x) {
  for (uint mask = 16; mask; mask /= 2) x = __builtin_fmaxf(x, bits_float(swap_lanes(float_bits(x), mask)));
  return x;
}
