// Sorts 128 keys in LDS.
KERNEL(128) bitonic_sort(global uint *keys) {
  local uint shared[128];
  uint t = thread_x();
  shared[t] = keys[global_x(128)];
#pragma nounroll
  for (uint run = 2; run <= 128; run *= 2)
    for (uint stride = run / 2; stride; stride /= 2) {
      sync_threads();
      if (t & stride) continue;
      uint low = shared[t], high = shared[t + stride];
      if ((low > high) == !(t & run)) shared[t] = high, shared[t + stride] = low;
    }
  sync_threads();
  keys[global_x(128)] = shared[t];
}
