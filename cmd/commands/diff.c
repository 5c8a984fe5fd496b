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

/* Its arrays are by Side. */
typedef struct {
    const Arguments *arguments;
    const char *paths[SIDE_COUNT];
    const char *functions[SIDE_COUNT]; /* both NULL to compare everything */
    ComparisonScope scope;
    DiffStyle style;
    WorkOptions options;
    Snapshot snapshots[SIDE_COUNT];
    Arena arenas[SIDE_COUNT]; /* of the snapshots, which may be read at the same time */
} Request;

static void request_release(Request *request) {
    for (int side = 0; side < SIDE_COUNT; side++) {
        snapshot_from_paths_release(&request->snapshots[side]);
        arena_release(&request->arenas[side]);
    }
}

/* ---- The options */

/* An option that is given once holds for both sides, and twice for one each. */
static bool read_sides(const Arguments *arguments, const char *name,
                       const char *values[SIDE_COUNT]) {
    const TextVector given = arguments_values(arguments, name);
    if (given.count > SIDE_COUNT) {
        usage_error(arguments, "--%s is given once for both sides, or once for each", name);
        return false;
    }
    if (given.count > 0) {
        values[SIDE_BEFORE] = given.items[0].bytes;
        values[SIDE_AFTER] = given.items[given.count - 1].bytes;
    }
    return true;
}

static bool is_given_twice(const Arguments *arguments, const char *name) {
    return arguments_values(arguments, name).count == 2;
}

