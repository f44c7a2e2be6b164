// The index of each row's first maximum. 32 lanes share a row.
KERNEL(64) argmax(global uint *restrict out, global const float *x, uint columns) {
  uint row = global_x(64) / 32, at = 0;
  float best = -__builtin_inff();
  for (uint column = thread_x() % 32; column < columns; column += 32)
    if (x[row * columns + column] > best) best = x[row * columns + column], at = column;
  for (uint mask = 16; mask; mask /= 2) {
    float other = bits_float(swap_lanes(float_bits(best), mask));
    uint other_at = swap_lanes(at, mask);
    if (other > best || (other == best && other_at < at)) best = other, at = other_at;
  }
  if (thread_x() % 32 == 0) out[row] = at;
}
