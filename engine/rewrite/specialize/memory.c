/* memory.c: literals, and loads from constant globals and known buffers. */
#include "engine/rewrite/specialize/values.h"
#include "engine/semantics/integer.h"

/* One index of a getelementptr; *type is what it steps into. */
static bool add_index(const LlvmModule *module, bool first, Known index, LlvmTypeId index_type,
                      LlvmTypeId *type, uint64_t *offset) {
    const LlvmType *outer = &module->types[*type];
    if (index.kind != KNOWN_INTEGER || !outer->sized)
        return false;
    if (!first && outer->kind == LLVM_TYPE_STRUCT) {
        if (index.bits >= outer->count)
            return false;
        *offset += outer->offsets[index.bits];
        *type = outer->members[index.bits];
        return true;
    }
    *type = first ? *type : outer->element;
    *offset += (uint64_t)integer_signed(module->types[index_type].bits, index.bits) *
               module->types[*type].size;
    return true;
}

bool known_offset(const MutableFunction *routine, const Node *node, const Known *operands,
                  uint64_t *offset) {
    LlvmTypeId type = node->origin->source_type;
    *offset = 0;
    for (uint32_t i = 1; i < node->operands.count; i++)
        if (!add_index(routine->module, i == 1, operands[i],
                       routine_node(routine, node->operands.items[i])->type, &type, offset))
            return false;
    return node->type == LLVM_PTR;
}

static bool is_small_integer(const LlvmModule *module, LlvmTypeId type) {
    return module->types[type].kind == LLVM_TYPE_INTEGER && module->types[type].bits <= 64;
}

/* undef and poison are zero, as they are in the interpreter. */
static Known known_zero(const LlvmModule *module, LlvmTypeId type) {
    return (Known){is_small_integer(module, type) ? KNOWN_INTEGER
                   : type == LLVM_PTR             ? KNOWN_NULL
                                                  : KNOWN_NOTHING};
}

static Known known_constant(const LlvmModule *module, uint32_t index) {
    const LlvmConstant *constant = &module->constants[index];
    if (constant->kind == LLVM_CONSTANT_INTEGER && !constant->words)
        return (Known){KNOWN_INTEGER, .bits = constant->bits};
    if (constant->kind >= LLVM_CONSTANT_ZERO && constant->kind <= LLVM_CONSTANT_POISON)
        return known_zero(module, constant->type);
    if (constant->kind == LLVM_CONSTANT_BLOCK_ADDRESS)
        return (Known){KNOWN_CONSTANT, .base = NO_NODE, .bits = index};
    if (constant->kind == LLVM_CONSTANT_GLOBAL && constant->type == LLVM_PTR &&
        !constant->text.length)
        return (Known){KNOWN_GLOBAL, .base = constant->global};
    const bool indexes = constant->opcode == LLVM_GETELEMENTPTR;
    if (constant->kind != LLVM_CONSTANT_EXPRESSION ||
        !(indexes || constant->opcode == LLVM_BITCAST || constant->opcode == LLVM_PTRTOINT) ||
        (constant->type != LLVM_PTR && constant->type != LLVM_I64))
        return (Known){KNOWN_NOTHING};
    Known address = known_constant(module, constant->elements[0]);
    LlvmTypeId type = constant->source_type;
    for (uint32_t i = 1; indexes && i < constant->element_count; i++)
        if (!add_index(module, i == 1, known_constant(module, constant->elements[i]),
                       module->constants[constant->elements[i]].type, &type, &address.bits))
            return (Known){KNOWN_NOTHING};
    return address.kind == KNOWN_GLOBAL ? address : (Known){KNOWN_NOTHING};
}

Known known_literal(const MutableFunction *routine, NodeId id) {
    const Node *node = routine_node(routine, id);
    if (node->kind == NODE_INTEGER || node->kind == NODE_GLOBAL)
        return node->kind == NODE_INTEGER ? (Known){KNOWN_INTEGER, .bits = node->bits}
                                          : (Known){KNOWN_GLOBAL, .base = (uint32_t)node->bits};
    const Known known = node->kind == NODE_ZERO
                            ? known_zero(routine->module, node->type)
                            : known_constant(routine->module, (uint32_t)node->bits);
    return known.kind ? known
                      : (Known){KNOWN_CONSTANT, .base = id,
                                .bits = node->kind == NODE_ZERO ? UINT64_MAX : node->bits};
}

