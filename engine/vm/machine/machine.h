/* machine.h: the inside of a running machine, shared by the files of engine/vm.
 *
 * Each call of a guest function has a Frame, whose registers lie in a StackChunk. Where the host
 * calls the guest, the stack has a frame that belongs to no function: a Boundary. While main sorts
 * with qsort, the frames are: the base, a boundary, main, a boundary, the comparison function.
 *
 * Steps are counted down: dispatch subtracts them from `fuel`, and calls machine_poll once that is
 * negative. `horizon` is the count of steps at which the fuel runs out, which is the step limit or
 * the alarm, whichever comes first.
 *
 * Any allocation may unwind to the machine's owner, who calls vm_destroy. So at every allocation,
 * each block of heap that the machine holds must be reachable from the Vm exactly once. */
#pragma once

#include "engine/vm/machine/bytecode.h"
#include "engine/vm/machine/objects.h"

/* Frames lie in chunks that never move. This struct lies at the end of its chunk. */
typedef struct StackChunk {
    struct StackChunk *next;
    uint8_t *start;
} StackChunk;

static inline uint64_t chunk_size(const StackChunk *chunk) {
    return (const uint8_t *)chunk - chunk->start;
}

typedef struct {
    /* The call that the frame is making. For the innermost frame, the op that is running; dispatch
     * stores it here before it calls any function. */
    const Op *op;
    uint8_t *registers;
    const VmCode *code;
    StackChunk *chunk;
    uint32_t stack_mark;             /* its stack objects start here */
    uint32_t serial;                 /* 0 until it calls setjmp */
    VmAddress variadic;              /* of a variadic function: its further arguments */
    uint8_t *profile;                /* its function's value profiles and edge counters */
    struct ProfileNode *caller_node; /* where the call tree goes on once it returns */
    bool marked;                     /* by vm_mark_frames */
} Frame;

/* A call from the host into the guest, which has a frame of its own. */
typedef struct {
    VmCode code;
    OpPlace places[2];
    uint32_t frame; /* its index among the machine's */
} Boundary;

#define BOUNDARY_LIMIT 200

typedef enum { UNWIND_NONE, UNWIND_EXCEPTION, UNWIND_JUMP } UnwindKind;

typedef struct {
    UnwindKind kind;
    VmAddress exception;
    uint32_t selector; /* for the landing pad that is being entered */
    HostCatches *catches;
    uint32_t frame, statement, stack_top, value; /* where a longjmp goes */
    uint32_t last_serial;
    struct { /* see host_throw_foreign */
        VmAddress exception;
        int64_t level;
        const char *message;
        const RunPlace *stack;
        uint32_t stack_depth;
        bool has_trapped;
    } fatal;
} Unwinding;

/* Whether the run is inside vm_call, or inside main. ENTRY_NONE during constructors and exit. */
typedef enum { ENTRY_NONE, ENTRY_FUNCTION, ENTRY_MAIN } Entry;

/* Memory of the host that changes as the guest runs, so that a checkpoint must copy it. */
typedef struct {
    void *address;
    size_t size; /* for a vector, of an item */
    bool vector;
} MachineState;

struct Vm {
    Memory memory;
    const VmCode **ready; /* by callee: its code, if a call needs nothing but a new frame */
    Frame *frames;        /* frames[0] is no function's */
    Frame *top, *frames_end;
    int64_t fuel, horizon; /* the steps so far are horizon - fuel */
    RunCosts costs;        /* all except the steps */
    VmProgram *program;
    VmOptions options;
    Arena arena;
    Library *library;
    struct Profiler *profiler;
    struct Meter *meter; /* of a profiled run; it outlasts vm_reset_costs */
    uint64_t transfers;  /* the reads and writes that streams' buffers would have made */
    struct Checkpoint *checkpoint;
    VECTOR(MachineState) states;
    Entry entry;
    uint8_t *watches; /* by function: one more than its VmWatch, or 0 if not yet asked */
    uint32_t frame_capacity;
    StackChunk *first_chunk;
    Boundary *boundaries[BOUNDARY_LIMIT];
    uint32_t boundary_count;
    Op boundary_ops[2];
    SymbolVector extras; /* the library's symbols that were asked for and no module mentions */
    Interner extra_names;
    Unwinding unwinding;
    FloatEnvironment floats;
    uint64_t alarm;
    bool rewatching;  /* vm_rewatch has yet to take effect */
    bool between_ops; /* the innermost frame's op has not begun */
    bool inspecting;  /* an observer is reading memory, so vm_stop does nothing */
    bool exiting;     /* the destructors have begun */
    bool stopped;
    Outcome outcome;
    int exit_status;
    uint64_t final_steps;
    char message[512];
    Buffer streams[2];
    uint64_t output_size, input_position;
    uint64_t start_arguments[3]; /* argc, argv and envp */
    uint64_t scratch[8];         /* for vm_value */
    uint32_t scratch_next;
    HandleMap constant_numbers;
    VECTOR(const uint64_t *) constants;
};

