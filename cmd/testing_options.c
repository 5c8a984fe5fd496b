/* testing_options.c: from options to a request for building and testing. */
#include "cmd/testing_options.h"

#include "cmd/ingesting.h"
#include "engine/base/files.h"

bool arguments_testing(const Arguments *arguments, const char *project, TestingRequest *request) {
    *request = (TestingRequest){.project = project,
                                .test_command = arguments_value(arguments, "test", NULL),
                                .filter = arguments_value(arguments, "filter", NULL),
                                .settings = arguments_value(arguments, "settings", NULL),
                                .build.command = arguments_value(arguments, "build", NULL),
                                .build.clang = arguments_value(arguments, "clang", NULL)};
    if (!folder_exists(project)) {
        usage_error(arguments, "the project '%s' is no folder", project);
        return false;
    }
    if (request->build.command && !request->test_command) {
        usage_error(arguments,
                    "--build needs --test, since irlens cannot ask such a build for its tests");
        return false;
    }
    if (request->build.command && arguments->guest_count) {
        usage_error(arguments, "with --build, put the build's arguments into its command");
        return false;
    }
    if (!arguments_ingest(arguments, &request->ingest))
        return false;
    request->build.threads = request->ingest.options.threads;
    request->build.progress = request->ingest.options.progress;
    for (uint32_t i = 0; i < arguments->guest_count; i++)
        VECTOR_PUSH(arguments->arena, &request->build.arguments, text_of(arguments->guest[i]));
    return true;
}
