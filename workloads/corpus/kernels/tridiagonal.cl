// Solves a tridiagonal system of 6 unknowns for each work-item, in double precision. Off the diagonal it has -1.
KERNEL(64) tridiagonal(global double *restrict x, global const double *restrict diagonal) {
  x += global_x(64) * 6;
  diagonal += global_x(64) * 6;
  double inverse[6];
  inverse[0] = 1 / diagonal[0];
  for (int i = 1; i < 6; i++) {
    inverse[i] = 1 / (diagonal[i] - inverse[i - 1]);
    x[i] += x[i - 1] * inverse[i - 1];
  }
  x[5] *= inverse[5];
  for (int i = 4; i >= 0; i--) x[i] = (x[i] + x[i + 1]) * inverse[i];
}
