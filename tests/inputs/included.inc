.macro twice
  s_nop 1
  s_nop 1
.endm
.rept 2
  s_nop 2
.endr
  twice
