// Right answer: none
// Records of 12 bytes are copied whole, with unset padding that is never used.
//@ param n = 256 in 1..4096
//@ in a: int[n]
//@ scratch recs: int[n * 3]
//@ out b: int[n]
//@ expect b = a[i] + 3
//@ run main: pack<<<(n + 63) / 64, 64>>>(a, recs, n); unpack<<<(n + 63) / 64, 64>>>(recs, b, n)

struct Record { char tag; int value; short extra; };
__global__ void pack(const int *a, Record *recs, int n) {
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i >= n) return;
    Record r;
    r.tag = 1; r.value = a[i]; r.extra = 2;
    recs[i] = r;
}
__global__ void unpack(const Record *recs, int *b, int n) {
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i >= n) return;
    Record r = recs[i];
    b[i] = r.tag + r.value + r.extra;
}
