/* recovery.c: unwinding is the platform's, as for a C++ exception or a cancelled thread, which is
 * why all code is compiled with -fexceptions. It costs nothing until memory runs out. */
#include "engine/base/recovery.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unwind.h>

typedef struct RecoveryPoint {
    jmp_buf landing;
    Error *error;
    bool unwinding;
    struct _Unwind_Exception exception;
    struct RecoveryPoint *outer;
} RecoveryPoint;

static _Thread_local RecoveryPoint *innermost_point;
static _Thread_local const Activity *innermost_activity;

const Activity *activity_enter(const Activity *activity) {
    const Activity *outer = innermost_activity;
    innermost_activity = activity;
    return outer;
}

void activity_leave(const Activity *activity) { innermost_activity = activity->outer; }

/* The unwinder runs this like any other release, and goes no further, since it never returns. */
static void leave_point(RecoveryPoint **guard) {
    RecoveryPoint *point = *guard;
    innermost_point = point->outer;
    if (point->unwinding)
        longjmp(point->landing, 1);
}

/* A frame of its own, so that the jump leaves it as a return would. */
__attribute__((noinline)) static bool call_guarded(RecoveryPoint *point, Work *work,
                                                   void *context) {
    SCOPED(leave_point) RecoveryPoint *guard = point;
    innermost_point = guard;
    return work(context, point->error);
}

WorkOutcome recovery_run(Work *work, void *context, Error *error) {
    RecoveryPoint point = {.error = error, .outer = innermost_point};
    if (setjmp(point.landing))
        return WORK_OUT_OF_MEMORY;
    return call_guarded(&point, work, context) ? WORK_DONE : WORK_FAILED;
}

static _Unwind_Reason_Code keep_unwinding(int version, _Unwind_Action actions,
                                          _Unwind_Exception_Class class,
                                          struct _Unwind_Exception *exception,
                                          struct _Unwind_Context *frame, void *context) {
    (void)version, (void)actions, (void)class, (void)exception, (void)frame, (void)context;
    return _URC_NO_REASON;
}

void recovery_pass_on(const Error *cause) {
    RecoveryPoint *point = innermost_point;
    if (point) {
        *point->error = *cause;
        point->unwinding = true;
        _Unwind_ForcedUnwind(&point->exception, keep_unwinding, NULL);
    }
    abort(); /* a bug: this thread has no recovery point, or a frame has no unwind table */
}

void out_of_memory(void) {
    const Activity *activity = innermost_activity;
    Error cause;
    if (activity && activity->case_name.length)
        error_set(&cause, "out of memory in case '%.*s'", TEXT_FORMAT(activity->case_name));
    else
        error_set(&cause, "out of memory");
    if (activity)
        error_blame_file(&cause, activity->file);
    recovery_pass_on(&cause);
}

static void *allocated(void *memory) {
    if (!memory)
        out_of_memory();
    return memory;
}

void *heap_allocate(size_t size) { return allocated(malloc(size ? size : 1)); }

void *heap_zeroed_array(size_t count, size_t size) {
    return allocated(calloc(count ? count : 1, size));
}

void *heap_resize(void *memory, size_t size) { return allocated(realloc(memory, size ? size : 1)); }
