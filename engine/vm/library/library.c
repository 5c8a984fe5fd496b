/* library.c: finds the row for a symbol, and passes the machine's calls on to its implementation.
 */
#include "engine/vm/library/library.h"

static const LibraryRow *const c_tables[] = {allocation_rows,  string_rows,  ctype_rows,
                                             number_rows,      math_rows,    printf_rows,
                                             scanf_rows,       stdio_rows,   sort_rows,
                                             descriptor_rows,  process_rows, thread_rows,
                                             time_rows,        random_rows,  option_rows,
                                             complex_rows,     wide_rows,    float_environment_rows,
                                             environment_rows, path_rows,    regex_rows};

/* What one symbol of one program was resolved to. */
typedef struct {
    HostSymbol symbol;
    LibraryRow row;
    CxxSignature signature;
    bool computes_with_floats;
} Binding;

static bool row_has_name(const LibraryRow *row, Text name) {
    const char *start = row->names;
    for (;;) {
        const char *end = strchrnul(start, '|');
        if (text_equal((Text){start, end - start}, name))
            return true;
        if (!*end)
            return false;
        start = end + 1;
    }
}

const LibraryRow *rows_find(const LibraryRow *rows, Text name) {
    for (const LibraryRow *row = rows; row->names; row++)
        if (row_has_name(row, name))
            return row;
    return NULL;
}

/* Those that round, and that call nothing of the guest's. */
static bool computes_with_floats(const LibraryRow *row) {
    static const LibraryRow *const tables[] = {math_rows, complex_rows, number_rows, printf_rows,
                                               scanf_rows};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const LibraryRow *other = tables[i]; other->names; other++)
            if (other == row)
                return true;
    return false;
}

static const LibraryRow *find_exactly(Text name) {
    for (size_t i = 0; i < COUNT_OF(c_tables); i++) {
        const LibraryRow *row = rows_find(c_tables[i], name);
        if (row)
            return row;
    }
    return NULL;
}

/* glibc's headers rename many functions without changing their arguments. */
static const LibraryRow *find_c(Text name) {
    static const char *const suffixes[] = {"64", "_unlocked"};
    if (!text_skip(&name, "__isoc99_"))
        text_skip(&name, "__isoc23_");
    const LibraryRow *row = find_exactly(name);
    for (size_t i = 0; !row && i < COUNT_OF(suffixes); i++)
        if (text_ends_with(name, suffixes[i]))
            row = find_exactly(text_slice(name, 0, name.length - strlen(suffixes[i])));
    return row;
}

static Call call_of(Vm *vm, const HostSymbol *symbol, const uint64_t *words, HostCall *host) {
    const Binding *binding = symbol->data;
    return (Call){.vm = vm,
                  .library = host_library(vm),
                  .words = words,
                  .host = host,
                  .row = &binding->row,
                  .signature = &binding->signature,
                  .symbol = symbol->name};
}

static void call_function(HostCall *host) {
    Call call = call_of(host->vm, host->symbol, host->words, host);
    host->result[0] = call.row->implementation(&call);
}

static void leave_environment(Vm **vm) { float_environment_leave(host_floats(*vm)); }

static void call_function_of_floats(HostCall *host) {
    if (!host_uses_float_environment(host->vm)) {
        call_function(host);
        return;
    }
    SCOPED(leave_environment) Vm *vm = host->vm;
    float_environment_enter(host_floats(vm));
    call_function(host);
}

static void fill_variable(Vm *vm, const HostSymbol *symbol, VmAddress address) {
    Call call = call_of(vm, symbol, &address, NULL);
    if (call.row->implementation)
        call.row->implementation(&call);
}

static bool resolve(Arena *arena, Text symbol, Binding *binding) {
    const LibraryRow *row = find_c(symbol);
    if (!row)
        row = rust_find(arena, symbol);
    if (!row)
        return cxx_find(arena, symbol, &binding->row, &binding->signature);
    binding->row = *row;
    binding->computes_with_floats = computes_with_floats(row);
    return true;
}

const HostSymbol *library_find(Arena *arena, Text symbol) {
    Binding found = {0};
    if (!resolve(arena, symbol, &found))
        return NULL;
    Binding *binding = ARENA_NEW(arena, Binding);
    *binding = found;
    binding->symbol = (HostSymbol){
        .name = arena_copy_text(arena, symbol).bytes, .data = binding, .size = found.row.size};
    if (found.row.size)
        binding->symbol.initialize = fill_variable;
    else
        binding->symbol.function =
            found.computes_with_floats ? call_function_of_floats : call_function;
    return &binding->symbol;
}

Library *library_create(Vm *vm) { return host_state(vm, sizeof(Library)); }

void library_run_exit_handlers(Vm *vm) {
    Library *library = host_library(vm);
    /* A handler may register more, so the count is read anew each time. */
    while (library->exit_handlers.count && !vm_stopped(vm)) {
        const ExitHandler handler = library->exit_handlers.items[--library->exit_handlers.count];
        GUEST_CALL(vm, handler.function, handler.argument);
    }
}

bool library_buffer_fits(Vm *vm, const Buffer *buffer, uint64_t more) {
    const uint64_t limit = host_options(vm)->limits.memory;
    if (more > limit || buffer->length > limit - more)
        return vm_stop(vm, OUTCOME_LIMIT, "a library call needs more than the memory limit");
    return true;
}

HostVariadic call_variadic(const Call *call, uint32_t first_word, bool is_list) {
    if (is_list)
        return host_va_list(call->vm, call->words[first_word]);
    return host_variadic(call->host, first_word);
}

long double call_long_double(const Call *call, uint32_t first_word) {
    const uint64_t *words = call->words + first_word;
    return float_to_host(host_long_double(call->vm), (FloatBits)words[1] << 64 | words[0]);
}

uint64_t return_long_double(Call *call, long double value) {
    const FloatBits bits = float_from_host(host_long_double(call->vm), value);
    return return_pair(call, (uint64_t)bits, (uint64_t)(bits >> 64));
}

uint64_t return_pair(Call *call, uint64_t first, uint64_t second) {
    call->host->result[1] = second;
    return first;
}

uint64_t return_variant(Call *call) { return (uint64_t)call->row->variant; }
uint64_t fill_one(Call *call) { return memory_store(call->vm, call->words[0], 1, 1); }
uint64_t return_first_argument(Call *call) { return call->words[0]; }
uint64_t fail_with_variant(Call *call) { return guest_fail(call->vm, call->row->variant); }
