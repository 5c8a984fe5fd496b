/* exec.c: `irlens exec`. */
#include "cmd/guest_cases.h"
#include "cmd/terminal.h"
#include "engine/base/json_writer.h"
#include "engine/formats/llvm/ssa.h"
#include "engine/vm/observe/lattice_check.h"

typedef struct {
    const Arguments *arguments;
    Buffer *out;
    JsonWriter *json;    /* NULL for text */
    LatticeCheck *check; /* made for the first run that wants it */
} Execution;

/* NULL without --check-lattice. */
static const VmObserver *begin_lattice_check(Execution *execution, const VmProgram *program) {
    if (!arguments_flag(execution->arguments, "check-lattice"))
        return NULL;
    if (!execution->check)
        execution->check =
            lattice_check_create(execution->arguments->arena, program, &llvm_lattice_adapter);
    return lattice_check_begin(execution->check);
}

/* Prints the violations of the run that has just ended, and returns their count. */
static uint64_t end_lattice_check(const Execution *execution) {
    if (!execution->check)
        return 0;
    LatticeViolations violations = {0};
    lattice_check_result(execution->check, &violations);
    for (Text line; text_split(&violations.messages, '\n', &line);)
        print_message("%.*s", TEXT_FORMAT(line));
    return violations.count;
}

static void write_stack(JsonWriter *json, const RunSummary *run) {
    json_open_array(json, "stack");
    for (uint32_t i = 0; i < run->stack_depth; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "function", run->stack[i].function.symbol);
        json_put_optional(json, "file", run->stack[i].source_file);
        json_put_unsigned(json, "line", run->stack[i].source_line);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_run(JsonWriter *json, const RunSummary *run, uint64_t violations) {
    json_open_object(json, NULL);
    json_put_text(json, "name", run->case_name);
    json_put_string(json, "outcome", outcome_names[run->outcome]);
    json_put_raw(json, "return", run->returned.length ? run->returned : TEXT("null"));
    json_put_text(json, "stdout", run->output);
    json_put_unsigned(json, "steps", run->costs.steps);
    json_put_text(json, "message", run->stale.length ? run->stale : run->message);
    json_put_unsigned(json, "lattice_violations", violations);
    json_put_unsigned(json, "allocations", run->costs.allocations);
    json_put_unsigned(json, "bytes_allocated", run->costs.bytes_allocated);
    json_put_unsigned(json, "peak_heap", run->costs.peak_heap);
    json_put_unsigned(json, "library_bytes", run->costs.library_bytes);
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++)
        json_put_unsigned(json, estimate_figure_names[i], run->costs.estimate.figures[i]);
    json_put_optional(json, "missed_expectation", run->missed_expectation);
    json_put_optional(json, "carried", run->carried);
    write_stack(json, run);
    json_close_object(json);
}

/* "small: returned 3, 120 steps", and what the case printed, indented. */
static void describe_run(Buffer *out, const RunSummary *run) {
    buffer_add_printable(out, run->case_name);
    buffer_format(out, ": %s%s", run->stale.length ? "stale" : outcome_names[run->outcome],
                  run->returned.length ? " " : "");
    buffer_add_printable(out, run->returned);
    buffer_add_string(out, ", ");
    buffer_add_count(out, run->costs.steps, "step");
    buffer_add_byte(out, '\n');
    for (Text rest = run->output, line; text_split(&rest, '\n', &line);) {
        buffer_add_string(out, "  ");
        buffer_add_printable(out, line);
        buffer_add_byte(out, '\n');
    }
}

static int run_case(void *context, Arena *arena, const BoundCase *bound) {
    Execution *execution = context;
    RunProfile profile;
    const CaseWatch watch = {.observer = begin_lattice_check(execution, bound->program->program),
                             .profile = execution->json ? &profile : NULL};
    RunSummary summary;
    case_run(arena, bound, &watch, &summary);
    const uint64_t violations = end_lattice_check(execution);
    summary.case_name = bound->subject->name;
    if (execution->json) {
        write_run(execution->json, &summary, violations);
    } else {
        describe_run(execution->out, &summary);
        if (!print_flush(execution->out))
            return EXIT_BAD_INPUT;
    }
    const int status = guest_judge_case(bound, &summary);
    return violations ? EXIT_FOUND : status;
}

