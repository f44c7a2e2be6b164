; Each lane loads 16 x s4 dwords from LDS, without conflicts.
	v_lshlrev_b32 v1, 2, v0
.Lagain:
	.rept 16
	ds_load_b32 v2, v1
	.endr
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
