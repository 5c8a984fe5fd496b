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
    if (type->kind == LLVM_TYPE_INTEGER)
        return type->bits <= 64;
    FloatFormat format;
    return type->kind == LLVM_TYPE_POINTER || llvm_float_format(type, &format);
}

static void add_scalar(Planner *planner, BlockId block, StatementId statement) {
    const LlvmInstruction *definition = &planner->function->instructions[statement];
    if (planner->listed_in[statement] == block)
        return;
    if (!is_printable(&planner->module->types[definition->type]))
        return;
    planner->listed_in[statement] = block;
    SCOPED(buffer_release) Buffer label = {0};
    buffer_add_byte(&label, ' ');
    llvm_spell_name('%', definition->name, definition->numbered, &label);
    buffer_add_byte(&label, '=');
    const TraceScalar scalar = {statement, buffer_finish(&label, planner->arena)};
    VECTOR_PUSH(planner->arena, &planner->scalars, scalar);
}

static void list_scalars(Planner *planner, BlockId id) {
    const LlvmFunction *function = planner->function;
    const LlvmBlock *block = &function->blocks[id];
    for (uint32_t i = 0; i < block->statement_count; i++) {
        const LlvmInstruction *instruction = &function->instructions[block->first_statement + i];
        if (instruction->opcode == LLVM_PHI) {
            add_scalar(planner, id, block->first_statement + i);
            continue;
        }
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            const LlvmValue used = llvm_operands(function, instruction)[j].value;
            const LlvmInstruction *definition = llvm_definition(function, used);
            if (definition && definition->block != id)
                add_scalar(planner, id, llvm_value_index(used));
        }
    }
}

/* "for.body" gives "Stmt_for_body". A character of several bytes gives one underscore. */
static Text statement_name(Arena *arena, Text block_name) {
    SCOPED(buffer_release) Buffer name = {0};
    buffer_add_string(&name, "Stmt_");
    while (block_name.length) {
        const char byte = block_name.bytes[0];
        const bool kept = byte_is_letter(byte) || byte_is_digit(byte);
        buffer_add_byte(&name, kept ? byte : '_');
        const size_t length = text_character_length(block_name);
        block_name = text_from(block_name, GREATER(length, 1));
    }
    return buffer_finish(&name, arena);
}

void trace_plan_cycles(Arena *arena, const LlvmFunction *function, TracePlan *plan) {
    *plan = (TracePlan){0};
    Graph graph;
    graph_from_cfg(arena, llvm_cfg(function), &graph);
    cycles_compute(arena, &graph, &plan->cycles);
    for (BlockId id = 0; id < function->block_count; id++) {
        const uint32_t depth = nest_depth(&plan->cycles, plan->cycles.innermost[id]);
        plan->depth = GREATER(depth, plan->depth);
    }
}

void trace_plan_make(Arena *arena, const LlvmModule *module, const LlvmFunction *function,
                     TracePlan *plan) {
    TraceBlock *blocks = ARENA_ARRAY(arena, TraceBlock, function->block_count);
    BlockId *listed_in = arena_handle_array(arena, function->instruction_count);
    trace_plan_cycles(arena, function, plan);
    plan->blocks = blocks;
    for (BlockId id = 0; id < function->block_count; id++) {
        Planner planner = {
            .arena = arena, .module = module, .function = function, .listed_in = listed_in};
        list_scalars(&planner, id);
        blocks[id] = (TraceBlock){.name = statement_name(arena, function->blocks[id].name),
                                  .depth = nest_depth(&plan->cycles, plan->cycles.innermost[id]),
                                  .scalars = planner.scalars.items,
                                  .scalar_count = planner.scalars.count};
    }
}
