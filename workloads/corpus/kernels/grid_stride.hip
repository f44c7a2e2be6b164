// A grid-stride loop, which takes the launch's sizes from the hidden arguments and the dispatch packet.
extern "C" __attribute__((global)) void grid_stride(float *out, const float *x, float slope, ulong n) {
  ulong first = global_x(__builtin_amdgcn_workgroup_size_x());
  for (ulong i = first; i < n; i += __builtin_amdgcn_grid_size_x()) out[i] = x[i] > 0 ? x[i] : slope * x[i];
}
