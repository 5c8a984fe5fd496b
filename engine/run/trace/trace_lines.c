/* trace_lines.c: a line for each block that a run executes. */
#include "engine/run/trace/trace_lines.h"

#include <stdio.h>

#include "engine/base/json_writer.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"
#include "engine/run/trace/walk.h"

enum { FLUSH_BYTES = 1 << 16 };

struct TraceLines {
    const TraceLineOptions *options;
    VmObserver observer;
    Walk walk;
    const bool *chosen; /* or NULL for all */
    Buffer out;         /* what is yet to be written */
    Buffer value;       /* the text of one value, for JSON */
    uint64_t line_count;
    VmAddress accessed; /* by the current load or store */
    bool started, cut;
};

static bool flush(TraceLines *lines) {
    const Text pending = buffer_text(&lines->out);
    lines->out.length = 0;
    if (!pending.length)
        return true;
    return lines->options->write(lines->options->context, VM_STDOUT, pending);
}

static bool flush_if_full(TraceLines *lines) {
    if (lines->out.length < FLUSH_BYTES)
        return true;
    return flush(lines);
}

/* False if the line is not to be printed. */
static bool begin_line(TraceLines *lines, Vm *vm) {
    if (!lines->started || lines->cut)
        return false;
    if (lines->line_count == lines->options->most_lines) {
        lines->cut = true;
        vm_stop(vm, OUTCOME_LIMIT, "the trace is as long as it may be");
        return false;
    }
    lines->line_count++;
    return true;
}

static void end_line(TraceLines *lines, Vm *vm) {
    buffer_add_byte(&lines->out, '\n');
    if (!flush_if_full(lines))
        vm_stop(vm, OUTCOME_LIMIT, "the trace cannot be written");
}

static ValueKind spell_value(Vm *vm, const LlvmModule *module, LlvmTypeId type,
                             const uint64_t *words, Buffer *out) {
    SCOPED(arena_release) Arena scratch = {0};
    uint64_t bits = 0;
    const ValueKind kind = value_show(&scratch, vm, module, type, words, &bits, out);
    if (kind == VALUE_NONE)
        buffer_add_byte(out, '?');
    else if (kind != VALUE_TEXT) /* which value_show has added */
        run_value_spell(kind, bits, NULL, out);
    return kind;
}

static void put_value(TraceLines *lines, Vm *vm, JsonWriter *writer, const char *key,
                      LlvmTypeId type, const uint64_t *words) {
    lines->value.length = 0;
    const ValueKind kind =
        spell_value(vm, walk_top(&lines->walk)->function->module, type, words, &lines->value);
    const Text spelt = buffer_text(&lines->value);
    /* JSON has no number for a pointer in hex, nor for "inf", "nan" or "?". */
    const bool finite = spelt.length && byte_is_digit(spelt.bytes[spelt.length - 1]);
    const bool is_number = finite && kind != VALUE_POINTER;
    if (is_number || kind == VALUE_TEXT)
        json_put_raw(writer, key, spelt);
    else
        json_put_text(writer, key, spelt);
}

static void print_block_text(TraceLines *lines, Vm *vm, const WalkFrame *frame) {
    const TraceBlock *block = &frame->plan->blocks[frame->block];
    const uint64_t *coordinates = walk_coordinates(&lines->walk, frame);
    Buffer *out = &lines->out;
    buffer_add_repeated(out, ' ', 2 * ((size_t)vm_depth(vm) - 1));
    buffer_add_text(out, block->name);
    buffer_add_byte(out, '(');
    for (uint32_t i = 0; i < block->depth; i++) {
        if (i)
            buffer_add_byte(out, ',');
        buffer_add_unsigned(out, coordinates[i]);
    }
    buffer_add_byte(out, ')');
    if (!lines->options->scalars)
        return;
    for (uint32_t i = 0; i < block->scalar_count; i++) {
        const StatementId statement = block->scalars[i].statement;
        buffer_add_text(out, block->scalars[i].label);
        spell_value(vm, frame->function->module,
                    frame->function->body->instructions[statement].type,
                    vm_value(vm, llvm_value(LLVM_RESULT, statement)), out);
    }
}

static void print_block_json(TraceLines *lines, Vm *vm, const WalkFrame *frame) {
    const TraceBlock *block = &frame->plan->blocks[frame->block];
    const LlvmFunction *body = frame->function->body;
    JsonWriter writer = {.out = &lines->out};
    json_open_object(&writer, NULL);
    json_put_unsigned(&writer, "step", vm_steps(vm));
    json_put_unsigned(&writer, "depth", vm_depth(vm) - 1);
    json_put_text(&writer, "function", frame->function->name.symbol);
    json_put_text(&writer, "block", body->blocks[frame->block].name);
    json_open_array(&writer, "coordinates");
    for (uint32_t i = 0; i < block->depth; i++)
        json_put_unsigned(&writer, NULL, walk_coordinates(&lines->walk, frame)[i]);
    json_close_array(&writer);
    if (lines->options->scalars) {
        json_open_object(&writer, "scalars");
        for (uint32_t i = 0; i < block->scalar_count; i++) {
            const TraceScalar *scalar = &block->scalars[i];
            char name[256];
            snprintf(name, sizeof name, "%.*s",
                     TEXT_FORMAT(body->instructions[scalar->statement].name));
            put_value(lines, vm, &writer, name, body->instructions[scalar->statement].type,
                      vm_value(vm, llvm_value(LLVM_RESULT, scalar->statement)));
        }
        json_close_object(&writer);
    }
    json_close_object(&writer);
}

