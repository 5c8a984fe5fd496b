/* flags.c: which of a build's flags carry over to the capture. */
#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"

/* Outputs, warnings, debug info, link-time optimization (which postpones vectorization),
 * precompiled headers, and instrumentation, which needs a run time of its own. */
#define DROPPED                                                                                    \
    "-c -S -E -- -o?* -M* -Wp,-M* -W -W[!ap]* -W[ap] -W[ap][!,]* -pedantic* -g -g[!ec]* "          \
    "-gcolumn-info -flto* -f*fat-lto-objects -fwhole-program* -fvirtual-function-elimination "     \
    "-fuse-linker-plugin -fpch-* -f*-prefix-map=* -f*-compilation-dir=* -fsanitize* "              \
    "-fno-sanitize* --coverage -ftest-coverage -fprofile-arcs -fprofile*-generate* "               \
    "-fcoverage-* -save-temps* -ftime-trace* -fdump-* -fstack-usage -fopt-info* "                  \
    "-fdiagnostics-* -fcolor-diagnostics -f*optimization-record* -fmodules-ts -fmodule-mapper=* "  \
    "-fdeps-* -fanalyzer -pipe -frecord-command-line -frecord-gcc-switches -fverbose-asm "         \
    "-fdebug-macro -fembed-bitcode* --output=* --compile --precompile -fmodule-output* "           \
    "-fmodules-reduced-bmi"
#define DROPPED_WITH_VALUE                                                                         \
    "-o -MF -MT -MQ -MJ -include-pch --serialize-diagnostics --output -dumpbase -dumpbase-ext "    \
    "-dumpdir -aux-info"
#define KEPT_WITH_VALUE "-X* -mllvm --compiler-options -imacros"
#define OTHER_INPUTS SOURCE_NAMES " *.s *.S *.o *.a *.so *.so.* *.pcm"
#define DROPPED_BY_NVCC                                                                            \
    "-dc --device-c --compile -ptx --ptx -cubin --cubin -fatbin --fatbin -dlto -lto -keep --keep " \
    "-lineinfo --generate-line-info --generate-dependencies-with-compile"
#define NVCC_DROPPED_WITH_VALUE "-Werror --Werror --keep-dir -keep-dir --output-file"
#define PATH_FLAGS "-I -iquote -isystem -idirafter"

/* Whether what comes after text would continue a path instead of starting one. */
static bool ends_in_path(Text text) {
    if (!text.length)
        return false;
    const char last = text.bytes[text.length - 1];
    return !byte_is_space(last) && !strchr("=\"',:(", last);
}

static Text strip_root(Arena *arena, const ManifestRoot *root, Text text) {
    if (!root->folder.length)
        return arena_copy_text(arena, text);
    SCOPED(buffer_release) Buffer out = {0};
    size_t at;
    while ((at = text_find(text, root->folder.bytes)) != TEXT_NOT_FOUND) {
        buffer_add_text(&out, text_slice(text, 0, at));
        text = text_from(text, at + root->folder.length);
        const bool ends_path = !text.length || text.bytes[0] == '"';
        const bool starts_path = !ends_in_path(buffer_text(&out));
        if (starts_path && text_skip(&text, "/"))
            buffer_add_text(&out, root->prefix);
        else if (starts_path && ends_path) /* the root itself */
            buffer_format(&out, "%s.", root->prefix.bytes);
        else
            buffer_add_text(&out, root->folder);
    }
    buffer_add_text(&out, text);
    return buffer_finish(&out, arena);
}

Text roots_strip(Arena *arena, const Manifest *manifest, Text text) {
    /* The last root first, since it may lie inside the first. */
    for (uint32_t i = manifest->roots.count; i-- > 0;)
        text = strip_root(arena, &manifest->roots.items[i], text);
    return text;
}

typedef struct {
    Arena *arena;
    const Compilation *unit;
    const Manifest *manifest;
    CompilerKind kind;
    TextVector kept;
} Filter;

static Text absolute(const Filter *filter, Text path) {
    return path_normalize(filter->arena, path_join(filter->arena, filter->unit->directory, path));
}

/* If word is a flag such as -I, keeps it with its folder made absolute, so that one prefix map
 * covers every name in debug info. Returns how many words it took, or 0 for any other word. */
static uint32_t keep_folder(Filter *filter, Text word, Text next) {
    Text flags = TEXT(PATH_FLAGS), flag;
    while (text_split(&flags, ' ', &flag)) {
        if (!text_equal(text_slice(word, 0, flag.length), flag))
            continue;
        const bool is_joined = word.length > flag.length;
        Text folder = is_joined ? text_from(word, flag.length) : next;
        if (filter->kind == COMPILER_NVCC)
            text_skip(&folder, "=");
        if (!text_starts_with(folder, "=")) /* which would stand for the sysroot */
            folder = absolute(filter, folder);
        words_add(filter->arena, &filter->kept, arena_copy_text(filter->arena, flag));
        words_add(filter->arena, &filter->kept, folder);
        return is_joined ? 1 : 2;
    }
    return 0;
}

static bool is_dropped_with_value(const Filter *filter, Text word) {
    if (word_matches(word, DROPPED_WITH_VALUE))
        return true;
    return filter->kind == COMPILER_NVCC && word_matches(word, NVCC_DROPPED_WITH_VALUE);
}

