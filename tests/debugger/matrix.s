; A matrix product whose result is read too early, with registers from both ends of each file.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.text
matrix:
	ds_read_b64 v[2:3], v0
	ds_read_b64 v[254:255], v0 offset:512
	global_load_dwordx4 a[252:255], v0, s[0:1]
	s_waitcnt lgkmcnt(0)
	v_mfma_f32_16x16x16_f16 a[0:3], v[2:3], v[254:255], 0
	s_add_u32 s2, s2, 1
	s_nop 1
	v_accvgpr_read_b32 v4, a0
	s_endpgm
	.amdhsa_kernel matrix
		.amdhsa_next_free_vgpr 512
		.amdhsa_next_free_sgpr 4
		.amdhsa_accum_offset 256
	.end_amdhsa_kernel
