	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.protected	gemm_double_buffer      ; -- Begin function gemm_double_buffer
	.globl	gemm_double_buffer
	.p2align	8
	.type	gemm_double_buffer,@function
gemm_double_buffer:                     ; @gemm_double_buffer
.Lfunc_begin0:
	.file	0 "." "gemm.cl" md5 0x32086b0171537a7dd3576b7767f7aa08
	.cfi_sections .debug_frame
	.cfi_startproc
; %bb.0:
	.loc	0 11 74 prologue_end            ; gemm.cl:11:74
	s_clause 0x1
	s_load_dwordx4 s[8:11], s[4:5], 0x18
	s_load_dwordx4 s[12:15], s[4:5], 0x0
.Ltmp0:
	.loc	0 13 16                         ; gemm.cl:13:16 @[ gemm.cl:11:74 ]
	v_and_b32_e32 v150, 15, v0
	.loc	0 13 30 is_stmt 0               ; gemm.cl:13:30 @[ gemm.cl:11:74 ]
	v_lshrrev_b32_e32 v157, 4, v0
	.loc	0 14 5 is_stmt 1                ; gemm.cl:14:5 @[ gemm.cl:11:74 ]
	v_mov_b32_e32 v136, 0
	.loc	0 14 48 is_stmt 0               ; gemm.cl:14:48 @[ gemm.cl:11:74 ]
	s_lshl_b32 s2, s6, 4
	s_load_dwordx2 s[4:5], s[4:5], 0x10
	s_mov_b32 s1, 0
	.loc	0 14 15                         ; gemm.cl:14:15 @[ gemm.cl:11:74 ]
	s_waitcnt lgkmcnt(0)
	v_mad_u64_u32 v[0:1], null, s9, v157, v[150:151]
	.loc	0 18 31 is_stmt 1               ; gemm.cl:18:31 @[ gemm.cl:11:74 ]
	s_cmp_eq_u32 s8, 0
	.loc	0 14 26                         ; gemm.cl:14:26 @[ gemm.cl:11:74 ]
	v_lshl_add_u32 v135, s7, 4, v0
	.loc	0 14 5 is_stmt 0                ; gemm.cl:14:5 @[ gemm.cl:11:74 ]
	v_lshlrev_b64 v[1:2], 4, v[135:136]
	.loc	0 14 53                         ; gemm.cl:14:53 @[ gemm.cl:11:74 ]
	v_add_nc_u32_e32 v135, s2, v0
	.loc	0 16 3 is_stmt 1                ; gemm.cl:16:3 @[ gemm.cl:11:74 ]
	v_lshlrev_b32_e32 v0, 8, v157
	.loc	0 14 33                         ; gemm.cl:14:33 @[ gemm.cl:11:74 ]
	v_lshlrev_b64 v[3:4], 4, v[135:136]
	.loc	0 14 5 is_stmt 0                ; gemm.cl:14:5 @[ gemm.cl:11:74 ]
	v_add_co_u32 v153, vcc_lo, s12, v1
	v_add_co_ci_u32_e64 v154, null, s13, v2, vcc_lo
	.loc	0 16 3 is_stmt 1                ; gemm.cl:16:3 @[ gemm.cl:11:74 ]
	v_lshl_or_b32 v1, v150, 4, v0
	.loc	0 14 33                         ; gemm.cl:14:33 @[ gemm.cl:11:74 ]
	v_add_co_u32 v155, vcc_lo, s14, v3
	v_add_co_ci_u32_e64 v156, null, s15, v4, vcc_lo
	.loc	0 16 17                         ; gemm.cl:16:17 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[2:5], v[153:154], off
	.loc	0 16 35 is_stmt 0               ; gemm.cl:16:35 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[6:9], v[155:156], off
	.loc	0 16 15                         ; gemm.cl:16:15 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(1)
	ds_write_b128 v1, v[2:5]
	.loc	0 16 33                         ; gemm.cl:16:33 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	ds_write_b128 v1, v[6:9] offset:8192
	.loc	0 17 3 is_stmt 1                ; gemm.cl:17:3 @[ gemm.cl:11:74 ]
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	.loc	0 18 3                          ; gemm.cl:18:3 @[ gemm.cl:11:74 ]
	s_cbranch_scc1 .LBB0_8
; %bb.1:
	.loc	0 0 3 is_stmt 0                 ; gemm.cl:0:3
	v_or_b32_e32 v158, 0x2000, v1
	.loc	0 18 8                          ; gemm.cl:18:8 @[ gemm.cl:11:74 ]
	v_mad_i32_i24 v159, 0xffffff10, v157, v0
	v_lshl_or_b32 v160, v150, 4, 0x2000
	v_mov_b32_e32 v137, 0
	v_mov_b32_e32 v151, 0
	v_mov_b32_e32 v152, 0
	v_mov_b32_e32 v146, 0
	v_mov_b32_e32 v147, 0
	v_mov_b32_e32 v148, 0
	v_mov_b32_e32 v149, 0
	v_mov_b32_e32 v142, 0
	v_mov_b32_e32 v143, 0
	v_mov_b32_e32 v144, 0
	v_mov_b32_e32 v145, 0
	v_mov_b32_e32 v138, 0
	v_mov_b32_e32 v139, 0
	v_mov_b32_e32 v140, 0
	v_mov_b32_e32 v141, 0
	s_lshl_b32 s0, s9, 4
	s_mov_b32 s3, 16
	s_lshl_b64 s[12:13], s[0:1], 4
	s_branch .LBB0_3
