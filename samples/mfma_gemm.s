	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6
	.text
	.protected	mfma_gemm_f16           ; -- Begin function mfma_gemm_f16
	.globl	mfma_gemm_f16
	.p2align	8
	.type	mfma_gemm_f16,@function
mfma_gemm_f16:                          ; @mfma_gemm_f16
.Lfunc_begin0:
	.file	0 "." "mfma_gemm.cl" md5 0x5fd2f93b309c5f7e2d0eb5ae99901701
	.cfi_sections .debug_frame
	.cfi_startproc
; %bb.0:
	.loc	0 14 83 prologue_end            ; mfma_gemm.cl:14:83
	s_load_dwordx2 s[24:25], s[0:1], 0x20
	s_load_dwordx4 s[20:23], s[0:1], 0x10
.Ltmp0:
	.loc	0 18 22                         ; mfma_gemm.cl:18:22 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	s_cmp_lg_u32 s24, 0
	.loc	0 18 3 is_stmt 0                ; mfma_gemm.cl:18:3 @[ mfma_gemm.cl:14:83 ]
	s_cbranch_scc0 .LBB0_6
; %bb.1:
	.loc	0 0 3                           ; mfma_gemm.cl:0:3
	s_load_dwordx4 s[4:7], s[0:1], 0x0
	.loc	0 16 26 is_stmt 1               ; mfma_gemm.cl:16:26 @[ mfma_gemm.cl:14:83 ]
	v_and_b32_e32 v1, 63, v0
	.loc	0 18 8                          ; mfma_gemm.cl:18:8 @[ mfma_gemm.cl:14:83 ]
	v_lshlrev_b32_e32 v2, 4, v1
	v_lshlrev_b32_e32 v1, 5, v0
	s_movk_i32 s0, 0x1000
	v_lshlrev_b32_e32 v3, 6, v0
	v_and_or_b32 v1, v1, s0, v2
	v_and_b32_e32 v3, 0x1000, v3
	s_movk_i32 s0, 0x2000
	v_or3_b32 v70, v2, v3, s0
	.loc	0 18 3 is_stmt 0                ; mfma_gemm.cl:18:3 @[ mfma_gemm.cl:14:83 ]
	s_mul_i32 s0, s2, s24
	s_mul_i32 s3, s3, s24
	v_lshlrev_b32_e32 v71, 4, v0
	v_lshl_or_b32 v66, s0, 9, v0
	v_lshl_or_b32 v68, s3, 9, v0
	v_mov_b32_e32 v69, 0
	v_mov_b32_e32 v50, 0
	v_mov_b32_e32 v51, 0
	v_mov_b32_e32 v52, 0
	v_mov_b32_e32 v53, 0
	v_mov_b32_e32 v54, 0
	v_mov_b32_e32 v55, 0
	v_mov_b32_e32 v56, 0
	v_mov_b32_e32 v57, 0
	v_mov_b32_e32 v58, 0
	v_mov_b32_e32 v59, 0
	v_mov_b32_e32 v60, 0
	v_mov_b32_e32 v61, 0
	v_mov_b32_e32 v62, 0
	v_mov_b32_e32 v63, 0
	v_mov_b32_e32 v64, 0
	v_mov_b32_e32 v65, 0
	v_mov_b32_e32 v34, 0
	v_mov_b32_e32 v35, 0
	v_mov_b32_e32 v36, 0
	v_mov_b32_e32 v37, 0
	v_mov_b32_e32 v38, 0
	v_mov_b32_e32 v39, 0
	v_mov_b32_e32 v40, 0
	v_mov_b32_e32 v41, 0
	v_mov_b32_e32 v42, 0
	v_mov_b32_e32 v43, 0
	v_mov_b32_e32 v44, 0
	v_mov_b32_e32 v45, 0
	v_mov_b32_e32 v46, 0
	v_mov_b32_e32 v47, 0
	v_mov_b32_e32 v48, 0
	v_mov_b32_e32 v49, 0
	v_mov_b32_e32 v18, 0
	v_mov_b32_e32 v19, 0
	v_mov_b32_e32 v20, 0
	v_mov_b32_e32 v21, 0
	v_mov_b32_e32 v22, 0
	v_mov_b32_e32 v23, 0
	v_mov_b32_e32 v24, 0
	v_mov_b32_e32 v25, 0
	v_mov_b32_e32 v26, 0
	v_mov_b32_e32 v27, 0
	v_mov_b32_e32 v28, 0
	v_mov_b32_e32 v29, 0
	v_mov_b32_e32 v30, 0
	v_mov_b32_e32 v31, 0
	v_mov_b32_e32 v32, 0
	v_mov_b32_e32 v33, 0
	v_mov_b32_e32 v2, 0
	v_mov_b32_e32 v3, 0
	v_mov_b32_e32 v4, 0
	v_mov_b32_e32 v5, 0
	v_mov_b32_e32 v6, 0
	v_mov_b32_e32 v7, 0
	v_mov_b32_e32 v8, 0
	v_mov_b32_e32 v9, 0
	v_mov_b32_e32 v10, 0
	v_mov_b32_e32 v11, 0
	v_mov_b32_e32 v12, 0
	v_mov_b32_e32 v13, 0
	v_mov_b32_e32 v14, 0
	v_mov_b32_e32 v15, 0
	v_mov_b32_e32 v16, 0
	v_mov_b32_e32 v17, 0
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	.loc	0 20 25 is_stmt 1               ; mfma_gemm.cl:20:25 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	v_lshl_add_u64 v[72:73], v[68:69], 4, s[4:5]
	.loc	0 21 25                         ; mfma_gemm.cl:21:25 @[ mfma_gemm.cl:14:83 ]
	v_mov_b32_e32 v67, v69
	.loc	0 20 25                         ; mfma_gemm.cl:20:25 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v74, 0x100, v68
	v_mov_b32_e32 v75, v69
	.loc	0 21 25                         ; mfma_gemm.cl:21:25 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v76, 0x100, v66
	v_mov_b32_e32 v77, v69
	.loc	0 20 25                         ; mfma_gemm.cl:20:25 @[ mfma_gemm.cl:14:83 ]
	global_load_dwordx4 v[78:81], v[72:73], off
	.loc	0 21 25                         ; mfma_gemm.cl:21:25 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[72:73], v[66:67], 4, s[6:7]
	.loc	0 20 25                         ; mfma_gemm.cl:20:25 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[74:75], v[74:75], 4, s[4:5]
	.loc	0 21 25                         ; mfma_gemm.cl:21:25 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[76:77], v[76:77], 4, s[6:7]
	global_load_dwordx4 v[82:85], v[72:73], off
	.loc	0 20 25                         ; mfma_gemm.cl:20:25 @[ mfma_gemm.cl:14:83 ]
	global_load_dwordx4 v[86:89], v[74:75], off
	.loc	0 21 25                         ; mfma_gemm.cl:21:25 @[ mfma_gemm.cl:14:83 ]
	global_load_dwordx4 v[90:93], v[76:77], off
	.loc	0 18 22                         ; mfma_gemm.cl:18:22 @[ mfma_gemm.cl:14:83 ]
	s_add_i32 s24, s24, -1
	v_add_u32_e32 v68, 0x200, v68
	v_add_u32_e32 v66, 0x200, v66
	s_cmp_lg_u32 s24, 0
	.loc	0 20 23                         ; mfma_gemm.cl:20:23 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt vmcnt(3)
	ds_write_b128 v71, v[78:81]
	.loc	0 21 23                         ; mfma_gemm.cl:21:23 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt vmcnt(2)
	ds_write_b128 v71, v[82:85] offset:8192
	.loc	0 20 23                         ; mfma_gemm.cl:20:23 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt vmcnt(1)
	ds_write_b128 v71, v[86:89] offset:4096
	.loc	0 21 23                         ; mfma_gemm.cl:21:23 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt vmcnt(0)
	ds_write_b128 v71, v[90:93] offset:12288
	.loc	0 23 5                          ; mfma_gemm.cl:23:5 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	s_barrier
	.loc	0 26 17                         ; mfma_gemm.cl:26:17 @[ mfma_gemm.cl:14:83 ]
	ds_read_b128 v[72:75], v1
	.loc	0 26 74 is_stmt 0               ; mfma_gemm.cl:26:74 @[ mfma_gemm.cl:14:83 ]
	ds_read_b128 v[76:79], v70
	ds_read_b128 v[80:83], v70 offset:1024
	.loc	0 26 17                         ; mfma_gemm.cl:26:17 @[ mfma_gemm.cl:14:83 ]
	ds_read_b128 v[84:87], v1 offset:1024
	.loc	0 27 18 is_stmt 1               ; mfma_gemm.cl:27:18 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(2)
	v_mfma_f32_32x32x8_f16 v[50:65], v[72:73], v[76:77], v[50:65]
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_32x32x8_f16 v[34:49], v[72:73], v[80:81], v[34:49]
	s_waitcnt lgkmcnt(0)
	v_mfma_f32_32x32x8_f16 v[18:33], v[84:85], v[76:77], v[18:33]
	v_mfma_f32_32x32x8_f16 v[2:17], v[84:85], v[80:81], v[2:17]
	.loc	0 28 18                         ; mfma_gemm.cl:28:18 @[ mfma_gemm.cl:14:83 ]
	v_mfma_f32_32x32x8_f16 v[50:65], v[74:75], v[78:79], v[50:65]
	v_mfma_f32_32x32x8_f16 v[34:49], v[74:75], v[82:83], v[34:49]
	v_mfma_f32_32x32x8_f16 v[18:33], v[86:87], v[78:79], v[18:33]
	.loc	0 26 17                         ; mfma_gemm.cl:26:17 @[ mfma_gemm.cl:14:83 ]
	ds_read_b128 v[72:75], v1 offset:2048
	.loc	0 26 74 is_stmt 0               ; mfma_gemm.cl:26:74 @[ mfma_gemm.cl:14:83 ]
	ds_read_b128 v[76:79], v70 offset:2048
	ds_read_b128 v[88:91], v70 offset:3072
	.loc	0 28 18 is_stmt 1               ; mfma_gemm.cl:28:18 @[ mfma_gemm.cl:14:83 ]
	v_mfma_f32_32x32x8_f16 v[2:17], v[86:87], v[82:83], v[2:17]
	.loc	0 26 17                         ; mfma_gemm.cl:26:17 @[ mfma_gemm.cl:14:83 ]
	ds_read_b128 v[80:83], v1 offset:3072
	.loc	0 30 5                          ; mfma_gemm.cl:30:5 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	.loc	0 27 18                         ; mfma_gemm.cl:27:18 @[ mfma_gemm.cl:14:83 ]
	v_mfma_f32_32x32x8_f16 v[50:65], v[72:73], v[76:77], v[50:65]
	.loc	0 30 5                          ; mfma_gemm.cl:30:5 @[ mfma_gemm.cl:14:83 ]
	s_barrier
	.loc	0 27 18                         ; mfma_gemm.cl:27:18 @[ mfma_gemm.cl:14:83 ]
	v_mfma_f32_32x32x8_f16 v[34:49], v[72:73], v[88:89], v[34:49]
	v_mfma_f32_32x32x8_f16 v[18:33], v[80:81], v[76:77], v[18:33]
	v_mfma_f32_32x32x8_f16 v[2:17], v[80:81], v[88:89], v[2:17]
	.loc	0 28 18                         ; mfma_gemm.cl:28:18 @[ mfma_gemm.cl:14:83 ]
	v_mfma_f32_32x32x8_f16 v[50:65], v[74:75], v[78:79], v[50:65]
	v_mfma_f32_32x32x8_f16 v[34:49], v[74:75], v[90:91], v[34:49]
	v_mfma_f32_32x32x8_f16 v[18:33], v[82:83], v[78:79], v[18:33]
	v_mfma_f32_32x32x8_f16 v[2:17], v[82:83], v[90:91], v[2:17]
	.loc	0 18 3                          ; mfma_gemm.cl:18:3 @[ mfma_gemm.cl:14:83 ]
	s_cbranch_scc1 .LBB0_2
