/* write.c: a mutable function as text. An instruction is its original with other names spliced in.
 */
#include "engine/llvm/metadata.h"
#include "engine/rewrite/specialize.h"
#include "engine/rewrite/specialize/function.h"
#include "engine/semantics/integer.h"

typedef struct {
    const MutableFunction *code;
    const LlvmModule *module;
    Buffer *out;
    uint32_t *value_numbers, *block_numbers; /* in the order in which they are written */
    Buffer *metadata;                        /* the debug locations of inlined code */
    HandleMap locations;
    uint32_t next_node;
    const Text *types;  /* by node, if pointers are typed; else NULL */
    BlockId *cast_from; /* by block: the last predecessor that has cast the inputs of its phis */
} Writer;

static void write_type(const Writer *writer, NodeId id) {
    if (writer->types && writer->types[id].length)
        buffer_add_text(writer->out, writer->types[id]);
    else
        llvm_spell_type(writer->module, node_at(writer->code, id)->type, writer->out);
}

static void write_label(const Writer *writer, BlockId block) {
    buffer_format(writer->out, "%%block.%u", writer->block_numbers[block]);
}

static void write_block_address(const LlvmModule *module, const LlvmConstant *address,
                                Buffer *out) {
    const LlvmGlobal *owner = &module->globals[address->global];
    const LlvmBlock *block = &module->functions[owner->function].blocks[address->bits];
    buffer_format(out, "blockaddress(%.*s, ", TEXT_FORMAT(llvm_text(module, owner->name_span)));
    llvm_spell_name('%', block->name, block->numbered, out);
    buffer_add_byte(out, ')');
}

