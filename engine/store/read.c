/* read.c: loading what a commit holds, and checking it on the way. */
#include "engine/store/read.h"

#include "engine/store/records.h"
#include "engine/store/seals.h"

static CommitPart read_part(Rows *rows, Arena *arena, CommitId commit) {
    return (CommitPart){
        .commit = commit, .config = row_text(rows, arena, 0), .shard = row_text(rows, arena, 1)};
}

/* Whether another part of the commit has just given the same file. */
static bool repeats_last(const ArchivedFileList *files, const ArchivedFile *file) {
    if (files->count == 0)
        return false;
    const ArchivedFile *last = &files->items[files->count - 1];
    return last->blob == file->blob && last->outside == file->outside &&
           text_equal(last->path, file->path);
}

static bool list_archive(Store *store, Arena *arena, CommitId commit, bool by_part,
                         ArchivedFileList *files, Error *error) {
    *files = (ArchivedFileList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    seal_check(&access, SEAL_COMMIT, commit);
    Rows rows = SQL_ROWS(&access,
                         "SELECT config, shard, path, role, outside, digest, size, blob"
                         " FROM stored_file LEFT JOIN stored_blob ON id = blob WHERE commit_id = ?"
                         " ORDER BY path, outside, blob, role IN ('source', 'case-file'), 1, 2",
                         sql_integer(commit));
    while (rows_next(&rows)) {
        const ArchivedFile file = {.part = read_part(&rows, arena, commit),
                                   .path = row_text(&rows, arena, 2),
                                   .role = row_choice(&rows, 3, file_role_names, ROLE_COUNT),
                                   .outside = row_integer(&rows, 4) != 0,
                                   .content = row_digest(&rows, 5),
                                   .size = (uint64_t)row_integer(&rows, 6),
                                   .blob = row_integer(&rows, 7)};
        if (by_part || !repeats_last(files, &file))
            VECTOR_PUSH(arena, files, file);
    }
    return access_leave(&access);
}

bool store_list_archive(Store *store, Arena *arena, CommitId commit, ArchivedFileList *files,
                        Error *error) {
    return list_archive(store, arena, commit, false, files, error);
}

bool store_list_archive_by_part(Store *store, Arena *arena, CommitId commit,
                                ArchivedFileList *files, Error *error) {
    return list_archive(store, arena, commit, true, files, error);
}

static StoredFile read_file(Rows *rows, Arena *arena, CommitId commit) {
    StoredFile file = {
        .part = read_part(rows, arena, commit),
        .summary = {.path = row_text(rows, arena, 2),
                    .module = row_text(rows, arena, 3),
                    .stage = stage_make(row_text(rows, arena, 4)),
                    .derived = row_choice(rows, 5, file_role_names, ROLE_COUNT) == ROLE_DERIVED,
                    .content = row_digest(rows, 6),
                    .compiler = row_text(rows, arena, 8),
                    .target = row_text(rows, arena, 9),
                    .cpu = row_text(rows, arena, 10),
                    .flags = row_text(rows, arena, 11),
                    .problem = row_text(rows, arena, 12),
                    .note = row_text(rows, arena, 13),
                    .opaque_count = (uint32_t)row_integer(rows, 14)},
        .key = row_digest(rows, 15),
        .version = (uint32_t)row_integer(rows, 16),
        .function_count = (uint32_t)row_integer(rows, 17),
        .instructions = row_integer(rows, 18),
        .derivation = row_integer(rows, 19),
        .blob = row_integer(rows, 20),
        .sources = row_integer(rows, 21)};
    file.summary.stage.format = format_named(row_view(rows, 7));
    return file;
}

bool store_list_files(Store *store, Arena *arena, CommitId commit, StoredFileList *files,
                      Error *error) {
    *files = (StoredFileList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    seal_check(&access, SEAL_COMMIT, commit);
    /* The "+" makes SQLite read the table, which the seal covers, and not its index. */
    Rows rows = SQL_ROWS(
        &access,
        "SELECT config, shard, path, module, stage, role, b.digest, format, compiler, target, cpu,"
        " flags, problem, note, opaque, key, version, functions, instructions, derivation, blob,"
        " sources FROM stored_file LEFT JOIN stored_blob b ON b.id = blob"
        " LEFT JOIN stored_derivation d ON d.id = derivation"
        " LEFT JOIN stored_roster r ON r.id = roster"
        " WHERE commit_id = ? AND +derivation IS NOT NULL ORDER BY module, stage, path",
        sql_integer(commit));
    while (rows_next(&rows)) {
        const StoredFile file = read_file(&rows, arena, commit);
        seal_check(&access, SEAL_DERIVATION, file.derivation);
        VECTOR_PUSH(arena, files, file);
    }
    return access_leave(&access);
}

static Text text_or(Rows *rows, Arena *arena, int column, Text fallback) {
    if (sqlite3_column_type(rows->statement, column) == SQLITE_NULL)
        return fallback;
    return row_text(rows, arena, column);
}

static void read_item(Rows *rows, Arena *arena, ItemSummary *item, StoredItem *stored) {
    item->symbol = row_text(rows, arena, 1);
    item->key = text_or(rows, arena, 2, item->symbol);
    item->display = text_or(rows, arena, 3, item->symbol);
    item->kind = row_integer(rows, 4) == ITEM_FUNCTION ? ITEM_FUNCTION : ITEM_GLOBAL;
    item->hashes = code_hashes_of(row_view(rows, 5));
    const Text details = row_text(rows, arena, 6);
    *stored = (StoredItem){.identity = item_identity(item, details),
                           .code = row_integer(rows, 7),
                           .names = row_integer(rows, 8),
                           .positions = row_integer(rows, 9),
                           .annotations = row_integer(rows, 10)};
    if (!item_details_unpack(arena, details, item, stored))
        access_damaged(rows->access, RECORD_UNREADABLE);
}

/* Identities are computed from what was read, so the item list's digest checks all of it. */
static void read_item_list(Access *access, Arena *arena, int64_t item_list, Digest expected,
                           StoredFile *file) {
    const uint32_t count = (uint32_t)SQL_RUN(
        access, "SELECT count(*) FROM stored_member WHERE roster = ?", sql_integer(item_list));
    ItemSummary *items = ARENA_ARRAY(arena, ItemSummary, count);
    StoredItem *stored = ARENA_ARRAY(arena, StoredItem, count);
    Rows rows = SQL_ROWS(access,
                         "SELECT position, name, key, display, kind, hashes, details, code, names,"
                         " positions, annotations FROM stored_member CROSS JOIN stored_symbol s"
                         " ON s.id = symbol CROSS JOIN stored_item i ON i.id = item"
                         " WHERE roster = ?",
                         sql_integer(item_list));
    while (rows_next(&rows)) {
        const uint64_t position = (uint64_t)row_integer(&rows, 0);
        if (position < count)
            read_item(&rows, arena, &items[position], &stored[position]);
    }
    Digest digest = {0};
    for (uint32_t i = 0; i < count; i++)
        digest = digest_combine(digest, stored[i].identity);
    if (!digest_equal(digest, expected))
        access_damaged(access, "a module's functions are not as they were written");
    file->summary.items = items;
    file->summary.item_count = count;
    file->items = stored;
}

bool store_load_items(Store *store, Arena *arena, StoredFile *file, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = SQL_ROWS(&access,
                         "SELECT roster, digest, layout FROM stored_derivation d"
                         " JOIN stored_roster r ON r.id = roster WHERE d.id = ?",
                         sql_integer(file->derivation));
    if (!rows_next(&rows)) {
        access_damaged(&access, "a module's functions are missing");
        return false;
    }
    const BlobId layout_blob = row_integer(&rows, 2);
    read_item_list(&access, arena, row_integer(&rows, 0), row_digest(&rows, 1), file);
    if (!access_leave(&access))
        return false;
    Unpacker layout = {0};
    if (!store_load_blob(store, arena, layout_blob, &layout.rest, error))
        return false;
    for (uint32_t i = 0; i < file->summary.item_count; i++)
        if (!item_layout_unpack(arena, &layout, &file->summary.items[i], &file->items[i]))
            return store_damaged(store, error, RECORD_UNREADABLE);
    return true;
}

bool store_load_files(Store *store, Arena *arena, CommitId commit, StoredFileList *files,
                      Error *error) {
    if (!store_list_files(store, arena, commit, files, error))
        return false;
    for (uint32_t i = 0; i < files->count; i++)
        if (!store_load_items(store, arena, &files->items[i], error))
            return false;
    return true;
}

bool store_load_listing_parts(Store *store, Arena *arena, const StoredItem *item,
                              Text parts[LISTING_PART_COUNT], Error *error) {
    parts[LISTING_ANCHORS] = item->anchors;
    if (!store_load_blob(store, arena, item->code, &parts[LISTING_CODE], error))
        return false;
    if (!store_load_blob(store, arena, item->names, &parts[LISTING_NAMES], error))
        return false;
    if (!store_load_blob(store, arena, item->positions, &parts[LISTING_POSITIONS], error))
        return false;
    /* Each blob is sound by now, but a damaged row may name the wrong one. */
    if (!digest_equal(listing_parts_digest(parts), item->listing_digest))
        return store_damaged(store, error, "a function has another's code");
    return true;
}

bool store_load_listing(Store *store, Arena *arena, const StoredItem *item, Listing *listing,
                        Error *error) {
    Text parts[LISTING_PART_COUNT];
    if (!store_load_listing_parts(store, arena, item, parts, error))
        return false;
    return listing_unpack(arena, parts, listing, error);
}

bool store_load_packed_annotations(Store *store, Arena *arena, const StoredItem *item, Text *packed,
                                   Error *error) {
    if (!store_load_blob(store, arena, item->annotations, packed, error))
        return false;
    if (!digest_equal(digest_of(*packed), item->annotations_digest))
        return store_damaged(store, error, "a function has another's facts");
    return true;
}

bool store_load_annotations(Store *store, Arena *arena, const StoredItem *item,
                            Annotations *annotations, Error *error) {
    *annotations = (Annotations){0};
    Text packed;
    if (!store_load_packed_annotations(store, arena, item, &packed, error))
        return false;
    if (packed.length == 0)
        return true;
    return annotations_unpack(arena, packed, annotations, error);
}

bool store_load_extra(Store *store, Arena *arena, const StoredFile *file, const char *kind,
                      Text *content, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const BlobId blob =
        SQL_RUN(&access, "SELECT blob FROM stored_extra WHERE derivation = ? AND kind = ?",
                sql_integer(file->derivation), sql_string(kind));
    if (!access_leave(&access))
        return false;
    return store_load_blob(store, arena, blob, content, error);
}

bool store_load_remarks(Store *store, Arena *arena, const StoredFile *file, RemarkList *remarks,
                        Error *error) {
    *remarks = (RemarkList){0};
    Text parts[REMARKS_PART_COUNT];
    for (int i = 0; i < REMARKS_PART_COUNT; i++)
        if (!store_load_extra(store, arena, file, remarks_extras[i], &parts[i], error))
            return false;
    if (parts[REMARKS_TEXT].length == 0)
        return true;
    return remarks_unpack(arena, parts, remarks, error);
}

bool store_load_source_links(Store *store, Arena *arena, const StoredFile *file,
                             SourceLinkList *links, Error *error) {
    Text packed;
    if (!store_load_blob(store, arena, file->sources, &packed, error))
        return false;
    if (!source_links_unpack(arena, packed, links))
        return store_damaged(store, error, RECORD_UNREADABLE);
    return true;
}

bool store_load_runs(Store *store, Arena *arena, CommitId commit, StoredRunList *runs,
                     Error *error) {
    *runs = (StoredRunList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    seal_check(&access, SEAL_COMMIT, commit);
    Rows rows = SQL_ROWS(&access,
                         "SELECT config, shard, key, profile, trace, summary FROM stored_run"
                         " WHERE commit_id = ? ORDER BY module, stage, case_name",
                         sql_integer(commit));
    while (rows_next(&rows)) {
        StoredRun run = {.part = read_part(&rows, arena, commit),
                         .key = row_digest(&rows, 2),
                         .profile = row_integer(&rows, 3),
                         .trace = row_integer(&rows, 4)};
        Text packed;
        if (!store_load_blob(store, arena, row_integer(&rows, 5), &packed, error))
            return false;
        if (!run_summary_unpack(arena, packed, &run.summary, error))
            return false;
        VECTOR_PUSH(arena, runs, run);
    }
    return access_leave(&access);
}

bool store_load_trace(Store *store, Arena *arena, CommitId commit, Text module, Text stage,
                      Text case_name, Text *packed, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const BlobId blob =
        SQL_RUN(&access,
                "SELECT trace FROM stored_run"
                " WHERE commit_id = ? AND module = ? AND stage = ? AND case_name = ?",
                sql_integer(commit), sql_text(module), sql_text(stage), sql_text(case_name));
    if (!access_leave(&access))
        return false;
    return store_load_blob(store, arena, blob, packed, error);
}

bool store_load_problems(Store *store, Arena *arena, CommitId commit, ProblemList *problems,
                         Error *error) {
    *problems = (ProblemList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    seal_check(&access, SEAL_COMMIT, commit);
    Rows rows = SQL_ROWS(&access,
                         "SELECT DISTINCT path, module, message FROM stored_problem"
                         " WHERE commit_id = ? ORDER BY 1, 2, 3",
                         sql_integer(commit));
    while (rows_next(&rows)) {
        const Problem problem = {.path = row_text(&rows, arena, 0),
                                 .module = row_text(&rows, arena, 1),
                                 .message = row_text(&rows, arena, 2)};
        VECTOR_PUSH(arena, problems, problem);
    }
    return access_leave(&access);
}
