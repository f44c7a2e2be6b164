// The median of each work-item's n values, at most 48, sorted in a private array that lives in scratch.
KERNEL(64) insertion_sort(global int *restrict medians, global const int *x, uint n) {
  int sorted[48];
  for (uint i = 0; i < n; i++) {
    int value = x[global_x(64) * n + i];
    uint at = i;
    for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  medians[global_x(64)] = sorted[n / 2];
}
