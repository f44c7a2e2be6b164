// The threads of a wave go down a column.
__global__ void scale(float *out, const float *in) {
  int row = blockIdx.x, column = threadIdx.x;
#ifndef CURED
  row = threadIdx.x, column = blockIdx.x;
#endif
  float x = in[row * 256 + column]; // here
  out[blockIdx.x * 256 + threadIdx.x] = 2 * x;
}
