; VCCZ and EXECZ follow their registers with a delay, which LLVM 22 does not know.
; run gfx900/safe: --target gfx900 --policy safe
; run gfx900/llvm22: --target gfx900 --policy llvm22

	.type vccz,@function
vccz:
	v_cmp_eq_u32 vcc, 0, v1
	s_nop 3
	;+ gfx900/safe: s_nop 0 ; zero-flag.vccz-after-valu
	v_mov_b32 v0, src_vccz
	s_endpgm

	.type vccz_just_not,@function
vccz_just_not:
	v_cmp_eq_u32 vcc, 0, v1
	s_nop 3
	v_mov_b32 v31, 0
	;! zero-flag.vccz-after-valu
	v_mov_b32 v0, src_vccz
	s_endpgm

	.type execz,@function
execz:
	v_cmpx_eq_u32 vcc, 0, v1
	s_nop 3
	;+ gfx900/safe: s_nop 0 ; zero-flag.execz-after-valu
	v_mov_b32 v0, src_execz
	s_endpgm

	.type execz_just_not,@function
execz_just_not:
	v_cmpx_eq_u32 vcc, 0, v1
	s_nop 3
	v_mov_b32 v31, 0
	;! zero-flag.execz-after-valu
	v_mov_b32 v0, src_execz
	s_endpgm
