// CUB names these in a header that all of its users include. Nothing defines the functions, so a
// program that really uses a texture is refused when it is linked.
#pragma once

#include "driver_types.h"

typedef unsigned long long cudaTextureObject_t;
enum { cudaResourceTypeLinear = 2, cudaReadModeElementType = 0 };

struct cudaChannelFormatDesc {};
struct cudaTextureDesc {
    int readMode;
};
struct cudaResourceDesc {
    int resType;
    struct {
        struct {
            void* devPtr;
            cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
    } res;
};

template <class _Type> cudaChannelFormatDesc cudaCreateChannelDesc() { return {}; }
template <class _Type> __device__ _Type tex1Dfetch(cudaTextureObject_t texture, int index);
__SS_API cudaError_t cudaCreateTextureObject(
    cudaTextureObject_t*, const cudaResourceDesc*, const cudaTextureDesc*, const void*);
__SS_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
