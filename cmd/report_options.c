/* report_options.c: mistakes are found when the options are read, before any long work. */
#include "cmd/report_options.h"

#include "cmd/cleanup_options.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "report/embedded.h"
#include "report/paths.h"

/* A report reads the store, and the user's templates. */
static Overwriting read_overwriting(const Arguments *arguments, const char *templates) {
    Arena *arena = arguments->arena;
    Overwriting overwriting = {.force = arguments_flag(arguments, "force")};
    VECTOR_PUSH(arena, &overwriting.inputs, text_of(arguments_store_path(arguments)));
    for (const EmbeddedFile *file = embedded_templates; templates && file->name; file++)
        VECTOR_PUSH(arena, &overwriting.inputs,
                    path_join(arena, text_of(templates), text_of(file->name)));
    return overwriting;
}

bool arguments_report(const Arguments *arguments, ReportOptions *options) {
    static const char *const choices[] = {
        [EXTENT_PROJECT] = "project", [EXTENT_CHANGED] = "changed", [EXTENT_ALL] = "all", NULL};
    *options = (ReportOptions){.folder = arguments_value(arguments, "out", DEFAULT_REPORT),
                               .templates = arguments_value(arguments, "templates", NULL),
                               .progress = progress_bar()};
    if (!*options->folder) {
        usage_error(arguments, "--out must name a folder");
        return false;
    }
    options->overwriting = read_overwriting(arguments, options->templates);
    int only = EXTENT_PROJECT;
    if (!arguments_choice(arguments, "only", choices, &only))
        return false;
    options->extent = (ReportExtent)only;
    if (!arguments_threads(arguments, &options->threads))
        return false;
    /* The cleanup options are only checked here, since the commit's settings are not yet known. */
    CleanupOptions cleanup = cleanup_defaults;
    return arguments_cleanup(arguments, &cleanup);
}

void report_index_path(const Arguments *arguments, const ReportOptions *options, Buffer *out) {
    const Text path = path_join(arguments->arena, text_of(options->folder), TEXT(PAGE_INDEX));
    buffer_add_printable(out, path);
}
