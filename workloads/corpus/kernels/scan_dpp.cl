// An inclusive prefix sum of each 32 values, in registers.
#define ROW_SHR(x, n) __builtin_amdgcn_update_dpp(0, x, 0x110 + n, 0xf, 0xf, false)

KERNEL(64) scan_dpp(global int *x) {
  int sum = x[global_x(64)];
  sum += ROW_SHR(sum, 1);
  sum += ROW_SHR(sum, 2);
  sum += ROW_SHR(sum, 4);
  sum += ROW_SHR(sum, 8);
  int other_row = __builtin_amdgcn_permlanex16(0, sum, ~0u, ~0u, false, false);
  x[global_x(64)] = thread_x() & 16 ? sum + other_row : sum;
}
