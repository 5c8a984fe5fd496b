/* objects.h: the table behind memory.h. An object is one global, one heap block or one local.
 *
 * The addresses are cut into slots of 16 MiB, and a slot holds one object at a time, so an access
 * finds its object by a shift and checks it by one comparison. A large object takes several slots
 * in a row. The next object in a slot starts further on than the last one ended, so a pointer to a
 * dead object fails the same bounds check as any other stray, and nothing is kept for the dead.
 *
 * For example, a block of 100 bytes at 0x4d9e05400000 is in slot 5. Once it is freed and the slot
 * is used again, the new object starts at 0x4d9e05400470. */
#pragma once

#include "engine/vm/link/program.h"

/* No address has this bit, so no object can have a size with it. */
#define ADDRESS_BITS 47
#define SLOT_LIMIT (1u << 28)
/* Objects start between WINDOW and 2 * WINDOW into their slot. */
#define OBJECT_WINDOW (1u << 22)
/* Between an object and the next in its slot. */
#define OBJECT_GAP 1024
#define OBJECT_SIZE_LIMIT 0xf0000000
/* Under a layout other than 0, new slots come in batches, each used in the layout's order. */
#define SLOT_BATCH 1024
#define FRAME_OBJECT_ALIGNMENT 64

typedef enum {
    OBJECT_UNUSED,
    OBJECT_UNTOUCHED, /* a global, which is initialized when it is first accessed */
    OBJECT_LIVE,
    OBJECT_DEAD,
    OBJECT_CONTINUED, /* a further slot of a large object; `link` is its first */
} ObjectState;

typedef struct {
    uint8_t *bytes;
    uint32_t start;              /* the low half of its address */
    uint32_t readable, writable; /* its size, or 0 where that access is not plainly allowed */
    uint32_t size;
    /* For a global, its number among the variables. For a free or spare slot, the next. For a slot
     * of the stack whose object did not fit the frame, one more than the slot of that object; else
     * 0. */
    uint32_t link;
    uint8_t kind, state;
    bool in_frame; /* a slot of the stack, whose bytes are not its own */
    bool reused;   /* the slot has held an object before */
} Object;

typedef struct {
    uint32_t first, count;
} SlotRun;

typedef struct {
    Object *objects;
    /* &objects[-first_slot], so that an access can index by address >> SLOT_BITS directly. */
    uintptr_t origin;
    uint64_t first_slot; /* the layout's */
    uint64_t count;
    uint32_t capacity;
    uint32_t *stack; /* the slots of stack objects; those from stack_top on wait for reuse */
    uint32_t stack_top, stack_count, stack_capacity;
    uint32_t first_free, last_free, free_count; /* oldest first */
    uint32_t first_spare, spare_count;          /* the unused slots of the latest batch */
    VECTOR(SlotRun) free_runs;                  /* of large objects, oldest first */
    uint64_t used;                              /* the bytes that count towards the limit */
    uint64_t heap;                              /* the bytes of live heap objects */
    uint64_t heap_before;                       /* the same when the costs were last reset */
} Memory;

static inline uint64_t slot_of(const Memory *memory, VmAddress address) {
    return (address >> SLOT_BITS) - memory->first_slot;
}

static inline VmAddress object_address(const Memory *memory, uint64_t slot, const Object *object) {
    return (slot + memory->first_slot) << SLOT_BITS | (object->start & ((1u << SLOT_BITS) - 1));
}

/* Under odd layouts the first batch lies below the variables, and under even ones above them. */
static inline uint32_t slots_below_variables(const AddressLayout *layout) {
    return layout->number % 2 ? SLOT_BATCH : 0;
}

/* Where the first object of a slot goes. */
VmAddress object_first_address(const AddressLayout *layout, uint32_t slot, uint64_t alignment);
uint32_t object_slot_count(uint64_t size);

/* Moves a slot on to where its next object starts, and returns that address. `place` is the slot
 * plus the layout's first_slot. */
static inline VmAddress object_advance(uint64_t place, Object *object, uint32_t alignment) {
    const uint32_t next = object->start + object->size + OBJECT_GAP + alignment - 1;
    const VmAddress address =
        place << SLOT_BITS | OBJECT_WINDOW | (next & (OBJECT_WINDOW - 1) & -alignment);
    object->start = (uint32_t)address;
    return address;
}

/* Whether an access is plainly allowed, and then its bytes. size is below 2^32. */
static inline __attribute__((always_inline)) bool object_access(const Memory *memory,
                                                                VmAddress address, uint64_t size,
                                                                bool writes, uint8_t **bytes) {
    const uint64_t slot = slot_of(memory, address);
    if (__builtin_expect(slot >= memory->count, 0))
        return false;
    const Object *object =
        (const Object *)(memory->origin + (address >> SLOT_BITS) * sizeof *object);
    const uint64_t offset = (uint32_t)address - object->start;
    if (__builtin_expect(offset + size > (writes ? object->writable : object->readable), 0))
        return false;
    *bytes = object->bytes + offset;
    return true;
}

/* Not memset: for a size that it knows to be small, gcc emits `rep stos`, which is slow to start.
 */
static inline void clear_few(void *bytes, size_t size) { explicit_bzero(bytes, size); }

/* Zeroed bytes on the host's heap. */
uint8_t *object_bytes_create(uint64_t size);
void object_bytes_release(uint8_t **bytes);

void memory_start(Vm *vm);
void memory_end(Vm *vm);
/* For a checkpoint. memory_save_bytes copies the bytes of all objects, one after another. To go
 * back: memory_free_bytes, put the table of objects back, and then memory_restore_bytes, with no
 * allocation in between. */
const uint8_t *memory_save_bytes(const Memory *memory, Arena *arena);
void memory_free_bytes(Memory *memory);
void memory_restore_bytes(Memory *memory, const uint8_t *saved);
/* Counts bytes towards the memory limit; stops the run if they pass it. */
bool memory_charge(Vm *vm, uint64_t size);
/* Initializes a global that address lies in, if that is still to do; false if the run stopped. */
bool memory_touch(Vm *vm, VmAddress address);
/* Writes a global's initial value over bytes that are zero; false if the run stopped. */
bool memory_write_initializer(Vm *vm, const VmSymbol *variable, uint8_t *bytes, uint64_t size);

/* Makes sure that stack_push_in_frame has a slot. */
bool stack_reserve(Vm *vm);

static inline VmAddress stack_push_in_frame(Memory *memory, uint8_t *bytes, uint32_t size) {
    const uint32_t slot = memory->stack[memory->stack_top++];
    Object *object = &memory->objects[slot];
    const VmAddress address =
        object_advance(slot + memory->first_slot, object, FRAME_OBJECT_ALIGNMENT);
    object->bytes = bytes;
    object->readable = object->writable = object->size = size;
    object->reused = object->state == OBJECT_DEAD;
    object->state = OBJECT_LIVE;
    return address;
}

/* A stack object with bytes of its own; 0 if the run stopped. */
VmAddress stack_push(Vm *vm, uint64_t size, uint64_t alignment);
void stack_pop_to(Vm *vm, uint32_t top);