; %bb.3:                                ; %Flow
	.loc	0 0 3 is_stmt 0                 ; mfma_gemm.cl:0:3
	s_branch .LBB0_5
.LBB0_4:
	v_mov_b32_e32 v50, 0
	v_mov_b32_e32 v51, 0
	v_mov_b32_e32 v52, 0
	v_mov_b32_e32 v53, 0
	v_mov_b32_e32 v54, 0
	v_mov_b32_e32 v55, 0
	v_mov_b32_e32 v56, 0
	v_mov_b32_e32 v57, 0
	v_mov_b32_e32 v58, 0
	v_mov_b32_e32 v59, 0
	v_mov_b32_e32 v60, 0
	v_mov_b32_e32 v61, 0
	v_mov_b32_e32 v62, 0
	v_mov_b32_e32 v63, 0
	v_mov_b32_e32 v64, 0
	v_mov_b32_e32 v65, 0
	v_mov_b32_e32 v34, 0
	v_mov_b32_e32 v35, 0
	v_mov_b32_e32 v36, 0
	v_mov_b32_e32 v37, 0
	v_mov_b32_e32 v38, 0
	v_mov_b32_e32 v39, 0
	v_mov_b32_e32 v40, 0
	v_mov_b32_e32 v41, 0
	v_mov_b32_e32 v42, 0
	v_mov_b32_e32 v43, 0
	v_mov_b32_e32 v44, 0
	v_mov_b32_e32 v45, 0
	v_mov_b32_e32 v46, 0
	v_mov_b32_e32 v47, 0
	v_mov_b32_e32 v48, 0
	v_mov_b32_e32 v49, 0
	v_mov_b32_e32 v18, 0
	v_mov_b32_e32 v19, 0
	v_mov_b32_e32 v20, 0
	v_mov_b32_e32 v21, 0
	v_mov_b32_e32 v22, 0
	v_mov_b32_e32 v23, 0
	v_mov_b32_e32 v24, 0
	v_mov_b32_e32 v25, 0
	v_mov_b32_e32 v26, 0
	v_mov_b32_e32 v27, 0
	v_mov_b32_e32 v28, 0
	v_mov_b32_e32 v29, 0
	v_mov_b32_e32 v30, 0
	v_mov_b32_e32 v31, 0
	v_mov_b32_e32 v32, 0
	v_mov_b32_e32 v33, 0
	v_mov_b32_e32 v2, 0
	v_mov_b32_e32 v3, 0
	v_mov_b32_e32 v4, 0
	v_mov_b32_e32 v5, 0
	v_mov_b32_e32 v6, 0
	v_mov_b32_e32 v7, 0
	v_mov_b32_e32 v8, 0
	v_mov_b32_e32 v9, 0
	v_mov_b32_e32 v10, 0
	v_mov_b32_e32 v11, 0
	v_mov_b32_e32 v12, 0
	v_mov_b32_e32 v13, 0
	v_mov_b32_e32 v14, 0
	v_mov_b32_e32 v15, 0
	v_mov_b32_e32 v16, 0
	v_mov_b32_e32 v17, 0
