// A matrix of signed bytes times a vector of them, by dot instructions. A work-item has one row.
KERNEL(64) gemv_int8(global int *restrict out, global const int *matrix, global const int *x, uint words) {
  uint row = global_x(64);
  int sum = 0;
  for (uint i = 0; i < words; i++) sum = __builtin_amdgcn_sudot4(true, matrix[row * words + i], true, x[i], sum, false);
  out[row] = sum;
}
