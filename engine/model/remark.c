/* remark.c: finding remarks, and packing them. The first blob names each source line by its rank
 * among the lines that have remarks, which no comment changes; the second holds the gaps between
 * those lines. */
#include "engine/model/remark.h"

#include "engine/base/packing.h"
#include "engine/base/table.h"

const char *const remark_kind_names[REMARK_KIND_COUNT] = {"passed", "missed", "analysis",
                                                          "failure"};

typedef int RemarkOrder(const Remark *remark, const Remark *wanted);

/* The first remark whose order against wanted is at least `least`. */
static uint32_t first_from(RemarkList remarks, const Remark *wanted, RemarkOrder *order,
                           int least) {
    uint32_t low = 0, high = remarks.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (order(&remarks.items[middle], wanted) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static RemarkList equal_range(RemarkList remarks, const Remark *wanted, RemarkOrder *order) {
    const uint32_t first = first_from(remarks, wanted, order, 0);
    const uint32_t end = first_from(remarks, wanted, order, 1);
    if (first == end)
        return (RemarkList){0};
    return (RemarkList){.items = remarks.items + first, .count = end - first};
}

static int by_function(const Remark *remark, const Remark *wanted) {
    return text_compare(remark->function, wanted->function);
}

static int by_line(const Remark *remark, const Remark *wanted) {
    const int order = text_compare(remark->file, wanted->file);
    if (order)
        return order;
    return (remark->line > wanted->line) - (remark->line < wanted->line);
}

RemarkList remarks_of_function(RemarkList remarks, Text symbol) {
    return equal_range(remarks, &(Remark){.function = symbol}, by_function);
}

RemarkList remarks_on_line(RemarkList remarks, Text file, uint32_t line) {
    return equal_range(remarks, &(Remark){.file = file, .line = line}, by_line);
}

/* In the order in which they are stored. */
#define REMARK_TEXTS(X) X(function) X(file) X(pass) X(name) X(message) X(callee)

typedef struct {
    Arena *arena;
    Interner texts, files;
    VECTOR(uint64_t) positions; /* a file's number in the high half and a line in the low half */
    HandleMap ranks;            /* from a position to its index among the sorted positions */
} Packer;

static uint64_t position_of(Packer *packer, const Remark *remark) {
    return (uint64_t)interner_add(packer->arena, &packer->files, remark->file) << 32 | remark->line;
}

static int compare_positions(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void pack_lines(Packer *packer, RemarkList remarks, Buffer *out) {
    for (uint32_t i = 0; i < remarks.count; i++) {
        const uint64_t position = position_of(packer, &remarks.items[i]);
        if (handle_map_get(&packer->ranks, position) != TABLE_NONE)
            continue;
        VECTOR_PUSH(packer->arena, &packer->positions, position);
        handle_map_set(packer->arena, &packer->ranks, position, 0); /* ranked once sorted */
    }
    VECTOR_SORT(&packer->positions, compare_positions);
    pack_unsigned(out, packer->positions.count);
    int64_t previous = 0;
    for (uint32_t i = 0; i < packer->positions.count; i++) {
        const int64_t line = (uint32_t)packer->positions.items[i];
        handle_map_set(packer->arena, &packer->ranks, packer->positions.items[i], i);
        pack_signed(out, line - previous);
        previous = line;
    }
}

/* A text is spelt out where it first occurs, after a 0, and named by its number from then on. */
static void pack_shared_text(Packer *packer, Text text, Buffer *out) {
    const uint32_t known = packer->texts.texts.count;
    const uint32_t number = interner_add(packer->arena, &packer->texts, text);
    if (number < known) {
        pack_unsigned(out, (uint64_t)number + 1);
        return;
    }
    pack_unsigned(out, 0);
    pack_text(out, text);
}

void remarks_parts_release(Buffer (*parts)[REMARKS_PART_COUNT]) {
    for (RemarksPart part = 0; part < REMARKS_PART_COUNT; part++)
        buffer_release(&(*parts)[part]);
}

void remarks_pack(RemarkList remarks, Buffer parts[REMARKS_PART_COUNT]) {
    SCOPED(arena_release) Arena scratch = {0};
    Packer packer = {.arena = &scratch};
    Buffer *out = &parts[REMARKS_TEXT];
    pack_lines(&packer, remarks, &parts[REMARKS_LINES]);
    pack_unsigned(out, remarks.count);
    int64_t previous = 0;
    for (uint32_t i = 0; i < remarks.count; i++) {
        const Remark *remark = &remarks.items[i];
#define PACK_TEXT(member) pack_shared_text(&packer, remark->member, out);
        REMARK_TEXTS(PACK_TEXT)
        const int64_t rank = handle_map_get(&packer.ranks, position_of(&packer, remark));
        pack_signed(out, rank - previous);
        previous = rank;
        pack_unsigned(out, remark->column);
        pack_unsigned(out, (uint64_t)remark->count * REMARK_KIND_COUNT + remark->kind);
    }
}

static Text unpack_shared_text(Arena *arena, Unpacker *unpacker, TextVector *texts) {
    const uint64_t number = unpack_unsigned(unpacker);
    if (number == 0) {
        const Text text = unpack_text(unpacker);
        VECTOR_PUSH(arena, texts, text);
        return text;
    }
    unpacker->failed |= number > texts->count;
    return unpacker->failed ? (Text){0} : texts->items[number - 1];
}

bool remarks_unpack(Arena *arena, const Text parts[REMARKS_PART_COUNT], RemarkList *remarks,
                    Error *error) {
    Unpacker text = {.rest = parts[REMARKS_TEXT]};
    Unpacker gaps = {.rest = parts[REMARKS_LINES]};
    const uint32_t line_count = unpack_count(&gaps);
    const uint32_t count = unpack_count(&text);
    uint32_t *lines = ARENA_ARRAY(arena, uint32_t, line_count);
    Remark *items = ARENA_ARRAY(arena, Remark, count);
    uint32_t line = 0;
    for (uint32_t i = 0; i < line_count; i++) {
        line += (uint32_t)unpack_signed(&gaps);
        lines[i] = line;
    }
    TextVector texts = {0};
    uint32_t rank = 0;
    for (uint32_t i = 0; i < count && !text.failed; i++) {
#define UNPACK_TEXT(member) items[i].member = unpack_shared_text(arena, &text, &texts);
        REMARK_TEXTS(UNPACK_TEXT)
        rank += (uint32_t)unpack_signed(&text);
        text.failed |= rank >= line_count;
        items[i].line = text.failed ? 0 : lines[rank];
        items[i].column = (uint32_t)unpack_unsigned(&text);
        /* One number holds both how often the remark was made and its kind. */
        const uint64_t tally = unpack_unsigned(&text);
        items[i].count = (uint32_t)(tally / REMARK_KIND_COUNT);
        items[i].kind = (RemarkKind)(tally % REMARK_KIND_COUNT);
    }
    if (text.failed || gaps.failed)
        return error_set(error, "stored remarks are damaged");
    *remarks = (RemarkList){.items = items, .count = count};
    return true;
}
