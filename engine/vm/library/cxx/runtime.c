/* runtime.c: new and delete, guards of statics, and the small parts of libstdc++. */
#include "engine/vm/library/cxx/cxx.h"

enum { ALIGNED = 1, NO_THROW = 2 }; /* the bits of an operator's variant */

/* The address of a function if one of the program's modules defines it; else 0. */
static VmAddress defined_by_program(Vm *vm, const char *symbol) {
    const VmAddress address = host_symbol_address(vm, symbol);
    MemoryObject object;
    if (!memory_find(vm, address, &object))
        return 0;
    const bool is_defined = object.global && object.global->defined;
    return is_defined ? address : 0;
}

/* The library, with own_new and own_delete filled in. */
static const Library *with_operators(Vm *vm) {
    Library *library = host_library(vm);
    if (!library->operators_known) {
        library->own_new = defined_by_program(vm, "_Znwm");
        library->own_delete = defined_by_program(vm, "_ZdlPv");
        library->operators_known = true;
    }
    return library;
}

static VmAddress allocate(Vm *vm, uint64_t size, uint64_t alignment, bool throws) {
    const VmAddress own = alignment ? 0 : with_operators(vm)->own_new;
    VmAddress address;
    if (own)
        address = GUEST_CALL(vm, own, size);
    else
        address = memory_allocate(vm, OBJECT_HEAP, size, lowest_set_bit(alignment));
    if (!address && throws && !vm_stopped(vm))
        cxx_throw_error(vm, "bad_alloc", "%s", "");
    return address;
}

VmAddress cxx_new(Vm *vm, uint64_t size) { return allocate(vm, size, 0, true); }

void cxx_delete(Vm *vm, VmAddress address) {
    const VmAddress own = with_operators(vm)->own_delete;
    if (own)
        GUEST_CALL(vm, own, address);
    else
        memory_free(vm, OBJECT_HEAP, address);
}

uint64_t cxx_end_destructor(Call *call, VmAddress object) {
    if (call->signature->structor == CXX_DELETING)
        cxx_delete(call->vm, object);
    return 0;
}

uint64_t cxx_unknown_overload(Call *call) {
    return vm_stop(call->vm, OUTCOME_UNSUPPORTED, "the function %s", call->symbol);
}

static uint64_t operator_new(Call *call) {
    const int variant = call->row->variant;
    return allocate(call->vm, call->words[0], variant & ALIGNED ? call->words[1] : 0,
                    !(variant & NO_THROW));
}

static uint64_t operator_delete(Call *call) {
    if (call->row->variant & ALIGNED)
        return memory_free(call->vm, OBJECT_HEAP, call->words[0]);
    cxx_delete(call->vm, call->words[0]);
    return 0;
}

static uint64_t allocator_allocate(Call *call) { return cxx_new(call->vm, call->words[1]); }

static uint64_t allocator_deallocate(Call *call) {
    cxx_delete(call->vm, call->words[1]);
    return 0;
}

/* A guard's first byte says "done", and its second "under way". */
enum { GUARD_FREE = 0, GUARD_DONE = 1, GUARD_BUSY = 0x100 };

static uint64_t guard_acquire(Call *call) {
    const uint64_t state = memory_load(call->vm, call->words[0], 2);
    if (state == GUARD_BUSY)
        return vm_stop(call->vm, OUTCOME_TRAPPED, "a static's initializer needs that static");
    if (state != GUARD_FREE)
        return false;
    return memory_store(call->vm, call->words[0], 2, GUARD_BUSY);
}

static uint64_t guard_set(Call *call) {
    return memory_store(call->vm, call->words[0], 2, (uint64_t)call->row->variant);
}

static uint64_t pure_virtual(Call *call) {
    return vm_stop(call->vm, OUTCOME_TRAPPED, "a pure virtual or deleted function was called");
}

static uint64_t assertion_failed(Call *call) {
    return vm_stop(call->vm, OUTCOME_TRAPPED, "assertion failed: %s",
                   guest_optional_string(call->vm, call->words[3]).bytes);
}

static uint64_t once_proxy(Call *call) {
    Vm *vm = call->vm;
    return GUEST_CALL(vm, load_word(vm, host_symbol_address(vm, "_ZSt11__once_call")), 0);
}

const LibraryRow cxx_runtime_rows[] = {
    {"_Znwm|_Znam", operator_new},
    {"_ZnwmRKSt9nothrow_t|_ZnamRKSt9nothrow_t", operator_new, NO_THROW},
    {"_ZnwmSt11align_val_t|_ZnamSt11align_val_t", operator_new, ALIGNED},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t|_ZnamSt11align_val_tRKSt9nothrow_t", operator_new,
     ALIGNED | NO_THROW},
    {"_ZdlPv|_ZdaPv|_ZdlPvm|_ZdaPvm|_ZdlPvRKSt9nothrow_t|_ZdaPvRKSt9nothrow_t", operator_delete},
    {"_ZdlPvSt11align_val_t|_ZdaPvSt11align_val_t|_ZdlPvmSt11align_val_t|_ZdaPvmSt11align_val_t",
     operator_delete, ALIGNED},
    {"nothrow", .size = 1},
    {"set_new_handler|get_new_handler|allocator::allocator|allocator::~allocator", return_variant},
    {"_ZNSaIcE8allocateEm", allocator_allocate},
    {"_ZNSaIcE10deallocateEPcm", allocator_deallocate},
    {"__cxa_guard_acquire", guard_acquire},
    {"__cxa_guard_release", guard_set, GUARD_DONE},
    {"__cxa_guard_abort", guard_set, GUARD_FREE},
    {"__cxa_pure_virtual|__cxa_deleted_virtual", pure_virtual},
    {"__glibcxx_assert_fail", assertion_failed},
    {"__once_call|__once_callable", .size = 8},
    {"__once_proxy", once_proxy},
    {"_Sp_locker::_Sp_locker|_Sp_locker::~_Sp_locker", return_variant},
    {"condition_variable::condition_variable|condition_variable::~condition_variable|"
     "condition_variable::notify_one|condition_variable::notify_all",
     return_variant},
    {"thread::hardware_concurrency", return_variant, 1},
    {"chrono::system_clock::now", guest_now},
    {"chrono::steady_clock::now", guest_elapsed},
    {"random_device::_M_init|random_device::_M_fini", return_variant},
    {"random_device::_M_getval", guest_entropy},
    {0},
};
