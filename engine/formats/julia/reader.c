/* reader.c: the reader of .jlir files: names each function and joins its blocks. */
#include "engine/base/files.h"
#include "engine/formats/common/lexeme.h"
#include "engine/formats/julia/code.h"
#include "engine/listing/names.h"

static int recognize(Text text) {
    enum { GLANCE = 4096 };
    Text rest = text_slice(text, 0, GLANCE), line;
    while (text_split(&rest, '\n', &line))
        if (text_is(text_trim(line), "CodeInfo(") || text_starts_with(line, "MethodInstance for "))
            return 2;
    return text_contains(text_slice(text, 0, GLANCE), "1 ─");
}

static bool link_block(const Unit *unit, JuliaFunction *function, BlockId id, Error *error) {
    JuliaBlock *block = &function->blocks.items[id];
    const JuliaStatement *last = &function->statements.items[julia_block_end(function, id) - 1];
    const BlockId target = julia_block_named(function, last, last->target);
    const bool falls = last->kind != JULIA_GOTO && last->kind < JULIA_RETURN;
    /* An `enter` that only opens a scope has no handler. */
    if (last->target != NO_TOKEN && target == NO_BLOCK &&
        !(last->kind == JULIA_ENTER && julia_token_is(&last->tokens, last->target, "#0")))
        return error_at(error, (Location){unit->source.path, last->raw_line},
                        "this jumps to a block that the function lacks");
    if (target != NO_BLOCK && !(last->kind == JULIA_GOTO_IF_NOT && target == id + 1))
        block->successors[block->successor_count++] = target;
    if (falls && id + 1 < function->blocks.count)
        block->successors[block->successor_count++] = id + 1;
    return true;
}

/* The text does not say so, but only optimized code has SSA nodes, and only the rest has slots
 * and loads of constant functions. */
static bool looks_optimized(const JuliaFunction *function) {
    bool optimized = false;
    if (function->warntype || function->slots.texts.count || !function->returned.text.length)
        return false;
    for (StatementId i = 0; i < function->statements.count; i++) {
        const JuliaStatement *statement = &function->statements.items[i];
        if (statement->kind >= JULIA_INVOKE && statement->kind <= JULIA_CATCH_PHI)
            return true;
        if (text_starts_with(julia_statement_type(statement), "Core.Const(") &&
            !text_contains(statement->text, "$(Expr("))
            return false;
        optimized |= statement->labelled_dynamic || julia_calls_primitive(function, statement);
    }
    return optimized;
}

/* Only a concrete type has instances, and `%new(T, ...)` makes one of T. */
static bool learn_type(Arena *arena, JuliaFile *file, const JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    const uint32_t made = statement->body + 2;
    const Text type = julia_statement_type(statement);
    if (!julia_token_is(tokens, statement->body, "%new") || made >= tokens->count || !type.length ||
        !(text_contains(tokens->items[made].text, ".") || julia_token_is(tokens, made + 1, "{")))
        return true;
    return interner_add(arena, &file->concrete, type) != TABLE_NONE;
}

static bool parse_function(Arena *arena, Unit *unit, JuliaFunction *function, Error *error) {
    for (StatementId i = 0; i < function->statements.count; i++) {
        JuliaStatement *statement = &function->statements.items[i];
        if (!julia_parse_statement(arena, statement) ||
            !learn_type(arena, unit->state, statement) ||
            (statement->slot != NO_TOKEN &&
             interner_add(arena, &function->slots, statement->tokens.items[statement->slot].text) ==
                 TABLE_NONE))
            return error_memory(error);
        if (julia_token_is(&statement->tokens, 1, "=") &&
            statement->tokens.items[0].kind == JULIA_TOKEN_VALUE &&
            julia_value_named(function, statement->tokens.items) != i)
            return error_at(error, (Location){unit->source.path, statement->raw_line},
                            "this is statement %u of its function, but is numbered %.*s: a line "
                            "is missing or was added",
                            i + 1, TEXT_FORMAT(statement->tokens.items[0].text));
    }
    for (BlockId block = 0; block < function->blocks.count; block++)
        if (!link_block(unit, function, block, error))
            return false;
    return true;
}

