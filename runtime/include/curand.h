// These are the calls of cuRAND's host API that the simulator has.
#pragma once

// Programs test for this name.
#define CURAND_H_

#include "cuda_runtime.h"

__SS_ENUM(curandStatus, CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH = 100,
    CURAND_STATUS_NOT_INITIALIZED, CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR,
    CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
    CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED,
    CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_INTERNAL_ERROR = 999)
__SS_ENUM(curandRngType, CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161, CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SOBOL64 = 203)
__SS_ENUM(curandOrdering, CURAND_ORDERING_PSEUDO_DEFAULT = 101, CURAND_ORDERING_QUASI_DEFAULT = 201)
__SS_ENUM(curandDirectionVectorSet, CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
    CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103)
typedef curandOrdering curandOrdering_t;
typedef curandDirectionVectorSet curandDirectionVectorSet_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef curandStatus curandStatus_t;
typedef curandRngType curandRngType_t;
typedef struct curandGenerator_st* curandGenerator_t;

__SS_API curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type);
__SS_API curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator,
    curandRngType_t type);
__SS_API curandStatus_t curandDestroyGenerator(curandGenerator_t generator);
__SS_API curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream);
__SS_API curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
    unsigned long long seed);
__SS_API curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator,
    unsigned long long offset);
__SS_API curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator,
    curandOrdering_t order);
__SS_API curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
    unsigned dimensions);
__SS_API curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
    curandDirectionVectorSet_t set);
__SS_API curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
    curandDirectionVectorSet_t set);
__SS_API curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* into, size_t count);
__SS_API curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* into,
    size_t count);
__SS_API curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* into,
    size_t count);
__SS_API curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* into, size_t count,
    float mean, float deviation);
__SS_API curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* into,
    size_t count, double mean, double deviation);
