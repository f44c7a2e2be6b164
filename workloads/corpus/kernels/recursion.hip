// Counts partitions by recursion, to a depth that differs by lane. The launch supplies the stack.
CALLED uint partitions(int n, int largest) {
  if (n == 0) return 1;
  uint count = 0;
  for (int part = 1; part <= largest && part <= n; part++) count += partitions(n - part, part);
  return count;
}

KERNEL(64) recursion(uint *out) { out[global_x(64)] = partitions(thread_x() % 8, thread_x() / 8 + 1); }
