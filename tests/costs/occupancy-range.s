; With no size stated a workgroup has 1 to 1024 threads. Two of 14 waves leave no room for a third.
; run: occupancy --target gfx900
; expect: /kernels/0/waves_per_simd {"min": 7, "max": 10}
; expect: /kernels/0/limited_by "hardware"
; expect: /kernels/0/waves_per_eu {"min": 4, "max": 10}
;
; Four workgroups fit in LDS, of one wave each at the least and four at the most.
; run: occupancy --target gfx900 --lds 16384 --workgroup-size 1,256
; expect: /kernels/0/waves_per_simd {"min": 1, "max": 4}
; expect: /kernels/0/limited_by "lds"
; expect: /kernels/0/limits/2 {"limit": "lds", "waves": 4, "most_for_next_wave": 13107}
; expect: /kernels/0/most_lds/1 {"waves": 2, "bytes": 32768}
;
; Workgroups of two waves run out of barriers.
; run: occupancy --target gfx900 --workgroup-size 128
; expect: /kernels/0/waves_per_simd {"min": 8, "max": 8}
; expect: /kernels/0/limited_by "workgroup-size"
;
; LDS keeps to four workgroups, and four of eight waves fill the unit.
; run: occupancy --target gfx1100 --features +cumode --lds 16384 --workgroup-size 192,640
; expect: /kernels/0/waves_per_simd/max 16
;
; run: occupancy --target gfx900 --lds 65537 --workgroup-size 1024
; expect: /kernels/0/waves_per_simd {"min": 1, "max": 1}
; run: occupancy --target gfx900 --workgroup-size 256,64
; expect: /kernels/0/workgroup_size {"min": 1, "max": 1024}
; run: occupancy --target gfx900 --workgroup-size 64,2048
; expect: /kernels/0/workgroup_size {"min": 1, "max": 1024}
;
; run: occupancy --target gfx900 --vgprs 65
; expect: /kernels/0/waves_per_simd {"min": 3, "max": 3}
; expect: /kernels/0/limits/2 {"limit": "vgprs", "waves": 3, "most_for_next_wave": 64}
; run: occupancy --target gfx900 --sgprs 96
; expect: /kernels/0/limits/3 {"limit": "sgprs", "waves": 8, "most_for_next_wave": 88}
;
; AGPRs have a file of their own on gfx908, and follow the VGPRs in one file on gfx90a.
; run: occupancy --target gfx908 --vgprs 62 --agprs 66
; expect: /kernels/0/limited_by "agprs"
; run: occupancy --target gfx90a --vgprs 62 --agprs 66
; expect: /kernels/0/waves_per_simd/max 3
; run: occupancy --target gfx90a --vgprs 4294967295 --agprs 4294967295 --lds 4294967295
; expect: /kernels/0/waves_per_simd/max 1
kernel:
	s_endpgm
