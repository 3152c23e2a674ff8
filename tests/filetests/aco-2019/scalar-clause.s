; From gfx8 on, a run of scalar memory instructions holds only loads with results of their own.
; run gfx700/aco-2019: --target gfx700 --policy aco-2019
; run gfx803/aco-2019: --target gfx803 --policy aco-2019
; run gfx900/aco-2019: --target gfx900 --policy aco-2019
; run gfx1030/aco-2019: --target gfx1030 --policy aco-2019

	.type overwrites_an_operand,@function
overwrites_an_operand:
	s_load_dword s0, s[4:5], 0x0
	;+ gfx803/aco-2019 gfx1030/aco-2019: s_nop 0 ; aco-2019.scalar-clause
	;+ gfx900/aco-2019: s_nop 0 ; clause.scalar-replay
	s_load_dword s4, s[6:7], 0x0
	s_endpgm

	.type overwrites_an_operand_just_not,@function
overwrites_an_operand_just_not:
	s_load_dword s0, s[4:5], 0x0
	;! aco-2019.scalar-clause
	s_load_dword s1, s[6:7], 0x0
	s_endpgm

	.type newcomer_has_no_result,@function
newcomer_has_no_result:
	s_load_dword s0, s[4:5], 0x0
	;+ gfx803/aco-2019 gfx900/aco-2019 gfx1030/aco-2019: s_nop 0 ; aco-2019.scalar-clause
	s_dcache_inv
	s_endpgm

	.type newcomer_has_no_result_just_not,@function
newcomer_has_no_result_just_not:
	s_load_dword s0, s[4:5], 0x0
	v_mov_b32 v31, 0
	;! aco-2019.scalar-clause
	s_dcache_inv
	s_endpgm

	.type member_has_no_result,@function
member_has_no_result:
	s_dcache_inv
	;+ gfx803/aco-2019 gfx900/aco-2019 gfx1030/aco-2019: s_nop 0 ; aco-2019.scalar-clause
	s_load_dword s0, s[4:5], 0x0
	s_endpgm

	.type member_has_no_result_just_not,@function
member_has_no_result_just_not:
	s_dcache_inv
	v_mov_b32 v31, 0
	;! aco-2019.scalar-clause
	s_load_dword s0, s[4:5], 0x0
	s_endpgm
