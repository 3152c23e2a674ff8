; A load that nothing reads, whose register is put to other use long after.
; run gfx942/safe: --target gfx942:xnack- --policy safe

	.type abandoned,@function
abandoned:
	global_load_dword v1, v0, s[0:1]
	global_load_dword v2, v0, s[0:1]
	global_load_dword v3, v0, s[0:1]
	global_load_dword v4, v0, s[0:1]
	global_load_dword v5, v0, s[0:1]
	global_load_dword v6, v0, s[0:1]
	global_load_dword v7, v0, s[0:1]
	global_load_dword v8, v0, s[0:1]
	global_load_dword v9, v0, s[0:1]
	global_load_dword v10, v0, s[0:1]
	global_load_dword v11, v0, s[0:1]
	global_load_dword v12, v0, s[0:1]
	global_load_dword v13, v0, s[0:1]
	global_load_dword v14, v0, s[0:1]
	global_load_dword v15, v0, s[0:1]
	global_load_dword v16, v0, s[0:1]
	global_load_dword v17, v0, s[0:1]
	;+ gfx942/safe: s_waitcnt vmcnt(16) ; vmem.unread-load-overwritten
	v_mov_b32 v1, 0
	s_endpgm
