; On gfx900 a load takes 350 cycles, and 50 more the first time. With its turn in the memory unit and
; its spread, that makes the wait last 372 cycles, and 421 on the first trip.
; run: explain --costs --target gfx900 --trips 10
; expect: /functions/0/stalls/0/estimated_cycles 3770
; expect: /functions/0/stalls/0/cause_line 21
; expect: /functions/0/stalls/1/text "s_nop 2"
; expect: /functions/0/stalls/1/estimated_cycles 12
; expect: /functions/0/loops/0/estimated_cycles_per_trip 408
; expect: /functions/0/estimated_cycles 4094
; run: explain --costs --target gfx900 --trips 10,.Lloop=1000
; expect: /functions/0/stalls/0/estimated_cycles 372050
; run: explain --costs --target gfx900 --trips 20=1
; expect: /functions/0/stalls/0/estimated_cycles 421
; run: explain --costs --target gfx900
; expect: /functions/0/loops/0/trips_source "assumed"
; run: explain --target gfx1030 --trips 1
; expect: /waits/1/estimated_cycles 406
kernel:
	s_nop 2
.Lloop:
	global_load_dword v1, v0, s[0:1]
	s_cmp_eq_u32 s2, 0
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v2, v2, v1
	s_cbranch_scc1 .Lloop
	s_endpgm
