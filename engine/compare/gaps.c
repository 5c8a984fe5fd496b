/* gaps.c: a list of gaps as a blob of its pair of commits. */
#include "engine/compare/gaps.h"

#include "engine/base/packing.h"

static const PairBlobName blob_name = {.kind = "gaps"};

bool gaps_load(Arena *arena, Store *store, const StoredCommit *commit, GapList *gaps,
               Error *error) {
    *gaps = (GapList){0};
    CommitPair pair;
    if (!store_own_pair(store, commit, &pair, error))
        return false;
    Unpacker unpacker = {0};
    if (!store_load_pair_blob(store, arena, pair, &blob_name, &unpacker.rest, error))
        return false;
    while (unpacker.rest.length && !unpacker.failed) {
        Gap gap;
        gap.module = unpack_text(&unpacker);
        gap.stage = unpack_text(&unpacker);
        gap.home = unpack_text(&unpacker);
        gap.case_name = unpack_text(&unpacker);
        gap.input = unpack_digest(&unpacker);
        gap.commit = unpack_text(&unpacker);
        gap.pending = unpack_unsigned(&unpacker);
        gap.open = unpack_unsigned(&unpacker);
        VECTOR_PUSH(arena, gaps, gap);
    }
    if (unpacker.failed)
        return error_set(error, "a stored list of gaps is damaged");
    return true;
}

bool gaps_store(Store *store, CommitPair pair, const GapList *gaps, Error *error) {
    if (gaps->count == 0)
        return true;
    SCOPED(buffer_release) Buffer packed = {0};
    for (uint32_t i = 0; i < gaps->count; i++) {
        const Gap *gap = &gaps->items[i];
        pack_text(&packed, gap->module);
        pack_text(&packed, gap->stage);
        pack_text(&packed, gap->home);
        pack_text(&packed, gap->case_name);
        pack_digest(&packed, gap->input);
        pack_text(&packed, gap->commit);
        pack_unsigned(&packed, gap->pending);
        pack_unsigned(&packed, gap->open);
    }
    return store_put_pair_content(store, pair, &blob_name, buffer_text(&packed), error);
}
