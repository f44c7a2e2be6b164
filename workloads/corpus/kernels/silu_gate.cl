// The gate of a SwiGLU layer, on bf16.
KERNEL(64) silu_gate(global ushort *restrict out, global const ushort *x, global const ushort *gate) {
  uint i = global_x(64);
  float value = from_bf16(x[i]);
  out[i] = to_bf16(value / (1.0f + __builtin_expf(-value)) * from_bf16(gate[i]));
}
