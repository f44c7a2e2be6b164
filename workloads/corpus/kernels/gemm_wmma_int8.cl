// C = A * transpose(B) for n x n matrices of signed and of unsigned bytes. A wave makes 16 x 16 tiles.
#if WAVE == 32
typedef int8 Sums;
#define WMMA __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32
#else
typedef int4 Sums;
#define WMMA __builtin_amdgcn_wmma_i32_16x16x16_iu8_w64
#endif

KERNEL(64) gemm_wmma_int8(global int *restrict c, global const int4 *a, global const int4 *b, uint n) {
  uint line = thread_x() % 16, top = group_x() * 16, steps = n / 16;
  for (uint left = thread_x() / WAVE * 16; left < n; left += 64 / WAVE * 16) {
    Sums sums = 0;
    for (uint k = 0; k < steps; k++)
      sums = WMMA(true, a[(top + line) * steps + k], false, b[(left + line) * steps + k], sums, false);
    for (uint i = 0; i < 256 / WAVE; i++) c[(top + i * (WAVE / 16) + lane() / 16) * n + left + line] = sums[i];
  }
}
