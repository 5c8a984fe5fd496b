/* checkpoint.c: a copy of a running machine, from which it can run to its end a second time. The
 * copy goes back to where it was taken from, so no pointer into a frame or the library changes. */
#include <assert.h>
#include <stdlib.h>

#include "engine/vm/observe/meter.h"
#include "engine/vm/observe/profile.h"

typedef VECTOR(uint8_t) AnyVector;

typedef struct {
    const void *bytes;
    AnyVector header; /* of a vector */
} SavedState;

typedef struct {
    StackChunk *chunk;
    const void *bytes; /* with the StackChunk at their end */
} SavedChunk;

typedef struct Checkpoint {
    Arena arena;
    Vm machine;
    const Frame *frames;
    const Object *objects;
    const uint32_t *stack;
    const uint8_t *object_bytes;
    SavedState *states; /* parallel to the machine's */
    VECTOR(SavedChunk) chunks;
    Boundary boundary;
    size_t frame_count;
} Checkpoint;

void *host_state(Vm *vm, size_t size) {
    void *state = arena_zeroed_array(&vm->arena, 1, size);
    VECTOR_PUSH(&vm->arena, &vm->states, (MachineState){.address = state, .size = size});
    return state;
}

void host_add_vector(Vm *vm, void *vector, size_t item_size) {
    const MachineState state = {.address = vector, .size = item_size, .vector = true};
    VECTOR_PUSH(&vm->arena, &vm->states, state);
}

void checkpoint_end(Vm *vm) {
    if (vm->checkpoint)
        arena_release(&vm->checkpoint->arena);
    free(vm->checkpoint);
    vm->checkpoint = NULL;
}

uint64_t vm_checkpoint_size(const Vm *vm) {
    return vm->memory.used + vm->memory.count * sizeof(Object) + chunk_size(vm->first_chunk);
}

static void *copy_of(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

static void save_states(const Vm *vm, Checkpoint *saved) {
    saved->states = ARENA_ARRAY(&saved->arena, SavedState, vm->states.count);
    for (uint32_t i = 0; i < vm->states.count; i++) {
        const MachineState *state = &vm->states.items[i];
        SavedState *copy = &saved->states[i];
        if (state->vector) {
            memcpy(&copy->header, state->address, sizeof copy->header);
            copy->bytes =
                copy_of(&saved->arena, copy->header.items, copy->header.count * state->size);
        } else {
            copy->bytes = copy_of(&saved->arena, state->address, state->size);
        }
    }
}

bool vm_checkpoint(Vm *vm) {
    /* A further boundary means a library function on the host's stack, which cannot be copied. */
    if (vm->entry == ENTRY_NONE || vm->boundary_count != 1 || vm_stopped(vm))
        return false;
    checkpoint_end(vm);
    vm->checkpoint = heap_zeroed_array(1, sizeof(Checkpoint));
    Checkpoint *saved = vm->checkpoint;
    Arena *arena = &saved->arena;
    const Memory *memory = &vm->memory;
    saved->machine = *vm;
    saved->boundary = *vm->boundaries[0];
    saved->frame_count = vm->top + 1 - vm->frames;
    saved->frames = copy_of(arena, vm->frames, saved->frame_count * sizeof(Frame));
    saved->objects = copy_of(arena, memory->objects, memory->count * sizeof(Object));
    saved->stack = copy_of(arena, memory->stack, memory->stack_count * sizeof *memory->stack);
    saved->object_bytes = memory_save_bytes(memory, arena);
    save_states(vm, saved);
    for (StackChunk *chunk = vm->first_chunk; chunk; chunk = chunk->next) {
        const SavedChunk copy = {chunk,
                                 copy_of(arena, chunk->start, chunk_size(chunk) + sizeof *chunk)};
        VECTOR_PUSH(arena, &saved->chunks, copy);
    }
    return true;
}

/* Chunks that were added since are freed, so that the second run is charged for them as well. */
static void restore_chunks(Vm *vm, const Checkpoint *saved) {
    uint32_t kept = 0;
    for (StackChunk *chunk = vm->first_chunk, *next; chunk; chunk = next) {
        next = chunk->next;
        if (kept < saved->chunks.count && saved->chunks.items[kept].chunk == chunk)
            memcpy(chunk->start, saved->chunks.items[kept++].bytes,
                   chunk_size(chunk) + sizeof *chunk);
        else
            free(chunk->start);
    }
}

/* Arrays only grow, and may have moved since. So each keeps its present address, and gets its old
 * contents. This must not allocate: see memory_restore_bytes. */
static void restore_machine(Vm *vm, const Checkpoint *saved) {
    const Vm now = *vm;
    *vm = saved->machine;
    vm->arena = now.arena;
    vm->profiler = NULL;
    vm->meter = NULL;
    vm->checkpoint = now.checkpoint;
    memcpy(vm->streams, now.streams, sizeof vm->streams);
    vm->constants = now.constants;
    vm->constant_numbers = now.constant_numbers;
    vm->states = now.states;
    vm->states.count = saved->machine.states.count;

    vm->extras = now.extras;
    vm->extras.count = saved->machine.extras.count;

    *vm->boundaries[0] = saved->boundary;
    vm->frames = memcpy(now.frames, saved->frames, saved->frame_count * sizeof(Frame));
    vm->top = vm->frames + saved->frame_count - 1;
    calls_set_frames_end(vm);

    Memory *memory = &vm->memory;
    memory->objects = memcpy(now.memory.objects, saved->objects, memory->count * sizeof(Object));
    memory->origin = now.memory.origin;
    memory->stack = now.memory.stack;
    if (memory->stack_count)
        memcpy(memory->stack, saved->stack, memory->stack_count * sizeof *memory->stack);
}

/* An Interner cannot forget names, so make a new one. */
static void restore_extra_names(Vm *vm) {
    vm->extra_names = (Interner){0};
    for (uint32_t i = 0; i < vm->extras.count; i++)
        interner_add(&vm->arena, &vm->extra_names, vm->extras.items[i].name);
}

/* A vector is listed after the state that it lies in, so its new header overwrites the old one. */
static void restore_states(Vm *vm, const Checkpoint *saved) {
    for (uint32_t i = 0; i < vm->states.count; i++) {
        const MachineState *state = &vm->states.items[i];
        if (!state->vector) {
            memcpy(state->address, saved->states[i].bytes, state->size);
            continue;
        }
        AnyVector header = saved->states[i].header;
        header.items = copy_of(&vm->arena, saved->states[i].bytes, header.count * state->size);
        header.capacity = header.count;
        memcpy(state->address, &header, sizeof header);
    }
}

static bool discard(void *context, int stream, Text bytes) {
    (void)context;
    (void)stream;
    (void)bytes;
    return true;
}

void vm_run_from_checkpoint(Vm *vm, const VmObserver *observer, uint64_t alarm) {
    const Checkpoint *saved = vm->checkpoint;
    assert(saved);
    profile_end(vm);
    meter_end(vm);
    memory_free_bytes(&vm->memory);
    restore_chunks(vm, saved);
    restore_machine(vm, saved);
    memory_restore_bytes(&vm->memory, saved->object_bytes);
    restore_extra_names(vm);
    restore_states(vm, saved);
    checkpoint_end(vm);

    vm->options.profile = false;
    vm->options.write = discard;
    vm->options.observer = observer;
    vm_set_alarm(vm, alarm);
    vm_rewatch(vm);
    if (machine_poll(vm))
        startup_finish_entry(vm);
}
