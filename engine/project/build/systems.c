/* systems.c: builds with CMake, with Meson, or with the user's command.
 *
 * No build type is chosen: a release build would define NDEBUG, and so empty a test that relies on
 * assert. The project gets its usual configuration, and the wrapper optimizes. */
#include "engine/project/build/systems.h"

#include <stdlib.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/project/capture/test_programs.h"

#define CMAKE_RECIPES "CMakeLists.txt *.cmake"
#define MAKE_RECIPES "GNUmakefile [Mm]akefile Makefile.* *.mk *.mak configure configure.ac"

typedef struct {
    const char *program, *package;
    unsigned major, minor; /* of the oldest version that will do */
} Tool;

static bool require(const Builder *builder, Tool tool, Error *error) {
    TextVector words = {0};
    WORDS_ADD(builder->arena, &words, tool.program, "--version");
    ProcessResult result;
    if (!words_run(builder->arena, &words, (Text){0}, &result, error) || result.status)
        return error_set(error,
                         "this project needs %s, which cannot be run; install the package %s",
                         tool.program, tool.package);
    char *end;
    const char *version = result.output.bytes + strcspn(result.output.bytes, "0123456789");
    const unsigned long major = strtoul(version, &end, 10);
    const unsigned long minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 0;
    if (major > tool.major || (major == tool.major && minor >= tool.minor))
        return true;
    return error_set(error,
                     "%s %lu.%lu is too old; install the package %s in version %u.%u or later",
                     tool.program, major, minor, tool.package, tool.major, tool.minor);
}

typedef struct {
    Digest names;   /* of all the project's files */
    Digest recipes; /* of the contents of those that say how to build */
} SourceDigests;

