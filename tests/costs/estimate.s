; On gfx900 an instruction issues in 4 cycles and a load takes 500. The wait follows the load and
; one other instruction, so it stalls for 492 cycles and then issues: 496 of a trip's 512.
; run: explain --costs --target gfx900 --trips 10
; expect: /functions/0/stalls/0/estimated_cycles 4960
; expect: /functions/0/stalls/0/cause_line 21
; expect: /functions/0/stalls/1/text "s_nop 2"
; expect: /functions/0/stalls/1/estimated_cycles 12
; expect: /functions/0/loops/0/estimated_cycles_per_trip 512
; expect: /functions/0/estimated_cycles 5136
; run: explain --costs --target gfx900 --trips 10,.Lloop=1000
; expect: /functions/0/stalls/0/estimated_cycles 496000
; run: explain --costs --target gfx900 --trips 20=1
; expect: /functions/0/stalls/0/estimated_cycles 496
; run: explain --costs --target gfx900
; expect: /functions/0/loops/0/trips_source "assumed"
; run: explain --target gfx1030 --trips 1
; expect: /waits/1/estimated_cycles 399
kernel:
	s_nop 2
.Lloop:
	global_load_dword v1, v0, s[0:1]
	s_cmp_eq_u32 s2, 0
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_cbranch_scc1 .Lloop
	s_endpgm
