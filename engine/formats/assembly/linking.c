/* linking.c: finishes an Assembly: who uses what, which names pair across commits, and which
 * definitions are items. No data is lost: what nothing names is listed under its section. */
#include "engine/formats/assembly/body.h"
#include "engine/listing/names.h"

/* The key of a name is trusted only where the file shows that a compiler made the name up:
 * "table.1" and "table.2" of another file are simply two things. */
static Text symbol_key(Assembly *assembly, const AssemblySymbol *symbol) {
    Text name = symbol->name.raw;
    Text unprefixed = name;
    if (assembly->from_julia && (text_skip(&unprefixed, ".L") || text_skip(&unprefixed, "_") ||
                                 text_skip(&unprefixed, "l_")))
        name = name_looks_generated(unprefixed) ? unprefixed : name;
    const bool trusted =
        name_looks_generated(name)
            ? assembly->from_julia
            : symbol->definition || name_looks_mangled(name) || text_contains(name, ".llvm.");
    return trusted ? name_key(assembly->arena, name) : name;
}

static void note_use(Assembly *assembly, Definition *user, uint64_t user_hash, uint32_t place,
                     AssemblySymbol *symbol) {
    Definition *used = symbol->definition;
    if (symbol->latest_user == user || used == user)
        return;
    symbol->latest_user = user;
    symbol->name.users += user_hash;
    if (!used)
        return;
    used->used = true;
    /* Functions that are alike in all else go by which is called first. Variables cannot: their
     * being exchanged would not show. */
    if (used->kind == DEFINITION_FUNCTION)
        symbol->name.order += place;
    /* A table of a function's labels belongs to that function. */
    if (symbol->is_label && used->kind == DEFINITION_FUNCTION && user->kind != DEFINITION_FUNCTION)
        assembly_attach(assembly, used, user);
}

static void note_uses(Assembly *assembly, Definition *user, LexemeVector *lexemes) {
    const bool named = user->kind != DEFINITION_PRIVATE;
    const uint64_t user_hash = named ? hash_of(symbol_key(assembly, user->symbol), 0) : 0;
    for (uint32_t i = 0, place = 0; i < user->rows.count; i++) {
        const AssemblyRow *row = &user->rows.items[i];
        place += row->kind == ROW_INSTRUCTION;
        lexemes->count = 0;
        if (row->kind == ROW_NOTE || row->kind == ROW_LABEL ||
            !lexemes_add(assembly->arena, row->text, assembly->dialect->lex_rules, lexemes))
            continue;
        for (uint32_t index = 1; index < lexemes->count; index++) {
            const Lexeme *lexeme = &lexemes->items[index];
            const bool is_name =
                lexeme->role == ROLE_NAME ||
                (lexeme->role == ROLE_STRING && !row_holds_text(lexemes->items->text));
            if (is_name)
                note_use(assembly, user, user_hash, place,
                         assembly_symbol(assembly, without_quotes(lexeme->text)));
        }
    }
}

static void resolve_alias(Assembly *assembly, Definition *alias) {
    enum { LONGEST_CHAIN = 16 };
    const Definition *target = alias;
    for (int i = 0; i < LONGEST_CHAIN && target && target->alias_of.length; i++) {
        const AssemblySymbol *symbol = assembly_find(assembly, target->alias_of);
        target = symbol && !symbol->is_label ? symbol->definition : NULL;
    }
    if (target && target->kind == DEFINITION_FUNCTION)
        alias->body = target;
}

/* A static table of labels, as computed gotos use, is as private as a switch's. */
static void privatize_label_tables(const Definition *function) {
    for (uint32_t i = 0; i < function->attached.count; i++) {
        Definition *table = function->attached.items[i];
        if (table->kind != DEFINITION_DATA || table->symbol->flags & (SYMBOL_GLOBAL | SYMBOL_WEAK))
            continue;
        table->kind = DEFINITION_PRIVATE;
        for (uint32_t row = 0; row < table->rows.count; row++)
            if (table->rows.items[row].kind == ROW_HEADER && !table->rows.items[row].text.length)
                table->rows.items[row] = (AssemblyRow){table->symbol->name.raw, .kind = ROW_LABEL};
    }
}

static uint64_t rows_hash(const Definition *definition) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < definition->rows.count; i++)
        if (definition->rows.items[i].kind == ROW_DIRECTIVE)
            hash = hash_of(definition->rows.items[i].text, hash);
    return hash;
}

typedef struct {
    Definition *data;
    uint64_t hash;
} Orphan;

static int compare_orphans(const void *left_item, const void *right_item) {
    const Orphan *left = left_item, *right = right_item;
    const int order = text_compare(left->data->section, right->data->section);
    if (order || left->hash == right->hash)
        return order ? order
                     : (left->data->id > right->data->id) - (left->data->id < right->data->id);
    return left->hash < right->hash ? -1 : 1;
}

