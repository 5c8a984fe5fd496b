/* ssa_check_test.c: the check of the lattice against runs passes, and fails when it should. */
#include "engine/formats/llvm/ssa.h"
#include "engine/vm/observe/lattice_check.h"
#include "tests/support/support.h"

static Operation adds_as_subtraction(const void *function, StatementId statement) {
    Operation operation = llvm_lattice_adapter.operation(function, statement);
    if (operation.kind == OPERATION_INTEGER && operation.integer == INTEGER_ADD)
        operation.integer = INTEGER_SUB;
    return operation;
}

static Operation branches_backwards(const void *function, StatementId statement) {
    const Operation operation = llvm_lattice_adapter.operation(function, statement);
    return operation.kind != OPERATION_BRANCH
               ? operation
               : (Operation){OPERATION_BRANCH, .target = operation.otherwise,
                             .otherwise = operation.target};
}

static Operation offsets_too_far(const void *function, StatementId statement) {
    Operation operation = llvm_lattice_adapter.operation(function, statement);
    operation.offset += operation.kind == OPERATION_OFFSET ? 2 : 0;
    return operation;
}

typedef struct {
    const char *name;
    Operation (*operation)(const void *function, StatementId statement); /* NULL for the real one */
    const char *entry;
    const char *message; /* NULL if there must be no violation */
} Row;

static const Row rows[] = {
    {"facts hold", NULL, "main", NULL},
    {"an internal function is entered with other arguments", NULL, "scale", NULL},
    {"a broken addition", adds_as_subtraction, "main",
     "lattice.ll:32: %next was inferred to be -1, but was 1"},
    {"a broken branch", branches_backwards, "main", "block %up.latch was inferred to be dead"},
    {"a broken offset", offsets_too_far, "main", "%field was inferred to be @record + 10"},
};

static void test_row(void **state) {
    const Row *row = *state;
    Arena *arena = test_arena();
    Error error;
    const VmUnit unit = {llvm_load_file(arena, "tests/data/analyses/lattice.ll", &error)};
    assert_succeeds(unit.module != NULL, &error);
    VmProgram *program = vm_link(arena, &unit, 1);
    LatticeAdapter adapter = llvm_lattice_adapter;
    adapter.operation = row->operation ? row->operation : adapter.operation;
    LatticeCheck *check = lattice_check_create(arena, program, &adapter);
    assert_non_null(check);
    const VmOptions options = {.limits = vm_case_limits, .observer = lattice_check_begin(check)};
    Vm *vm = vm_create(program, &options);
    assert_non_null(vm);
    uint64_t result;
    const bool returned =
        vm_call(vm, vm_find_function(program, 0, text_of(row->entry)), (uint64_t[]){7, 7}, &result);
    vm_destroy(vm);
    assert_true(returned);
    LatticeViolations violations;
    lattice_check_result(check, &violations);
    if (row->message)
        assert_contains(test_string(violations.messages), row->message);
    else
        assert_text_equal(violations.messages, "");
    assert_int_equal(violations.count > 0, row->message != NULL);
}

int main(void) { return RUN_ROWS(test_row, rows); }
