/* cargo_command.c: the options and variables that turn `cargo test` into the counted build. */
#include "engine/project/build/cargo_command.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/files.h"
#include "engine/base/json_writer.h"
#include "engine/project/build/cargo_tools.h"
#include "engine/project/mirror/tree.h"

static bool has_option(const TextVector *words, const char *patterns) {
    for (uint32_t i = 0; i < words->count; i++)
        if (word_matches(words->items[i], patterns))
            return true;
    return false;
}

/* Empty unless the user names one. */
static Text chosen_profile(const TextVector *words) {
    for (uint32_t i = 0; i < words->count; i++) {
        Text word = words->items[i];
        if (word_matches(word, "-r --release"))
            return TEXT("release");
        if (text_is(word, "--profile") && i + 1 < words->count)
            return words->items[i + 1];
        if (text_skip(&word, "--profile="))
            return word;
    }
    return TEXT("");
}

/* Code that is inlined from a dependency needs its lines too, and with link-time optimization
 * a crate's IR would not be what runs. */
static void adjust_profile(CargoCommand *command) {
    static const char *const settings[] = {"DEBUG=line-tables-only", "LTO=off"};
    SCOPED(buffer_release) Buffer name = {0};
    for (size_t i = 0; i < command->profile.length; i++) {
        const char byte = command->profile.bytes[i];
        if (byte == '-')
            buffer_add_byte(&name, '_');
        else
            buffer_add_byte(&name, byte_is_letter(byte) ? (char)(byte & ~32) : byte);
    }
    Arena *arena = command->arena;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        words_add(arena, &command->environment,
                  arena_format(arena, "CARGO_PROFILE_%s_%s", buffer_string(&name), settings[i]));
    words_add(arena, &command->environment, TEXT("CARGO_INCREMENTAL=0"));
}

/* At the root all members are tested, unless the workspace itself names those that usually are. */
static bool tests_all_members(const Crates *crates, const Workspace *workspace,
                              const TextVector *given) {
    if (has_option(given, "-p* --package --package=* --workspace --all"))
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    if (!text_equal(path_resolve(&scratch, workspace->source.bytes),
                    path_resolve(&scratch, crates->root.bytes)))
        return false;
    Text manifest;
    Error ignored;
    const Text path = path_join(&scratch, crates->root, TEXT("Cargo.toml"));
    if (!file_read(&scratch, path.bytes, &manifest, &ignored))
        return false;
    for (Text line; text_split(&manifest, '\n', &line);)
        if (text_starts_with(text_trim(line), "default-members"))
            return false;
    return true;
}

/* Cargo reads a configuration in each folder from the project's upwards. From the mirror it misses
 * those above the repository, and those that git ignores. The outer ones go first, and so yield. */
static void add_unseen_configurations(CargoCommand *command, const Workspace *workspace,
                                      Text folder) {
    Arena *arena = command->arena;
    if (folder.length > 1)
        add_unseen_configurations(command, workspace,
                                  text_slice(folder, 0, text_find_last(folder, '/')));
    const Text settings = arena_format(arena, "%.*s/.cargo", TEXT_FORMAT(folder));
    Text path = path_join(arena, settings, TEXT("config"));
    if (!file_is_regular(path.bytes))
        path = path_join(arena, settings, TEXT("config.toml"));
    if (!file_is_regular(path.bytes) || !folder.length || path_is_within(workspace->mirror, folder))
        return;
    const char *home = getenv("CARGO_HOME");
    if (!home)
        home = path_join(arena, text_of(getenv("HOME")), TEXT(".cargo")).bytes;
    if (text_equal(path_resolve(arena, home), path_resolve(arena, settings.bytes)))
        return;
    if (path_is_within(folder, workspace->top)) {
        const Text below = text_from(path, workspace->top.length + 1);
        if (file_exists(path_join(arena, workspace->mirror, below).bytes))
            return;
    }
    WORDS_ADD(arena, &command->options, "--config", path.bytes);
}

static bool is_older(Text path, Text other) {
    struct stat status, other_status;
    if (stat(other.bytes, &other_status) != 0)
        return false;
    return stat(path.bytes, &status) != 0 || status.st_mtime < other_status.st_mtime;
}

/* Many libraries have git ignore Cargo.lock. The user's then holds the versions that are at hand.
 */
