/* shares.c: pairs the functions of two profiles, and says which of them differ most. */
#include "engine/compare/rules/shares.h"

enum { MOST_NAMED = 3 };

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    if (a->growth != b->growth)
        return a->growth > b->growth ? -1 : 1;
    return a->pair < b->pair ? -1 : 1;
}

ShareList shares_find(const Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                      int sign) {
    ShareList shares = {0};
    HandleMap by_pair = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const int side_sign = side == SIDE_AFTER ? sign : -sign;
        for (uint32_t i = 0; i < judged->profiles[side].function_count; i++) {
            const FunctionProfile *profile = &judged->profiles[side].functions[i];
            const ItemPair *pair = comparison_find(judge->comparison, side, profile->function);
            if (!pair)
                continue;
            const uint64_t key = (uint64_t)(pair - judge->comparison->pairs.items);
            if (handle_map_get(&by_pair, key) == TABLE_NONE) {
                handle_map_set(judged->arena, &by_pair, key, shares.count);
                VECTOR_PUSH(judged->arena, &shares, (Share){.pair = pair});
            }
            Share *share = &shares.items[handle_map_get(&by_pair, key)];
            share->profiles[side] = profile;
            share->growth += side_sign * run_measure_share(measure, profile);
        }
    }
    VECTOR_SORT(&shares, compare_shares);
    return shares;
}

/* Those that grew by at least a twentieth of the largest. */
static uint32_t count_notable_shares(const ShareList *shares) {
    uint32_t count = 0;
    for (; count < LESSER(shares->count, MOST_NAMED); count++) {
        const int64_t growth = shares->items[count].growth;
        if (growth <= 0 || growth < shares->items[0].growth / 20)
            break;
    }
    return count;
}

void shares_name(Judge *judge, const ShareList *shares, int sign, Draft *draft) {
    const uint32_t count = count_notable_shares(shares);
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Share *share = &shares->items[i];
        const FunctionProfile *before = share->profiles[SIDE_BEFORE];
        const FunctionProfile *after = share->profiles[SIDE_AFTER];
        buffer_format(&list, "%s%s (%c%s", list_separator(i, count),
                      BRIEF(judge, pair_item(share->pair).item->display), sign > 0 ? '+' : '-',
                      phrase_count(share->growth).text);
        if (before && after && before->calls != after->calls)
            buffer_format(&list, "; called %s times, was %s",
                          phrase_count((int64_t)after->calls).text,
                          phrase_count((int64_t)before->calls).text);
        buffer_add_string(&list, before ? ")" : "; not called before)");
    }
    if (count)
        draft_explain(judge, draft, "The difference is in %s.", buffer_string(&list));
}

const Share *shares_find_culprit(const ShareList *shares) {
    const Share *largest = NULL, *of_toolchain = NULL;
    for (uint32_t i = 0; i < shares->count; i++) {
        const Share *share = &shares->items[i];
        if (!share->profiles[SIDE_AFTER])
            continue;
        if (!largest)
            largest = share;
        if (share->pair->status != STATUS_CHANGED)
            continue;
        /* The standard library's code changes when its callers do. */
        if (!source_is_of_toolchain(share->pair->after.item->source_file))
            return share;
        if (!of_toolchain)
            of_toolchain = share;
    }
    return of_toolchain ? of_toolchain : largest;
}
