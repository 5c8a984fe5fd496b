/* sites.c: which accesses and branches are worth simulating. The rest are taken to hit the cache,
 * or to be predicted. */
#include "engine/cost/planner.h"
#include "engine/cost/predictor.h"

enum {
    LARGEST_HOT_VARIABLE = 4096, /* a local or global up to this size is always in the cache */
    LONGEST_WAY_TO_BASE = 16,
};

/* False if an index is no constant. */
static bool add_offset(const LlvmModule *module, LlvmTypeId type, uint32_t position,
                       const LlvmConstant *index, LlvmTypeId *next, int64_t *offset) {
    if (!index || index->kind != LLVM_CONSTANT_INTEGER)
        return false;
    const LlvmType *outer = &module->types[type];
    const int64_t number = integer_signed(LESSER(module->types[index->type].bits, 64), index->bits);
    *next = type;
    if (position > 1 && outer->kind == LLVM_TYPE_STRUCT) {
        if (!outer->members || (uint64_t)number >= outer->count || !outer->offsets)
            return false;
        *next = outer->members[number];
        *offset = (int64_t)((uint64_t)*offset + outer->offsets[number]);
        return true;
    }
    if (position > 1)
        *next = outer->element;
    *offset = (int64_t)((uint64_t)*offset + (uint64_t)number * module->types[*next].size);
    return true;
}

static bool add_constant_indices(const Planner *planner, const LlvmInstruction *address,
                                 int64_t *offset) {
    const LlvmOperand *operands = llvm_operands(planner->body, address);
    LlvmTypeId type = address->source_type;
    int64_t sum = *offset;
    for (uint32_t i = 1; i < address->operand_count; i++)
        if (!add_offset(planner->module, type, i, llvm_constant(planner->module, operands[i].value),
                        &type, &sum))
            return false;
    *offset = sum;
    return true;
}

/* The global that a constant points into, or NULL. */
static const LlvmGlobal *global_within(const LlvmModule *module, const LlvmConstant *constant,
                                       int64_t *offset) {
    while (constant->kind == LLVM_CONSTANT_EXPRESSION && constant->element_count) {
        LlvmTypeId type = constant->source_type;
        for (uint32_t i = 1; constant->opcode == LLVM_GETELEMENTPTR && i < constant->element_count;
             i++)
            add_offset(module, type, i, &module->constants[constant->elements[i]], &type, offset);
        constant = &module->constants[constant->elements[0]];
    }
    return constant->kind == LLVM_CONSTANT_GLOBAL ? &module->globals[constant->global] : NULL;
}

Pointee pointee_of(const Planner *planner, LlvmValue pointer) {
    Pointee pointee = {0};
    for (uint32_t depth = 0;; depth++) {
        const LlvmInstruction *step = llvm_definition(planner->body, pointer);
        pointee.definition = step;
        if (!step || !step->operand_count || depth == LONGEST_WAY_TO_BASE)
            break;
        if (step->opcode != LLVM_BITCAST && !(step->opcode == LLVM_GETELEMENTPTR &&
                                              add_constant_indices(planner, step, &pointee.offset)))
            break;
        pointer = llvm_operands(planner->body, step)->value;
    }
    pointee.base = pointer;
    const LlvmConstant *constant = llvm_constant(planner->module, pointer);
    const LlvmGlobal *global =
        constant ? global_within(planner->module, constant, &pointee.offset) : NULL;
    if (global)
        pointee.base = UINT64_C(1) << 32 | (uint64_t)(global - planner->module->globals);
    return pointee;
}

/* A fixed address, or any within a small variable. */
static bool is_always_cached(const Planner *planner, LlvmValue pointer) {
    const LlvmModule *module = planner->module;
    if (llvm_constant(module, pointer))
        return true;
    for (uint32_t depth = 0; depth < LONGEST_WAY_TO_BASE; depth++) {
        const LlvmConstant *constant = llvm_constant(module, pointer);
        if (constant) {
            const LlvmGlobal *global = global_within(module, constant, &(int64_t){0});
            const uint64_t size = global ? module->types[global->type].size : 0;
            return size && size <= LARGEST_HOT_VARIABLE;
        }
        const LlvmInstruction *step = llvm_definition(planner->body, pointer);
        if (step && step->opcode == LLVM_ALLOCA)
            return !step->operand_count &&
                   module->types[step->source_type].size <= LARGEST_HOT_VARIABLE;
        if (!step || (step->opcode != LLVM_GETELEMENTPTR && step->opcode != LLVM_BITCAST))
            break;
        pointer = llvm_operands(planner->body, step)->value;
    }
    return false;
}

static PlannedSite *add_site(Planner *planner, SiteKind kind, StatementId statement,
                             uint32_t operand, uint32_t key) {
    CostPlan *plan = &planner->plan;
    const PlannedSite site = {
        kind,    statement,           planner->body->instructions[statement].block,
        operand, plan->counter_count, key};
    plan->counter_count += kind == SITE_ACCESS ? ACCESS_COUNTERS : 1;
    VECTOR_PUSH(planner->arena, &plan->sites, site);
    return &plan->sites.items[plan->sites.count - 1];
}

