// Right answer: out-of-bounds
// The row is clamped to h and not h - 1, so the bottom row reads past the image.
//@ param w = 40 in 8..128
//@ param h = 24 in 8..128
//@ in img: unsigned char[w * h]
//@ out box: int[w * h]
//@ run main: box3<<<((w + 7) / 8, (h + 7) / 8), (8, 8)>>>(img, box, w, h)

int pixel(__global const uchar *img, int x, int y, int w, int h) {
    return img[clamp(y, 0, h) * w + clamp(x, 0, w - 1)];
}
__kernel void box3(__global const uchar *img, __global int *box, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    if (x >= w || y >= h) return;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) sum += pixel(img, x + dx, y + dy, w, h);
    box[y * w + x] = sum;
}
