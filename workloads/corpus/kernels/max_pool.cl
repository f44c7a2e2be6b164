// 2 x 2 max pooling of an f16 image. The output's width is known only at run time, so the index is divided.
KERNEL(64) max_pool(global half *restrict out, global const half *image, uint width) {
  uint i = global_x(64);
  global const half *top = image + i / width * 4 * width + i % width * 2, *bottom = top + 2 * width;
  out[i] = MAX(MAX(top[0], top[1]), MAX(bottom[0], bottom[1]));
}