static void write_main(const Arguments *arguments, JsonWriter *json, Vm *vm, uint64_t violations) {
    VmResult result;
    vm_result(vm, arguments->arena, &result);
    RunProfile profile;
    vm_profile(vm, arguments->arena, &profile);
    result.costs.estimate = run_profile_estimate(&profile);
    RunSummary summary = {
        .case_name = TEXT("main"),
        .outcome = result.outcome,
        .output = result.output,
        .message = result.message,
        .stack = result.stack,
        .stack_depth = result.stack_depth,
        .costs = result.costs,
    };
    if (outcome_is_normal_end(result.outcome))
        summary.returned = arena_format(arguments->arena, "%d", result.exit_status);
    write_run(json, &summary, violations);
    for (Text line; text_split(&result.errors, '\n', &line);)
        print_message("%.*s", TEXT_FORMAT(line));
}

static int run_main(const Arguments *arguments, const CaseProgram *program, Execution *execution) {
    const VmFunction *main = guest_main(program);
    if (!main)
        return EXIT_BAD_INPUT;
    VmOptions options;
    if (!guest_options(arguments, &options))
        return EXIT_BAD_INPUT;
    options.observer = begin_lattice_check(execution, program->program);
    options.profile = execution->json != NULL;
    if (execution->json)
        options.write = NULL; /* the machine then keeps the output */
    SCOPED(vm_release) Vm *vm = vm_create(program->program, &options);
    vm_run_main(vm, main);
    const int status = guest_finish(arguments, vm);
    const uint64_t violations = end_lattice_check(execution);
    if (execution->json)
        write_main(arguments, execution->json, vm, violations);
    if (status == EXIT_FINE && violations)
        return EXIT_FOUND;
    return status;
}

static int execute(const Arguments *arguments, PathProgram *guest, Execution *execution) {
    if (arguments_flag(arguments, "inputs"))
        return guest_visit_cases(arguments, guest, run_case, execution);
    return run_main(arguments, &guest->linked.program, execution);
}

static int run(const Arguments *arguments) {
    if (arguments_flag(arguments, "case") && !arguments_flag(arguments, "inputs"))
        return usage_error(arguments, "--case needs --inputs");
    WORKING_ON_FILE(text_of(arguments->operands[0]));
    SCOPED(path_program_release) PathProgram guest = {0};
    if (!guest_load(arguments, &guest))
        return EXIT_BAD_INPUT;
    SCOPED(buffer_release) Buffer out = {0};
    Execution execution = {.arguments = arguments, .out = &out};
    if (!arguments_flag(arguments, "json"))
        return execute(arguments, &guest, &execution);
    JsonWriter json = {.out = &out, .line_depth = 2};
    execution.json = &json;
    json_open_object(&json, NULL);
    json_open_array(&json, "cases");
    const int status = execute(arguments, &guest, &execution);
    json_close_array(&json);
    json_close_object(&json);
    return print_result(&out, status);
}

const Command exec_command = {
    .name = "exec",
    .operands = "FILE [-- ARG...]",
    .summary = "interpret a module's main, or its recorded cases",
    .description =
        "Runs LLVM IR in a sandbox that checks every access to memory. Without --inputs,\n"
        "main gets the ARGs, stdin and stdout, and its exit status is irlens's. If irlens\n"
        "stops it, at a trap, a limit or something unsupported, the status is 125. With\n"
        "--inputs, the status is 1 if a case misses its expectation. --json also\n"
        "estimates each run's cycles, which takes a few times as long.\n",
    .example = "irlens exec queens.ll\n"
               "irlens exec test.ll --link lib/ -- --verbose\n"
               "irlens exec filter.O2.ll --inputs filter.inputs.json --json\n",
    .least_operands = 1,
    .most_operands = 1,
    .reads_standard_input = true,
    .takes_guest_arguments = true,
    .options = (const Option[]){GUEST_CASE_OPTIONS,
                                OPTION_JSON,
                                {"check-lattice", 0, NULL,
                                 "compare each value with the fact inferred for it"},
                                GUEST_OPTIONS,
                                {0}},
    .run = run,
};
