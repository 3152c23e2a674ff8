; DPP reads its first source and EXEC early. An interpolation counts as its producer.
; run gfx803/aco-2019: --target gfx803 --policy aco-2019
; run gfx900/aco-2019: --target gfx900 --policy aco-2019

	.type source,@function
source:
	v_mov_b32 v0, 0
	v_mov_b32 v31, 0
	;+ gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; dpp.source-after-valu
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm

	.type source_just_not,@function
source_just_not:
	v_mov_b32 v0, 0
	v_mov_b32 v31, 0
	v_mov_b32 v31, 0
	;! dpp.source-after-valu
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm

	.type interpolated,@function
interpolated:
	v_interp_p1_f32 v0, v1, attr0.x
	;+ gfx803/aco-2019 gfx900/aco-2019: s_nop 1 ; dpp.source-after-valu
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm

	.type exec,@function
exec:
	v_cmpx_eq_u32 vcc, 0, v1
	s_nop 3
	;+ gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; dpp.exec-after-valu
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm

	.type exec_just_not,@function
exec_just_not:
	v_cmpx_eq_u32 vcc, 0, v1
	s_nop 3
	v_mov_b32 v31, 0
	;! dpp.exec-after-valu
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm

	.type old_value,@function
old_value:
	v_mov_b32 v2, 0
	;! dpp.any-operand
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm

	.type across_blocks,@function
across_blocks:
	v_mov_b32 v0, 0
	s_cbranch_scc1 .Ljoin
	s_nop 3
.Ljoin:
	;+ gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; dpp.source-after-valu
	v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
	s_endpgm
