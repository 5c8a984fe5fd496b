/* constants.c: constants in one spelling, whichever the file chose. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/formats/llvm/listing/lister.h"

enum {
    ELEMENTS_PER_LINE = 8,
    /* Beyond this many bytes, a table that functions depend on is shown as its digest. */
    LARGEST_SHOWN = 16 << 10,
};

static void spell_integer(const LlvmConstant *constant, uint32_t bits, Buffer *out) {
    const uint32_t count = (bits + 63) / 64;
    /* A wide one is decimal too if it is only the sign extension of its lowest word. */
    const uint64_t extension = (int64_t)constant->bits < 0 ? UINT64_MAX : 0;
    bool small = true;
    for (uint32_t i = 1; i < count; i++)
        small &= constant->words[i] == extension >> (i + 1 == count ? count * 64 - bits : 0);
    const uint32_t unused = bits < 64 ? 64 - bits : 0;
    if (bits == 1)
        buffer_add_string(out, constant->bits ? "true" : "false");
    else if (small)
        buffer_add_signed(out, (int64_t)(constant->bits << unused) >> unused);
    else
        for (uint32_t i = count; i-- > 0;)
            buffer_format(out, "%s%016llX", i + 1 == count ? "u0x" : "",
                          (unsigned long long)constant->words[i]);
}

static void spell_float(const LlvmConstant *constant, LlvmTypeKind kind, Buffer *out) {
    const unsigned long long low = constant->bits, high = constant->words ? constant->words[1] : 0;
    if (kind == LLVM_TYPE_HALF || kind == LLVM_TYPE_BFLOAT)
        buffer_format(out, "0x%c%04llX", kind == LLVM_TYPE_HALF ? 'H' : 'R', low);
    else if (kind == LLVM_TYPE_X86_FP80)
        buffer_format(out, "0xK%04llX%016llX", high, low);
    else if (kind > LLVM_TYPE_DOUBLE)
        buffer_format(out, "0x%c%016llX%016llX", kind == LLVM_TYPE_FP128 ? 'L' : 'M', low, high);
    if (kind != LLVM_TYPE_FLOAT && kind != LLVM_TYPE_DOUBLE)
        return;
    float single;
    double value;
    memcpy(&single, &(uint32_t){(uint32_t)low}, sizeof single);
    memcpy(&value, &low, sizeof value);
    value = kind == LLVM_TYPE_FLOAT ? single : value;
    char digits[40];
    /* The fewest digits that read back as the same number; a NaN has none. */
    for (int precision = 6; precision <= 16 && value - value == 0; precision++) {
        snprintf(digits, sizeof digits, "%.*e", precision, value);
        if (kind == LLVM_TYPE_FLOAT ? strtof(digits, NULL) == single
                                    : strtod(digits, NULL) == value) {
            buffer_add_string(out, digits);
            return;
        }
    }
    buffer_format(out, kind == LLVM_TYPE_FLOAT ? "f0x%08llX" : "0x%016llX", low);
}

static Text literal_text(LlvmUnit *unit, uint32_t index) {
    Text *text = &unit->constants[index].text;
    if (text->bytes)
        return *text;
    const LlvmConstant *constant = &unit->module->constants[index];
    const LlvmType *type = &unit->module->types[constant->type];
    SCOPED(buffer_release) Buffer out = {0};
    if (constant->kind == LLVM_CONSTANT_INTEGER)
        spell_integer(constant, type->bits, &out);
    else if (constant->kind == LLVM_CONSTANT_FLOAT)
        spell_float(constant, type->kind, &out);
    else {
        buffer_add_byte(&out, 'c');
        llvm_spell_string(constant->text, &out);
    }
    return *text = buffer_finish(&out, unit->arena);
}

/* One word for each address, numbered like a value. */
static void list_address(Lister *lister, uint32_t index, unsigned flags) {
    const uint64_t address = lister->module->constants[index].bits;
    WordId word = handle_map_get(&lister->addresses, address);
    if (word == ADDRESS_UNLISTED) {
        word = listing_local(lister->builder, WORD_LITERAL, TEXT("address"), (Text){0},
                             literal_text(lister->unit, index));
        handle_map_set(lister->arena, &lister->addresses, address, word);
    }
    listing_add_token(lister->builder, word, flags);
}

static void list_number(Lister *lister, uint32_t index, unsigned flags) {
    Spelt *spelt = &lister->unit->constants[index];
    const LlvmConstant *constant = &lister->module->constants[index];
    if (constant->type == LLVM_I64 &&
        handle_map_get(&lister->addresses, constant->bits) != TABLE_NONE) {
        list_address(lister, index, flags);
        return;
    }
    if (spelt->listing != lister->unit->listing_count || lister->weight != WEIGHT_CODE) {
        spelt->word = listing_word(lister->builder, WORD_LITERAL, lister->weight,
                                   literal_text(lister->unit, index));
        spelt->listing = lister->weight == WEIGHT_CODE ? lister->unit->listing_count : 0;
    }
    listing_add_token(lister->builder, spelt->word, flags);
}

