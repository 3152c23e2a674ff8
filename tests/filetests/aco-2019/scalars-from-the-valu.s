; Scalars written by the vector ALU arrive late, up to gfx9.
; run gfx700/aco-2019: --target gfx700 --policy aco-2019
; run gfx803/aco-2019: --target gfx803 --policy aco-2019
; run gfx900/aco-2019: --target gfx900 --policy aco-2019

	.type vccz,@function
vccz:
	v_cmp_eq_u32 vcc, 0, v1
	s_nop 3
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; zero-flag.vccz-after-valu
	v_mov_b32 v0, src_vccz
	s_endpgm

	.type vccz_just_not,@function
vccz_just_not:
	v_cmp_eq_u32 vcc, 0, v1
	s_nop 3
	v_mov_b32 v31, 0
	;! zero-flag.vccz-after-valu
	v_mov_b32 v0, src_vccz
	s_endpgm

	.type execz,@function
execz:
	v_cmpx_eq_u32 vcc, 0, v1
	s_nop 3
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; zero-flag.execz-after-valu
	v_mov_b32 v0, src_execz
	s_endpgm

	.type execz_just_not,@function
execz_just_not:
	v_cmpx_eq_u32 vcc, 0, v1
	s_nop 3
	v_mov_b32 v31, 0
	;! zero-flag.execz-after-valu
	v_mov_b32 v0, src_execz
	s_endpgm

	.type lane_select,@function
lane_select:
	v_readfirstlane_b32 s0, v1
	s_nop 2
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; lane-select.after-valu
	v_readlane_b32 s1, v0, s0
	s_endpgm

	.type lane_select_just_not,@function
lane_select_just_not:
	v_readfirstlane_b32 s0, v1
	s_nop 2
	v_mov_b32 v31, 0
	;! lane-select.after-valu
	v_readlane_b32 s1, v0, s0
	s_endpgm

	.type div_fmas,@function
div_fmas:
	v_cmp_eq_u32 vcc, 0, v1
	s_nop 2
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; div-fmas.vcc-after-valu
	v_div_fmas_f32 v0, v1, v2, v3
	s_endpgm

	.type div_fmas_just_not,@function
div_fmas_just_not:
	v_cmp_eq_u32 vcc, 0, v1
	s_nop 2
	v_mov_b32 v31, 0
	;! div-fmas.vcc-after-valu
	v_div_fmas_f32 v0, v1, v2, v3
	s_endpgm

	.type descriptor,@function
descriptor:
	v_readfirstlane_b32 s4, v1
	s_nop 3
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 0 ; vmem.sgpr-after-valu
	buffer_load_dword v0, off, s[4:7], 0
	s_endpgm

	.type descriptor_just_not,@function
descriptor_just_not:
	v_readfirstlane_b32 s4, v1
	s_nop 3
	v_mov_b32 v31, 0
	;! aco-2019.descriptor-after-valu
	buffer_load_dword v0, off, s[4:7], 0
	s_endpgm

	.type sampler,@function
sampler:
	v_readfirstlane_b32 s16, v1
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 4 ; vmem.sgpr-after-valu
	image_sample v0, v[2:3], s[8:15], s[16:19] dmask:0x1
	s_endpgm

	.type offset,@function
offset:
	v_readfirstlane_b32 s0, v1
	;+ gfx700/aco-2019 gfx803/aco-2019 gfx900/aco-2019: s_nop 4 ; vmem.sgpr-after-valu
	buffer_load_dword v0, off, s[4:7], s0
	s_endpgm

	.type offset_just_not,@function
offset_just_not:
	v_cmp_eq_u32 vcc, 0, v1
	;! aco-2019.descriptor-after-valu
	buffer_load_dword v0, off, s[4:7], vcc_lo
	s_endpgm

	.type written_again,@function
written_again:
	v_readfirstlane_b32 s0, v1
	s_add_u32 s0, s0, 4
	;+ gfx700/aco-2019: s_nop 3 ; aco-2019.descriptor-after-valu
	;+ gfx803/aco-2019 gfx900/aco-2019: s_nop 3 ; vmem.sgpr-after-valu
	buffer_load_dword v0, off, s[4:7], s0
	s_endpgm
