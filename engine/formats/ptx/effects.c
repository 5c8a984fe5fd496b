/* effects.c: which PTX instructions differ between threads by their nature, and which touch memory.
 */
#include "engine/formats/ptx/dialect.h"
#include "engine/formats/ptx/translator.h"

/* A kernel's parameters are the same for all threads, but not what a call returns. */
static bool loads_kernel_parameter(const PtxTranslator *translator) {
    return translator->is_kernel && !text_contains(translator->line->row->text, "retval");
}

Uniformity ptx_uniformity(const PtxTranslator *translator) {
    const Text opcode = line_opcode(translator->line), stem = field_before(opcode, ".");
    if (word_in(stem, "vote redux activemask bar barrier"))
        return UNIFORMITY_ALWAYS;
    if (word_in(stem, "atom call mma wmma wgmma ldmatrix movmatrix elect match mbarrier tcgen05 "
                      "multimem alloca shfl"))
        return UNIFORMITY_NEVER;
    if (!text_is(stem, "ld"))
        return UNIFORMITY_INHERITED;
    /* A generic address may be that of a thread's own memory. */
    const PtxAccess access = ptx_read_access(opcode);
    if (access.is_generic || text_is(access.space, "local"))
        return UNIFORMITY_NEVER;
    const bool is_own = text_is(access.space, "param") && !loads_kernel_parameter(translator);
    return is_own ? UNIFORMITY_NEVER : UNIFORMITY_INHERITED;
}

static bool has_part(Text opcode, const char *parts) {
    for (Text part; text_split(&opcode, '.', &part);)
        if (word_in(part, parts))
            return true;
    return false;
}

static GpuFacts access_facts(Text opcode, GpuOperation operation) {
    const PtxAccess access = ptx_read_access(opcode);
    if (text_is(access.space, "param"))
        return (GpuFacts){0};
    GpuFacts facts = {.operation = operation,
                      .width = (uint8_t)(access.lanes * ptx_type_bytes(access.type)),
                      .is_vector = access.lanes > 1};
    for (MemorySpace space = SPACE_GLOBAL; space < SPACE_COUNT && !access.is_generic; space++)
        if (text_equal(text_slice(text_of(memory_space_names[space]), 0, access.space.length),
                       access.space))
            facts.space = space;
    if (has_part(opcode, "nc ldu"))
        facts.caching = CACHING_READ_ONLY;
    else if (has_part(opcode, "ca cg cs lu cv volatile relaxed acquire L1::* L2::*"))
        facts.caching = CACHING_CHOSEN;
    return facts;
}

/* For a huge argument, sinf and its like multiply by this in double precision. */
#define QUARTER_TURN "0d3BF921FB54442D19"

GpuFacts ptx_gpu_facts(const PtxTranslator *translator) {
    const Text opcode = line_opcode(translator->line), stem = field_before(opcode, ".");
    if (word_in(stem, "ld ldu"))
        return access_facts(opcode, GPU_LOAD);
    if (text_is(stem, "st"))
        return access_facts(opcode, GPU_STORE);
    if (word_in(stem, "atom red"))
        return access_facts(opcode, GPU_ATOMIC);
    if (word_in(stem, "bar barrier mbarrier"))
        return (GpuFacts){has_part(opcode, "warp") ? GPU_WARP_BARRIER : GPU_BARRIER};
    if (text_ends_with(opcode, ".f64.f32"))
        return (GpuFacts){GPU_WIDENING};
    const bool is_arithmetic = word_in(stem, "add sub mul fma mad div rcp sqrt rsqrt min max");
    if (is_arithmetic && text_ends_with(opcode, ".f64") &&
        !text_contains(translator->line->row->text, QUARTER_TURN))
        return (GpuFacts){GPU_DOUBLE};
    return (GpuFacts){0};
}
