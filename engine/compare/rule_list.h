/* rule_list.h: the table of rules, in order of importance. A new rule is a row here and a function
 * that rules.h declares. docs/findings.md says when each fires. */
#pragma once

#include "engine/facts/finding.h"

/* What a rule reports, which decides what a change of toolchain does to it. */
typedef enum {
    TOPIC_BEHAVIOUR, /* keeps its severity */
    TOPIC_COST,      /* is grouped under the change, and at most warns */
    TOPIC_COVERAGE,  /* what was and was not checked */
} RuleTopic;

/* constant, name, severity, topic, then the growth that it allows: in per cent and in units. */
#define RULES(X)                                                                                   \
    X(RULE_TOOLCHAIN_CHANGED, "toolchain-changed", NOTE, COVERAGE, 0, 0)                           \
    X(RULE_NEW_TRAP, "new-trap", ERROR, BEHAVIOUR, 0, 0)                                           \
    X(RULE_RESULT_CHANGED, "result-changed", ERROR, BEHAVIOUR, 0, 0)                               \
    X(RULE_EXPECTATION_FAILED, "expectation-failed", ERROR, BEHAVIOUR, 0, 0)                       \
    X(RULE_STEPS_UP, "steps-up", ERROR, COST, 10, 100)                                             \
    X(RULE_STAGES_DISAGREE, "stages-disagree", WARNING, BEHAVIOUR, 0, 0)                           \
    X(RULE_BARRIER_DIVERGENT, "barrier-divergent", WARNING, BEHAVIOUR, 0, 0)                       \
    X(RULE_VECTORIZATION_LOST, "vectorization-lost", WARNING, COST, 0, 0)                          \
    X(RULE_TYPE_UNSTABLE, "type-unstable", WARNING, COST, 0, 0)                                    \
    X(RULE_BOX_NEW, "box-new", WARNING, COST, 0, 0)                                                \
    X(RULE_DISPATCH_UP, "dispatch-up", WARNING, COST, 0, 0)                                        \
    X(RULE_DIVERGENCE_UP, "divergence-up", WARNING, COST, 0, 0)                                    \
    X(RULE_ALLOCATIONS_UP, "allocations-up", WARNING, COST, 20, 4)                                 \
    X(RULE_BYTES_UP, "bytes-up", WARNING, COST, 20, 1024)                                          \
    X(RULE_SPILLS_UP, "spills-up", WARNING, COST, 20, 4)                                           \
    X(RULE_REGISTERS_UP, "registers-up", WARNING, COST, 10, 4)                                     \
    X(RULE_INLINING_LOST, "inlining-lost", WARNING, COST, 0, 1)                                    \
    X(RULE_STACK_UP, "stack-up", WARNING, COST, 20, 128)                                           \
    X(RULE_SIZE_UP, "size-up", WARNING, COST, 20, 30)                                              \
    X(RULE_DRIFT, "drift", WARNING, COST, 0, 0)                                                    \
    X(RULE_UNREADABLE, "unreadable", WARNING, COVERAGE, 0, 0)                                      \
    X(RULE_MODULE_LOST, "module-lost", WARNING, COVERAGE, 0, 0)                                    \
    X(RULE_CASE_LOST, "case-lost", WARNING, COVERAGE, 0, 0)                                        \
    X(RULE_CASE_STALE, "case-stale", WARNING, COVERAGE, 0, 0)                                      \
    X(RULE_IMPROVED, "improved", NOTE, COST, 0, 0)                                                 \
    X(RULE_NOT_REACHED, "not-reached", NOTE, COVERAGE, 0, 0)

#define RULE_AS_CONSTANT(constant, name, severity, topic, percent, least) constant,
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
