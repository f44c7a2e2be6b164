// A matrix of 4-bit weights, with an f16 scale for each eight, times a vector. 32 lanes share a row.
KERNEL(64) gemv_q4(global float *restrict out, global const uint *weights, global const half *scales,
                   global const float8 *x, uint words) {
  uint row = global_x(64) / 32;
  float sum = 0;
  for (uint word = thread_x() % 32; word < words; word += 32) {
    uint packed = weights[row * words + word];
    float block = 0;
    for (uint i = 0; i < 8; i++) block += ((int)(packed >> 4 * i & 15) - 8) * x[word][i];
    sum += block * (float)scales[row * words + word];
  }
  sum = sum32(sum);
  if (thread_x() % 32 == 0) out[row] = sum;
}
