/* listing.c: a SPIR-V function or variable as a listing. The types, constants and variables that
 * it uses follow it, shown with the option `metadata`. */
#include "engine/formats/spirv/module.h"

typedef struct {
    Arena *arena;
    const SpirvModule *module;
    uint32_t own; /* id */
    ListingBuilder *builder;
    HandleMap words;           /* by id */
    HandleVector dependencies; /* ids */
    HandleMap scopes;          /* by the id of a file's name */
    uint32_t place;
    BlockId block;
} Writer;

/* For an id that is defined outside the functions. */
static WordClass global_word_class(const SpirvModule *module, uint32_t id) {
    if (module->ids.items[id].kind != ID_STRUCTURAL)
        return WORD_SYMBOL;
    return text_starts_with(spirv_definition(module, id)->opcode, "OpType") ? WORD_TYPE
                                                                            : WORD_LITERAL;
}

static WordId new_id_word(Writer *writer, uint32_t number) {
    const SpirvId *id = &writer->module->ids.items[number];
    const Text spelling = writer->module->spellings.texts.items[number];
    if (id->kind == ID_UNDEFINED)
        return listing_word(writer->builder, WORD_OPAQUE, WEIGHT_CODE, spelling);
    if (id->kind == ID_LOCAL) {
        if (id->block == NO_BLOCK)
            return listing_local(writer->builder, WORD_VALUE, TEXT("%"), (Text){0}, spelling);
        return listing_local(writer->builder, WORD_LABEL, TEXT("%L"), (Text){0}, spelling);
    }
    const Text text = arena_format(writer->arena, "%%%.*s", TEXT_FORMAT(id->name.text));
    if (number == writer->own)
        return listing_own_name(writer->builder, text, spelling, id->name.raw);
    if (id->kind != ID_FUNCTION)
        VECTOR_PUSH(writer->arena, &writer->dependencies, number);
    const Word word = {.text = text,
                       .original = spelling,
                       .symbol = id->name.raw,
                       .word_class = global_word_class(writer->module, number)};
    return listing_word_with(writer->builder, &word, id->name.compared);
}

static void add_id(Writer *writer, uint32_t id, unsigned flags) {
    WordId word = handle_map_get(&writer->words, id);
    if (word == TABLE_NONE) {
        word = new_id_word(writer, id);
        handle_map_set(writer->arena, &writer->words, id, word);
    }
    listing_add_token(writer->builder, word, flags);
}

static void add_operand(Writer *writer, const Lexeme *operand, Weight weight) {
    if (operand->role == ROLE_VALUE)
        add_id(writer, operand->referent, TOKEN_SPACED);
    else
        lexeme_list_text(writer->builder, role_word_class(operand->role), weight, operand->text,
                         TOKEN_SPACED);
}

static void add_instruction(Writer *writer, const SpirvInstruction *instruction) {
    const bool has_result = instruction->result != SPIRV_NONE;
    if (has_result) {
        add_id(writer, instruction->result, TOKEN_DEFINES);
        lexeme_list_text(writer->builder, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("="), TOKEN_SPACED);
    }
    lexeme_list_text(writer->builder, WORD_OPCODE, WEIGHT_CODE, instruction->opcode,
                     has_result ? TOKEN_SPACED : 0);
    for (uint32_t i = 0; i < instruction->count; i++) {
        const bool aligns = text_is(spirv_operand_text(instruction, i), "Aligned") ||
                            (i && text_is(spirv_operand_text(instruction, i - 1), "Aligned"));
        add_operand(writer, &instruction->operands[i], aligns ? WEIGHT_FACT : WEIGHT_CODE);
    }
}

/* Whether a decoration only records what the optimizer has proved. */
static bool decoration_is_fact(const SpirvInstruction *decoration) {
    const Text name = spirv_operand_text(decoration, 1);
    if (text_is(name, "FuncParamAttr"))
        return word_in(spirv_operand_text(decoration, 2), "No*");
    return word_in(name, "Alignment MaxByteOffset NoSignedWrap NoUnsignedWrap");
}

