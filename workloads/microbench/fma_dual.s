; 64 x s4 independent pairs of FMAs.
.Lagain:
	.rept 8
	v_dual_fmac_f32 v8, s8, v2 :: v_dual_fmac_f32 v9, s8, v3
	v_dual_fmac_f32 v10, s8, v4 :: v_dual_fmac_f32 v11, s8, v5
	v_dual_fmac_f32 v12, s8, v2 :: v_dual_fmac_f32 v13, s8, v3
	v_dual_fmac_f32 v14, s8, v4 :: v_dual_fmac_f32 v15, s8, v5
	v_dual_fmac_f32 v16, s8, v2 :: v_dual_fmac_f32 v17, s8, v3
	v_dual_fmac_f32 v18, s8, v4 :: v_dual_fmac_f32 v19, s8, v5
	v_dual_fmac_f32 v20, s8, v2 :: v_dual_fmac_f32 v21, s8, v3
	v_dual_fmac_f32 v22, s8, v4 :: v_dual_fmac_f32 v23, s8, v5
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
