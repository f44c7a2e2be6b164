// C = A * B for n x n matrices, through 16 x 16 tiles in LDS.
__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void gemm_fma(global float *restrict c, global const float *a, global const float *b, uint n) {
  local float a_tile[16][16], b_tile[16][16];
  uint x = thread_x(), y = thread_y(), row = group_y() * 16 + y, column = group_x() * 16 + x;
  float sum = 0;
  for (uint first = 0; first < n; first += 16) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    sync_threads();
    for (uint k = 0; k < 16; k++) sum = FMA(a_tile[y][k], b_tile[k][x], sum);
    sync_threads();
  }
  c[row * n + column] = sum;
}
