/* instructions.c: PTX's instructions as steps. Integer arithmetic is spelt out in the lattice's
 * operations. Any other instruction is one step that reads and assigns what it names. */
#include "engine/formats/ptx/translator.h"

enum { MOST_OPERANDS = 8 };

typedef struct {
    const Lexeme *first, *end;
} OperandText;

typedef struct {
    Text opcode, stem;
    OperandText operands[MOST_OPERANDS]; /* the last takes the rest */
    uint32_t count;
    unsigned width; /* of its type, which ends the opcode; 0 unless that is an integer's */
    bool is_signed;
    bool is_guarded;
    PtxOperand guard; /* the predicate under which it runs */
} PtxInstruction;

static unsigned integer_width(Text type) {
    uint64_t bits;
    if (text_is(type, "pred"))
        return 1;
    const bool is_integer =
        word_in(type, "b# u# s#") && text_to_unsigned(text_from(type, 1), &bits);
    return is_integer && bits <= 64 ? (unsigned)bits : 0;
}

static Text last_part(Text opcode) { return text_from(opcode, text_find_last(opcode, '.') + 1); }

static void split_operands(const BodyLine *line, PtxInstruction *instruction) {
    const Lexeme *end = line->lexemes + line->count;
    const Lexeme *start = line->lexemes + line->opcode + 1;
    end -= start < end && lexeme_is_mark(end - 1, ';');
    int depth = 0;
    for (const Lexeme *lexeme = start; lexeme < end; lexeme++) {
        const char mark = lexeme->role == ROLE_MARK ? lexeme->text.bytes[0] : ' ';
        depth += (strchr("{[(", mark) != NULL) - (strchr("}])", mark) != NULL);
        if (mark != ',' || depth || lexeme == start || instruction->count + 1 == MOST_OPERANDS)
            continue;
        instruction->operands[instruction->count++] = (OperandText){start, lexeme};
        start = lexeme + 1;
    }
    if (start < end)
        instruction->operands[instruction->count++] = (OperandText){start, end};
}

static PtxInstruction parse(PtxTranslator *translator) {
    const BodyLine *line = translator->line;
    PtxInstruction instruction = {.opcode = line_opcode(line), .is_guarded = line->opcode > 1};
    instruction.stem = field_before(instruction.opcode, ".");
    instruction.width = integer_width(last_part(instruction.opcode));
    instruction.is_signed = text_starts_with(last_part(instruction.opcode), "s");
    if (instruction.is_guarded)
        instruction.guard =
            ptx_operand(translator, line->lexemes + 1, line->lexemes + line->opcode, 1);
    split_operands(line, &instruction);
    return instruction;
}

static PtxOperand source(PtxTranslator *translator, const PtxInstruction *instruction,
                         uint32_t index, unsigned width) {
    return ptx_operand(translator, instruction->operands[index].first,
                       instruction->operands[index].end, width);
}

/* ---- Integer arithmetic. Each gives the result, and leaves it to the caller to assign it. */

static PtxOperand resize(PtxTranslator *translator, PtxOperand operand, unsigned width,
                         bool is_signed) {
    if (ptx_operand_width(translator, operand) == width)
        return operand;
    return PTX_COMPUTE(translator,
                       PLAIN_OPERATION(is_signed ? OPERATION_SIGN_EXTEND : OPERATION_ZERO_EXTEND),
                       width, operand);
}

static PtxOperand multiply(PtxTranslator *translator, const PtxInstruction *instruction) {
    const bool is_high = text_contains(instruction->opcode, ".hi");
    const unsigned narrow = instruction->width;
    const unsigned width =
        is_high || text_contains(instruction->opcode, ".wide") ? 2 * narrow : narrow;
    const PtxOperand left = resize(translator, source(translator, instruction, 1, narrow), width,
                                   instruction->is_signed);
    const PtxOperand right = resize(translator, source(translator, instruction, 2, narrow), width,
                                    instruction->is_signed);
    PtxOperand result = PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_MUL), width, left, right);
    if (is_high) {
        const Operation shift =
            INTEGER_OPERATION(instruction->is_signed ? INTEGER_ASHR : INTEGER_LSHR);
        result =
            PTX_COMPUTE(translator, shift, width, result, ptx_integer(translator, width, narrow));
        result = resize(translator, result, narrow, false);
    }
    if (instruction->count < 4)
        return result;
    const unsigned sum_width = ptx_operand_width(translator, result);
    const PtxOperand addend = source(translator, instruction, 3, sum_width);
    return PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_ADD), sum_width, result, addend);
}

