/* exceptions.c: throwing and catching. The machine unwinds; here is the life of each thrown
 * object, which lasts while it is in flight, in a handler or held by an exception_ptr. */
#include <assert.h>

#include "engine/vm/library/cxx/cxx.h"

enum { WHAT_SLOT = 2, LIVE_LIMIT = 100000 };

typedef struct {
    VmAddress object, type, destructor;
    VmAddress adjusted; /* what the chosen handler receives */
    uint64_t references;
} Thrown;

struct Exceptions {
    VECTOR(Thrown) live;
    VECTOR(VmAddress) caught; /* innermost last */
    uint32_t in_flight;
};

static struct Exceptions *exceptions_of(Vm *vm) {
    Library *library = host_library(vm);
    if (!library->exceptions)
        library->exceptions = host_state(vm, sizeof *library->exceptions);
    return library->exceptions;
}

/* Valid until guest code next runs. NULL, with the run stopped, if there is no such exception. */
static Thrown *find_thrown(Vm *vm, VmAddress object) {
    const struct Exceptions *exceptions = exceptions_of(vm);
    for (uint32_t i = exceptions->live.count; i-- > 0;)
        if (exceptions->live.items[i].object == object)
            return &exceptions->live.items[i];
    vm_stop(vm, OUTCOME_TRAPPED, "use of an exception that does not exist");
    return NULL;
}

static bool add_thrown(Vm *vm, VmAddress object, VmAddress type, VmAddress destructor) {
    struct Exceptions *exceptions = exceptions_of(vm);
    if (exceptions->live.count == LIVE_LIMIT)
        return vm_stop(vm, OUTCOME_LIMIT, "more than %d exceptions at once", LIVE_LIMIT);
    const Thrown thrown = {
        .object = object, .type = type, .destructor = destructor, .adjusted = object};
    HOST_PUSH(vm, &exceptions->live, thrown);
    return true;
}

/* The exception that is being handled, or 0. */
static VmAddress innermost(Vm *vm) {
    const struct Exceptions *exceptions = exceptions_of(vm);
    if (!exceptions->caught.count)
        return 0;
    return exceptions->caught.items[exceptions->caught.count - 1];
}

/* Adds a reference. False if object is 0 or no exception. */
static bool hold(Vm *vm, VmAddress object) {
    if (!object)
        return false;
    Thrown *thrown = find_thrown(vm, object);
    if (!thrown)
        return false;
    thrown->references++;
    return true;
}

static void release(Vm *vm, VmAddress object) {
    if (!object)
        return;
    Thrown *thrown = find_thrown(vm, object);
    if (!thrown)
        return;
    thrown->references--;
    if (thrown->references)
        return;
    /* It leaves the list before its destructor runs, which may throw and catch others. */
    struct Exceptions *exceptions = exceptions_of(vm);
    assert(exceptions->live.count > 0);
    const VmAddress destructor = thrown->destructor;
    *thrown = exceptions->live.items[--exceptions->live.count];
    if (destructor)
        GUEST_CALL(vm, destructor, object);
    memory_free(vm, OBJECT_HEAP, object);
}

static bool catches(Vm *vm, VmAddress object, VmAddress wanted) {
    Thrown *thrown = find_thrown(vm, object);
    if (!thrown)
        return false;
    VmAddress adjusted = object;
    if (wanted && !cxx_type_catches(vm, wanted, thrown->type, object, &adjusted))
        return false;
    thrown->adjusted = adjusted;
    return true;
}

/* Traps, and says what the exception is. */
static bool terminate_over(Vm *vm, const char *reason, VmAddress object) {
    const Thrown *thrown = find_thrown(vm, object);
    if (!thrown)
        return false;
    const Text type = cxx_type_name(vm, thrown->type);
    VmAddress base;
    if (!cxx_type_catches(vm, cxx_type_info(vm, "exception"), thrown->type, object, &base))
        return vm_stop(vm, OUTCOME_TRAPPED, "%s %.*s", reason, TEXT_FORMAT(type));
    const Text what = guest_string(vm, GUEST_CALL(vm, cxx_virtual(vm, base, WHAT_SLOT), base));
    return vm_stop(vm, OUTCOME_TRAPPED, "%s %.*s: %s", reason, TEXT_FORMAT(type), what.bytes);
}

/* Puts an exception in flight, for the first time or again. Always false. */
static bool launch(Vm *vm, VmAddress object) {
    if (!hold(vm, object))
        return vm_stop(vm, OUTCOME_TRAPPED, "there is no exception to throw again");
    exceptions_of(vm)->in_flight++;
    if (vm_stopped(vm))
        return false;
    if (!host_throw(vm, object, catches))
        terminate_over(vm, "uncaught exception", object);
    return false;
}

bool cxx_throw(Vm *vm, VmAddress object, VmAddress type, VmAddress destructor) {
    if (!add_thrown(vm, object, type, destructor))
        return false;
    return launch(vm, object);
}

