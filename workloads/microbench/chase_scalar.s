; A chain of 8 x s4 dependent scalar loads, a line apart, within the s5 + 1 bytes of zeros at s[0:1].
.Lagain:
	s_sub_u32 s4, s4, 1
	.rept 8
	s_waitcnt lgkmcnt(0)
	s_add_u32 s7, s7, s6
	s_load_b32 s7, s[0:1], s7
	s_add_u32 s6, s6, 128
	s_and_b32 s6, s6, s5
	.endr
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
