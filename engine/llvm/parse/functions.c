/* functions.c: a function's header and blocks, and the binding of its local names. */
#include "engine/llvm/parse/parser.h"

/* Takes the current token as a name if `written`; an unnamed value takes the next number. */
static bool take_name(Parser *parser, bool written, Text *name, bool *numbered) {
    ParsedBody *body = &parser->body;
    *numbered = !written || llvm_lexeme_is_numbered(parser->text, parser->token);
    if (!written) {
        *name = arena_format(parser->arena, "%llu", (unsigned long long)body->next_number++);
        return name->bytes || error_memory(parser->error);
    }
    if (!parser_content(parser, name))
        return false;
    if (*numbered && text_to_unsigned(*name, &body->next_number))
        body->next_number++;
    parser_advance(parser);
    return true;
}

static bool define_local(Parser *parser, Text name, bool numbered, LlvmValue value,
                         uint32_t offset) {
    uint32_t local;
    if (!parser_local(parser, name, numbered, &local))
        return false;
    if (parser->body.locals.items[local] != LLVM_NONE)
        return parser_fail(parser, offset, "'%%%.*s' is defined twice", TEXT_FORMAT(name));
    parser->body.locals.items[local] = value;
    return true;
}

static bool parse_parameter(Parser *parser) {
    LlvmParameter parameter = {.span.start = parser->token.start};
    if (!parse_type(parser, &parameter.type))
        return false;
    parameter.attributes.start = parser->previous_end;
    while (parser->word || parser->token.kind == LEXEME_STRING)
        if (!parser_skip_attribute(parser))
            return false;
    parameter.attributes.end = parser->previous_end;
    const bool named = parser->token.kind == LEXEME_LOCAL;
    parameter.name_span = named ? (LlvmSpan){parser->token.start, parser->token.end}
                                : (LlvmSpan){parser->previous_end, parser->previous_end};
    parameter.span.end = parameter.name_span.end;
    return take_name(parser, named, &parameter.name, &parameter.numbered) &&
           define_local(parser, parameter.name, parameter.numbered,
                        llvm_value(LLVM_ARGUMENT, parser->body.parameters.count),
                        parameter.span.start) &&
           PARSER_PUSH(parser, &parser->scratch, &parser->body.parameters, parameter);
}

static bool parse_signature(Parser *parser, LlvmTypeId result, LlvmTypeId *id) {
    LlvmType type = {.kind = LLVM_TYPE_FUNCTION, .element = result};
    if (!parser_expect(parser, '(', "'('"))
        return false;
    while (parser->token.kind != ')') {
        type.variadic = parser_accept_word(parser, "...");
        if (!type.variadic && !parse_parameter(parser))
            return false;
        if (type.variadic || !parser_accept(parser, ','))
            break;
    }
    type.count = parser->body.parameters.count;
    if (!VECTOR_RESERVE(&parser->scratch, &parser->stack, type.count))
        return error_memory(parser->error);
    for (uint32_t i = 0; i < type.count; i++)
        parser->stack.items[i] = parser->body.parameters.items[i].type;
    type.members = parser->stack.items;
    return parser_expect(parser, ')', "',' or ')'") && parser_intern_type(parser, type, id);
}

static bool at_trailing(const Parser *parser, bool definition) {
    const int kind = parser->token.kind;
    if (kind == LEXEME_ATTRIBUTE_SET || kind == LEXEME_STRING)
        return true;
    if (!parser->word)
        return kind == LEXEME_METADATA && definition;
    return !parser_at_role(parser, LLVM_ROLE_ENTITY) && !parser_at_role(parser, LLVM_ROLE_TYPE) &&
           (definition || !parser->token.opens_line || !parser_at_role(parser, LLVM_ROLE_UNKNOWN));
}

static bool parse_trailing(Parser *parser, LlvmGlobal *global, LlvmFunction *function) {
    function->trailing.start = parser->previous_end;
    for (bool succeeded; at_trailing(parser, global->defined);) {
        uint32_t constant;
        if (parser->token.kind == LEXEME_METADATA)
            succeeded = parser_skip_attachment(parser, &function->subprogram);
        else if (parser_accept_word(parser, "personality"))
            succeeded = parse_typed_constant(parser, &function->personality);
        else if (parser_accept_word(parser, "prefix") || parser_accept_word(parser, "prologue"))
            succeeded = parse_typed_constant(parser, &constant);
        else if (parser_accept_word(parser, "section"))
            succeeded = parser_content(parser, &global->section) &&
                        parser_expect(parser, LEXEME_STRING, "a section's name");
        else if (parser_accept_word(parser, "addrspace"))
            succeeded = parser_address_space(parser, &global->address_space);
        else
            succeeded = parser_skip_attribute(parser);
        if (!succeeded)
            return false;
    }
    function->trailing.end = parser->previous_end;
    return true;
}