.LBB0_2:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 24 49 is_stmt 1               ; gemm.cl:24:49 @[ gemm.cl:11:74 ]
	s_waitcnt lgkmcnt(15)
	v_fmac_f32_e32 v136, v124, v132
	v_fmac_f32_e32 v137, v124, v133
	v_fmac_f32_e32 v151, v124, v134
	v_fmac_f32_e32 v152, v124, v135
	v_fmac_f32_e32 v146, v125, v132
	v_fmac_f32_e32 v147, v125, v133
	v_fmac_f32_e32 v148, v125, v134
	v_fmac_f32_e32 v149, v125, v135
	v_fmac_f32_e32 v142, v126, v132
	v_fmac_f32_e32 v143, v126, v133
	v_fmac_f32_e32 v144, v126, v134
	v_fmac_f32_e32 v145, v126, v135
	v_fmac_f32_e32 v138, v127, v132
	v_fmac_f32_e32 v139, v127, v133
	v_fmac_f32_e32 v140, v127, v134
	v_fmac_f32_e32 v141, v127, v135
	s_waitcnt lgkmcnt(14)
	v_fmac_f32_e32 v152, v108, v131
	v_fmac_f32_e32 v151, v108, v130
	v_fmac_f32_e32 v137, v108, v129
	v_fmac_f32_e32 v136, v108, v128
	v_fmac_f32_e32 v149, v109, v131
	v_fmac_f32_e32 v148, v109, v130
	v_fmac_f32_e32 v147, v109, v129
	v_fmac_f32_e32 v146, v109, v128
	v_fmac_f32_e32 v145, v110, v131
	v_fmac_f32_e32 v144, v110, v130
	v_fmac_f32_e32 v143, v110, v129
	v_fmac_f32_e32 v142, v110, v128
	v_fmac_f32_e32 v141, v111, v131
	v_fmac_f32_e32 v140, v111, v130
	v_fmac_f32_e32 v139, v111, v129
	v_fmac_f32_e32 v138, v111, v128
	s_waitcnt lgkmcnt(13)
	v_fmac_f32_e32 v136, v100, v116
	v_fmac_f32_e32 v137, v100, v117
	v_fmac_f32_e32 v151, v100, v118
	v_fmac_f32_e32 v152, v100, v119
	v_fmac_f32_e32 v146, v101, v116
	v_fmac_f32_e32 v147, v101, v117
	v_fmac_f32_e32 v148, v101, v118
	v_fmac_f32_e32 v149, v101, v119
	v_fmac_f32_e32 v142, v102, v116
	v_fmac_f32_e32 v143, v102, v117
	v_fmac_f32_e32 v144, v102, v118
	v_fmac_f32_e32 v145, v102, v119
	v_fmac_f32_e32 v138, v103, v116
	v_fmac_f32_e32 v139, v103, v117
	v_fmac_f32_e32 v140, v103, v118
	v_fmac_f32_e32 v141, v103, v119
	s_waitcnt lgkmcnt(12)
	v_fmac_f32_e32 v152, v92, v107
	v_fmac_f32_e32 v151, v92, v106
	v_fmac_f32_e32 v137, v92, v105
	v_fmac_f32_e32 v136, v92, v104
	v_fmac_f32_e32 v149, v93, v107
	v_fmac_f32_e32 v148, v93, v106
	v_fmac_f32_e32 v147, v93, v105
	v_fmac_f32_e32 v146, v93, v104
	v_fmac_f32_e32 v145, v94, v107
	v_fmac_f32_e32 v144, v94, v106
	v_fmac_f32_e32 v143, v94, v105
	v_fmac_f32_e32 v142, v94, v104
	v_fmac_f32_e32 v141, v95, v107
	v_fmac_f32_e32 v140, v95, v106
	v_fmac_f32_e32 v139, v95, v105
	v_fmac_f32_e32 v138, v95, v104
	s_waitcnt lgkmcnt(11)
	v_fmac_f32_e32 v136, v84, v96
	v_fmac_f32_e32 v137, v84, v97
	v_fmac_f32_e32 v151, v84, v98
	v_fmac_f32_e32 v152, v84, v99
	v_fmac_f32_e32 v146, v85, v96
	v_fmac_f32_e32 v147, v85, v97
	v_fmac_f32_e32 v148, v85, v98
	v_fmac_f32_e32 v149, v85, v99
	v_fmac_f32_e32 v142, v86, v96
	v_fmac_f32_e32 v143, v86, v97
	v_fmac_f32_e32 v144, v86, v98
	v_fmac_f32_e32 v145, v86, v99
	v_fmac_f32_e32 v138, v87, v96
	v_fmac_f32_e32 v139, v87, v97
	v_fmac_f32_e32 v140, v87, v98
	v_fmac_f32_e32 v141, v87, v99
	s_waitcnt lgkmcnt(10)
	v_fmac_f32_e32 v152, v76, v91
	v_fmac_f32_e32 v151, v76, v90
	v_fmac_f32_e32 v137, v76, v89
	v_fmac_f32_e32 v136, v76, v88
	v_fmac_f32_e32 v149, v77, v91
	v_fmac_f32_e32 v148, v77, v90
	v_fmac_f32_e32 v147, v77, v89
	v_fmac_f32_e32 v146, v77, v88
	v_fmac_f32_e32 v145, v78, v91
	v_fmac_f32_e32 v144, v78, v90
	v_fmac_f32_e32 v143, v78, v89
	v_fmac_f32_e32 v142, v78, v88
	v_fmac_f32_e32 v141, v79, v91
	v_fmac_f32_e32 v140, v79, v90
	v_fmac_f32_e32 v139, v79, v89
	v_fmac_f32_e32 v138, v79, v88
	s_waitcnt lgkmcnt(9)
	v_fmac_f32_e32 v136, v72, v80
	v_fmac_f32_e32 v137, v72, v81
	v_fmac_f32_e32 v151, v72, v82
	v_fmac_f32_e32 v152, v72, v83
	v_fmac_f32_e32 v146, v73, v80
	v_fmac_f32_e32 v147, v73, v81
	v_fmac_f32_e32 v148, v73, v82
	v_fmac_f32_e32 v149, v73, v83
	v_fmac_f32_e32 v142, v74, v80
	v_fmac_f32_e32 v143, v74, v81
	v_fmac_f32_e32 v144, v74, v82
	v_fmac_f32_e32 v145, v74, v83
	v_fmac_f32_e32 v138, v75, v80
	v_fmac_f32_e32 v139, v75, v81
	v_fmac_f32_e32 v140, v75, v82
	v_fmac_f32_e32 v141, v75, v83
	s_waitcnt lgkmcnt(8)
	v_fmac_f32_e32 v152, v64, v71
	v_fmac_f32_e32 v151, v64, v70
	v_fmac_f32_e32 v137, v64, v69
	v_fmac_f32_e32 v136, v64, v68
	v_fmac_f32_e32 v149, v65, v71
	v_fmac_f32_e32 v148, v65, v70
	v_fmac_f32_e32 v147, v65, v69
	v_fmac_f32_e32 v146, v65, v68
	v_fmac_f32_e32 v145, v66, v71
	v_fmac_f32_e32 v144, v66, v70
	v_fmac_f32_e32 v143, v66, v69
	v_fmac_f32_e32 v142, v66, v68
	v_fmac_f32_e32 v141, v67, v71
	v_fmac_f32_e32 v140, v67, v70
	v_fmac_f32_e32 v139, v67, v69
	v_fmac_f32_e32 v138, v67, v68
	s_waitcnt lgkmcnt(7)
	v_fmac_f32_e32 v136, v56, v60
	v_fmac_f32_e32 v137, v56, v61
	v_fmac_f32_e32 v151, v56, v62
	v_fmac_f32_e32 v152, v56, v63
	v_fmac_f32_e32 v146, v57, v60
	v_fmac_f32_e32 v147, v57, v61
	v_fmac_f32_e32 v148, v57, v62
	v_fmac_f32_e32 v149, v57, v63
	v_fmac_f32_e32 v142, v58, v60
	v_fmac_f32_e32 v143, v58, v61
	v_fmac_f32_e32 v144, v58, v62
	v_fmac_f32_e32 v145, v58, v63
	v_fmac_f32_e32 v138, v59, v60
	v_fmac_f32_e32 v139, v59, v61
	v_fmac_f32_e32 v140, v59, v62
	v_fmac_f32_e32 v141, v59, v63
	s_waitcnt lgkmcnt(6)
	v_fmac_f32_e32 v152, v48, v55
	v_fmac_f32_e32 v151, v48, v54
	v_fmac_f32_e32 v137, v48, v53
	v_fmac_f32_e32 v136, v48, v52
	v_fmac_f32_e32 v149, v49, v55
	v_fmac_f32_e32 v148, v49, v54
	v_fmac_f32_e32 v147, v49, v53
	v_fmac_f32_e32 v146, v49, v52
	v_fmac_f32_e32 v145, v50, v55
	v_fmac_f32_e32 v144, v50, v54
	v_fmac_f32_e32 v143, v50, v53
	v_fmac_f32_e32 v142, v50, v52
	v_fmac_f32_e32 v141, v51, v55
	v_fmac_f32_e32 v140, v51, v54
	v_fmac_f32_e32 v139, v51, v53
	v_fmac_f32_e32 v138, v51, v52
	s_waitcnt lgkmcnt(5)
	v_fmac_f32_e32 v136, v40, v44
	v_fmac_f32_e32 v137, v40, v45
	v_fmac_f32_e32 v151, v40, v46
	v_fmac_f32_e32 v152, v40, v47
	v_fmac_f32_e32 v146, v41, v44
	v_fmac_f32_e32 v147, v41, v45
	v_fmac_f32_e32 v148, v41, v46
	v_fmac_f32_e32 v149, v41, v47
	v_fmac_f32_e32 v142, v42, v44
	v_fmac_f32_e32 v143, v42, v45
	v_fmac_f32_e32 v144, v42, v46
	v_fmac_f32_e32 v145, v42, v47
	v_fmac_f32_e32 v138, v43, v44
	v_fmac_f32_e32 v139, v43, v45
	v_fmac_f32_e32 v140, v43, v46
	v_fmac_f32_e32 v141, v43, v47
	s_waitcnt lgkmcnt(4)
	v_fmac_f32_e32 v152, v32, v39
	v_fmac_f32_e32 v151, v32, v38
	v_fmac_f32_e32 v137, v32, v37
	v_fmac_f32_e32 v136, v32, v36
	v_fmac_f32_e32 v149, v33, v39
	v_fmac_f32_e32 v148, v33, v38
	v_fmac_f32_e32 v147, v33, v37
	v_fmac_f32_e32 v146, v33, v36
	v_fmac_f32_e32 v145, v34, v39
	v_fmac_f32_e32 v144, v34, v38
	v_fmac_f32_e32 v143, v34, v37
	v_fmac_f32_e32 v142, v34, v36
	v_fmac_f32_e32 v141, v35, v39
	v_fmac_f32_e32 v140, v35, v38
	v_fmac_f32_e32 v139, v35, v37
	v_fmac_f32_e32 v138, v35, v36
	s_waitcnt lgkmcnt(3)
	v_fmac_f32_e32 v136, v24, v28
	v_fmac_f32_e32 v137, v24, v29
	v_fmac_f32_e32 v151, v24, v30
	v_fmac_f32_e32 v152, v24, v31
	v_fmac_f32_e32 v146, v25, v28
	v_fmac_f32_e32 v147, v25, v29
	v_fmac_f32_e32 v148, v25, v30
	v_fmac_f32_e32 v149, v25, v31
	v_fmac_f32_e32 v142, v26, v28
	v_fmac_f32_e32 v143, v26, v29
	v_fmac_f32_e32 v144, v26, v30
	v_fmac_f32_e32 v145, v26, v31
	v_fmac_f32_e32 v138, v27, v28
	v_fmac_f32_e32 v139, v27, v29
	v_fmac_f32_e32 v140, v27, v30
	v_fmac_f32_e32 v141, v27, v31
	s_waitcnt lgkmcnt(2)
	v_fmac_f32_e32 v152, v16, v23
	v_fmac_f32_e32 v151, v16, v22
	v_fmac_f32_e32 v137, v16, v21
	v_fmac_f32_e32 v136, v16, v20
	v_fmac_f32_e32 v149, v17, v23
	v_fmac_f32_e32 v148, v17, v22
	v_fmac_f32_e32 v147, v17, v21
	v_fmac_f32_e32 v146, v17, v20
	v_fmac_f32_e32 v145, v18, v23
	v_fmac_f32_e32 v144, v18, v22
	v_fmac_f32_e32 v143, v18, v21
	v_fmac_f32_e32 v142, v18, v20
	v_fmac_f32_e32 v141, v19, v23
	v_fmac_f32_e32 v140, v19, v22
	v_fmac_f32_e32 v139, v19, v21
	v_fmac_f32_e32 v138, v19, v20
	s_waitcnt lgkmcnt(1)
	v_fmac_f32_e32 v136, v8, v12
	v_fmac_f32_e32 v137, v8, v13
	v_fmac_f32_e32 v151, v8, v14
	v_fmac_f32_e32 v152, v8, v15
	v_fmac_f32_e32 v146, v9, v12
	v_fmac_f32_e32 v147, v9, v13
	v_fmac_f32_e32 v148, v9, v14
	v_fmac_f32_e32 v149, v9, v15
	v_fmac_f32_e32 v142, v10, v12
	v_fmac_f32_e32 v143, v10, v13
	v_fmac_f32_e32 v144, v10, v14
	v_fmac_f32_e32 v145, v10, v15
	v_fmac_f32_e32 v138, v11, v12
	v_fmac_f32_e32 v139, v11, v13
	v_fmac_f32_e32 v140, v11, v14
	v_fmac_f32_e32 v141, v11, v15
	s_waitcnt lgkmcnt(0)
	v_fmac_f32_e32 v152, v0, v7
	v_fmac_f32_e32 v151, v0, v6
	v_fmac_f32_e32 v137, v0, v5
	v_fmac_f32_e32 v136, v0, v4
	v_fmac_f32_e32 v149, v1, v7
	v_fmac_f32_e32 v148, v1, v6
	v_fmac_f32_e32 v147, v1, v5
	v_fmac_f32_e32 v146, v1, v4
	v_fmac_f32_e32 v145, v2, v7
	v_fmac_f32_e32 v144, v2, v6
	v_fmac_f32_e32 v143, v2, v5
	v_fmac_f32_e32 v142, v2, v4
	v_fmac_f32_e32 v141, v3, v7
	v_fmac_f32_e32 v140, v3, v6
	v_fmac_f32_e32 v139, v3, v5
	v_fmac_f32_e32 v138, v3, v4
	.loc	0 20 24                         ; gemm.cl:20:24 @[ gemm.cl:11:74 ]
	s_add_i32 s3, s3, 16
	.loc	0 18 3                          ; gemm.cl:18:3 @[ gemm.cl:11:74 ]
	s_mov_b32 vcc_lo, s0
	.loc	0 27 5                          ; gemm.cl:27:5 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	s_barrier
	buffer_gl0_inv
	.loc	0 18 3                          ; gemm.cl:18:3 @[ gemm.cl:11:74 ]
	s_cbranch_vccnz .LBB0_9
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	.loc	0 20 24                         ; gemm.cl:20:24 @[ gemm.cl:11:74 ]
	s_cmp_lt_u32 s3, s8
	v_mov_b32_e32 v112, 0
	s_cselect_b32 s6, -1, 0
	s_cmp_ge_u32 s3, s8
	s_cselect_b32 s0, -1, 0
	.loc	0 21 9                          ; gemm.cl:21:9 @[ gemm.cl:11:74 ]
	s_and_b32 s0, exec_lo, s0
	s_mov_b32 vcc_lo, s0
	s_cbranch_vccnz .LBB0_5
