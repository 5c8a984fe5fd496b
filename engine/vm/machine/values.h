/* values.h: how values lie in registers, which vm.h describes, and how they lie in memory. */
#pragma once

#include "engine/semantics/wide.h"
#include "engine/vm/vm.h"

#define VALUE_SIZE_LIMIT (1u << 20)

typedef enum { SHAPE_NONE, SHAPE_INTEGER, SHAPE_FLOAT, SHAPE_AGGREGATE } ShapeKind;

/* A type as the machine sees it. A scalar is one lane, and a pointer is an integer. An aggregate
 * has one lane of 64 bits, so that code for lanes stays within its register even if an ill-formed
 * module applies that code to it. A type that has no values here has the size 0. */
typedef struct {
    uint8_t kind;   /* ShapeKind */
    uint8_t format; /* FloatFormat */
    bool vector;
    uint32_t bits, stride; /* of a lane; stride is in bytes */
    uint32_t lanes;
    uint32_t size;        /* in registers: a multiple of 8, for a vector of 16 */
    uint32_t stored_size; /* in memory */
} Shape;

Shape shape_of_integer(uint32_t bits);
Shape shape_of(const LlvmModule *module, LlvmTypeId id);

/* Whether it is an integer, pointer or float in one register. */
static inline bool shape_is_word(Shape shape) {
    return shape.size == 8 && shape.kind != SHAPE_AGGREGATE;
}

/* Whether it is a vector whose lanes lie closer together in memory than in registers. */
static inline bool shape_is_packed(Shape shape) {
    return shape.vector && shape.bits != 8 * shape.stride;
}

/* Whether it is a vector whose lanes each fit a word. */
static inline bool shape_has_word_lanes(Shape shape) { return shape.vector && shape.stride <= 8; }

static inline bool shape_has_same_lanes(Shape left, Shape right) {
    return left.vector == right.vector && left.lanes == right.lanes && left.bits == right.bits &&
           left.size == right.size;
}

/* Between the two forms of a value; they must not overlap. */
void shape_encode(Shape shape, const uint8_t *registers, uint8_t *memory);
void shape_decode(Shape shape, const uint8_t *memory, uint8_t *registers);

/* The offset of a member or element, whose type replaces *type. False if there is no such thing;
 * an array's index is not checked. */
bool type_select_member(const LlvmModule *module, LlvmTypeId *type, uint64_t index,
                        uint64_t *offset);

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

typedef uint64_t __attribute__((aligned(1), may_alias)) UnalignedWord;

static inline uint64_t word_load(const void *bytes) { return *(const UnalignedWord *)bytes; }
static inline void word_store(void *bytes, uint64_t word) { *(UnalignedWord *)bytes = word; }

/* Of 1, 2, 4 or 8 bytes. */
SEMANTICS_INLINE uint64_t word_load_part(const void *bytes, size_t size) {
    typedef uint16_t __attribute__((aligned(1), may_alias)) Unaligned16;
    typedef uint32_t __attribute__((aligned(1), may_alias)) Unaligned32;
    switch (size) {
    case 1: return *(const uint8_t *)bytes;
    case 2: return *(const Unaligned16 *)bytes;
    case 4: return *(const Unaligned32 *)bytes;
    default: return word_load(bytes);
    }
}
