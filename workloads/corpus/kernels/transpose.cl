// Transposes through a 32 x 32 tile in LDS, padded against bank conflicts.
__attribute__((reqd_work_group_size(32, 8, 1)))
kernel void transpose(global float *restrict out, global const float *restrict x, uint rows, uint columns) {
  local float tile[32][33];
  uint top = group_y() * 32, left = group_x() * 32;
  for (uint i = 0; i < 32; i += 8)
    tile[thread_y() + i][thread_x()] = x[(top + thread_y() + i) * columns + left + thread_x()];
  sync_threads();
  for (uint i = 0; i < 32; i += 8)
    out[(left + thread_y() + i) * rows + top + thread_x()] = tile[thread_x()][thread_y() + i];
}
