// This is what every CUDA kernel file sees without including anything, as it would under nvcc.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 12000
#define CUDA_VERSION 12000

#include "host_defines.h"

// The standard library declares its own maths after ours, so that it leaves the device to us.
#include "math_functions.h"

#include "device_library.h"

#include "device_atomic_functions.h"
#include "device_functions.h"
#include "device_warp_functions.h"
#include "driver_types.h"
#include "math_constants.h"
#include "math_intrinsics.h"
#include "thread_indices.h"
#include "vector_types.h"