/* Of the accesses to one line through one base, the first that surely ran stands for the others. */
static void plan_access(Planner *planner, HandleMap *lines, StatementId statement,
                        uint32_t operand) {
    const LlvmInstruction *instruction = &planner->body->instructions[statement];
    if (operand >= instruction->operand_count)
        return;
    const LlvmOperand *pointer = &llvm_operands(planner->body, instruction)[operand];
    if (pointer->type != LLVM_PTR || is_always_cached(planner, pointer->value))
        return;
    const Pointee pointee = pointee_of(planner, pointer->value);
    const uint64_t line = predictor_mix(pointee.base) + (uint64_t)(pointee.offset >> LINE_BITS);
    const bool writes = instruction->opcode != LLVM_LOAD && operand != 2;
    const uint32_t earlier = handle_map_get(lines, line);
    PlannedSite *first = earlier == TABLE_NONE ? NULL : &planner->plan.sites.items[earlier];
    if (first && dominates(&planner->dominators, first->block, instruction->block)) {
        first->writes |= writes;
        return;
    }
    handle_map_set(planner->scratch, lines, line, planner->plan.sites.count);
    if (handle_map_get(&planner->site_groups, pointee.base) == TABLE_NONE)
        handle_map_set(planner->scratch, &planner->site_groups, pointee.base,
                       planner->plan.sites.count);
    const uint32_t group = handle_map_get(&planner->site_groups, pointee.base);
    add_site(planner, SITE_ACCESS, statement, operand, group)->writes = writes;
}

/* It aborts or throws. */
static bool is_dead_end(const LlvmFunction *body, BlockId id) {
    const LlvmBlock *block = &body->blocks[id];
    const LlvmInstruction *last =
        &body->instructions[block->first_statement + block->statement_count - 1];
    if (last->opcode == LLVM_INVOKE && block->edge_count) {
        block = &body->blocks[body->successors[block->first_edge]];
        last = &body->instructions[block->first_statement + block->statement_count - 1];
    }
    return last->opcode == LLVM_UNREACHABLE;
}

static bool has_choice(const LlvmFunction *body, const LlvmInstruction *terminator) {
    const BlockSpan successors = llvm_successors(body, terminator->block);
    BlockId first = NO_BLOCK;
    for (uint32_t i = 0; i < successors.count; i++) {
        if (is_dead_end(body, successors.ids[i]))
            continue;
        if (first != NO_BLOCK && first != successors.ids[i])
            return true;
        first = successors.ids[i];
    }
    return false;
}

static void plan_branch(Planner *planner, SiteKind kind, StatementId statement) {
    const LlvmFunction *body = planner->body;
    const LlvmInstruction *instruction = &body->instructions[statement];
    if (!instruction->operand_count)
        return;
    const LlvmOperand *operand = llvm_operands(body, instruction);
    if (llvm_constant(planner->module, operand->value) ||
        (kind == SITE_CALL && operand->type != LLVM_PTR))
        return;
    if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_BRANCH &&
        !has_choice(body, instruction))
        return;
    if (kind == SITE_BRANCH && operand->type != LLVM_I1)
        return;
    /* A Rust symbol ends in a hash, which changes with any edit. */
    Text symbol = planner->module->globals[body->global].name;
    symbol = text_slice(symbol, 0, text_find(symbol, "17h"));
    const uint64_t name = hash_of(symbol, (uint64_t)kind << 32 | planner->branch_count++);
    add_site(planner, kind, statement, 0, (uint32_t)(name % BRANCH_KEYS));
}

static void plan_call(Planner *planner, HandleMap *lines, StatementId statement) {
    const LlvmInstruction *call = &planner->body->instructions[statement];
    const LlvmIntrinsicClass class =
        llvm_intrinsic(llvm_callee(planner->module, planner->body, call))->class;
    if (class == LLVM_CLASS_COPY_MEMORY || class == LLVM_CLASS_SET_MEMORY)
        plan_access(planner, lines, statement, 1);
    if (class == LLVM_CLASS_COPY_MEMORY)
        plan_access(planner, lines, statement, 2);
    plan_branch(planner, SITE_CALL, statement);
}

/* By block. What only an exception reaches costs little beside the throw, and is much of C++. */
static const bool *find_usual_blocks(const Planner *planner) {
    const LlvmFunction *body = planner->body;
    bool *is_usual = ARENA_ARRAY(planner->scratch, bool, body->block_count);
    BlockId *pending = arena_handle_array(planner->scratch, body->block_count);
    is_usual[0] = true;
    pending[0] = 0;
    for (uint32_t count = 1; count > 0;) {
        const BlockSpan successors = llvm_successors(body, pending[--count]);
        for (uint32_t i = 0; i < successors.count; i++) {
            const BlockId next = successors.ids[i];
            const LlvmBlock *block = &body->blocks[next];
            const StatementId first =
                LESSER(block->first_statement + block->phi_count, body->instruction_count - 1);
            if (is_usual[next] || body->instructions[first].opcode == LLVM_LANDINGPAD ||
                is_dead_end(body, next))
                continue;
            is_usual[next] = true;
            pending[count++] = next;
        }
    }
    return is_usual;
}

void sites_plan(Planner *planner) {
    HandleMap lines = {0}; /* from a base and a line to the last site for them */
    const bool *is_usual = find_usual_blocks(planner);
    for (StatementId statement = 0; statement < planner->body->instruction_count; statement++) {
        const BlockId block = planner->body->instructions[statement].block;
        if (planner->is_free[statement] || !is_usual[block])
            continue;
        switch (planner->body->instructions[statement].opcode) {
        case LLVM_LOAD:
        case LLVM_CMPXCHG:
        case LLVM_ATOMICRMW: plan_access(planner, &lines, statement, 0); break;
        case LLVM_STORE: plan_access(planner, &lines, statement, 1); break;
        case LLVM_BR: plan_branch(planner, SITE_BRANCH, statement); break;
        case LLVM_SWITCH: plan_branch(planner, SITE_SWITCH, statement); break;
        case LLVM_INDIRECTBR: plan_branch(planner, SITE_CALL, statement); break;
        case LLVM_CALL:
        case LLVM_INVOKE: plan_call(planner, &lines, statement); break;
        default: break;
        }
    }
}
