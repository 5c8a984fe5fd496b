/* build.c: a function as a mutable function, with chosen calls inlined. */
#include "engine/rewrite/specialize.h"
#include "engine/rewrite/specialize/function.h"

enum { DEEPEST_INLINING = 64, MOST_NODES = 1 << 21 };

/* One copy of a function. Its statements and blocks have consecutive numbers. */
typedef struct {
    MutableFunction *code;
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
    if (!callee || callee->kind != LLVM_GLOBAL_FUNCTION)
        return false;
    if (!definition_is_final(callee) || module->types[callee->type].variadic)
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
        return function_add_node(copy->code,
                                 (Node){.kind = NODE_CONSTANT,
                                        .type = operand->type,
                                        .bits = index,
                                        .text = llvm_text(copy->code->module, operand->span)});
    }
}

static bool refuse(const Copy *copy, const LlvmInstruction *instruction, const char *reason) {
    return error_at(copy->error, (Location){copy->code->module->source.path, instruction->line},
                    "cannot specialize: %s", reason);
}

static bool should_inline(const Copy *copy, const LlvmInstruction *call, const LlvmGlobal *callee) {
    const MutableFunction *code = copy->code;
    if (!callee || callee->function == LLVM_NONE || !copy->inlined[callee->function])
        return false;
    if (callee->type != call->source_type || copy->depth == DEEPEST_INLINING)
        return false;
    if (!function_can_be_inlined(code->module, callee))
        return false;
    /* A recursive call stays a call. */
    for (uint32_t frame = copy->frame; frame != LLVM_NONE; frame = code->frames.items[frame].parent)
        if (code->frames.items[frame].function == &code->module->functions[callee->function])
            return false;
    return true;
}

/* The call's own node becomes the phi of what the callee returns. */
static bool inline_call(Copy *copy, NodeId call, const LlvmGlobal *callee, BlockId *block) {
    MutableFunction *code = copy->code;
    const Node original = *node_at(code, call);
    const LlvmFunction *function = &code->module->functions[callee->function];
    if (original.origin->opcode == LLVM_INVOKE &&
        !llvm_find_attribute(code->module, function->trailing, "nounwind", NULL))
        return refuse(
            copy, original.origin,
            "the hint is reached through a call that may throw into a handler or destructor; "
            "make the callee noexcept, or specialize the callee");
    if (original.origin->argument_count != function->parameter_count)
        return refuse(copy, original.origin, "this call has the wrong number of arguments");
    Copy inner = {
        .code = code,
        .inlined = copy->inlined,
        .error = copy->error,
        .frame = code->frames.count,
        .depth = copy->depth + 1,
        .arguments = original.operands.items + 1,
        .result = original.type == LLVM_VOID ? NO_NODE : call,
        .continuation = function_add_block(code, copy->frame, original.origin->block),
    };
    const InlinedCall frame = {
        .function = function, .parent = copy->frame, .call = original.origin};
    VECTOR_PUSH(code->arena, &code->frames, frame);
    *node_at(code, call) = (Node){.kind = NODE_PHI,
                                  .type = original.type,
                                  .block = inner.continuation,
                                  .frame = copy->frame,
                                  .origin = original.origin,
                                  .replacement = NO_NODE};
    if (inner.result != NO_NODE)
        VECTOR_PUSH(code->arena, &block_at(code, inner.continuation)->phis, call);
    if (!copy_function(&inner))
        return false;
    function_jump(code, *block, inner.first_block);
    *block = inner.continuation;
    return true;
}

/* These tell an optimizer things that may be untrue of copied code. A run needs none of them. */
static bool is_marker(const LlvmGlobal *callee) {
    switch (llvm_intrinsic(callee)->id) {
    case LLVM_INTRINSIC_LIFETIME:
    case LLVM_INTRINSIC_ASSUME:
    case LLVM_INTRINSIC_NOALIAS_SCOPE_DECL: return true;
    default: return false;
    }
}

static bool is_hint(const LlvmFunction *function, const LlvmInstruction *call,
                    const LlvmGlobal *callee) {
    if (!callee || !text_is(callee->name, HINT_NAME))
        return false;
    return call->argument_count == 1 && llvm_operands(function, call)[1].type == call->type;
}

static bool copy_call(Copy *copy, NodeId id, const LlvmFunction *function, BlockId *block) {
    MutableFunction *code = copy->code;
    const LlvmInstruction *call = node_at(code, id)->origin;
    const LlvmGlobal *callee =
        llvm_resolve_alias(code->module, llvm_callee(code->module, function, call));
    if (is_marker(callee) && call->type == LLVM_VOID)
        return true;
    if (is_hint(function, call, callee)) {
        Node *node = node_at(code, id);
        node->kind = NODE_HINT;
        node->operands =
            (HandleVector){.items = node->operands.items + 1, .count = 1, .capacity = 1};
        function_place(code, *block, id);
    } else if (should_inline(copy, call, callee)) {
        if (!inline_call(copy, id, callee, block))
            return false;
    } else {
        function_place(code, *block, id);
        return true;
    }
    /* The invoke is gone, and what replaces it cannot throw. */
    if (call->opcode == LLVM_INVOKE)
        function_jump(code, *block,
                      copy->first_block + llvm_successors(function, call->block).ids[0]);
    return true;
}

