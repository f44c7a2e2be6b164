// Moves a workgroup's positive values to the front of its output, in order, by ballots.
KERNEL(128) compact(global int *restrict out, global uint *restrict counts, global const int *x) {
  local uint kept[128 / WAVE];
  int value = x[global_x(128)];
  ulong votes = __builtin_amdgcn_ballot_w64(value > 0);
  uint at = __builtin_amdgcn_mbcnt_hi(votes >> 32, __builtin_amdgcn_mbcnt_lo(votes, 0));
  if (lane() == 0) kept[thread_x() / WAVE] = __builtin_popcountl(votes);
  sync_threads();
  for (uint wave = 0; wave < thread_x() / WAVE; wave++) at += kept[wave];
  if (value > 0) out[group_x() * 128 + at] = value;
  if (thread_x() == 127) counts[group_x()] = at + (value > 0);
}
