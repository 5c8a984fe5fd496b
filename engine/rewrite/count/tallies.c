/* tallies.c: calls of the functions that the library's table has. A constant amount is only noted
 * in the plan. Any other is added to a counter. */
#include "engine/rewrite/count/counting.h"

#include <inttypes.h>

#include "engine/cost/operations.h"

/* C libraries let their users choose an allocator, and so call these through pointers. */
static const struct {
    const char *name;
    LlvmTypeId result;
    uint32_t parameter_count;
    LlvmTypeId parameters[2];
} hooked_allocators[] = {
    {"malloc", LLVM_PTR, 1, {LLVM_I64}},
    {"calloc", LLVM_PTR, 2, {LLVM_I64, LLVM_I64}},
    {"realloc", LLVM_PTR, 2, {LLVM_PTR, LLVM_I64}},
    {"free", LLVM_VOID, 1, {LLVM_PTR}},
};

/* What a module defines for itself is no library's, unless it replaces an allocator. */
const LibraryFunction *tallies_find_row(Counting *counting, const LlvmGlobal *callee) {
    uint32_t *number = &counting->rows[callee - counting->splicer.module->globals];
    if (*number != TABLE_NONE)
        return library_function_at(*number);
    const bool is_own = callee->defined && callee->linkage != LLVM_LINKAGE_AVAILABLE_EXTERNALLY;
    const bool is_inline = callee->linkage == LLVM_LINKAGE_LINKONCE_ODR || llvm_is_local(callee);
    const LibraryFunction *row = is_inline ? NULL : library_function(callee->name);
    if (row && is_own && !(row->traits & LIBRARY_ALLOCATES))
        row = NULL;
    *number = library_function_number(row);
    return row;
}

/* The allocator that an indirect call may be of, by its type; or NULL. */
static const char *find_hooked_allocator(const FunctionCounting *function,
                                         const LlvmInstruction *call) {
    const Instrumenter *splicer = &function->counting->splicer;
    const LlvmOperand *operands = llvm_operands(function->body, call);
    if (splicer->typed || operands->type != LLVM_PTR ||
        llvm_constant(splicer->module, operands->value))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(hooked_allocators); i++) {
        bool fits = call->type == hooked_allocators[i].result &&
                    call->argument_count == hooked_allocators[i].parameter_count;
        for (uint32_t j = 0; fits && j < call->argument_count; j++)
            fits = operands[1 + j].type == hooked_allocators[i].parameters[j];
        if (fits)
            return hooked_allocators[i].name;
    }
    return NULL;
}

/* Operand 0 stands for the result here. */
static LlvmTypeId type_of(const FunctionCounting *function, const LlvmInstruction *call,
                          uint32_t operand) {
    if (operand == 0)
        return call->type;
    return operand <= call->argument_count ? llvm_operands(function->body, call)[operand].type
                                           : LLVM_VOID;
}

static bool is_size(const FunctionCounting *function, const LlvmInstruction *call,
                    uint32_t operand) {
    const LlvmTypeId type = type_of(function, call, operand);
    return type == LLVM_I64 || type == LLVM_I32;
}

/* A program may have a function of its own with such a name, and other parameters. */
static bool has_amount(const FunctionCounting *function, const LlvmInstruction *call,
                       const LibraryFunction *row) {
    const bool has_limit = !row->size || is_size(function, call, row->size);
    switch (row->amount) {
    case AMOUNT_NONE: return false;
    case AMOUNT_OPERAND: return has_limit && (!row->times || is_size(function, call, row->times));
    case AMOUNT_RESULT: return is_size(function, call, 0);
    case AMOUNT_STRING: return type_of(function, call, row->size) == LLVM_PTR;
    case AMOUNT_SEARCH:
        return has_limit && call->type == LLVM_PTR && type_of(function, call, 1) == LLVM_PTR;
    default:
        return has_limit && is_size(function, call, 0) && type_of(function, call, 1) == LLVM_PTR &&
               type_of(function, call, 2) == LLVM_PTR;
    }
}

static uint32_t add_counter(FunctionCounting *function, const char *amount) {
    const uint32_t counter = function->plan.counter_count++;
    counting_add_to(function, counter, amount);
    return counter;
}

static const char *keep_if(FunctionCounting *function, const char *condition, const char *amount) {
    return value_compute(function, "select i1 %s, i64 %s, i64 0", condition, amount);
}

static const char *keep_below(FunctionCounting *function, const char *amount, uint64_t limit) {
    return keep_if(function, value_compute(function, "icmp ult i64 %s, %" PRIu64, amount, limit),
                   amount);
}

