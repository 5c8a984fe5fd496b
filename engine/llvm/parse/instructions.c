/* instructions.c: one function for each shape of instruction in opcodes.h, but for those of
 * control.c. Each adds the operands and works out the type of the result. */
#include "engine/llvm/parse/parser.h"

static bool parse_further_operand(LlvmParser *parser) {
    if (!parser_expect_mark(parser, ','))
        return false;
    return parse_operand(parser);
}

/* At a comma: whether an operand follows it, and not an alignment or attachment. */
static bool operand_follows(const LlvmParser *parser) {
    LlvmLexer ahead = parser->lexer;
    const LlvmToken next = llvm_lex(&ahead);
    if (next.kind != LEXEME_WORD)
        return parser_starts_type(parser, next);
    const LlvmRole role = llvm_word(llvm_lexeme_text(parser->text, next))->role;
    if (role != LLVM_ROLE_UNKNOWN)
        return role == LLVM_ROLE_TYPE;
    /* An unknown word is a type if a value comes after it on its line. */
    return llvm_lex(&ahead).kind == LEXEME_LOCAL && ahead.line == next.line;
}

static bool at_further_operand(const LlvmParser *parser) {
    return parser_at(parser, ',') && operand_follows(parser);
}

static bool at_next_instruction(const LlvmParser *parser) {
    return parser->token.opens_line && parser_at_opcode(parser);
}

/* What stands between the opcode and the first type: flags, a predicate, attributes. */
static bool parse_leading_words(LlvmParser *parser, LlvmInstruction *instruction) {
    instruction->leading = (LlvmSpan){parser->token.start, parser->token.start};
    while (parser_before_type(parser) && !at_next_instruction(parser)) {
        if (parser_at_flag(parser))
            instruction->flags |= UINT32_C(1) << parser->word->flag;
        if (parser_at_predicate(parser))
            instruction->predicate = parser->word->predicate;
        /* Only the last word is kept, which is the operation. */
        if (instruction->opcode == LLVM_ATOMICRMW)
            instruction->leading.start = parser->token.start;
        if (!parser_skip_attribute(parser))
            return false;
        instruction->leading.end = parser->previous_end;
    }
    return true;
}

/* element, or a vector of it with as many lanes as `model` has. */
static LlvmTypeId shaped_like(LlvmParser *parser, LlvmTypeId model, LlvmTypeId element) {
    const LlvmType *vector = &parser->types.items[model];
    if (vector->kind != LLVM_TYPE_VECTOR)
        return element;
    return parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_VECTOR,
                                                 .element = element,
                                                 .count = vector->count,
                                                 .scalable = vector->scalable});
}

static LlvmTypeId lane_type(const LlvmParser *parser, LlvmTypeId type) {
    const LlvmType *vector = &parser->types.items[type];
    return vector->kind == LLVM_TYPE_VECTOR ? vector->element : type;
}

/* The first operand, whose type the result has too. */
static bool parse_first_operand(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_operand(parser))
        return false;
    instruction->type = parser_operands(parser, instruction)[0].type;
    return true;
}

static bool parse_binary(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_first_operand(parser, instruction))
        return false;
    if (!parser_expect(parser, ',', "',' after the first operand"))
        return false;
    return parse_bare_value(parser, instruction->type);
}

static bool parse_comparison(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_binary(parser, instruction))
        return false;
    instruction->type = shaped_like(parser, instruction->type, LLVM_I1);
    return true;
}

static bool parse_cast(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_operand(parser))
        return false;
    if (!parser_expect_word(parser, "to"))
        return false;
    return parse_type(parser, &instruction->type);
}

static bool parse_return(LlvmParser *parser) {
    const uint32_t start = parser->token.start;
    LlvmTypeId type;
    if (!parse_type(parser, &type))
        return false;
    if (type == LLVM_VOID)
        return true;
    return parse_value(parser, type, start, parser->token.start);
}

