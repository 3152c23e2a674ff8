; What reaches a matrix instruction late, although LLVM 22 does not wait for it.
; run gfx942/safe: --target gfx942 --policy safe
; run gfx942/llvm22: --target gfx942 --policy llvm22

	.type dot,@function
dot:
	v_dot4c_i32_i8 v4, v0, v1
	;+ gfx942/safe: s_nop 2 ; errata.dot-result-into-matrix
	v_mfma_f32_16x16x4_f32 a[0:3], v4, v5, a[0:3]
	s_endpgm

	.type dot_just_not,@function
dot_just_not:
	v_dot4c_i32_i8 v4, v0, v1
	s_mov_b32 s0, 0
	s_mov_b32 s1, 0
	s_mov_b32 s2, 0
	;! errata.dot-result-into-matrix
	v_mfma_f32_16x16x4_f32 a[0:3], v4, v5, a[0:3]
	s_endpgm

	.type other_opcode,@function
other_opcode:
	v_mfma_f32_16x16x16_bf16 v[0:3], v[4:5], v[6:7], v[0:3]
	;+ gfx942/safe: s_nop 4 ; errata.accumulator-changes-opcode
	v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[0:3]
	s_endpgm

	.type other_opcode_just_not,@function
other_opcode_just_not:
	v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[0:3]
	;! errata.accumulator-changes-opcode
	v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[0:3]
	s_endpgm