static Text without_extension(Text name) {
    const size_t length = path_extension(name).length;
    return text_slice(name, 0, name.length - length - (length > 0));
}

/* That of the function's machine code too, so that all its stages belong together. */
static Text key_of(Arena *arena, Text name) {
    SCOPED(buffer_release) Buffer symbol = {0};
    buffer_add_string(&symbol, "julia_");
    for (Text rest = julia_with_counters(arena, name, TEXT("")); rest.length;) {
        if (text_skip(&rest, "var\"") || text_skip(&rest, "\""))
            continue;
        buffer_add_byte(&symbol, rest.bytes[0]);
        rest = text_from(rest, 1);
    }
    buffer_add_string(&symbol, "_0");
    const Text made = buffer_finish(&symbol, arena);
    arena->failed |= !made.bytes;
    return name_key(arena, made);
}

/* `repeats` counts, for each item, the later ones that wanted its name. */
static bool name_item(Arena *arena, JuliaFile *file, Text module, uint32_t *repeats,
                      UnitItem *item) {
    const Text given = file->functions.items[file->symbols.texts.count].name;
    const Text name = given.length ? given : module;
    const uint32_t first = interner_find(&file->symbols, name);
    /* Nameless functions share a key, so that they pair whatever their files are called. */
    *item = (UnitItem){ITEM_FUNCTION, name, .internal = !given.length,
                       .key = given.length ? key_of(arena, name) : TEXT("CodeInfo")};
    while (!arena->failed && interner_find(&file->symbols, item->symbol) != TABLE_NONE)
        item->symbol = arena_format(arena, "%.*s (%u)", TEXT_FORMAT(name), ++repeats[first] + 1);
    return !arena->failed && interner_add(arena, &file->symbols, item->symbol) != TABLE_NONE;
}

static bool read_unit(Arena *arena, Unit *unit, Error *error) {
    JuliaFile *file = unit->state = ARENA_NEW(arena, JuliaFile);
    if (!file)
        return error_memory(error);
    if (!julia_read_frames(arena, unit, file, error))
        return false;
    const Text stem =
        without_extension(path_base_name(path_without_gzip(text_of(unit->source.path))));
    const Text label = path_extension(stem);
    const bool labelled = word_in(label, "lowered typed optimized");
    uint32_t *repeats = ARENA_ARRAY(arena, uint32_t, file->functions.count);
    unit->items = ARENA_ARRAY(arena, UnitItem, file->functions.count);
    if (!repeats || !unit->items)
        return error_memory(error);
    for (; unit->item_count < file->functions.count; unit->item_count++) {
        JuliaFunction *function = &file->functions.items[unit->item_count];
        UnitItem *item = &unit->items[unit->item_count];
        if (!parse_function(arena, unit, function, error))
            return false;
        if (!name_item(arena, file, labelled ? without_extension(stem) : stem, repeats, item))
            return error_memory(error);
        function->optimized = labelled ? text_is(label, "optimized") : looks_optimized(function);
        if (function->scopes.count)
            function->scopes.items[0].name = item->symbol;
    }
    return true;
}

static bool list_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                         Error *error) {
    const JuliaFile *file = unit->state;
    Interner names = {0};
    for (uint32_t item = 0; item < file->functions.count; item++) {
        const JuliaFunction *function = &file->functions.items[item];
        for (uint32_t i = 0; i < function->scopes.count; i++)
            if (function->scopes.items[i].file.length)
                interner_add(arena, &names, function->scopes.items[i].file);
    }
    *count = names.texts.count;
    *sources = ARENA_ARRAY(arena, SourceReference, *count);
    for (uint32_t i = 0; *sources && i < *count; i++)
        (*sources)[i].name = names.texts.items[i];
    return !arena->failed || error_memory(error);
}

const FormatReader julia_reader = {.format = &julia_format,
                                   .recognize = recognize,
                                   .read = read_unit,
                                   .list = julia_list,
                                   .sources = list_sources,
                                   .analyses = &julia_analyses};
