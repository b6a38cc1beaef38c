// This is what every CUDA file sees without including anything, as it would under nvcc.
#pragma once

// Programs test for this name.
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

#ifdef __CUDA__

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

// Newer versions of Thrust and CUB would otherwise expect floats of 8 bits, and all of NVTX.
#define _CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVTX

// The standard library declares its own maths after ours, so that it leaves the device to us.
#include "math_functions.h"

#include "device_library.h"

#include "device_atomic_functions.h"
#include "device_functions.h"
#include "device_warp_functions.h"
#include "math_constants.h"
#include "math_intrinsics.h"
#include "thread_indices.h"
#ifdef STRIDESCOPE_PROGRAM
#include "texture_types.h"
#endif

#endif

#include "cuda_runtime_api.h"
#ifdef __cplusplus
#include "cuda_runtime_templates.h"
#endif
