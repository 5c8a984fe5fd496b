/* build.c: a function as a routine, with chosen calls inlined. */
#include "engine/rewrite/specialize.h"
#include "engine/rewrite/specialize/function.h"

enum { DEEPEST_INLINING = 64, MOST_NODES = 1 << 21 };

/* One copy of a function. Its statements and blocks have consecutive numbers. */
typedef struct {
    MutableFunction *routine;
    const bool *inlined;
    Error *error;
    uint32_t frame, depth;
    const NodeId *arguments;
    NodeId first_node, result; /* result is the phi that a return feeds */
    BlockId first_block, continuation;
    BlockId *last_parts; /* by block: an inlined call cuts a block in two */
} Copy;

static bool copy_function(Copy *copy);

bool function_can_be_inlined(const LlvmModule *module, const LlvmGlobal *callee) {
    if (!callee || callee->kind != LLVM_GLOBAL_FUNCTION || !callee->defined ||
        module->types[callee->type].variadic || callee->linkage == LLVM_LINKAGE_WEAK ||
        callee->linkage == LLVM_LINKAGE_LINKONCE)
        return false;
    const LlvmFunction *function = &module->functions[callee->function];
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (llvm_find_attribute(module, function->parameters[i].attributes, "byval", NULL))
            return false;
    return true;
}

static NodeId node_of(const Copy *copy, const LlvmOperand *operand) {
    const uint32_t index = llvm_value_index(operand->value);
    switch (llvm_value_kind(operand->value)) {
    case LLVM_RESULT: return copy->first_node + index;
    case LLVM_ARGUMENT: return copy->arguments[index];
    default:
        return routine_add(copy->routine,
                           (Node){NODE_CONSTANT, operand->type, .bits = index,
                                  .text = llvm_text(copy->routine->module, operand->span)});
    }
}

static bool refuse(const Copy *copy, const LlvmInstruction *instruction, const char *reason) {
    return error_at(copy->error, (Location){copy->routine->module->source.path, instruction->line},
                    "cannot specialize: %s", reason);
}

static bool should_inline(const Copy *copy, const LlvmInstruction *call, const LlvmGlobal *callee) {
    const MutableFunction *routine = copy->routine;
    if (!callee || callee->function == LLVM_NONE || !copy->inlined[callee->function] ||
        callee->type != call->source_type || copy->depth == DEEPEST_INLINING ||
        !function_can_be_inlined(routine->module, callee))
        return false;
    /* A recursive call stays a call. */
    for (uint32_t frame = copy->frame; frame != LLVM_NONE;
         frame = routine->frames.items[frame].parent)
        if (routine->frames.items[frame].function == &routine->module->functions[callee->function])
            return false;
    return true;
}

/* The call's own node becomes the phi of what the callee returns. */
static bool inline_call(Copy *copy, NodeId call, const LlvmGlobal *callee, BlockId *block) {
    MutableFunction *routine = copy->routine;
    const Node original = *routine_node(routine, call);
    const InlinedCall frame = {&routine->module->functions[callee->function], copy->frame,
                               original.origin};
    if (original.origin->argument_count != frame.function->parameter_count)
        return refuse(copy, original.origin, "this call has the wrong number of arguments");
    Copy inner = {routine,
                  copy->inlined,
                  copy->error,
                  routine->frames.count,
                  copy->depth + 1,
                  original.operands.items + 1,
                  .result = original.type == LLVM_VOID ? NO_NODE : call,
                  .continuation = routine_add_block(routine, copy->frame, original.origin->block)};
    if (!VECTOR_PUSH(routine->arena, &routine->frames, frame))
        return error_memory(copy->error);
    *routine_node(routine, call) = (Node){NODE_PHI,    original.type,   inner.continuation,
                                          copy->frame, original.origin, .replacement = NO_NODE};
    if (inner.result != NO_NODE)
        routine_push(routine, &routine_block(routine, inner.continuation)->phis, call);
    if (!copy_function(&inner))
        return false;
    routine_jump(routine, *block, inner.first_block);
    *block = inner.continuation;
    return true;
}

/* What these say would not survive the copying, and nothing depends on it. */
static bool is_marker(const LlvmGlobal *callee) {
    return callee && (text_starts_with(callee->name, "llvm.lifetime.") ||
                      text_is(callee->name, "llvm.assume") ||
                      text_is(callee->name, "llvm.experimental.noalias.scope.decl"));
}

static void place(MutableFunction *routine, NodeId id, BlockId block) {
    routine_node(routine, id)->block = block;
    routine_push(routine, &routine_block(routine, block)->body, id);
}

static bool copy_call(Copy *copy, NodeId id, const LlvmFunction *function, BlockId *block) {
    MutableFunction *routine = copy->routine;
    const LlvmInstruction *call = routine_node(routine, id)->origin;
    const LlvmGlobal *callee =
        llvm_resolve_alias(routine->module, llvm_callee(routine->module, function, call));
    const bool hint = callee && text_is(callee->name, HINT_NAME) && call->argument_count == 1 &&
                      llvm_operands(function, call)[1].type == call->type;
    if (is_marker(callee) && call->type == LLVM_VOID)
        return true;
    if (hint) {
        Node *node = routine_node(routine, id);
        node->kind = NODE_HINT;
        node->operands = (HandleVector){node->operands.items + 1, 1, 1};
    } else if (should_inline(copy, call, callee)) {
        if (call->opcode == LLVM_INVOKE &&
            !llvm_find_attribute(routine->module,
                                 routine->module->functions[callee->function].trailing, "nounwind",
                                 NULL))
            return refuse(
                copy, call,
                "the hint is reached through a call that may throw into a handler or destructor; "
                "make the callee noexcept, or specialize the callee");
        if (!inline_call(copy, id, callee, block))
            return false;
    }
    if (routine_node(routine, id)->kind != NODE_PHI)
        place(routine, id, *block);
    if (call->opcode == LLVM_INVOKE && routine_node(routine, id)->kind != NODE_COPY)
        routine_jump(routine, *block,
                     copy->first_block + llvm_successors(function, call->block).ids[0]);
    return true;
}

