/* run_case.c: runs one case and sums up what it did. */
#include "engine/run/cases/run_case.h"

#include "engine/base/recovery.h"
#include "engine/run/cases/expectation.h"
#include "engine/run/cases/values.h"
#include "engine/vm/machine/variables.h"

typedef struct {
    Arena *arena;
    const BoundCase *bound;
    const CaseWatch *watch;
    Buffer *output, *errors;
    Misses *misses;        /* NULL if the expectation is not to be checked */
    const uint64_t *marks; /* of the variables at the start; NULL if effects are not wanted */
    CaseArguments arguments;
    CaseResult result;
} Running;

static void *watch_context(const CaseWatch *watch) {
    return watch->observer ? watch->observer->context : watch->context;
}

static bool take_output(void *context, int stream, Text bytes) {
    Running *running = context;
    const CaseWatch *watch = running->watch;
    buffer_add_text(stream == VM_STDOUT ? running->output : running->errors, bytes);
    if (!watch->write)
        return true;
    return watch->write(watch_context(watch), stream, bytes);
}

static void execute(Running *running, Vm *vm, uint64_t *returned) {
    const BoundCase *bound = running->bound;
    const bool runs_main = !bound->subject->function.length;
    const bool alive = runs_main || vm_run_constructors(vm);
    case_arguments_build(running->arena, bound, vm, &running->arguments);
    if (running->misses || running->watch->finished)
        running->marks = variables_mark(running->arena, vm);
    if (!alive)
        return;
    vm_reset_costs(vm);
    if (running->watch->placed)
        running->watch->placed(watch_context(running->watch), &running->arguments);
    if (running->watch->starting)
        running->watch->starting(watch_context(running->watch), vm);
    if (runs_main)
        vm_run_main(vm, bound->entry);
    else
        vm_call(vm, bound->entry, running->arguments.words, returned);
}

/* words holds what the entry returned. main and exit give a status in its place. */
static void describe_result(Running *running, const VmResult *end, uint64_t *words) {
    const VmFunction *entry = running->bound->entry;
    const bool returned =
        end->outcome == OUTCOME_RETURNED && running->bound->subject->function.length;
    CaseResult *result = &running->result;
    *result = (CaseResult){.type = LLVM_VOID, .words = words};
    if (returned && vm_value_words(entry->module, function_result_type(entry))) {
        result->type = function_result_type(entry);
    } else if (!returned && outcome_is_normal_end(end->outcome)) {
        result->type = LLVM_I32;
        words[0] = (uint32_t)end->exit_status;
    }
    result_describe(running->arena, &running->arguments, returned, result);
}

static void summarize(Running *running, const VmResult *end, RunSummary *summary) {
    Arena *arena = running->arena;
    const CaseResult *result = &running->result;
    SCOPED(buffer_release) Buffer text = {0};
    if (result->type != LLVM_VOID)
        case_value_write(&result->returned, &text);
    summary->returned = buffer_finish(&text, arena);
    summary->outcome = end->outcome;
    summary->output = buffer_finish(running->output, arena);
    summary->state = digest_combine(digest_of(text_of(outcome_names[end->outcome])), result->all);
    /* How much a run printed before a limit tells only how fast it is. */
    const Text counted_output = outcome_is_cut_short(end->outcome) ? TEXT("") : summary->output;
    summary->result = digest_combine(summary->state, digest_of(counted_output));
    summary->message = end->message;
    summary->stack = end->stack;
    summary->stack_depth = end->stack_depth;
    summary->costs = end->costs;
    const CaseExpectation *expect = &running->bound->subject->expect;
    const bool stopped = end->outcome == OUTCOME_TRAPPED || end->outcome == OUTCOME_LIMIT;
    summary->stop_expected = stopped && expect->has_outcome && expect->outcome == end->outcome;
}

