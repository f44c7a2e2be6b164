; Made by `cargo run -p wavesim-corpus --example store` from source 5335b507070b695d
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	attention
	.globl	attention
	.p2align	8
	.type	attention,@function
attention:
	s_clause 0x1
	s_load_b128 s[4:7], s[0:1], 0x8
	s_load_b64 s[2:3], s[0:1], 0x18
	v_dual_mov_b32 v10, 0 :: v_dual_lshlrev_b32 v13, 4, v0
	v_lshl_or_b32 v9, s15, 6, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[11:12], 4, v[9:10]
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v1, vcc_lo, s6, v11
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v2, null, s7, v12, vcc_lo
	v_add_co_u32 v5, vcc_lo, s2, v11
	v_add_co_ci_u32_e64 v6, null, s3, v12, vcc_lo
	global_load_b128 v[1:4], v[1:2], off
	global_load_b128 v[5:8], v[5:6], off
	v_add_co_u32 v11, vcc_lo, s4, v11
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v12, null, s5, v12, vcc_lo
	s_load_b64 s[4:5], s[0:1], 0x0
	v_cmp_ne_u32_e32 vcc_lo, 0, v0
	s_mov_b32 s1, -1
	s_waitcnt vmcnt(1)
	ds_store_b128 v13, v[1:4]
	s_waitcnt vmcnt(0)
	ds_store_b128 v13, v[5:8] offset:1024
	v_mov_b32_e32 v7, v10
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	global_load_b128 v[13:16], v[11:12], off
	v_mov_b32_e32 v12, 0xf149f2ca
	s_waitcnt vmcnt(0)
	v_cvt_f32_f16_e32 v11, v16.h
	v_cvt_f32_f16_e32 v20, v16.l
	v_cvt_f32_f16_e32 v19, v15.h
	v_cvt_f32_f16_e32 v16, v13.l
	v_cvt_f32_f16_e32 v13, v13.h
	v_cvt_f32_f16_e32 v17, v14.l
	v_cvt_f32_f16_e32 v18, v14.h
	v_cvt_f32_f16_e32 v22, v15.l
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_mov_b32 v8, v10 :: v_dual_mul_f32 v15, 0x3eb504f3, v13
	v_mov_b32_e32 v6, v10
	v_dual_mov_b32 v5, v10 :: v_dual_mul_f32 v14, 0x3eb504f3, v16
	v_dual_mov_b32 v4, v10 :: v_dual_mul_f32 v19, 0x3eb504f3, v19
	v_dual_mov_b32 v3, v10 :: v_dual_mul_f32 v16, 0x3eb504f3, v17
	v_dual_mov_b32 v2, v10 :: v_dual_mul_f32 v13, 0x3eb504f3, v11
	v_mov_b32_e32 v1, v10
	v_dual_mov_b32 v21, v10 :: v_dual_mul_f32 v20, 0x3eb504f3, v20
	v_mul_f32_e32 v17, 0x3eb504f3, v18
	v_dual_mul_f32 v18, 0x3eb504f3, v22 :: v_dual_mov_b32 v11, v10
	s_and_saveexec_b32 s6, vcc_lo
	s_cbranch_execz .LBB0_4
	v_dual_mov_b32 v11, 0 :: v_dual_add_nc_u32 v0, 1, v0
	v_dual_mov_b32 v12, 0xf149f2ca :: v_dual_mov_b32 v1, 0
	s_delay_alu instid0(VALU_DEP_2)
	v_dual_mov_b32 v2, 0 :: v_dual_and_b32 v21, 0x7e, v0
	v_dual_mov_b32 v3, 0 :: v_dual_mov_b32 v4, 0
	v_dual_mov_b32 v5, 0 :: v_dual_mov_b32 v6, 0
	v_dual_mov_b32 v7, 0 :: v_dual_mov_b32 v8, 0
	s_mov_b32 s8, 0
	s_mov_b32 s7, 0
	s_mov_b32 s9, 0
