; 64 x s4 independent 32-bit integer multiplies.
.Lagain:
	.rept 64
	v_mul_lo_u32 v1, v2, v3
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
