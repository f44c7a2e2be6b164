// A radix-2 transform of 128 complex values in LDS.
KERNEL(64) fft(global float2 *restrict out, global const float2 *x) {
  local float2 data[128];
  uint t = thread_x(), first = group_x() * 128;
  for (uint i = t; i < 128; i += 64) data[__builtin_bitreverse32(i) >> 25] = x[first + i];
#pragma nounroll
  for (uint span = 1; span < 128; span *= 2) {
    sync_threads();
    uint k = t & (span - 1), at = 2 * t - k;
    float turns = -0.5f * k * __builtin_amdgcn_rcpf(span);
    float c = __builtin_amdgcn_cosf(turns), s = __builtin_amdgcn_sinf(turns);
    float2 even = data[at], odd = data[at + span];
    odd = (float2)(odd.x * c - odd.y * s, odd.x * s + odd.y * c);
    data[at] = even + odd;
    data[at + span] = even - odd;
  }
  sync_threads();
  for (uint i = t; i < 128; i += 64) out[first + i] = data[i];
}
