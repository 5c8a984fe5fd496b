/* rule_list.h: the table of rules, in order of importance. A new rule is a row here and a function
 * that rules.h declares. docs/findings.md says when each fires. */
#pragma once

#include "engine/model/finding.h"

/* What a rule reports, which decides what a change of toolchain does to it. */
typedef enum {
    TOPIC_BEHAVIOUR, /* keeps its severity */
    TOPIC_COST,      /* is grouped under the change, and at most warns */
    TOPIC_COVERAGE,  /* what was and was not checked */
} RuleTopic;

/* constant, name, severity, topic, the growth that it allows in per cent and in units, and its
 * functions, as members of a Rule. */
// clang-format off
#define RULES(X)                                                                                   \
    X(RULE_TOOLCHAIN_CHANGED, "toolchain-changed", NOTE, COVERAGE, 0, 0,                           \
      .on_commit = check_toolchain)                                                                \
    X(RULE_SHARD_MISSING, "shard-missing", ERROR, COVERAGE, 0, 0, .on_commit = check_shards)       \
    X(RULE_TEST_FAILED, "test-failed", ERROR, BEHAVIOUR, 0, 0,                                     \
      .on_commit = check_failed_tests, .stands = trap_stands)                                      \
    X(RULE_NEW_TRAP, "new-trap", ERROR, BEHAVIOUR, 0, 0,                                           \
      .on_case = check_trap, .stands = trap_stands)                                                \
    X(RULE_RESULT_CHANGED, "result-changed", ERROR, BEHAVIOUR, 0, 0,                               \
      .on_case = check_result, .stands = result_stands)                                            \
    X(RULE_EXPECTATION_FAILED, "expectation-failed", ERROR, BEHAVIOUR, 0, 0,                       \
      .on_commit = check_expectations)                                                             \
    X(RULE_STEPS_UP, "steps-up", ERROR, COST, 10, 100,                                             \
      .on_case = check_cost, .stands = cost_stands)                                                \
    X(RULE_CYCLES_UP, "cycles-up", ERROR, COST, 10, 10000,                                         \
      .on_case = check_cost, .stands = cost_stands)                                                \
    X(RULE_NOT_COMPARED, "not-compared", ERROR, COVERAGE, 0, 0,                                    \
      .on_commit = check_unchecked_changes, .stands = unchecked_change_stands)                     \
    X(RULE_NEW_CASE_TRAPS, "new-case-traps", WARNING, BEHAVIOUR, 0, 0,                             \
      .on_commit = check_new_cases, .stands = trap_stands)                                         \
    X(RULE_GATE_LOOSENED, "gate-loosened", WARNING, COVERAGE, 0, 0,                                \
      .on_commit = check_loosening, .runs_when_off = true)                                         \
    X(RULE_STAGES_DISAGREE, "stages-disagree", WARNING, BEHAVIOUR, 0, 0,                           \
      .on_commit = check_stages)                                                                   \
    X(RULE_BARRIER_DIVERGENT, "barrier-divergent", WARNING, BEHAVIOUR, 0, 0,                       \
      .on_code = check_barriers, .stands = statements_stand)                                       \
    X(RULE_BARRIER_LOST, "barrier-lost", WARNING, BEHAVIOUR, 0, 0,                                 \
      .on_code = check_lost_barriers, .stands = kernel_finding_stands)                             \
    X(RULE_VECTORIZATION_LOST, "vectorization-lost", WARNING, COST, 0, 0,                          \
      .on_code = check_vector_loops, .stands = vector_loss_stands)                                 \
    X(RULE_TYPE_UNSTABLE, "type-unstable", WARNING, COST, 0, 0,                                    \
      .on_code = check_types, .stands = statements_stand)                                          \
    X(RULE_BOX_NEW, "box-new", WARNING, COST, 0, 0,                                                \
      .on_code = check_boxes, .stands = statements_stand)                                          \
    X(RULE_DISPATCH_UP, "dispatch-up", WARNING, COST, 0, 0,                                        \
      .on_code = check_dispatch, .stands = statements_stand)                                       \
    X(RULE_VECTOR_ACCESS_LOST, "vector-access-lost", WARNING, COST, 0, 0,                          \
      .on_code = check_vector_accesses, .stands = kernel_finding_stands)                           \
    X(RULE_UNCOALESCED, "uncoalesced", WARNING, COST, 0, 0,                                        \
      .on_code = check_waste, .stands = kernel_finding_stands)                                     \
    X(RULE_BANK_CONFLICTS_UP, "bank-conflicts-up", WARNING, COST, 0, 0,                            \
      .on_code = check_waste, .stands = kernel_finding_stands)                                     \
    X(RULE_READ_ONLY_LOST, "read-only-lost", WARNING, COST, 0, 0,                                  \
      .on_code = check_read_only_loads, .stands = kernel_finding_stands)                           \
    X(RULE_DOUBLE_PRECISION_NEW, "double-precision-new", WARNING, COST, 0, 0,                      \
      .on_code = check_new_work, .stands = kernel_finding_stands)                                  \
    X(RULE_ATOMICS_NEW, "atomics-new", WARNING, COST, 0, 0,                                        \
      .on_code = check_new_work, .stands = kernel_finding_stands)                                  \
    X(RULE_LOCAL_MEMORY_NEW, "local-memory-new", WARNING, COST, 0, 0,                              \
      .on_code = check_new_work, .stands = kernel_finding_stands)                                  \
    X(RULE_DIVERGENCE_UP, "divergence-up", WARNING, COST, 0, 0,                                    \
      .on_code = check_branches, .stands = statements_stand)                                       \
    X(RULE_ALLOCATIONS_UP, "allocations-up", WARNING, COST, 20, 2,                                 \
      .on_case = check_cost, .stands = cost_stands)                                                \
    X(RULE_BYTES_UP, "bytes-up", WARNING, COST, 20, 256,                                           \
      .on_case = check_cost, .stands = cost_stands)                                                \
    X(RULE_UNKNOWN_CALLS_UP, "unknown-calls-up", WARNING, COST, 20, 100,                           \
      .on_case = check_cost, .stands = cost_stands)                                                \
    X(RULE_SPILLS_UP, "spills-up", WARNING, COST, 20, 2,                                           \
      .on_figures = check_metric, .stands = metric_stands)                                         \
    X(RULE_OCCUPANCY_DOWN, "occupancy-down", WARNING, COST, 10, 1,                                 \
      .on_figures = check_occupancy, .stands = occupancy_stands)                                   \
    X(RULE_REGISTERS_UP, "registers-up", WARNING, COST, 10, 4,                                     \
      .on_figures = check_metric, .stands = metric_stands)                                         \
    X(RULE_INLINING_LOST, "inlining-lost", WARNING, COST, 0, 1,                                    \
      .on_code = check_inlining, .stands = inlining_loss_stands)                                   \
    X(RULE_STACK_UP, "stack-up", WARNING, COST, 20, 64,                                            \
      .on_figures = check_metric, .stands = metric_stands)                                         \
    X(RULE_SIZE_UP, "size-up", WARNING, COST, 20, 30,                                              \
      .on_figures = check_metric, .stands = metric_stands)                                         \
    X(RULE_FOOTPRINT_UP, "footprint-up", WARNING, COST, 10, 8192,                                  \
      .on_commit = check_footprint, .stands = footprint_stands)                                    \
    X(RULE_TOTAL_UP, "total-up", WARNING, COST, 2, 100, .on_commit = check_totals)                 \
    X(RULE_DRIFT, "drift", WARNING, COST, 0, 0, .on_commit = check_drift)                          \
    X(RULE_UNREADABLE, "unreadable", WARNING, COVERAGE, 0, 0, .on_commit = check_unreadable)       \
    X(RULE_STALE_OUTPUT, "stale-output", WARNING, COVERAGE, 0, 0, .on_commit = check_stale_output) \
    X(RULE_GCC_ONLY_CHANGE, "gcc-only-change", WARNING, COVERAGE, 0, 0,                            \
      .on_commit = check_gcc_only_changes)                                                         \
    X(RULE_MODULE_LOST, "module-lost", WARNING, COVERAGE, 0, 0,                                    \
      .on_commit = check_lost_modules, .stands = module_loss_stands)                               \
    X(RULE_CASE_LOST, "case-lost", WARNING, COVERAGE, 0, 0,                                        \
      .on_commit = check_lost_cases, .stands = case_loss_stands)                                   \
    X(RULE_CASE_STALE, "case-stale", WARNING, COVERAGE, 0, 0, .on_commit = check_stale_cases)      \
    X(RULE_TEST_UNSTEADY, "test-unsteady", NOTE, BEHAVIOUR, 0, 0,                                  \
      .on_commit = check_unsteady_tests)                                                           \
    X(RULE_IMPROVED, "improved", NOTE, COST, 0, 0, .stands = NULL) /* others report it */           \
    X(RULE_NOT_REACHED, "not-reached", NOTE, COVERAGE, 0, 0, .on_commit = check_reach)          \
    X(RULE_EXISTING_INSTABILITY, "existing-instability", NOTE, COVERAGE, 0, 0,                     \
      .on_commit = check_existing_instabilities)
// clang-format on

#define RULE_AS_CONSTANT(constant, ...) constant,
typedef enum { RULES(RULE_AS_CONSTANT) RULE_COUNT } RuleId;

/* A figure has grown if it rose by more than `percent` and by at least `least`. */
typedef struct {
    double percent;
    uint64_t least;
} Threshold;

typedef struct {
    const char *name;
    Severity severity;
    RuleTopic topic;
    Threshold threshold; /* all zero if the rule takes none */
} RuleDefaults;

extern const RuleDefaults rule_defaults[RULE_COUNT];

RuleId rule_named(Text name); /* RULE_COUNT for any other name, such as a plugin's rule */
bool threshold_passed(Threshold threshold, int64_t before, int64_t after);
