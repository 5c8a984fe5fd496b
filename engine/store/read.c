/* read.c: loading what a commit holds, and checking it on the way. */
#include "engine/store/read.h"

#include "engine/store/records.h"
#include "engine/store/seals.h"

static CommitPart read_part(Rows *rows, Arena *arena, CommitId commit) {
    return (CommitPart){commit, row_text(rows, arena, 0), row_text(rows, arena, 1)};
}

static bool list_archive(Store *store, Arena *arena, CommitId commit, bool by_part,
                         ArchivedFileList *files, Error *error) {
    *files = (ArchivedFileList){0};
    Access access = access_enter(store, error);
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
        const ArchivedFile *last = files->count ? &files->items[files->count - 1] : NULL;
        if (by_part || !last || last->blob != file.blob || last->outside != file.outside ||
            !text_equal(last->path, file.path))
            access_allocated(&access, VECTOR_PUSH(arena, files, file));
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
    Access access = access_enter(store, error);
    seal_check(&access, SEAL_COMMIT, commit);
    /* "+" keeps to the table, which the seal covers, and away from its index. */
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
        access_allocated(&access, VECTOR_PUSH(arena, files, read_file(&rows, arena, commit)));
        seal_check(&access, SEAL_DERIVATION, row_integer(&rows, 19));
    }
    return access_leave(&access);
}

static Text text_or(Rows *rows, Arena *arena, int column, Text fallback) {
    return sqlite3_column_type(rows->statement, column) == SQLITE_NULL
               ? fallback
               : row_text(rows, arena, column);
}

static void read_item(Rows *rows, Arena *arena, ItemSummary *item, StoredItem *stored) {
    Access *access = rows->access;
    item->symbol = row_text(rows, arena, 1);
    item->key = text_or(rows, arena, 2, item->symbol);
    item->display = text_or(rows, arena, 3, item->symbol);
    item->kind = row_integer(rows, 4) == ITEM_FUNCTION ? ITEM_FUNCTION : ITEM_GLOBAL;
    const Text hashes = text_slice(row_view(rows, 5), 0, sizeof item->hashes);
    memcpy(&item->hashes, hashes.bytes, hashes.length);
    const Text details = row_text(rows, arena, 6);
    *stored = (StoredItem){.identity = item_identity(item, details),
                           .code = row_integer(rows, 7),
                           .names = row_integer(rows, 8),
                           .positions = row_integer(rows, 9),
                           .annotations = row_integer(rows, 10)};
    if (!access->failed && !item_details_unpack(arena, details, item, stored))
        access_require(access, record_failed(access->store, arena, access->error));
}

/* Identities are computed from what was read, so the roster's digest vouches for all of it. */
static void read_roster(Access *access, Arena *arena, int64_t roster, Digest expected,
                        StoredFile *file) {
    const uint32_t count = (uint32_t)SQL_RUN(
        access, "SELECT count(*) FROM stored_member WHERE roster = ?", sql_integer(roster));
    ItemSummary *items = ARENA_ARRAY(arena, ItemSummary, count);
    StoredItem *stored = ARENA_ARRAY(arena, StoredItem, count);
    if (!access_allocated(access, items && stored))
        return;
    Rows rows = SQL_ROWS(access,
                         "SELECT position, name, key, display, kind, hashes, details, code, names,"
                         " positions, annotations FROM stored_member CROSS JOIN stored_symbol s"
                         " ON s.id = symbol CROSS JOIN stored_item i ON i.id = item"
                         " WHERE roster = ?",
                         sql_integer(roster));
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
    Access access = access_enter(store, error);
    Rows rows = SQL_ROWS(&access,
                         "SELECT roster, digest, layout FROM stored_derivation d"
                         " JOIN stored_roster r ON r.id = roster WHERE d.id = ?",
                         sql_integer(file->derivation));
    BlobId blob = NO_BLOB;
    if (rows_next(&rows)) {
        blob = row_integer(&rows, 2);
        read_roster(&access, arena, row_integer(&rows, 0), row_digest(&rows, 1), file);
    } else {
        access_damaged(&access, "a module's functions are missing");
    }
    Unpacker layout = {0};
    if (!access_leave(&access) || !store_load_blob(store, arena, blob, &layout.rest, error))
        return false;
    for (uint32_t i = 0; i < file->summary.item_count; i++)
        if (!item_layout_unpack(arena, &layout, &file->summary.items[i], &file->items[i]))
            return record_failed(store, arena, error);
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
    return store_load_blob(store, arena, item->code, &parts[LISTING_CODE], error) &&
           store_load_blob(store, arena, item->names, &parts[LISTING_NAMES], error) &&
           store_load_blob(store, arena, item->positions, &parts[LISTING_POSITIONS], error) &&
           (digest_equal(listing_parts_digest(parts), item->listing_digest) ||
            store_damaged(store, error, "a function has another's code"));
}

