// Prefix sum: DPP shifts inside rows of 16 lanes, LDS between rows, a carry between chunks.
#define LID __builtin_amdgcn_workitem_id_x()
#define WG __builtin_amdgcn_workgroup_id_x()
#define SYNC() do { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); \
                    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); } while (0)
typedef int ix2 __attribute__((ext_vector_type(2)));

static int row_scan(int v) {
  v += __builtin_amdgcn_update_dpp(0, v, 0x111, 15, 15, false);
  v += __builtin_amdgcn_update_dpp(0, v, 0x112, 15, 15, false);
  v += __builtin_amdgcn_update_dpp(0, v, 0x114, 15, 15, false);
  return v + __builtin_amdgcn_update_dpp(0, v, 0x118, 15, 15, false);
}
kernel void scan_dpp(global const ix2 *in, global ix2 *out, global int *totals, uint chunks) {
  local int rows[16];
  uint t = LID;
  int carry = 0;
  for (uint c = 0; c < chunks; c++) {
    uint i = (WG * chunks + c) * 256 + t;
    ix2 v = in[i];
    int s = row_scan(v.x + v.y);
    if ((t & 15) == 15) rows[t >> 4] = s;
    SYNC();
    if (t < 16) rows[t] = row_scan(rows[t]);
    SYNC();
    s += carry + (t >= 16 ? rows[(t >> 4) - 1] : 0);
    out[i] = (ix2)(s - v.y, s);
    carry += rows[15];
    SYNC();
  }
  int mirrored = __builtin_amdgcn_mov_dpp(carry ^ (int)t, 0x140, 15, 15, true);
#if defined(__GFX8__) || defined(__GFX9__)
  mirrored += __builtin_amdgcn_update_dpp(0, mirrored, 0x142, 10, 15, false);
  mirrored += __builtin_amdgcn_update_dpp(0, mirrored, 0x143, 12, 15, false);
#else
  mirrored += __builtin_amdgcn_mov_dpp8((uint)mirrored, 0x53977);
#endif
  if (t == 63) { totals[2 * WG] = carry; totals[2 * WG + 1] = mirrored; }
}
