/* blobs.c: compressing, making deltas, and loading. Only fetching a row holds the store's lock.
 *
 * Versions of a file count up from a whole copy. Written in base 4, a version's number with its
 * last digit that is not 0 made 0 is that of its delta's base. So 256 versions share one copy, yet
 * none is more than 4 deltas from it, and the time to ingest does not grow with the history. */
#include "engine/store/blobs.h"

#include "engine/base/compress.h"
#include "engine/base/files.h"
#include "engine/store/delta.h"
#include "engine/store/read.h"

/* The store holds these numbers. */
typedef enum { ENCODING_PLAIN, ENCODING_ZLIB, ENCODING_DELTA /* under zlib too */ } Encoding;

enum {
    GENERATION_LIMIT = 256,
    RADIX = 4,
    DEPTH_LIMIT = 4,
    SMALLEST_COMPRESSED = 160,
    SMALLEST_DELTA_TARGET = 512,
    LEVEL_FAST = 1, /* a third of the time of level 6, for a fifth more bytes */
    LEVEL_THOROUGH = 6,
};

static BlobId find_blob(Access *access, const Digest *digest) {
    return SQL_RUN(access, "SELECT id FROM stored_blob WHERE digest = ?", sql_digest(digest));
}

typedef struct {
    Digest digest;
    uint64_t size;
    int64_t encoding;
    BlobId base;
    Buffer data;
} BlobRow;

static bool fetch(Store *store, BlobId id, BlobRow *row, Error *error) {
    Access access = access_enter(store, error);
    Rows rows =
        SQL_ROWS(&access, "SELECT digest, size, encoding, base, data FROM stored_blob WHERE id = ?",
                 sql_integer(id));
    if (rows_next(&rows)) {
        *row = (BlobRow){row_digest(&rows, 0), (uint64_t)row_integer(&rows, 1),
                         row_integer(&rows, 2), row_integer(&rows, 3)};
        buffer_add_text(&row->data, row_view(&rows, 4));
        access_allocated(&access, !row->data.failed);
    } else {
        access_damaged(&access, "a blob is missing");
    }
    return access_leave(&access);
}

static bool blob_damaged(const Store *store, const BlobRow *row, Error *error) {
    return store_fail(store, error, STORE_DAMAGED "blob %s is not what was stored",
                      digest_hex(row->digest).digits);
}

/* A delta's own length is not stored. */
static bool inflate_row(const Store *store, const BlobRow *row, Buffer *out, Error *error) {
    const Text packed = buffer_text(&row->data);
    size_t size = row->size;
    Error cause = {0};
    return ((row->encoding != ENCODING_DELTA || decompress(packed, NULL, size, &size, &cause)) &&
            (buffer_reserve(out, size) || error_memory(&cause)) &&
            decompress(packed, out->bytes, size, &out->length, &cause)) ||
           (cause.out_of_memory ? error_memory(error) : blob_damaged(store, row, error));
}

static bool restore(Store *store, BlobId id, unsigned depth, Buffer *content, Error *error);

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_LIMIT bounds it
static bool restore_delta(Store *store, const BlobRow *row, unsigned depth, Buffer *content,
                          Error *error) {
    SCOPED(buffer_release) Buffer base = {0};
    SCOPED(buffer_release) Buffer delta = {0};
    const bool restored =
        restore(store, row->base, depth + 1, &base, error) &&
        inflate_row(store, row, &delta, error) &&
        (delta_apply(buffer_text(&base), buffer_text(&delta), row->size, content) ||
         (content->failed ? error_memory(error) : blob_damaged(store, row, error)));
    buffer_release(&base);
    buffer_release(&delta);
    return restored;
}

/* content starts empty, and the caller releases it. */
// NOLINTNEXTLINE(misc-no-recursion): DEPTH_LIMIT bounds it
static bool restore(Store *store, BlobId id, unsigned depth, Buffer *content, Error *error) {
    BlobRow row = {0};
    bool restored = fetch(store, id, &row, error);
    if (restored && (row.size > FILE_SIZE_LIMIT || depth > DEPTH_LIMIT)) {
        restored = blob_damaged(store, &row, error);
    } else if (restored && row.encoding == ENCODING_DELTA) {
        restored = restore_delta(store, &row, depth, content, error);
    } else if (restored && row.encoding == ENCODING_ZLIB) {
        restored = inflate_row(store, &row, content, error);
    } else {
        *content = row.data;
        row.data = (Buffer){0};
    }
    buffer_release(&row.data);
    return restored && ((content->length == row.size &&
                         digest_equal(digest_of(buffer_text(content)), row.digest)) ||
                        blob_damaged(store, &row, error));
}

