/* layout.c: sizes, alignments and offsets, by the module's data layout. */
#include "engine/llvm/parse/parser.h"

#define SIZE_LIMIT (UINT64_C(1) << 48)

/* One "i64:64" of the data layout. For 'p' the key is an address space, else a width. */
typedef struct {
    char kind;
    uint32_t key, bits, alignment;
} Rule;

typedef struct {
    Parser *parser;
    VECTOR(Rule) rules; /* a later one overrides an earlier */
    uint16_t *heights;  /* by type; 0 until it is laid out */
} Layout;

/* What LLVM assumes where the module says nothing. */
static const char defaults[] = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-"
                               "f128:128-v64:64-v128:128-a:0";
/* A module with no data layout is compiled with its target's, most likely a 64-bit one. */
static const char host_like[] = "i64:64-i128:128-f80:128";

static bool read_rules(Layout *layout, Text rest) {
    for (Text entry; text_split(&rest, '-', &entry);) {
        if (text_is(entry, "E") || text_is(entry, "e"))
            layout->parser->module->big_endian = text_is(entry, "E");
        if (!entry.length || !strchr("pifva", entry.bytes[0]))
            continue;
        const char kind = entry.bytes[0];
        uint64_t fields[3] = {0};
        entry = text_from(entry, 1);
        while (entry.length && byte_is_letter(entry.bytes[0]))
            entry = text_from(entry, 1);
        Text field;
        for (size_t i = 0; i < COUNT_OF(fields) && text_split(&entry, ':', &field); i++)
            if (!text_to_unsigned(field, &fields[i]) || fields[i] > 1 << 24)
                fields[i] = 0;
        const uint32_t alignment = (uint32_t)fields[kind == 'p' ? 2 : 1] / 8;
        const Rule rule = {kind, (uint32_t)fields[0], fields[1] ? (uint32_t)fields[1] : 64,
                           alignment ? alignment : 1};
        if (!PARSER_PUSH(layout->parser, &layout->parser->scratch, &layout->rules, rule))
            return false;
    }
    return true;
}

static const Rule *find_rule(const Layout *layout, char kind, uint64_t key) {
    for (uint32_t i = layout->rules.count; i-- > 0;)
        if (layout->rules.items[i].kind == kind && layout->rules.items[i].key == key)
            return &layout->rules.items[i];
    return NULL;
}

/* That of the narrowest integer that is at least as wide, else of the widest. */
static uint32_t integer_alignment(const Layout *layout, uint32_t bits) {
    uint32_t best = 0;
    for (uint32_t i = 0; i < layout->rules.count; i++) {
        const Rule *rule = &layout->rules.items[i];
        if (rule->kind == 'i' &&
            (best < bits ? rule->key > best : rule->key >= bits && rule->key < best))
            best = rule->key;
    }
    return find_rule(layout, 'i', best)->alignment;
}

static uint32_t natural_alignment(const Layout *layout, char kind, uint64_t bits) {
    const Rule *rule = find_rule(layout, kind, bits);
    uint32_t alignment = 1;
    while (alignment < (bits + 7) / 8 && alignment < UINT32_C(1) << 31)
        alignment *= 2;
    return rule ? rule->alignment : alignment;
}

