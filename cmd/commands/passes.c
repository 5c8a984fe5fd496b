/* passes.c: irlens passes, which reads a compiler's dump of its passes. */
#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/passes/parting.h"
#include "engine/passes/reader.h"
#include "engine/passes/versions.h"
#include "engine/run/from_paths.h"
#include "engine/run/pass_bisection.h"
#include "report/passes_text.h"

typedef struct {
    const Arguments *arguments;
    PassHistory histories[SIDE_COUNT];
    const PassFunction *functions[SIDE_COUNT]; /* NULL without --function */
    Buffer *out;
    Error error;
} Inquiry;

static DiffStyle diff_style(void) {
    return (DiffStyle){.colour = terminal_wants_colour(), .context = 3};
}

static bool load_dump(Inquiry *inquiry, uint32_t side) {
    const char *path = inquiry->arguments->operands[side];
    const char *name = arguments_value(inquiry->arguments, "function", NULL);
    PassHistory *history = &inquiry->histories[side];
    WORKING_ON_FILE(text_of(path));
    if (!pass_dump_load(inquiry->arguments->arena, path, history, &inquiry->error))
        return false;
    if (history->warning.length)
        print_warning("%s: %s", path, history->warning.bytes);
    inquiry->functions[side] = name ? pass_history_find(history, text_of(name)) : NULL;
    return !name || inquiry->functions[side] ||
           error_in_file(&inquiry->error, path, "it shows no function '%s'", name);
}

/* The module before any pass is the home of a program, like any that `exec` is given. */
static bool bisect_case(Inquiry *inquiry, PassBisection *bisection) {
    const Arguments *arguments = inquiry->arguments;
    const PassHistory *history = &inquiry->histories[0];
    Arena *arena = arguments->arena;
    Error *error = &inquiry->error;
    SCOPED(buffer_release) Buffer start = {0};
    const Definitions definitions = definitions_gather(arena, history);
    if (!versions_add_module(history, &definitions, 0, &start))
        return error_in_file(error, arguments->operands[0],
                             "it holds no LLVM IR that a case could run on");
    SCOPED(folder_discard) const char *folder = folder_create_temporary(arena, error);
    if (!folder)
        return false;
    const ProgramPaths paths = {.module = path_join(arena, text_of(folder), TEXT("dump.ll")).bytes,
                                .links = arguments_values(arguments, "link"),
                                .inputs = arguments_value(arguments, "inputs", NULL),
                                .settings = arguments_value(arguments, "settings", NULL)};
    SCOPED(path_program_release) PathProgram program = {0};
    if (!file_write(paths.module, buffer_text(&start), error) ||
        !path_program_load(&paths, &program, error))
        return false;
    const Case *subject =
        cases_find_loaded(&program.cases, text_of(arguments_value(arguments, "case", "")), error);
    const BisectionRequest request = {history, &program.linked, &program.cases, subject};
    return subject && passes_bisect(arena, &request, bisection, error);
}

static bool print_bisection(Inquiry *inquiry, const PassBisection *bisection) {
    const PassHistory *history = &inquiry->histories[0];
    if (!bisection->has_changed) {
        buffer_add_string(inquiry->out, "The case gives the same result after the last pass that "
                                        "could be run as before the first.\n");
        return true;
    }
    buffer_add_printable(inquiry->out, bisection->sentences);
    buffer_add_byte(inquiry->out, '\n');
    for (uint32_t i = PRELUDE + 1; i < history->functions.count; i++) {
        const PassFunction *function = &history->functions.items[i];
        const FunctionAtStep sides[SIDE_COUNT] = {{history, function, bisection->good},
                                                  {history, function, bisection->bad}};
        bool has_changed = false;
        for (uint32_t j = 0; j < function->versions.count; j++)
            has_changed |= function->versions.items[j].step > bisection->good &&
                           function->versions.items[j].step <= bisection->bad;
        if (has_changed && !passes_add_diff(sides, diff_style(), inquiry->out, &inquiry->error))
            return false;
    }
    return true;
}

