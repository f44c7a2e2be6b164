; 128 x s4 dependent FMAs.
.Lagain:
	.rept 128
	v_fmac_f32 v1, v1, v1
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
