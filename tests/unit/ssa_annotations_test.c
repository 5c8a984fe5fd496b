/* ssa_annotations_test.c: a function's annotations, and their blob. */
#include "engine/formats/analyses.h"
#include "tests/support/support.h"

static Annotations annotate(const char *path, const char *symbol, Metrics *metrics) {
    Arena *arena = test_arena();
    Error error;
    Unit *unit = ARENA_NEW(arena, Unit);
    assert_succeeds(unit_read_file(arena, path, unit, &error), &error);
    UnitAnalyses *facts = unit_analyses_prepare(arena, unit, &error);
    assert_succeeds(facts != NULL, &error);
    uint32_t item = 0;
    while (item < unit->item_count && (unit->items[item].kind != ITEM_FUNCTION ||
                                       !text_contains(unit->items[item].symbol, symbol)))
        item++;
    assert_true(item < unit->item_count);
    Listing listing;
    Annotations annotations;
    assert_succeeds(
        unit->reader->list(arena, unit, item, &listing, metrics, &error) &&
            unit_analyses_annotate(arena, facts, item, &listing, &annotations, metrics, &error),
        &error);
    assert_int_equal(annotations.statement_count, listing.statement_count);
    return annotations;
}

static void test_facts(void **state) {
    (void)state;
    Metrics metrics = {0};
    const Annotations found = annotate("tests/data/analyses/lattice.ll", "counters", &metrics);
    assert_int_equal(found.statements[0].kind, LATTICE_NONE);
    assert_text_equal(found.statements[1].text, "0..49");
    assert_int_equal(found.statements[4].lost_at, 1);
    assert_int_equal(found.returned.kind, LATTICE_CONSTANT);
    assert_text_equal(found.returned.text, "50");
    assert_true(found.blocks[3].dead && !found.blocks[2].dead && !found.has_divergence);
    assert_int_equal(found.cycles[found.blocks[2].cycle].header, 1);
    assert_int_equal(metrics.values[METRIC_LOOPS], 4);
    assert_false(metrics_has(&metrics, METRIC_DIVERGENT_BRANCHES));
}

static void test_divergent_control(void **state) {
    (void)state;
    Metrics metrics = {0};
    const Annotations found = annotate("tests/data/analyses/amdgcn.ll", "control", &metrics);
    const BlockId expected[] = {NO_BLOCK, 0, NO_BLOCK, 3, NO_BLOCK, NO_BLOCK, 4, NO_BLOCK};
    for (BlockId block = 0; block < COUNT_OF(expected); block++)
        assert_int_equal(found.blocks[block].divergent_control, expected[block]);
    /* From the phi, by the branch and its condition, to the thread id. */
    const StatementId chain[] = {4, 2, 1, 0, NO_STATEMENT};
    for (size_t i = 0; i + 1 < COUNT_OF(chain); i++)
        assert_int_equal(found.statements[chain[i]].divergence_cause, chain[i + 1]);
    assert_int_equal(found.statements[0].divergence, DIVERGENCE_SOURCE);
}

static void test_format_without_values(void **state) {
    (void)state;
    Metrics metrics = {0};
    const Annotations found =
        annotate("tests/data/samples/gcn/kernels_gfx1100.gcn", "collatz", &metrics);
    assert_true(found.block_count > 1 && found.blocks[1].idom == 0);
    assert_true(metrics_has(&metrics, METRIC_LOOPS));
    assert_false(metrics_has(&metrics, METRIC_PEAK_LIVE_VALUES));
}

static Text packed(const Annotations *annotations) {
    Buffer out = {0};
    annotations_pack(annotations, &out);
    return buffer_finish(&out, test_arena());
}

static void test_blob(void **state) {
    (void)state;
    Metrics metrics = {0};
    const Annotations found = annotate("tests/data/analyses/amdgcn.ll", "control", &metrics);
    const Text blob = packed(&found);
    Annotations restored;
    Error error;
    assert_succeeds(annotations_unpack(test_arena(), blob, &restored, &error), &error);
    assert_true(text_equal(packed(&restored), blob));
    assert_true(restored.cycles[1].irreducible && restored.cycles[1].depth == 1);
    assert_int_equal(restored.statements[4].divergence, DIVERGENCE_JOIN);
    for (size_t length = 0; length < blob.length; length++) {
        assert_false(
            annotations_unpack(test_arena(), text_slice(blob, 0, length), &restored, &error));
        char *damaged = (char *)arena_copy_text(test_arena(), blob).bytes;
        damaged[length] ^= 0x3c;
        if (!annotations_unpack(test_arena(), (Text){damaged, blob.length}, &restored, &error))
            continue;
        for (BlockId block = 0; block < restored.block_count; block++)
            assert_true(restored.blocks[block].cycle + 1 <= restored.cycle_count);
        for (StatementId id = 0; id < restored.statement_count; id++)
            assert_true(restored.statements[id].lost_at + 1 <= restored.statement_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_facts), cmocka_unit_test(test_divergent_control),
        cmocka_unit_test(test_format_without_values), cmocka_unit_test(test_blob)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