static bool is_number(const LlvmConstant *constant) {
    return constant->kind <= LLVM_CONSTANT_FLOAT && !constant->words;
}

static bool is_zero(const LlvmModule *module, const LlvmConstant *constant) {
    bool zero = constant->kind == LLVM_CONSTANT_AGGREGATE || constant->kind == LLVM_CONSTANT_SPLAT;
    for (uint32_t i = 0; zero && i < constant->element_count; i++)
        zero = is_zero(module, &module->constants[constant->elements[i]]);
    return zero || constant->kind == LLVM_CONSTANT_ZERO || (is_number(constant) && !constant->bits);
}

static bool is_splat(const LlvmModule *module, const LlvmConstant *vector) {
    const LlvmConstant *first = &module->constants[vector->elements[0]];
    for (uint32_t i = 1; i < vector->element_count; i++) {
        const LlvmConstant *other = &module->constants[vector->elements[i]];
        if (other != first && !(is_number(first) && is_number(other) && first->bits == other->bits))
            return false;
    }
    return module->types[vector->type].kind == LLVM_TYPE_VECTOR;
}

static void list_elements(Lister *lister, const LlvmConstant *constant, uint32_t count,
                          unsigned first_flags) {
    const LlvmModule *module = lister->module;
    const bool wraps =
        lister->in_initializer && module->types[constant->type].kind == LLVM_TYPE_ARRAY;
    const uint32_t first_position = llvm_first_position(module, lister->in_initializer, constant);
    const Weight weight = lister->weight;
    for (uint32_t i = 0; i < count; i++) {
        const LlvmConstant *element = &module->constants[constant->elements[i]];
        const uint32_t per_line = is_number(element) ? ELEMENTS_PER_LINE : 1;
        if (i)
            list_mark(lister, ",", 0);
        if (i == first_position)
            lister->weight = WEIGHT_POSITION;
        if (wraps && count > per_line && i % per_line == 0)
            listing_open_line(lister->builder, lister->initializer_lines, SHOWN_ALWAYS, 4);
        list_type(lister, element->type, (Text){0}, i ? TOKEN_SPACED : first_flags);
        list_constant(lister, constant->elements[i], TOKEN_SPACED);
    }
    lister->weight = weight;
}

/* A large table of plain numbers would be repeated in every function that uses it. */
static bool list_as_digest(Lister *lister, uint32_t index, unsigned flags) {
    const LlvmModule *module = lister->module;
    const LlvmConstant *table = &module->constants[index];
    if (lister->initializer_lines != LINE_DEPENDENCY ||
        module->types[table->type].size <= LARGEST_SHOWN)
        return false;
    Digest digest = digest_of(table->text);
    for (uint32_t i = 0; i < table->element_count; i++) {
        if (!is_number(&module->constants[table->elements[i]]))
            return false;
        digest = digest_combine(digest, digest_of(literal_text(lister->unit, table->elements[i])));
    }
    list_word(lister, WORD_STRING,
              arena_format(lister->arena, "<contents %s>", digest_hex(digest).digits), flags);
    return true;
}

static void list_aggregate(Lister *lister, uint32_t index, unsigned flags) {
    const LlvmConstant *constant = &lister->module->constants[index];
    const LlvmType *type = &lister->module->types[constant->type];
    const bool structure = type->kind == LLVM_TYPE_STRUCT, array = type->kind == LLVM_TYPE_ARRAY;
    if (is_zero(lister->module, constant))
        list_word(lister, WORD_LITERAL, TEXT("zeroinitializer"), flags);
    else if (is_splat(lister->module, constant)) {
        list_word(lister, WORD_KEYWORD, TEXT("splat"), flags);
        list_mark(lister, "(", TOKEN_SPACED);
        list_elements(lister, constant, 1, 0);
        list_mark(lister, ")", 0);
    } else if (!list_as_digest(lister, index, flags)) {
        list_mark(lister, array ? "[" : !structure ? "<" : type->packed ? "<{" : "{", flags);
        list_elements(lister, constant, constant->element_count, structure ? TOKEN_SPACED : 0);
        list_mark(lister,
                  array          ? "]"
                  : !structure   ? ">"
                  : type->packed ? "}>"
                                 : "}",
                  structure ? TOKEN_SPACED : 0);
    }
}

static LlvmSpan span_of(const Lister *lister, Text text) {
    const uint32_t start = (uint32_t)(text.bytes - lister->module->source.text.bytes);
    return (LlvmSpan){start, start + (uint32_t)text.length};
}

