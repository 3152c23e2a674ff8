; ACO keeps these two distances on every chip, and LLVM 22 only from gfx8 on.
; run gfx700/safe: --target gfx700 --policy safe
; run gfx700/llvm22: --target gfx700 --policy llvm22

	.type offset,@function
offset:
	v_readfirstlane_b32 s4, v0
	;+ gfx700/safe: s_nop 4 ; vmem.sgpr-after-valu
	buffer_load_dword v1, off, s[0:3], s4
	s_endpgm

	.type offset_just_not,@function
offset_just_not:
	v_readfirstlane_b32 s5, v0
	;! vmem.sgpr-after-valu
	buffer_load_dword v1, off, s[0:3], s4
	s_endpgm

	.type message,@function
message:
	s_mov_b32 m0, s4
	;+ gfx700/safe: s_nop 0 ; m0.message-or-gds
	s_sendmsg sendmsg(MSG_INTERRUPT)
	s_endpgm

	.type message_just_not,@function
message_just_not:
	s_mov_b32 m0, s4
	s_mov_b32 s5, 0
	;! m0.message-or-gds
	s_sendmsg sendmsg(MSG_INTERRUPT)
	s_endpgm
