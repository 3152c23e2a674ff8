	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
sum:
	global_load_dword v1, v0, s[0:1]
	global_load_dword v2, v0, s[2:3]
	s_waitcnt vmcnt(1)
	v_add_f32 v3, v1, v2
	global_store_dword v0, v3, s[4:5]
	s_endpgm
