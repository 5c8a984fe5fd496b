/* linking.c: finishes an Assembly: who uses what, which names pair across commits, and which
 * definitions are items. No data is lost: what nothing names is listed under its section. */
#include "engine/formats/assembly/body.h"
#include "engine/listing/names.h"

/* A name without the prefix that makes it private, if Julia generated the rest. */
static Text without_private_prefix(Text name) {
    static const char *const prefixes[] = {".L", "_", "l_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        Text rest = name;
        if (text_skip(&rest, prefixes[i]) && name_looks_generated(rest))
            return rest;
    }
    return name;
}

/* Whether the file shows that a compiler made up the name's hash or counter. If another file
 * defines "table.1" and "table.2", they may simply be two things. */
static bool has_made_up_part(const Assembly *assembly, const AssemblySymbol *symbol, Text name) {
    if (name_looks_generated(name))
        return assembly->from_julia;
    return symbol->definition || name_looks_mangled(name) || text_contains(name, ".llvm.");
}

/* What pairs the symbol across commits. */
static Text symbol_key(Assembly *assembly, const AssemblySymbol *symbol) {
    Text name = symbol->name.raw;
    if (assembly->from_julia)
        name = without_private_prefix(name);
    if (!has_made_up_part(assembly, symbol, name))
        return name;
    const bool is_linked = !symbol->definition || assembly_symbol_is_exported(symbol);
    if (is_linked && !assembly->from_julia && !(symbol->flags & SYMBOL_REPEATED))
        return name_linked_key(assembly->arena, name);
    return name_key(assembly->arena, name);
}

/* `place` counts the user's instructions up to the use. */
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
    if (used->kind != DEFINITION_FUNCTION)
        return;
    /* Homonyms that are alike in all else are ranked by which is called first. Variables must not
     * be ranked so: exchanging two of them would then not show. */
    symbol->name.order += place;
    /* A table of a function's labels belongs to that function. */
    if (symbol->is_label && user->kind != DEFINITION_FUNCTION)
        assembly_attach(assembly, used, user);
}

static bool may_name_symbol(const LexemeVector *lexemes, uint32_t index) {
    if (lexemes->items[index].role == ROLE_STRING)
        return !row_holds_text(lexemes->items[0].text);
    return lexemes->items[index].role == ROLE_NAME;
}

/* lexemes is only room to work in. */
static void note_uses(Assembly *assembly, Definition *user, LexemeVector *lexemes) {
    uint64_t user_hash = 0;
    if (user->kind != DEFINITION_PRIVATE)
        user_hash = hash_of(symbol_key(assembly, user->symbol), 0);
    uint32_t place = 0;
    for (uint32_t i = 0; i < user->rows.count; i++) {
        const AssemblyRow *row = &user->rows.items[i];
        if (row->kind == ROW_NOTE || row->kind == ROW_LABEL)
            continue;
        if (row->kind == ROW_INSTRUCTION)
            place++;
        lexemes->count = 0;
        lexemes_add(assembly->arena, row->text, assembly->dialect->lex_rules, lexemes);
        for (uint32_t index = 1; index < lexemes->count; index++) {
            if (!may_name_symbol(lexemes, index))
                continue;
            const Text name = without_quotes(lexemes->items[index].text);
            note_use(assembly, user, user_hash, place, assembly_symbol(assembly, name));
        }
    }
}

static void resolve_alias(Assembly *assembly, Definition *alias) {
    enum { LONGEST_CHAIN = 16 };
    const Definition *target = alias;
    for (int i = 0; i < LONGEST_CHAIN && target->alias_of.length; i++) {
        const AssemblySymbol *symbol = assembly_find(assembly, target->alias_of);
        if (!symbol || symbol->is_label || !symbol->definition)
            return;
        target = symbol->definition;
    }
    if (target->kind == DEFINITION_FUNCTION)
        alias->body = target;
}

