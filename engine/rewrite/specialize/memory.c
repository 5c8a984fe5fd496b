/* memory.c: literals, and loads from constant globals and known buffers. */
#include "engine/rewrite/specialize/values.h"
#include "engine/semantics/integer.h"

/* Applies one index of a getelementptr. *type is what it indexes, and becomes what it selects. */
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
    if (!first)
        *type = outer->element;
    *offset += (uint64_t)integer_signed(module->types[index_type].bits, index.bits) *
               module->types[*type].size;
    return true;
}

bool known_offset(const MutableFunction *code, const Node *node, const Known *operands,
                  uint64_t *offset) {
    LlvmTypeId type = node->origin->source_type;
    *offset = 0;
    for (uint32_t i = 1; i < node->operands.count; i++)
        if (!add_index(code->module, i == 1, operands[i],
                       node_at(code, node->operands.items[i])->type, &type, offset))
            return false;
    return node->type == LLVM_PTR;
}

/* undef and poison are zero, as they are in the interpreter. */
static bool reads_as_zero(const LlvmConstant *constant) {
    return constant->kind == LLVM_CONSTANT_ZERO || llvm_is_undefined(constant);
}

static Known known_zero(const LlvmModule *module, LlvmTypeId type) {
    if (is_small_integer(&module->types[type]))
        return known_integer(0);
    if (type == LLVM_PTR)
        return (Known){.kind = KNOWN_NULL};
    return known_nothing();
}

static Known known_constant(const LlvmModule *module, uint32_t index);

/* Only an address in a global is understood. */
static Known known_expression(const LlvmModule *module, const LlvmConstant *expression) {
    const LlvmOpcode opcode = expression->opcode;
    if (opcode != LLVM_GETELEMENTPTR && opcode != LLVM_BITCAST && opcode != LLVM_PTRTOINT)
        return known_nothing();
    if (expression->type != LLVM_PTR && expression->type != LLVM_I64)
        return known_nothing();
    Known address = known_constant(module, expression->elements[0]);
    if (address.kind != KNOWN_GLOBAL)
        return known_nothing();
    if (opcode != LLVM_GETELEMENTPTR)
        return address;
    LlvmTypeId type = expression->source_type;
    for (uint32_t i = 1; i < expression->element_count; i++) {
        const uint32_t index = expression->elements[i];
        if (!add_index(module, i == 1, known_constant(module, index), module->constants[index].type,
                       &type, &address.bits))
            return known_nothing();
    }
    return address;
}

static Known known_constant(const LlvmModule *module, uint32_t index) {
    const LlvmConstant *constant = &module->constants[index];
    if (reads_as_zero(constant))
        return known_zero(module, constant->type);
    switch (constant->kind) {
    case LLVM_CONSTANT_INTEGER:
        return constant->words ? known_nothing() : known_integer(constant->bits);
    case LLVM_CONSTANT_BLOCK_ADDRESS:
        return (Known){.kind = KNOWN_CONSTANT, .base = NO_NODE, .bits = index};
    case LLVM_CONSTANT_GLOBAL:
        if (constant->type != LLVM_PTR || constant->text.length)
            return known_nothing();
        return (Known){.kind = KNOWN_GLOBAL, .base = constant->global};
    case LLVM_CONSTANT_EXPRESSION: return known_expression(module, constant);
    default: return known_nothing();
    }
}

Known known_literal(const MutableFunction *code, NodeId id) {
    const Node *node = node_at(code, id);
    if (node->kind == NODE_INTEGER)
        return known_integer(node->bits);
    if (node->kind == NODE_GLOBAL)
        return (Known){.kind = KNOWN_GLOBAL, .base = (uint32_t)node->bits};
    const bool zero = node->kind == NODE_ZERO;
    const Known known = zero ? known_zero(code->module, node->type)
                             : known_constant(code->module, (uint32_t)node->bits);
    if (is_known(known))
        return known;
    /* Nothing can be computed from it, but it can be passed on. */
    return (Known){.kind = KNOWN_CONSTANT, .base = id, .bits = zero ? UINT64_MAX : node->bits};
}

/* The member or element of a struct or array that holds a byte, and where it starts. */
static uint64_t find_element(const LlvmModule *module, const LlvmType *type, uint64_t offset,
                             uint64_t *start) {
    if (type->kind == LLVM_TYPE_STRUCT) {
        uint64_t member = 0;
        while (member + 1 < type->count && type->offsets[member + 1] <= offset)
            member++;
        *start = type->count ? type->offsets[member] : 0;
        return member;
    }
    const uint64_t stride = module->types[type->element].size;
    const uint64_t element = stride ? offset / stride : 0;
    *start = element * stride;
    return element;
}

