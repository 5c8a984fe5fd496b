/* probe.c: a configure probe goes to the clang that will compile the code. Answered by gcc, it
 * could turn on what clang then refuses. */
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/project/build/call.h"

/* A probe of a flag compiles next to nothing: at most an empty main. */
static bool is_trivial(Text source) {
    if (text_contains(source, "#include"))
        return false;
    return text_find(source, "(") == text_find_last(source, '(');
}

/* Whether it asks about a header, a function or the like, and not about its flags. */
static bool asks_about_code(const WrappedCall *call) {
    const Invocation *invocation = &call->invocation;
    for (uint32_t i = 0; i < invocation->inputs.count; i++) {
        const InvocationInput *input = &invocation->inputs.items[i];
        if (text_starts_with(input->path, "/dev/std") || !file_is_regular(input->path.bytes))
            return false;
        if (!input->is_source)
            continue;
        Text source;
        Error ignored;
        if (!file_read(call->arena, input->path.bytes, &source, &ignored) || is_trivial(source))
            return false;
    }
    return invocation->inputs.count > 0;
}

/* Such a probe inherits the project's flags. Those that only gcc knows will be left out when the
 * code is compiled, so they must not make the answer a no. */
static bool probe_without_unknown_flags(WrappedCall *call, const TextVector *start, Error *error) {
    Arena *arena = call->arena;
    TextVector words = {0};
    words_add_all(arena, &words, start);
    words_add_all(arena, &words, &call->invocation.words);
    WORDS_ADD(arena, &words, "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument");
    ProcessResult result;
    do {
        if (!words_run(arena, &words, (Text){0}, &result, error))
            return false;
    } while (result.status && text_contains(result.messages, "error: unknown argument") &&
             flags_drop_rejected(arena, &words, result.messages, &(TextVector){0}));
    call_pass_result(call, &result);
    return true;
}

bool call_probe(WrappedCall *call, const TextVector *words, Error *error) {
    TextVector command = clang_in_place_of(call->arena, call->clang, &call->compiler);
    if (call->compiler.kind == COMPILER_GCC && asks_about_code(call))
        return probe_without_unknown_flags(call, &command, error);
    words_add_all(call->arena, &command, words);
    const char **arguments = words_strings(call->arena, &command);
    execv(arguments[0], (char *const *)arguments);
    return error_system(error, arguments[0], "start");
}