.LBB0_5:
	.loc	0 33 98 is_stmt 1               ; mfma_gemm.cl:33:98 @[ mfma_gemm.cl:14:83 ]
	s_load_dwordx16 s[4:19], s[22:23], 0x0
	v_lshl_or_b32 v0, s2, 8, v0
	.loc	0 33 41 is_stmt 0               ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_mov_b32_e32 v1, 0
	v_lshl_add_u64 v[66:67], v[0:1], 2, s[20:21]
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v50, s4, v50
	v_add_f32_e32 v51, s5, v51
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v50, 0, v50
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[66:67], v50, off
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v66, 0, v51
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v66, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s6, v52
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s7, v53
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s8, v54
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s9, v55
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s10, v56
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s11, v57
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s12, v58
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s13, v59
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s14, v60
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s15, v61
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s16, v62
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s17, v63
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 98                         ; mfma_gemm.cl:33:98 @[ mfma_gemm.cl:14:83 ]
	s_load_dwordx16 s[0:15], s[22:23], 0x40
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s18, v64
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v50, s19, v65
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v52, 0, v50
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v34, s0, v34
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v52, off
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v34, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[50:51], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[50:51], v34, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s1, v35
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v50, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v50, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s2, v36
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s3, v37
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s4, v38
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s5, v39
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s6, v40
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s7, v41
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s8, v42
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s9, v43
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s10, v44
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s11, v45
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s12, v46
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s13, v47
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s14, v48
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v34, s15, v49
	.loc	0 33 98                         ; mfma_gemm.cl:33:98 @[ mfma_gemm.cl:14:83 ]
	s_load_dwordx16 s[0:15], s[22:23], 0x80
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v36, 0, v34
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v18, s0, v18
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v36, off
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v18, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[34:35], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[34:35], v18, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s1, v19
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v34, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v34, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s2, v20
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s3, v21
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s4, v22
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s5, v23
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s6, v24
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s7, v25
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s8, v26
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s9, v27
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s10, v28
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s11, v29
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s12, v30
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s13, v31
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s14, v32
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v18, s15, v33
	.loc	0 33 98                         ; mfma_gemm.cl:33:98 @[ mfma_gemm.cl:14:83 ]
	s_load_dwordx16 s[0:15], s[22:23], 0xc0
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v20, 0, v18
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v2, s0, v2
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v20, off
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v2, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[18:19], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[18:19], v2, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s1, v3
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v18, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v18, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s2, v4
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s3, v5
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s4, v6
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s5, v7
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s6, v8
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s7, v9
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s8, v10
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s9, v11
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s10, v12
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s11, v13
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s12, v14
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s13, v15
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s14, v16
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v4, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[2:3], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[2:3], v4, off
	.loc	0 33 96                         ; mfma_gemm.cl:33:96 @[ mfma_gemm.cl:14:83 ]
	v_add_f32_e32 v2, s15, v17
	.loc	0 33 61                         ; mfma_gemm.cl:33:61 @[ mfma_gemm.cl:14:83 ]
	v_add_u32_e32 v0, s25, v0
	.loc	0 33 70                         ; mfma_gemm.cl:33:70 @[ mfma_gemm.cl:14:83 ]
	v_max_f32_e32 v2, 0, v2
	.loc	0 33 41                         ; mfma_gemm.cl:33:41 @[ mfma_gemm.cl:14:83 ]
	v_lshl_add_u64 v[0:1], v[0:1], 2, s[20:21]
	.loc	0 33 68                         ; mfma_gemm.cl:33:68 @[ mfma_gemm.cl:14:83 ]
	global_store_dword v[0:1], v2, off
