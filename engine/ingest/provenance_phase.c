/* provenance_phase.c: finds the compiler output that is older than its sources, and archives that
 * with the names of the files that were passed over. A source that is absent raises no alarm. */
#include <md5.h>

#include "engine/base/files.h"
#include "engine/ingest/phases.h"
#include "engine/store/write.h"

/* A source as it is on disk. */
typedef struct {
    Text digest;         /* empty if it cannot be read */
    bool may_be_private; /* it is no source code, so not even its digest is stored */
    /* With its line ends as they are, as LF, and as CRLF: a checkout may have converted them. */
    char checksums[3][MD5_DIGEST_STRING_LENGTH];
} DiskSource;

typedef struct {
    Ingest *ingest;
    Arena arena;
    Interner paths;
    VECTOR(const DiskSource *) sources; /* by number in paths */
    Provenance provenance;
} ProvenancePhase;

static void phase_release(ProvenancePhase *phase) { arena_release(&phase->arena); }

static void checksum_with_line_ends(Text content, const char *ending, char *checksum) {
    SCOPED(buffer_release) Buffer converted = {0};
    for (size_t at; (at = text_find(content, "\n")) != TEXT_NOT_FOUND;) {
        const Text line = text_slice(content, 0, at);
        buffer_add_text(&converted, text_slice(line, 0, at - text_ends_with(line, "\r")));
        buffer_add_string(&converted, ending);
        content = text_from(content, at + 1);
    }
    buffer_add_text(&converted, content);
    MD5Data((const uint8_t *)buffer_text(&converted).bytes, converted.length, checksum);
}

static void read_source(Arena *arena, Text folder, Text path, DiskSource *source) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text resolved = path_resolve(&scratch, path.bytes);
    const Text root = path_resolve(&scratch, folder.bytes);
    if (!resolved.bytes || !root.bytes || !path_is_within(resolved, root))
        return;
    Text content;
    Error ignored;
    if (!file_read_regular(&scratch, resolved.bytes, LARGEST_SOURCE, &content, &ignored))
        return;
    source->may_be_private = !file_is_source(resolved);
    source->digest = source_digest(arena, content);
    MD5Data((const uint8_t *)content.bytes, content.length, source->checksums[0]);
    checksum_with_line_ends(content, "\n", source->checksums[1]);
    checksum_with_line_ends(content, "\r\n", source->checksums[2]);
}

/* NULL unless name, which may be absolute, is a readable file below folder. */
static const DiskSource *find_below(ProvenancePhase *phase, Text folder, Text name) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text key = arena_format(&scratch, "%s\n%.*s", folder.bytes, TEXT_FORMAT(name));
    const uint32_t number = interner_add_copy(&phase->arena, &phase->paths, key);
    if (number == phase->sources.count) {
        DiskSource *source = ARENA_NEW(&phase->arena, DiskSource);
        read_source(&phase->arena, folder, path_join(&scratch, folder, name), source);
        VECTOR_PUSH(&phase->arena, &phase->sources, source);
    }
    const DiskSource *source = phase->sources.items[number];
    return source->digest.length ? source : NULL;
}

/* Below the captured project, else below a source root, else below the module's own PATH. */
static const DiskSource *find_source(ProvenancePhase *phase, const CommitFile *module, Text name) {
    const IngestRequest *request = phase->ingest->request;
    const FileRoot *own = &phase->ingest->set->roots.items[module->root];
    const DiskSource *source = NULL;
    for (uint32_t i = 0; !source && own->manifest && i < own->manifest->roots.count; i++) {
        const ManifestRoot *root = &own->manifest->roots.items[i];
        Text below = name;
        if (root->folder.length && text_skip(&below, root->prefix.bytes))
            source = find_below(phase, root->folder, below);
    }
    for (uint32_t i = 0; !source && i < request->source_root_count; i++)
        source = find_below(phase, text_of(request->source_roots[i]), name);
    return source ? source : find_below(phase, own->folder, name);
}

static bool has_checksum(const DiskSource *source, Text checksum) {
    for (size_t i = 0; source && i < COUNT_OF(source->checksums); i++)
        if (text_is(checksum, source->checksums[i]))
            return true;
    return false;
}

/* Whether some end of path names that version: the build may have run elsewhere. */
static bool is_found_unchanged(ProvenancePhase *phase, const CommitFile *module, Text path,
                               Text checksum) {
    Text dropped;
    do {
        if (has_checksum(find_source(phase, module, path), checksum))
            return true;
    } while (text_split(&path, '/', &dropped) && path.length);
    return false;
}

