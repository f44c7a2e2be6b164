// Calls two deep, one of them under divergence, with values that live across them.
CALLED uint gcd(uint a, uint b) {
  while (b) {
    uint rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

CALLED ulong lcm(uint a, uint b) { return (ulong)(a / gcd(a, b)) * b; }

KERNEL(64) calls(global ulong *restrict out, global const uint2 *pairs) {
  uint2 pair = pairs[global_x(64)];
  out[global_x(64)] = pair.x & 1 ? lcm(pair.x, pair.y) + pair.y : pair.x;
}