static inline const OpPlace *frame_place(const Frame *frame) {
    return &frame->code->places[frame->op - frame->code->ops];
}

/* Leaves op, variadic, profile and caller_node unset: whoever needs them sets them. */
static inline Frame *frame_push(Frame *caller, const VmCode *code, uint8_t *registers,
                                StackChunk *chunk, uint32_t stack_mark) {
    Frame *frame = caller + 1;
    frame->registers = registers;
    frame->code = code;
    frame->chunk = chunk;
    frame->stack_mark = stack_mark;
    frame->serial = 0;
    frame->marked = false;
    return frame;
}

/* The steps up to the last branch, call or return. vm_steps adds those since. */
static inline uint64_t machine_charged(const Vm *vm) { return vm->horizon - vm->fuel; }

/* ---- dispatch.c */

/* Runs from the innermost frame's op until its boundary, or until vm_stopped. */
void dispatch(Vm *vm);

/* ---- machine.c */

/* Stops the run as `unsupported`; a problem of NULL says that nothing defines it. Always false. */
bool machine_refuse_symbol(Vm *vm, Text name, const char *problem);
/* The function at address, the program's or an extra one; or NULL. */
VmSymbol *machine_callee(const Vm *vm, VmAddress address);
/* Innermost first, and at most VM_STACK_SHOWN frames. */
const RunPlace *machine_stack(const Vm *vm, Arena *arena, uint32_t *shown);
bool machine_check_steps(Vm *vm); /* stops the run if it is past the step limit */
/* Both trap, and are always false. */
bool fault_division(Vm *vm, bool by_zero);
bool fault_free(Vm *vm, VmAddress address);
/* Traps too, unless the options excuse it. */
bool fault_alignment(Vm *vm, VmAddress address, uint32_t alignment);

/* ---- startup.c */

/* For a machine restored from a checkpoint: does the rest of vm_call or vm_run_main. */
bool startup_finish_entry(Vm *vm);

/* ---- checkpoint.c */

void checkpoint_end(Vm *vm);

/* ---- calls.c. Those that move control leave the op to run next in the innermost frame. */

void calls_start(Vm *vm);
void calls_end(Vm *vm);
void calls_set_frames_end(Vm *vm);
/* The function, lowered as this machine's profile and observer need it. */
const VmCode *calls_code(Vm *vm, Function *function);
/* The slow path of a call op; false if dispatch must return. */
bool calls_make(Vm *vm, VmAddress target);
bool calls_from_host(Vm *vm, VmAddress target, const uint64_t *words, uint32_t word_count,
                     uint64_t *result, uint32_t result_words);
/* The part of calls_from_host that runs the guest and takes its result. */
bool calls_run_to_boundary(Vm *vm, uint64_t *result, uint32_t result_words);
/* The next variadic argument after *cursor, which moves past it. */
VmAddress variadic_take(VmAddress *cursor, uint64_t size, uint64_t alignment);
/* Where a va_list keeps its cursor. */
VmAddress variadic_cursor_address(const Vm *vm, VmAddress list);

/* ---- unwind.c */

const HostSymbol *unwind_find_builtin(Text name); /* setjmp and its kin */
/* Carries on an exception or longjmp; false if it reached a boundary or the run stopped. */
bool unwind_continue(Vm *vm);
uint32_t unwind_selector(const VmProgram *program, VmAddress type_info);

/* ---- watch.c */

void watch_update_horizon(Vm *vm); /* after the alarm, the steps or `rewatching` have changed */
/* Sees to the step limit, the alarm and vm_rewatch; false if the run stopped. */
bool machine_poll(Vm *vm);
bool watch_event(Vm *vm); /* runs an EVENT op; false if the run stopped */
