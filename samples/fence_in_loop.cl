// A stencil in LDS, correct as written. The barrier at the top of the loop has nothing to wait for
// on the first trip, so LLVM 22 drops its wait, and the writes of later trips go unfenced.
#define SYNC()                                               \
  do {                                                       \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");   \
    __builtin_amdgcn_s_barrier();                            \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");   \
  } while (0)

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void diffuse(global float *field, uint steps) {
  local float cells[2][256];
  uint at = __builtin_amdgcn_workitem_id_x();
  float own = field[at];
  cells[0][at] = own;
  SYNC();
#pragma nounroll
  for (uint step = 0; step < steps; step++) {
    SYNC();
    own = 0.5f * (own + cells[step & 1][(at + 64) & 255]);
    cells[~step & 1][at] = own;
  }
  field[at] = own;
}
