// Correlation fed by global_load_lds into two distinct LDS arrays: one fills while the other is read.
#define LID __builtin_amdgcn_workitem_id_x()
#define GID (__builtin_amdgcn_workgroup_id_x() * 256u + __builtin_amdgcn_workitem_id_x())
#define SYNC() do { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); \
                    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); } while (0)
#define UNROLL _Pragma("unroll")

kernel void lds_dma_global(global float *in, global const float *taps, global float *out, uint tiles) {
  local float ping[512], pong[512];
  uint t = LID, wave = __builtin_amdgcn_readfirstlane(t & ~63u);
  float sum = 0;
  UNROLL for (int h = 0; h < 2; h++) __builtin_amdgcn_global_load_lds(in + t + 256 * h, ping + wave + 256 * h, 4, 0, 0);
  for (uint k = 0; k < tiles; k += 2) {
    global float *p = in + (k + 1) * 512 + t;
    UNROLL for (int h = 0; h < 2; h++) __builtin_amdgcn_global_load_lds(p + 256 * h, pong + wave + 256 * h, 4, 0, 0);
    __builtin_amdgcn_sched_barrier(0);
    UNROLL for (int j = 0; j < 6; j++) sum += ping[(t ^ j) + 256 * (j & 1)] * taps[j];
    __builtin_amdgcn_sched_barrier(0);
    UNROLL for (int h = 0; h < 2; h++) __builtin_amdgcn_global_load_lds(p + 512 + 256 * h, ping + wave + 256 * h, 4, 0, 0);
    __builtin_amdgcn_sched_barrier(0);
    UNROLL for (int j = 0; j < 6; j++) sum += pong[(t ^ j) + 256 * (j & 1)] * taps[j + 6];
  }
  SYNC();
  out[GID] = sum + ping[511 - t];
}
