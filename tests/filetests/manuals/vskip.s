; The bit that skips vector instructions takes effect late. LLVM 22 never uses it.
; run gfx900/safe: --target gfx900 --policy safe
; run gfx900/llvm22: --target gfx900 --policy llvm22

	.type mode_read,@function
mode_read:
	s_setvskip s0, 0
	s_nop 0
	;+ gfx900/safe: s_nop 0 ; vskip.mode-read
	s_getreg_b32 s1, hwreg(HW_REG_MODE)
	s_endpgm

	.type mode_read_just_not,@function
mode_read_just_not:
	s_setvskip s0, 0
	s_mov_b32 s2, 0
	s_mov_b32 s3, 0
	;! vskip.mode-read
	s_getreg_b32 s1, hwreg(HW_REG_MODE)
	s_endpgm

	.type mode_write,@function
mode_write:
	s_setreg_b32 hwreg(HW_REG_MODE, 28, 1), s0
	;+ gfx900/safe: s_nop 1 ; vskip.vector-after-mode-write
	v_mov_b32 v0, 0
	s_endpgm

	.type mode_write_just_not,@function
mode_write_just_not:
	s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
	;! vskip.vector-after-mode-write
	v_mov_b32 v0, 0
	s_endpgm
