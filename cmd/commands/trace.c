/* trace.c: `irlens trace`. */
#include "cmd/guest_cases.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/base/json_writer.h"
#include "engine/ingest/bases.h"
#include "engine/run/archive.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/trace/trace_lines.h"
#include "engine/store/read.h"

/* Prints why and returns false if the lines could not be written. */
static bool finish_lines(TraceLines *lines, bool *cut) {
    Error error;
    if (!trace_lines_finish(lines, cut, &error)) {
        print_error(&error);
        return false;
    }
    if (*cut)
        print_message("stopped at --max-lines");
    return true;
}

static bool print_case_name(Text name) {
    SCOPED(buffer_release) Buffer line = {0};
    JsonWriter json = {.out = &line};
    json_open_object(&json, NULL);
    json_put_text(&json, "case", name);
    json_close_object(&json);
    buffer_add_byte(&line, '\n');
    return print_result(&line, EXIT_FINE) == EXIT_FINE;
}

static int trace_case(void *context, Arena *arena, const BoundCase *bound) {
    const TraceLineOptions *options = context;
    if (options->json && !print_case_name(bound->subject->name))
        return EXIT_BAD_INPUT;
    Error error;
    SCOPED(trace_lines_release)
    TraceLines *lines = trace_lines_create(arena, bound->program, options, &error);
    if (!lines)
        return print_error(&error);
    const CaseWatch watch = trace_lines_watch(lines);
    RunSummary summary;
    bool cut;
    case_run(arena, bound, &watch, &summary);
    if (!finish_lines(lines, &cut))
        return EXIT_BAD_INPUT;
    return cut ? EXIT_FINE : guest_judge_case(bound, &summary);
}

/* The trace writes the guest's output, which leaves reading to the guest's own options. */
typedef struct {
    VmOptions guest;
    CaseWatch watch;
} Streams;

static size_t read_input(void *context, char *bytes, size_t capacity) {
    const Streams *streams = context;
    return streams->guest.read(streams->guest.context, bytes, capacity);
}

static bool write_output(void *context, int stream, Text bytes) {
    const Streams *streams = context;
    return streams->watch.write(streams->watch.observer->context, stream, bytes);
}

static int trace_main(const Arguments *arguments, CaseProgram *program,
                      const TraceLineOptions *options, Streams *streams) {
    const VmFunction *main = guest_main(program);
    if (!main)
        return EXIT_BAD_INPUT;
    Error error;
    SCOPED(trace_lines_release)
    TraceLines *lines = trace_lines_create(arguments->arena, program, options, &error);
    if (!lines)
        return print_error(&error);
    streams->watch = trace_lines_watch(lines);
    VmOptions machine = streams->guest;
    machine.context = streams;
    machine.read = read_input;
    machine.write = write_output;
    machine.observer = streams->watch.observer;
    SCOPED(vm_release) Vm *vm = vm_create(program->program, &machine);
    streams->watch.starting(machine.observer->context, vm);
    vm_run_main(vm, main);
    bool cut;
    if (!finish_lines(lines, &cut))
        return EXIT_BAD_INPUT;
    return cut ? EXIT_FINE : guest_finish(arguments, vm);
}

static bool is_wanted(const Arguments *arguments, const char *option, Text value) {
    const char *wanted = arguments_value(arguments, option, NULL);
    return !wanted || text_is(value, wanted);
}

static bool is_in_wanted_stage(const Arguments *arguments, const RunSummary *run) {
    if (!is_wanted(arguments, "module", run->module) || !is_wanted(arguments, "stage", run->stage))
        return false;
    if (!arguments->operand_count)
        return true;
    /* With a store, FILE only tells which module and stage are meant. */
    const Text file = arena_format(arguments->arena, "%.*s.%.*s", TEXT_FORMAT(run->module),
                                   TEXT_FORMAT(run->stage));
    return symbols_is_module(text_of(arguments->operands[0]), file);
}

/* Of several stages the first is taken, which is the least optimized. */
static const RunSummary *choose_run(const Arguments *arguments, const StoredRunList *runs,
                                    Error *error) {
    const char *name = arguments_value(arguments, "case", "");
    const RunSummary *chosen = NULL;
    NearestName nearest = {text_of(name)};
    bool has_stages = false;
    for (uint32_t i = 0; i < runs->count; i++) {
        const RunSummary *run = &runs->items[i].summary;
        if (!is_in_wanted_stage(arguments, run))
            continue;
        nearest_name_offer(&nearest, run->case_name);
        if (!text_is(run->case_name, name))
            continue;
        if (chosen && !text_equal(chosen->module, run->module)) {
            error_set(error, "both %.*s and %.*s have a case '%s'; choose one with --module",
                      TEXT_FORMAT(chosen->module), TEXT_FORMAT(run->module), name);
            return NULL;
        }
        has_stages = chosen != NULL;
        if (!chosen)
            chosen = run;
    }
    if (has_stages)
        print_message("tracing stage %.*s; choose another with --stage",
                      TEXT_FORMAT(chosen->stage));
    if (!chosen && nearest.name.length)
        error_set(error, "the commit has no run of a case '%s'; the nearest is '%.*s'", name,
                  TEXT_FORMAT(nearest.name));
    else if (!chosen)
        error_set(error,
                  "the commit has no runs there; `irlens query 'SELECT * FROM runs'` lists all");
    return chosen;
}