; %bb.4:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 0 9 is_stmt 0                 ; gemm.cl:0:9
	v_add_co_u32 v153, vcc_lo, v153, s12
	v_add_co_ci_u32_e64 v154, null, s13, v154, vcc_lo
	v_add_co_u32 v155, vcc_lo, v155, s12
	v_add_co_ci_u32_e64 v156, null, s13, v156, vcc_lo
	.loc	0 21 50                         ; gemm.cl:21:50 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[120:123], v[153:154], off
	.loc	0 21 59                         ; gemm.cl:21:59 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[112:115], v[155:156], off
	s_branch .LBB0_6
.LBB0_5:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 0 59                          ; gemm.cl:0:59
	v_mov_b32_e32 v113, 0
	v_mov_b32_e32 v114, 0
	v_mov_b32_e32 v115, 0
	v_mov_b32_e32 v120, 0
	v_mov_b32_e32 v121, 0
	v_mov_b32_e32 v122, 0
	v_mov_b32_e32 v123, 0
.LBB0_6:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 22 17 is_stmt 1               ; gemm.cl:22:17 @[ gemm.cl:11:74 ]
	s_lshl_b32 s14, s1, 12
	.loc	0 26 9                          ; gemm.cl:26:9 @[ gemm.cl:11:74 ]
	s_andn2_b32 vcc_lo, exec_lo, s6
	.loc	0 22 17                         ; gemm.cl:22:17 @[ gemm.cl:11:74 ]
	v_add_nc_u32_e32 v0, s14, v159
	v_add_nc_u32_e32 v4, s14, v160
	s_xor_b32 s1, s1, 1
	.loc	0 23 15                         ; gemm.cl:23:15 @[ gemm.cl:11:74 ]
	ds_read_b128 v[124:127], v0
	ds_read_b128 v[108:111], v0 offset:256
	ds_read_b128 v[100:103], v0 offset:512
	ds_read_b128 v[92:95], v0 offset:768
	ds_read_b128 v[84:87], v0 offset:1024
	ds_read_b128 v[76:79], v0 offset:1280
	ds_read_b128 v[72:75], v0 offset:1536
	ds_read_b128 v[64:67], v0 offset:1792
	ds_read_b128 v[56:59], v0 offset:2048
	ds_read_b128 v[48:51], v0 offset:2304
	ds_read_b128 v[40:43], v0 offset:2560
	ds_read_b128 v[32:35], v0 offset:2816
	ds_read_b128 v[24:27], v0 offset:3072
	ds_read_b128 v[16:19], v0 offset:3328
	ds_read_b128 v[8:11], v0 offset:3584
	ds_read_b128 v[0:3], v0 offset:3840
	.loc	0 23 34 is_stmt 0               ; gemm.cl:23:34 @[ gemm.cl:11:74 ]
	ds_read_b128 v[132:135], v4
	ds_read_b128 v[128:131], v4 offset:256
	ds_read_b128 v[116:119], v4 offset:512
	ds_read_b128 v[104:107], v4 offset:768
	ds_read_b128 v[96:99], v4 offset:1024
	ds_read_b128 v[88:91], v4 offset:1280
	ds_read_b128 v[80:83], v4 offset:1536
	ds_read_b128 v[68:71], v4 offset:1792
	ds_read_b128 v[60:63], v4 offset:2048
	ds_read_b128 v[52:55], v4 offset:2304
	ds_read_b128 v[44:47], v4 offset:2560
	ds_read_b128 v[36:39], v4 offset:2816
	ds_read_b128 v[28:31], v4 offset:3072
	ds_read_b128 v[20:23], v4 offset:3328
	ds_read_b128 v[12:15], v4 offset:3584
	ds_read_b128 v[4:7], v4 offset:3840
	.loc	0 26 9 is_stmt 1                ; gemm.cl:26:9 @[ gemm.cl:11:74 ]
	s_cbranch_vccnz .LBB0_2
