kernel void dot(global const float *a, global const float *b, global float *out, int n, int bias) {
    float sum = 0;
    for (int i = 0; i < n; i++) {
        if (bias) sum += out[0];
        sum += a[i] * b[i];
    }
    out[0] = sum;
}
