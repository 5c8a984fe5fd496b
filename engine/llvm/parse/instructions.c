/* instructions.c: one function per shape of instruction; see opcodes.h. */
#include "engine/llvm/parse/parser.h"

static LlvmOperand *operand_at(Parser *parser, const LlvmInstruction *instruction, uint32_t index) {
    return &parser->body.operands.items[instruction->first_operand + index];
}

static uint32_t operand_count(const Parser *parser, const LlvmInstruction *instruction) {
    return parser->body.operands.count - instruction->first_operand;
}

static bool expect_comma(Parser *parser) { return parser_expect(parser, ',', "','"); }

static bool parse_untyped(Parser *parser, LlvmTypeId type) {
    return parse_value(parser, type, parser->token.start, parser->token.start);
}

/* Takes a comma if an operand follows it, and not an alignment or attachment. */
static bool accept_further_operand(Parser *parser) {
    if (parser->token.kind != ',')
        return false;
    LlvmLexer ahead = parser->lexer;
    const LlvmToken next = llvm_lex(&ahead);
    const bool unknown_type =
        next.kind == LEXEME_WORD &&
        llvm_word(llvm_lexeme_text(parser->text, next))->role == LLVM_ROLE_UNKNOWN &&
        llvm_lex(&ahead).kind == LEXEME_LOCAL && ahead.line == next.line;
    return (unknown_type || parser_starts_type(parser, next)) && parser_accept(parser, ',');
}

static bool parse_operands(Parser *parser) {
    do
        if (!parse_operand(parser))
            return false;
    while (accept_further_operand(parser));
    return true;
}

static bool parse_leading_words(Parser *parser, LlvmInstruction *instruction) {
    instruction->leading = (LlvmSpan){parser->token.start, parser->token.start};
    while (parser_before_type(parser) &&
           !(parser->token.opens_line && parser->word && parser->word->opcode != LLVM_WORD_NONE)) {
        const LlvmWord *word = parser->word;
        if (word && word->flag != LLVM_WORD_NONE)
            instruction->flags |= UINT32_C(1) << word->flag;
        if (word && word->predicate != LLVM_WORD_NONE)
            instruction->predicate = word->predicate;
        if (instruction->opcode == LLVM_ATOMICRMW)
            instruction->leading.start = parser->token.start;
        if (!parser_skip_attribute(parser))
            return false;
        instruction->leading.end = parser->previous_end;
    }
    return true;
}

/* element, or a vector of it with as many lanes as `model` has. */
static bool shaped_like(Parser *parser, LlvmTypeId model, LlvmTypeId element, LlvmTypeId *result) {
    const LlvmType *vector = &parser->types.items[model];
    *result = element;
    return vector->kind != LLVM_TYPE_VECTOR ||
           parser_intern_type(parser,
                              (LlvmType){.kind = LLVM_TYPE_VECTOR,
                                         .element = element,
                                         .count = vector->count,
                                         .scalable = vector->scalable},
                              result);
}

static LlvmTypeId lane_type(const Parser *parser, LlvmTypeId type) {
    const LlvmType *vector = &parser->types.items[type];
    return vector->kind == LLVM_TYPE_VECTOR ? vector->element : type;
}

static bool parse_pair(Parser *parser, LlvmInstruction *instruction) {
    if (!parse_operand(parser) || !parser_expect(parser, ',', "',' after the first operand"))
        return false;
    const LlvmTypeId type = instruction->type = operand_at(parser, instruction, 0)->type;
    return parse_untyped(parser, type) &&
           (llvm_opcodes[instruction->opcode].shape != LLVM_SHAPE_COMPARE ||
            shaped_like(parser, type, LLVM_I1, &instruction->type));
}

static bool parse_return(Parser *parser) {
    const uint32_t start = parser->token.start;
    LlvmTypeId type;
    return parse_type(parser, &type) &&
           (type == LLVM_VOID || parse_value(parser, type, start, parser->token.start));
}

