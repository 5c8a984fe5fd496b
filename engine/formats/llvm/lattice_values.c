/* lattice_values.c: facts from types, constants, attributes and metadata. */
#include "engine/formats/llvm/lattice_values.h"

#include "engine/llvm/metadata.h"

static Fact scalar_type_fact(const LlvmType *type) {
    switch (type->kind) {
    case LLVM_TYPE_INTEGER: return fact_any_integer(type->bits);
    case LLVM_TYPE_FLOAT:
    case LLVM_TYPE_DOUBLE: return fact_any_float(type->bits);
    case LLVM_TYPE_POINTER: return fact_any_pointer();
    default: return fact_other();
    }
}

static Fact type_fact(Arena *arena, const LlvmModule *module, const LlvmType *type) {
    const bool is_aggregate = type->kind == LLVM_TYPE_STRUCT || type->kind == LLVM_TYPE_ARRAY;
    if (!is_aggregate || !type->sized || type->count > FACT_FIELD_LIMIT)
        return scalar_type_fact(type);
    Fact *fields = ARENA_ARRAY(arena, Fact, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        fields[i] = scalar_type_fact(&module->types[llvm_member_type(type, i)]);
    return fact_aggregate(fields, type->count);
}

/* Marks the constants that are used in any other way than as the address of a load. */
static void find_escapes(const LlvmModule *module, bool *escapes) {
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *function = &module->functions[i];
        for (StatementId id = 0; id < function->instruction_count; id++) {
            const LlvmInstruction *instruction = &function->instructions[id];
            const LlvmOperand *operands = llvm_operands(function, instruction);
            for (uint32_t k = instruction->opcode == LLVM_LOAD; k < instruction->operand_count; k++)
                if (llvm_value_kind(operands[k].value) == LLVM_CONSTANT)
                    escapes[llvm_value_index(operands[k].value)] = true;
        }
    }
    for (uint32_t i = 0; i < module->global_count; i++)
        if (module->globals[i].initializer != LLVM_NONE)
            escapes[module->globals[i].initializer] = true;
    /* The parts of a constant precede it, so one pass backwards reaches them all. */
    for (uint32_t i = module->constant_count; i-- > 0;)
        for (uint32_t k = 0; escapes[i] && k < module->constants[i].element_count; k++)
            escapes[module->constants[i].elements[k]] = true;
}

/* An internal variable that is only ever loaded is as good as a constant. */
static void find_changing_globals(const LlvmModule *module, LlvmLattice *lattice) {
    bool *escapes = ARENA_ARRAY(lattice->arena, bool, module->constant_count);
    lattice->may_change = ARENA_ARRAY(lattice->arena, bool, module->global_count);
    find_escapes(module, escapes);
    for (uint32_t i = 0; i < module->constant_count; i++)
        if (escapes[i] && module->constants[i].kind == LLVM_CONSTANT_GLOBAL)
            lattice->may_change[module->constants[i].global] = true;
    const bool all_seen = module->assembly_count == 0 && module->opaque_count == 0;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        if (global->externally_initialized || global->initializer == LLVM_NONE)
            lattice->may_change[i] = true;
        else if (global->constant)
            lattice->may_change[i] = false;
        else if (!llvm_is_local(global) || !all_seen)
            lattice->may_change[i] = true; /* code that is not in view may write to it */
    }
}

LlvmLattice *llvm_lattice_share(Arena *arena, const LlvmModule *module) {
    LlvmLattice *lattice = ARENA_NEW(arena, LlvmLattice);
    lattice->arena = arena;
    lattice->types = ARENA_ARRAY(arena, Fact, module->type_count);
    lattice->first_object = ARENA_ARRAY(arena, uint32_t, module->function_count + 1);
    for (LlvmTypeId type = 0; type < module->type_count; type++)
        lattice->types[type] = type_fact(lattice->arena, module, &module->types[type]);
    lattice->first_object[0] = module->global_count;
    for (uint32_t i = 0; i < module->function_count; i++)
        lattice->first_object[i + 1] =
            lattice->first_object[i] + module->functions[i].instruction_count;
    lattice->noundef_attributes = text_contains(module->source.text, " noundef");
    lattice->noundef_metadata = text_contains(module->source.text, "!noundef");
    find_changing_globals(module, lattice);
    return lattice;
}

