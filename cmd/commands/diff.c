/* diff.c: irlens diff, which compares files or folders and needs no store. */
#include "cmd/cleanup_options.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/ingest/ingest.h"
#include "engine/listing/names.h"
#include "report/diff_json.h"
#include "report/diff_text.h"
#include "report/report.h"

enum { DEFAULT_CONTEXT = 3, FEWEST_COLUMNS = 40, MOST_COLUMNS = 10000 };

typedef struct {
    const Arguments *arguments;
    const char *paths[2], *functions[2]; /* by Side */
    ComparisonScope scope;
    DiffStyle style;
    WorkOptions options;
    Snapshot snapshots[2];
    Arena arenas[2]; /* of the snapshots, which may be read at the same time */
} Request;

/* An option that is given once holds for both sides, and twice for one each. */
static bool read_sides(const Arguments *arguments, const char *name, const char *values[2],
                       bool *twice) {
    uint32_t position = 0;
    values[SIDE_BEFORE] = arguments_next(arguments, name, &position);
    const char *second = arguments_next(arguments, name, &position);
    values[SIDE_AFTER] = second ? second : values[SIDE_BEFORE];
    *twice |= second != NULL;
    return !arguments_next(arguments, name, &position) ||
           !usage_error(arguments, "--%s is given once for both sides, or once for each", name);
}

static bool read_style(const Arguments *arguments, DiffStyle *style) {
    static const char *const choices[] = {"auto", "always", "never", NULL};
    uint64_t context = DEFAULT_CONTEXT, columns = terminal_columns();
    int colour = 0;
    if (!arguments_number(arguments, "context", &context) ||
        !arguments_number(arguments, "width", &columns) ||
        !arguments_choice(arguments, "color", choices, &colour))
        return false;
    columns = columns < FEWEST_COLUMNS ? FEWEST_COLUMNS : columns;
    *style = (DiffStyle){
        .colour = colour == 1 || (colour == 0 && terminal_wants_colour()),
        .side_by_side = arguments_flag(arguments, "side-by-side"),
        .names_only = arguments_flag(arguments, "stat"),
        .everything =
            arguments_flag(arguments, "all") || arguments_value(arguments, "function", NULL),
        .context = context < UINT32_MAX ? (uint32_t)context : UINT32_MAX,
        .columns = columns < MOST_COLUMNS ? (uint32_t)columns : MOST_COLUMNS,
    };
    return true;
}

static bool read_request(const Arguments *arguments, Request *request) {
    const char *stages[2];
    bool twice = false;
    if (!read_sides(arguments, "function", request->functions, &twice) ||
        !read_sides(arguments, "stage", stages, &twice) ||
        !read_style(arguments, &request->style) ||
        !arguments_threads(arguments, &request->options.threads))
        return false;
    if (arguments->operand_count == 1 && !twice)
        return !usage_error(arguments, "give two paths, or one with --function or --stage twice");
    if (arguments_flag(arguments, "json") && arguments_flag(arguments, "html"))
        return !usage_error(arguments, "choose either --json or --html");
    request->paths[SIDE_BEFORE] = arguments->operands[0];
    request->paths[SIDE_AFTER] = arguments->operands[arguments->operand_count - 1];
    const bool folder = folder_exists(request->paths[SIDE_BEFORE]);
    if (folder != folder_exists(request->paths[SIDE_AFTER]) &&
        file_exists(request->paths[folder ? SIDE_AFTER : SIDE_BEFORE]))
        return !usage_error(arguments, "give two files or two folders, not one of each");
    request->scope = (ComparisonScope){!folder, {text_of(stages[0]), text_of(stages[1])}};
    return true;
}

static bool in_scope(const Request *request, Side side, const FileSummary *file) {
    return !request->scope.stages[side].length ||
           text_equal(file->stage.name, request->scope.stages[side]);
}

/* "O2" will do for "O2.ll". */
static bool resolve_stage(Request *request, Side side, Error *error) {
    const Snapshot *snapshot = &request->snapshots[side];
    const Text wanted = request->scope.stages[side];
    Text found = {0};
    for (uint32_t i = 0; i < snapshot->file_count; i++)
        if (in_scope(request, side, &snapshot->files[i]))
            return true;
    for (uint32_t i = 0; wanted.length && i < snapshot->file_count; i++) {
        const Text stage = snapshot->files[i].stage.name;
        if (!text_equal(text_slice(stage, 0, text_find(stage, ".")), wanted))
            continue;
        if (found.length && !text_equal(found, stage))
            return error_set(error, "--stage %s may mean %.*s or %.*s", wanted.bytes,
                             TEXT_FORMAT(found), TEXT_FORMAT(stage));
        found = stage;
    }
    request->scope.stages[side] = found;
    return found.length || !wanted.length ||
           error_set(error, "%s has no stage '%s'", request->paths[side], wanted.bytes);
}

