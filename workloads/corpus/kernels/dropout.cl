// Drops a quarter of the values, chosen by the Philox 2x32 generator.
KERNEL(64) dropout(global float2 *x, uint key) {
  uint i = global_x(64), left = i, right = 0;
  for (uint round = 0; round < 10; round++, key += 0x9e3779b9) {
    ulong product = (ulong)left * 0xd256d193;
    left = (uint)(product >> 32) ^ key ^ right;
    right = product;
  }
  float2 kept = x[i] * (4.0f / 3);
  x[i] = (float2)(left >> 30 ? kept.x : 0, right >> 30 ? kept.y : 0);
}
