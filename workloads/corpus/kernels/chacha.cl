// The key stream of ChaCha8, one block for each work-item.
#define STEP(a, b, d, n) x[a] += x[b], x[d] = __builtin_rotateleft32(x[d] ^ x[a], n)
#define QUARTER(a, b, c, d) STEP(a, b, d, 16), STEP(c, d, b, 12), STEP(a, b, d, 8), STEP(c, d, b, 7)

KERNEL(64) chacha(global uint16 *restrict stream, global const uint8 *key) {
  uint16 start = (uint16)(0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, *key, global_x(64), 0, 0, 0), x = start;
#pragma nounroll
  for (uint round = 0; round < 8; round += 2) {
    QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
    QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
  }
  stream[global_x(64)] = x + start;
}