static bool read_style(const Arguments *arguments, DiffStyle *style) {
    enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };
    static const char *const choices[] = {
        [COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never", NULL};
    uint64_t context = DEFAULT_CONTEXT, columns = terminal_columns();
    int colour = COLOUR_AUTO;
    if (!arguments_number(arguments, "context", &context))
        return false;
    if (!arguments_number(arguments, "width", &columns))
        return false;
    if (!arguments_choice(arguments, "color", choices, &colour))
        return false;
    static const char *const ignorable[] = {"facts", NULL};
    int ignored = -1;
    if (!arguments_choice(arguments, "ignore", ignorable, &ignored))
        return false;
    columns = GREATER(columns, FEWEST_COLUMNS);
    *style = (DiffStyle){
        .colour = colour == COLOUR_AUTO ? terminal_wants_colour() : colour == COLOUR_ALWAYS,
        .side_by_side = arguments_flag(arguments, "side-by-side"),
        .names_only = arguments_flag(arguments, "stat"),
        .everything = arguments_flag(arguments, "all") || arguments_flag(arguments, "function"),
        .ignores_facts = ignored == 0,
        .context = (uint32_t)LESSER(context, UINT32_MAX),
        .columns = (uint32_t)LESSER(columns, MOST_COLUMNS),
    };
    return true;
}

/* A path that does not exist is no mistake in usage: reading it says what is wrong. */
static bool is_folder_and_file(const char *first, const char *second) {
    return folder_exists(first) && file_exists(second) && !folder_exists(second);
}

static bool check_usage(const Request *request) {
    const Arguments *arguments = request->arguments;
    const char *before = request->paths[SIDE_BEFORE], *after = request->paths[SIDE_AFTER];
    const bool tells_sides_apart =
        is_given_twice(arguments, "function") || is_given_twice(arguments, "stage");
    if (arguments->operand_count == 1 && !tells_sides_apart) {
        usage_error(arguments, "give two paths, or one with --function or --stage twice");
        return false;
    }
    if (arguments_flag(arguments, "json") && arguments_flag(arguments, "html")) {
        usage_error(arguments, "choose either --json or --html");
        return false;
    }
    if (is_folder_and_file(before, after) || is_folder_and_file(after, before)) {
        usage_error(arguments, "give two files or two folders, not one of each");
        return false;
    }
    return true;
}

static bool read_request(const Arguments *arguments, Request *request) {
    const char *stages[SIDE_COUNT] = {0};
    if (!read_sides(arguments, "function", request->functions))
        return false;
    if (!read_sides(arguments, "stage", stages))
        return false;
    if (!read_style(arguments, &request->style))
        return false;
    if (!arguments_threads(arguments, &request->options.threads))
        return false;
    request->paths[SIDE_BEFORE] = arguments->operands[0];
    request->paths[SIDE_AFTER] = arguments->operands[arguments->operand_count - 1];
    request->scope =
        (ComparisonScope){.ignores_names = !folder_exists(request->paths[SIDE_BEFORE]),
                          .stages = {text_of(stages[SIDE_BEFORE]), text_of(stages[SIDE_AFTER])}};
    return check_usage(request);
}

/* ---- Reading both sides */

static bool load_side(void *context, size_t side, Error *error) {
    Request *request = context;
    const char *path = request->paths[side];
    WORKING_ON_FILE(text_of(path));
    const char *settings = arguments_value(request->arguments, "settings", NULL);
    Arena *arena = &request->arenas[side];
    Snapshot *snapshot = &request->snapshots[side];
    /* git difftool gives /dev/null for the side on which a file does not exist. */
    if (strcmp(path, "/dev/null") == 0) {
        snapshot->name = text_of(path);
        return settings_read(arena, settings, &snapshot->settings, error);
    }
    return snapshot_from_paths(arena, path, settings, &request->options, snapshot, error);
}

static bool load_sides(Request *request, Error *error) {
    Jobs jobs = {.context = request,
                 .count = SIDE_COUNT,
                 .threads = request->options.threads,
                 .produce = load_side};
    /* Two files are read at the same time, but a folder keeps all threads busy by itself. */
    const bool are_folders = !request->scope.ignores_names;
    if (are_folders) {
        jobs.threads = 1;
        request->options.progress = progress_bar();
    }
    return workers_run(&jobs, error);
}

/* Says what is wrong with the files, and returns whether all were read. */
static bool warn_of_files(const Request *request) {
    bool readable = true;
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Snapshot *snapshot = &request->snapshots[side];
        for (uint32_t i = 0; i < snapshot->problems.count; i++)
            print_warning("%.*s", TEXT_FORMAT(snapshot->problems.items[i].message));
        for (uint32_t i = 0; i < snapshot->file_count; i++) {
            const FileSummary *file = &snapshot->files[i];
            if (file->note.length)
                print_warning("%.*s: %.*s", TEXT_FORMAT(file->path), TEXT_FORMAT(file->note));
            if (file->problem.length) {
                print_message("%.*s", TEXT_FORMAT(file->problem));
                readable = false;
            }
            if (file->opaque_count)
                print_warning("%.*s: unknown syntax in %u place%s was compared as text",
                              TEXT_FORMAT(file->path), file->opaque_count,
                              plural_ending(file->opaque_count));
        }
    }
    return readable;
}

/* ---- Choosing what to compare */

static bool in_scope(const Request *request, Side side, const FileSummary *file) {
    const Text stage = request->scope.stages[side];
    return stage.length == 0 || text_equal(file->stage.name, stage);
}

/* Turns a label into the name of its stage, since "O2" will do for "O2.ll". */
static bool resolve_stage(Request *request, Side side, Error *error) {
    const Snapshot *snapshot = &request->snapshots[side];
    const Text wanted = request->scope.stages[side];
    if (wanted.length == 0)
        return true;
    for (uint32_t i = 0; i < snapshot->file_count; i++)
        if (text_equal(snapshot->files[i].stage.name, wanted))
            return true;
    Text found = {0};
    for (uint32_t i = 0; i < snapshot->file_count; i++) {
        const Stage *stage = &snapshot->files[i].stage;
        if (!text_equal(stage->label, wanted))
            continue;
        if (found.length && !text_equal(found, stage->name))
            return error_set(error, "--stage %s may mean %.*s or %.*s", wanted.bytes,
                             TEXT_FORMAT(found), TEXT_FORMAT(stage->name));
        found = stage->name;
    }
    if (found.length == 0)
        return error_set(error, "%s has no stage '%s'", request->paths[side], wanted.bytes);
    request->scope.stages[side] = found;
    return true;
}

