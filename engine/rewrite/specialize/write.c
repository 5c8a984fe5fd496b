/* write.c: a routine as text. An instruction is its original with other names spliced in. */
#include "engine/llvm/metadata.h"
#include "engine/rewrite/specialize/function.h"
#include "engine/semantics/integer.h"

typedef struct {
    const MutableFunction *routine;
    const LlvmModule *module;
    Buffer *out;
    uint32_t *value_numbers, *block_numbers; /* in the order in which they are written */
    Buffer nodes;                            /* the debug locations of inlined code */
    HandleMap locations;
    uint32_t next_node;
    const Text *types;  /* by node, if pointers are typed; else NULL */
    BlockId *cast_from; /* by block: the last whose casts for it were written */
} Writer;

static void write_type(const Writer *writer, NodeId id) {
    if (writer->types && writer->types[id].length)
        buffer_add_text(writer->out, writer->types[id]);
    else
        llvm_spell_type(writer->module, routine_node(writer->routine, id)->type, writer->out);
}

static void write_label(const Writer *writer, BlockId block) {
    buffer_format(writer->out, "%%block.%u", writer->block_numbers[block]);
}

static void write_value(const Writer *writer, NodeId id) {
    const LlvmModule *module = writer->module;
    const Node *node = routine_node(writer->routine, id);
    const LlvmParameter *parameters = writer->routine->frames.items[0].function->parameters;
    const unsigned width = module->types[node->type].bits;
    if (node->kind >= NODE_PHI)
        buffer_format(writer->out, "%%value.%u", writer->value_numbers[id]);
    else if (node->kind == NODE_ARGUMENT)
        llvm_spell_name('%', parameters[node->bits].name, parameters[node->bits].numbered,
                        writer->out);
    else if (node->kind == NODE_GLOBAL)
        buffer_add_text(writer->out, llvm_text(module, module->globals[node->bits].name_span));
    else if (node->kind == NODE_INTEGER && width > 1)
        buffer_add_signed(writer->out, integer_signed(width, node->bits));
    else if (node->kind == NODE_INTEGER)
        buffer_add_string(writer->out, node->bits ? "true" : "false");
    else if (node->kind == NODE_ZERO)
        buffer_add_string(writer->out, module->types[node->type].kind == LLVM_TYPE_INTEGER
                                           ? "0"
                                           : "zeroinitializer");
    else if (node->text.length)
        buffer_add_text(writer->out, node->text);
    else {
        const LlvmConstant *address = &module->constants[node->bits];
        const LlvmGlobal *owner = &module->globals[address->global];
        const LlvmBlock *block = &module->functions[owner->function].blocks[address->bits];
        buffer_format(writer->out, "blockaddress(%.*s, ",
                      TEXT_FORMAT(llvm_text(module, owner->name_span)));
        llvm_spell_name('%', block->name, block->numbered, writer->out);
        buffer_add_byte(writer->out, ')');
    }
}

static void write_typed(const Writer *writer, NodeId id) {
    write_type(writer, id);
    buffer_add_byte(writer->out, ' ');
    write_value(writer, id);
}

/* ---- A typed pointer is cast where its user wants another type. */

/* Empty if the operand needs no cast. */
static Text wanted_type(const Writer *writer, const Node *user, uint32_t operand) {
    const MutableFunction *routine = writer->routine;
    const NodeId value = user->operands.items[operand];
    if (!writer->types || routine_node(routine, value)->type != LLVM_PTR)
        return (Text){0};
    const Text wanted =
        user->kind == NODE_COPY
            ? typed_operand(routine, node_function(routine, user), user->origin, operand)
        : user->kind == NODE_PHI    ? writer->types[user - routine->nodes.items]
        : user->kind == NODE_OFFSET ? TEXT("i8*")
                                    : writer->types[value];
    return text_equal(wanted, writer->types[value]) ? (Text){0} : wanted;
}

/* Two edges from one block must bring a phi the very same value. */
static void write_cast_name(const Writer *writer, const Node *user, uint32_t operand) {
    buffer_format(writer->out, "%%cast.%td.%u", user - writer->routine->nodes.items,
                  user->kind == NODE_PHI ? user->incoming.items[operand] : operand);
}

static void write_operand(const Writer *writer, const Node *user, uint32_t operand) {
    if (wanted_type(writer, user, operand).length)
        write_cast_name(writer, user, operand);
    else
        write_value(writer, user->operands.items[operand]);
}

static void write_cast(const Writer *writer, const Node *user, uint32_t operand) {
    const Text wanted = wanted_type(writer, user, operand);
    if (!wanted.length)
        return;
    buffer_add_string(writer->out, "  ");
    write_cast_name(writer, user, operand);
    buffer_add_string(writer->out, " = bitcast ");
    write_typed(writer, user->operands.items[operand]);
    buffer_format(writer->out, " to %.*s\n", TEXT_FORMAT(wanted));
}

