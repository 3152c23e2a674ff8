#!/bin/sh
# Compiles the samples from their sources. Needs clang-22 and llvm-22.
set -eu
cd "$(dirname "$0")"

# source, kernel, target, output, further options for llc
compile() {
    source=$1 kernel=$2 target=$3 output=$4
    shift 4
    clang-22 -x cl -cl-std=CL2.0 -nogpulib -O2 -target amdgcn-amd-amdhsa -mcpu="$target" \
        -gline-tables-only -fdebug-compilation-dir=. -fno-ident -S -emit-llvm "$source" -o - |
        opt-22 -passes=internalize,globaldce -internalize-public-api-list="$kernel" |
        llc-22 -mcpu="$target" "$@" -o "$output"
}

compile saxpy.cl saxpy gfx900 saxpy.s
compile saxpy.cl saxpy gfx1200 saxpy.mir -stop-before=si-insert-waitcnts
compile loop_flush.cl ramp gfx906 loop_flush.s
compile gemm.cl gemm_double_buffer gfx1030 gemm.s
compile scan_dpp.cl scan_dpp gfx900 scan_dpp.s
compile mfma_gemm.cl mfma_gemm_f16 gfx942 mfma_gemm.s
compile lds_dma_race.cl lds_dma_global gfx942 lds_dma_race.s
compile lds_reuse.cl transpose_tiles gfx1100 lds_reuse.s
compile fence_in_loop.cl diffuse gfx942 fence_in_loop.s
