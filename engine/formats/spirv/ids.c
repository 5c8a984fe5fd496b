/* ids.c: names for the ids outside functions that do not depend on their numbers. A type or a
 * constant is known by its definition; a function or a variable, by the name it was given. */
#include "engine/formats/spirv/module.h"
#include "engine/listing/names.h"

enum { LONGEST_NAME = 60 };

static uint64_t hash_operands(const SpirvModule *module, const SpirvInstruction *instruction,
                              uint32_t first, uint64_t hash) {
    hash = hash_of(instruction->opcode, hash);
    for (uint32_t i = first; i < instruction->count; i++) {
        const uint32_t id = spirv_operand_id(instruction, i);
        if (id == SPIRV_NONE)
            hash = hash_of(instruction->operands[i].text, hash);
        else
            hash = hash_of(TEXT("%"), hash ^ module->ids.items[id].hash);
    }
    return hash;
}

/* Definitions come before their uses, but for forward pointers, which count as 0 here. Listings
 * hold every definition that they need, so nothing is missed. */
static uint64_t hash_id(const SpirvModule *module, const SpirvId *id) {
    uint64_t hash = hash_operands(module, &module->instructions.items[id->definition], 0, 0);
    for (uint32_t i = 0; i < id->decorations.count; i++)
        hash += hash_operands(module, &module->instructions.items[id->decorations.items[i]], 1, 0);
    return hash;
}

static Text operand_name(const SpirvModule *module, const SpirvInstruction *from, uint32_t index) {
    const uint32_t id = spirv_operand_id(from, index);
    return id == SPIRV_NONE ? spirv_operand_text(from, index) : module->ids.items[id].name.text;
}

static Text scalar_name(Arena *arena, const SpirvInstruction *type) {
    static const struct {
        const char *opcode, *width, *name;
    } scalars[] = {{"OpTypeInt", "8", "char"},        {"OpTypeInt", "16", "short"},
                   {"OpTypeInt", "32", "int"},        {"OpTypeInt", "64", "long"},
                   {"OpTypeFloat", "16", "half"},     {"OpTypeFloat", "32", "float"},
                   {"OpTypeFloat", "64", "double"},   {"OpTypeBool", "", "bool"},
                   {"OpTypeVoid", "", "void"},        {"OpConstantTrue", NULL, "true"},
                   {"OpConstantFalse", NULL, "false"}};
    const char *sign = text_is(spirv_operand_text(type, 1), "0") ? "u" : "";
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (!text_is(type->opcode, scalars[i].opcode))
            continue;
        if (!scalars[i].width || text_is(spirv_operand_text(type, 0), scalars[i].width))
            return arena_format(arena, "%s%s", sign, scalars[i].name);
    }
    return TEXT("");
}