.LBB0_2:
	v_mov_b32_e32 v34, s8
	v_max_f32_e32 v38, v12, v12
	s_add_i32 s9, s9, 2
	s_add_i32 s8, s8, 32
	v_cmp_eq_u32_e32 vcc_lo, s9, v21
	ds_load_b128 v[22:25], v34
	ds_load_b128 v[26:29], v34 offset:1024
	ds_load_b128 v[30:33], v34 offset:16
	ds_load_b128 v[34:37], v34 offset:1040
	s_or_b32 s7, vcc_lo, s7
	s_waitcnt lgkmcnt(3)
	v_fma_mix_f32 v39, v14, v22, 0 op_sel_hi:[0,1,0]
	s_waitcnt lgkmcnt(2)
	v_lshrrev_b32_e32 v40, 16, v26
	s_waitcnt lgkmcnt(1)
	v_fma_mix_f32 v44, v14, v30, 0 op_sel_hi:[0,1,0]
	v_lshrrev_b32_e32 v41, 16, v27
	v_lshrrev_b32_e32 v42, 16, v28
	v_fma_mix_f32 v22, v15, v22, v39 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_lshrrev_b32_e32 v43, 16, v29
	v_fma_mix_f32 v30, v15, v30, v44 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	s_waitcnt lgkmcnt(0)
	v_lshrrev_b32_e32 v45, 16, v37
	v_lshrrev_b32_e32 v47, 16, v35
	v_fma_mix_f32 v22, v16, v23, v22 op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v39, v40.l
	v_fma_mix_f32 v30, v16, v31, v30 op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v40, v41.l
	v_cvt_f32_f16_e32 v41, v42.l
	v_fma_mix_f32 v22, v17, v23, v22 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v42, v43.l
	v_fma_mix_f32 v23, v17, v31, v30 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v43, v45.l
	v_cvt_f32_f16_e32 v45, v47.l
	v_fma_mix_f32 v22, v18, v24, v22 op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v27, v27.l
	v_fma_mix_f32 v23, v18, v32, v23 op_sel_hi:[0,1,0]
	v_lshrrev_b32_e32 v48, 16, v34
	v_cvt_f32_f16_e32 v34, v34.l
	v_fma_mix_f32 v22, v19, v24, v22 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_lshrrev_b32_e32 v46, 16, v36
	v_fma_mix_f32 v23, v19, v32, v23 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v29, v29.l
	v_cvt_f32_f16_e32 v35, v35.l
	v_fma_mix_f32 v22, v20, v25, v22 op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v44, v46.l
	v_fma_mix_f32 v23, v20, v33, v23 op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v46, v48.l
	v_cvt_f32_f16_e32 v37, v37.l
	v_fma_mix_f32 v22, v13, v25, v22 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v28, v28.l
	v_fma_mix_f32 v23, v13, v33, v23 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v26, v26.l
	v_cvt_f32_f16_e32 v36, v36.l
	v_max_f32_e32 v24, v38, v22
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_sub_f32_e32 v25, v12, v24
	v_max_f32_e32 v12, v24, v23
	v_cmp_ngt_f32_e64 s1, 0xc2ce8ed0, v25
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_sub_f32_e32 v23, v23, v12
	v_sub_f32_e32 v22, v22, v24
	v_cmp_nlt_f32_e64 s3, 0x42b17218, v25
	v_mul_f32_e32 v49, 0x3fb8aa3b, v23
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_mul_f32_e32 v31, 0x3fb8aa3b, v22
	v_cmp_ngt_f32_e64 s0, 0xc2ce8ed0, v22
	v_cmp_ngt_f32_e64 s2, 0xc2ce8ed0, v23
	v_fma_f32 v52, 0x3fb8aa3b, v23, -v49
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_rndne_f32_e32 v47, v31
	v_mul_f32_e32 v30, 0x3fb8aa3b, v25
	v_fma_f32 v38, 0x3fb8aa3b, v22, -v31
	v_rndne_f32_e32 v53, v49
	v_sub_f32_e32 v31, v31, v47
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_fma_f32 v32, 0x3fb8aa3b, v25, -v30
	v_rndne_f32_e32 v33, v30
	v_fmac_f32_e32 v38, 0x32a5705f, v22
	v_cvt_i32_f32_e32 v47, v47
	v_fmac_f32_e32 v32, 0x32a5705f, v25
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dual_sub_f32 v30, v30, v33 :: v_dual_add_f32 v31, v31, v38
	v_cvt_i32_f32_e32 v33, v33
	v_add_f32_e32 v30, v30, v32
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_exp_f32_e32 v31, v31
	v_exp_f32_e32 v30, v30
	s_waitcnt_depctr depctr_va_vdst(0)
	v_ldexp_f32 v31, v31, v47
	v_ldexp_f32 v30, v30, v33
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v31, 0, v31, s0
	v_cmp_nlt_f32_e64 s0, 0x42b17218, v22
	v_cndmask_b32_e64 v30, 0, v30, s1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v25, 0x7f800000, v30, s3
	v_cndmask_b32_e64 v30, 0x7f800000, v31, s0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_dual_sub_f32 v24, v24, v12 :: v_dual_mul_f32 v29, v30, v29
	v_dual_mul_f32 v48, 0x3fb8aa3b, v24 :: v_dual_mul_f32 v31, v30, v41
	v_fmac_f32_e32 v52, 0x32a5705f, v23
	v_cmp_ngt_f32_e64 s1, 0xc2ce8ed0, v24
	v_mul_f32_e32 v33, v30, v39
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_fma_f32 v50, 0x3fb8aa3b, v24, -v48
	v_rndne_f32_e32 v51, v48
	v_fmac_f32_e32 v31, v6, v25
	v_mul_f32_e32 v27, v30, v27
	v_dual_fmac_f32 v33, v2, v25 :: v_dual_fmac_f32 v50, 0x32a5705f, v24
	s_delay_alu instid0(VALU_DEP_4)
	v_sub_f32_e32 v32, v48, v51
	v_sub_f32_e32 v48, v49, v53
	v_fmac_f32_e32 v29, v7, v25
	v_cvt_i32_f32_e32 v38, v51
	v_cvt_i32_f32_e32 v49, v53
	v_add_f32_e32 v32, v32, v50
	v_add_f32_e32 v48, v48, v52
	v_dual_mul_f32 v26, v30, v26 :: v_dual_fmac_f32 v27, v3, v25
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_exp_f32_e32 v32, v32
	v_exp_f32_e32 v48, v48
	s_waitcnt_depctr depctr_va_vdst(0)
	v_ldexp_f32 v22, v32, v38
	v_ldexp_f32 v32, v48, v49
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_4) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v22, 0, v22, s1
	v_cmp_nlt_f32_e64 s1, 0x42b17218, v23
	v_mul_f32_e32 v23, v30, v42
	v_cmp_nlt_f32_e64 s0, 0x42b17218, v24
	v_cndmask_b32_e64 v24, 0, v32, s2
	v_dual_mul_f32 v28, v30, v28 :: v_dual_fmac_f32 v23, v8, v25
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v22, 0x7f800000, v22, s0
	v_mul_f32_e32 v32, v30, v40
	v_fmac_f32_e32 v28, v5, v25
	v_fmac_f32_e32 v30, v11, v25
	v_cndmask_b32_e64 v11, 0x7f800000, v24, s1
	s_delay_alu instid0(VALU_DEP_1)
	v_mul_f32_e32 v7, v11, v37
	v_mul_f32_e32 v5, v11, v36
	v_mul_f32_e32 v2, v11, v46
	v_mul_f32_e32 v3, v11, v35
	v_mul_f32_e32 v8, v11, v43
	v_dual_mul_f32 v6, v11, v44 :: v_dual_fmac_f32 v7, v29, v22
	s_delay_alu instid0(VALU_DEP_3)
	v_dual_fmac_f32 v32, v4, v25 :: v_dual_fmac_f32 v3, v27, v22
	v_dual_mul_f32 v4, v11, v45 :: v_dual_fmac_f32 v5, v28, v22
	v_dual_fmac_f32 v26, v1, v25 :: v_dual_mul_f32 v1, v11, v34
	v_fmac_f32_e32 v11, v30, v22
	v_fmac_f32_e32 v8, v23, v22
	v_fmac_f32_e32 v6, v31, v22
	v_fmac_f32_e32 v4, v32, v22
	v_fmac_f32_e32 v2, v33, v22
	v_fmac_f32_e32 v1, v26, v22
	s_and_not1_b32 exec_lo, exec_lo, s7
	s_cbranch_execnz .LBB0_2
	s_or_b32 exec_lo, exec_lo, s7
	v_and_b32_e32 v0, 1, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_eq_u32_e32 vcc_lo, 1, v0
	s_or_not1_b32 s1, vcc_lo, exec_lo
