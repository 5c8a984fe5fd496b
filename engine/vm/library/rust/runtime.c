/* runtime.c: what a crate compiled on its own leaves to core, alloc and std: the allocator and
 * panics. A program built with fat LTO has all of that in its module, and its
 * panics arrive here only to unwind, after they have written their message. */
#include "engine/listing/names.h"
#include "engine/vm/library/library.h"

enum { PLACE_LIMIT = 512 };

static uint64_t rust_alloc(Call *call) {
    const uint64_t alignment = call->words[1];
    if (alignment & (alignment - 1))
        return vm_stop(call->vm, OUTCOME_TRAPPED, "an alignment that is no power of two");
    return memory_allocate(call->vm, OBJECT_HEAP, call->words[0], alignment);
}

static uint64_t rust_dealloc(Call *call) {
    return memory_free(call->vm, OBJECT_HEAP, call->words[0]);
}

static uint64_t rust_realloc(Call *call) {
    const uint64_t alignment = call->words[2];
    return memory_reallocate(call->vm, call->words[0], call->words[3], lowest_set_bit(alignment));
}

static void trap_panic(Vm *vm, Text place, Text message) {
    vm_stop(vm, OUTCOME_TRAPPED, "panicked%s%.*s: %.*s", place.length ? " at " : "",
            TEXT_FORMAT(place), TEXT_FORMAT(message));
}

/* Never traps, so that a bad pointer does not hide the panic. */
static Text text_at(Vm *vm, VmAddress address, uint64_t length) {
    return text_slice(memory_rest(vm, address), 0, least(length, PLACE_LIMIT));
}

/* A function that tracks its caller gets a Location last: a file's name, a line and a column. */
static Text place_of(Call *call) {
    Vm *vm = call->vm;
    const uint32_t count = call->host->word_count;
    const VmAddress location = count ? call->words[count - 1] : 0;
    if (memory_rest(vm, location).length != 24)
        return TEXT("");
    const Text file = text_at(vm, load_word(vm, location), load_word(vm, location + 8));
    if (!file.length)
        return file;
    return arena_format(host_arena(vm), "%.*s:%u:%u", TEXT_FORMAT(file),
                        (unsigned)memory_load(vm, location + 16, 4),
                        (unsigned)memory_load(vm, location + 20, 4));
}

/* The variant of a panic's row: what its arguments say about the message. */
enum { SAYS_NOTHING, SAYS_TEXT, SAYS_FORMAT, SAYS_BOUNDS };

static Text message_of(Call *call) {
    Vm *vm = call->vm;
    const uint64_t *words = call->words;
    if (call->row->variant == SAYS_TEXT)
        return text_at(vm, words[0], words[1]);
    /* Since Rust 1.93, a format without arguments is its text, and its length doubled plus one. */
    if (call->row->variant == SAYS_FORMAT && call->host->word_count == 3 && words[1] & 1)
        return text_at(vm, words[0], words[1] >> 1);
    if (call->row->variant == SAYS_BOUNDS)
        return arena_format(host_arena(vm),
                            "index out of bounds: the len is %llu but the index is %llu",
                            (unsigned long long)words[1], (unsigned long long)words[0]);
    return name_base(host_arena(vm), text_of(call->symbol));
}

/* Catching a panic takes parts of std that such a crate does not have. */
static uint64_t rust_panic(Call *call) {
    bool terminates;
    if (host_find_handler(call->vm, &terminates) >= 0 && !terminates)
        return vm_stop(call->vm, OUTCOME_UNSUPPORTED, "catching a panic without the whole program");
    trap_panic(call->vm, place_of(call), message_of(call));
    return 0;
}

/* Takes "thread 'main' panicked at src/main.rs:4:5:\nMESSAGE\nnote: run with..." off the end of
 * stderr, and gives it in one line; empty if it is not there. */
