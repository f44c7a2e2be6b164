// Nearly all of the LDS that a block asks for is unused.
#ifdef CURED
#define WORDS 64
#else
#define WORDS 16000
#endif
__global__ void reverse(float *out, const float *in, int offset) {
  __shared__ float staged[WORDS];
  float x = in[blockIdx.x * 64 + threadIdx.x];
  staged[threadIdx.x + offset] = x; // here
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = staged[63 - threadIdx.x];
}
