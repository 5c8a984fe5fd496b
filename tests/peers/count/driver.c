/* driver.c: the engine's counting, for count_test.sh.
 *
 *   driver runtime                        prints the runtime's source
 *   driver count FILE PLAN                prints the counted module, and writes its plan
 *   driver load FOLDER STARTUP PLAN...    prints the costs, and a line for each function;
 *                                         STARTUP may be empty */
#include "engine/base/files.h"
#include "engine/rewrite/count.h"
#include "engine/run/native/counts.h"

#include <inttypes.h>
#include <stdio.h>

static bool count(Arena *arena, char **arguments, Error *error) {
    const LlvmModule *module = llvm_load_file(arena, arguments[0], error);
    SCOPED(buffer_release) Buffer counted = {0};
    SCOPED(buffer_release) Buffer plan = {0};
    if (!module || !count_module(module, &counted, &plan, error))
        return false;
    puts(buffer_string(&counted));
    return file_write(arguments[1], buffer_text(&plan), error);
}

static bool load(Arena *arena, char **arguments, Error *error) {
    CountPlans *plans = count_plans_create(arena);
    for (char **path = arguments + 2; *path; path++)
        if (!count_plans_add(plans, text_of(*path), TEXT("ll"), *path, error))
            return false;
    RunProfile profile;
    RunCosts costs;
    const char *startup = *arguments[1] ? arguments[1] : NULL;
    if (!counts_load(arena, plans, arguments[0], startup, &profile, &costs, error))
        return false;
    printf("steps %" PRIu64 "\n", costs.steps);
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++)
        printf("%s %" PRIu64 "\n", estimate_figure_names[i], costs.estimate.figures[i]);
    for (uint32_t i = 0; i < profile.function_count; i++) {
        const FunctionProfile *function = &profile.functions[i];
        printf("%.*s calls=%" PRIu64 " allocations=%" PRIu64 "/%" PRIu64 " library=%" PRIu64
               " steps=%" PRIu64 "\n",
               TEXT_FORMAT(function->function.symbol), function->calls, function->allocations,
               function->bytes_allocated, function->library_bytes, function->steps);
    }
    return true;
}

int main(int argument_count, char **arguments) {
    SCOPED(arena_release) Arena arena = {0};
    Error error;
    bool done = true;
    if (argument_count == 2)
        puts(count_runtime_source().bytes);
    else if (strcmp(arguments[1], "count") == 0)
        done = count(&arena, arguments + 2, &error);
    else
        done = load(&arena, arguments + 2, &error);
    if (!done)
        fputs(error_text(&arena, &error).bytes, stderr);
    return !done;
}