/* A local value's decorations stand on its line, in brackets, so that they move with it. */
static void add_local_decorations(Writer *writer, uint32_t id) {
    const HandleVector *decorations = &writer->module->ids.items[id].decorations;
    for (uint32_t i = 0; i < decorations->count; i++) {
        const SpirvInstruction *decoration =
            &writer->module->instructions.items[decorations->items[i]];
        const Text name = spirv_operand_text(decoration, 1);
        const Weight weight = decoration_is_fact(decoration) ? WEIGHT_FACT : WEIGHT_CODE;
        lexeme_list_text(writer->builder, WORD_PUNCTUATION, weight, TEXT("["), TOKEN_SPACED);
        lexeme_list_text(writer->builder, WORD_KEYWORD, weight, name, 0);
        for (uint32_t index = 2; index < decoration->count; index++)
            add_operand(writer, &decoration->operands[index], weight);
        lexeme_list_text(writer->builder, WORD_PUNCTUATION, weight, TEXT("]"), 0);
    }
}

/* A string that repeats the id's name is not compared, nor is an entry point's list of the
 * variables it may use, which can hold all of the module's. */
static void add_decorations(Writer *writer, uint32_t number, LineKind kind) {
    const SpirvId *id = &writer->module->ids.items[number];
    if (id->given_name.length) {
        listing_open_line(writer->builder, kind, SHOWN_METADATA, 0);
        lexeme_list_text(writer->builder, WORD_OPCODE, WEIGHT_NONE, TEXT("OpName"), 0);
        add_id(writer, number, TOKEN_SPACED | TOKEN_ASIDE);
        lexeme_list_text(writer->builder, WORD_STRING, WEIGHT_NONE,
                         arena_format(writer->arena, "\"%.*s\"", TEXT_FORMAT(id->given_name)),
                         TOKEN_SPACED);
    }
    for (uint32_t i = 0; i < id->decorations.count; i++) {
        const SpirvInstruction *decoration =
            &writer->module->instructions.items[id->decorations.items[i]];
        const bool is_entry = text_is(decoration->opcode, "OpEntryPoint");
        listing_open_line(writer->builder, kind, SHOWN_METADATA, 0);
        lexeme_list_text(writer->builder, WORD_OPCODE, WEIGHT_CODE, decoration->opcode, 0);
        const uint32_t count = is_entry ? LESSER(decoration->count, 3) : decoration->count;
        for (uint32_t index = 0; index < count; index++) {
            const Lexeme *operand = &decoration->operands[index];
            const bool repeats = operand->role == ROLE_STRING &&
                                 text_equal(without_quotes(operand->text), id->name.raw);
            add_operand(writer, operand, repeats ? WEIGHT_NONE : WEIGHT_CODE);
        }
    }
}

static uint32_t traits_of(const SpirvModule *module, const SpirvInstruction *instruction) {
    static const struct {
        const char *opcodes;
        uint32_t traits;
    } rows[] = {{"OpFunctionCall", TRAIT_CALL},
                {"OpLoad OpAtomicLoad OpImageRead OpImageFetch OpImageSample*", TRAIT_LOAD},
                {"OpStore OpAtomicStore OpImageWrite", TRAIT_STORE},
                {"OpAtomic* OpCopyMemory*", TRAIT_LOAD | TRAIT_STORE},
                {"OpBranch* OpSwitch", TRAIT_BRANCH},
                {"OpReturn*", TRAIT_RETURN},
                {"OpPhi", TRAIT_PHI},
                {"OpControlBarrier", TRAIT_BARRIER}};
    const SpirvInstruction *type = spirv_definition(module, spirv_operand_id(instruction, 0));
    const uint32_t vector = text_is(type->opcode, "OpTypeVector") ? TRAIT_VECTOR : 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (word_in(instruction->opcode, rows[i].opcodes))
            return rows[i].traits | vector;
    return vector;
}