static bool parse_list(Parser *parser, LlvmInstruction *instruction) {
    const LlvmOpcode opcode = instruction->opcode;
    if (opcode == LLVM_RET)
        return parse_return(parser);
    const uint32_t wanted =
        opcode == LLVM_RESUME                                                               ? 1
        : opcode == LLVM_STORE || opcode == LLVM_ATOMICRMW || opcode == LLVM_EXTRACTELEMENT ? 2
                                                                                            : 3;
    for (uint32_t i = 0; i < wanted; i++)
        if ((i && !expect_comma(parser)) || !parse_operand(parser))
            return false;
    const LlvmOperand *operands = operand_at(parser, instruction, 0);
    switch (opcode) {
    case LLVM_SELECT:
    case LLVM_ATOMICRMW: instruction->type = operands[1].type; return true;
    case LLVM_INSERTELEMENT: instruction->type = operands[0].type; return true;
    case LLVM_EXTRACTELEMENT: instruction->type = lane_type(parser, operands[0].type); return true;
    case LLVM_SHUFFLEVECTOR:
        return shaped_like(parser, operands[2].type, lane_type(parser, operands[0].type),
                           &instruction->type);
    case LLVM_CMPXCHG:
        return parser_intern_type(parser,
                                  (LlvmType){.kind = LLVM_TYPE_STRUCT,
                                             .count = 2,
                                             .members = (LlvmTypeId[]){operands[1].type, LLVM_I1}},
                                  &instruction->type);
    default: return true;
    }
}

static bool parse_targets(Parser *parser) {
    if (!parser_expect(parser, '[', "'['"))
        return false;
    while (parser->token.kind != ']') {
        if (!parse_target(parser))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    return parser_expect(parser, ']', "',' or ']'");
}

static bool parse_branch(Parser *parser, const LlvmInstruction *instruction) {
    if (instruction->opcode == LLVM_BR && parser_at_word(parser, "label"))
        return parse_target(parser);
    if (!parse_operand(parser) || !expect_comma(parser))
        return false;
    if (instruction->opcode == LLVM_INDIRECTBR)
        return parse_targets(parser);
    if (!parse_target(parser))
        return false;
    if (instruction->opcode == LLVM_BR)
        return expect_comma(parser) && parse_target(parser);
    if (!parser_expect(parser, '[', "'['"))
        return false;
    while (!parser_accept(parser, ']')) {
        const uint32_t start = parser->token.start;
        if (!parse_operand(parser) || !expect_comma(parser) || !parse_target(parser))
            return false;
        const LlvmOperand *last = &parser->body.operands.items[parser->body.operands.count - 1];
        if (llvm_value_kind(last->value) != LLVM_CONSTANT)
            return parser_fail(parser, start, "a case of a switch must be a constant");
    }
    return true;
}

/* After the opening bracket. A musttail call passes its own variable arguments on as "...". */
static bool parse_arguments(Parser *parser, char closing) {
    while (parser->token.kind != closing) {
        if (!parser_accept_word(parser, "...") && !parse_argument(parser))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    return parser_expect(parser, closing, closing == ')' ? "',' or ')'" : "',' or ']'");
}

static bool parse_bundles(Parser *parser) {
    if (!parser_accept(parser, '['))
        return true;
    do
        if (!parser_expect(parser, LEXEME_STRING, "a bundle's name") ||
            !parser_expect(parser, '(', "'('") || !parse_arguments(parser, ')'))
            return false;
    while (parser_accept(parser, ','));
    return parser_expect(parser, ']', "',' or ']'");
}

/* A word at the start of a line continues an instruction only if it is known not to open one. */
static bool at_trailing_word(const Parser *parser) {
    const LlvmWord *word = parser->word;
    if (!word)
        return parser->token.kind == LEXEME_ATTRIBUTE_SET || parser->token.kind == LEXEME_STRING;
    if (word->role == LLVM_ROLE_UNKNOWN)
        return !parser->token.opens_line;
    return word->opcode == LLVM_WORD_NONE && word->flag == LLVM_WORD_NONE &&
           (word->role == LLVM_ROLE_KEYWORD || word->role == LLVM_ROLE_FACT) &&
           !parser_at_word(parser, "to");
}

static bool type_call(Parser *parser, LlvmInstruction *instruction, LlvmTypeId written) {
    const LlvmType *type = &parser->types.items[written];
    const bool whole = type->kind == LLVM_TYPE_FUNCTION;
    instruction->type = whole ? type->element : written;
    instruction->source_type = written;
    if (whole)
        return true;
    parser->stack.count = 0;
    for (uint32_t i = 1; i <= instruction->argument_count; i++)
        if (!PARSER_PUSH(parser, &parser->scratch, &parser->stack,
                         operand_at(parser, instruction, i)->type))
            return false;
    parser->stack.count = 0;
    return parser_intern_type(parser,
                              (LlvmType){.kind = LLVM_TYPE_FUNCTION,
                                         .element = written,
                                         .count = instruction->argument_count,
                                         .members = parser->stack.items},
                              &instruction->source_type);
}

static bool parse_call(Parser *parser, LlvmInstruction *instruction) {
    LlvmTypeId written;
    if (!parse_type(parser, &written))
        return false;
    /* No type is written for the callee: a local one brings its own. */
    if (!parse_untyped(parser, parser->token.kind == LEXEME_LOCAL ? TYPE_UNKNOWN : LLVM_PTR) ||
        !parser_expect(parser, '(', "'('") || !parse_arguments(parser, ')'))
        return false;
    instruction->argument_count = operand_count(parser, instruction) - 1;
    instruction->trailing.start = parser->previous_end;
    while (at_trailing_word(parser))
        if (!parser_skip_attribute(parser))
            return false;
    instruction->trailing.end = parser->previous_end;
    if (!type_call(parser, instruction, written) || !parse_bundles(parser))
        return false;
    if (instruction->opcode == LLVM_CALL)
        return true;
    if (!parser_expect_word(parser, "to") || !parse_target(parser))
        return false;
    return instruction->opcode == LLVM_CALLBR
               ? parse_targets(parser)
               : parser_expect_word(parser, "unwind") && parse_target(parser);
}

static bool parse_phi(Parser *parser, LlvmInstruction *instruction) {
    LlvmTypeId label;
    if (!parse_type(parser, &instruction->type) ||
        !parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_LABEL}, &label))
        return false;
    while (parser_accept(parser, '[')) {
        if (!parse_untyped(parser, instruction->type) || !expect_comma(parser) ||
            !(parser->token.kind == LEXEME_LOCAL ? parse_untyped(parser, label)
                                                 : parser_expected(parser, "a label")) ||
            !parser_expect(parser, ']', "']'"))
            return false;
        if (parser->token.kind != ',' || parser_peek(parser).kind != '[')
            break;
        parser_advance(parser);
    }
    return true;
}

