// A ring of 32 values that are all live through a loop, with too few VGPRs to hold them.
__attribute__((amdgpu_num_vgpr(24)))
KERNEL(64) vgpr_spills(global uint *x, uint rounds) {
  uint ring[32];
  x += global_x(64) * 32;
  for (uint i = 0; i < 32; i++) ring[i] = x[i];
#pragma nounroll
  for (uint round = 0; round < rounds; round++)
    for (uint i = 0; i < 32; i++) ring[i] += ring[(i + 1) % 32] ^ round;
  for (uint i = 0; i < 32; i++) x[i] = ring[i];
}
