/* divergence.c: the sources of divergence in LLVM IR for AMD's and NVIDIA's GPUs. */
#include "engine/formats/llvm/amdgcn.h"
#include "engine/formats/llvm/ssa.h"
#include "engine/llvm/metadata.h"
#include "engine/semantics/integer.h"

enum { GENERIC_SPACE = 0, PRIVATE_SPACE = 5, LONGEST_POINTER_CHAIN = 16 };

static bool is_amdgcn(const LlvmSsa *ssa) {
    return text_starts_with(ssa->module->triple, "amdgcn") ||
           text_starts_with(ssa->module->triple, "amdgpu");
}

static bool has_attribute(const LlvmSsa *ssa, LlvmSpan span, const char *name) {
    return llvm_find_attribute(ssa->module, span, name, NULL);
}

static LlvmValue operand(const LlvmSsa *ssa, const LlvmInstruction *instruction, uint32_t index) {
    return llvm_operands(ssa->body, instruction)[index].value;
}

/* Empty unless instruction is a direct call. */
static Text callee_name(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    if (!instruction || instruction->opcode != LLVM_CALL)
        return (Text){0};
    const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, instruction);
    return callee ? callee->name : (Text){0};
}

static bool call_has_attribute(const LlvmSsa *ssa, const LlvmInstruction *call, const char *name) {
    if (has_attribute(ssa, call->trailing, name))
        return true;
    const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, call);
    if (!callee || callee->function == LLVM_NONE)
        return false;
    return has_attribute(ssa, ssa->module->functions[callee->function].trailing, name);
}

/* ---- amdgcn */

void llvm_required_group_size(const LlvmSsa *ssa, uint64_t size[3]) {
    const Text node =
        llvm_metadata_node(ssa->module, llvm_find_attachment(ssa->module, ssa->body->trailing,
                                                             "reqd_work_group_size"));
    size_t position = 0;
    Text item;
    for (unsigned i = 0; i < 3; i++)
        if (!llvm_metadata_next(node, &position, &item) ||
            !text_to_unsigned(text_from(item, text_find_last(item, ' ') + 1), &size[i]))
            size[i] = 0;
}

/* From gfx10 on, waves are narrow by default. */
static uint64_t wave_size(const LlvmSsa *ssa) {
    Text features = {0}, processor = {0};
    llvm_find_attribute(ssa->module, ssa->body->trailing, "target-features", &features);
    llvm_find_attribute(ssa->module, ssa->body->trailing, "target-cpu", &processor);
    if (text_contains(features, "+wavefrontsize64"))
        return 64;
    if (text_contains(features, "+wavefrontsize32") || text_starts_with(processor, "gfx1"))
        return 32;
    return 64;
}

static bool is_power_of_two(uint64_t number) { return number && !(number & (number - 1)); }

static bool same_within_wave(const LlvmSsa *ssa, unsigned dimension) {
    uint64_t size[3];
    llvm_required_group_size(ssa, size);
    return size[dimension] == 1 || (is_power_of_two(size[0]) && size[0] >= wave_size(ssa));
}

/* The work-item's id, shifted or masked so that the bits of its lane are gone. */
static bool drops_lane_bits(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const bool swapped =
        instruction->opcode == LLVM_AND && llvm_constant(ssa->module, operand(ssa, instruction, 0));
    const LlvmConstant *constant = llvm_constant(ssa->module, operand(ssa, instruction, !swapped));
    if (!constant || constant->kind != LLVM_CONSTANT_INTEGER)
        return false;
    const LlvmInstruction *source = llvm_definition(ssa->body, operand(ssa, instruction, swapped));
    if (!text_is(callee_name(ssa, source), "llvm.amdgcn.workitem.id.x"))
        return false;
    /* In a group of another shape, a wave may span two rows. */
    uint64_t size[3];
    llvm_required_group_size(ssa, size);
    const bool is_one_row = size[1] == 1 && size[2] == 1;
    if (!is_one_row && !is_power_of_two(size[0]))
        return false;
    const uint64_t lanes = wave_size(ssa);
    if (instruction->opcode == LLVM_AND)
        return constant->bits % lanes == 0;
    return constant->bits >= (uint64_t)__builtin_ctzll(lanes);
}

