// Of the driver API there is only this header, which many programs include and do not use.
#pragma once

#include "cuda_runtime_api.h"
