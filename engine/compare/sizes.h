/* sizes.h: how the bytes of a binary changed: in all, by section and by symbol. */
#pragma once

#include "engine/compare/comparison.h"

/* What is not on a side has 0 bytes there. */
typedef struct {
    Text name;
    int64_t before, after;
    const ItemPair *pair; /* of a symbol; else NULL */
} SizeChange;

typedef VECTOR(SizeChange) SizeChanges;

static inline int64_t size_growth(const SizeChange *change) {
    return change->after - change->before;
}

/* The pair of its WHOLE_FILE_ITEM; NULL if the module is no binary. */
const ItemPair *sizes_whole_file(const Comparison *comparison, const ModulePair *module);
/* One metric of a pair, under that name. */
SizeChange size_of(const ItemPair *pair, Text metric);
/* These put what grew most first. */
SizeChanges sizes_of_sections(Arena *arena, const ItemPair *whole_file);
/* Only those whose size changed. A function's cold part counts as the function's. */
SizeChanges sizes_of_symbols(Arena *arena, const Comparison *comparison, const ModulePair *module);