/* condition is an i1 that says whether the call is of row at all, or NULL if it always is. */
static void tally_operands(FunctionCounting *function, const LlvmInstruction *call,
                           const LibraryFunction *row, const char *condition, Tally *tally) {
    const LlvmOperand *operands = llvm_operands(function->body, call);
    const LlvmConstant *constant =
        llvm_constant(function->counting->splicer.module, operands[row->size].value);
    if (constant && constant->kind == LLVM_CONSTANT_INTEGER && !row->times) {
        tally->amount = constant->bits < LARGEST_ALLOCATION ? constant->bits : 0;
        return;
    }
    const char *size = word_of_operand(function, call, row->size);
    if (row->times)
        size = value_compute(function, "mul i64 %s, %s", size,
                             word_of_operand(function, call, row->times));
    if (row->traits & LIBRARY_ALLOCATES)
        size = keep_below(function, size, LARGEST_ALLOCATION);
    tally->amount_counter =
        add_counter(function, condition ? keep_if(function, condition, size) : size);
}

static uint32_t import_symbol(Counting *counting, const char *name) {
    const uint32_t known = counting->imports.texts.count;
    const uint32_t number =
        interner_add(counting->splicer.arena, &counting->imports, text_of(name));
    if (number == known) {
        VECTOR_PUSH(counting->splicer.arena, &counting->import_symbols,
                    counting->plan.symbols.count);
        VECTOR_PUSH(counting->splicer.arena, &counting->plan.symbols,
                    (CountedSymbol){text_of(name), UINT32_MAX});
    }
    return counting->import_symbols.items[number];
}

void tallies_add_before(FunctionCounting *function, const LlvmInstruction *call, WorkOwner owner) {
    Counting *counting = function->counting;
    const LlvmModule *module = counting->splicer.module;
    const LlvmGlobal *callee = llvm_callee(module, function->body, call);
    const char *hooked = find_hooked_allocator(function, call);
    const LibraryFunction *row = callee ? tallies_find_row(counting, callee) : NULL;
    if (hooked)
        row = library_function(text_of(hooked));
    if (!row || counting->only_steps)
        return;
    const LibraryFunction *caller =
        tallies_find_row(counting, &module->globals[function->body->global]);
    Tally tally = {.statement = (StatementId)(call - function->body->instructions),
                   .block = call->block,
                   .owner = owner,
                   .callee =
                       callee ? counting_symbol(counting, callee) : import_symbol(counting, hooked),
                   .function = library_function_number(row),
                   .cycles = library_call_cycles(row, module, function->body, call),
                   .is_inlined = call_is_inlined(module, function->body, call),
                   .is_repeated = caller && row->traits & LIBRARY_ALLOCATES,
                   .call_counter = NO_COUNTER,
                   .amount_counter = NO_COUNTER,
                   .amount = inline_copy_size(module, function->body, call)};
    const char *condition = NULL;
    if (hooked) {
        condition = value_compute(function, "icmp eq ptr %s, @%s",
                                  value_of_operand(function, call, 0), hooked);
        tally.call_counter =
            add_counter(function, value_compute(function, "zext i1 %s to i64", condition));
    }
    if (row->amount == AMOUNT_OPERAND && has_amount(function, call, row))
        tally_operands(function, call, row, condition, &tally);
    VECTOR_PUSH(counting->splicer.arena, &function->plan.tallies, tally);
}

static const char *measure_in_memory(FunctionCounting *function, const LlvmInstruction *call,
                                     const LibraryFunction *row) {
    const char *first, *second = "0", *limit = "-1", *result = "0";
    if (row->amount == AMOUNT_STRING) {
        first =
            row->size ? word_of_operand(function, call, row->size) : word_of_result(function, call);
    } else {
        first = word_of_operand(function, call, 1);
        result = word_of_result(function, call);
        if (row->amount != AMOUNT_SEARCH)
            second = word_of_operand(function, call, 2);
        if (row->size)
            limit = word_of_operand(function, call, row->size);
    }
    return value_compute(function,
                         "call i64 @irlens_measure(i32 %u, i64 %s, i64 %s, i64 %s, i64 %s)",
                         row->amount, first, second, limit, result);
}

void tallies_add_after(FunctionCounting *function, const LlvmInstruction *call) {
    if (!function->plan.tallies.count)
        return;
    Tally *tally = &function->plan.tallies.items[function->plan.tallies.count - 1];
    const LibraryFunction *row = library_function_at(tally->function);
    if (&function->body->instructions[tally->statement] != call || tally->is_inlined)
        return;
    if (row->amount == AMOUNT_OPERAND || !has_amount(function, call, row))
        return;
    /* A failure is negative. */
    const char *amount = row->amount == AMOUNT_RESULT
                             ? keep_below(function, word_of_result(function, call), INT32_MAX)
                             : measure_in_memory(function, call, row);
    tally->amount_counter = add_counter(function, amount);
}

/* Only their addresses are used, so their types do not matter. */
void tallies_declare_imports(Counting *counting) {
    for (uint32_t i = 0; i < counting->imports.texts.count; i++) {
        const Text name = counting->imports.texts.items[i];
        if (!llvm_find_global(counting->splicer.module, name))
            buffer_format(counting->splicer.out, "declare extern_weak void @%.*s()\n",
                          TEXT_FORMAT(name));
    }
}
