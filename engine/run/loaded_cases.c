/* loaded_cases.c: reading an inputs file and what it names, and the keys of runs. */
#include "engine/run/loaded_cases.h"

#include "engine/base/packing.h"
#include "engine/base/recovery.h"
#include "engine/base/version.h"

static void load_attachments(Arena *arena, const FileSet *set, const CommitFile *from,
                             uint32_t index, LoadedCases *loaded) {
    Case *subject = &loaded->file.cases.items[index];
    loaded->contents[index] = ARENA_ARRAY(arena, Text, subject->files.count);
    for (uint32_t i = 0; i < subject->files.count; i++) {
        const CasePair *named = &subject->files.items[i];
        CaseAttachment attachment = {0};
        Error cause;
        if (!fileset_case_file(arena, set, from, named->value, &attachment.file, &cause) ||
            !fileset_read(arena, set, &attachment.file, &attachment.content, &cause)) {
            subject->mistake = arena_format(arena, "files.%s: %s: %s", named->name.bytes,
                                            named->value.bytes, cause.message);
            return;
        }
        loaded->contents[index][i] = attachment.content;
        VECTOR_PUSH(arena, &loaded->attachments, attachment);
    }
}

VmLimits cases_limits(const Settings *settings) {
    VmLimits limits = vm_case_limits;
    if (settings->max_steps)
        limits.steps = settings->max_steps;
    if (settings->max_memory)
        limits.memory = settings->max_memory;
    return limits;
}

static bool read_cases(Arena *arena, const FileSet *set, const CommitFile *file, CaseFile *cases,
                       Error *error) {
    Text content;
    Source source;
    if (!fileset_read(arena, set, file, &content, error))
        return false;
    if (!source_decode(arena, fileset_display_name(file), content, &source, error))
        return false;
    return cases_read(arena, &source, cases, error);
}

static void list_named_files(Arena *arena, const FileSet *set, const CommitFile *from,
                             TextVector *paths) {
    WORKING_ON_FILE(text_of(fileset_display_name(from)));
    SCOPED(arena_release) Arena scratch = {0};
    CaseFile file = {0};
    Error ignored; /* it is told when the cases are loaded */
    if (!read_cases(&scratch, set, from, &file, &ignored))
        return;
    Interner origins = {0};
    for (uint32_t i = 0; i < file.cases.count; i++) {
        const Case *subject = &file.cases.items[i];
        for (uint32_t j = 0; j < subject->files.count; j++) {
            CommitFile named;
            /* One that is out of bounds is not read, but is the user's all the same. */
            fileset_case_file(&scratch, set, from, subject->files.items[j].value, &named, &ignored);
            interner_add(&scratch, &origins, text_of(named.origin));
        }
    }
    for (uint32_t i = 0; i < origins.texts.count; i++)
        VECTOR_PUSH(arena, paths, arena_copy_text(arena, origins.texts.items[i]));
}

void cases_list_named_files(Arena *arena, const FileSet *set, TextVector *paths) {
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        if (file->role == ROLE_INPUTS && file->origin)
            list_named_files(arena, set, file, paths);
    }
}

bool cases_load(Arena *arena, const FileSet *set, const CommitFile *file, LoadedCases *loaded,
                Error *error) {
    WORKING_ON_FILE(text_of(fileset_display_name(file)));
    *loaded = (LoadedCases){.limits = cases_limits(settings_of_module(&set->settings, file->path))};
    if (!read_cases(arena, set, file, &loaded->file, error))
        return false;
    loaded->contents = ARENA_ARRAY(arena, Text *, loaded->file.cases.count);
    for (uint32_t i = 0; i < loaded->file.cases.count; i++) {
        const uint64_t name = hash_of(loaded->file.cases.items[i].name, 0);
        if (handle_map_get(&loaded->by_name, name) == TABLE_NONE)
            handle_map_set(arena, &loaded->by_name, name, i);
        load_attachments(arena, set, file, i, loaded);
    }
    return true;
}

const Case *cases_find_loaded(const LoadedCases *loaded, Text name, Error *error) {
    const uint32_t index = handle_map_get(&loaded->by_name, hash_of(name, 0));
    if (index != TABLE_NONE)
        return &loaded->file.cases.items[index];
    return cases_find(&loaded->file, name, error);
}

BoundCase cases_bind(Arena *arena, const LoadedCases *loaded, const Case *subject,
                     CaseProgram *program) {
    const Text *contents = loaded->contents[subject - loaded->file.cases.items];
    BoundCase bound;
    case_bind(arena, program, subject, contents, loaded->limits, &bound);
    return bound;
}

enum { KEY_HALF = sizeof(Digest) / 2 };

Digest run_key(const LinkedProgram *linked, const BoundCase *bound) {
    Case subject = *bound->subject;
    SCOPED(buffer_release) Buffer all = {0};
    cases_write(&(CaseFile){.cases = {.items = &subject, .count = 1}}, &all);
    pack_digest(&all, linked->digest);
    pack_digest(&all, bound->input);
    pack_unsigned(&all, bound->limits.steps);
    pack_unsigned(&all, bound->limits.memory);
    Digest key = digest_of(buffer_text(&all));
    memcpy(key.bytes + KEY_HALF, digest_of(TEXT(IRLENS_VERSION)).bytes, KEY_HALF);
    return key;
}

bool run_keys_share_sources(Digest key, Digest other) {
    return memcmp(key.bytes, other.bytes, KEY_HALF) == 0;
}
