; Made by producers/tinygrad_kernels.py, for (2, 1, 1) workgroups of (8, 16, 1).
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	r_2_8_16_4_4_16
	.p2align	8
	.type	r_2_8_16_4_4_16,@function
r_2_8_16_4_4_16:
	v_and_b32_e32 v65, 0x3ff, v0
	s_clause 0x1
	s_load_b128 s[4:7], s[0:1], 0x0
	s_load_b64 s[0:1], s[0:1], 0x10
	v_bfe_u32 v66, v0, 10, 10
	v_lshlrev_b32_e32 v1, 6, v65
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_lshlrev_b32_e32 v68, 4, v66
	v_lshl_add_u32 v1, s15, 9, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_ashrrev_i32_e32 v2, 31, v1
	v_lshlrev_b64 v[0:1], 2, v[1:2]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v60, vcc_lo, s6, v0
	v_add_co_ci_u32_e64 v61, null, s7, v1, vcc_lo
	global_load_b128 v[72:75], v68, s[0:1]
	s_clause 0x3
	global_load_b128 v[52:55], v[60:61], off offset:64
	global_load_b128 v[48:51], v[60:61], off offset:128
	global_load_b128 v[44:47], v[60:61], off offset:192
	global_load_b128 v[36:39], v[60:61], off
	s_clause 0x2
	global_load_b128 v[76:79], v68, s[0:1] offset:256
	global_load_b128 v[56:59], v68, s[0:1] offset:512
	global_load_b128 v[40:43], v68, s[0:1] offset:768
	global_load_b128 v[20:23], v[60:61], off offset:80
	global_load_b128 v[32:35], v68, s[0:1] offset:1024
	s_clause 0x2
	global_load_b128 v[16:19], v[60:61], off offset:144
	global_load_b128 v[12:15], v[60:61], off offset:208
	global_load_b128 v[4:7], v[60:61], off offset:16
	s_clause 0x3
	global_load_b128 v[28:31], v68, s[0:1] offset:1280
	global_load_b128 v[24:27], v68, s[0:1] offset:1536
	global_load_b128 v[8:11], v68, s[0:1] offset:1792
	global_load_b128 v[0:3], v68, s[0:1] offset:2048
	s_clause 0x1
	global_load_b128 v[80:83], v[60:61], off offset:224
	global_load_b128 v[84:87], v[60:61], off offset:32
	s_waitcnt vmcnt(17)
	v_mul_f32_e32 v62, v52, v72
	v_mul_f32_e32 v64, v52, v74
	v_mul_f32_e32 v63, v52, v73
	v_mul_f32_e32 v52, v52, v75
	s_waitcnt vmcnt(16)
	v_mul_f32_e32 v67, v48, v72
	s_waitcnt vmcnt(13)
	v_dual_mul_f32 v69, v48, v73 :: v_dual_fmac_f32 v62, v53, v76
	v_fmac_f32_e32 v64, v53, v78
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_dual_mul_f32 v70, v48, v74 :: v_dual_fmac_f32 v67, v49, v76
	v_dual_mul_f32 v48, v48, v75 :: v_dual_fmac_f32 v69, v49, v77
	v_mul_f32_e32 v93, v44, v74
	v_fmac_f32_e32 v63, v53, v77
	v_dual_mul_f32 v71, v44, v72 :: v_dual_fmac_f32 v52, v53, v79
	v_mul_f32_e32 v92, v44, v73
	v_fmac_f32_e32 v48, v49, v79
	v_dual_mul_f32 v94, v44, v75 :: v_dual_fmac_f32 v93, v45, v78
	v_dual_mul_f32 v95, v36, v72 :: v_dual_fmac_f32 v70, v49, v78
	v_dual_mul_f32 v96, v36, v73 :: v_dual_fmac_f32 v71, v45, v76
	v_dual_mul_f32 v97, v36, v74 :: v_dual_fmac_f32 v92, v45, v77
	v_mul_f32_e32 v98, v36, v75
	s_waitcnt vmcnt(12)
	v_dual_fmac_f32 v94, v45, v79 :: v_dual_fmac_f32 v63, v54, v57
	v_fmac_f32_e32 v62, v54, v56
	v_fmac_f32_e32 v95, v37, v76
	v_dual_fmac_f32 v96, v37, v77 :: v_dual_fmac_f32 v67, v50, v56
	v_fmac_f32_e32 v97, v37, v78
	v_dual_fmac_f32 v98, v37, v79 :: v_dual_fmac_f32 v69, v50, v57
	s_waitcnt vmcnt(11)
	s_delay_alu instid0(VALU_DEP_3)
	v_dual_fmac_f32 v64, v54, v58 :: v_dual_fmac_f32 v67, v51, v40
	v_dual_fmac_f32 v52, v54, v59 :: v_dual_fmac_f32 v63, v55, v41
	v_dual_fmac_f32 v93, v46, v58 :: v_dual_fmac_f32 v62, v55, v40
	v_fmac_f32_e32 v48, v50, v59
	s_clause 0x1
	global_load_b128 v[72:75], v[60:61], off offset:112
	global_load_b128 v[76:79], v[60:61], off offset:96
	v_dual_fmac_f32 v71, v46, v56 :: v_dual_fmac_f32 v64, v55, v42
	v_fmac_f32_e32 v70, v50, v58
	s_waitcnt vmcnt(10)
	v_dual_fmac_f32 v96, v38, v57 :: v_dual_fmac_f32 v67, v16, v32
	v_dual_fmac_f32 v98, v38, v59 :: v_dual_fmac_f32 v63, v20, v33
	v_fmac_f32_e32 v69, v51, v41
	v_dual_fmac_f32 v95, v38, v56 :: v_dual_fmac_f32 v52, v55, v43
	v_dual_fmac_f32 v92, v46, v57 :: v_dual_fmac_f32 v93, v47, v42
	v_dual_fmac_f32 v97, v38, v58 :: v_dual_fmac_f32 v48, v51, v43
	v_fmac_f32_e32 v94, v46, v59
	global_load_b128 v[56:59], v[60:61], off offset:160
	v_fmac_f32_e32 v71, v47, v40
	v_fmac_f32_e32 v95, v39, v40
	v_fmac_f32_e32 v92, v47, v41
	v_fmac_f32_e32 v97, v39, v42
	s_waitcnt vmcnt(10)
	v_dual_fmac_f32 v94, v47, v43 :: v_dual_fmac_f32 v93, v12, v34
	global_load_b128 v[44:47], v68, s[0:1] offset:2304
	v_dual_fmac_f32 v70, v51, v42 :: v_dual_fmac_f32 v69, v16, v33
	s_waitcnt vmcnt(10)
	v_dual_fmac_f32 v96, v39, v41 :: v_dual_fmac_f32 v95, v4, v32
	v_dual_fmac_f32 v98, v39, v43 :: v_dual_fmac_f32 v97, v4, v34
	v_fmac_f32_e32 v71, v12, v32
	global_load_b128 v[36:39], v[60:61], off offset:176
	global_load_b128 v[40:43], v68, s[0:1] offset:2560
	s_waitcnt vmcnt(11)
	v_dual_fmac_f32 v62, v20, v32 :: v_dual_fmac_f32 v63, v21, v29
	v_dual_fmac_f32 v64, v20, v34 :: v_dual_fmac_f32 v67, v17, v28
	v_dual_fmac_f32 v52, v20, v35 :: v_dual_fmac_f32 v69, v17, v29
	v_dual_fmac_f32 v70, v16, v34 :: v_dual_fmac_f32 v71, v13, v28
	v_dual_fmac_f32 v48, v16, v35 :: v_dual_fmac_f32 v93, v13, v30
	v_dual_fmac_f32 v92, v12, v33 :: v_dual_fmac_f32 v95, v5, v28
	v_dual_fmac_f32 v94, v12, v35 :: v_dual_fmac_f32 v97, v5, v30
	s_waitcnt vmcnt(10)
	v_dual_fmac_f32 v96, v4, v33 :: v_dual_fmac_f32 v67, v18, v24
	v_dual_fmac_f32 v98, v4, v35 :: v_dual_fmac_f32 v63, v22, v25
	global_load_b128 v[32:35], v68, s[0:1] offset:2816
	v_dual_fmac_f32 v62, v21, v28 :: v_dual_fmac_f32 v69, v18, v25
	v_dual_fmac_f32 v64, v21, v30 :: v_dual_fmac_f32 v71, v14, v24
	v_dual_fmac_f32 v52, v21, v31 :: v_dual_fmac_f32 v93, v14, v26
	v_dual_fmac_f32 v70, v17, v30 :: v_dual_fmac_f32 v95, v6, v24
	v_dual_fmac_f32 v48, v17, v31 :: v_dual_fmac_f32 v97, v6, v26
	s_waitcnt vmcnt(10)
	v_dual_fmac_f32 v92, v13, v29 :: v_dual_fmac_f32 v67, v19, v8
	v_dual_fmac_f32 v94, v13, v31 :: v_dual_fmac_f32 v63, v23, v9
	v_dual_fmac_f32 v96, v5, v29 :: v_dual_fmac_f32 v71, v15, v8
	v_dual_fmac_f32 v98, v5, v31 :: v_dual_fmac_f32 v69, v19, v9
	global_load_b128 v[28:31], v68, s[0:1] offset:3072
	v_dual_fmac_f32 v62, v22, v24 :: v_dual_fmac_f32 v93, v15, v10
	v_dual_fmac_f32 v64, v22, v26 :: v_dual_fmac_f32 v95, v7, v8
	v_dual_fmac_f32 v52, v22, v27 :: v_dual_fmac_f32 v97, v7, v10
	v_fmac_f32_e32 v70, v18, v26
	v_fmac_f32_e32 v48, v18, v27
	s_waitcnt vmcnt(9)
	v_dual_fmac_f32 v92, v14, v25 :: v_dual_fmac_f32 v71, v80, v0
	v_fmac_f32_e32 v94, v14, v27
	v_dual_fmac_f32 v96, v6, v25 :: v_dual_fmac_f32 v93, v80, v2
	s_waitcnt vmcnt(8)
	v_dual_fmac_f32 v98, v6, v27 :: v_dual_fmac_f32 v95, v84, v0
	s_clause 0x1
	global_load_b128 v[24:27], v[60:61], off offset:240
	global_load_b128 v[88:91], v[60:61], off offset:48
	v_dual_fmac_f32 v62, v23, v8 :: v_dual_fmac_f32 v97, v84, v2
	v_fmac_f32_e32 v92, v15, v9
	v_lshlrev_b32_e32 v4, 8, v65
	s_waitcnt vmcnt(8)
	v_dual_fmac_f32 v63, v76, v1 :: v_dual_fmac_f32 v64, v23, v10
	s_waitcnt vmcnt(7)
	v_dual_fmac_f32 v67, v56, v0 :: v_dual_fmac_f32 v52, v23, v11
	global_load_b128 v[20:23], v68, s[0:1] offset:3328
	v_dual_fmac_f32 v48, v19, v11 :: v_dual_fmac_f32 v69, v56, v1
	v_fmac_f32_e32 v70, v19, v10
	global_load_b128 v[16:19], v68, s[0:1] offset:3584
	s_waitcnt vmcnt(8)
	v_dual_fmac_f32 v94, v15, v11 :: v_dual_fmac_f32 v95, v85, v44
	global_load_b128 v[12:15], v68, s[0:1] offset:3840
	v_fmac_f32_e32 v67, v57, v44
	v_fmac_f32_e32 v71, v81, v44
	v_dual_fmac_f32 v93, v81, v46 :: v_dual_fmac_f32 v96, v7, v9
	v_dual_fmac_f32 v52, v76, v3 :: v_dual_fmac_f32 v63, v77, v45
	s_waitcnt vmcnt(7)
	s_delay_alu instid0(VALU_DEP_3)
	v_dual_fmac_f32 v64, v76, v2 :: v_dual_fmac_f32 v71, v82, v40
	v_dual_fmac_f32 v69, v57, v45 :: v_dual_fmac_f32 v62, v76, v0
	v_dual_fmac_f32 v97, v85, v46 :: v_dual_fmac_f32 v48, v56, v3
	v_fmac_f32_e32 v67, v58, v40
	v_dual_fmac_f32 v93, v82, v42 :: v_dual_fmac_f32 v98, v7, v11
	v_fmac_f32_e32 v63, v78, v41
	v_fmac_f32_e32 v92, v80, v1
	v_fmac_f32_e32 v96, v84, v1
	v_dual_fmac_f32 v69, v58, v41 :: v_dual_fmac_f32 v62, v77, v44
	v_fmac_f32_e32 v97, v86, v42
	v_dual_fmac_f32 v70, v56, v2 :: v_dual_fmac_f32 v95, v86, v40
	s_waitcnt vmcnt(6)
	v_dual_fmac_f32 v94, v80, v3 :: v_dual_fmac_f32 v63, v79, v33
	v_dual_fmac_f32 v67, v59, v32 :: v_dual_fmac_f32 v48, v57, v47
	v_fmac_f32_e32 v71, v83, v32
	v_dual_fmac_f32 v93, v83, v34 :: v_dual_fmac_f32 v92, v81, v45
	v_fmac_f32_e32 v96, v85, v45
	v_dual_fmac_f32 v98, v84, v3 :: v_dual_fmac_f32 v69, v59, v33
	v_dual_fmac_f32 v52, v77, v47 :: v_dual_fmac_f32 v97, v87, v34
	v_dual_fmac_f32 v64, v77, v46 :: v_dual_fmac_f32 v95, v87, v32
	v_fmac_f32_e32 v70, v57, v46
	v_fmac_f32_e32 v94, v81, v47
	v_lshl_add_u32 v4, s15, 11, v4
	v_fmac_f32_e32 v62, v78, v40
	s_waitcnt vmcnt(5)
	v_dual_fmac_f32 v98, v85, v47 :: v_dual_fmac_f32 v67, v36, v28
	v_dual_fmac_f32 v63, v72, v29 :: v_dual_fmac_f32 v52, v78, v43
	v_dual_fmac_f32 v69, v36, v29 :: v_dual_fmac_f32 v64, v78, v42
	v_fmac_f32_e32 v70, v58, v42
	v_lshl_add_u32 v4, v66, 2, v4
	s_delay_alu instid0(VALU_DEP_1)
	v_ashrrev_i32_e32 v5, 31, v4
	s_waitcnt vmcnt(4)
	v_dual_fmac_f32 v71, v24, v28 :: v_dual_fmac_f32 v48, v58, v43
	v_dual_fmac_f32 v93, v24, v30 :: v_dual_fmac_f32 v92, v82, v41
	s_waitcnt vmcnt(3)
	v_fmac_f32_e32 v95, v88, v28
	v_dual_fmac_f32 v97, v88, v30 :: v_dual_fmac_f32 v94, v82, v43
	v_fmac_f32_e32 v96, v86, v41
	v_lshlrev_b64 v[4:5], 2, v[4:5]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v49, vcc_lo, s4, v4
	v_add_co_ci_u32_e64 v50, null, s5, v5, vcc_lo
	s_waitcnt vmcnt(2)
	v_fmac_f32_e32 v71, v25, v20
	v_dual_fmac_f32 v93, v25, v22 :: v_dual_fmac_f32 v48, v59, v35
	v_fmac_f32_e32 v63, v73, v21
	v_fmac_f32_e32 v67, v37, v20
	v_fmac_f32_e32 v69, v37, v21
	s_waitcnt vmcnt(1)
	v_dual_fmac_f32 v93, v26, v18 :: v_dual_fmac_f32 v48, v36, v31
	v_fmac_f32_e32 v52, v79, v35
	v_dual_fmac_f32 v62, v79, v32 :: v_dual_fmac_f32 v63, v74, v17
	s_waitcnt vmcnt(0)
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_4)
	v_dual_fmac_f32 v93, v27, v14 :: v_dual_fmac_f32 v48, v37, v23
	v_dual_fmac_f32 v70, v59, v34 :: v_dual_fmac_f32 v71, v26, v16
	v_dual_fmac_f32 v95, v89, v20 :: v_dual_fmac_f32 v92, v83, v33
	v_fmac_f32_e32 v97, v89, v22
	v_dual_fmac_f32 v69, v38, v17 :: v_dual_fmac_f32 v52, v72, v31
	v_dual_fmac_f32 v71, v27, v12 :: v_dual_fmac_f32 v98, v86, v43
	v_fmac_f32_e32 v63, v75, v13
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_dual_fmac_f32 v94, v83, v35 :: v_dual_fmac_f32 v97, v90, v18
	v_fmac_f32_e32 v96, v87, v33
	v_fmac_f32_e32 v48, v38, v19
	v_dual_fmac_f32 v52, v73, v23 :: v_dual_fmac_f32 v95, v90, v16
	v_dual_fmac_f32 v92, v24, v29 :: v_dual_fmac_f32 v97, v91, v14
	v_dual_fmac_f32 v62, v72, v28 :: v_dual_fmac_f32 v69, v39, v13
	v_fmac_f32_e32 v94, v24, v31
	v_fmac_f32_e32 v48, v39, v15
	v_dual_max_f32 v1, 0, v63 :: v_dual_fmac_f32 v96, v88, v29
	v_fmac_f32_e32 v92, v25, v21
	v_fmac_f32_e32 v52, v74, v19
	v_dual_fmac_f32 v64, v79, v34 :: v_dual_fmac_f32 v67, v38, v16
	v_dual_max_f32 v5, 0, v69 :: v_dual_fmac_f32 v94, v25, v23
	v_dual_max_f32 v7, 0, v48 :: v_dual_fmac_f32 v96, v89, v21
	v_fmac_f32_e32 v92, v26, v17
	v_fmac_f32_e32 v52, v75, v15
	v_fmac_f32_e32 v98, v87, v35
	v_dual_fmac_f32 v70, v36, v30 :: v_dual_fmac_f32 v95, v91, v12
	v_dual_fmac_f32 v64, v72, v30 :: v_dual_fmac_f32 v67, v39, v12
	v_fmac_f32_e32 v94, v26, v19
	v_fmac_f32_e32 v96, v90, v17
	v_dual_fmac_f32 v92, v27, v13 :: v_dual_max_f32 v3, 0, v52
	v_fmac_f32_e32 v98, v88, v31
	v_fmac_f32_e32 v70, v37, v22
	v_fmac_f32_e32 v94, v27, v15
	v_fmac_f32_e32 v62, v73, v20
	v_fmac_f32_e32 v96, v91, v13
	v_dual_fmac_f32 v64, v73, v22 :: v_dual_max_f32 v9, 0, v92
	v_fmac_f32_e32 v98, v89, v23
	v_fmac_f32_e32 v70, v38, v18
	v_dual_max_f32 v11, 0, v94 :: v_dual_fmac_f32 v62, v74, v16
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_max_f32 v13, 0, v96 :: v_dual_fmac_f32 v64, v74, v18
	v_fmac_f32_e32 v98, v90, v19
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_fmac_f32_e32 v70, v39, v14
	v_fmac_f32_e32 v62, v75, v12
	v_max_f32_e32 v4, 0, v67
	v_fmac_f32_e32 v64, v75, v14
	v_fmac_f32_e32 v98, v91, v15
	v_max_f32_e32 v6, 0, v70
	v_max_f32_e32 v8, 0, v71
	v_max_f32_e32 v10, 0, v93
	v_max_f32_e32 v0, 0, v62
	v_max_f32_e32 v2, 0, v64
	v_max_f32_e32 v12, 0, v95
	v_dual_max_f32 v14, 0, v97 :: v_dual_max_f32 v15, 0, v98
	s_clause 0x3
	global_store_b128 v[49:50], v[4:7], off offset:512
	global_store_b128 v[49:50], v[8:11], off offset:768
	global_store_b128 v[49:50], v[0:3], off offset:256
	global_store_b128 v[49:50], v[12:15], off
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel r_2_8_16_4_4_16
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 24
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
		.amdhsa_system_vgpr_workitem_id 1
		.amdhsa_next_free_vgpr 99
		.amdhsa_next_free_sgpr 16
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 0
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size 14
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
	.size	r_2_8_16_4_4_16, .Lfunc_end0-r_2_8_16_4_4_16

	.set r_2_8_16_4_4_16.num_vgpr, 99
	.set r_2_8_16_4_4_16.num_agpr, 0
	.set r_2_8_16_4_4_16.numbered_sgpr, 16
	.set r_2_8_16_4_4_16.num_named_barrier, 0
	.set r_2_8_16_4_4_16.private_seg_size, 0
	.set r_2_8_16_4_4_16.uses_vcc, 1
	.set r_2_8_16_4_4_16.uses_flat_scratch, 0
	.set r_2_8_16_4_4_16.has_dyn_sized_stack, 0
	.set r_2_8_16_4_4_16.has_recursion, 0
	.set r_2_8_16_4_4_16.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .actual_access:  write_only
        .address_space:  generic
        .name:           data0
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  generic
        .name:           data1
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  generic
        .name:           data2
        .offset:         16
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 24
    .max_flat_workgroup_size: 128
    .name:           r_2_8_16_4_4_16
    .private_segment_fixed_size: 0
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         r_2_8_16_4_4_16.kd
    .uses_dynamic_stack: false
    .vgpr_count:     99
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 0
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