/* bfe: the bits from a position on, of a length. */
static PtxOperand extract_field(PtxTranslator *translator, const PtxInstruction *instruction) {
    const unsigned width = instruction->width;
    const PtxOperand whole = source(translator, instruction, 1, width);
    const PtxOperand one = ptx_integer(translator, width, 1);
    const PtxOperand shifted = PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_LSHR), width,
                                           whole, source(translator, instruction, 2, width));
    const PtxOperand limit = PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_SHL), width, one,
                                         source(translator, instruction, 3, width));
    const PtxOperand mask =
        PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_SUB), width, limit, one);
    return PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_AND), width, shifted, mask);
}

static bool is_small_number(const OperandText *operand, unsigned limit) {
    uint64_t number;
    return text_to_unsigned(operand->first->text, &number) && number < limit;
}

/* The register may be wider than either type. */
static bool convert(PtxTranslator *translator, const PtxInstruction *instruction,
                    unsigned register_width, PtxOperand *result) {
    const Text to =
        last_part(text_slice(instruction->opcode, 0, text_find_last(instruction->opcode, '.')));
    if (!integer_width(to))
        return false;
    *result = resize(translator, source(translator, instruction, 1, instruction->width),
                     instruction->width, false);
    *result = resize(translator, *result, integer_width(to), instruction->is_signed);
    *result = resize(translator, *result, register_width, text_starts_with(to, "s"));
    return true;
}

static Operation find_operation(const PtxInstruction *instruction) {
    static const OperationRow of_either[] = {
        {"mov", {OPERATION_COPY}},
        {"not", {OPERATION_NOT}},
        {"neg", {OPERATION_NEGATE}},
        {"abs", {OPERATION_UNARY, .unary = INTEGER_ABS}},
        INTEGER_ROW("add", INTEGER_ADD),
        INTEGER_ROW("sub", INTEGER_SUB),
        INTEGER_ROW("and", INTEGER_AND),
        INTEGER_ROW("or", INTEGER_OR),
        INTEGER_ROW("xor", INTEGER_XOR),
        INTEGER_ROW("shl", INTEGER_SHL),
        INTEGER_ROW("shr", INTEGER_LSHR),
        INTEGER_ROW("div", INTEGER_UDIV),
        INTEGER_ROW("rem", INTEGER_UREM),
        INTEGER_ROW("min", INTEGER_UMIN),
        INTEGER_ROW("max", INTEGER_UMAX),
        COMPARE_ROW("setp.eq", RELATION_EQUAL),
        COMPARE_ROW("setp.ne", RELATION_UNEQUAL),
        COMPARE_ROW("setp.lt setp.lo", RELATION_LESS),
        COMPARE_ROW("setp.le setp.ls", RELATION_LESS | RELATION_EQUAL),
        COMPARE_ROW("setp.gt setp.hi", RELATION_GREATER),
        COMPARE_ROW("setp.ge setp.hs", RELATION_GREATER | RELATION_EQUAL),
        {0}};
    static const OperationRow of_signed[] = {
        INTEGER_ROW("shr", INTEGER_ASHR), INTEGER_ROW("div", INTEGER_SDIV),
        INTEGER_ROW("rem", INTEGER_SREM), INTEGER_ROW("min", INTEGER_SMIN),
        INTEGER_ROW("max", INTEGER_SMAX), {0}};
    const Text name = text_slice(instruction->opcode, 0, text_find_last(instruction->opcode, '.'));
    Operation operation = flat_find_operation(of_signed, name);
    if (!instruction->is_signed || operation.kind == OPERATION_UNKNOWN)
        operation = flat_find_operation(of_either, name);
    if (operation.kind == OPERATION_COMPARE && instruction->is_signed)
        operation.relation |= RELATION_SIGNED;
    return operation;
}

