/* sources_phase.c: finds the sources that debug info names, and archives them. Only files below a
 * PATH, a source root or a captured project are read, so a module cannot pull in any other. */
#include <md5.h>

#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/ingest/phases.h"
#include "engine/store/write.h"

enum { LARGEST_SOURCE = 64 << 20 };

typedef struct {
    const char *origin;
    PreparedFile prepared; /* its content is not present if it could not be read */
    char checksum[MD5_DIGEST_STRING_LENGTH];
    Arena arena;
} FoundSource;

typedef struct {
    Ingest *ingest;
    Interner origins; /* numbers the sources */
    VECTOR(FoundSource) sources;
    Arena scratch;
} SourcesPhase;

/* A folder that may hold sources. */
typedef struct {
    Text folder;
    Text config;
    bool outside;
} Root;

static bool add_source(SourcesPhase *phase, const Root *root, Text below, HandleVector *found) {
    Arena *arena = phase->ingest->arena;
    const Text origin =
        path_stays_inside(below) ? path_join(&phase->scratch, root->folder, below) : (Text){0};
    if (!origin.bytes || !file_is_regular(origin.bytes))
        return !phase->scratch.failed;
    const uint32_t number = interner_add_copy(arena, &phase->origins, origin);
    if (number == TABLE_NONE)
        return false;
    if (number == phase->sources.count) {
        const FoundSource source = {
            phase->origins.texts.items[number].bytes,
            {path_join(arena, root->config, below), ROLE_SOURCE, root->outside}};
        if (!source.prepared.path.bytes || !VECTOR_PUSH(arena, &phase->sources, source))
            return false;
    }
    return VECTOR_PUSH(arena, found, number);
}

/* The build may have run elsewhere, so ever shorter ends of its path are tried below the root.
 * Without a checksum to confirm it, a mere base name does not count. */
static bool search_root(SourcesPhase *phase, const Root *root, Text module_folder,
                        const SourceReference *reference, HandleVector *found) {
    Arena *arena = &phase->scratch;
    const Text whole = path_normalize(arena, path_join(arena, reference->folder, reference->name));
    const Text resolved_root = path_resolve(arena, root->folder.bytes);
    Text resolved = whole.bytes ? path_resolve(arena, whole.bytes) : whole;
    const uint32_t before = found->count;
    if (resolved.bytes && resolved_root.bytes && text_skip(&resolved, resolved_root.bytes) &&
        text_skip(&resolved, "/") && !add_source(phase, root, resolved, found))
        return false;
    const Text beside = path_normalize(arena, path_join(arena, module_folder, reference->name));
    if (!add_source(phase, root, beside, found) ||
        !add_source(phase, root, path_normalize(arena, reference->name), found))
        return false;
    Text rest = whole;
    for (Text step; found->count == before && text_split(&rest, '/', &step);)
        if ((reference->checksum.length || text_contains(rest, "/")) &&
            !(add_source(phase, root, rest, found) &&
              (!reference->checksum.length || text_contains(rest, "/") ||
               add_source(phase, root, path_normalize(arena, path_join(arena, module_folder, rest)),
                          found))))
            return false;
    return !arena->failed;
}

static bool search(SourcesPhase *phase, const CommitFile *module, const SourceReference *reference,
                   HandleVector *found) {
    const Ingest *ingest = phase->ingest;
    const FileRoot *own = &ingest->inputs->roots.items[module->root];
    const Text captured = own->manifest
                              ? manifest_source(&phase->scratch, own->manifest, reference->name)
                              : (Text){0};
    for (uint32_t i = 0; captured.bytes && i < own->manifest->roots.count; i++) {
        Text below = captured;
        const Root root = {own->manifest->roots.items[i].folder, own->config, true};
        if (text_skip(&below, root.folder.bytes) && text_skip(&below, "/") && !found->count &&
            !add_source(phase, &root, below, found))
            return false;
    }
    if (!search_root(phase, &(Root){own->folder, own->config, false},
                     path_folder(fileset_below_root(module, module->path)), reference, found))
        return false;
    for (uint32_t i = 0; i < ingest->request->source_root_count; i++)
        if (!search_root(phase,
                         &(Root){text_of(ingest->request->source_roots[i]), own->config, true},
                         TEXT(""), reference, found))
            return false;
    return true;
}

