// Softmax of a row of 512, which a workgroup holds in registers.
KERNEL(128) softmax(global float4 *restrict out, global const float4 *x) {
  local float peaks[4], sums[4];
  float4 row = x[global_x(128)];
  float peak = max32(__builtin_reduce_max(row));
  if (thread_x() % 32 == 0) peaks[thread_x() / 32] = peak;
  sync_threads();
  row = __builtin_elementwise_exp(row - MAX(MAX(peaks[0], peaks[1]), MAX(peaks[2], peaks[3])));
  float sum = sum32(row.x + row.y + row.z + row.w);
  if (thread_x() % 32 == 0) sums[thread_x() / 32] = sum;
  sync_threads();
  out[global_x(128)] = row * (1 / (sums[0] + sums[1] + sums[2] + sums[3]));
}
