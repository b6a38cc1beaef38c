// The simulator has no floats of 8 bits. CUB includes this file, and then does without them.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
