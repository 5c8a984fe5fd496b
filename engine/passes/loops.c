/* loops.c: LLVM numbers unnamed blocks and values in order. So counting along the old function
 * tells which of its blocks each dumped one is, and what the other blocks' numbers have become. */
#include "engine/passes/loops.h"

#include "engine/base/digest.h"
#include "engine/base/table.h"
#include "engine/passes/lines.h"

typedef struct TextBlock {
    Text label;        /* without its colon; empty for an unnamed entry block */
    Text whole, lines; /* with and without the label */
    const struct TextBlock *replacement;
} TextBlock;

typedef VECTOR(TextBlock) TextBlocks;

static TextBlocks split_blocks(Arena *arena, Text text) {
    TextBlocks blocks = {0};
    for (Text rest = text, line; text_split(&rest, '\n', &line) && !text_is(line, "}");) {
        const bool is_label = !text_starts_with(line, " ") && text_ends_with(line, ":");
        const Text whole_line = {
            line.bytes, LESSER(line.length + 1, (size_t)(text.bytes + text.length - line.bytes))};
        if (is_label || !blocks.count)
            VECTOR_PUSH(arena, &blocks,
                        (TextBlock){.label = text_slice(line, 0, is_label ? line.length - 1 : 0),
                                    .whole = {line.bytes, 0},
                                    .lines = {line.bytes + (is_label ? whole_line.length : 0), 0}});
        TextBlock *block = &blocks.items[blocks.count - 1];
        block->whole.length += whole_line.length;
        block->lines.length += is_label ? 0 : whole_line.length;
    }
    return blocks;
}

bool loop_is_in_function(Text function, Text blocks) {
    SCOPED(arena_release) Arena arena = {0};
    const TextBlocks dumped = split_blocks(&arena, blocks);
    for (uint32_t i = 0; i < dumped.count; i++)
        if (!memmem(function.bytes, function.length, dumped.items[i].whole.bytes,
                    dumped.items[i].whole.length))
            return false;
    return true;
}

typedef struct {
    Arena *arena;
    uint32_t next;        /* the number that the next unnamed block or value gets */
    HandleVector numbers; /* by old number: the new one, or TABLE_NONE if the value is gone */
    Interner lost_names;  /* of named values that are gone */
} Renumbering;

/* The name of the value that a line defines, with its sigil; or empty. */
static Text defined_value(Text line) {
    return text_starts_with(line, "  %") ? line_next_name(&line, '%', NULL) : (Text){0};
}

static bool number_of(Text name, uint32_t *number) {
    uint64_t found;
    if (name.length < 2 || !byte_is_digit(name.bytes[1]) ||
        !text_to_unsigned(text_from(name, 1), &found) || found >= TABLE_NONE)
        return false;
    *number = (uint32_t)found;
    return true;
}

/* Equal for two lines that differ only in the values that they name. */
static uint64_t shape_of(Text line) {
    uint64_t shape = 0;
    if (text_contains(line, " = phi ")) /* its inputs may change, and it is still the same value */
        line = text_slice(line, 0, text_find(line, " [ "));
    for (Text before; line.length;) {
        line_next_name(&line, '%', &before);
        shape = hash_of(before, shape);
    }
    return shape;
}

/* The unnamed values of a block that have one shape, in order. */
typedef struct {
    HandleVector sides[2];
    uint32_t taken;
} Likes;

/* A value of the old block is the one at its place among those of its shape, if no such came or
 * went. False if the new block's numbers do not follow on. */
static bool renumber_replaced(Renumbering *state, const TextBlock *old) {
    const Text texts[2] = {old->lines, old->replacement->lines};
    VECTOR(Likes) likes = {0};
    HandleMap by_shape = {0};
    HandleVector order = {0};
    Interner names = {0};
    for (int side = 1; side >= 0; side--) {
        for (Text rest = texts[side], line; text_split(&rest, '\n', &line);) {
            const Text name = defined_value(line);
            uint32_t number;
            if (!number_of(name, &number)) {
                if (name.length && (side == 1 || interner_find(&names, name) == TABLE_NONE))
                    interner_add(state->arena, side == 1 ? &names : &state->lost_names, name);
                continue;
            }
            if (side == 1 && number != state->next++)
                return false;
            const uint64_t shape = shape_of(line);
            if (handle_map_get(&by_shape, shape) == TABLE_NONE) {
                handle_map_set(state->arena, &by_shape, shape, likes.count);
                VECTOR_PUSH(state->arena, &likes, (Likes){0});
            }
            VECTOR_PUSH(state->arena, &likes.items[handle_map_get(&by_shape, shape)].sides[side],
                        number);
            if (side == 0)
                VECTOR_PUSH(state->arena, &order, handle_map_get(&by_shape, shape));
        }
    }
    for (uint32_t i = 0; i < order.count; i++) {
        Likes *like = &likes.items[order.items[i]];
        const bool is_known = like->sides[0].count == like->sides[1].count;
        VECTOR_PUSH(state->arena, &state->numbers,
                    is_known ? like->sides[1].items[like->taken++] : TABLE_NONE);
    }
    return true;
}

