/* loaded_cases.c: reading an inputs file and what it names, and the keys of runs. */
#include "engine/run/loaded_cases.h"

#include "engine/base/files.h"
#include "engine/base/packing.h"
#include "engine/base/recovery.h"
#include "engine/base/version.h"

/* Reads each file once, however many cases name it. */
typedef struct {
    Arena *arena;
    const FileSet *set;
    const CommitFile *from;
    LoadedCases *loaded;
    Interner paths;    /* numbered as the attachments are */
    TextVector plains; /* by attachment: its content decompressed, once that was wanted */
} Attacher;

static bool attach(Attacher *attacher, Text path, uint32_t *number, Error *error) {
    Arena *arena = attacher->arena;
    *number = interner_find(&attacher->paths, path);
    if (*number != TABLE_NONE)
        return true;
    CaseAttachment attachment = {0};
    if (!fileset_case_file(arena, attacher->set, attacher->from, path, &attachment.file, error) ||
        !fileset_read(arena, attacher->set, &attachment.file, &attachment.content, error))
        return false;
    *number = interner_add(arena, &attacher->paths, path);
    VECTOR_PUSH(arena, &attacher->loaded->attachments, attachment);
    VECTOR_PUSH(arena, &attacher->plains, (Text){0});
    return true;
}

static bool load_pattern(void *context, Text path, Text *pattern, Error *error) {
    Attacher *attacher = context;
    uint32_t number;
    if (!attach(attacher, path, &number, error))
        return false;
    *pattern = attacher->plains.items[number];
    if (pattern->bytes)
        return true;
    *pattern = attacher->loaded->attachments.items[number].content;
    if (text_ends_with(path, ".gz") &&
        !source_decompress(attacher->arena, path.bytes, pattern, error))
        return false;
    attacher->plains.items[number] = *pattern;
    return true;
}

/* Puts the files below a folder in its place. */
static void expand_folders(Arena *arena, const FileSet *set, const CommitFile *from,
                           Case *subject) {
    CasePairList files = {0};
    for (uint32_t i = 0; i < subject->files.count; i++) {
        const CasePair named = subject->files.items[i];
        TextVector below = {0};
        if (named.value.length)
            fileset_list_case_folder(arena, set, from, named.value, &below);
        if (below.count == 0)
            VECTOR_PUSH(arena, &files, named);
        for (uint32_t j = 0; j < below.count; j++)
            VECTOR_PUSH(
                arena, &files,
                (CasePair){path_normalize(arena, path_join(arena, named.name, below.items[j])),
                           path_join(arena, named.value, below.items[j])});
    }
    subject->files = files;
}

static void load_attachments(Attacher *attacher, uint32_t index) {
    Arena *arena = attacher->arena;
    LoadedCases *loaded = attacher->loaded;
    Case *subject = &loaded->file.cases.items[index];
    expand_folders(arena, attacher->set, attacher->from, subject);
    loaded->contents[index] = ARENA_ARRAY(arena, Text, subject->files.count);
    for (uint32_t i = 0; i < subject->files.count; i++) {
        const CasePair *named = &subject->files.items[i];
        uint32_t number;
        Error cause;
        loaded->contents[index][i] = TEXT("");
        if (!named->value.length)
            continue;
        if (!attach(attacher, named->value, &number, &cause)) {
            subject->mistake = arena_format(arena, "files.%s: %s: %s", named->name.bytes,
                                            named->value.bytes, cause.message);
            return;
        }
        loaded->contents[index][i] = loaded->attachments.items[number].content;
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

static bool read_cases(Arena *arena, const FileSet *set, const CommitFile *file,
                       const BufferLoader *loader, CaseFile *cases, Error *error) {
    Text content;
    Source source;
    if (!fileset_read(arena, set, file, &content, error))
        return false;
    if (!source_decode(arena, fileset_display_name(file), content, &source, error))
        return false;
    return cases_read(arena, &source, loader, cases, error);
}

static void list_named_files(Arena *arena, const FileSet *set, const CommitFile *from,
                             TextVector *paths) {
    WORKING_ON_FILE(text_of(fileset_display_name(from)));
    SCOPED(arena_release) Arena scratch = {0};
    CaseFile file = {0};
    Error ignored; /* it is told when the cases are loaded */
    if (!read_cases(&scratch, set, from, NULL, &file, &ignored))
        return;
    Interner origins = {0};
    for (uint32_t i = 0; i < file.cases.count; i++) {
        Case *subject = &file.cases.items[i];
        expand_folders(&scratch, set, from, subject);
        const uint32_t count = subject->files.count;
        for (uint32_t j = 0; j < count + subject->buffer_files.count; j++) {
            const Text path = j < count ? subject->files.items[j].value
                                        : subject->buffer_files.items[j - count].name;
            CommitFile named;
            /* One that is out of bounds is not read, but is the user's all the same. */
            fileset_case_file(&scratch, set, from, path, &named, &ignored);
            if (path.length)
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
    Attacher attacher = {.arena = arena, .set = set, .from = file, .loaded = loaded};
    if (!read_cases(arena, set, file, &(BufferLoader){load_pattern, &attacher}, &loaded->file,
                    error))
        return false;
    loaded->contents = ARENA_ARRAY(arena, Text *, loaded->file.cases.count);
    for (uint32_t i = 0; i < loaded->file.cases.count; i++) {
        const uint64_t name = hash_of(loaded->file.cases.items[i].name, 0);
        if (handle_map_get(&loaded->by_name, name) == TABLE_NONE)
            handle_map_set(arena, &loaded->by_name, name, i);
        load_attachments(&attacher, i);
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
