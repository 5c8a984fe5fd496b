/* data_types.c: reads types from debug info, each once. */
#include "engine/run/cases/data_types.h"

#include "engine/llvm/metadata.h"
#include "engine/run/cases/library_types.h"

enum { DEEPEST_TYPE = 64 };
#define UNNAMED "(unnamed)"
#define LARGEST_TYPE ((uint64_t)1 << 48)

typedef struct {
    const LlvmModule *module; /* NULL if the program has rival definitions */
    uint32_t node;
    uint64_t bits;
} Definition;

typedef struct DataTypes {
    DataTypeList read;
    HandleMap numbers; /* into `read`, from the address of a node's text */
    bool is_indexed;
    Interner keys; /* of the definitions */
    VECTOR(Definition) definitions;
    HandleMap variables; /* a variable's node, by the key of its type's; and 0 by a listed module */
} DataTypes;

typedef struct {
    CaseProgram *program;
    const LlvmModule *module;
    unsigned depth;
} Reader;

static const DataType unknown = {.kind = DATA_OPAQUE, .sort = 'b'};

static DataTypes *types_of(CaseProgram *program) {
    if (!program->types)
        program->types = ARENA_NEW(program->arena, DataTypes);
    return program->types;
}

static uint32_t field_node(Text node, const char *field) {
    return llvm_metadata_number(llvm_metadata_field(node, field));
}

static Text follow_field(const LlvmModule *module, Text node, const char *field) {
    return llvm_metadata_node(module, field_node(node, field));
}

static uint64_t field_number(Text node, const char *field) {
    uint64_t number = 0;
    text_to_unsigned(llvm_metadata_field(node, field), &number);
    return number < LARGEST_TYPE ? number : 0;
}

static bool has_tag(Text node, const char *tag) {
    return text_is(llvm_metadata_field(node, "tag"), tag);
}

static bool has_flag(Text node, const char *flag) {
    return text_contains(llvm_metadata_field(node, "flags"), flag);
}

/* ---- Definitions in other modules */

static Text definition_key(Text node) {
    const Text identifier = llvm_metadata_field(node, "identifier");
    return identifier.length ? identifier : llvm_metadata_field(node, "name");
}

/* Whether that node starts so, which is quicker to tell than where it ends. */
static bool is_node_of(const LlvmModule *module, uint32_t number, const char *kind) {
    Text start = text_from(module->source.text, module->metadata.items[number]);
    text_skip(&start, "distinct ");
    return module->metadata.items[number] && text_starts_with(start, kind);
}

/* The address of its text, which no node of another module has; 0 if there is no such node. */
static uint64_t key_of(const LlvmModule *module, uint32_t number) {
    const uint32_t offset = llvm_metadata_offset(module, number);
    return offset == LLVM_NONE ? 0 : (uintptr_t)(module->source.text.bytes + offset);
}

static void index_module(Arena *arena, DataTypes *types, const LlvmModule *module) {
    for (uint32_t i = 0; i < module->metadata.count; i++) {
        if (!is_node_of(module, i, "!DICompositeType"))
            continue;
        const Text node = llvm_metadata_node(module, i), key = definition_key(node);
        if (!key.length || has_flag(node, "FwdDecl"))
            continue;
        const Definition definition = {module, i, field_number(node, "size")};
        const uint32_t number = interner_add(arena, &types->keys, key);
        if (number == types->definitions.count)
            VECTOR_PUSH(arena, &types->definitions, definition);
        else if (types->definitions.items[number].bits != definition.bits)
            types->definitions.items[number].module = NULL;
    }
}

static Definition find_definition(CaseProgram *program, Text key) {
    DataTypes *types = types_of(program);
    for (uint32_t unit = 0; !types->is_indexed && unit < program->unit_count; unit++)
        index_module(program->arena, types, program->units[unit].module);
    types->is_indexed = true;
    const uint32_t number = interner_find(&types->keys, key);
    return number == TABLE_NONE ? (Definition){0} : types->definitions.items[number];
}

/* ---- Reading */

static const DataType *read_type(Reader reader, uint32_t number, Text alias);

static const DataType *read_part(Reader reader, Text node, Text alias) {
    const DataType *type = read_type(reader, field_node(node, "baseType"), alias);
    return type ? type : &unknown;
}

static void read_number(Text node, DataType *type) {
    const Text encoding = llvm_metadata_field(node, "encoding");
    if (text_contains(encoding, "complex"))
        return;
    type->kind = DATA_NUMBER;
    if (text_is(encoding, "DW_ATE_float"))
        type->sort = 'f';
    else
        type->sort = text_starts_with(encoding, "DW_ATE_signed") ? 'i' : 'u';
}