; %bb.7:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 0 9 is_stmt 0                 ; gemm.cl:0:9
	v_lshl_add_u32 v161, s1, 12, v158
	v_add_nc_u32_e32 v162, 0xffffe000, v161
	.loc	0 26 35                         ; gemm.cl:26:35 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(1)
	ds_write_b128 v162, v[120:123]
	.loc	0 26 59                         ; gemm.cl:26:59 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	ds_write_b128 v161, v[112:115]
	s_branch .LBB0_2
.LBB0_8:
	.loc	0 0 59                          ; gemm.cl:0:59
	v_mov_b32_e32 v138, 0
	v_mov_b32_e32 v140, 0
	v_mov_b32_e32 v142, 0
	v_mov_b32_e32 v144, 0
	v_mov_b32_e32 v146, 0
	v_mov_b32_e32 v148, 0
	v_mov_b32_e32 v136, 0
	v_mov_b32_e32 v151, 0
	v_mov_b32_e32 v139, 0
	v_mov_b32_e32 v141, 0
	v_mov_b32_e32 v143, 0
	v_mov_b32_e32 v145, 0
	v_mov_b32_e32 v147, 0
	v_mov_b32_e32 v149, 0
	v_mov_b32_e32 v137, 0
	v_mov_b32_e32 v152, 0
