// For each needle, how many of the sorted values are below it.
KERNEL(64) binary_search(global uint *restrict out, global const int *sorted, global const int *needles, uint n) {
  int needle = needles[global_x(64)];
  uint low = 0, high = n;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (sorted[middle] < needle) low = middle + 1;
    else high = middle;
  }
  out[global_x(64)] = low;
}
