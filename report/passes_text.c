/* passes_text.c: the steps of a history, and the diff of two versions. */
#include "report/passes_text.h"

#include "engine/listing/names.h"
#include "engine/passes/versions.h"

typedef struct {
    const PassFunction *function;
    const PassVersion *version;
} Alteration;

typedef VECTOR(Alteration) AlterationList;

/* By step. */
static AlterationList *find_alterations(Arena *arena, const PassHistory *history,
                                        const PassFunction *only) {
    AlterationList *steps = ARENA_ARRAY(arena, AlterationList, history->steps.count);
    for (uint32_t i = PRELUDE + 1; i < history->functions.count; i++) {
        const PassFunction *function = &history->functions.items[i];
        for (uint32_t j = 0; (!only || only == function) && j < function->versions.count; j++) {
            const PassVersion *version = &function->versions.items[j];
            if (version->is_change)
                VECTOR_PUSH(arena, &steps[version->step], (Alteration){function, version});
        }
    }
    return steps;
}

void passes_put_json(JsonWriter *json, const PassHistory *history, const PassFunction *only) {
    SCOPED(arena_release) Arena arena = {0};
    const AlterationList *steps = find_alterations(&arena, history, only);
    json_open_array(json, "passes");
    for (uint32_t i = 0; i < history->steps.count; i++) {
        if (!steps[i].count)
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "name", history->steps.items[i].name);
        json_open_array(json, "changed");
        for (uint32_t j = 0; j < steps[i].count; j++)
            json_put_text(json, NULL, steps[i].items[j].function->symbol);
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void add_alteration(Arena *arena, Alteration alteration, Buffer *out) {
    const PassVersion *version = alteration.version;
    const bool is_new = version == alteration.function->versions.items;
    buffer_add_text(out, text_brief(arena, name_display(arena, alteration.function->symbol)));
    if (version->kind != VERSION_WHOLE)
        buffer_add_string(out,
                          version->kind == VERSION_REMOVED ? " (removed)" : " (shown in part)");
    else if (is_new)
        buffer_add_string(out, " (added)");
    else if (version->instructions != version[-1].instructions)
        buffer_format(out, " (%u -> %u instructions)", version[-1].instructions,
                      version->instructions);
}

void passes_add_text(const PassHistory *history, const PassFunction *only, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    const AlterationList *steps = find_alterations(&arena, history, only);
    const size_t start = out->length;
    for (uint32_t i = 0; i < history->steps.count; i++) {
        for (uint32_t j = 0; j < steps[i].count; j++) {
            buffer_format(out, "%-32s ",
                          j ? "" : text_brief(&arena, history->steps.items[i].name).bytes);
            add_alteration(&arena, steps[i].items[j], out);
            buffer_add_byte(out, '\n');
        }
    }
    if (out->length == start)
        buffer_add_string(out, "No pass is seen to change anything.\n");
}

bool passes_add_diff(const FunctionAtStep sides[SIDE_COUNT], DiffStyle style, Buffer *out,
                     Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    ListedVersion listed[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        SCOPED(version_cursor_release) VersionCursor cursor = {.function = sides[side].function};
        version_cursor_seek(&cursor, sides[side].step);
        const Definitions definitions = definitions_gather(&arena, sides[side].history);
        if (!cursor.version || cursor.version->kind != VERSION_WHOLE)
            return true;
        if (!version_list(&arena, &definitions, cursor.function, cursor.version,
                          buffer_text(&cursor.text), &listed[side], error))
            return false;
    }
    ListingDiff diff;
    listing_diff(&arena, &listed[SIDE_BEFORE].listing, &listed[SIDE_AFTER].listing, &diff);
    if (!diff.lines_added && !diff.lines_removed)
        return true;
    buffer_format(
        out, "\nchanged %s  +%u -%u\n",
        text_brief(&arena, name_display(&arena, sides[SIDE_AFTER].function->symbol)).bytes,
        diff.lines_added, diff.lines_removed);
    diff_text_code(&diff, style, out);
    return true;
}
