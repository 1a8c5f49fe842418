// Programs include this by habit. The driver API (cuLaunchKernel and so on) is not supported.
#pragma once
#include "cuda_runtime.h"

#define CUDA_VERSION 13000
