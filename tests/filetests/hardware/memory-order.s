; Waits that no register needs: they order this wave's accesses for other waves.
; run gfx90a/safe: --target gfx90a --policy safe

	.type before_a_barrier,@function
before_a_barrier:
	ds_write_b32 v1, v0
	s_waitcnt lgkmcnt(0)
	;= gfx90a/safe: barrier.lds-write-pending
	s_barrier
	s_endpgm

	.type before_a_flag_is_set,@function
before_a_flag_is_set:
	global_store_dword v[2:3], v0, off
	s_waitcnt vmcnt(0)
	global_atomic_add v[4:5], v1, off
	s_endpgm
