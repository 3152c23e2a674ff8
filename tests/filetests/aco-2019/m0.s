; Of the hazards on M0 and the hardware registers, the pass knows only that of interpolation on
; gfx9.
; run gfx803/aco-2019: --target gfx803 --policy aco-2019
; run gfx900/aco-2019: --target gfx900 --policy aco-2019

	.type interpolation,@function
interpolation:
	s_mov_b32 m0, s0
	;+ gfx900/aco-2019: s_nop 0 ; m0.interpolation
	v_interp_p1_f32 v0, v1, attr0.x
	s_endpgm

	.type interpolation_just_not,@function
interpolation_just_not:
	s_mov_b32 m0, s0
	v_mov_b32 v31, 0
	;! m0.interpolation
	v_interp_p1_f32 v0, v1, attr0.x
	s_endpgm

	.type message,@function
message:
	s_mov_b32 m0, s0
	;! m0.message-or-gds
	s_sendmsg sendmsg(MSG_INTERRUPT)
	s_endpgm

	.type hardware_register,@function
hardware_register:
	s_setreg_b32 hwreg(HW_REG_MODE), s0
	;! hwreg.get-after-set
	s_getreg_b32 s1, hwreg(HW_REG_MODE)
	s_endpgm
