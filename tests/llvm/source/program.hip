// A whole program, as its author would give it to hipcc.
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>

#include <cmath>
#include <iostream>
#include <vector>

#define CHECK(call) \
  if (hipError_t error = (call); error != hipSuccess) std::cerr << hipGetErrorString(error), std::exit(1)

namespace sums {
template <int BLOCK> __global__ __launch_bounds__(BLOCK) void reduce(const float4 *__restrict__ in, float *out, int n) {
  __shared__ float partial[BLOCK / 32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 four = i < n ? in[i] * 2.0f : make_float4(0, 0, 0, 0);
  float sum = (four.x + four.y + std::abs(four.z) + std::max(four.w, 0.0f)) / 2;
  for (int offset = warpSize / 2; offset > 0; offset /= 2) sum += __shfl_down(sum, offset);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x < BLOCK / warpSize) atomicAdd(out, partial[threadIdx.x]);
}
} // namespace sums

__global__ void twice(__half2 *pairs) { pairs[threadIdx.x] = __hmul2(pairs[threadIdx.x], __float2half2_rn(2)); }
__global__ void fill(int *out, int value) { out[threadIdx.x] = min(value, threadIdx.x); }
__global__ void fill(float *out) { out[threadIdx.x] = std::sqrt(threadIdx.x); }

int main() {
  std::vector<float> host(1024, std::exp(1.0f));
  float4 *in;
  float *out;
  CHECK(hipMalloc(&in, 4096));
  CHECK(hipHostMalloc((void **)&out, sizeof(float), hipHostMallocDefault));
  CHECK(hipMemcpy(in, host.data(), 4096, hipMemcpyHostToDevice));
  sums::reduce<128><<<dim3(2), 128>>>(in, out, 256);
  hipLaunchKernelGGL(twice, 1, 32, 0, 0, nullptr);
  CHECK(hipDeviceSynchronize());
}