static bool copy_statement(Copy *copy, const LlvmFunction *function, StatementId statement,
                           BlockId *block) {
    MutableFunction *routine = copy->routine;
    const LlvmInstruction *instruction = &function->instructions[statement];
    const LlvmShape shape = llvm_opcodes[instruction->opcode].shape;
    const NodeId id = copy->first_node + statement;
    if (shape == LLVM_SHAPE_OPAQUE || shape == LLVM_SHAPE_PAD || instruction->opcode == LLVM_CALLBR)
        return refuse(copy, instruction, "this kind of instruction is not supported");
    for (uint32_t i = 0; i < instruction->operand_count; i += 1 + (shape == LLVM_SHAPE_PHI)) {
        const NodeId operand = node_of(copy, &llvm_operands(function, instruction)[i]);
        routine_push(routine, &routine_node(routine, id)->operands, operand);
    }
    if (routine->arena->failed)
        return error_memory(copy->error);
    Node *node = routine_node(routine, id);
    if (shape == LLVM_SHAPE_PHI) {
        node->kind = NODE_PHI;
        routine_push(
            routine,
            &routine_block(routine, node->block = copy->first_block + instruction->block)->phis,
            id);
    } else if (shape == LLVM_SHAPE_CALL) {
        if (!copy_call(copy, id, function, block))
            return false;
    } else if (instruction->opcode == LLVM_RET && copy->frame) {
        if (copy->result != NO_NODE && node->operands.count)
            routine_add_incoming(routine, copy->result, *block, node->operands.items[0]);
        routine_jump(routine, *block, copy->continuation);
    } else /* A callee's fixed slots must not be made anew on each round of the caller's loop. */
        place(routine, id,
              shape == LLVM_SHAPE_ALLOCA && !instruction->block && !instruction->operand_count
                  ? 0
                  : *block);
    const BlockSpan successors = llvm_successors(function, instruction->block);
    if (llvm_opcodes[instruction->opcode].terminator &&
        routine_node(routine, id)->kind == NODE_COPY)
        for (uint32_t i = 0; i < successors.count; i++)
            routine_push(routine, &routine_block(routine, *block)->successors,
                         copy->first_block + successors.ids[i]);
    return true;
}

static bool copy_function(Copy *copy) {
    MutableFunction *routine = copy->routine;
    const LlvmFunction *function = routine->frames.items[copy->frame].function;
    if (routine->nodes.count + function->instruction_count > MOST_NODES)
        return refuse(copy, function->instructions,
                      "inlining the calls that lead to the hint makes too much code");
    copy->first_node = routine->nodes.count;
    copy->first_block = routine->blocks.count;
    copy->last_parts = ARENA_ARRAY(routine->arena, BlockId, function->block_count);
    for (StatementId i = 0; i < function->instruction_count; i++)
        routine_add(routine, (Node){NODE_COPY, function->instructions[i].type, NO_BLOCK,
                                    copy->frame, &function->instructions[i]});
    for (BlockId i = 0; i < function->block_count; i++)
        routine_add_block(routine, copy->frame, i);
    if (routine->arena->failed)
        return error_memory(copy->error);
    for (BlockId i = 0; i < function->block_count; i++) {
        copy->last_parts[i] = copy->first_block + i;
        for (uint32_t j = 0; j < function->blocks[i].statement_count; j++)
            if (!copy_statement(copy, function, function->blocks[i].first_statement + j,
                                &copy->last_parts[i]))
                return false;
    }
    for (StatementId i = 0; i < function->instruction_count; i++) {
        const LlvmInstruction *phi = &function->instructions[i];
        for (uint32_t j = 1; phi->opcode == LLVM_PHI && j < phi->operand_count; j += 2) {
            const LlvmValue from = llvm_operands(function, phi)[j].value;
            if (llvm_value_kind(from) != LLVM_BLOCK)
                return refuse(copy, phi, "this phi names no block");
            routine_push(routine, &routine_node(routine, copy->first_node + i)->incoming,
                         copy->last_parts[llvm_value_index(from)]);
        }
    }
    return !routine->arena->failed || error_memory(copy->error);
}

bool routine_build(MutableFunction *routine, const LlvmFunction *function, const bool *inlined,
                   Error *error) {
    NodeId *arguments = ARENA_ARRAY(routine->arena, NodeId, function->parameter_count);
    if (!arguments ||
        !VECTOR_PUSH(routine->arena, &routine->frames, (InlinedCall){function, LLVM_NONE}))
        return error_memory(error);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        arguments[i] =
            routine_add(routine, (Node){NODE_ARGUMENT, function->parameters[i].type, .bits = i});
    /* Block 0 holds only the allocas of every frame. */
    routine_add_block(routine, 0, 0);
    Copy copy = {routine, inlined, error, .arguments = arguments};
    if (!copy_function(&copy))
        return false;
    routine_jump(routine, 0, copy.first_block);
    return (!routine->arena->failed && routine_tidy(routine)) || error_memory(error);
}