.Ltmp1:
	.loc	0 34 1 is_stmt 1                ; mfma_gemm.cl:34:1
	s_endpgm
.Ltmp2:
.LBB0_6:
                                        ; implicit-def: $vgpr17
                                        ; implicit-def: $vgpr33
                                        ; implicit-def: $vgpr49
                                        ; implicit-def: $vgpr65
	.loc	0 0 1 is_stmt 0                 ; mfma_gemm.cl:0:1
	s_cbranch_execnz .LBB0_4
	s_branch .LBB0_5
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel mfma_gemm_f16
		.amdhsa_group_segment_fixed_size 16384
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 40
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 97
		.amdhsa_next_free_sgpr 96
		.amdhsa_accum_offset 96
		.amdhsa_reserve_vcc 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_tg_split 0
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
	.size	mfma_gemm_f16, .Lfunc_end0-mfma_gemm_f16
	.cfi_endproc
                                        ; -- End function
	.set mfma_gemm_f16.num_vgpr, 94
	.set mfma_gemm_f16.num_agpr, 0
	.set mfma_gemm_f16.numbered_sgpr, 26
	.set mfma_gemm_f16.num_named_barrier, 0
	.set mfma_gemm_f16.private_seg_size, 0
	.set mfma_gemm_f16.uses_vcc, 0
	.set mfma_gemm_f16.uses_flat_scratch, 0
	.set mfma_gemm_f16.has_dyn_sized_stack, 0
	.set mfma_gemm_f16.has_recursion, 0
	.set mfma_gemm_f16.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2884
