; A scalar prefetch must find xcnt at zero. Neither release of LLVM waits for it.
; run gfx1250/safe: --target gfx1250 --policy safe

	.type after_a_load,@function
after_a_load:
	global_load_b32 v0, v[2:3], off
	;+ gfx1250/safe: s_wait_xcnt 0x0 ; errata.prefetch-before-translation
	s_prefetch_data s[0:1], 0x0, null, 0
	s_endpgm

	.type after_a_finished_load,@function
after_a_finished_load:
	global_load_b32 v0, v[2:3], off
	s_wait_loadcnt 0x0
	s_prefetch_data s[0:1], 0x0, null, 0
	s_prefetch_data s[2:3], 0x0, null, 0
	s_endpgm