bool llvm_apply_index(const LlvmModule *module, LlvmTypeId *type, bool first,
                      const LlvmConstant *index, uint64_t *offset, uint64_t *scale) {
    const LlvmType *outer = &module->types[*type];
    const bool known = index && index->kind == LLVM_CONSTANT_INTEGER && !index->words;
    *scale = 0;
    if (!outer->sized || outer->scalable)
        return false;
    if (!first && outer->kind == LLVM_TYPE_STRUCT) {
        if (!known || index->bits >= outer->count)
            return false;
        *offset += outer->offsets[index->bits];
        *type = outer->members[index->bits];
        return true;
    }
    if (!first) {
        if (outer->kind != LLVM_TYPE_ARRAY)
            return false;
        *type = outer->element;
    }
    if (known)
        *offset += (uint64_t)integer_signed(module->types[index->type].bits, index->bits) *
                   module->types[*type].size;
    else
        *scale = module->types[*type].size;
    return true;
}

bool llvm_is_replaceable(const LlvmGlobal *global) {
    if (!global->defined)
        return true;
    switch (global->linkage) {
    case LLVM_LINKAGE_EXTERNAL:
    case LLVM_LINKAGE_LINKONCE_ODR:
    case LLVM_LINKAGE_WEAK_ODR: return false;
    default: return !llvm_is_local(global);
    }
}

/* In the other address spaces, such as a GPU's shared and private memory, an object may be at 0. */
static bool null_is_no_object(uint32_t address_space) {
    enum { GENERIC = 0, GLOBAL = 1, CONSTANT = 4 };
    return address_space == GENERIC || address_space == GLOBAL || address_space == CONSTANT;
}

static Fact global_fact(const LlvmModule *module, uint32_t index) {
    const LlvmGlobal *global = &module->globals[index];
    if (global->linkage == LLVM_LINKAGE_EXTERN_WEAK || !null_is_no_object(global->address_space))
        return fact_any_pointer();
    if (global->kind == LLVM_GLOBAL_VARIABLE || global->kind == LLVM_GLOBAL_FUNCTION)
        return fact_object(index, 0);
    return fact_non_null();
}

static Fact constant_fact(const LlvmSsa *ssa, const LlvmConstant *constant);

static Fact expression_fact(const LlvmSsa *ssa, const LlvmConstant *expression) {
    const LlvmModule *module = ssa->module;
    const Fact bare = ssa->shared->lattice->types[expression->type];
    if (expression->opcode != LLVM_GETELEMENTPTR && expression->opcode != LLVM_BITCAST)
        return bare;
    if (bare.sort != FACT_POINTER || expression->element_count == 0)
        return bare;
    const Fact base = constant_fact(ssa, &module->constants[expression->elements[0]]);
    if (base.sort != FACT_POINTER || base.object == NO_OBJECT)
        return bare;
    LlvmTypeId type = expression->source_type;
    uint64_t offset = base.integer.low;
    for (uint32_t i = 1; i < expression->element_count; i++) {
        const LlvmConstant *index = &module->constants[expression->elements[i]];
        uint64_t scale;
        if (!llvm_apply_index(module, &type, i == 1, index, &offset, &scale))
            return bare;
        if (scale)
            return bare; /* the index is itself an expression */
    }
    return fact_object(base.object, (int64_t)offset);
}

/* bare is the fact of a type that is no aggregate. */
static Fact with_bits(const Fact *bare, uint64_t bits) {
    switch (bare->sort) {
    case FACT_INTEGER: return fact_integer(bare->integer.width, bits);
    case FACT_FLOAT: return fact_float(bare->integer.width, bits);
    case FACT_POINTER: return bits ? *bare : fact_null();
    default: return *bare;
    }
}

