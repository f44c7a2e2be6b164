; 32 x s4 LDS loads, each waited for.
.Lagain:
	.rept 32
	ds_load_b32 v1, v1
	s_waitcnt lgkmcnt(0)
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