/* The file that a reference means beyond doubt, if that has changed; else NULL. A library's
 * "src/lib.rs" must not be taken for the project's. unit_folder is where the compiler ran. */
static const DiskSource *find_changed(ProvenancePhase *phase, const CommitFile *module,
                                      const SourceReference *reference, Text unit_folder) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text whole =
        path_normalize(&scratch, path_join(&scratch, reference->folder, reference->name));
    if (source_is_of_toolchain(whole) || text_contains(whole, "/.cargo/"))
        return NULL;
    const Text module_folder = path_folder(fileset_below_root(module, module->path));
    const Text beside = path_join(&scratch, module_folder, reference->name);
    const DiskSource *source = find_source(phase, module, whole);
    const bool is_absolute = text_starts_with(whole, "/");
    if (is_absolute && file_exists(whole.bytes))
        return has_checksum(source, reference->checksum) ? NULL : source;
    const DiskSource *namesake = find_source(phase, module, beside);
    if (has_checksum(namesake, reference->checksum) ||
        is_found_unchanged(phase, module, whole, reference->checksum))
        return NULL;
    if (source || (is_absolute && !text_equal(reference->folder, unit_folder)))
        return source;
    return namesake ? namesake : find_source(phase, module, reference->name);
}

static void add_stale(ProvenancePhase *phase, const CommitFile *module, Text name,
                      const DiskSource *source) {
    const StaleOutput stale = {.path = module->path,
                               .module = module->module,
                               .stage = module->stage.name,
                               .source = name,
                               .digest = source->may_be_private ? TEXT("") : source->digest};
    VECTOR_PUSH(&phase->arena, &phase->provenance.stale, stale);
}

/* By the digests of the manifest, and then by the checksums of debug info. */
static void check_module(ProvenancePhase *phase, uint32_t file) {
    const CommitFile *module = &phase->ingest->set->files.items[file];
    for (uint32_t i = 0; module->captured && i < module->captured->sources.count; i++) {
        const ManifestSource *captured = module->captured->sources.items[i];
        const DiskSource *source = find_source(phase, module, captured->name);
        if (source && !text_equal(source->digest, captured->digest)) {
            add_stale(phase, module, captured->name, source);
            return;
        }
    }
    const SourceReferenceList *references = &phase->ingest->references[file];
    for (uint32_t i = 0; i < references->count; i++) {
        const SourceReference *reference = &references->items[i];
        if (!reference->checksum.length)
            continue;
        const DiskSource *source =
            find_changed(phase, module, reference, references->items->folder);
        if (source) {
            add_stale(phase, module, reference->name, source);
            return;
        }
    }
}

static bool archive(ProvenancePhase *phase, Error *error) {
    const Ingest *ingest = phase->ingest;
    SCOPED(buffer_release) Buffer packed = {0};
    provenance_pack(&phase->provenance, &packed);
    PreparedFile file = {
        .path = path_join(&phase->arena, ingest->part.config, TEXT("irlens-provenance")),
        .role = ROLE_PROVENANCE,
        .outside = true};
    if (!store_prepare_file(ingest->store, &phase->arena, ingest->part.commit, file.path,
                            buffer_text(&packed), &file.content, error))
        return false;
    return store_add_file(ingest->store, &ingest->part, &file, error);
}

bool phase_provenance(Ingest *ingest, Error *error) {
    const FileSet *set = ingest->set;
    SCOPED(phase_release)
    ProvenancePhase phase = {.ingest = ingest, .provenance.passed_over = set->passed_over};
    for (uint32_t i = 0; i < set->roots.count; i++) {
        const FileRoot *root = &set->roots.items[i];
        const Text manifest = path_join(&phase.arena, root->config, TEXT(MANIFEST_NAME));
        if (root->capture_failed)
            VECTOR_PUSH(&phase.arena, &phase.provenance.stale, (StaleOutput){.path = manifest});
    }
    for (uint32_t i = 0; i < set->files.count; i++)
        if (set->files.items[i].in_share && set->files.items[i].role == ROLE_MODULE)
            check_module(&phase, i);
    if (!phase.provenance.passed_over.count && !phase.provenance.stale.count)
        return true;
    return archive(&phase, error);
}