static void note_line(Writer *writer, const SpirvInstruction *instruction) {
    const uint32_t file = spirv_operand_id(instruction, 0);
    int64_t line, column;
    writer->place = NO_PLACE;
    if (!parse_integer(spirv_operand_text(instruction, 1), &line) ||
        !parse_integer(spirv_operand_text(instruction, 2), &column))
        return;
    uint32_t scope = handle_map_get(&writer->scopes, file);
    if (scope == TABLE_NONE) {
        const Text name = spirv_operand_text(spirv_definition(writer->module, file), 0);
        const Text function = writer->module->ids.items[writer->own].name.raw;
        scope = listing_add_scope(
            writer->builder,
            (Scope){.name = function, .file = without_quotes(name), .line = (uint32_t)line});
        handle_map_set(writer->arena, &writer->scopes, file, scope);
    }
    writer->place = listing_add_place(writer->builder, (Place){.scope = scope,
                                                               .line = (uint32_t)line,
                                                               .column = (uint32_t)column,
                                                               .inlined_at = NO_PLACE});
}

static void add_statement(Writer *writer, const SpirvInstruction *instruction) {
    const uint32_t traits = traits_of(writer->module, instruction);
    listing_open_statement(writer->builder, 2, instruction->raw_line, writer->place, traits);
    if (!(traits & TRAIT_BRANCH))
        return;
    for (uint32_t i = 0; i < instruction->count; i++) {
        const BlockId target = spirv_operand_block(writer->module, writer->own, instruction, i);
        if (target != NO_BLOCK)
            listing_add_edge(writer->builder, writer->block, target);
    }
}

