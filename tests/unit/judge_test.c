/* judge_test.c: the rules on inferred types, on snapshots made by hand; and what the rules do with
 * a replay and with a plugin's findings. */
#include "tests/support/support.h"

#include "engine/compare/judge.h"
#include "engine/listing/builder.h"

typedef struct {
    const char *callee, *type;
    LatticeKind kind;
    uint32_t traits;
} Call;

enum { MOST_CALLS = 3 };

/* One function of calls, which returns the last one's value. */
typedef struct {
    Snapshot snapshot;
    FileSummary file;
    ItemSummary item;
    Listing listing;
    StatementFacts facts[MOST_CALLS];
    BlockFacts block;
} Commit;

static bool load_listing(void *context, Arena *arena, ItemRef item, Listing *listing,
                         Error *error) {
    (void)arena, (void)item, (void)error;
    *listing = ((Commit *)context)->listing;
    return true;
}

static bool load_annotations(void *context, Arena *arena, ItemRef item, Annotations *annotations,
                             Error *error) {
    (void)arena, (void)item, (void)error;
    Commit *commit = context;
    const uint32_t count = commit->listing.statement_count;
    *annotations = (Annotations){
        commit->facts, &commit->block, NULL, count, 1, .returned = commit->facts[count - 1]};
    return true;
}

static Commit *make_commit(const Call calls[MOST_CALLS]) {
    static const SnapshotLoaders loaders = {load_listing, load_annotations};
    Commit *commit = ARENA_NEW(test_arena(), Commit);
    ListingBuilder *builder = listing_begin(test_arena(), 1, 0);
    Error error;
    listing_add_scope(builder, (Scope){TEXT("f"), TEXT("f.jl"), 1});
    listing_open_block(builder, TEXT("1"));
    for (uint32_t i = 0; i < MOST_CALLS && calls[i].callee; i++) {
        listing_open_statement(builder, 0, i + 1,
                               listing_add_place(builder, (Place){0, i + 2, 0, NO_PLACE}),
                               calls[i].traits);
        listing_add_token(
            builder, listing_word(builder, WORD_OPCODE, WEIGHT_CODE, text_of(calls[i].callee)), 0);
        listing_add_token(builder,
                          listing_word(builder, WORD_TYPE, WEIGHT_CODE, text_of(calls[i].type)),
                          TOKEN_SPACED);
        commit->facts[i] = (StatementFacts){text_of(calls[i].type), NO_STATEMENT, NO_STATEMENT,
                                            (uint8_t)calls[i].kind};
    }
    assert_succeeds(listing_finish(builder, &commit->listing, &error), &error);
    commit->block = (BlockFacts){NO_BLOCK, NO_BLOCK, NO_CYCLE, .divergent_control = NO_BLOCK};
    commit->item = (ItemSummary){ITEM_FUNCTION, TEXT("f"), TEXT("f"), TEXT("f")};
    listing_hash(&commit->listing, &commit->item.hashes);
    commit->file = (FileSummary){TEXT("f.jlir"), TEXT("f"), stage_make(TEXT("jlir")),
                                 .items = &commit->item, .item_count = 1};
    commit->snapshot =
        (Snapshot){.files = &commit->file, .file_count = 1, .loaders = &loaders, .context = commit};
    settings_default(&commit->snapshot.settings);
    return commit;
}

static Evidence *gather_evidence(const Commit *before, const Commit *after) {
    Evidence *evidence = ARENA_NEW(test_arena(), Evidence);
    Error error;
    assert_succeeds(comparison_make(test_arena(), &before->snapshot, &after->snapshot,
                                    (ComparisonScope){0}, &evidence->base.comparison, &error),
                    &error);
    assert_succeeds(select_evidence(test_arena(), evidence, &error), &error);
    return evidence;
}

static FindingList apply_rules(const Evidence *evidence) {
    FindingList findings;
    Error error;
    assert_succeeds(rules_apply(test_arena(), evidence, &findings, &error), &error);
    return findings;
}

static FindingList judge(const Commit *before, const Commit *after, FindingList earlier) {
    Evidence *evidence = gather_evidence(before, after);
    evidence->earlier = earlier;
    return apply_rules(evidence);
}

static const char *spell(FindingList findings) {
    Buffer out = {0};
    for (uint32_t i = 0; i < findings.count; i++) {
        buffer_format(&out, "%.*s: ", TEXT_FORMAT(findings.items[i].rule));
        finding_spell(&findings.items[i], &out);
    }
    return buffer_finish(&out, test_arena()).bytes;
}

#define FLOAT(callee)                                                                              \
    { callee, "Float64", LATTICE_CONCRETE }
