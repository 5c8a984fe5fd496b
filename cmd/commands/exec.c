/* exec.c: `irlens exec`. */
#include "cmd/guest_cases.h"
#include "cmd/terminal.h"
#include "engine/base/json_writer.h"
#include "engine/formats/llvm/ssa.h"
#include "engine/vm/observe/lattice_check.h"

typedef struct {
    const Arguments *arguments;
    Buffer out;
    JsonWriter *json;    /* NULL for text */
    LatticeCheck *check; /* made for the first run that wants it */
} Execution;

/* False if memory runs out. */
static bool begin_run(Execution *execution, const VmProgram *program, const VmObserver **observer) {
    if (!arguments_flag(execution->arguments, "check-lattice"))
        return true;
    if (!execution->check)
        execution->check =
            lattice_check_create(execution->arguments->arena, program, &llvm_lattice_adapter);
    *observer = execution->check ? lattice_check_begin(execution->check) : NULL;
    return execution->check != NULL;
}

/* Prints the violations of the run that has just ended, and returns its exit status. */
static int judge_lattice(const Execution *execution, uint64_t *count) {
    LatticeViolations violations = {0};
    Error error;
    if (execution->check && !lattice_check_result(execution->check, &violations, &error))
        return print_error(&error);
    for (Text line; text_split(&violations.messages, '\n', &line);)
        print_message("%.*s", TEXT_FORMAT(line));
    *count = violations.count;
    return violations.count ? EXIT_FOUND : EXIT_FINE;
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
    json_put_optional(json, "missed_expectation", run->missed_expectation);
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
    buffer_add_unsigned(out, run->costs.steps);
    buffer_add_string(out, run->costs.steps == 1 ? " step\n" : " steps\n");
    for (Text rest = run->output, line; text_split(&rest, '\n', &line);) {
        buffer_add_string(out, "  ");
        buffer_add_printable(out, line);
        buffer_add_byte(out, '\n');
    }
}

static int run_case(void *context, Arena *arena, const BoundCase *bound) {
    Execution *execution = context;
    RunSummary summary;
    Error error;
    uint64_t violations = 0;
    CaseWatch watch = {0};
    if (!begin_run(execution, bound->program->program, &watch.observer))
        return print_out_of_memory();
    if (!case_run(arena, bound, &watch, &summary, &error))
        return print_error(&error);
    const int checked = judge_lattice(execution, &violations);
    summary.case_name = bound->subject->name;
    if (execution->json)
        write_run(execution->json, &summary, violations);
    else
        describe_run(&execution->out, &summary);
    if (!execution->json && !print_flush(&execution->out))
        return EXIT_BAD_INPUT;
    const int judged = guest_judge_case(bound, &summary);
    return judged > checked ? judged : checked;
}

static int write_main(const Arguments *arguments, JsonWriter *json, Vm *vm, uint64_t violations) {
    VmResult result;
    Error error;
    if (!vm_result(vm, arguments->arena, &result, &error))
        return print_error(&error);
    const Text status = arena_format(arguments->arena, "%d", result.exit_status);
    const RunSummary summary = {
        .case_name = TEXT("main"),
        .outcome = result.outcome,
        .returned = result.outcome <= OUTCOME_EXITED ? status : TEXT(""),
        .output = result.output,
        .message = result.message,
        .stack = result.stack,
        .stack_depth = result.stack_depth,
        .costs = result.costs,
    };
    write_run(json, &summary, violations);
    for (Text line; text_split(&result.errors, '\n', &line);)
        print_message("%.*s", TEXT_FORMAT(line));
    return status.bytes ? EXIT_FINE : print_out_of_memory();
}

static int run_main(const Arguments *arguments, const Guest *guest, Execution *execution) {
    const VmFunction *main = guest_main(guest);
    VmOptions options;
    uint64_t violations = 0;
    if (!main || !guest_options(arguments, &options))
        return EXIT_BAD_INPUT;
    if (!begin_run(execution, guest->program, &options.observer))
        return print_out_of_memory();
    options.write = execution->json ? NULL : options.write;
    Vm *vm = vm_create(guest->program, &options);
    if (!vm)
        return print_out_of_memory();
    vm_run_main(vm, main);
    int status = guest_finish(arguments, vm);
    const int checked = judge_lattice(execution, &violations);
    if (execution->json && write_main(arguments, execution->json, vm, violations) != EXIT_FINE)
        status = EXIT_BAD_INPUT;
    vm_destroy(vm);
    return status == EXIT_FINE || checked == EXIT_BAD_INPUT ? checked : status;
}

static int run(const Arguments *arguments) {
    const bool has_inputs = arguments_value(arguments, "inputs", NULL);
    Execution execution = {arguments};
    JsonWriter json = {.out = &execution.out, .line_depth = 2};
    Guest guest;
    if (!has_inputs && arguments_value(arguments, "case", NULL))
        return usage_error(arguments, "--case needs --inputs");
    if (!guest_load(arguments, &guest))
        return EXIT_BAD_INPUT;
    if (arguments_flag(arguments, "json")) {
        execution.json = &json;
        json_open_object(&json, NULL);
        json_open_array(&json, "cases");
    }
    const int status = has_inputs ? guest_visit_cases(arguments, &guest, run_case, &execution)
                                  : run_main(arguments, &guest, &execution);
    if (!execution.json) {
        buffer_release(&execution.out);
        return status;
    }
    json_close_array(&json);
    json_close_object(&json);
    return print_result(&execution.out, status);
}

const Command exec_command = {
    .name = "exec",
    .operands = "FILE [-- ARG...]",
    .summary = "interpret a module's main, or its recorded cases",
    .description =
        "Runs LLVM IR in a sandbox that checks every access to memory. Without --inputs,\n"
        "main gets the ARGs, stdin and stdout, and its exit status is irlens's. If irlens\n"
        "stops it, at a trap, a limit or something unsupported, the status is 125. With\n"
        "--inputs, the status is 1 if a case misses its expectation.\n",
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
