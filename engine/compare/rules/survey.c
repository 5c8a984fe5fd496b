/* survey.c: the rule existing-instability. A module that has nothing to be compared with gets a
 * note for each root of unstable types, dynamic calls and boxes in it. Only its last stage with
 * inferred types is looked at, since what the optimizer removes costs nothing. */
#include "engine/compare/rules/roots.h"

enum { MOST_TYPES = 3 };

typedef struct {
    Root root;
    const ItemPair *pair; /* of the first statement that led to it */
    StatementId statement;
    Text inferred;
    uint64_t values, dispatches, boxes; /* statements */
    uint64_t runs, dispatch_runs;       /* of its starts, and of its dynamic calls */
    Interner types;                     /* that were observed at its starts */
} Trouble;

typedef struct {
    Judge *judge;
    Arena *arena;
    VECTOR(RunProfile) profiles;
    VECTOR(Trouble) sites;
    HandleMap by_root;
} Survey;

/* What the cases saw of one function. */
typedef struct {
    VECTOR(const FunctionProfile *) profiles;
    VECTOR(const Text *) texts; /* parallel to them */
} Sightings;

static Sightings find_sightings(const Survey *survey, Arena *arena, const ItemSummary *item) {
    Sightings found = {0};
    for (uint32_t i = 0; i < survey->profiles.count; i++) {
        const RunProfile *run = &survey->profiles.items[i];
        for (uint32_t j = 0; j < run->function_count; j++) {
            if (!text_equal(run->functions[j].function.symbol, item->symbol))
                continue;
            VECTOR_PUSH(arena, &found.profiles, &run->functions[j]);
            VECTOR_PUSH(arena, &found.texts, run->texts);
        }
    }
    return found;
}

static uint64_t count_runs(const Sightings *seen, BlockId block) {
    uint64_t runs = 0;
    for (uint32_t i = 0; i < seen->profiles.count; i++)
        if (block < seen->profiles.items[i]->block_count)
            runs += seen->profiles.items[i]->block_counts[block];
    return runs;
}

static void add_types(Survey *survey, const Sightings *seen, StatementId statement, Trouble *site) {
    for (uint32_t i = 0; i < seen->profiles.count; i++) {
        const FunctionProfile *profile = seen->profiles.items[i];
        if (statement < profile->statement_count &&
            profile->observations[statement].types != UINT32_MAX)
            interner_add(survey->arena, &site->types,
                         seen->texts.items[i][profile->observations[statement].types]);
    }
}

/* The union that inlined library code takes apart at once is none of the user's business. */
static bool is_worth_telling(const LoadedCode *code, StatementId statement) {
    const Statement *found = &code->listing.statements[statement];
    if (found->traits & (TRAIT_DISPATCH | TRAIT_BOX))
        return true;
    if (!statement_is_unstable(code, statement))
        return false;
    const StatementId start = start_of_instability(code, statement);
    const Place *place = statement_place(&code->listing, start);
    const bool is_inlined =
        place && !text_equal(code->listing.scopes[place->scope].file, code->item.item->source_file);
    return !is_inlined || statement_facts(code, start)->kind != LATTICE_SMALL_UNION;
}

static Trouble *site_at(Survey *survey, const ItemPair *pair, const LoadedCode *code,
                        StatementId start) {
    Root root;
    if (!root_find(survey->judge, pair, code, start, &root))
        return NULL;
    if (handle_map_get(&survey->by_root, root_key(&root)) == TABLE_NONE) {
        handle_map_set(survey->arena, &survey->by_root, root_key(&root), survey->sites.count);
        const Text inferred = text_brief(survey->arena, statement_facts(code, start)->text);
        VECTOR_PUSH(survey->arena, &survey->sites, (Trouble){root, pair, start, inferred});
    }
    return &survey->sites.items[handle_map_get(&survey->by_root, root_key(&root))];
}

