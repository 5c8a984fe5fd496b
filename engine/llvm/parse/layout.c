/* layout.c: sizes, alignments and offsets, by the module's data layout. */
#include "engine/llvm/parse/parser.h"

#define SIZE_LIMIT (UINT64_C(1) << 48)

/* One "i64:64" of the data layout. For 'p' the key is an address space, else a width. */
typedef struct {
    char kind;
    uint32_t key;
    uint32_t bits;      /* of a pointer */
    uint32_t alignment; /* in bytes */
} Rule;

typedef struct {
    LlvmParser *parser;
    VECTOR(Rule) rules; /* a later one overrides an earlier */
    uint16_t *heights;  /* by type, how deeply it nests; 0 until it is laid out */
} Layout;

/* What LLVM assumes where the module says nothing. */
static const char defaults[] = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-"
                               "f128:128-v64:64-v128:128-a:0";
/* A module with no data layout is compiled with its target's, most likely a 64-bit one. */
static const char host_like[] = "i64:64-i128:128-f80:128";

/* "i64:64" or "p3:32:32". A number that is missing or absurd counts as 0. */
static Rule read_rule(Text entry) {
    const char kind = entry.bytes[0];
    entry = text_from(entry, 1);
    while (entry.length && byte_is_letter(entry.bytes[0]))
        entry = text_from(entry, 1);
    uint64_t fields[3] = {0};
    Text field;
    for (size_t i = 0; i < COUNT_OF(fields) && text_split(&entry, ':', &field); i++)
        if (!text_to_unsigned(field, &fields[i]) || fields[i] > 1 << 24)
            fields[i] = 0;
    const uint32_t alignment = (uint32_t)fields[kind == 'p' ? 2 : 1] / 8;
    return (Rule){.kind = kind,
                  .key = (uint32_t)fields[0],
                  .bits = fields[1] ? (uint32_t)fields[1] : 64,
                  .alignment = GREATER(alignment, 1)};
}

static void read_rules(Layout *layout, Text rest) {
    for (Text entry; text_split(&rest, '-', &entry);) {
        if (text_is(entry, "E") || text_is(entry, "e"))
            layout->parser->module->big_endian = text_is(entry, "E");
        else if (entry.length && strchr("pifva", entry.bytes[0]))
            VECTOR_PUSH(&layout->parser->scratch, &layout->rules, read_rule(entry));
    }
}

static const Rule *find_rule(const Layout *layout, char kind, uint64_t key) {
    for (uint32_t i = layout->rules.count; i-- > 0;)
        if (layout->rules.items[i].kind == kind && layout->rules.items[i].key == key)
            return &layout->rules.items[i];
    return NULL;
}

/* That of the narrowest integer that is at least as wide, else of the widest. */
static uint32_t integer_alignment(const Layout *layout, uint32_t bits) {
    uint32_t widest = 0, narrowest_fit = UINT32_MAX;
    for (uint32_t i = 0; i < layout->rules.count; i++) {
        const Rule *rule = &layout->rules.items[i];
        if (rule->kind != 'i')
            continue;
        widest = GREATER(widest, rule->key);
        if (rule->key >= bits)
            narrowest_fit = LESSER(narrowest_fit, rule->key);
    }
    return find_rule(layout, 'i', LESSER(narrowest_fit, widest))->alignment;
}

/* That of the rule for exactly this width, else its size rounded up to a power of two. */
static uint32_t natural_alignment(const Layout *layout, char kind, uint64_t bits) {
    const Rule *rule = find_rule(layout, kind, bits);
    if (rule)
        return rule->alignment;
    uint32_t alignment = 1;
    while (alignment < (bits + 7) / 8 && alignment < UINT32_C(1) << 31)
        alignment *= 2;
    return alignment;
}

