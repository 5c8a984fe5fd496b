/* values.c: between a case's values and the machine's. */
#include "engine/run/cases/values.h"

#include "engine/llvm/operations.h"

/* The widest integer that a case can give or get. */
enum { WIDEST_INTEGER = 4096 };
enum { MOST_WORDS_SHOWN = 16 };

bool value_has_parts(const LlvmType *type) {
    return type->kind == LLVM_TYPE_STRUCT || type->kind == LLVM_TYPE_ARRAY ||
           type->kind == LLVM_TYPE_VECTOR;
}

ValuePart value_part(const LlvmModule *module, const LlvmType *type, uint64_t index) {
    if (type->kind == LLVM_TYPE_STRUCT)
        return (ValuePart){type->members[index], type->offsets[index]};
    const LlvmType *element = &module->types[type->element];
    if (type->kind == LLVM_TYPE_ARRAY)
        return (ValuePart){type->element, index * element->size};
    uint64_t lane = 1;
    while (lane * 8 < element->bits)
        lane += lane < 8 ? lane : 8;
    return (ValuePart){type->element, index * lane};
}

static bool check_parts(const LlvmModule *module, const LlvmType *type, const CaseValue *value,
                        Buffer *out) {
    const size_t start = out->length;
    for (uint32_t i = 0; i < value->item_count; i++) {
        buffer_format(out, "[%u]", i);
        if (!value_check(module, value_part(module, type, i).type, &value->items[i], out))
            return false;
        out->length = start;
    }
    return true;
}

bool value_check(const LlvmModule *module, LlvmTypeId id, const CaseValue *value, Buffer *out) {
    const LlvmType *type = &module->types[id];
    const bool number = value->kind == CASE_NUMBER;
    uint8_t scratch[WIDEST_INTEGER / 8];
    FloatFormat format;
    if (value_has_parts(type)) {
        if (value->kind == CASE_LIST && value->item_count == type->count)
            return check_parts(module, type, value, out);
        buffer_format(out, ": expected a list of %llu for ", (unsigned long long)type->count);
    } else if (type->kind == LLVM_TYPE_POINTER) {
        if (!number && value->kind != CASE_LIST)
            return true;
        buffer_add_string(out, ": expected null or a buffer, such as {\"zeros\": 16}, for ");
    } else if (type->kind == LLVM_TYPE_INTEGER && type->bits <= WIDEST_INTEGER) {
        /* Calling conventions pass pointers within small structs as i64. */
        if (id == LLVM_I64 && (value->kind == CASE_OBJECT || value->kind == CASE_GLOBAL))
            return true;
        if (number && case_number_integer(value->text, type->bits, scratch))
            return true;
        buffer_add_string(out, ": expected a whole number that fits ");
    } else if (llvm_float_format(type, &format)) {
        if (number)
            return true;
        buffer_add_string(out, ": expected a number for ");
    } else {
        buffer_add_string(out, ": a case has no value of type ");
    }
    llvm_spell_type(module, id, out);
    return false;
}

void value_encode(const ValueEncoder *encoder, LlvmTypeId id, const CaseValue *value,
                  uint8_t *bytes) {
    const LlvmType *type = &encoder->module->types[id];
    FloatFormat format;
    if (value->kind == CASE_LIST) {
        for (uint32_t i = 0; i < value->item_count; i++) {
            const ValuePart part = value_part(encoder->module, type, i);
            value_encode(encoder, part.type, &value->items[i], bytes + part.offset);
        }
    } else if (value->kind != CASE_NUMBER) {
        const VmAddress address = encoder->address_of(encoder->context, value);
        memcpy(bytes, &address, LESSER(type->bits / 8, sizeof address));
    } else if (llvm_float_format(type, &format)) {
        long double real = 0;
        case_number_real(value->text, float_width(format) > 64, &real);
        const FloatBits bits = float_from_host(format, real);
        memcpy(bytes, &bits, float_width(format) / 8);
    } else {
        case_number_integer(value->text, type->bits, bytes);
    }
}

static bool decode_parts(const ValueDecoder *decoder, const LlvmType *type, const uint8_t *bytes,
                         CaseValue *value) {
    CaseValue *items = ARENA_ARRAY(decoder->arena, CaseValue, type->count);
    *value = (CaseValue){.kind = CASE_LIST, .items = items, .item_count = (uint32_t)type->count};
    for (uint32_t i = 0; i < value->item_count; i++) {
        const ValuePart part = value_part(decoder->module, type, i);
        if (!value_decode(decoder, part.type, (LlvmSpan){0}, bytes + part.offset, &items[i]))
            return false;
    }
    return true;
}

bool value_decode(const ValueDecoder *decoder, LlvmTypeId id, LlvmSpan attributes,
                  const uint8_t *bytes, CaseValue *value) {
    const LlvmType *type = &decoder->module->types[id];
    FloatFormat format;
    *value = (CaseValue){.kind = CASE_NULL};
    if (value_has_parts(type))
        return decode_parts(decoder, type, bytes, value);
    if (type->kind == LLVM_TYPE_POINTER || id == LLVM_I64) {
        MemoryObject object;
        memcpy(&value->offset, bytes, LESSER(type->bits / 8, sizeof value->offset));
        if (decoder->vm && memory_find(decoder->vm, (VmAddress)value->offset, &object))
            return decoder->describe(decoder->context, (VmAddress)value->offset, &object, value);
    }
    if (llvm_float_format(type, &format)) {
        FloatBits bits = 0;
        memcpy(&bits, bytes, float_width(format) / 8);
        *value = (CaseValue){.kind = CASE_NUMBER,
                             .text = case_spell_real(decoder->arena, float_to_host(format, bits))};
    } else if (type->kind == LLVM_TYPE_INTEGER && type->bits <= WIDEST_INTEGER) {
        const bool is_signed = id != LLVM_I1 && !llvm_find_attribute(decoder->module, attributes,
                                                                     "zeroext", &(Text){0});
        *value =
            (CaseValue){.kind = CASE_NUMBER,
                        .text = case_spell_integer(decoder->arena, bytes, type->bits, is_signed)};
    }
    return true;
}

void value_make_buffer(Arena *arena, Text bytes, CaseBuffer *buffer) {
    buffer->size = bytes.length;
    buffer->repeat = 1;
    while (bytes.length && !bytes.bytes[bytes.length - 1])
        bytes.length--;
    buffer->pattern = arena_copy_text(arena, bytes);
}

static bool describe_address(void *arena, VmAddress address, const MemoryObject *object,
                             CaseValue *value) {
    (void)object;
    *value = (CaseValue){.kind = CASE_NUMBER,
                         .text = arena_format(arena, "0x%llx", (unsigned long long)address)};
    return true;
}

ValueKind value_show(Arena *scratch, Vm *vm, const LlvmModule *module, LlvmTypeId type,
                     const uint64_t *words, uint64_t *bits, Buffer *text) {
    const uint32_t count = words ? vm_value_words(module, type) : 0;
    if (!count)
        return VALUE_NONE;
    const ValueKind kind = vm_value_shown(module, type, words, bits);
    if (kind != VALUE_NONE || count > MOST_WORDS_SHOWN)
        return kind;
    const ValueDecoder decoder = {.arena = scratch,
                                  .vm = vm,
                                  .module = module,
                                  .describe = describe_address,
                                  .context = scratch};
    CaseValue value;
    value_decode(&decoder, type, (LlvmSpan){0}, (const uint8_t *)words, &value);
    case_value_write(&value, text);
    return VALUE_TEXT;
}
