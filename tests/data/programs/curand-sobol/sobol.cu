// Sobol's sequences from the host's generator. A kernel must find the same numbers.
#include <cstdio>
#include <curand_kernel.h>

const int dimensions = 3000, each = 4, offset = 1000001;

__global__ void points(curandDirectionVectors32_t* directions, unsigned* out) {
    curandStateSobol32 state;
    curand_init(directions[threadIdx.x], offset, &state);
    skipahead(each, &state);
    out[threadIdx.x] = curand(&state);
}

template <class Value, class Generate> Value* show(curandRngType_t type, Generate generate) {
    static Value values[dimensions * each];
    curandGenerator_t generator;
    curandCreateGeneratorHost(&generator, type);
    curandSetQuasiRandomGeneratorDimensions(generator, dimensions);
    curandSetGeneratorOffset(generator, offset);
    for (int round = 0; round < 2; ++round) {
        generate(generator, values, dimensions * each);
        double all = 0;
        for (int i = 0; i < dimensions * each; ++i) all += (double)values[i] * (i % 17);
        printf("%a %a %a\n", (double)values[0], (double)values[dimensions * each - 1], all);
    }
    curandDestroyGenerator(generator);
    return values;
}

int main() {
    for (curandRngType_t type : {CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64}) {
        show<float>(type, curandGenerateUniform);
        show<double>(type, curandGenerateUniformDouble);
    }
    const unsigned* words = show<unsigned>(CURAND_RNG_QUASI_SOBOL32, curandGenerate);

    curandDirectionVectors32_t *directions, *onDevice;
    curandGetDirectionVectors32(&directions, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    unsigned* out;
    if (cudaMallocManaged(&out, 32 * sizeof *out) != cudaSuccess) return 1;
    cudaMalloc(&onDevice, 32 * sizeof *directions);
    cudaMemcpy(onDevice, directions, 32 * sizeof *directions, cudaMemcpyHostToDevice);
    points<<<1, 32>>>(onDevice, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 32; ++i) if (out[i] != words[i * each]) return 1;
    cudaFree(onDevice);
    cudaFree(out);
}