.LBB0_9:
	s_lshl_b32 s0, s7, 6
	s_mov_b32 s3, 0
	v_lshl_or_b32 v0, v157, 2, s0
	.loc	0 29 10 is_stmt 1               ; gemm.cl:29:10 @[ gemm.cl:11:74 ]
	v_mov_b32_e32 v5, 0
	v_lshlrev_b32_e32 v2, 4, v150
	s_lshl_b64 s[0:1], s[2:3], 4
	s_add_u32 s0, s4, s0
	.loc	0 30 48                         ; gemm.cl:30:48 @[ gemm.cl:11:74 ]
	v_mul_lo_u32 v4, v0, s9
	.loc	0 29 10                         ; gemm.cl:29:10 @[ gemm.cl:11:74 ]
	s_addc_u32 s1, s5, s1
	v_add_co_u32 v9, s0, s0, v2
	v_add_co_ci_u32_e64 v10, null, s1, 0, s0
	v_cmp_eq_f32_e64 s1, s11, 0
	.loc	0 30 63                         ; gemm.cl:30:63 @[ gemm.cl:11:74 ]
	v_lshlrev_b64 v[0:1], 4, v[4:5]
	v_add_co_u32 v5, vcc_lo, v9, v0
	v_add_co_ci_u32_e64 v6, null, v10, v1, vcc_lo
	.loc	0 31 10                         ; gemm.cl:31:10 @[ gemm.cl:11:74 ]
	s_and_b32 vcc_lo, exec_lo, s1
	s_cbranch_vccz .LBB0_22