static bool apply_operation(PtxTranslator *translator, const PtxInstruction *instruction,
                            unsigned register_width, PtxOperand *result) {
    const Operation operation = find_operation(instruction);
    const uint32_t count =
        operation.kind == OPERATION_INTEGER || operation.kind == OPERATION_COMPARE ? 2 : 1;
    if (operation.kind == OPERATION_UNKNOWN || instruction->count != count + 1)
        return false;
    PtxOperand operands[2];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = source(translator, instruction, i + 1, instruction->width);
    *result = ptx_compute(translator, operation, register_width, operands, count);
    return true;
}

static bool is_one_register(const PtxTranslator *translator, const OperandText *operand) {
    return operand->first + 1 == operand->end && ptx_is_register(translator, operand->first->text);
}

/* False, with no step added, if it is not one that is followed. */
static bool compute(PtxTranslator *translator, const PtxInstruction *instruction,
                    unsigned register_width, PtxOperand *result) {
    const Text opcode = instruction->opcode;
    const uint32_t count = instruction->count;
    const unsigned width = instruction->width;
    for (uint32_t i = 1; i < count; i++)
        if (lexeme_is_mark(instruction->operands[i].first, '{'))
            return false;
    if (!width || !register_width || text_contains(opcode, ".sat") || text_contains(opcode, ".cc"))
        return false;
    const bool fits = width <= 32 || text_contains(opcode, ".lo");
    if (fits &&
        ((word_in(opcode, "mul.*") && count == 3) || (word_in(opcode, "mad.*") && count == 4))) {
        *result = multiply(translator, instruction);
    } else if (word_in(opcode, "bfe.u*") && count == 4 &&
               is_small_number(&instruction->operands[2], width) &&
               is_small_number(&instruction->operands[3], width)) {
        *result = extract_field(translator, instruction);
    } else if (word_in(opcode, "selp.*") && count == 4) {
        const PtxOperand condition = source(translator, instruction, 3, 1);
        const PtxOperand then = source(translator, instruction, 1, width);
        const PtxOperand otherwise = source(translator, instruction, 2, width);
        *result = PTX_COMPUTE(translator, PLAIN_OPERATION(OPERATION_SELECT), width, condition, then,
                              otherwise);
    } else if (word_in(opcode, "cvt.*") && count == 2) {
        return convert(translator, instruction, register_width, result);
    } else {
        return apply_operation(translator, instruction, register_width, result);
    }
    return true;
}

/* ---- Whole instructions */

static void assign(PtxTranslator *translator, const PtxInstruction *instruction, PtxOperand target,
                   PtxOperand result) {
    PtxStep *step = ptx_add_step(
        translator, PLAIN_OPERATION(instruction->is_guarded ? OPERATION_SELECT : OPERATION_COPY));
    if (instruction->is_guarded)
        VECTOR_PUSH(translator->arena, &step->reads, instruction->guard);
    VECTOR_PUSH(translator->arena, &step->reads, result);
    if (instruction->is_guarded)
        VECTOR_PUSH(translator->arena, &step->reads, target);
    VECTOR_PUSH(translator->arena, &step->assigns, target);
}

static bool translate_arithmetic(PtxTranslator *translator, const PtxInstruction *instruction) {
    if (instruction->count < 2 || !is_one_register(translator, &instruction->operands[0]))
        return false;
    const PtxOperand target = ptx_register(translator, instruction->operands[0].first->text);
    const uint32_t earlier = translator->steps.count;
    PtxOperand result;
    if (!compute(translator, instruction, ptx_operand_width(translator, target), &result))
        return false;
    /* Where it can, the last step assigns the register itself. */
    PtxStep *last = translator->steps.count > earlier
                        ? &translator->steps.items[translator->steps.count - 1]
                        : NULL;
    if (last && !instruction->is_guarded && last->flat.operation.kind != OPERATION_UNKNOWN &&
        ptx_operand_width(translator, result) == ptx_operand_width(translator, target))
        last->assigns.items[0] = target;
    else
        assign(translator, instruction, target, result);
    return true;
}

static void add_registers(PtxTranslator *translator, const OperandText *operand,
                          PtxOperands *found) {
    for (const Lexeme *lexeme = operand->first; lexeme < operand->end; lexeme++)
        if (lexeme->role != ROLE_MARK && ptx_is_register(translator, lexeme->text))
            VECTOR_PUSH(translator->arena, found, ptx_register(translator, lexeme->text));
}

