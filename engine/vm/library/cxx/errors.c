/* errors.c: the standard exceptions, the functions that throw them, and error categories. An
 * exception with a message is a vtable and a pointer to that; a system_error adds its code. */
#include <stdio.h>

#include "engine/vm/library/cxx/cxx.h"

enum { MESSAGE = 8, CODE = 16, CATEGORY = 24, ERROR_SIZE = 32 };
enum { GENERIC, SYSTEM }; /* the error categories */

static void construct(Vm *vm, const CxxClass *class, VmAddress object, Text message) {
    store_word(vm, object, cxx_vtable(vm, class->name));
    if (!class->what)
        store_word(vm, object + MESSAGE, guest_duplicate(vm, message));
}

static VmAddress create(Vm *vm, const CxxClass *class, Text message) {
    const VmAddress object = memory_allocate(vm, OBJECT_HEAP, ERROR_SIZE, 0);
    construct(vm, class, object, message);
    return object;
}

static bool throw_created(Vm *vm, const CxxClass *class, VmAddress object) {
    return cxx_throw(vm, object, cxx_type_info(vm, class->name), cxx_virtual(vm, object, 0));
}

static bool throw_message(Vm *vm, const char *class_name, Text message) {
    const CxxClass *class = cxx_class(text_of(class_name));
    return throw_created(vm, class, create(vm, class, message));
}

bool cxx_throw_error(Vm *vm, const char *class_name, const char *format, ...) {
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (vm_stopped(vm))
        return false;
    return throw_message(vm, class_name, text_of(message));
}

/* What a row's variant says is thrown. */
// clang-format off
#define THROWN(X)                                                                                  \
    X(bad_exception) X(bad_alloc) X(bad_array_new_length) X(bad_cast) X(bad_typeid)                \
    X(bad_function_call) X(logic_error) X(domain_error) X(invalid_argument) X(length_error)        \
    X(out_of_range) X(runtime_error) X(range_error) X(overflow_error) X(underflow_error)
// clang-format on
#define AS_VARIANT(name) THROWS_##name,
#define AS_NAME(name) #name,
#define AS_ROW(name) {"__throw_" #name, throw_named, THROWS_##name},
enum { THROWN(AS_VARIANT) };

static uint64_t throw_named(Call *call) {
    static const char *const names[] = {THROWN(AS_NAME)};
    Text message = TEXT("");
    if (call->host->word_count)
        message = guest_string(call->vm, call->words[0]);
    return throw_message(call->vm, names[call->row->variant], message);
}

static uint64_t throw_formatted(Call *call) {
    HostVariadic arguments = host_variadic(call->host, 1);
    SCOPED(buffer_release) Buffer message = {0};
    if (guest_format(call->vm, call->words[0], &arguments, &message))
        throw_message(call->vm, "out_of_range", buffer_text(&message));
    return 0;
}

static uint64_t throw_ios_failure(Call *call) {
    return cxx_throw_error(call->vm, "ios_base::failure", "%s: iostream error",
                           guest_string(call->vm, call->words[0]).bytes);
}

static VmAddress category_address(Vm *vm, int which) {
    return host_symbol_address(vm, which == GENERIC ? "__generic category" : "__system category");
}

static uint64_t throw_system_error(Call *call) {
    Vm *vm = call->vm;
    const CxxClass *class = cxx_class(TEXT("system_error"));
    const VmAddress object = create(vm, class, error_number_text((int32_t)call->words[0]));
    store_word(vm, object + CODE, call->words[0]);
    store_word(vm, object + CATEGORY, category_address(vm, GENERIC));
    return throw_created(vm, class, object);
}

static uint64_t throw_regex_error(Call *call) {
    const CxxClass *class = cxx_class(TEXT("regex_error"));
    const VmAddress object = create(call->vm, class, TEXT("regex_error"));
    store_word(call->vm, object + CODE, call->words[0]);
    return throw_created(call->vm, class, object);
}

