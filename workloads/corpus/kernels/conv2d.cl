// A 3 x 3 convolution with zero padding and a ReLU, on an image whose sides are no multiple of the workgroup's.
__attribute__((reqd_work_group_size(8, 8, 1)))
kernel void conv2d(global float *restrict out, global const float *image, constant float *filter, int width,
                   int height) {
  int x = group_x() * 8 + thread_x(), y = group_y() * 8 + thread_y();
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height)
        sum += image[(y + dy) * width + x + dx] * filter[(dy + 1) * 3 + dx + 1];
  out[y * width + x] = __builtin_fmaxf(sum, 0);
}
