/* parting.c: walks the versions of both sides together. */
#include "engine/passes/parting.h"

#include "engine/passes/versions.h"

typedef struct {
    const PassHistory *history;
    Definitions definitions;
    VersionCursor cursor;
    const PassVersion *common; /* the last that both sides had */
    bool has_version;
} Pipeline;

static void pipelines_release(Pipeline (*sides)[2]) {
    version_cursor_release(&(*sides)[0].cursor);
    version_cursor_release(&(*sides)[1].cursor);
}

/* By their listings, so that the names of values do not count. */
static bool are_alike(const Pipeline sides[2], bool *alike, Error *error) {
    const PassVersion *first = sides[0].cursor.version, *second = sides[1].cursor.version;
    *alike = sides[0].has_version && sides[1].has_version && first->kind == second->kind;
    /* If two passes do the same, the function still differed from the one to the other. */
    if (*alike && sides[0].common)
        *alike = text_equal(pass_name_of(sides[0].history, first),
                            pass_name_of(sides[1].history, second));
    if (!*alike || first->kind != VERSION_WHOLE ||
        text_equal(buffer_text(&sides[0].cursor.text), buffer_text(&sides[1].cursor.text)))
        return true;
    SCOPED(arena_release) Arena arena = {0};
    CodeHashes hashes[2];
    for (int side = 0; side < 2; side++) {
        const VersionCursor *cursor = &sides[side].cursor;
        ListedVersion listed;
        if (!version_list(&arena, &sides[side].definitions, cursor->function, cursor->version,
                          buffer_text(&cursor->text), &listed, error))
            return false;
        listing_hash(&listed.listing, &hashes[side]);
    }
    *alike = !status_changes_code_or_facts(status_of_hashes(&hashes[0], &hashes[1]));
    return true;
}

static uint32_t run_of(const Pipeline *side, const PassVersion *version) {
    return side->history->steps.items[version->step].run;
}

/* How many passes ran on the function after the common version, until one of that name did.
 * UINT32_MAX if none did. */
static uint32_t distance_to(const Pipeline *side, Text pass) {
    const PassHistory *history = side->history;
    const uint32_t function = (uint32_t)(side->cursor.function - history->functions.items);
    uint32_t distance = 0;
    for (uint32_t i = side->common ? run_of(side, side->common) + 1 : 0; i < history->runs.count;
         i++) {
        const PassRun *run = &history->runs.items[i];
        if (run->function != function && run->function != WHOLE_MODULE)
            continue;
        const bool is_past_change = side->has_version && i >= run_of(side, side->cursor.version);
        if (text_equal(run->name, pass) &&
            (is_past_change || !side->has_version ||
             !text_equal(pass, pass_name_of(history, side->cursor.version))))
            return distance;
        distance++;
    }
    return UINT32_MAX;
}

/* Each side's next change is by another pass. The earlier of them is one that the other side lacks,
 * or ran to no effect. */
static int earlier_side(const Pipeline sides[2]) {
    if (!sides[0].has_version || !sides[1].has_version)
        return sides[1].has_version;
    uint32_t own[2], other[2]; /* the distances to that side's pass, on it and on the other */
    for (int side = 0; side < 2; side++) {
        const Text pass = pass_name_of(sides[side].history, sides[side].cursor.version);
        own[side] = distance_to(&sides[side], pass);
        other[side] = distance_to(&sides[!side], pass);
    }
    const bool ran_in_vain[2] = {other[0] < own[1], other[1] < own[0]};
    if (ran_in_vain[0] != ran_in_vain[1])
        return ran_in_vain[1];
    return ran_in_vain[0] ? own[1] < own[0] : other[1] > other[0];
}

static void name_parting(const Pipeline sides[2], Parting *parting) {
    const int first = earlier_side(sides);
    const Text pass = pass_name_of(sides[first].history, sides[first].cursor.version);
    const bool is_of_both =
        sides[!first].has_version &&
        text_equal(pass, pass_name_of(sides[!first].history, sides[!first].cursor.version));
    parting->versions[first] = sides[first].cursor.version;
    parting->versions[!first] =
        is_of_both || !sides[!first].common ? sides[!first].cursor.version : sides[!first].common;
    if (!sides[0].common && (is_of_both || !pass.length))
        parting->kind = PARTING_AT_START;
    else if (sides[0].common && sides[0].common->kind == VERSION_PARTIAL &&
             sides[first].cursor.version->kind != VERSION_PARTIAL)
        parting->kind = PARTING_UNKNOWN;
    else
        parting->kind = PARTING_AT_PASS;
    parting->pass = parting->kind == PARTING_AT_PASS ? pass : (Text){0};
}

bool parting_find(const PassHistory *histories[2], const PassFunction *functions[2],
                  Parting *parting, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(pipelines_release) Pipeline sides[2] = {0};
    for (int side = 0; side < 2; side++)
        sides[side] = (Pipeline){histories[side],
                                 definitions_gather(&arena, histories[side]),
                                 {.function = functions[side]}};
    *parting = (Parting){0};
    for (bool alike = true; alike;) {
        for (int side = 0; side < 2; side++) {
            sides[side].common = sides[side].cursor.version;
            sides[side].has_version = version_cursor_next(&sides[side].cursor);
        }
        if (!sides[0].has_version && !sides[1].has_version)
            return true;
        if (!are_alike(sides, &alike, error))
            return false;
    }
    name_parting(sides, parting);
    return true;
}

bool contribution_find(const PassHistory *histories[2], const PassFunction *functions[2],
                       bool of_vectors, int sign, Contribution *found) {
    SCOPED(arena_release) Arena arena = {0};
    Interner passes = {0};
    VECTOR(Contribution) shares = {0};
    for (int side = 0; side < 2; side++) {
        int64_t size = 0;
        for (uint32_t i = 0; functions[side] && i < functions[side]->versions.count; i++) {
            const PassVersion *version = &functions[side]->versions.items[i];
            if (version->is_machine || version->kind != VERSION_WHOLE)
                continue;
            /* After a partial version, the change is more likely that one's. */
            const PassVersion *maker =
                i && version[-1].kind == VERSION_PARTIAL ? version - 1 : version;
            const Text pass = i ? pass_name_of(histories[side], maker) : TEXT("");
            const uint32_t index = interner_add(&arena, &passes, pass);
            if (index == shares.count)
                VECTOR_PUSH(&arena, &shares, (Contribution){pass});
            const int64_t now = of_vectors ? version->vector_instructions : version->instructions;
            *(side == 0 ? &shares.items[index].before : &shares.items[index].after) += now - size;
            size = now;
        }
    }
    int64_t most = 0;
    for (uint32_t i = 0; i < shares.count; i++) {
        const int64_t movement = sign * (shares.items[i].after - shares.items[i].before);
        if (movement <= most || (!functions[0] && !shares.items[i].pass.length))
            continue;
        most = movement;
        *found = shares.items[i];
    }
    return most > 0;
}
