// y = a * x + y, two elements per work-item: four loads in flight, each waited for in its turn.
#define GID (__builtin_amdgcn_workgroup_id_x() * 256u + __builtin_amdgcn_workitem_id_x())

kernel void saxpy(global float *restrict y, global const float *restrict x, float a, uint half_size) {
  uint i = GID, j = i + half_size;
  float x0 = x[i], y0 = y[i];
  float x1 = x[j], y1 = y[j];
  y[i] = a * x0 + y0;
  y[j] = a * x1 + y1;
}
