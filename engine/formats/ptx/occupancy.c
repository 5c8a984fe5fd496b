/* occupancy.c: the limits of NVIDIA's multiprocessors, from the CUDA programming guide's table of
 * compute capabilities. */
#include "engine/formats/ptx/occupancy.h"

#include "engine/formats/common/fields.h"

enum { WARP = 32, REGISTERS = 65536, REGISTER_UNIT = 256, SCHEDULERS = 4, USUAL_BLOCK = 256 };

typedef struct {
    int capability; /* 86 for sm_86 */
    int warps, blocks, shared_kibibytes;
} Multiprocessor;

static const Multiprocessor multiprocessors[] = {
    {50, 64, 32, 64},   {52, 64, 32, 96},   {53, 64, 32, 64},   {60, 64, 32, 64},
    {61, 64, 32, 96},   {62, 64, 32, 64},   {70, 64, 32, 96},   {72, 64, 32, 96},
    {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
    {88, 48, 16, 100},  {89, 48, 24, 100},  {90, 64, 32, 228},  {100, 64, 32, 228},
    {101, 48, 24, 228}, {103, 64, 32, 228}, {110, 48, 24, 228}, {120, 48, 24, 100},
    {121, 48, 24, 100},
};

static int64_t round_up(int64_t number, int64_t unit) { return (number + unit - 1) / unit * unit; }

/* 0 if it is absent or absurd. */
static int64_t figure(const Metrics *metrics, const char *name) {
    int64_t value = 0;
    metrics_find(metrics, text_of(name), &value);
    return value > 0 && value <= INT32_MAX ? value : 0;
}

void occupancy_add_metric(Text architecture, Metrics *metrics) {
    int64_t capability = 0;
    number_after(architecture, "sm_", &capability);
    const Multiprocessor *limits = NULL;
    for (size_t i = 0; i < COUNT_OF(multiprocessors); i++)
        if (multiprocessors[i].capability == capability)
            limits = &multiprocessors[i];
    if (!limits)
        return;
    const int64_t threads = figure(metrics, BLOCK_THREADS_METRIC);
    const int64_t block_warps = round_up(threads ? threads : USUAL_BLOCK, WARP) / WARP;
    int64_t blocks = LESSER(limits->blocks, limits->warps / block_warps);
    const int64_t warp_registers = round_up(figure(metrics, "registers") * WARP, REGISTER_UNIT);
    if (warp_registers)
        blocks = LESSER(blocks, REGISTERS / warp_registers / SCHEDULERS * SCHEDULERS / block_warps);
    /* From sm_80 on, the system keeps 1 KiB of each block's shared memory for itself. */
    const int64_t shared = figure(metrics, "shared_bytes");
    const int64_t block_bytes =
        capability >= 80 ? round_up(shared + 1024, 128) : round_up(shared, 256);
    if (block_bytes)
        blocks = LESSER(blocks, limits->shared_kibibytes * 1024 / block_bytes);
    metrics_set(metrics, METRIC_OCCUPANCY, blocks * block_warps);
}
