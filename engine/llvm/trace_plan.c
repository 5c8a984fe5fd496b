/* trace_plan.c: what the trace line of each block holds. */
#include "engine/llvm/trace_plan.h"

#include "engine/llvm/cfg.h"
#include "engine/llvm/operations.h"

typedef struct {
    Arena *arena;
    const LlvmModule *module;
    const LlvmFunction *function;
    VECTOR(TraceScalar) scalars; /* of the current block */
    BlockId *listed_in;          /* for each statement, the last block that lists it */
} Planner;

static bool is_printable(const LlvmType *type) {
    FloatFormat format;
    return (type->kind == LLVM_TYPE_INTEGER && type->bits <= 64) ||
           type->kind == LLVM_TYPE_POINTER || llvm_float_format(type, &format);
}

static bool add_scalar(Planner *planner, BlockId block, StatementId statement) {
    const LlvmInstruction *definition = &planner->function->instructions[statement];
    if (planner->listed_in[statement] == block ||
        !is_printable(&planner->module->types[definition->type]))
        return true;
    planner->listed_in[statement] = block;
    SCOPED(buffer_release) Buffer label = {0};
    buffer_add_byte(&label, ' ');
    llvm_spell_name('%', definition->name, definition->numbered, &label);
    buffer_add_byte(&label, '=');
    const TraceScalar scalar = {statement, buffer_finish(&label, planner->arena)};
    return scalar.label.bytes && VECTOR_PUSH(planner->arena, &planner->scalars, scalar);
}

static bool list_scalars(Planner *planner, BlockId id) {
    const LlvmFunction *function = planner->function;
    const LlvmBlock *block = &function->blocks[id];
    for (uint32_t i = 0; i < block->statement_count; i++) {
        const LlvmInstruction *instruction = &function->instructions[block->first_statement + i];
        const bool phi = instruction->opcode == LLVM_PHI;
        if (phi && !add_scalar(planner, id, block->first_statement + i))
            return false;
        for (uint32_t j = 0; !phi && j < instruction->operand_count; j++) {
            const LlvmValue used = llvm_operands(function, instruction)[j].value;
            if (llvm_value_kind(used) == LLVM_RESULT &&
                function->instructions[llvm_value_index(used)].block != id &&
                !add_scalar(planner, id, llvm_value_index(used)))
                return false;
        }
    }
    return true;
}

static Text statement_name(Arena *arena, Text block_name) {
    SCOPED(buffer_release) Buffer name = {0};
    buffer_add_string(&name, "Stmt_");
    while (block_name.length) {
        const char byte = block_name.bytes[0];
        const size_t length = text_character_length(block_name);
        buffer_add_byte(&name, byte_is_letter(byte) || byte_is_digit(byte) ? byte : '_');
        block_name = text_from(block_name, length ? length : 1);
    }
    return buffer_finish(&name, arena);
}

bool trace_plan_cycles(Arena *arena, const LlvmFunction *function, TracePlan *plan) {
    Graph graph;
    *plan = (TracePlan){0};
    if (!graph_from_cfg(arena, llvm_cfg(function), &graph) ||
        !cycles_compute(arena, &graph, &plan->cycles))
        return false;
    for (BlockId id = 0; id < function->block_count; id++) {
        const uint32_t depth = nest_depth(&plan->cycles, plan->cycles.innermost[id]);
        plan->depth = depth > plan->depth ? depth : plan->depth;
    }
    return true;
}

bool trace_plan_make(Arena *arena, const LlvmModule *module, const LlvmFunction *function,
                     TracePlan *plan) {
    TraceBlock *blocks = ARENA_ARRAY(arena, TraceBlock, function->block_count);
    BlockId *listed_in = arena_handle_array(arena, function->instruction_count);
    if (!blocks || !listed_in || !trace_plan_cycles(arena, function, plan))
        return false;
    plan->blocks = blocks;
    for (BlockId id = 0; id < function->block_count; id++) {
        Planner planner = {arena, module, function, .listed_in = listed_in};
        const Text name = statement_name(arena, function->blocks[id].name);
        if (!name.bytes || !list_scalars(&planner, id))
            return false;
        blocks[id] = (TraceBlock){name, nest_depth(&plan->cycles, plan->cycles.innermost[id]),
                                  planner.scalars.items, planner.scalars.count};
    }
    return true;
}
