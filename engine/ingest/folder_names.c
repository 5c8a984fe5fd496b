/* folder_names.c: tells a retry from the next night. */
#include "engine/ingest/folder_names.h"

#include "engine/base/files.h"
#include "engine/ingest/items.h"
#include "engine/store/read.h"

static int compare_digests(const void *left, const void *right) {
    return memcmp(left, right, sizeof(Digest));
}

/* Of a module's functions and globals, in any order. False if it cannot be read. */
static bool digest_code(const CommitFile *file, Text content, Digest *digest) {
    SCOPED(arena_release) Arena arena = {0};
    Error ignored;
    Unit unit;
    if (!unit_read(&arena, file->path.bytes, content, &unit, &ignored))
        return false;
    Digest *items = ARENA_ARRAY(&arena, Digest, unit.item_count);
    for (uint32_t i = 0; i < unit.item_count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        ItemSummary summary;
        Listing listing;
        if (!item_describe(&scratch, &unit, i, &summary, &listing, &ignored))
            return false;
        items[i] = digest_combine(digest_of(summary.key), summary.hashes.same);
    }
    array_sort(items, unit.item_count, sizeof *items, compare_digests);
    *digest = digest_of((Text){(const char *)items, unit.item_count * sizeof *items});
    return true;
}

static bool compare_file(const Ingest *ingest, const ArchivedFile *archived, bool ignores_noise,
                         bool *same, Error *error) {
    *same = false;
    const CommitFile *file = fileset_find(ingest->set, archived->path);
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    Error ignored; /* phase_files reports a file that cannot be read */
    if (!file || !fileset_read(&arena, ingest->set, file, &content, &ignored))
        return true;
    *same = digest_equal(digest_of(content), archived->content);
    if (*same || !ignores_noise)
        return true;
    if (file->role != ROLE_MODULE) {
        /* What tools say about the code holds times and paths. */
        *same =
            file->role != ROLE_INPUTS && file->role != ROLE_SETTINGS && file->role != ROLE_RECORDS;
        return true;
    }
    Text stored;
    if (!store_load_blob(ingest->store, &arena, archived->blob, &stored, error))
        return false;
    Digest before, after;
    if (digest_code(file, stored, &before) && digest_code(file, content, &after))
        *same = digest_equal(before, after);
    return true;
}

static bool has_failed(const Lineage *lineage, const StoredCommit *commit, bool *failed,
                       Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    FindingList errors;
    if (!lineage_load_errors(lineage, &arena, commit, &errors, error))
        return false;
    *failed = false;
    for (uint32_t i = 0; i < errors.count; i++)
        if (!errors.items[i].since.length)
            *failed = true;
    return true;
}

/* Whether the files at hand repeat this part of a stored commit, or the commit lacks the part. */
static bool is_retry_of(Ingest *ingest, const Lineage *lineage, const StoredCommit *commit,
                        bool *retry, Error *error) {
    /* After a commit that passed, a new one is the safer guess: nothing is left uncompared. */
    bool ignores_noise;
    if (!has_failed(lineage, commit, &ignores_noise, error))
        return false;
    ArchivedFileList archive = {0};
    if (!store_list_archive_by_part(ingest->store, ingest->arena, commit->id, &archive, error))
        return false;
    uint32_t matched = 0, wanted = 0;
    *retry = true;
    for (uint32_t i = 0; i < archive.count && *retry; i++) {
        const ArchivedFile *archived = &archive.items[i];
        if (!file_role_is_discovered(archived->role) ||
            !text_equal(archived->part.config, ingest->part.config) ||
            !text_equal(archived->part.shard, ingest->part.shard))
            continue;
        if (!compare_file(ingest, archived, ignores_noise, retry, error))
            return false;
        matched++;
    }
    for (uint32_t i = 0; i < ingest->set->files.count; i++)
        if (ingest->set->files.items[i].in_share)
            wanted++;
    if (matched && matched != wanted)
        *retry = false;
    return true;
}

static Text folder_name(const Ingest *ingest) {
    const char *repository = ingest->request->repository;
    const char *folder = repository ? repository : ingest->set->roots.items[0].folder.bytes;
    Text name = path_base_name(path_normalize(ingest->arena, text_of(folder)));
    if (text_is(name, ".") || text_is(name, ".."))
        name = path_base_name(path_resolve(ingest->arena, folder));
    return arena_copy_text(ingest->arena, name.length ? name : TEXT("root"));
}

/* 1 for "night", 2 for "night-2", and 0 for a name of another form. */
static uint64_t counter_of(Text name, Text stem) {
    if (!text_skip(&name, stem.bytes))
        return 0;
    if (!name.length)
        return 1;
    uint64_t counter;
    if (!text_skip(&name, "-") || !text_to_unsigned(name, &counter) || counter < 2)
        return 0;
    return counter;
}

bool name_after_folder(Ingest *ingest, const Lineage *lineage, Text *name, Error *error) {
    const Text stem = folder_name(ingest);
    const StoredCommit *latest = NULL;
    for (uint32_t i = lineage->commits.count; !latest && i-- > 0;)
        if (counter_of(lineage->commits.items[i].name, stem))
            latest = &lineage->commits.items[i];
    *name = stem;
    if (!latest)
        return true;
    bool retry;
    if (!is_retry_of(ingest, lineage, latest, &retry, error))
        return false;
    if (retry) {
        *name = latest->name;
        return true;
    }
    for (uint64_t counter = counter_of(latest->name, stem) + 1; lineage_find(lineage, *name);
         counter++)
        *name = arena_format(ingest->arena, "%s-%llu", stem.bytes, (unsigned long long)counter);
    return true;
}