static bool is_dropped(const Filter *filter, Text word) {
    if (word_matches(word, DROPPED))
        return true;
    if (filter->kind == COMPILER_NVCC && word_matches(word, DROPPED_BY_NVCC))
        return true;
    /* The source is named again at the end of the command, and another source is another unit. */
    const TextVector *kept = &filter->kept;
    if (text_starts_with(word, "-") ||
        (kept->count && word_matches(kept->items[kept->count - 1], "-include --include -D -I")))
        return false;
    return word_matches(word, OTHER_INPUTS) ||
           text_equal(absolute(filter, word), filter->unit->source);
}

/* Keeps or drops the flag that starts at word. Returns how many words it took. */
static uint32_t filter_flag(Filter *filter, Text word, Text next) {
    Arena *arena = filter->arena;
    if (is_dropped_with_value(filter, word))
        return 2;
    if (text_is(word, "-Xclang") && text_is(next, "-include-pch"))
        return 4;
    if (word_matches(word, KEPT_WITH_VALUE) && !text_contains(word, "=")) {
        words_add(arena, &filter->kept, word);
        words_add(arena, &filter->kept, next);
        return 2;
    }
    if (filter->kind == COMPILER_NVCC && word_matches(word, "-dc --device-c"))
        WORDS_ADD(arena, &filter->kept, "-rdc=true");
    if (is_dropped(filter, word))
        return 1;
    if (!filter->manifest) {
        words_add(arena, &filter->kept, word);
        return 1;
    }
    const uint32_t taken = keep_folder(filter, word, next);
    if (taken)
        return taken;
    /* A definition may hold the checkout's path. Strip that, unless it names a file to include. */
    if (text_starts_with(word, "-D") && !word_matches(word, "*.h* *.inc*"))
        word = roots_strip(arena, filter->manifest, word);
    words_add(arena, &filter->kept, word);
    return 1;
}

TextVector flags_keep(Arena *arena, const Compilation *unit, CompilerKind kind,
                      const Manifest *manifest) {
    Filter filter = {.arena = arena, .unit = unit, .manifest = manifest, .kind = kind};
    const TextVector *words = &unit->arguments;
    for (uint32_t i = 0; i < words->count;) {
        const Text next = i + 1 < words->count ? words->items[i + 1] : TEXT("");
        i += filter_flag(&filter, words->items[i], next);
    }
    return filter.kept;
}

Text flags_describe(Arena *arena, const TextVector *flags) {
    const TextVector shown = definitions_take(arena, flags, &(DefinitionList){0});
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0; i < shown.count; i++) {
        const Text flag = shown.items[i];
        if (word_matches(flag, PATH_FLAGS " -include -Xclang") || text_contains(flag, "/"))
            continue;
        buffer_format(&out, "%s%s", out.length ? " " : "", flag.bytes);
    }
    return buffer_finish(&out, arena);
}

DefinitionList flags_definitions(Arena *arena, const Compilation *unit, const Manifest *manifest) {
    DefinitionList definitions = {0};
    definitions_take(arena, &unit->arguments, &definitions);
    for (uint32_t i = 0; i < definitions.count; i++)
        definitions.items[i].rest = roots_strip(arena, manifest, definitions.items[i].rest);
    return definitions;
}

void flags_add_forced_headers(Arena *arena, const Compilation *unit, DefinitionList *definitions) {
    const TextVector *words = &unit->arguments;
    for (uint32_t i = 0; i + 1 < words->count; i++) {
        if (!word_matches(words->items[i], "-include --include -imacros --pre-include"))
            continue;
        const bool passes_on = text_is(words->items[i + 1], "-Xclang") && i + 2 < words->count;
        const Text header = path_base_name(words->items[i + 1 + passes_on]);
        VECTOR_PUSH(arena, definitions, (MacroDefinition){.name = header});
    }
}

/* clang quotes the flag, or its name up to "=", or only the value that it does not know. */
static bool refers_to_flag(Text quoted, Text flag) {
    if (text_equal(quoted, flag))
        return true;
    const size_t equals = text_find(flag, "=");
    if (equals == TEXT_NOT_FOUND)
        return false;
    return text_equal(quoted, text_slice(flag, 0, equals + 1)) ||
           text_equal(quoted, text_from(flag, equals + 1));
}

static bool is_quoted_in(Text line, Text flag) {
    Text before, quoted;
    while (text_split(&line, '\'', &before) && text_split(&line, '\'', &quoted))
        if (refers_to_flag(quoted, flag))
            return true;
    return false;
}

/* "error: ..." or "clang: error: ...". An error in the source begins with its position instead. */
static bool is_command_line_error(Text line) {
    return text_starts_with(line, "error: ") ||
           text_starts_with(text_from(line, text_find(line, ":")), ": error: ");
}

static bool is_rejected(Text messages, Text flag) {
    if (!text_starts_with(flag, "-"))
        return false;
    Text line;
    while (text_split(&messages, '\n', &line)) {
        const Text complaint = text_slice(line, 0, text_find(line, "; did you mean"));
        if (is_command_line_error(line) && is_quoted_in(complaint, flag))
            return true;
    }
    return false;
}

bool flags_drop_rejected(Arena *arena, TextVector *flags, Text messages, TextVector *dropped) {
    const uint32_t count = flags->count;
    flags->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_rejected(messages, flags->items[i]))
            words_include(arena, dropped,
                          definitions_take_from_line(arena, flags->items[i], &(DefinitionList){0}));
        else
            flags->items[flags->count++] = flags->items[i];
    }
    return flags->count < count;
}
