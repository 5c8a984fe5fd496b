/* places.c: where in the source each statement comes from. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"

enum { DEEPEST_INLINING = 1024 };

static const LlvmScope *find_scope(LlvmUnit *unit, uint32_t node) {
    uint32_t index = handle_map_get(&unit->scope_indices, node);
    if (index != TABLE_NONE)
        return &unit->scopes.items[index];
    LlvmScope scope;
    if (!llvm_read_scope(unit->module, node, &scope))
        return NULL;
    scope.name = llvm_unescape(unit->arena, scope.name);
    scope.file = llvm_unescape(unit->arena, scope.file);
    index = unit->scopes.count;
    VECTOR_PUSH(unit->arena, &unit->scopes, scope);
    handle_map_set(unit->arena, &unit->scope_indices, node, index);
    return &unit->scopes.items[index];
}

static uint32_t list_scope(Lister *lister, uint32_t node) {
    const LlvmScope *scope = find_scope(lister->unit, node);
    if (!scope)
        return TABLE_NONE;
    /* A block that a function includes from another file is a scope of its own. */
    const uint64_t key = hash_of(scope->file, scope->subprogram);
    uint32_t index = handle_map_get(&lister->scopes, key);
    if (index == TABLE_NONE) {
        index = listing_add_scope(
            lister->builder,
            (Scope){.name = scope->name, .file = scope->file, .line = scope->line});
        handle_map_set(lister->arena, &lister->scopes, key, index);
    }
    return index;
}

static uint32_t list_place(Lister *lister, uint32_t node, unsigned depth) {
    if (lister->skips_places || node == LLVM_NONE)
        return NO_PLACE;
    uint32_t place = handle_map_get(&lister->places, node);
    if (place != TABLE_NONE)
        return place;
    LlvmLocation location;
    if (depth > DEEPEST_INLINING || !llvm_read_location(lister->module, node, &location))
        return NO_PLACE;
    const uint32_t inlined_at = list_place(lister, location.inlined_at, depth + 1);
    const uint32_t scope = list_scope(lister, location.scope);
    if (scope == TABLE_NONE)
        return NO_PLACE;
    place = listing_add_place(lister->builder, (Place){.scope = scope,
                                                       .line = location.line,
                                                       .column = location.column,
                                                       .inlined_at = inlined_at});
    handle_map_set(lister->arena, &lister->places, node, place);
    return place;
}

/* Julia's ";  @ file:line within `f`": the last one in text that is not of an inlined call. */
static bool read_julia_comment(Text text, Scope *scope) {
    bool found = false;
    for (Text line; text_split(&text, '\n', &line);) {
        if (!text_skip(&line, ";  @ "))
            continue;
        const Text position = field_before(line, " within `");
        Text file;
        uint64_t number;
        if (!split_file_and_line(position, &file, &number) || number > INT32_MAX)
            continue;
        const Text name = text_from(line, position.length + strlen(" within `"));
        *scope = (Scope){.name = field_before(name, "`"), .file = file, .line = (uint32_t)number};
        found = true;
    }
    return found;
}

void list_own_scope(Lister *lister) {
    const uint32_t own = list_scope(lister, lister->function->subprogram);
    if (own != TABLE_NONE || !lister->unit->julia)
        return;
    /* Without debug info, Julia gives the position in a comment on the line above. */
    const Text before = text_slice(lister->module->source.text, 0, lister->own->span.start);
    const size_t newline = text_find_last(text_slice(before, 0, before.length - 1), '\n');
    Scope scope;
    if (read_julia_comment(text_from(before, newline + 1), &scope)) {
        listing_add_scope(lister->builder, scope);
        lister->comment_place =
            listing_add_place(lister->builder, (Place){.line = scope.line, .inlined_at = NO_PLACE});
        lister->comment_file = scope.file;
    }
}

uint32_t list_statement_place(Lister *lister, StatementId statement) {
    const LlvmInstruction *instruction = &lister->function->instructions[statement];
    if (!lister->comment_file.length)
        return list_place(lister, instruction->location, 0);
    const LlvmSpan gap = {statement ? instruction[-1].span.end : lister->function->body.start,
                          instruction->span.start};
    Scope scope;
    if (read_julia_comment(llvm_text(lister->module, gap), &scope) &&
        text_equal(scope.file, lister->comment_file))
        lister->comment_place =
            listing_add_place(lister->builder, (Place){.line = scope.line, .inlined_at = NO_PLACE});
    return lister->comment_place;
}

/* The text of the latch's !llvm.loop node; empty if it has none. */
static Text loop_node(const Lister *lister, const LlvmInstruction *latch) {
    const LlvmSpan attachments = {latch->attachments_start, latch->span.end};
    if (!text_contains(llvm_text(lister->module, attachments), "!llvm.loop"))
        return (Text){0};
    return llvm_metadata_node(lister->module,
                              llvm_find_attachment(lister->module, attachments, "llvm.loop"));
}

uint32_t latch_traits(const Lister *lister, const LlvmInstruction *latch) {
    const Text node = loop_node(lister, latch);
    size_t position = 0;
    uint32_t traits = 0;
    for (Text item; llvm_metadata_next(node, &position, &item);) {
        const Text property = llvm_metadata_node(lister->module, llvm_metadata_number(item));
        if (text_contains(property, "\"llvm.loop.isvectorized\""))
            traits |= TRAIT_VECTORIZER_MARK;
        if (text_contains(property, "\"llvm.loop.unroll.runtime.disable\"") ||
            text_contains(property, "\"llvm.loop.unroll.disable\""))
            traits |= TRAIT_STAYS_ROLLED;
    }
    return traits;
}

uint32_t list_loop_place(Lister *lister, const LlvmInstruction *latch) {
    const Text node = loop_node(lister, latch);
    size_t position = 0;
    uint32_t place = NO_PLACE;
    for (Text item; place == NO_PLACE && llvm_metadata_next(node, &position, &item);)
        place = list_place(lister, llvm_metadata_number(item), 0);
    return place;
}
