/* sources_phase.c: finds the sources that debug info names, and archives them. Only source code is
 * read, and only within the set's bounds. A captured project that lies elsewhere gives just the
 * files whose checksum the debug info has, which shows that the compiler read them. */
#include <md5.h>

#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/ingest/phases.h"
#include "engine/store/write.h"

typedef enum { REFUSAL_NONE, REFUSAL_NO_SOURCE, REFUSAL_OUTSIDE, REFUSAL_COUNT } Refusal;

typedef struct {
    const char *origin;
    Refusal refusal;
    Text required_checksum; /* lifts REFUSAL_OUTSIDE, if the file has it; may be empty */
    bool is_missed;         /* it was refused, and no other file took its place */
    PreparedFile prepared;  /* its content is not present if it could not be read */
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

static void phase_release(SourcesPhase *phase) {
    for (uint32_t i = 0; i < phase->sources.count; i++)
        arena_release(&phase->sources.items[i].arena);
    arena_release(&phase->scratch);
}

static Refusal find_refusal(SourcesPhase *phase, Text origin) {
    const Text resolved = path_resolve(&phase->scratch, origin.bytes);
    if (!resolved.bytes || !file_is_source(resolved))
        return REFUSAL_NO_SOURCE;
    return bounds_contain(&phase->ingest->set->bounds, resolved) ? REFUSAL_NONE : REFUSAL_OUTSIDE;
}

static void add_source(SourcesPhase *phase, const Root *root, Text below, HandleVector *found) {
    Arena *arena = phase->ingest->arena;
    if (!path_stays_inside(below))
        return;
    const Text origin = path_join(&phase->scratch, root->folder, below);
    if (!file_is_regular(origin.bytes))
        return;
    const uint32_t number = interner_add_copy(arena, &phase->origins, origin);
    if (number == phase->sources.count) {
        const FoundSource source = {.origin = phase->origins.texts.items[number].bytes,
                                    .refusal = find_refusal(phase, origin),
                                    .prepared = {.path = path_join(arena, root->config, below),
                                                 .role = ROLE_SOURCE,
                                                 .outside = root->outside}};
        VECTOR_PUSH(arena, &phase->sources, source);
    }
    VECTOR_PUSH(arena, found, number);
}

/* Drops folder and its slash from the start of path. False if path does not lie below folder. */
static bool skip_folder(Text *path, Text folder) {
    return folder.bytes && text_skip(path, folder.bytes) && text_skip(path, "/");
}

static void search_root(SourcesPhase *phase, const Root *root, Text module_folder,
                        const SourceReference *reference, HandleVector *found) {
    Arena *arena = &phase->scratch;
    const uint32_t before = found->count;
    const Text whole = path_normalize(arena, path_join(arena, reference->folder, reference->name));
    Text resolved = path_resolve(arena, whole.bytes);
    if (resolved.bytes && skip_folder(&resolved, path_resolve(arena, root->folder.bytes)))
        add_source(phase, root, resolved, found);
    add_source(phase, root, path_normalize(arena, path_join(arena, module_folder, reference->name)),
               found);
    add_source(phase, root, path_normalize(arena, reference->name), found);
    /* The build may have run elsewhere, so ever shorter ends of its path are tried. */
    Text rest = whole, dropped;
    while (found->count == before && text_split(&rest, '/', &dropped)) {
        if (text_contains(rest, "/")) {
            add_source(phase, root, rest, found);
        } else if (reference->checksum.length) { /* without that, a mere base name does not count */
            add_source(phase, root, rest, found);
            add_source(phase, root, path_normalize(arena, path_join(arena, module_folder, rest)),
                       found);
        }
    }
}

static void search_project(SourcesPhase *phase, const FileRoot *own, Text name,
                           HandleVector *found) {
    const Text captured = manifest_source(&phase->scratch, own->manifest, name);
    for (uint32_t i = 0; captured.bytes && !found->count && i < own->manifest->roots.count; i++) {
        const Root root = {
            .folder = own->manifest->roots.items[i].folder, .config = own->config, .outside = true};
        Text below = captured;
        if (skip_folder(&below, root.folder))
            add_source(phase, &root, below, found);
    }
}

/* Lets a file of the captured project be read wherever that lies, if it has the checksum. */
static void vouch_for(SourcesPhase *phase, const FileRoot *own, FoundSource *source,
                      Text checksum) {
    if (source->refusal != REFUSAL_OUTSIDE || source->required_checksum.length)
        return;
    const Text resolved = path_resolve(&phase->scratch, source->origin);
    for (uint32_t i = 0; i < own->manifest->roots.count; i++) {
        const Text root = path_resolve(&phase->scratch, own->manifest->roots.items[i].folder.bytes);
        if (root.bytes && path_is_within(resolved, root))
            source->required_checksum = checksum;
    }
}

static HandleVector search(SourcesPhase *phase, const CommitFile *module,
                           const SourceReference *reference) {
    const Ingest *ingest = phase->ingest;
    const FileRoot *own = &ingest->set->roots.items[module->root];
    HandleVector found = {0};
    if (own->manifest)
        search_project(phase, own, reference->name, &found);
    if (found.count)
        vouch_for(phase, own, &phase->sources.items[found.items[0]], reference->checksum);
    const Root given = {.folder = own->folder, .config = own->config};
    search_root(phase, &given, path_folder(fileset_below_root(module, module->path)), reference,
                &found);
    for (uint32_t i = 0; i < ingest->request->source_root_count; i++) {
        const Root root = {.folder = text_of(ingest->request->source_roots[i]),
                           .config = own->config,
                           .outside = true};
        search_root(phase, &root, TEXT(""), reference, &found);
    }
    return found;
}

/* A source that cannot be read is only not shown. */
static bool produce(void *context, size_t number, Error *error) {
    const SourcesPhase *phase = context;
    FoundSource *source = &phase->sources.items[number];
    WORKING_ON_FILE(text_of(source->origin));
    if (source->refusal && !source->required_checksum.length)
        return true;
    Text content;
    if (!file_read_regular(&source->arena, source->origin, LARGEST_SOURCE, &content, error))
        return true;
    MD5Data((const uint8_t *)content.bytes, content.length, source->checksum);
    if (source->refusal && !text_is(source->required_checksum, source->checksum))
        return true;
    return store_prepare_file(phase->ingest->store, &source->arena, phase->ingest->part.commit,
                              source->prepared.path, content, &source->prepared.content, error);
}

static bool consume(void *context, size_t number, Error *error) {
    const SourcesPhase *phase = context;
    const Ingest *ingest = phase->ingest;
    FoundSource *source = &phase->sources.items[number];
    /* An assembly file can be a module and a source at once. */
    const bool is_archived =
        !source->prepared.outside && fileset_find(ingest->set, source->prepared.path);
    if (source->prepared.content.present && !is_archived &&
        !store_add_file(ingest->store, &ingest->part, &source->prepared, error))
        return false;
    arena_release(&source->arena);
    return true;
}

/* The first candidate that is not known to be another version, or NULL. */
static const FoundSource *choose_source(const SourcesPhase *phase, const SourceReference *reference,
                                        const HandleVector *candidates) {
    for (uint32_t i = 0; i < candidates->count; i++) {
        const FoundSource *source = &phase->sources.items[candidates->items[i]];
        const bool is_other_version =
            reference->checksum.length && !text_is(reference->checksum, source->checksum);
        if (source->prepared.content.present && !is_other_version)
            return source;
    }
    return NULL;
}

static void note_missed(const SourcesPhase *phase, const HandleVector *candidates) {
    for (uint32_t i = 0; i < candidates->count; i++) {
        FoundSource *source = &phase->sources.items[candidates->items[i]];
        if (source->refusal && !source->prepared.content.present) {
            source->is_missed = true;
            return;
        }
    }
}

/* One warning for all files that were refused for this reason. */
static void warn_of_missed(const SourcesPhase *phase, Refusal refusal) {
    static const char *const reasons[REFUSAL_COUNT] = {
        [REFUSAL_NO_SOURCE] = "is no source code, so it is not read",
        [REFUSAL_OUTSIDE] = "leads outside the given folders, so it is not read; name its real "
                            "folder with --source-root"};
    const char *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < phase->sources.count; i++) {
        const FoundSource *source = &phase->sources.items[i];
        if (source->is_missed && source->refusal == refusal && count++ == 0)
            first = source->origin;
    }
    if (!first)
        return;
    SCOPED(buffer_release) Buffer message = {0};
    buffer_format(&message, "debug info names %s, which %s", first, reasons[refusal]);
    if (count > 1)
        buffer_format(&message, " (and %u more like it)", count - 1);
    Ingest *ingest = phase->ingest;
    const Problem warning = {
        .path = TEXT(""), .module = TEXT(""), .message = buffer_finish(&message, ingest->arena)};
    VECTOR_PUSH(ingest->arena, &ingest->result->warnings, warning);
}

