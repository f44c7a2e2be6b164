// Causal attention with a running softmax, for heads of 64 tokens by 8. A work-item has one query.
KERNEL(64) attention(global float8 *restrict out, global const half8 *q, global const half8 *k, global const half8 *v) {
  local half8 keys[64], values[64];
  uint i = global_x(64);
  keys[thread_x()] = k[i];
  values[thread_x()] = v[i];
  sync_threads();
  float8 query = __builtin_convertvector(q[i], float8) * 0.35355339f, mixed = 0;
  float peak = -1e30f, sum = 0;
  for (uint token = 0; token <= thread_x(); token++) {
    float score = 0;
    for (uint d = 0; d < 8; d++) score += query[d] * (float)keys[token][d];
    float higher = __builtin_fmaxf(peak, score);
    float fade = __builtin_expf(peak - higher), weight = __builtin_expf(score - higher);
    mixed = mixed * fade + weight * __builtin_convertvector(values[token], float8);
    sum = sum * fade + weight;
    peak = higher;
  }
  out[i] = mixed * __builtin_amdgcn_rcpf(sum);
}
