/* functions.c: a function's header and blocks, and the binding of its local names. */
#include "engine/llvm/parse/parser.h"

typedef struct {
    Text text;
    bool numbered;
} LocalName;

/* What has no name in the file takes the next number. */
static LocalName implicit_name(LlvmParser *parser) {
    const unsigned long long number = parser->body.next_number++;
    return (LocalName){.text = arena_format(parser->arena, "%llu", number), .numbered = true};
}

static LocalName take_name(LlvmParser *parser) {
    const LocalName name = {.text = parser_content(parser),
                            .numbered = parser_name_is_numbered(parser)};
    if (name.numbered && text_to_unsigned(name.text, &parser->body.next_number))
        parser->body.next_number++;
    parser_advance(parser);
    return name;
}

static bool define_local(LlvmParser *parser, LocalName name, LlvmValue value, uint32_t offset) {
    const uint32_t local = parser_local(parser, name.text, name.numbered);
    if (parser->body.locals.items[local] != LLVM_NONE)
        return parser_fail(parser, offset, "'%%%.*s' is defined twice", TEXT_FORMAT(name.text));
    parser->body.locals.items[local] = value;
    return true;
}

/* ---- The header */

static bool parse_parameter(LlvmParser *parser) {
    ParsedBody *body = &parser->body;
    LlvmParameter parameter = {.span.start = parser->token.start};
    if (!parse_type(parser, &parameter.type))
        return false;
    parameter.attributes.start = parser->previous_end;
    while (parser->word || parser_at(parser, LEXEME_STRING))
        if (!parser_skip_attribute(parser))
            return false;
    parameter.attributes.end = parser->previous_end;

    LocalName name;
    if (parser_at(parser, LEXEME_LOCAL)) {
        parameter.name_span = parser_token_span(parser);
        name = take_name(parser);
    } else {
        parameter.name_span = (LlvmSpan){parser->previous_end, parser->previous_end};
        name = implicit_name(parser);
    }
    parameter.name = name.text;
    parameter.numbered = name.numbered;
    parameter.span.end = parameter.name_span.end;
    const LlvmValue value = llvm_value(LLVM_ARGUMENT, body->parameters.count);
    VECTOR_PUSH(&parser->scratch, &body->parameters, parameter);
    return define_local(parser, name, value, parameter.span.start);
}

