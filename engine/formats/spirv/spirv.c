/* spirv.c: reads SPIR-V assembly, as spirv-dis prints it, with friendly or raw ids. */
#include "engine/formats/spirv/module.h"

typedef struct {
    Arena *arena;
    Unit *unit;
    SpirvModule *module;
    Error *error;
    LexemeVector lexemes;
    uint32_t raw_line;
    uint32_t function; /* being read, or SPIRV_NONE */
    uint32_t block_count;
} Reader;

const SpirvInstruction *spirv_definition(const SpirvModule *module, uint32_t id) {
    static const SpirvInstruction none = {.result = SPIRV_NONE};
    const bool defined = id != SPIRV_NONE && module->ids.items[id].kind != ID_UNDEFINED;
    return defined ? &module->instructions.items[module->ids.items[id].definition] : &none;
}

Text spirv_decoration(const SpirvModule *module, uint32_t id, const char *name) {
    const HandleVector *decorations = &module->ids.items[id].decorations;
    for (uint32_t i = 0; i < decorations->count; i++) {
        const SpirvInstruction *decoration = &module->instructions.items[decorations->items[i]];
        if (text_is(spirv_operand_text(decoration, 1), name))
            return spirv_operand_text(decoration, 2);
    }
    return (Text){0};
}

BlockId spirv_operand_block(const SpirvModule *module, uint32_t function,
                            const SpirvInstruction *instruction, uint32_t index) {
    const uint32_t id = spirv_operand_id(instruction, index);
    if (id == SPIRV_NONE || module->ids.items[id].function != function)
        return NO_BLOCK;
    return module->ids.items[id].block;
}

bool spirv_is_statement(const SpirvInstruction *instruction) {
    return !instruction->debug &&
           !word_in(instruction->opcode, "OpLabel OpFunction OpFunctionParameter OpFunctionEnd");
}

static bool fail(const Reader *reader, uint32_t raw_line, const char *message, Text subject) {
    return error_at(reader->error, unit_line(reader->unit, raw_line), "%.*s%s",
                    TEXT_FORMAT(text_slice(subject, 0, 200)), message);
}

static uint32_t find_id(Reader *reader, Text spelling) {
    SpirvModule *module = reader->module;
    const uint32_t id = interner_add(reader->arena, &module->spellings, spelling);
    if (id == module->ids.count)
        VECTOR_PUSH(reader->arena, &module->ids,
                    (SpirvId){.item = SPIRV_NONE, .block = NO_BLOCK, .function = SPIRV_NONE});
    return id;
}

/* Takes one instruction, whose strings may span lines, and the comment after it. */
static Text take_instruction(Text *rest, Text *comment, uint32_t *line_count) {
    size_t end = 0;
    while (end < rest->length && rest->bytes[end] != '\n' && rest->bytes[end] != ';')
        end += rest->bytes[end] == '"' ? quoted_length(text_from(*rest, end)) : 1;
    const Text code = text_slice(*rest, 0, end);
    *line_count = 1;
    for (size_t i = 0; i < code.length; i++)
        *line_count += code.bytes[i] == '\n';
    *rest = text_from(*rest, end);
    *comment = TEXT("");
    text_split(rest, '\n', comment);
    return text_trim(code);
}

static Role operand_role(Text text) {
    switch (text.bytes[0]) {
    case '%': return ROLE_VALUE;
    case '"': return ROLE_STRING;
    case '-': return ROLE_NUMBER;
    default: return byte_is_digit(text.bytes[0]) ? ROLE_NUMBER : ROLE_KEYWORD;
    }
}

static void read_operands(Reader *reader, Text rest, SpirvInstruction *instruction) {
    reader->lexemes.count = 0;
    while (rest.length) {
        Lexeme operand = {.text = take_field(&rest)};
        if (!operand.text.length)
            continue;
        operand.role = operand_role(operand.text);
        if (operand.role == ROLE_VALUE)
            operand.referent = find_id(reader, operand.text);
        VECTOR_PUSH(reader->arena, &reader->lexemes, operand);
    }
    Lexeme *operands = ARENA_ARRAY(reader->arena, Lexeme, reader->lexemes.count);
    for (uint32_t i = 0; i < reader->lexemes.count; i++)
        operands[i] = reader->lexemes.items[i];
    instruction->operands = operands;
    instruction->count = reader->lexemes.count;
}