; %bb.10:
	.loc	0 31 57 is_stmt 0               ; gemm.cl:31:57 @[ gemm.cl:11:74 ]
	v_mul_f32_e32 v3, s10, v152
	v_mul_f32_e32 v2, s10, v151
	v_mul_f32_e32 v1, s10, v137
	v_mul_f32_e32 v0, s10, v136
	s_andn2_b32 vcc_lo, exec_lo, s3
	s_cbranch_vccnz .LBB0_12
.LBB0_11:
	.loc	0 31 46 is_stmt 1               ; gemm.cl:31:46 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[0:3], v[5:6], off
	.loc	0 31 44 is_stmt 0               ; gemm.cl:31:44 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v3, s11, v3
	v_mul_f32_e32 v2, s11, v2
	v_mul_f32_e32 v1, s11, v1
	v_mul_f32_e32 v0, s11, v0
	.loc	0 31 37                         ; gemm.cl:31:37 @[ gemm.cl:11:74 ]
	v_fmac_f32_e32 v3, s10, v152
	v_fmac_f32_e32 v2, s10, v151
	v_fmac_f32_e32 v1, s10, v137
	v_fmac_f32_e32 v0, s10, v136
.LBB0_12:
	.loc	0 30 48 is_stmt 1               ; gemm.cl:30:48 @[ gemm.cl:11:74 ]
	v_add_nc_u32_e32 v7, s9, v4
	.loc	0 30 23 is_stmt 0               ; gemm.cl:30:23 @[ gemm.cl:11:74 ]
	v_mov_b32_e32 v8, 0
	.loc	0 31 10 is_stmt 1               ; gemm.cl:31:10 @[ gemm.cl:11:74 ]
	v_cndmask_b32_e64 v11, 0, 1, s1
	.loc	0 31 8 is_stmt 0                ; gemm.cl:31:8 @[ gemm.cl:11:74 ]
	global_store_dwordx4 v[5:6], v[0:3], off
	.loc	0 30 63 is_stmt 1               ; gemm.cl:30:63 @[ gemm.cl:11:74 ]
	v_lshlrev_b64 v[7:8], 4, v[7:8]
	.loc	0 31 10                         ; gemm.cl:31:10 @[ gemm.cl:11:74 ]
	v_cmp_ne_u32_e64 s0, 1, v11
	.loc	0 30 63                         ; gemm.cl:30:63 @[ gemm.cl:11:74 ]
	v_add_co_u32 v7, vcc_lo, v9, v7
	v_add_co_ci_u32_e64 v8, null, v10, v8, vcc_lo
	.loc	0 31 10                         ; gemm.cl:31:10 @[ gemm.cl:11:74 ]
	s_andn2_b32 vcc_lo, exec_lo, s1
	s_cbranch_vccnz .LBB0_23
