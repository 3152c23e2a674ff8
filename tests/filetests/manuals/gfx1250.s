; What runs alongside a WMMA or a write to MODE, beyond what LLVM 22 guards.
; run gfx1250/safe: --target gfx1250 --policy safe
; run gfx1250/llvm22: --target gfx1250 --policy llvm22

	.type trans,@function
trans:
	v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]
	v_mov_b32 v40, 0
	v_mov_b32 v41, 0
	v_mov_b32 v42, 0
	;+ gfx1250/safe: v_nop ; errata.wmma-alongside-trans-or-pair
	v_exp_f32 v30, v16
	s_endpgm

	.type trans_just_not,@function
trans_just_not:
	v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]
	v_mov_b32 v40, 0
	v_mov_b32 v41, 0
	v_mov_b32 v42, 0
	v_mov_b32 v43, 0
	;! errata.wmma-alongside-trans-or-pair
	v_exp_f32 v30, v16
	s_endpgm

	.type narrow,@function
narrow:
	v_wmma_f32_16x16x64_fp8_fp8 v[16:23], v[0:7], v[8:15], v[16:23]
	;+ gfx1250/safe: v_nop ; errata.wmma-alongside-trans-or-pair
	v_exp_f32 v30, v16
	s_endpgm

	.type narrow_just_not,@function
narrow_just_not:
	v_wmma_f32_16x16x64_fp8_fp8 v[16:23], v[0:7], v[8:15], v[16:23]
	v_mov_b32 v40, 0
	;! errata.wmma-alongside-trans-or-pair
	v_exp_f32 v30, v16
	s_endpgm

	.type pair,@function
pair:
	v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]
	v_mov_b32 v40, 0
	v_mov_b32 v41, 0
	v_mov_b32 v42, 0
	;+ gfx1250/safe: v_nop ; errata.wmma-alongside-trans-or-pair
	v_dual_mov_b32 v30, v44 :: v_dual_mov_b32 v1, v45
	s_endpgm

	.type pair_just_not,@function
pair_just_not:
	v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]
	v_mov_b32 v40, 0
	v_mov_b32 v41, 0
	v_mov_b32 v42, 0
	v_mov_b32 v43, 0
	;! errata.wmma-alongside-trans-or-pair
	v_dual_mov_b32 v30, v44 :: v_dual_mov_b32 v1, v45
	s_endpgm

	.type addend,@function
addend:
	v_wmma_bf16f32_16x16x32_bf16 v[32:35], v[8:15], v[16:23], v[24:31]
	v_mov_b32 v40, 0
	v_mov_b32 v41, 0
	v_mov_b32 v42, 0
	;+ gfx1250/safe: v_nop ; wmma.addend-overwritten
	v_mov_b32 v30, 0
	s_endpgm

	.type addend_just_not,@function
addend_just_not:
	v_wmma_bf16f32_16x16x32_bf16 v[32:35], v[8:15], v[16:23], v[24:31]
	v_mov_b32 v40, 0
	v_mov_b32 v41, 0
	v_mov_b32 v42, 0
	v_mov_b32 v43, 0
	;! wmma.addend-overwritten
	v_mov_b32 v30, 0
	s_endpgm

	.type banks,@function
banks:
	s_setreg_b32 hwreg(HW_REG_MODE, 4, 4), s0
	;+ gfx1250/safe: s_nop 0 ; errata.banks-after-mode-write
	s_set_vgpr_msb 0
	s_endpgm

	.type banks_just_not,@function
banks_just_not:
	s_setreg_b32 hwreg(HW_REG_MODE, 4, 4), s0
	s_mov_b32 s1, 0
	;! errata.banks-after-mode-write
	s_set_vgpr_msb 0
	s_endpgm