static uint64_t round_up(uint64_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* A type that is too large stays without a size. */
static void set_size(LlvmType *type, uint64_t store_size, uint32_t alignment) {
    if (store_size >= SIZE_LIMIT / 2)
        return;
    type->sized = true;
    type->store_size = store_size;
    type->alignment = alignment;
    type->size = round_up(store_size, alignment);
}

static void lay_out_struct(Layout *layout, LlvmType *type) {
    uint64_t *offsets = ARENA_ARRAY(layout->parser->arena, uint64_t, type->count);
    type->offsets = offsets;
    if (!type->members)
        return;
    uint64_t size = 0;
    uint32_t alignment = 1;
    for (uint64_t i = 0; i < type->count; i++) {
        const LlvmType *member = &layout->parser->types.items[type->members[i]];
        if (!member->sized || size >= SIZE_LIMIT)
            return;
        const uint32_t member_alignment = type->packed ? 1 : member->alignment;
        offsets[i] = round_up(size, member_alignment);
        size = offsets[i] + member->size;
        alignment = GREATER(alignment, member_alignment);
    }
    const uint32_t least = type->packed ? 1 : find_rule(layout, 'a', 0)->alignment;
    set_size(type, round_up(size, alignment), GREATER(alignment, least));
}

static void lay_out_float(const Layout *layout, LlvmType *type) {
    static const uint8_t float_bits[] = {
        [LLVM_TYPE_HALF] = 16,      [LLVM_TYPE_BFLOAT] = 16,   [LLVM_TYPE_FLOAT] = 32,
        [LLVM_TYPE_DOUBLE] = 64,    [LLVM_TYPE_X86_FP80] = 80, [LLVM_TYPE_FP128] = 128,
        [LLVM_TYPE_PPC_FP128] = 128};
    type->bits = float_bits[type->kind];
    set_size(type, type->bits / 8, natural_alignment(layout, 'f', type->bits));
}

static void lay_out_pointer(const Layout *layout, LlvmType *type) {
    const Rule *rule = find_rule(layout, 'p', type->address_space);
    if (!rule)
        rule = find_rule(layout, 'p', 0);
    type->bits = rule->bits;
    set_size(type, (rule->bits + 7) / 8, rule->alignment);
}

static void lay_out_vector(const Layout *layout, LlvmType *type, const LlvmType *element) {
    if (element->bits == 0 || type->scalable)
        return;
    const uint64_t bits = type->count * element->bits;
    set_size(type, (bits + 7) / 8, natural_alignment(layout, 'v', bits));
}

static void lay_out_array(LlvmType *type, const LlvmType *element) {
    const bool too_large = element->size && type->count >= SIZE_LIMIT / element->size;
    if (element->sized && !too_large)
        set_size(type, type->count * element->size, element->alignment);
}

/* Its members and its element are laid out already. */
static void lay_out_alone(Layout *layout, LlvmType *type) {
    const LlvmType *element = &layout->parser->types.items[type->element];
    switch (type->kind) {
    case LLVM_TYPE_INTEGER:
        set_size(type, (type->bits + 7) / 8, integer_alignment(layout, type->bits));
        break;
    case LLVM_TYPE_POINTER: lay_out_pointer(layout, type); break;
    case LLVM_TYPE_STRUCT: lay_out_struct(layout, type); break;
    case LLVM_TYPE_VECTOR: lay_out_vector(layout, type, element); break;
    case LLVM_TYPE_ARRAY: lay_out_array(type, element); break;
    default:
        if (llvm_is_float_kind(type->kind))
            lay_out_float(layout, type);
    }
}

static bool lay_out(Layout *layout, LlvmTypeId id, unsigned depth) {
    if (layout->heights[id])
        return true;
    LlvmType *type = &layout->parser->types.items[id];
    unsigned height = 0;
    if (id != LLVM_VOID && depth < LLVM_NESTING_LIMIT) {
        /* First its members and then its element, which is void where there is none. */
        const uint64_t member_count = type->members ? type->count : 0;
        for (uint64_t i = 0; i <= member_count; i++) {
            const LlvmTypeId part = i < member_count ? type->members[i] : type->element;
            if (!lay_out(layout, part, depth + 1))
                return false;
            height = GREATER(height, layout->heights[part]);
        }
    }
    if (depth + height >= LLVM_NESTING_LIMIT)
        return error_in_file(
            layout->parser->error, layout->parser->module->source.path,
            "the type %%%.*s contains itself, or is nested deeper than the limit of %d",
            TEXT_FORMAT(type->name), LLVM_NESTING_LIMIT);
    layout->heights[id] = (uint16_t)(height + 1);
    lay_out_alone(layout, type);
    return true;
}

bool parser_lay_out_types(LlvmParser *parser) {
    Layout layout = {.parser = parser,
                     .heights = ARENA_ARRAY(&parser->scratch, uint16_t, parser->types.count)};
    const Text given = parser->module->data_layout;
    read_rules(&layout, text_of(defaults));
    read_rules(&layout, given.length ? given : text_of(host_like));
    for (LlvmTypeId id = 0; id < parser->types.count; id++)
        if (!lay_out(&layout, id, 0))
            return false;
    return true;
}
