/* file_snapshot.c: a Snapshot straight from files. Only summaries are kept: a listing is made
 * again when it is asked for, from a unit that stays open while memory allows. */
#include <pthread.h>

#include "engine/base/files.h"
#include "engine/ingest/ingest.h"
#include "engine/ingest/items.h"
#include "engine/listing/encoding.h"

/* Files stay open until they have this many bytes together. */
#define OPEN_BYTES ((size_t)96 << 20)

typedef struct {
    const CommitFile *input;
    Arena summaries, reading;
    Unit unit; /* its format is NULL while it is closed */
} OpenFile;

typedef struct {
    FileSet inputs;
    FileSummary *summaries;
    VECTOR(OpenFile) files;
    const Progress *progress;
    size_t open_bytes;
    OpenFile *reopened; /* the one beyond OPEN_BYTES */
    pthread_mutex_t lock;
} FileSnapshot;

static void close_file(OpenFile *file) {
    arena_release(&file->reading);
    file->unit.reader = NULL;
}

static bool open_file(const FileSnapshot *snapshot, OpenFile *file, Digest *digest, Error *error) {
    Text content;
    if (!fileset_read(&file->reading, &snapshot->inputs, file->input, &content, error))
        return false;
    *digest = digest_of(content);
    return unit_read(&file->reading, fileset_display_name(file->input), content, &file->unit,
                     error);
}

static bool keep_item(Arena *arena, ItemSummary *item) {
    Text *callees = ARENA_ARRAY(arena, Text, item->callee_count);
    NamedMetric *others = ARENA_ARRAY(arena, NamedMetric, item->metrics.other_count);
    if (!callees || !others)
        return false;
    for (uint32_t i = 0; i < item->callee_count; i++)
        callees[i] = arena_copy_text(arena, item->callees[i]);
    for (uint32_t i = 0; i < item->metrics.other_count; i++)
        others[i] = (NamedMetric){arena_copy_text(arena, item->metrics.others[i].name),
                                  item->metrics.others[i].value};
    item->callees = callees;
    item->metrics.others = others;
    item->metrics.other_capacity = item->metrics.other_count;
    Text *texts[] = {&item->symbol, &item->key, &item->display, &item->source_file};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy_text(arena, *texts[i]);
    return !arena->failed;
}

static bool summarize(OpenFile *file, FileSummary *summary, Error *error) {
    Arena *arena = &file->summaries;
    unit_describe(&file->unit, summary);
    summary->compiler = arena_copy_text(arena, summary->compiler);
    summary->target = arena_copy_text(arena, summary->target);
    summary->cpu = arena_copy_text(arena, summary->cpu);
    summary->items = ARENA_ARRAY(arena, ItemSummary, file->unit.item_count);
    bool succeeded = !arena->failed || error_memory(error);
    file->unit.skips_places = true;
    for (uint32_t i = 0; succeeded && i < file->unit.item_count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        Listing listing;
        succeeded = item_describe(&scratch, &file->unit, i, &summary->items[i], &listing, error) &&
                    (keep_item(arena, &summary->items[i]) || error_memory(error));
        arena_release(&scratch);
    }
    file->unit.skips_places = false;
    summary->item_count = succeeded ? file->unit.item_count : 0;
    return succeeded;
}

static bool produce(void *context, size_t number, Error *error) {
    const FileSnapshot *snapshot = context;
    OpenFile *file = &snapshot->files.items[number];
    FileSummary *summary = &snapshot->summaries[number];
    *summary = (FileSummary){.path = file->input->path,
                             .module = file->input->module,
                             .stage = stage_make(file->input->stage)};
    summary->stage.format = &unknown_format;
    if (open_file(snapshot, file, &summary->content, error) && summarize(file, summary, error))
        return true;
    close_file(file);
    ProblemList problems = {0};
    if (!problem_add(&file->summaries, &problems, file->input, error))
        return false;
    summary->problem = problems.items[0].message;
    return true;
}

