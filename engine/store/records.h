/* records.h: the store's own packed records, each packer beside its unpacker. Private to this
 * folder. An unpacker is false if the record is damaged. */
#pragma once

#include "engine/listing/encoding.h"
#include "engine/store/derivation.h"
#include "engine/store/read.h"

/* The extras that hold a file's remarks. */
extern const char *const remarks_extras[REMARKS_PART_COUNT];

/* The damage to report after an unpacker has failed. */
#define RECORD_UNREADABLE "a record cannot be read"

void source_links_pack(const SourceLinkList *links, Buffer *out);
bool source_links_unpack(Arena *arena, Text blob, SourceLinkList *links);

void source_references_pack(const SourceReferenceList *references, Buffer *out);
bool source_references_unpack(Arena *arena, Text blob, SourceReferenceList *references);

/* What an item's row holds beside its columns: flags, metrics, callees and its blobs' digests. */
void item_details_pack(const ItemSummary *item, Digest listing, Digest annotations, Buffer *out);
bool item_details_unpack(Arena *arena, Text details, ItemSummary *item, StoredItem *stored);

/* An item's entry in its file's layout: the absolute line numbers, which any added comment shifts.
 */
void item_layout_pack(const ItemSummary *item, Text anchors, Buffer *out);
bool item_layout_unpack(Arena *arena, Unpacker *layout, ItemSummary *item, StoredItem *stored);

Digest symbol_digest(const ItemSummary *item);
Digest item_identity(const ItemSummary *item, Text details);
Digest listing_parts_digest(const Text parts[LISTING_PART_COUNT]); /* without the anchors */

static inline Text code_hashes_text(const CodeHashes *hashes) {
    return (Text){(const char *)hashes, sizeof *hashes};
}

/* Of a column that should hold them. What is missing stays 0, and the item's identity shows it. */
CodeHashes code_hashes_of(Text column);

/* What merge.c needs to copy an item without unpacking its code. */
bool store_load_listing_parts(Store *store, Arena *arena, const StoredItem *item,
                              Text parts[LISTING_PART_COUNT], Error *error);
bool store_load_packed_annotations(Store *store, Arena *arena, const StoredItem *item, Text *packed,
                                   Error *error);
bool derivation_add_packed_item(Derivation *derivation, const ItemSummary *item,
                                const Text parts[LISTING_PART_COUNT], Text annotations,
                                Error *error);
