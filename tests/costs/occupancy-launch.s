; Neither kernel declares its LDS. The JSON beside this file describes the first one's launch.
; run: occupancy --target gfx942
; expect: /kernels/0/upper_bound false
; expect: /kernels/0/waves_per_simd {"min": 2, "max": 2}
; expect: /kernels/1/upper_bound true
; expect: /kernels/2/upper_bound false
; run: occupancy --target gfx942 --lds 16384
; expect: /kernels/0/waves_per_simd {"min": 4, "max": 4}
; expect: /kernels/1/upper_bound false
	.type described,@function
described:
	ds_write_b32 v0, v1
	s_endpgm
	.type undescribed,@function
undescribed:
	ds_write_b32 v0, v1
	s_endpgm
	.type only_permutes,@function
only_permutes:
	ds_bpermute_b32 v2, v0, v1
	s_endpgm
