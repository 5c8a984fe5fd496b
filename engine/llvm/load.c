/* load.c: from a file to a module. */
#include "engine/llvm/load.h"

#include <stdio.h>

#include "engine/base/files.h"
#include "engine/base/process.h"
#include "engine/llvm/module.h"

/* Distributions install llvm-dis-N beside or instead of llvm-dis. */
enum { NEWEST_TRIED = 40, OLDEST_TRIED = 7 };

/* Replaces content by its text. If every llvm-dis fails, the error gives the newest one's reason.
 */
static bool disassemble(Arena *arena, const char *path, Text *content, Error *error) {
    bool tried = false;
    /* The last round is for the name without a version. */
    for (int version = NEWEST_TRIED; version >= OLDEST_TRIED - 1; version--) {
        char name[32] = "llvm-dis";
        if (version >= OLDEST_TRIED)
            snprintf(name, sizeof name, "llvm-dis-%d", version);
        if (!process_find(arena, name))
            continue;
        const char *arguments[] = {name, "-o", "-", NULL};
        const ProcessRequest request = {.arguments = arguments, .input = *content};
        ProcessResult result;
        if (!process_run(arena, &request, &result, error))
            return false;
        if (result.status == 0) {
            *content = result.output;
            return true;
        }
        if (!tried) {
            Text reason = TEXT("it failed");
            text_split(&result.messages, '\n', &reason);
            error_in_file(error, path, "%s cannot read this bitcode: %.*s", name,
                          TEXT_FORMAT(reason));
        }
        tried = true;
    }
    if (!tried)
        error_in_file(error, path,
                      "LLVM bitcode needs llvm-dis, and there is none in PATH; install LLVM, or "
                      "compile with -S -emit-llvm");
    return false;
}

/* The second magic number is that of the wrapper that Apple's tools add. */
static bool is_bitcode(Text content) {
    return text_starts_with(content, "BC\xc0\xde") || text_starts_with(content, "\xde\xc0\x17\x0b");
}

bool llvm_decode(Arena *arena, const char *path, Text content, Source *source, Error *error) {
    if (!source_decompress(arena, path, &content, error))
        return false;
    if (is_bitcode(content) && !disassemble(arena, path, &content, error))
        return false;
    return source_decode(arena, path, content, source, error);
}

const LlvmModule *llvm_load(Arena *arena, const char *path, Text content, Error *error) {
    Source source;
    if (!llvm_decode(arena, path, content, &source, error))
        return NULL;
    return llvm_parse(arena, &source, error);
}

const LlvmModule *llvm_load_file(Arena *arena, const char *path, Error *error) {
    WORKING_ON_FILE(text_of(path));
    Text content;
    if (!file_read(arena, path, &content, error))
        return NULL;
    return llvm_load(arena, path, content, error);
}
