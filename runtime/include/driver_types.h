// These are the types and the constants of the runtime API.
#pragma once

// Programs test for this name.
#define __DRIVER_TYPES_H__

#include "cuda_errors.h"
#include "device_properties.h"
#include "vector_types.h"

#include <limits.h>

#define CUDART_VERSION 12000
#define CUDA_VERSION 12000

#define __SS_ENUM(Name, ...) typedef enum Name { __VA_ARGS__ } Name;
#define __SS_STRUCT(Name, ...) typedef struct Name { __VA_ARGS__ } Name;

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

enum { cudaStreamDefault, cudaStreamNonBlocking };
enum { cudaEventDefault, cudaEventBlockingSync, cudaEventDisableTiming };
enum { cudaEventRecordDefault, cudaEventWaitDefault = 0, cudaOccupancyDefault = 0 };
enum { cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostAllocWriteCombined = 4 };
enum { cudaHostRegisterDefault, cudaHostRegisterPortable, cudaHostRegisterMapped, cudaHostRegisterReadOnly = 8 };
enum { cudaMemAttachGlobal = 1, cudaMemAttachHost, cudaMemAttachSingle = 4 };
enum {
    cudaDeviceScheduleAuto, cudaDeviceScheduleSpin, cudaDeviceScheduleYield,
    cudaDeviceScheduleBlockingSync = 4, cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8
};

__SS_ENUM(cudaMemcpyKind, cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice, cudaMemcpyDefault)
__SS_ENUM(cudaMemoryType, cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice,
    cudaMemoryTypeManaged)
__SS_ENUM(cudaMemoryAdvise, cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy)
__SS_ENUM(cudaMemLocationType, cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice,
    cudaMemLocationTypeHost)
__SS_ENUM(cudaMemPoolAttr, cudaMemPoolAttrReleaseThreshold = 4)
__SS_ENUM(cudaMemAccessFlags, cudaMemAccessFlagsProtReadWrite = 3)
__SS_ENUM(cudaComputeMode, cudaComputeModeDefault, cudaComputeModeExclusive,
    cudaComputeModeProhibited, cudaComputeModeExclusiveProcess)
__SS_ENUM(cudaLimit, cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize,
    cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount,
    cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize)
__SS_ENUM(cudaFuncCache, cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual)
__SS_ENUM(cudaSharedMemConfig, cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte)
__SS_ENUM(cudaSharedCarveout, cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1,
    cudaSharedmemCarveoutMaxShared = 100)
__SS_ENUM(cudaFuncAttribute, cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout)
__SS_ENUM(cudaStreamCaptureMode, cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed)
__SS_ENUM(cudaStreamCaptureStatus, cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive,
    cudaStreamCaptureStatusInvalidated)
__SS_ENUM(cudaDataType_t, CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF = 14)
typedef cudaDataType_t cudaDataType;

__SS_STRUCT(cudaMemLocation, cudaMemLocationType type; int id;)
__SS_STRUCT(cudaMemAccessDesc, cudaMemLocation location; cudaMemAccessFlags flags;)
__SS_STRUCT(cudaPointerAttributes, cudaMemoryType type; int device; void *devicePointer, *hostPointer;)
__SS_STRUCT(cudaFuncAttributes, size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;)
__SS_STRUCT(cudaExtent, size_t width, height, depth;)
__SS_STRUCT(cudaPos, size_t x, y, z;)
__SS_STRUCT(cudaPitchedPtr, void* ptr; size_t pitch, xsize, ysize;)
__SS_STRUCT(cudaMemcpy3DParms, void* srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr; void* dstArray;
    cudaPos dstPos; cudaPitchedPtr dstPtr; cudaExtent extent; cudaMemcpyKind kind;)
__SS_STRUCT(cudaKernelNodeParams, void* func; dim3 gridDim, blockDim; unsigned sharedMemBytes;
    void **kernelParams, **extra;)

__SS_MAKE(cudaExtent, (size_t width, size_t height, size_t depth), width, height, depth)
__SS_MAKE(cudaPos, (size_t x, size_t y, size_t z), x, y, z)
__SS_MAKE(cudaPitchedPtr, (void* start, size_t pitch, size_t x, size_t y), start, pitch, x, y)
