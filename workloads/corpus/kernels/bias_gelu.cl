// A bias in packed f16, then GELU in its tanh form.
INLINE half gelu(float x) {
  float inner = 0.7978845608f * (x + 0.044715f * x * x * x);
  return x * __builtin_amdgcn_rcpf(1.0f + __builtin_expf(-2.0f * inner));
}

KERNEL(64) bias_gelu(global half2 *restrict out, global const half2 *x, global const half2 *bias) {
  half2 sum = x[global_x(64)] + bias[thread_x()];
  out[global_x(64)] = (half2)(gelu(sum.x), gelu(sum.y));
}
