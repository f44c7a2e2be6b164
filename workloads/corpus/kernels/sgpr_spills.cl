// A polynomial with 32 uniform coefficients, applied again and again, with too few SGPRs to hold them.
__attribute__((amdgpu_num_sgpr(32)))
KERNEL(64) sgpr_spills(global uint *restrict x, constant uint *restrict coefficients, uint rounds) {
  uint value = x[global_x(64)];
#pragma nounroll
  for (uint round = 0; round < rounds; round++) {
    uint sum = 0;
    for (uint i = 0; i < 32; i++) sum = sum * value + coefficients[i];
    value = sum | 1;
  }
  x[global_x(64)] = value;
}
