; 64 x s4 independent FMAs.
.Lagain:
	.rept 8
	v_fmac_f32 v8, s8, v1
	v_fmac_f32 v9, s8, v2
	v_fmac_f32 v10, s8, v3
	v_fmac_f32 v11, s8, v4
	v_fmac_f32 v12, s8, v1
	v_fmac_f32 v13, s8, v2
	v_fmac_f32 v14, s8, v3
	v_fmac_f32 v15, s8, v4
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