static bool is_debug(const SpirvModule *module, const SpirvInstruction *instruction) {
    if (!text_starts_with(instruction->opcode, "OpExtInst"))
        return word_in(instruction->opcode,
                       "OpLine OpNoLine OpString OpSource* OpName OpMemberName "
                       "OpModuleProcessed");
    const SpirvInstruction *set = instruction;
    if (!text_is(instruction->opcode, "OpExtInstImport"))
        set = spirv_definition(module, spirv_operand_id(instruction, 1));
    const Text name = spirv_operand_text(set, 0);
    return text_contains(name, "DebugInfo") || text_is(name, "\"SPIRV.debug\"");
}

static bool define(Reader *reader, const SpirvInstruction *instruction, uint32_t index) {
    SpirvId *id = &reader->module->ids.items[instruction->result];
    if (id->kind != ID_UNDEFINED)
        return fail(reader, reader->raw_line, " is defined twice",
                    reader->module->spellings.texts.items[instruction->result]);
    id->definition = index;
    id->function = reader->function;
    if (text_is(instruction->opcode, "OpFunction")) {
        if (reader->function != SPIRV_NONE)
            return fail(reader, reader->raw_line, "expected OpFunctionEnd before this", TEXT(""));
        id->kind = ID_FUNCTION;
        reader->function = instruction->result;
        reader->block_count = 0;
    } else if (reader->function != SPIRV_NONE) {
        id->kind = ID_LOCAL;
        if (text_is(instruction->opcode, "OpLabel"))
            id->block = reader->block_count++;
    } else {
        id->kind = word_in(instruction->opcode, "OpVariable OpUntypedVariableKHR") ? ID_VARIABLE
                                                                                   : ID_STRUCTURAL;
    }
    return true;
}

/* Keeps an instruction that is about no id, unless it depends on debug info or on the order of
 * the types. */
static void add_to_preamble(Reader *reader, const SpirvInstruction *instruction, uint32_t index) {
    if (instruction->debug || text_is(instruction->opcode, "OpTypeForwardPointer"))
        return;
    if (text_is(spirv_operand_text(instruction, 0), "\"SPV_KHR_non_semantic_info\""))
        return;
    VECTOR_PUSH(reader->arena, &reader->module->preamble, index);
    if (!word_in(instruction->opcode, "OpCapability OpExtension OpMemoryModel"))
        unit_count_opaque(reader->unit, reader->raw_line);
}

/* Files an instruction outside the functions under the id that it is about. */
static void annotate(Reader *reader, const SpirvInstruction *instruction, uint32_t index) {
    SpirvModule *module = reader->module;
    const bool is_entry = text_is(instruction->opcode, "OpEntryPoint");
    const uint32_t subject = spirv_operand_id(instruction, is_entry);
    SpirvId *id = subject == SPIRV_NONE ? NULL : &module->ids.items[subject];
    if (id && text_is(instruction->opcode, "OpName")) {
        if (!id->kernel) /* an entry point goes by the name in its OpEntryPoint */
            id->given_name = without_quotes(spirv_operand_text(instruction, 1));
    } else if (id && word_in(instruction->opcode,
                             "OpDecorate* OpMemberDecorate* OpExecutionMode* OpEntryPoint")) {
        VECTOR_PUSH(reader->arena, &id->decorations, index);
        id->exported |=
            is_entry || text_is(spirv_operand_text(instruction, 1), "LinkageAttributes");
        id->kernel |= is_entry;
        if (is_entry)
            id->given_name = without_quotes(spirv_operand_text(instruction, 2));
    } else {
        add_to_preamble(reader, instruction, index);
    }
}