static uint64_t allocate_exception(Call *call) {
    return memory_allocate(call->vm, OBJECT_HEAP, call->words[0], 0);
}

static uint64_t free_exception(Call *call) {
    return memory_free(call->vm, OBJECT_HEAP, call->words[0]);
}

static uint64_t prepare_exception(Call *call) {
    return add_thrown(call->vm, call->words[0], call->words[1], call->words[2]);
}

static uint64_t throw_exception(Call *call) {
    return cxx_throw(call->vm, call->words[0], call->words[1], call->words[2]);
}

static uint64_t rethrow(Call *call) { return launch(call->vm, innermost(call->vm)); }

static uint64_t adjusted_pointer(Call *call) {
    const Thrown *thrown = find_thrown(call->vm, call->words[0]);
    return thrown ? thrown->adjusted : 0;
}

/* The handler takes over the reference that launch added. */
static uint64_t begin_catch(Call *call) {
    struct Exceptions *exceptions = exceptions_of(call->vm);
    if (!exceptions->in_flight)
        return vm_stop(call->vm, OUTCOME_TRAPPED, "a handler began with no exception in flight");
    exceptions->in_flight--;
    HOST_PUSH(call->vm, &exceptions->caught, call->words[0]);
    return adjusted_pointer(call);
}

static uint64_t end_catch(Call *call) {
    const VmAddress object = innermost(call->vm);
    if (object)
        call->library->exceptions->caught.count--;
    release(call->vm, object);
    return 0;
}

/* object is 0 if no exception is to blame. */
static uint64_t trap_terminate(Vm *vm, VmAddress object) {
    if (object)
        return terminate_over(vm, "std::terminate was called over", object);
    return vm_stop(vm, OUTCOME_TRAPPED, "std::terminate was called");
}

static uint64_t terminate(Call *call) { return trap_terminate(call->vm, innermost(call->vm)); }
static uint64_t call_terminate(Call *call) { return trap_terminate(call->vm, call->words[0]); }

static uint64_t count_in_flight(Call *call) { return exceptions_of(call->vm)->in_flight; }
static uint64_t is_any_in_flight(Call *call) { return count_in_flight(call) > 0; }

static VmAddress type_of(Vm *vm, VmAddress object) {
    if (!object)
        return 0;
    const Thrown *thrown = find_thrown(vm, object);
    return thrown ? thrown->type : 0;
}

static uint64_t current_type(Call *call) { return type_of(call->vm, innermost(call->vm)); }

/* ---- An exception_ptr is the object's address. */

static uint64_t pointer_type(Call *call) {
    return type_of(call->vm, load_word(call->vm, call->words[0]));
}

static bool point_at(Vm *vm, VmAddress pointer, VmAddress object) {
    store_word(vm, pointer, object);
    return hold(vm, object);
}

static uint64_t pointer_construct(Call *call) {
    return point_at(call->vm, call->words[0], call->words[1]);
}

static uint64_t current_exception(Call *call) {
    return point_at(call->vm, call->words[0], innermost(call->vm));
}

static uint64_t pointer_hold(Call *call) {
    return hold(call->vm, load_word(call->vm, call->words[0]));
}

/* variant: where the pointer is in the object. */
static uint64_t pointer_release(Call *call) {
    const VmAddress pointer = call->words[0] + (uint64_t)call->row->variant;
    const VmAddress object = load_word(call->vm, pointer);
    store_word(call->vm, pointer, 0);
    release(call->vm, object);
    return cxx_end_destructor(call, call->words[0]);
}

static uint64_t pointer_rethrow(Call *call) {
    return launch(call->vm, load_word(call->vm, call->words[0]));
}

const LibraryRow cxx_exception_rows[] = {
    {"__cxa_allocate_exception", allocate_exception},
    {"__cxa_free_exception", free_exception},
    {"__cxa_init_primary_exception", prepare_exception},
    {"__cxa_throw", throw_exception},
    {"__cxa_rethrow", rethrow},
    {"__cxa_get_exception_ptr", adjusted_pointer},
    {"__cxa_begin_catch", begin_catch},
    {"__cxa_end_catch", end_catch},
    {"terminate", terminate},
    {"__cxa_call_unexpected|__cxa_call_terminate", call_terminate},
    {"set_terminate|get_terminate", return_variant},
    {"uncaught_exceptions", count_in_flight},
    {"uncaught_exception", is_any_in_flight},
    {"__cxa_current_exception_type", current_type},
    {"__exception_ptr::exception_ptr::__cxa_exception_type", pointer_type},
    {"current_exception", current_exception},
    {"__exception_ptr::exception_ptr::exception_ptr(void*)", pointer_construct},
    {"__exception_ptr::exception_ptr::_M_addref", pointer_hold},
    {"__exception_ptr::exception_ptr::_M_release", pointer_release},
    {"nested::delete", pointer_release, 8},
    {"rethrow_exception", pointer_rethrow},
    {0},
};
