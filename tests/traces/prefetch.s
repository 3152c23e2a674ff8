; A loop that loads for its next trip. The wait in it is missing, and the NOP is one short.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900:xnack-"
	.type prefetch,@function
prefetch:
	s_load_dwordx4 s[0:3], s[4:5], 0x0
	s_waitcnt lgkmcnt(0)
	global_load_dword v1, v0, s[0:1]
	global_load_dword v2, v0, s[2:3]
.Lloop:
	v_add_f32_e32 v3, v3, v1
	s_nop 0
	v_mov_b32_dpp v4, v3 row_shr:1 row_mask:0xf bank_mask:0xf
	global_load_dword v1, v0, s[0:1]
	global_store_dword v0, v4, s[2:3]
	s_sub_u32 s6, s6, 1
	s_cbranch_scc0 .Lloop
	s_endpgm
