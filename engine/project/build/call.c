/* call.c: what the steps of the wrapper share. */
#include "engine/project/build/call.h"

#include "engine/base/files.h"

enum { LONGEST_COMMAND = 100000 };

Text call_absolute(const WrappedCall *call, Text path) {
    return path_normalize(call->arena, path_join(call->arena, call->directory, path));
}

TextVector call_real_compiler(const WrappedCall *call) {
    if (call->compiler.kind != COMPILER_GCC)
        return clang_in_place_of(call->arena, call->clang, &call->compiler);
    TextVector words = {0};
    words_add(call->arena, &words, call->compiler.program);
    return words;
}

/* A command that came in a response file may be too long for the system without one. */
static bool run_once(WrappedCall *call, const TextVector *start, const TextVector *words,
                     ProcessResult *result, Error *error) {
    Arena *arena = call->arena;
    SCOPED(buffer_release) Buffer response = {0};
    for (uint32_t i = 0; i < words->count; i++) {
        for (const char *byte = words->items[i].bytes; *byte; byte++) {
            if (byte_is_space(*byte) || strchr("\\'\"", *byte))
                buffer_add_byte(&response, '\\');
            buffer_add_byte(&response, *byte);
        }
        buffer_add_byte(&response, '\n');
    }
    TextVector command = {0};
    words_add_all(arena, &command, start);
    if (response.length < LONGEST_COMMAND) {
        words_add_all(arena, &command, words);
        return words_run(arena, &command, (Text){0}, result, error);
    }
    SCOPED(folder_discard) const char *folder = folder_create_temporary(arena, error);
    if (!folder)
        return false;
    const Text word = arena_format(arena, "@%s/words", folder);
    if (!file_write(word.bytes + 1, buffer_text(&response), error))
        return false;
    words_add(arena, &command, word);
    return words_run(arena, &command, (Text){0}, result, error);
}

void call_pass_result(WrappedCall *call, const ProcessResult *result) {
    buffer_add_text(&call->result->output, result->output);
    buffer_add_text(&call->result->messages, result->messages);
    call->result->status = result->status;
}

bool call_run(WrappedCall *call, const TextVector *start, TextVector words, Error *error) {
    ProcessResult result;
    do {
        if (!run_once(call, start, &words, &result, error))
            return false;
    } while (result.status && call->compiler.kind == COMPILER_GCC &&
             flags_drop_rejected(call->arena, &words, result.messages, &(TextVector){0}));
    call_pass_result(call, &result);
    return true;
}

Text path_with_extension(Arena *arena, Text path, const char *extension) {
    const Text old = path_extension(path);
    if (old.length)
        path = text_slice(path, 0, path.length - old.length - 1);
    return arena_format(arena, "%.*s.%s", TEXT_FORMAT(path), extension);
}

Text call_dependency_file(const WrappedCall *call, Text output) {
    if (call->invocation.dependency_file.length)
        return call->invocation.dependency_file;
    return path_with_extension(call->arena, output, "d");
}

void call_add_dependency_flags(const WrappedCall *call, Text output, Text file, TextVector *words) {
    const Invocation *invocation = &call->invocation;
    words_add_all(call->arena, words, &invocation->dependency_flags);
    if (!invocation->dependency_flags.count)
        WORDS_ADD(call->arena, words, "-MD");
    if (!invocation->dependency_flags.count || !invocation->names_dependency_target)
        WORDS_ADD(call->arena, words, "-MQ", output.bytes);
    WORDS_ADD(call->arena, words, "-MF", file.bytes);
}
