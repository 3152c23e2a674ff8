# Hand-written assembly in the styles that real kernels use. tests/oracle/inputs.py holds what it
# expands to against the assembler's own expansion.
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.include "registers.inc"

.macro load_tile first:req, count=2, flags:vararg
    .set i, 0
    .rept \count
        global_load_dwordx4 v[\first+4*i : \first+4*i+3], v[address], s[base:base+1] offset:16*i \flags
        i = i + 1
    .endr
.endm

.macro .wait_for vm, lgkm=-1
    .if \lgkm < 0
        S_WAITCNT vmcnt(\vm)
        .exitm
    .elseif \vm == 0 && \lgkm == 0
        s_waitcnt 0
    .else
        s_waitcnt vmcnt(\vm) & lgkmcnt(\lgkm)
    .endif
.endm

.macro count_down from
    .ifgt \from
        s_nop \from
        count_down (\from - 1)
    .endif
.endm

.macro spin register
.Lspin_\@:
    s_sub_u32 \register, \register, 1
    s_cbranch_scc0 .Lspin_\@
.endm

.macro binary name, type
    v_\name\()_\type v[sum], v[tile], -|v[tile + 1]|
.endm

.text
.globl tiles
.type tiles,@function
tiles:
    s_load_dwordx2 s[base:base+1], s[4:5], 0    // the kernel's argument
    v_lshlrev_b32 v[address], 4, v0
    .wait_for 0 0
1:  load_tile tile, 2, glc slc
    load_tile count = 1, first = tile + 8
    .wait_for 3 - 1                             /* one argument, though it has
                                                   spaces in it */
    .irp name, add, mul
        binary \name f32
    .endr
    .wait_for 1, 0
    .irpc n, 012
        v_add_f32 v[sum], v[sum], v[tile + 4 + \n] row_shr:1+\n
    .endr
    .ifdef UNROLL
        count_down UNROLL
    .else
        count_down 2
    .endif
    .ifc gfx9,gfx9
        .if .amdgcn.gfx_generation_number == 9 && .amdgcn.gfx_generation_stepping == 10
            spin s8
            spin s9
        .endif
    .endif
.altmacro
.macro move to, from
    v_mov_b32 v\to, from
.endm
    .long 0xbf8c0f70                            ; s_waitcnt vmcnt(0)
    move %sum + 1, <1 + 2>
.noaltmacro
    s_cbranch_vccz 2
    v_mov_b32 v[sum], 0x12345
    s_cbranch_scc1 1b
    s_endpgm