static bool names_vector_register(Text name) {
    if (text_starts_with(name, "vcc"))
        return false;
    return text_starts_with(name, "v") || text_starts_with(name, "a");
}

/* For an output's constraint after its "=": a class of registers, or one register in braces. */
static bool is_scalar_output(Text constraint) {
    text_skip(&constraint, "&");
    if (text_skip(&constraint, "{"))
        return !names_vector_register(constraint);
    return text_is(constraint, "s") || text_is(constraint, "r");
}

#define ALL_OUTPUTS UINT64_MAX

/* Of the output of inline assembly that has the index `wanted`, or of ALL_OUTPUTS. */
static Uniformity assembly_uniformity(Text constraints, uint64_t wanted) {
    uint64_t output = 0;
    for (Text constraint; text_split(&constraints, ',', &constraint);) {
        if (!text_skip(&constraint, "="))
            continue;
        const bool counts = wanted == ALL_OUTPUTS || output == wanted;
        if (counts && !is_scalar_output(constraint))
            return UNIFORMITY_NEVER;
        output++;
    }
    return UNIFORMITY_ALWAYS;
}

static const LlvmConstant *called_assembly(const LlvmSsa *ssa, const LlvmInstruction *call) {
    if (!call || call->opcode != LLVM_CALL)
        return NULL;
    const LlvmConstant *callee = llvm_constant(ssa->module, operand(ssa, call, 0));
    if (!callee || callee->kind != LLVM_CONSTANT_ASSEMBLY)
        return NULL;
    return callee;
}

/* The register is named in a metadata argument, as in !{!"v0"}. */
static bool reads_vector_register(const LlvmSsa *ssa, const LlvmInstruction *call) {
    if (!call->argument_count || call->type == LLVM_I1)
        return true;
    const LlvmConstant *argument = llvm_constant(ssa->module, operand(ssa, call, 1));
    if (!argument)
        return true;
    Text node = argument->text;
    const uint32_t number = llvm_metadata_number(node);
    if (number != LLVM_NONE)
        node = llvm_metadata_node(ssa->module, number);
    return names_vector_register(text_from(node, text_find(node, "\"") + 1));
}

static Uniformity amdgcn_call(const LlvmSsa *ssa, const LlvmInstruction *call) {
    const LlvmConstant *assembly = called_assembly(ssa, call);
    if (assembly)
        return assembly_uniformity(assembly->text, ALL_OUTPUTS);
    const Text name = callee_name(ssa, call);
    if (llvm_intrinsic_is(name, "llvm.read_register"))
        return reads_vector_register(ssa, call) ? UNIFORMITY_NEVER : UNIFORMITY_INHERITED;
    if (text_is(name, "llvm.amdgcn.workitem.id.y") && same_within_wave(ssa, 1))
        return UNIFORMITY_INHERITED;
    if (text_is(name, "llvm.amdgcn.workitem.id.z") && same_within_wave(ssa, 2))
        return UNIFORMITY_INHERITED;
    if (!llvm_is_reserved(name))
        return UNIFORMITY_NEVER;
    return amdgcn_intrinsic_uniformity(name);
}

static bool extracts_uniform_field(const LlvmSsa *ssa, const LlvmInstruction *extraction) {
    if (extraction->operand_count != 2)
        return false;
    const LlvmInstruction *call = llvm_definition(ssa->body, operand(ssa, extraction, 0));
    const uint64_t field = llvm_constant(ssa->module, operand(ssa, extraction, 1))->bits;
    const LlvmConstant *assembly = called_assembly(ssa, call);
    if (assembly)
        return assembly_uniformity(assembly->text, field) == UNIFORMITY_ALWAYS;
    const Text name = callee_name(ssa, call);
    return field == 1 && (llvm_intrinsic_is(name, "llvm.amdgcn.if") ||
                          llvm_intrinsic_is(name, "llvm.amdgcn.else"));
}

