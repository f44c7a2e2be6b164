// Rotary position embedding. A workgroup rotates the 64 pairs of one token.
KERNEL(64) rope(global float2 *x, global const int *positions) {
  float frequency = __builtin_exp2f(thread_x() * (-13.28771238f / 64));
  float turns = positions[group_x()] * frequency * 0.15915494f;
  float s = __builtin_amdgcn_sinf(turns), c = __builtin_amdgcn_cosf(turns);
  float2 pair = x[global_x(64)];
  x[global_x(64)] = (float2)(pair.x * c - pair.y * s, pair.x * s + pair.y * c);
}
