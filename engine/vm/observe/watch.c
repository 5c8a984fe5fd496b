/* watch.c: what an observer is told and may ask, and changing the code of running frames when it
 * asks to watch more or less. */
#include "engine/vm/machine/machine.h"

uint64_t vm_steps(const Vm *vm) {
    if (vm->stopped)
        return vm->final_steps;
    const bool begun = vm->top && vm->top->code && !vm->between_ops;
    return machine_charged(vm) + (begun ? frame_place(vm->top)->pending : 0);
}

uint32_t vm_depth(const Vm *vm) { return (uint32_t)(vm->top - vm->frames) - vm->boundary_count; }

static const Frame *frame_at(const Vm *vm, uint32_t level) {
    uint32_t index = level + 1;
    for (uint32_t i = 0; i < vm->boundary_count && vm->boundaries[i]->frame <= index; i++)
        index++;
    return &vm->frames[index];
}

const VmFunction *vm_frame(const Vm *vm, uint32_t level, StatementId *statement) {
    const Frame *frame = frame_at(vm, level);
    *statement = frame_place(frame)->statement;
    return &frame->code->function->function;
}

VmHistory vm_history(const Vm *vm, uint32_t level) {
    const Frame *frame = frame_at(vm, level);
    const Function *function = frame->code->function;
    const OpPlace *place = frame_place(frame);
    const uint32_t point = frame == vm->top && vm->between_ops ? place->point : NO_POINT;
    if (point == ENTRY_POINT)
        return (VmHistory){&function->function};
    const BlockId block = function->function.body->instructions[place->statement].block;
    return (VmHistory){&function->function,
                       true,
                       frame->marked,
                       point == block_point(block) ? NO_BLOCK : block,
                       (const uint64_t *)(frame->registers + function->layout->arguments),
                       (const uint64_t *)(frame->registers + function->layout->coordinates)};
}

void vm_mark_frames(Vm *vm) {
    for (Frame *frame = vm->top; frame->code; frame--)
        frame->marked = true;
}

static const uint64_t *scratch_word(Vm *vm, uint64_t word) {
    uint64_t *slot = &vm->scratch[vm->scratch_next++ % COUNT_OF(vm->scratch)];
    *slot = word;
    return slot;
}

static const uint64_t *constant_value(Vm *vm, const VmFunction *function, uint32_t constant) {
    uint64_t word;
    if (constant_word(vm->program, function->unit, constant, &word))
        return scratch_word(vm, word);
    const uint64_t key = (uint64_t)function->unit << 32 | constant;
    const uint32_t known = handle_map_get(&vm->constant_numbers, key);
    if (known != TABLE_NONE)
        return vm->constants.items[known];
    const Shape shape = shape_of(function->module, function->module->constants[constant].type);
    const uint64_t *value =
        constant_registers(vm->program, function->unit, constant, shape, &vm->arena);
    if (!VECTOR_PUSH(&vm->arena, &vm->constants, value) ||
        !handle_map_set(&vm->arena, &vm->constant_numbers, key, vm->constants.count - 1))
        host_out_of_memory(vm);
    return value;
}

static VmAddress cell_address(const Vm *vm, uint32_t cell) {
    return CELL_ADDRESSES + ((uint64_t)vm_depth(vm) << 20) + cell;
}

const uint64_t *vm_value(Vm *vm, LlvmValue value) {
    const Frame *frame = vm->top;
    while (frame->code && !frame->code->function)
        frame--;
    if (!frame->code || llvm_value_kind(value) == LLVM_BLOCK)
        return NULL;
    const Function *function = frame->code->function;
    if (llvm_value_kind(value) == LLVM_CONSTANT)
        return constant_value(vm, &function->function, llvm_value_index(value));
    const uint32_t offset =
        function->layout->registers[value_number(function->function.body, value)];
    if (offset != NO_REGISTER)
        return function->layout->room ? (const uint64_t *)(frame->registers + offset) : NULL;
    const uint32_t cell = layout_cell(function->layout, value);
    return cell == NO_REGISTER ? NULL : scratch_word(vm, cell_address(vm, cell));
}

static void tell_access(Vm *vm, const Op *op) {
    const VmObserver *observer = vm->options.observer;
    const uint8_t *registers = vm->top->registers;
    const VmAddress address =
        op->b == NO_REGISTER ? cell_address(vm, op->d) : word_load(registers + op->b);
    if (observer->access)
        observer->access(observer->context, vm, address, word_load(registers + op->c),
                         op->a == EVENT_STORE);
}

bool watch_event(Vm *vm) {
    const VmObserver *observer = vm->options.observer;
    const Op *op = vm->top->op;
    const VmFunction *function = &vm->top->code->function->function;
    switch ((Event)op->a) {
    case EVENT_ENTER:
        if (observer->enter)
            observer->enter(observer->context, vm, function);
        break;
    case EVENT_LEAVE:
        if (observer->leave)
            observer->leave(observer->context, vm, function,
                            (const uint64_t *)(vm->top->registers + op->b));
        break;
    case EVENT_BLOCK:
        if (observer->block)
            observer->block(observer->context, vm, function, op->b);
        break;
    case EVENT_STATEMENT:
        if (observer->statement)
            observer->statement(observer->context, vm, function, op->b,
                                op->c ? vm_value(vm, llvm_value(LLVM_RESULT, op->b)) : NULL);
        break;
    default: tell_access(vm, op);
    }
    return !vm->stopped;
}

void watch_update_horizon(Vm *vm) {
    const int64_t steps = (int64_t)machine_charged(vm);
    uint64_t horizon = vm->alarm < vm->options.limits.steps ? vm->alarm : vm->options.limits.steps;
    horizon = horizon < INT64_MAX / 2 ? horizon : INT64_MAX / 2;
    vm->horizon = vm->rewatching ? steps - 1 : (int64_t)horizon;
    vm->fuel = vm->horizon - steps;
}

void vm_set_alarm(Vm *vm, uint64_t steps) {
    vm->alarm = steps;
    watch_update_horizon(vm);
}

void vm_rewatch(Vm *vm) {
    memset(vm->watches, 0, vm->program->function_count);
    memset(vm->ready, 0, vm->program->callees.count * sizeof *vm->ready);
    vm->rewatching = true;
    watch_update_horizon(vm);
}

/* The innermost frame is at a point or just after a call, and every other is in a call. */
static bool change_code(Vm *vm, Frame *frame) {
    Function *function = &vm->program->functions[frame->code->function->function.index];
    const VmCode *code = calls_code(vm, function);
    if (!code)
        return false;
    const OpPlace *place = frame_place(frame);
    const bool returned = frame == vm->top && place->point == NO_POINT;
    const uint32_t point = frame == vm->top && !returned
                               ? place->point
                               : call_point(function->function.body, place[-returned].statement);
    if (code != frame->code)
        frame->op = code->ops + code->points[point] + returned;
    frame->code = code;
    return true;
}

bool machine_attend(Vm *vm) {
    vm->between_ops = true;
    if (machine_check_steps(vm) && machine_charged(vm) > vm->alarm) {
        vm->alarm = UINT64_MAX;
        if (vm->options.observer && vm->options.observer->alarm)
            vm->options.observer->alarm(vm->options.observer->context, vm);
    }
    for (Frame *frame = vm->top; vm->rewatching && !vm->stopped && frame->code; frame--)
        if (frame->code->function)
            change_code(vm, frame);
    vm->rewatching = vm->between_ops = false;
    watch_update_horizon(vm);
    return !vm->stopped;
}
