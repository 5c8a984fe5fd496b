/* sites.c: the ops that tell the cost model what a profiled function does. */
#include "engine/cost/operations.h"
#include "engine/vm/lower/lower.h"
#include "engine/vm/observe/profile.h"

void index_sites(Lowerer *lowerer) {
    const CostPlan *plan = lowerer->cost_plan;
    if (!plan)
        return;
    lowerer->first_sites = arena_handle_array(lowerer->arena, lowerer->body->instruction_count);
    for (uint32_t i = plan->sites.count; i-- > 0;)
        lowerer->first_sites[plan->sites.items[i].statement] = i;
}

static void emit_site(Lowerer *lowerer, Opcode opcode, const PlannedSite *site, uint32_t b) {
    emit(lowerer, opcode,
         (Op){.b = b, .c = site_offset(lowerer->body, site->counter), .d = site->key});
}

static void lower_site(Lowerer *lowerer, const PlannedSite *site) {
    static const Opcode opcodes[] = {
        [SITE_ACCESS] = OP_TOUCH, [SITE_BRANCH] = OP_PREDICT_BRANCH, [SITE_CALL] = OP_PREDICT_CALL};
    const LlvmValue value =
        llvm_operands(lowerer->body, lowered_instruction(lowerer))[site->operand].value;
    const uint32_t offset = lowerer->registers->offsets[value_number(lowerer->body, value)];
    if (site->kind != SITE_SWITCH && offset != NO_REGISTER)
        emit_site(lowerer, opcodes[site->kind], site, offset);
}

static bool is_library_copy(const Lowerer *lowerer, const LlvmInstruction *call) {
    if (call->opcode != LLVM_CALL || call->argument_count < 3)
        return false;
    const LlvmIntrinsicClass class =
        llvm_intrinsic(llvm_callee(lowerer->module, lowerer->body, call))->class;
    if (class != LLVM_CLASS_COPY_MEMORY && class != LLVM_CLASS_SET_MEMORY)
        return false;
    return !inline_copy_size(lowerer->module, lowerer->body, call);
}

void lower_sites(Lowerer *lowerer) {
    const CostPlan *plan = lowerer->cost_plan;
    if (!plan)
        return;
    for (uint32_t i = lowerer->first_sites[lowerer->statement];
         i < plan->sites.count && plan->sites.items[i].statement == lowerer->statement; i++)
        lower_site(lowerer, &plan->sites.items[i]);
    if (is_library_copy(lowerer, lowered_instruction(lowerer)))
        emit(lowerer, OP_PROFILE_COPY, (Op){.b = register_of(lowerer, nth_operand(lowerer, 3))});
}

void lower_switch_site(Lowerer *lowerer, uint32_t edge) {
    if (!lowerer->cost_plan || lowerer->first_sites[lowerer->statement] == TABLE_NONE)
        return;
    const PlannedSite *site =
        &lowerer->cost_plan->sites.items[lowerer->first_sites[lowerer->statement]];
    if (site->kind == SITE_SWITCH)
        emit_site(lowerer, OP_PREDICT_JUMP, site, lowerer->body->successors[edge]);
}