static bool parse_element_pointer(Parser *parser, LlvmInstruction *instruction) {
    if (!parse_type(parser, &instruction->source_type) || !expect_comma(parser) ||
        !parse_operands(parser))
        return false;
    instruction->type = operand_at(parser, instruction, 0)->type;
    for (uint32_t i = 1; i < operand_count(parser, instruction); i++)
        if (parser->types.items[instruction->type].kind != LLVM_TYPE_VECTOR &&
            !shaped_like(parser, operand_at(parser, instruction, i)->type, instruction->type,
                         &instruction->type))
            return false;
    return true;
}

static bool parse_aggregate_access(Parser *parser, LlvmInstruction *instruction) {
    const bool inserts = instruction->opcode == LLVM_INSERTVALUE;
    if (!parse_operand(parser) || (inserts && !(expect_comma(parser) && parse_operand(parser))))
        return false;
    LlvmTypeId reached = instruction->type = operand_at(parser, instruction, 0)->type;
    do {
        uint64_t index = 0;
        if (!expect_comma(parser))
            return false;
        const LlvmType *type = &parser->types.items[reached];
        const bool structure = type->kind == LLVM_TYPE_STRUCT;
        const bool known = type->kind != LLVM_TYPE_OTHER && (!structure || type->members);
        if (!text_to_unsigned(parser_text(parser), &index) ||
            (known && (index >= type->count || (!structure && type->kind != LLVM_TYPE_ARRAY))))
            return parser_expected(parser, "an index within the aggregate");
        reached = !known ? TYPE_UNKNOWN : structure ? type->members[index] : type->element;
        if (!parse_untyped(parser, LLVM_I32))
            return false;
    } while (parser->token.kind == ',' && parser_peek(parser).kind == LEXEME_INTEGER);
    if (!inserts)
        instruction->type = reached;
    return true;
}

