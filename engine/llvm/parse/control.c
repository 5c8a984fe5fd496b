/* control.c: the instructions that pass control on: branches, calls and exception handling. */
#include "engine/llvm/parse/parser.h"

static bool parse_target_after(LlvmParser *parser, const char *word) {
    if (!parser_expect_word(parser, word))
        return false;
    return parse_target(parser);
}

static bool parse_further_target(LlvmParser *parser) {
    if (!parser_expect_mark(parser, ','))
        return false;
    return parse_target(parser);
}

static bool parse_cases(LlvmParser *parser) {
    if (!parser_expect_mark(parser, '['))
        return false;
    while (!parser_accept(parser, ']')) {
        const uint32_t start = parser->token.start;
        if (!parse_operand(parser))
            return false;
        if (!parse_further_target(parser))
            return false;
        const LlvmOperand *last = &parser->body.operands.items[parser->body.operands.count - 1];
        if (llvm_value_kind(last->value) != LLVM_CONSTANT)
            return parser_fail(parser, start, "a case of a switch must be a constant");
    }
    return true;
}

bool parse_branch(LlvmParser *parser, const LlvmInstruction *instruction) {
    if (instruction->opcode == LLVM_BR && parser_at_word(parser, "label"))
        return parse_target(parser);
    if (!parse_operand(parser))
        return false;
    if (!parser_expect_mark(parser, ','))
        return false;
    if (instruction->opcode == LLVM_INDIRECTBR)
        return parse_targets(parser);
    if (!parse_target(parser))
        return false;
    if (instruction->opcode == LLVM_BR)
        return parse_further_target(parser);
    return parse_cases(parser);
}

/* [ "deopt"(i32 1), "funclet"(token %pad) ], if it comes next. */
static bool parse_bundles(LlvmParser *parser) {
    if (!parser_accept(parser, '['))
        return true;
    do {
        if (!parser_expect(parser, LEXEME_STRING, "a bundle's name"))
            return false;
        if (!parser_expect_mark(parser, '('))
            return false;
        if (!parse_arguments(parser, ')'))
            return false;
    } while (parser_accept(parser, ','));
    return parser_expect_list_end(parser, ']');
}

/* A call writes either its whole function type, or only the result's. */
static void set_call_types(LlvmParser *parser, LlvmInstruction *call, LlvmTypeId written) {
    if (parser->types.items[written].kind == LLVM_TYPE_FUNCTION) {
        call->type = parser->types.items[written].element;
        call->source_type = written;
        return;
    }
    const LlvmOperand *arguments = parser_operands(parser, call) + 1;
    assert(parser->stack.count == 0);
    VECTOR_RESERVE(&parser->scratch, &parser->stack, call->argument_count);
    for (uint32_t i = 0; i < call->argument_count; i++)
        parser->stack.items[i] = arguments[i].type;
    const LlvmType function = {.kind = LLVM_TYPE_FUNCTION,
                               .element = written,
                               .count = call->argument_count,
                               .members = parser->stack.items};
    call->type = written;
    call->source_type = parser_intern_type(parser, function);
}

bool parse_call(LlvmParser *parser, LlvmInstruction *instruction) {
    LlvmTypeId written;
    if (!parse_type(parser, &written))
        return false;
    /* No type is written for the callee: a local one brings its own. */
    if (!parse_bare_value(parser, parser_at(parser, LEXEME_LOCAL) ? LLVM_UNKNOWN_TYPE : LLVM_PTR))
        return false;
    if (!parser_expect_mark(parser, '('))
        return false;
    if (!parse_arguments(parser, ')'))
        return false;
    instruction->argument_count = parser_operand_count(parser, instruction) - 1;

    instruction->trailing.start = parser->previous_end;
    while (parser_at_trailing_word(parser))
        if (!parser_skip_attribute(parser))
            return false;
    instruction->trailing.end = parser->previous_end;
    set_call_types(parser, instruction, written);
    if (!parse_bundles(parser))
        return false;

    if (instruction->opcode == LLVM_CALL)
        return true;
    if (!parse_target_after(parser, "to"))
        return false;
    if (instruction->opcode == LLVM_CALLBR)
        return parse_targets(parser);
    return parse_target_after(parser, "unwind");
}

bool parse_landing_pad(LlvmParser *parser, LlvmInstruction *instruction) {
    if (!parse_type(parser, &instruction->type))
        return false;
    if (parser_accept_word(parser, "cleanup"))
        instruction->flags |= UINT32_C(1) << LLVM_FLAG_CLEANUP;
    while (parser_accept_word(parser, "catch") || parser_accept_word(parser, "filter"))
        if (!parse_operand(parser))
            return false;
    return true;
}

/* "unwind to caller" or "unwind label %x". first_target is the instruction's first. */
static bool parse_unwind_target(LlvmParser *parser, uint32_t first_target) {
    if (!parser_expect_word(parser, "unwind"))
        return false;
    if (parser_accept_word(parser, "to"))
        return parser_expect_word(parser, "caller");
    if (!parse_target(parser))
        return false;
    /* The unwind target is written last and is the first successor. */
    LlvmTarget *targets = parser->body.targets.items + first_target;
    const uint32_t handlers = parser->body.targets.count - first_target - 1;
    const LlvmTarget unwind = targets[handlers];
    memmove(targets + 1, targets, handlers * sizeof *targets);
    targets[0] = unwind;
    return true;
}

bool parse_pad(LlvmParser *parser, LlvmInstruction *instruction) {
    const LlvmOpcode opcode = instruction->opcode;
    const bool returns = opcode == LLVM_CATCHRET || opcode == LLVM_CLEANUPRET;
    const uint32_t first_target = parser->body.targets.count;
    const LlvmTypeId token =
        parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_OTHER, .name = TEXT("token")});
    if (!parser_expect_word(parser, returns ? "from" : "within"))
        return false;
    if (!parse_bare_value(parser, token))
        return false;
    instruction->type = returns ? LLVM_VOID : token;
    switch (opcode) {
    case LLVM_CATCHRET: return parse_target_after(parser, "to");
    case LLVM_CLEANUPRET: return parse_unwind_target(parser, first_target);
    case LLVM_CATCHSWITCH:
        if (!parse_targets(parser))
            return false;
        return parse_unwind_target(parser, first_target);
    default: /* catchpad or cleanuppad */
        if (!parser_expect_mark(parser, '['))
            return false;
        return parse_arguments(parser, ']');
    }
}
