// An exclusive prefix sum of 256 values: a sweep up and a sweep down a tree in LDS.
KERNEL(128) scan_lds(global uint *restrict out, global const uint *x) {
  local uint tree[256];
  uint t = thread_x(), first = group_x() * 256;
  tree[t] = x[first + t];
  tree[t + 128] = x[first + t + 128];
  for (uint stride = 1; stride < 256; stride *= 2) {
    sync_threads();
    uint right = (2 * t + 2) * stride - 1;
    if (right < 256) tree[right] += tree[right - stride];
  }
  if (t == 0) tree[255] = 0;
  for (uint stride = 128; stride; stride /= 2) {
    sync_threads();
    uint right = (2 * t + 2) * stride - 1;
    if (right < 256) {
      uint left = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += left;
    }
  }
  sync_threads();
  out[first + t] = tree[t];
  out[first + t + 128] = tree[t + 128];
}
