/* positions.c: reads source positions, and turns them into a listing's places. */
#include "engine/formats/assembly/positions.h"

#include "engine/formats/assembly/comments.h"

/* Deeper frames count as this deep, which bounds the recursion below. */
enum { DEEPEST_INLINING = 200 };

static const Position *new_position(Assembly *assembly, Position position) {
    Position *made = ARENA_NEW(assembly->arena, Position);
    if (made) {
        *made = position;
        made->id = assembly->position_count++;
    }
    return made;
}

static uint32_t take_number(Text *rest) {
    int64_t number;
    return parse_integer(take_field(rest), &number) ? (uint32_t)number : 0;
}

/* .file "name", .file 1 "name", or .file 1 "folder" "name" md5 0x... */
void positions_read_file(Assembly *assembly, Text operands) {
    if (!operands.length || !byte_is_digit(operands.bytes[0])) {
        assembly->source_name = without_quotes(take_field(&operands));
        return;
    }
    const uint32_t number = take_number(&operands);
    SourceReference file = {.name = without_quotes(take_field(&operands))};
    if (text_starts_with(operands, "\"")) {
        file.folder = file.name;
        file.name = without_quotes(take_field(&operands));
    } else if (assembly->files.count) {
        file.folder = assembly->files.items[0].folder;
    }
    if (text_is(take_field(&operands), "md5") && text_skip(&operands, "0x"))
        file.checksum = take_field(&operands);
    handle_map_set(assembly->arena, &assembly->file_numbers, number, assembly->files.count);
    (void)VECTOR_PUSH(assembly->arena, &assembly->files, file);
}

static Position take_position(Text *rest) {
    Position position = {.file_number = take_number(rest)};
    position.line = take_number(rest);
    position.column = take_number(rest);
    return position;
}

/* .loc 1 12 3, which PTX may follow with "inlined_at 1 40 5". */
const Position *positions_read_loc(Assembly *assembly, Text operands) {
    Position position = take_position(&operands);
    const size_t inlined = text_find(operands, "inlined_at");
    if (inlined != TEXT_NOT_FOUND) {
        operands = text_from(operands, inlined + strlen("inlined_at"));
        position.inlined_at = new_position(assembly, take_position(&operands));
    }
    return position.line ? new_position(assembly, position) : NULL;
}

/* "file:12", or the file alone. */
static Position split_place(Text text) {
    const size_t colon = text_find_last(text, ':');
    uint64_t line;
    if (colon == TEXT_NOT_FOUND || !text_to_unsigned(text_from(text, colon + 1), &line))
        return (Position){.file = text};
    return (Position){.file = text_slice(text, 0, colon), .line = (uint32_t)line};
}

static const Position *outer_frames(const Position *position, unsigned kept) {
    unsigned depth = 0;
    for (const Position *frame = position; frame; frame = frame->inlined_at)
        depth++;
    for (; depth > kept; depth--)
        position = position->inlined_at;
    return position;
}

/* Julia draws the inlined frames: "││┌ @ int.jl:87 within `+`" enters one, "│└" leaves it. */
static const Position *read_frames(Assembly *assembly, Text content, const Position *current) {
    unsigned depth = 0;
    while (text_skip(&content, "│") || text_skip(&content, "┌"))
        depth += depth < DEEPEST_INLINING;
    if (text_starts_with(content, "└"))
        return outer_frames(current, depth);
    content = text_trim(content);
    const size_t within = text_find(content, " within `");
    if (within == TEXT_NOT_FOUND || !text_starts_with(content, "@ "))
        return current;
    Position position = split_place(text_slice(content, 2, within));
    const Text name = text_from(content, within + strlen(" within `"));
    position.function = text_slice(name, 0, text_find(name, "`"));
    position.inlined_at = outer_frames(current, depth ? depth - 1 : 0);
    assembly->from_julia = true;
    return new_position(assembly, position);
}

const Position *positions_read_comment(Assembly *assembly, Text comment, const Position *current) {
    Text content = comment_content(comment);
    int64_t line;
    if (text_skip(&content, "Location "))
        return new_position(assembly, split_place(content));
    if (!text_skip(&content, "File "))
        return read_frames(assembly, content, current);
    const Text file = without_quotes(take_field(&content));
    if (!number_after(content, "line", &line))
        return current;
    if (!assembly->files.count ||
        !text_equal(assembly->files.items[assembly->files.count - 1].name, file))
        (void)VECTOR_PUSH(assembly->arena, &assembly->files, (SourceReference){.name = file});
    return new_position(assembly, (Position){.file = file, .line = (uint32_t)line});
}

static uint32_t find_scope(Placer *placer, const Position *position) {
    const Assembly *assembly = placer->assembly;
    Scope scope = {position->function, position->file, position->line};
    const uint32_t file =
        assembly ? handle_map_get(&assembly->file_numbers, position->file_number) : TABLE_NONE;
    if (!scope.file.length && file != TABLE_NONE)
        scope.file = assembly->files.items[file].name;
    const uint64_t key = hash_of(scope.name, hash_of(scope.file, position->inlined_at != NULL));
    uint32_t index = handle_map_get(&placer->scopes, key);
    if (index != TABLE_NONE)
        return index;
    if (!placer->scopes.count && !scope.name.length)
        scope.name = placer->own_name;
    index = listing_add_scope(placer->builder, scope);
    handle_map_set(placer->arena, &placer->scopes, key, index);
    return index;
}

uint32_t placer_place(Placer *placer, const Position *position) {
    if (!position)
        return NO_PLACE;
    uint32_t index = handle_map_get(&placer->places, position->id);
    if (index != TABLE_NONE)
        return index;
    const uint32_t caller = placer_place(placer, position->inlined_at);
    const Place place = {find_scope(placer, position), position->line, position->column, caller};
    index = listing_add_place(placer->builder, place);
    handle_map_set(placer->arena, &placer->places, position->id, index);
    return index;
}
