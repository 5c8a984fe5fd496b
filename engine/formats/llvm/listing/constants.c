/* constants.c: constants in one spelling, whichever the file chose. */
#include <math.h>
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

/* Writes the fewest digits that read back as the same number. False for a NaN or an infinity. */
static bool spell_decimal(double value, bool is_single, Buffer *out) {
    if (!isfinite(value))
        return false;
    for (int precision = 6; precision <= 16; precision++) {
        char digits[40];
        snprintf(digits, sizeof digits, "%.*e", precision, value);
        const double read = is_single ? strtof(digits, NULL) : strtod(digits, NULL);
        if (read == value) {
            buffer_add_string(out, digits);
            return true;
        }
    }
    return false;
}

static void spell_single(uint64_t bits, Buffer *out) {
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    if (!spell_decimal(value, true, out))
        buffer_format(out, "f0x%08llX", (unsigned long long)bits);
}

static void spell_double(uint64_t bits, Buffer *out) {
    double value;
    memcpy(&value, &bits, sizeof value);
    if (!spell_decimal(value, false, out))
        buffer_format(out, "0x%016llX", (unsigned long long)bits);
}

static void spell_float(const LlvmConstant *constant, LlvmTypeKind kind, Buffer *out) {
    const unsigned long long low = constant->bits;
    const unsigned long long high = constant->words ? constant->words[1] : 0;
    switch (kind) {
    case LLVM_TYPE_HALF: buffer_format(out, "0xH%04llX", low); break;
    case LLVM_TYPE_BFLOAT: buffer_format(out, "0xR%04llX", low); break;
    case LLVM_TYPE_FLOAT: spell_single(low, out); break;
    case LLVM_TYPE_DOUBLE: spell_double(low, out); break;
    case LLVM_TYPE_X86_FP80: buffer_format(out, "0xK%04llX%016llX", high, low); break;
    case LLVM_TYPE_FP128: buffer_format(out, "0xL%016llX%016llX", low, high); break;
    default: buffer_format(out, "0xM%016llX%016llX", low, high); break;
    }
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
    *text = buffer_finish(&out, unit->arena);
    return *text;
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

/* An integer or a float of at most 64 bits. */
static bool is_number(const LlvmConstant *constant) {
    return llvm_is_number(constant) && !constant->words;
}

static bool is_zero(const LlvmModule *module, const LlvmConstant *constant) {
    if (is_number(constant))
        return constant->bits == 0;
    if (constant->kind != LLVM_CONSTANT_AGGREGATE && constant->kind != LLVM_CONSTANT_SPLAT)
        return constant->kind == LLVM_CONSTANT_ZERO;
    for (uint32_t i = 0; i < constant->element_count; i++)
        if (!is_zero(module, &module->constants[constant->elements[i]]))
            return false;
    return true;
}

static bool same_element(const LlvmConstant *left, const LlvmConstant *right) {
    if (is_number(left) && is_number(right))
        return left->bits == right->bits;
    return left == right;
}

static bool is_splat(const LlvmModule *module, const LlvmConstant *vector) {
    if (module->types[vector->type].kind != LLVM_TYPE_VECTOR)
        return false;
    const LlvmConstant *first = &module->constants[vector->elements[0]];
    for (uint32_t i = 1; i < vector->element_count; i++)
        if (!same_element(first, &module->constants[vector->elements[i]]))
            return false;
    return true;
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
    if (is_zero(lister->module, constant)) {
        list_word(lister, WORD_LITERAL, TEXT("zeroinitializer"), flags);
        return;
    }
    if (is_splat(lister->module, constant)) {
        list_word(lister, WORD_KEYWORD, TEXT("splat"), flags);
        list_mark(lister, "(", TOKEN_SPACED);
        list_elements(lister, constant, 1, 0);
        list_mark(lister, ")", 0);
        return;
    }
    if (list_as_digest(lister, index, flags))
        return;
    const Brackets brackets = llvm_brackets(&lister->module->types[constant->type]);
    list_mark(lister, brackets.open, flags);
    list_elements(lister, constant, constant->element_count, brackets.inner_flags);
    list_mark(lister, brackets.close, brackets.inner_flags);
}

static LlvmSpan span_of(const Lister *lister, Text text) {
    const uint32_t start = (uint32_t)(text.bytes - lister->module->source.text.bytes);
    return (LlvmSpan){start, start + (uint32_t)text.length};
}

/* Whether it is a cast or an all-zero index that is not written once pointers are opaque. */
static bool only_retypes_pointer(const LlvmModule *module, uint32_t index) {
    const LlvmConstant *expression = &module->constants[index];
    if (expression->opcode == LLVM_BITCAST &&
        module->constants[expression->elements[0]].type == expression->type)
        return true;
    const LlvmGlobal *global = llvm_constant_global(module, index);
    const LlvmType *type = &module->types[expression->type];
    return global && type->kind == LLVM_TYPE_POINTER &&
           type->address_space == global->address_space;
}

/* For a number that Julia's code turns into a pointer. */
static void note_address(Lister *lister, const LlvmConstant *number) {
    if (number->type != LLVM_I64 || !llvm_is_address(number->bits))
        return;
    if (handle_map_get(&lister->addresses, number->bits) == TABLE_NONE)
        handle_map_set(lister->arena, &lister->addresses, number->bits, ADDRESS_UNLISTED);
}

static void list_expression(Lister *lister, uint32_t index, unsigned flags) {
    const LlvmModule *module = lister->module;
    const LlvmConstant *expression = &module->constants[index];
    if (only_retypes_pointer(module, index)) {
        list_constant(lister, expression->elements[0], flags);
        return;
    }
    if (lister->unit->julia && expression->opcode == LLVM_INTTOPTR)
        note_address(lister, &module->constants[expression->elements[0]]);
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

static Text zero_text(const LlvmType *type) {
    switch (type->kind) {
    case LLVM_TYPE_POINTER: return TEXT("null");
    case LLVM_TYPE_OTHER: return TEXT("none");
    default: return TEXT("zeroinitializer");
    }
}

void list_constant(Lister *lister, uint32_t index, unsigned flags) {
    const LlvmConstant *constant = &lister->module->constants[index];
    switch ((LlvmConstantKind)constant->kind) {
    case LLVM_CONSTANT_INTEGER:
    case LLVM_CONSTANT_FLOAT: list_number(lister, index, flags); break;
    case LLVM_CONSTANT_ZERO:
        list_word(lister, WORD_LITERAL, zero_text(&lister->module->types[constant->type]), flags);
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
