// Sums values by key with float atomics, and tracks the greatest with a 64-bit one.
KERNEL(64) scatter_add(global float *sums, global long *greatest, global const uint *keys, global const float *x) {
  uint i = global_x(64);
  atomic_add_relaxed(&sums[keys[i]], x[i]);
  __scoped_atomic_fetch_max(greatest, (long)x[i] * (1l << 32) + i, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
