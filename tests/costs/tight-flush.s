; The loop reads one of its own loads, so LLVM does not flush, and each trip waits for the previous
; trip's store. The estimate says that a flush pays.
; run: compare --target gfx900
; expect: /functions/0/policies/5/policy "tight"
; expect: /functions/0/policies/5/differences/0/instead ["s_waitcnt vmcnt(0)"]
; expect: /functions/0/policies/5/differences/1/instead []
; expect: /functions/0/policies/2/estimated_cycles 12406
; expect: /functions/0/policies/5/estimated_cycles 7282
; expect: /functions/0/policies/0/differences []
kernel:
	global_load_dword v1, v0, s[0:1]
.Lloop:
	s_waitcnt vmcnt(0)
	v_add_u32_e32 v3, v3, v1
	global_load_dword v2, v3, s[0:1]
	s_waitcnt vmcnt(0)
	global_store_dword v0, v2, s[2:3]
	s_cbranch_scc1 .Lloop
	s_endpgm
;
; run: explain --costs --target gfx900
; expect: /functions/0/advice/0/kind "first-trip"
; expect: /functions/0/advice/0/estimated_gain 5124
