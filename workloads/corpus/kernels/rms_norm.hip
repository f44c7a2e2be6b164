// RMS normalisation of rows of 256 f16 values, with 16-byte loads.
template <typename T, int N> struct alignas(sizeof(T) * N) Pack {
  T at[N];
};

KERNEL(64) rms_norm(Pack<half, 8> *out, const Pack<half, 8> *x, const Pack<half, 8> *weights) {
  auto values = x[global_x(64)], gains = weights[thread_x() % 32];
  float squares = 0;
  for (float value : values.at) squares += value * value;
  float scale = __builtin_amdgcn_rsqf(sum32(squares) / 256 + 1e-6f);
  for (int i = 0; i < 8; i++) values.at[i] = half(values.at[i] * scale) * gains.at[i];
  out[global_x(64)] = values;
}
