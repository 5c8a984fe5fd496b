/* memory.c: addresses, loads, stores, atomics and the stack. */
#include "engine/vm/lower/lower.h"

/* base + index * scale + offset; a register that is absent is NO_REGISTER. */
typedef struct {
    uint32_t base, index, scale;
    uint64_t offset;
    uint32_t temporaries; /* two, or NO_REGISTER until they are needed */
} Address;

typedef struct {
    Opcode accesses[2][3]; /* by whether it stores, and by form: plain, indexed, global */
    Opcode get, put, store_constant;
} SizedOps;

#define SIZED_OPS(unused, size)                                                                    \
    [size] = {{{OP_LOAD_##size, OP_LOAD_##size##_INDEXED, OP_LOAD_##size##_GLOBAL},                \
               {OP_STORE_##size, OP_STORE_##size##_INDEXED, OP_STORE_##size##_GLOBAL}},            \
              OP_GET_##size,                                                                       \
              OP_PUT_##size,                                                                       \
              OP_STORE_##size##_K},

static const SizedOps *sized_ops(uint32_t size) {
    static const SizedOps rows[] = {ACCESS_SIZES(SIZED_OPS, )};
    return size < COUNT_OF(rows) && rows[size].get ? &rows[size] : NULL;
}

static Operand word_at(uint32_t offset) {
    return (Operand){.offset = offset, .shape = shape_of_integer(64)};
}

static Address address_at(Operand pointer) {
    const uint32_t base = operand_is_constant(pointer) ? NO_REGISTER : pointer.offset;
    return (Address){.base = base,
                     .index = NO_REGISTER,
                     .scale = 0,
                     .offset = pointer.bits,
                     .temporaries = NO_REGISTER};
}

static void compute_address(Lowerer *lowerer, uint32_t target, Address address) {
    const Op op = {.a = target,
                   .b = address.base,
                   .c = address.index,
                   .d = address.scale,
                   .k = address.offset};
    if (address.index != NO_REGISTER)
        emit(lowerer, address.base == NO_REGISTER ? OP_ADDRESS_GLOBAL : OP_ADDRESS, op);
    else if (address.base == NO_REGISTER)
        emit(lowerer, OP_CONSTANT, op);
    else if (address.offset)
        emit(lowerer, OP_ADD_64_K, op);
    else
        emit_move(lowerer, word_at(target), word_at(address.base));
}

static uint32_t address_temporary(Lowerer *lowerer, Address *address, uint32_t which) {
    if (address->temporaries == NO_REGISTER)
        address->temporaries = temporary_operand(lowerer, shape_of_integer(128)).offset;
    return address->temporaries + 8 * which;
}

/* Leaves only a base. */
static void reduce_address(Lowerer *lowerer, Address *address) {
    const uint32_t base = address_temporary(lowerer, address, 0);
    compute_address(lowerer, base, *address);
    *address = (Address){.base = base, .index = NO_REGISTER, .temporaries = address->temporaries};
}

static void add_index(Lowerer *lowerer, Address *address, Operand index, uint64_t scale) {
    if (index.immediate) {
        address->offset += (uint64_t)integer_signed(index.shape.bits, index.bits) * scale;
        return;
    }
    if (address->index != NO_REGISTER)
        reduce_address(lowerer, address);
    if (index.shape.bits != 64 || index.constant || scale > UINT32_MAX) {
        const Operand extended = word_at(address_temporary(lowerer, address, 1));
        lower_cast(lowerer, CAST_RESIZE, true, extended, index);
        index = extended;
    }
    if (scale > UINT32_MAX) {
        lower_integer(lowerer, INTEGER_MUL, index, index, immediate_operand(64, scale));
        scale = 1;
    }
    address->index = index.offset;
    address->scale = scale;
}

/* The number of a struct's member, or UINT64_MAX if it is no constant. */
static uint64_t member_number(const Operand *index) {
    if (index->immediate)
        return index->bits;
    if (index->constant)
        return lane_word(index, NULL, 0);
    return UINT64_MAX;
}

/* Index number `position` of a getelementptr adds *index times the result to the address. For a
 * struct's member, *index becomes 1 and the result is its offset. *type moves to what is selected.
 */
static uint64_t index_scale(Lowerer *lowerer, LlvmTypeId *type, uint32_t position, Operand *index) {
    const LlvmType *outer = &lowerer->module->types[*type];
    uint64_t scale = outer->size, member = 1;
    if (position > 1 && outer->kind == LLVM_TYPE_STRUCT) {
        member = member_number(index);
        *index = immediate_operand(64, 1);
    }
    bool known = !outer->scalable;
    if (known && position > 1)
        known = type_select_member(lowerer->module, type, member, &scale);
    if (!known)
        emit_unsupported(lowerer, "this 'getelementptr', whose offset is not known");
    return scale;
}

static Address address_of(Lowerer *lowerer, const LlvmOperand *pointer);

static Address element_address(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(lowerer->body, instruction);
    Address address = address_of(lowerer, &operands[0]);
    LlvmTypeId type = instruction->source_type;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        Operand index = value_operand(lowerer, &operands[i]);
        const uint64_t scale = index_scale(lowerer, &type, i, &index);
        add_index(lowerer, &address, index, scale);
    }
    return address;
}

static Address address_of(Lowerer *lowerer, const LlvmOperand *pointer) {
    const LlvmInstruction *fused = fused_definition(lowerer, pointer->value);
    if (fused)
        return element_address(lowerer, fused);
    return address_at(value_operand(lowerer, pointer));
}

static void lower_getelementptr(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const Operand result = result_operand(lowerer);
    if (!result.shape.vector) {
        compute_address(lowerer, result.offset, element_address(lowerer, instruction));
        return;
    }
    const Operand total = temporary_operand(lowerer, result.shape),
                  term = temporary_operand(lowerer, result.shape);
    LlvmTypeId type = instruction->source_type;
    lower_cast(lowerer, CAST_RESIZE, false, total, nth_operand(lowerer, 0));
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        Operand index = nth_operand(lowerer, i);
        const uint64_t scale = index_scale(lowerer, &type, i, &index);
        lower_cast(lowerer, CAST_RESIZE, true, term, index);
        lower_integer(lowerer, INTEGER_MUL, term, term, immediate_operand(64, scale));
        lower_integer(lowerer, INTEGER_ADD, total, total, term);
    }
    emit_move(lowerer, result, total);
}

static void emit_access(Lowerer *lowerer, bool stores, uint32_t value, Address address,
                        uint32_t size) {
    const SizedOps *ops = sized_ops(size);
    if (!ops && (address.index != NO_REGISTER || address.base == NO_REGISTER))
        reduce_address(lowerer, &address);
    const bool indexed = address.index != NO_REGISTER;
    const Op op = {.a = value,
                   .b = address.base,
                   .c = indexed ? address.index : 0,
                   .d = ops ? address.scale : size,
                   .k = address.offset};
    if (ops)
        emit(lowerer, ops->accesses[stores][address.base == NO_REGISTER ? 2 : indexed], op);
    else if (size)
        emit(lowerer, stores ? OP_STORE_BYTES : OP_LOAD_BYTES, op);
}

/* Whether its bytes in memory are all that its register needs. */
static bool is_plain(Shape shape) {
    if (shape.vector)
        return !shape_is_packed(shape);
    return shape.kind == SHAPE_AGGREGATE || shape.bits == 8 * shape.size;
}

/* Whether one op can bring its bytes into a register, with no operation to decode them. */
static bool loads_directly(Shape shape) {
    return is_plain(shape) || (shape_is_word(shape) && sized_ops(shape.stored_size));
}

void lower_encode(Lowerer *lowerer, uint32_t offset, Operand value) {
    const uint32_t size = value.shape.stored_size;
    if (shape_is_packed(value.shape))
        emit_operation(
            lowerer,
            (VmOperation){.run = operation_encode, .result = word_at(offset), .operands = {value}});
    else
        emit(lowerer, sized_ops(size) ? sized_ops(size)->put : OP_COPY,
             (Op){.a = offset, .b = register_of(lowerer, value), .d = size});
}

static void clear_spare_bits(Lowerer *lowerer, Operand result) {
    if (result.shape.bits % 8)
        emit(lowerer, OP_AND_64_K,
             (Op){.a = result.offset, .b = result.offset, .k = integer_mask(result.shape.bits)});
}

void lower_decode(Lowerer *lowerer, Operand result, uint32_t offset) {
    const SizedOps *ops = sized_ops(result.shape.stored_size);
    if (loads_directly(result.shape)) {
        emit(lowerer, ops ? ops->get : OP_COPY,
             (Op){.a = result.offset, .b = offset, .d = result.shape.stored_size});
        clear_spare_bits(lowerer, result);
        return;
    }
    /* Through a temporary, since the stored form may lie in the result's own register. */
    const Operand decoded = temporary_operand(lowerer, result.shape);
    emit_operation(
        lowerer,
        (VmOperation){.run = operation_decode, .result = decoded, .operands = {word_at(offset)}});
    emit_move(lowerer, result, decoded);
}

static void load_value(Lowerer *lowerer, Operand result, Address address) {
    const uint32_t size = result.shape.stored_size;
    if (loads_directly(result.shape)) {
        emit_access(lowerer, false, result.offset, address, size);
        clear_spare_bits(lowerer, result);
        return;
    }
    const Operand stored = temporary_operand(lowerer, result.shape);
    emit_access(lowerer, false, stored.offset, address, size);
    lower_decode(lowerer, result, stored.offset);
}

static void store_value(Lowerer *lowerer, Operand value, Address address) {
    const SizedOps *ops = sized_ops(value.shape.stored_size);
    const bool base_only = address.base != NO_REGISTER && address.index == NO_REGISTER;
    if (value.immediate && ops && base_only) {
        emit(lowerer, ops->store_constant,
             (Op){.b = address.base,
                  .c = (uint32_t)value.bits,
                  .d = value.bits >> 32,
                  .k = address.offset});
        return;
    }
    uint32_t source;
    if (shape_is_packed(value.shape)) {
        source = temporary_operand(lowerer, value.shape).offset;
        lower_encode(lowerer, source, value);
    } else {
        source = register_of(lowerer, value);
    }
    emit_access(lowerer, true, source, address, value.shape.stored_size);
}

static uint32_t keep_word(Lowerer *lowerer, Operand value) {
    const Operand kept = temporary_operand(lowerer, shape_of_integer(64));
    emit_move(lowerer, kept, value);
    return kept.offset;
}

void note_access(Lowerer *lowerer, Event event, Operand address, Operand size) {
    if (lowerer->watch < VM_WATCH_STATEMENTS)
        return;
    const uint32_t b = keep_word(lowerer, address), c = keep_word(lowerer, size);
    assert(lowerer->access_count < COUNT_OF(lowerer->accesses));
    lowerer->accesses[lowerer->access_count++] = (Op){.a = event, .b = b, .c = c};
}

/* x86 has instructions that fault on such an address, and the back end picks them. */
static Address check_alignment(Lowerer *lowerer, Shape shape, Address address) {
    const uint32_t alignment =
        LESSER(lowered_instruction(lowerer)->alignment, shape.stored_size & -shape.stored_size);
    if (!lowerer->target.is_x86 || !shape.vector || alignment < 16)
        return address;
    if (address.base == NO_REGISTER && address.index == NO_REGISTER &&
        address.offset % alignment == 0)
        return address;
    if (address.base == NO_REGISTER)
        reduce_address(lowerer, &address);
    const bool indexed = address.index != NO_REGISTER;
    emit(lowerer, OP_CHECK_ALIGNMENT,
         (Op){.a = alignment,
              .b = address.base,
              .c = indexed ? address.index : address.base,
              .d = indexed ? address.scale : 0,
              .k = address.offset});
    return address;
}

static void lower_access(Lowerer *lowerer, const LlvmInstruction *instruction, bool stores) {
    const Operand value = stores ? nth_operand(lowerer, 0) : result_operand(lowerer);
    const Operand size = immediate_operand(64, value.shape.stored_size);
    const Event event = stores ? EVENT_STORE : EVENT_LOAD;
    if (instruction->operand_count <= stores) {
        nth_operand(lowerer, stores); /* refuses the statement, for its missing address */
        return;
    }
    const LlvmOperand *pointer = &llvm_operands(lowerer->body, instruction)[stores];
    const Operand cell = {.offset = registers_cell(lowerer->registers, pointer->value),
                          .shape = value.shape};
    const bool in_cell = cell.offset != NO_REGISTER;
    if (lowerer->watch == VM_WATCH_STATEMENTS && in_cell)
        lowerer->accesses[lowerer->access_count++] =
            (Op){.a = event, .b = NO_REGISTER, .c = keep_word(lowerer, size), .d = cell.offset};
    else if (lowerer->watch == VM_WATCH_STATEMENTS)
        note_access(lowerer, event, value_operand(lowerer, pointer), size);
    if (in_cell && stores)
        emit_move(lowerer, cell, value);
    else if (in_cell)
        emit_move(lowerer, value, cell);
    else if (stores)
        store_value(lowerer, value,
                    check_alignment(lowerer, value.shape, address_of(lowerer, pointer)));
    else
        load_value(lowerer, value,
                   check_alignment(lowerer, value.shape, address_of(lowerer, pointer)));
}

static void lower_alloca(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const uint32_t storage = lowerer->registers->storage[lowerer->statement];
    const LlvmType *type = &lowerer->module->types[instruction->source_type];
    if (registers_cell(lowerer->registers, llvm_value(LLVM_RESULT, lowerer->statement)) !=
        NO_REGISTER)
        return;
    const Operand result = result_operand(lowerer);
    const Operand count =
        instruction->operand_count ? nth_operand(lowerer, 0) : immediate_operand(64, 1);
    const uint32_t size = type->size * count.bits;
    if (!type->sized || type->scalable)
        emit_unsupported(lowerer, "an 'alloca' of unknown size");
    else if (storage != NO_REGISTER)
        emit(lowerer, OP_ALLOCA, (Op){.a = result.offset, .b = storage, .c = size, .d = size});
    else
        emit_operation(lowerer,
                       (VmOperation){.run = operation_alloca,
                                     .result = result,
                                     .operands = {count, immediate_operand(64, type->size),
                                                  immediate_operand(64, instruction->alignment)}});
}

static Operand temporary_flag(Lowerer *lowerer, IntegerPredicate predicate, Operand left,
                              Operand right) {
    const Operand flag = temporary_operand(lowerer, shape_of_integer(1));
    lower_compare(lowerer, predicate, flag, left, right);
    return flag;
}

/* The operations of atomicrmw that no single instruction or intrinsic has. */
static bool lower_compound_update(Lowerer *lowerer, Text name, Operand next, Operand old,
                                  Operand value) {
    const Operand zero = immediate_operand(64, 0), one = immediate_operand(64, 1);
    if (text_is(name, "xchg")) {
        emit_move(lowerer, next, value);
    } else if (text_is(name, "nand")) {
        lower_integer(lowerer, INTEGER_AND, next, old, value);
        lower_integer(lowerer, INTEGER_SUB, next, zero, next);
        lower_integer(lowerer, INTEGER_SUB, next, next, one);
    } else if (text_is(name, "uinc_wrap")) {
        lower_integer(lowerer, INTEGER_ADD, next, old, one);
        lower_select(lowerer, next, temporary_flag(lowerer, INTEGER_UGE, old, value), zero, next);
    } else if (text_is(name, "udec_wrap")) {
        lower_integer(lowerer, INTEGER_SUB, next, old, one);
        lower_integer(lowerer, INTEGER_UMIN, next, next, value);
    } else if (text_is(name, "usub_cond")) {
        lower_integer(lowerer, INTEGER_SUB, next, old, value);
        lower_select(lowerer, next, temporary_flag(lowerer, INTEGER_UGE, old, value), next, old);
    } else {
        return false;
    }
    return true;
}

static void lower_update(Lowerer *lowerer, Text name, Operand next, Operand old, Operand value) {
    static const struct {
        const char *name;
        uint32_t operation;
    } updates[] = {
        {"add", INTEGER_ADD},        {"sub", INTEGER_SUB},
        {"and", INTEGER_AND},        {"or", INTEGER_OR},
        {"xor", INTEGER_XOR},        {"max", INTEGER_SMAX},
        {"min", INTEGER_SMIN},       {"umax", INTEGER_UMAX},
        {"umin", INTEGER_UMIN},      {"usub_sat", INTEGER_USUB_SAT},
        {"fadd", FLOAT_ADD},         {"fsub", FLOAT_SUB},
        {"fmax", FLOAT_MAXNUM},      {"fmin", FLOAT_MINNUM},
        {"fmaximum", FLOAT_MAXIMUM}, {"fminimum", FLOAT_MINIMUM},
    };
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        if (!text_is(name, updates[i].name))
            continue;
        if (updates[i].name[0] == 'f')
            lower_float(lowerer, updates[i].operation, next, old, value);
        else
            lower_integer(lowerer, updates[i].operation, next, old, value);
        return;
    }
    if (!lower_compound_update(lowerer, name, next, old, value))
        emit_unsupported(lowerer, "'atomicrmw %.*s'", TEXT_FORMAT(name));
}

/* There is one thread, so these are a load and a store. */
static void lower_atomic(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const Operand pointer = nth_operand(lowerer, 0), value = nth_operand(lowerer, 1);
    const Operand old = temporary_operand(lowerer, value.shape),
                  next = temporary_operand(lowerer, value.shape);
    note_access(lowerer, EVENT_LOAD, pointer, immediate_operand(64, value.shape.stored_size));
    note_access(lowerer, EVENT_STORE, pointer, immediate_operand(64, value.shape.stored_size));
    load_value(lowerer, old, address_at(pointer));
    if (instruction->opcode == LLVM_ATOMICRMW) {
        lower_update(lowerer, text_trim(llvm_text(lowerer->module, instruction->leading)), next,
                     old, value);
        store_value(lowerer, next, address_at(pointer));
        emit_move(lowerer, result_operand(lowerer), old);
        return;
    }
    const Operand equal = temporary_flag(lowerer, INTEGER_EQ, old, value);
    lower_select(lowerer, next, equal, nth_operand(lowerer, 2), old);
    store_value(lowerer, next, address_at(pointer));
    lower_set_member(lowerer, 0, old);
    lower_set_member(lowerer, 1, equal);
}

static void lower_va_arg(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const LlvmType *type = &lowerer->module->types[instruction->type];
    const Operand address = temporary_operand(lowerer, shape_of_integer(64));
    emit_operation(lowerer, (VmOperation){.run = operation_va_next,
                                          .result = address,
                                          .operands = {nth_operand(lowerer, 0),
                                                       immediate_operand(64, type->size),
                                                       immediate_operand(64, type->alignment)}});
    load_value(lowerer, result_operand(lowerer), address_at(address));
}

bool lower_memory(Lowerer *lowerer) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    switch (instruction->opcode) {
    case LLVM_GETELEMENTPTR: lower_getelementptr(lowerer, instruction); break;
    case LLVM_LOAD: lower_access(lowerer, instruction, false); break;
    case LLVM_STORE: lower_access(lowerer, instruction, true); break;
    case LLVM_ALLOCA: lower_alloca(lowerer, instruction); break;
    case LLVM_CMPXCHG:
    case LLVM_ATOMICRMW: lower_atomic(lowerer, instruction); break;
    case LLVM_VA_ARG: lower_va_arg(lowerer, instruction); break;
    case LLVM_FENCE: break;
    default: return false;
    }
    return true;
}
