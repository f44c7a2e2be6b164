// Gathers a row of the table for each token. A negative token is padding.
KERNEL(64) embedding(global float4 *restrict out, global const float4 *table, global const long *tokens) {
  long token = tokens[group_x()];
  out[global_x(64)] = token < 0 ? 0 : table[token * 64 + thread_x()];
}
