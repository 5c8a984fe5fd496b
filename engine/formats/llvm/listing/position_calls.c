/* position_calls.c: the operands that only tell where a call stands in the source. Beyond what
 * reporters.h knows, the evidence for a line is debug info, or what the callee does with it. */
#include "engine/formats/common/position_arguments.h"
#include "engine/formats/llvm/listing/lister.h"

enum { STATEMENT_REACH = 64, DEEPEST_CHOICE = 8 };

typedef struct {
    const LlvmModule *module;
    const LlvmFunction *function;
    const LlvmInstruction *instruction;
    const LlvmGlobal *callee; /* or NULL */
    const LlvmOperand *arguments;
    CallStrings known;
    uint32_t files; /* the arguments that are paths of source files */
} Call;

static void read_call(const LlvmModule *module, const LlvmFunction *function,
                      const LlvmInstruction *instruction, Call *call) {
    const uint32_t count = instruction->argument_count;
    *call = (Call){module, function, instruction, llvm_callee(module, function, instruction),
                   llvm_operands(function, instruction) + 1};
    CallStrings *known = &call->known;
    known->callee = call->callee ? call->callee->name : TEXT("");
    known->count = count < MOST_REPORTED_ARGUMENTS ? count : MOST_REPORTED_ARGUMENTS;
    for (uint32_t i = 0; i < known->count; i++) {
        const uint32_t constant = llvm_value_index(call->arguments[i].value);
        if (llvm_value_kind(call->arguments[i].value) != LLVM_CONSTANT ||
            !(known->strings[i] = llvm_pointed_string(module, constant)).length)
            continue;
        if (is_function_name_constant(llvm_constant_global(module, constant)->name))
            known->own_functions |= 1u << i;
        if (is_source_path(known->strings[i]))
            call->files |= 1u << i;
        if (text_equal(known->strings[i], module->source_filename))
            known->own_files |= call->files & 1u << i;
    }
}

/* A macro's __LINE__ is that of its last line, and its debug position that of its first. No code
 * stands between the two. */
static bool ends_macro(const Call *call, const LlvmLocation *start, uint64_t line) {
    const LlvmInstruction *end = call->function->instructions + call->function->instruction_count;
    if (line - start->line >= LONGEST_MACRO_CALL)
        return false;
    for (const LlvmInstruction *next = call->instruction + 1;
         next < end && next - call->instruction < STATEMENT_REACH; next++) {
        LlvmLocation location;
        if (llvm_read_location(call->module, next->location, &location) &&
            location.inlined_at == start->inlined_at && location.line > start->line)
            return location.line > line;
    }
    return false;
}

/* The file and the line that agree with the call's debug position, if it has both. */
static PositionArguments agreeing_arguments(const Call *call, bool spans_lines) {
    LlvmLocation location;
    LlvmScope scope;
    if (!llvm_read_location(call->module, call->instruction->location, &location) ||
        !location.line || !llvm_read_scope(call->module, location.scope, &scope))
        return (PositionArguments){0};
    uint32_t file = 0, lines = 0;
    for (uint32_t i = 0; i < call->known.count; i++) {
        const LlvmConstant *number = llvm_constant(call->module, call->arguments[i].value);
        if (!file && same_file_name(call->known.strings[i], scope.file))
            file = 1u << i;
        else if (number && number->kind == LLVM_CONSTANT_INTEGER &&
                 (number->bits == location.line || (spans_lines && file << 1 == 1u << i &&
                                                    ends_macro(call, &location, number->bits))))
            lines |= 1u << i;
    }
    /* Another argument may be equal to the line by chance. */
    lines = lines & file << 1 ? file << 1 : lines & -lines;
    return file && lines ? (PositionArguments){lines, file} : (PositionArguments){0};
}

/* The parameter that a value is, also through its stack slot in unoptimized code; or LLVM_NONE. */
static uint32_t parameter_behind(const LlvmFunction *function, LlvmValue value) {
    if (llvm_value_kind(value) != LLVM_RESULT)
        return llvm_value_kind(value) == LLVM_ARGUMENT ? llvm_value_index(value) : LLVM_NONE;
    const LlvmInstruction *load = &function->instructions[llvm_value_index(value)];
    for (StatementId i = 0; load->opcode == LLVM_LOAD && i < STATEMENT_REACH &&
                            i < function->blocks[0].statement_count;
         i++) {
        const LlvmOperand *stored = llvm_operands(function, &function->instructions[i]);
        if (function->instructions[i].opcode == LLVM_STORE &&
            stored[1].value == llvm_operands(function, load)[0].value &&
            llvm_value_kind(stored[0].value) == LLVM_ARGUMENT)
            return llvm_value_index(stored[0].value);
    }
    return LLVM_NONE;
}

