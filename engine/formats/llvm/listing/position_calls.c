/* position_calls.c: the operands that only tell where a call stands in the source. Beyond the rules
 * of common/source_positions.h, the evidence for a line is debug info, or what the callee does with
 * that parameter. */
#include "engine/formats/common/source_positions.h"
#include "engine/formats/llvm/listing/lister.h"

enum {
    STATEMENT_REACH = 64, /* how many statements a search looks at */
    DEEPEST_CHOICE = 8,   /* of phis and selects that feed one another, and of inlined calls */
};

typedef struct {
    const LlvmModule *module;
    const LlvmFunction *function;
    const LlvmInstruction *instruction;
    const LlvmGlobal *callee; /* or NULL */
    const LlvmOperand *arguments;
    CallStrings known;
} Call;

static void read_call(const LlvmModule *module, const LlvmFunction *function,
                      const LlvmInstruction *instruction, Call *call) {
    *call = (Call){.module = module,
                   .function = function,
                   .instruction = instruction,
                   .callee = llvm_callee(module, function, instruction),
                   .arguments = llvm_operands(function, instruction) + 1};
    CallStrings *known = &call->known;
    known->callee = call->callee ? call->callee->name : TEXT("");
    known->count = LESSER(instruction->argument_count, POSITION_ARGUMENT_LIMIT);
    for (uint32_t i = 0; i < known->count; i++) {
        if (llvm_value_kind(call->arguments[i].value) != LLVM_CONSTANT)
            continue;
        const uint32_t constant = llvm_value_index(call->arguments[i].value);
        const Text string = llvm_pointed_string(module, constant);
        if (!string.length)
            continue;
        call_strings_set(known, i, string, llvm_constant_global(module, constant)->name);
        if (argument_set_has(known->files, i) && text_equal(string, module->source_filename))
            known->own_files |= 1u << i;
    }
}

/* Whether `line` may be the last of a macro's call: the next code stands on a later line still. */
static bool ends_macro(const Call *call, const LlvmLocation *start, uint64_t line) {
    if (!may_end_macro_call(start->line, line))
        return false;
    const LlvmInstruction *end = call->function->instructions + call->function->instruction_count;
    for (const LlvmInstruction *next = call->instruction + 1;
         next < end && next - call->instruction < STATEMENT_REACH; next++) {
        LlvmLocation location;
        if (!llvm_read_location(call->module, next->location, &location))
            continue;
        if (location.inlined_at == start->inlined_at && location.line > start->line)
            return location.line > line;
    }
    return false;
}

/* The file and the line that agree with a debug position, if the call has both. With
 * spans_lines, the argument after the file may also be the last line of a macro's call. */
static PositionArguments arguments_at(const Call *call, LlvmLocation location, bool spans_lines) {
    LlvmScope scope;
    if (!llvm_read_scope(call->module, location.scope, &scope))
        return (PositionArguments){0};
    uint32_t file = 0, lines = 0;
    for (uint32_t i = 0; i < call->known.count; i++) {
        if (!file && same_file_name(call->known.strings[i], scope.file)) {
            file = 1u << i;
            continue;
        }
        const LlvmConstant *number = llvm_constant(call->module, call->arguments[i].value);
        if (!number || number->kind != LLVM_CONSTANT_INTEGER)
            continue;
        const bool may_span = spans_lines && argument_set_has(file << 1, i);
        if (number->bits == location.line ||
            (may_span && ends_macro(call, &location, number->bits)))
            lines |= 1u << i;
    }
    if (!file || !lines)
        return (PositionArguments){0};
    /* Another argument may equal the line by chance: take the one after the file, or the first. */
    if (lines & file << 1)
        return (PositionArguments){.lines = file << 1, .names = file};
    return (PositionArguments){.lines = lines & -lines, .names = file};
}

/* A wrapper that was inlined passes on the position of its own call. */
static PositionArguments agreeing_arguments(const Call *call, bool spans_lines) {
    PositionArguments found = {0};
    LlvmLocation location = {.inlined_at = call->instruction->location};
    for (unsigned depth = 0; depth < DEEPEST_CHOICE && !found.lines; depth++) {
        if (!llvm_read_location(call->module, location.inlined_at, &location) || !location.line)
            break;
        found = arguments_at(call, location, spans_lines);
    }
    return found;
}

/* The parameter that a value is, also through its stack slot in unoptimized code; or LLVM_NONE. */
static uint32_t parameter_behind(const LlvmFunction *function, LlvmValue value) {
    if (llvm_value_kind(value) == LLVM_ARGUMENT)
        return llvm_value_index(value);
    if (llvm_value_kind(value) != LLVM_RESULT)
        return LLVM_NONE;
    const LlvmInstruction *load = &function->instructions[llvm_value_index(value)];
    if (load->opcode != LLVM_LOAD)
        return LLVM_NONE;
    const uint32_t reach = LESSER(function->blocks[0].statement_count, STATEMENT_REACH);
    for (StatementId i = 0; i < reach; i++) {
        if (function->instructions[i].opcode != LLVM_STORE)
            continue;
        const LlvmOperand *stored = llvm_operands(function, &function->instructions[i]);
        const bool fills_slot = stored[1].value == llvm_operands(function, load)[0].value;
        if (fills_slot && llvm_value_kind(stored[0].value) == LLVM_ARGUMENT)
            return llvm_value_index(stored[0].value);
    }
    return LLVM_NONE;
}