static uint32_t list_length(LlvmOpcode opcode) {
    switch (opcode) {
    case LLVM_RESUME: return 1;
    case LLVM_STORE:
    case LLVM_ATOMICRMW:
    case LLVM_EXTRACTELEMENT: return 2;
    default: return 3;
    }
}

static LlvmTypeId list_result(LlvmParser *parser, LlvmOpcode opcode, const LlvmOperand *operands) {
    switch (opcode) {
    case LLVM_SELECT:
    case LLVM_ATOMICRMW: return operands[1].type;
    case LLVM_INSERTELEMENT: return operands[0].type;
    case LLVM_EXTRACTELEMENT: return lane_type(parser, operands[0].type);
    case LLVM_SHUFFLEVECTOR:
        return shaped_like(parser, operands[2].type, lane_type(parser, operands[0].type));
    case LLVM_CMPXCHG: {
        const LlvmTypeId members[] = {operands[1].type, LLVM_I1};
        return parser_intern_type(
            parser, (LlvmType){.kind = LLVM_TYPE_STRUCT, .count = 2, .members = members});
    }
    default: return LLVM_VOID;
    }
}

static bool parse_list(LlvmParser *parser, LlvmInstruction *instruction) {
    const LlvmOpcode opcode = instruction->opcode;
    if (opcode == LLVM_RET)
        return parse_return(parser);
    if (!parse_operand(parser))
        return false;
    for (uint32_t i = 1; i < list_length(opcode); i++)
        if (!parse_further_operand(parser))
            return false;
    instruction->type = list_result(parser, opcode, parser_operands(parser, instruction));
    return true;
}

/* "%value, %block ]" */
static bool parse_incoming(LlvmParser *parser, LlvmTypeId type, LlvmTypeId label) {
    if (!parse_bare_value(parser, type))
        return false;
    if (!parser_expect_mark(parser, ','))
        return false;
    if (!parser_at(parser, LEXEME_LOCAL))
        return parser_expected(parser, "a label");
    if (!parse_bare_value(parser, label))
        return false;
    return parser_expect_mark(parser, ']');
}

static bool parse_phi(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_type(parser, &instruction->type))
        return false;
    const LlvmTypeId label = parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_LABEL});
    while (parser_accept(parser, '[')) {
        if (!parse_incoming(parser, instruction->type, label))
            return false;
        if (!parser_at_pair(parser, ',', '['))
            break;
        parser_advance(parser);
    }
    return true;
}

static bool parse_alloca(LlvmParser *parser, LlvmInstruction *instruction) {
    instruction->type = LLVM_PTR;
    if (!parse_type(parser, &instruction->source_type))
        return false;
    if (at_further_operand(parser))
        return parse_further_operand(parser);
    return true;
}

static bool parse_load(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_type(parser, &instruction->type))
        return false;
    return parse_further_operand(parser);
}

static bool parse_va_arg(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_operand(parser))
        return false;
    if (!parser_expect_mark(parser, ','))
        return false;
    return parse_type(parser, &instruction->type);
}

static bool parse_element_pointer(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_type(parser, &instruction->source_type))
        return false;
    do {
        if (!parse_further_operand(parser))
            return false;
    } while (at_further_operand(parser));
    /* One vector among the operands makes the result a vector of pointers. */
    const LlvmOperand *operands = parser_operands(parser, instruction);
    instruction->type = operands[0].type;
    for (uint32_t i = 1; i < parser_operand_count(parser, instruction); i++)
        if (parser->types.items[instruction->type].kind != LLVM_TYPE_VECTOR)
            instruction->type = shaped_like(parser, operands[i].type, instruction->type);
    return true;
}

/* False if the aggregate has no member of that index. */
static bool find_member(const LlvmType *aggregate, Text digits, LlvmTypeId *member) {
    uint64_t index;
    if (!text_to_unsigned(digits, &index))
        return false;
    if (llvm_is_opaque_type(aggregate)) {
        *member = LLVM_UNKNOWN_TYPE;
        return true;
    }
    if (aggregate->kind != LLVM_TYPE_STRUCT && aggregate->kind != LLVM_TYPE_ARRAY)
        return false;
    if (index >= aggregate->count)
        return false;
    *member = llvm_member_type(aggregate, index);
    return true;
}