static Fact aggregate_fact(const LlvmSsa *ssa, const LlvmConstant *constant, const Fact *bare) {
    const bool zero = constant->kind == LLVM_CONSTANT_ZERO;
    const bool has_fields =
        constant->kind == LLVM_CONSTANT_AGGREGATE && constant->element_count == bare->field_count;
    if (!zero && !has_fields)
        return *bare;
    Fact *fields = ARENA_ARRAY(ssa->shared->lattice->arena, Fact, bare->field_count);
    for (uint32_t i = 0; i < bare->field_count; i++) {
        fields[i] = bare->fields[i];
        if (zero) {
            fields[i] = with_bits(&fields[i], 0);
        } else if (fields[i].sort != FACT_OTHER) {
            const Fact element = constant_fact(ssa, &ssa->module->constants[constant->elements[i]]);
            fact_meet(NULL, &fields[i], &element);
        }
    }
    return fact_aggregate(fields, bare->field_count);
}

static Fact constant_fact(const LlvmSsa *ssa, const LlvmConstant *constant) {
    const Fact *bare = &ssa->shared->lattice->types[constant->type];
    if (bare->sort == FACT_AGGREGATE)
        return aggregate_fact(ssa, constant, bare);
    switch (constant->kind) {
    case LLVM_CONSTANT_INTEGER:
    case LLVM_CONSTANT_FLOAT: return with_bits(bare, constant->bits);
    case LLVM_CONSTANT_ZERO: return with_bits(bare, 0);
    case LLVM_CONSTANT_GLOBAL:
        return bare->sort == FACT_POINTER ? global_fact(ssa->module, constant->global) : *bare;
    case LLVM_CONSTANT_EXPRESSION: return expression_fact(ssa, constant);
    default: return *bare;
    }
}

/* ---- Declared facts: range and nonnull
 *
 * A value that breaks one is only poison, which does no harm until it is used. So a load that was
 * moved may well break its range, and a declared fact is trusted only together with noundef. The
 * exception is a file without any noundef: its compiler drops such facts when it moves a load. */

/* "i32 -5", or "-5". */
static bool read_bound(Text text, int64_t *bound) {
    text = text_trim(text);
    return text_to_signed(text_from(text, text_find_last(text, ' ') + 1), bound);
}

static Fact range_between(const Fact *bare, Text low, Text end) {
    int64_t first, past;
    if (!read_bound(low, &first) || !read_bound(end, &past))
        return *bare;
    return fact_integer_range(bare->integer.width, (uint64_t)first, (uint64_t)past - 1);
}

static bool trusts_attributes(const LlvmSsa *ssa, LlvmSpan span) {
    return !ssa->shared->lattice->noundef_attributes ||
           llvm_find_attribute(ssa->module, span, "noundef", NULL);
}

static bool attributes_exclude_null(const LlvmSsa *ssa, LlvmSpan span, LlvmTypeId type) {
    const LlvmModule *module = ssa->module;
    /* dereferenceable implies noundef. */
    if (module->types[type].address_space == 0 &&
        llvm_find_attribute(module, span, "dereferenceable", NULL))
        return true;
    return llvm_find_attribute(module, span, "nonnull", NULL) && trusts_attributes(ssa, span);
}

static void apply_range_attribute(const LlvmSsa *ssa, LlvmSpan span, Fact *fact) {
    Text bounds, low;
    if (!llvm_find_attribute(ssa->module, span, "range", &bounds) || !trusts_attributes(ssa, span))
        return;
    if (!text_split(&bounds, ',', &low))
        return;
    const Fact declared = range_between(fact, low, bounds);
    fact_meet(NULL, fact, &declared);
}

static void apply_attributes(const LlvmSsa *ssa, LlvmSpan span, LlvmTypeId type, Fact *fact) {
    if (span.start == span.end)
        return;
    if (fact->sort == FACT_INTEGER) {
        apply_range_attribute(ssa, span, fact);
    } else if (fact->sort == FACT_POINTER && attributes_exclude_null(ssa, span, type)) {
        const Fact declared = fact_non_null();
        fact_meet(NULL, fact, &declared);
    }
}

static bool trusts_metadata(const LlvmSsa *ssa, const LlvmInstruction *instruction,
                            LlvmSpan attachments) {
    if (!ssa->shared->lattice->noundef_metadata)
        return true;
    if (llvm_find_attachment(ssa->module, attachments, "noundef") != LLVM_NONE)
        return true;
    return llvm_find_attribute(ssa->module, instruction->leading, "noundef", NULL);
}

