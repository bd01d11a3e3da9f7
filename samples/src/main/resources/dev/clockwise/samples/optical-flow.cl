kernel void halve(global const float* in, int inWidth, global float* out) {
    int x = get_global_id(0), y = get_global_id(1);
    global const float* corner = in + 2 * y * inWidth + 2 * x;
    out[y * get_global_size(0) + x] = 0.25f * (corner[0] + corner[1] + corner[inWidth] + corner[inWidth + 1]);
}

// Lucas-Kanade flow for one level of a pyramid. The work-items share the pixels, however few they are.
kernel void track(read_only image2d_t before, read_only image2d_t after, sampler_t linear,
                  global const float2* coarse, global float2* flow, int width, int height, int coarseWidth,
                  int coarseHeight, int radius, int iterations, float leastDeterminant, char hasCoarse) {
    for (int pixel = get_global_id(0); pixel < width * height; pixel += get_global_size(0)) {
        int x = pixel % width, y = pixel / width;
        float2 shift = 0;
        if (hasCoarse) shift = 2 * coarse[min(y / 2, coarseHeight - 1) * coarseWidth + min(x / 2, coarseWidth - 1)];
        for (int i = 0; i < iterations; i++) {
            float xx = 0, xy = 0, yy = 0;
            float2 error = 0;
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    float2 at = (float2)(x + dx + 0.5f, y + dy + 0.5f), right = (float2)(1, 0), down = (float2)(0, 1);
                    float gx = 0.5f * (read_imagef(before, linear, at + right).x - read_imagef(before, linear, at - right).x);
                    float gy = 0.5f * (read_imagef(before, linear, at + down).x - read_imagef(before, linear, at - down).x);
                    xx += gx * gx;
                    xy += gx * gy;
                    yy += gy * gy;
                    error += (read_imagef(before, linear, at).x - read_imagef(after, linear, at + shift).x) * (float2)(gx, gy);
                }
            }
            float determinant = xx * yy - xy * xy;
            if (determinant > leastDeterminant)
                shift += (float2)(yy * error.x - xy * error.y, xx * error.y - xy * error.x) / determinant;
        }
        flow[pixel] = shift;
    }
}
