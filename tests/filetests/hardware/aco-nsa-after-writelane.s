BB0:
	v_writelane_b32 v1, s0, 0                                   ; d7610001 00010000
	;+ gfx1010/safe: s_nop 0 ; aco.nsa-after-writelane
	image_sample v0, [v3, v5], s[8:15], s[16:19] dmask:0x1 dim:SQ_RSRC_IMG_2D ; f080010a 00820003 00000005
	v_writelane_b32 v1, s0, 0                                   ; d7610001 00010000
	v_mov_b32_e32 v31, 0                                        ; 7e3e0280
	;! aco.nsa-after-writelane
	image_sample v2, [v3, v5], s[8:15], s[16:19] dmask:0x1 dim:SQ_RSRC_IMG_2D ; f080010a 00820203 00000005
	s_endpgm                                                    ; bf810000
; Only ACO asks for this, so it applies to listings in the form that Mesa prints.
; run gfx1010/safe: --target gfx1010 --policy safe