/* A call shows which parameter of its callee is a line, or which of its caller's. */
static void learn_from_call(const Call *call, uint32_t *line_parameters) {
    if (!call->callee)
        return;
    if (call->known.files) {
        uint32_t agreeing = agreeing_arguments(call, false).lines;
        /* A variadic argument says nothing about other calls. */
        const uint64_t fixed = call->module->types[call->callee->type].count;
        if (fixed < call->known.count)
            agreeing &= (1u << fixed) - 1;
        line_parameters[call->callee - call->module->globals] |= agreeing;
    }
    const uint32_t lines = position_arguments_of_library(call->callee->name).lines |
                           position_lines_printed(&call->known);
    for (uint32_t i = 0; i < call->known.count; i++) {
        if (!argument_set_has(lines, i))
            continue;
        const uint32_t parameter = parameter_behind(call->function, call->arguments[i].value);
        if (parameter < POSITION_ARGUMENT_LIMIT)
            line_parameters[call->function->global] |= 1u << parameter;
    }
}

/* By global, the set of its parameters that are lines. */
static uint32_t *learn_line_parameters(Arena *arena, const LlvmModule *module) {
    uint32_t *line_parameters = ARENA_ARRAY(arena, uint32_t, module->global_count);
    for (uint32_t index = 0; index < module->function_count; index++) {
        const LlvmFunction *function = &module->functions[index];
        for (StatementId i = 0; i < function->instruction_count; i++) {
            if (function->instructions[i].argument_count < 2)
                continue;
            Call call;
            read_call(module, function, &function->instructions[i], &call);
            learn_from_call(&call, line_parameters);
        }
    }
    return line_parameters;
}

static uint32_t line_parameters_of(LlvmUnit *unit, const LlvmGlobal *callee) {
    if (!unit->line_parameters)
        unit->line_parameters = learn_line_parameters(unit->arena, unit->module);
    return unit->line_parameters[callee - unit->module->globals];
}

/* Tries each kind of evidence in turn, the surest first. */
static PositionArguments find_arguments(LlvmUnit *unit, const Call *call) {
    if (text_starts_with(call->known.callee, "llvm."))
        return (PositionArguments){0};
    PositionArguments found = position_arguments_of_library(call->known.callee);
    if (found.lines || !call->known.files)
        return found;
    found = agreeing_arguments(call, true);
    CallStrings known = call->known;
    LlvmLocation location;
    known.has_debug_line =
        llvm_read_location(call->module, call->instruction->location, &location) && location.line;
    if (!found.lines)
        found = position_arguments_of_call(&known);
    if (!found.lines && call->callee) {
        found.lines = line_parameters_of(unit, call->callee);
        found.names = call->known.files & (found.lines >> 1 | found.lines << 1);
    }
    return found;
}

/* Most functions hold no position, so these tables are made only when the first is found. */
static void start_marking(Lister *lister) {
    const LlvmFunction *function = lister->function;
    const LlvmInstruction *last = &function->instructions[function->instruction_count - 1];
    const uint32_t operand_count = last->first_operand + last->operand_count;
    lister->use_counts = ARENA_ARRAY(lister->arena, uint32_t, function->instruction_count);
    for (uint32_t i = 0; i < operand_count; i++)
        if (llvm_value_kind(function->operands[i].value) == LLVM_RESULT)
            lister->use_counts[llvm_value_index(function->operands[i].value)]++;
    lister->positional = ARENA_ARRAY(lister->arena, bool, operand_count);
}

/* An optimizer merges such calls into one, with phis or selects to choose the position. */
static void mark_operand(Lister *lister, const LlvmOperand *operand, unsigned depth) {
    const LlvmFunction *function = lister->function;
    lister->positional[operand - function->operands] = true;
    if (llvm_value_kind(operand->value) != LLVM_RESULT || depth > DEEPEST_CHOICE)
        return;
    const StatementId statement = llvm_value_index(operand->value);
    if (lister->use_counts[statement] != 1)
        return; /* another use may be real code */
    const LlvmInstruction *choice = &function->instructions[statement];
    if (choice->opcode != LLVM_PHI && choice->opcode != LLVM_SELECT)
        return;
    const uint32_t first = choice->opcode == LLVM_SELECT ? 1 : 0; /* after the condition */
    for (uint32_t i = first; i < choice->operand_count; i++)
        mark_operand(lister, llvm_operands(function, choice) + i, depth + 1);
}

static bool is_position(const Call *call, PositionArguments found, uint32_t argument) {
    if (argument_set_has(call->known.own_files, argument))
        return true;
    const LlvmType *type = &call->module->types[call->arguments[argument].type];
    if (type->kind == LLVM_TYPE_INTEGER)
        return argument_set_has(found.lines, argument);
    return type->kind == LLVM_TYPE_POINTER && argument_set_has(found.names, argument);
}

void list_find_positions(Lister *lister) {
    const LlvmFunction *function = lister->function;
    for (StatementId statement = 0; statement < function->instruction_count; statement++) {
        if (!function->instructions[statement].argument_count)
            continue;
        Call call;
        read_call(lister->module, function, &function->instructions[statement], &call);
        const PositionArguments found = find_arguments(lister->unit, &call);
        for (uint32_t i = 0; i < call.known.count; i++) {
            if (!is_position(&call, found, i))
                continue;
            if (!lister->positional)
                start_marking(lister);
            mark_operand(lister, &call.arguments[i], 0);
        }
    }
}
