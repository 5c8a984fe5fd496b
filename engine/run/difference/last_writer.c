/* last_writer.c: looks at the spot after each statement that may write, so that it also sees what
 * the library does. */
#include "engine/run/difference/last_writer.h"

#include "engine/run/difference/sites.h"
#include "engine/vm/machine/memory.h"

#define STEP_LIMIT UINT64_C(500000000)

typedef struct {
    ResultSpot spot;
    bool started;
    uint64_t printed; /* bytes, to the spot's stream */
    uint64_t content; /* a hash */
    LastWriter writer;
} Lookout;

static Text file_content(Vm *vm, Digest name) {
    SCOPED(arena_release) Arena scratch = {0};
    const VmFileList files = vm_files(vm, &scratch);
    for (uint32_t i = 0; i < files.count; i++)
        if (digest_equal(digest_of(files.items[i].name), name))
            return files.items[i].content;
    return TEXT("");
}

static uint64_t content_of(const Lookout *lookout, Vm *vm) {
    const ResultSpot *spot = &lookout->spot;
    if (spot->kind == SPOT_FILE)
        return hash_of(text_slice(file_content(vm, spot->file), spot->position, spot->position + 1),
                       0);
    if (spot->kind != SPOT_MEMORY)
        return lookout->printed > spot->position;
    /* An object is born as zeros, which no statement wrote. */
    const Text bytes = text_slice(memory_rest(vm, spot->position), 0, spot->size);
    uint64_t word = 0;
    memcpy(&word, bytes.bytes, LESSER(bytes.length, sizeof word));
    return word;
}

static LastWriter writer_at(Vm *vm, const VmFunction *function, StatementId statement) {
    const LastWriter innermost = {function, statement, vm_steps(vm) - 1};
    LastWriter writer = innermost;
    for (uint32_t level = vm_depth(vm) - 1; sites_is_system(writer.function, writer.statement);) {
        if (level == 0)
            return innermost;
        writer.function = vm_frame(vm, --level, &writer.statement);
    }
    return writer;
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                         const uint64_t *value) {
    Lookout *lookout = context;
    (void)value;
    const LlvmOpcode opcode = function->body->instructions[statement].opcode;
    const bool stores = opcode == LLVM_STORE || opcode == LLVM_ATOMICRMW || opcode == LLVM_CMPXCHG;
    const bool may_write = llvm_opcodes[opcode].shape == LLVM_SHAPE_CALL ||
                           (stores && lookout->spot.kind == SPOT_MEMORY);
    if (!lookout->started || !may_write)
        return;
    const uint64_t content = content_of(lookout, vm);
    if (content != lookout->content)
        lookout->writer = writer_at(vm, function, statement);
    lookout->content = content;
}

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)context, (void)function;
    return VM_WATCH_STATEMENTS;
}

static void on_starting(void *context, Vm *vm) {
    Lookout *lookout = context;
    lookout->started = true;
    lookout->content = content_of(lookout, vm);
}

static bool on_write(void *context, int stream, Text bytes) {
    Lookout *lookout = context;
    if (lookout->spot.kind == (stream == VM_STDOUT ? SPOT_STDOUT : SPOT_STDERR))
        lookout->printed += bytes.length;
    return true;
}

LastWriter last_writer_find(const BoundCase *bound, ResultSpot spot) {
    if (spot.kind == SPOT_NONE)
        return (LastWriter){0};
    Lookout lookout = {.spot = spot};
    const VmObserver observer = {.context = &lookout, .watch = on_watch, .statement = on_statement};
    const CaseWatch watch = {.observer = &observer, .starting = on_starting, .write = on_write};
    BoundCase shortened = *bound;
    shortened.limits.steps = LESSER(bound->limits.steps, STEP_LIMIT);
    SCOPED(arena_release) Arena scratch = {0};
    RunSummary summary;
    case_run_once(&scratch, &shortened, &watch, &summary);
    return outcome_is_cut_short(summary.outcome) ? (LastWriter){0} : lookout.writer;
}
