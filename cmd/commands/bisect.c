/* bisect.c: irlens bisect. */
#include "engine/ingest/testing/bisect.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "cmd/testing_options.h"
#include "engine/base/files.h"
#include "engine/base/json_writer.h"

static void tell_probe(void *context, const Probe *probe) {
    static const char *const verdicts[] = {
        [PROBE_GOOD] = "good", [PROBE_BAD] = "bad", [PROBE_SKIPPED] = "skipped"};
    (void)context;
    print_message("%.*s is %s: it %.*s%s.", TEXT_FORMAT(commit_short_name(probe->commit)),
                  verdicts[probe->verdict], TEXT_FORMAT(probe->reason),
                  probe->was_stored ? ", as stored" : "");
}

static void write_json(const Bisection *bisection, Buffer *out) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_text(&json, "commit", bisection->commit);
    json_put_text(&json, "subject", bisection->subject);
    json_open_array(&json, "skipped");
    for (uint32_t i = 0; i < bisection->skipped.count; i++)
        json_put_text(&json, NULL, bisection->skipped.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    buffer_add_byte(out, '\n');
}

static void write_text(const Bisection *bisection, Buffer *out) {
    buffer_format(out, "The first bad commit is %.*s: ", TEXT_FORMAT(bisection->commit));
    buffer_add_printable(out, bisection->subject);
    buffer_add_byte(out, '\n');
    if (bisection->skipped.count)
        buffer_add_string(out, "The cause may also be in these, which could not be tested:\n");
    for (uint32_t i = 0; i < bisection->skipped.count; i++)
        buffer_format(out, "  %.*s\n", TEXT_FORMAT(bisection->skipped.items[i]));
}

/* "GOOD..BAD", where an empty BAD is HEAD. */
static bool read_range(const Arguments *arguments, BisectRequest *request) {
    const Text range = text_of(arguments->operands[0]);
    const size_t dots = text_find(range, "..");
    if (dots == TEXT_NOT_FOUND || dots == 0) {
        usage_error(arguments, "expected a range of commits, such as v1.2..HEAD, not '%s'",
                    range.bytes);
        return false;
    }
    request->good = arena_copy_text(arguments->arena, text_slice(range, 0, dots)).bytes;
    request->bad = range.bytes[dots + 2] ? range.bytes + dots + 2 : "HEAD";
    return true;
}

static bool read_settings(const Arguments *arguments, const TestingRequest *request,
                          Settings *settings, Error *error) {
    const Text own = path_join(arguments->arena, text_of(request->project), TEXT(SETTINGS_FILE));
    const char *path = !request->settings && file_exists(own.bytes) ? own.bytes : request->settings;
    return settings_read(arguments->arena, path, settings, error);
}

static int run(const Arguments *arguments) {
    Settings settings;
    BisectRequest request = {.case_name = text_of(arguments_value(arguments, "case", NULL)),
                             .settings = &settings,
                             .tell = tell_probe};
    if (!request.case_name.length)
        return usage_error(arguments, "name the test with --case");
    if (!read_range(arguments, &request))
        return EXIT_BAD_INPUT;
    TestingRequest testing_request;
    if (!arguments_testing(arguments, arguments->operand_count > 1 ? arguments->operands[1] : ".",
                           &testing_request))
        return EXIT_BAD_INPUT;
    Error error;
    if (!read_settings(arguments, &testing_request, &settings, &error))
        return print_error(&error);

    WORKING_ON_FILE(text_of(testing_request.project));
    SCOPED(store_release) Store *store = NULL;
    if (file_exists(arguments_store_path(arguments))) {
        store = arguments_store(arguments, STORE_DERIVE, &error);
        if (!store)
            return print_error(&error);
    }
    request.store = store;
    SCOPED(testing_release) Testing testing = {.request = &testing_request};
    Bisection bisection;
    if (!bisect(arguments->arena, &testing, &request, &bisection, &error))
        return print_error(&error);
    SCOPED(buffer_release) Buffer out = {0};
    if (arguments_flag(arguments, "json"))
        write_json(&bisection, &out);
    else
        write_text(&bisection, &out);
    return print_result(&out, EXIT_FINE);
}

const Command bisect_command = {
    .name = "bisect",
    .operands = "GOOD..BAD [PROJECT] [-- CONFIGURE-ARG...]",
    .summary = "find the commit at which a test began to fail or to cost more",
    .description =
        "Searches the first parents from GOOD to BAD. If the test fails at BAD, it looks\n"
        "for the first failure. Otherwise it looks for the first commit at which the cost\n"
        "that rose has passed its threshold. It takes runs from the store where it can,\n"
        "builds the other commits as `test` does, and steps over those that do not build.\n"
        "It stores nothing.\n",
    .example = "irlens bisect v1.2..HEAD --case 'parser_test: Parser.Nested'\n",
    .least_operands = 1,
    .most_operands = 2,
    .takes_guest_arguments = true,
    .options =
        (const Option[]){{"case", 0, "NAME", "the test, as a finding or the view `runs` names it"},
                         OPTION_JSON,
                         OPTIONS_BUILD,
                         OPTION_DB,
                         {"config", 0, "NAME", "the configuration whose stored runs count"},
                         OPTION_SETTINGS,
                         OPTION_JOBS,
                         {0}},
    .run = run,
};