; TotalNumSgprs: 32
; NumVgprs: 94
; NumAgprs: 0
; TotalNumVgprs: 94
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 16384 bytes/workgroup (compile time only)
; SGPRBlocks: 12
; VGPRBlocks: 12
; NumSGPRsForWavesPerEU: 102
; NumVGPRsForWavesPerEU: 97
; AccumOffset: 96
; Occupancy: 4
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 23
; COMPUTE_PGM_RSRC3_GFX90A:TG_SPLIT: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	.debug_abbrev,"",@progbits
	.byte	1                               ; Abbreviation Code
	.byte	17                              ; DW_TAG_compile_unit
	.byte	1                               ; DW_CHILDREN_yes
	.byte	37                              ; DW_AT_producer
	.byte	37                              ; DW_FORM_strx1
	.byte	19                              ; DW_AT_language
	.byte	5                               ; DW_FORM_data2
	.byte	3                               ; DW_AT_name
	.byte	37                              ; DW_FORM_strx1
	.byte	114                             ; DW_AT_str_offsets_base
	.byte	23                              ; DW_FORM_sec_offset
	.byte	16                              ; DW_AT_stmt_list
	.byte	23                              ; DW_FORM_sec_offset
	.byte	27                              ; DW_AT_comp_dir
	.byte	37                              ; DW_FORM_strx1
	.byte	17                              ; DW_AT_low_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	18                              ; DW_AT_high_pc
	.byte	6                               ; DW_FORM_data4
	.byte	115                             ; DW_AT_addr_base
	.byte	23                              ; DW_FORM_sec_offset
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	2                               ; Abbreviation Code
	.byte	46                              ; DW_TAG_subprogram
	.byte	0                               ; DW_CHILDREN_no
	.byte	3                               ; DW_AT_name
	.byte	37                              ; DW_FORM_strx1
	.byte	32                              ; DW_AT_inline
	.byte	33                              ; DW_FORM_implicit_const
	.byte	1
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	3                               ; Abbreviation Code
	.byte	46                              ; DW_TAG_subprogram
	.byte	1                               ; DW_CHILDREN_yes
	.byte	17                              ; DW_AT_low_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	18                              ; DW_AT_high_pc
	.byte	6                               ; DW_FORM_data4
	.byte	122                             ; DW_AT_call_all_calls
	.byte	25                              ; DW_FORM_flag_present
	.byte	3                               ; DW_AT_name
	.byte	37                              ; DW_FORM_strx1
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	4                               ; Abbreviation Code
	.byte	29                              ; DW_TAG_inlined_subroutine
	.byte	0                               ; DW_CHILDREN_no
	.byte	49                              ; DW_AT_abstract_origin
	.byte	19                              ; DW_FORM_ref4
	.byte	17                              ; DW_AT_low_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	18                              ; DW_AT_high_pc
	.byte	6                               ; DW_FORM_data4
	.byte	88                              ; DW_AT_call_file
	.byte	11                              ; DW_FORM_data1
	.byte	89                              ; DW_AT_call_line
	.byte	11                              ; DW_FORM_data1
	.byte	87                              ; DW_AT_call_column
	.byte	11                              ; DW_FORM_data1
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	0                               ; EOM(3)
	.section	.debug_info,"",@progbits
