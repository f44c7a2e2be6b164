// Counts bytes with atomics in LDS, and merges the workgroups' counts with global ones.
KERNEL(256) histogram(global uint *bins, global const uint *words) {
  local uint counts[256];
  counts[thread_x()] = 0;
  sync_threads();
  uint word = words[global_x(256)];
  for (uint shift = 0; shift < 32; shift += 8) atomic_add_relaxed(&counts[word >> shift & 255], 1);
  sync_threads();
  if (counts[thread_x()]) atomic_add_relaxed(&bins[thread_x()], counts[thread_x()]);
}
