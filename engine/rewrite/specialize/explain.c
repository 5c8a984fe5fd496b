/* explain.c: what an evaluation did, or why it did not end. */
#include "engine/rewrite/specialize/evaluator.h"
#include "engine/semantics/integer.h"

static void describe_value(const MutableFunction *code, NodeId id, Known value, Buffer *out) {
    const unsigned width = code->module->types[node_at(code, id)->type].bits;
    switch (value.kind) {
    case KNOWN_INTEGER:
        buffer_add_signed(out,
                          width == 1 ? (int64_t)value.bits : integer_signed(width, value.bits));
        break;
    case KNOWN_GLOBAL:
        buffer_format(out, "%.*s + %lld", TEXT_FORMAT(code->module->globals[value.base].name),
                      (long long)value.bits);
        break;
    case KNOWN_BUFFER:
        buffer_format(out, "argument %u + %lld", value.base, (long long)value.bits);
        break;
    case KNOWN_NULL: buffer_add_string(out, "null"); break;
    case KNOWN_NOTHING: buffer_add_string(out, "a variable"); break;
    default: buffer_add_string(out, "a constant");
    }
}

static bool same_constant(Known left, Known right) {
    return left.kind == right.kind && left.bits == right.bits && left.base == right.base;
}

bool explain_runaway(const Evaluator *evaluator) {
    const MutableFunction *source = evaluator->source;
    uint32_t *changes = ARENA_ARRAY(evaluator->arena, uint32_t, source->nodes.count);
    Known *latest = ARENA_ARRAY(evaluator->arena, Known, source->nodes.count);
    HandleMap seen = {0};
    /* Blame the phi with the most different constants, and not what is computed from it. */
    NodeId worst = NO_NODE;
    for (uint32_t number = 0; number < evaluator->states.count; number++) {
        const State *state = &evaluator->states.items[number];
        for (uint32_t i = 0; i < state_value_count(evaluator, state, false); i++) {
            const NodeId id = state_node(evaluator, state, i);
            const uint64_t key = state->values[i].bits * UINT64_C(0x9e3779b97f4a7c15) + id;
            if (!is_known(state->values[i]) || node_at(source, id)->kind != NODE_PHI)
                continue;
            if (handle_map_get(&seen, key) != TABLE_NONE)
                continue;
            handle_map_set(evaluator->arena, &seen, key, 0);
            latest[id] = state->values[i];
            changes[id]++;
            if (worst == NO_NODE || changes[id] > changes[worst])
                worst = id;
        }
    }
    SCOPED(buffer_release) Buffer text = {0};
    if (worst != NO_NODE) {
        buffer_add_string(&text, ": ");
        describe_name(source, worst, &text);
        buffer_add_string(&text, " (");
        describe_place(source, worst, &text);
        buffer_format(&text, ") kept changing, with %u values so far, the last ", changes[worst]);
        describe_value(source, worst, latest[worst], &text);
    }
    const LlvmGlobal *global = &source->module->globals[source->frames.items[0].function->global];
    return error_at(
        evaluator->error, (Location){source->module->source.path, global->line},
        "evaluation passed the limit of %llu states or their size%s. Take the hint off what "
        "it is computed from, or raise --max-states",
        (unsigned long long)evaluator->state_limit, buffer_string(&text));
}

static uint32_t add_function(Arena *arena, const LlvmModule *module, const LlvmFunction *function,
                             Residual *residual) {
    const Text symbol = module->globals[function->global].name;
    for (uint32_t i = 0; i < residual->functions.count; i++)
        if (text_equal(residual->functions.items[i].symbol, symbol))
            return i;
    const EvaluatedFunction added = {symbol,
                                     ARENA_ARRAY(arena, uint8_t, function->instruction_count),
                                     function->instruction_count};
    VECTOR_PUSH(arena, &residual->functions, added);
    return residual->functions.count - 1;
}

/* Whether the node gives the result of its original instruction, and stands in that block. */
static bool gives_original_result(const Node *node, BlockId block) {
    if (!node->origin || node->block != block)
        return false;
    return node->type != LLVM_VOID && node->type == node->origin->type;
}

static uint8_t binding_of(Known value) {
    if (!is_known(value))
        return BINDING_VARIABLE;
    return value.concrete ? BINDING_CONCRETE : BINDING_LITTLE;
}