static bool open_block(Parser *parser) {
    ParsedBody *body = &parser->body;
    const bool labelled = parser->token.kind == LEXEME_LABEL;
    LlvmBlock block = {
        .label = {parser->token.start, labelled ? parser->token.end : parser->token.start},
        .first_statement = body->instructions.count,
        .first_edge = body->targets.count};
    body->open = true;
    return take_name(parser, labelled, &block.name, &block.numbered) &&
           define_local(parser, block.name, block.numbered,
                        llvm_value(LLVM_BLOCK, body->blocks.count), block.label.start) &&
           PARSER_PUSH(parser, &parser->scratch, &body->blocks, block);
}

/* At a label or the closing brace. An unknown instruction may be a terminator without labels. */
static bool close_block(Parser *parser) {
    ParsedBody *body = &parser->body;
    if (body->open &&
        (!body->blocks.items[body->blocks.count - 1].statement_count ||
         body->instructions.items[body->instructions.count - 1].opcode != LLVM_OPAQUE))
        return parser_fail(parser, parser->token.start, "the block before this has no terminator");
    body->open = false;
    return true;
}

static bool add_debug_record(Parser *parser, uint32_t start) {
    const LlvmDebugRecord record = {{start, parser->previous_end}, parser->body.instructions.count};
    return PARSER_PUSH(parser, &parser->scratch, &parser->body.debug_records, record);
}

static bool is_debug_call(const Parser *parser, const LlvmInstruction *instruction) {
    if (instruction->opcode != LLVM_CALL || instruction->type != LLVM_VOID)
        return false;
    const LlvmSpan callee = parser->body.operands.items[instruction->first_operand].span;
    return text_starts_with(llvm_text(parser->module, callee), "@llvm.dbg.");
}

static bool parse_statement(Parser *parser) {
    ParsedBody *body = &parser->body;
    LlvmInstruction instruction = {.span.start = parser->token.start,
                                   .line = parser->token.line,
                                   .block = body->blocks.count - 1};
    const uint32_t type_use_count = parser->type_uses.count;
    const bool named = parser->token.kind == LEXEME_LOCAL;
    if ((named && !(take_name(parser, true, &instruction.name, &instruction.numbered) &&
                    parser_expect(parser, '=', "'='"))) ||
        !parse_instruction(parser, &instruction))
        return false;
    if (is_debug_call(parser, &instruction)) {
        body->operands.count = instruction.first_operand;
        parser->type_uses.count = type_use_count;
        return add_debug_record(parser, instruction.span.start);
    }
    if (named && instruction.opcode == LLVM_OPAQUE)
        instruction.type = TYPE_UNKNOWN;
    if (named && instruction.type == LLVM_VOID)
        return parser_fail(parser, instruction.span.start,
                           "this instruction has no result to name");
    if (instruction.type != LLVM_VOID &&
        !((named || take_name(parser, false, &instruction.name, &instruction.numbered)) &&
          define_local(parser, instruction.name, instruction.numbered,
                       llvm_value(LLVM_RESULT, body->instructions.count), instruction.span.start)))
        return false;
    LlvmBlock *block = &body->blocks.items[instruction.block];
    block->phi_count +=
        instruction.opcode == LLVM_PHI && block->phi_count == block->statement_count;
    block->statement_count++;
    block->edge_count = body->targets.count - block->first_edge;
    body->open = !llvm_opcodes[instruction.opcode].terminator && !block->edge_count;
    return PARSER_PUSH(parser, &parser->scratch, &body->instructions, instruction);
}

static bool skip_use_list_order(Parser *parser) {
    while (!(parser->token.kind == ',' && parser_peek(parser).kind == '{'))
        if (!parser_skip(parser))
            return false;
    parser_advance(parser);
    return parser_skip(parser);
}

static bool parse_blocks(Parser *parser) {
    ParsedBody *body = &parser->body;
    for (bool succeeded; parser->token.kind != '}';) {
        const uint32_t start = parser->token.start;
        if (parser->token.kind == LEXEME_LABEL)
            succeeded = close_block(parser) && open_block(parser);
        else if (parser_at_role(parser, LLVM_ROLE_ENTITY) && parser_at_word(parser, "uselistorder"))
            succeeded = skip_use_list_order(parser);
        else if (!body->open)
            succeeded = open_block(parser);
        else if (parser_accept(parser, LEXEME_RECORD))
            succeeded = (parser->token.kind == '(' ? parser_skip(parser)
                                                   : parser_expected(parser, "'('")) &&
                        add_debug_record(parser, start);
        else
            succeeded = parse_statement(parser);
        if (!succeeded)
            return false;
    }
    return close_block(parser) && (body->blocks.count || parser_expected(parser, "an instruction"));
}

static bool find_definition(Parser *parser, uint32_t local, LlvmSpan use, bool block,
                            LlvmValue *value) {
    *value = parser->body.locals.items[local];
    const Text name = llvm_text(parser->module, use);
    if (*value == LLVM_NONE)
        return parser_fail(parser, use.start, "'%.*s' is never defined", TEXT_FORMAT(name));
    return block == (llvm_value_kind(*value) == LLVM_BLOCK) ||
           parser_fail(parser, use.start, "'%.*s' is not a %s", TEXT_FORMAT(name),
                       block ? "label" : "value");
}

