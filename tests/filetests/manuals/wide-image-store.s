; With a short descriptor, an image store reads its data as late as a buffer store does.
; run gfx803/safe: --target gfx803 --policy safe
; run gfx803/llvm22: --target gfx803 --policy llvm22

	.type short,@function
short:
	image_store v[0:3], v[4:7], s[0:3] dmask:0xf unorm r128
	;+ gfx803/safe: s_nop 0 ; store.wide-image-data-overwritten
	v_mov_b32 v3, 0
	s_endpgm

	.type short_just_not,@function
short_just_not:
	image_store v[0:3], v[4:7], s[0:7] dmask:0xf unorm
	;! store.wide-image-data-overwritten
	v_mov_b32 v3, 0
	s_endpgm
