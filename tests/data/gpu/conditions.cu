// Conditions that differ between threads, and conditions that do not.
#include "prelude.h"
#define KERNEL extern "C" __global__ void
typedef volatile int *Out;

KERNEL on_indexes(Out out, int limit) {
    if (threadIdx.x < limit)
        out[0] = 1;
    if (blockIdx.x < limit)
        out[1] = 1;
    if (blockDim.y > gridDim.x)
        out[2] = 1;
    if (threadIdx.y == 3)
        out[3] = 1;
}

KERNEL on_loads(Out out, const int *in) {
    if (in[blockIdx.x])
        out[0] = 1;
    if (in[threadIdx.x])
        out[1] = 1;
    if (ATOMIC_ADD((int *)out + 9, 1))
        out[2] = 1;
}

KERNEL after_a_join(Out out, const int *in) {
    int chosen = in[0];
    if (threadIdx.x & 4)
        chosen = out[1];
    out[5] = 0;
    if (chosen > 7)
        out[2] = 1;
}

KERNEL after_a_loop(Out out, int limit) {
    int count = 0;
#pragma unroll 1
    while (out[threadIdx.x])
        count++;
    if (count > limit)
        out[1] = 1;
}

KERNEL in_a_loop(Out out, int rounds) {
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        if (round & 2)
            out[0] = round;
        if ((round + threadIdx.x) & 2)
            out[1] = round;
    }
}

KERNEL after_a_vote(Out out, const int *in) {
    if (__nvvm_vote_any_sync(~0u, in[threadIdx.x]))
        out[0] = 1;
    if (__nvvm_shfl_sync_bfly_i32(~0u, in[threadIdx.x], 1, 31))
        out[1] = 1;
}