/* A static table of labels, as computed gotos use, is as private as a switch's. */
static void privatize_label_tables(const Definition *function) {
    for (uint32_t i = 0; i < function->attached.count; i++) {
        Definition *table = function->attached.items[i];
        if (table->kind != DEFINITION_DATA || assembly_symbol_is_exported(table->symbol))
            continue;
        table->kind = DEFINITION_PRIVATE;
        for (uint32_t row = 0; row < table->rows.count; row++)
            if (row_is_own_label(&table->rows.items[row]))
                table->rows.items[row] =
                    (AssemblyRow){.text = table->symbol->name.raw, .kind = ROW_LABEL};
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
} UnusedData;

static int compare_unused(const void *left_item, const void *right_item) {
    const UnusedData *left = left_item, *right = right_item;
    const int by_section = text_compare(left->data->section, right->data->section);
    if (by_section)
        return by_section;
    if (left->hash != right->hash)
        return field_order(left->hash, right->hash);
    return field_order(left->data->id, right->data->id);
}

static bool is_unused_data(const Assembly *assembly, const Definition *data) {
    /* Julia leaves constants behind that it has folded into the code, addresses among them. */
    if (assembly->from_julia && data->symbol)
        return false;
    return data->kind == DEFINITION_PRIVATE && !data->used && data->content_count;
}

/* Attaches private data that nothing uses to a global named after its section: "(.init_array)". */
static void gather_unused_data(Assembly *assembly) {
    VECTOR(UnusedData) unused = {0};
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        Definition *data = assembly->definitions.items[i];
        if (!is_unused_data(assembly, data))
            continue;
        /* Data with a label is sorted by content, as its place follows the order of functions. */
        const uint64_t hash = data->symbol ? rows_hash(data) : 0;
        VECTOR_PUSH(assembly->arena, &unused, (UnusedData){data, hash});
    }
    VECTOR_SORT(&unused, compare_unused);
    Definition *owner = NULL;
    for (uint32_t i = 0; i < unused.count; i++) {
        Definition *data = unused.items[i].data;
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
        VECTOR_PUSH(assembly->arena, &names, &symbol->name);
    }

    return homonyms_distinguish(assembly->arena, names.items, names.count, list_symbol, assembly,
                                error);
}

/* Empty where the name alone tells it. */
static Text item_key(const Assembly *assembly, const Definition *definition) {
    const CleanName *name = &definition->symbol->name;
    if (definition->variant.length)
        return arena_format(assembly->arena, "%.*s %.*s", TEXT_FORMAT(name->key),
                            TEXT_FORMAT(definition->variant));
    if (assembly->from_julia || !assembly_symbol_is_exported(definition->symbol))
        return TEXT("");
    return name_looks_generated(name->raw) ? TEXT("") : name->key;
}

static void publish_items(Assembly *assembly) {
    VECTOR(UnitItem) items = {0};
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        Definition *definition = assembly->definitions.items[i];
        if (!is_item(definition))
            continue;
        const bool is_function = definition->kind == DEFINITION_FUNCTION || definition->body;
        const UnitItem item = {.kind = is_function ? ITEM_FUNCTION : ITEM_GLOBAL,
                               .symbol = definition->symbol->name.raw,
                               .internal = !assembly_symbol_is_exported(definition->symbol),
                               .kernel = definition->symbol->flags & SYMBOL_KERNEL,
                               .alias = definition->body != NULL,
                               .key = item_key(assembly, definition)};
        VECTOR_PUSH(assembly->arena, &items, item);
        VECTOR_PUSH(assembly->arena, &assembly->items, definition);
    }
    assembly->unit->items = items.items;
    assembly->unit->item_count = items.count;
}

static bool has_julia_function(const Assembly *assembly) {
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        const Definition *definition = assembly->definitions.items[i];
        if (definition->kind == DEFINITION_FUNCTION &&
            word_in(definition->symbol->name.raw, "julia_* _julia_* japi1_* japi3_*"))
            return true;
    }
    return false;
}

bool assembly_finish(Assembly *assembly, Error *error) {
    /* A C function may be called julia_set too, but C compilers sign their output. */
    if (!assembly->unit->compiler.length && has_julia_function(assembly))
        assembly->from_julia = true;
    const DefinitionVector *definitions = &assembly->definitions;
    LexemeVector lexemes = {0};
    for (uint32_t i = 0; i < definitions->count; i++)
        note_uses(assembly, definitions->items[i], &lexemes);
    for (uint32_t i = 0; i < definitions->count; i++) {
        if (definitions->items[i]->kind == DEFINITION_DATA)
            resolve_alias(assembly, definitions->items[i]);
        privatize_label_tables(definitions->items[i]);
    }
    gather_unused_data(assembly);
    if (!settle_names(assembly, error))
        return false;
    publish_items(assembly);
    return true;
}
