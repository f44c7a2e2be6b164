// The pull of all bodies (position and mass) on each, staged through LDS.
KERNEL(64) nbody(global float4 *restrict pulls, global const float4 *bodies, uint n) {
  local float4 staged[64];
  float3 here = bodies[global_x(64)].xyz, pull = 0;
  for (uint first = 0; first < n; first += 64) {
    staged[thread_x()] = bodies[first + thread_x()];
    sync_threads();
#pragma unroll 2
    for (uint i = 0; i < 64; i++) {
      float3 d = staged[i].xyz - here;
      float near = __builtin_amdgcn_rsqf(d.x * d.x + d.y * d.y + d.z * d.z + 0.25f);
      pull += d * (staged[i].w * near * near * near);
    }
    sync_threads();
  }
  pulls[global_x(64)] = (float4)(pull, 0);
}
