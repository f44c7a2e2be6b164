// A matrix of f16 times a vector, by dot instructions, with the loads of four steps in flight.
KERNEL(64) gemv_f16(global float *restrict out, global const half2 *matrix, global const half2 *x, uint pairs) {
  uint row = global_x(64);
  float sum = 0;
#pragma unroll 4
  for (uint i = 0; i < pairs; i++) sum = __builtin_amdgcn_fdot2(matrix[row * pairs + i], x[i], sum, false);
  out[row] = sum;
}