static void read_array(Reader reader, Text node, Text alias, DataType *type) {
    const DataType *element = read_part(reader, node, alias);
    if (!element->size || type->size % element->size)
        return;
    type->kind = DATA_ARRAY;
    type->element = element;
}

static Text outermost_namespace(const LlvmModule *module, Text node) {
    Text outermost = {0};
    for (unsigned i = 0; i < LLVM_NESTING_LIMIT && node.length; i++) {
        if (text_starts_with(node, "!DINamespace"))
            outermost = llvm_metadata_field(node, "name");
        node = follow_field(module, node, "scope");
    }
    return outermost;
}

static bool is_library(const LlvmModule *module, Text namespace) {
    if (text_is(namespace, "std") || text_is(namespace, "__gnu_cxx") ||
        text_is(namespace, "hashbrown"))
        return true;
    if (!text_is(namespace, "core") && !text_is(namespace, "alloc"))
        return false;
    /* In C++ those two names are anyone's to use. */
    const Text unit = llvm_metadata_first(llvm_metadata_named(module, "llvm.dbg.cu"));
    return text_contains(llvm_metadata_node(module, llvm_metadata_number(unit)), "DW_LANG_Rust");
}

static DataMember read_member(Reader reader, Text node, const DataType *outer) {
    DataMember member = {.name = llvm_metadata_field(node, "name"),
                         .offset = field_number(node, "offset")};
    const Text alias = arena_format(reader.program->arena, "%.*s::%.*s", TEXT_FORMAT(outer->name),
                                    TEXT_FORMAT(member.name));
    member.type = read_part(reader, node, alias);
    member.bits = member.type->size * 8;
    if (has_flag(node, "BitField") || !member.bits)
        member.bits = field_number(node, "size");
    Text tag = llvm_metadata_field(node, "extraData"), width;
    int64_t negative = 0;
    text_split(&tag, ' ', &width);
    member.has_tag = text_to_unsigned(tag, &member.tag) || text_to_signed(tag, &negative);
    member.tag |= (uint64_t)negative;
    return member;
}

static bool lies_within(const DataMember *member, const DataType *outer) {
    return member->offset + member->bits <= outer->size * 8;
}

static void read_members(Reader reader, Text composite, DataType *type) {
    const LlvmModule *module = reader.module;
    const Text elements = follow_field(module, composite, "elements");
    Text item;
    for (size_t position = 0; llvm_metadata_next(elements, &position, &item);) {
        const Text node = llvm_metadata_node(module, llvm_metadata_number(item));
        if (has_tag(node, "DW_TAG_variant_part") && reader.depth++ < DEEPEST_TYPE) {
            type->tag = read_member(reader, follow_field(module, node, "discriminator"), type);
            type->kind = lies_within(&type->tag, type) ? DATA_CHOICE : DATA_UNION;
            read_members(reader, node, type);
            return;
        }
        const bool is_data = has_tag(node, "DW_TAG_member") || has_tag(node, "DW_TAG_inheritance");
        if (!is_data || has_flag(node, "StaticMember"))
            continue;
        const DataMember member = read_member(reader, node, type);
        if (has_flag(node, "Virtual") || !lies_within(&member, type))
            type->kind = DATA_UNION;
        VECTOR_PUSH(reader.program->arena, &type->members, member);
    }
}

static void read_composite(Reader reader, Text node, Text alias, DataType *type) {
    if (has_tag(node, "DW_TAG_array_type")) {
        read_array(reader, node, alias, type);
        return;
    }
    if (!type->name.length)
        type->name = alias;
    if (has_tag(node, "DW_TAG_enumeration_type")) {
        type->kind = DATA_NUMBER;
        type->sort = read_part(reader, node, alias)->sort == 'i' ? 'i' : 'u';
        return;
    }
    const Text namespace = outermost_namespace(reader.module, node);
    type->is_library = is_library(reader.module, namespace);
    type->is_standard = text_is(namespace, "std");
    type->is_indirect = has_flag(node, "PassByReference");
    type->is_declared = has_flag(node, "FwdDecl");
    if (type->is_declared) {
        type->is_indirect |= has_flag(node, "NonTrivial");
        return;
    }
    type->kind = has_tag(node, "DW_TAG_union_type") ? DATA_UNION : DATA_STRUCT;
    read_members(reader, node, type);
    if (type->is_library)
        library_type_refine(reader.program, type);
}