static void renumber_kept(Renumbering *state, Text lines) {
    uint32_t number;
    for (Text line; text_split(&lines, '\n', &line);)
        if (number_of(defined_value(line), &number))
            VECTOR_PUSH(state->arena, &state->numbers, state->next++);
}

/* False if the text names a value that is gone. */
static bool add_renumbered(const Renumbering *state, Text text, Buffer *out) {
    for (Text before; text.length;) {
        const Text name = line_next_name(&text, '%', &before);
        uint32_t number;
        buffer_add_text(out, before);
        if (!number_of(name, &number)) {
            if (state->lost_names.texts.count &&
                interner_find(&state->lost_names, name) != TABLE_NONE)
                return false;
            buffer_add_text(out, name);
            continue;
        }
        if (number >= state->numbers.count || state->numbers.items[number] == TABLE_NONE)
            return false;
        buffer_add_byte(out, '%');
        buffer_add_unsigned(out, state->numbers.items[number]);
    }
    return true;
}

/* A hash of the blocks that it may go to, in any order. state is NULL to take them as they are. */
static uint64_t hash_successors(const Renumbering *state, Text lines) {
    uint64_t sum = 0;
    for (Text before; lines.length;) {
        const Text name = line_next_name(&lines, '%', &before);
        SCOPED(buffer_release) Buffer label = {0};
        if (!text_ends_with(before, "label "))
            continue;
        if (state)
            add_renumbered(state, name, &label);
        sum += hash_of(state ? buffer_text(&label) : name, 0);
    }
    return sum;
}

static bool is_unnamed(const TextBlock *block) {
    return !block->label.length || byte_is_digit(block->label.bytes[0]);
}

/* Gives each old block its replacement, if it has one, and its new label. */
static bool match_blocks(Renumbering *state, TextBlocks *old, const TextBlocks *dumped) {
    Interner labels = {0};
    uint32_t matched = 0;
    HandleVector firsts = {0}; /* an exit block is shown once for each edge to it */
    for (uint32_t i = 0; i < dumped->count; i++)
        if (interner_add(state->arena, &labels, dumped->items[i].label) == firsts.count)
            VECTOR_PUSH(state->arena, &firsts, i);
    for (TextBlock *block = old->items; block < old->items + old->count; block++) {
        if (is_unnamed(block)) {
            if (block->label.length)
                block->label = arena_format(state->arena, "%u", state->next);
            VECTOR_PUSH(state->arena, &state->numbers, state->next++);
        }
        const uint32_t index = interner_find(&labels, block->label);
        if (index == TABLE_NONE) {
            renumber_kept(state, block->lines);
            continue;
        }
        block->replacement = &dumped->items[firsts.items[index]];
        matched++;
        if (!renumber_replaced(state, block))
            return false;
    }
    return matched == firsts.count;
}

bool loop_complete(Text function, Text blocks, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    Renumbering state = {.arena = &arena};
    Text header = {0};
    text_split(&function, '\n', &header);
    uint32_t number;
    for (Text rest = header; rest.length;)
        if (number_of(line_next_name(&rest, '%', NULL), &number))
            VECTOR_PUSH(&arena, &state.numbers, state.next++);
    TextBlocks old = split_blocks(&arena, function);
    const TextBlocks dumped = split_blocks(&arena, blocks);
    if (!match_blocks(&state, &old, &dumped))
        return false;
    buffer_format(out, "%.*s\n", TEXT_FORMAT(header));
    for (const TextBlock *block = old.items; block < old.items + old.count; block++) {
        const TextBlock *new = block->replacement;
        if (new &&hash_successors(&state, block->lines) != hash_successors(NULL, new->lines))
            return false;
        if (block->label.length)
            buffer_format(out, "%.*s:\n", TEXT_FORMAT(block->label));
        if (new)
            buffer_add_text(out, new->lines);
        else if (!add_renumbered(&state, block->lines, out))
            return false;
    }
    buffer_add_string(out, "}\n");
    return true;
}