bool store_load_blob(Store *store, Arena *arena, BlobId blob, Text *content, Error *error) {
    *content = TEXT("");
    if (blob == NO_BLOB)
        return true;
    SCOPED(buffer_release) Buffer restored = {0};
    if (!restore(store, blob, 0, &restored, error)) {
        buffer_release(&restored);
        return false;
    }
    *content = buffer_finish(&restored, arena);
    return content->bytes || error_memory(error);
}

bool store_load_content(Store *store, Arena *arena, Digest digest, Text *content, Error *error) {
    Access access = access_enter(store, error);
    const BlobId blob = find_blob(&access, &digest);
    if (blob == NO_BLOB)
        access_damaged(&access, "an archived file is missing");
    return access_leave(&access) && store_load_blob(store, arena, blob, content, error);
}

static bool identify(Store *store, Text content, PreparedBlob *blob, Error *error) {
    if (content.length > FILE_SIZE_LIMIT)
        return store_fail(store, error, "cannot store more than %zu MiB in one piece",
                          FILE_SIZE_LIMIT >> 20);
    *blob = (PreparedBlob){.present = true, .digest = digest_of(content), .size = content.length};
    Access access = access_enter(store, error);
    blob->stored = find_blob(&access, &blob->digest);
    return access_leave(&access);
}

static bool encode_whole(Arena *arena, Text content, PreparedBlob *blob, Error *error) {
    SCOPED(buffer_release) Buffer packed = {0};
    const bool tried = content.length >= SMALLEST_COMPRESSED && !is_gzip(content);
    const bool sound = !tried || compress_zlib(content, LEVEL_FAST, &packed, error);
    const bool smaller = tried && packed.length < content.length;
    blob->encoding = smaller ? ENCODING_ZLIB : ENCODING_PLAIN;
    blob->data = arena_copy_text(arena, smaller ? buffer_text(&packed) : content);
    buffer_release(&packed);
    return sound && (blob->data.bytes || error_memory(error));
}

bool store_prepare_blob(Store *store, Arena *arena, Text content, PreparedBlob *blob,
                        Error *error) {
    return identify(store, content, blob, error) &&
           (blob->stored || encode_whole(arena, content, blob, error));
}

bool blob_prepare_optional(Store *store, Arena *arena, Text content, PreparedBlob *blob,
                           Error *error) {
    *blob = (PreparedBlob){0};
    return content.length == 0 || store_prepare_blob(store, arena, content, blob, error);
}

bool blob_prepare_packed(Store *store, Arena *arena, Buffer *packed, PreparedBlob *blob,
                         Error *error) {
    const bool prepared =
        packed->failed ? error_memory(error)
                       : blob_prepare_optional(store, arena, buffer_text(packed), blob, error);
    buffer_release(packed);
    return prepared;
}

/* The path in the commit's base, else in the latest commit that has it, among the last few. */
static BlobId earlier_version(Access *access, CommitId commit, Text path) {
    return SQL_RUN(access,
                   "WITH near(id, rank) AS ("
                   " SELECT b.id, 1 FROM stored_commit c JOIN stored_commit b ON b.name = c.base"
                   " WHERE c.id = ?1 UNION ALL SELECT * FROM"
                   " (SELECT id, 0 FROM stored_commit WHERE id != ?1 ORDER BY id DESC LIMIT 32))"
                   "SELECT blob FROM near CROSS JOIN stored_file ON commit_id = id AND path = ?2"
                   " ORDER BY rank DESC, id DESC, outside LIMIT 1",
                   sql_integer(commit), sql_text(path));
}

typedef struct {
    BlobId base; /* NO_BLOB if a whole copy is due */
    uint32_t generation;
    double whole_ratio; /* how well the whole copy at the root compressed */
} DeltaPlan;

static uint32_t base_generation(uint32_t generation) {
    uint32_t unit = RADIX;
    while (unit < GENERATION_LIMIT && generation % unit == 0)
        unit *= RADIX;
    return generation - generation % unit;
}

