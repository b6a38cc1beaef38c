//@ in in: double[512]
//@ inout out: double[512]
//@ run next: doubles<<<1, 256>>>(in, out, 1, 1)
//@ run apart: doubles<<<1, 256>>>(in, out, 2, 1)
//@ run column: doubles<<<1, 256>>>(in, out, 16, 1)
//@ run same: doubles<<<1, 256>>>(in, out, 0, 1)
//@ run pairs: doubles<<<1, 256>>>(in, out, 1, 2)
//@ run halves: doubles<<<1, 256>>>(in, out, 1, 16)
//@ run nextWide: vectors<<<1, 256>>>(in, out, 1, 1)
//@ run apartWide: vectors<<<1, 256>>>(in, out, 2, 1)
//@ run columnWide: vectors<<<1, 256>>>(in, out, 16, 1)
//@ run sameWide: vectors<<<1, 256>>>(in, out, 0, 1)
//@ run pairsWide: vectors<<<1, 256>>>(in, out, 1, 2)
//@ run halvesWide: vectors<<<1, 256>>>(in, out, 1, 16)

// Local memory that is read 8 and 16 bytes at a time. The variants give different results.
__global__ void doubles(const double* in, double* out, int gap, int sharers) {
    __shared__ double stage[256];
    stage[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = stage[threadIdx.x / sharers * gap % 256];
}

__global__ void vectors(const double2* in, double2* out, int gap, int sharers) {
    __shared__ double2 stage[256];
    stage[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = stage[threadIdx.x / sharers * gap % 256];
}
