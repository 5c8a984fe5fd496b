/* cases.h: a case on a module, for tests of what runs them. */
#pragma once

#include "engine/run/cases/run_case.h"

/* code is LLVM IR, and keys are the case's JSON members other than its name. */
BoundCase test_bind(const char *code, const char *keys);
RunSummary test_run_case(const BoundCase *bound);