static Uniformity amdgcn_statement(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    switch (instruction->opcode) {
    case LLVM_CALL: return amdgcn_call(ssa, instruction);
    case LLVM_INVOKE: return UNIFORMITY_NEVER;
    case LLVM_AND:
    case LLVM_LSHR:
    case LLVM_ASHR:
        return drops_lane_bits(ssa, instruction) ? UNIFORMITY_ALWAYS : UNIFORMITY_INHERITED;
    case LLVM_EXTRACTVALUE:
        return extracts_uniform_field(ssa, instruction) ? UNIFORMITY_ALWAYS : UNIFORMITY_INHERITED;
    default: return UNIFORMITY_INHERITED;
    }
}

static bool passed_in_scalar_register(const LlvmSsa *ssa, const LlvmParameter *parameter) {
    if (has_attribute(ssa, parameter->attributes, "inreg"))
        return true;
    const Text header = llvm_text(ssa->module, ssa->body->leading);
    return text_contains(header, "amdgpu_") && has_attribute(ssa, parameter->attributes, "byval");
}

/* ---- What the precise setting knows and LLVM does not */

/* clang-format off */
/* The starts of the names of functions that give the same to all threads with the same arguments. */
static const char *const uniform_functions[] = {
    "__nv_", "__ocml_", "__ockl_get_group_id", "__ockl_get_local_size", "__ockl_get_num_groups",
    "__ockl_get_global_size", "_Z12get_group_id", "_Z14get_local_size", "_Z14get_num_groups",
    "_Z15get_global_size", "_Z17get_global_offset", "_Z12get_work_dim",
};

static const char *const nvvm_uniform[] = {
    "read.ptx.sreg.ctaid", "read.ptx.sreg.nctaid", "read.ptx.sreg.ntid", "read.ptx.sreg.warpsize",
    "read.ptx.sreg.warpid", "read.ptx.sreg.nwarpid", "read.ptx.sreg.smid", "read.ptx.sreg.nsmid",
    "read.ptx.sreg.gridid", "read.ptx.sreg.cluster", "read.ptx.sreg.clusterid",
    "read.ptx.sreg.nclusterid", "vote", "redux", "activemask", "barrier0", "barrier.cta.red",
};

/* Those that read the thread's own state although they touch no memory, and those that touch
 * memory and still follow their operands. */
static const char *const nvvm_sources[] = {"read.ptx.sreg", "mma", "wmma", "movmatrix", "elect"};
static const char *const nvvm_inherited[] = {"ldg", "ldu", "tex", "tld4"};
/* clang-format on */

static bool touches_no_memory(const LlvmSsa *ssa, const LlvmInstruction *call) {
    if (call_has_attribute(ssa, call, "readnone"))
        return true;
    const uint32_t callee = llvm_callee(ssa->module, ssa->body, call)->function;
    if (callee == LLVM_NONE)
        return false;
    Text effects;
    if (!llvm_find_attribute(ssa->module, ssa->module->functions[callee].trailing, "memory",
                             &effects))
        return false;
    return text_is(effects, "none");
}

static Uniformity precise_nvptx_call(const LlvmSsa *ssa, const LlvmInstruction *call) {
    Text name = callee_name(ssa, call);
    if (!text_skip(&name, "llvm."))
        return UNIFORMITY_NEVER;
    if (!text_skip(&name, "nvvm.") ||
        llvm_intrinsic_among(name, nvvm_inherited, COUNT_OF(nvvm_inherited)))
        return UNIFORMITY_INHERITED;
    if (llvm_intrinsic_among(name, nvvm_uniform, COUNT_OF(nvvm_uniform)))
        return UNIFORMITY_ALWAYS;
    if (llvm_intrinsic_among(name, nvvm_sources, COUNT_OF(nvvm_sources)))
        return UNIFORMITY_NEVER;
    return touches_no_memory(ssa, call) ? UNIFORMITY_INHERITED : UNIFORMITY_NEVER;
}

static bool is_uniform_function(Text name) {
    for (size_t i = 0; i < COUNT_OF(uniform_functions); i++)
        if (text_starts_with(name, uniform_functions[i]))
            return true;
    return false;
}

