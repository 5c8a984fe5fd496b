// What clang needs to compile kernels without CUDA's headers.
#ifdef __NVCC__
#define ATOMIC_ADD atomicAdd
#define __nvvm_bar_warp_sync __syncwarp
#else
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define ATOMIC_ADD(address, amount) __atomic_fetch_add(address, amount, __ATOMIC_RELAXED)
#endif
