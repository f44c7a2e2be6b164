// Packed RGB bytes to luma, brightened with saturation.
KERNEL(64) grayscale(global uchar *restrict out, global const uchar *rgb, uchar brighten) {
  uint i = global_x(64);
  uchar luma = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) >> 8;
  out[i] = MIN(luma + brighten, 255);
}
