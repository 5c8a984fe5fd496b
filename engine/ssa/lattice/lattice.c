/* lattice.c: the Domain of facts, and one solver for each function, resumed in sweeps over the call
 * graph until no argument or result grows. */
#include "engine/ssa/lattice/lattice.h"

#include "engine/ssa/lattice/solver.h"
#include "engine/ssa/lattice/transfer.h"
#include "engine/ssa/queue.h"

enum { CHANGES_BEFORE_WIDENING = 8, MOST_LIMITS = 64 };

/* A fact that crosses a call. It is passed on when its function runs, not at each growth. */
typedef struct {
    Fact gathered, passed;
    uint32_t changes;
} Channel;

struct FunctionLattice {
    Transfer transfer;
    Lattice *lattice;
    Solver *solver; /* NULL if it is not in SSA form */
    ValueId *parameters;
    Channel *arguments;
    uint32_t parameter_count;
    Channel returned;
    uint32_t rank;    /* its place in the call graph's order */
    bool entered;     /* something may call it */
    bool open;        /* with any arguments */
    bool replaceable; /* callers may not rely on `returned` */
};

struct Lattice {
    Arena *arena;
    const CallGraph *calls;
    FunctionLattice *functions;
    Queue pending; /* of ranks */
    bool solved;   /* nothing crosses a call any more */
};

static uint32_t traits(void *context, StatementId statement) {
    const FunctionLattice *function = context;
    const OperationKind kind = transfer_operation(&function->transfer, statement).kind;
    switch (kind) {
    case OPERATION_UNKNOWN: return 0;
    case OPERATION_CALL:
        if (!uses_statement(function->transfer.uses, statement).calls)
            return 0;
        return TRAIT_READS | TRAIT_ACTS;
    case OPERATION_RETURN: return TRAIT_READS | TRAIT_ACTS;
    case OPERATION_BRANCH:
    case OPERATION_SWITCH: return TRAIT_BRANCHES;
    case OPERATION_ASSUME: return TRAIT_ASSUMES;
    case OPERATION_COMPARE: return TRAIT_READS | TRAIT_COMPARES;
    default: return TRAIT_READS;
    }
}

static void pass_arguments(FunctionLattice *callee, Operands arguments) {
    Lattice *lattice = callee->lattice;
    const Fact missing = fact_other();
    bool grew = !callee->entered;
    callee->entered = true;
    for (uint32_t i = 0; i < callee->parameter_count && !callee->open; i++)
        grew |= fact_join(lattice->arena, &callee->arguments[i].gathered,
                          i < arguments.count ? operand_fact(arguments, i) : &missing);
    if (grew)
        queue_add(&lattice->pending, callee->rank);
}

static void call(const FunctionLattice *caller, StatementId id, Operands arguments, Fact *result) {
    const SsaStatement statement = uses_statement(caller->transfer.uses, id);
    if (!statement.calls)
        return;
    FunctionLattice *callee = &caller->lattice->functions[statement.callee];
    if (!callee->solver)
        return;
    if (!caller->lattice->solved)
        pass_arguments(callee, arguments);
    if (!callee->replaceable)
        fact_meet(caller->lattice->arena, result, &callee->returned.passed);
}

static void transfer(void *context, StatementId statement, ValueId result, Operands operands,
                     void *fact) {
    FunctionLattice *function = context;
    const Operation operation = transfer_operation(&function->transfer, statement);
    Fact widest = result == NO_VALUE ? fact_other() : transfer_widest(&function->transfer, result);
    operands = operation_operands(&operation, operands);
    if (operation.kind == OPERATION_CALL)
        call(function, statement, operands, &widest);
    else if (operation.kind == OPERATION_RETURN)
        fact_join(function->lattice->arena, &function->returned.gathered,
                  operands.count ? operand_fact(operands, 0) : &widest);
    else
        widest = transfer_evaluate(&function->transfer, statement, &operation, operands, &widest);
    *(Fact *)fact = widest;
}

