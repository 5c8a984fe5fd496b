/* gpu.c: the accesses, barriers and thread indexes in LLVM IR for NVIDIA's and AMD's GPUs. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/lattice_values.h"
#include "engine/llvm/metadata.h"

static MemorySpace space_of(const LlvmSsa *ssa, LlvmTypeId pointer) {
    static const MemorySpace spaces[] = {
        [1] = SPACE_GLOBAL, [3] = SPACE_SHARED, [4] = SPACE_CONSTANT, [5] = SPACE_LOCAL};
    const LlvmType *type = &ssa->module->types[pointer];
    const bool is_known = type->kind == LLVM_TYPE_POINTER && type->address_space < COUNT_OF(spaces);
    return is_known ? spaces[type->address_space] : SPACE_UNKNOWN;
}

static GpuStatement access(const LlvmSsa *ssa, const LlvmInstruction *instruction,
                           GpuOperation operation, uint32_t address, LlvmTypeId accessed) {
    enum { WIDEST = 16 };
    const LlvmType *type = &ssa->module->types[accessed];
    const LlvmSpan attachments = {instruction->attachments_start, instruction->span.end};
    GpuStatement statement = {.address = address, .alignment = instruction->alignment};
    statement.facts =
        (GpuFacts){.operation = operation,
                   .space = space_of(ssa, llvm_operands(ssa->body, instruction)[address].type),
                   .width = (uint8_t)LESSER(type->store_size, WIDEST),
                   .is_vector = type->kind == LLVM_TYPE_VECTOR};
    if (llvm_find_attachment(ssa->module, attachments, "invariant.load") != LLVM_NONE)
        statement.facts.caching = CACHING_READ_ONLY;
    return statement;
}

static bool is_double(const LlvmSsa *ssa, LlvmTypeId id) {
    const LlvmType *type = &ssa->module->types[id];
    return ssa->module->types[type->kind == LLVM_TYPE_VECTOR ? type->element : id].kind ==
           LLVM_TYPE_DOUBLE;
}

/* OpenCL's functions take the dimension as their argument. */
static GpuReading reading_by_dimension(const LlvmSsa *ssa, const LlvmInstruction *call, Text name) {
    const LlvmConstant *dimension =
        call->argument_count ? llvm_constant(ssa->module, llvm_operands(ssa->body, call)[1].value)
                             : NULL;
    if (!dimension || dimension->kind != LLVM_CONSTANT_INTEGER || dimension->bits > 2)
        return READS_NOTHING;
    if (word_in(name, "_Z12get_local_idj __ockl_get_local_id"))
        return READS_THREAD_X + dimension->bits;
    if (word_in(name, "_Z13get_global_idj __ockl_get_global_id"))
        return dimension->bits ? READS_BLOCK_INDEX : READS_GRID_X;
    if (word_in(name, "_Z12get_group_idj __ockl_get_group_id"))
        return READS_BLOCK_INDEX;
    return word_in(name, "_Z14get_local_sizej __ockl_get_local_size") && !dimension->bits
               ? READS_BLOCK_WIDTH
               : READS_NOTHING;
}

static GpuStatement describe_call(const LlvmSsa *ssa, const LlvmInstruction *call) {
    static const struct {
        const char *names;
        GpuStatement statement;
    } rows[] = {
        {"nvvm.read.ptx.sreg.tid.x amdgcn.workitem.id.x", {.reading = READS_THREAD_X}},
        {"nvvm.read.ptx.sreg.tid.y amdgcn.workitem.id.y", {.reading = READS_THREAD_Y}},
        {"nvvm.read.ptx.sreg.tid.z amdgcn.workitem.id.z", {.reading = READS_THREAD_Z}},
        {"nvvm.read.ptx.sreg.laneid", {.reading = READS_LANE}},
        {"nvvm.read.ptx.sreg.ctaid.* amdgcn.workgroup.id.*", {.reading = READS_BLOCK_INDEX}},
        {"nvvm.read.ptx.sreg.ntid.x", {.reading = READS_BLOCK_WIDTH}},
        {"nvvm.bar.warp.sync amdgcn.wave.barrier", {{GPU_WARP_BARRIER}}},
        {"nvvm.bar* nvvm.mbarrier* amdgcn.s.barrier* _Z7barrierj _Z18work_group_barrier*",
         {{GPU_BARRIER}}},
    };
    const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, call);
    if (!callee)
        return (GpuStatement){0};
    Text name = callee->name;
    const bool is_intrinsic = text_skip(&name, "llvm.");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (word_in(name, rows[i].names))
            return rows[i].statement;
    if (word_in(name, "nvvm.ldg.*") && call->argument_count) {
        GpuStatement load = access(ssa, call, GPU_LOAD, 1, call->type);
        load.facts.space = SPACE_GLOBAL;
        load.facts.caching = CACHING_READ_ONLY;
        return load;
    }
    if (word_in(name, "nvvm.atomic.*") && call->argument_count)
        return access(ssa, call, GPU_ATOMIC, 1, call->type);
    if (is_double(ssa, call->type) && (is_intrinsic || word_in(name, "__nv_* __ocml_*")))
        return (GpuStatement){{GPU_DOUBLE}};
    return (GpuStatement){.reading = reading_by_dimension(ssa, call, name)};
}

