; On gfx10 any scalar write after a vector memory instruction gets a `v_nop`.
; run gfx900/aco-2019: --target gfx900 --policy aco-2019
; run gfx1010/aco-2019: --target gfx1010 --policy aco-2019
; run gfx1030/aco-2019: --target gfx1030 --policy aco-2019

	.type valu_between,@function
valu_between:
	global_load_dword v0, v[2:3], off
	;+ gfx1010/aco-2019 gfx1030/aco-2019: v_nop ; aco-2019.scalar-write-after-vmem
	s_mov_b32 s0, 0
	s_endpgm

	.type valu_between_just_not,@function
valu_between_just_not:
	global_load_dword v0, v[2:3], off
	v_mov_b32 v31, 0
	;! aco-2019.scalar-write-after-vmem
	s_mov_b32 s0, 0
	s_endpgm

	.type wait_between,@function
wait_between:
	global_load_dword v0, v[2:3], off
	s_waitcnt vmcnt(1)
	;+ gfx1010/aco-2019 gfx1030/aco-2019: v_nop ; aco-2019.scalar-write-after-vmem
	s_load_dword s0, s[4:5], 0x0
	s_endpgm

	.type wait_between_just_not,@function
wait_between_just_not:
	global_load_dword v0, v[2:3], off
	s_waitcnt vmcnt(0)
	;! aco-2019.scalar-write-after-vmem
	s_load_dword s0, s[4:5], 0x0
	s_endpgm
