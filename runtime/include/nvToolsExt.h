// This is the older name of that header.
#pragma once

#include "nvtx3/nvToolsExt.h"