/* The first argument is the message, or another exception. */
static Text message_argument(Call *call) {
    Vm *vm = call->vm;
    if (call->signature->shape[0] == 'S') {
        const CxxString string = string_load(vm, call->words[1]);
        return guest_bytes(vm, string.data, string.length);
    }
    if (call->signature->shape[0] == 'P')
        return guest_string(vm, call->words[1]);
    return guest_string(vm, load_word(vm, call->words[1] + MESSAGE));
}

static uint64_t error_construct(Call *call) {
    construct(call->vm, call->signature->owner, call->words[0], message_argument(call));
    return 0;
}

static uint64_t error_assign(Call *call) {
    Vm *vm = call->vm;
    const VmAddress old = load_word(vm, call->words[0] + MESSAGE);
    store_word(vm, call->words[0] + MESSAGE, guest_duplicate(vm, message_argument(call)));
    memory_free(vm, OBJECT_HEAP, old);
    return call->words[0];
}

static uint64_t destroy(Call *call) { return cxx_end_destructor(call, call->words[0]); }

static uint64_t error_destroy(Call *call) {
    memory_free(call->vm, OBJECT_HEAP, load_word(call->vm, call->words[0] + MESSAGE));
    return destroy(call);
}

static uint64_t what(Call *call) {
    const char *fixed = call->signature->owner->what;
    if (fixed)
        return memory_copy_string(call->vm, text_of(fixed));
    return load_word(call->vm, call->words[0] + MESSAGE);
}

static uint64_t fill_category(Call *call) {
    store_word(call->vm, call->words[0], cxx_vtable(call->vm, "error_category"));
    return 0;
}

static uint64_t get_category(Call *call) { return category_address(call->vm, call->row->variant); }

static uint64_t category_name(Call *call) {
    const bool generic = call->words[0] == category_address(call->vm, GENERIC);
    return memory_copy_string(call->vm, generic ? TEXT("generic") : TEXT("system"));
}

static uint64_t category_message(Call *call) {
    string_construct(call->vm, call->words[0]);
    string_append(call->vm, call->words[0], error_number_text((int32_t)call->words[2]));
    return call->words[0];
}

/* A condition or a code is a number and a category. The system's numbers are the generic ones. */
static VmAddress condition_category(Call *call) {
    if (call->words[0] == category_address(call->vm, SYSTEM))
        return category_address(call->vm, GENERIC);
    return call->words[0];
}

static uint64_t category_condition(Call *call) {
    return return_pair(call, call->words[1], condition_category(call));
}

static bool holds(Vm *vm, VmAddress pair, uint64_t number, VmAddress category) {
    return memory_load(vm, pair, 4) == (uint32_t)number && load_word(vm, pair + 8) == category;
}

static uint64_t category_equivalent(Call *call) {
    return holds(call->vm, call->words[2], call->words[1], condition_category(call));
}

static uint64_t category_matches(Call *call) {
    return holds(call->vm, call->words[1], call->words[2], call->words[0]);
}

const LibraryRow cxx_error_rows[] = {
    THROWN(AS_ROW) /* one row for each */
    {"__cxa_bad_cast", throw_named, THROWS_bad_cast},
    {"__cxa_bad_typeid", throw_named, THROWS_bad_typeid},
    {"__cxa_throw_bad_array_new_length", throw_named, THROWS_bad_array_new_length},
    {"__throw_out_of_range_fmt", throw_formatted},
    {"__throw_ios_failure", throw_ios_failure},
    {"__throw_system_error", throw_system_error},
    {"__throw_regex_error", throw_regex_error},
    {"regex_error::regex_error", cxx_unknown_overload},
    {"error::new", error_construct},
    {"error::operator=", error_assign},
    {"error::delete", error_destroy},
    {"exception::delete|category::delete|facet::delete|collation::delete|ios::delete", destroy},
    {"error::what|exception::what", what},
    {"__generic category|__system category", fill_category, .size = 8},
    {"generic_category", get_category, GENERIC},
    {"system_category", get_category, SYSTEM},
    {"category::name", category_name},
    {"category::message", category_message},
    {"category::default_error_condition", category_condition},
    {"category::matches|category::equivalent(error_code&, int)", category_matches},
    {"category::equivalent", category_equivalent},
    {0},
};