/* Those of the phis that a block leads to. */
static void write_edge_casts(Writer *writer, BlockId block) {
    const HandleVector *successors = &routine_block(writer->routine, block)->successors;
    for (uint32_t i = 0; i < successors->count; i++) {
        const BlockId target = successors->items[i];
        const HandleVector *phis = &routine_block(writer->routine, target)->phis;
        for (uint32_t j = 0; writer->cast_from[target] != block && j < phis->count; j++) {
            const Node *phi = routine_node(writer->routine, phis->items[j]);
            uint32_t operand = 0;
            while (operand + 1 < phi->incoming.count && phi->incoming.items[operand] != block)
                operand++;
            write_cast(writer, phi, operand);
        }
        writer->cast_from[target] = block;
    }
}

/* ---- Instructions */

/* The node of a location as seen from the outermost function; LLVM_NONE for none. */
static uint32_t place_location(Writer *writer, uint32_t frame, uint32_t node, unsigned depth) {
    const InlinedCall *holder = &writer->routine->frames.items[frame];
    LlvmLocation location;
    if (!frame)
        return node;
    if (depth > LLVM_NESTING_LIMIT || !llvm_read_location(writer->module, node, &location))
        return place_location(writer, holder->parent, holder->call->location, 0);
    const uint64_t key = (uint64_t)frame << 32 | node;
    uint32_t placed = handle_map_get(&writer->locations, key);
    if (placed != TABLE_NONE)
        return placed;
    const uint32_t outer = place_location(writer, frame, location.inlined_at, depth + 1);
    if (outer == LLVM_NONE)
        return outer;
    placed = writer->next_node++;
    buffer_format(&writer->nodes,
                  "!%u = !DILocation(line: %u, column: %u, scope: !%u, inlinedAt: !%u)\n", placed,
                  location.line, location.column, location.scope, outer);
    handle_map_set(writer->routine->arena, &writer->locations, key, placed);
    return placed;
}

static void write_copy(const Writer *writer, const Node *node) {
    const LlvmFunction *function = node_function(writer->routine, node);
    const LlvmInstruction *origin = node->origin;
    const LlvmOperand *operands = llvm_operands(function, origin);
    const LlvmTarget *targets = function->targets + function->blocks[origin->block].first_edge;
    const HandleVector *successors = &routine_block(writer->routine, node->block)->successors;
    const uint32_t target_count = llvm_opcodes[origin->opcode].terminator ? successors->count : 0;
    uint32_t at = origin->operation_start;
    /* A call that was its function's last may now be given the caller's stack. */
    if (llvm_has_flag(origin->flags, LLVM_FLAG_MUSTTAIL) ||
        (node->frame && llvm_has_flag(origin->flags, LLVM_FLAG_TAIL)))
        at += (uint32_t)text_find(text_from(writer->module->source.text, at), "call");
    for (uint32_t operand = 0, target = 0;
         operand < node->operands.count || target < target_count;) {
        const bool label =
            operand == node->operands.count ||
            (target < target_count && targets[target].span.start < operands[operand].span.start);
        const LlvmSpan span = label ? targets[target].span : operands[operand].span;
        buffer_add_text(writer->out, llvm_text(writer->module, (LlvmSpan){at, span.start}));
        if (label)
            write_label(writer, successors->items[target++]);
        else
            write_operand(writer, node, operand++);
        at = span.end;
    }
    buffer_add_text(writer->out,
                    llvm_text(writer->module, (LlvmSpan){at, origin->attachments_start}));
    const uint32_t access = llvm_find_attachment(
        writer->module, (LlvmSpan){origin->attachments_start, origin->span.end}, "tbaa");
    if (access != LLVM_NONE)
        buffer_format(writer->out, ", !tbaa !%u", access);
}

static void write_phi(const Writer *writer, NodeId id) {
    const Node *phi = routine_node(writer->routine, id);
    buffer_add_string(writer->out, "phi ");
    write_type(writer, id);
    for (uint32_t i = 0; i < phi->operands.count; i++) {
        buffer_add_string(writer->out, i ? ", [ " : " [ ");
        write_operand(writer, phi, i);
        buffer_add_string(writer->out, ", ");
        write_label(writer, phi->incoming.items[i]);
        buffer_add_string(writer->out, " ]");
    }
}