static GpuStatement describe(const void *function, StatementId id) {
    const LlvmSsa *ssa = function;
    const LlvmInstruction *instruction = &ssa->body->instructions[id];
    const LlvmOperand *operands = llvm_operands(ssa->body, instruction);
    const bool gives_double = is_double(ssa, instruction->type);
    switch (instruction->opcode) {
    case LLVM_LOAD: return access(ssa, instruction, GPU_LOAD, 0, instruction->type);
    case LLVM_STORE: return access(ssa, instruction, GPU_STORE, 1, operands[0].type);
    case LLVM_ATOMICRMW:
    case LLVM_CMPXCHG: return access(ssa, instruction, GPU_ATOMIC, 0, operands[1].type);
    case LLVM_CALL: return describe_call(ssa, instruction);
    case LLVM_ADDRSPACECAST:
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR: return (GpuStatement){.reading = READS_SAME_ADDRESS};
    case LLVM_FPEXT: return (GpuStatement){{gives_double ? GPU_WIDENING : GPU_OTHER}};
    case LLVM_FADD:
    case LLVM_FSUB:
    case LLVM_FMUL:
    case LLVM_FDIV:
    case LLVM_FREM: return (GpuStatement){{gives_double ? GPU_DOUBLE : GPU_OTHER}};
    default: return (GpuStatement){0};
    }
}

static GpuPointer pointer_of_constant(const LlvmSsa *ssa, ValueId id) {
    const LlvmModule *module = ssa->module;
    const LlvmConstant *constant = llvm_constant(module, ssa->values.items[id]);
    GpuPointer pointer = {0};
    while (constant->kind == LLVM_CONSTANT_EXPRESSION && constant->element_count) {
        LlvmTypeId type = constant->source_type;
        uint64_t scale;
        for (uint32_t i = 1; constant->opcode == LLVM_GETELEMENTPTR && i < constant->element_count;
             i++)
            llvm_apply_index(module, &type, i == 1, &module->constants[constant->elements[i]],
                             &pointer.offset, &scale);
        constant = &module->constants[constant->elements[0]];
    }
    if (constant->kind != LLVM_CONSTANT_GLOBAL)
        return (GpuPointer){0};
    pointer.space = space_of(ssa, constant->type);
    pointer.variable = constant->global + 1;
    return pointer;
}

static GpuPointer pointer_of_parameter(const LlvmSsa *ssa, const LlvmParameter *parameter) {
    const LlvmModule *module = ssa->module;
    GpuPointer pointer = {.space = space_of(ssa, parameter->type)};
    if (module->types[parameter->type].kind != LLVM_TYPE_POINTER || !ssa->body->kernel ||
        llvm_find_attribute(module, parameter->attributes, "byval", NULL))
        return pointer;
    if (pointer.space == SPACE_UNKNOWN)
        pointer.space = SPACE_GLOBAL;
    pointer.is_read_only = text_starts_with(module->triple, "nvptx") &&
                           llvm_find_attribute(module, parameter->attributes, "noalias", NULL) &&
                           llvm_find_attribute(module, parameter->attributes, "readonly", NULL);
    return pointer;
}

static GpuPointer pointer_of(const void *function, ValueId id) {
    const LlvmSsa *ssa = function;
    const LlvmValue value = ssa->values.items[id];
    if (llvm_value_kind(value) == LLVM_CONSTANT)
        return pointer_of_constant(ssa, id);
    if (llvm_value_kind(value) == LLVM_ARGUMENT)
        return pointer_of_parameter(ssa, &ssa->body->parameters[llvm_value_index(value)]);
    const LlvmInstruction *made = llvm_definition(ssa->body, value);
    return (GpuPointer){.space =
                            made->opcode == LLVM_ALLOCA ? SPACE_LOCAL : space_of(ssa, made->type)};
}

/* "16,16" or "1,256". */
static void read_numbers(const LlvmSsa *ssa, const char *attribute, uint32_t numbers[3]) {
    Text list = {0};
    llvm_find_attribute(ssa->module, ssa->body->trailing, attribute, &list);
    uint64_t number;
    for (unsigned i = 0; i < 3 && text_to_unsigned(take_field(&list), &number); i++)
        numbers[i] = (uint16_t)number;
}

static BlockShape shape_of(const void *function) {
    const LlvmSsa *ssa = function;
    BlockShape shape = {0};
    uint64_t required[3];
    llvm_required_group_size(ssa, required);
    for (unsigned i = 0; i < 3; i++)
        shape.threads[i] = (uint16_t)required[i];
    read_numbers(ssa, "nvvm.reqntid", shape.threads);
    for (unsigned i = 1; i < 3 && shape.threads[0]; i++)
        shape.threads[i] = GREATER(shape.threads[i], 1);
    uint32_t most[3] = {0, 1, 1}, bounds[3] = {0};
    read_numbers(ssa, "nvvm.maxntid", most);
    read_numbers(ssa, "amdgpu-flat-work-group-size", bounds);
    shape.most_threads = bounds[1] ? bounds[1] : most[0] * most[1] * most[2];
    return shape;
}

const GpuAdapter llvm_gpu_adapter = {
    .statement = describe, .pointer = pointer_of, .shape = shape_of};
