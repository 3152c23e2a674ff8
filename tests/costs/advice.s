; run: explain --costs --target gfx900

; Two instructions fit under the load.
; expect: /functions/0/advice/0/kind "earlier-load"
; expect: /functions/0/advice/0/estimated_gain 10
	.type earlier_load,@function
earlier_load:
	v_mul_f32_e32 v9, v9, v9
	v_mul_f32_e32 v9, v9, v9
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; So do these two.
; expect: /functions/1/advice/0/kind "later-use"
; expect: /functions/1/advice/0/estimated_gain 10
	.type later_use,@function
later_use:
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	v_mul_f32_e32 v9, v9, v9
	v_mul_f32_e32 v9, v9, v9
	s_endpgm

; No load passes a store,
; expect: /functions/2/advice []
	.type after_store,@function
after_store:
	v_mul_f32_e32 v9, v9, v9
	v_mul_f32_e32 v9, v9, v9
	global_store_dword v0, v5, s[2:3]
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; nor a barrier,
; expect: /functions/3/advice []
	.type after_barrier,@function
after_barrier:
	v_mul_f32_e32 v9, v9, v9
	v_mul_f32_e32 v9, v9, v9
	s_barrier
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; nor what gives it its address,
; expect: /functions/4/advice []
	.type after_address,@function
after_address:
	v_mul_f32_e32 v9, v9, v9
	v_mov_b32_e32 v0, v9
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; nor a change of the lane mask.
; expect: /functions/5/advice []
	.type after_mask,@function
after_mask:
	v_mul_f32_e32 v9, v9, v9
	s_mov_b64 exec, s[4:5]
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; The load is not needed for the first store.
; expect: /functions/6/advice/0/kind "reused-register"
; expect: /functions/6/advice/0/estimated_gain 409
	.type reused,@function
reused:
	global_load_dword v1, v0, s[0:1]
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v1, 0
	global_store_dword v0, v1, s[2:3]
	s_endpgm

; The first read is back long before the scalar load.
; expect: /functions/7/advice/0/kind "scalar-load"
; expect: /functions/7/advice/0/estimated_gain 38
	.type scalar,@function
scalar:
	s_load_dword s4, s[0:1], 0x0
	ds_read_b32 v1, v0
	ds_write_b32 v0, v5
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; As global loads, the two would finish in order.
; expect: /functions/8/advice/0/kind "flat-access"
; expect: /functions/8/advice/0/estimated_gain 102
	.type flat,@function
flat:
	flat_load_dword v1, v[4:5]
	flat_store_dword v[6:7], v8
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_endpgm

; The read is of other LDS.
; expect: /functions/9/advice/0/kind "lds-dma-alias"
; expect: /functions/9/advice/0/estimated_gain 403
	.type dma,@function
dma:
	s_mov_b32 m0, 0
	v_mov_b32_e32 v2, 0x400
	buffer_load_dword v0, s[0:3], 0 offen lds
	s_waitcnt vmcnt(0)
	ds_read_b32 v1, v2
	s_endpgm

; DPP needs two wait states after a write of its source. They cost time only if no other wave fills them.
; expect: /functions/10/advice []
; run: explain --costs --target gfx900 --lds 65536 --workgroup 64
; expect: /functions/10/advice/0/kind "fill-nop"
; expect: /functions/10/advice/0/estimated_gain 4
	.type nop,@function
nop:
	v_mov_b32_e32 v1, 0
	s_nop 1
	v_mov_b32_dpp v2, v1 row_shr:1
	v_mul_f32_e32 v9, v9, v9
	s_endpgm
