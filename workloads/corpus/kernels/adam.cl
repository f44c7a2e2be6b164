// One step of the Adam optimiser.
KERNEL(64) adam(global float *restrict weight, global float *restrict mean, global float *restrict variance,
                global const float *restrict gradient, float rate) {
  uint i = global_x(64);
  float g = gradient[i];
  mean[i] = 0.9f * mean[i] + 0.1f * g;
  variance[i] = 0.99f * variance[i] + 0.01f * g * g;
  weight[i] -= rate * mean[i] / (__builtin_sqrtf(variance[i]) + 1e-8f);
}
