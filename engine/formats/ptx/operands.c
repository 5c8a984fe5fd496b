/* operands.c: PTX's registers, numbers, symbols and addresses, as the operands of steps. */
#include "engine/formats/ptx/translator.h"

static Fact fact_of_type(Text type) {
    int64_t bits;
    if (text_is(type, "pred"))
        return fact_any_integer(1);
    if (!word_in(type, "b# u# s# f#") || !number_after(text_from(type, 1), "", &bits) || bits > 64)
        return fact_other();
    return type.bytes[0] == 'f' ? fact_any_float((uint32_t)bits) : fact_any_integer((uint32_t)bits);
}

/* ".reg .b32 %r<20>;" or ".reg .pred p, q;" */
static void read_registers(PtxTranslator *translator, const BodyLine *line, uint32_t start) {
    Text type = TEXT("");
    for (uint32_t i = start + 1; i < line->count; i++) {
        Text word = line->lexemes[i].text;
        if (line->lexemes[i].role == ROLE_MARK || line->lexemes[i].role == ROLE_NUMBER)
            continue;
        if (text_skip(&word, ".")) {
            type = word_in(type, "v#") ? type : word;
            continue;
        }
        const uint32_t number = interner_add(translator->arena, &translator->declared, word);
        if (number == translator->declared_types.count)
            VECTOR_PUSH(translator->arena, &translator->declared_types, type);
        /* Inline assembly may use one name for several types. */
        if (!text_equal(translator->declared_types.items[number], type))
            translator->declared_types.items[number] = TEXT("");
    }
}

/* ".maxntid 256, 1, 1" */
static void read_extents(const BodyLine *line, uint32_t start, uint32_t extents[3]) {
    extents[1] = extents[2] = 1;
    uint64_t number;
    for (uint32_t i = 0, at = start + 1; i < 3 && at < line->count; i++, at += 2) {
        if (!text_to_unsigned(line->lexemes[at].text, &number))
            return;
        extents[i] = (uint16_t)number;
        if (at + 1 == line->count || !lexeme_is_mark(&line->lexemes[at + 1], ','))
            return;
    }
}

void ptx_read_declarations(PtxTranslator *translator) {
    BlockShape *shape = &translator->function->shape;
    uint32_t most[3] = {0};
    for (uint32_t index = 0; index < translator->body->own_count; index++) {
        const BodyLine *line = &translator->body->lines.items[index];
        for (uint32_t i = 0; i < line->count && !line_is_instruction(line); i++) {
            Text word = line->lexemes[i].text;
            if (text_is(word, ".reqntid"))
                read_extents(line, i, shape->threads);
            else if (text_is(word, ".maxntid"))
                read_extents(line, i, most);
            else if (text_is(word, ".reg"))
                read_registers(translator, line, i);
        }
    }
    shape->most_threads = most[0] * most[1] * most[2];
}

static uint32_t find_declaration(const PtxTranslator *translator, Text name) {
    const uint32_t found = interner_find(&translator->declared, name);
    return found != TABLE_NONE ? found
                               : interner_find(&translator->declared, without_final_digits(name));
}

bool ptx_is_register(const PtxTranslator *translator, Text name) {
    return find_declaration(translator, name) != TABLE_NONE;
}

static PtxOperand add_variable(PtxTranslator *translator, PtxVariable variable) {
    VECTOR_PUSH(translator->arena, &translator->variables, variable);
    return (PtxOperand){translator->variables.count - 1};
}

PtxOperand ptx_register(PtxTranslator *translator, Text name) {
    const uint32_t number = interner_add(translator->arena, &translator->registers, name);
    if (number == translator->register_variables.count) {
        const Text type = translator->declared_types.items[find_declaration(translator, name)];
        const PtxOperand made =
            add_variable(translator, (PtxVariable){name, type, fact_of_type(type)});
        VECTOR_PUSH(translator->arena, &translator->register_variables, made.index);
    }
    return (PtxOperand){translator->register_variables.items[number]};
}

PtxOperand ptx_temporary(PtxTranslator *translator, unsigned width) {
    const Text type = arena_format(translator->arena, "b%u", width);
    return add_variable(
        translator, (PtxVariable){TEXT(""), type, width ? fact_any_integer(width) : fact_other()});
}

static PtxOperand constant(PtxTranslator *translator, uint64_t key, FlatValue value) {
    FlatFunction *function = translator->function;
    uint32_t index = handle_map_get(&translator->constants, key);
    if (index == TABLE_NONE) {
        index = function->values.count;
        value.kind = VALUE_CONSTANT;
        VECTOR_PUSH(translator->arena, &function->values, value);
        handle_map_set(translator->arena, &translator->constants, key, index);
    }
    return (PtxOperand){index, true};
}

PtxOperand ptx_integer(PtxTranslator *translator, unsigned width, uint64_t bits) {
    const uint64_t key = hash_of((Text){(const char *)&bits, sizeof bits}, width);
    return constant(translator, key,
                    (FlatValue){.fact = width ? fact_integer(width, bits) : fact_other()});
}

unsigned ptx_operand_width(const PtxTranslator *translator, PtxOperand operand) {
    const Fact *fact = operand.is_constant ? &translator->function->values.items[operand.index].fact
                                           : &translator->variables.items[operand.index].fact;
    return fact->sort == FACT_INTEGER ? fact->integer.width : 0;
}

