// A sum for each workgroup, by a tree in LDS.
KERNEL(256) reduce_tree(global float *restrict sums, global const float *x) {
  local float partial[256];
  uint t = thread_x();
  partial[t] = x[group_x() * 512 + t] + x[group_x() * 512 + 256 + t];
  for (uint stride = 128; stride; stride /= 2) {
    sync_threads();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) sums[group_x()] = partial[0];
}
