// These describe the simulated GPU. Each attribute has its number, its member and its value, which
// is 0 where it depends on the GPU that was chosen. Members that CUDA 13 has dropped are still here.
#pragma once

#include <stddef.h>

#define __SS_ATTRIBUTES(X) \
    X(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock, 1024) \
    X(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0], 1024) \
    X(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1], 1024) \
    X(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2], 64) \
    X(cudaDevAttrMaxGridDimX, 5, maxGridSize[0], 2147483647) \
    X(cudaDevAttrMaxGridDimY, 6, maxGridSize[1], 65535) \
    X(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2], 65535) \
    X(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock, 49152) \
    X(cudaDevAttrTotalConstantMemory, 9, totalConstMem, 65536) \
    X(cudaDevAttrWarpSize, 10, warpSize, 32) \
    X(cudaDevAttrMaxPitch, 11, memPitch, 2147483647) \
    X(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock, 65536) \
    X(cudaDevAttrClockRate, 13, clockRate, 0) \
    X(cudaDevAttrTextureAlignment, 14, textureAlignment, 512) \
    X(cudaDevAttrGpuOverlap, 15, deviceOverlap, 1) \
    X(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount, 0) \
    X(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled, 0) \
    X(cudaDevAttrIntegrated, 18, integrated, 0) \
    X(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory, 1) \
    X(cudaDevAttrComputeMode, 20, computeMode, 0) \
    X(cudaDevAttrConcurrentKernels, 31, concurrentKernels, 1) \
    X(cudaDevAttrEccEnabled, 32, ECCEnabled, 1) \
    X(cudaDevAttrPciBusId, 33, pciBusID, 1) \
    X(cudaDevAttrPciDeviceId, 34, pciDeviceID, 0) \
    X(cudaDevAttrTccDriver, 35, tccDriver, 0) \
    X(cudaDevAttrMemoryClockRate, 36, memoryClockRate, 0) \
    X(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth, 0) \
    X(cudaDevAttrL2CacheSize, 38, l2CacheSize, 0) \
    X(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor, 2048) \
    X(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount, 3) \
    X(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing, 1) \
    X(cudaDevAttrPciDomainId, 50, pciDomainID, 0) \
    X(cudaDevAttrComputeCapabilityMajor, 75, major, 9) \
    X(cudaDevAttrComputeCapabilityMinor, 76, minor, 0) \
    X(cudaDevAttrStreamPrioritiesSupported, 78, streamPrioritiesSupported, 1) \
    X(cudaDevAttrGlobalL1CacheSupported, 79, globalL1CacheSupported, 1) \
    X(cudaDevAttrLocalL1CacheSupported, 80, localL1CacheSupported, 1) \
    X(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor, 233472) \
    X(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor, 65536) \
    X(cudaDevAttrManagedMemory, 83, managedMemory, 1) \
    X(cudaDevAttrIsMultiGpuBoard, 84, isMultiGpuBoard, 0) \
    X(cudaDevAttrHostNativeAtomicSupported, 86, hostNativeAtomicSupported, 0) \
    X(cudaDevAttrSingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio, 2) \
    X(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess, 0) \
    X(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess, 1) \
    X(cudaDevAttrComputePreemptionSupported, 90, computePreemptionSupported, 1) \
    X(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem, 1) \
    X(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch, 1) \
    X(cudaDevAttrCooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch, 0) \
    X(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin, 232448) \
    X(cudaDevAttrHostRegisterSupported, 99, hostRegisterSupported, 1) \
    X(cudaDevAttrDirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost, 0) \
    X(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor, 32) \
    X(cudaDevAttrMaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize, 0) \
    X(cudaDevAttrMaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize, 0) \
    X(cudaDevAttrReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock, 1024) \
    X(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported, 1)

#define __SS_ATTRIBUTE(name, number, member, value) name = number,
typedef enum cudaDeviceAttr { __SS_ATTRIBUTES(__SS_ATTRIBUTE) } cudaDeviceAttr;

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    size_t totalGlobalMem, sharedMemPerBlock, totalConstMem, memPitch, textureAlignment;
    size_t sharedMemPerMultiprocessor, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
    int maxThreadsDim[3], maxGridSize[3];
    int maxThreadsPerBlock, warpSize, regsPerBlock;
    int clockRate, deviceOverlap, multiProcessorCount;
    int kernelExecTimeoutEnabled, integrated, canMapHostMemory;
    int computeMode, concurrentKernels, ECCEnabled;
    int pciBusID, pciDeviceID, tccDriver;
    int memoryClockRate, memoryBusWidth, l2CacheSize;
    int maxThreadsPerMultiProcessor, asyncEngineCount, unifiedAddressing;
    int pciDomainID, major, minor;
    int streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported;
    int regsPerMultiprocessor, managedMemory, isMultiGpuBoard;
    int hostNativeAtomicSupported, singleToDoublePrecisionPerfRatio, pageableMemoryAccess;
    int concurrentManagedAccess, computePreemptionSupported, canUseHostPointerForRegisteredMem;
    int cooperativeLaunch, cooperativeMultiDeviceLaunch, hostRegisterSupported;
    int directManagedMemAccessFromHost, maxBlocksPerMultiProcessor, persistingL2CacheMaxSize;
    int accessPolicyMaxWindowSize, memoryPoolsSupported;
    // The simulator has no textures, so these are 0.
    size_t texturePitchAlignment, surfaceAlignment;
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
} cudaDeviceProp;
