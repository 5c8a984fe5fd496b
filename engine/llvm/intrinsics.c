/* intrinsics.c: from a symbol to its row in the table of intrinsics. */
#include "engine/llvm/intrinsics.h"

#define AS_ROW(constant, spelling, its_class, ...)                                                 \
    {LLVM_INTRINSIC_##constant, spelling, LLVM_CLASS_##its_class, __VA_ARGS__},

const LlvmIntrinsic llvm_intrinsics[LLVM_INTRINSIC_COUNT] = {
    {LLVM_NO_INTRINSIC, "", LLVM_CLASS_NONE}, LLVM_INTRINSICS(AS_ROW)};

bool llvm_intrinsic_is(Text name, const char *intrinsic) {
    if (!text_skip(&name, intrinsic))
        return false;
    return name.length == 0 || name.bytes[0] == '.';
}

bool llvm_intrinsic_among(Text name, const char *const *intrinsics, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (llvm_intrinsic_is(name, intrinsics[i]))
            return true;
    return false;
}

/* name is what follows "llvm.". */
static LlvmIntrinsicId find_row(Text name) {
    if (name.length == 0)
        return LLVM_NO_INTRINSIC;
    for (LlvmIntrinsicId id = LLVM_NO_INTRINSIC + 1; id < LLVM_INTRINSIC_COUNT; id++) {
        const char *row_name = llvm_intrinsics[id].name;
        if (row_name[0] == name.bytes[0] && llvm_intrinsic_is(name, row_name))
            return id;
    }
    return LLVM_NO_INTRINSIC;
}

LlvmIntrinsicId llvm_find_intrinsic(Text symbol) {
    Text name = symbol;
    if (!text_skip(&name, "llvm."))
        return LLVM_NO_INTRINSIC;
    const LlvmIntrinsicId id = find_row(name);
    if (id != LLVM_NO_INTRINSIC)
        return id;
    /* The constrained twin of a function shares its row. */
    text_skip(&name, "experimental.constrained.");
    /* The vector intrinsics were experimental in older versions. */
    if (text_starts_with(name, "experimental.vector.") ||
        text_starts_with(name, "experimental.stepvector."))
        text_skip(&name, "experimental.");
    return find_row(name);
}

bool llvm_is_constrained(Text symbol) {
    return text_starts_with(symbol, "llvm.experimental.constrained.");
}
