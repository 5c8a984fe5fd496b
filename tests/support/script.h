/* script.h: a test as a list of commands, which run in a new folder. It starts with:
 *
 *   one/, two/, three/   a.ll, whose case returns 2, 3 or 4; and b.ll, which has no case
 *   version-1.db         a store of release 1.0 */
#pragma once

#include "tests/support/support.h"

typedef struct {
    /* The arguments of irlens, split at blanks; SQL after "query" reaches up to the first " --". Or
     * "cp ...", "rm ..." or "write FILE TEXT". In TEXT, $ID is the id of the newest commit's first
     * finding. */
    const char *command;
    int status;
    const char *says, *lacks; /* on stdout or stderr; each may be NULL */
} ScriptStep;

typedef struct {
    const char *name;
    ScriptStep steps[20];
} Script;

/* For RUN_ROWS. Also verifies irlens.db at the end. */
void script_run(void **state);
