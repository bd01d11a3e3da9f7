#ifndef SHIFT
#define SHIFT 0
#endif

typedef float real;
typedef struct { float3 position; real mass; struct { short id; } tag; } Body;
typedef struct { char sign; ulong count; } Settings;

kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void saxpy4(float a, global const float4* x, global float4* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void nearly(float a, global float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)] + 1e-5f;
    if (a > 2) x[5] = 7;
}

kernel void tiled(int width, global float* out, local float* tile) {
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * width + get_global_id(0)] = tile[0];
}

// Writes out of bounds, which the command reports, unless every argument is what the test gave.
kernel void expect(Settings s, int3 v, global const Body* bodies, constant uint* table, global int* out) {
    Body b = bodies[get_global_id(0)];
    bool right = s.sign == -3 && s.count == ULONG_MAX && all(v == (int3)(1, 2, 3)) && b.mass == 2.5f
        && b.position.z >= 0 && b.position.z < 1 && b.tag.id >= 5 && b.tag.id <= 6 && table[1] == 77;
    out[right ? 0 : -1] = 1000;
}

// A run that starts from what the last one left changes nothing, and takes no time.
kernel void once(volatile global int* count) {
    while (count[0] < 2000000) count[0]++;
}

kernel void invert(read_only image2d_t in, write_only image2d_t out, sampler_t s) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, 255 - read_imageui(in, s, at));
}

kernel void shifted(global int* p) {
    p[get_global_id(0) + SHIFT] = 0;
}
