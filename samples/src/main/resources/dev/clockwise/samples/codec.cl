kernel void toYuv(global const uchar4* rgb, global float* luma, global uchar2* chroma) {
    size_t i = get_global_id(0);
    float4 pixel = convert_float4(rgb[i]);
    float y = 0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z;
    luma[i] = y;
    chroma[i] = convert_uchar2_sat_rte((float2)(0.564f * (pixel.z - y), 0.713f * (pixel.x - y)) + 128);
}

// One coefficient of an 8 x 8 block for each work-item. basis[8 * u + x] is the u-th cosine at x.
kernel void dct(global const float* luma, constant float* basis, global float* out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    global const float* block = luma + (y & ~7) * width + (x & ~7);
    float8 across = vload8(x & 7, basis);
    float8 sums = 0;
    for (int row = 0; row < 8; row++) sums += basis[8 * (y & 7) + row] * across * vload8(0, block + row * width);
    out[y * width + x] = dot(sums.lo + sums.hi, (float4)(1));
}