static const DataType *read_node(Reader reader, uint32_t number, Text node, Text alias) {
    const bool is_derived = text_starts_with(node, "!DIDerivedType");
    const bool is_pointer = has_tag(node, "DW_TAG_pointer_type");
    const bool is_reference = text_ends_with(llvm_metadata_field(node, "tag"), "reference_type");
    const Text name = llvm_metadata_field(node, "name");
    if (is_derived && !is_pointer && !is_reference && !has_tag(node, "DW_TAG_ptr_to_member_type"))
        return read_type(reader, field_node(node, "baseType"), name.length ? name : alias);
    if (has_flag(node, "FwdDecl")) {
        const Definition found = find_definition(reader.program, definition_key(node));
        if (found.module)
            return read_type((Reader){reader.program, found.module, reader.depth}, found.node,
                             alias);
    }
    DataType *type = ARENA_NEW(reader.program->arena, DataType);
    *type = (DataType){.name = name,
                       .size = field_number(node, "size") / 8,
                       .sort = 'b',
                       .module = reader.module,
                       .node = number};
    if (is_pointer || is_reference) {
        type->kind = DATA_POINTER;
        type->sort = is_pointer ? 'p' : 'r';
        type->size = sizeof(VmAddress);
        type->node = field_node(node, "baseType");
        type->alias = alias;
    } else if (text_starts_with(node, "!DIBasicType")) {
        read_number(node, type);
    } else if (text_starts_with(node, "!DICompositeType")) {
        read_composite(reader, node, alias, type);
    }
    return type;
}

static const DataType *read_type(Reader reader, uint32_t number, Text alias) {
    const uint64_t key = key_of(reader.module, number);
    if (!key || reader.depth++ > DEEPEST_TYPE)
        return NULL;
    Arena *arena = reader.program->arena;
    DataTypes *types = types_of(reader.program);
    uint32_t index = handle_map_get(&types->numbers, key);
    if (index != TABLE_NONE)
        return types->read.items[index];
    /* It is unknown while it is read, which ends a damaged type that holds itself. */
    index = types->read.count;
    handle_map_set(arena, &types->numbers, key, index);
    VECTOR_PUSH(arena, &types->read, NULL);
    const DataType *type =
        read_node(reader, number, llvm_metadata_node(reader.module, number), alias);
    types->read.items[index] = type;
    return type;
}

const DataType *data_type_read(CaseProgram *program, const LlvmModule *module, uint32_t node) {
    return read_type((Reader){program, module, 0}, node, TEXT(UNNAMED));
}

const DataType *data_type_target(CaseProgram *program, const DataType *pointer) {
    if (!pointer || pointer->kind != DATA_POINTER)
        return NULL;
    const DataType *target =
        read_type((Reader){program, pointer->module, 0}, pointer->node, pointer->alias);
    return target && pointer->nodes ? library_type_target(program, pointer->nodes, target) : target;
}

const DataType *data_type_of_global(CaseProgram *program, const LlvmModule *module,
                                    const LlvmGlobal *global) {
    if (global->kind != LLVM_GLOBAL_VARIABLE || !global->defined)
        return NULL;
    const LlvmSpan attachments = {global->initializer_span.end, global->span.end};
    const Text use = llvm_metadata_node(module, llvm_find_attachment(module, attachments, "dbg"));
    const Text variable = follow_field(module, use, "var");
    const DataType *type = read_type((Reader){program, module, 0}, field_node(variable, "type"),
                                     llvm_metadata_field(variable, "name"));
    /* An optimizer may have made it a part of the variable, or a flag in its place. */
    if (!type || text_contains(use, "DW_OP") || type->size != module->types[global->type].size)
        return NULL;
    return type;
}

const DataType *data_type_of_vtable(CaseProgram *program, Text symbol) {
    if (!text_skip(&symbol, "_ZTV"))
        return NULL;
    SCOPED(buffer_release) Buffer identifier = {0};
    buffer_format(&identifier, "_ZTS%.*s", TEXT_FORMAT(symbol));
    const Definition found = find_definition(program, buffer_text(&identifier));
    return found.module ? data_type_read(program, found.module, found.node) : NULL;
}

static void list_variables(Arena *arena, DataTypes *types, const LlvmModule *module) {
    handle_map_set(arena, &types->variables, (uintptr_t)module, 0);
    for (uint32_t i = module->metadata.count; i--;) {
        if (!is_node_of(module, i, "!DILocalVariable"))
            continue;
        const Text node = llvm_metadata_node(module, i);
        const Text type = follow_field(module, node, "type");
        const uint32_t number = has_tag(type, "DW_TAG_const_type") ? field_node(type, "baseType")
                                                                   : field_node(node, "type");
        if (!field_number(node, "arg"))
            handle_map_set(arena, &types->variables, key_of(module, number), i);
    }
}

Text data_type_variable(CaseProgram *program, const DataType *type) {
    if (type->kind != DATA_STRUCT || !type->module)
        return (Text){0};
    const Text name = llvm_metadata_field(llvm_metadata_node(type->module, type->node), "name");
    if (name.length && !text_starts_with(name, "{closure"))
        return (Text){0};
    DataTypes *types = types_of(program);
    if (handle_map_get(&types->variables, (uintptr_t)type->module) == TABLE_NONE)
        list_variables(program->arena, types, type->module);
    const uint32_t variable = handle_map_get(&types->variables, key_of(type->module, type->node));
    return llvm_metadata_field(llvm_metadata_node(type->module, variable), "name");
}

