// 64x64 tiled SGEMM that fetches the next tile while it multiplies the current one.
#define LID __builtin_amdgcn_workitem_id_x()
#define WG __builtin_amdgcn_workgroup_id_x()
#define WGY __builtin_amdgcn_workgroup_id_y()
#define SYNC() do { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); \
                    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); } while (0)
#define UNROLL _Pragma("unroll")
typedef float fx4 __attribute__((ext_vector_type(4)));

kernel void gemm_double_buffer(global const fx4 *restrict A, global const fx4 *restrict B, global fx4 *restrict C,
                               uint K, uint ld, float alpha, float beta) {
  local fx4 sa[2][16][16], sb[2][16][16];
  uint x = LID & 15, y = LID >> 4;
  A += y * ld + WGY * 16 + x; B += y * ld + WG * 16 + x;
  fx4 acc[4] = {0, 0, 0, 0};
  sa[0][y][x] = *A; sb[0][y][x] = *B;
  SYNC();
  for (uint k = 0, cur = 0; k < K; k += 16, cur ^= 1) {
    fx4 na = 0, nb = 0;
    bool more = k + 16 < K;
    if (more) { A += 16 * ld; B += 16 * ld; na = *A; nb = *B; }
    UNROLL for (int j = 0; j < 16; j++) {
      fx4 a = sa[cur][j][y], b = sb[cur][j][x];
      UNROLL for (int r = 0; r < 4; r++) acc[r] += a[r] * b;
    }
    if (more) { sa[cur ^ 1][y][x] = na; sb[cur ^ 1][y][x] = nb; }
    SYNC();
  }
  UNROLL for (int r = 0; r < 4; r++) {
    global fx4 *c = C + (WGY * 64 + y * 4 + r) * ld + WG * 16 + x;
    *c = beta != 0 ? alpha * acc[r] + beta * *c : alpha * acc[r];
  }
}
