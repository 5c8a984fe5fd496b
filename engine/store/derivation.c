/* derivation.c: building a derivation on a worker, and writing what the store lacks of it. */
#include "engine/store/derivation.h"

#include "engine/store/blobs.h"
#include "engine/store/records.h"

typedef struct {
    Digest identity, symbol_digest;
    Text symbol, key, display; /* key and display are unset where they equal symbol */
    ItemKind kind;
    CodeHashes hashes;
    Text details; /* empty if the store has this item already; then it has no blobs either */
    PreparedBlob code, names, positions, annotations;
    Text layout;
} PreparedItem;

typedef struct {
    Text kind;
    PreparedBlob content;
} Extra;

struct Derivation {
    Store *store;
    Arena *arena;
    Digest key;
    uint32_t version;
    VECTOR(PreparedItem *) items;
    VECTOR(Extra) extras;
    Digest item_list; /* of the items' identities, in order */
    int64_t functions, instructions;
    FileSummary file;
    PreparedBlob layout, references;
};

static int64_t find_derivation(Access *access, const Digest *key) {
    return SQL_RUN(access, "SELECT id FROM stored_derivation WHERE key = ?", sql_digest(key));
}

static int64_t find_item(Access *access, const Digest *identity) {
    return SQL_RUN(access, "SELECT id FROM stored_item WHERE digest = ?", sql_digest(identity));
}

bool store_find_derivation(Store *store, Arena *arena, Digest key, bool *found,
                           SourceReferenceList *references, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = SQL_ROWS(&access, "SELECT source_references FROM stored_derivation WHERE key = ?",
                         sql_digest(&key));
    *found = rows_next(&rows);
    const BlobId blob = *found ? row_integer(&rows, 0) : NO_BLOB;
    if (!access_leave(&access))
        return false;
    if (!references)
        return true;
    Text packed;
    if (!store_load_blob(store, arena, blob, &packed, error))
        return false;
    if (!source_references_unpack(arena, packed, references))
        return store_damaged(store, error, RECORD_UNREADABLE);
    return true;
}

Derivation *derivation_start(Store *store, Arena *arena, Digest key, uint32_t version) {
    Derivation *derivation = ARENA_NEW(arena, Derivation);
    *derivation = (Derivation){.store = store, .arena = arena, .key = key, .version = version};
    return derivation;
}

static Text copy_unless_equal(Arena *arena, Text text, Text other) {
    return text_equal(text, other) ? (Text){0} : arena_copy_text(arena, text);
}

static bool prepare_blobs(Derivation *derivation, PreparedItem *item,
                          const Text parts[LISTING_PART_COUNT], Text annotations, Error *error) {
    Store *store = derivation->store;
    Arena *arena = derivation->arena;
    SCOPED(access_leave) Access access = access_enter(store, error);
    const bool stored = find_item(&access, &item->identity);
    if (!access_leave(&access))
        return false;
    if (stored) {
        item->details = (Text){0};
        return true;
    }
    if (!blob_prepare_optional(store, arena, parts[LISTING_CODE], &item->code, error))
        return false;
    if (!blob_prepare_optional(store, arena, parts[LISTING_NAMES], &item->names, error))
        return false;
    if (!blob_prepare_optional(store, arena, parts[LISTING_POSITIONS], &item->positions, error))
        return false;
    return blob_prepare_optional(store, arena, annotations, &item->annotations, error);
}

bool derivation_add_packed_item(Derivation *derivation, const ItemSummary *item,
                                const Text parts[LISTING_PART_COUNT], Text annotations,
                                Error *error) {
    Arena *arena = derivation->arena;
    PreparedItem *prepared = ARENA_NEW(arena, PreparedItem);
    VECTOR_PUSH(arena, &derivation->items, prepared);
    SCOPED(buffer_release) Buffer details = {0};
    SCOPED(buffer_release) Buffer layout = {0};
    item_details_pack(item, listing_parts_digest(parts), digest_of(annotations), &details);
    item_layout_pack(item, parts[LISTING_ANCHORS], &layout);
    *prepared = (PreparedItem){.symbol_digest = symbol_digest(item),
                               .symbol = arena_copy_text(arena, item->symbol),
                               .key = copy_unless_equal(arena, item->key, item->symbol),
                               .display = copy_unless_equal(arena, item->display, item->symbol),
                               .kind = item->kind,
                               .hashes = item->hashes,
                               .details = buffer_finish(&details, arena),
                               .layout = buffer_finish(&layout, arena)};

    prepared->identity = item_identity(item, prepared->details);
    derivation->item_list = digest_combine(derivation->item_list, prepared->identity);
    if (item->kind == ITEM_FUNCTION) {
        derivation->functions++;
        if (metrics_has(&item->metrics, METRIC_INSTRUCTIONS))
            derivation->instructions += item->metrics.values[METRIC_INSTRUCTIONS];
    }
    return prepare_blobs(derivation, prepared, parts, annotations, error);
}

