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
        Gap gap = {0};
        gap.module = unpack_text(&unpacker);
        gap.stage = unpack_text(&unpacker);
        gap.home = unpack_text(&unpacker);
        gap.case_name = unpack_text(&unpacker);
        gap.input = unpack_digest(&unpacker);
        gap.commit = unpack_text(&unpacker);
        gap.untried = unpack_unsigned(&unpacker);
        gap.open = unpack_unsigned(&unpacker);
        gap.is_orphan = unpack_unsigned(&unpacker);
        for (uint32_t count = unpack_count(&unpacker); count > 0; count--) {
            Finding finding;
            if (!finding_unpack(unpack_text(&unpacker), &finding, error))
                return false;
            VECTOR_PUSH(arena, &gap.mended, finding);
        }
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
        pack_unsigned(&packed, gap->mended.count);
        for (uint32_t j = 0; j < gap->mended.count; j++) {
            SCOPED(buffer_release) Buffer finding = {0};
            finding_pack(&gap->mended.items[j], &finding);
            pack_text(&packed, buffer_text(&finding));
        }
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

static uint64_t rule_key(const Finding *finding, const Gap *gap) {
    return hash_of(finding->rule, case_key(gap->home, gap->stage, gap->input));
}

/* By the name that its module has now, or had in its last good state. NULL if there is none. */
static Gap *gap_of_finding(const GapList *gaps, const HandleMap *by_case, const Finding *finding) {
    if (finding->severity == SEVERITY_NOTE || !finding->case_name.length)
        return NULL;
    const uint32_t index = handle_map_get(
        by_case, case_key(finding->case_module, finding->function.stage, finding->input));
    return index == TABLE_NONE ? NULL : &gaps->items[index];
}

void gaps_keep_mended(Arena *arena, GapList *gaps, const FindingList *earlier,
                      const FindingList *findings) {
    HandleMap by_case = {0}, taken = {0};
    for (uint32_t i = 0; i < gaps->count; i++) {
        Gap *gap = &gaps->items[i];
        gap->mended = (FindingList){0};
        handle_map_set(arena, &by_case, case_key(gap->module, gap->stage, gap->input), i);
        handle_map_set(arena, &by_case, case_key(gap->home, gap->stage, gap->input), i);
    }
    for (uint32_t i = 0; i < findings->count; i++) {
        const Gap *gap = gap_of_finding(gaps, &by_case, &findings->items[i]);
        if (gap)
            handle_map_set(arena, &taken, rule_key(&findings->items[i], gap), i);
    }
    for (uint32_t i = 0; i < earlier->count; i++) {
        const Finding *finding = &earlier->items[i];
        Gap *gap = gap_of_finding(gaps, &by_case, finding);
        if (!gap || handle_map_get(&taken, rule_key(finding, gap)) != TABLE_NONE)
            continue;
        handle_map_set(arena, &taken, rule_key(finding, gap), i);
        VECTOR_PUSH(arena, &gap->mended, *finding);
    }
}
