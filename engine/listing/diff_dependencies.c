/* diff_dependencies.c: types, constants and declarations are listed in the order of their first
 * use. One that is merely used earlier than before must not show as removed and added. */
#include "engine/base/table.h"
#include "engine/listing/diff_alignment.h"

/* The lines of one type, constant or declaration. */
typedef struct {
    uint32_t first_line, line_count;
    uint64_t shape;
    uint32_t next_alike; /* the next of that shape, plus 1; or 0 */
    uint32_t place;      /* among those of the after side */
} Definition;

typedef VECTOR(Definition) DefinitionList;

static bool starts_definition(const Listing *listing, uint32_t line) {
    if (!listing->lines[line].indent)
        return true;
    return listing->lines[line].token_count && line_tokens(listing, line)[0].defines;
}

/* Those that end the listing. */
static DefinitionList find_definitions(Arena *arena, const AlignedSide *side) {
    const Listing *listing = side->listing;
    uint32_t line = listing->line_count;
    while (line && listing->lines[line - 1].kind == LINE_DEPENDENCY)
        line--;
    DefinitionList found = {0};
    for (; line < listing->line_count; line++) {
        if (!found.count || starts_definition(listing, line))
            VECTOR_PUSH(arena, &found, (Definition){.first_line = line});
        Definition *last = &found.items[found.count - 1];
        last->line_count++;
        last->shape = key_mix(last->shape, side->shapes[line]);
    }
    return found;
}

static int compare_places(const void *left, const void *right) {
    const Definition *first = left, *second = right;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return first->first_line < second->first_line ? -1 : 1;
}

/* One that the after side lacks stays behind its predecessor. */
static void find_places(Arena *arena, DefinitionList *before, DefinitionList *after) {
    HandleMap first_alike = {0}; /* from a shape to its first unclaimed definition, plus 1 */
    for (uint32_t i = after->count; i-- > 0;) {
        const uint32_t known = handle_map_get(&first_alike, after->items[i].shape);
        after->items[i].next_alike = known == TABLE_NONE ? 0 : known;
        handle_map_set(arena, &first_alike, after->items[i].shape, i + 1);
    }
    uint32_t place = 0;
    for (uint32_t i = 0; i < before->count; i++) {
        const uint32_t alike = handle_map_get(&first_alike, before->items[i].shape);
        if (alike && alike != TABLE_NONE) {
            place = alike;
            handle_map_set(arena, &first_alike, before->items[i].shape,
                           after->items[alike - 1].next_alike);
        }
        before->items[i].place = place;
    }
}

void alignment_order_dependencies(Alignment *alignment) {
    DefinitionList before = find_definitions(alignment->arena, &alignment->before);
    DefinitionList after = find_definitions(alignment->arena, &alignment->after);
    if (!before.count ||
        alignment->before.listing->lines[before.items[0].first_line].block != NO_BLOCK)
        return;
    uint32_t *order = alignment->order + before.items[0].first_line;
    /* Without blocks they are part of the header, whose lines pair in their order. */
    if (!alignment->before.listing->block_count || !alignment->after.listing->block_count)
        return;
    find_places(alignment->arena, &before, &after);
    VECTOR_SORT(&before, compare_places);
    for (uint32_t i = 0; i < before.count; i++)
        for (uint32_t line = 0; line < before.items[i].line_count; line++)
            *order++ = before.items[i].first_line + line;
}
