; This kernel gets 16 SGPRs, so VCC lives in s[14:15].
; run gfx900/aco-2019: --target gfx900 --policy aco-2019

	.type read,@function
read:
	v_cmp_eq_u32 vcc, 0, v1
	;+ gfx900/aco-2019: s_nop 0 ; aco-2019.vcc-under-its-number
	v_mov_b32 v0, s14
	v_cmp_eq_u32 vcc, 0, v1
	;! aco-2019.vcc-under-its-number
	v_mov_b32 v0, vcc_lo
	s_endpgm

	.amdhsa_kernel read
		.amdhsa_next_free_vgpr 2
		.amdhsa_next_free_sgpr 14
	.end_amdhsa_kernel