static void finish(Running *running, Vm *vm, RunSummary *summary) {
    const CaseWatch *watch = running->watch;
    SCOPED(arena_release) Arena scratch = {0};
    CaseEffects effects = {0};
    if (outcome_is_normal_end(summary->outcome))
        effects = (CaseEffects){.errors = buffer_text(running->errors),
                                .files = vm_files(vm, &scratch),
                                .changed = variables_changed(&scratch, vm, running->marks)};
    const CaseResult *returned = summary->outcome == OUTCOME_RETURNED ? &running->result : NULL;
    summary->effects = effects_digest(&scratch, &running->arguments, returned, &effects);
    const FinishedRun run = {&running->arguments, &running->result, &effects, summary};
    if (running->misses)
        *running->misses = expectation_check(running->arena, &run);
    if (watch->finished)
        watch->finished(watch_context(watch), &run);
}

static void run_on(Running *running, Vm *vm, RunSummary *summary) {
    const VmFunction *entry = running->bound->entry;
    const CaseWatch *watch = running->watch;
    const size_t word_count = vm_value_words(entry->module, function_result_type(entry));
    uint64_t *words = ARENA_ARRAY(running->arena, uint64_t, word_count + 1);
    execute(running, vm, words);
    VmResult end;
    vm_result(vm, running->arena, &end);
    if (watch->profile) {
        vm_profile(vm, running->arena, watch->profile);
        end.costs.estimate = run_profile_estimate(watch->profile);
    }
    describe_result(running, &end, words);
    summarize(running, &end, summary);
    if (running->marks)
        finish(running, vm, summary);
    if (watch->ended)
        watch->ended(watch_context(watch), vm, summary);
}

static RunSummary start_summary(const BoundCase *bound) {
    const VmUnit *home = &bound->program->units[0];
    RunSummary summary = {.module = home->name,
                          .stage = home->stage,
                          .case_name = bound->subject->name,
                          .input = bound->input,
                          .carried = bound->carried};
    if (bound->entry) {
        summary.entry = bound->entry->name;
        summary.fitted_entry = case_entry_is_fitted(bound);
    }
    return summary;
}

RunSummary case_summary_not_run(const BoundCase *bound, Text reason) {
    RunSummary summary = start_summary(bound);
    summary.outcome = OUTCOME_UNSUPPORTED;
    summary.message = reason;
    return summary;
}

static void run_case(Arena *arena, const BoundCase *bound, const CaseWatch *watch, Misses *misses,
                     RunSummary *summary) {
    const VmUnit *home = &bound->program->units[0];
    const Case *subject = bound->subject;
    WORKING_ON_CASE(text_of(home->module->source.path), subject->name);
    *summary = start_summary(bound);
    if (bound->fit != CASE_FITS) {
        *summary = case_summary_not_run(bound, bound->reason);
        summary->stale = bound->reason;
        return;
    }
    SCOPED(buffer_release) Buffer output = {0};
    SCOPED(buffer_release) Buffer errors = {0};
    Running running = {.arena = arena,
                       .bound = bound,
                       .watch = watch ? watch : &(CaseWatch){0},
                       .output = &output,
                       .errors = &errors,
                       .misses = misses};
    const VmOptions options = {
        .limits = bound->limits,
        .arguments = subject->argv.count ? subject->argv.items : &TEXT("main"),
        .argument_count = GREATER(subject->argv.count, 1),
        .variables = subject->variables.items,
        .variable_count = subject->variables.count,
        .files = bound->files,
        .file_count = subject->files.count,
        .input = subject->input,
        .context = &running,
        .write = take_output,
        .has_moved_objects = subject->function.length > 0,
        .profile = running.watch->profile != NULL,
        .observer = running.watch->observer,
    };
    SCOPED(vm_release) Vm *vm = vm_create(bound->program->program, &options);
    run_on(&running, vm, summary);
}

void case_run(Arena *arena, const BoundCase *bound, const CaseWatch *watch, RunSummary *summary) {
    Misses misses = {0};
    run_case(arena, bound, watch, &misses, summary);
    summary->missed_expectation = expectation_confirm(arena, bound, summary, &misses);
}

void case_run_once(Arena *arena, const BoundCase *bound, const CaseWatch *watch,
                   RunSummary *summary) {
    run_case(arena, bound, watch, NULL, summary);
}
