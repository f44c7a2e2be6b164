// Expands 4-bit floats (E2M1) through a table in constant memory, with a scale for each 32 values.
static constant float MAGNITUDES[8] = {0, 0.5f, 1, 1.5f, 2, 3, 4, 6};

INLINE half expand(uint code, float scale) { return MAGNITUDES[code & 7] * (code & 8 ? -scale : scale); }

KERNEL(64) dequantize_fp4(global half2 *restrict out, global const uchar *codes, global const float *scales) {
  uint i = global_x(64);
  out[i] = (half2)(expand(codes[i] & 15, scales[i / 16]), expand(codes[i] >> 4, scales[i / 16]));
}
