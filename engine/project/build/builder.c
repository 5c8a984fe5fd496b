/* builder.c: runs the steps of a build, and remembers what they were run on. */
#include "engine/base/files.h"
#include "engine/project/build/systems.h"
#include "engine/project/build/units.h"

enum { EXCERPT_LINES = 25, LOG_LIMIT = 48 << 20, WATCHED_BYTES = 4096 };

typedef struct {
    const Progress *progress;
    const char *phase;
    uint64_t done, total;
} Watcher;

/* Ninja begins a line with "[3/40]", and CMake's Makefiles do with "[ 7%]". */
static bool read_progress(Text line, uint64_t *done, uint64_t *total) {
    Text figures;
    if (!text_skip(&line, "[") || !text_split(&line, ']', &figures))
        return false;
    if (text_ends_with(figures, "%")) {
        *total = 100;
        return text_to_unsigned(text_trim(text_slice(figures, 0, figures.length - 1)), done);
    }
    Text count;
    if (!text_split(&figures, '/', &count))
        return false;
    return text_to_unsigned(count, done) && text_to_unsigned(figures, total);
}

/* Without figures the bar stays empty, and only names what is being made. */
static void show_progress(void *context, Text output) {
    Watcher *watcher = context;
    output = text_from(output, output.length - LESSER(output.length, WATCHED_BYTES));
    Text item = TEXT("");
    for (Text line; text_split(&output, '\n', &line);) {
        uint64_t done, total;
        const bool has_figures = read_progress(line, &done, &total);
        if (has_figures) {
            watcher->done = done;
            watcher->total = total;
        }
        if (has_figures || !watcher->total)
            item = path_base_name(text_from(line, text_find_last(line, ' ') + 1));
    }
    progress_update(watcher->progress, watcher->phase, watcher->done, GREATER(watcher->total, 1),
                    item);
}

static bool is_error_line(Text line) {
    static const char *const marks[] = {"error: ",     "ERROR: ", "CMake Error",
                                        "irlens: ",    ": *** ",  "undefined reference",
                                        ": not found", "bin/ld: "};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(line, marks[i]) && !text_contains(line, "warning: "))
            return true;
    return false;
}

Text build_log_excerpt(Text log) {
    log = text_trim(log);
    Text rest = log, line;
    while (text_split(&rest, '\n', &line)) {
        if (!is_error_line(line))
            continue;
        /* All that make says is that a command failed, whose own words come before. */
        if (text_contains(line, ": *** "))
            break;
        const Text from_error = text_from(log, (size_t)(line.bytes - log.bytes));
        for (int i = 1; i < EXCERPT_LINES; i++)
            text_split(&rest, '\n', &line);
        return text_trim(text_slice(from_error, 0, from_error.length - rest.length));
    }
    const size_t end = log.length - rest.length;
    size_t start = end;
    for (int i = 0; i < EXCERPT_LINES && start != TEXT_NOT_FOUND; i++)
        start = text_find_last(text_slice(log, 0, start), '\n');
    return text_trim(text_slice(log, start + 1, end));
}

bool builder_run(const Builder *builder, const char *phase, const TextVector *words, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Build *build = builder->build;
    TextVector environment = {0};
    words_add_all(&arena, &environment, &build->environment);
    /* A git hook's variables would lead the build's own calls of git to the project. */
    WORDS_ADD(&arena, &environment, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "NINJA_STATUS");
    Watcher watcher = {.progress = builder->options->progress, .phase = phase};
    const ProcessRequest request = {.arguments = words_strings(&arena, words),
                                    .folder = builder->workspace->source.bytes,
                                    .environment = words_strings(&arena, &environment)};
    const ProcessWatch watch = {
        .output_limit = LOG_LIMIT, .merges = true, .on_output = show_progress, .context = &watcher};
    progress_update(watcher.progress, phase, 0, 1, TEXT(""));
    ProcessResult result;
    if (!process_watch(&arena, &request, &watch, &result, error))
        return false;
    if (result.status == 0)
        return true;
    const Text log = path_join(&arena, builder->workspace->folder, TEXT("build.log"));
    if (!file_write(log.bytes, result.output, error))
        return false;
    Manifest roots = {0};
    workspace_add_roots(&arena, builder->workspace, &roots);
    const Text excerpt = roots_strip(&arena, &roots, build_log_excerpt(result.output));
    build->failure = arena_format(
        builder->arena, "%s%sThe build ended with status %d. Its whole output is in %s",
        excerpt.bytes, excerpt.length ? "\n" : "", result.status, log.bytes);
    return true;
}

static const char *memo_path(const Builder *builder, const char *name) {
    return arena_format(builder->arena, "%s/memos/%s", builder->workspace->folder.bytes, name)
        .bytes;
}

bool builder_remembers(const Builder *builder, const char *name, Digest digest) {
    Text memo;
    Error ignored;
    if (!file_read(builder->arena, memo_path(builder, name), &memo, &ignored))
        return false;
    return text_equal(memo, digest_text(&digest));
}

bool builder_remember(const Builder *builder, const char *name, Digest digest, Error *error) {
    return file_write(memo_path(builder, name), digest_text(&digest), error);
}

bool builder_forget_units(const Builder *builder, bool all, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const Text workspace = builder->workspace->folder;
    UnitRecords records = {0};
    if (!unit_records_read(&arena, workspace, &records, error))
        return false;
    /* The build may have removed or renamed an object, and then might not compile it again. Several
     * units may share a program, so all are looked at before that is removed. */
    bool *is_forgotten = ARENA_ARRAY(&arena, bool, records.count);
    for (uint32_t i = 0; i < records.count; i++) {
        const UnitRecord *record = &records.items[i];
        is_forgotten[i] = file_exists(record->unit.object.bytes) && (all || unit_is_stale(record));
    }
    for (uint32_t i = 0; i < records.count; i++)
        if (is_forgotten[i] && !unit_forget(workspace, &records.items[i], error))
            return false;
    return true;
}
