// Programs include this for things that another of our headers has.
#pragma once

#include "cuda_runtime_api.h"