/* Also sets `changing` for the values that are not the same constant in every state. */
static void note_bindings(const Evaluator *evaluator, const uint32_t *functions, Residual *residual,
                          Known *first, bool *changing) {
    for (uint32_t number = 0; number < evaluator->states.count; number++) {
        const State *state = &evaluator->states.items[number];
        for (uint32_t i = 0; i < state_value_count(evaluator, state, true); i++) {
            const NodeId id = state_node(evaluator, state, i);
            const Node *node = node_at(evaluator->source, id);
            const Known value = state->values[i];
            if (is_known(value)) {
                if (!is_known(first[id]))
                    first[id] = value;
                changing[id] |= !same_constant(first[id], value);
            }
            if (!gives_original_result(node, state->block))
                continue;
            const LlvmFunction *function = node_function(evaluator->source, node);
            uint8_t *bindings = residual->functions.items[functions[node->frame]].bindings;
            bindings[node->origin - function->instructions] |= binding_of(value);
        }
    }
}

static void note_pin(Arena *arena, const MutableFunction *source, NodeId id, uint32_t function,
                     Residual *residual) {
    const Node *phi = node_at(source, id);
    const StatementId statement =
        (StatementId)(phi->origin - node_function(source, phi)->instructions);
    for (uint32_t i = 0; i < residual->pins.count; i++)
        if (residual->pins.items[i].function == function &&
            residual->pins.items[i].statement == statement)
            return;
    SCOPED(buffer_release) Buffer reason = {0};
    describe_name(source, id, &reason);
    if (phi->pinned_by == NO_NODE)
        buffer_add_string(
            &reason, " chooses between two constants that a hint needs, so it became a branch.");
    else {
        buffer_add_string(&reason, " stays constant because the hint at ");
        describe_place(source, phi->pinned_by, &reason);
        buffer_add_string(&reason, " is computed from it.");
    }
    VECTOR_PUSH(arena, &residual->pins, (Pin){function, statement, buffer_finish(&reason, arena)});
}

static Text describe_state(Arena *arena, const Evaluator *evaluator, const State *state,
                           const bool *changing, Text *names) {
    SCOPED(buffer_release) Buffer text = {0};
    for (uint32_t i = 0; i < state_value_count(evaluator, state, false); i++) {
        const NodeId id = state_node(evaluator, state, i);
        if (!changing[id] || !is_known(state->values[i]))
            continue;
        if (!names[id].bytes) {
            SCOPED(buffer_release) Buffer name = {0};
            describe_name(evaluator->source, id, &name);
            names[id] = buffer_finish(&name, evaluator->arena);
        }
        buffer_format(&text, "%s%.*s = ", text.length ? ", " : "", TEXT_FORMAT(names[id]));
        describe_value(evaluator->source, id, state->values[i], &text);
    }
    return buffer_finish(&text, arena);
}

void explain_residual(Arena *arena, const Evaluator *evaluator, Residual *residual) {
    const MutableFunction *source = evaluator->source, *result = &evaluator->residual;
    uint32_t *functions = ARENA_ARRAY(evaluator->arena, uint32_t, source->frames.count);
    Known *first = ARENA_ARRAY(evaluator->arena, Known, source->nodes.count);
    bool *changing = ARENA_ARRAY(evaluator->arena, bool, source->nodes.count);
    Text *names = ARENA_ARRAY(evaluator->arena, Text, source->nodes.count);
    *residual = (Residual){.state_count = evaluator->states.count};
    for (uint32_t i = 0; i < source->frames.count; i++)
        functions[i] =
            add_function(arena, source->module, source->frames.items[i].function, residual);
    note_bindings(evaluator, functions, residual, first, changing);
    for (NodeId id = 0; id < source->nodes.count; id++)
        if (node_at(source, id)->pinned && node_at(source, id)->origin)
            note_pin(arena, source, id, functions[node_at(source, id)->frame], residual);
    for (uint32_t position = 0; position < result->graph.reached_count; position++) {
        const Block *block = block_at(result, block_in_order(result, position));
        const State *state = &evaluator->states.items[block->state];
        const Text constants = describe_state(arena, evaluator, state, changing, names);
        VECTOR_PUSH(arena, &residual->blocks,
                    (ResidualBlock){constants, functions[block->frame], block->origin});
    }
}
