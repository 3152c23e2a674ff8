; A software-pipelined loop that is right only because its conditions are related: the last trip
; loads nothing, so nothing is in flight at the end. With --all-paths, `check` reports line 35.
; In the debugger, 0 shows the values and `:set arg[8] 3` gives the loop three trips.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.text
	.globl pipelined
	.p2align 8
	.type pipelined,@function
pipelined:
	s_load_dwordx2 s[4:5], s[0:1], 0x0
	s_load_dword s6, s[0:1], 0x8
	v_lshlrev_b32_e32 v0, 2, v0
	v_mov_b32_e32 v2, 0
	s_mov_b32 s7, 0
	s_waitcnt lgkmcnt(0)
	s_call_b64 s[10:11], .Lfetch
.Lloop:
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v1, v2
	s_add_u32 s7, s7, 1
	s_cmp_lt_u32 s7, s6
	s_cbranch_scc0 .Lfetched
	v_add_u32_e32 v0, 0x100, v0
	s_call_b64 s[10:11], .Lfetch
.Lfetched:
	s_cmp_lt_u32 s7, s6
	s_cbranch_scc1 .Lloop
	s_branch .Lstore

.Lfetch:
	global_load_dword v1, v0, s[4:5]
	s_setpc_b64 s[10:11]

.Lstore:
	v_mul_f32_e32 v1, 0.5, v2
	global_store_dword v0, v1, s[4:5]
	s_endpgm

	.rodata
	.p2align 6
	.amdhsa_kernel pipelined
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 12
		.amdhsa_accum_offset 4
	.end_amdhsa_kernel
