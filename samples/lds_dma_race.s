	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6
	.text
	.protected	lds_dma_global          ; -- Begin function lds_dma_global
	.globl	lds_dma_global
	.p2align	8
	.type	lds_dma_global,@function
lds_dma_global:                         ; @lds_dma_global
.Lfunc_begin0:
	.file	0 "." "lds_dma_race.cl" md5 0xf50fc92ee56c1f204212194785582232
	.cfi_sections .debug_frame
	.cfi_startproc
; %bb.0:
	.loc	0 10 12 prologue_end            ; lds_dma_race.cl:10:12 @[ lds_dma_race.cl:8:103 ]
	s_load_dwordx4 s[4:7], s[0:1], 0x0
	s_load_dwordx2 s[8:9], s[0:1], 0x10
	.loc	0 10 24 is_stmt 0               ; lds_dma_race.cl:10:24 @[ lds_dma_race.cl:8:103 ]
	v_readfirstlane_b32 s3, v0
	.loc	0 10 57                         ; lds_dma_race.cl:10:57 @[ lds_dma_race.cl:8:103 ]
	s_and_b32 s3, s3, 0x3c0
	s_lshl_b32 s3, s3, 2
	v_lshlrev_b32_e32 v2, 2, v0
	v_mov_b32_e32 v3, 0
	.loc	0 12 38 is_stmt 1               ; lds_dma_race.cl:12:38 @[ lds_dma_race.cl:8:103 ]
	s_mov_b32 m0, s3
	s_waitcnt lgkmcnt(0)
	v_lshl_add_u64 v[4:5], s[4:5], 0, v[2:3]
	global_load_lds_dword v2, s[4:5]
	s_mov_b64 s[4:5], 0x400
	.loc	0 12 101 is_stmt 0              ; lds_dma_race.cl:12:101 @[ lds_dma_race.cl:8:103 ]
	s_add_i32 s16, s3, 0x400
	.loc	0 12 78                         ; lds_dma_race.cl:12:78 @[ lds_dma_race.cl:8:103 ]
	v_lshl_add_u64 v[6:7], v[4:5], 0, s[4:5]
	.loc	0 12 38                         ; lds_dma_race.cl:12:38 @[ lds_dma_race.cl:8:103 ]
	s_mov_b32 m0, s16
	.loc	0 10 12 is_stmt 1               ; lds_dma_race.cl:10:12 @[ lds_dma_race.cl:8:103 ]
	s_load_dword s17, s[0:1], 0x18
	.loc	0 12 38                         ; lds_dma_race.cl:12:38 @[ lds_dma_race.cl:8:103 ]
	global_load_lds_dword v[6:7], off
	s_mov_b32 s1, 0
	.loc	0 13 22                         ; lds_dma_race.cl:13:22 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s17, 0
	.loc	0 13 3 is_stmt 0                ; lds_dma_race.cl:13:3 @[ lds_dma_race.cl:8:103 ]
	s_cbranch_scc1 .LBB0_4
