// Motion search: the offset at which a work-item's 8 pixels differ least from the reference line.
KERNEL(64) block_match(global uint *restrict best, global const uint2 *blocks, global const uint *line) {
  uint2 block = blocks[global_x(64)];
  uint least = ~0u;
#pragma unroll 4
  for (uint offset = 0; offset < 32; offset++) {
    global const uint *words = line + offset / 4;
    uint sum = __builtin_amdgcn_sad_u8(block.x, __builtin_amdgcn_alignbyte(words[1], words[0], offset % 4), 0);
    sum = __builtin_amdgcn_sad_u8(block.y, __builtin_amdgcn_alignbyte(words[2], words[1], offset % 4), sum);
    least = MIN(least, sum << 8 | offset);
  }
  best[global_x(64)] = least & 255;
}