; %bb.13:
	.loc	0 31 57 is_stmt 0               ; gemm.cl:31:57 @[ gemm.cl:11:74 ]
	v_mul_f32_e32 v3, s10, v149
	v_mul_f32_e32 v2, s10, v148
	v_mul_f32_e32 v1, s10, v147
	v_mul_f32_e32 v0, s10, v146
	s_cbranch_execnz .LBB0_15
.LBB0_14:
	.loc	0 31 46 is_stmt 1               ; gemm.cl:31:46 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[0:3], v[7:8], off
	.loc	0 31 44 is_stmt 0               ; gemm.cl:31:44 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v3, s11, v3
	v_mul_f32_e32 v2, s11, v2
	v_mul_f32_e32 v1, s11, v1
	v_mul_f32_e32 v0, s11, v0
	.loc	0 31 37                         ; gemm.cl:31:37 @[ gemm.cl:11:74 ]
	v_fmac_f32_e32 v3, s10, v149
	v_fmac_f32_e32 v2, s10, v148
	v_fmac_f32_e32 v1, s10, v147
	v_fmac_f32_e32 v0, s10, v146
.LBB0_15:
	.loc	0 30 48 is_stmt 1               ; gemm.cl:30:48 @[ gemm.cl:11:74 ]
	v_lshl_add_u32 v5, s9, 1, v4
	.loc	0 30 23 is_stmt 0               ; gemm.cl:30:23 @[ gemm.cl:11:74 ]
	v_mov_b32_e32 v6, 0
	.loc	0 31 8 is_stmt 1                ; gemm.cl:31:8 @[ gemm.cl:11:74 ]
	global_store_dwordx4 v[7:8], v[0:3], off
	.loc	0 30 63                         ; gemm.cl:30:63 @[ gemm.cl:11:74 ]
	v_lshlrev_b64 v[5:6], 4, v[5:6]
	v_add_co_u32 v5, vcc_lo, v9, v5
	v_add_co_ci_u32_e64 v6, null, v10, v6, vcc_lo
	.loc	0 31 10                         ; gemm.cl:31:10 @[ gemm.cl:11:74 ]
	s_and_b32 vcc_lo, exec_lo, s0
	s_cbranch_vccnz .LBB0_24
; %bb.16:
	.loc	0 31 57 is_stmt 0               ; gemm.cl:31:57 @[ gemm.cl:11:74 ]
	v_mul_f32_e32 v3, s10, v145
	v_mul_f32_e32 v2, s10, v144
	v_mul_f32_e32 v1, s10, v143
	v_mul_f32_e32 v0, s10, v142
	s_cbranch_execnz .LBB0_18
.LBB0_17:
	.loc	0 31 46 is_stmt 1               ; gemm.cl:31:46 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[0:3], v[5:6], off
	.loc	0 31 44 is_stmt 0               ; gemm.cl:31:44 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v3, s11, v3
	v_mul_f32_e32 v2, s11, v2
	v_mul_f32_e32 v1, s11, v1
	v_mul_f32_e32 v0, s11, v0
	.loc	0 31 37                         ; gemm.cl:31:37 @[ gemm.cl:11:74 ]
	v_fmac_f32_e32 v3, s10, v145
	v_fmac_f32_e32 v2, s10, v144
	v_fmac_f32_e32 v1, s10, v143
	v_fmac_f32_e32 v0, s10, v142