static bool parse_aggregate_access(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_first_operand(parser, instruction))
        return false;
    if (instruction->opcode == LLVM_INSERTVALUE && !parse_further_operand(parser))
        return false;
    LlvmTypeId reached = instruction->type;
    do {
        if (!parser_expect_mark(parser, ','))
            return false;
        if (!find_member(&parser->types.items[reached], parser_text(parser), &reached))
            return parser_expected(parser, "an index within the aggregate");
        if (!parse_bare_value(parser, LLVM_I32))
            return false;
    } while (parser_at_pair(parser, ',', LEXEME_INTEGER));
    if (instruction->opcode == LLVM_EXTRACTVALUE)
        instruction->type = reached;
    return true;
}

/* One token of an unknown instruction, or the type, value or label that starts with it. */
static bool parse_unknown_part(LlvmParser *parser) {
    if (parser_at_word(parser, "label"))
        return parse_target(parser);
    if (parser_at(parser, LEXEME_GLOBAL))
        return parse_bare_value(parser, LLVM_PTR);
    if (!parser_at(parser, LEXEME_LOCAL))
        return parser_skip(parser);
    /* A type may be called %0, but a value is the more likely. */
    if (parser_names_type(parser, parser->token) && !parser_name_is_numbered(parser)) {
        LlvmTypeId type;
        return parse_type(parser, &type);
    }
    return parse_bare_value(parser, LLVM_UNKNOWN_TYPE);
}

static bool at_attachment(const LlvmParser *parser) {
    return parser_at_pair(parser, ',', LEXEME_METADATA);
}

/* Everything up to the end of the line, or of a bracket that runs past it. */
static bool parse_unknown(LlvmParser *parser) {
    parser_note_opaque(parser);
    parser_advance(parser);
    int depth = 0;
    while (depth > 0 || !parser->token.opens_line) {
        if (depth == 0 && (parser_at(parser, '}') || at_attachment(parser)))
            break;
        if (llvm_opens_bracket(parser->token.kind)) {
            depth++;
            parser_advance(parser);
        } else if (llvm_closes_bracket(parser->token.kind)) {
            depth--;
            parser_advance(parser);
        } else if (!parse_unknown_part(parser)) {
            return false;
        }
    }
    return true;
}

static bool parse_operation(LlvmParser *parser, LlvmInstruction *instruction) {
    const LlvmShape shape = llvm_opcodes[instruction->opcode].shape;
    if (shape == LLVM_SHAPE_OPAQUE)
        return parse_unknown(parser);
    parser_advance(parser);
    if (instruction->opcode == LLVM_UNREACHABLE || instruction->opcode == LLVM_FENCE)
        return true;
    if (shape != LLVM_SHAPE_PAD && !parse_leading_words(parser, instruction))
        return false;
    switch (shape) {
    case LLVM_SHAPE_UNARY: return parse_first_operand(parser, instruction);
    case LLVM_SHAPE_BINARY: return parse_binary(parser, instruction);
    case LLVM_SHAPE_COMPARE: return parse_comparison(parser, instruction);
    case LLVM_SHAPE_CAST: return parse_cast(parser, instruction);
    case LLVM_SHAPE_LIST: return parse_list(parser, instruction);
    case LLVM_SHAPE_BRANCH: return parse_branch(parser, instruction);
    case LLVM_SHAPE_CALL: return parse_call(parser, instruction);
    case LLVM_SHAPE_PHI: return parse_phi(parser, instruction);
    case LLVM_SHAPE_ALLOCA: return parse_alloca(parser, instruction);
    case LLVM_SHAPE_LOAD: return parse_load(parser, instruction);
    case LLVM_SHAPE_VA_ARG: return parse_va_arg(parser, instruction);
    case LLVM_SHAPE_GEP: return parse_element_pointer(parser, instruction);
    case LLVM_SHAPE_AGGREGATE: return parse_aggregate_access(parser, instruction);
    case LLVM_SHAPE_LANDINGPAD: return parse_landing_pad(parser, instruction);
    default: return parse_pad(parser, instruction);
    }
}

