; What hand-written kernels use.
.set ACC, 8
BASE = ACC + 2 * 2
.equ STRIDE, 1 << 4 | 1

.macro load dst:req, offset=0, flags:vararg
	global_load_b32 v[\dst], v0, s[0:1] offset:\offset \flags
.endm

.macro countdown n
	.if \n == 0
		.exitm
	.endif
label\@:
	s_cbranch_scc0 label\@
	countdown (\n - 1)
.endm

.macro typed op type
	v_\op\()_\type v0, v1, v2
.endm

start:
	load ACC
	load ACC + 1, STRIDE * 4, glc slc
	load offset=8, dst=BASE
	countdown 3
	typed add f32
	.set i, 0
	.rept 3
		.rept 2
			v_fma_f64 v[ACC+i:ACC+i+1], v[0:1], v[2:3], i
			.set i, i + 2
		.endr
	.endr
	.irp register, v1, v3, v5
		v_mov_b32 \register, 0
	.endr
	.irpc digit, 123
		s_mov_b32 s\digit, \digit
	.endr
	.ifdef MISSING
		not an instruction
		.if 1
		.endif
	.elseif STRIDE > 16 && ACC != 0
		s_nop 1
	.else
		s_nop 2
	.endif
	.ifc a,a
		s_nop 3
	.endif
	.ifnb
		s_nop 4
	.endif
1:	s_cbranch_scc1 1f
	s_branch 1b
1:	s_mov_b32 s0, LATER - start
	s_mov_b32 s1, end - start
	s_mov_b32 s2, .amdgcn.next_free_vgpr
	v_illegal
	.p2align 5
	.byte 1, -1, 'a', 0
	.short 0x1234, -2
	.quad -5
	.float 1.5
	.double -0.25
	.ascii "a\tb\x41"
	.fill 2, 2, 0xabcd
	.space 4, 7
	.balign 16, 0x11
	.long . - start
end:
	s_endpgm
.set LATER, end + 4
