/* library_fuzz.c: whatever a guest passes to its library, the host stays sound. The input is a list
 * of calls, each a row and its arguments, and also the contents of the guest's buffers. */
#include <stdlib.h>

#include "engine/vm/library/cxx/cxx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { CALL_LIMIT = 24, ARGUMENT_COUNT = 6, POOL_SIZE = 16, BUFFER_SIZE = 512 };

static const LibraryRow *const tables[] = {
    allocation_rows,      string_rows,        ctype_rows,    number_rows,        math_rows,
    printf_rows,          scanf_rows,         stdio_rows,    descriptor_rows,    process_rows,
    thread_rows,          time_rows,          sort_rows,     random_rows,        option_rows,
    rust_collection_rows, cxx_runtime_rows,   cxx_type_rows, cxx_exception_rows, cxx_error_rows,
    cxx_string_rows,      cxx_container_rows, cxx_ios_rows,  cxx_streambuf_rows, cxx_buffer_rows,
    cxx_ostream_rows,     cxx_istream_rows};

static uint8_t take(Text *rest) {
    const uint8_t byte = rest->length ? (uint8_t)rest->bytes[0] : 0;
    *rest = text_from(*rest, 1);
    return byte;
}

static const LibraryRow *take_function(Text *rest) {
    const LibraryRow *rows = tables[take(rest) % COUNT_OF(tables)];
    size_t count = 1;
    while (rows[count].names)
        count++;
    const LibraryRow *row = &rows[take(rest) % count];
    return row->size ? NULL : row;
}

static uint64_t take_argument(Text *rest, const uint64_t *pool) {
    const uint8_t choice = take(rest);
    return choice < 128   ? pool[choice % POOL_SIZE] + choice / 64 * 8
           : choice < 224 ? (uint64_t)(choice - 130)
                          : (UINT64_C(2) << (choice - 224) * 2) - 1;
}

/* A library function is called as the machine would, so that no row needs a mangled name. */
static void call_rows(Vm *vm, Text rest) {
    static const char *const shapes[] = {"",      "P",   "S", "R", "Pn", "nc",
                                         "nnSnn", "IIV", "c", "d", "lM"};
    static const char *const owners[] = {"stringstream", "fstream", "ostream", "logic_error"};
    uint64_t pool[POOL_SIZE] = {host_symbol_address(vm, "_ZSt4cout"),
                                host_symbol_address(vm, "_ZSt3cin"), cxx_type_info(vm, "iostream"),
                                load_word(vm, host_symbol_address(vm, "stdin"))};
    for (size_t i = 4; i < POOL_SIZE; i++) {
        const Text content = text_slice(rest, 16 * i, 16 * i + BUFFER_SIZE);
        pool[i] = memory_allocate(vm, OBJECT_HEAP, BUFFER_SIZE, 0);
        memory_write(vm, pool[i], content.bytes, content.length);
    }
    string_construct(vm, pool[4]);
    for (int i = 0; i < CALL_LIMIT && rest.length && !vm_stopped(vm); i++) {
        const LibraryRow *row = take_function(&rest);
        const uint8_t form = take(&rest);
        const bool is_error = row && strstr(row->names, "error::");
        const CxxSignature signature = {cxx_class(text_of(owners[is_error ? 3 : form / 64 % 3])),
                                        shapes[form % COUNT_OF(shapes)], '1'};
        uint64_t words[HOST_LEAST_WORDS] = {0};
        for (int j = 0; j < ARGUMENT_COUNT; j++)
            words[j] = take_argument(&rest, pool);
        HostCall host = {.vm = vm, .words = words, .word_count = ARGUMENT_COUNT};
        if (row)
            pool[POOL_SIZE - 1 - i % 4] = row->implementation(
                &(Call){vm, host_library(vm), words, &host, row, &signature, "fuzz"});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED(arena_release) Arena arena = {0};
    Error error;
    const Text content = {(const char *)data, size};
    const VmUnit unit = {llvm_load(&arena, "fuzz", TEXT("declare void @abort()\n"), &error)};
    if (!unit.module)
        abort();
    const VmOptions options = {.limits = {10000, 1 << 20, 100, 1 << 16}, .input = content};
    SCOPED(vm_release) Vm *vm = vm_create(vm_link(&arena, &unit, 1), &options);
    call_rows(vm, content);
    return 0;
}
