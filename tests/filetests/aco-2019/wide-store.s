; A buffer or image store of more than 64 bits is still reading its data.
; run gfx700/aco-2019: --target gfx700 --policy aco-2019
; run gfx803/aco-2019: --target gfx803 --policy aco-2019
; run gfx900/aco-2019: --target gfx900 --policy aco-2019

	.type buffer,@function
buffer:
	buffer_store_dwordx4 v[0:3], off, s[4:7], 0
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; store.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm

	.type buffer_just_not,@function
buffer_just_not:
	buffer_store_dwordx4 v[0:3], off, s[4:7], 0
	v_mov_b32 v31, 0
	;! aco-2019.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm

	.type width,@function
width:
	buffer_store_dwordx3 v[0:2], off, s[4:7], 0
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; store.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm

	.type width_just_not,@function
width_just_not:
	buffer_store_dwordx2 v[0:1], off, s[4:7], 0
	;! aco-2019.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm

	.type sgpr_offset,@function
sgpr_offset:
	tbuffer_store_format_xyzw v[0:3], off, s[4:7], s0
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; aco-2019.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm

	.type sgpr_offset_just_not,@function
sgpr_offset_just_not:
	buffer_store_format_xyzw v[0:3], off, s[4:7], s0
	;! aco-2019.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm

	.type long_descriptor,@function
long_descriptor:
	image_store v[0:3], v4, s[8:15] dmask:0xf unorm
	;! aco-2019.wide-data-overwritten
	v_mov_b32 v0, 0
	s_endpgm