static void list_expression(Lister *lister, uint32_t index, unsigned flags) {
    const LlvmModule *module = lister->module;
    const LlvmConstant *expression = &module->constants[index];
    const LlvmConstant *first = &module->constants[expression->elements[0]];
    const LlvmGlobal *global = llvm_constant_global(module, index);
    /* With opaque pointers, a cast or an all-zero index is no longer written. */
    if ((global && module->types[expression->type].kind == LLVM_TYPE_POINTER &&
         module->types[expression->type].address_space == global->address_space) ||
        (expression->opcode == LLVM_BITCAST && first->type == expression->type)) {
        list_constant(lister, expression->elements[0], flags);
        return;
    }
    if (lister->unit->julia && expression->opcode == LLVM_INTTOPTR && first->type == LLVM_I64 &&
        llvm_is_address(first->bits) &&
        handle_map_get(&lister->addresses, first->bits) == TABLE_NONE)
        handle_map_set(lister->arena, &lister->addresses, first->bits, ADDRESS_UNLISTED);
    list_word(lister, WORD_OPCODE, text_of(llvm_opcodes[expression->opcode].spelling), flags);
    list_span(lister, span_of(lister, expression->text), NULL, TOKEN_SPACED);
    list_mark(lister, "(", TOKEN_SPACED);
    if (expression->opcode == LLVM_GETELEMENTPTR) {
        list_type(lister, expression->source_type, (Text){0}, 0);
        list_mark(lister, ",", 0);
    }
    list_elements(lister, expression, expression->element_count,
                  expression->opcode == LLVM_GETELEMENTPTR ? TOKEN_SPACED : 0);
    if (llvm_opcodes[expression->opcode].shape == LLVM_SHAPE_CAST) {
        list_word(lister, WORD_KEYWORD, TEXT("to"), TOKEN_SPACED);
        list_type(lister, expression->type, (Text){0}, TOKEN_SPACED);
    }
    list_mark(lister, ")", 0);
}

static void list_block_address(Lister *lister, const LlvmConstant *address, unsigned flags) {
    const LlvmGlobal *global = &lister->module->globals[address->global];
    list_word(lister, WORD_KEYWORD, TEXT("blockaddress"), flags);
    list_mark(lister, "(", 0);
    list_symbol(lister, global, 0);
    list_mark(lister, ",", 0);
    if (global == lister->own)
        list_value(lister, llvm_value(LLVM_BLOCK, (uint32_t)address->bits), TOKEN_SPACED);
    else
        list_word(lister, WORD_LITERAL,
                  arena_format(lister->arena, "%%bb%u", (unsigned)address->bits), TOKEN_SPACED);
    list_mark(lister, ")", 0);
}

void list_constant(Lister *lister, uint32_t index, unsigned flags) {
    const LlvmConstant *constant = &lister->module->constants[index];
    const LlvmTypeKind type = lister->module->types[constant->type].kind;
    switch ((LlvmConstantKind)constant->kind) {
    case LLVM_CONSTANT_INTEGER:
    case LLVM_CONSTANT_FLOAT: list_number(lister, index, flags); break;
    case LLVM_CONSTANT_ZERO:
        list_word(lister, WORD_LITERAL,
                  type == LLVM_TYPE_POINTER ? TEXT("null")
                  : type == LLVM_TYPE_OTHER ? TEXT("none")
                                            : TEXT("zeroinitializer"),
                  flags);
        break;
    case LLVM_CONSTANT_UNDEF: list_word(lister, WORD_LITERAL, TEXT("undef"), flags); break;
    case LLVM_CONSTANT_POISON: list_word(lister, WORD_LITERAL, TEXT("poison"), flags); break;
    case LLVM_CONSTANT_GLOBAL:
        if (constant->text.length)
            list_word(lister, WORD_KEYWORD, constant->text, flags);
        list_symbol(lister, &lister->module->globals[constant->global],
                    constant->text.length ? TOKEN_SPACED : flags);
        break;
    case LLVM_CONSTANT_BYTES:
        if (!list_as_digest(lister, index, flags))
            list_word(lister, WORD_STRING, literal_text(lister->unit, index), flags);
        break;
    case LLVM_CONSTANT_AGGREGATE:
    case LLVM_CONSTANT_SPLAT: list_aggregate(lister, index, flags); break;
    case LLVM_CONSTANT_EXPRESSION: list_expression(lister, index, flags); break;
    case LLVM_CONSTANT_BLOCK_ADDRESS: list_block_address(lister, constant, flags); break;
    case LLVM_CONSTANT_METADATA:
        if (llvm_metadata_number(constant->text) != LLVM_NONE) {
            list_node(lister, constant->text, lister->weight, flags);
            break;
        }
        /* fall through */
    case LLVM_CONSTANT_OPAQUE:
        list_span(lister, span_of(lister, constant->text), NULL, flags);
        break;
    case LLVM_CONSTANT_ASSEMBLY: list_span(lister, constant->span, NULL, flags); break;
    }
}

void list_value(Lister *lister, LlvmValue value, unsigned flags) {
    const uint32_t index = llvm_value_index(value);
    switch (llvm_value_kind(value)) {
    case LLVM_RESULT: listing_add_token(lister->builder, lister->results[index], flags); break;
    case LLVM_ARGUMENT: listing_add_token(lister->builder, lister->arguments[index], flags); break;
    case LLVM_BLOCK: listing_add_token(lister->builder, lister->labels[index], flags); break;
    case LLVM_CONSTANT: list_constant(lister, index, flags); break;
    }
}