bool parser_at_trailing_word(const LlvmParser *parser) {
    if (!parser->word)
        return parser_at_set_or_string(parser);
    /* An unknown word at the start of a line may be the next instruction's opcode. */
    if (parser->word->role == LLVM_ROLE_UNKNOWN)
        return !parser->token.opens_line;
    if (parser_at_flag(parser) || parser_at_word(parser, "to"))
        return false;
    return parser_at_attribute_word(parser);
}

/* An alignment, an address space, an ordering or the like. */
static bool parse_option(LlvmParser *parser, LlvmInstruction *instruction) {
    if (parser_accept_word(parser, "align"))
        return parse_alignment(parser, &instruction->alignment);
    if (instruction->opcode == LLVM_ALLOCA && parser_accept_word(parser, "addrspace")) {
        uint32_t space;
        if (!parse_address_space(parser, &space))
            return false;
        instruction->type = parser_pointer_type(parser, space);
        return true;
    }
    if (!parser_at_trailing_word(parser))
        return parser_expected(parser, "an alignment or an attachment");
    if (!parser_skip_attribute(parser))
        return false;
    /* An unknown option may have a number. */
    if (!parser->token.opens_line)
        parser_accept(parser, LEXEME_INTEGER);
    return true;
}

/* The options and attachments. Only the attachments after the last option count as such. */
static bool parse_ending(LlvmParser *parser, LlvmInstruction *instruction) {
    uint32_t attachments_start = LLVM_NONE;
    while (parser_at(parser, ',') || parser_at_trailing_word(parser)) {
        const uint32_t start = parser->token.start;
        parser_accept(parser, ',');
        if (parser_at(parser, LEXEME_METADATA)) {
            attachments_start = LESSER(attachments_start, start);
            if (!parser_skip_attachment(parser, &instruction->location))
                return false;
        } else {
            attachments_start = LLVM_NONE;
            if (!parse_option(parser, instruction))
                return false;
        }
    }
    instruction->span.end = parser->previous_end;
    instruction->attachments_start = LESSER(attachments_start, instruction->span.end);
    return true;
}

/* These flags stand before the opcode "call". */
static bool at_tail_marker(const LlvmParser *parser) {
    if (!parser->word)
        return false;
    const unsigned flag = parser->word->flag;
    return flag == LLVM_FLAG_TAIL || flag == LLVM_FLAG_MUSTTAIL || flag == LLVM_FLAG_NOTAIL;
}

static bool expected_instruction(LlvmParser *parser) {
    /* Here a token that opens a line is itself at fault, and not the line before. */
    if (parser->token.opens_line && !parser_at(parser, LEXEME_END))
        return parser_fail(parser, parser->token.start, "expected an instruction or '}'");
    return parser_expected(parser, "an instruction or '}'");
}

bool parse_instruction(LlvmParser *parser, LlvmInstruction *instruction) {
    instruction->operation_start = parser->token.start;
    instruction->first_operand = parser->body.operands.count;
    instruction->location = LLVM_NONE;
    if (at_tail_marker(parser)) {
        instruction->flags = UINT32_C(1) << parser->word->flag;
        parser_advance(parser);
    }
    if (parser_at_opcode(parser))
        instruction->opcode = parser->word->opcode;
    else if (parser_at_role(parser, LLVM_ROLE_UNKNOWN))
        instruction->opcode = LLVM_OPAQUE;
    else
        return expected_instruction(parser);
    if (!parse_operation(parser, instruction))
        return false;
    instruction->operand_count = parser_operand_count(parser, instruction);
    return parse_ending(parser, instruction);
}
