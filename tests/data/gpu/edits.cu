// Each kernel has one edit, which -DEDITED=1 makes. The comment before it names the one finding that
// the edit must give, or "none".
#include "prelude.h"
#if EDITED
#define EDIT(before, after) after
#else
#define EDIT(before, after) before
#endif
#define KERNEL extern "C" __global__ void
#define X threadIdx.x
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// uncoalesced
KERNEL by_chunks(float *out, const float *in, int count) {
    for (int step = 0; step < count; step++)
        out[EDIT(step * 256 + X, X * count + step)] = in[step];
}

struct Body {
    float mass, x, y, z, speed;
};
// uncoalesced
KERNEL from_structs(float *out, const float *masses, const Body *bodies) {
    out[INDEX] = 2 * EDIT(masses[INDEX], bodies[INDEX].mass);
}

// uncoalesced
KERNEL wider_stride(float *out, const float *in) { out[INDEX] = in[INDEX * EDIT(2, 16)]; }

// none
KERNEL backwards(float *out, const float *in, int last) { out[X] = in[EDIT(X, last - X + 1)]; }

// none
KERNEL gathered(float *out, const float *in, const int *from) { out[X] = in[EDIT(X, from[X])]; }

// none
KERNEL first_lane_writes(float *out, int row) {
    if (X % 32 == 0)
        out[EDIT(X, X * row)] = 1;
}

// bank-conflicts-up
KERNEL even_words(float *out) {
    __shared__ float tile[1024];
    tile[X * EDIT(3, 4)] = out[X];
    __syncthreads();
    out[X] = tile[X];
}

// none
KERNEL odd_words(float *out) {
    __shared__ float tile[2048];
    tile[X * EDIT(1, 5)] = out[X];
    __syncthreads();
    out[X] = tile[EDIT(X, X / 8)];
}

// barrier-lost
KERNEL halving(float *values) {
    __shared__ float sums[256];
    sums[X] = values[X];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half; half /= 2) {
        if (X < half)
            sums[X] += sums[X + half];
        EDIT(__syncthreads(), );
    }
    values[X] = sums[0];
}

// barrier-lost
KERNEL overwritten_early(float *values, int rounds) {
    __shared__ float tile[256];
    float value = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        tile[X] = values[round * 256 + X];
        __syncthreads();
        value += tile[255 - X];
        EDIT(__syncthreads(), );
    }
    values[X] = value;
}

// barrier-lost
KERNEL warp_is_too_few(float *values) {
    __shared__ float tile[256];
    tile[X] = values[X];
    EDIT(__syncthreads(), __nvvm_bar_warp_sync(~0u));
    values[X] = tile[255 - X];
}

// none
KERNEL warp_is_enough(float *values) {
    __shared__ float tile[256];
    tile[X] = values[X];
    EDIT(__syncthreads(), __nvvm_bar_warp_sync(~0u));
    values[X] = tile[X ^ 1];
}

// none
KERNEL own_element(float *values) {
    __shared__ volatile float tile[256];
    tile[X] = values[X];
    EDIT(__syncthreads(), );
    values[X] = tile[X] + 1;
}

// barrier-divergent
KERNEL leaves_early(float *values, unsigned count) {
    __shared__ float tile[256];
    if (EDIT(blockIdx.x, INDEX) >= count)
        return;
    tile[X] = values[INDEX];
    __syncthreads();
    values[INDEX] = tile[255 - X];
}

// divergence-up
KERNEL every_third(float *values) {
    if (EDIT(true, INDEX % 3 == 0))
        values[INDEX] += 1;
}

// none
KERNEL every_other_warp(float *values) {
    if (EDIT(blockIdx.x, X / 32) & 1)
        values[INDEX] += 1;
}

// none
KERNEL checks_bounds(float *values, unsigned count) {
    if (EDIT(true, INDEX < count))
        values[INDEX] += 1;
}

// double-precision-new
KERNEL third(float *values) { values[X] = values[X] * EDIT(0.3f, 0.3) + 1; }

// none
KERNEL meant_double(double *values) { values[X] = EDIT(values[X], values[X] * values[X] + 3) * 0.3; }

// atomics-new
KERNEL counts(int *bins, const int *keys) { EDIT(bins[keys[X]]++, ATOMIC_ADD(&bins[keys[X]], 1)); }

// none
KERNEL counts_twice(int *bins, const int *keys) { ATOMIC_ADD(&bins[keys[X]], EDIT(1, 2)); }

// local-memory-new
KERNEL looks_up(float *values, int which) {
    float row[6];
    for (int i = 0; i < 6; i++)
        row[i] = values[i * 256 + X] + i;
    values[X] = row[EDIT(2, which)];
}

// read-only-lost
KERNEL may_alias(float *EDIT(__restrict__, ) out, const float *EDIT(__restrict__, ) in) {
    out[X] = in[X];
    out[X + 256] = in[X + 1];
}

// none
KERNEL cannot_alias(float *EDIT(, __restrict__) out, const float *EDIT(, __restrict__) in) {
    out[X] = in[X] + 1;
}

struct alignas(EDIT(16, 4)) Loose {
    float a, b, c, d;
};
// vector-access-lost
KERNEL less_aligned(float *out, const Loose *in) {
    const Loose four = in[X];
    out[X] = four.a + four.b * four.c - four.d;
}

struct alignas(EDIT(4, 16)) Tight {
    float a, b, c, d;
};
// none
KERNEL more_aligned(float *out, const Tight *in) {
    const Tight four = in[X];
    out[X] = four.a + four.b * four.c - four.d;
}

// occupancy-down
KERNEL large_tile(float *values, const int *from) {
    __shared__ float tile[EDIT(512, 10000)];
    tile[X] = values[X];
    __syncthreads();
    values[X] = tile[from[X]];
}

// none
KERNEL larger_tile(float *values, const int *from) {
    __shared__ float tile[EDIT(512, 2048)];
    tile[X] = values[X];
    __syncthreads();
    values[X] = tile[from[X]];
}