/* The parameters in their parentheses. *id becomes the function's type. */
static bool parse_signature(LlvmParser *parser, LlvmTypeId result, LlvmTypeId *id) {
    LlvmType type = {.kind = LLVM_TYPE_FUNCTION, .element = result};
    if (!parser_expect_mark(parser, '('))
        return false;
    while (!parser_at(parser, ')')) {
        if (parser_accept_word(parser, "...")) {
            type.variadic = true;
            break;
        }
        if (!parse_parameter(parser))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    if (!parser_expect_list_end(parser, ')'))
        return false;
    type.count = parser->body.parameters.count;
    assert(parser->stack.count == 0);
    VECTOR_RESERVE(&parser->scratch, &parser->stack, type.count);
    for (uint32_t i = 0; i < type.count; i++)
        parser->stack.items[i] = parser->body.parameters.items[i].type;
    type.members = parser->stack.items;
    *id = parser_intern_type(parser, type);
    return true;
}

/* What stands between "define" and the result's type. */
static bool parse_leading(LlvmParser *parser, LlvmGlobal *global, LlvmFunction *function) {
    /* A declaration has its attachments here. */
    while (parser_at(parser, LEXEME_METADATA))
        if (!parser_skip_attachment(parser, &function->subprogram))
            return false;
    function->leading.start = parser->previous_end;
    while (parser_before_type(parser)) {
        if (parser_at_linkage(parser))
            global->linkage = parser->word->linkage;
        if (!parser_skip_attribute(parser))
            return false;
    }
    function->leading.end = parser->previous_end;
    /* ptx_kernel, amdgpu_kernel or spir_kernel. */
    function->kernel = text_contains(llvm_text(parser->module, function->leading), "_kernel");
    return true;
}

/* No brace ends a declaration, so it ends before whatever may start the next entity. */
static bool at_trailing(const LlvmParser *parser, bool definition) {
    if (parser_at_set_or_string(parser))
        return true;
    if (!parser->word)
        return definition && parser_at(parser, LEXEME_METADATA);
    switch (parser->word->role) {
    case LLVM_ROLE_ENTITY:
    case LLVM_ROLE_TYPE: return false; /* "target" is a type, and opens "target triple" */
    case LLVM_ROLE_UNKNOWN: return definition || !parser->token.opens_line;
    default: return true;
    }
}

static bool parse_trailing_item(LlvmParser *parser, LlvmGlobal *global, LlvmFunction *function) {
    if (parser_at(parser, LEXEME_METADATA))
        return parser_skip_attachment(parser, &function->subprogram);
    if (parser_accept_word(parser, "personality"))
        return parse_typed_constant(parser, &function->personality);
    if (parser_accept_word(parser, "prefix") || parser_accept_word(parser, "prologue")) {
        uint32_t unused;
        return parse_typed_constant(parser, &unused);
    }
    if (parser_accept_word(parser, "section"))
        return parse_string(parser, "a section's name", &global->section);
    if (parser_accept_word(parser, "addrspace"))
        return parse_address_space(parser, &global->address_space);
    return parser_skip_attribute(parser);
}

static bool parse_header(LlvmParser *parser, LlvmGlobal *global, LlvmFunction *function) {
    if (!parse_leading(parser, global, function))
        return false;
    LlvmTypeId result;
    if (!parse_type(parser, &result))
        return false;
    if (!parser_declare_global(parser, global, &function->global))
        return false;
    if (!parse_signature(parser, result, &global->type))
        return false;
    function->trailing.start = parser->previous_end;
    while (at_trailing(parser, global->defined))
        if (!parse_trailing_item(parser, global, function))
            return false;
    function->trailing.end = parser->previous_end;
    return true;
}

/* ---- Blocks */

static bool open_block(LlvmParser *parser) {
    ParsedBody *body = &parser->body;
    LlvmBlock block = {.label = {parser->token.start, parser->token.start},
                       .first_statement = body->instructions.count,
                       .first_edge = body->targets.count};
    LocalName name;
    if (parser_at(parser, LEXEME_LABEL)) {
        block.label.end = parser->token.end;
        name = take_name(parser);
    } else {
        name = implicit_name(parser);
    }
    block.name = name.text;
    block.numbered = name.numbered;
    const LlvmValue value = llvm_value(LLVM_BLOCK, body->blocks.count);
    VECTOR_PUSH(&parser->scratch, &body->blocks, block);
    body->block_is_open = true;
    return define_local(parser, name, value, block.label.start);
}

static bool ends_in_unknown_instruction(const ParsedBody *body) {
    return body->blocks.items[body->blocks.count - 1].statement_count &&
           body->instructions.items[body->instructions.count - 1].opcode == LLVM_OPAQUE;
}

/* At a label or the closing brace. An unknown instruction may be a terminator without labels. */
static bool close_block(LlvmParser *parser) {
    ParsedBody *body = &parser->body;
    if (body->block_is_open && !ends_in_unknown_instruction(body))
        return parser_fail(parser, parser->token.start, "the block before this has no terminator");
    body->block_is_open = false;
    return true;
}

static void add_debug_record(LlvmParser *parser, uint32_t start) {
    const LlvmDebugRecord record = {.span = {start, parser->previous_end},
                                    .before = parser->body.instructions.count};
    VECTOR_PUSH(&parser->scratch, &parser->body.debug_records, record);
}

/* #dbg_value(...) */
static bool parse_debug_record(LlvmParser *parser) {
    const uint32_t start = parser->token.start;
    parser_advance(parser);
    if (!parser_at(parser, '('))
        return parser_expected(parser, "'('");
    if (!parser_skip(parser))
        return false;
    add_debug_record(parser, start);
    return true;
}

static bool is_debug_call(const LlvmParser *parser, const LlvmInstruction *instruction) {
    if (instruction->opcode != LLVM_CALL || instruction->type != LLVM_VOID)
        return false;
    const LlvmValue value = parser_operands(parser, instruction)[0].value;
    if (llvm_value_kind(value) != LLVM_CONSTANT)
        return false;
    const LlvmConstant *callee = &parser->constants.items[llvm_value_index(value)];
    return callee->kind == LLVM_CONSTANT_GLOBAL &&
           parser->globals.items[callee->global].intrinsic == LLVM_INTRINSIC_DBG;
}

static void add_instruction(LlvmParser *parser, const LlvmInstruction *instruction) {
    ParsedBody *body = &parser->body;
    LlvmBlock *block = &body->blocks.items[instruction->block];
    if (instruction->opcode == LLVM_PHI && block->phi_count == block->statement_count)
        block->phi_count++;
    block->statement_count++;
    block->edge_count = body->targets.count - block->first_edge;
    /* An unknown instruction that names a label is a terminator too. */
    if (llvm_opcodes[instruction->opcode].terminator || block->edge_count)
        body->block_is_open = false;
    VECTOR_PUSH(&parser->scratch, &body->instructions, *instruction);
}

static bool parse_statement(LlvmParser *parser) {
    ParsedBody *body = &parser->body;
    const uint32_t start = parser->token.start;
    const uint32_t type_use_count = parser->type_uses.count;
    LlvmInstruction instruction = {
        .span.start = start, .line = parser->token.line, .block = body->blocks.count - 1};
    const bool named = parser_at(parser, LEXEME_LOCAL);
    LocalName name = {0};
    if (named) {
        name = take_name(parser);
        if (!parser_expect_mark(parser, '='))
            return false;
    }
    if (!parse_instruction(parser, &instruction))
        return false;

    /* Older versions write a debug record as a call. It must not count as a use. */
    if (is_debug_call(parser, &instruction)) {
        body->operands.count = instruction.first_operand;
        parser->type_uses.count = type_use_count;
        add_debug_record(parser, start);
        return true;
    }

    if (named && instruction.opcode == LLVM_OPAQUE)
        instruction.type = LLVM_UNKNOWN_TYPE;
    if (instruction.type != LLVM_VOID) {
        if (!named)
            name = implicit_name(parser);
        instruction.name = name.text;
        instruction.numbered = name.numbered;
        if (!define_local(parser, name, llvm_value(LLVM_RESULT, body->instructions.count), start))
            return false;
    } else if (named) {
        return parser_fail(parser, start, "this instruction has no result to name");
    }
    add_instruction(parser, &instruction);
    return true;
}

/* uselistorder i32 %x, { 1, 0 } */
static bool skip_use_list_order(LlvmParser *parser) {
    while (!parser_at_pair(parser, ',', '{'))
        if (!parser_skip(parser))
            return false;
    parser_advance(parser);
    return parser_skip(parser);
}

static bool parse_body_item(LlvmParser *parser) {
    if (parser_at(parser, LEXEME_LABEL)) {
        if (!close_block(parser))
            return false;
        return open_block(parser);
    }
    if (parser_at_role(parser, LLVM_ROLE_ENTITY) && parser_at_word(parser, "uselistorder"))
        return skip_use_list_order(parser);
    if (!parser->body.block_is_open)
        return open_block(parser);
    if (parser_at(parser, LEXEME_RECORD))
        return parse_debug_record(parser);
    return parse_statement(parser);
}

/* ---- Binding names, once all are defined */

static bool find_definition(LlvmParser *parser, uint32_t local, LlvmSpan use, bool wants_block,
                            LlvmValue *value) {
    *value = parser->body.locals.items[local];
    const Text name = llvm_text(parser->module, use);
    if (*value == LLVM_NONE)
        return parser_fail(parser, use.start, "'%.*s' is never defined", TEXT_FORMAT(name));
    const bool is_block = llvm_value_kind(*value) == LLVM_BLOCK;
    if (is_block != wants_block)
        return parser_fail(parser, use.start, "'%.*s' is not a %s", TEXT_FORMAT(name),
                           wants_block ? "label" : "value");
    return true;
}

static bool should_name_block(const LlvmParser *parser, const LlvmOperand *operand) {
    const LlvmValue defined = parser->body.locals.items[llvm_value_index(operand->value)];
    if (operand->type == LLVM_UNKNOWN_TYPE)
        return llvm_value_kind(defined) == LLVM_BLOCK;
    /* A parameter may have the type label too. */
    return parser->types.items[operand->type].kind == LLVM_TYPE_LABEL &&
           llvm_value_kind(defined) != LLVM_ARGUMENT;
}

static bool bind_operand(LlvmParser *parser, LlvmOperand *operand) {
    ParsedBody *body = &parser->body;
    const uint32_t local = llvm_value_index(operand->value);
    const bool block = should_name_block(parser, operand);
    if (!find_definition(parser, local, operand->span, block, &operand->value))
        return false;
    if (block)
        return true;
    const uint32_t index = llvm_value_index(operand->value);
    LlvmTypeId *defined_type = llvm_value_kind(operand->value) == LLVM_ARGUMENT
                                   ? &body->parameters.items[index].type
                                   : &body->instructions.items[index].type;
    /* Whichever of the definition and the use knows the type tells the other. */
    if (*defined_type == LLVM_UNKNOWN_TYPE)
        *defined_type = operand->type;
    if (operand->type == LLVM_UNKNOWN_TYPE)
        operand->type = *defined_type;
    if (*defined_type != operand->type)
        return parser_fail(parser, operand->span.start, "'%.*s' is defined with another type",
                           TEXT_FORMAT(llvm_text(parser->module, operand->span)));
    return true;
}

static bool bind_names(LlvmParser *parser, LlvmFunction *function) {
    ParsedBody *body = &parser->body;
    for (uint32_t i = 0; i < body->operands.count; i++) {
        LlvmOperand *operand = &body->operands.items[i];
        if (llvm_value_kind(operand->value) == LLVM_RESULT && !bind_operand(parser, operand))
            return false;
    }
    BlockId *successors = ARENA_ARRAY(parser->arena, BlockId, body->targets.count);
    for (uint32_t i = 0; i < body->targets.count; i++) {
        LlvmTarget *target = &body->targets.items[i];
        LlvmValue value;
        if (!find_definition(parser, target->block, target->span, true, &value))
            return false;
        target->block = llvm_value_index(value);
        successors[i] = target->block;
    }
    function->successors = successors;
    return true;
}

/* ---- The whole function */

static bool parse_body(LlvmParser *parser, LlvmFunction *function) {
    function->body.start = parser->token.start;
    if (!parser_expect_mark(parser, '{'))
        return false;
    while (!parser_at(parser, '}'))
        if (!parse_body_item(parser))
            return false;
    if (!close_block(parser))
        return false;
    if (parser->body.blocks.count == 0)
        return parser_expected(parser, "an instruction");
    if (!bind_names(parser, function))
        return false;
    parser_advance(parser);
    function->body.end = parser->previous_end;
    return true;
}

#define KEEP(parser, vector)                                                                       \
    parser_keep(parser, (vector).items, (vector).count, sizeof *(vector).items)

/* Copies the parsed body into the module's arena. */
static void keep_body(LlvmParser *parser, LlvmFunction *function) {
    const ParsedBody *body = &parser->body;
    function->parameters = KEEP(parser, body->parameters);
    function->blocks = KEEP(parser, body->blocks);
    function->instructions = KEEP(parser, body->instructions);
    function->operands = KEEP(parser, body->operands);
    function->targets = KEEP(parser, body->targets);
    function->debug_records = KEEP(parser, body->debug_records);
    function->parameter_count = body->parameters.count;
    function->block_count = body->blocks.count;
    function->instruction_count = body->instructions.count;
    function->edge_count = body->targets.count;
    function->debug_record_count = body->debug_records.count;
}

static void clear_names(ParsedNames *sort) {
    sort->names = (Interner){0};
    sort->locals.count = 0;
}

/* The vectors keep their room for the next function. */
static void clear_body(ParsedBody *body) {
    body->parameters.count = 0;
    body->blocks.count = 0;
    body->instructions.count = 0;
    body->operands.count = 0;
    body->targets.count = 0;
    body->debug_records.count = 0;
    body->locals.count = 0;
    body->next_number = 0;
    clear_names(&body->named);
    clear_names(&body->numbered);
    arena_release(&body->arena);
}

bool parse_function(LlvmParser *parser) {
    LlvmGlobal global = {.kind = LLVM_GLOBAL_FUNCTION,
                         .defined = parser_at_word(parser, "define"),
                         .initializer = LLVM_NONE,
                         .function = parser->functions.count,
                         .span.start = parser->token.start,
                         .line = parser->token.line,
                         .first_type_use = parser->type_uses.count};
    LlvmFunction function = {.personality = LLVM_NONE, .subprogram = LLVM_NONE};
    parser_advance(parser);
    if (!parse_header(parser, &global, &function))
        return false;
    if (global.defined && !parse_body(parser, &function))
        return false;
    keep_body(parser, &function);
    clear_body(&parser->body);
    VECTOR_PUSH(parser->arena, &parser->functions, function);
    return parser_finish_global(parser, &global, function.global);
}
