/* recovery.h: what happens when memory runs out.
 *
 * No allocation returns a failure. It calls out_of_memory, which unwinds the stack to the nearest
 * recovery point. Each command has one, and so has each job of a worker thread. On the way, every
 * variable that is declared SCOPED is released, just as it is when its block ends:
 *
 *     SCOPED(arena_release) Arena scratch = {0};
 *     WORKING_ON_FILE(path);
 *     if (!file_read(&scratch, path, &content, error))
 *         return false;
 *
 * So whatever a function must give back (an arena, a buffer, a lock, a descriptor, a statement) is
 * either SCOPED, or belongs to something that is. Never unwind through a library that holds memory
 * or locks of its own: a function that SQLite calls back sets a recovery point first. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/scoped.h"

typedef bool Work(void *context, Error *error);

typedef enum { WORK_DONE, WORK_FAILED, WORK_OUT_OF_MEMORY } WorkOutcome;

/* Calls work under a recovery point. If memory runs out, error reads "sum.ll: out of memory". */
WorkOutcome recovery_run(Work *work, void *context, Error *error);

/* Unwinds further, with the message that recovery_run gave, maybe on another thread. */
_Noreturn void recovery_pass_on(const Error *cause);

/* What a thread is busy with. The message of a failed allocation names the innermost one. */
typedef struct Activity {
    Text file;
    Text case_name; /* or empty */
    const struct Activity *outer;
} Activity;

const Activity *activity_enter(const Activity *activity); /* returns the one before */
void activity_leave(const Activity *activity);

/* Each holds until the end of its block, and borrows its texts for that long. */
#define WORKING_ON_CASE(file, case_name)                                                           \
    SCOPED(activity_leave) Activity activity = {file, case_name, activity_enter(&activity)}
#define WORKING_ON_FILE(file) WORKING_ON_CASE(file, TEXT(""))
