// Half-precision GEMM on 2x2 tiles of 32x32x8 MFMA, staged through LDS, with a bias and ReLU epilogue.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define LID __builtin_amdgcn_workitem_id_x()
#define WG __builtin_amdgcn_workgroup_id_x()
#define WGY __builtin_amdgcn_workgroup_id_y()
#define GID (__builtin_amdgcn_workgroup_id_x() * 256u + __builtin_amdgcn_workitem_id_x())
#define SYNC() do { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); \
                    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); } while (0)
#define UNROLL _Pragma("unroll")
typedef float fx16 __attribute__((ext_vector_type(16)));
typedef half hx8 __attribute__((ext_vector_type(8)));

kernel void mfma_gemm_f16(global const hx8 *restrict A, global const hx8 *restrict B, global float *restrict C,
                          global const float *restrict bias, uint steps, uint ld) {
  local hx8 sa[512], sb[512];
  uint t = LID, lane = t & 63;
  fx16 acc[4] = {0, 0, 0, 0};
  for (uint k = 0; k < steps; k++) {
    UNROLL for (int h = 0; h < 2; h++) {
      sa[t + 256 * h] = A[(WGY * steps + k) * 512 + t + 256 * h];
      sb[t + 256 * h] = B[(WG * steps + k) * 512 + t + 256 * h];
    }
    SYNC();
    UNROLL for (int j = 0; j < 2; j++)
      UNROLL for (int m = 0; m < 4; m++) {
        hx8 a = sa[(t >> 7) * 256 + j * 128 + (m >> 1) * 64 + lane], b = sb[(t >> 6 & 1) * 256 + j * 128 + (m & 1) * 64 + lane];
        acc[m] = __builtin_amdgcn_mfma_f32_32x32x8f16(a.lo, b.lo, acc[m], 0, 0, 0);
        acc[m] = __builtin_amdgcn_mfma_f32_32x32x8f16(a.hi, b.hi, acc[m], 0, 0, 0);
      }
    SYNC();
  }
  UNROLL for (int m = 0; m < 4; m++)
    UNROLL for (int r = 0; r < 16; r++) C[(m * 16 + r) * ld + GID] = __builtin_fmaxf(acc[m][r] + bias[m * 16 + r], 0);
}