#define ANY(callee, traits)                                                                        \
    { callee, "Any", LATTICE_ABSTRACT, traits }

typedef struct {
    const char *name;
    Call before[MOST_CALLS], after[MOST_CALLS];
    const char *findings;
} TypeCase;

static const TypeCase type_cases[] = {
    {"an unstable result",
     {FLOAT("sqrt"), FLOAT("getfield")},
     {FLOAT("sqrt"), ANY("getfield", 0)},
     "type-unstable: f.jl:3: The type of the result of f is now Any, was Float64. It starts at "
     "`getfield Any` (line 3)."},
    {"an unstable value",
     {FLOAT("getfield"), FLOAT("sqrt")},
     {ANY("getfield", 0), FLOAT("sqrt")},
     "type-unstable: f.jl:2: The type of a value in f is now Any, was Float64. It starts at "
     "`getfield Any` (line 2)."},
    {"another concrete type", {FLOAT("getfield")}, {{"getfield", "Int64", LATTICE_CONCRETE}}, ""},
    {"a type that the text does not classify",
     {FLOAT("getfield")},
     {{"getfield", "Bag", LATTICE_UNKNOWN}},
     ""},
    {"a new iteration",
     {FLOAT("first"), FLOAT("sqrt")},
     {{"iterate", "Union{Nothing, Tuple{Int64, Int64}}", LATTICE_SMALL_UNION}, FLOAT("sqrt")},
     ""},
    {"dispatch-up",
     {ANY("getfield", 0)},
     {ANY("g", TRAIT_DISPATCH)},
     "dispatch-up: f.jl:2: f has more calls that are dispatched at run time: 1, was 0. The first "
     "new one is `g Any` (line 2)."},
    {"another dispatched call", {ANY("g", TRAIT_DISPATCH)}, {ANY("h", TRAIT_DISPATCH)}, ""},
    {"box-new",
     {FLOAT("sqrt")},
     {{"new", "Core.Box", LATTICE_BOX, TRAIT_BOX}, FLOAT("sqrt")},
     "box-new: f.jl:2: f has more boxes for captured variables: 1, was 0. The first new one is "
     "`new Core.Box` (line 2)."},
    {"a box that was there",
     {{"new", "Core.Box", LATTICE_BOX, TRAIT_BOX}, FLOAT("sqrt")},
     {{"new", "Core.Box", LATTICE_BOX, TRAIT_BOX}, FLOAT("exp")},
     ""},
};

static void test_types(void **state) {
    const TypeCase *row = *state;
    assert_string_equal(
        spell(judge(make_commit(row->before), make_commit(row->after), (FindingList){0})),
        row->findings);
}

static void test_a_replay_overrules_the_stored_run(void **state) {
    (void)state;
    Commit *before = make_commit(type_cases->before), *after = make_commit(type_cases->before);
    const RunSummary old = {TEXT("f"),       TEXT("jlir"),  TEXT("c"), .returned = TEXT("1"),
                            .result = {{1}}, .costs = {100}};
    const RunSummary new = {TEXT("f"),       TEXT("jlir"),  TEXT("c"), .returned = TEXT("2"),
                            .result = {{2}}, .costs = {900}};
    before->snapshot.runs = &old, after->snapshot.runs = &new;
    before->snapshot.run_count = after->snapshot.run_count = 1;
    Evidence *evidence = gather_evidence(before, after);
    assert_int_equal(evidence->suspects.count, 1);
    assert_int_equal(apply_rules(evidence).count, 2);
    evidence->suspects.items[0].replayed.summary = &new;
    assert_int_equal(apply_rules(evidence).count, 0);
}

static void test_a_plugins_finding_stays_open_while_it_is_made(void **state) {
    (void)state;
    Commit *before = make_commit(type_cases->before), *after = make_commit(type_cases->before);
    Finding supplied = {.rule = TEXT("slow-path"),
                        SEVERITY_WARNING,
                        {TEXT("f"), TEXT("jlir"), TEXT("f")},
                        .message = TEXT("It is slow.")};
    after->snapshot.supplied = (FindingList){&supplied, 1};
    FindingList first = judge(before, after, (FindingList){0});
    assert_string_equal(spell(first), "slow-path: It is slow.");
    first.items[0].since = TEXT("monday");
    assert_text_equal(judge(after, after, first).items[0].since, "monday");
    assert_int_equal(judge(after, before, first).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_replay_overrules_the_stored_run),
        cmocka_unit_test(test_a_plugins_finding_stays_open_while_it_is_made)};
    return RUN_ROWS(test_types, type_cases) + cmocka_run_group_tests(tests, NULL, NULL);
}
