// Transposes a square matrix through LDS. The grid has a block for each tile.
#include <hip/hip_runtime.h>

#ifndef PAD
#define PAD 0
#endif

__global__ void transpose(float *out, const float *in) {
  __shared__ float tile[32][32 + PAD];
  int x = threadIdx.x, y = threadIdx.y, side = gridDim.x * 32;
  tile[y][x] = in[(blockIdx.y * 32 + y) * side + blockIdx.x * 32 + x];
  __syncthreads();
  out[(blockIdx.x * 32 + y) * side + blockIdx.y * 32 + x] = tile[x][y];
}