/* Much as spirv-dis names them, so that raw ids read as well as friendly ones. */
static Text describe(Arena *arena, const SpirvModule *module, const SpirvInstruction *definition) {
    static const struct {
        const char *opcode, *prefix, *infix;
        uint32_t first, second; /* operands */
    } forms[] = {{"OpTypeVector", "v", "", 1, 0},
                 {"OpTypeMatrix", "mat", "", 1, 0},
                 {"OpTypePointer", "_ptr_", "_", 0, 1},
                 {"OpTypeArray", "_arr_", "_", 0, 1},
                 {"OpTypeRuntimeArray", "_runtimearr_", "", 0, 1},
                 {"OpConstant", "", "_", 0, 1},
                 {"OpConstantNull", "", "_null", 0, 1},
                 {"OpUndef", "", "_undef", 0, 1}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (text_is(definition->opcode, forms[i].opcode))
            return arena_format(arena, "%s%.*s%s%.*s", forms[i].prefix,
                                TEXT_FORMAT(operand_name(module, definition, forms[i].first)),
                                forms[i].infix,
                                TEXT_FORMAT(operand_name(module, definition, forms[i].second)));
    if (text_is(definition->opcode, "OpExtInstImport"))
        return without_quotes(spirv_operand_text(definition, 0));
    return scalar_name(arena, definition);
}

static void name_structural(Arena *arena, const SpirvModule *module, SpirvId *id) {
    const SpirvInstruction *definition = &module->instructions.items[id->definition];
    Text text = describe(arena, module, definition), kind = text_from(definition->opcode, 2);
    text_skip(&kind, "Type");
    if (!text.length)
        text = id->given_name;
    if (!text.length || text.length > LONGEST_NAME)
        text = arena_format(arena, "%.*s_%04x", TEXT_FORMAT(kind), (unsigned)(id->hash & 0xffff));
    id->name.text = text;
    id->name.compared = (Text){(const char *)&id->hash, sizeof id->hash};
}

/* Names are optional and need not be unique; a final ".N" makes them so, and is no part of a key.
 */
static void name_symbol(Arena *arena, const SpirvModule *module, uint32_t number, Interner *taken) {
    SpirvId *id = &module->ids.items[number];
    const Text spelling = text_from(module->spellings.texts.items[number], 1);
    Text name = id->given_name;
    if (!name.length)
        name = without_quotes(spirv_decoration(module, number, "LinkageAttributes"));
    if (!name.length)
        name = spirv_decoration(module, number, "BuiltIn");
    if (!name.length && without_final_digits(spelling).length)
        name = spelling;
    if (!name.length)
        name = id->kind == ID_FUNCTION ? TEXT("function") : TEXT("variable");
    id->name = (CleanName){.raw = name,
                           .key = name_key(arena, name),
                           .id = number,
                           .defined = true,
                           .order = id->definition};
    for (uint32_t suffix = taken->texts.count; interner_find(taken, id->name.raw) != TABLE_NONE;
         suffix++)
        id->name.raw = arena_format(arena, "%.*s.%u", TEXT_FORMAT(name), suffix);
    interner_add(arena, taken, id->name.raw);
}

static void note_users(SpirvModule *module, uint32_t function) {
    const SpirvId *user = &module->ids.items[function];
    const uint64_t hash = hash_of(user->name.key, 0);
    for (uint32_t i = user->definition; i < user->end; i++) {
        const SpirvInstruction *instruction = &module->instructions.items[i];
        if (instruction->debug)
            continue;
        for (uint32_t index = 0; index < instruction->count; index++) {
            const uint32_t id = spirv_operand_id(instruction, index);
            if (id == SPIRV_NONE)
                continue;
            SpirvId *used = &module->ids.items[id];
            if (used->kind == ID_VARIABLE && used->function != function) {
                used->function = function;
                used->name.users += hash;
            }
        }
    }
}

static bool list_symbol(Arena *arena, const void *module, uint32_t id, Listing *listing,
                        Error *error) {
    return spirv_list_id(arena, module, id, listing, NULL, error);
}

static bool name_symbols(Arena *arena, SpirvModule *module, const HandleVector *symbols,
                         Error *error) {
    CleanName **names = ARENA_ARRAY(arena, CleanName *, symbols->count);
    Interner taken = {0};
    /* An entry point that wraps a function of the same name keeps the name. */
    for (int kernels = 1; kernels >= 0; kernels--)
        for (uint32_t i = 0; i < symbols->count; i++)
            if (module->ids.items[symbols->items[i]].kernel == kernels)
                name_symbol(arena, module, symbols->items[i], &taken);
    for (uint32_t i = 0; i < symbols->count; i++) {
        names[i] = &module->ids.items[symbols->items[i]].name;
        note_users(module, symbols->items[i]);
    }
    return homonyms_distinguish(arena, names, symbols->count, list_symbol, module, error);
}

static void publish_items(Arena *arena, SpirvModule *module, const HandleVector *symbols,
                          Unit *unit) {
    unit->items = ARENA_ARRAY(arena, UnitItem, (size_t)symbols->count + 1);
    VECTOR_RESERVE(arena, &module->items, (size_t)symbols->count + 1);
    if (module->preamble.count) {
        module->items.items[module->items.count++] = SPIRV_NONE;
        unit->items[unit->item_count++] =
            (UnitItem){.kind = ITEM_GLOBAL, .symbol = TEXT("(module)"), .internal = true};
    }
    for (uint32_t i = 0; i < symbols->count; i++) {
        SpirvId *id = &module->ids.items[symbols->items[i]];
        if (id->kind == ID_FUNCTION && id->block == NO_BLOCK) /* it is only declared */
            continue;
        id->item = unit->item_count;
        module->items.items[module->items.count++] = symbols->items[i];
        unit->items[unit->item_count++] =
            (UnitItem){.kind = id->kind == ID_FUNCTION ? ITEM_FUNCTION : ITEM_GLOBAL,
                       .symbol = id->name.raw,
                       .internal = !id->exported,
                       .kernel = id->kernel};
    }
}

bool spirv_name_ids(Arena *arena, SpirvModule *module, Unit *unit, Error *error) {
    HandleVector symbols = {0};
    for (uint32_t i = 0; i < module->instructions.count; i++) {
        const SpirvInstruction *instruction = &module->instructions.items[i];
        if (instruction->result == SPIRV_NONE)
            continue;
        SpirvId *id = &module->ids.items[instruction->result];
        if (id->kind == ID_LOCAL)
            continue;
        if (id->kind != ID_STRUCTURAL) {
            VECTOR_PUSH(arena, &symbols, instruction->result);
            continue;
        }
        id->hash = hash_id(module, id);
        name_structural(arena, module, id);
        if (text_is(spirv_decoration(module, instruction->result, "BuiltIn"), "WorkgroupSize"))
            VECTOR_PUSH(arena, &module->built_in_constants, instruction->result);
    }
    if (!name_symbols(arena, module, &symbols, error))
        return false;
    publish_items(arena, module, &symbols, unit);
    return true;
}
