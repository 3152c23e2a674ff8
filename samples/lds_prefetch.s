; A double buffer that is filled by DMA, one tile ahead. The wait on line 26 leaves one copy in flight
; too many, so a wave can read a tile before another wave's part of it has arrived.
; In the debugger, f goes to the race, A shows the map of LDS and X the two waves.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx950:xnack-"
	.text
	.globl sum_tiles
	.p2align 8
	.type sum_tiles,@function
sum_tiles:
	s_load_dwordx2 s[4:5], s[0:1], 0x0
	s_load_dword s6, s[0:1], 0x8           ; tiles, at least one
	v_lshlrev_b32_e32 v1, 2, v0
	v_sub_u32_e32 v2, 0x3fc, v1            ; each work-item reads the word of its opposite
	v_mov_b32_e32 v3, 0
	v_mov_b32_e32 v5, v1
	v_readfirstlane_b32 s7, v1             ; where this wave's part of a tile begins
	s_mov_b32 m0, s7
	s_waitcnt lgkmcnt(0)
	global_load_lds_dword v5, s[4:5]
.Ltile:
	s_xor_b32 s7, s7, 0x400                ; the next tile goes into the other buffer
	s_mov_b32 m0, s7
	v_add_u32_e32 v5, 0x400, v5
	s_barrier                              ; every wave has read what that held
	global_load_lds_dword v5, s[4:5]
	s_waitcnt vmcnt(2)
	s_barrier                              ; this tile has arrived
	ds_read_b32 v4, v2
	v_xor_b32_e32 v2, 0x400, v2
	s_sub_u32 s6, s6, 1
	s_cmp_lg_u32 s6, 0
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v3, v3, v4
	s_cbranch_scc1 .Ltile
	s_waitcnt vmcnt(0)
	global_store_dword v1, v3, s[4:5]
	s_endpgm

	.rodata
	.p2align 6
	.amdhsa_kernel sum_tiles
		.amdhsa_group_segment_fixed_size 2048
		.amdhsa_kernarg_size 12
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 6
		.amdhsa_next_free_sgpr 8
		.amdhsa_accum_offset 8
		.amdhsa_reserve_xnack_mask 0
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: sum_tiles
    .symbol: sum_tiles.kd
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 8, .size: 4, .value_kind: by_value}
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 2048
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 14
    .vgpr_count: 6
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
...
	.end_amdgpu_metadata