/* The innermost constant that holds a byte, with *offset made relative to it. */
static uint32_t find_leaf(const LlvmModule *module, uint32_t index, uint64_t *offset) {
    for (const LlvmConstant *constant;
         (constant = &module->constants[index])->kind == LLVM_CONSTANT_AGGREGATE;) {
        const LlvmType *type = &module->types[constant->type];
        const uint64_t stride = module->types[type->element].size;
        uint64_t element = type->kind == LLVM_TYPE_ARRAY && stride ? *offset / stride : 0;
        while (type->kind == LLVM_TYPE_STRUCT && element + 1 < type->count &&
               type->offsets[element + 1] <= *offset)
            element++;
        if (type->kind == LLVM_TYPE_VECTOR || element >= constant->element_count)
            break;
        *offset -= type->kind == LLVM_TYPE_STRUCT ? type->offsets[element] : element * stride;
        index = constant->elements[element];
    }
    return index;
}

/* A byte of an initializer, or -1 where it is part of an address. */
static int read_byte(const LlvmModule *module, uint32_t initializer, uint64_t offset) {
    const LlvmConstant *leaf = &module->constants[find_leaf(module, initializer, &offset)];
    if (leaf->kind == LLVM_CONSTANT_BYTES)
        return offset < leaf->text.length ? (uint8_t)leaf->text.bytes[offset] : 0;
    if (leaf->kind <= LLVM_CONSTANT_FLOAT && !leaf->words)
        return offset < 8 ? (uint8_t)(leaf->bits >> 8 * offset) : 0;
    return leaf->kind >= LLVM_CONSTANT_ZERO && leaf->kind <= LLVM_CONSTANT_POISON ? 0 : -1;
}

static bool is_fixed(const LlvmGlobal *global) {
    return global->kind == LLVM_GLOBAL_VARIABLE && global->constant && global->defined &&
           !global->externally_initialized && global->linkage != LLVM_LINKAGE_WEAK &&
           global->linkage != LLVM_LINKAGE_LINKONCE;
}

Known known_load(const LlvmModule *module, const KnownArgument *arguments, Known address,
                 LlvmTypeId type) {
    const LlvmGlobal *global = address.kind == KNOWN_GLOBAL ? &module->globals[address.base] : NULL;
    const Text buffer = address.kind == KNOWN_BUFFER ? arguments[address.base].bytes : (Text){0};
    if (module->big_endian ||
        (global ? !is_fixed(global) || !module->types[global->type].sized : !buffer.bytes))
        return (Known){KNOWN_NOTHING};
    const uint64_t size = global ? module->types[global->type].size : buffer.length,
                   wanted = module->types[type].store_size;
    if (address.bits > size || wanted > size - address.bits)
        return (Known){KNOWN_UNDEFINED};
    if (global && type == LLVM_PTR) {
        const uint32_t leaf = find_leaf(module, global->initializer, &address.bits);
        return module->constants[leaf].kind == LLVM_CONSTANT_ZERO ? (Known){KNOWN_NULL}
               : module->constants[leaf].type == LLVM_PTR && !address.bits
                   ? known_constant(module, leaf)
                   : (Known){KNOWN_NOTHING};
    }
    if (!is_small_integer(module, type))
        return (Known){KNOWN_NOTHING};
    uint64_t bits = 0;
    for (uint64_t i = 0; i < wanted; i++) {
        const int byte = global ? read_byte(module, global->initializer, address.bits + i)
                                : (uint8_t)buffer.bytes[address.bits + i];
        if (byte < 0)
            return (Known){KNOWN_NOTHING};
        bits |= (uint64_t)byte << 8 * i;
    }
    return (Known){KNOWN_INTEGER, .bits = bits & integer_mask(module->types[type].bits)};
}

NodeId known_place(MutableFunction *routine, BlockId block, Known value, LlvmTypeId type) {
    if (value.kind == KNOWN_INTEGER || value.kind == KNOWN_CONSTANT)
        return routine_add(routine,
                           (Node){value.kind == KNOWN_INTEGER ? NODE_INTEGER : NODE_CONSTANT, type,
                                  .bits = value.bits});
    if (value.kind != KNOWN_GLOBAL && value.kind != KNOWN_BUFFER)
        return routine_add(routine, (Node){NODE_ZERO, type});
    NodeId id = value.kind == KNOWN_BUFFER
                    ? value.base
                    : routine_add(routine, (Node){NODE_GLOBAL, LLVM_PTR, .bits = value.base});
    if (value.bits)
        id = routine_append(routine, block, (Node){NODE_OFFSET, LLVM_PTR, .bits = value.bits}, id);
    return type == LLVM_PTR ? id
                            : routine_append(routine, block, (Node){NODE_TO_INTEGER, type}, id);
}
