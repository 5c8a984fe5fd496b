/* layouts.c: a function's signature, and the layouts of the types that it reaches. */
#include "engine/run/cases/layouts.h"

#include "engine/llvm/metadata.h"

/* The nearest types are kept; a C++ class can reach thousands. */
enum { LAYOUT_LIMIT = 48 };

static Text follow(const LlvmModule *module, Text reference) {
    return llvm_metadata_node(module, llvm_metadata_number(reference));
}

static Text follow_field(const LlvmModule *module, Text node, const char *field) {
    return follow(module, llvm_metadata_field(node, field));
}

/* An optimizer may pass what a pointer led to in its place, and the types can stay the same. It
 * leaves a mark in the parameter's name or in the debug info. */
static bool was_rewritten(const VmFunction *function) {
    const LlvmModule *module = function->module;
    const Text type =
        follow_field(module, llvm_metadata_node(module, function->body->subprogram), "type");
    bool rewritten = text_is(llvm_metadata_field(type, "cc"), "DW_CC_nocall");
    for (uint32_t i = 0; i < function->body->parameter_count; i++)
        rewritten |= text_ends_with(function->body->parameters[i].name, ".val");
    return rewritten && llvm_is_local(&module->globals[function->body->global]);
}

Text layouts_signature(Arena *arena, const VmFunction *function) {
    SCOPED(buffer_release) Buffer out = {0};
    llvm_spell_type(function->module, function->module->globals[function->body->global].type, &out);
    buffer_add_string(&out, was_rewritten(function) ? " as optimized" : "");
    return buffer_finish(&out, arena);
}

typedef struct {
    uint32_t node;
    Text alias; /* the typedef that led here, which names a struct that has no name */
} PendingType;

typedef struct {
    Arena *arena;
    const LlvmModule *module;
    CasePairList *layouts;
    VECTOR(PendingType) pending;
    HandleMap seen;
    bool met_declaration; /* of a type whose members this module does not describe */
} Collector;

/* The first of several types with one name counts. */
static void add_layout(Collector *collector, Text name, const Buffer *layout) {
    if (!name.length || collector->layouts->count == LAYOUT_LIMIT)
        return;
    for (uint32_t i = 0; i < collector->layouts->count; i++)
        if (text_equal(collector->layouts->items[i].name, name))
            return;
    const CasePair pair = {arena_copy_text(collector->arena, name),
                           arena_copy_text(collector->arena, buffer_text(layout))};
    VECTOR_PUSH(collector->arena, collector->layouts, pair);
}

static void visit_later(Collector *collector, Text reference, Text alias) {
    const uint32_t node = llvm_metadata_number(reference);
    if (node == LLVM_NONE || handle_map_get(&collector->seen, node) != TABLE_NONE)
        return;
    handle_map_set(collector->arena, &collector->seen, node, 0);
    VECTOR_PUSH(collector->arena, &collector->pending, (PendingType){node, alias});
}

static uint64_t field_number(Text node, const char *field) {
    uint64_t number = 0;
    text_to_unsigned(llvm_metadata_field(node, field), &number);
    return number;
}

static bool has_tag(Text node, const char *tag) {
    return text_is(llvm_metadata_field(node, "tag"), tag);
}

/* Through typedefs and qualifiers, which have no size of their own. */
static Text underlying(const LlvmModule *module, Text type) {
    for (unsigned i = 0; i < LLVM_NESTING_LIMIT; i++) {
        if (!text_starts_with(type, "!DIDerivedType") || field_number(type, "size"))
            break;
        type = follow_field(module, type, "baseType");
    }
    return type;
}

/* The result's type, then the parameters'. */
static Text declared_types(const LlvmModule *module, const LlvmFunction *body) {
    const Text subprogram = llvm_metadata_node(module, body->subprogram);
    return follow_field(module, follow_field(module, subprogram, "type"), "types");
}

