.macro allocate name, count
    .set \name, next_vgpr
    .set next_vgpr, next_vgpr + \count
.endm

next_vgpr = 1
allocate address, 3
allocate tile, 12
allocate sum, 2
.equ base, 1 << 1 + 0
