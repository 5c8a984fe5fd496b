/* ingesting.c: from options to an ingest, and its problems to the terminal. */
#include "cmd/ingesting.h"

#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"

static bool read_shard(const Arguments *arguments, IngestRequest *request) {
    const char *value = arguments_value(arguments, "shard", NULL);
    Text rest = text_of(value), first;
    uint64_t shard, count;
    if (!value)
        return true;
    if (!text_split(&rest, '/', &first) || !text_to_unsigned(first, &shard) ||
        !text_to_unsigned(rest, &count) || shard < 1 || shard > count || count > UINT32_MAX)
        return !usage_error(arguments,
                            "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'", value);
    request->shard = (uint32_t)shard;
    request->shard_count = (uint32_t)count;
    return true;
}

static bool read_request(const Arguments *arguments, IngestRequest *request) {
    const char **roots = ARENA_ARRAY(arguments->arena, const char *, arguments->option_count + 1);
    *request = (IngestRequest){.commit = arguments_value(arguments, "commit", NULL),
                               .base = arguments_value(arguments, "base", NULL),
                               .branch = arguments_value(arguments, "branch", NULL),
                               .base_branch = arguments_value(arguments, "base-branch", NULL),
                               .config = arguments_value(arguments, "config", NULL),
                               .source_roots = roots,
                               .options.progress = progress_bar()};
    if (!roots)
        return !print_out_of_memory();
    uint32_t position = 0;
    for (const char *root; (root = arguments_next(arguments, "source-root", &position));) {
        if (!folder_exists(root))
            return !usage_error(arguments, "the source root '%s' is no folder", root);
        roots[request->source_root_count++] = root;
    }
    if (request->commit && !*request->commit)
        return !usage_error(arguments, "--commit is empty");
    const Text config = text_of(request->config);
    if (request->config &&
        (!path_stays_inside(config) ||
         !text_equal(path_normalize(arguments->arena, config), config) || text_is(config, ".")))
        return !usage_error(arguments, "--config takes a name that could be a folder's, not '%s'",
                            request->config);
    return read_shard(arguments, request) &&
           arguments_threads(arguments, &request->options.threads);
}

/* The store knows a file by its path below PATH; the user needs one that can be opened. */
static void print_problems(const FileSet *inputs, const ProblemList *problems, const char *prefix) {
    for (uint32_t i = 0; i < problems->count; i++) {
        const Problem *problem = &problems->items[i];
        const CommitFile *file = fileset_find(inputs, problem->path);
        Text message = problem->message;
        const bool placed = file && text_starts_with(text_from(message, file->path.length), ":") &&
                            text_skip(&message, file->path.bytes);
        print_message("%s%s%.*s", prefix, placed ? fileset_display_name(file) : "",
                      TEXT_FORMAT(message));
    }
}

int ingest_operands(const Arguments *arguments, Store **store, IngestResult *result) {
    IngestRequest request;
    FileSet inputs;
    Error error;
    *store = NULL;
    if (!read_request(arguments, &request))
        return EXIT_BAD_INPUT;
    const FileSetRequest wanted = {arguments->operands,
                                   arguments->operand_count,
                                   arguments_value(arguments, "settings", NULL),
                                   request.config,
                                   request.shard,
                                   request.shard_count};
    if (!fileset_from_paths(arguments->arena, &wanted, &inputs, &error) ||
        !(*store = arguments_store(arguments, STORE_CREATE, &error)) ||
        !ingest_commit(arguments->arena, *store, &inputs, &request, result, &error)) {
        store_close(*store);
        *store = NULL;
        return print_error(&error);
    }
    print_problems(&inputs, &result->warnings, "irlens: warning: ");
    print_problems(&inputs, &result->errors, "");
    return result->errors.count ? EXIT_BAD_INPUT : EXIT_FINE;
}