static char sort_of_encoding(Text encoding) {
    if (text_is(encoding, "DW_ATE_signed"))
        return 'i';
    if (text_is(encoding, "DW_ATE_unsigned"))
        return 'u';
    return text_is(encoding, "DW_ATE_float") ? 'f' : 0;
}

CaseElement layouts_pointee(const VmFunction *function, uint32_t parameter) {
    const LlvmModule *module = function->module;
    const Text types = declared_types(module, function->body);
    Text item, pointer = {0};
    uint32_t count = 0;
    for (size_t position = 0; llvm_metadata_next(types, &position, &item); count++)
        if (count == parameter + 1)
            pointer = underlying(module, follow(module, item));
    /* A calling convention may have split or added parameters. */
    if (count != function->body->parameter_count + 1)
        return (CaseElement){0};
    const Text pointee = underlying(module, follow_field(module, pointer, "baseType"));
    const char sort = sort_of_encoding(llvm_metadata_field(pointee, "encoding"));
    const uint64_t bits = field_number(pointee, "size");
    const bool has_spelling = bits == 32 || bits == 64 || (bits == 16 && sort != 'f');
    if (!sort || !has_spelling)
        return (CaseElement){0};
    return (CaseElement){sort, (uint8_t)(bits / 8)};
}

static void spell_member(const LlvmModule *module, Text member, Buffer *out) {
    const Text name = llvm_metadata_field(member, "name");
    const uint64_t offset = field_number(member, "offset");
    buffer_format(out, " %.*s@%llu", TEXT_FORMAT(name), (unsigned long long)offset / 8);
    if (offset % 8)
        buffer_format(out, ".%u", (unsigned)(offset % 8));
    const Text type = underlying(module, follow_field(module, member, "baseType"));
    if (text_is(llvm_metadata_field(type, "encoding"), "DW_ATE_float"))
        buffer_add_string(out, ":float");
    else if (has_tag(type, "DW_TAG_pointer_type"))
        buffer_add_string(out, ":pointer");
}

/* The standard library's own layouts do not change; those of what its containers hold do. */
static bool is_standard(const LlvmModule *module, Text node) {
    for (unsigned i = 0; i < LLVM_NESTING_LIMIT && node.length;
         i++, node = follow_field(module, node, "scope"))
        if (text_starts_with(node, "!DINamespace") &&
            text_is(llvm_metadata_field(node, "name"), "std"))
            return true;
    return false;
}

static void visit_template_parameters(Collector *collector, Text list) {
    Text item;
    for (size_t position = 0; llvm_metadata_next(list, &position, &item);) {
        const Text parameter = follow(collector->module, item);
        visit_later(collector, llvm_metadata_field(parameter, "type"), (Text){0});
        if (has_tag(parameter, "DW_TAG_GNU_template_parameter_pack"))
            visit_later(collector, llvm_metadata_field(parameter, "value"), (Text){0});
    }
}

static void visit_composite(Collector *collector, Text node, Text alias) {
    visit_template_parameters(collector, follow_field(collector->module, node, "templateParams"));
    collector->met_declaration |= text_contains(llvm_metadata_field(node, "flags"), "FwdDecl");
    if (is_standard(collector->module, node))
        return;
    const Text elements = follow_field(collector->module, node, "elements");
    const Text name = llvm_metadata_field(node, "name");
    SCOPED(buffer_release) Buffer layout = {0};
    buffer_format(&layout, "%llu bytes:", (unsigned long long)field_number(node, "size") / 8);
    bool has_members = false;
    Text item;
    for (size_t position = 0; llvm_metadata_next(elements, &position, &item);) {
        const Text member = follow(collector->module, item);
        if (has_tag(member, "DW_TAG_variant_part"))
            visit_later(collector, item, (Text){0});
        if ((!has_tag(member, "DW_TAG_member") && !has_tag(member, "DW_TAG_inheritance")) ||
            text_contains(llvm_metadata_field(member, "flags"), "StaticMember"))
            continue;
        has_members = true;
        spell_member(collector->module, member, &layout);
        visit_later(collector, llvm_metadata_field(member, "baseType"), (Text){0});
    }
    if (has_members)
        add_layout(collector, name.length ? name : alias, &layout);
}

