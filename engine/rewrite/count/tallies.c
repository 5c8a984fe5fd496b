/* tallies.c: what calls of the library allocate and handle. A constant size is only noted in the
 * plan. Any other is added to a counter. */
#include "engine/rewrite/count/counting.h"

#include <inttypes.h>

/* The operand that a size is. A call's first argument is its operand 1. */
enum { NO_SIZE = 0, SIZE_IS_RESULT = UINT8_MAX };

/* A larger allocation is taken to fail, as it does in a test of that. */
#define LARGEST_ALLOCATION (UINT64_C(1) << 40)

typedef struct {
    const char *name; /* a "*" at either end stands for any text */
    bool allocates;
    uint8_t size, times; /* the size is the product of these two, if there is a second */
} LibraryCall;

static const LibraryCall library_calls[] = {
    {"malloc", true, 1},
    {"calloc", true, 1, 2},
    {"realloc", true, 2},
    {"reallocarray", true, 2, 3},
    {"aligned_alloc", true, 2},
    {"memalign", true, 2},
    {"posix_memalign", true, 3},
    {"valloc", true, 1},
    {"strdup", true},
    {"strndup", true},
    {"_Znwm*", true, 1}, /* operator new */
    {"_Znam*", true, 1},
    {"*__rust_alloc", true, 1},
    {"*__rust_alloc_zeroed", true, 1},
    {"*__rust_realloc", true, 4},
    {"llvm.memcpy.*", false, 3},
    {"llvm.memmove.*", false, 3},
    {"llvm.memset.*", false, 3},
    {"memcpy", false, 3},
    {"mempcpy", false, 3},
    {"memmove", false, 3},
    {"memset", false, 3},
    {"__memcpy_chk", false, 3},
    {"__memmove_chk", false, 3},
    {"__memset_chk", false, 3},
    {"memcmp", false, 3},
    {"bcmp", false, 3},
    {"strncpy", false, 3},
    {"strlen", false, SIZE_IS_RESULT},
    {"strnlen", false, SIZE_IS_RESULT},
};

/* C libraries let their users choose an allocator, and so call these through pointers. */
static const struct {
    const char *name;
    uint32_t parameter_count;
    LlvmTypeId parameters[2];
} hooked_allocators[] = {
    {"malloc", 1, {LLVM_I64}},
    {"calloc", 2, {LLVM_I64, LLVM_I64}},
    {"realloc", 2, {LLVM_PTR, LLVM_I64}},
};

static bool name_fits(Text name, const char *pattern) {
    if (*pattern == '*')
        return text_ends_with(name, pattern + 1);
    const size_t length = strlen(pattern);
    if (pattern[length - 1] == '*')
        return text_equal(text_slice(name, 0, length - 1), (Text){pattern, length - 1});
    return text_is(name, pattern);
}

static const LibraryCall *find_library_call(Text name) {
    for (size_t i = 0; i < COUNT_OF(library_calls); i++)
        if (name_fits(name, library_calls[i].name))
            return &library_calls[i];
    return NULL;
}

/* The allocator that an indirect call may be of, by its type; or NULL. */
static const LibraryCall *find_hooked_allocator(const FunctionCounting *function,
                                                const LlvmInstruction *call) {
    const Instrumenter *splicer = &function->counting->splicer;
    const LlvmOperand *operands = llvm_operands(function->body, call);
    if (splicer->typed || call->type != LLVM_PTR || llvm_constant(splicer->module, operands->value))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(hooked_allocators); i++) {
        bool fits = call->argument_count == hooked_allocators[i].parameter_count;
        for (uint32_t j = 0; fits && j < call->argument_count; j++)
            fits = operands[1 + j].type == hooked_allocators[i].parameters[j];
        if (fits)
            return find_library_call(text_of(hooked_allocators[i].name));
    }
    return NULL;
}

/* A program may have a function of its own with such a name, and other parameters. */
static bool is_size(const FunctionCounting *function, const LlvmInstruction *call,
                    uint8_t operand) {
    if (operand == NO_SIZE)
        return true;
    if (operand == SIZE_IS_RESULT)
        return call->type == LLVM_I64;
    if (operand > call->argument_count)
        return false;
    const LlvmTypeId type = llvm_operands(function->body, call)[operand].type;
    return type == LLVM_I64 || type == LLVM_I32;
}

static const LibraryCall *identify(const FunctionCounting *function, const LlvmInstruction *call) {
    const LlvmModule *module = function->counting->splicer.module;
    const LlvmGlobal *callee = llvm_callee(module, function->body, call);
    const LibraryCall *row =
        callee ? find_library_call(callee->name) : find_hooked_allocator(function, call);
    if (!row || !is_size(function, call, row->size) || !is_size(function, call, row->times))
        return NULL;
    /* A program's own operator new calls malloc, and that is still one allocation. */
    const LibraryCall *caller = find_library_call(module->globals[function->body->global].name);
    return caller && caller->allocates == row->allocates ? NULL : row;
}

