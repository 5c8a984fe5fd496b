/* sides.h: questions about the two sides of a comparison that several writers ask. */
#pragma once

#include "engine/compare/comparison.h"

static inline Side side_opposite(Side side) {
    return side == SIDE_AFTER ? SIDE_BEFORE : SIDE_AFTER;
}

static inline const Snapshot *side_snapshot(const Comparison *comparison, Side side) {
    return side == SIDE_AFTER ? comparison->after : comparison->before;
}

static inline ItemRef side_item(const ItemPair *pair, Side side) {
    return side == SIDE_AFTER ? pair->after : pair->before;
}

/* The side that stands for a row: the after side, unless the row's line was removed. */
static inline Side side_of_row(const DiffRow *row) {
    return row->after == NO_LINE ? SIDE_BEFORE : SIDE_AFTER;
}

static inline uint32_t side_line(const DiffRow *row, Side side) {
    return side == SIDE_AFTER ? row->after : row->before;
}

/* The file that stands for a module: the after side's, unless the module was removed. */
static inline const FileSummary *side_file_of_module(const ModulePair *module) {
    return module->after ? module->after : module->before;
}

/* Whether an item may only seem to be new, because a file of its module is unreadable. */
static inline bool side_before_is_unknown(const Comparison *comparison, const ItemPair *pair) {
    return !pair->before.item && comparison->modules.items[pair->module].unreadable;
}
