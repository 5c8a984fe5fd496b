/* gaps.c: a list of gaps as a blob of its pair of commits. */
#include "engine/compare/gaps.h"

#include "engine/base/packing.h"
#include "engine/base/table.h"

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
        gap.untried = unpack_unsigned(&unpacker);
        gap.open = unpack_unsigned(&unpacker);
        gap.is_orphan = unpack_unsigned(&unpacker);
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
        pack_unsigned(&packed, gap->untried);
        pack_unsigned(&packed, gap->open);
        pack_unsigned(&packed, gap->is_orphan);
    }
    return store_put_pair_content(store, pair, &blob_name, buffer_text(&packed), error);
}

static uint64_t module_key(Text module, Text stage) { return hash_of(module, hash_of(stage, 0)); }

static uint64_t case_key(Text module, Text stage, Digest input) {
    return hash_of(digest_text(&input), module_key(module, stage));
}

void gaps_mark_open(GapList *gaps, const FindingList *findings) {
    SCOPED(arena_release) Arena arena = {0};
    HandleMap subjects = {0};
    for (uint32_t i = 0; gaps->count && i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const FunctionName *name = &finding->function;
        if (finding->severity == SEVERITY_NOTE || finding->accepted.length)
            continue;
        if (finding->case_name.length)
            handle_map_set(&arena, &subjects,
                           case_key(finding->case_module, name->stage, finding->input), i);
        else
            handle_map_set(&arena, &subjects, module_key(name->module, name->stage), i);
    }
    for (uint32_t i = 0; i < gaps->count; i++) {
        Gap *gap = &gaps->items[i];
        const uint64_t key = gap->case_name.length ? case_key(gap->home, gap->stage, gap->input)
                                                   : module_key(gap->home, gap->stage);
        gap->open = handle_map_get(&subjects, key) != TABLE_NONE;
    }
}
