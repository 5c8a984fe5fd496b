/* list_noise.c: source positions that the code holds, and the addresses in Julia's code. Each
 * is recognized by where it stands, never by its size alone: a mistake here would hide a change. */
#include "engine/formats/llvm/lister.h"

/* A macro's __LINE__ is that of its last line, and its debug position that of its first. */
enum { LONGEST_MACRO_CALL = 16, DEEPEST_CHOICE = 8 };

/* One letter per argument: 'p' for a file, line or function's name, '-' for any other. */
static const char *position_arguments(Text callee) {
    static const struct {
        const char *name, *arguments;
    } reporters[] = {
        {"__assert_fail", "-ppp"}, {"__assert_perror_fail", "-ppp"},
        {"__assertfail", "-ppp"},  {"__assert", "-pp"},
        {"_assert", "-pp"},        {"_wassert", "-pp"},
        {"__assert_rtn", "ppp"},   {"__assert_func", "ppp"},
        {"__assert2", "ppp"},      {"_ZSt21__glibcxx_assert_failPKciS0_S0_", "ppp"},
    };
    for (size_t i = 0; text_starts_with(callee, "_") && i < COUNT_OF(reporters); i++)
        if (text_is(callee, reporters[i].name))
            return reporters[i].arguments;
    return NULL;
}

/* The string that a constant points to, without its final zero; else empty. */
static Text pointed_string(const LlvmModule *module, uint32_t constant) {
    const LlvmGlobal *global = llvm_constant_global(module, constant);
    if (!global || !llvm_is_dependency(global) ||
        module->constants[global->initializer].kind != LLVM_CONSTANT_BYTES)
        return TEXT("");
    const Text bytes = module->constants[global->initializer].text;
    return text_slice(bytes, 0, bytes.length - (bytes.length && !bytes.bytes[bytes.length - 1]));
}

/* Whether the operand is the name of the file that the call is written in. */
static bool names_file(const LlvmModule *module, const LlvmOperand *operand, Text file) {
    if (llvm_value_kind(operand->value) != LLVM_CONSTANT)
        return false;
    const Text path = pointed_string(module, llvm_value_index(operand->value));
    return path.length && text_equal(text_from(path, text_find_last(path, '/') + 1),
                                     text_from(file, text_find_last(file, '/') + 1));
}

static bool is_own_file(const LlvmModule *module, const LlvmOperand *operand) {
    if (llvm_value_kind(operand->value) != LLVM_CONSTANT)
        return false;
    const Text path = pointed_string(module, llvm_value_index(operand->value));
    return text_contains(path, ".") && text_equal(path, module->source_filename);
}

/* The module's own __FILE__ and, where no debug info can tell better, the int that follows it. */
static bool is_own_file_or_line(const Lister *lister, const LlvmInstruction *call,
                                uint32_t argument) {
    const LlvmOperand *operand = llvm_operands(lister->function, call) + argument;
    const LlvmConstant *line = llvm_constant(lister->module, operand->value);
    return is_own_file(lister->module, operand) ||
           (call->location == LLVM_NONE && argument > 1 && line && line->type == LLVM_I32 &&
            line->kind == LLVM_CONSTANT_INTEGER && is_own_file(lister->module, operand - 1));
}

/* A project's own log(__FILE__, __LINE__), which debug info gives away. */
static bool is_file_or_line(const Lister *lister, const LlvmInstruction *call, uint32_t argument) {
    const LlvmModule *module = lister->module;
    const LlvmOperand *operands = llvm_operands(lister->function, call);
    const LlvmConstant *own = llvm_constant(module, operands[argument].value);
    bool has_string = false, has_number = false;
    for (uint32_t i = 1; i <= call->argument_count && call->argument_count <= 32; i++) {
        const LlvmConstant *constant = llvm_constant(module, operands[i].value);
        has_number |= constant && constant->kind == LLVM_CONSTANT_INTEGER;
        has_string |=
            constant &&
            text_contains(pointed_string(module, llvm_value_index(operands[i].value)), ".");
    }
    LlvmLocation location;
    LlvmScope scope;
    if (!has_string || !has_number || !llvm_read_location(module, call->location, &location) ||
        !llvm_read_scope(module, location.scope, &scope))
        return false;
    uint32_t file = 0, line = 0;
    uint64_t nearest = LONGEST_MACRO_CALL;
    for (uint32_t i = 1; i <= call->argument_count; i++) {
        const LlvmConstant *constant = llvm_constant(module, operands[i].value);
        if (names_file(module, &operands[i], scope.file))
            file = i;
        else if (constant && constant->kind == LLVM_CONSTANT_INTEGER &&
                 constant->bits - location.line < nearest) {
            nearest = constant->bits - location.line;
            line = i;
        }
    }
    return own && file && line && (argument == file || argument == line);
}

Weight list_operand_weight(Lister *lister, const LlvmInstruction *instruction, uint32_t operand) {
    if (lister->positional && lister->positional[instruction - lister->function->instructions])
        return WEIGHT_POSITION;
    if (!operand || operand > instruction->argument_count)
        return WEIGHT_CODE;
    const LlvmGlobal *callee = llvm_callee(lister->module, lister->function, instruction);
    const char *arguments = callee ? position_arguments(callee->name) : NULL;
    const bool position = arguments ? operand <= strlen(arguments) && arguments[operand - 1] == 'p'
                                    : is_own_file_or_line(lister, instruction, operand) ||
                                          is_file_or_line(lister, instruction, operand);
    return position ? WEIGHT_POSITION : WEIGHT_CODE;
}

