// A group of GROUP_X x GROUP_Y work-items computes a tile of c = a * b. Each work-item has ROWS rows of one column,
// and the group steps through a and b in slabs that are DEPTH deep.
#define TILE_ROWS (GROUP_Y * ROWS)

kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))
void multiply(int n, global const float* a, global const float* b, global float* c) {
    local float slabA[TILE_ROWS][DEPTH];
    local float slabB[DEPTH][GROUP_X];
    int x = get_local_id(0), y = get_local_id(1), id = y * GROUP_X + x;
    int left = get_group_id(0) * GROUP_X, top = get_group_id(1) * TILE_ROWS;
    float sums[ROWS];
    for (int r = 0; r < ROWS; r++) sums[r] = 0;

    for (int start = 0; start < n; start += DEPTH) {
        for (int i = id; i < TILE_ROWS * DEPTH; i += GROUP_X * GROUP_Y)
            slabA[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
        for (int i = id; i < DEPTH * GROUP_X; i += GROUP_X * GROUP_Y)
            slabB[i / GROUP_X][i % GROUP_X] = b[(start + i / GROUP_X) * n + left + i % GROUP_X];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++)
            for (int r = 0; r < ROWS; r++) sums[r] += slabA[y * ROWS + r][k] * slabB[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < ROWS; r++) c[(top + y * ROWS + r) * n + left + x] = sums[r];
}
