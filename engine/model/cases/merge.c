/* merge.c: a new recording, added to an inputs file without losing what someone wrote there. */
#include "engine/base/json_reader.h"
#include "engine/base/table.h"
#include "engine/model/cases/cases.h"

static bool is_hand_written(const Case *old) { return !old->command.length; }

static bool is_replaced(const Case *old, const CaseFile *recording) {
    if (is_hand_written(old))
        return false;
    for (uint32_t i = 0; i < recording->cases.count; i++) {
        const Case *fresh = &recording->cases.items[i];
        if (text_equal(old->command, fresh->command))
            return true;
        if (text_equal(old->function, fresh->function) && text_equal(old->module, fresh->module))
            return true;
    }
    return false;
}

static bool keep_old(Arena *arena, const Source *source, const CaseFile *recording,
                     CaseFile *merged, Error *error) {
    if (!cases_read(arena, source, NULL, merged, error))
        return false;
    const json_t *json = json_parse_source(arena, source, error);
    if (!json)
        return false;
    const json_t *list = json_object_get(json, "cases");
    uint32_t kept = 0;
    for (uint32_t i = 0; i < merged->cases.count; i++) {
        Case old = merged->cases.items[i];
        if (is_replaced(&old, recording))
            continue;
        /* Writing such a case anew would respell its values, or lose what could not be read. */
        if (is_hand_written(&old) || old.mistake.length)
            old.verbatim = json_spell(arena, json_array_get(list, i));
        merged->cases.items[kept++] = old;
    }
    merged->cases.count = kept;
    return true;
}

/* The first of "base-1", "base-2"... that is not among names. */
static Text unused_name(Arena *arena, const Interner *names, Text base) {
    for (unsigned number = 1;; number++) {
        const Text name = arena_format(arena, "%.*s-%u", TEXT_FORMAT(base), number);
        if (interner_find(names, name) == TABLE_NONE)
            return name;
    }
}

bool cases_merge(Arena *arena, const Source *old, CaseFile *recording, Error *error) {
    CaseFile merged = {0};
    if (old && !keep_old(arena, old, recording, &merged, error))
        return false;
    Interner names = {0};
    for (uint32_t i = 0; i < merged.cases.count; i++)
        interner_add(arena, &names, merged.cases.items[i].name);
    for (uint32_t i = 0; i < recording->cases.count; i++) {
        Case fresh = recording->cases.items[i];
        fresh.name = unused_name(arena, &names, fresh.name);
        interner_add(arena, &names, fresh.name);
        VECTOR_PUSH(arena, &merged.cases, fresh);
    }
    *recording = merged;
    return true;
}