static Text take_last_panic(Arena *arena, Library *library) {
    static const char mark[] = " panicked at ";
    Text rest = {library->last_errors, library->last_error_length};
    library->last_error_length = 0;
    if (!text_contains(rest, mark))
        return TEXT("");
    while (text_contains(rest, mark))
        rest = text_from(rest, text_find(rest, mark) + strlen(mark));
    Text place = TEXT("");
    text_split(&rest, '\n', &place);
    if (text_ends_with(place, ":"))
        place.length--;
    const Text message = text_trim(text_slice(rest, 0, text_find(rest, "\nnote: ")));
    return arena_format(arena, "panicked at %.*s: %.*s", TEXT_FORMAT(place), TEXT_FORMAT(message));
}

bool rust_trap_if_panicking(Vm *vm) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text panic = take_last_panic(&scratch, host_library(vm));
    if (panic.length)
        vm_stop(vm, OUTCOME_TRAPPED, "%s", panic.bytes);
    return panic.length > 0;
}

/* The level of the frame that calls the program's own main; 0 if there is none. The handler of a
 * frame below it is the run time's, which only ends the program. */
static int64_t level_of_program(Vm *vm) {
    for (uint32_t level = 0; level < vm_depth(vm); level++) {
        StatementId statement;
        if (text_contains(vm_frame(vm, level, &statement)->name.symbol,
                          "__rust_begin_short_backtrace"))
            return level;
    }
    return 0;
}

static uint64_t rust_unwind(Call *call) {
    Vm *vm = call->vm;
    SCOPED(arena_release) Arena scratch = {0};
    const Text panic = take_last_panic(&scratch, call->library);
    bool terminates;
    const int64_t handler = host_find_handler(vm, &terminates);
    const bool is_caught = handler >= level_of_program(vm) && !terminates;
    const char *message = panic.length ? panic.bytes : "panicked";
    host_throw_foreign(vm, call->words[0], is_caught ? NULL : message, handler);
    return 0;
}

static const LibraryRow rust_rows[] = {
    {"__rust_alloc|__rust_alloc_zeroed", rust_alloc},
    {"__rust_dealloc", rust_dealloc},
    {"__rust_realloc", rust_realloc},
    {"__rust_no_alloc_shim_is_unstable_v2", return_variant},
    {"__rust_no_alloc_shim_is_unstable", .size = 1},
    {"_Unwind_RaiseException", rust_unwind},
    {"core::panicking::panic|core::panicking::panic_nounwind|core::option::expect_failed|"
     "core::result::unwrap_failed",
     rust_panic, SAYS_TEXT},
    {"core::panicking::panic_fmt", rust_panic, SAYS_FORMAT},
    {"core::panicking::panic_bounds_check", rust_panic, SAYS_BOUNDS},
    {0},
};

static bool is_in_standard_library(Text path) {
    text_skip(&path, "<");
    return text_starts_with(path, "core::") || text_starts_with(path, "alloc::") ||
           text_starts_with(path, "std::");
}

/* The standard library's cold functions that only panic are many, and named alike. */
static bool only_panics(Text path) {
    static const char *const marks[] = {
        "::panicking::",        "::panic_",           "_fail", "::handle_error",
        "::handle_alloc_error", "::capacity_overflow"};
    if (!is_in_standard_library(path) || text_contains(path, "panic_count"))
        return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(path, marks[i]))
            return true;
    return false;
}

/* In the v0 scheme, or in the legacy one, which is C++'s with a hash as the last component. */
static bool is_mangled(Text symbol) {
    if (text_starts_with(symbol, "_R"))
        return true;
    return text_starts_with(symbol, "_ZN") && text_contains(symbol, "17h");
}

const LibraryRow *rust_find(Arena *arena, Text symbol) {
    static const LibraryRow any_panic = {"", rust_panic, SAYS_NOTHING};
    const bool mangled = is_mangled(symbol);
    Text path = mangled ? name_display(arena, symbol) : symbol;
    text_skip(&path, "__rustc::");
    const LibraryRow *row = rows_find(rust_rows, path);
    if (!row)
        row = rows_find(rust_collection_rows, path);
    if (row)
        return row;
    if (mangled && only_panics(path))
        return &any_panic;
    return NULL;
}
