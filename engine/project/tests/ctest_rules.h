/* ctest_rules.h: whether a test passes, by the properties that it has in CTest. */
#pragma once

#include "engine/project/tests/command.h"

typedef struct {
    TextVector passes, failures, skips; /* regular expressions for its output */
    int skip_status;                    /* or -1 */
    bool will_fail;
} CtestRules;

/* For a command whose rules are CtestRules. */
TestJudge ctest_judge;
