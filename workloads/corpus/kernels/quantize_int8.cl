// Symmetric quantisation of blocks of 32 values, each with a scale that is a power of two.
KERNEL(64) quantize_int8(global char *restrict out, global int *restrict exponents, global const float *x) {
  uint i = global_x(64);
  int exponent = __builtin_amdgcn_frexp_expf(max32(__builtin_fabsf(x[i])));
  float scaled = __builtin_rintf(__builtin_amdgcn_ldexpf(x[i], 7 - exponent));
  out[i] = __builtin_amdgcn_fmed3f(scaled, -127, 127);
  if (i % 32 == 0) exponents[i / 32] = exponent;
}
