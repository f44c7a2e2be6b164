// The Euclidean norm of each row in double precision, reduced in LDS that the launch allocates.
KERNEL(64) norm_f64(double *norms, const double *x, uint columns) {
  extern SHARED double partial[];
  uint t = thread_x();
  double sum = 0;
  for (uint column = t; column < columns; column += 64) {
    double value = x[group_x() * columns + column];
    sum += value * value;
  }
  partial[t] = sum;
  for (uint stride = 32; stride; stride /= 2) {
    sync_threads();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) norms[group_x()] = __builtin_sqrt(partial[0]);
}
