; The message gives the wave's scratch memory away. Its NOP stays directly before it.
; run gfx1100/safe: --target gfx1100 --policy safe

	.type scratch_store,@function
scratch_store:
	scratch_store_b32 off, v0, s2
	global_store_b32 v1, v0, s[4:5]
	;+ gfx1100/safe: s_waitcnt_vscnt null, 0x1 ; exit.dealloc-before-scratch-store
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm

	.type global_store,@function
global_store:
	global_store_b32 v1, v0, s[4:5]
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
