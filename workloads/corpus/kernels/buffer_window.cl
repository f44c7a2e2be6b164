// A three-tap filter through buffer descriptors, whose range checks stand in for all tests of the index.
#define RAW_BUFFER(base, bytes) __builtin_amdgcn_make_buffer_rsrc((void *)(base), 0, bytes, 0x31004000)

KERNEL(64) buffer_window(global uint *out, global uint *x, uint n) {
  __amdgpu_buffer_rsrc_t from = RAW_BUFFER(x, 4 * n), to = RAW_BUFFER(out, 4 * n);
  uint at = 4 * global_x(64), sum = 0;
  for (uint tap = 0; tap < 3; tap++) sum += (tap + 1) * __builtin_amdgcn_raw_buffer_load_b32(from, at + 4 * tap, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b32(sum, to, at, 0, 0);
}
