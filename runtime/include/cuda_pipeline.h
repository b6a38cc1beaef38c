// Of CUDA's pipelines, only the primitive functions are provided.
#pragma once

#include "cuda_pipeline_primitives.h"