static bool produce(void *context, size_t number, Error *error) {
    const SourcesPhase *phase = context;
    FoundSource *source = &phase->sources.items[number];
    Text content;
    if (!file_read_regular(&source->arena, source->origin, LARGEST_SOURCE, &content, error))
        return !error->out_of_memory;
    MD5Data((const uint8_t *)content.bytes, content.length, source->checksum);
    return store_prepare_file(phase->ingest->store, &source->arena, phase->ingest->part.commit,
                              source->prepared.path, content, &source->prepared.content, error);
}

static bool consume(void *context, size_t number, Error *error) {
    const SourcesPhase *phase = context;
    const Ingest *ingest = phase->ingest;
    FoundSource *source = &phase->sources.items[number];
    /* An assembly file can be a module and a source at once. */
    const bool added =
        !source->prepared.content.present ||
        (!source->prepared.outside && fileset_find(ingest->inputs, source->prepared.path)) ||
        store_add_file(ingest->store, &ingest->part, &source->prepared, error);
    arena_release(&source->arena);
    return added;
}

/* Each name is linked to its first candidate that is not known to be another version. */
static bool link_module(const SourcesPhase *phase, uint32_t file, const HandleVector *candidates,
                        Error *error) {
    const Ingest *ingest = phase->ingest;
    const SourceReferenceList *references = &ingest->references[file];
    SourceLinkList links = {0};
    Interner linked = {0};
    for (uint32_t i = 0; i < references->count; i++) {
        const SourceReference *reference = &references->items[i];
        for (uint32_t j = 0;
             j < candidates[i].count && interner_find(&linked, reference->name) == TABLE_NONE;
             j++) {
            const FoundSource *source = &phase->sources.items[candidates[i].items[j]];
            if (!source->prepared.content.present ||
                (reference->checksum.length && !text_is(reference->checksum, source->checksum)))
                continue;
            const SourceLink link = {reference->name, source->prepared.path,
                                     source->prepared.content.digest};
            if (interner_add(ingest->arena, &linked, link.name) == TABLE_NONE ||
                !VECTOR_PUSH(ingest->arena, &links, link))
                return error_memory(error);
        }
    }
    return !links.count ||
           store_link_sources(ingest->store, ingest->part.commit,
                              ingest->inputs->files.items[file].path, &links, error);
}

/* By reference, the sources that it may mean. */
static HandleVector *search_module(SourcesPhase *phase, uint32_t file) {
    const Ingest *ingest = phase->ingest;
    const SourceReferenceList *references = &ingest->references[file];
    HandleVector *candidates = ARENA_ARRAY(ingest->arena, HandleVector, references->count);
    for (uint32_t i = 0; candidates && i < references->count; i++)
        if (!search(phase, &ingest->inputs->files.items[file], &references->items[i],
                    &candidates[i]))
            candidates = NULL;
    arena_release(&phase->scratch);
    return candidates;
}

bool phase_sources(Ingest *ingest, Error *error) {
    SourcesPhase phase = {ingest};
    const uint32_t count = ingest->inputs->files.count;
    HandleVector **candidates = ARENA_ARRAY(ingest->arena, HandleVector *, count);
    bool succeeded = candidates || error_memory(error);
    for (uint32_t i = 0; succeeded && i < count; i++)
        succeeded = (candidates[i] = search_module(&phase, i)) || error_memory(error);
    succeeded =
        succeeded && workers_run(&(Jobs){&phase, phase.sources.count,
                                         ingest->request->options.threads, 64, produce, consume},
                                 error);
    for (uint32_t i = 0; succeeded && i < count; i++)
        succeeded = link_module(&phase, i, candidates[i], error);
    for (uint32_t i = 0; i < phase.sources.count; i++)
        arena_release(&phase.sources.items[i].arena);
    return succeeded;
}