static bool consume(void *context, size_t number, Error *error) {
    (void)error;
    FileSnapshot *snapshot = context;
    OpenFile *file = &snapshot->files.items[number];
    if ((snapshot->open_bytes += file->unit.source.text.length) > OPEN_BYTES &&
        snapshot->files.count > 1)
        close_file(file);
    progress_update(snapshot->progress, "reading", number + 1, snapshot->files.count,
                    file->input->path);
    return true;
}

static bool reopen(FileSnapshot *snapshot, OpenFile *file, const FileSummary *summary,
                   Error *error) {
    if (snapshot->reopened)
        close_file(snapshot->reopened);
    snapshot->reopened = file;
    Digest digest;
    if (open_file(snapshot, file, &digest, error) &&
        (digest_equal(digest, summary->content) ||
         error_at(error, (Location){fileset_display_name(file->input)},
                  "the file changed while it was read")))
        return true;
    close_file(file);
    return false;
}

/* A listing borrows from its unit. One that will be closed is copied by way of its blobs. */
static bool copy_listing(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Buffer packed[LISTING_PART_COUNT] = {{0}};
    Text parts[LISTING_PART_COUNT];
    const bool listed = unit->reader->list(&scratch, unit, item, listing, &(Metrics){0}, error);
    if (listed)
        listing_pack(listing, packed);
    for (size_t i = 0; i < LISTING_PART_COUNT; i++)
        parts[i] = buffer_finish(&packed[i], arena);
    arena_release(&scratch);
    return listed &&
           (arena->failed ? error_memory(error) : listing_unpack(arena, parts, listing, error));
}

static bool load_listing(void *context, Arena *arena, ItemRef item, Listing *listing,
                         Error *error) {
    FileSnapshot *snapshot = context;
    /* A caller may have copied the summaries to rename them, but their items stay. */
    uint32_t number = 0;
    while (snapshot->summaries[number].items != item.file->items)
        number++;
    OpenFile *file = &snapshot->files.items[number];
    const uint32_t index = (uint32_t)(item.item - item.file->items);
    pthread_mutex_lock(&snapshot->lock);
    const bool loaded =
        (file->unit.reader || reopen(snapshot, file, &snapshot->summaries[number], error)) &&
        (file == snapshot->reopened
             ? copy_listing(arena, &file->unit, index, listing, error)
             : file->unit.reader->list(arena, &file->unit, index, listing, &(Metrics){0}, error));
    pthread_mutex_unlock(&snapshot->lock);
    return loaded;
}

bool snapshot_from_paths(Arena *arena, const char *path, const char *settings,
                         const WorkOptions *options, Snapshot *result, Error *error) {
    static const SnapshotLoaders loaders = {.listing = load_listing};
    FileSnapshot *snapshot = ARENA_NEW(arena, FileSnapshot);
    *result = (Snapshot){.name = text_of(path), .loaders = &loaders, .context = snapshot};
    if (!snapshot)
        return error_memory(error);
    *snapshot = (FileSnapshot){.progress = options ? options->progress : NULL,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!fileset_from_paths(arena, &(FileSetRequest){&path, 1, settings}, &snapshot->inputs, error))
        return false;
    for (uint32_t i = 0; i < snapshot->inputs.files.count; i++)
        if (snapshot->inputs.files.items[i].role == ROLE_MODULE &&
            !VECTOR_PUSH(arena, &snapshot->files, (OpenFile){&snapshot->inputs.files.items[i]}))
            return error_memory(error);
    if (!(result->files = snapshot->summaries =
              ARENA_ARRAY(arena, FileSummary, snapshot->files.count)))
        return error_memory(error);
    result->file_count = snapshot->files.count;
    result->settings = snapshot->inputs.settings;
    return workers_run(&(Jobs){snapshot, snapshot->files.count, options ? options->threads : 0, 16,
                               produce, consume},
                       error);
}

void snapshot_from_paths_release(Snapshot *result) {
    const FileSnapshot *snapshot = result->context;
    for (uint32_t i = 0; snapshot && i < snapshot->files.count; i++) {
        arena_release(&snapshot->files.items[i].summaries);
        arena_release(&snapshot->files.items[i].reading);
    }
    *result = (Snapshot){0};
}
