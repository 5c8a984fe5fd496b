/* invocation.c: takes the command line of gcc or clang apart. */
#include "engine/project/build/invocation.h"

#include "engine/base/files.h"

#define WITH_VALUE                                                                                 \
    "-D -U -I -L -l -B -F -T -u -z -e -A -include -imacros -isystem -iquote -idirafter -iprefix "  \
    "-iwithprefix -iwithprefixbefore -isysroot -imultilib -isystem-after -cxx-isystem "            \
    "-ivfsoverlay --sysroot --include -target -arch -mllvm --param -aux-info -dumpbase "           \
    "-dumpbase-ext -dumpdir -wrapper -specs -rpath -Xlinker -Xassembler -Xpreprocessor -Xclang "   \
    "-MJ --serialize-diagnostics -resource-dir --config"
#define C_SOURCES "*.c *.cc *.cp *.cpp *.cxx *.c++ *.C *.CPP *.i *.ii"
#define C_HEADERS "*.h *.hh *.hpp *.hxx *.H *.h++"
/* Where CMake, Meson, Autoconf and zlib's configure put their probes. */
#define PROBE_PATHS                                                                                \
    "*/CMakeFiles/CMakeTmp/* */CMakeFiles/CMakeScratch/* */CMakeFiles/[0-9]*/CompilerId* "         \
    "*/CMakeFiles/_CMakeLTOTest* */meson-private/* */conftest.* */conftest[0-9]* */ztest[0-9]* "   \
    "/dev/null /dev/std* /dev/fd/*"

typedef struct {
    Arena *arena;
    Invocation *invocation;
    Text language;
    bool stops_at_object, stops_early, wants_dependencies, has_library;
} Parser;

bool flag_is_warning(Text flag) {
    return word_matches(flag, "-w -W* -pedantic* --pedantic*") && !word_matches(flag, "-W[alp],*");
}

static void add_input(Parser *parser, Text path, uint32_t position) {
    InvocationInput input = {.path = path, .language = parser->language, .position = position};
    if (input.language.length)
        input.is_source = word_matches(input.language, "c c++ cpp-output c++-cpp-output");
    else
        input.is_source = word_matches(path, C_SOURCES);
    VECTOR_PUSH(parser->arena, &parser->invocation->inputs, input);
}

/* Takes a flag whose value may be joined to it. Returns how many words that took, or 0. */
static uint32_t take_value(const char *flag, Text word, Text next, Text *value) {
    if (!text_skip(&word, flag))
        return 0;
    *value = word.length ? word : next;
    return word.length ? 1 : 2;
}

static uint32_t take_dependency_flag(Parser *parser, Text word, Text next) {
    Arena *arena = parser->arena;
    Invocation *invocation = parser->invocation;
    if (word_matches(word, "-Wp,-MD,* -Wp,-MMD,*")) {
        Text rest = text_from(word, strlen("-Wp,"));
        Text flag;
        text_split(&rest, ',', &flag);
        invocation->dependency_file = rest;
        word = arena_copy_text(arena, flag);
    }
    if (word_matches(word, "-MD -MMD -MP")) {
        parser->wants_dependencies |= !text_is(word, "-MP");
        words_add(arena, &invocation->dependency_flags, word);
        return 1;
    }
    if (word_matches(word, "-MT* -MQ*")) {
        const bool is_joined = word.length > strlen("-MT");
        invocation->names_dependency_target = true;
        words_add(arena, &invocation->dependency_flags, word);
        if (!is_joined)
            words_add(arena, &invocation->dependency_flags, next);
        return is_joined ? 1 : 2;
    }
    return take_value("-MF", word, next, &invocation->dependency_file);
}

/* What stands for a precompiled header is a plain one (see wrapper.c). CMake names the real header
 * beside it, and Meson does not. */
static uint32_t take_header_flag(Parser *parser, const TextVector *words, uint32_t at) {
    TextVector *flags = &parser->invocation->flags;
    const Text *word = &words->items[at];
    const uint32_t left = words->count - at;
    if (left >= 2 && text_is(word[0], "-include-pch")) {
        WORDS_ADD(parser->arena, flags, "-include", word[1].bytes);
        return 2;
    }
    if (left < 2 || !text_is(word[0], "-Xclang"))
        return 0;
    if (word_matches(word[1], "-emit-pch -fno-pch-timestamp"))
        return 2;
    if (left < 4 || !word_matches(word[1], "-include -include-pch"))
        return 0;
    if (text_is(word[1], "-include"))
        WORDS_ADD(parser->arena, flags, "-include", word[3].bytes);
    return 4;
}

