// A sum of the whole grid: DPP within each row of 16 lanes, then lane reads, then one atomic for each wave.
#define ROW_XMASK(x, mask) __builtin_amdgcn_update_dpp(0, x, 0x160 + mask, 0xf, 0xf, true)

KERNEL(128) reduce_dpp(global int *total, global const int *x) {
  int sum = x[global_x(128)];
  sum += ROW_XMASK(sum, 1);
  sum += ROW_XMASK(sum, 2);
  sum += ROW_XMASK(sum, 4);
  sum += ROW_XMASK(sum, 8);
  sum += __builtin_amdgcn_permlanex16(0, sum, 0, 0, false, false);
  int wave = __builtin_amdgcn_readlane(sum, 0);
  if (WAVE == 64) wave += __builtin_amdgcn_readlane(sum, WAVE - 1);
  if (lane() == 0) atomic_add_relaxed(total, wave);
}