static void write_value(const Writer *writer, NodeId id) {
    const LlvmModule *module = writer->module;
    const Node *node = node_at(writer->code, id);
    const LlvmParameter *parameters = writer->code->frames.items[0].function->parameters;
    const LlvmType *type = &module->types[node->type];
    Buffer *out = writer->out;
    switch (node->kind) {
    case NODE_ARGUMENT:
        llvm_spell_name('%', parameters[node->bits].name, parameters[node->bits].numbered, out);
        break;
    case NODE_GLOBAL:
        buffer_add_text(out, llvm_text(module, module->globals[node->bits].name_span));
        break;
    case NODE_INTEGER:
        if (type->bits > 1)
            buffer_add_signed(out, integer_signed(type->bits, node->bits));
        else
            buffer_add_string(out, node->bits ? "true" : "false");
        break;
    case NODE_ZERO:
        buffer_add_string(out, type->kind == LLVM_TYPE_INTEGER ? "0" : "zeroinitializer");
        break;
    case NODE_CONSTANT:
        if (node->text.length)
            buffer_add_text(out, node->text);
        else
            write_block_address(module, &module->constants[node->bits], out);
        break;
    default: buffer_format(out, "%%value.%u", writer->value_numbers[id]);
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
    const MutableFunction *code = writer->code;
    const NodeId value = user->operands.items[operand];
    if (!writer->types || node_at(code, value)->type != LLVM_PTR)
        return (Text){0};
    Text wanted;
    switch (user->kind) {
    case NODE_COPY:
        wanted = typed_operand(code, node_function(code, user), user->origin, operand);
        break;
    case NODE_PHI: wanted = writer->types[user - code->nodes.items]; break;
    case NODE_OFFSET: wanted = TEXT("i8*"); break;
    default: return (Text){0};
    }
    return text_equal(wanted, writer->types[value]) ? (Text){0} : wanted;
}

/* Two edges from one block must bring a phi the very same value. */
static void write_cast_name(const Writer *writer, const Node *user, uint32_t operand) {
    buffer_format(writer->out, "%%cast.%td.%u", user - writer->code->nodes.items,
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

/* Nothing may stand before a phi, so its input is cast at the end of the block that brings it. */
static void write_edge_casts(Writer *writer, BlockId block) {
    const HandleVector *successors = &block_at(writer->code, block)->successors;
    for (uint32_t i = 0; i < successors->count; i++) {
        const BlockId target = successors->items[i];
        const HandleVector *phis = &block_at(writer->code, target)->phis;
        if (writer->cast_from[target] == block)
            continue;
        for (uint32_t j = 0; j < phis->count; j++) {
            const Node *phi = node_at(writer->code, phis->items[j]);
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
    const InlinedCall *holder = &writer->code->frames.items[frame];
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
    buffer_format(writer->metadata,
                  "!%u = !DILocation(line: %u, column: %u, scope: !%u, inlinedAt: !%u)\n", placed,
                  location.line, location.column, location.scope, outer);
    handle_map_set(writer->code->arena, &writer->locations, key, placed);
    return placed;
}

static void write_copy(const Writer *writer, const Node *node) {
    const LlvmFunction *function = node_function(writer->code, node);
    const LlvmInstruction *origin = node->origin;
    const LlvmOperand *operands = llvm_operands(function, origin);
    const LlvmTarget *targets = function->targets + function->blocks[origin->block].first_edge;
    const HandleVector *successors = &block_at(writer->code, node->block)->successors;
    const uint32_t target_count = llvm_opcodes[origin->opcode].terminator ? successors->count : 0;
    uint32_t at = origin->operation_start;
    /* Drop `tail` and `musttail`: inlined code may pass the addresses of its caller's allocas. */
    const bool inlined_tail_call = node->frame && llvm_has_flag(origin->flags, LLVM_FLAG_TAIL);
    if (inlined_tail_call || llvm_has_flag(origin->flags, LLVM_FLAG_MUSTTAIL))
        at += (uint32_t)text_find(text_from(writer->module->source.text, at), "call");
    /* Replace the operands and labels in the order in which the text has them. */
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
    const Node *phi = node_at(writer->code, id);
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
    else if (node->kind == NODE_TO_INTEGER)
        buffer_add_string(writer->out, " to i64");
    else if (node->kind == NODE_NONZERO)
        buffer_add_string(writer->out, ", 0");
    if (!node_is_new_terminator(node))
        return;
    const HandleVector *successors = &block_at(writer->code, node->block)->successors;
    for (uint32_t i = 0; i < successors->count; i++) {
        buffer_add_string(writer->out, node->kind == NODE_BRANCH ? ", label " : "label ");
        write_label(writer, successors->items[i]);
    }
}

static void write_node(Writer *writer, NodeId id) {
    const Node *node = node_at(writer->code, id);
    buffer_add_string(writer->out, "  ");
    if (node->type != LLVM_VOID)
        buffer_format(writer->out, "%%value.%u = ", writer->value_numbers[id]);
    if (node->kind == NODE_PHI)
        write_phi(writer, id);
    else if (node->kind == NODE_COPY)
        write_copy(writer, node);
    else
        write_made(writer, node);
    if (node->origin) {
        const uint32_t location = place_location(writer, node->frame, node->origin->location, 0);
        if (location != LLVM_NONE)
            buffer_format(writer->out, ", !dbg !%u", location);
    }
    buffer_add_byte(writer->out, '\n');
}

/* No compiler labels an entry block as write_block does. */
bool specialize_wrote(Text module) { return text_contains(module, "{\nblock.0:\n"); }

static void write_block(Writer *writer, BlockId id) {
    const Block *block = block_at(writer->code, id);
    buffer_format(writer->out, "\nblock.%u:\n", writer->block_numbers[id]);
    for (uint32_t i = 0; i < block->phis.count; i++)
        write_node(writer, block->phis.items[i]);
    for (uint32_t i = 0; i < block->body.count; i++) {
        const Node *node = node_at(writer->code, block->body.items[i]);
        for (uint32_t j = 0; j < node->operands.count; j++)
            write_cast(writer, node, j);
        if (writer->types && i + 1 == block->body.count)
            write_edge_casts(writer, id);
        write_node(writer, block->body.items[i]);
    }
}

static void number_blocks_and_values(const Writer *writer) {
    const MutableFunction *code = writer->code;
    uint32_t value_count = 0;
    for (uint32_t position = 0; position < code->graph.reached_count; position++) {
        const BlockId id = block_in_order(code, position);
        const Block *block = block_at(code, id);
        writer->block_numbers[id] = position;
        for (uint32_t i = 0; i < block_node_count(block); i++)
            if (node_at(code, block_node(block, i))->type != LLVM_VOID)
                writer->value_numbers[block_node(block, i)] = value_count++;
    }
}

/* Inlined code with handlers needs its function's personality. */
static void write_inlined_personality(const Writer *writer) {
    for (uint32_t i = 1; i < writer->code->frames.count; i++) {
        const LlvmFunction *inlined = writer->code->frames.items[i].function;
        if (inlined->personality == LLVM_NONE)
            continue;
        const Text trailing = llvm_text(writer->module, inlined->trailing);
        const Text personality =
            text_slice(trailing, text_find(trailing, "personality "), text_find(trailing, " !"));
        buffer_format(writer->out, " %.*s", TEXT_FORMAT(personality));
        return;
    }
}

/* The module up to the function's opening brace. */
static void write_header(const Writer *writer) {
    const LlvmFunction *function = writer->code->frames.items[0].function;
    const Text trailing = llvm_text(writer->module, function->trailing);
    const uint32_t attachments =
        function->trailing.start +
        (uint32_t)text_slice(trailing, 0, text_find(trailing, " !")).length;
    buffer_add_text(writer->out, llvm_text(writer->module, (LlvmSpan){0, attachments}));
    if (function->personality == LLVM_NONE)
        write_inlined_personality(writer);
    buffer_add_text(writer->out,
                    llvm_text(writer->module, (LlvmSpan){attachments, function->body.start + 1}));
}

void function_write(const MutableFunction *code, Buffer *out) {
    SCOPED(buffer_release) Buffer metadata = {0};
    Writer writer = {
        .code = code,
        .module = code->module,
        .out = out,
        .value_numbers = ARENA_ARRAY(code->arena, uint32_t, code->nodes.count),
        .block_numbers = ARENA_ARRAY(code->arena, uint32_t, code->blocks.count),
        .metadata = &metadata,
        .next_node = code->module->metadata.count,
        .types = code->module->typed_pointers ? typed_values(code) : NULL,
        .cast_from = arena_handle_array(code->arena, code->blocks.count),
    };
    number_blocks_and_values(&writer);
    write_header(&writer);
    for (uint32_t position = 0; position < code->graph.reached_count; position++)
        write_block(&writer, block_in_order(code, position));
    const uint32_t closing_brace = code->frames.items[0].function->body.end - 1;
    buffer_add_text(out, text_from(code->module->source.text, closing_brace));
    buffer_add_text(out, buffer_text(&metadata));
}
