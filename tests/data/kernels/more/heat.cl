//@ param width = 100 in 16..8192
//@ param height = 60 in 16..8192
//@ in before: float[width * height]
//@ inout after: float[width * height]
//@ run wide: heat<<<((width + 31) / 32, (height + 3) / 4), (32, 4)>>>(before, after, width, height)
//@ run narrow: heat<<<((width + 3) / 4, (height + 31) / 32), (4, 32)>>>(before, after, width, height)

kernel void heat(global const float* before, global float* after, int width, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int at = y * width + x;
    after[at] = before[at - 1] + before[at + 1] + before[at - width] + before[at + width] - 4 * before[at];
}
