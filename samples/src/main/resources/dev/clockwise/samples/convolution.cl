// Three ways to convolve an image that is padded by FILTER_WIDTH - 1 pixels.

kernel void convolve(global const float* in, constant float* filter, global float* out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float sum = 0;
    for (int row = 0; row < FILTER_WIDTH; row++)
        for (int column = 0; column < FILTER_WIDTH; column++)
            sum += filter[row * FILTER_WIDTH + column] * in[(y + row) * (width + FILTER_WIDTH - 1) + x + column];
    out[y * width + x] = sum;
}

// Four neighbouring pixels for each work-item.
kernel void convolve4(global const float* in, constant float* filter, global float4* out) {
    int x = get_global_id(0), y = get_global_id(1), quads = get_global_size(0);
    float4 sum = 0;
    for (int row = 0; row < FILTER_WIDTH; row++)
        for (int column = 0; column < FILTER_WIDTH; column++)
            sum += filter[row * FILTER_WIDTH + column] * vload4(x, in + (y + row) * (4 * quads + FILTER_WIDTH - 1) + column);
    out[y * quads + x] = sum;
}

// Each group first copies its pixels to local memory.
kernel void convolveTiled(global const float* in, constant float* filter, global float* out, local float* tile) {
    int width = get_global_size(0), side = get_local_size(0), span = side + FILTER_WIDTH - 1;
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * side, top = get_group_id(1) * side;
    for (int i = y * side + x; i < span * span; i += side * side)
        tile[i] = in[(top + i / span) * (width + FILTER_WIDTH - 1) + left + i % span];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int row = 0; row < FILTER_WIDTH; row++)
        for (int column = 0; column < FILTER_WIDTH; column++)
            sum += filter[row * FILTER_WIDTH + column] * tile[(y + row) * span + x + column];
    out[(top + y) * width + left + x] = sum;
}
