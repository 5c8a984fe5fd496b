/* derive.c: reads a module and its companions, and lists and analyses each item. */
#include "engine/ingest/derive.h"

#include "engine/formats/analyses.h"
#include "engine/formats/ptx/occupancy.h"
#include "engine/formats/ptx/ptxas.h"
#include "engine/formats/remarks/remarks.h"
#include "engine/ingest/items.h"
#include "engine/ingest/records/supplement.h"
#include "engine/model/finding.h"
#include "engine/store/write.h"

/* A file that adds to a module. */
typedef struct {
    const CommitFile *file; /* NULL if there is none */
    Text content;
} Companion;

typedef struct {
    Arena *arena;   /* of the result */
    Arena *reading; /* of the unit and all else that ends with the derivation's making */
    Store *store;
    const FileSet *set;
    const CommitFile *file;
    Companion remarks, figures;
    VECTOR(Companion) records;
    Supplement supplement;
    Derived *derived;
    Error *error;
} Deriver;

static void add_to_key(Derived *derived, Text text) {
    derived->key = digest_combine(derived->key, digest_of(text));
}

/* A derivation with a fault gets a key of its own, so the next ingest tries, and says so, again. */
static void note_fault(Deriver *deriver, const CommitFile *file) {
    add_to_key(deriver->derived, text_of(deriver->error->message));
    problem_add(deriver->arena, &deriver->derived->problems, file, deriver->error);
}

/* file may be NULL. One on disk that cannot be read is a fault; one in the archive is damage. */
static bool read_companion(Deriver *deriver, const CommitFile *file, Companion *companion) {
    *companion = (Companion){.file = file};
    if (file &&
        !fileset_read(deriver->reading, deriver->set, file, &companion->content, deriver->error)) {
        if (deriver->set->store)
            return false;
        companion->file = NULL;
        note_fault(deriver, file);
    }
    add_to_key(deriver->derived, companion->content);
    return true;
}

static bool make_key(Deriver *deriver, Digest content) {
    const FileSet *set = deriver->set;
    const CommitFile *file = deriver->file;
    const char version = DERIVATION_VERSION;
    deriver->derived->key = content;
    add_to_key(deriver->derived, (Text){&version, 1});
    add_to_key(deriver->derived, file->path);
    if (file->captured) {
        add_to_key(deriver->derived, file->captured->compiler);
        add_to_key(deriver->derived, file->captured->flags);
        add_to_key(deriver->derived, file->captured->cpu);
        add_to_key(deriver->derived, file->captured->note);
    }
    const RecordFiles records = records_find(deriver->reading, set, file);
    for (uint32_t i = 0; i < records.count; i++) {
        Companion companion;
        if (!read_companion(deriver, records.items[i], &companion))
            return false;
        VECTOR_PUSH(deriver->reading, &deriver->records, companion);
    }
    if (!read_companion(deriver, fileset_companion(set, file, ROLE_REMARKS), &deriver->remarks))
        return false;
    return read_companion(deriver, fileset_companion(set, file, ROLE_FIGURES), &deriver->figures);
}

/* False if there is none, or it is no text. */
static bool decode_companion(Deriver *deriver, const Companion *companion, Source *source) {
    if (!companion->file)
        return false;
    if (source_decode(deriver->reading, companion->file->path.bytes, companion->content, source,
                      deriver->error))
        return true;
    note_fault(deriver, companion->file);
    return false;
}

static RemarkList read_remarks(Deriver *deriver, const Format *format) {
    RemarkList remarks = {0};
    Source source;
    if (!format->has_remarks || !decode_companion(deriver, &deriver->remarks, &source))
        return remarks;
    if (remarks_read(deriver->reading, &source, &remarks, deriver->error))
        return remarks;
    note_fault(deriver, deriver->remarks.file);
    return (RemarkList){0};
}

static PtxasReport read_figures(Deriver *deriver, const Format *format) {
    PtxasReport figures = {0};
    Source source;
    if (format->has_ptxas_figures && decode_companion(deriver, &deriver->figures, &source))
        ptxas_read(deriver->reading, source.text, &figures);
    return figures;
}

static void read_records(Deriver *deriver, Unit *unit) {
    ProblemList *problems = &deriver->derived->problems;
    RecordSubject subject = {.arena = deriver->reading, .module = deriver->file, .unit = unit};
    const uint32_t earlier = problems->count;
    for (uint32_t i = 0; i < deriver->records.count; i++) {
        const Companion *records = &deriver->records.items[i];
        RecordReader reader = {.subject = &subject,
                               .file = records->file,
                               .problem_arena = deriver->arena,
                               .problems = problems,
                               .error = deriver->error};
        if (records->file)
            supplement_read(&reader, records->content, &deriver->supplement);
    }
    if (problems->count > earlier) /* as in note_fault */
        add_to_key(deriver->derived, problems->items[earlier].message);
}

static bool add_findings(const Deriver *deriver) {
    SCOPED(buffer_release) Buffer packed = {0};
    supplement_pack_findings(&deriver->supplement, &packed);
    if (!packed.length)
        return true;
    return derivation_add_extra(deriver->derived->derivation, SUPPLIED_FINDINGS,
                                buffer_text(&packed), deriver->error);
}

