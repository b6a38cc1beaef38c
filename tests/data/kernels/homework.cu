#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define BLOCK 32
#define CHECK(call) { cudaError_t e = call; if (e != cudaSuccess) { printf("error %s\n", cudaGetErrorString(e)); exit(1); } }

// Homework 3: matrix multiplication
__global__ void matMul(const float* A, const float* B, float* C, int N)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < N && col < N) {
        float sum = 0.0f;
        for (int k = 0; k < N; k++)
            sum += A[row * N + k] * B[k * N + col];
        C[row * N + col] = sum;
    }
}

int main()
{
    int N = 1024;
    size_t bytes = N * N * sizeof(float);
    float *hA = (float*)malloc(bytes), *hB = (float*)malloc(bytes), *hC = (float*)malloc(bytes);
    for (int i = 0; i < N * N; i++) { hA[i] = rand() % 10; hB[i] = rand() % 10; }
    float *dA, *dB, *dC;
    CHECK(cudaMalloc(&dA, bytes)); CHECK(cudaMalloc(&dB, bytes)); CHECK(cudaMalloc(&dC, bytes));
    cudaMemcpy(dA, hA, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, hB, bytes, cudaMemcpyHostToDevice);
    dim3 block(BLOCK, BLOCK / 4);
    dim3 grid(N / block.x, N / block.y);
    matMul<<<grid, block>>>(dA, dB, dC, N);
    cudaMemcpy(hC, dC, bytes, cudaMemcpyDeviceToHost);
    printf("C[0] = %f\n", hC[0]);
    return 0;
}
