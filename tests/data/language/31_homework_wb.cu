//@ param n = 500 in 1..4096
//@ in in1: float[n]
//@ in in2: float[n]
//@ out result: float[n]
//@ run vecAdd: vecAdd<<<(n + 255) / 256, 256>>>(in1, in2, result, n)
//@ expect result = in1[i] + in2[i]
#include "wb.h"
#define wbCheck(stmt) do { cudaError_t err = stmt; if (err != cudaSuccess) { \
    wbLog(ERROR, "Failed to run stmt ", #stmt); return -1; } } while (0)
__global__ void vecAdd(float* in1, float* in2, float* out, int len) {
    //@@ Insert code to implement vector addition here
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len) out[i] = in1[i] + in2[i];
}
static float* load(wbArg_t args, int which, int* length) { return (float*)wbImport(wbArg_getInputFile(args, which), length); }
int main(int argc, char** argv) {
    wbArg_t args = wbArg_read(argc, argv);
    int len;
    float *d1, *d2, *dOut;
    wbTime_start(Generic, "Importing data and creating memory on host");
    float *h1 = load(args, 0, &len), *h2 = load(args, 1, &len), *hOut = (float*)malloc(len * sizeof(float));
    wbTime_stop(Generic, "Importing data and creating memory on host");
    wbLog(TRACE, "The input length is ", len);
    //@@ Allocate GPU memory here
    size_t bytes = len * sizeof(float);
    wbCheck(cudaMalloc((void**)&d1, bytes));
    wbCheck(cudaMalloc((void**)&d2, bytes));
    wbCheck(cudaMalloc((void**)&dOut, bytes));
    wbCheck(cudaMemcpy(d1, h1, bytes, cudaMemcpyHostToDevice));
    wbCheck(cudaMemcpy(d2, h2, bytes, cudaMemcpyHostToDevice));
    vecAdd<<<ceil(len / 256.0), 256>>>(d1, d2, dOut, len);
    wbCheck(cudaMemcpy(hOut, dOut, bytes, cudaMemcpyDeviceToHost));
    wbSolution(args, hOut, len);
    cudaFree(d1); cudaFree(d2); cudaFree(dOut);
    free(h1); free(h2); free(hOut);
    return 0;
}
