/* lattice_check.c: solves the lattice of a module when a run first enters it, and tests what the
 * observer is shown. */
#include "engine/vm/observe/lattice_check.h"

#include "engine/formats/llvm/ssa.h"
#include "engine/llvm/cfg.h"
#include "engine/ssa/lattice/explain.h"
#include "engine/vm/link/program.h"

enum { MOST_MESSAGES = 10 };

typedef struct {
    SsaFunction *functions; /* by the module's; NULL until a run enters the module */
    CallGraph calls;
    const Lattice *lattices[2]; /* by whether callers are trusted */
    VmAddress *addresses;       /* by the module's globals; 0 where there is none */
    bool entered_from_outside;  /* in this run */
} UnitState;

/* A place that has had its message: a statement, or with NO_STATEMENT a function's entry or exit.
 */
typedef struct {
    const VmFunction *function;
    StatementId statement;
} Fault;

/* What is known of one function. */
typedef struct {
    LatticeCheck *check;
    const VmFunction *function;
    const LlvmSsa *ssa;
    const FunctionLattice *facts;
    const Fact **results; /* by statement; NULL where there is nothing to test */
} Subject;

struct LatticeCheck {
    Vm *vm;
    Subject *subjects[2]; /* by whether callers are trusted, and by the program's functions */
    Arena *arena;
    const VmProgram *program;
    const LatticeAdapter *adapter;
    VmObserver observer;
    UnitState *units;
    uint32_t unit_count;
    uint64_t violations;
    Fault faults[MOST_MESSAGES];
    uint32_t fault_count;
    Text messages;
};

static void open_unit(LatticeCheck *check, const VmFunction *member, UnitState *unit) {
    Arena *arena = check->arena;
    const LlvmModule *module = member->module;
    LlvmSsaModule *shared = llvm_ssa_share(arena, module);
    unit->functions = ARENA_ARRAY(arena, SsaFunction, module->function_count);
    unit->addresses = ARENA_ARRAY(arena, VmAddress, module->global_count);
    for (uint32_t i = 0; i < module->global_count; i++)
        unit->addresses[i] = vm_find_address(check->program, member->unit, module->globals[i].name);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *body = &module->functions[i];
        if (!body->block_count)
            continue;
        Ssa ssa;
        llvm_ssa_open(arena, shared, body, &ssa);
        ssa_function_compute(arena, llvm_cfg(body), ssa, &unit->functions[i]);
    }
    call_graph_compute(arena, unit->functions, module->function_count, &unit->calls);
}

static void open_subject(LatticeCheck *check, const VmFunction *function, bool trust,
                         Subject *subject) {
    const LlvmModule *module = function->module;
    UnitState *unit = &check->units[function->unit];
    if (!unit->functions)
        open_unit(check, function, unit);
    if (!unit->lattices[trust])
        unit->lattices[trust] = lattice_solve(check->arena, check->adapter, unit->functions,
                                              module->function_count, &unit->calls, trust);
    const Fact **results =
        ARENA_ARRAY(check->arena, const Fact *, function->body->instruction_count);
    const FunctionId id = (FunctionId)(function->body - module->functions);
    *subject = (Subject){.check = check,
                         .function = function,
                         .ssa = unit->functions[id].uses.ssa.function,
                         .facts = lattice_function(unit->lattices[trust], id),
                         .results = results};
    for (StatementId statement = 0; statement < function->body->instruction_count; statement++) {
        const ValueId value = subject->ssa->results[statement];
        if (value != NO_VALUE && !fact_is_bare(lattice_fact(subject->facts, value)))
            results[statement] = lattice_fact(subject->facts, value);
    }
}

static const Subject *subject_of(LatticeCheck *check, Vm *vm, const VmFunction *function) {
    const bool trust = !check->units[function->unit].entered_from_outside;
    Subject *subject = &check->subjects[trust][function->index];
    check->vm = vm;
    if (!subject->function)
        open_subject(check, function, trust, subject);
    return subject;
}

/* A fact may say at which offsets of which object a pointer lies. That goes untested if the
 * object's start is unknown, as for a local that the VM keeps in a register. */
static bool pointer_fits(const Subject *subject, const Fact *fact, VmAddress address) {
    if (address == 0)
        return !fact_excludes_null(fact);
    if (!fact->may_be_other)
        return false;
    if (fact->object == NO_OBJECT)
        return true;
    const LlvmModule *module = subject->function->module;
    VmAddress start = 0;
    MemoryObject local;
    if (fact->object < module->global_count)
        start = subject->check->units[subject->function->unit].addresses[fact->object];
    else if (fact_is_near_object(fact) && memory_find(subject->check->vm, address, &local))
        start = local.start;
    return start == 0 || integer_fact_contains(&fact->integer, address - start);
}

static bool scalar_fits(const Subject *subject, const Fact *fact, uint64_t bits) {
    switch (fact->sort) {
    case FACT_POINTER: return pointer_fits(subject, fact, bits);
    case FACT_INTEGER:
    case FACT_FLOAT: return integer_fact_contains(&fact->integer, bits);
    default: return false;
    }
}

static bool fits(const Subject *subject, const Fact *fact, LlvmTypeId type_id, const char *bytes) {
    const LlvmType *type = &subject->function->module->types[type_id];
    if (fact->sort == FACT_NOTHING)
        return false;
    if (fact->sort == FACT_OTHER)
        return true;
    if (fact->sort != FACT_AGGREGATE) {
        uint64_t bits = 0;
        memcpy(&bits, bytes, LESSER(type->store_size, sizeof bits));
        return scalar_fits(subject, fact, bits);
    }
    for (uint32_t i = 0; i < fact->field_count; i++) {
        const bool is_struct = type->kind == LLVM_TYPE_STRUCT;
        const LlvmTypeId field = is_struct ? type->members[i] : type->element;
        const uint64_t offset =
            is_struct ? type->offsets[i] : i * subject->function->module->types[field].size;
        if (!fits(subject, &fact->fields[i], field, bytes + offset))
            return false;
    }
    return true;
}

