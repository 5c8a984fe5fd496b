/* values.h: between a case's values and the machine's. Pointers are left to the caller. */
#pragma once

#include "engine/model/cases/cases.h"
#include "engine/vm/machine/memory.h"

/* One member, element or lane of an aggregate or vector. */
typedef struct {
    LlvmTypeId type;
    uint64_t offset;
} ValuePart;

bool value_has_parts(const LlvmType *type);
ValuePart value_part(const LlvmModule *module, const LlvmType *type, uint64_t index);

/* Whether value can be one of that type. If not, out gets the rest of its key and why not, as
 * "[1]: expected a whole number that fits i8". */
bool value_check(const LlvmModule *module, LlvmTypeId type, const CaseValue *value, Buffer *out);

typedef struct {
    const LlvmModule *module;
    VmAddress (*address_of)(void *context, const CaseValue *pointer);
    void *context;
} ValueEncoder;

/* value must have passed value_check, and bytes be zeros. */
void value_encode(const ValueEncoder *encoder, LlvmTypeId id, const CaseValue *value,
                  uint8_t *bytes);

typedef struct {
    Arena *arena;
    Vm *vm; /* NULL if the bytes hold no address */
    const LlvmModule *module;
    /* Gets the pointers into objects, and each i64 that holds one. */
    bool (*describe)(void *context, VmAddress address, const MemoryObject *object,
                     CaseValue *value);
    void *context;
} ValueDecoder;

/* An integer is signed unless the attributes say zeroext. False if `describe` was. */
bool value_decode(const ValueDecoder *decoder, LlvmTypeId type, LlvmSpan attributes,
                  const uint8_t *bytes, CaseValue *value);

/* A buffer with a copy of bytes, whose trailing zeros are left to its size. */
void value_make_buffer(Arena *arena, Text bytes, CaseBuffer *buffer);

static inline LlvmTypeId function_result_type(const VmFunction *function) {
    const LlvmModule *module = function->module;
    return module->types[module->globals[function->body->global].type].element;
}

/* As vm_value_shown; a vector, an aggregate or a wide integer is VALUE_TEXT, and is added to text.
 * scratch is for the making of that. */
ValueKind value_show(Arena *scratch, Vm *vm, const LlvmModule *module, LlvmTypeId type,
                     const uint64_t *words, uint64_t *bits, Buffer *text);
