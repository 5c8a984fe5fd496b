/* ingesting.c: from options to an ingest, and its problems to the terminal. */
#include "cmd/ingesting.h"

#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"

/* "2/4" */
static bool parse_shard(Text text, IngestRequest *request) {
    Text first;
    uint64_t shard, count;
    if (!text_split(&text, '/', &first))
        return false;
    if (!text_to_unsigned(first, &shard) || !text_to_unsigned(text, &count))
        return false;
    if (shard < 1 || shard > count || count > UINT32_MAX)
        return false;
    request->shard = (uint32_t)shard;
    request->shard_count = (uint32_t)count;
    return true;
}

static bool read_source_roots(const Arguments *arguments, IngestRequest *request) {
    const TextVector given = arguments_values(arguments, "source-root");
    const char **roots = ARENA_ARRAY(arguments->arena, const char *, given.count);
    for (uint32_t i = 0; i < given.count; i++) {
        roots[i] = given.items[i].bytes;
        if (!folder_exists(roots[i])) {
            usage_error(arguments, "the source root '%s' is no folder", roots[i]);
            return false;
        }
    }
    request->source_roots = roots;
    request->source_root_count = given.count;
    return true;
}

/* A configuration's name is put before the paths of its files. */
static bool is_config_name(Arena *arena, Text name) {
    if (!path_stays_inside(name) || text_is(name, "."))
        return false;
    return text_equal(path_normalize(arena, name), name);
}

bool arguments_ingest(const Arguments *arguments, IngestRequest *request) {
    *request = (IngestRequest){.commit = arguments_value(arguments, "commit", NULL),
                               .base = arguments_value(arguments, "base", NULL),
                               .branch = arguments_value(arguments, "branch", NULL),
                               .base_branch = arguments_value(arguments, "base-branch", NULL),
                               .config = arguments_value(arguments, "config", NULL),
                               .options.progress = progress_bar()};
    if (!read_source_roots(arguments, request))
        return false;
    if (request->commit && !*request->commit) {
        usage_error(arguments, "--commit is empty");
        return false;
    }
    if (request->config && !is_config_name(arguments->arena, text_of(request->config))) {
        usage_error(arguments, "--config takes a name that could be a folder's, not '%s'",
                    request->config);
        return false;
    }
    const char *shard = arguments_value(arguments, "shard", NULL);
    if (shard && !parse_shard(text_of(shard), request)) {
        usage_error(arguments, "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'",
                    shard);
        return false;
    }
    return arguments_threads(arguments, &request->options.threads);
}

/* Whether the message begins with the file's path and a colon. */
static bool starts_with_path(Text message, const CommitFile *file) {
    return text_skip(&message, file->path.bytes) && text_starts_with(message, ":");
}

/* The store knows a file by its path below PATH; the user needs one that can be opened. */
static void print_problems(const FileSet *files, const ProblemList *problems, const char *prefix) {
    for (uint32_t i = 0; i < problems->count; i++) {
        const Text message = problems->items[i].message;
        const CommitFile *file = fileset_find(files, problems->items[i].path);
        if (file && starts_with_path(message, file)) {
            const Text rest = text_from(message, file->path.length);
            print_message("%s%s%.*s", prefix, fileset_display_name(file), TEXT_FORMAT(rest));
        } else {
            print_message("%s%.*s", prefix, TEXT_FORMAT(message));
        }
    }
}

int print_ingest_problems(const FileSet *files, const IngestResult *result) {
    print_problems(files, &result->warnings, "irlens: warning: ");
    print_problems(files, &result->errors, "");
    return result->errors.count ? EXIT_BAD_INPUT : EXIT_FINE;
}

bool ingest_find_files(const Arguments *arguments, IngestRequest *request, FileSet *files) {
    if (!arguments_ingest(arguments, request))
        return false;
    const FileSetRequest wanted = {.paths = arguments->operands,
                                   .path_count = arguments->operand_count,
                                   .source_roots = request->source_roots,
                                   .source_root_count = request->source_root_count,
                                   .settings = arguments_value(arguments, "settings", NULL),
                                   .config = request->config,
                                   .shard = request->shard,
                                   .shard_count = request->shard_count};
    Error error;
    if (fileset_from_paths(arguments->arena, &wanted, files, &error))
        return true;
    print_error(&error);
    return false;
}

int ingest_files(const Arguments *arguments, const IngestRequest *request, FileSet *files,
                 Store **store, IngestResult *result) {
    Error error;
    *store = arguments_store(arguments, STORE_CREATE, &error);
    if (!*store)
        return print_error(&error);
    if (!ingest_commit(arguments->arena, *store, files, request, result, &error)) {
        store_close(*store);
        *store = NULL;
        return print_error(&error);
    }
    return print_ingest_problems(files, result);
}
