; A global load into LDS adds nothing to lgkmcnt, although LLVM 22 counts it there.
; run gfx950/safe: --target gfx950 --policy safe

	.type transfer_after_read,@function
transfer_after_read:
	ds_read_b32 v0, v1
	global_load_lds_dword v[2:3], off
	s_waitcnt lgkmcnt(1)
	v_mov_b32 v31, 0
	;+ gfx950/safe: s_waitcnt lgkmcnt(0) ; errata.lds-dma-not-on-lgkmcnt
	v_mov_b32 v30, v0
	s_endpgm
