/* json_reader.c: JSON as a Jansson tree. */
#include "engine/base/json_reader.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

#include "engine/base/files.h"

/* Jansson's lexer goes on after a failed allocation, and then reads beyond its buffer or aborts.
 * So it never sees one: the allocator jumps out of the parse, and frees all that it gave. */
typedef struct {
    jmp_buf escape;
    Buffer given, returned; /* addresses; nothing is freed until the parse ends */
} Parse;

/* Jansson's allocator takes no context. */
static _Thread_local Parse *under_way;

static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!under_way)
        return memory;
    buffer_add(&under_way->given, &memory, sizeof memory);
    if (memory && !under_way->given.failed)
        return memory;
    free(memory);
    longjmp(under_way->escape, 1);
}

static void release(void *memory) {
    if (!under_way) {
        free(memory);
        return;
    }
    buffer_add(&under_way->returned, &memory, sizeof memory);
    if (under_way->returned.failed)
        longjmp(under_way->escape, 1);
}

static void install_allocator(void) { json_set_alloc_funcs(allocate, release); }

/* False if memory ran out. */
static bool load(Parse *parse, Text text, json_t **top, json_error_t *problem) {
    if (setjmp(parse->escape))
        return false;
    *top = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, problem);
    return true;
}

static bool load_and_free(Text text, json_t **top, json_error_t *problem) {
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install_allocator);
    Parse parse = {0};
    under_way = &parse;
    const bool ended = load(&parse, text, top, problem);
    under_way = NULL;
    const Buffer *unused = ended ? &parse.returned : &parse.given;
    for (size_t i = 0; i < unused->length / sizeof(void *); i++)
        free(((void **)unused->bytes)[i]);
    buffer_release(&parse.given);
    buffer_release(&parse.returned);
    return ended;
}

json_t *json_parse_source(const Source *source, Error *error) {
    json_t *top;
    json_error_t problem;
    if (!load_and_free(source->text, &top, &problem)) {
        error_memory(error);
        file_blame_size(source->path, source->text.length, error);
        return NULL;
    }
    if (top)
        return top;
    const Location where = {source->path, problem.line, problem.column};
    const enum json_error_code code = json_error_code(&problem);
    if (code == json_error_stack_overflow)
        error_at(error, where, "nested deeper than the limit of %d", JSON_PARSER_MAX_DEPTH);
    else if (!text_trim(source->text).length)
        error_at(error, (Location){source->path}, "the file is empty; expected JSON");
    else
        error_at(error, where, "%s%s", problem.text,
                 code == json_error_numeric_overflow ? "; write it as a string" : "");
    return NULL;
}

json_t *json_parse_file(const char *path, Error *error) {
    Arena arena = {0};
    Source source;
    json_t *top =
        source_read(&arena, path, &source, error) ? json_parse_source(&source, error) : NULL;
    arena_release(&arena);
    return top;
}

Text json_copy_text(Arena *arena, const json_t *string) {
    return arena_copy_text(arena, text_of(json_string_value(string)));
}

Text json_member_text(Arena *arena, const json_t *object, const char *key) {
    return json_copy_text(arena, json_object_get(object, key));
}