static bool read_instruction(Reader *reader, Text rest) {
    SpirvModule *module = reader->module;
    SpirvInstruction instruction = {
        .opcode = take_field(&rest), .result = SPIRV_NONE, .raw_line = reader->raw_line};
    if (text_starts_with(instruction.opcode, "%") && text_skip(&rest, "=")) {
        instruction.result = find_id(reader, instruction.opcode);
        instruction.opcode = take_field(&rest);
    }
    if (!word_in(instruction.opcode, "Op* !*")) {
        if (!module->instructions.count &&
            !unit_expect_text(reader->unit, "SPIR-V assembly", reader->error))
            return false;
        return fail(reader, reader->raw_line, "expected an instruction, such as OpLoad", TEXT(""));
    }
    read_operands(reader, rest, &instruction);
    instruction.debug = is_debug(module, &instruction);
    const uint32_t index = module->instructions.count;
    VECTOR_PUSH(reader->arena, &module->instructions, instruction);
    if (instruction.result != SPIRV_NONE && !define(reader, &instruction, index))
        return false;
    if (reader->function == SPIRV_NONE) {
        if (instruction.result == SPIRV_NONE)
            annotate(reader, &instruction, index);
    } else if (text_is(instruction.opcode, "OpFunctionEnd")) {
        module->ids.items[reader->function].end = index + 1;
        module->ids.items[reader->function].block = reader->block_count ? 0 : NO_BLOCK;
        reader->function = SPIRV_NONE;
    } else if (!reader->block_count && spirv_is_statement(&instruction)) {
        return fail(reader, reader->raw_line, "expected OpLabel before this", TEXT(""));
    }
    return true;
}

/* A file that is cut short ends within a function, or leaves an entry point undefined. */
static bool check_ending(const Reader *reader) {
    const SpirvModule *module = reader->module;
    if (reader->function != SPIRV_NONE)
        return fail(reader, spirv_definition(module, reader->function)->raw_line,
                    "the file ends within the function that starts here", TEXT(""));
    for (uint32_t id = 0; id < module->ids.count; id++) {
        const SpirvId *found = &module->ids.items[id];
        if (found->kernel && found->kind != ID_FUNCTION)
            return fail(reader, module->instructions.items[found->decorations.items[0]].raw_line,
                        " is an entry point, but no function", module->spellings.texts.items[id]);
    }
    return true;
}

static bool read_spirv(Arena *arena, Unit *unit, Error *error) {
    Reader reader = {.arena = arena,
                     .unit = unit,
                     .module = ARENA_NEW(arena, SpirvModule),
                     .error = error,
                     .raw_line = 1,
                     .function = SPIRV_NONE};
    unit->state = reader.module;
    unit->target = TEXT("spirv");
    for (Text rest = unit->source.text, comment; rest.length;) {
        uint32_t line_count;
        const Text code = take_instruction(&rest, &comment, &line_count);
        if (code.length && !read_instruction(&reader, code))
            return false;
        if (text_skip(&comment, "; Generator: "))
            unit->compiler = comment;
        reader.raw_line += line_count;
    }
    if (!check_ending(&reader))
        return false;
    return spirv_name_ids(arena, reader.module, unit, error);
}

static int recognize(Text text) {
    text = text_slice(text, 0, 1 << 14);
    for (Text line; text_split(&text, '\n', &line);) {
        const Text first = take_field(&line);
        if (word_in(first, "OpCapability OpMemoryModel"))
            return RECOGNIZED_CERTAINLY;
        if (text_starts_with(first, "%") && text_starts_with(line, "= OpFunction "))
            return RECOGNIZED_CERTAINLY;
    }
    return RECOGNIZED_NO;
}

static bool list_item(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                      Error *error) {
    const SpirvModule *module = unit->state;
    return spirv_list_id(arena, module, module->items.items[item], listing, metrics, error);
}

const FormatReader spirv_reader = {
    .format = &spirv_format,
    .recognize = recognize,
    .read = read_spirv,
    .list = list_item,
    .analyses = &spirv_analyses,
};
