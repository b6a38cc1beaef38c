// Each group of 8 lanes transposes 8 particles x 8 fields in registers with three xor-shuffle rounds, so every store fills whole sectors.
//@ param n = 2^21 in 1..2^25
//@ in fields: float[8 * n]
//@ out records: float[n * 8]
//@ run mine: pack<<<(n + 127) / 128, 128>>>(fields, records, n)

__global__ void pack(const float* __restrict__ fields, float* __restrict__ records, int n) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    int sub = threadIdx.x & 7;
    float v[8];
#pragma unroll
    for (int f = 0; f < 8; ++f) v[f] = p < n ? fields[f * n + p] : 0.0f;
#pragma unroll
    for (int bit = 1; bit < 8; bit *= 2) {
        bool upper = sub & bit;
#pragma unroll
        for (int r = 0; r < 8; ++r) {
            if (r & bit) continue;
            float got = __shfl_xor_sync(0xffffffffu, upper ? v[r] : v[r | bit], bit);
            if (upper) v[r] = got;
            else v[r | bit] = got;
        }
    }
    // v[r] is now field `sub` of the group's particle r.
    int first = p - sub;
#pragma unroll
    for (int r = 0; r < 8; ++r)
        if (first + r < n) records[(first + r) * 8 + sub] = v[r];
}