/* Labelled data goes by its content, since the order of functions decides its own. */
static void gather_orphans(Assembly *assembly) {
    VECTOR(Orphan) orphans = {0};
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        Definition *data = assembly->definitions.items[i];
        /* Julia leaves constants behind that it has folded into the code, addresses among them. */
        const bool is_dead = assembly->from_julia && data->symbol;
        if (data->kind == DEFINITION_PRIVATE && !data->used && data->content_count && !is_dead)
            (void)VECTOR_PUSH(assembly->arena, &orphans,
                              (Orphan){data, data->symbol ? rows_hash(data) : 0});
    }
    VECTOR_SORT(&orphans, compare_orphans);
    Definition *owner = NULL;
    for (uint32_t i = 0; i < orphans.count; i++) {
        Definition *data = orphans.items[i].data;
        if (!owner || !text_equal(owner->section, data->section)) {
            const Text name = arena_format(assembly->arena, "(%.*s)", TEXT_FORMAT(data->section));
            owner = assembly_define(assembly, DEFINITION_DATA, name, data->raw_line);
            owner->section = data->section;
            assembly_add_row(assembly, owner, (AssemblyRow){.kind = ROW_HEADER});
            assembly_add_section(assembly, owner, data->section);
        }
        assembly_attach(assembly, owner, data);
    }
}

static bool is_item(const Definition *definition) {
    return definition->kind == DEFINITION_FUNCTION || definition->kind == DEFINITION_DATA;
}

static bool list_symbol(Arena *arena, const void *context, uint32_t id, Listing *listing,
                        Error *error) {
    const Assembly *assembly = context;
    return assembly_list_definition(arena, assembly, assembly->symbols.items[id]->definition,
                                    listing, NULL, error);
}

static bool settle_names(Assembly *assembly, Error *error) {
    VECTOR(CleanName *) names = {0};
    for (uint32_t i = 0; i < assembly->symbols.count; i++) {
        AssemblySymbol *symbol = assembly->symbols.items[i];
        const Definition *definition = symbol->definition;
        symbol->name.text = symbol->name.key = symbol->name.raw;
        if (symbol->is_label || (definition && definition->kind == DEFINITION_PRIVATE))
            continue;
        symbol->name.key = symbol_key(assembly, symbol);
        symbol->name.defined = definition && is_item(definition);
        (void)VECTOR_PUSH(assembly->arena, &names, &symbol->name);
    }
    if (assembly->arena->failed)
        return error_memory(error);
    return homonyms_distinguish(assembly->arena, names.items, names.count, list_symbol, assembly,
                                error);
}

static bool publish_items(Assembly *assembly, Error *error) {
    VECTOR(UnitItem) items = {0};
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        Definition *definition = assembly->definitions.items[i];
        if (!is_item(definition))
            continue;
        const uint32_t flags = definition->symbol->flags;
        const bool is_function = definition->kind == DEFINITION_FUNCTION || definition->body;
        const UnitItem item = {.kind = is_function ? ITEM_FUNCTION : ITEM_GLOBAL,
                               .symbol = definition->symbol->name.raw,
                               .internal = !(flags & (SYMBOL_GLOBAL | SYMBOL_WEAK)),
                               .kernel = flags & SYMBOL_KERNEL,
                               .alias = definition->body != NULL};
        if (!VECTOR_PUSH(assembly->arena, &items, item) ||
            !VECTOR_PUSH(assembly->arena, &assembly->items, definition))
            return error_memory(error);
    }
    assembly->unit->items = items.items;
    assembly->unit->item_count = items.count;
    return true;
}

bool assembly_finish(Assembly *assembly, Error *error) {
    const DefinitionVector *definitions = &assembly->definitions;
    LexemeVector lexemes = {0};
    if (assembly->arena->failed)
        return error_memory(error);
    /* A C function may be called julia_set too, but C compilers sign their output. */
    for (uint32_t i = 0; i < definitions->count && !assembly->unit->compiler.length; i++)
        if (definitions->items[i]->kind == DEFINITION_FUNCTION)
            assembly->from_julia |= word_in(definitions->items[i]->symbol->name.raw,
                                            "julia_* _julia_* japi1_* japi3_*");
    for (uint32_t i = 0; i < definitions->count; i++)
        note_uses(assembly, definitions->items[i], &lexemes);
    for (uint32_t i = 0; i < definitions->count; i++) {
        if (definitions->items[i]->kind == DEFINITION_DATA)
            resolve_alias(assembly, definitions->items[i]);
        privatize_label_tables(definitions->items[i]);
    }
    gather_orphans(assembly);
    return settle_names(assembly, error) && publish_items(assembly, error);
}
