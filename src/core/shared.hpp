#pragma once

/// Marks a function that both the CPU and the GPU call.
#ifdef __CUDACC__
#define GRAINTOUCH_SHARED __host__ __device__
#else
#define GRAINTOUCH_SHARED
#endif
