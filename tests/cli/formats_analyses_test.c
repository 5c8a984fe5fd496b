/* formats_analyses_test.c: divergence and the lattice, through the Ssa of MachineIR and SPIR-V. */
#include "tests/support/formats.h"

static const json_t *named(const json_t *parent, const char *list, const char *name) {
    const json_t *members = json_object_get(parent, list);
    for (size_t i = 0; i < json_array_size(members); i++)
        if (!strcmp(test_json_at(json_array_get(members, i), "name"), name))
            return json_array_get(members, i);
    fail_msg("%s has no %s", list, name);
    return NULL;
}

static const json_t *analyzed(const char *path, const char *function) {
    const Ran ran = IRLENS("analyze", path, "--json");
    assert_status(ran, 0);
    return named(test_json(ran.output), "functions", function);
}

typedef struct {
    const char *path, *function;
    const char *blocks; /* those whose branch is divergent */
} Divergent;

static const Divergent divergent[] = {
    {SAMPLES "mir/amdgcn-generic.mir", "steps", " bb.7 bb.8"},
    {SAMPLES "mir/amdgcn-isel.mir", "steps", " bb.6 bb.7"},
    {SAMPLES "mir/x86-64-isel.mir", "find", ""},
    {SAMPLES "mir/x86-64-regalloc.mir", "find", ""},
    {SAMPLES "spirv/scan_opencl.spvasm", "scan", " 111"},
    {"tests/data/formats/lattice.spvasm", "main", " by_thread"},
};

static void test_divergent(void **state) {
    const Divergent *row = *state;
    const json_t *blocks = json_object_get(analyzed(row->path, row->function), "blocks");
    const char *found = "";
    for (size_t i = 0; i < json_array_size(blocks); i++)
        if (json_is_true(json_object_get(json_array_get(blocks, i), "divergent_branch")))
            found = test_format("%s %s", found, test_json_at(json_array_get(blocks, i), "name"));
    assert_string_equal(found, row->blocks);
}

static const char *const counters[] = {"tests/data/formats/lattice.mir",
                                       "tests/data/formats/lattice.spvasm"};

static void test_lattice(void **state) {
    const json_t *function = analyzed(*(const char *const *)*state, "main");
    assert_string_equal(test_json_at(named(function, "values", "two"), "lattice.text"), "2");
    assert_string_equal(test_json_at(named(function, "values", "counter"), "lattice.text"),
                        "0..49");
    assert_string_equal(test_json_at(named(function, "values", "never"), "lattice.kind"),
                        "unreachable");
}

int main(void) { return RUN_ROWS(test_divergent, divergent) + RUN_ROWS(test_lattice, counters); }
