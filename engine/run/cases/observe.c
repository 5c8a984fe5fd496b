/* observe.c: a trace keeps a run's last steps, and which those are is only known afterwards. So the
 * profiled run takes checkpoints, at steps that grow by a share of themselves. */
#include "engine/run/cases/observe.h"

#include "engine/run/trace/stored_trace.h"

enum {
    REPEATED_SHARE = 12, /* about one in so many steps, at most, is run again */
    STEPS_PER_BYTE = 2,  /* since the last checkpoint, so that copying costs little beside them */
    SIZE_LIMIT = 256 << 20, /* of a checkpoint */
};

typedef struct {
    Arena *arena;
    const BoundCase *bound;
    Trace *trace;
    uint64_t checkpoint; /* its step, or 0 */
    bool marked, traced;
} Observing;

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)context, (void)function;
    return VM_WATCH_HISTORY;
}

static void on_starting(void *context, Vm *vm) {
    (void)context;
    vm_set_alarm(vm, TRACE_WINDOW_STEPS);
}

static void on_alarm(void *context, Vm *vm) {
    Observing *observing = context;
    const uint64_t step = vm_steps(vm), size = vm_checkpoint_size(vm);
    const bool worth_copying =
        size <= SIZE_LIMIT && step - observing->checkpoint >= STEPS_PER_BYTE * size;
    if (!observing->marked)
        vm_mark_frames(vm);
    else if (worth_copying && vm_checkpoint(vm))
        observing->checkpoint = step;
    observing->marked = true;
    vm_set_alarm(vm, step + step / REPEATED_SHARE);
}

static void on_ended(void *context, Vm *vm, const RunSummary *summary) {
    Observing *observing = context;
    observing->traced =
        observing->checkpoint && observing->checkpoint + TRACE_WINDOW_STEPS <= summary->costs.steps;
    if (observing->traced)
        case_trace_from_checkpoint(observing->arena, observing->bound, vm, summary,
                                   observing->trace);
}

void case_observe(Arena *arena, const BoundCase *bound, RunSummary *summary, RunProfile *profile,
                  Trace *trace) {
    Observing observing = {.arena = arena, .bound = bound, .trace = trace};
    const VmObserver observer = {.context = &observing, .watch = on_watch, .alarm = on_alarm};
    const CaseWatch watch = {
        .observer = &observer, .starting = on_starting, .profile = profile, .ended = on_ended};
    case_run(arena, bound, &watch, summary);
    if (bound->fit == CASE_FITS && !observing.traced)
        case_trace(arena, bound, summary->costs.steps, NO_STEP, trace);
}
