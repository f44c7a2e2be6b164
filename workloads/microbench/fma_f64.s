; 64 x s4 independent f64 FMAs.
.Lagain:
	.rept 64
	v_fma_f64 v[2:3], v[4:5], v[6:7], 1.0
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