static bool bind_operand(Parser *parser, LlvmOperand *operand) {
    ParsedBody *body = &parser->body;
    const uint32_t local = llvm_value_index(operand->value);
    const bool block = operand->type == TYPE_UNKNOWN
                           ? llvm_value_kind(body->locals.items[local]) == LLVM_BLOCK
                           : parser->types.items[operand->type].kind == LLVM_TYPE_LABEL &&
                                 llvm_value_kind(body->locals.items[local]) != LLVM_ARGUMENT;
    if (!find_definition(parser, local, operand->span, block, &operand->value))
        return false;
    if (block)
        return true;
    const uint32_t index = llvm_value_index(operand->value);
    LlvmTypeId *type = llvm_value_kind(operand->value) == LLVM_ARGUMENT
                           ? &body->parameters.items[index].type
                           : &body->instructions.items[index].type;
    if (*type == TYPE_UNKNOWN)
        *type = operand->type;
    if (operand->type == TYPE_UNKNOWN)
        operand->type = *type;
    return *type == operand->type ||
           parser_fail(parser, operand->span.start, "'%.*s' is defined with another type",
                       TEXT_FORMAT(llvm_text(parser->module, operand->span)));
}

static bool bind_names(Parser *parser, LlvmFunction *function) {
    ParsedBody *body = &parser->body;
    for (uint32_t i = 0; i < body->operands.count; i++)
        if (llvm_value_kind(body->operands.items[i].value) == LLVM_RESULT &&
            !bind_operand(parser, &body->operands.items[i]))
            return false;
    BlockId *successors = ARENA_ARRAY(parser->arena, BlockId, body->targets.count);
    if (!(function->successors = successors))
        return error_memory(parser->error);
    for (uint32_t i = 0; i < body->targets.count; i++) {
        LlvmTarget *target = &body->targets.items[i];
        LlvmValue value;
        if (!find_definition(parser, target->block, target->span, true, &value))
            return false;
        successors[i] = target->block = llvm_value_index(value);
    }
    return true;
}

static bool keep_body(Parser *parser, LlvmFunction *function) {
    ParsedBody *body = &parser->body;
    function->parameter_count = body->parameters.count;
    function->block_count = body->blocks.count;
    function->instruction_count = body->instructions.count;
    function->edge_count = body->targets.count;
    function->debug_record_count = body->debug_records.count;
#define KEEP(member)                                                                               \
    (function->member =                                                                            \
         parser_keep(parser, body->member.items, body->member.count, sizeof *body->member.items),  \
     body->member.count = 0, function->member)
    const bool kept = KEEP(parameters) && KEEP(blocks) && KEEP(instructions) && KEEP(operands) &&
                      KEEP(targets) && KEEP(debug_records);
    arena_release(&body->arena);
    body->names[0] = body->names[1] = (Interner){0};
    body->locals.count = body->locals_by_name[0].count = body->locals_by_name[1].count = 0;
    body->next_number = 0;
    return kept;
}

bool parse_function(Parser *parser) {
    LlvmGlobal global = {.kind = LLVM_GLOBAL_FUNCTION,
                         .defined = parser_at_word(parser, "define"),
                         .initializer = LLVM_NONE,
                         .function = parser->functions.count,
                         .span.start = parser->token.start,
                         .line = parser->token.line,
                         .first_type_use = parser->type_uses.count};
    LlvmFunction function = {.personality = LLVM_NONE, .subprogram = LLVM_NONE};
    parser_advance(parser);
    while (parser->token.kind == LEXEME_METADATA)
        if (!parser_skip_attachment(parser, &function.subprogram))
            return false;
    function.leading.start = parser->previous_end;
    while (parser_before_type(parser)) {
        if (parser->word && parser->word->linkage != LLVM_WORD_NONE)
            global.linkage = parser->word->linkage;
        if (!parser_skip_attribute(parser))
            return false;
    }
    function.leading.end = parser->previous_end;
    function.kernel = text_contains(llvm_text(parser->module, function.leading), "_kernel");
    LlvmTypeId result;
    if (!parse_type(parser, &result) || !parser_declare_global(parser, &global, &function.global) ||
        !parse_signature(parser, result, &global.type) ||
        !parse_trailing(parser, &global, &function))
        return false;
    if (global.defined) {
        function.body.start = parser->token.start;
        if (!parser_expect(parser, '{', "'{'") || !parse_blocks(parser) ||
            !bind_names(parser, &function))
            return false;
        parser_advance(parser);
        function.body.end = parser->previous_end;
    }
    return keep_body(parser, &function) && parser_finish_global(parser, &global, function.global) &&
           PARSER_PUSH(parser, parser->arena, &parser->functions, function);
}
