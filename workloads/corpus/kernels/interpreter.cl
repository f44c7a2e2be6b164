// Each work-item runs its own 16 bytes of code: a divergent switch in a loop, with an early exit.
KERNEL(64) interpreter(global int *restrict out, global const uchar *code) {
  int value = 1;
  for (uint pc = 0; pc < 16; pc++) {
    uchar byte = code[global_x(64) * 16 + pc];
    int operand = byte >> 3;
    switch (byte & 7) {
    case 0: value += operand; break;
    case 1: value -= 5 * operand; break;
    case 2: value *= operand % 3 + 1; break;
    case 3: value /= operand + 1; break;
    case 4: value ^= operand << 4; break;
    case 5: pc += value < 0; break;
    case 6: value = -value; break;
    default: if (operand < 8) goto done;
    }
  }
done:
  out[global_x(64)] = value;
}