static void add_arguments(Arena *arena, Reader reader, Text parameters, DataTypeList *list) {
    Text item;
    for (size_t position = 0; llvm_metadata_next(parameters, &position, &item);) {
        const Text parameter = llvm_metadata_node(reader.module, llvm_metadata_number(item));
        const DataType *type = read_type(reader, field_node(parameter, "type"), TEXT(UNNAMED));
        if (type)
            VECTOR_PUSH(arena, list, type);
        if (has_tag(parameter, "DW_TAG_GNU_template_parameter_pack") && !reader.depth)
            add_arguments(arena, (Reader){reader.program, reader.module, 1},
                          follow_field(reader.module, parameter, "value"), list);
    }
}

void data_type_add_neighbours(Arena *arena, CaseProgram *program, const DataType *type,
                              DataTypeList *list) {
    const DataType *inner = type->element ? type->element : data_type_target(program, type);
    if (inner)
        VECTOR_PUSH(arena, list, inner);
    if (type->kind != DATA_POINTER && type->module)
        add_arguments(arena, (Reader){program, type->module, 0},
                      follow_field(type->module, llvm_metadata_node(type->module, type->node),
                                   "templateParams"),
                      list);
    for (uint32_t i = 0; !type->is_standard && i < type->members.count; i++)
        VECTOR_PUSH(arena, list, type->members.items[i].type);
}

/* ---- Values */

const DataMember *data_type_variant(const DataType *choice, const uint8_t *bytes) {
    const uint64_t bits = LESSER(choice->tag.bits, 64);
    const uint64_t mask = bits ? UINT64_MAX >> (64 - bits) : 0;
    const uint64_t tag = data_bits_load(bytes, choice->tag.offset, bits, false);
    const DataMember *otherwise = NULL;
    for (uint32_t i = 0; i < choice->members.count; i++) {
        const DataMember *variant = &choice->members.items[i];
        if (!variant->has_tag)
            otherwise = variant;
        else if ((variant->tag & mask) == tag)
            return variant;
    }
    return otherwise;
}

CaseElement data_type_spelling(const DataType *type) {
    const bool is_small_integer = type->sort != 'f' && (type->size == 1 || type->size == 2);
    if (type->kind != DATA_NUMBER || (type->size != 4 && type->size != 8 && !is_small_integer))
        return (CaseElement){0};
    return (CaseElement){type->sort, (uint8_t)type->size};
}

bool data_types_are_alike(const DataType *left, const DataType *right) {
    return left->kind == right->kind && left->size == right->size &&
           (left->kind == DATA_POINTER || text_equal(left->name, right->name));
}

bool data_type_is_empty(const DataType *type) {
    for (uint32_t i = 0; i < type->members.count; i++)
        if (!data_type_is_empty(type->members.items[i].type))
            return false;
    return type->kind == DATA_STRUCT ||
           (type->kind == DATA_OPAQUE && (!type->size || (type->is_standard && type->size == 1)));
}

uint64_t data_type_alignment(const DataType *type) {
    if (type->element)
        return data_type_alignment(type->element);
    if (type->kind == DATA_NUMBER)
        return GREATER(type->size, 1);
    uint64_t alignment = data_type_is_empty(type) || type->members.count ? 1 : sizeof(VmAddress);
    for (uint32_t i = 0; i < type->members.count; i++) {
        const uint64_t inner = data_type_alignment(type->members.items[i].type);
        alignment = GREATER(alignment, inner);
    }
    return alignment;
}

bool data_type_is_open(const DataType *type) {
    if (type->kind == DATA_STRUCT && type->members.count)
        return data_type_is_open(type->members.items[type->members.count - 1].type);
    return type->kind == DATA_ARRAY && type->size <= type->element->size;
}

uint64_t data_bits_load(const uint8_t *bytes, uint64_t offset, uint64_t bits, bool is_signed) {
    assert(bits <= 64);
    uint64_t value = 0;
    for (uint64_t i = 0; i < bits; i++)
        value |= (uint64_t)(bytes[(offset + i) / 8] >> (offset + i) % 8 & 1) << i;
    if (is_signed && bits && value >> (bits - 1))
        value |= UINT64_MAX << (bits - 1);
    return value;
}

void data_bits_store(uint8_t *bytes, uint64_t offset, uint64_t bits, uint64_t value) {
    assert(bits <= 64);
    for (uint64_t i = 0; i < bits; i++)
        bytes[(offset + i) / 8] |= (uint8_t)((value >> i & 1) << (offset + i) % 8);
}
