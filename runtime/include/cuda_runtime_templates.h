// These are the runtime API's forms for C++, which take a pointer or a kernel of any type.
#pragma once

#include "cuda_runtime_api.h"

#define __SS_FOR_ANY template <class _Type> static inline cudaError_t

__SS_FOR_ANY cudaMalloc(_Type** pointer, size_t bytes) { return cudaMalloc((void**)pointer, bytes); }
__SS_FOR_ANY cudaMallocAsync(_Type** pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void**)pointer, bytes, stream);
}
__SS_FOR_ANY cudaMallocPitch(_Type** pointer, size_t* pitch, size_t width, size_t height) {
    return cudaMallocPitch((void**)pointer, pitch, width, height);
}
__SS_FOR_ANY cudaMallocManaged(_Type** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)pointer, bytes, flags);
}
__SS_FOR_ANY cudaMallocHost(_Type** pointer, size_t bytes, unsigned flags = 0) {
    return cudaHostAlloc((void**)pointer, bytes, flags);
}
__SS_FOR_ANY cudaHostAlloc(_Type** pointer, size_t bytes, unsigned flags) {
    return cudaHostAlloc((void**)pointer, bytes, flags);
}
__SS_FOR_ANY cudaHostGetDevicePointer(_Type** onDevice, void* pointer, unsigned flags) {
    return cudaHostGetDevicePointer((void**)onDevice, pointer, flags);
}

__SS_FOR_ANY cudaGetSymbolAddress(void** pointer, const _Type& symbol) {
    return cudaGetSymbolAddress(pointer, (const void*)&symbol);
}
__SS_FOR_ANY cudaGetSymbolSize(size_t* bytes, const _Type& symbol) {
    return cudaGetSymbolSize(bytes, (const void*)&symbol);
}
__SS_FOR_ANY cudaMemcpyToSymbol(const _Type& symbol, const void* from, size_t bytes,
    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}
__SS_FOR_ANY cudaMemcpyToSymbolAsync(const _Type& symbol, const void* from, size_t bytes,
    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}
__SS_FOR_ANY cudaMemcpyFromSymbol(void* to, const _Type& symbol, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}
__SS_FOR_ANY cudaMemcpyFromSymbolAsync(void* to, const _Type& symbol, size_t bytes,
    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}

// CUDA 13 names a place where earlier versions have a device's number.
static inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes,
    cudaMemLocation place, unsigned, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(
        pointer, bytes, place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId, stream);
}
static inline cudaError_t cudaMemAdvise(
    const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation place) {
    return cudaMemAdvise(
        pointer, bytes, advice, place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId);
}
static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}
static inline cudaError_t cudaGraphInstantiate(
    cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long flags = 0) {
    return cudaGraphInstantiateWithFlags(ready, graph, flags);
}
static inline cudaError_t cudaGraphInstantiate(
    cudaGraphExec_t* ready, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
    return cudaGraphInstantiateWithFlags(ready, graph, 0);
}

__SS_FOR_ANY cudaLaunchKernel(_Type* kernel, dim3 grid, dim3 block, void** arguments,
    size_t sharedBytes = 0, cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}
__SS_FOR_ANY cudaLaunchCooperativeKernel(_Type* kernel, dim3 grid, dim3 block, void** arguments,
    size_t sharedBytes = 0, cudaStream_t stream = 0) {
    return cudaLaunchCooperativeKernel(
        (const void*)kernel, grid, block, arguments, sharedBytes, stream);
}
__SS_FOR_ANY cudaFuncGetAttributes(cudaFuncAttributes* attributes, _Type* kernel) {
    return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
__SS_FOR_ANY cudaFuncSetAttribute(_Type* kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
__SS_FOR_ANY cudaFuncSetCacheConfig(_Type* kernel, cudaFuncCache choice) {
    return cudaFuncSetCacheConfig((const void*)kernel, choice);
}
__SS_FOR_ANY cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, _Type kernel, int threads, size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, (const void*)kernel, threads, sharedBytes);
}
__SS_FOR_ANY cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, _Type kernel, int threads, size_t sharedBytes, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, sharedBytes);
}

// This finds the largest block that keeps the most threads on a multiprocessor.
template <class _Bytes, class _Type>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int* grid, int* block, _Type kernel, _Bytes sharedBytesFor, int mostThreads = 0) {
    int units = 0, most = 0;
    cudaError_t error = cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
    *grid = *block = 0;
    for (int threads = mostThreads > 0 && mostThreads < 1024 ? mostThreads : 1024;
         threads > 0 && error == cudaSuccess; threads = (threads - 1) / 32 * 32) {
        int blocks = 0;
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, kernel, threads, sharedBytesFor(threads));
        if (blocks * threads > most)
            most = blocks * threads, *grid = blocks * units, *block = threads;
    }
    return error;
}
__SS_FOR_ANY cudaOccupancyMaxPotentialBlockSize(
    int* grid, int* block, _Type kernel, size_t sharedBytes = 0, int mostThreads = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        grid, block, kernel, [=](int) { return sharedBytes; }, mostThreads);
}