/* How well a name fits an item. The later is the better. */
typedef enum { MATCH_NONE, MATCH_DEMANGLED, MATCH_SYMBOL } NameMatch;

static NameMatch match_name(Arena *arena, const ItemSummary *item, const char *name) {
    if (text_is(item->symbol, name))
        return MATCH_SYMBOL;
    if (text_is(item->display, name) || text_is(name_qualified(arena, item->symbol), name))
        return MATCH_DEMANGLED;
    return MATCH_NONE;
}

/* Leaves *found empty if there is none, and fails if two fit equally well. */
static bool find_function(const Request *request, Side side, ItemRef *found, Error *error) {
    const Snapshot *snapshot = &request->snapshots[side];
    const char *name = request->functions[side];
    ItemRef rival = {0};
    NameMatch best = MATCH_NONE;
    for (uint32_t index = 0; index < snapshot->file_count; index++) {
        const FileSummary *file = &snapshot->files[index];
        if (!in_scope(request, side, file))
            continue;
        for (uint32_t i = 0; i < file->item_count; i++) {
            const ItemRef candidate = {file, &file->items[i]};
            const NameMatch match = match_name(request->arguments->arena, candidate.item, name);
            if (match > best) {
                best = match;
                *found = candidate;
                rival = (ItemRef){0};
            } else if (match != MATCH_NONE && match == best) {
                rival = candidate;
            }
        }
    }
    if (!rival.item)
        return true;
    return error_set(error,
                     "'%s' may mean %.*s in %.*s or %.*s in %.*s; give its symbol, "
                     "its file or its --stage",
                     name, TEXT_FORMAT(found->item->symbol), TEXT_FORMAT(found->file->path),
                     TEXT_FORMAT(rival.item->symbol), TEXT_FORMAT(rival.file->path));
}

static bool find_functions(const Request *request, ItemRef items[SIDE_COUNT], Error *error) {
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!find_function(request, side, &items[side], error))
            return false;
    /* A function that is named once for both sides may have been added or removed. */
    const bool has_either = items[SIDE_BEFORE].item || items[SIDE_AFTER].item;
    if (has_either && !is_given_twice(request->arguments, "function"))
        return true;
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!items[side].item)
            return error_set(error, "%s defines no '%s'", request->paths[side],
                             request->functions[side]);
    return true;
}

static bool compare(Request *request, Comparison *comparison, Error *error) {
    Arena *arena = request->arguments->arena;
    const Snapshot *before = &request->snapshots[SIDE_BEFORE];
    const Snapshot *after = &request->snapshots[SIDE_AFTER];
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!resolve_stage(request, side, error))
            return false;
    if (!request->functions[SIDE_BEFORE])
        return comparison_make(arena, before, after, request->scope, comparison, error);
    ItemRef items[SIDE_COUNT] = {{0}};
    if (!find_functions(request, items, error))
        return false;
    return comparison_of_items(arena, before, items[SIDE_BEFORE], after, items[SIDE_AFTER],
                               comparison, error);
}

/* ---- Printing */

/* The text of each pair is made on a worker thread, and printed in order. */
typedef struct {
    const Comparison *comparison;
    DiffStyle style;
    Buffer *texts;      /* by pair */
    bool output_failed; /* a write to stdout failed, and the reason is printed */
} PairTexts;

static void pair_texts_release(PairTexts *pairs) {
    for (uint32_t i = 0; i < pairs->comparison->pairs.count; i++)
        buffer_release(&pairs->texts[i]);
}

