; The RDNA2 manual keeps the rule of RDNA, which the compilers drop on gfx10.3.
; run gfx1030/safe: --target gfx1030 --policy safe
; run gfx1030/llvm22: --target gfx1030 --policy llvm22

	.type adjacent,@function
adjacent:
	v_cmpx_eq_u32 0, v0
	;+ gfx1030/safe: v_mov_b32_e32 v2, v2 ; permlane.directly-after-compare
	v_permlane16_b32 v1, v2, s0, s1
	s_endpgm

	.type adjacent_just_not,@function
adjacent_just_not:
	v_cmpx_eq_u32 0, v0
	v_mov_b32 v3, 0
	;! permlane.directly-after-compare
	v_permlane16_b32 v1, v2, s0, s1
	s_endpgm