static void add_function_line(Writer *writer, const SpirvInstruction *instruction) {
    if (word_in(instruction->opcode, "OpLine OpNoLine"))
        note_line(writer, instruction);
    if (instruction->debug)
        return;
    const uint32_t result = instruction->result;
    if (spirv_is_statement(instruction)) {
        add_statement(writer, instruction);
    } else if (text_is(instruction->opcode, "OpLabel") && result != SPIRV_NONE) {
        writer->block = listing_open_block(
            writer->builder, text_from(writer->module->spellings.texts.items[result], 1));
        listing_open_line(writer->builder, LINE_LABEL, SHOWN_ALWAYS, 0);
    } else {
        if (text_is(instruction->opcode, "OpFunctionEnd"))
            listing_end_blocks(writer->builder);
        listing_open_line(writer->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    }
    add_instruction(writer, instruction);
    if (result != SPIRV_NONE && result != writer->own)
        add_local_decorations(writer, result);
}

static void add_item(Writer *writer) {
    const SpirvModule *module = writer->module;
    const SpirvId *own = &module->ids.items[writer->own];
    add_decorations(writer, writer->own, LINE_HEADER);
    if (own->kind == ID_VARIABLE) {
        listing_open_line(writer->builder, LINE_HEADER, SHOWN_METADATA, 0);
        add_instruction(writer, spirv_definition(module, writer->own));
    }
    for (uint32_t i = own->definition; i < own->end; i++)
        add_function_line(writer, &module->instructions.items[i]);
    if (!own->kernel)
        return;
    /* A kernel depends on its workgroup's size even if no instruction names it. */
    for (uint32_t i = 0; i < module->built_in_constants.count; i++) {
        const uint32_t constant = module->built_in_constants.items[i];
        if (handle_map_get(&writer->words, constant) == TABLE_NONE)
            handle_map_set(writer->arena, &writer->words, constant, new_id_word(writer, constant));
    }
}

static int compare_instructions(const void *left_item, const void *right_item) {
    const SpirvInstruction *left = *(const SpirvInstruction *const *)left_item;
    const SpirvInstruction *right = *(const SpirvInstruction *const *)right_item;
    const int order = text_compare(left->opcode, right->opcode);
    if (order)
        return order;
    if (left->count != right->count)
        return field_order(left->count, right->count);
    if (left->count != 1) /* these keep the file's order */
        return (left > right) - (left < right);
    return text_compare(left->operands->text, right->operands->text);
}

/* The preamble is sorted, since compilers write capabilities as functions come to need them. */
static void add_preamble(Writer *writer) {
    const HandleVector *preamble = &writer->module->preamble;
    const SpirvInstruction **sorted =
        ARENA_ARRAY(writer->arena, const SpirvInstruction *, preamble->count);
    for (uint32_t i = 0; i < preamble->count; i++)
        sorted[i] = &writer->module->instructions.items[preamble->items[i]];
    array_sort(sorted, preamble->count, sizeof *sorted, compare_instructions);
    for (uint32_t i = 0; i < preamble->count; i++) {
        listing_open_line(writer->builder, LINE_HEADER, SHOWN_METADATA, 0);
        add_instruction(writer, sorted[i]);
    }
}

/* The bytes of a scalar, or of arrays and vectors of one; 0 for a type with a layout of its own. */
static uint64_t type_bytes(const SpirvModule *module, uint32_t id) {
    enum { DEEPEST = 16 };
    uint64_t elements = 1;
    for (int depth = 0; depth < DEEPEST; depth++) {
        const SpirvInstruction *type = spirv_definition(module, id);
        const SpirvInstruction *length = spirv_definition(module, spirv_operand_id(type, 1));
        int64_t number;
        if (word_in(type->opcode, "OpTypeInt OpTypeFloat")) {
            if (!parse_integer(spirv_operand_text(type, 0), &number))
                return 0;
            return elements * (uint64_t)number / 8;
        }
        if (!word_in(type->opcode, "OpTypeArray OpTypeVector"))
            return 0;
        /* An array's length is a constant, and a vector's is a literal. */
        const bool is_literal = !length->count;
        if (!parse_integer(spirv_operand_text(is_literal ? type : length, 1), &number) ||
            number == 0)
            return 0;
        if (is_literal && number == 3) /* three lanes take the room of four */
            number = 4;
        elements *= (uint64_t)number;
        id = spirv_operand_id(type, 0);
    }
    return 0;
}

static void measure(const Writer *writer, const Listing *listing, Metrics *metrics) {
    listing_measure(listing, metrics);
    metrics_set(metrics, METRIC_BARRIERS, listing_count_trait(listing, TRAIT_BARRIER));
    uint64_t shared = 0;
    for (uint32_t i = 0; i < writer->dependencies.count; i++) {
        const SpirvInstruction *variable =
            spirv_definition(writer->module, writer->dependencies.items[i]);
        if (!text_is(variable->opcode, "OpVariable") ||
            !text_is(spirv_operand_text(variable, 1), "Workgroup"))
            continue;
        const SpirvInstruction *pointer =
            spirv_definition(writer->module, spirv_operand_id(variable, 0));
        const uint64_t bytes = type_bytes(writer->module, spirv_operand_id(pointer, 1));
        if (!bytes)
            return;
        shared += bytes;
    }
    metrics_set(metrics, METRIC_SHARED_BYTES, (int64_t)shared);
}

bool spirv_list_id(Arena *arena, const SpirvModule *module, uint32_t id, Listing *listing,
                   Metrics *metrics, Error *error) {
    const uint32_t raw_line = id == SPIRV_NONE ? 1 : spirv_definition(module, id)->raw_line;
    Writer writer = {.arena = arena,
                     .module = module,
                     .own = id,
                     .builder = listing_begin(arena, raw_line, 0),
                     .place = NO_PLACE};
    if (id == SPIRV_NONE)
        add_preamble(&writer);
    else
        add_item(&writer);
    /* A dependency may name others, which then join the list. */
    for (uint32_t i = 0; i < writer.dependencies.count; i++) {
        const uint32_t dependency = writer.dependencies.items[i];
        listing_open_line(writer.builder, LINE_DEPENDENCY, SHOWN_METADATA, 0);
        add_instruction(&writer, spirv_definition(module, dependency));
        add_decorations(&writer, dependency, LINE_DEPENDENCY);
    }
    if (!listing_finish(writer.builder, listing, error))
        return false;
    if (!metrics)
        return true;
    *metrics = (Metrics){0};
    if (listing->block_count)
        measure(&writer, listing, metrics);
    return true;
}