static void write_made(const Writer *writer, const Node *node) {
    static const char *const openings[] = {[NODE_OFFSET] = "getelementptr i8, ",
                                           [NODE_TO_INTEGER] = "ptrtoint ",
                                           [NODE_NONZERO] = "icmp ne ",
                                           [NODE_JUMP] = "br ",
                                           [NODE_BRANCH] = "br ",
                                           [NODE_UNREACHABLE] = "unreachable"};
    buffer_add_string(writer->out, openings[node->kind]);
    if (node->operands.count && wanted_type(writer, node, 0).length) {
        buffer_add_string(writer->out, "i8* ");
        write_cast_name(writer, node, 0);
    } else if (node->operands.count) {
        write_typed(writer, node->operands.items[0]);
    }
    if (node->kind == NODE_OFFSET)
        buffer_format(writer->out, ", i64 %lld", (long long)node->bits);
    buffer_add_string(writer->out, node->kind == NODE_TO_INTEGER ? " to i64"
                                   : node->kind == NODE_NONZERO  ? ", 0"
                                                                 : "");
    const HandleVector *successors = &routine_block(writer->routine, node->block)->successors;
    for (uint32_t i = 0; node->kind >= NODE_JUMP && i < successors->count; i++) {
        buffer_add_string(writer->out, node->kind == NODE_BRANCH ? ", label " : "label ");
        write_label(writer, successors->items[i]);
    }
}

static void write_nodes(Writer *writer, BlockId block, const HandleVector *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++) {
        const Node *node = routine_node(writer->routine, nodes->items[i]);
        for (uint32_t j = 0; node->kind != NODE_PHI && j < node->operands.count; j++)
            write_cast(writer, node, j);
        if (writer->types && node->kind != NODE_PHI && i + 1 == nodes->count)
            write_edge_casts(writer, block);
        buffer_add_string(writer->out, "  ");
        if (node->type != LLVM_VOID)
            buffer_format(writer->out, "%%value.%u = ", writer->value_numbers[nodes->items[i]]);
        if (node->kind == NODE_PHI)
            write_phi(writer, nodes->items[i]);
        else if (node->kind == NODE_COPY)
            write_copy(writer, node);
        else
            write_made(writer, node);
        const uint32_t location =
            node->origin ? place_location(writer, node->frame, node->origin->location, 0)
                         : LLVM_NONE;
        if (location != LLVM_NONE)
            buffer_format(writer->out, ", !dbg !%u", location);
        buffer_add_byte(writer->out, '\n');
    }
}

static void number_nodes(const Writer *writer, const HandleVector *nodes, uint32_t *count) {
    for (uint32_t i = 0; i < nodes->count; i++)
        if (routine_node(writer->routine, nodes->items[i])->type != LLVM_VOID)
            writer->value_numbers[nodes->items[i]] = (*count)++;
}

/* Inlined code with handlers needs its personality, which stands before the attachments. */
static void write_header(const Writer *writer) {
    const LlvmFunction *function = writer->routine->frames.items[0].function;
    const Text trailing = llvm_text(writer->module, function->trailing);
    const uint32_t cut = function->trailing.start +
                         (uint32_t)text_slice(trailing, 0, text_find(trailing, " !")).length;
    buffer_add_text(writer->out, llvm_text(writer->module, (LlvmSpan){0, cut}));
    for (uint32_t i = 1; function->personality == LLVM_NONE && i < writer->routine->frames.count;
         i++) {
        const Text other =
            llvm_text(writer->module, writer->routine->frames.items[i].function->trailing);
        if (writer->routine->frames.items[i].function->personality == LLVM_NONE)
            continue;
        buffer_format(writer->out, " %.*s",
                      TEXT_FORMAT(text_slice(other, text_find(other, "personality "),
                                             text_find(other, " !"))));
        break;
    }
    buffer_add_text(writer->out,
                    llvm_text(writer->module, (LlvmSpan){cut, function->body.start + 1}));
}

bool routine_write(const MutableFunction *routine, Buffer *out) {
    Writer writer = {routine,
                     routine->module,
                     out,
                     ARENA_ARRAY(routine->arena, uint32_t, routine->nodes.count),
                     ARENA_ARRAY(routine->arena, uint32_t, routine->blocks.count),
                     .next_node = routine->module->metadata.count,
                     .types = routine->module->typed_pointers ? typed_values(routine) : NULL,
                     .cast_from = arena_handle_array(routine->arena, routine->blocks.count)};
    if (routine->arena->failed)
        return false;
    for (uint32_t position = 0, count = 0; position < routine->graph.reached_count; position++) {
        writer.block_numbers[routine_ordered(routine, position)] = position;
        number_nodes(&writer, &routine_block(routine, routine_ordered(routine, position))->phis,
                     &count);
        number_nodes(&writer, &routine_block(routine, routine_ordered(routine, position))->body,
                     &count);
    }
    write_header(&writer);
    for (uint32_t position = 0; position < routine->graph.reached_count; position++) {
        buffer_format(out, "\nblock.%u:\n", position);
        const BlockId block = routine_ordered(routine, position);
        write_nodes(&writer, block, &routine_block(routine, block)->phis);
        write_nodes(&writer, block, &routine_block(routine, block)->body);
    }
    buffer_add_text(out, text_from(routine->module->source.text,
                                   routine->frames.items[0].function->body.end - 1));
    buffer_add_text(out, buffer_text(&writer.nodes));
    const bool failed = writer.nodes.failed || out->failed || routine->arena->failed;
    buffer_release(&writer.nodes);
    return !failed;
}
