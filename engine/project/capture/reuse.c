/* reuse.c: a unit's record lists its files, each with its digest and those of what it was made
 * from. */
#include "engine/project/capture/reuse.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/files.h"
#include "engine/base/packing.h"
#include "engine/base/version.h"
#include "engine/project/cache.h"

void reuse_start(Reuse *reuse, const Staging *staging) {
    Arena *arena = staging->arena;
    reuse->staging = staging;
    clock_gettime(CLOCK_REALTIME, &reuse->start);
    Text cache, content;
    Error ignored;
    if (!cache_folder_open(arena, &cache, &ignored))
        return;
    const Text out = path_resolve(arena, staging->options->out);
    reuse->path =
        arena_format(arena, "%s/captures/%s", cache.bytes, digest_hex(digest_of(out)).digits);
    if (!file_read_regular(arena, reuse->path.bytes, FILE_SIZE_LIMIT, &content, &ignored))
        return;
    for (Unpacker unpacker = {.rest = content}; unpacker.rest.length && !unpacker.failed;) {
        const Text key = unpack_text(&unpacker), record = unpack_text(&unpacker);
        if (interner_add(arena, &reuse->keys, key) == reuse->records.count)
            VECTOR_PUSH(arena, &reuse->records, record);
    }
}

static void pack_words(Buffer *out, const TextVector *words) {
    pack_unsigned(out, words->count);
    for (uint32_t i = 0; i < words->count; i++)
        pack_text(out, words->items[i]);
}

/* Of all that decides a unit's files, but for its sources. */
static Digest key_of(const UnitJob *job) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                            "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"};
    const Compilation *unit = job->unit;
    const Manifest *manifest = &job->staging->result->manifest;
    const Text texts[] = {TEXT(IRLENS_VERSION), unit->module,       unit->directory,
                          unit->source,         unit->program,      job->compiler->version,
                          job->clang->program,  job->clang->version};
    SCOPED(buffer_release) Buffer all = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        pack_text(&all, texts[i]);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        pack_text(&all, text_of(getenv(variables[i])));
    for (uint32_t i = 0; i < manifest->roots.count; i++)
        pack_text(&all, manifest->roots.items[i].folder);
    pack_words(&all, &unit->arguments);
    pack_words(&all, &unit->environment);
    pack_words(&all, &job->staging->options->levels);
    pack_words(&all, &job->staging->options->passes);
    return digest_of(buffer_text(&all));
}

static bool read_digest(Arena *arena, Text path, Text *content, Digest *digest) {
    Error ignored;
    if (!file_read_regular(arena, path.bytes, FILE_SIZE_LIMIT, content, &ignored))
        return false;
    *digest = digest_of(*content);
    return true;
}

/* All zeros if it is absent, or was changed since the capture began. */
static Digest source_digest_of(Reuse *reuse, Text path) {
    Arena *arena = reuse->staging->arena;
    const uint32_t number = interner_add_copy(arena, &reuse->paths, path);
    if (number < reuse->digests.count)
        return reuse->digests.items[number];
    SCOPED(arena_release) Arena scratch = {0};
    const Text kept = reuse->paths.texts.items[number];
    Digest digest = {0};
    struct stat status;
    if (!read_digest(&scratch, kept, &(Text){0}, &digest) || stat(kept.bytes, &status) != 0 ||
        status.st_ctim.tv_sec > reuse->start.tv_sec ||
        (status.st_ctim.tv_sec == reuse->start.tv_sec &&
         status.st_ctim.tv_nsec > reuse->start.tv_nsec))
        digest = (Digest){0};
    VECTOR_PUSH(arena, &reuse->digests, digest);
    return digest;
}

#define FILE_DETAILS(file)                                                                         \
    {                                                                                              \
        &(file)->path, &(file)->stage, &(file)->compiler, &(file)->flags, &(file)->cpu,            \
            &(file)->note                                                                          \
    }

