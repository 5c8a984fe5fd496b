/* derive.c: reads a module and its companions, and lists and analyses each item. */
#include "engine/ingest/derive.h"

#include "engine/formats/analyses.h"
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
    Arena *arena;  /* of the result */
    Arena reading; /* of the unit and all else that ends with the derivation's making */
    Store *store;
    const FileSet *inputs;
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
static bool note_fault(Deriver *deriver, const CommitFile *file) {
    add_to_key(deriver->derived, text_of(deriver->error->message));
    return problem_add(deriver->arena, &deriver->derived->problems, file, deriver->error);
}

static bool read_companion(Deriver *deriver, const CommitFile *file, Companion *companion) {
    companion->file = file;
    if (companion->file && !fileset_read(&deriver->reading, deriver->inputs, companion->file,
                                         &companion->content, deriver->error)) {
        companion->file = NULL;
        if (deriver->inputs->store || !note_fault(deriver, file))
            return false;
    }
    add_to_key(deriver->derived, companion->content);
    return true;
}

static bool make_key(Deriver *deriver, Digest content) {
    const ManifestFile *captured = deriver->file->captured;
    const char version = DERIVATION_VERSION;
    deriver->derived->key = content;
    add_to_key(deriver->derived, (Text){&version, 1});
    add_to_key(deriver->derived, deriver->file->path);
    if (captured) {
        const Text known[] = {captured->compiler, captured->flags, captured->cpu, captured->note};
        for (size_t i = 0; i < COUNT_OF(known); i++)
            add_to_key(deriver->derived, known[i]);
    }
    const FileSet *inputs = deriver->inputs;
    RecordFiles records = {0};
    if (!records_find(&deriver->reading, inputs, deriver->file, &records) ||
        !VECTOR_RESERVE(&deriver->reading, &deriver->records, records.count))
        return error_memory(deriver->error);
    for (uint32_t i = 0; i < records.count; i++) {
        Companion *companion = &deriver->records.items[deriver->records.count++];
        *companion = (Companion){0};
        if (!read_companion(deriver, records.items[i], companion))
            return false;
    }
    return read_companion(deriver, fileset_companion(inputs, deriver->file, ROLE_REMARKS),
                          &deriver->remarks) &&
           read_companion(deriver, fileset_companion(inputs, deriver->file, ROLE_FIGURES),
                          &deriver->figures);
}

static bool read_companions(Deriver *deriver, const Unit *unit, RemarkList *remarks,
                            PtxasReport *figures) {
    Arena *arena = &deriver->reading;
    const Companion *companion = &deriver->remarks;
    Source source;
    /* The optimizer's remarks are about the IR, not about what another compiler made of it. */
    if (companion->file && unit->reader->format->has_remarks &&
        !(source_decode(arena, companion->file->path.bytes, companion->content, &source,
                        deriver->error) &&
          remarks_read(arena, &source, remarks, deriver->error))) {
        *remarks = (RemarkList){0};
        if (!note_fault(deriver, companion->file))
            return false;
    }
    companion = &deriver->figures;
    if (!companion->file || !unit->reader->format->has_ptxas_figures)
        return true;
    if (!source_decode(arena, companion->file->path.bytes, companion->content, &source,
                       deriver->error))
        return note_fault(deriver, companion->file);
    return ptxas_read(arena, source.text, figures) || error_memory(deriver->error);
}

static bool read_records(Deriver *deriver, Unit *unit) {
    ProblemList *problems = &deriver->derived->problems;
    RecordSubject subject = {&deriver->reading, deriver->file, unit};
    const uint32_t earlier = problems->count;
    for (uint32_t i = 0; i < deriver->records.count; i++) {
        const Companion *records = &deriver->records.items[i];
        RecordReader reader = {&subject, records->file, deriver->arena, problems, deriver->error};
        if (records->file && !supplement_read(&reader, records->content, &deriver->supplement))
            return false;
    }
    if (problems->count > earlier) /* as in note_fault */
        add_to_key(deriver->derived, problems->items[earlier].message);
    return true;
}

static bool add_findings(const Deriver *deriver) {
    SCOPED(buffer_release) Buffer packed = {0};
    supplement_pack_findings(&deriver->supplement, &packed);
    const bool added =
        packed.failed ? error_memory(deriver->error)
                      : !packed.length ||
                            derivation_add_extra(deriver->derived->derivation, SUPPLIED_FINDINGS,
                                                 buffer_text(&packed), deriver->error);
    buffer_release(&packed);
    return added;
}