.Lcu_begin0:
	.long	.Ldebug_info_end0-.Ldebug_info_start0 ; Length of Unit
.Ldebug_info_start0:
	.short	5                               ; DWARF version number
	.byte	1                               ; DWARF Unit Type
	.byte	8                               ; Address Size (in bytes)
	.long	.debug_abbrev                   ; Offset Into Abbrev. Section
	.byte	1                               ; Abbrev [1] 0xc:0x2f DW_TAG_compile_unit
	.byte	0                               ; DW_AT_producer
	.short	21                              ; DW_AT_language
	.byte	1                               ; DW_AT_name
	.long	.Lstr_offsets_base0             ; DW_AT_str_offsets_base
	.long	.Lline_table_start0             ; DW_AT_stmt_list
	.byte	2                               ; DW_AT_comp_dir
	.byte	0                               ; DW_AT_low_pc
	.long	.Lfunc_end0-.Lfunc_begin0       ; DW_AT_high_pc
	.long	.Laddr_table_base0              ; DW_AT_addr_base
	.byte	2                               ; Abbrev [2] 0x23:0x2 DW_TAG_subprogram
	.byte	3                               ; DW_AT_name
                                        ; DW_AT_inline
	.byte	3                               ; Abbrev [3] 0x25:0x15 DW_TAG_subprogram
	.byte	0                               ; DW_AT_low_pc
	.long	.Lfunc_end0-.Lfunc_begin0       ; DW_AT_high_pc
                                        ; DW_AT_call_all_calls
	.byte	3                               ; DW_AT_name
	.byte	4                               ; Abbrev [4] 0x2c:0xd DW_TAG_inlined_subroutine
	.long	35                              ; DW_AT_abstract_origin
	.byte	1                               ; DW_AT_low_pc
	.long	.Ltmp1-.Ltmp0                   ; DW_AT_high_pc
	.byte	0                               ; DW_AT_call_file
	.byte	14                              ; DW_AT_call_line
	.byte	83                              ; DW_AT_call_column
	.byte	0                               ; End Of Children Mark
	.byte	0                               ; End Of Children Mark