static bool take_file(Reuse *reuse, Unpacker *record, UnitJob *job) {
    ManifestFile file = {.module = job->unit->module};
    Text *const details[] = FILE_DETAILS(&file);
    for (size_t i = 0; i < COUNT_OF(details); i++)
        *details[i] = arena_copy_text(reuse->staging->arena, unpack_text(record));
    const Digest wanted = unpack_digest(record);
    TextVector sources = {0};
    for (uint32_t left = unpack_count(record); left > 0; left--) {
        const Text path = arena_copy_text(&job->arena, unpack_text(record));
        const Digest digest = unpack_digest(record);
        if (digest_equal(digest, (Digest){0}) ||
            !digest_equal(digest, source_digest_of(reuse, path)))
            return false;
        words_add(&job->arena, &sources, path);
    }
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    Digest digest;
    Error ignored;
    if (record->failed || !path_stays_inside(file.path) ||
        !read_digest(&scratch,
                     path_join(&scratch, text_of(reuse->staging->options->out), file.path),
                     &content, &digest) ||
        !digest_equal(digest, wanted))
        return false;
    VECTOR_PUSH(&job->arena, &job->files, file);
    VECTOR_PUSH(&job->arena, &job->dependencies, sources);
    return file_write(path_join(&scratch, reuse->staging->folder, file.path).bytes, content,
                      &ignored);
}

bool reuse_take(Reuse *reuse, UnitJob *job) {
    const Digest key = key_of(job);
    const uint32_t number = interner_find(&reuse->keys, digest_text(&key));
    if (number == TABLE_NONE || job->unit->problem.length)
        return false;
    Unpacker record = {.rest = reuse->records.items[number]};
    for (uint32_t left = unpack_count(&record); left > 0; left--)
        if (!take_file(reuse, &record, job)) {
            job->files.count = job->dependencies.count = 0;
            return false;
        }
    for (uint32_t left = unpack_count(&record); left > 0; left--)
        words_include(&job->arena, &job->dropped_flags, unpack_text(&record));
    return job->files.count > 0;
}

/* A compiler does not list the modules and profiles that it reads. */
static bool has_unlisted_inputs(const Compilation *unit) {
    for (uint32_t i = 0; i < unit->arguments.count; i++)
        if (word_matches(unit->arguments.items[i],
                         "-f*module* -fprofile-*use* -f*plugin=* -fauto-profile*"))
            return true;
    return false;
}

void reuse_note(Reuse *reuse, const UnitJob *job) {
    if (!reuse->path.length || job->failure.length || has_unlisted_inputs(job->unit))
        return;
    SCOPED(buffer_release) Buffer record = {0};
    pack_unsigned(&record, job->files.count);
    for (uint32_t i = 0; i < job->files.count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        const ManifestFile *file = &job->files.items[i];
        const Text *const details[] = FILE_DETAILS(file);
        const TextVector *sources = &job->dependencies.items[i];
        Digest digest;
        if ((file->stage.length && !sources->count) ||
            !read_digest(&scratch, path_join(&scratch, reuse->staging->folder, file->path),
                         &(Text){0}, &digest))
            return;
        for (size_t j = 0; j < COUNT_OF(details); j++)
            pack_text(&record, *details[j]);
        pack_digest(&record, digest);
        pack_unsigned(&record, sources->count);
        for (uint32_t j = 0; j < sources->count; j++) {
            pack_text(&record, sources->items[j]);
            pack_digest(&record, source_digest_of(reuse, sources->items[j]));
        }
    }
    pack_words(&record, &job->dropped_flags);
    const Digest key = key_of(job);
    Arena *arena = reuse->staging->arena;
    VECTOR_PUSH(arena, &reuse->new_records, arena_copy_text(arena, digest_text(&key)));
    VECTOR_PUSH(arena, &reuse->new_records, buffer_finish(&record, arena));
}

void reuse_finish(const Reuse *reuse) {
    SCOPED(buffer_release) Buffer all = {0};
    for (uint32_t i = 0; i < reuse->new_records.count; i++)
        pack_text(&all, reuse->new_records.items[i]);
    Error ignored;
    if (reuse->path.length)
        file_replace(reuse->path.bytes, buffer_text(&all), &ignored);
}
