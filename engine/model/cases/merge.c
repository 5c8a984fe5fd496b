/* merge.c: a new recording, added to an inputs file without losing what someone wrote there. */
#include "engine/base/json_reader.h"
#include "engine/base/table.h"
#include "engine/model/cases/cases.h"

static bool is_replaced(const Case *old, const CaseFile *recording) {
    for (uint32_t i = 0; old->command.length && i < recording->cases.count; i++) {
        const Case *fresh = &recording->cases.items[i];
        if (text_equal(old->command, fresh->command) ||
            (text_equal(old->function, fresh->function) && text_equal(old->module, fresh->module)))
            return true;
    }
    return false;
}

static bool keep_old(Arena *arena, const Source *source, const CaseFile *recording,
                     CaseFile *merged, Error *error) {
    json_t *json =
        cases_read(arena, source, merged, error) ? json_parse_source(arena, source, error) : NULL;
    if (!json)
        return false;
    const uint32_t count = merged->cases.count;
    bool sound = true;
    merged->cases.count = 0;
    for (uint32_t i = 0; sound && i < count; i++) {
        Case old = merged->cases.items[i];
        if (is_replaced(&old, recording))
            continue;
        if (!old.command.length || old.mistake.length) { /* it keeps its own spelling of values */
            old.verbatim = json_spell(arena, json_array_get(json_object_get(json, "cases"), i));
        }
        merged->cases.items[merged->cases.count++] = old;
    }
    return sound || error_memory(error);
}

bool cases_merge(Arena *arena, const Source *old, CaseFile *recording, Error *error) {
    CaseFile merged = {0};
    Interner names = {0};
    if (old && !keep_old(arena, old, recording, &merged, error))
        return false;
    for (uint32_t i = 0; i < merged.cases.count; i++)
        interner_add(arena, &names, merged.cases.items[i].name);
    for (uint32_t i = 0; i < recording->cases.count && !arena->failed; i++) {
        Case fresh = recording->cases.items[i];
        const Text base = fresh.name;
        unsigned number = 0;
        do
            fresh.name = arena_format(arena, "%.*s-%u", TEXT_FORMAT(base), ++number);
        while (fresh.name.bytes && interner_find(&names, fresh.name) != TABLE_NONE);
        if (interner_add(arena, &names, fresh.name) == TABLE_NONE ||
            !VECTOR_PUSH(arena, &merged.cases, fresh))
            return error_memory(error);
    }
    *recording = merged;
    return !arena->failed || error_memory(error);
}
