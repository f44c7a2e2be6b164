// C = A * B for n x n matrices of f16. A workgroup makes 16 rows, each of its waves a 16 x 16 tile at a time.
#if WAVE == 32
typedef float8 Sums;
#define WMMA __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#else
typedef float4 Sums;
#define WMMA __builtin_amdgcn_wmma_f32_16x16x16_f16_w64
#endif

KERNEL(64) gemm_wmma(global float *restrict c, global const half16 *a, global const half *b, uint n) {
  uint line = thread_x() % 16, top = group_x() * 16;
  for (uint left = thread_x() / WAVE * 16; left < n; left += 64 / WAVE * 16) {
    Sums sums = 0;
    for (uint first = 0; first < n; first += 16) {
      half16 column;
      for (uint k = 0; k < 16; k++) column[k] = b[(first + k) * n + left + line];
      sums = WMMA(a[((top + line) * n + first) / 16], column, sums);
    }
    for (uint i = 0; i < 256 / WAVE; i++) c[(top + i * (WAVE / 16) + lane() / 16) * n + left + line] = sums[i];
  }
}
