	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.protected	scan_dpp                ; -- Begin function scan_dpp
	.globl	scan_dpp
	.p2align	8
	.type	scan_dpp,@function
scan_dpp:                               ; @scan_dpp
.Lfunc_begin0:
	.file	0 "." "scan_dpp.cl" md5 0x13d2c789badea53cb90e42619e498534
	.cfi_sections .debug_frame
	.cfi_startproc
; %bb.0:
	.loc	0 16 12 prologue_end            ; scan_dpp.cl:16:12 @[ scan_dpp.cl:14:94 ]
	s_load_dword s7, s[4:5], 0x18
	s_load_dwordx4 s[8:11], s[4:5], 0x0
	s_load_dwordx2 s[12:13], s[4:5], 0x10
	.loc	0 18 22                         ; scan_dpp.cl:18:22 @[ scan_dpp.cl:14:94 ]
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s7, 0
	.loc	0 18 3 is_stmt 0                ; scan_dpp.cl:18:3 @[ scan_dpp.cl:14:94 ]
	s_cbranch_scc1 .LBB0_9
; %bb.1:
	.loc	0 0 3                           ; scan_dpp.cl:0:3
	v_and_b32_e32 v1, 15, v0
	v_cmp_eq_u32_e32 vcc, 15, v1
	v_lshrrev_b32_e32 v1, 2, v0
	v_and_b32_e32 v8, 60, v1
	.loc	0 18 3                          ; scan_dpp.cl:18:3 @[ scan_dpp.cl:14:94 ]
	s_mul_i32 s4, s6, s7
	v_mov_b32_e32 v3, 0
	v_cmp_gt_u32_e64 s[0:1], 16, v0
	v_lshlrev_b32_e32 v9, 2, v0
	v_cmp_lt_u32_e64 s[2:3], 15, v0
	v_add_u32_e32 v10, -4, v8
	v_lshl_or_b32 v2, s4, 8, v0
	v_mov_b32_e32 v11, s9
	v_mov_b32_e32 v1, v3
	s_branch .LBB0_3
.LBB0_2:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 0 3                           ; scan_dpp.cl:0:3
	s_or_b64 exec, exec, s[4:5]
	.loc	0 28 14 is_stmt 1               ; scan_dpp.cl:28:14 @[ scan_dpp.cl:14:94 ]
	ds_read_b32 v14, v3 offset:60
	.loc	0 26 7                          ; scan_dpp.cl:26:7 @[ scan_dpp.cl:14:94 ]
	s_waitcnt lgkmcnt(1)
	v_add3_u32 v13, v6, v1, v12
	.loc	0 27 5                          ; scan_dpp.cl:27:5 @[ scan_dpp.cl:14:94 ]
	v_mov_b32_e32 v6, s11
	.loc	0 18 22                         ; scan_dpp.cl:18:22 @[ scan_dpp.cl:14:94 ]
	s_add_i32 s7, s7, -1
	.loc	0 27 5                          ; scan_dpp.cl:27:5 @[ scan_dpp.cl:14:94 ]
	v_add_co_u32_e64 v4, s[4:5], s10, v4
	.loc	0 27 22 is_stmt 0               ; scan_dpp.cl:27:22 @[ scan_dpp.cl:14:94 ]
	v_sub_u32_e32 v12, v13, v7
	.loc	0 27 5                          ; scan_dpp.cl:27:5 @[ scan_dpp.cl:14:94 ]
	v_addc_co_u32_e64 v5, s[4:5], v6, v5, s[4:5]
	.loc	0 18 22 is_stmt 1               ; scan_dpp.cl:18:22 @[ scan_dpp.cl:14:94 ]
	s_cmp_eq_u32 s7, 0
	.loc	0 28 11                         ; scan_dpp.cl:28:11 @[ scan_dpp.cl:14:94 ]
	s_waitcnt lgkmcnt(0)
	v_add_u32_e32 v1, v14, v1
	.loc	0 18 22                         ; scan_dpp.cl:18:22 @[ scan_dpp.cl:14:94 ]
	v_add_u32_e32 v2, 0x100, v2
	.loc	0 27 12                         ; scan_dpp.cl:27:12 @[ scan_dpp.cl:14:94 ]
	global_store_dwordx2 v[4:5], v[12:13], off
	.loc	0 29 5                          ; scan_dpp.cl:29:5 @[ scan_dpp.cl:14:94 ]
	s_waitcnt vmcnt(0)
	s_barrier
	.loc	0 18 3                          ; scan_dpp.cl:18:3 @[ scan_dpp.cl:14:94 ]
	s_cbranch_scc1 .LBB0_10
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	.loc	0 20 13                         ; scan_dpp.cl:20:13 @[ scan_dpp.cl:14:94 ]
	v_lshlrev_b64 v[4:5], 3, v[2:3]
	v_add_co_u32_e64 v6, s[4:5], s8, v4
	v_addc_co_u32_e64 v7, s[4:5], v11, v5, s[4:5]
	global_load_dwordx2 v[6:7], v[6:7], off
	.loc	0 21 26                         ; scan_dpp.cl:21:26 @[ scan_dpp.cl:14:94 ]
	s_waitcnt vmcnt(0)
	v_add_u32_e32 v6, v6, v7
