; In wave64 on gfx11, an SGPR that was a lane mask and is then overwritten needs a wait before a read.
; run gfx1100/tight: --target gfx1100 --wave 64 --policy tight

	.type read,@function
read:
	v_cndmask_b32 v30, v28, v29, s[0:1]
	s_mov_b64 s[0:1], -1
	;+ gfx1100/tight: s_waitcnt_depctr depctr_sa_sdst(0) ; lane-mask.read-after-overwrite
	s_mov_b32 s30, s0
	s_endpgm

	.type read_just_not,@function
read_just_not:
	v_cndmask_b32 v30, v28, v29, s[0:1]
	s_mov_b64 s[0:1], -1
	;! lane-mask.read-after-overwrite
	s_mov_b32 s30, s2
	s_endpgm
