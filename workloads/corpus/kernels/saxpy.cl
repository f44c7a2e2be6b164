// y = a * x + y, with a last workgroup that is partly idle.
KERNEL(128) saxpy(global float *y, global const float *x, float a, uint n) {
  uint i = global_x(128);
  if (i < n) y[i] = a * x[i] + y[i];
}
