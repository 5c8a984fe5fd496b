/* command.c: starts one command of a test, and says how it ended. */
#include "engine/project/tests/command.h"

#include <stdlib.h>

#include "engine/project/capture/words.h"
#include "engine/rewrite/count.h"

enum {
    DEFAULT_SECONDS = 1500, /* as in CTest */
    OUTPUT_LIMIT = 24 << 20,
    COUNTING_SLOWDOWN = 5,
};

TestCommand *test_command_copy(Arena *arena, const TestCommand *command) {
    TestCommand *copy = ARENA_NEW(arena, TestCommand);
    *copy = *command;
    copy->arguments = copy->environment = (TextVector){0};
    words_add_all(arena, &copy->arguments, &command->arguments);
    words_add_all(arena, &copy->environment, &command->environment);
    return copy;
}

static Text variable_name(Text setting) { return text_slice(setting, 0, text_find(setting, "=")); }

Text test_command_variable(const TestCommand *command, Text name) {
    for (uint32_t i = command->environment.count; i-- > 0;) {
        const Text setting = command->environment.items[i];
        if (!text_equal(variable_name(setting), name))
            continue;
        return setting.length > name.length ? text_from(setting, name.length + 1) : (Text){0};
    }
    SCOPED(arena_release) Arena scratch = {0};
    return text_of(getenv(arena_copy_text(&scratch, name).bytes));
}

/* With only the last setting of each name. */
static const char **list_environment(Arena *arena, const TestCommand *command, const char *counts) {
    const char **settings = ARENA_ARRAY(arena, const char *, command->environment.count + 2);
    settings[0] = COUNTS_VARIABLE;
    if (counts)
        settings[0] = arena_format(arena, COUNTS_VARIABLE "=%s", counts).bytes;
    Interner names = {0};
    interner_add(arena, &names, TEXT(COUNTS_VARIABLE));
    for (uint32_t i = command->environment.count; i-- > 0;) {
        const Text setting = command->environment.items[i];
        const uint32_t number = interner_add(arena, &names, variable_name(setting));
        if (!settings[number])
            settings[number] = setting.bytes;
    }
    return settings;
}

static unsigned time_limit(const TestCommand *command) {
    return command->seconds ? command->seconds : DEFAULT_SECONDS;
}

static bool run(Arena *arena, const TestCommand *command, const char *counts, ProcessWatch watch,
                ProcessResult *result, Error *error) {
    const ProcessRequest request = {.arguments = words_strings(arena, &command->arguments),
                                    .folder = command->folder.length ? command->folder.bytes : NULL,
                                    .environment = list_environment(arena, command, counts),
                                    .seconds = time_limit(command)};
    watch.output_limit = OUTPUT_LIMIT;
    watch.slowdown = command->seconds ? COUNTING_SLOWDOWN : 0;
    return process_watch(arena, &request, &watch, result, error);
}

bool test_command_run(Arena *arena, const TestCommand *command, const char *counts, bool merges,
                      ProcessResult *result, Error *error) {
    return run(arena, command, counts, (ProcessWatch){.merges = merges}, result, error);
}

bool test_command_run_kept(Arena *arena, const TestCommand *command, const char *counts,
                           ProcessKeeper *keeper, ProcessResult *result, Error *error) {
    const ProcessWatch watch = {.merges = true, .keeper = keeper};
    return run(arena, command, counts, watch, result, error);
}

static Text describe_failure(Arena *arena, const TestCommand *command, const ProcessResult *ended) {
    const unsigned seconds = time_limit(command);
    if (ended->timed_out)
        return arena_format(arena, "is stopped at its time limit of %u second%s", seconds,
                            plural_ending(seconds));
    if (!ended->signal)
        return arena_format(arena, "exits with %d", ended->status);
    const char *name = sigabbrev_np(ended->signal);
    if (!name)
        return arena_format(arena, "is killed by signal %d", ended->signal);
    return arena_format(arena, "is killed by SIG%s", name);
}

TestResult test_command_judge(Arena *arena, const TestCommand *command, const NativeTest *test,
                              const ProcessResult *ended) {
    TestResult result = {.outcome = OUTCOME_PASSED, .output = ended->output};
    if (ended->timed_out || ended->status != 0)
        test_result_set(&result, OUTCOME_FAILED, describe_failure(arena, command, ended));
    if (command->judge && !ended->timed_out)
        command->judge(arena, test, ended, &result);
    return result;
}
