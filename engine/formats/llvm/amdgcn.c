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
    "ds.swizzle", "ds.ordered", "call.whole.wave",
    "permlane16", "permlanex16", "permlane32.swap", "permlane", "mov.dpp", "mov.dpp8", "update.dpp",
    "writelane", "ps.live", "live.mask", "inverse.ballot", "init.whole.wave", "dead",
    "mfma", "smfmac", "wmma", "swmmac", "if", "else", "loop",
};

/* Members of those families that LLVM leaves out. */
static const char *const inherited[] = {
    "interp.inreg", "interp.p10.rtz", "interp.p2.rtz", "raw.buffer.atomic.sub.clamp",
    "raw.ptr.buffer.atomic.sub.clamp", "struct.buffer.atomic.sub.clamp",
    "struct.ptr.buffer.atomic.sub.clamp",
};
/* clang-format on */

/* Loads that transpose a matrix across the lanes; a size follows without a dot. */
static const char *const transposing[] = {"global.load.tr", "ds.load.tr", "ds.read.tr"};

Uniformity amdgcn_intrinsic_uniformity(Text name) {
    if (!text_skip(&name, "llvm.amdgcn.") ||
        llvm_intrinsic_among(name, inherited, COUNT_OF(inherited)))
        return UNIFORMITY_INHERITED;
    if (llvm_intrinsic_among(name, uniform, COUNT_OF(uniform)))
        return UNIFORMITY_ALWAYS;
    if (llvm_intrinsic_among(name, sources, COUNT_OF(sources)))
        return UNIFORMITY_NEVER;
    for (size_t i = 0; i < COUNT_OF(transposing); i++)
        if (text_starts_with(name, transposing[i]))
            return UNIFORMITY_NEVER;
    return UNIFORMITY_INHERITED;
}
