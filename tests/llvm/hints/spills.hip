// With room for 1,024 threads in a block, each has too few VGPRs for its sums.
#ifdef CURED
__launch_bounds__(64)
#endif
__global__ void moments(float *out, const float *in, int steps) {
  float sums[224] = {};
  for (int step = 0; step < steps; step++) {
    float x = in[step * 64 + threadIdx.x];
#pragma unroll
    for (int i = 0; i < 224; i++) sums[i] = fmaf(sums[i], x, i); // here
  }
#pragma unroll
  for (int i = 0; i < 224; i++) out[i * 64 + threadIdx.x] = sums[i];
}
