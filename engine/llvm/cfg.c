/* cfg.c: blocks and edges, straight from the parsed function. */
#include "engine/llvm/cfg.h"

static uint32_t block_count(const void *function) {
    return ((const LlvmFunction *)function)->block_count;
}
static BlockSpan successors(const void *function, BlockId block) {
    return llvm_successors(function, block);
}
static Text block_name(const void *function, BlockId block) {
    return ((const LlvmFunction *)function)->blocks[block].name;
}

Cfg llvm_cfg(const LlvmFunction *function) {
    static const CfgOps ops = {
        .block_count = block_count, .successors = successors, .block_name = block_name};
    return (Cfg){&ops, function};
}
