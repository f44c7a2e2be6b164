// A reduction in one launch: a device variable counts the workgroups, and the last to finish adds up their sums.
DEVICE uint finished;

KERNEL(64) last_group(uint *total, uint *sums, const uint *x, uint groups) {
  SHARED uint sum;
  if (thread_x() == 0) sum = 0;
  sync_threads();
  atomic_add_relaxed(&sum, x[global_x(64)]);
  sync_threads();
  if (thread_x() != 0) return;
  sums[group_x()] = sum;
  if (__scoped_atomic_fetch_add(&finished, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE) + 1 < groups) return;
  uint all = 0;
  for (uint group = 0; group < groups; group++) all += sums[group];
  *total = all;
}
