/* run_case.c: runs one case and sums up what it did. */
#include "engine/run/cases/run_case.h"

#include "engine/run/cases/result.h"
#include "engine/run/cases/values.h"

typedef struct {
    Arena *arena;
    const BoundCase *bound;
    const CaseWatch *watch;
    Buffer output;
    CaseArguments arguments;
    CaseResult result;
} Running;

static void *watch_context(const CaseWatch *watch) {
    return watch->observer ? watch->observer->context : NULL;
}

static bool take_output(void *context, int stream, Text bytes) {
    Running *running = context;
    const CaseWatch *watch = running->watch;
    if (stream == VM_STDOUT)
        buffer_add_text(&running->output, bytes);
    return !running->output.failed &&
           (!watch->write || watch->write(watch_context(watch), stream, bytes));
}

/* False if the host's memory runs out. */
static bool execute(Running *running, Vm *vm, uint64_t *returned) {
    const BoundCase *bound = running->bound;
    const bool runs_main = !bound->subject->function.length;
    const bool alive = runs_main || vm_run_constructors(vm);
    if (!case_arguments_build(running->arena, bound, vm, &running->arguments))
        return false;
    if (!alive)
        return true;
    vm_reset_costs(vm);
    if (running->watch->starting)
        running->watch->starting(watch_context(running->watch), vm);
    if (runs_main)
        vm_run_main(vm, bound->entry);
    else
        vm_call(vm, bound->entry, running->arguments.words, returned);
    return true;
}

static bool observe(Running *running, const RunSummary *summary, CaseExpectation *observed) {
    CaseValue *returned = ARENA_NEW(running->arena, CaseValue);
    *observed =
        (CaseExpectation){true, summary->output.length > 0, summary->outcome,
                          running->result.type == LLVM_VOID ? NULL : returned, summary->output};
    if (!digest_equal(running->result.memory, (Digest){0}))
        observed->memory =
            arena_format(running->arena, "%s", digest_hex(running->result.memory).digits);
    if (returned)
        *returned = running->result.returned;
    return !running->arena->failed;
}

static bool summarize(Running *running, const VmResult *end, uint64_t *words, RunSummary *summary) {
    Arena *arena = running->arena;
    CaseResult *result = &running->result;
    const bool returned =
        end->outcome == OUTCOME_RETURNED && running->bound->subject->function.length;
    const LlvmTypeId type = function_result_type(running->bound->entry);
    *result = (CaseResult){LLVM_VOID, words};
    if (returned && vm_value_words(running->bound->entry->module, type)) {
        result->type = type;
    } else if (!returned && end->outcome <= OUTCOME_EXITED) {
        result->type = LLVM_I32;
        words[0] = (uint32_t)end->exit_status;
    }
    if (!result_describe(arena, &running->arguments, returned, result))
        return false;
    SCOPED(buffer_release) Buffer spelt = {0};
    SCOPED(buffer_release) Buffer missed = {0};
    if (result->type != LLVM_VOID)
        case_value_write(&result->returned, &spelt);
    summary->outcome = end->outcome;
    summary->returned = buffer_finish(&spelt, arena);
    summary->output = buffer_finish(&running->output, arena);
    summary->state = digest_combine(digest_of(text_of(outcome_names[end->outcome])), result->all);
    /* How much a run printed before a limit tells only how fast it is. */
    summary->result = digest_combine(
        summary->state, digest_of(end->outcome < OUTCOME_LIMIT ? summary->output : TEXT("")));
    summary->message = end->message;
    summary->stack = end->stack;
    summary->stack_depth = end->stack_depth;
    summary->costs = end->costs;
    result_check(arena, &running->arguments, result, summary, &missed);
    summary->missed_expectation = buffer_finish(&missed, arena);
    return summary->returned.bytes && summary->output.bytes && summary->missed_expectation.bytes &&
           !arena->failed &&
           (!running->watch->observed || observe(running, summary, running->watch->observed));
}

static bool run_on(Running *running, Vm *vm, RunSummary *summary, Error *error) {
    const VmFunction *entry = running->bound->entry;
    uint64_t *words =
        ARENA_ARRAY(running->arena, uint64_t,
                    1 + (size_t)vm_value_words(entry->module, function_result_type(entry)));
    const CaseWatch *watch = running->watch;
    VmResult end;
    if (!words || !execute(running, vm, words))
        return error_memory(error);
    return vm_result(vm, running->arena, &end, error) &&
           (!watch->profile || vm_profile(vm, running->arena, watch->profile, error)) &&
           (summarize(running, &end, words, summary) || error_memory(error)) &&
           (!watch->ended || watch->ended(watch_context(watch), vm, summary, error));
}

bool case_run(Arena *arena, const BoundCase *bound, const CaseWatch *watch, RunSummary *summary,
              Error *error) {
    const VmUnit *home = &bound->program->units[0];
    const Case *subject = bound->subject;
    *summary = (RunSummary){home->name, home->stage, subject->name, .input = bound->input};
    if (bound->entry) {
        summary->entry = bound->entry->name;
        summary->fitted_entry = case_entry_is_fitted(bound);
    }
    if (bound->fit != CASE_FITS) {
        summary->outcome = OUTCOME_UNSUPPORTED;
        summary->message = summary->stale = bound->reason;
        return true;
    }
    Running running = {arena, bound, watch ? watch : &(CaseWatch){0}};
    const VmOptions options = {
        .limits = bound->limits,
        .arguments = subject->argv.count ? subject->argv.items : &TEXT("main"),
        .argument_count = subject->argv.count ? subject->argv.count : 1,
        .files = bound->files,
        .file_count = subject->files.count,
        .input = subject->input,
        .context = &running,
        .write = take_output,
        .profile = running.watch->profile != NULL,
        .observer = running.watch->observer,
    };
    Vm *vm = vm_create(bound->program->program, &options);
    if (!vm)
        return error_memory(error);
    const bool ran = run_on(&running, vm, summary, error);
    vm_destroy(vm);
    buffer_release(&running.output);
    return ran;
}
