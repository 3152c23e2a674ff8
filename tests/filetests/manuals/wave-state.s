; On gfx12 the wave's own state is readable one instruction after it is set.
; run gfx1200/safe: --target gfx1200 --policy safe
; run gfx1200/llvm22: --target gfx1200 --policy llvm22

	.type priority,@function
priority:
	s_setprio 2
	;+ gfx1200/safe: s_nop 0 ; hwreg.get-after-priority
	s_getreg_b32 s0, hwreg(HW_REG_STATE_PRIV)
	s_endpgm

	.type priority_just_not,@function
priority_just_not:
	s_setprio 2
	s_mov_b32 s1, 0
	;! hwreg.get-after-priority
	s_getreg_b32 s0, hwreg(HW_REG_STATE_PRIV)
	s_endpgm

	.type halt,@function
halt:
	s_sethalt 1
	;+ gfx1200/safe: s_nop 0 ; hwreg.get-after-halt
	s_getreg_b32 s0, hwreg(HW_REG_STATUS)
	s_endpgm

	.type halt_just_not,@function
halt_just_not:
	s_sethalt 1
	s_mov_b32 s1, 0
	;! hwreg.get-after-halt
	s_getreg_b32 s0, hwreg(HW_REG_STATUS)
	s_endpgm
