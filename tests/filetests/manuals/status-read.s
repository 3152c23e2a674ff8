; The manual asks for an idle vector ALU. LLVM 22 waits whatever came before.
; run tight: --target gfx1250 --policy tight

	.type busy,@function
busy:
	v_mov_b32 v0, 0
	;+ tight: s_wait_alu depctr_hold_cnt(0) depctr_sa_sdst(0) depctr_va_vdst(0) depctr_va_sdst(0) depctr_va_ssrc(0) depctr_va_vcc(0) depctr_vm_vsrc(0) ; hwreg.status-after-valu
	s_getreg_b32 s0, hwreg(HW_REG_STATUS)
	s_endpgm

	.type idle,@function
idle:
	v_mov_b32 v0, 0
	s_wait_idle
	s_mov_b32 s1, 0
	;! hwreg.status-after-valu
	s_getreg_b32 s0, hwreg(HW_REG_STATUS)
	s_endpgm
