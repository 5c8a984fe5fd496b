/* json_reader.c: Jansson allocates from an arena. So it never sees a failed allocation, which its
 * lexer would not survive, and unwinding through it loses nothing. */
#include "engine/base/json_reader.h"

#include <pthread.h>
#include <stdlib.h>

#include "engine/base/files.h"

/* Jansson's allocator takes no context. NULL outside this file, where Jansson uses the heap. */
static _Thread_local Arena *jansson_arena;

static void *allocate(size_t size) {
    return jansson_arena ? arena_allocate(jansson_arena, size) : malloc(size);
}

static void release(void *memory) {
    if (!jansson_arena)
        free(memory);
}

static void install_allocator(void) { json_set_alloc_funcs(allocate, release); }

static Arena *lend_arena(Arena *arena) {
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install_allocator);
    jansson_arena = arena;
    return arena;
}

static void take_arena_back(Arena **lent) {
    (void)lent;
    jansson_arena = NULL;
}

typedef struct {
    Arena *arena;
    const Source *source;
    json_t *top;
} Parse;

static bool refuse(const Source *source, const json_error_t *problem, Error *error) {
    const Location where = {.file = source->path, .line = problem->line, .column = problem->column};
    const enum json_error_code code = json_error_code(problem);
    if (code == json_error_stack_overflow)
        return error_at(error, where, "nested deeper than the limit of %d", JSON_PARSER_MAX_DEPTH);
    if (!text_trim(source->text).length)
        return error_in_file(error, source->path, "the file is empty; expected JSON");
    if (code == json_error_numeric_overflow)
        return error_at(error, where, "%s; write it as a string", problem->text);
    return error_at(error, where, "%s", problem->text);
}

static bool parse_text(void *context, Error *error) {
    Parse *parse = context;
    const Text text = parse->source->text;
    SCOPED(take_arena_back) Arena *lent = lend_arena(parse->arena);
    json_error_t problem;
    parse->top =
        json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (!parse->top)
        return refuse(parse->source, &problem, error);
    return true;
}

json_t *json_parse_source(Arena *arena, const Source *source, Error *error) {
    Parse parse = {.arena = arena, .source = source};
    if (!file_work_on(source->path, source->text.length, parse_text, &parse, error))
        return NULL;
    return parse.top;
}

json_t *json_parse_file(Arena *arena, const char *path, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Source source;
    if (!source_read(&scratch, path, &source, error))
        return NULL;
    return json_parse_source(arena, &source, error);
}

Text json_spell(Arena *arena, const json_t *value) {
    SCOPED(take_arena_back) Arena *lent = lend_arena(arena);
    return text_of(json_dumps(value, JSON_ENCODE_ANY));
}

Text json_copy_text(Arena *arena, const json_t *string) {
    return arena_copy_text(arena, text_of(json_string_value(string)));
}

Text json_member_text(Arena *arena, const json_t *object, const char *key) {
    return json_copy_text(arena, json_object_get(object, key));
}