/* Returns how many words it took. */
static uint32_t take_word(Parser *parser, const TextVector *words, uint32_t at) {
    Invocation *invocation = parser->invocation;
    const Text word = words->items[at];
    const Text next = at + 1 < words->count ? words->items[at + 1] : TEXT("");
    if (!text_starts_with(word, "-") || text_is(word, "-")) {
        add_input(parser, word, at);
        return 1;
    }
    uint32_t taken = take_value("-x", word, next, &parser->language);
    if (text_is(parser->language, "none"))
        parser->language = TEXT("");
    if (!taken)
        taken = take_value("-o", word, next, &invocation->output);
    if (!taken)
        taken = take_dependency_flag(parser, word, next);
    if (!taken)
        taken = take_header_flag(parser, words, at);
    if (taken)
        return taken;
    parser->stops_at_object |= text_is(word, "-c");
    parser->stops_early |=
        word_matches(word, "-E -M -MM -S -fsyntax-only -emit-llvm --analyze -###");
    parser->has_library |= word_matches(word, "-l* -Wl,*.a -Wl,*.a,*");
    words_add(parser->arena, flag_is_warning(word) ? &invocation->warnings : &invocation->flags,
              word);
    if (!word_matches(word, WITH_VALUE))
        return 1;
    words_add(parser->arena, &invocation->flags, next);
    return 2;
}

static bool is_probe_path(Arena *arena, Text folder, Text path) {
    return text_is(path, "-") || word_matches(path_join(arena, folder, path), PROBE_PATHS);
}

static InvocationKind classify(const Parser *parser, Text folder) {
    const Invocation *invocation = parser->invocation;
    const bool links_libraries = parser->has_library && invocation->output.length;
    if (!invocation->inputs.count && !links_libraries)
        return ASKS_PROBE;
    if (!text_is(invocation->output, "-") &&
        is_probe_path(parser->arena, folder, invocation->output))
        return ASKS_PROBE;
    bool has_source = false, has_header = false;
    for (uint32_t i = 0; i < invocation->inputs.count; i++) {
        const InvocationInput *input = &invocation->inputs.items[i];
        if (is_probe_path(parser->arena, folder, input->path))
            return ASKS_PROBE;
        if (text_contains(input->path, "tmpxft_")) /* nvcc's, which it wrote for this compiler */
            return ASKS_OTHER;
        has_source |= input->is_source;
        has_header |= text_ends_with(input->language, "-header") ||
                      (!input->language.length && word_matches(input->path, C_HEADERS));
    }
    if (parser->stops_early)
        return ASKS_OTHER;
    if (has_header && invocation->inputs.count == 1)
        return ASKS_PRECOMPILED;
    if (!parser->stops_at_object)
        return ASKS_LINK;
    return has_source ? ASKS_OBJECTS : ASKS_OTHER;
}

void invocation_parse(Arena *arena, Text folder, const TextVector *words, Invocation *invocation) {
    *invocation = (Invocation){.output = TEXT("")};
    Error ignored;
    /* The compiler itself will say what is wrong with a response file. */
    if (!words_expand(arena, folder, words, &invocation->words, &ignored)) {
        *invocation = (Invocation){.kind = ASKS_OTHER, .words = *words};
        return;
    }
    Parser parser = {.arena = arena, .invocation = invocation};
    for (uint32_t at = 0; at < invocation->words.count;)
        at += take_word(&parser, &invocation->words, at);
    if (!parser.wants_dependencies)
        invocation->dependency_flags.count = 0;
    invocation->kind = classify(&parser, folder);
}

TextVector flags_optimized(Arena *arena, const TextVector *flags) {
    TextVector optimized = {0};
    words_add_all(arena, &optimized, flags);
    for (uint32_t i = 0; i < flags->count; i++) {
        const bool is_passed_on = i > 0 && text_starts_with(flags->items[i - 1], "-X");
        if (!is_passed_on && word_matches(flags->items[i], "-O -O[1-9sz] -Ofast"))
            return optimized;
    }
    WORDS_ADD(arena, &optimized, "-O2");
    return optimized;
}