.LBB0_4:
	s_or_b32 exec_lo, exec_lo, s6
	s_and_saveexec_b32 s0, s1
	s_cbranch_execz .LBB0_6
	v_lshlrev_b32_e32 v0, 4, v21
	ds_load_b128 v[21:24], v0
	ds_load_b128 v[25:28], v0 offset:1024
	s_waitcnt lgkmcnt(1)
	v_fma_mix_f32 v0, v14, v21, 0 op_sel_hi:[0,1,0]
	v_max_f32_e32 v14, v12, v12
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_fma_mix_f32 v0, v15, v21, v0 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	s_waitcnt lgkmcnt(0)
	v_cvt_f32_f16_e32 v21, v26.h
	v_fma_mix_f32 v0, v16, v22, v0 op_sel_hi:[0,1,0]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_mix_f32 v0, v17, v22, v0 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_fma_mix_f32 v0, v18, v23, v0 op_sel_hi:[0,1,0]
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_fma_mix_f32 v0, v19, v23, v0 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v19, v26.l
	v_fma_mix_f32 v0, v20, v24, v0 op_sel_hi:[0,1,0]
	v_cvt_f32_f16_e32 v20, v27.h
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_mix_f32 v0, v13, v24, v0 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_max_f32_e32 v13, v14, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_sub_f32_e32 v12, v12, v13
	v_mul_f32_e32 v14, 0x3fb8aa3b, v12
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v17, 0x3fb8aa3b, v12, -v14
	v_dual_sub_f32 v0, v0, v13 :: v_dual_fmac_f32 v17, 0x32a5705f, v12
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_mul_f32_e32 v13, 0x3fb8aa3b, v0
	v_cmp_ngt_f32_e32 vcc_lo, 0xc2ce8ed0, v0
	v_fma_f32 v15, 0x3fb8aa3b, v0, -v13
	v_rndne_f32_e32 v16, v13
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_fmac_f32_e32 v15, 0x32a5705f, v0
	v_sub_f32_e32 v13, v13, v16
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_add_f32_e32 v13, v13, v15
	v_cvt_i32_f32_e32 v15, v16
	v_cvt_f32_f16_e32 v16, v28.h
	v_exp_f32_e32 v13, v13
	s_waitcnt_depctr depctr_va_vdst(0)
	v_ldexp_f32 v13, v13, v15
	v_cvt_f32_f16_e32 v15, v27.l
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_cndmask_b32_e32 v13, 0, v13, vcc_lo
	v_rndne_f32_e32 v18, v14
	v_cmp_ngt_f32_e32 vcc_lo, 0xc2ce8ed0, v12
	v_sub_f32_e32 v14, v14, v18
	v_cvt_i32_f32_e32 v18, v18
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_add_f32_e32 v14, v14, v17
	v_cvt_f32_f16_e32 v17, v28.l
	v_exp_f32_e32 v14, v14
	s_waitcnt_depctr depctr_va_vdst(0)
	v_ldexp_f32 v14, v14, v18
	v_cvt_f32_f16_e32 v18, v25.l
	s_delay_alu instid0(VALU_DEP_2)
	v_cndmask_b32_e32 v14, 0, v14, vcc_lo
	v_cmp_nlt_f32_e32 vcc_lo, 0x42b17218, v0
	v_cndmask_b32_e32 v0, 0x7f800000, v13, vcc_lo
	v_cmp_nlt_f32_e32 vcc_lo, 0x42b17218, v12
	v_cvt_f32_f16_e32 v13, v25.h
	v_cndmask_b32_e32 v22, 0x7f800000, v14, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v14, v0, v19
	v_mul_f32_e32 v19, v0, v16
	v_fmac_f32_e32 v19, v8, v22
	v_mul_f32_e32 v13, v0, v13
	v_mul_f32_e32 v12, v0, v18
	v_mul_f32_e32 v18, v0, v17
	v_mul_f32_e32 v16, v0, v15
	v_mul_f32_e32 v15, v0, v21
	v_fmac_f32_e32 v13, v2, v22
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v17, v0, v20 :: v_dual_fmac_f32 v18, v7, v22
	v_fmac_f32_e32 v16, v5, v22
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_fmac_f32_e32 v15, v4, v22
	v_fmac_f32_e32 v12, v1, v22
	v_fmac_f32_e32 v17, v6, v22
	v_fmac_f32_e32 v0, v11, v22
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_fmac_f32 v14, v3, v22 :: v_dual_mov_b32 v11, v0
	v_dual_mov_b32 v1, v12 :: v_dual_mov_b32 v2, v13
	s_delay_alu instid0(VALU_DEP_2)
	v_dual_mov_b32 v3, v14 :: v_dual_mov_b32 v4, v15
	v_dual_mov_b32 v5, v16 :: v_dual_mov_b32 v6, v17
	v_dual_mov_b32 v7, v18 :: v_dual_mov_b32 v8, v19
