/* file_snapshot.c: a Snapshot straight from files. Only summaries are kept: a listing is made
 * again when it is asked for, from a unit that stays open while memory allows. */
#include "engine/base/files.h"
#include "engine/base/mutex.h"
#include "engine/ingest/ingest.h"
#include "engine/ingest/items.h"
#include "engine/ingest/links.h"
#include "engine/listing/encoding.h"

/* Files stay open until they have this many bytes together. */
#define OPEN_BYTES ((size_t)96 << 20)

typedef struct {
    const CommitFile *input;
    Arena summaries, reading;
    Unit unit; /* its reader is NULL while it is closed */
} OpenFile;

typedef struct {
    FileSet set;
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
    if (!fileset_read(&file->reading, &snapshot->set, file->input, &content, error))
        return false;
    *digest = digest_of(content);
    return unit_read(&file->reading, fileset_display_name(file->input), content, &file->unit,
                     error);
}

static const Text *keep_texts(Arena *arena, const Text *texts, uint32_t count) {
    Text *kept = ARENA_ARRAY(arena, Text, count);
    for (uint32_t i = 0; i < count; i++)
        kept[i] = arena_copy_text(arena, texts[i]);
    return kept;
}

static void keep_item(Arena *arena, ItemSummary *item) {
    NamedMetric *others = ARENA_ARRAY(arena, NamedMetric, item->metrics.other_count);
    for (uint32_t i = 0; i < item->metrics.other_count; i++)
        others[i] = (NamedMetric){arena_copy_text(arena, item->metrics.others[i].name),
                                  item->metrics.others[i].value};
    item->callees = keep_texts(arena, item->callees, item->callee_count);
    item->mentions = keep_texts(arena, item->mentions, item->mention_count);
    item->metrics.others = others;
    item->metrics.other_capacity = item->metrics.other_count;
    Text *texts[] = {&item->symbol, &item->key, &item->display, &item->source_file};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy_text(arena, *texts[i]);
}

static bool summarize(OpenFile *file, FileSummary *summary, Error *error) {
    Arena *arena = &file->summaries;
    unit_describe(&file->unit, summary);
    summary->compiler = arena_copy_text(arena, summary->compiler);
    summary->target = arena_copy_text(arena, summary->target);
    summary->cpu = arena_copy_text(arena, summary->cpu);
    summary->items = ARENA_ARRAY(arena, ItemSummary, file->unit.item_count);
    file->unit.skips_places = true;
    for (uint32_t i = 0; i < file->unit.item_count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        Listing listing;
        if (!item_describe(&scratch, &file->unit, i, &summary->items[i], &listing, error))
            return false;
        keep_item(arena, &summary->items[i]);
    }
    file->unit.skips_places = false;
    summary->item_count = file->unit.item_count;
    return true;
}

static bool produce(void *context, size_t number, Error *error) {
    const FileSnapshot *snapshot = context;
    OpenFile *file = &snapshot->files.items[number];
    FileSummary *summary = &snapshot->summaries[number];
    WORKING_ON_FILE(text_of(fileset_display_name(file->input)));
    *summary = (FileSummary){
        .path = file->input->path, .module = file->input->module, .stage = file->input->stage};
    summary->stage.format = &unknown_format;
    if (!open_file(snapshot, file, &summary->content, error) || !summarize(file, summary, error)) {
        close_file(file);
        summary->problem = error_text(&file->summaries, error);
    }
    return true;
}

static bool consume(void *context, size_t number, Error *error) {
    (void)error;
    FileSnapshot *snapshot = context;
    OpenFile *file = &snapshot->files.items[number];
    snapshot->open_bytes += file->unit.source.text.length;
    if (snapshot->open_bytes > OPEN_BYTES && snapshot->files.count > 1)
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
    if (!open_file(snapshot, file, &digest, error)) {
        close_file(file);
        return false;
    }
    if (digest_equal(digest, summary->content))
        return true;
    close_file(file);
    return error_in_file(error, fileset_display_name(file->input),
                         "the file changed while it was read");
}

static void parts_release(Buffer (*parts)[LISTING_PART_COUNT]) {
    for (size_t i = 0; i < LISTING_PART_COUNT; i++)
        buffer_release(&(*parts)[i]);
}

/* A listing borrows from its unit. One that will be closed is copied by way of its blobs. */
static bool copy_listing(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    if (!unit->reader->list(&scratch, unit, item, listing, &(Metrics){0}, error))
        return false;
    SCOPED(parts_release) Buffer packed[LISTING_PART_COUNT] = {{0}};
    listing_pack(listing, packed);
    Text parts[LISTING_PART_COUNT];
    for (size_t i = 0; i < LISTING_PART_COUNT; i++)
        parts[i] = buffer_finish(&packed[i], arena);
    return listing_unpack(arena, parts, listing, error);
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
    HOLDING(&snapshot->lock);
    if (!file->unit.reader && !reopen(snapshot, file, &snapshot->summaries[number], error))
        return false;
    if (file == snapshot->reopened)
        return copy_listing(arena, &file->unit, index, listing, error);
    return file->unit.reader->list(arena, &file->unit, index, listing, &(Metrics){0}, error);
}

bool snapshot_from_paths(Arena *arena, const char *path, const char *settings,
                         const WorkOptions *options, Snapshot *result, Error *error) {
    static const SnapshotLoaders loaders = {.listing = load_listing};
    const WorkOptions chosen = options ? *options : (WorkOptions){0};
    FileSnapshot *snapshot = ARENA_NEW(arena, FileSnapshot);
    *snapshot = (FileSnapshot){.progress = chosen.progress, .lock = PTHREAD_MUTEX_INITIALIZER};
    *result = (Snapshot){.name = text_of(path), .loaders = &loaders, .context = snapshot};
    const FileSetRequest request = {.paths = &path, .path_count = 1, .settings = settings};
    if (!fileset_from_paths(arena, &request, &snapshot->set, error))
        return false;
    links_admit_modules(&snapshot->set);
    for (uint32_t i = 0; i < snapshot->set.files.count; i++)
        if (snapshot->set.files.items[i].role == ROLE_MODULE)
            VECTOR_PUSH(arena, &snapshot->files,
                        (OpenFile){.input = &snapshot->set.files.items[i]});
    snapshot->summaries = ARENA_ARRAY(arena, FileSummary, snapshot->files.count);
    result->files = snapshot->summaries;
    result->file_count = snapshot->files.count;
    result->passed_over = snapshot->set.passed_over;
    for (uint32_t i = 0; i < snapshot->set.warnings.count; i++) {
        const Problem *warning = &snapshot->set.warnings.items[i];
        VECTOR_PUSH(arena, &result->problems,
                    (InputProblem){warning->path, warning->module, warning->message});
    }
    result->settings = snapshot->set.settings;
    const Jobs jobs = {.context = snapshot,
                       .count = snapshot->files.count,
                       .threads = chosen.threads,
                       .window = 16,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}

void snapshot_from_paths_release(Snapshot *result) {
    const FileSnapshot *snapshot = result->context;
    for (uint32_t i = 0; snapshot && i < snapshot->files.count; i++) {
        arena_release(&snapshot->files.items[i].summaries);
        arena_release(&snapshot->files.items[i].reading);
    }
    *result = (Snapshot){0};
}
