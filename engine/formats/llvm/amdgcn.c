/* amdgcn.c: the intrinsics whose results do not follow their operands, as of LLVM 22. */
#include "engine/formats/llvm/amdgcn.h"

#include "engine/formats/llvm/ssa.h"

/* clang-format off */
static const char *const uniform[] = {
    "readfirstlane", "readlane", "ballot", "icmp", "fcmp", "if.break", "workgroup.id",
    "cluster.workgroup", "s.getpc", "s.getreg", "s.memtime", "s.memrealtime",
};

static const char *const sources[] = {
    "workitem.id", "mbcnt", "interp", "lds.direct.load", "lds.param.load",
    "buffer.atomic", "raw.buffer.atomic", "raw.ptr.buffer.atomic", "struct.buffer.atomic",
    "struct.ptr.buffer.atomic", "image.atomic", "flat.atomic", "global.atomic",
    "atomic.inc", "atomic.dec", "ds.fadd", "ds.fmin", "ds.fmax",
    "ds.swizzle", "ds.ordered", "ds.add.gs.reg.rtn", "ds.sub.gs.reg.rtn",
    "permlane16", "permlanex16", "permlane32.swap", "permlane", "mov.dpp", "mov.dpp8", "update.dpp",
    "writelane", "ps.live", "live.mask", "inverse.ballot", "init.whole.wave", "dead",
    "mfma", "smfmac", "wmma", "swmmac", "if", "else", "loop",
};
/* clang-format on */

/* Loads that transpose a matrix across the lanes; a size follows without a dot. */
static const char *const transposing[] = {"global.load.tr", "ds.load.tr", "ds.read.tr"};

Uniformity amdgcn_intrinsic_uniformity(Text name) {
    if (!text_skip(&name, "llvm.amdgcn."))
        return UNIFORMITY_INHERITED;
    for (size_t i = 0; i < COUNT_OF(uniform); i++)
        if (llvm_intrinsic_is(name, uniform[i]))
            return UNIFORMITY_ALWAYS;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (llvm_intrinsic_is(name, sources[i]))
            return UNIFORMITY_NEVER;
    for (size_t i = 0; i < COUNT_OF(transposing); i++)
        if (text_starts_with(name, transposing[i]))
            return UNIFORMITY_NEVER;
    return UNIFORMITY_INHERITED;
}