/* A generic pointer made from a kernel's argument or a global is not into private memory. */
static bool points_to_common_memory(const LlvmSsa *ssa, LlvmValue pointer) {
    for (unsigned i = 0; i < LONGEST_POINTER_CHAIN; i++) {
        const LlvmInstruction *made = llvm_definition(ssa->body, pointer);
        if (!made)
            return llvm_value_kind(pointer) == LLVM_CONSTANT || ssa->body->kernel;
        if (made->opcode != LLVM_GETELEMENTPTR && made->opcode != LLVM_BITCAST &&
            made->opcode != LLVM_ADDRSPACECAST)
            return false;
        const LlvmOperand *source = llvm_operands(ssa->body, made);
        const uint32_t space = ssa->module->types[source->type].address_space;
        if (space != GENERIC_SPACE)
            return space != PRIVATE_SPACE;
        pointer = source->value;
    }
    return false;
}

/* ---- The adapter */

static Uniformity load_uniformity(const LlvmSsa *ssa, const LlvmInstruction *load, bool precise) {
    const LlvmOperand *pointer = llvm_operands(ssa->body, load);
    const uint32_t space = ssa->module->types[pointer->type].address_space;
    if (space == PRIVATE_SPACE)
        return UNIFORMITY_NEVER;
    if (space != GENERIC_SPACE)
        return UNIFORMITY_INHERITED;
    /* A generic pointer may point into private memory. */
    if (precise && points_to_common_memory(ssa, pointer->value))
        return UNIFORMITY_INHERITED;
    return UNIFORMITY_NEVER;
}

static Uniformity statement_uniformity(const void *function, StatementId id, bool precise) {
    const LlvmSsa *ssa = function;
    const LlvmInstruction *instruction = &ssa->body->instructions[id];
    if (instruction->opcode == LLVM_LOAD)
        return load_uniformity(ssa, instruction, precise);
    if (instruction->opcode == LLVM_ATOMICRMW || instruction->opcode == LLVM_CMPXCHG)
        return UNIFORMITY_NEVER;
    Uniformity uniformity = UNIFORMITY_INHERITED;
    if (is_amdgcn(ssa))
        uniformity = amdgcn_statement(ssa, instruction);
    else if (instruction->opcode == LLVM_CALL)
        uniformity = precise ? precise_nvptx_call(ssa, instruction) : UNIFORMITY_NEVER;
    if (uniformity != UNIFORMITY_NEVER)
        return uniformity;
    /* A call that is a source of divergence by default may be known to be none. */
    if (call_has_attribute(ssa, instruction, "nodivergencesource"))
        return UNIFORMITY_INHERITED;
    if (precise && is_uniform_function(callee_name(ssa, instruction)))
        return UNIFORMITY_INHERITED;
    return UNIFORMITY_NEVER;
}

/* All threads get the same arguments of a kernel, but each passes its own to another function. */
static Uniformity value_uniformity(const void *function, ValueId value, bool precise) {
    (void)precise;
    const LlvmSsa *ssa = function;
    if (value >= ssa->body->parameter_count || ssa->body->kernel)
        return UNIFORMITY_INHERITED;
    if (is_amdgcn(ssa) && passed_in_scalar_register(ssa, &ssa->body->parameters[value]))
        return UNIFORMITY_INHERITED;
    return UNIFORMITY_NEVER;
}

static bool has_threads(const void *function) {
    const LlvmSsa *ssa = function;
    if (!is_amdgcn(ssa))
        return text_starts_with(ssa->module->triple, "nvptx");
    uint64_t size[3];
    llvm_required_group_size(ssa, size);
    Text bounds = {0};
    llvm_find_attribute(ssa->module, ssa->body->trailing, "amdgpu-flat-work-group-size", &bounds);
    const bool requires_one_thread = size[0] == 1 && size[1] == 1 && size[2] == 1;
    return !requires_one_thread && !text_is(bounds, "1,1");
}

const DivergenceAdapter llvm_divergence_adapter = {
    .has_threads = has_threads, .statement = statement_uniformity, .value = value_uniformity};