static bool copy_lock_file(const Crates *crates, const Workspace *workspace, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text copy = path_join(&scratch, crates->root, TEXT("Cargo.lock"));
    if (!workspace->is_in_git || !path_is_within(copy, workspace->mirror))
        return true;
    const Text path =
        path_join(&scratch, workspace->top, text_from(copy, workspace->mirror.length + 1));
    GitCall git = {.arena = &scratch, .folder = workspace->top};
    if (!is_older(copy, path) || !GIT_TRY(&git, "check-ignore", "-q", path.bytes))
        return true;
    Text content;
    if (!file_read(&scratch, path.bytes, &content, error))
        return false;
    return file_write(copy.bytes, content, error);
}

bool cargo_command_prepare(Crates *crates, const Workspace *workspace, const BuildOptions *options,
                           CargoCommand *command, Error *error) {
    Arena *arena = crates->arena;
    const TextVector *given = &options->arguments;
    for (uint32_t i = 0; i < given->count; i++)
        if (word_matches(given->items[i],
                         "-- --doc --no-run --target-dir* --manifest-path* --message-format*"))
            return error_set(error,
                             "irlens cannot pass '%s' to cargo; give only options that choose what "
                             "is built, and choose tests with --filter",
                             given->items[i].bytes);
    *command = (CargoCommand){.arena = arena,
                              .folder = workspace->source,
                              .progress = options->progress,
                              .profile = chosen_profile(given),
                              .chooses_targets = has_option(
                                  given, "--lib --bin* --test* --bench* --example* --all-targets")};
    TextVector *words = &command->options;
    if (!command->profile.length) {
        command->profile = TEXT("test");
        WORDS_ADD(arena, words, "--profile=test");
    }
    WORDS_ADD(arena, words, "--target-dir", workspace->build.bytes);
    if (!has_option(given, "--color*"))
        WORDS_ADD(arena, words, "--color=never");
    if (options->threads && !has_option(given, "-j* --jobs*"))
        words_add(arena, words, arena_format(arena, "--jobs=%u", options->threads));
    if (tests_all_members(crates, workspace, given))
        WORDS_ADD(arena, words, "--workspace");
    add_unseen_configurations(command, workspace, workspace->project);
    /* Tests always go on after a failure, and `cargo build` would refuse that option. */
    for (uint32_t i = 0; i < given->count; i++)
        if (!text_is(given->items[i], "--no-fail-fast"))
            words_add(arena, words, given->items[i]);
    adjust_profile(command);
    /* A git hook's variables would lead a build script's calls of git to the project. */
    WORDS_ADD(arena, &command->environment, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE");
    /* Where the user's configuration moves intermediate files, they would be out of our sight. */
    words_add(arena, words, TEXT("--config"));
    SCOPED(buffer_release) Buffer setting = {0};
    buffer_add_string(&setting, "build.build-dir=");
    json_put_text(&(JsonWriter){.out = &setting}, NULL, workspace->build);
    words_add(arena, words, buffer_finish(&setting, arena));
    if (!copy_lock_file(crates, workspace, error))
        return false;
    command->tools = path_join(arena, workspace->folder, TEXT("cargo-tools"));
    return cargo_tools_install(crates, command->tools, options->clang, &command->environment,
                               error);
}

TextVector cargo_command_words(const CargoCommand *command, const char *subcommand) {
    TextVector words = {0};
    WORDS_ADD(command->arena, &words, "cargo", subcommand);
    words_add_all(command->arena, &words, &command->options);
    return words;
}

/* Cargo does not say how many crates are to come, so the bar names the last that was finished. */
static void show_progress(void *context, Text output) {
    const CargoCommand *command = context;
    output = text_slice(output, 0, text_find_last(output, '\n'));
    Text rest = text_from(output, text_find_last(output, '\n') + 1);
    rest = text_from(rest, text_find(rest, "\"name\":\""));
    if (text_skip(&rest, "\"name\":\""))
        progress_update(command->progress, "building", command->step, CARGO_STEP_COUNT,
                        text_slice(rest, 0, text_find(rest, "\"")));
}

bool cargo_command_run(CargoCommand *command, const TextVector *words, ProcessResult *result,
                       Error *error) {
    Arena *arena = command->arena;
    const ProcessRequest request = {.arguments = words_strings(arena, words),
                                    .folder = command->folder.bytes,
                                    .environment = words_strings(arena, &command->environment)};
    const ProcessWatch watch = {
        .output_limit = FILE_SIZE_LIMIT, .on_output = show_progress, .context = command};
    progress_update(command->progress, "building", command->step, CARGO_STEP_COUNT, TEXT(""));
    return process_watch(arena, &request, &watch, result, error);
}
