// One step of heat diffusion on a periodic 8 x 8 x 8 grid, with ids in all three dimensions.
#define AT(x, y, z) (((z) & 7) * 64 + ((y) & 7) * 8 + ((x) & 7))

__attribute__((reqd_work_group_size(4, 4, 4)))
kernel void stencil3d(global float *restrict out, global const float *heat, float rate) {
  uint x = group_x() * 4 + thread_x(), y = group_y() * 4 + thread_y(), z = group_z() * 4 + thread_z();
  float around = heat[AT(x - 1, y, z)] + heat[AT(x + 1, y, z)] + heat[AT(x, y - 1, z)] + heat[AT(x, y + 1, z)] +
                 heat[AT(x, y, z - 1)] + heat[AT(x, y, z + 1)];
  out[AT(x, y, z)] = heat[AT(x, y, z)] + rate * (around - 6 * heat[AT(x, y, z)]);
}
