/* keeper.h: the process that stands between irlens and a watched program, for process.c.
 *
 * The keeper starts the program and adopts each orphan among its descendants. It reports the
 * program's end over a socket. When that socket closes, as it does however irlens ends, the keeper
 * kills all descendants and exits. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *path;
    const char *const *arguments, *const *environment;
    const char *folder; /* or NULL */
    int streams[3];
} KeptProgram;

typedef struct {
    int start_error; /* an errno if the program could not be started, or 0 */
    int status;      /* as waitpid gives it */
    bool leaves_children;
} KeeperReport;

/* Call it in the child of a fork. line is its end of the socket. */
_Noreturn void keeper_become(const KeptProgram *program, int line);