/* Adds an instruction, and returns the name of its result. */
__attribute__((format(printf, 2, 3))) static const char *compute(FunctionCounting *function,
                                                                 const char *format, ...) {
    Instrumenter *splicer = &function->counting->splicer;
    const Text name = arena_format(splicer->arena, "%%irlens.%u", splicer->name_count++);
    buffer_format(splicer->out, "%s = ", name.bytes);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(splicer->out, format, arguments);
    va_end(arguments);
    buffer_add_string(splicer->out, "\n  ");
    return name.bytes;
}

static const char *spell_operand(const FunctionCounting *function, const LlvmOperand *operand) {
    const Instrumenter *splicer = &function->counting->splicer;
    return arena_copy_text(splicer->arena, llvm_text(splicer->module, operand->span)).bytes;
}

static const char *widen(FunctionCounting *function, const LlvmOperand *operand) {
    const char *value = spell_operand(function, operand);
    return operand->type == LLVM_I64 ? value : compute(function, "zext i32 %s to i64", value);
}

static void tally_constant(FunctionCounting *function, Tally tally, uint64_t amount) {
    tally.counter = NO_COUNTER;
    tally.factor = amount;
    VECTOR_PUSH(function->counting->splicer.arena, &function->plan.tallies, tally);
}

static void tally_value(FunctionCounting *function, Tally tally, const char *amount) {
    tally.counter = function->plan.counter_count++;
    tally.factor = 1;
    VECTOR_PUSH(function->counting->splicer.arena, &function->plan.tallies, tally);
    counting_add_to(function, tally.counter, amount);
}

/* condition is an i1 that says whether the call is of row at all, or NULL if it always is. */
static void tally_size(FunctionCounting *function, const LlvmInstruction *call,
                       const LibraryCall *row, WorkOwner owner, const char *condition) {
    const Tally tally = {row->allocates ? TALLY_BYTES_ALLOCATED : TALLY_LIBRARY_BYTES, owner,
                         call->block};
    const LlvmOperand *operands = llvm_operands(function->body, call);
    const LlvmConstant *constant =
        llvm_constant(function->counting->splicer.module, operands[row->size].value);
    if (constant && constant->kind == LLVM_CONSTANT_INTEGER && !row->times && !condition) {
        if (constant->bits < LARGEST_ALLOCATION)
            tally_constant(function, tally, constant->bits);
        return;
    }
    const char *size = widen(function, &operands[row->size]);
    if (row->times)
        size = compute(function, "mul i64 %s, %s", size, widen(function, &operands[row->times]));
    if (row->allocates) {
        const char *fits = compute(function, "icmp ult i64 %s, %" PRIu64, size, LARGEST_ALLOCATION);
        size = compute(function, "select i1 %s, i64 %s, i64 0", fits, size);
    }
    if (condition)
        size = compute(function, "select i1 %s, i64 %s, i64 0", condition, size);
    tally_value(function, tally, size);
}

void tallies_add_before(FunctionCounting *function, const LlvmInstruction *call, WorkOwner owner) {
    const LibraryCall *row = identify(function, call);
    if (!row || row->size == SIZE_IS_RESULT)
        return;
    Counting *counting = function->counting;
    const Tally allocations = {TALLY_ALLOCATIONS, owner, call->block};
    const char *condition = NULL;
    if (!llvm_callee(counting->splicer.module, function->body, call)) {
        interner_add(counting->splicer.arena, &counting->imports, text_of(row->name));
        const char *callee = spell_operand(function, llvm_operands(function->body, call));
        condition = compute(function, "icmp eq ptr %s, @%s", callee, row->name);
        tally_value(function, allocations, compute(function, "zext i1 %s to i64", condition));
    } else if (row->allocates)
        tally_constant(function, allocations, 1);
    if (row->size != NO_SIZE)
        tally_size(function, call, row, owner, condition);
}

void tallies_add_after(FunctionCounting *function, const LlvmInstruction *call, WorkOwner owner) {
    const LibraryCall *row = identify(function, call);
    if (!row || row->size != SIZE_IS_RESULT)
        return;
    SCOPED(buffer_release) Buffer result = {0};
    llvm_spell_name('%', call->name, call->numbered, &result);
    tally_value(function, (Tally){TALLY_LIBRARY_BYTES, owner, call->block}, buffer_string(&result));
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
