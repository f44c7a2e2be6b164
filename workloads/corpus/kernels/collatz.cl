// The length and the peak of each Collatz sequence, in 64-bit integers.
KERNEL(64) collatz(global ulong2 *out, ulong first) {
  ulong n = first + global_x(64), peak = n, steps = 0;
  while (n != 1) {
    if (n & 1) {
      n = 3 * n + 1;
      peak = MAX(peak, n);
      steps++;
    }
    uint halvings = __builtin_ctzl(n);
    n >>= halvings;
    steps += halvings;
  }
  out[global_x(64)] = (ulong2)(steps, peak);
}