/* The innermost constant that holds a byte, with *offset made relative to it. */
static uint32_t find_leaf(const LlvmModule *module, uint32_t index, uint64_t *offset) {
    while (module->constants[index].kind == LLVM_CONSTANT_AGGREGATE) {
        const LlvmConstant *aggregate = &module->constants[index];
        const LlvmType *type = &module->types[aggregate->type];
        if (type->kind == LLVM_TYPE_VECTOR)
            break;
        uint64_t start;
        const uint64_t element = find_element(module, type, *offset, &start);
        if (element >= aggregate->element_count)
            break;
        *offset -= start;
        index = aggregate->elements[element];
    }
    return index;
}

/* A byte of an initializer, or -1 where it is part of an address. */
static int read_byte(const LlvmModule *module, uint32_t initializer, uint64_t offset) {
    const LlvmConstant *leaf = &module->constants[find_leaf(module, initializer, &offset)];
    if (leaf->kind == LLVM_CONSTANT_BYTES)
        return offset < leaf->text.length ? (uint8_t)leaf->text.bytes[offset] : 0;
    if (llvm_is_number(leaf) && !leaf->words)
        return offset < 8 ? (uint8_t)(leaf->bits >> 8 * offset) : 0;
    return reads_as_zero(leaf) ? 0 : -1;
}

static Known read_pointer(const LlvmModule *module, uint32_t initializer, uint64_t offset) {
    const uint32_t leaf = find_leaf(module, initializer, &offset);
    if (module->constants[leaf].kind == LLVM_CONSTANT_ZERO)
        return (Known){.kind = KNOWN_NULL};
    if (module->constants[leaf].type != LLVM_PTR || offset != 0)
        return known_nothing();
    return known_constant(module, leaf);
}

/* Whether the global holds its initializer in every run. */
static bool is_fixed(const LlvmGlobal *global) {
    if (global->kind != LLVM_GLOBAL_VARIABLE || !global->constant)
        return false;
    return definition_is_final(global) && !global->externally_initialized;
}

Known known_load(const LlvmModule *module, const KnownArgument *arguments, Known address,
                 LlvmTypeId type) {
    if (module->big_endian || !known_is_address(address))
        return known_nothing();
    const LlvmGlobal *global = NULL;
    Text buffer = {0};
    uint64_t size;
    if (address.kind == KNOWN_GLOBAL) {
        global = &module->globals[address.base];
        if (!is_fixed(global) || !module->types[global->type].sized)
            return known_nothing();
        size = module->types[global->type].size;
    } else {
        buffer = arguments[address.base].bytes;
        if (!buffer.bytes)
            return known_nothing();
        size = buffer.length;
    }

    const uint64_t wanted = module->types[type].store_size;
    if (address.bits > size || wanted > size - address.bits)
        return (Known){.kind = KNOWN_UNDEFINED};
    if (global && type == LLVM_PTR)
        return read_pointer(module, global->initializer, address.bits);
    if (!is_small_integer(&module->types[type]))
        return known_nothing();
    uint64_t bits = 0;
    for (uint64_t i = 0; i < wanted; i++) {
        const int byte = global ? read_byte(module, global->initializer, address.bits + i)
                                : (uint8_t)buffer.bytes[address.bits + i];
        if (byte < 0)
            return known_nothing();
        bits |= (uint64_t)byte << 8 * i;
    }
    return known_integer(bits & integer_mask(module->types[type].bits));
}

NodeId known_place(MutableFunction *code, BlockId block, Known value, LlvmTypeId type) {
    NodeId id;
    switch (value.kind) {
    case KNOWN_INTEGER:
        return function_add_node(code,
                                 (Node){.kind = NODE_INTEGER, .type = type, .bits = value.bits});
    case KNOWN_CONSTANT:
        return function_add_node(code,
                                 (Node){.kind = NODE_CONSTANT, .type = type, .bits = value.bits});
    case KNOWN_BUFFER: id = value.base; break;
    case KNOWN_GLOBAL:
        id = function_add_node(code,
                               (Node){.kind = NODE_GLOBAL, .type = LLVM_PTR, .bits = value.base});
        break;
    default: return function_add_node(code, (Node){.kind = NODE_ZERO, .type = type});
    }
    /* An address is computed from the start of its object. */
    if (value.bits)
        id = function_append(code, block,
                             (Node){.kind = NODE_OFFSET, .type = LLVM_PTR, .bits = value.bits}, id);
    if (type != LLVM_PTR)
        id = function_append(code, block, (Node){.kind = NODE_TO_INTEGER, .type = type}, id);
    return id;
}
