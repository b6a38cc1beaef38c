// Right answer: none
// The skipped prefix is four floats long, so the float4 loads stay aligned.
//@ param n = 1024 in 4..16384
//@ in a: float[4 * n + 4]
//@ out b: float[n]
//@ run main: sum4<<<(n + 127) / 128, 128>>>(a, b, n)

__global__ void sum4(const float *__restrict__ a, float *b, int n) {
    const float4 *body = reinterpret_cast<const float4 *>(a + 4);
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float4 v = body[i];
        b[i] = (v.x + v.y) + (v.z + v.w);
    }
}
