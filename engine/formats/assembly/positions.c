/* positions.c: reads source positions, and turns them into a listing's places. */
#include "engine/formats/assembly/positions.h"

#include "engine/formats/assembly/comments.h"

/* Deeper frames count as this deep, which bounds the recursion below. */
enum { DEEPEST_INLINING = 200 };

static const Position *new_position(Assembly *assembly, Position position) {
    Position *made = ARENA_NEW(assembly->arena, Position);
    *made = position;
    made->id = assembly->position_count++;
    return made;
}

/* 0 if the next field is no number. */
static uint32_t take_number(Text *rest) {
    int64_t number;
    if (!parse_integer(take_field(rest), &number))
        return 0;
    return (uint32_t)number;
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
    VECTOR_PUSH(assembly->arena, &assembly->files, file);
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
    if (!position.line)
        return NULL;
    return new_position(assembly, position);
}

/* "file:12", or the file alone. */
static Position split_place(Text text) {
    Position position = {.file = text};
    uint64_t line;
    if (split_file_and_line(text, &position.file, &line))
        position.line = (uint32_t)line;
    return position;
}

/* The position within the `kept` outermost frames: the call of whatever is inlined deeper. */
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
        depth++;
    depth = LESSER(depth, DEEPEST_INLINING);
    if (text_starts_with(content, "└"))
        return outer_frames(current, depth);
    content = text_trim(content);
    const size_t within = text_find(content, " within `");
    if (within == TEXT_NOT_FOUND || !text_starts_with(content, "@ "))
        return current;
    Position position = split_place(text_slice(content, 2, within));
    const Text name = text_from(content, within + strlen(" within `"));
    position.function = field_before(name, "`");
    position.inlined_at = outer_frames(current, depth ? depth - 1 : 0);
    assembly->from_julia = true;
    return new_position(assembly, position);
}

/* What follows "File " in nvdisasm's comment: "a.cu", line 12 */
static const Position *read_file_comment(Assembly *assembly, Text content,
                                         const Position *current) {
    const Text file = without_quotes(take_field(&content));
    int64_t line;
    if (!number_after(content, "line", &line))
        return current;
    const uint32_t count = assembly->files.count;
    if (!count || !text_equal(assembly->files.items[count - 1].name, file))
        VECTOR_PUSH(assembly->arena, &assembly->files, (SourceReference){.name = file});
    return new_position(assembly, (Position){.file = file, .line = (uint32_t)line});
}

const Position *positions_read_comment(Assembly *assembly, Text comment, const Position *current) {
    Text content = comment_content(comment);
    if (text_skip(&content, "Location "))
        return new_position(assembly, split_place(content));
    if (text_skip(&content, "File "))
        return read_file_comment(assembly, content, current);
    return read_frames(assembly, content, current);
}

static Text file_of(const Assembly *assembly, const Position *position) {
    if (position->file.length || !assembly)
        return position->file;
    const uint32_t file = handle_map_get(&assembly->file_numbers, position->file_number);
    if (file == TABLE_NONE)
        return position->file;
    return assembly->files.items[file].name;
}

static uint32_t find_scope(PlaceBuilder *places, const Position *position) {
    Scope scope = {.name = position->function,
                   .file = file_of(places->assembly, position),
                   .line = position->line};
    const uint64_t key = hash_of(scope.name, hash_of(scope.file, position->inlined_at != NULL));
    uint32_t index = handle_map_get(&places->scopes, key);
    if (index != TABLE_NONE)
        return index;
    /* The first scope is the listing's own, and a .loc names no function. */
    if (!places->scopes.count && !scope.name.length)
        scope.name = places->own_name;
    index = listing_add_scope(places->builder, scope);
    handle_map_set(places->arena, &places->scopes, key, index);
    return index;
}

uint32_t place_builder_add(PlaceBuilder *places, const Position *position) {
    if (!position)
        return NO_PLACE;
    uint32_t index = handle_map_get(&places->places, position->id);
    if (index != TABLE_NONE)
        return index;
    const uint32_t caller = place_builder_add(places, position->inlined_at);
    const Place place = {.scope = find_scope(places, position),
                         .line = position->line,
                         .column = position->column,
                         .inlined_at = caller};
    index = listing_add_place(places->builder, place);
    handle_map_set(places->arena, &places->places, position->id, index);
    return index;
}