static bool add_item(const Deriver *deriver, Unit *unit, UnitAnalyses *facts,
                     const PtxasReport *figures, uint32_t item) {
    SCOPED(arena_release) Arena arena = {0};
    ItemSummary summary;
    Listing listing;
    Annotations annotations;
    Error *error = deriver->error;
    const bool function = unit->items[item].kind == ITEM_FUNCTION;
    const bool added =
        item_describe(&arena, unit, item, &summary, &listing, error) &&
        (!function || (unit_analyses_annotate(&arena, facts, item, &listing, &annotations,
                                              &summary.metrics, error) &&
                       ((ptxas_add_figures(&arena, figures, summary.symbol, &summary.metrics) &&
                         supplement_apply(&arena, &deriver->supplement, item, &summary, &listing,
                                          &annotations)) ||
                        error_memory(error)))) &&
        derivation_add_item(deriver->derived->derivation, &summary, &listing,
                            function ? &annotations : NULL, error);
    arena_release(&arena);
    return added;
}

bool source_reference_keep(Arena *arena, SourceReferenceList *list,
                           const SourceReference *reference) {
    const SourceReference kept = {arena_copy_text(arena, reference->name),
                                  arena_copy_text(arena, reference->folder),
                                  arena_copy_text(arena, reference->checksum)};
    return !arena->failed && VECTOR_PUSH(arena, list, kept);
}

static bool keep_references(Deriver *deriver, Unit *unit) {
    SourceReference *found = NULL;
    uint32_t count = 0;
    if (unit->reader->sources &&
        !unit->reader->sources(&deriver->reading, unit, &found, &count, deriver->error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!source_reference_keep(deriver->arena, &deriver->derived->references, &found[i]))
            return error_memory(deriver->error);
    return true;
}

static bool start(Deriver *deriver) {
    Derived *derived = deriver->derived;
    derived->derivation = derivation_start(deriver->store, deriver->arena, derived->key,
                                           DERIVATION_VERSION, deriver->error);
    return derived->derivation;
}

static bool derive_unit(Deriver *deriver, Text content) {
    Derived *derived = deriver->derived;
    Error *error = deriver->error;
    Unit unit;
    RemarkList remarks = {0};
    PtxasReport figures = {0};
    UnitAnalyses *facts;
    if (!unit_read(&deriver->reading, deriver->file->path.bytes, content, &unit, error) ||
        !read_companions(deriver, &unit, &remarks, &figures) || !read_records(deriver, &unit) ||
        !(facts = unit_analyses_prepare(&deriver->reading, &unit, error)) || !start(deriver))
        return false;
    for (uint32_t item = 0; item < unit.item_count; item++)
        if (!add_item(deriver, &unit, facts, &figures, item))
            return false;
    FileSummary summary = {0};
    const ManifestFile *captured = deriver->file->captured;
    unit_describe(&unit, &summary);
    if (captured) {
        summary.compiler = captured->compiler.length ? captured->compiler : summary.compiler;
        summary.cpu = captured->cpu.length ? captured->cpu : summary.cpu;
        summary.flags = captured->flags;
        summary.note = captured->note;
    }
    derived->first_opaque_line = unit.first_opaque_line;
    return (!remarks.count || derivation_add_remarks(derived->derivation, remarks, error)) &&
           add_findings(deriver) && keep_references(deriver, &unit) &&
           derivation_finish(derived->derivation, &summary, &derived->references, error);
}

/* Errors that name no file, or another, are not the module's fault. */
static bool derive_unreadable(Deriver *deriver) {
    Error *error = deriver->error;
    if (error->out_of_memory ||
        !text_is(text_slice(deriver->file->path, 0, sizeof error->file - 1), error->file))
        return false;
    SCOPED(buffer_release) Buffer problem = {0};
    error_describe(error, &problem);
    const FileSummary summary = {.stage.format = &unknown_format,
                                 .problem = buffer_finish(&problem, deriver->arena)};
    add_to_key(deriver->derived, summary.problem);
    deriver->derived->references.count = 0;
    return (summary.problem.bytes || error_memory(error)) && start(deriver) &&
           derivation_finish(deriver->derived->derivation, &summary, NULL, error);
}

bool derive_module(Arena *arena, Store *store, const FileSet *inputs, const CommitFile *file,
                   Text content, Digest digest, Derived *derived, Error *error) {
    *derived = (Derived){0};
    Deriver deriver = {arena, {0}, store, inputs, file, .derived = derived, .error = error};
    bool found = false;
    const bool succeeded =
        make_key(&deriver, digest) &&
        store_find_derivation(store, arena, derived->key, &found, &derived->references, error) &&
        (found || derive_unit(&deriver, content) || derive_unreadable(&deriver));
    arena_release(&deriver.reading);
    return succeeded;
}

bool derive_store(Store *store, CommitId commit, const CommitFile *file, const Derived *derived,
                  Error *error) {
    return (!derived->derivation || store_add_derivation(store, derived->derivation, error)) &&
           store_attach_derivation(store, commit, file->path, file->module, file->stage,
                                   derived->key, error);
}
