/* reader.c: the reader of .jlir files: names each function and joins its blocks. */
#include "engine/base/files.h"
#include "engine/formats/common/lexeme.h"
#include "engine/formats/julia/code.h"
#include "engine/listing/names.h"

static int recognize(Text text) {
    enum { BYTES_LOOKED_AT = 4096 };
    const Text start = text_slice(text, 0, BYTES_LOOKED_AT);
    for (Text rest = start, line; text_split(&rest, '\n', &line);)
        if (text_is(text_trim(line), "CodeInfo(") || text_starts_with(line, "MethodInstance for "))
            return RECOGNIZED_CERTAINLY;
    return text_contains(start, "1 ─") ? RECOGNIZED_PERHAPS : RECOGNIZED_NO;
}

static bool needs_target(const JuliaStatement *statement) {
    /* An `enter` that only opens a scope has no handler. */
    if (statement->kind == JULIA_ENTER &&
        julia_token_is(&statement->tokens, statement->target, "#0"))
        return false;
    return statement->target != NO_TOKEN;
}

static bool link_block(const Unit *unit, JuliaFunction *function, BlockId id, Error *error) {
    JuliaBlock *block = &function->blocks.items[id];
    const JuliaStatement *last = &function->statements.items[julia_block_end(function, id) - 1];
    const BlockId target = julia_block_named(function, last, last->target);
    if (target == NO_BLOCK && needs_target(last))
        return error_at(error, unit_line(unit, last->raw_line),
                        "this jumps to a block that the function lacks");
    /* A branch to the very next block is one edge, not two. */
    const bool repeats_edge = last->kind == JULIA_GOTO_IF_NOT && target == id + 1;
    if (target != NO_BLOCK && !repeats_edge)
        block->successors[block->successor_count++] = target;
    if (julia_falls_through(last->kind) && id + 1 < function->blocks.count)
        block->successors[block->successor_count++] = id + 1;
    return true;
}

static bool loads_constant(const JuliaStatement *statement) {
    return text_starts_with(julia_statement_type(statement), "Core.Const(") &&
           !text_contains(statement->text, "$(Expr(");
}

/* The text does not say whether it is optimized. But only optimized code has SSA nodes, and only
 * unoptimized code has slots and loads of constant functions. */
static bool looks_optimized(const JuliaFunction *function) {
    if (function->warntype || function->slots.texts.count || !function->returned.text.length)
        return false;
    bool optimized = false;
    for (StatementId i = 0; i < function->statements.count; i++) {
        const JuliaStatement *statement = &function->statements.items[i];
        if (julia_is_optimized_only(statement->kind))
            return true;
        if (loads_constant(statement))
            return false;
        if (statement->labelled_dynamic || julia_calls_primitive(function, statement))
            optimized = true;
    }
    return optimized;
}

/* Only a concrete type has instances, and `%new(T, ...)` makes one of T. */
static void learn_type(Arena *arena, JuliaFile *file, const JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    const uint32_t made = statement->body + 2;
    if (!julia_token_is(tokens, statement->body, "%new") || made >= tokens->count)
        return;
    /* Where T is only computed at run time, the statement's own type may be abstract. */
    const bool is_spelt_out =
        text_contains(tokens->items[made].text, ".") || julia_token_is(tokens, made + 1, "{");
    const Text type = julia_statement_type(statement);
    if (is_spelt_out && type.length)
        interner_add(arena, &file->concrete, type);
}

static bool parse_function(Arena *arena, Unit *unit, JuliaFunction *function, Error *error) {
    for (StatementId i = 0; i < function->statements.count; i++) {
        JuliaStatement *statement = &function->statements.items[i];
        julia_parse_statement(arena, statement);
        learn_type(arena, unit->state, statement);
        if (statement->slot != NO_TOKEN)
            interner_add(arena, &function->slots, julia_assigned_slot(statement));
        if (julia_is_numbered(statement) &&
            julia_value_named(function, statement->tokens.items) != i)
            return error_at(error, unit_line(unit, statement->raw_line),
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

/* The key that the function's machine code has too, so that all its stages belong together. */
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
    return name_key(arena, buffer_finish(&symbol, arena));
}

/* Describes the next function. `repeats` counts, for each item, the later ones of the same name. */
static UnitItem name_item(Arena *arena, JuliaFile *file, Text module, uint32_t *repeats) {
    const Text given = file->functions.items[file->symbols.texts.count].name;
    /* Nameless functions share a key, so that they pair whatever their files are called. */
    UnitItem item = {
        .kind = ITEM_FUNCTION, .symbol = module, .internal = true, .key = TEXT("CodeInfo")};
    if (given.length)
        item = (UnitItem){.kind = ITEM_FUNCTION, .symbol = given, .key = key_of(arena, given)};
    const Text name = item.symbol;
    const uint32_t first = interner_find(&file->symbols, name);
    while (interner_find(&file->symbols, item.symbol) != TABLE_NONE) {
        repeats[first]++;
        item.symbol = arena_format(arena, "%.*s (%u)", TEXT_FORMAT(name), repeats[first] + 1);
    }
    interner_add(arena, &file->symbols, item.symbol);
    return item;
}

static bool read_unit(Arena *arena, Unit *unit, Error *error) {
    JuliaFile *file = ARENA_NEW(arena, JuliaFile);
    unit->state = file;
    if (!julia_read_frames(arena, unit, file, error))
        return false;
    /* A name such as "sum.typed.jlir" tells whether the code is optimized; else that is guessed. */
    const Text stem =
        without_extension(path_base_name(path_without_gzip(text_of(unit->source.path))));
    const Text label = path_extension(stem);
    const bool labelled = word_in(label, "lowered typed optimized");
    const Text module = labelled ? without_extension(stem) : stem;
    uint32_t *repeats = ARENA_ARRAY(arena, uint32_t, file->functions.count);
    unit->items = ARENA_ARRAY(arena, UnitItem, file->functions.count);
    for (; unit->item_count < file->functions.count; unit->item_count++) {
        JuliaFunction *function = &file->functions.items[unit->item_count];
        if (!parse_function(arena, unit, function, error))
            return false;
        UnitItem *item = &unit->items[unit->item_count];
        *item = name_item(arena, file, module, repeats);
        function->optimized = labelled ? text_is(label, "optimized") : looks_optimized(function);
        if (function->scopes.count)
            function->scopes.items[0].name = item->symbol;
    }
    return true;
}

static bool list_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                         Error *error) {
    (void)error;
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
    for (uint32_t i = 0; i < *count; i++)
        (*sources)[i].name = names.texts.items[i];
    return true;
}

const FormatReader julia_reader = {.format = &julia_format,
                                   .recognize = recognize,
                                   .read = read_unit,
                                   .list = julia_list,
                                   .sources = list_sources,
                                   .analyses = &julia_analyses};