static VmWatch on_watch(void *context, const VmFunction *function) {
    const TraceLines *lines = context;
    if (lines->chosen && !lines->chosen[function->index])
        return VM_WATCH_NOTHING;
    return lines->options->memory ? VM_WATCH_STATEMENTS : VM_WATCH_BLOCKS;
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    (void)vm;
    walk_enter(&((TraceLines *)context)->walk, function);
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    (void)vm, (void)function, (void)result;
    walk_leave(&((TraceLines *)context)->walk);
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId block) {
    TraceLines *lines = context;
    (void)function;
    walk_block(&lines->walk, block);
    if (!begin_line(lines, vm))
        return;
    if (lines->options->json)
        print_block_json(lines, vm, walk_top(&lines->walk));
    else
        print_block_text(lines, vm, walk_top(&lines->walk));
    end_line(lines, vm);
}

static void on_access(void *context, Vm *vm, VmAddress address, uint64_t size, bool stored) {
    (void)vm, (void)size, (void)stored;
    ((TraceLines *)context)->accessed = address;
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                         const uint64_t *value) {
    TraceLines *lines = context;
    const LlvmInstruction *instruction = &function->body->instructions[statement];
    const bool stores = instruction->opcode == LLVM_STORE;
    if (!stores && instruction->opcode != LLVM_LOAD)
        return;
    if (!begin_line(lines, vm))
        return;
    const LlvmOperand *operands = llvm_operands(function->body, instruction);
    const LlvmTypeId type = stores ? operands[0].type : instruction->type;
    const Text pointer = llvm_text(function->module, operands[stores].span);
    const char *verb = llvm_opcodes[instruction->opcode].spelling;
    if (stores)
        value = vm_value(vm, operands[0].value);
    char address[24];
    snprintf(address, sizeof address, "0x%llx", (unsigned long long)lines->accessed);
    if (lines->options->json) {
        JsonWriter writer = {.out = &lines->out};
        json_open_object(&writer, NULL);
        put_value(lines, vm, &writer, verb, type, value);
        json_put_text(&writer, "pointer", pointer);
        json_put_string(&writer, "address", address);
        json_close_object(&writer);
    } else {
        buffer_format(&lines->out, "%*s %s ", 2 * ((int)vm_depth(vm) - 1), "", verb);
        spell_value(vm, function->module, type, value, &lines->out);
        buffer_add_string(&lines->out, stores ? " to " : " from ");
        buffer_add_printable(&lines->out, pointer);
        buffer_format(&lines->out, "=%s", address);
    }
    end_line(lines, vm);
}

static void on_starting(void *context, Vm *vm) {
    (void)vm;
    ((TraceLines *)context)->started = true;
}

static bool on_write(void *context, int stream, Text bytes) {
    TraceLines *lines = context;
    if (stream != VM_STDOUT) {
        /* What is pending goes first, so that a terminal shows both streams in order. */
        if (!flush(lines))
            return false;
        return lines->options->write(lines->options->context, stream, bytes);
    }
    if (lines->options->json) {
        JsonWriter writer = {.out = &lines->out};
        json_open_object(&writer, NULL);
        json_put_text(&writer, "stdout", bytes);
        json_close_object(&writer);
        bytes = TEXT("\n");
    }
    buffer_add_text(&lines->out, bytes);
    return flush_if_full(lines);
}

TraceLines *trace_lines_create(Arena *arena, CaseProgram *program, const TraceLineOptions *options,
                               Error *error) {
    TraceLines *lines = ARENA_NEW(arena, TraceLines);
    lines->options = options;
    lines->walk = walk_create(arena, program->program);
    lines->observer = (VmObserver){.context = lines,
                                   .watch = on_watch,
                                   .enter = on_enter,
                                   .leave = on_leave,
                                   .block = on_block,
                                   .statement = on_statement,
                                   .access = on_access};
    if (options->functions.count) {
        lines->chosen = symbols_choose(arena, program, &options->functions, error);
        if (!lines->chosen)
            return NULL;
    }
    return lines;
}

void trace_lines_release(TraceLines **lines) {
    if (!*lines)
        return;
    buffer_release(&(*lines)->out);
    buffer_release(&(*lines)->value);
}

CaseWatch trace_lines_watch(TraceLines *lines) {
    return (CaseWatch){.observer = &lines->observer, .starting = on_starting, .write = on_write};
}

bool trace_lines_finish(TraceLines *lines, bool *cut, Error *error) {
    *cut = lines->cut;
    if (!flush(lines))
        return error_set(error, "cannot write the trace");
    return true;
}
