// Each trip of the loop waits for its own load.
__global__ void sum(float *out, const float *in) {
  float total = 0;
#ifdef CURED
#pragma unroll 8
#else
#pragma nounroll
#endif
  for (int i = 0; i < 32; i++) {
    float x = in[(i * gridDim.x + blockIdx.x) * 64 + threadIdx.x]; // here
    total += x;
  }
  out[blockIdx.x * 64 + threadIdx.x] = total;
}
