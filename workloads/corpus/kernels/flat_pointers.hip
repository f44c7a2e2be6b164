// One flat pointer that leads to global memory, LDS or scratch, depending on the lane.
KERNEL(64) flat_pointers(int *out, int *x) {
  SHARED int shared[64];
  int own[4] = {10, 20, 30, 40};
  uint t = thread_x();
  shared[t] = 1000 + t;
  int *place = t % 3 == 0 ? &x[global_x(64)] : t % 3 == 1 ? &shared[t] : &own[t % 4];
  *place += 7;
  sync_threads();
  out[global_x(64)] = x[global_x(64)] + shared[63 - t] + own[t % 4];
}