bool llvm_is_position(const LlvmModule *module, const LlvmGlobal *owner, uint32_t index) {
    const LlvmConstant *record = &module->constants[index];
    if (!owner || !llvm_is_dependency(owner) || record->element_count < 2 ||
        module->types[record->type].kind != LLVM_TYPE_STRUCT)
        return false;
    const Text file = pointed_string(module, record->elements[0]);
    const LlvmConstant *last = &module->constants[record->elements[record->element_count - 1]];
    if (!file.length)
        return false;
    /* Rust's Location: the file, then its length, a line and a column. */
    if (record->element_count == 2)
        return text_ends_with(file, ".rs") && last->kind == LLVM_CONSTANT_BYTES &&
               last->text.length == 8 + module->types[LLVM_PTR].size &&
               (uint8_t)last->text.bytes[0] == (uint8_t)file.length;
    /* The sanitizers' file, line and column, and std::source_location. */
    return last->type == LLVM_I32 &&
           (record->element_count == 3
                ? text_starts_with(llvm_constant_global(module, record->elements[0])->name, ".src")
                : record->element_count == 4 && text_starts_with(owner->name, ".constant"));
}

/* An optimizer merges assertions into one call, with phis or selects to choose the position. */
static void mark_choices(Lister *lister, const uint32_t *uses, LlvmValue value, unsigned depth) {
    const StatementId statement = llvm_value_index(value);
    if (llvm_value_kind(value) != LLVM_RESULT || uses[statement] != 1 || depth > DEEPEST_CHOICE)
        return;
    const LlvmInstruction *choice = &lister->function->instructions[statement];
    if (choice->opcode != LLVM_PHI && choice->opcode != LLVM_SELECT)
        return;
    lister->positional[statement] = true;
    for (uint32_t i = choice->opcode == LLVM_SELECT; i < choice->operand_count; i++)
        mark_choices(lister, uses, llvm_operands(lister->function, choice)[i].value, depth + 1);
}

static uint32_t *count_uses(Lister *lister) {
    const LlvmFunction *function = lister->function;
    const LlvmInstruction *last = &function->instructions[function->instruction_count - 1];
    uint32_t *uses = ARENA_ARRAY(lister->arena, uint32_t, function->instruction_count);
    lister->positional = ARENA_ARRAY(lister->arena, bool, function->instruction_count);
    for (uint32_t i = 0; uses && i < last->first_operand + last->operand_count; i++)
        if (llvm_value_kind(function->operands[i].value) == LLVM_RESULT)
            uses[llvm_value_index(function->operands[i].value)]++;
    return lister->positional ? uses : NULL;
}

bool llvm_is_address(uint64_t number) { return number >> 32 && !(number >> 48); }

static const LlvmInstruction *definition_of(const Lister *lister, LlvmValue value) {
    const LlvmInstruction *found = NULL;
    for (unsigned depth = 0; depth < DEEPEST_CHOICE && llvm_value_kind(value) == LLVM_RESULT;
         depth++) {
        found = &lister->function->instructions[llvm_value_index(value)];
        if (llvm_opcodes[found->opcode].shape != LLVM_SHAPE_CAST)
            break;
        value = llvm_operands(lister->function, found)[0].value;
    }
    return found;
}

/* Whether value is `opcode` with a last operand of one of two negative numbers. */
static bool ends_in(const Lister *lister, LlvmValue value, LlvmOpcode opcode, int one, int other) {
    const LlvmInstruction *found = definition_of(lister, value);
    if (!found || found->opcode != opcode)
        return false;
    const LlvmConstant *last = llvm_constant(
        lister->module, llvm_operands(lister->function, found)[found->operand_count - 1].value);
    return last && ((int64_t)last->bits == one || (int64_t)last->bits == other);
}

/* An object's type is an address in the word before it, whose low four bits are the collector's. */
static const LlvmOperand *find_type_tag(const Lister *lister, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(lister->function, instruction);
    const LlvmGlobal *callee = llvm_callee(lister->module, lister->function, instruction);
    if (callee && text_contains(callee->name, "gc_") && text_contains(callee->name, "alloc"))
        return &operands[instruction->argument_count];
    if (instruction->opcode == LLVM_STORE &&
        ends_in(lister, operands[1].value, LLVM_GETELEMENTPTR, -1, -8))
        return &operands[0];
    if (instruction->opcode == LLVM_ICMP && ends_in(lister, operands[0].value, LLVM_AND, -16, -16))
        return &operands[1];
    return NULL;
}

void list_find_noise(Lister *lister) {
    const LlvmFunction *function = lister->function;
    const uint32_t *uses = NULL;
    for (StatementId statement = 0; statement < function->instruction_count; statement++) {
        const LlvmInstruction *instruction = &function->instructions[statement];
        const LlvmOperand *tag = lister->unit->julia ? find_type_tag(lister, instruction) : NULL;
        const LlvmConstant *address = tag ? llvm_constant(lister->module, tag->value) : NULL;
        if (address && llvm_is_address(address->bits))
            handle_map_set(lister->arena, &lister->addresses, address->bits, ADDRESS_UNLISTED);
        const LlvmGlobal *callee = llvm_callee(lister->module, function, instruction);
        const char *arguments = callee ? position_arguments(callee->name) : NULL;
        for (uint32_t i = 0; arguments && arguments[i] && i < instruction->argument_count; i++)
            if (arguments[i] == 'p' && (uses || (uses = count_uses(lister))))
                mark_choices(lister, uses, llvm_operands(function, instruction)[i + 1].value, 0);
    }
}