static bool parse_landing_pad(Parser *parser, LlvmInstruction *instruction) {
    if (!parse_type(parser, &instruction->type))
        return false;
    if (parser_accept_word(parser, "cleanup"))
        instruction->flags |= UINT32_C(1) << LLVM_FLAG_CLEANUP;
    while (parser_accept_word(parser, "catch") || parser_accept_word(parser, "filter"))
        if (!parse_operand(parser))
            return false;
    return true;
}

static bool parse_pad(Parser *parser, LlvmInstruction *instruction) {
    const LlvmOpcode opcode = instruction->opcode;
    const bool returns = opcode == LLVM_CATCHRET || opcode == LLVM_CLEANUPRET;
    LlvmTypeId token;
    if (!parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_OTHER, .name = TEXT("token")},
                            &token) ||
        !parser_expect_word(parser, returns ? "from" : "within") || !parse_untyped(parser, token))
        return false;
    instruction->type = returns ? LLVM_VOID : token;
    if (opcode == LLVM_CATCHPAD || opcode == LLVM_CLEANUPPAD)
        return parser_expect(parser, '[', "'['") && parse_arguments(parser, ']');
    if (opcode == LLVM_CATCHRET)
        return parser_expect_word(parser, "to") && parse_target(parser);
    const uint32_t first = parser->body.targets.count;
    if ((opcode == LLVM_CATCHSWITCH && !parse_targets(parser)) ||
        !parser_expect_word(parser, "unwind"))
        return false;
    if (parser_accept_word(parser, "to"))
        return parser_expect_word(parser, "caller");
    if (!parse_target(parser))
        return false;
    /* The unwind target is written last and is the first successor. */
    LlvmTarget *targets = parser->body.targets.items + first;
    const uint32_t handlers = parser->body.targets.count - first - 1;
    const LlvmTarget unwind = targets[handlers];
    memmove(targets + 1, targets, handlers * sizeof *targets);
    targets[0] = unwind;
    return true;
}

/* Everything up to the end of the line, or of a bracket that runs past it. */
static bool parse_unknown(Parser *parser) {
    parser_note_opaque(parser);
    parser_advance(parser);
    for (int depth = 0; depth > 0 || !parser->token.opens_line;) {
        const int kind = parser->token.kind;
        const bool type =
            kind == LEXEME_LOCAL &&
            interner_find(&parser->type_names, llvm_lexeme_content(parser->text, parser->token)) !=
                TABLE_NONE &&
            !llvm_lexeme_is_numbered(parser->text, parser->token);
        LlvmTypeId ignored;
        if (!depth && (kind == '}' || (kind == ',' && parser_peek(parser).kind == LEXEME_METADATA)))
            break;
        depth += (kind == '(' || kind == '[' || kind == '{') -
                 (kind == ')' || kind == ']' || kind == '}');
        if (kind == '(' || kind == '[' || kind == '{')
            parser_advance(parser);
        else if (!(parser_at_word(parser, "label") ? parse_target(parser)
                   : type                          ? parse_type(parser, &ignored)
                   : kind == LEXEME_LOCAL          ? parse_untyped(parser, TYPE_UNKNOWN)
                   : kind == LEXEME_GLOBAL         ? parse_untyped(parser, LLVM_PTR)
                                                   : parser_skip(parser)))
            return false;
    }
    return true;
}

