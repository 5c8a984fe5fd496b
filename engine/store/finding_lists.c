/* finding_lists.c: cutting a list into pieces, and joining them again. */
#include "engine/store/finding_lists.h"

#include "engine/base/packing.h"
#include "engine/store/blobs.h"
#include "engine/store/read.h"

/* A branch joins at least two pieces, unless it is the last of its level. */
enum { USUAL_PIECE_LENGTH = 8, DEPTH_LIMIT = 33 };

typedef struct {
    BlobId blob;
    Digest digest;
} Piece;

typedef VECTOR(Piece) PieceList;

static bool ends_piece(Text last) { return digest_of(last).bytes[0] % USUAL_PIECE_LENGTH == 0; }

static Piece put_piece(Access *access, Text content) {
    return (Piece){.blob = blob_put_text(access, content), .digest = digest_of(content)};
}

static PieceList put_leaves(Access *access, Arena *arena, const FindingList *findings) {
    PieceList leaves = {0};
    SCOPED(buffer_release) Buffer leaf = {0};
    SCOPED(buffer_release) Buffer one = {0};
    for (uint32_t i = 0; i < findings->count; i++) {
        one.length = 0;
        finding_pack(&findings->items[i], &one);
        pack_text(&leaf, buffer_text(&one));
        if (i + 1 < findings->count && !ends_piece(findings->items[i].id))
            continue;
        const Piece piece = put_piece(access, buffer_text(&leaf));
        VECTOR_PUSH(arena, &leaves, piece);
        leaf.length = 0;
    }
    return leaves;
}

static Piece put_branch(Access *access, const Piece *pieces, uint32_t count) {
    SCOPED(buffer_release) Buffer content = {0};
    buffer_add_byte(&content, 0);
    for (uint32_t i = 0; i < count; i++)
        pack_digest(&content, pieces[i].digest);
    const Piece branch = put_piece(access, buffer_text(&content));
    for (uint32_t i = 0; i < count; i++)
        SQL_RUN(access, "INSERT OR IGNORE INTO stored_piece(branch, piece) VALUES(?, ?)",
                sql_integer(branch.blob), sql_integer(pieces[i].blob));
    return branch;
}

static PieceList put_branches(Access *access, Arena *arena, const PieceList *below) {
    PieceList branches = {0};
    uint32_t first = 0;
    for (uint32_t i = 0; i < below->count; i++) {
        const bool ends = i > first && ends_piece(digest_text(&below->items[i].digest));
        if (i + 1 < below->count && !ends)
            continue;
        const Piece branch = put_branch(access, below->items + first, i + 1 - first);
        VECTOR_PUSH(arena, &branches, branch);
        first = i + 1;
    }
    return branches;
}

BlobId finding_list_put(Access *access, const FindingList *findings) {
    SCOPED(arena_release) Arena arena = {0};
    PieceList level = put_leaves(access, &arena, findings);
    while (level.count > 1)
        level = put_branches(access, &arena, &level);
    return level.count ? level.items[0].blob : NO_BLOB;
}

static bool read_leaf(Arena *arena, Text content, FindingList *findings, Error *error) {
    Unpacker all = {content};
    while (all.rest.length > 0) {
        /* A damaged length gives the empty text, which is no finding. */
        Finding finding;
        if (!finding_unpack(unpack_text(&all), &finding, error))
            return false;
        VECTOR_PUSH(arena, findings, finding);
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_LIMIT bounds it
static bool read_piece(Store *store, Arena *arena, Text content, unsigned depth,
                       FindingList *findings, Error *error) {
    if (content.length <= sizeof(Digest) || depth > DEPTH_LIMIT)
        return store_damaged(store, error, "a list of findings cannot be read");
    if (content.bytes[0] != 0)
        return read_leaf(arena, content, findings, error);
    Unpacker digests = {text_from(content, 1)};
    while (digests.rest.length > 0) {
        Text below;
        if (!store_load_content(store, arena, unpack_digest(&digests), &below, error))
            return false;
        if (!read_piece(store, arena, below, depth + 1, findings, error))
            return false;
    }
    return true;
}

bool finding_list_load(Store *store, Arena *arena, BlobId top, FindingList *findings,
                       Error *error) {
    *findings = (FindingList){0};
    if (top == NO_BLOB)
        return true;
    Text content;
    if (!store_load_blob(store, arena, top, &content, error))
        return false;
    return read_piece(store, arena, content, 0, findings, error);
}
