// Transposes tile after tile through LDS. The barrier before a tile is overwritten is missing.
#define SYNC() do { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); \
                    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); } while (0)

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void transpose_tiles(global const float *in, global float *out, uint tiles) {
  local float tile[16][16];
  uint t = __builtin_amdgcn_workitem_id_x(), row = t / 16, column = t % 16;
  _Pragma("nounroll") for (uint i = 0; i < tiles; i++) {
    tile[row][column] = in[256 * i + t];
    SYNC();
    out[256 * i + t] = tile[column][row];
  }
}