/* A call shows which parameter of its callee is a line, or which of its caller's. */
static void learn_from_call(const Call *call, uint32_t *line_parameters) {
    if (!call->callee)
        return;
    const uint64_t fixed = call->module->types[call->callee->type].count;
    if (call->files)
        line_parameters[call->callee - call->module->globals] |=
            agreeing_arguments(call, false).lines &
            (fixed < call->known.count ? (1u << fixed) - 1 : UINT32_MAX);
    const uint32_t lines =
        reporter_known_arguments(call->callee->name).lines | reporter_printed_lines(&call->known);
    for (uint32_t i = 0; i < call->known.count; i++) {
        const uint32_t parameter =
            lines >> i & 1 ? parameter_behind(call->function, call->arguments[i].value) : LLVM_NONE;
        if (parameter < MOST_REPORTED_ARGUMENTS)
            line_parameters[call->function->global] |= 1u << parameter;
    }
}

static uint32_t line_parameters_of(LlvmUnit *unit, const LlvmGlobal *callee) {
    const LlvmModule *module = unit->module;
    if (unit->line_parameters)
        return unit->line_parameters[callee - module->globals];
    if (!(unit->line_parameters = ARENA_ARRAY(unit->arena, uint32_t, module->global_count)))
        return 0;
    for (uint32_t index = 0; index < module->function_count; index++) {
        const LlvmFunction *function = &module->functions[index];
        for (StatementId i = 0; i < function->instruction_count; i++) {
            Call call;
            if (function->instructions[i].argument_count < 2)
                continue;
            read_call(module, function, &function->instructions[i], &call);
            learn_from_call(&call, unit->line_parameters);
        }
    }
    return unit->line_parameters[callee - module->globals];
}

static PositionArguments find_arguments(LlvmUnit *unit, const Call *call) {
    if (text_starts_with(call->known.callee, "llvm."))
        return (PositionArguments){0};
    PositionArguments found = reporter_known_arguments(call->known.callee);
    if (found.lines || !call->files)
        return found;
    found = agreeing_arguments(call, true);
    if (!found.lines)
        found = reporter_arguments(&call->known);
    if (!found.lines && call->callee) {
        found.lines = line_parameters_of(unit, call->callee);
        found.names = call->files & (found.lines >> 1 | found.lines << 1);
    }
    return found;
}

static bool start_marking(Lister *lister) {
    const LlvmFunction *function = lister->function;
    const LlvmInstruction *last = &function->instructions[function->instruction_count - 1];
    const uint32_t operand_count = last->first_operand + last->operand_count;
    if (lister->positional)
        return true;
    if (!(lister->use_counts = ARENA_ARRAY(lister->arena, uint32_t, function->instruction_count)))
        return false;
    for (uint32_t i = 0; i < operand_count; i++)
        if (llvm_value_kind(function->operands[i].value) == LLVM_RESULT)
            lister->use_counts[llvm_value_index(function->operands[i].value)]++;
    return (lister->positional = ARENA_ARRAY(lister->arena, bool, operand_count)) != NULL;
}

/* An optimizer merges such calls into one, with phis or selects to choose the position. */
static void mark_operand(Lister *lister, const LlvmOperand *operand, unsigned depth) {
    const LlvmFunction *function = lister->function;
    const StatementId statement = llvm_value_index(operand->value);
    lister->positional[operand - function->operands] = true;
    if (llvm_value_kind(operand->value) != LLVM_RESULT || lister->use_counts[statement] != 1 ||
        depth > DEEPEST_CHOICE)
        return;
    const LlvmInstruction *choice = &function->instructions[statement];
    if (choice->opcode != LLVM_PHI && choice->opcode != LLVM_SELECT)
        return;
    for (uint32_t i = choice->opcode == LLVM_SELECT; i < choice->operand_count; i++)
        mark_operand(lister, llvm_operands(function, choice) + i, depth + 1);
}

void list_find_positions(Lister *lister) {
    const LlvmModule *module = lister->module;
    const LlvmFunction *function = lister->function;
    for (StatementId statement = 0; statement < function->instruction_count; statement++) {
        Call call;
        if (!function->instructions[statement].argument_count)
            continue;
        read_call(module, function, &function->instructions[statement], &call);
        const PositionArguments found = find_arguments(lister->unit, &call);
        for (uint32_t i = 0; i < call.known.count; i++) {
            const bool is_line = found.lines >> i & 1 &&
                                 module->types[call.arguments[i].type].kind == LLVM_TYPE_INTEGER;
            const bool is_name = found.names >> i & 1 &&
                                 module->types[call.arguments[i].type].kind == LLVM_TYPE_POINTER;
            if ((is_line || is_name || call.known.own_files >> i & 1) && start_marking(lister))
                mark_operand(lister, &call.arguments[i], 0);
        }
    }
}
