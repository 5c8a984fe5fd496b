/* json_reader.c: JSON as a Jansson tree. */
#include "engine/base/json_reader.h"

#include <pthread.h>
#include <stdlib.h>

#include "engine/base/files.h"

/* Jansson takes a failed allocation for a syntax error, or drops part of a string and goes on. Its
 * allocator has no context, so this is the only place to learn of the failure. */
static _Thread_local bool allocation_failed;

static void *allocate(size_t size) {
    void *memory = malloc(size);
    allocation_failed |= !memory;
    return memory;
}

static void install_allocator(void) { json_set_alloc_funcs(allocate, free); }

json_t *json_parse_source(const Source *source, Error *error) {
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    json_error_t problem;
    pthread_once(&installed, install_allocator);
    allocation_failed = false;
    json_t *top = json_loadb(source->text.bytes, source->text.length,
                             JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (top && !allocation_failed)
        return top;
    json_decref(top);
    const Location where = {source->path, problem.line, problem.column};
    const enum json_error_code code = json_error_code(&problem);
    if (allocation_failed) {
        error_memory(error);
        file_blame_size(source->path, source->text.length, error);
    } else if (code == json_error_stack_overflow) {
        error_at(error, where, "nested deeper than the limit of %d", JSON_PARSER_MAX_DEPTH);
    } else {
        error_at(error, where, "%s%s", problem.text,
                 code == json_error_numeric_overflow ? "; write it as a string" : "");
    }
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