static uint64_t round_up(uint64_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static void set_size(LlvmType *type, uint64_t store_size, uint32_t alignment) {
    if (store_size >= SIZE_LIMIT / 2)
        return;
    type->sized = true;
    type->store_size = store_size;
    type->alignment = alignment;
    type->size = round_up(store_size, alignment);
}

static bool lay_out_struct(Layout *layout, LlvmType *type) {
    const LlvmType *types = layout->parser->types.items;
    uint64_t *offsets = ARENA_ARRAY(layout->parser->arena, uint64_t, type->count), size = 0;
    if (!(type->offsets = offsets))
        return error_memory(layout->parser->error);
    uint32_t alignment = 1;
    for (uint64_t i = 0; i < type->count; i++) {
        const LlvmType *member = &types[type->members[i]];
        if (!member->sized || size >= SIZE_LIMIT)
            return true;
        offsets[i] = type->packed ? size : round_up(size, member->alignment);
        size = offsets[i] + member->size;
        if (!type->packed && member->alignment > alignment)
            alignment = member->alignment;
    }
    const uint32_t least = type->packed ? 1 : find_rule(layout, 'a', 0)->alignment;
    if (type->members)
        set_size(type, round_up(size, alignment), alignment > least ? alignment : least);
    return true;
}

static bool lay_out_alone(Layout *layout, LlvmType *type) {
    static const uint8_t float_bits[] = {
        [LLVM_TYPE_HALF] = 16,      [LLVM_TYPE_BFLOAT] = 16,   [LLVM_TYPE_FLOAT] = 32,
        [LLVM_TYPE_DOUBLE] = 64,    [LLVM_TYPE_X86_FP80] = 80, [LLVM_TYPE_FP128] = 128,
        [LLVM_TYPE_PPC_FP128] = 128};
    const LlvmType *element = &layout->parser->types.items[type->element];
    if (type->kind == LLVM_TYPE_STRUCT)
        return lay_out_struct(layout, type);
    if (type->kind == LLVM_TYPE_INTEGER)
        set_size(type, (type->bits + 7) / 8, integer_alignment(layout, type->bits));
    else if (type->kind < COUNT_OF(float_bits) && float_bits[type->kind]) {
        type->bits = float_bits[type->kind];
        set_size(type, type->bits / 8, natural_alignment(layout, 'f', type->bits));
    } else if (type->kind == LLVM_TYPE_POINTER) {
        const Rule *rule = find_rule(layout, 'p', type->address_space);
        rule = rule ? rule : find_rule(layout, 'p', 0);
        type->bits = rule->bits;
        set_size(type, (rule->bits + 7) / 8, rule->alignment);
    } else if (type->kind == LLVM_TYPE_VECTOR && element->bits && !type->scalable) {
        const uint64_t bits = type->count * element->bits;
        set_size(type, (bits + 7) / 8, natural_alignment(layout, 'v', bits));
    } else if (type->kind == LLVM_TYPE_ARRAY && element->sized &&
               (!element->size || type->count < SIZE_LIMIT / element->size))
        set_size(type, type->count * element->size, element->alignment);
    return true;
}

static bool lay_out(Layout *layout, LlvmTypeId id, unsigned depth) {
    if (layout->heights[id])
        return true;
    LlvmType *type = &layout->parser->types.items[id];
    const uint64_t member_count = type->members ? type->count : 0;
    unsigned height = 0;
    for (uint64_t i = 0; i <= member_count && id != LLVM_VOID && depth < LLVM_NESTING_LIMIT; i++) {
        const LlvmTypeId part = i < member_count ? type->members[i] : type->element;
        if (!lay_out(layout, part, depth + 1))
            return false;
        height = layout->heights[part] > height ? layout->heights[part] : height;
    }
    if (depth + height >= LLVM_NESTING_LIMIT)
        return error_at(layout->parser->error, (Location){layout->parser->module->source.path},
                        "the type %%%.*s contains itself, or is nested deeper than the limit of %d",
                        TEXT_FORMAT(type->name), LLVM_NESTING_LIMIT);
    layout->heights[id] = (uint16_t)(height + 1);
    return lay_out_alone(layout, type);
}

bool parser_lay_out_types(Parser *parser) {
    Layout layout = {parser,
                     .heights = ARENA_ARRAY(&parser->scratch, uint16_t, parser->types.count)};
    if (!layout.heights)
        return error_memory(parser->error);
    const Text given = parser->module->data_layout;
    if (!read_rules(&layout, text_of(defaults)) ||
        !read_rules(&layout, given.length ? given : text_of(host_like)))
        return false;
    for (LlvmTypeId id = 0; id < parser->types.count; id++)
        if (!lay_out(&layout, id, 0))
            return false;
    return true;
}
