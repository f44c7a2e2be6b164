// Bandwidth: each work-item moves `count` pieces of 16 bytes. Addresses wrap at `mask` + 1 pieces.

typedef unsigned uint;
typedef uint uint4 __attribute__((ext_vector_type(4)));

#define STREAM(name)                                                          \
  __attribute__((reqd_work_group_size(256, 1, 1))) kernel void name(global uint4 *out, global const uint4 *in, \
                                                                    uint count, uint mask)
#define PIECE(i) ((__builtin_amdgcn_workgroup_id_x() * count + (i)) * 256 + __builtin_amdgcn_workitem_id_x() & mask)

STREAM(read) {
  uint4 any = 0;
#pragma unroll 4
  for (uint i = 0; i < count; i++) any |= in[PIECE(i)];
  if (any.x | any.y | any.z | any.w) *out = any;
}

STREAM(copy) {
  for (uint i = 0; i < count; i++) out[PIECE(i)] = in[PIECE(i)];
}