.LBB0_18:
	.loc	0 30 48 is_stmt 1               ; gemm.cl:30:48 @[ gemm.cl:11:74 ]
	v_mad_u64_u32 v[7:8], null, s9, 3, v[4:5]
	.loc	0 30 23 is_stmt 0               ; gemm.cl:30:23 @[ gemm.cl:11:74 ]
	v_mov_b32_e32 v8, 0
	.loc	0 31 8 is_stmt 1                ; gemm.cl:31:8 @[ gemm.cl:11:74 ]
	global_store_dwordx4 v[5:6], v[0:3], off
	.loc	0 30 63                         ; gemm.cl:30:63 @[ gemm.cl:11:74 ]
	v_lshlrev_b64 v[7:8], 4, v[7:8]
	v_add_co_u32 v7, vcc_lo, v9, v7
	v_add_co_ci_u32_e64 v8, null, v10, v8, vcc_lo
	.loc	0 31 10                         ; gemm.cl:31:10 @[ gemm.cl:11:74 ]
	s_and_b32 vcc_lo, exec_lo, s0
	s_cbranch_vccnz .LBB0_25
; %bb.19:
	.loc	0 31 57 is_stmt 0               ; gemm.cl:31:57 @[ gemm.cl:11:74 ]
	v_mul_f32_e32 v3, s10, v141
	v_mul_f32_e32 v2, s10, v140
	v_mul_f32_e32 v1, s10, v139
	v_mul_f32_e32 v0, s10, v138
	s_cbranch_execnz .LBB0_21
.LBB0_20:
	.loc	0 31 46 is_stmt 1               ; gemm.cl:31:46 @[ gemm.cl:11:74 ]
	global_load_dwordx4 v[0:3], v[7:8], off
	.loc	0 31 44 is_stmt 0               ; gemm.cl:31:44 @[ gemm.cl:11:74 ]
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v3, s11, v3
	v_mul_f32_e32 v2, s11, v2
	v_mul_f32_e32 v1, s11, v1
	v_mul_f32_e32 v0, s11, v0
	.loc	0 31 37                         ; gemm.cl:31:37 @[ gemm.cl:11:74 ]
	v_fmac_f32_e32 v3, s10, v141
	v_fmac_f32_e32 v2, s10, v140
	v_fmac_f32_e32 v1, s10, v139
	v_fmac_f32_e32 v0, s10, v138
.LBB0_21:
	.loc	0 31 8                          ; gemm.cl:31:8 @[ gemm.cl:11:74 ]
	global_store_dwordx4 v[7:8], v[0:3], off
.Ltmp1:
	.loc	0 33 1 is_stmt 1                ; gemm.cl:33:1
	s_endpgm
.Ltmp2:
.LBB0_22:
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
	.loc	0 0 1 is_stmt 0                 ; gemm.cl:0:1
	s_branch .LBB0_11
.LBB0_23:
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
	s_branch .LBB0_14
.LBB0_24:
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
	s_branch .LBB0_17
.LBB0_25:
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
	s_branch .LBB0_20
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel gemm_double_buffer
		.amdhsa_group_segment_fixed_size 16384
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 40
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 163
		.amdhsa_next_free_sgpr 16
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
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
	.size	gemm_double_buffer, .Lfunc_end0-gemm_double_buffer
	.cfi_endproc
                                        ; -- End function
	.set gemm_double_buffer.num_vgpr, 163
	.set gemm_double_buffer.num_agpr, 0
	.set gemm_double_buffer.numbered_sgpr, 16
	.set gemm_double_buffer.num_named_barrier, 0
	.set gemm_double_buffer.private_seg_size, 0
	.set gemm_double_buffer.uses_vcc, 1
	.set gemm_double_buffer.uses_flat_scratch, 0
	.set gemm_double_buffer.has_dyn_sized_stack, 0
	.set gemm_double_buffer.has_recursion, 0
	.set gemm_double_buffer.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2476
; TotalNumSgprs: 18
; NumVgprs: 163
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 16384 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 20
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 163
; Occupancy: 5
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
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
	.byte	11                              ; DW_AT_call_line
	.byte	74                              ; DW_AT_call_column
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
	.asciz	"gemm.cl"                       ; string offset=1
.Linfo_string2:
	.asciz	"."                             ; string offset=9
.Linfo_string3:
	.asciz	"gemm_double_buffer"            ; string offset=11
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
  - .args:
      - .actual_access:  read_only
        .address_space:  global
        .is_const:       true
        .is_restrict:    true
        .offset:         0
        .size:           8
        .type_name:      'fx4*'
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  global
        .is_const:       true
        .is_restrict:    true
        .offset:         8
        .size:           8
        .type_name:      'fx4*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_restrict:    true
        .offset:         16
        .size:           8
        .type_name:      'fx4*'
        .value_kind:     global_buffer
      - .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
      - .offset:         28
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
      - .offset:         32
        .size:           4
        .type_name:      float
        .value_kind:     by_value
      - .offset:         36
        .size:           4
        .type_name:      float
        .value_kind:     by_value
    .group_segment_fixed_size: 16384
    .kernarg_segment_align: 8
    .kernarg_segment_size: 40
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           gemm_double_buffer
    .private_segment_fixed_size: 0
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         gemm_double_buffer.kd
    .uses_dynamic_stack: false
    .vgpr_count:     163
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
