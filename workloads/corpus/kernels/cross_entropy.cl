// The loss of each row of logits, by a running log-sum-exp.
KERNEL(64) cross_entropy(global float *restrict loss, global const float *logits, global const uint *labels,
                         uint classes) {
  global const float *row = logits + global_x(64) * classes;
  float peak = row[0], sum = 1;
  for (uint i = 1; i < classes; i++) {
    float higher = __builtin_fmaxf(peak, row[i]);
    sum = sum * __builtin_expf(peak - higher) + __builtin_expf(row[i] - higher);
    peak = higher;
  }
  loss[global_x(64)] = peak + __builtin_logf(sum) - row[labels[global_x(64)]];
}