static bool make_pair_text(void *context, size_t pair, Error *error) {
    const PairTexts *pairs = context;
    return diff_text_pair(pairs->comparison, &pairs->comparison->pairs.items[pair], pairs->style,
                          &pairs->texts[pair], error);
}

static bool print_pair_text(void *context, size_t pair, Error *error) {
    PairTexts *pairs = context;
    Buffer *text = &pairs->texts[pair];
    if (text->length && !print_flush(text)) {
        pairs->output_failed = true;
        return error_set(error, "cannot print");
    }
    buffer_release(text);
    return true;
}

/* Prints the pairs, and leaves the summary in out. Prints what is wrong and returns false. */
static bool write_text(const Request *request, const Comparison *comparison, Buffer *out) {
    enum { PAIRS_AHEAD = 32 };
    const uint32_t count = comparison->pairs.count;
    SCOPED(pair_texts_release)
    PairTexts pairs = {.comparison = comparison,
                       .style = request->style,
                       .texts = ARENA_ARRAY(request->arguments->arena, Buffer, count)};
    const Jobs jobs = {.context = &pairs,
                       .count = count,
                       .threads = request->options.threads,
                       .window = PAIRS_AHEAD,
                       .produce = make_pair_text,
                       .consume = print_pair_text};
    Error error;
    if (!workers_run(&jobs, &error)) {
        if (!pairs.output_failed)
            print_error(&error);
        return false;
    }
    diff_text_summary(comparison, out);
    return true;
}

/* Prints what is wrong and returns false. */
static bool write_result(const Request *request, const Comparison *comparison, Buffer *out) {
    Error error;
    bool written;
    if (arguments_flag(request->arguments, "json"))
        written = diff_json_write(comparison, out, &error);
    else if (arguments_flag(request->arguments, "html"))
        written = report_diff_page(comparison, out, &error);
    else
        return write_text(request, comparison, out);
    if (!written)
        print_error(&error);
    return written;
}

static int run_diff(const Arguments *arguments) {
    SCOPED(request_release) Request request = {.arguments = arguments};
    if (!read_request(arguments, &request))
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(request.paths[SIDE_AFTER]));
    Error error;
    if (!load_sides(&request, &error))
        return print_error(&error);
    if (!arguments_cleanup(arguments, &request.snapshots[SIDE_AFTER].settings.cleanup))
        return EXIT_BAD_INPUT;
    const bool readable = warn_of_files(&request);
    Comparison comparison = {0};
    if (!compare(&request, &comparison, &error))
        return print_error(&error);
    SCOPED(buffer_release) Buffer out = {0};
    if (!write_result(&request, &comparison, &out))
        return EXIT_BAD_INPUT;
    if (!readable)
        return print_result(&out, EXIT_BAD_INPUT);
    return print_result(&out, comparison_is_quiet(&comparison) ? EXIT_FINE : EXIT_FOUND);
}

const Command diff_command = {
    .name = "diff",
    .operands = "A [B]",
    .summary = "compare two files or folders, function by function",
    .description = "Shows what differs in the code and nothing else: numbering, order, generated\n"
                   "names and debug info never count. Exits with 0 if all is `same` or `moved`,\n"
                   "and with 1 if not. Give --function or --stage twice to compare two functions\n"
                   "or two stages; B may then be left out. Objects, libraries and programs are\n"
                   "compared too, with an installed objdump.\n",
    .example = "irlens diff monday/ tuesday/\n"
               "irlens diff old/libshop.so new/libshop.so --stat\n"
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
            {"ignore", 0, "facts",
             "leave out lines that differ only in inferred facts, such as nsw"},
            {"color", 0, "WHEN", "auto, always or never"},
            OPTION_JSON,
            {"html", 0, NULL, "print one HTML page that needs no other file"},
            OPTION_CLEANUP,
            OPTION_SETTINGS,
            OPTION_JOBS,
            {0}},
    .run = run_diff,
};
