// This is cured by its launch.
__global__ void iterate(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) { // here
    float x = i;
    for (int step = 0; step < 16; step++) x = fmaf(x, 0.5f, 1);
    out[i] = x;
  }
}