/* 2 for its symbol, 1 for a name by which people know it, else 0. */
static int rate_name(Arena *arena, const ItemSummary *item, const char *name) {
    if (text_is(item->symbol, name))
        return 2;
    return text_is(item->display, name) || text_is(name_qualified(arena, item->symbol), name);
}

/* Leaves *found empty if there is none. */
static bool find_function(const Request *request, Side side, ItemRef *found, Error *error) {
    const Snapshot *snapshot = &request->snapshots[side];
    ItemRef rival = {0};
    int best = 0;
    for (uint32_t index = 0; index < snapshot->file_count; index++) {
        const FileSummary *file = &snapshot->files[index];
        for (uint32_t i = 0; in_scope(request, side, file) && i < file->item_count; i++) {
            const int rating =
                rate_name(request->arguments->arena, &file->items[i], request->functions[side]);
            if (rating > best)
                *found = (ItemRef){file, &file->items[i]}, rival = (ItemRef){0}, best = rating;
            else if (rating && rating == best)
                rival = (ItemRef){file, &file->items[i]};
        }
    }
    if (request->arguments->arena->failed)
        return error_memory(error);
    return !rival.item || error_set(error,
                                    "'%s' may mean %.*s in %.*s or %.*s in %.*s; give its symbol, "
                                    "its file or its --stage",
                                    request->functions[side], TEXT_FORMAT(found->item->symbol),
                                    TEXT_FORMAT(found->file->path), TEXT_FORMAT(rival.item->symbol),
                                    TEXT_FORMAT(rival.file->path));
}

static bool compare(Request *request, Comparison *comparison, Error *error) {
    Arena *arena = request->arguments->arena;
    const Snapshot *before = &request->snapshots[SIDE_BEFORE],
                   *after = &request->snapshots[SIDE_AFTER];
    if (!resolve_stage(request, SIDE_BEFORE, error) || !resolve_stage(request, SIDE_AFTER, error))
        return false;
    if (!request->functions[SIDE_BEFORE])
        return comparison_make(arena, before, after, request->scope, comparison, error);
    ItemRef items[2] = {{0}};
    if (!find_function(request, SIDE_BEFORE, &items[SIDE_BEFORE], error) ||
        !find_function(request, SIDE_AFTER, &items[SIDE_AFTER], error))
        return false;
    const bool one_name = request->functions[SIDE_BEFORE] == request->functions[SIDE_AFTER];
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++)
        if (!items[side].item && !(one_name && items[!side].item))
            return error_set(error, "%s defines no '%s'", request->paths[side],
                             request->functions[side]);
    return comparison_of_items(arena, before, items[SIDE_BEFORE], after, items[SIDE_AFTER],
                               comparison, error);
}

typedef struct {
    const Comparison *comparison;
    DiffStyle style;
    Buffer *texts;  /* by pair */
    bool unprinted; /* and that has been said */
} PairTexts;

static bool make_pair_text(void *context, size_t pair, Error *error) {
    const PairTexts *pairs = context;
    return diff_text_pair(pairs->comparison, &pairs->comparison->pairs.items[pair], pairs->style,
                          &pairs->texts[pair], error) &&
           (!pairs->texts[pair].failed || error_memory(error));
}

static bool print_pair_text(void *context, size_t pair, Error *error) {
    (void)error;
    PairTexts *pairs = context;
    pairs->unprinted = pairs->texts[pair].length && !print_flush(&pairs->texts[pair]);
    buffer_release(&pairs->texts[pair]);
    return !pairs->unprinted;
}

static bool write_text(const Request *request, const Comparison *comparison, Buffer *out) {
    enum { PAIRS_AHEAD = 32 };
    Error error = {0};
    const uint32_t count = comparison->pairs.count;
    PairTexts pairs = {comparison, request->style,
                       ARENA_ARRAY(request->arguments->arena, Buffer, count)};
    const Jobs jobs = {&pairs,      count,          request->options.threads,
                       PAIRS_AHEAD, make_pair_text, print_pair_text};
    const bool written = pairs.texts ? workers_run(&jobs, &error) : error_memory(&error);
    for (uint32_t i = 0; pairs.texts && i < count; i++)
        buffer_release(&pairs.texts[i]);
    if (written)
        diff_text_summary(comparison, out);
    else if (!pairs.unprinted)
        print_error(&error);
    return written;
}

static bool write_result(const Request *request, const Comparison *comparison, Buffer *out) {
    Error error;
    if (arguments_flag(request->arguments, "json"))
        return diff_json_write(comparison, out, &error) || !print_error(&error);
    if (arguments_flag(request->arguments, "html"))
        return report_diff_page(comparison, out, &error) || !print_error(&error);
    return write_text(request, comparison, out);
}

