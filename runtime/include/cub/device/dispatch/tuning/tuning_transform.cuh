// From version 2.8, CUB's transform copies in bulk on an H100, which the simulator cannot. This makes
// it choose the way that it has for older compilers.
#pragma once

#include <cub/config.cuh>
#include <cub/util_device.cuh>

#include <cuda/std/bit>

#pragma push_macro("_CCCL_CUDACC_AT_LEAST")
#undef _CCCL_CUDACC_AT_LEAST
#define _CCCL_CUDACC_AT_LEAST(...) 0
#include_next <cub/device/dispatch/tuning/tuning_transform.cuh>
#pragma pop_macro("_CCCL_CUDACC_AT_LEAST")