/* The store stays locked only while this runs, and not while the case is traced. */
static bool bind_stored(const Arguments *arguments, Archive *archive, ArchivedProgram *program,
                        BoundCase *bound, Error *error) {
    Arena *arena = arguments->arena;
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_READ, error);
    if (!store)
        return false;
    StoredCommit commit;
    if (!commit_require(arena, store, ".", arguments_value(arguments, "commit", NULL), &commit,
                        error))
        return false;
    StoredRunList runs = {0};
    if (!store_load_runs(store, arena, commit.id, &runs, error))
        return false;
    const RunSummary *run = choose_run(arguments, &runs, error);
    if (!run)
        return false;
    if (!archive_open(archive, store, commit.id, error))
        return false;
    if (!archive_prepare(archive, run_home(run), run->stage, error))
        return false;
    return archive_bind(arena, archive, program, run, bound, error);
}

static int trace_stored(const Arguments *arguments, TraceLineOptions *options) {
    SCOPED(archive_release) Archive archive = {0};
    SCOPED(archived_program_release) ArchivedProgram program = {0};
    BoundCase bound;
    Error error;
    if (!bind_stored(arguments, &archive, &program, &bound, &error))
        return print_error(&error);
    if (!guest_limits(arguments, &bound.limits))
        return EXIT_BAD_INPUT;
    WORKING_ON_CASE(text_of(arguments_store_path(arguments)), bound.subject->name);
    return trace_case(options, arguments->arena, &bound);
}

static int trace_file(const Arguments *arguments, TraceLineOptions *options, Streams *streams) {
    WORKING_ON_FILE(text_of(arguments->operands[0]));
    SCOPED(path_program_release) PathProgram guest = {0};
    if (!guest_load(arguments, &guest))
        return EXIT_BAD_INPUT;
    CaseProgram *program = &guest.linked.program;
    /* A wrong --function is told once, and not for each case. */
    Error error;
    if (options->functions.count &&
        !symbols_choose(arguments->arena, program, &options->functions, &error))
        return print_error(&error);
    if (arguments_flag(arguments, "inputs"))
        return guest_visit_cases(arguments, &guest, trace_case, options);
    return trace_main(arguments, program, options, streams);
}

static int run(const Arguments *arguments) {
    const bool names_store = arguments_flag(arguments, "db") || arguments_flag(arguments, "commit");
    const bool stored = names_store || !arguments->operand_count;
    const bool has_case = arguments_flag(arguments, "case");
    const bool has_inputs = arguments_flag(arguments, "inputs");
    if (stored && (!has_case || has_inputs || arguments->guest_count))
        return usage_error(arguments,
                           "give either a FILE to run or, with --case alone, a stored case");
    if (!stored && has_case && !has_inputs)
        return usage_error(arguments, "--case needs --inputs");
    TraceLineOptions options = {.scalars = arguments_flag(arguments, "scalars"),
                                .memory = arguments_flag(arguments, "memory"),
                                .json = arguments_flag(arguments, "json"),
                                .functions = arguments_values(arguments, "function"),
                                .most_lines = UINT64_MAX};
    if (!arguments_number(arguments, "max-lines", &options.most_lines))
        return EXIT_BAD_INPUT;
    Streams streams;
    if (!guest_options(arguments, &streams.guest))
        return EXIT_BAD_INPUT;
    options.context = streams.guest.context;
    options.write = streams.guest.write;
    if (stored)
        return trace_stored(arguments, &options);
    return trace_file(arguments, &options, &streams);
}

const Command trace_command = {
    .name = "trace",
    .operands = "[FILE] [-- ARG...]",
    .summary = "run code and print each block that it executes",
    .description =
        "Runs main, the cases of an inputs file, or a stored case. Each executed\n"
        "block prints as Stmt_NAME(1,0), indented by call depth, with the iterations of\n"
        "the cycles around it, outermost first. The guest's output appears in between.\n",
    .example = "irlens trace sum.ll --scalars | head\n"
               "irlens trace filter.O2.ll --inputs filter.inputs.json --case ramp --memory\n"
               "irlens trace --db irlens.db --commit 3-rounding --case halve-ramp\n",
    .most_operands = 1,
    .reads_standard_input = true,
    .takes_guest_arguments = true,
    .options =
        (const Option[]){
            {"scalars", 0, NULL, "add each block's phis and the values it uses from others"},
            {"memory", 0, NULL, "add a line for each load and store, with its value"},
            {"function", 0, "NAME", "only this function or shell pattern; repeatable"},
            {"max-lines", 0, "N", "stop after N lines"},
            {"json", 0, NULL, "print a JSON object per line"},
            GUEST_CASE_OPTIONS,
            OPTION_DB,
            {"commit", 0, "ID",
             "the stored case's commit (default: the one that is checked out, else the newest)"},
            {"module", 0, "NAME", "its module, if several have such a case"},
            {"stage", 0, "STAGE", "its stage, such as O2.ll (default: the first)"},
            GUEST_OPTIONS,
            {0}},
    .run = run,
};