static bool inquire_of_one(Inquiry *inquiry) {
    const bool has_case = arguments_flag(inquiry->arguments, "case");
    PassBisection bisection = {0};
    if (has_case && !bisect_case(inquiry, &bisection))
        return false;
    if (arguments_flag(inquiry->arguments, "json")) {
        JsonWriter json = {.out = inquiry->out};
        json_open_object(&json, NULL);
        passes_put_json(&json, &inquiry->histories[0], inquiry->functions[0]);
        json_put_optional(&json, "first_result_change", bisection.pass);
        json_put_optional(&json, "explanation", bisection.sentences);
        json_close_object(&json);
        return true;
    }
    if (!has_case)
        passes_add_text(&inquiry->histories[0], inquiry->functions[0], inquiry->out);
    return !has_case || print_bisection(inquiry, &bisection);
}

static bool inquire_of_two(Inquiry *inquiry) {
    static const char *const sentences[] = {
        [PARTING_NONE] = "The two pipelines do the same to it.",
        [PARTING_AT_START] = "It already differs where the dumps first show it.",
        [PARTING_UNKNOWN] =
            "The pipelines part among loop passes, whose dumps are too partial to tell at which."};
    const PassHistory *histories[SIDE_COUNT] = {&inquiry->histories[0], &inquiry->histories[1]};
    Parting parting;
    if (!parting_find(histories, inquiry->functions, &parting, &inquiry->error))
        return false;
    Arena *arena = inquiry->arguments->arena;
    const Text sentence = parting.kind == PARTING_AT_PASS
                              ? arena_format(arena, "The pipelines part at %s.",
                                             text_brief(arena, parting.pass).bytes)
                              : text_of(sentences[parting.kind]);
    if (arguments_flag(inquiry->arguments, "json")) {
        JsonWriter json = {.out = inquiry->out};
        json_open_object(&json, NULL);
        json_put_optional(&json, "first_difference", parting.pass);
        json_put_text(&json, "explanation", sentence);
        json_close_object(&json);
        return true;
    }
    buffer_format(inquiry->out, "%s\n", sentence.bytes);
    if (parting.kind == PARTING_NONE)
        return true;
    const FunctionAtStep sides[SIDE_COUNT] = {
        {histories[0], inquiry->functions[0], parting.versions[0]->step},
        {histories[1], inquiry->functions[1], parting.versions[1]->step}};
    return passes_add_diff(sides, diff_style(), inquiry->out, &inquiry->error);
}

static int run_passes(const Arguments *arguments) {
    const bool has_two = arguments->operand_count == SIDE_COUNT;
    if (has_two && (!arguments_flag(arguments, "function") || arguments_flag(arguments, "case")))
        return usage_error(arguments, "with two dumps, give --function and no case");
    if (arguments_flag(arguments, "inputs") != arguments_flag(arguments, "case"))
        return usage_error(arguments, "give --inputs and --case together");
    SCOPED(buffer_release) Buffer out = {0};
    Inquiry inquiry = {.arguments = arguments, .out = &out};
    for (uint32_t side = 0; side < arguments->operand_count; side++)
        if (!load_dump(&inquiry, side))
            return print_error(&inquiry.error);
    WORKING_ON_FILE(text_of(arguments->operands[0]));
    if (!(has_two ? inquire_of_two(&inquiry) : inquire_of_one(&inquiry)))
        return print_error(&inquiry.error);
    return print_flush(&out) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command passes_command = {
    .name = "passes",
    .operands = "DUMP [OTHER]",
    .summary = "list what each of LLVM's passes changed, and find the one at fault",
    .description =
        "DUMP is what -print-changed or -print-after-all wrote to stderr, or the folder\n"
        "of -ir-dump-directory. With a case, it finds the first pass that changes the\n"
        "case's result. With two dumps, it finds the pass at which they part for a\n"
        "function. Exits with 0 if it could read the dumps.\n",
    .example = "clang -O2 -c mix.c -mllvm -print-changed 2>mix.passes.txt\n"
               "irlens passes mix.passes.txt --function mix_add\n"
               "irlens passes mix.passes.txt --inputs mix.inputs.json --case chord\n"
               "irlens passes old.passes.txt new.passes.txt --function mix_add\n",
    .least_operands = 1,
    .most_operands = 2,
    .options =
        (const Option[]){
            {"function", 'f', "NAME", "only this function, by symbol or by name"},
            {"inputs", 0, "FILE", "the recorded cases"},
            {"case", 0, "NAME", "the one whose result to follow through the passes"},
            {"link", 0, "PATH", "a further module for the case, or a folder of them; repeatable"},
            OPTION_SETTINGS,
            OPTION_JSON,
            {0}},
    .run = run_passes,
};