static bool add_item(const Deriver *deriver, Unit *unit, UnitAnalyses *analyses,
                     const PtxasReport *figures, uint32_t item) {
    SCOPED(arena_release) Arena arena = {0};
    Derivation *derivation = deriver->derived->derivation;
    ItemSummary summary;
    Listing listing;
    if (!item_describe(&arena, unit, item, &summary, &listing, deriver->error))
        return false;
    if (summary.kind != ITEM_FUNCTION)
        return derivation_add_item(derivation, &summary, &listing, NULL, deriver->error);
    Annotations annotations;
    if (!unit_analyses_annotate(&arena, analyses, item, &listing, &annotations, &summary.metrics,
                                deriver->error))
        return false;
    ptxas_add_metrics(&arena, figures, summary.symbol, &summary.metrics);
    if (summary.kernel && unit->reader->format->has_ptxas_figures)
        occupancy_add_metric(figures->architecture.length ? figures->architecture : unit->cpu,
                             &summary.metrics);
    supplement_apply(&arena, &deriver->supplement, item, &summary, &listing, &annotations);
    return derivation_add_item(derivation, &summary, &listing, &annotations, deriver->error);
}

void source_reference_keep(Arena *arena, SourceReferenceList *list,
                           const SourceReference *reference) {
    const SourceReference kept = {.name = arena_copy_text(arena, reference->name),
                                  .folder = arena_copy_text(arena, reference->folder),
                                  .checksum = arena_copy_text(arena, reference->checksum)};
    VECTOR_PUSH(arena, list, kept);
}

static void keep_references(Deriver *deriver, Unit *unit) {
    SourceReference *found = NULL;
    uint32_t count = 0;
    if (unit->reader->sources)
        unit->reader->sources(deriver->reading, unit, &found, &count, deriver->error);
    for (uint32_t i = 0; i < count; i++)
        source_reference_keep(deriver->arena, &deriver->derived->references, &found[i]);
}

static bool add_struct_sizes(Deriver *deriver, Unit *unit) {
    if (!unit->reader->struct_sizes)
        return true;
    const StructSizeList sizes = unit->reader->struct_sizes(deriver->reading, unit);
    SCOPED(buffer_release) Buffer packed = {0};
    struct_sizes_pack(&sizes, &packed);
    return !sizes.count || derivation_add_extra(deriver->derived->derivation, STRUCT_SIZES,
                                                buffer_text(&packed), deriver->error);
}

static void start(Deriver *deriver) {
    Derived *derived = deriver->derived;
    derived->derivation =
        derivation_start(deriver->store, deriver->arena, derived->key, DERIVATION_VERSION);
}

/* `capture` knows how the file was compiled better than the file does. */
static FileSummary summarize(const Unit *unit, const ManifestFile *captured) {
    FileSummary summary = {0};
    unit_describe(unit, &summary);
    if (!captured)
        return summary;
    if (captured->compiler.length)
        summary.compiler = captured->compiler;
    if (captured->cpu.length)
        summary.cpu = captured->cpu;
    summary.flags = captured->flags;
    if (captured->note.length)
        summary.note = captured->note;
    return summary;
}

static bool derive_unit(Deriver *deriver, Text content) {
    Derived *derived = deriver->derived;
    Error *error = deriver->error;
    Unit unit;
    if (!unit_read(deriver->reading, deriver->file->path.bytes, content, &unit, error))
        return false;
    const RemarkList remarks = read_remarks(deriver, unit.reader->format);
    const PtxasReport figures = read_figures(deriver, unit.reader->format);
    read_records(deriver, &unit);
    UnitAnalyses *analyses = unit_analyses_prepare(deriver->reading, &unit, error);
    if (!analyses)
        return false;
    start(deriver);
    for (uint32_t item = 0; item < unit.item_count; item++)
        if (!add_item(deriver, &unit, analyses, &figures, item))
            return false;
    if (remarks.count && !derivation_add_remarks(derived->derivation, remarks, error))
        return false;
    if (!add_findings(deriver) || !add_struct_sizes(deriver, &unit))
        return false;
    keep_references(deriver, &unit);
    derived->first_opaque_line = unit.first_opaque_line;
    const FileSummary summary = summarize(&unit, deriver->file->captured);
    return derivation_finish(derived->derivation, &summary, &derived->references, error);
}

static bool error_is_about(const Error *error, const CommitFile *file) {
    return text_is(text_slice(file->path, 0, sizeof error->file - 1), error->file);
}

static bool derive_unreadable(Deriver *deriver) {
    const FileSummary summary = {.stage.format = &unknown_format,
                                 .problem = error_text(deriver->arena, deriver->error)};
    add_to_key(deriver->derived, summary.problem);
    deriver->derived->references.count = 0;
    deriver->derived->is_unreadable = true;
    start(deriver);
    return derivation_finish(deriver->derived->derivation, &summary, NULL, deriver->error);
}

bool derive_module(Arena *arena, Store *store, const FileSet *set, const CommitFile *file,
                   Text content, Digest digest, Derived *derived, Error *error) {
    *derived = (Derived){0};
    SCOPED(arena_release) Arena reading = {0};
    Deriver deriver = {.arena = arena,
                       .reading = &reading,
                       .store = store,
                       .set = set,
                       .file = file,
                       .derived = derived,
                       .error = error};
    if (!make_key(&deriver, digest))
        return false;
    bool found = false;
    if (!store_find_derivation(store, arena, derived->key, &found, &derived->references, error))
        return false;
    if (found || derive_unit(&deriver, content))
        return true;
    /* An error that names no file, or another, is the store's. */
    if (!error_is_about(error, file))
        return false;
    return derive_unreadable(&deriver);
}

bool derive_store(Store *store, CommitId commit, const CommitFile *file, const Derived *derived,
                  Error *error) {
    if (derived->derivation && !store_add_derivation(store, derived->derivation, error))
        return false;
    return store_attach_derivation(store, commit, file->path, file->module, file->stage.name,
                                   derived->key, error);
}
