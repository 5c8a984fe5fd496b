/* capture.c: irlens capture. */
#include "engine/project/capture/capture.h"
#include "cmd/command.h"
#include "cmd/terminal.h"

#define DEFAULT_CAPTURE "irlens-capture"

static bool is_level(Text level) {
    return level.length == 2 && level.bytes[0] == 'O' && strchr("0123sz", level.bytes[1]);
}

static bool check_levels(const Arguments *arguments, const TextVector *levels) {
    for (uint32_t i = 0; i < levels->count; i++) {
        const Text level = levels->items[i];
        if (!is_level(level)) {
            usage_error(arguments, "--stage takes O0, O1, O2, O3, Os or Oz, not '%s'", level.bytes);
            return false;
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (text_equal(levels->items[earlier], level)) {
                usage_error(arguments, "--stage %s is given twice", level.bytes);
                return false;
            }
        }
    }
    return true;
}

static bool read_options(const Arguments *arguments, CaptureOptions *options) {
    *options = (CaptureOptions){.project = arguments->operands[0],
                                .out = arguments_value(arguments, "out", DEFAULT_CAPTURE),
                                .source_root = arguments_value(arguments, "source-root", NULL),
                                .clang = arguments_value(arguments, "clang", NULL),
                                .levels = arguments_values(arguments, "stage"),
                                .passes = arguments_values(arguments, "passes"),
                                .targets = arguments_values(arguments, "target"),
                                .tests = arguments_flag(arguments, "tests"),
                                .force = arguments_flag(arguments, "force"),
                                .progress = progress_bar()};
    for (uint32_t i = 0; i < arguments->guest_count; i++)
        VECTOR_PUSH(arguments->arena, &options->cargo_options, text_of(arguments->guest[i]));
    if (!arguments_threads(arguments, &options->threads))
        return false;
    return check_levels(arguments, &options->levels);
}

static void print_problems(const CaptureResult *result) {
    SCOPED(buffer_release) Buffer flags = {0};
    for (uint32_t i = 0; i < result->dropped_flags.count; i++)
        buffer_format(&flags, " %s", result->dropped_flags.items[i].bytes);
    if (flags.length)
        print_warning("the IR is compiled without these flags, which clang rejects:%s",
                      buffer_string(&flags));
    for (uint32_t i = 0; i < result->manifest.failures.count; i++) {
        const ManifestFailure *failure = &result->manifest.failures.items[i];
        print_message("%s did not compile:\n%s", failure->module.bytes, failure->message.bytes);
    }
}

/* Each executable with the file to give to exec and record. */
static void describe_executables(const Manifest *manifest, const char *folder, Buffer *out) {
    for (uint32_t i = 0; i < manifest->executables.count; i++) {
        const ManifestExecutable *executable = &manifest->executables.items[i];
        buffer_add_string(out, "  executable ");
        buffer_add_printable(out, executable->name);
        buffer_add_string(out, ": ");
        buffer_add_printable(out, text_of(folder));
        buffer_add_byte(out, '/');
        buffer_add_printable(out, executable->modules.items[0]);
        buffer_add_string(out, ".ll");
        if (executable->modules.count > 1)
            buffer_format(out, " and %u more", executable->modules.count - 1);
        buffer_add_byte(out, '\n');
    }
}

static int run(const Arguments *arguments) {
    CaptureOptions options;
    if (!read_options(arguments, &options))
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(options.project));
    CaptureResult result;
    Error error;
    if (!capture_project(arguments->arena, &options, &result, &error))
        return print_error(&error);
    print_problems(&result);
    const uint32_t failures = result.manifest.failures.count;
    SCOPED(buffer_release) Buffer out = {0};
    buffer_format(&out, "captured %u module%s in ", result.module_count,
                  plural_ending(result.module_count));
    buffer_add_printable(&out, text_of(options.out));
    if (failures)
        buffer_format(&out, "; %u failed", failures);
    if (result.reused_count)
        buffer_format(&out, "; %u unchanged", result.reused_count);
    buffer_add_byte(&out, '\n');
    describe_executables(&result.manifest, options.out, &out);
    for (uint32_t i = 0; i < result.manifest.passed_over.count; i++) {
        buffer_add_string(&out, "  passed over ");
        buffer_add_printable(&out, result.manifest.passed_over.items[i]);
        buffer_add_byte(&out, '\n');
    }
    return print_result(&out, failures ? EXIT_BAD_INPUT : EXIT_FINE);
}

const Command capture_command = {
    .name = "capture",
    .operands = "compile_commands.json|Cargo.toml [-- CARGO-OPTION...]",
    .summary = "compile a project again to IR and remarks, ready for `run`",
    .description =
        "Compiles every unit with the project's own flags, plus debug info and remarks and\n"
        "less link-time optimization. The project and its build stay as they are. A gcc\n"
        "project gets clang's IR and gcc's assembly; CUDA gets PTX for each architecture.\n"
        "Capturing again compiles only what changed, and keeps recorded inputs. A unit\n"
        "that fails is reported, the others go on, and the status is 2. If the whole\n"
        "capture fails, `run` calls the earlier one stale. Values of -D are not kept.\n",
    .example = "irlens capture build/compile_commands.json --out ir\n"
               "irlens capture Cargo.toml --out ir --tests -- --all-features\n",
    .least_operands = 1,
    .most_operands = 1,
    .takes_guest_arguments = true,
    .options =
        (const Option[]){
            {"out", 'o', "DIR", "where to write (default " DEFAULT_CAPTURE ")"},
            {"target", 0, "NAME", "only this target of the build, with what it links; repeatable"},
            {"stage", 0, "LEVEL", "also compile C and C++ at this level, such as O0; repeatable"},
            {"passes", 0, "PATTERN", "also dump what each pass does to such functions; repeatable"},
            {"clang", 0, "PROGRAM", "the clang for a gcc project (default: the newest installed)"},
            {"source-root", 0, "DIR", "the folder that modules are named from"},
            {"tests", 0, NULL, "also build a cargo project's tests"},
            OPTION_FORCE,
            OPTION_JOBS,
            {0}},
    .run = run,
};
