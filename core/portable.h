#pragma once

/// Marks a function that both the C++ and the CUDA compiler build. These functions run once per point, so
/// they are always inlined: an engine's loop then sees plain arithmetic that it can unroll and vectorise.
#ifdef __CUDACC__
#define NEARGLOW_PORTABLE __host__ __device__ __forceinline__
#else
#define NEARGLOW_PORTABLE [[gnu::always_inline]] inline
#endif
