; Two kernels, with each way of calling a function and of addressing data.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.file 1 "/src" "scale.cl"
	.text
	.type twice,@function
twice:
	v_add_f32_e32 v0, v0, v0
	s_setpc_b64 s[30:31]
	.size twice, .-twice

	.globl tail
	.type tail,@function
tail:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, twice@rel32@lo+4
	s_addc_u32 s5, s5, twice@rel32@hi+12
	s_setpc_b64 s[4:5]
	.size tail, .-tail

	.type unused,@function
unused:
	v_sqrt_f32_e32 v0, v0
	s_setpc_b64 s[30:31]
	.size unused, .-unused

	.protected scale
	.globl scale
	.p2align 8
	.type scale,@function
scale:
	.loc 1 7 0
	s_load_b64 s[2:3], s[0:1], 0x0
	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, table@rel32@lo+4
	s_addc_u32 s7, s7, table@rel32@hi+12
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, twice@rel32@lo+4
	s_addc_u32 s5, s5, twice@rel32@hi+12
	v_writelane_b32 v10, s4, 0
	v_writelane_b32 v10, s5, 1
.Lagain:
	.loc 1 9 0
	v_readlane_b32 s8, v10, 0
	v_readlane_b32 s9, v10, 1
	s_swappc_b64 s[30:31], s[8:9]
	s_cbranch_scc1 .Lagain
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, tail@gotpcrel32@lo+4
	s_addc_u32 s5, s5, tail@gotpcrel32@hi+12
	s_load_b64 s[4:5], s[4:5], 0x0
	s_waitcnt lgkmcnt(0)
	s_swappc_b64 s[30:31], s[4:5]
	s_endpgm
.Lend:
	.size scale, .Lend-scale

	.protected wide
	.globl wide
	.p2align 8
	.type wide,@function
wide:
	v_mov_b32_e32 v0, 1.0
	s_endpgm
	.size wide, .-wide
	.p2alignl 7, 0xbf9f0000
	.fill 96, 4, 0xbf9f0000

	.section .rodata,"a",@progbits
	.p2align 6
	.amdhsa_kernel scale
		.amdhsa_group_segment_fixed_size 256
		.amdhsa_kernarg_size 24
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_wavefront_size32 1
		.amdhsa_next_free_vgpr max(scale.num_vgpr, 1)
		.amdhsa_next_free_sgpr 32
	.end_amdhsa_kernel
	.amdhsa_kernel wide
		.amdhsa_wavefront_size32 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 0
	.end_amdhsa_kernel
table:
	.long 1, 2, 3
	.asciz "a;b\n\101"
	.set scale.num_vgpr, max(11, twice.num_vgpr)
	.set twice.num_vgpr, 1

	.data
	.p2align 3
pointer:
	.quad table+4
	.section .bss,"aw",@nobits
counter:
	.zero 64

	.amdgpu_metadata
---
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .args:
      - { .name: data, .type_name: 'float*', .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: !str n, .offset: 8, .size: 4, .value_kind: by_value }
      - { .offset: 16, .size: 4, .value_kind: hidden_block_count_x }
    .group_segment_fixed_size: 256
    .kernarg_segment_align: 8
    .kernarg_segment_size: 24
    .max_flat_workgroup_size: 64
    .reqd_workgroup_size: [64, 1, 1]
    .private_segment_fixed_size: 0
    .sgpr_count: 32
    .vgpr_count: 11
    .wavefront_size: 32
amdhsa.version: [1, 2]
...
	.end_amdgpu_metadata
