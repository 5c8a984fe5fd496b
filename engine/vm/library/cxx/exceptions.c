/* exceptions.c: throwing and catching. The machine unwinds; here is the life of each thrown
 * object, which lasts while it is in flight, in a handler or held by an exception_ptr. */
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

/* NULL, with the run stopped, if memory runs out. */
static struct Exceptions *exceptions_of(Vm *vm) {
    Library *library = host_library(vm);
    if (!library->exceptions)
        library->exceptions = host_state(vm, sizeof *library->exceptions);
    return library->exceptions;
}

/* Valid until guest code next runs. */
static Thrown *find_thrown(Vm *vm, VmAddress object) {
    const struct Exceptions *exceptions = exceptions_of(vm);
    for (uint32_t i = exceptions ? exceptions->live.count : 0; i-- > 0;)
        if (exceptions->live.items[i].object == object)
            return &exceptions->live.items[i];
    vm_stop(vm, OUTCOME_TRAPPED, "use of an exception that does not exist");
    return NULL;
}

static bool add_thrown(Vm *vm, VmAddress object, VmAddress type, VmAddress destructor) {
    struct Exceptions *exceptions = exceptions_of(vm);
    if (exceptions && exceptions->live.count == LIVE_LIMIT)
        return vm_stop(vm, OUTCOME_LIMIT, "more than %d exceptions at once", LIVE_LIMIT);
    return exceptions &&
           HOST_PUSH(vm, &exceptions->live, (Thrown){object, type, destructor, object});
}

static VmAddress innermost(Vm *vm) {
    const struct Exceptions *exceptions = exceptions_of(vm);
    return exceptions && exceptions->caught.count
               ? exceptions->caught.items[exceptions->caught.count - 1]
               : 0;
}

static bool hold(Vm *vm, VmAddress object) {
    Thrown *thrown = object ? find_thrown(vm, object) : NULL;
    return thrown && ++thrown->references;
}

static void release(Vm *vm, VmAddress object) {
    Thrown *thrown = object ? find_thrown(vm, object) : NULL;
    if (!thrown || --thrown->references)
        return;
    struct Exceptions *exceptions = exceptions_of(vm);
    const VmAddress destructor = thrown->destructor;
    *thrown = exceptions->live.items[--exceptions->live.count];
    if (destructor)
        GUEST_CALL(vm, destructor, object);
    memory_free(vm, OBJECT_HEAP, object);
}

static bool catches(Vm *vm, VmAddress object, VmAddress wanted) {
    Thrown *thrown = find_thrown(vm, object);
    VmAddress adjusted = object;
    if (!thrown || (wanted && !cxx_type_catches(vm, wanted, thrown->type, object, &adjusted)))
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
    const char *what = NULL;
    if (cxx_type_catches(vm, cxx_type_info(vm, "exception"), thrown->type, object, &base))
        what = guest_string(vm, GUEST_CALL(vm, cxx_virtual(vm, base, WHAT_SLOT), base)).bytes;
    return vm_stop(vm, OUTCOME_TRAPPED, "%s %.*s%s%s", reason, TEXT_FORMAT(type), what ? ": " : "",
                   what ? what : "");
}

static bool launch(Vm *vm, VmAddress object) {
    if (!hold(vm, object))
        return vm_stop(vm, OUTCOME_TRAPPED, "there is no exception to throw again");
    exceptions_of(vm)->in_flight++;
    if (!vm_stopped(vm) && !host_throw(vm, object, catches))
        terminate_over(vm, "uncaught exception", object);
    return false;
}

bool cxx_throw(Vm *vm, VmAddress object, VmAddress type, VmAddress destructor) {
    return add_thrown(vm, object, type, destructor) && launch(vm, object);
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

/* The reference that the flight held passes to the handler. */
static uint64_t begin_catch(Call *call) {
    struct Exceptions *exceptions = exceptions_of(call->vm);
    if (!exceptions || !exceptions->in_flight)
        return vm_stop(call->vm, OUTCOME_TRAPPED, "a handler began with no exception in flight");
    exceptions->in_flight--;
    return HOST_PUSH(call->vm, &exceptions->caught, call->words[0]) ? adjusted_pointer(call) : 0;
}

static uint64_t end_catch(Call *call) {
    const VmAddress object = innermost(call->vm);
    if (object)
        call->library->exceptions->caught.count--;
    release(call->vm, object);
    return 0;
}

static uint64_t terminate(Call *call) {
    const VmAddress object = call->row->variant ? call->words[0] : innermost(call->vm);
    return object ? terminate_over(call->vm, "std::terminate was called over", object)
                  : vm_stop(call->vm, OUTCOME_TRAPPED, "std::terminate was called");
}

/* variant: only whether there is any. */
static uint64_t count_in_flight(Call *call) {
    const struct Exceptions *exceptions = exceptions_of(call->vm);
    const uint32_t count = exceptions ? exceptions->in_flight : 0;
    return call->row->variant ? count > 0 : count;
}

/* variant: of an exception_ptr, and not of the one being handled. */
static uint64_t exception_type(Call *call) {
    const VmAddress object =
        call->row->variant ? load_word(call->vm, call->words[0]) : innermost(call->vm);
    const Thrown *thrown = object ? find_thrown(call->vm, object) : NULL;
    return thrown ? thrown->type : 0;
}

/* An exception_ptr is the object's address. variant: the result of current_exception. */
static uint64_t pointer_construct(Call *call) {
    const VmAddress object = call->row->variant ? innermost(call->vm) : call->words[1];
    store_word(call->vm, call->words[0], object);
    return hold(call->vm, object);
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
    {"__cxa_call_unexpected|__cxa_call_terminate", terminate, true},
    {"set_terminate|get_terminate", return_variant},
    {"uncaught_exceptions", count_in_flight},
    {"uncaught_exception", count_in_flight, true},
    {"__cxa_current_exception_type", exception_type},
    {"__exception_ptr::exception_ptr::__cxa_exception_type", exception_type, true},
    {"current_exception", pointer_construct, true},
    {"__exception_ptr::exception_ptr::exception_ptr(void*)", pointer_construct},
    {"__exception_ptr::exception_ptr::_M_addref", pointer_hold},
    {"__exception_ptr::exception_ptr::_M_release", pointer_release},
    {"nested::delete", pointer_release, 8},
    {"rethrow_exception", pointer_rethrow},
    {0},
};