static bool is_fixed_alloca(const LlvmInstruction *instruction) {
    return instruction->opcode == LLVM_ALLOCA && instruction->block == 0 &&
           !instruction->operand_count;
}

static bool copy_statement(Copy *copy, const LlvmFunction *function, StatementId statement,
                           BlockId *block) {
    MutableFunction *code = copy->code;
    const LlvmInstruction *instruction = &function->instructions[statement];
    const LlvmShape shape = llvm_opcodes[instruction->opcode].shape;
    const NodeId id = copy->first_node + statement;
    if (shape == LLVM_SHAPE_OPAQUE || shape == LLVM_SHAPE_PAD || instruction->opcode == LLVM_CALLBR)
        return refuse(copy, instruction, "this kind of instruction is not supported");
    const uint32_t stride = shape == LLVM_SHAPE_PHI ? 2 : 1; /* a phi's blocks are left for later */
    for (uint32_t i = 0; i < instruction->operand_count; i += stride) {
        const NodeId operand = node_of(copy, &llvm_operands(function, instruction)[i]);
        VECTOR_PUSH(code->arena, &node_at(code, id)->operands, operand);
    }
    Node *node = node_at(code, id);
    if (shape == LLVM_SHAPE_PHI) {
        node->kind = NODE_PHI;
        node->block = copy->first_block + instruction->block;
        VECTOR_PUSH(code->arena, &block_at(code, node->block)->phis, id);
    } else if (shape == LLVM_SHAPE_CALL) {
        if (!copy_call(copy, id, function, block))
            return false;
    } else if (instruction->opcode == LLVM_RET && copy->frame) {
        if (copy->result != NO_NODE && node->operands.count)
            function_add_incoming(code, copy->result, *block, node->operands.items[0]);
        function_jump(code, *block, copy->continuation);
    } else if (is_fixed_alloca(instruction)) {
        /* A callee's fixed slots must not be made anew on each round of the caller's loop. */
        function_place(code, 0, id);
    } else {
        function_place(code, *block, id);
    }
    if (llvm_opcodes[instruction->opcode].terminator && node_at(code, id)->kind == NODE_COPY) {
        const BlockSpan successors = llvm_successors(function, instruction->block);
        for (uint32_t i = 0; i < successors.count; i++)
            function_add_edge(code, *block, copy->first_block + successors.ids[i]);
    }
    return true;
}

/* Comes last, since only then is it known in which part each block ends. */
static bool copy_phi_blocks(const Copy *copy, const LlvmFunction *function) {
    for (StatementId i = 0; i < function->instruction_count; i++) {
        const LlvmInstruction *phi = &function->instructions[i];
        if (phi->opcode != LLVM_PHI)
            continue;
        HandleVector *incoming = &node_at(copy->code, copy->first_node + i)->incoming;
        for (uint32_t j = 1; j < phi->operand_count; j += 2) {
            const LlvmValue from = llvm_operands(function, phi)[j].value;
            if (llvm_value_kind(from) != LLVM_BLOCK)
                return refuse(copy, phi, "this phi names no block");
            VECTOR_PUSH(copy->code->arena, incoming, copy->last_parts[llvm_value_index(from)]);
        }
    }
    return true;
}

static bool copy_function(Copy *copy) {
    MutableFunction *code = copy->code;
    const LlvmFunction *function = code->frames.items[copy->frame].function;
    if (code->nodes.count + function->instruction_count > MOST_NODES)
        return refuse(copy, function->instructions,
                      "inlining the calls that lead to the hint makes too much code");
    /* All nodes and blocks are made first, so that an operand can refer ahead. */
    copy->first_node = code->nodes.count;
    copy->first_block = code->blocks.count;
    copy->last_parts = ARENA_ARRAY(code->arena, BlockId, function->block_count);
    for (StatementId i = 0; i < function->instruction_count; i++) {
        const LlvmInstruction *origin = &function->instructions[i];
        function_add_node(code, (Node){.kind = NODE_COPY,
                                       .type = origin->type,
                                       .block = NO_BLOCK,
                                       .frame = copy->frame,
                                       .origin = origin});
    }
    for (BlockId i = 0; i < function->block_count; i++)
        copy->last_parts[i] = function_add_block(code, copy->frame, i);
    for (BlockId i = 0; i < function->block_count; i++) {
        const LlvmBlock *block = &function->blocks[i];
        for (uint32_t j = 0; j < block->statement_count; j++)
            if (!copy_statement(copy, function, block->first_statement + j, &copy->last_parts[i]))
                return false;
    }
    return copy_phi_blocks(copy, function);
}

bool function_build(MutableFunction *code, const LlvmFunction *function, const bool *inlined,
                    Error *error) {
    VECTOR_PUSH(code->arena, &code->frames,
                (InlinedCall){.function = function, .parent = LLVM_NONE});
    NodeId *arguments = ARENA_ARRAY(code->arena, NodeId, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Node argument = {
            .kind = NODE_ARGUMENT, .type = function->parameters[i].type, .bits = i};
        arguments[i] = function_add_node(code, argument);
    }
    /* Block 0 holds only the allocas of every frame. */
    function_add_block(code, 0, 0);
    Copy copy = {.code = code, .inlined = inlined, .error = error, .arguments = arguments};
    if (!copy_function(&copy))
        return false;
    function_jump(code, 0, copy.first_block);
    function_tidy(code);
    return true;
}
