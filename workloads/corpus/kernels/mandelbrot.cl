// Steps until each point escapes. Nothing is fused, so that the host can follow it bit for bit.
#pragma OPENCL FP_CONTRACT OFF

KERNEL(64) mandelbrot(global uint *steps, uint limit) {
  float re = thread_x() / 24.0f - 2, im = group_x() * 0.25f, x = 0, y = 0;
  uint step = 0;
  for (; step < limit && x * x + y * y <= 4; step++) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  steps[global_x(64)] = step;
}
