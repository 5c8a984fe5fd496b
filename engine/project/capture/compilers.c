/* compilers.c: finds compilers, and asks them what they are. */
#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"

enum { NEWEST_CLANG = 40, OLDEST_CLANG = 9 };

/* What program prints for one option; empty, with the compiler's problem set, if it fails. */
static Text ask(Arena *arena, Compiler *compiler, const char *option) {
    TextVector words = {0};
    WORDS_ADD(arena, &words, compiler->program.bytes, option);
    ProcessResult result;
    Error problem;
    if (words_run(arena, &words, (Text){0}, &result, &problem) && result.status == 0)
        return arena_copy_text(arena, text_trim(result.output));
    compiler->problem = arena_format(arena, "cannot run `%s %s`", compiler->program.bytes, option);
    return TEXT("");
}

/* Asks the program itself, since a name such as cc, c++ or mpicc may stand for any compiler. */
void compiler_identify(Arena *arena, Compiler *compiler) {
    Text answer = ask(arena, compiler, "--version");
    const size_t cuda = text_find(answer, "Cuda compilation tools");
    if (cuda != TEXT_NOT_FOUND) {
        compiler->kind = COMPILER_NVCC;
        answer = text_from(answer, cuda);
    } else {
        compiler->kind = text_contains(answer, "clang") ? COMPILER_CLANG : COMPILER_GCC;
    }
    compiler->version = arena_copy_text(arena, text_slice(answer, 0, text_find(answer, "\n")));
    if (compiler->kind != COMPILER_GCC || compiler->problem.length)
        return;
    /* gcc begins with the name that it was called by. */
    const Text release = text_from(compiler->version, text_find(compiler->version, " "));
    compiler->version = arena_format(arena, "gcc%.*s", TEXT_FORMAT(release));
    compiler->machine = ask(arena, compiler, "-dumpmachine");
}

const char *clang_locate(Arena *arena, const char *named) {
    if (named && strchr(named, '/') && file_exists(named))
        return path_resolve(arena, named).bytes;
    if (named)
        return named;
    for (int version = NEWEST_CLANG; version >= OLDEST_CLANG; version--) {
        const char *program = process_find(arena, arena_format(arena, "clang-%d", version).bytes);
        if (program)
            return program;
    }
    return process_find(arena, "clang");
}

unsigned clang_release(const Compiler *clang) {
    Text rest = text_from(clang->version, text_find(clang->version, "clang version "));
    text_skip(&rest, "clang version ");
    uint64_t release = 0;
    text_to_unsigned(text_slice(rest, 0, text_find(rest, ".")), &release);
    return (unsigned)release;
}

TextVector clang_in_place_of(Arena *arena, const Compiler *clang, const Compiler *compiler) {
    TextVector words = {0};
    words_add(arena, &words, clang->program);
    if (clang != compiler && text_contains(path_base_name(compiler->program), "++"))
        WORDS_ADD(arena, &words, "--driver-mode=g++");
    if (compiler->kind == COMPILER_GCC)
        words_add(arena, &words, arena_format(arena, "--target=%s", compiler->machine.bytes));
    return words;
}