static bool assigns_first_operand(const PtxInstruction *instruction) {
    if (!instruction->count || lexeme_is_mark(instruction->operands[0].first, '['))
        return false;
    if (word_in(instruction->stem, "bar barrier"))
        return text_contains(instruction->opcode, ".red");
    if (text_is(instruction->stem, "call"))
        return lexeme_is_mark(instruction->operands[0].first, '(');
    return !word_in(instruction->stem, "bra brx nanosleep pmevent stackrestore");
}

static void read_operand(PtxTranslator *translator, const OperandText *operand,
                         PtxOperands *reads) {
    bool is_list = false;
    for (const Lexeme *lexeme = operand->first; lexeme < operand->end; lexeme++)
        is_list |= lexeme_is_mark(lexeme, ',') || lexeme_is_mark(lexeme, '{') ||
                   lexeme_is_mark(lexeme, '(');
    if (is_list || operand->first->role == ROLE_LABEL) {
        add_registers(translator, operand, reads);
        return;
    }
    const PtxOperand value = ptx_operand(translator, operand->first, operand->end, 64);
    VECTOR_PUSH(translator->arena, reads, value);
}

static void note_callee(const PtxTranslator *translator, SsaStatement *statement) {
    const Lexeme *callee = line_last(translator->line, ROLE_SYMBOL);
    const Definition *definition =
        callee ? translator->body->assembly->symbols.items[callee->referent]->definition : NULL;
    statement->callee =
        definition ? handle_map_get(&translator->items, definition->id) : NO_FUNCTION;
    statement->calls = statement->callee != NO_FUNCTION;
}

static void translate_whole(PtxTranslator *translator, const PtxInstruction *instruction) {
    PtxOperands reads = {0}, targets = {0};
    GpuStatement gpu = {.facts = ptx_gpu_facts(translator), .address = UINT32_MAX};
    for (uint32_t i = 0; i < instruction->count; i++) {
        const OperandText *operand = &instruction->operands[i];
        if (lexeme_is_mark(operand->first, '[') && gpu.address == UINT32_MAX)
            gpu.address = reads.count;
        if (i == 0 && assigns_first_operand(instruction))
            add_registers(translator, operand, &targets);
        else
            read_operand(translator, operand, &reads);
    }
    if (text_is(instruction->stem, "cvta"))
        gpu.reading = READS_SAME_ADDRESS;
    /* A thread that skips it keeps what its registers held. */
    if (instruction->is_guarded) {
        gpu.reading = READS_NOTHING;
        VECTOR_PUSH(translator->arena, &reads, instruction->guard);
        for (uint32_t i = 0; i < targets.count; i++)
            VECTOR_PUSH(translator->arena, &reads, targets.items[i]);
    }
    PtxStep *step = ptx_add_step(translator, PLAIN_OPERATION(OPERATION_UNKNOWN));
    step->reads = reads;
    step->assigns = targets;
    step->flat.gpu = gpu;
    step->flat.uniformity = ptx_uniformity(translator);
    step->flat.statement.terminator = translator->line->flow != FLOW_NEXT;
    if (translator->line->traits & TRAIT_CALL)
        note_callee(translator, &step->flat.statement);
}

/* If it is a guarded jump to a label, tells the lattice where that leads. */
static void describe_branch(PtxTranslator *translator, const PtxInstruction *instruction) {
    const Body *body = translator->body;
    const Lexeme *label = line_last(translator->line, ROLE_LABEL);
    const BlockId next = translator->line->block + 1;
    if (translator->line->flow != FLOW_JUMP || !instruction->is_guarded || !label ||
        next >= body->block_count)
        return;
    PtxStep *step = &translator->steps.items[translator->steps.count - 1];
    const BlockId target = body->lines.items[body->labels.items[label->referent].line].block;
    if (target != NO_BLOCK && step->reads.count == 1)
        step->flat.operation =
            (Operation){.kind = OPERATION_BRANCH, .target = target, .otherwise = next};
}

void ptx_translate(PtxTranslator *translator) {
    const PtxInstruction instruction = parse(translator);
    if (translator->line->flow == FLOW_NEXT && translate_arithmetic(translator, &instruction))
        return;
    translate_whole(translator, &instruction);
    describe_branch(translator, &instruction);
}