/* Says what is wrong with the files, and whether all were read. */
static bool warn_of_files(const Snapshot *snapshot) {
    bool readable = true;
    for (const FileSummary *file = snapshot->files;
         file && file < snapshot->files + snapshot->file_count; file++) {
        if (file->problem.length)
            print_message("%.*s", TEXT_FORMAT(file->problem));
        if (file->opaque_count)
            print_warning("%.*s: unknown syntax in %u place%s was compared as text",
                          TEXT_FORMAT(file->path), file->opaque_count,
                          file->opaque_count == 1 ? "" : "s");
        readable &= file->problem.length == 0;
    }
    return readable;
}

/* git difftool gives /dev/null for the side on which a file does not exist. */
static bool load_side(void *context, size_t side, Error *error) {
    Request *request = context;
    const Arguments *arguments = request->arguments;
    const char *settings = arguments_value(arguments, "settings", NULL);
    Snapshot *snapshot = &request->snapshots[side];
    if (strcmp(request->paths[side], "/dev/null") != 0)
        return snapshot_from_paths(&request->arenas[side], request->paths[side], settings,
                                   &request->options, snapshot, error);
    snapshot->name = text_of(request->paths[side]);
    return settings_read(&request->arenas[side], settings, &snapshot->settings, error);
}

static int run_request(Request *request) {
    Error error;
    Comparison comparison = {0};
    /* A folder keeps all threads busy by itself. */
    const bool files = request->scope.ignores_names;
    request->options.progress = files ? NULL : progress_bar();
    if (!workers_run(&(Jobs){request, 2, files ? request->options.threads : 1, 0, load_side},
                     &error))
        return print_error(&error);
    if (!arguments_cleanup(request->arguments, &request->snapshots[SIDE_AFTER].settings.cleanup))
        return EXIT_BAD_INPUT;
    bool readable = warn_of_files(&request->snapshots[SIDE_BEFORE]);
    readable &= warn_of_files(&request->snapshots[SIDE_AFTER]);
    if (!compare(request, &comparison, &error))
        return print_error(&error);
    SCOPED(buffer_release) Buffer out = {0};
    if (!write_result(request, &comparison, &out)) {
        buffer_release(&out);
        return EXIT_BAD_INPUT;
    }
    const bool quiet = comparison_is_quiet(&comparison);
    const bool nothing_compared = readable && comparison.pairs.count == 0;
    if (nothing_compared)
        print_message("no function was found in %s or %s", request->paths[0], request->paths[1]);
    return print_result(&out, !readable || nothing_compared ? EXIT_BAD_INPUT
                              : quiet                       ? EXIT_FINE
                                                            : EXIT_FOUND);
}

static int run_diff(const Arguments *arguments) {
    Request request = {.arguments = arguments};
    if (!read_request(arguments, &request))
        return EXIT_BAD_INPUT;
    const int status = run_request(&request);
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        snapshot_from_paths_release(&request.snapshots[side]);
        arena_release(&request.arenas[side]);
    }
    return status;
}

const Command diff_command = {
    .name = "diff",
    .operands = "A [B]",
    .summary = "compare two files or folders, function by function",
    .description = "Shows what differs in the code and nothing else: numbering, order, generated\n"
                   "names and debug info never count. Exits with 0 if all is `same` or `moved`,\n"
                   "and with 1 if not. Give --function or --stage twice to compare two functions\n"
                   "or two stages; B may then be left out.\n",
    .example = "irlens diff monday/ tuesday/\n"
               "irlens diff -y old.ptx new.ptx --function reduce\n"
               "irlens diff build/ir --stage O0 --stage O2 --function mix_add\n"
               "git difftool -y -x 'irlens diff' HEAD~ -- '*.ll'\n",
    .least_operands = 1,
    .most_operands = 2,
    .reads_standard_input = true,
    .options =
        (const Option[]){
            {"function", 'f', "NAME", "only this function or global, by symbol or demangled name"},
            {"stage", 0, "STAGE", "only this stage of each module, such as O2 or O2.ll"},
            {"side-by-side", 'y', NULL, "two columns in place of a unified diff"},
            {"context", 'U', "N", "lines of context (default 3)"},
            {"width", 0, "N", "columns for --side-by-side (default: the terminal's)"},
            {"stat", 0, NULL, "names and counts of lines only"},
            {"all", 0, NULL, "also the code of what was added, removed or moved"},
            {"color", 0, "WHEN", "auto, always or never"},
            OPTION_JSON,
            {"html", 0, NULL, "print one HTML page that needs no other file"},
            OPTION_CLEANUP,
            OPTION_SETTINGS,
            OPTION_JOBS,
            {0}},
    .run = run_diff,
};