static bool parse_operation(Parser *parser, LlvmInstruction *instruction) {
    const LlvmShape shape = llvm_opcodes[instruction->opcode].shape;
    if (shape == LLVM_SHAPE_OPAQUE)
        return parse_unknown(parser);
    parser_advance(parser);
    if (instruction->opcode == LLVM_UNREACHABLE || instruction->opcode == LLVM_FENCE)
        return true;
    if (shape != LLVM_SHAPE_PAD && !parse_leading_words(parser, instruction))
        return false;
    switch (shape) {
    case LLVM_SHAPE_UNARY:
        return parse_operand(parser) &&
               (instruction->type = operand_at(parser, instruction, 0)->type, true);
    case LLVM_SHAPE_BINARY:
    case LLVM_SHAPE_COMPARE: return parse_pair(parser, instruction);
    case LLVM_SHAPE_CAST:
        return parse_operand(parser) && parser_expect_word(parser, "to") &&
               parse_type(parser, &instruction->type);
    case LLVM_SHAPE_LIST: return parse_list(parser, instruction);
    case LLVM_SHAPE_BRANCH: return parse_branch(parser, instruction);
    case LLVM_SHAPE_CALL: return parse_call(parser, instruction);
    case LLVM_SHAPE_PHI: return parse_phi(parser, instruction);
    case LLVM_SHAPE_ALLOCA:
        instruction->type = LLVM_PTR;
        return parse_type(parser, &instruction->source_type) &&
               (!accept_further_operand(parser) || parse_operand(parser));
    case LLVM_SHAPE_LOAD:
        return parse_type(parser, &instruction->type) && expect_comma(parser) &&
               parse_operand(parser);
    case LLVM_SHAPE_VA_ARG:
        return parse_operand(parser) && expect_comma(parser) &&
               parse_type(parser, &instruction->type);
    case LLVM_SHAPE_GEP: return parse_element_pointer(parser, instruction);
    case LLVM_SHAPE_AGGREGATE: return parse_aggregate_access(parser, instruction);
    case LLVM_SHAPE_LANDINGPAD: return parse_landing_pad(parser, instruction);
    default: return parse_pad(parser, instruction);
    }
}

static bool parse_option(Parser *parser, LlvmInstruction *instruction) {
    uint64_t alignment;
    uint32_t space;
    if (parser_accept_word(parser, "align"))
        return parser_number(parser, UINT64_C(1) << 32, &alignment) &&
               (instruction->alignment = alignment >> 32 ? UINT32_C(1) << 31 : (uint32_t)alignment,
                true);
    if (instruction->opcode == LLVM_ALLOCA && parser_accept_word(parser, "addrspace"))
        return parser_address_space(parser, &space) &&
               parser_pointer_type(parser, space, &instruction->type);
    if (!at_trailing_word(parser))
        return parser_expected(parser, "an alignment or an attachment");
    return parser_skip_attribute(parser) && (parser->token.kind != LEXEME_INTEGER ||
                                             parser->token.opens_line || parser_skip(parser));
}

/* Orderings, alignment and the like, then the attachments. */
static bool parse_ending(Parser *parser, LlvmInstruction *instruction) {
    instruction->attachments_start = 0;
    while (parser->token.kind == ',' || at_trailing_word(parser)) {
        const uint32_t start = parser->token.start;
        parser_accept(parser, ',');
        const bool attachment = parser->token.kind == LEXEME_METADATA;
        if (!attachment)
            instruction->attachments_start = 0;
        else if (!instruction->attachments_start)
            instruction->attachments_start = start;
        if (!(attachment ? parser_skip_attachment(parser, &instruction->location)
                         : parse_option(parser, instruction)))
            return false;
    }
    instruction->span.end = parser->previous_end;
    if (!instruction->attachments_start)
        instruction->attachments_start = instruction->span.end;
    return true;
}

bool parse_instruction(Parser *parser, LlvmInstruction *instruction) {
    instruction->operation_start = parser->token.start;
    instruction->first_operand = parser->body.operands.count;
    instruction->location = LLVM_NONE;
    if (parser->word && parser->word->flag >= LLVM_FLAG_TAIL &&
        parser->word->flag <= LLVM_FLAG_NOTAIL) {
        instruction->flags = UINT32_C(1) << parser->word->flag;
        parser_advance(parser);
    }
    if (!parser->word ||
        (parser->word->opcode == LLVM_WORD_NONE && parser->word->role != LLVM_ROLE_UNKNOWN))
        return parser->token.kind == LEXEME_END || !parser->token.opens_line
                   ? parser_expected(parser, "an instruction or '}'")
                   : parser_fail(parser, parser->token.start, "expected an instruction or '}'");
    instruction->opcode =
        parser->word->opcode == LLVM_WORD_NONE ? LLVM_OPAQUE : parser->word->opcode;
    if (!parse_operation(parser, instruction))
        return false;
    instruction->operand_count = operand_count(parser, instruction);
    return parse_ending(parser, instruction);
}