static bool plan_delta(Store *store, CommitId commit, Text path, DeltaPlan *plan, Error *error) {
    Access access = access_enter(store, error);
    BlobId id = earlier_version(&access, commit, path);
    for (unsigned depth = 0; id != NO_BLOB && depth <= DEPTH_LIMIT; depth++) {
        Rows rows = SQL_ROWS(
            &access, "SELECT generation, base, length(data), size FROM stored_blob WHERE id = ?",
            sql_integer(id));
        if (!rows_next(&rows))
            break;
        const uint32_t generation = (uint32_t)row_integer(&rows, 0);
        if (depth == 0)
            plan->generation = generation + 1;
        if (plan->generation < GENERATION_LIMIT && generation == base_generation(plan->generation))
            plan->base = id;
        plan->whole_ratio = (double)row_integer(&rows, 2) / ((double)row_integer(&rows, 3) + 1);
        id = row_integer(&rows, 1);
    }
    return access_leave(&access);
}

/* Leaves blob as it is unless the delta restores and takes under half of what a copy would. */
static bool encode_delta(Store *store, Arena *arena, const DeltaPlan *plan, Text content,
                         PreparedBlob *blob, Error *error) {
    SCOPED(buffer_release) Buffer base = {0};
    SCOPED(buffer_release) Buffer delta = {0};
    SCOPED(buffer_release) Buffer packed = {0};
    SCOPED(buffer_release) Buffer check = {0};
    Error cause = {0};
    /* A damaged earlier version must not keep this one out of the archive. */
    bool worthwhile = restore(store, plan->base, 1, &base, &cause);
    if (worthwhile) {
        delta_make(buffer_text(&base), content, &delta);
        worthwhile = !delta.failed && delta.length < content.length / 2 &&
                     compress_zlib(buffer_text(&delta), LEVEL_THOROUGH, &packed, &cause) &&
                     (double)packed.length < plan->whole_ratio * (double)content.length / 2 &&
                     delta_apply(buffer_text(&base), buffer_text(&delta), content.length, &check) &&
                     text_equal(buffer_text(&check), content);
    }
    if (worthwhile) {
        blob->encoding = ENCODING_DELTA;
        blob->base = plan->base;
        blob->generation = plan->generation;
        blob->data = buffer_finish(&packed, arena);
    }
    const bool starved =
        cause.out_of_memory || delta.failed || check.failed || (worthwhile && !blob->data.bytes);
    buffer_release(&base);
    buffer_release(&delta);
    buffer_release(&packed);
    buffer_release(&check);
    return !starved || error_memory(error);
}

bool store_prepare_file(Store *store, Arena *arena, CommitId commit, Text path, Text content,
                        PreparedBlob *blob, Error *error) {
    if (!identify(store, content, blob, error))
        return false;
    if (blob->stored)
        return true;
    DeltaPlan plan = {0};
    if (content.length >= SMALLEST_DELTA_TARGET && !is_gzip(content) &&
        !plan_delta(store, commit, path, &plan, error))
        return false;
    if (plan.base != NO_BLOB && !encode_delta(store, arena, &plan, content, blob, error))
        return false;
    return blob->encoding == ENCODING_DELTA || encode_whole(arena, content, blob, error);
}

BlobId blob_put(Access *access, const PreparedBlob *blob) {
    if (!blob->present)
        return NO_BLOB;
    const BlobId known = find_blob(access, &blob->digest);
    if (known != NO_BLOB || access->failed)
        return known;
    if (blob->stored != NO_BLOB)
        access_require(access, store_fail(access->store, access->error,
                                          "the store was pruned meanwhile; try again"));
    return SQL_INSERT(access,
                      "INSERT INTO stored_blob(digest, size, encoding, base, generation, data)"
                      " VALUES(?, ?, ?, ?, ?, ?)",
                      sql_digest(&blob->digest), sql_integer((int64_t)blob->size),
                      sql_integer(blob->encoding), sql_reference(blob->base),
                      sql_integer(blob->generation), sql_bytes(blob->data));
}

BlobId blob_put_packed(Access *access, Buffer *packed) {
    SCOPED(arena_release) Arena arena = {0};
    PreparedBlob blob = {0};
    if (!access->failed)
        access_require(access,
                       blob_prepare_packed(access->store, &arena, packed, &blob, access->error));
    const BlobId id = blob_put(access, &blob);
    buffer_release(packed);
    arena_release(&arena);
    return id;
}