static bool survey_function(Survey *survey, const ItemPair *pair) {
    SCOPED(arena_release) Arena arena = {0};
    LoadedCode code;
    if (!code_load(survey->judge, &arena, SIDE_AFTER, pair->after, &code))
        return false;
    const Sightings seen = find_sightings(survey, &arena, pair->after.item);
    uint32_t *site_of_start = arena_handle_array(&arena, code.listing.statement_count);
    for (StatementId id = 0; id < code.listing.statement_count; id++) {
        const Statement *statement = &code.listing.statements[id];
        const uint64_t runs = count_runs(&seen, statement->block);
        if (!is_worth_telling(&code, id) || (survey->profiles.count && !runs))
            continue;
        const StatementId start = start_of_instability(&code, id);
        if (site_of_start[start] == TABLE_NONE) {
            Trouble *site = site_at(survey, pair, &code, start);
            if (!site)
                return false;
            site_of_start[start] = (uint32_t)(site - survey->sites.items);
            site->runs += count_runs(&seen, code.listing.statements[start].block);
            add_types(survey, &seen, start, site);
        }
        Trouble *site = &survey->sites.items[site_of_start[start]];
        site->values += statement_is_unstable(&code, id);
        site->boxes += (statement->traits & TRAIT_BOX) != 0;
        site->dispatches += (statement->traits & TRAIT_DISPATCH) != 0;
        site->dispatch_runs += statement->traits & TRAIT_DISPATCH ? runs : 0;
    }
    return true;
}

static void spell_extent(const Trouble *site, Buffer *out) {
    const struct {
        uint64_t count;
        const char *noun;
    } parts[] = {{site->values, "unstable value"},
                 {site->dispatches, "dynamic call"},
                 {site->boxes, "boxed variable"}};
    const uint32_t count = (site->values > 0) + (site->dispatches > 0) + (site->boxes > 0);
    for (uint32_t i = 0, told = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].count)
            continue;
        buffer_add_string(out, list_separator(told++, count));
        buffer_add_count(out, parts[i].count, parts[i].noun);
    }
}

static void report_site(Judge *judge, const Trouble *site) {
    Draft draft = draft_about_function(judge, RULE_EXISTING_INSTABILITY, site->pair->after);
    draft.finding.statement = site->statement;
    draft.finding.source_file = site->root.file;
    draft.finding.source_line = site->root.line;
    draft.finding.subject = arena_copy_text(judge->arena, site->inferred);
    draft.finding.baseline = (int64_t)site->runs;
    draft.inherited = site->root.strength == ROOT_FOREIGN; /* so the user's own come first */
    draft.magnitude = (double)site->runs + (double)site->dispatch_runs;
    draft_explain(judge, &draft, "%s", site->root.explanation.bytes);
    SCOPED(buffer_release) Buffer text = {0};
    for (uint32_t i = 0; i < LESSER(site->types.texts.count, MOST_TYPES); i++)
        buffer_format(&text, "%s%s", i ? "; " : "", BRIEF(judge, site->types.texts.items[i]));
    if (text.length)
        draft_explain(judge, &draft, "It is inferred as %s, and was %s.", site->inferred.bytes,
                      buffer_string(&text));
    if (site->dispatch_runs)
        draft_explain(judge, &draft, "Its dynamic calls ran %s time%s.",
                      phrase_count((int64_t)site->dispatch_runs).text,
                      plural_ending(site->dispatch_runs));
    text.length = 0;
    spell_extent(site, &text);
    draft_submit(judge, &draft, "An instability in %s leads to %s.",
                 BRIEF(judge, draft.finding.display), buffer_string(&text));
}

static bool survey_module(Judge *judge, const ModulePair *module) {
    SCOPED(arena_release) Arena arena = {0};
    Survey survey = {.judge = judge, .arena = &arena};
    const Snapshot *commit = judge->comparison->after;
    for (const RunSummary *run = commit->runs; run < commit->runs + commit->run_count; run++) {
        RunProfile profile;
        if (!text_equal(run->module, module->module) || !text_equal(run->stage, module->stage))
            continue;
        if (!snapshot_profile(commit, &arena, run, &profile, judge->error))
            return false;
        VECTOR_PUSH(&arena, &survey.profiles, profile);
    }
    for (uint32_t i = 0; i < module->pair_count; i++)
        if (!survey_function(&survey, &judge->comparison->pairs.items[module->first_pair + i]))
            return false;
    for (uint32_t i = 0; i < survey.sites.count; i++)
        report_site(judge, &survey.sites.items[i]);
    return true;
}

static bool infers_types(const ModulePair *module) {
    return module->after && module->after->stage.format->infers_types;
}

bool check_existing_instabilities(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    const ModulePair *last = NULL;
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        if (infers_types(module) &&
            (!last || stage_compare(&module->after->stage, &last->after->stage) > 0))
            last = module;
        if (i + 1 < comparison->modules.count && text_equal(module[1].module, module->module))
            continue;
        if (last && !last->before && !last->renamed_from && !survey_module(judge, last))
            return false;
        last = NULL;
    }
    return true;
}
