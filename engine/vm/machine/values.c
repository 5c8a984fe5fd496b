/* values.c: the shapes of types, and the conversion between registers and memory. */
#include "engine/vm/machine/values.h"

#include "engine/llvm/operations.h"

Shape shape_of_integer(uint32_t bits) {
    const uint32_t size = 8 * wide_words(bits);
    return (Shape){.kind = SHAPE_INTEGER,
                   .format = FLOAT_DOUBLE,
                   .vector = false,
                   .bits = bits,
                   .stride = size,
                   .lanes = 1,
                   .size = size,
                   .stored_size = (bits + 7) / 8};
}

static Shape scalar_shape(const LlvmType *type) {
    FloatFormat format;
    if (type->kind == LLVM_TYPE_INTEGER || type->kind == LLVM_TYPE_POINTER) {
        if (type->bits == 0 || type->bits > WIDE_MOST_BITS)
            return (Shape){0};
        return shape_of_integer(type->bits);
    }
    if (!llvm_float_format(type, &format))
        return (Shape){0};
    Shape shape = shape_of_integer(float_width(format));
    shape.kind = SHAPE_FLOAT;
    shape.format = format;
    return shape;
}

static Shape vector_shape(const LlvmModule *module, const LlvmType *type) {
    Shape shape = scalar_shape(&module->types[type->element]);
    if (!shape.size || type->scalable)
        return (Shape){0};
    /* A narrow lane takes the fewest of 1, 2, 4 or 8 bytes that hold it. */
    while (shape.stride > 1 && shape.stride <= 8 && shape.bits <= 4 * shape.stride)
        shape.stride /= 2;
    if (type->count == 0 || type->count > VALUE_SIZE_LIMIT / shape.stride)
        return (Shape){0};
    shape.vector = true;
    shape.lanes = type->count;
    shape.size = align_up(shape.lanes * shape.stride, 16);
    shape.stored_size = (shape.lanes * shape.bits + 7) / 8;
    return shape;
}

Shape shape_of(const LlvmModule *module, LlvmTypeId id) {
    const LlvmType *type = &module->types[id];
    if (type->kind == LLVM_TYPE_VECTOR)
        return vector_shape(module, type);
    if (type->kind != LLVM_TYPE_ARRAY && type->kind != LLVM_TYPE_STRUCT)
        return scalar_shape(type);
    if (!type->sized || type->size > VALUE_SIZE_LIMIT)
        return (Shape){0};
    const uint32_t size = type->size ? align_up(type->size, 8) : 8;
    return (Shape){.kind = SHAPE_AGGREGATE,
                   .format = FLOAT_DOUBLE,
                   .vector = false,
                   .bits = 64,
                   .stride = 8,
                   .lanes = 1,
                   .size = size,
                   .stored_size = type->size};
}

uint32_t vm_value_words(const LlvmModule *module, LlvmTypeId type) {
    return shape_of(module, type).size / 8;
}

ValueKind vm_value_shown(const LlvmModule *module, LlvmTypeId type, const uint64_t *value,
                         uint64_t *bits) {
    const LlvmType *shown = &module->types[type];
    if (shown->kind == LLVM_TYPE_POINTER) {
        *bits = value[0];
        return VALUE_POINTER;
    }
    if (shown->kind == LLVM_TYPE_INTEGER && shown->bits >= 1 && shown->bits <= 64) {
        *bits = shown->bits == 1 ? value[0] : (uint64_t)integer_signed(shown->bits, value[0]);
        return VALUE_INTEGER;
    }
    FloatFormat format;
    if (!llvm_float_format(shown, &format))
        return VALUE_NONE;
    FloatBits number = value[0];
    if (float_width(format) > 64)
        number |= (FloatBits)value[1] << 64;
    *bits = (uint64_t)float_convert(format, FLOAT_DOUBLE, number);
    return VALUE_FLOAT;
}

/* Sets bits in `to`, which starts as zeros. The strides are in bits. */
static void spread_lanes(Shape shape, const uint8_t *from, uint32_t from_stride, uint8_t *to,
                         uint32_t to_stride) {
    for (uint32_t lane = 0; lane < shape.lanes; lane++)
        for (uint32_t bit = 0; bit < shape.bits; bit++) {
            const uint32_t source = lane * from_stride + bit, target = lane * to_stride + bit;
            to[target / 8] |= (from[source / 8] >> source % 8 & 1) << target % 8;
        }
}

void shape_encode(Shape shape, const uint8_t *registers, uint8_t *memory) {
    if (shape_is_packed(shape)) {
        memset(memory, 0, shape.stored_size);
        spread_lanes(shape, registers, 8 * shape.stride, memory, shape.bits);
    } else {
        memcpy(memory, registers, shape.stored_size);
    }
}

void shape_decode(Shape shape, const uint8_t *memory, uint8_t *registers) {
    memset(registers, 0, shape.size);
    if (shape_is_packed(shape)) {
        spread_lanes(shape, memory, shape.bits, registers, 8 * shape.stride);
        return;
    }
    memcpy(registers, memory, shape.stored_size);
    if (shape.bits % 8)
        registers[shape.bits / 8] &= integer_mask(shape.bits % 8);
}

bool type_select_member(const LlvmModule *module, LlvmTypeId *type, uint64_t index,
                        uint64_t *offset) {
    const LlvmType *outer = &module->types[*type];
    if (!outer->sized)
        return false;
    if (outer->kind == LLVM_TYPE_STRUCT && index < outer->count) {
        *type = outer->members[index];
        *offset = outer->offsets[index];
        return true;
    }
    if (outer->kind != LLVM_TYPE_ARRAY && outer->kind != LLVM_TYPE_VECTOR)
        return false;
    *type = outer->element;
    *offset = index * module->types[*type].size;
    return true;
}
