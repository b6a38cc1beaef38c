#ifndef CHECK_H
#define CHECK_H
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(call)                                                    \
    do {                                                               \
        cudaError_t e_ = (call);                                       \
        if (e_ != cudaSuccess) {                                       \
            fprintf(stderr, "%s:%d: %s failed: %s\n", __FILE__,        \
                    __LINE__, #call, cudaGetErrorString(e_));          \
            exit(EXIT_FAILURE);                                        \
        }                                                              \
    } while (0)
#endif