; %bb.1:
	.loc	0 0 3                           ; lds_dma_race.cl:0:3
	v_xor_b32_e32 v6, 1, v0
	v_xor_b32_e32 v7, 2, v0
	v_xor_b32_e32 v8, 3, v0
	v_xor_b32_e32 v9, 4, v0
	v_xor_b32_e32 v10, 5, v0
	.loc	0 21 47 is_stmt 1               ; lds_dma_race.cl:21:47 @[ lds_dma_race.cl:8:103 ]
	v_or_b32_e32 v1, 0x800, v2
	v_lshlrev_b32_e32 v6, 2, v6
	v_lshlrev_b32_e32 v7, 2, v7
	v_lshlrev_b32_e32 v8, 2, v8
	v_lshlrev_b32_e32 v9, 2, v9
	v_lshlrev_b32_e32 v11, 2, v10
	v_mov_b32_e32 v10, 0
	s_mov_b64 s[4:5], 0x800
	s_add_i32 s18, s3, 0x800
	s_mov_b64 s[10:11], 0xc00
	s_add_i32 s19, s3, 0xc00
	s_mov_b64 s[12:13], 0x1000
	s_mov_b64 s[14:15], 0x1400
	s_mov_b32 s0, s1
	s_mov_b32 s20, s1
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	.loc	0 14 42                         ; lds_dma_race.cl:14:42 @[ lds_dma_race.cl:8:103 ]
	v_lshl_add_u64 v[16:17], s[0:1], 2, v[4:5]
	.loc	0 15 40                         ; lds_dma_race.cl:15:40 @[ lds_dma_race.cl:8:103 ]
	s_mov_b32 m0, s18
	.loc	0 14 42                         ; lds_dma_race.cl:14:42 @[ lds_dma_race.cl:8:103 ]
	v_lshl_add_u64 v[12:13], v[16:17], 0, s[4:5]
	.loc	0 15 40                         ; lds_dma_race.cl:15:40 @[ lds_dma_race.cl:8:103 ]
	global_load_lds_dword v[12:13], off
	.loc	0 15 75 is_stmt 0               ; lds_dma_race.cl:15:75 @[ lds_dma_race.cl:8:103 ]
	v_lshl_add_u64 v[12:13], v[16:17], 0, s[10:11]
	.loc	0 15 40                         ; lds_dma_race.cl:15:40 @[ lds_dma_race.cl:8:103 ]
	s_mov_b32 m0, s19
	s_nop 0
	global_load_lds_dword v[12:13], off
	; sched_barrier mask(0x00000000)
	.loc	0 17 79 is_stmt 1               ; lds_dma_race.cl:17:79 @[ lds_dma_race.cl:8:103 ]
	global_load_dwordx2 v[18:19], v3, s[6:7] offset:16
	s_nop 0
	global_load_dwordx4 v[12:15], v3, s[6:7]
	.loc	0 17 47 is_stmt 0               ; lds_dma_race.cl:17:47 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt vmcnt(4)
	ds_read_b32 v22, v2
	ds_read_b32 v23, v6 offset:1024
	ds_read_b32 v24, v7
	ds_read_b32 v25, v8 offset:1024
	ds_read_b32 v26, v9
	ds_read_b32 v27, v11 offset:1024
	; sched_barrier mask(0x00000000)
	.loc	0 19 40 is_stmt 1               ; lds_dma_race.cl:19:40 @[ lds_dma_race.cl:8:103 ]
	s_mov_b32 m0, s3
	v_lshl_add_u64 v[20:21], v[16:17], 0, s[12:13]
	global_load_lds_dword v[20:21], off
	.loc	0 19 81 is_stmt 0               ; lds_dma_race.cl:19:81 @[ lds_dma_race.cl:8:103 ]
	v_lshl_add_u64 v[16:17], v[16:17], 0, s[14:15]
	.loc	0 19 40                         ; lds_dma_race.cl:19:40 @[ lds_dma_race.cl:8:103 ]
	s_mov_b32 m0, s16
	.loc	0 17 44 is_stmt 1               ; lds_dma_race.cl:17:44 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt vmcnt(1) lgkmcnt(6)
	v_fmac_f32_e32 v10, v22, v12
	.loc	0 19 40                         ; lds_dma_race.cl:19:40 @[ lds_dma_race.cl:8:103 ]
	global_load_lds_dword v[16:17], off
	.loc	0 17 44                         ; lds_dma_race.cl:17:44 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt lgkmcnt(6)
	v_fmac_f32_e32 v10, v23, v13
	s_waitcnt lgkmcnt(5)
	v_fmac_f32_e32 v10, v24, v14
	s_waitcnt lgkmcnt(4)
	v_fmac_f32_e32 v10, v25, v15
	s_waitcnt lgkmcnt(3)
	v_fmac_f32_e32 v10, v26, v18
	s_waitcnt lgkmcnt(2)
	v_fmac_f32_e32 v10, v27, v19
	; sched_barrier mask(0x00000000)
	.loc	0 21 79                         ; lds_dma_race.cl:21:79 @[ lds_dma_race.cl:8:103 ]
	global_load_dwordx4 v[12:15], v3, s[6:7] offset:24
	global_load_dwordx2 v[16:17], v3, s[6:7] offset:40
	.loc	0 21 47 is_stmt 0               ; lds_dma_race.cl:21:47 @[ lds_dma_race.cl:8:103 ]
	ds_read_b32 v18, v1
	ds_read_b32 v19, v6 offset:3072
	ds_read_b32 v20, v7 offset:2048
	ds_read_b32 v21, v8 offset:3072
	ds_read_b32 v22, v9 offset:2048
	ds_read_b32 v23, v11 offset:3072
	.loc	0 13 33 is_stmt 1               ; lds_dma_race.cl:13:33 @[ lds_dma_race.cl:8:103 ]
	s_add_i32 s20, s20, 2
	.loc	0 13 22 is_stmt 0               ; lds_dma_race.cl:13:22 @[ lds_dma_race.cl:8:103 ]
	s_addk_i32 s0, 0x400
	s_cmp_lt_u32 s20, s17
	.loc	0 21 44 is_stmt 1               ; lds_dma_race.cl:21:44 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt vmcnt(1) lgkmcnt(5)
	v_fmac_f32_e32 v10, v18, v12
	s_waitcnt lgkmcnt(4)
	v_fmac_f32_e32 v10, v19, v13
	s_waitcnt lgkmcnt(3)
	v_fmac_f32_e32 v10, v20, v14
	s_waitcnt lgkmcnt(2)
	v_fmac_f32_e32 v10, v21, v15
	s_waitcnt vmcnt(0) lgkmcnt(1)
	v_fmac_f32_e32 v10, v22, v16
	s_waitcnt lgkmcnt(0)
	v_fmac_f32_e32 v10, v23, v17
	.loc	0 13 3                          ; lds_dma_race.cl:13:3 @[ lds_dma_race.cl:8:103 ]
	s_cbranch_scc1 .LBB0_2