PtxStep *ptx_add_step(PtxTranslator *translator, Operation operation) {
    const PtxStep step = {.flat = {.operation = operation, .listed = translator->listed},
                          .block = translator->line->block};
    VECTOR_PUSH(translator->arena, &translator->steps, step);
    return &translator->steps.items[translator->steps.count - 1];
}

PtxOperand ptx_compute(PtxTranslator *translator, Operation operation, unsigned width,
                       const PtxOperand *operands, uint32_t count) {
    const PtxOperand result = ptx_temporary(translator, width);
    PtxStep *step = ptx_add_step(translator, operation);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(translator->arena, &step->reads, operands[i]);
    VECTOR_PUSH(translator->arena, &step->assigns, result);
    return result;
}

/* dimension is the "x" of "%tid.x". */
static PtxOperand read_special(PtxTranslator *translator, Text name, char dimension,
                               unsigned width) {
    static const struct {
        const char *names;
        GpuReading reading;
        Uniformity uniformity;
        uint32_t least, most; /* 0 and 0 for any */
    } rows[] = {
        {"%tid", READS_THREAD_X, UNIFORMITY_NEVER, 0, 1023},
        {"%laneid", READS_LANE, UNIFORMITY_NEVER, 0, 31},
        {"%ctaid", READS_BLOCK_INDEX, UNIFORMITY_ALWAYS, 0, INT32_MAX - 1},
        {"%ntid", READS_BLOCK_WIDTH, UNIFORMITY_ALWAYS, 1, 1024},
        {"%nctaid", READS_NOTHING, UNIFORMITY_ALWAYS, 1, INT32_MAX},
        {"%warpid %nwarpid %smid %nsmid %gridid %cluster* %ncluster* %envreg# %is_explicit* "
         "%dynamic_smem_size %total_smem_size %aggr_smem_size",
         READS_NOTHING, UNIFORMITY_ALWAYS},
        {"%*", READS_NOTHING, UNIFORMITY_NEVER}};
    size_t row = 0;
    while (row + 1 < COUNT_OF(rows) && !word_in(name, rows[row].names))
        row++;
    const PtxOperand result =
        ptx_compute(translator, PLAIN_OPERATION(OPERATION_UNKNOWN), width, NULL, 0);
    FlatStatement *step = &translator->steps.items[translator->steps.count - 1].flat;
    step->uniformity = rows[row].uniformity;
    step->gpu.reading = rows[row].reading;
    if (rows[row].reading == READS_THREAD_X)
        step->gpu.reading = dimension >= 'x' && dimension <= 'z'
                                ? READS_THREAD_X + (dimension - 'x')
                                : READS_NOTHING;
    if (rows[row].reading == READS_BLOCK_WIDTH && dimension != 'x')
        step->gpu.reading = READS_NOTHING;
    if (rows[row].most && width >= 32)
        translator->variables.items[result.index].fact =
            fact_integer_range(width, rows[row].least, rows[row].most);
    return result;
}

/* Each access names its space, and only shared variables need to be told apart. */
static PtxOperand symbol(PtxTranslator *translator, Text name, unsigned width) {
    const uint32_t number = interner_add(translator->arena, &translator->symbols, name);
    const FlatValue value = {.fact = width ? fact_any_integer(width) : fact_other(),
                             .pointer.variable = number + 1};
    return constant(translator, hash_of(name, 100 + width), value);
}

static PtxOperand simple_operand(PtxTranslator *translator, const Lexeme *first, const Lexeme *end,
                                 unsigned width) {
    const bool is_negative = lexeme_is_mark(first, '-') && first + 1 < end;
    first += is_negative;
    Text word = first->text;
    int64_t number;
    if (first->role == ROLE_NUMBER) {
        word.length -= text_ends_with(word, "U");
        /* A leading zero makes it octal, or the bits of a float. */
        const bool is_plain = word.length == 1 || word.bytes[0] != '0' || word.bytes[1] == 'x';
        if (is_plain && parse_integer(word, &number))
            return ptx_integer(translator, width,
                               is_negative ? -(uint64_t)number : (uint64_t)number);
        return constant(translator, hash_of(first->text, 200), (FlatValue){.fact = fact_other()});
    }
    if (text_is(word, "WARP_SZ"))
        return ptx_integer(translator, width, 32);
    if (ptx_is_register(translator, word))
        return ptx_register(translator, word);
    if (word.bytes[0] == '%')
        return read_special(translator, word,
                            first + 1 < end ? field_byte(first[1].text, 1) : (char)0, width);
    return symbol(translator, word, width);
}

PtxOperand ptx_operand(PtxTranslator *translator, const Lexeme *first, const Lexeme *end,
                       unsigned width) {
    if (first + 1 < end && lexeme_is_mark(first, '!'))
        return PTX_COMPUTE(translator, PLAIN_OPERATION(OPERATION_NOT), 1,
                           simple_operand(translator, first + 1, end, 1));
    if (first + 1 < end && lexeme_is_mark(first, '['))
        first++;
    const PtxOperand base = simple_operand(translator, first, end, width);
    if (first + 2 >= end || !lexeme_is_mark(first + 1, '+'))
        return base;
    width = ptx_operand_width(translator, base);
    const PtxOperand offset = simple_operand(translator, first + 2, end, width);
    return PTX_COMPUTE(translator, INTEGER_OPERATION(INTEGER_ADD), width, base, offset);
}
