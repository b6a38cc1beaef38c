//@ param n = 1024 in 256..2^24
//@ in in: float[4 * n]
//@ inout out: float[4 * n]
//@ run triples: triples<<<n / 128, 128>>>(in, out)
//@ run members: members<<<n / 128, 128>>>(in, out)
//@ run copied: copied<<<n / 128, 128>>>(in, out)

// Structs and vectors. The variants give different results.
__global__ void triples(const float3* in, float3* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float3 p = in[i];
    out[i] = make_float3(p.z, p.y, p.x);
}

__global__ void members(const float4* in, float4* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = in[i].x + in[i].y + in[i].z + in[i].w;
    out[i].x = sum;
    out[i].y = 2 * sum;
    out[i].z = 3 * sum;
    out[i].w = 4 * sum;
}

struct Pair {
    float mass, charge;
};

__global__ void copied(const Pair* in, Pair* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
