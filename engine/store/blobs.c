/* blobs.c: compressing, making deltas, and loading. Only fetching a row holds the store's lock.
 *
 * The versions of a file are numbered from its last whole copy, which is generation 0. To find the
 * base of a delta, write its generation in base 4 and set the last digit that is not 0 to 0: 123 is
 * a delta against 120, that against 100, and that against the whole copy. So 256 versions share one
 * copy, yet none is more than 4 deltas from it, and the time to ingest does not grow with the
 * history. */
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

static void blob_row_release(BlobRow *row) { buffer_release(&row->data); }

static bool fetch(Store *store, BlobId id, BlobRow *row, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows =
        SQL_ROWS(&access, "SELECT digest, size, encoding, base, data FROM stored_blob WHERE id = ?",
                 sql_integer(id));
    if (!rows_next(&rows)) {
        access_damaged(&access, "a blob is missing");
        return false;
    }
    *row = (BlobRow){.digest = row_digest(&rows, 0),
                     .size = (uint64_t)row_integer(&rows, 1),
                     .encoding = row_integer(&rows, 2),
                     .base = row_integer(&rows, 3)};
    buffer_add_text(&row->data, row_view(&rows, 4));
    return access_leave(&access);
}

static bool blob_damaged(const Store *store, const BlobRow *row, Error *error) {
    return store_fail(store, error, STORE_DAMAGED "blob %s is not what was stored",
                      digest_hex(row->digest).digits);
}

/* False if the data is damaged. */
static bool inflate_row(const BlobRow *row, Buffer *out) {
    const Text packed = buffer_text(&row->data);
    size_t size = row->size;
    Error ignored;
    /* A delta's own length is not stored, so a first pass measures it. */
    if (row->encoding == ENCODING_DELTA && !decompress(packed, NULL, size, &size, &ignored))
        return false;
    buffer_reserve(out, size);
    return decompress(packed, out->bytes, size, &out->length, &ignored);
}

static bool restore(Store *store, BlobId id, unsigned depth, Buffer *content, Error *error);

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_LIMIT bounds it
static bool restore_delta(Store *store, const BlobRow *row, unsigned depth, Buffer *content,
                          Error *error) {
    SCOPED(buffer_release) Buffer base = {0};
    if (!restore(store, row->base, depth + 1, &base, error))
        return false;
    SCOPED(buffer_release) Buffer delta = {0};
    if (!inflate_row(row, &delta))
        return blob_damaged(store, row, error);
    if (!delta_apply(buffer_text(&base), buffer_text(&delta), row->size, content))
        return blob_damaged(store, row, error);
    return true;
}

/* content starts empty, and the caller releases it. depth counts the deltas that wait for it. */
// NOLINTNEXTLINE(misc-no-recursion): DEPTH_LIMIT bounds it
static bool restore(Store *store, BlobId id, unsigned depth, Buffer *content, Error *error) {
    SCOPED(blob_row_release) BlobRow row = {0};
    if (!fetch(store, id, &row, error))
        return false;
    if (row.size > FILE_SIZE_LIMIT || depth > DEPTH_LIMIT)
        return blob_damaged(store, &row, error);
    if (row.encoding == ENCODING_DELTA) {
        if (!restore_delta(store, &row, depth, content, error))
            return false;
    } else if (row.encoding == ENCODING_ZLIB) {
        if (!inflate_row(&row, content))
            return blob_damaged(store, &row, error);
    } else {
        *content = row.data;
        row.data = (Buffer){0};
    }
    if (content->length != row.size || !digest_equal(digest_of(buffer_text(content)), row.digest))
        return blob_damaged(store, &row, error);
    return true;
}

bool store_load_blob(Store *store, Arena *arena, BlobId blob, Text *content, Error *error) {
    *content = TEXT("");
    if (blob == NO_BLOB)
        return true;
    SCOPED(buffer_release) Buffer restored = {0};
    if (!restore(store, blob, 0, &restored, error))
        return false;
    *content = buffer_finish(&restored, arena);
    return true;
}

bool store_load_content(Store *store, Arena *arena, Digest digest, Text *content, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const BlobId blob = find_blob(&access, &digest);
    if (blob == NO_BLOB)
        access_damaged(&access, "an archived file is missing");
    if (!access_leave(&access))
        return false;
    return store_load_blob(store, arena, blob, content, error);
}

static bool identify(Store *store, Text content, PreparedBlob *blob, Error *error) {
    if (content.length > FILE_SIZE_LIMIT)
        return store_fail(store, error, "cannot store more than %zu MiB in one piece",
                          FILE_SIZE_LIMIT >> 20);
    *blob = (PreparedBlob){.present = true, .digest = digest_of(content), .size = content.length};
    SCOPED(access_leave) Access access = access_enter(store, error);
    blob->stored = find_blob(&access, &blob->digest);
    return access_leave(&access);
}

