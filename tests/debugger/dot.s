; A dot product that loads the next trip's operands early, and a second kernel to switch to.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.file 1 "dot.cl"
	.text
	.type dot,@function
dot:
	.loc 1 1 0
	s_load_dwordx8 s[8:15], s[4:5], 0x0
	.loc 1 2 0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v4, 0
	.loc 1 5 0
	s_waitcnt lgkmcnt(0)
	global_load_dword v1, v0, s[8:9]
	global_load_dword v2, v0, s[10:11]
.Lloop:
	.loc 1 4 0
	s_cmp_eq_u32 s15, 0
	s_cbranch_scc1 .Lproduct
	global_load_dword v3, v0, s[12:13]
.Lproduct:
	.loc 1 5 0
	v_add_nc_u32_e32 v0, 4, v0
	s_waitcnt vmcnt(1)
	v_mov_b32_e32 v5, v1
	s_waitcnt vmcnt(0)
	v_fmac_f32_e32 v4, v5, v2
	v_add_f32_e32 v4, v4, v3
	global_load_dword v1, v0, s[8:9]
	global_load_dword v2, v0, s[10:11]
	.loc 1 3 0
	s_sub_u32 s14, s14, 1
	s_cmp_lg_u32 s14, 0
	s_cbranch_scc1 .Lloop
	.loc 1 7 0
	global_store_dword v0, v4, s[12:13]
	s_endpgm
.Ldot_end:
	.size dot, .Ldot_end-dot

	.type copy,@function
copy:
	global_load_dword v2, v[0:1], off
	global_store_dword v[0:1], v2, off offset:4
	s_endpgm
.Lcopy_end:
	.size copy, .Lcopy_end-copy

	.rodata
	.amdhsa_kernel dot
		.amdhsa_next_free_vgpr 6
		.amdhsa_next_free_sgpr 16
	.end_amdhsa_kernel
	.amdhsa_kernel copy
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 0
	.end_amdhsa_kernel
