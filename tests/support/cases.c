/* cases.c: a case on a module, for tests of what runs them. */
#include "tests/support/cases.h"

#include "tests/support/support.h"

BoundCase test_bind(const char *code, const char *keys) {
    Arena *arena = test_arena();
    const Source module = test_source("x.ll", code);
    const Source inputs =
        test_source("x.inputs.json", test_format("{\"cases\": [{\"name\": \"a\", %s}]}", keys));
    VmUnit *unit = ARENA_NEW(arena, VmUnit);
    CaseProgram *program = ARENA_NEW(arena, CaseProgram);
    CaseFile file;
    BoundCase bound;
    Error error;
    *unit = (VmUnit){llvm_parse(arena, &module, &error), TEXT("x"), TEXT("ll")};
    assert_succeeds(unit->module, &error);
    *program = (CaseProgram){arena, vm_link(arena, unit, 1), unit, 1};
    assert_succeeds(cases_read(arena, &inputs, NULL, &file, &error), &error);
    case_bind(arena, program, file.cases.items, &TEXT("file"), vm_case_limits, &bound);
    return bound;
}

RunSummary test_run_case(const BoundCase *bound) {
    RunSummary summary;
    case_run(test_arena(), bound, NULL, &summary);
    return summary;
}