bool store_load_listing(Store *store, Arena *arena, const StoredItem *item, Listing *listing,
                        Error *error) {
    Text parts[LISTING_PART_COUNT];
    return store_load_listing_parts(store, arena, item, parts, error) &&
           listing_unpack(arena, parts, listing, error);
}

bool store_load_packed_annotations(Store *store, Arena *arena, const StoredItem *item, Text *packed,
                                   Error *error) {
    return store_load_blob(store, arena, item->annotations, packed, error) &&
           (digest_equal(digest_of(*packed), item->annotations_digest) ||
            store_damaged(store, error, "a function has another's facts"));
}

bool store_load_annotations(Store *store, Arena *arena, const StoredItem *item,
                            Annotations *annotations, Error *error) {
    *annotations = (Annotations){0};
    Text packed;
    return store_load_packed_annotations(store, arena, item, &packed, error) &&
           (packed.length == 0 || annotations_unpack(arena, packed, annotations, error));
}

bool store_load_extra(Store *store, Arena *arena, const StoredFile *file, const char *kind,
                      Text *content, Error *error) {
    Access access = access_enter(store, error);
    const BlobId blob =
        SQL_RUN(&access, "SELECT blob FROM stored_extra WHERE derivation = ? AND kind = ?",
                sql_integer(file->derivation), sql_string(kind));
    return access_leave(&access) && store_load_blob(store, arena, blob, content, error);
}

bool store_load_remarks(Store *store, Arena *arena, const StoredFile *file, RemarkList *remarks,
                        Error *error) {
    *remarks = (RemarkList){0};
    Text parts[REMARKS_PART_COUNT];
    for (int i = 0; i < REMARKS_PART_COUNT; i++)
        if (!store_load_extra(store, arena, file, remarks_extras[i], &parts[i], error))
            return false;
    return parts[REMARKS_TEXT].length == 0 || remarks_unpack(arena, parts, remarks, error);
}

bool store_load_source_links(Store *store, Arena *arena, const StoredFile *file,
                             SourceLinkList *links, Error *error) {
    Text packed;
    return store_load_blob(store, arena, file->sources, &packed, error) &&
           (source_links_unpack(arena, packed, links) || record_failed(store, arena, error));
}

bool store_load_runs(Store *store, Arena *arena, CommitId commit, StoredRunList *runs,
                     Error *error) {
    *runs = (StoredRunList){0};
    Access access = access_enter(store, error);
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
        access_require(&access,
                       store_load_blob(store, arena, row_integer(&rows, 5), &packed, error) &&
                           run_summary_unpack(arena, packed, &run.summary, error));
        access_allocated(&access, VECTOR_PUSH(arena, runs, run));
    }
    return access_leave(&access);
}

bool store_load_trace(Store *store, Arena *arena, CommitId commit, Text module, Text stage,
                      Text case_name, Text *packed, Error *error) {
    Access access = access_enter(store, error);
    const BlobId blob =
        SQL_RUN(&access,
                "SELECT trace FROM stored_run"
                " WHERE commit_id = ? AND module = ? AND stage = ? AND case_name = ?",
                sql_integer(commit), sql_text(module), sql_text(stage), sql_text(case_name));
    return access_leave(&access) && store_load_blob(store, arena, blob, packed, error);
}

bool store_load_problems(Store *store, Arena *arena, CommitId commit, ProblemList *problems,
                         Error *error) {
    *problems = (ProblemList){0};
    Access access = access_enter(store, error);
    seal_check(&access, SEAL_COMMIT, commit);
    Rows rows = SQL_ROWS(&access,
                         "SELECT DISTINCT path, module, message FROM stored_problem"
                         " WHERE commit_id = ? ORDER BY 1, 2, 3",
                         sql_integer(commit));
    while (rows_next(&rows)) {
        const Problem problem = {row_text(&rows, arena, 0), row_text(&rows, arena, 1),
                                 row_text(&rows, arena, 2)};
        access_allocated(&access, VECTOR_PUSH(arena, problems, problem));
    }
    return access_leave(&access);
}