/* The join of the ranges in a node such as !{i8 0, i8 2, i8 5, i8 9}. */
static Fact ranges_of_node(const Fact *bare, Text node) {
    Fact all = {0};
    size_t position = 0;
    for (Text low, end; llvm_metadata_next(node, &position, &low);) {
        if (!llvm_metadata_next(node, &position, &end))
            break;
        const Fact range = range_between(bare, low, end);
        fact_join(NULL, &all, &range);
    }
    return all;
}

static void apply_metadata(const LlvmSsa *ssa, const LlvmInstruction *instruction, Fact *fact) {
    const LlvmSpan attachments = {instruction->attachments_start, instruction->span.end};
    const uint32_t node = llvm_find_attachment(ssa->module, attachments,
                                               fact->sort == FACT_POINTER ? "nonnull" : "range");
    if (node == LLVM_NONE || !trusts_metadata(ssa, instruction, attachments))
        return;
    Fact declared = fact_non_null();
    if (fact->sort == FACT_INTEGER)
        declared = ranges_of_node(fact, llvm_metadata_node(ssa->module, node));
    if (declared.sort != FACT_NOTHING)
        fact_meet(NULL, fact, &declared);
}

static Fact result_fact(const LlvmSsa *ssa, StatementId id) {
    const LlvmModule *module = ssa->module;
    const LlvmInstruction *instruction = &ssa->body->instructions[id];
    Fact fact = ssa->shared->lattice->types[instruction->type];
    if (fact.sort != FACT_INTEGER && fact.sort != FACT_POINTER)
        return fact;
    if (instruction->opcode == LLVM_ALLOCA && module->types[instruction->type].address_space == 0)
        return fact_object(ssa->shared->lattice->first_object[ssa->body - module->functions] + id,
                           0);
    const bool calls = instruction->opcode == LLVM_CALL || instruction->opcode == LLVM_INVOKE;
    if (calls || instruction->opcode == LLVM_LOAD)
        apply_metadata(ssa, instruction, &fact);
    if (calls) {
        apply_attributes(ssa, instruction->leading, instruction->type, &fact);
        const LlvmGlobal *callee = llvm_callee(module, ssa->body, instruction);
        if (callee && callee->function != LLVM_NONE && callee->type == instruction->source_type)
            apply_attributes(ssa, module->functions[callee->function].leading, instruction->type,
                             &fact);
    }
    return fact;
}

Fact llvm_lattice_value(const void *function, ValueId id) {
    const LlvmSsa *ssa = function;
    const LlvmValue value = ssa->values.items[id];
    if (llvm_value_kind(value) == LLVM_RESULT)
        return result_fact(ssa, llvm_value_index(value));
    if (llvm_value_kind(value) == LLVM_CONSTANT)
        return constant_fact(ssa, llvm_constant(ssa->module, value));
    const LlvmParameter *parameter = &ssa->body->parameters[id];
    Fact fact = ssa->shared->lattice->types[parameter->type];
    apply_attributes(ssa, parameter->attributes, parameter->type, &fact);
    return fact;
}

/* ---- Objects */

/* The element of an aggregate that holds the byte at *offset, which becomes relative to it; NULL
 * for padding. */
static const LlvmConstant *element_at(const LlvmModule *module, const LlvmConstant *aggregate,
                                      uint64_t *offset) {
    const LlvmType *type = &module->types[aggregate->type];
    uint64_t index = 0;
    if (type->kind == LLVM_TYPE_STRUCT && type->count == aggregate->element_count && type->count) {
        for (uint64_t past = type->count; past - index > 1;) {
            const uint64_t middle = index + (past - index) / 2;
            if (type->offsets[middle] <= *offset)
                index = middle;
            else
                past = middle;
        }
        *offset -= type->offsets[index];
    } else if (type->kind == LLVM_TYPE_ARRAY && module->types[type->element].size) {
        index = *offset / module->types[type->element].size;
        *offset %= module->types[type->element].size;
    } else {
        return NULL;
    }
    if (index >= aggregate->element_count)
        return NULL;
    return &module->constants[aggregate->elements[index]];
}