.LBB0_6:
	s_or_b32 exec_lo, exec_lo, s0
	v_rcp_f32_e32 v0, v11
	v_lshlrev_b64 v[9:10], 5, v[9:10]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v9, vcc_lo, s4, v9
	v_add_co_ci_u32_e64 v10, null, s5, v10, vcc_lo
	s_waitcnt_depctr depctr_va_vdst(0)
	v_mul_f32_e32 v8, v8, v0
	v_mul_f32_e32 v7, v7, v0
	v_mul_f32_e32 v6, v6, v0
	v_mul_f32_e32 v5, v5, v0
	v_mul_f32_e32 v4, v4, v0
	v_mul_f32_e32 v3, v3, v0
	v_mul_f32_e32 v2, v2, v0
	v_mul_f32_e32 v1, v1, v0
	s_clause 0x1
	global_store_b128 v[9:10], v[5:8], off offset:16
	global_store_b128 v[9:10], v[1:4], off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel attention
		.amdhsa_group_segment_fixed_size 2048
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 32
		.amdhsa_user_sgpr_count 15
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 54
		.amdhsa_next_free_sgpr 16
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size 16
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	attention, .Lfunc_end0-attention

	.set attention.num_vgpr, 54
	.set attention.num_agpr, 0
	.set attention.numbered_sgpr, 16
	.set attention.num_named_barrier, 0
	.set attention.private_seg_size, 0
	.set attention.uses_vcc, 1
	.set attention.uses_flat_scratch, 0
	.set attention.has_dyn_sized_stack, 0
	.set attention.has_recursion, 0
	.set attention.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .actual_access:  write_only
        .address_space:  global
        .is_restrict:    true
        .name:           out
        .offset:         0
        .size:           8
        .type_name:      'float8*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           q
        .offset:         8
        .size:           8
        .type_name:      'half8*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           k
        .offset:         16
        .size:           8
        .type_name:      'half8*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           v
        .offset:         24
        .size:           8
        .type_name:      'half8*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 2048
    .kernarg_segment_align: 8
    .kernarg_segment_size: 32
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           attention
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         attention.kd
    .uses_dynamic_stack: false
    .vgpr_count:     54
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