/* Counts a violation. If it needs a message, starts one and returns true. */
static bool note_violation(const Subject *subject, StatementId statement, Buffer *out) {
    LatticeCheck *check = subject->check;
    const VmFunction *function = subject->function;
    check->violations++;
    for (uint32_t i = 0; i < check->fault_count; i++)
        if (check->faults[i].function == function && check->faults[i].statement == statement)
            return false;
    if (check->fault_count == MOST_MESSAGES)
        return false;
    check->faults[check->fault_count++] = (Fault){function, statement};
    buffer_add_text(out, check->messages);
    uint32_t line = function->module->globals[function->body->global].line;
    if (statement != NO_STATEMENT)
        line = function->body->instructions[statement].line;
    buffer_format(out, "%s:%u: ", function->module->source.path, line);
    return true;
}

static void finish_message(LatticeCheck *check, Buffer *out) {
    buffer_add_byte(out, '\n');
    check->messages = buffer_finish(out, check->arena);
}

/* name is empty for the function's result. */
static void check_value(const Subject *subject, StatementId statement, Text name, LlvmTypeId type,
                        const Fact *fact, const uint64_t *value) {
    if (!value || fits(subject, fact, type, (const char *)value))
        return;
    SCOPED(buffer_release) Buffer out = {0};
    if (!note_violation(subject, statement, &out))
        return;
    buffer_add_string(&out, name.length ? "%" : "the result");
    buffer_add_printable(&out, name);
    buffer_add_string(&out, " was inferred to be ");
    if (lattice_describe(subject->check->adapter, subject->ssa, fact, &out) == LATTICE_UNREACHABLE)
        buffer_add_string(&out, "unreachable");
    uint64_t bits;
    const ValueKind kind = vm_value_shown(subject->function->module, type, value, &bits);
    buffer_add_string(&out, kind == VALUE_NONE ? ", but was not" : ", but was ");
    run_value_spell(kind, bits, NULL, &out);
    finish_message(subject->check, &out);
}

static VmWatch watch(void *context, const VmFunction *function) {
    (void)context;
    (void)function;
    return VM_WATCH_STATEMENTS;
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    LatticeCheck *check = context;
    const Subject *subject = subject_of(check, vm, function);
    /* A case may call an internal function with arguments that its module never passes. */
    if (vm_depth(vm) == 1 && check->adapter->callers_known(subject->ssa)) {
        check->units[function->unit].entered_from_outside = true;
        subject = subject_of(check, vm, function);
    }
    for (uint32_t i = 0; i < function->body->parameter_count; i++) {
        const LlvmParameter *parameter = &function->body->parameters[i];
        check_value(subject, NO_STATEMENT, parameter->name, parameter->type,
                    lattice_fact(subject->facts, i), vm_value(vm, llvm_value(LLVM_ARGUMENT, i)));
    }
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    const Subject *subject = subject_of(context, vm, function);
    check_value(subject, NO_STATEMENT, (Text){0}, function_type(function)->element,
                lattice_returned(subject->facts), result);
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId id) {
    const Subject *subject = subject_of(context, vm, function);
    const LlvmBlock *block = &function->body->blocks[id];
    if (lattice_reaches(subject->facts, id))
        return;
    SCOPED(buffer_release) Buffer out = {0};
    if (!note_violation(subject, block->first_statement, &out))
        return;
    buffer_add_string(&out, "block %");
    buffer_add_printable(&out, block->name);
    buffer_add_string(&out, " was inferred to be dead, but ran");
    finish_message(subject->check, &out);
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId id,
                         const uint64_t *value) {
    if (!value)
        return;
    const Subject *subject = subject_of(context, vm, function);
    const Fact *fact = subject->results[id];
    /* Nearly every value is a scalar that fits, so try that first. */
    if (!fact || scalar_fits(subject, fact, *value))
        return;
    const LlvmInstruction *instruction = &function->body->instructions[id];
    check_value(subject, id, instruction->name, instruction->type, fact, value);
}

LatticeCheck *lattice_check_create(Arena *arena, const VmProgram *program,
                                   const LatticeAdapter *adapter) {
    const uint32_t function_count = vm_function_count(program);
    const uint32_t unit_count =
        function_count ? vm_function(program, function_count - 1)->unit + 1 : 0;
    LatticeCheck *check = ARENA_NEW(arena, LatticeCheck);
    UnitState *units = ARENA_ARRAY(arena, UnitState, unit_count);
    Subject *subjects = ARENA_ARRAY(arena, Subject, 2 * (size_t)function_count);
    *check = (LatticeCheck){.subjects = {subjects, subjects + function_count},
                            .arena = arena,
                            .program = program,
                            .adapter = adapter,
                            .observer = {.context = check,
                                         .watch = watch,
                                         .enter = on_enter,
                                         .leave = on_leave,
                                         .block = on_block,
                                         .statement = on_statement},
                            .units = units,
                            .unit_count = unit_count};
    return check;
}

const VmObserver *lattice_check_begin(LatticeCheck *check) {
    check->violations = check->fault_count = 0;
    check->messages = (Text){0};
    for (uint32_t unit = 0; unit < check->unit_count; unit++)
        check->units[unit].entered_from_outside = false;
    return &check->observer;
}

void lattice_check_result(LatticeCheck *check, LatticeViolations *violations) {
    *violations = (LatticeViolations){check->violations, check->messages};
}
