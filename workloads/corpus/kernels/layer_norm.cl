// Layer normalisation in three passes. 32 lanes share a row.
KERNEL(64) layer_norm(global float *restrict out, global const float *x, global const float *gain,
                      global const float *bias, uint columns) {
  uint row = global_x(64) / 32 * columns, first = thread_x() % 32;
  float sum = 0, squares = 0;
  for (uint i = first; i < columns; i += 32) sum += x[row + i];
  float mean = sum32(sum) / columns;
  for (uint i = first; i < columns; i += 32) squares += (x[row + i] - mean) * (x[row + i] - mean);
  float scale = __builtin_amdgcn_rsqf(sum32(squares) / columns + 1e-5f);
  for (uint i = first; i < columns; i += 32) out[row + i] = (x[row + i] - mean) * scale * gain[i] + bias[i];
}
