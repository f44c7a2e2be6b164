// A column of the tile lies in one bank.
#ifdef CURED
#define PITCH 33
#else
#define PITCH 32
#endif
__global__ void transpose(float *out, const float *in) {
  __shared__ float tile[32][PITCH];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[blockIdx.x * 1024 + y * 32 + x];
  __syncthreads();
  float value = tile[x][y]; // here
  out[blockIdx.x * 1024 + y * 32 + x] = value;
}
