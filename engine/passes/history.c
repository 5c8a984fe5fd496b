/* history.c: reading versions back, and a history as a blob. */
#include "engine/passes/history.h"

#include "engine/base/packing.h"
#include "engine/listing/names.h"
#include "engine/store/delta.h"

const PassFunction *pass_history_find(const PassHistory *history, Text name) {
    const uint32_t index = interner_find(&history->symbols, name);
    if (index != TABLE_NONE)
        return index == PRELUDE ? NULL : &history->functions.items[index];
    SCOPED(arena_release) Arena scratch = {0};
    for (uint32_t i = PRELUDE + 1; i < history->functions.count; i++)
        if (text_equal(name_qualified(&scratch, history->functions.items[i].symbol), name))
            return &history->functions.items[i];
    return NULL;
}

bool version_cursor_next(VersionCursor *cursor) {
    if (cursor->next == cursor->function->versions.count)
        return false;
    const PassVersion *version = &cursor->function->versions.items[cursor->next];
    if (version->kind == VERSION_WHOLE) {
        SCOPED(buffer_release) Buffer text = {0};
        if (!delta_apply(buffer_text(&cursor->text), version->delta, version->size, &text))
            return false;
        const Buffer earlier = cursor->text;
        cursor->text = text;
        text = earlier;
    }
    cursor->version = version;
    cursor->next++;
    return true;
}

void version_cursor_seek(VersionCursor *cursor, uint32_t step) {
    const PassFunction *function = cursor->function;
    while (cursor->next < function->versions.count &&
           (cursor->next == 0 || function->versions.items[cursor->next].step <= step))
        if (!version_cursor_next(cursor))
            return;
}

void version_cursor_release(VersionCursor *cursor) { buffer_release(&cursor->text); }

Text pass_history_path(Arena *arena, Text module, Text label) {
    return arena_format(arena, "%.*s%s%.*s.passes", TEXT_FORMAT(module), label.length ? "." : "",
                        TEXT_FORMAT(label));
}

enum { IS_MACHINE = 4, IS_CHANGE = 8, KIND_MASK = 3 };

void pass_history_pack(const PassHistory *history, Buffer *out) {
    pack_text(out, history->warning);
    pack_unsigned(out, history->steps.count);
    for (uint32_t i = 0; i < history->steps.count; i++)
        pack_text(out, history->steps.items[i].name);
    pack_unsigned(out, history->functions.count);
    for (uint32_t i = 0; i < history->functions.count; i++) {
        const PassFunction *function = &history->functions.items[i];
        pack_text(out, function->symbol);
        pack_unsigned(out, function->versions.count);
        for (uint32_t j = 0; j < function->versions.count; j++) {
            const PassVersion *version = &function->versions.items[j];
            pack_unsigned(out, version->step);
            pack_unsigned(out, version->kind | (version->is_machine ? IS_MACHINE : 0) |
                                   (version->is_change ? IS_CHANGE : 0));
            pack_unsigned(out, version->size);
            pack_unsigned(out, version->instructions);
            pack_unsigned(out, version->vector_instructions);
            pack_text(out, version->delta);
        }
    }
    pack_unsigned(out, history->blames.count);
    for (uint32_t i = 0; i < history->blames.count; i++) {
        pack_text(out, history->blames.items[i].case_name);
        pack_text(out, history->blames.items[i].sentences);
    }
}

static PassVersion unpack_version(Unpacker *unpacker, uint32_t step_count) {
    PassVersion version = {.step = (uint32_t)unpack_unsigned(unpacker)};
    const uint64_t flags = unpack_unsigned(unpacker);
    version.kind = flags & KIND_MASK;
    version.is_machine = flags & IS_MACHINE;
    version.is_change = flags & IS_CHANGE;
    version.size = (uint32_t)unpack_unsigned(unpacker);
    version.instructions = (uint32_t)unpack_unsigned(unpacker);
    version.vector_instructions = (uint32_t)unpack_unsigned(unpacker);
    version.delta = unpack_text(unpacker);
    unpacker->failed |= version.step >= step_count || version.kind >= VERSION_KIND_COUNT;
    return version;
}

bool pass_history_unpack(Arena *arena, Text blob, PassHistory *history, Error *error) {
    Unpacker unpacker = {.rest = blob};
    *history = (PassHistory){.warning = unpack_text(&unpacker)};
    for (uint32_t count = unpack_count(&unpacker); count; count--)
        VECTOR_PUSH(arena, &history->steps, (PassStep){unpack_text(&unpacker)});
    for (uint32_t count = unpack_count(&unpacker); count; count--) {
        PassFunction function = {.symbol = unpack_text(&unpacker)};
        for (uint32_t versions = unpack_count(&unpacker); versions; versions--)
            VECTOR_PUSH(arena, &function.versions, unpack_version(&unpacker, history->steps.count));
        unpacker.failed |=
            interner_add(arena, &history->symbols, function.symbol) != history->functions.count;
        VECTOR_PUSH(arena, &history->functions, function);
    }
    for (uint32_t count = unpack_count(&unpacker); count; count--) {
        PassBlame blame = {.case_name = unpack_text(&unpacker)};
        blame.sentences = unpack_text(&unpacker);
        VECTOR_PUSH(arena, &history->blames, blame);
    }
    if (unpacker.failed || unpacker.rest.length || !history->functions.count)
        return error_set(error, "a stored dump of passes is damaged");
    return true;
}
