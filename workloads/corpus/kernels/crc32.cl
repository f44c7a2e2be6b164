// The CRC-32 of each work-item's bytes, through a table that the workgroup builds in LDS.
KERNEL(256) crc32(global uint *restrict out, global const uchar *bytes, uint length) {
  local uint table[256];
  uint entry = thread_x();
  for (uint bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
  table[thread_x()] = entry;
  sync_threads();
  uint crc = ~0u;
  for (uint i = 0; i < length; i++) crc = crc >> 8 ^ table[(crc ^ bytes[global_x(256) * length + i]) & 255];
  out[global_x(256)] = ~crc;
}