bool derivation_add_item(Derivation *derivation, const ItemSummary *item, const Listing *listing,
                         const Annotations *annotations, Error *error) {
    SCOPED(listing_parts_release) Buffer packed_listing[LISTING_PART_COUNT] = {0};
    listing_pack(listing, packed_listing);
    Text parts[LISTING_PART_COUNT];
    for (ListingPart part = 0; part < LISTING_PART_COUNT; part++)
        parts[part] = buffer_text(&packed_listing[part]);
    SCOPED(buffer_release) Buffer packed_annotations = {0};
    if (annotations)
        annotations_pack(annotations, &packed_annotations);
    return derivation_add_packed_item(derivation, item, parts, buffer_text(&packed_annotations),
                                      error);
}

bool derivation_add_extra(Derivation *derivation, const char *kind, Text content, Error *error) {
    Arena *arena = derivation->arena;
    Extra extra = {.kind = arena_copy_text(arena, text_of(kind))};
    if (!blob_prepare_optional(derivation->store, arena, content, &extra.content, error))
        return false;
    VECTOR_PUSH(arena, &derivation->extras, extra);
    return true;
}

bool derivation_add_remarks(Derivation *derivation, RemarkList remarks, Error *error) {
    SCOPED(remarks_parts_release) Buffer parts[REMARKS_PART_COUNT] = {0};
    remarks_pack(remarks, parts);
    for (RemarksPart part = 0; part < REMARKS_PART_COUNT; part++)
        if (!derivation_add_extra(derivation, remarks_extras[part], buffer_text(&parts[part]),
                                  error))
            return false;
    return true;
}

bool derivation_finish(Derivation *derivation, const FileSummary *file,
                       const SourceReferenceList *references, Error *error) {
    Arena *arena = derivation->arena;
    derivation->file = (FileSummary){.stage.format = file->stage.format,
                                     .compiler = arena_copy_text(arena, file->compiler),
                                     .target = arena_copy_text(arena, file->target),
                                     .cpu = arena_copy_text(arena, file->cpu),
                                     .flags = arena_copy_text(arena, file->flags),
                                     .problem = arena_copy_text(arena, file->problem),
                                     .note = arena_copy_text(arena, file->note),
                                     .opaque_count = file->opaque_count};
    Store *store = derivation->store;
    SCOPED(buffer_release) Buffer packed = {0};
    for (uint32_t i = 0; i < derivation->items.count; i++)
        buffer_add_text(&packed, derivation->items.items[i]->layout);
    if (!blob_prepare_optional(store, arena, buffer_text(&packed), &derivation->layout, error))
        return false;
    packed.length = 0;
    if (references)
        source_references_pack(references, &packed);
    return blob_prepare_optional(store, arena, buffer_text(&packed), &derivation->references,
                                 error);
}

static Parameter unless_unset(Text text) { return text.bytes ? sql_text(text) : sql_null(); }

static int64_t put_symbol(Access *access, const PreparedItem *item) {
    const int64_t known = SQL_RUN(access, "SELECT id FROM stored_symbol WHERE digest = ?",
                                  sql_digest(&item->symbol_digest));
    if (known)
        return known;
    return SQL_INSERT(access,
                      "INSERT INTO stored_symbol(digest, name, key, display) VALUES(?, ?, ?, ?)",
                      sql_digest(&item->symbol_digest), sql_text(item->symbol),
                      unless_unset(item->key), unless_unset(item->display));
}

static int64_t put_metric_name(Access *access, Text name) {
    const int64_t known =
        SQL_RUN(access, "SELECT id FROM stored_metric_name WHERE name = ?", sql_text(name));
    if (known)
        return known;
    return SQL_INSERT(access, "INSERT INTO stored_metric_name(name) VALUES(?)", sql_text(name));
}

