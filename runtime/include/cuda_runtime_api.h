// These are the functions of CUDA's runtime API that the simulator has.
#pragma once

// Programs test for this name.
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"

// A file that was compiled with NVIDIA's header has another struct, so it must not link.
#define cudaGetDeviceProperties cudaGetSimulatedDeviceProperties

__SS_API const char* cudaGetErrorName(cudaError_t error);
__SS_API const char* cudaGetErrorString(cudaError_t error);

// Devices and errors.
__SS_API cudaError_t cudaGetLastError(void);
__SS_API cudaError_t cudaPeekAtLastError(void);
__SS_API cudaError_t cudaGetDeviceCount(int* count);
__SS_API cudaError_t cudaGetDevice(int* device);
__SS_API cudaError_t cudaSetDevice(int device);
__SS_API cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
__SS_API cudaError_t cudaSetDeviceFlags(unsigned flags);
__SS_API cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
__SS_API cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
__SS_API cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
__SS_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
__SS_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
__SS_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
__SS_API cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
__SS_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache choice);
__SS_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig choice);
__SS_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* choice);
__SS_API cudaError_t cudaDriverGetVersion(int* version);
__SS_API cudaError_t cudaRuntimeGetVersion(int* version);
__SS_API cudaError_t cudaDeviceSynchronize(void);
__SS_API cudaError_t cudaDeviceReset(void);
__SS_API cudaError_t cudaProfilerStart(void);
__SS_API cudaError_t cudaProfilerStop(void);

// Allocations.
__SS_API cudaError_t cudaMalloc(void** pointer, size_t bytes);
__SS_API cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream);
__SS_API cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
__SS_API cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent);
__SS_API cudaError_t cudaMallocManaged(void** pointer, size_t bytes,
    unsigned flags __SS_DEFAULT(cudaMemAttachGlobal));
__SS_API cudaError_t cudaMallocHost(void** pointer, size_t bytes);
__SS_API cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);
__SS_API cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags);
__SS_API cudaError_t cudaHostUnregister(void* pointer);
__SS_API cudaError_t cudaHostGetDevicePointer(void** onDevice, void* pointer, unsigned flags);
__SS_API cudaError_t cudaFree(void* pointer);
__SS_API cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
__SS_API cudaError_t cudaFreeHost(void* pointer);
__SS_API cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
__SS_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes,
    const void* pointer);
__SS_API cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
    cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
    int device);
__SS_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer,
    size_t bytes __SS_DEFAULT(0), unsigned flags __SS_DEFAULT(cudaMemAttachSingle));
__SS_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
__SS_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
    void* value);
__SS_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* rights,
    size_t count);
__SS_API cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
__SS_API cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);

// Copies.
__SS_API cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
__SS_API cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
    cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch,
    size_t width, size_t height, cudaMemcpyKind kind);
__SS_API cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
    size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy);
__SS_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy,
    cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice,
    size_t bytes);
__SS_API cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
    size_t bytes, cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes,
    size_t offset __SS_DEFAULT(0), cudaMemcpyKind kind __SS_DEFAULT(cudaMemcpyHostToDevice));
__SS_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
    size_t offset, cudaMemcpyKind kind, cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes,
    size_t offset __SS_DEFAULT(0), cudaMemcpyKind kind __SS_DEFAULT(cudaMemcpyDeviceToHost));
__SS_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes,
    size_t offset, cudaMemcpyKind kind, cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemset(void* to, int value, size_t bytes);
__SS_API cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
    cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height);
__SS_API cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width,
    size_t height, cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent);
__SS_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
    cudaStream_t stream __SS_DEFAULT(0));

// Streams and events.
__SS_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
__SS_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
__SS_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags,
    int priority);
__SS_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
__SS_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
__SS_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
__SS_API cudaError_t cudaStreamQuery(cudaStream_t stream);
__SS_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
    unsigned flags __SS_DEFAULT(0));
__SS_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function,
    void* data, unsigned flags);
__SS_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
__SS_API cudaError_t cudaEventCreate(cudaEvent_t* event);
__SS_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
__SS_API cudaError_t cudaEventDestroy(cudaEvent_t event);
__SS_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __SS_DEFAULT(0));
__SS_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
__SS_API cudaError_t cudaEventQuery(cudaEvent_t event);
__SS_API cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);

// Graphs.
__SS_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
__SS_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
__SS_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
__SS_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
__SS_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
    const cudaGraphNode_t* before, size_t count, const cudaKernelNodeParams* launch);
__SS_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
    const cudaGraphNode_t* before, size_t count, cudaGraph_t child);
__SS_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
__SS_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
    unsigned long long flags __SS_DEFAULT(0));
__SS_API cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t stream);
__SS_API cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream);
__SS_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready);
__SS_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);

// Launches.
__SS_API cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
    size_t sharedBytes, cudaStream_t stream);
__SS_API cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
    void** arguments, size_t sharedBytes, cudaStream_t stream);
__SS_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
__SS_API cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute,
    int value);
__SS_API cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache choice);
__SS_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
    int threads, size_t sharedBytes);
#ifdef __cplusplus
// Clang calls this for <<<...>>>.
__SS_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, void* stream = 0);
#endif

#ifdef __CUDA__
// Thrust and CUB name these in code for launches from a kernel, which they then leave out.
__device__ void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned, cudaStream_t);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
// These let two kernels overlap. Here one has ended before the next begins.
__SS_DEVICE void cudaGridDependencySynchronize(void) {}
__SS_DEVICE void cudaTriggerProgrammaticLaunchCompletion(void) {}
#endif

// Older courses still use these names.
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