static uint32_t guards(void *context, StatementId statement, BlockId target, Guard *found) {
    return transfer_guards(&((FunctionLattice *)context)->transfer, statement, target, found);
}

static void widest(void *context, ValueId value, void *fact) {
    *(Fact *)fact = transfer_widest(&((FunctionLattice *)context)->transfer, value);
}

static void refine(void *context, const Guard *guard, Operands operands, void *fact) {
    (void)context;
    *(Fact *)fact = transfer_refine(guard, operands);
}

static void choose(void *context, StatementId branch, Operands operands, bool *closed) {
    transfer_choose(&((FunctionLattice *)context)->transfer, branch, operands, closed);
}

static bool join(void *context, void *fact, const void *other) {
    return fact_join(((FunctionLattice *)context)->transfer.arena, fact, other);
}

static bool meet(void *context, void *fact, const void *other) {
    return fact_meet(((FunctionLattice *)context)->transfer.arena, fact, other);
}

/* A counter stops at, just before or just after what it is compared with. */
static void widen(void *context, const void *old, void *fact, Operands compared) {
    uint64_t limits[MOST_LIMITS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < compared.count && count + 6 <= MOST_LIMITS; i++) {
        const Fact *limit = operand_fact(compared, i);
        const bool has_range = limit->sort == FACT_INTEGER || fact_points_into_object(limit);
        if (!has_range || fact_is_bare(limit))
            continue;
        for (int distance = -1; distance <= 1; distance++) {
            limits[count++] = limit->integer.low + distance;
            limits[count++] = limit->integer.high + distance;
        }
    }
    fact_widen(((FunctionLattice *)context)->transfer.arena, old, fact, limits, count);
}

static const Domain facts_domain = {
    .fact_size = sizeof(Fact),
    .traits = traits,
    .guards = guards,
    .widest = widest,
    .transfer = transfer,
    .refine = refine,
    .choose = choose,
    .join = join,
    .meet = meet,
    .widen = widen,
};

/* Returns whether what is passed grew. */
static bool pass_on(Arena *arena, Channel *channel) {
    const Fact before = channel->passed;
    if (!fact_join(arena, &channel->passed, &channel->gathered))
        return false;
    if (++channel->changes > CHANGES_BEFORE_WIDENING)
        fact_widen(arena, &before, &channel->passed, NULL, 0);
    return true;
}

static void tell_callers(Lattice *lattice, const FunctionLattice *callee) {
    if (callee->replaceable)
        return;
    const CallGraph *calls = lattice->calls;
    const BlockSpan sites = lists_get(&calls->sites_by_callee, calls->order[callee->rank]);
    for (uint32_t i = 0; i < sites.count; i++) {
        const CallSite *site = &calls->sites[sites.ids[i]];
        const FunctionLattice *caller = &lattice->functions[site->caller];
        solver_revisit(caller->solver, site->statement);
        if (caller->entered)
            queue_add(&lattice->pending, caller->rank);
    }
}

static void run(Lattice *lattice, FunctionLattice *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (pass_on(lattice->arena, &function->arguments[i])) {
            Fact fact = transfer_widest(&function->transfer, function->parameters[i]);
            fact_meet(lattice->arena, &fact, &function->arguments[i].passed);
            solver_raise_argument(function->solver, function->parameters[i], &fact);
        }
    }
    solver_run(function->solver);
    if (pass_on(lattice->arena, &function->returned))
        tell_callers(lattice, function);
}

static void run_pending(Lattice *lattice) {
    while (lattice->pending.count > 0)
        for (uint32_t rank = 0; (rank = queue_take(&lattice->pending, rank)) != QUEUE_END; rank++)
            run(lattice, &lattice->functions[lattice->calls->order[rank]]);
}

static void open_function(FunctionLattice *function) {
    pass_arguments(function, (Operands){0});
    function->open = true;
}