/* The metrics once more, as rows for plain SQL. */
static void put_metrics(Access *access, int64_t id, Text details) {
    SCOPED(arena_release) Arena arena = {0};
    ItemSummary item = {0};
    StoredItem stored;
    if (!item_details_unpack(&arena, details, &item, &stored))
        access_damaged(access, RECORD_UNREADABLE);
    NamedMetric metric;
    for (uint32_t at = 0; metrics_next(&item.metrics, &at, &metric);) {
        const int64_t name = put_metric_name(access, metric.name);
        SQL_RUN(access, "INSERT INTO stored_metric(item, name, value) VALUES(?, ?, ?)",
                sql_integer(id), sql_integer(name), sql_integer(metric.value));
    }
}

static int64_t put_item(Access *access, const PreparedItem *item) {
    const int64_t known = find_item(access, &item->identity);
    if (known)
        return known;
    /* It was there when it was prepared, so nothing was kept of it. */
    if (item->details.length == 0)
        access_damaged(access, "a function has vanished");
    const BlobId code = blob_put(access, &item->code);
    const BlobId names = blob_put(access, &item->names);
    const BlobId positions = blob_put(access, &item->positions);
    const BlobId annotations = blob_put(access, &item->annotations);
    const int64_t id = SQL_INSERT(
        access,
        "INSERT INTO stored_item(digest, kind, hashes, code, names, positions, annotations,"
        " details) VALUES(?, ?, ?, ?, ?, ?, ?, ?)",
        sql_digest(&item->identity), sql_integer(item->kind),
        sql_bytes(code_hashes_text(&item->hashes)), sql_reference(code), sql_reference(names),
        sql_reference(positions), sql_reference(annotations), sql_bytes(item->details));
    if (id)
        put_metrics(access, id, item->details);
    return id;
}

static int64_t put_item_list(Access *access, const Derivation *derivation) {
    const int64_t known = SQL_RUN(access, "SELECT id FROM stored_roster WHERE digest = ?",
                                  sql_digest(&derivation->item_list));
    if (known)
        return known;
    const int64_t item_list = SQL_INSERT(
        access, "INSERT INTO stored_roster(digest, functions, instructions) VALUES(?, ?, ?)",
        sql_digest(&derivation->item_list), sql_integer(derivation->functions),
        sql_integer(derivation->instructions));
    for (uint32_t i = 0; i < derivation->items.count && !access->failed; i++) {
        const int64_t symbol = put_symbol(access, derivation->items.items[i]);
        const int64_t item = put_item(access, derivation->items.items[i]);
        SQL_RUN(access,
                "INSERT INTO stored_member(roster, symbol, position, item) VALUES(?, ?, ?, ?)",
                sql_integer(item_list), sql_integer(symbol), sql_integer(i), sql_integer(item));
    }
    return item_list;
}

bool store_add_derivation(Store *store, const Derivation *derivation, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    if (find_derivation(&access, &derivation->key))
        return access_leave(&access);
    const FileSummary *file = &derivation->file;
    const int64_t item_list = put_item_list(&access, derivation);
    const BlobId layout = blob_put(&access, &derivation->layout);
    const BlobId references = blob_put(&access, &derivation->references);
    const int64_t id = SQL_INSERT(
        &access,
        "INSERT INTO stored_derivation(key, version, roster, layout, source_references, format,"
        " compiler, target, cpu, flags, problem, note, opaque)"
        " VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        sql_digest(&derivation->key), sql_integer(derivation->version), sql_integer(item_list),
        sql_reference(layout), sql_reference(references), sql_string(file->stage.format->name),
        sql_text(file->compiler), sql_text(file->target), sql_text(file->cpu),
        sql_text(file->flags), sql_text(file->problem), sql_text(file->note),
        sql_integer(file->opaque_count));
    for (uint32_t i = 0; i < derivation->extras.count; i++) {
        const Extra *extra = &derivation->extras.items[i];
        const BlobId blob = blob_put(&access, &extra->content);
        SQL_RUN(&access, "REPLACE INTO stored_extra(derivation, kind, blob) VALUES(?, ?, ?)",
                sql_integer(id), sql_text(extra->kind), sql_reference(blob));
    }
    return access_leave(&access);
}
