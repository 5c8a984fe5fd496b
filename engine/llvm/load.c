/* load.c: from a file to a module. */
#include "engine/llvm/load.h"

#include <stdio.h>

#include "engine/base/files.h"
#include "engine/base/process.h"
#include "engine/llvm/module.h"

/* Distributions install llvm-dis-N beside or instead of llvm-dis. */
enum { NEWEST_TRIED = 40, OLDEST_TRIED = 7 };

static bool disassemble(Arena *arena, const char *path, Text *content, Error *error) {
    error_at(error, (Location){path},
             "LLVM bitcode needs llvm-dis, and there is none in PATH; install LLVM, or compile "
             "with -S -emit-llvm");
    bool tried = false;
    for (int version = NEWEST_TRIED; version >= OLDEST_TRIED - 1; version--) {
        char name[32] = "llvm-dis";
        if (version >= OLDEST_TRIED)
            snprintf(name, sizeof name, "llvm-dis-%d", version);
        if (!process_find(arena, name))
            continue;
        const ProcessRequest request = {(const char *[]){name, "-o", "-", NULL}, .input = *content};
        ProcessResult result;
        if (!process_run(arena, &request, &result, error))
            return false;
        if (result.status == 0) {
            *content = result.output;
            return true;
        }
        Text reason = TEXT("it failed");
        text_split(&result.messages, '\n', &reason);
        if (!tried)
            error_at(error, (Location){path}, "%s cannot read this bitcode: %.*s", name,
                     TEXT_FORMAT(reason));
        tried = true;
    }
    return arena->failed && error_memory(error);
}

bool llvm_decode(Arena *arena, const char *path, Text content, Source *source, Error *error) {
    if (!source_decompress(arena, path, &content, error))
        return false;
    const bool bitcode =
        text_starts_with(content, "BC\xc0\xde") || text_starts_with(content, "\xde\xc0\x17\x0b");
    return (!bitcode || disassemble(arena, path, &content, error)) &&
           source_decode(arena, path, content, source, error);
}

const LlvmModule *llvm_load(Arena *arena, const char *path, Text content, Error *error) {
    Source source;
    return llvm_decode(arena, path, content, &source, error) ? llvm_parse(arena, &source, error)
                                                             : NULL;
}

const LlvmModule *llvm_load_file(Arena *arena, const char *path, Error *error) {
    Text content;
    return file_read(arena, path, &content, error) ? llvm_load(arena, path, content, error) : NULL;
}