/* The innermost constant around *offset, or the first of the wanted type that starts there. */
static const LlvmConstant *constant_at(const LlvmModule *module, const LlvmGlobal *global,
                                       LlvmTypeId wanted, uint64_t *offset) {
    const LlvmConstant *constant = &module->constants[global->initializer];
    while (constant->kind == LLVM_CONSTANT_AGGREGATE) {
        if (constant->type == wanted && *offset == 0)
            break;
        constant = element_at(module, constant, offset);
        if (!constant)
            return NULL;
    }
    return *offset < module->types[constant->type].store_size ? constant : NULL;
}

/* -1 if it is not known. */
static int byte_at(const LlvmModule *module, const LlvmGlobal *global, uint64_t offset) {
    const LlvmConstant *constant = constant_at(module, global, LLVM_VOID, &offset);
    if (!constant)
        return -1;
    if (constant->kind == LLVM_CONSTANT_ZERO)
        return 0;
    if (constant->kind == LLVM_CONSTANT_BYTES && offset < constant->text.length)
        return (uint8_t)constant->text.bytes[offset];
    if (llvm_is_number(constant) && !constant->words && offset < sizeof constant->bits)
        return (uint8_t)(constant->bits >> offset * 8);
    return -1;
}

Fact llvm_lattice_read(const void *function, StatementId load, uint32_t object, uint64_t offset) {
    const LlvmSsa *ssa = function;
    const LlvmModule *module = ssa->module;
    const LlvmGlobal *global = &module->globals[object];
    if (ssa->shared->lattice->may_change[object])
        return fact_other();
    const LlvmTypeId type = ssa->body->instructions[load].type;
    uint64_t rest = offset, bits = 0;
    const LlvmConstant *constant = constant_at(module, global, type, &rest);
    if (constant && constant->type == type && rest == 0)
        return constant_fact(ssa, constant);
    /* No constant of that type stands there, so the value is put together from bytes. */
    const Fact *bare = &ssa->shared->lattice->types[type];
    if (module->big_endian || module->types[type].store_size > sizeof bits)
        return *bare;
    for (uint64_t i = 0; i < module->types[type].store_size; i++) {
        const int byte = byte_at(module, global, offset + i);
        if (byte < 0)
            return *bare;
        bits |= (uint64_t)byte << i * 8;
    }
    return with_bits(bare, bits);
}

/* The function that holds the alloca which object is. */
static const LlvmFunction *find_alloca(const LlvmSsa *ssa, uint32_t object, StatementId *id) {
    const uint32_t *first = ssa->shared->lattice->first_object;
    uint32_t index = 0;
    for (uint32_t past = ssa->module->function_count; past - index > 1;) {
        const uint32_t middle = index + (past - index) / 2;
        if (first[middle] <= object)
            index = middle;
        else
            past = middle;
    }
    *id = object - first[index];
    return &ssa->module->functions[index];
}

LatticeObject llvm_lattice_object(const void *function, uint32_t object) {
    const LlvmSsa *ssa = function;
    const LlvmModule *module = ssa->module;
    if (object >= module->global_count) {
        StatementId id;
        const LlvmInstruction *local = find_alloca(ssa, object, &id)->instructions;
        return (LatticeObject){
            .size = local[id].operand_count ? 0 : module->types[local[id].source_type].size,
            .distinct = true};
    }
    /* A linker may merge constants. */
    const LlvmGlobal *global = &module->globals[object];
    const bool known = global->kind == LLVM_GLOBAL_VARIABLE && !llvm_is_replaceable(global);
    return (LatticeObject){.size = known ? module->types[global->type].size : 0,
                           .fixed = true,
                           .distinct = known && !global->constant};
}

/* A numbered local is not named by its number, which changes with any edit above it and is not the
 * one that a listing shows. */
void llvm_lattice_spell(const void *function, uint32_t object, Buffer *out) {
    const LlvmSsa *ssa = function;
    const LlvmModule *module = ssa->module;
    if (object < module->global_count) {
        llvm_spell_name('@', module->globals[object].name, module->globals[object].numbered, out);
        return;
    }
    StatementId id;
    const LlvmFunction *owner = find_alloca(ssa, object, &id);
    if (owner != ssa->body)
        buffer_add_string(out, "a caller's local");
    else if (owner->instructions[id].numbered)
        buffer_add_string(out, "a local");
    else
        llvm_spell_name('%', owner->instructions[id].name, false, out);
}
