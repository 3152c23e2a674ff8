// The loop reads a value loaded before it and only stores, so the wait goes before the loop.
#define GID (__builtin_amdgcn_workgroup_id_x() * 256u + __builtin_amdgcn_workitem_id_x())

kernel void ramp(global const float *restrict step, global float *restrict out, uint rows, uint pitch) {
  float delta = step[GID], value = 0;
  uint row = 0;
  _Pragma("nounroll") do {
    value += delta;
    out[row * pitch + GID] = value;
  } while (++row < rows);
}
