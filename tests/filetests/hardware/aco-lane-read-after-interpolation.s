BB0:
	v_interp_p1_f32 v0, v1, attr0.x                             ; c8000001
	;+ gfx600/safe: s_nop 0 ; aco.lane-read-after-interpolation
	v_readfirstlane_b32 s0, v0                                  ; 7e000500
	v_interp_p1_f32 v0, v1, attr0.x                             ; c8000001
	v_mov_b32_e32 v31, 0                                        ; 7e3e0280
	;! aco.lane-read-after-interpolation
	v_readfirstlane_b32 s0, v0                                  ; 7e000500
	s_endpgm                                                    ; bf810000
; Only ACO asks for this, so it applies to listings in the form that Mesa prints.
; run gfx600/safe: --target gfx600 --policy safe
; run gfx700/safe: --target gfx700 --policy safe