.Ldebug_info_end0:
	.section	.debug_str_offsets,"",@progbits
	.long	20                              ; Length of String Offsets Set
	.short	5
	.short	0
.Lstr_offsets_base0:
	.section	.debug_str,"MS",@progbits,1
.Linfo_string0:
	.byte	0                               ; string offset=0
.Linfo_string1:
	.asciz	"mfma_gemm.cl"                  ; string offset=1
.Linfo_string2:
	.asciz	"."                             ; string offset=14
.Linfo_string3:
	.asciz	"mfma_gemm_f16"                 ; string offset=16
	.section	.debug_str_offsets,"",@progbits
	.long	.Linfo_string0
	.long	.Linfo_string1
	.long	.Linfo_string2
	.long	.Linfo_string3
	.section	.debug_addr,"",@progbits
	.long	.Ldebug_addr_end0-.Ldebug_addr_start0 ; Length of contribution
.Ldebug_addr_start0:
	.short	5                               ; DWARF version number
	.byte	8                               ; Address size
	.byte	0                               ; Segment selector size
.Laddr_table_base0:
	.quad	.Lfunc_begin0
	.quad	.Ltmp0
.Ldebug_addr_end0:
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .actual_access:  read_only
        .address_space:  global
        .is_const:       true
        .is_restrict:    true
        .offset:         0
        .size:           8
        .type_name:      'hx8*'
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  global
        .is_const:       true
        .is_restrict:    true
        .offset:         8
        .size:           8
        .type_name:      'hx8*'
        .value_kind:     global_buffer
      - .actual_access:  write_only
        .address_space:  global
        .is_restrict:    true
        .offset:         16
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  global
        .is_const:       true
        .is_restrict:    true
        .offset:         24
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .offset:         32
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
      - .offset:         36
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 16384
    .kernarg_segment_align: 8
    .kernarg_segment_size: 40
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           mfma_gemm_f16
    .private_segment_fixed_size: 0
    .sgpr_count:     32
    .sgpr_spill_count: 0
    .symbol:         mfma_gemm_f16.kd
    .uses_dynamic_stack: false
    .vgpr_count:     94
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