static void prepare(Lattice *lattice, const LatticeAdapter *adapter, const SsaFunction *code,
                    FunctionLattice *function) {
    const Uses *uses = &code->uses;
    function->lattice = lattice;
    function->transfer = (Transfer){.arena = lattice->arena,
                                    .adapter = adapter,
                                    .uses = uses,
                                    .block_count = code->flow.graph.block_count};
    function->replaceable = adapter->replaceable && adapter->replaceable(uses->ssa.function);
    HandleVector parameters = {0};
    for (ValueId value = 0; value < uses->value_count; value++)
        if (uses->kind[value] == VALUE_ARGUMENT)
            VECTOR_PUSH(lattice->arena, &parameters, value);
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
    function->arguments = ARENA_ARRAY(lattice->arena, Channel, parameters.count);
    function->solver = solver_create(lattice->arena, &code->flow, uses, &facts_domain, function);
}

/* Callees first, so that a caller may gain from a narrowed result. */
static void narrow(Lattice *lattice, FunctionLattice *function) {
    solver_narrow(function->solver);
    const Uses *uses = function->transfer.uses;
    Fact returned = {0};
    for (BlockId block = 0; block < function->transfer.block_count; block++) {
        for (StatementId id = uses->first_statement[block + 1];
             id-- > uses->first_statement[block] && uses_statement(uses, id).terminator;) {
            const Operation operation = transfer_operation(&function->transfer, id);
            if (operation.kind != OPERATION_RETURN || !solver_reaches(function->solver, block))
                continue;
            const Fact *result = lattice_operand(function, id, operation.first_operand);
            fact_join(lattice->arena, &returned, result ? result : (Fact[]){fact_other()});
        }
    }
    if (fact_meet(lattice->arena, &function->returned.passed, &returned))
        tell_callers(lattice, function);
}

Lattice *lattice_solve(Arena *arena, const LatticeAdapter *adapter, const SsaFunction *functions,
                       uint32_t count, const CallGraph *calls, bool trust_callers) {
    Lattice *lattice = ARENA_NEW(arena, Lattice);
    *lattice = (Lattice){
        .arena = arena, .calls = calls, .functions = ARENA_ARRAY(arena, FunctionLattice, count)};
    queue_create(arena, count, &lattice->pending);
    for (uint32_t rank = 0; rank < count; rank++) {
        const SsaFunction *code = &functions[calls->order[rank]];
        FunctionLattice *function = &lattice->functions[calls->order[rank]];
        if (!code->uses.ssa.ops)
            continue;
        function->rank = rank;
        prepare(lattice, adapter, code, function);
        const bool callers_known = trust_callers && adapter->callers_known &&
                                   adapter->callers_known(code->uses.ssa.function);
        if (!callers_known)
            open_function(function);
    }
    run_pending(lattice);
    /* A function that nothing calls still deserves facts. */
    for (uint32_t rank = 0; rank < count; rank++) {
        FunctionLattice *function = &lattice->functions[calls->order[rank]];
        if (function->solver && !function->entered) {
            open_function(function);
            run_pending(lattice);
        }
    }
    lattice->solved = true;
    for (uint32_t rank = count; rank-- > 0;)
        if (lattice->functions[calls->order[rank]].solver)
            narrow(lattice, &lattice->functions[calls->order[rank]]);
    return lattice;
}

const FunctionLattice *lattice_function(const Lattice *lattice, FunctionId function) {
    return &lattice->functions[function];
}

bool lattice_reaches(const FunctionLattice *function, BlockId block) {
    return solver_reaches(function->solver, block);
}

const Fact *lattice_fact(const FunctionLattice *function, ValueId value) {
    assert(value < function->transfer.uses->value_count);
    return solver_fact(function->solver, value);
}

const Fact *lattice_returned(const FunctionLattice *function) { return &function->returned.passed; }

const Fact *lattice_operand(const FunctionLattice *function, StatementId statement,
                            uint32_t index) {
    const Operands operands = solver_operands(function->solver, statement);
    return index < operands.count ? operand_fact(operands, index) : NULL;
}
