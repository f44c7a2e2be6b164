; A chain of s4 dependent vector loads, a line apart, within the s5 + 1 bytes of zeros at s[0:1].
.Lagain:
	s_waitcnt vmcnt(0)
	v_add_nc_u32 v1, s6, v2
	global_load_b32 v2, v1, s[0:1]
	s_add_u32 s6, s6, 128
	s_and_b32 s6, s6, s5
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lagain