.Ltmp0:
	.loc	0 9 5                           ; scan_dpp.cl:9:5 @[ scan_dpp.cl:21:13 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v6, v6, v6 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 10 5                          ; scan_dpp.cl:10:5 @[ scan_dpp.cl:21:13 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v6, v6, v6 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 11 5                          ; scan_dpp.cl:11:5 @[ scan_dpp.cl:21:13 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v6, v6, v6 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 12 12                         ; scan_dpp.cl:12:12 @[ scan_dpp.cl:21:13 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v6, v6, v6 row_shr:8 row_mask:0xf bank_mask:0xf bound_ctrl:1
.Ltmp1:
	.loc	0 22 18                         ; scan_dpp.cl:22:18 @[ scan_dpp.cl:14:94 ]
	s_and_saveexec_b64 s[4:5], vcc
; %bb.4:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 22 38 is_stmt 0               ; scan_dpp.cl:22:38 @[ scan_dpp.cl:14:94 ]
	ds_write_b32 v8, v6
; %bb.5:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 0 38                          ; scan_dpp.cl:0:38
	s_or_b64 exec, exec, s[4:5]
	.loc	0 23 5 is_stmt 1                ; scan_dpp.cl:23:5 @[ scan_dpp.cl:14:94 ]
	s_waitcnt lgkmcnt(0)
	s_barrier
	.loc	0 24 11                         ; scan_dpp.cl:24:11 @[ scan_dpp.cl:14:94 ]
	s_and_saveexec_b64 s[4:5], s[0:1]
	s_cbranch_execz .LBB0_7
; %bb.6:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 24 36 is_stmt 0               ; scan_dpp.cl:24:36 @[ scan_dpp.cl:14:94 ]
	ds_read_b32 v12, v9
.Ltmp2:
	.loc	0 9 5 is_stmt 1                 ; scan_dpp.cl:9:5 @[ scan_dpp.cl:24:27 @[ scan_dpp.cl:14:94 ] ]
	s_waitcnt lgkmcnt(0)
	s_nop 0
	v_add_u32_dpp v12, v12, v12 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 10 5                          ; scan_dpp.cl:10:5 @[ scan_dpp.cl:24:27 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v12, v12, v12 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 11 5                          ; scan_dpp.cl:11:5 @[ scan_dpp.cl:24:27 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v12, v12, v12 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 12 12                         ; scan_dpp.cl:12:12 @[ scan_dpp.cl:24:27 @[ scan_dpp.cl:14:94 ] ]
	s_nop 1
	v_add_u32_dpp v12, v12, v12 row_shr:8 row_mask:0xf bank_mask:0xf bound_ctrl:1
.Ltmp3:
	.loc	0 24 25                         ; scan_dpp.cl:24:25 @[ scan_dpp.cl:14:94 ]
	ds_write_b32 v9, v12
.LBB0_7:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 0 25 is_stmt 0                ; scan_dpp.cl:0:25
	s_or_b64 exec, exec, s[4:5]
	v_mov_b32_e32 v12, 0
	.loc	0 25 5 is_stmt 1                ; scan_dpp.cl:25:5 @[ scan_dpp.cl:14:94 ]
	s_waitcnt lgkmcnt(0)
	s_barrier
	.loc	0 26 19                         ; scan_dpp.cl:26:19 @[ scan_dpp.cl:14:94 ]
	s_and_saveexec_b64 s[4:5], s[2:3]
	s_cbranch_execz .LBB0_2
; %bb.8:                                ;   in Loop: Header=BB0_3 Depth=1
	.loc	0 26 29 is_stmt 0               ; scan_dpp.cl:26:29 @[ scan_dpp.cl:14:94 ]
	ds_read_b32 v12, v10
	s_branch .LBB0_2
.LBB0_9:
	.loc	0 0 29                          ; scan_dpp.cl:0:29
	v_mov_b32_e32 v1, 0
.LBB0_10:                               ; %Flow13
	.loc	0 31 49 is_stmt 1               ; scan_dpp.cl:31:49 @[ scan_dpp.cl:14:94 ]
	v_xor_b32_e32 v2, v1, v0
	.loc	0 34 15                         ; scan_dpp.cl:34:15 @[ scan_dpp.cl:14:94 ]
	v_mov_b32_e32 v4, 0
	v_mov_b32_e32 v3, 0
	.loc	0 31 18                         ; scan_dpp.cl:31:18 @[ scan_dpp.cl:14:94 ]
	v_mov_b32_dpp v2, v2 row_mirror row_mask:0xf bank_mask:0xf bound_ctrl:1
	.loc	0 38 9                          ; scan_dpp.cl:38:9 @[ scan_dpp.cl:14:94 ]
	v_cmp_eq_u32_e32 vcc, 63, v0
	.loc	0 33 12                         ; scan_dpp.cl:33:12 @[ scan_dpp.cl:14:94 ]
	s_nop 0
	v_add_u32_dpp v2, v2, v2 row_bcast:15 row_mask:0xa bank_mask:0xf
	.loc	0 34 15                         ; scan_dpp.cl:34:15 @[ scan_dpp.cl:14:94 ]
	s_nop 1
	v_mov_b32_dpp v4, v2 row_bcast:31 row_mask:0xc bank_mask:0xf
	.loc	0 38 9                          ; scan_dpp.cl:38:9 @[ scan_dpp.cl:14:94 ]
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .LBB0_12
; %bb.11:
	.loc	0 0 9 is_stmt 0                 ; scan_dpp.cl:0:9
	s_lshl_b32 s0, s6, 1
	s_mov_b32 s1, 0
	s_lshl_b64 s[0:1], s[0:1], 2
	s_add_u32 s0, s12, s0
	s_addc_u32 s1, s13, s1
	v_add_u32_e32 v2, v2, v4
	.loc	0 38 61                         ; scan_dpp.cl:38:61 @[ scan_dpp.cl:14:94 ]
	global_store_dwordx2 v3, v[1:2], s[0:1]
.Ltmp4:
.LBB0_12:
	.loc	0 39 1 is_stmt 1                ; scan_dpp.cl:39:1
	s_endpgm
.Ltmp5:
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel scan_dpp
		.amdhsa_group_segment_fixed_size 64
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 15
		.amdhsa_next_free_sgpr 14
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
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
	.size	scan_dpp, .Lfunc_end0-scan_dpp
	.cfi_endproc
                                        ; -- End function
	.set scan_dpp.num_vgpr, 15
	.set scan_dpp.num_agpr, 0
	.set scan_dpp.numbered_sgpr, 14
	.set scan_dpp.num_named_barrier, 0
	.set scan_dpp.private_seg_size, 0
	.set scan_dpp.uses_vcc, 1
	.set scan_dpp.uses_flat_scratch, 0
	.set scan_dpp.has_dyn_sized_stack, 0
	.set scan_dpp.has_recursion, 0
	.set scan_dpp.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 516
; TotalNumSgprs: 18
; NumVgprs: 15
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 64 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 3
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 15
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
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
	.byte	1                               ; DW_CHILDREN_yes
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
	.byte	5                               ; Abbreviation Code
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
	.byte	1                               ; Abbrev [1] 0xc:0x4c DW_TAG_compile_unit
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
	.byte	2                               ; Abbrev [2] 0x25:0x2 DW_TAG_subprogram
	.byte	4                               ; DW_AT_name
                                        ; DW_AT_inline
	.byte	3                               ; Abbrev [3] 0x27:0x30 DW_TAG_subprogram
	.byte	0                               ; DW_AT_low_pc
	.long	.Lfunc_end0-.Lfunc_begin0       ; DW_AT_high_pc
                                        ; DW_AT_call_all_calls
	.byte	3                               ; DW_AT_name
	.byte	4                               ; Abbrev [4] 0x2e:0x28 DW_TAG_inlined_subroutine
	.long	35                              ; DW_AT_abstract_origin
	.byte	0                               ; DW_AT_low_pc
	.long	.Ltmp4-.Lfunc_begin0            ; DW_AT_high_pc
	.byte	0                               ; DW_AT_call_file
	.byte	14                              ; DW_AT_call_line
	.byte	94                              ; DW_AT_call_column
	.byte	5                               ; Abbrev [5] 0x3b:0xd DW_TAG_inlined_subroutine
	.long	37                              ; DW_AT_abstract_origin
	.byte	1                               ; DW_AT_low_pc
	.long	.Ltmp1-.Ltmp0                   ; DW_AT_high_pc
	.byte	0                               ; DW_AT_call_file
	.byte	21                              ; DW_AT_call_line
	.byte	13                              ; DW_AT_call_column
	.byte	5                               ; Abbrev [5] 0x48:0xd DW_TAG_inlined_subroutine
	.long	37                              ; DW_AT_abstract_origin
	.byte	2                               ; DW_AT_low_pc
	.long	.Ltmp3-.Ltmp2                   ; DW_AT_high_pc
	.byte	0                               ; DW_AT_call_file
	.byte	24                              ; DW_AT_call_line
	.byte	27                              ; DW_AT_call_column
	.byte	0                               ; End Of Children Mark
	.byte	0                               ; End Of Children Mark
	.byte	0                               ; End Of Children Mark
.Ldebug_info_end0:
	.section	.debug_str_offsets,"",@progbits
	.long	24                              ; Length of String Offsets Set
	.short	5
	.short	0
.Lstr_offsets_base0:
	.section	.debug_str,"MS",@progbits,1
.Linfo_string0:
	.byte	0                               ; string offset=0
.Linfo_string1:
	.asciz	"scan_dpp.cl"                   ; string offset=1
.Linfo_string2:
	.asciz	"."                             ; string offset=13
.Linfo_string3:
	.asciz	"scan_dpp"                      ; string offset=15
.Linfo_string4:
	.asciz	"row_scan"                      ; string offset=24
	.section	.debug_str_offsets,"",@progbits
	.long	.Linfo_string0
	.long	.Linfo_string1
	.long	.Linfo_string2
	.long	.Linfo_string3
	.long	.Linfo_string4
	.section	.debug_addr,"",@progbits
	.long	.Ldebug_addr_end0-.Ldebug_addr_start0 ; Length of contribution
.Ldebug_addr_start0:
	.short	5                               ; DWARF version number
	.byte	8                               ; Address size
	.byte	0                               ; Segment selector size
.Laddr_table_base0:
	.quad	.Lfunc_begin0
	.quad	.Ltmp0
	.quad	.Ltmp2
.Ldebug_addr_end0:
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .is_const:       true
        .offset:         0
        .size:           8
        .type_name:      'ix2*'
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         8
        .size:           8
        .type_name:      'ix2*'
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         16
        .size:           8
        .type_name:      'int*'
        .value_kind:     global_buffer
      - .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 64
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           scan_dpp
    .private_segment_fixed_size: 0
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         scan_dpp.kd
    .uses_dynamic_stack: false
    .vgpr_count:     15
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx900
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