static int compare_paths(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

/* A file is a recipe if its name matches the patterns, or if the build's command names it. */
static SourceDigests digest_sources(const Builder *builder, const char *patterns) {
    SCOPED(arena_release) Arena arena = {0};
    const Workspace *workspace = builder->workspace;
    const Text command = text_of(builder->options->command);
    TextVector paths = {0}, words = {0};
    workspace_list_files(&arena, workspace, &paths);
    VECTOR_SORT(&paths, compare_paths);
    words_split(&arena, command, &words);
    for (uint32_t i = 0; i < words.count; i++)
        words.items[i] =
            path_normalize(&arena, path_join(&arena, workspace->source, words.items[i]));
    SourceDigests digests = {.recipes = digest_of(command)};
    for (uint32_t i = 0; i < builder->options->arguments.count; i++)
        digests.recipes =
            digest_combine(digests.recipes, digest_of(builder->options->arguments.items[i]));
    for (uint32_t i = 0; i < paths.count; i++) {
        const Text path = path_join(&arena, workspace->mirror, paths.items[i]);
        digests.names = digest_combine(digests.names, digest_of(path));
        const bool is_script = words_contain(&words, path) && !word_matches(path, SOURCE_NAMES);
        if (!is_script && !word_matches(path_base_name(path), patterns))
            continue;
        Text content;
        Error ignored;
        if (file_read(&arena, path.bytes, &content, &ignored))
            digests.recipes = digest_combine(digests.recipes, digest_of(content));
    }
    return digests;
}

static const char *job_count(const Builder *builder) {
    const unsigned threads = builder->options->threads;
    return arena_format(builder->arena, "%u", threads ? threads : workers_default_threads()).bytes;
}

/* A compiler that an argument names is replaced by its link, and a compiler cache is left out. */
static bool add_cmake_arguments(const Builder *builder, TextVector *words, Error *error) {
    Arena *arena = builder->arena;
    const TextVector *arguments = &builder->options->arguments;
    bool names_generator = getenv("CMAKE_GENERATOR") != NULL;
    for (uint32_t i = 0; i < arguments->count; i++) {
        Text word = arguments->items[i];
        names_generator |= word_matches(word, "-G* --preset*");
        if (word_matches(word, "*CMAKE_C_COMPILER[=:]* *CMAKE_CXX_COMPILER[=:]*")) {
            const size_t start = text_find(word, "=") + 1;
            Text wrapped;
            if (!toolbox_wrap(arena, &builder->toolbox, text_from(word, start), &wrapped, error))
                return false;
            word = arena_format(arena, "%.*s%s", (int)start, word.bytes, wrapped.bytes);
        }
        words_add(arena, words, word);
    }
    /* This catches a compiler that a toolchain file or the project names by its path. */
    static const char *const tools[] = {"C_COMPILER", "CXX_COMPILER", "C_LINKER", "CXX_LINKER"};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        words_add(arena, words,
                  arena_format(arena, "-DCMAKE_%s_LAUNCHER=%s/" LAUNCHER_NAME, tools[i],
                               builder->toolbox.folder.bytes));
    const bool is_new = !folder_holds(builder->workspace->build.bytes, "CMakeCache.txt");
    if (is_new && !names_generator && process_find(arena, "ninja"))
        WORDS_ADD(arena, words, "-GNinja");
    return true;
}

/* CMake notices neither a new file that a pattern matches, nor a new default of a cached option. */
static bool configure_cmake(const Builder *builder, Error *error) {
    Arena *arena = builder->arena;
    const Workspace *workspace = builder->workspace;
    const SourceDigests digests = digest_sources(builder, CMAKE_RECIPES);
    const bool has_same_recipes = builder_remembers(builder, "recipes", digests.recipes);
    const bool has_cache = folder_holds(workspace->build.bytes, "CMakeCache.txt");
    if (has_cache && has_same_recipes && builder_remembers(builder, "names", digests.names))
        return true;
    if (!has_same_recipes)
        unlink(path_join(arena, workspace->build, TEXT("CMakeCache.txt")).bytes);
    if (!builder_remember(builder, "recipes", (Digest){0}, error))
        return false;
    TextVector words = {0};
    WORDS_ADD(arena, &words, "cmake", "-S", workspace->source.bytes, "-B", workspace->build.bytes,
              "--no-warn-unused-cli", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
              "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF");
    /* For link-time optimization CMake would want LLVM's archiver, which plain objects do not need.
     */
    WORDS_ADD(arena, &words, "-DCMAKE_C_COMPILER_AR:STRING=ar", "-DCMAKE_CXX_COMPILER_AR:STRING=ar",
              "-DCMAKE_C_COMPILER_RANLIB:STRING=ranlib",
              "-DCMAKE_CXX_COMPILER_RANLIB:STRING=ranlib");
    if (!add_cmake_arguments(builder, &words, error))
        return false;
    if (!builder_run(builder, "configuring", &words, error))
        return false;
    if (builder->build->failure.length)
        return true;
    if (!builder_remember(builder, "names", digests.names, error))
        return false;
    return builder_remember(builder, "recipes", digests.recipes, error);
}

/* Some projects leave their tests out of `all`, for a target such as `check` to build. */
static TextVector list_test_targets(const Builder *builder) {
    Arena *arena = builder->arena;
    const Text build = builder->workspace->build;
    const TestProgramList programs = cmake_list_test_programs(arena, build);
    Interner started = {0};
    for (uint32_t i = 0; i < programs.count; i++)
        interner_add(arena, &started, programs.items[i].name);
    Text folders = {0};
    Error ignored;
    file_read(arena, path_join(arena, build, TEXT("CMakeFiles/TargetDirectories.txt")).bytes,
              &folders, &ignored);
    TextVector targets = {0};
    for (Text folder; text_split(&folders, '\n', &folder);) {
        const Text target = target_of_object(folder);
        if (target.length && interner_find(&started, target) != TABLE_NONE)
            words_add(arena, &targets, arena_copy_text(arena, target));
    }
    return targets;
}

bool build_with_cmake(Builder *builder, Error *error) {
    if (!require(builder, (Tool){"cmake", "cmake", 3, 15}, error))
        return false;
    if (!configure_cmake(builder, error))
        return false;
    if (builder->build->failure.length)
        return true;
    TextVector words = {0};
    WORDS_ADD(builder->arena, &words, "cmake", "--build", builder->workspace->build.bytes,
              "--parallel", job_count(builder));
    if (!builder_run(builder, "building", &words, error))
        return false;
    if (builder->build->failure.length)
        return true;
    const TextVector targets = list_test_targets(builder);
    if (!targets.count)
        return true;
    WORDS_ADD(builder->arena, &words, "--target");
    words_add_all(builder->arena, &words, &targets);
    return builder_run(builder, "building", &words, error);
}

static bool set_up_meson(const Builder *builder, Error *error) {
    Arena *arena = builder->arena;
    const Workspace *workspace = builder->workspace;
    if (folder_holds(workspace->build.bytes, "build.ninja"))
        return true;
    if (!folder_remove(workspace->build.bytes, error))
        return false;
    TextVector words = {0};
    /* Left to find a compiler, Meson would put a compiler cache in front of it. */
    WORDS_ADD(arena, &words, "env");
    if (!getenv("CC"))
        WORDS_ADD(arena, &words, "CC=cc");
    if (!getenv("CXX"))
        WORDS_ADD(arena, &words, "CXX=c++");
    WORDS_ADD(arena, &words, "meson", "setup", workspace->build.bytes, workspace->source.bytes);
    words_add_all(arena, &words, &builder->options->arguments);
    return builder_run(builder, "configuring", &words, error);
}

bool build_with_meson(Builder *builder, Error *error) {
    if (!require(builder, (Tool){"meson", "meson", 0, 63}, error))
        return false;
    if (!require(builder, (Tool){"ninja", "ninja-build", 1, 8}, error))
        return false;
    if (!set_up_meson(builder, error))
        return false;
    if (builder->build->failure.length)
        return true;
    TextVector words = {0};
    WORDS_ADD(builder->arena, &words, "ninja", "-C", builder->workspace->build.bytes, "-j",
              job_count(builder), "all", "meson-test-prereq", "meson-benchmark-prereq");
    return builder_run(builder, "building", &words, error);
}

/* A hand-written Makefile often does not know that an object depends on a header, or on the
 * Makefile itself. One commit would then be judged by the objects of another. */
bool build_with_command(Builder *builder, Error *error) {
    const Digest recipes = digest_sources(builder, MAKE_RECIPES).recipes;
    if (!builder_forget_units(builder, !builder_remembers(builder, "recipes", recipes), error))
        return false;
    if (!builder_remember(builder, "recipes", recipes, error))
        return false;
    TextVector words = {0};
    WORDS_ADD(builder->arena, &words, "/bin/sh", "-c", builder->options->command);
    return builder_run(builder, "building", &words, error);
}