static void collect_from_debug_info(Collector *collector, const LlvmFunction *body) {
    const LlvmModule *module = collector->module;
    const Text types = declared_types(module, body);
    Text item;
    for (size_t position = 0; llvm_metadata_next(types, &position, &item);)
        visit_later(collector, item, (Text){0});
    for (uint32_t i = 0; i < collector->pending.count && collector->layouts->count < LAYOUT_LIMIT;
         i++) {
        const PendingType next = collector->pending.items[i];
        const Text node = llvm_metadata_node(module, next.node);
        if (text_starts_with(node, "!DICompositeType"))
            visit_composite(collector, node, next.alias);
        else if (text_starts_with(node, "!{"))
            visit_template_parameters(collector, node);
        visit_later(collector, llvm_metadata_field(node, "baseType"),
                    has_tag(node, "DW_TAG_typedef") ? llvm_metadata_field(node, "name")
                                                    : next.alias);
    }
}

/* LLVM numbers the structs that share a name in order of use, so such a name may change hands. */
static bool has_lasting_name(Text name) {
    return name.length && !text_contains(name, "std::") && !text_ends_with(name, ".anon") &&
           !text_to_unsigned(text_from(name, text_find_last(name, '.') + 1), &(uint64_t){0});
}

static void add_struct(Collector *collector, LlvmTypeId id) {
    const LlvmType *type = id == LLVM_NONE ? NULL : &collector->module->types[id];
    if (!type || type->kind != LLVM_TYPE_STRUCT || !has_lasting_name(type->name) || !type->sized)
        return;
    SCOPED(buffer_release) Buffer layout = {0};
    buffer_format(&layout, "%llu bytes:", (unsigned long long)type->size);
    for (uint64_t i = 0; i < type->count; i++)
        buffer_format(&layout, " @%llu", (unsigned long long)type->offsets[i]);
    const Text name = arena_format(collector->arena, "%%%.*s", TEXT_FORMAT(type->name));
    add_layout(collector, name, &layout);
}

static void collect_from_code(Collector *collector, const LlvmFunction *body) {
    const LlvmModule *module = collector->module;
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const LlvmSpan attributes = body->parameters[i].attributes;
        add_struct(collector, llvm_attribute_type(module, body, attributes, "byval"));
        add_struct(collector, llvm_attribute_type(module, body, attributes, "sret"));
        /* With an alignment the size is the front end's; alone, it may have been inferred. */
        Text size = {0};
        if (!llvm_find_attribute(module, attributes, "align", &size) ||
            !llvm_find_attribute(module, attributes, "dereferenceable", &size))
            continue;
        SCOPED(buffer_release) Buffer layout = {0};
        buffer_format(&layout, "%.*s bytes", TEXT_FORMAT(size));
        const Text name = arena_format(collector->arena, "args[%u]", i);
        add_layout(collector, name, &layout);
    }
    for (uint32_t i = 0; i < body->instruction_count; i++)
        if (body->instructions[i].opcode == LLVM_GETELEMENTPTR)
            add_struct(collector, body->instructions[i].source_type);
}

/* Rust's symbols tell the instances of a generic function apart only by their hashes. */
static void add_instance(Collector *collector, const LlvmFunction *body) {
    const Text name =
        llvm_metadata_field(llvm_metadata_node(collector->module, body->subprogram), "name");
    SCOPED(buffer_release) Buffer instance = {0};
    if (!text_ends_with(name, ">"))
        return;
    buffer_add_text(&instance, name);
    add_layout(collector, TEXT("the instance"), &instance);
}

void layouts_collect(Arena *arena, const VmFunction *function, CasePairList *layouts) {
    Collector collector = {.arena = arena, .module = function->module, .layouts = layouts};
    collect_from_debug_info(&collector, function->body);
    if (!layouts->count || collector.met_declaration)
        collect_from_code(&collector, function->body);
    add_instance(&collector, function->body);
}