static bool link_module(const SourcesPhase *phase, uint32_t file, const HandleVector *candidates,
                        Error *error) {
    const Ingest *ingest = phase->ingest;
    const SourceReferenceList *references = &ingest->references[file];
    SCOPED(arena_release) Arena scratch = {0};
    SourceLinkList links = {0};
    Interner linked = {0};
    for (uint32_t i = 0; i < references->count; i++) {
        const SourceReference *reference = &references->items[i];
        const FoundSource *source = choose_source(phase, reference, &candidates[i]);
        if (!source)
            note_missed(phase, &candidates[i]);
        if (!source || interner_add(&scratch, &linked, reference->name) < links.count)
            continue;
        const SourceLink link = {.name = reference->name,
                                 .path = source->prepared.path,
                                 .content = source->prepared.content.digest};
        VECTOR_PUSH(&scratch, &links, link);
    }
    if (!links.count)
        return true;
    return store_link_sources(ingest->store, ingest->part.commit,
                              ingest->set->files.items[file].path, &links, error);
}

/* By reference, the sources that it may mean. */
static HandleVector *search_module(SourcesPhase *phase, uint32_t file) {
    const Ingest *ingest = phase->ingest;
    const SourceReferenceList *references = &ingest->references[file];
    HandleVector *candidates = ARENA_ARRAY(ingest->arena, HandleVector, references->count);
    for (uint32_t i = 0; i < references->count; i++)
        candidates[i] = search(phase, &ingest->set->files.items[file], &references->items[i]);
    arena_release(&phase->scratch);
    return candidates;
}

bool phase_sources(Ingest *ingest, Error *error) {
    SCOPED(phase_release) SourcesPhase phase = {.ingest = ingest};
    const uint32_t count = ingest->set->files.count;
    HandleVector **candidates = ARENA_ARRAY(ingest->arena, HandleVector *, count);
    for (uint32_t i = 0; i < count; i++)
        candidates[i] = search_module(&phase, i);
    const Jobs jobs = {.context = &phase,
                       .count = phase.sources.count,
                       .threads = ingest->request->options.threads,
                       .window = 64,
                       .produce = produce,
                       .consume = consume};
    if (!workers_run(&jobs, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!link_module(&phase, i, candidates[i], error))
            return false;
    warn_of_missed(&phase, REFUSAL_NO_SOURCE);
    warn_of_missed(&phase, REFUSAL_OUTSIDE);
    return true;
}
