/* records.c: stores hold these layouts, so a new field goes at the end and may be absent. */
#include "engine/store/records.h"

_Static_assert(sizeof(CodeHashes) == 48, "the view `functions` cuts the hashes by position");

enum { FLAG_INTERNAL = 1, FLAG_KERNEL = 2 };

const char *const remarks_extras[REMARKS_PART_COUNT] = {"remarks", "remark-lines"};

/* With a zero byte after it, as store.h promises of names and paths. */
static Text unpack_copy(Arena *arena, Unpacker *unpacker) {
    return arena_copy_text(arena, unpack_text(unpacker));
}

void source_links_pack(const SourceLinkList *links, Buffer *out) {
    for (uint32_t i = 0; i < links->count; i++) {
        pack_text(out, links->items[i].name);
        pack_text(out, links->items[i].path);
        pack_digest(out, links->items[i].content);
    }
}

bool source_links_unpack(Arena *arena, Text blob, SourceLinkList *links) {
    *links = (SourceLinkList){0};
    Unpacker unpacker = {blob};
    while (unpacker.rest.length > 0 && !unpacker.failed) {
        SourceLink link;
        link.name = unpack_copy(arena, &unpacker);
        link.path = unpack_copy(arena, &unpacker);
        link.content = unpack_digest(&unpacker);
        VECTOR_PUSH(arena, links, link);
    }
    return !unpacker.failed;
}

void source_references_pack(const SourceReferenceList *references, Buffer *out) {
    for (uint32_t i = 0; i < references->count; i++) {
        pack_text(out, references->items[i].name);
        pack_text(out, references->items[i].folder);
        pack_text(out, references->items[i].checksum);
    }
}

bool source_references_unpack(Arena *arena, Text blob, SourceReferenceList *references) {
    *references = (SourceReferenceList){0};
    Unpacker unpacker = {blob};
    while (unpacker.rest.length > 0 && !unpacker.failed) {
        SourceReference reference;
        reference.name = unpack_copy(arena, &unpacker);
        reference.folder = unpack_copy(arena, &unpacker);
        reference.checksum = unpack_copy(arena, &unpacker);
        VECTOR_PUSH(arena, references, reference);
    }
    return !unpacker.failed;
}

static void pack_symbols(Buffer *out, const Text *symbols, uint32_t count) {
    pack_unsigned(out, count);
    for (uint32_t i = 0; i < count; i++)
        pack_text(out, symbols[i]);
}

static const Text *unpack_symbols(Arena *arena, Unpacker *unpacker, uint32_t *count) {
    *count = unpack_count(unpacker);
    Text *symbols = ARENA_ARRAY(arena, Text, *count);
    for (uint32_t i = 0; i < *count; i++)
        symbols[i] = unpack_text(unpacker);
    return symbols;
}

void item_details_pack(const ItemSummary *item, Digest listing, Digest annotations, Buffer *out) {
    unsigned flags = 0;
    if (item->internal)
        flags |= FLAG_INTERNAL;
    if (item->kernel)
        flags |= FLAG_KERNEL;
    pack_unsigned(out, flags);
    pack_digest(out, listing);
    pack_digest(out, annotations);
    metrics_pack(&item->metrics, out);
    pack_symbols(out, item->callees, item->callee_count);
    if (item->mention_count)
        pack_symbols(out, item->mentions, item->mention_count);
}

/* Borrows from details. */
bool item_details_unpack(Arena *arena, Text details, ItemSummary *item, StoredItem *stored) {
    Unpacker unpacker = {details};
    const uint64_t flags = unpack_unsigned(&unpacker);
    item->internal = flags & FLAG_INTERNAL;
    item->kernel = flags & FLAG_KERNEL;
    stored->listing_digest = unpack_digest(&unpacker);
    stored->annotations_digest = unpack_digest(&unpacker);
    metrics_unpack(arena, &unpacker, &item->metrics);
    item->callees = unpack_symbols(arena, &unpacker, &item->callee_count);
    item->mention_count = 0;
    if (unpacker.rest.length)
        item->mentions = unpack_symbols(arena, &unpacker, &item->mention_count);
    return !unpacker.failed;
}

void item_layout_pack(const ItemSummary *item, Text anchors, Buffer *out) {
    pack_text(out, item->source_file);
    pack_unsigned(out, item->source_line);
    pack_unsigned(out, item->raw_line);
    pack_text(out, anchors);
}

bool item_layout_unpack(Arena *arena, Unpacker *layout, ItemSummary *item, StoredItem *stored) {
    item->source_file = unpack_copy(arena, layout);
    item->source_line = (uint32_t)unpack_unsigned(layout);
    item->raw_line = (uint32_t)unpack_unsigned(layout);
    stored->anchors = unpack_text(layout);
    return !layout->failed;
}

CodeHashes code_hashes_of(Text column) {
    CodeHashes hashes = {0};
    memcpy(&hashes, column.bytes, LESSER(column.length, sizeof hashes));
    return hashes;
}

Digest symbol_digest(const ItemSummary *item) {
    return digest_combine(digest_of(item->symbol),
                          digest_combine(digest_of(item->key), digest_of(item->display)));
}

Digest item_identity(const ItemSummary *item, Text details) {
    const char kind = (char)item->kind;
    const Digest head =
        digest_combine(digest_of((Text){&kind, 1}), digest_of(code_hashes_text(&item->hashes)));
    return digest_combine(digest_combine(symbol_digest(item), head), digest_of(details));
}

Digest listing_parts_digest(const Text parts[LISTING_PART_COUNT]) {
    return digest_combine(
        digest_of(parts[LISTING_CODE]),
        digest_combine(digest_of(parts[LISTING_NAMES]), digest_of(parts[LISTING_POSITIONS])));
}