static void encode_whole(Arena *arena, Text content, PreparedBlob *blob) {
    if (content.length >= SMALLEST_COMPRESSED && !is_gzip(content)) {
        SCOPED(buffer_release) Buffer packed = {0};
        compress_zlib(content, LEVEL_FAST, &packed);
        if (packed.length < content.length) {
            blob->encoding = ENCODING_ZLIB;
            blob->data = buffer_finish(&packed, arena);
            return;
        }
    }
    blob->encoding = ENCODING_PLAIN;
    blob->data = arena_copy_text(arena, content);
}

bool store_prepare_blob(Store *store, Arena *arena, Text content, PreparedBlob *blob,
                        Error *error) {
    if (!identify(store, content, blob, error))
        return false;
    if (blob->stored == NO_BLOB)
        encode_whole(arena, content, blob);
    return true;
}

bool blob_prepare_optional(Store *store, Arena *arena, Text content, PreparedBlob *blob,
                           Error *error) {
    *blob = (PreparedBlob){0};
    if (content.length == 0)
        return true;
    return store_prepare_blob(store, arena, content, blob, error);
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
    SCOPED(access_leave) Access access = access_enter(store, error);
    BlobId id = earlier_version(&access, commit, path);
    /* The wanted base is the earlier version, or lies on the way from that to the whole copy. */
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

static bool delta_restores(Text base, Text delta, Text content) {
    SCOPED(buffer_release) Buffer restored = {0};
    if (!delta_apply(base, delta, content.length, &restored))
        return false;
    return text_equal(buffer_text(&restored), content);
}

/* False, with blob as it was, unless the delta takes under half of what a copy would. */
static bool encode_delta(Store *store, Arena *arena, const DeltaPlan *plan, Text content,
                         PreparedBlob *blob) {
    SCOPED(buffer_release) Buffer base = {0};
    Error ignored;
    /* A damaged earlier version must not keep this one out of the archive. */
    if (!restore(store, plan->base, 1, &base, &ignored))
        return false;
    SCOPED(buffer_release) Buffer delta = {0};
    delta_make(buffer_text(&base), content, &delta);
    if (delta.length >= content.length / 2)
        return false;
    SCOPED(buffer_release) Buffer packed = {0};
    compress_zlib(buffer_text(&delta), LEVEL_THOROUGH, &packed);
    if ((double)packed.length >= plan->whole_ratio * (double)content.length / 2)
        return false;
    /* Lines are matched by their hashes, which may collide. */
    if (!delta_restores(buffer_text(&base), buffer_text(&delta), content))
        return false;
    blob->encoding = ENCODING_DELTA;
    blob->base = plan->base;
    blob->generation = plan->generation;
    blob->data = buffer_finish(&packed, arena);
    return true;
}

bool store_prepare_file(Store *store, Arena *arena, CommitId commit, Text path, Text content,
                        PreparedBlob *blob, Error *error) {
    if (!identify(store, content, blob, error))
        return false;
    if (blob->stored != NO_BLOB)
        return true;
    if (content.length >= SMALLEST_DELTA_TARGET && !is_gzip(content)) {
        DeltaPlan plan = {0};
        if (!plan_delta(store, commit, path, &plan, error))
            return false;
        if (plan.base != NO_BLOB && encode_delta(store, arena, &plan, content, blob))
            return true;
    }
    encode_whole(arena, content, blob);
    return true;
}

BlobId blob_put(Access *access, const PreparedBlob *blob) {
    if (!blob->present)
        return NO_BLOB;
    const BlobId known = find_blob(access, &blob->digest);
    if (known != NO_BLOB)
        return known;
    /* It was there when it was prepared, so its data was not kept. */
    if (blob->stored != NO_BLOB)
        access_fail(access, "the store was pruned meanwhile; try again");
    return SQL_INSERT(access,
                      "INSERT INTO stored_blob(digest, size, encoding, base, generation, data)"
                      " VALUES(?, ?, ?, ?, ?, ?)",
                      sql_digest(&blob->digest), sql_integer((int64_t)blob->size),
                      sql_integer(blob->encoding), sql_reference(blob->base),
                      sql_integer(blob->generation), sql_bytes(blob->data));
}

BlobId blob_put_text(Access *access, Text content) {
    if (access->failed)
        return NO_BLOB;
    SCOPED(arena_release) Arena arena = {0};
    PreparedBlob blob;
    access_require(access,
                   blob_prepare_optional(access->store, &arena, content, &blob, access->error));
    return blob_put(access, &blob);
}