; %bb.3:                                ; %Flow
	.loc	0 0 3 is_stmt 0                 ; lds_dma_race.cl:0:3
	v_mov_b32_e32 v3, v10
.LBB0_4:
	.loc	0 24 20 is_stmt 1               ; lds_dma_race.cl:24:20 @[ lds_dma_race.cl:8:103 ]
	v_xor_b32_e32 v1, 0x7fc, v2
	.loc	0 23 3                          ; lds_dma_race.cl:23:3 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt vmcnt(0)
	s_barrier
	.loc	0 24 20                         ; lds_dma_race.cl:24:20 @[ lds_dma_race.cl:8:103 ]
	ds_read_b32 v1, v1
	.loc	0 10 12                         ; lds_dma_race.cl:10:12 @[ lds_dma_race.cl:8:103 ]
	v_mov_b32_e32 v4, s8
	v_mov_b32_e32 v5, s9
	.loc	0 24 7                          ; lds_dma_race.cl:24:7 @[ lds_dma_race.cl:8:103 ]
	v_lshl_or_b32 v0, s2, 8, v0
	.loc	0 24 18 is_stmt 0               ; lds_dma_race.cl:24:18 @[ lds_dma_race.cl:8:103 ]
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v2, v3, v1
	.loc	0 24 3                          ; lds_dma_race.cl:24:3 @[ lds_dma_race.cl:8:103 ]
	v_mov_b32_e32 v1, 0
	v_lshl_add_u64 v[0:1], v[0:1], 2, v[4:5]
	.loc	0 24 12                         ; lds_dma_race.cl:24:12 @[ lds_dma_race.cl:8:103 ]
	global_store_dword v[0:1], v2, off
.Ltmp0:
	.loc	0 25 1 is_stmt 1                ; lds_dma_race.cl:25:1
	s_endpgm
.Ltmp1:
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel lds_dma_global
		.amdhsa_group_segment_fixed_size 4096
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 28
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
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 28
		.amdhsa_next_free_sgpr 21
		.amdhsa_accum_offset 28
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
	.size	lds_dma_global, .Lfunc_end0-lds_dma_global
	.cfi_endproc
                                        ; -- End function
	.set lds_dma_global.num_vgpr, 28
	.set lds_dma_global.num_agpr, 0
	.set lds_dma_global.numbered_sgpr, 21
	.set lds_dma_global.num_named_barrier, 0
	.set lds_dma_global.private_seg_size, 0
	.set lds_dma_global.uses_vcc, 0
	.set lds_dma_global.uses_flat_scratch, 0
	.set lds_dma_global.has_dyn_sized_stack, 0
	.set lds_dma_global.has_recursion, 0
	.set lds_dma_global.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 648
; TotalNumSgprs: 27
; NumVgprs: 28
; NumAgprs: 0
; TotalNumVgprs: 28
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 4096 bytes/workgroup (compile time only)
; SGPRBlocks: 3
; VGPRBlocks: 3
; NumSGPRsForWavesPerEU: 27
; NumVGPRsForWavesPerEU: 28
; AccumOffset: 28
; Occupancy: 8
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 6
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
	.byte	0                               ; DW_AT_low_pc
	.long	.Ltmp0-.Lfunc_begin0            ; DW_AT_high_pc
	.byte	0                               ; DW_AT_call_file
	.byte	8                               ; DW_AT_call_line
	.byte	103                             ; DW_AT_call_column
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
	.asciz	"lds_dma_race.cl"               ; string offset=1
.Linfo_string2:
	.asciz	"."                             ; string offset=17
.Linfo_string3:
	.asciz	"lds_dma_global"                ; string offset=19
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
.Ldebug_addr_end0:
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .offset:         8
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         16
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 4096
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           lds_dma_global
    .private_segment_fixed_size: 0
    .sgpr_count:     27
    .sgpr_spill_count: 0
    .symbol:         lds_dma_global.kd
    .uses_dynamic_stack: false
    .vgpr_count:     28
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
