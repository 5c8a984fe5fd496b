/* coalesce.c: merges the registers of phis and their incoming values. Two SSA values can share one
 * unless either is live where the other is defined. Liveness is found for one value at a time, by
 * walking back from its uses, and all the work is bounded, since a missed merge only costs a move.
 */
#include "engine/vm/lower/registers.h"

#define CLASS_LIMIT 48
#define WORK_PER_STATEMENT 400

typedef struct {
    Sharing *sharing;
    const LlvmInstruction *instructions;
    uint32_t *first_predecessor;
    BlockId *predecessors, *worklist;
    uint64_t **liveness; /* by value: two bits per block, for live on entry and on exit */
    uint32_t *next_member, *class_sizes; /* a class is a ring, named by its owner */
    int64_t budget;
} Coalescer;

enum { LIVE_IN, LIVE_OUT };

static bool is_live(const uint64_t *live, BlockId block, int end) {
    return live[block / 32] >> (block % 32 * 2 + end) & 1;
}

static void set_live(uint64_t *live, BlockId block, int end) {
    live[block / 32] |= (uint64_t)1 << (block % 32 * 2 + end);
}

static void find_predecessors(Coalescer *coalescer) {
    const LlvmFunction *body = coalescer->sharing->body;
    uint32_t *first = coalescer->first_predecessor;
    for (uint32_t edge = 0; edge < body->edge_count; edge++)
        first[body->successors[edge] + 2]++;
    for (BlockId block = 0; block < body->block_count; block++)
        first[block + 2] += first[block + 1];
    for (BlockId block = 0; block < body->block_count; block++) {
        const BlockSpan successors = llvm_successors(body, block);
        for (uint32_t i = 0; i < successors.count; i++)
            coalescer->predecessors[first[successors.ids[i] + 1]++] = block;
    }
}

static bool is_parameter(const Coalescer *coalescer, uint32_t value) {
    return value >= coalescer->sharing->body->instruction_count;
}

static bool is_phi(const Coalescer *coalescer, uint32_t value) {
    return !is_parameter(coalescer, value) && coalescer->instructions[value].opcode == LLVM_PHI;
}

static BlockId defining_block(const Coalescer *coalescer, uint32_t value) {
    return is_parameter(coalescer, value) ? 0 : coalescer->instructions[value].block;
}

static const uint64_t *liveness_of(Coalescer *coalescer, uint32_t value) {
    const Sharing *sharing = coalescer->sharing;
    if (coalescer->liveness[value])
        return coalescer->liveness[value];
    const uint32_t words = sharing->body->block_count / 32 + 1;
    uint64_t *live = ARENA_ARRAY(sharing->arena, uint64_t, words);
    coalescer->liveness[value] = live;
    const BlockId home = defining_block(coalescer, value);
    uint32_t pending = 0;
    coalescer->budget -= 8 * words;
    for (uint32_t i = sharing->first_use[value]; i < sharing->first_use[value + 1]; i++) {
        const LlvmInstruction *user = &coalescer->instructions[sharing->uses[i].statement];
        BlockId block = user->block;
        /* A phi uses its value at the end of the predecessor. */
        if (user->opcode == LLVM_PHI) {
            block = llvm_value_index(
                llvm_operands(sharing->body, user)[sharing->uses[i].operand + 1].value);
            set_live(live, block, LIVE_OUT);
        }
        if (block != home && !is_live(live, block, LIVE_IN)) {
            set_live(live, block, LIVE_IN);
            coalescer->worklist[pending++] = block;
        }
    }
    while (pending > 0) {
        const uint32_t *first = &coalescer->first_predecessor[coalescer->worklist[--pending]];
        coalescer->budget -= first[1] - first[0];
        for (uint32_t i = first[0]; i < first[1]; i++) {
            const BlockId block = coalescer->predecessors[i];
            set_live(live, block, LIVE_OUT);
            if (block != home && !is_live(live, block, LIVE_IN)) {
                set_live(live, block, LIVE_IN);
                coalescer->worklist[pending++] = block;
            }
        }
    }
    return live;
}

/* Whether value is still needed once `defined` has been written. */
static bool live_across(Coalescer *coalescer, uint32_t value, uint32_t defined) {
    const Sharing *sharing = coalescer->sharing;
    if (is_parameter(coalescer, defined))
        return false;
    const uint64_t *live = liveness_of(coalescer, value);
    const BlockId block = coalescer->instructions[defined].block;
    if (defining_block(coalescer, value) == block) {
        /* A block's phis are all written at once. */
        if (is_phi(coalescer, value) && is_phi(coalescer, defined))
            return true;
        if (!is_parameter(coalescer, value) && value > defined)
            return false;
    } else if (!is_live(live, block, LIVE_IN)) {
        return false;
    }
    if (is_live(live, block, LIVE_OUT))
        return true;
    for (uint32_t i = sharing->first_use[value]; i < sharing->first_use[value + 1]; i++) {
        const StatementId user = sharing->uses[i].statement;
        coalescer->budget--;
        if (user > defined && coalescer->instructions[user].block == block &&
            coalescer->instructions[user].opcode != LLVM_PHI)
            return true;
    }
    return false;
}

static bool classes_interfere(Coalescer *coalescer, uint32_t left, uint32_t right) {
    uint32_t a = left, b = right;
    do {
        do {
            coalescer->budget--;
            if (coalescer->budget < 0)
                return true;
            if (live_across(coalescer, a, b) || live_across(coalescer, b, a))
                return true;
            b = coalescer->next_member[b];
        } while (b != right);
        a = coalescer->next_member[a];
    } while (a != left);
    return false;
}

/* A parameter cannot move, so a class that holds one must be named by it, and can hold no other. */
static void try_merge(Coalescer *coalescer, uint32_t phi, uint32_t incoming) {
    const Sharing *sharing = coalescer->sharing;
    uint32_t kept = final_owner(sharing, phi), merged = final_owner(sharing, incoming);
    if (is_parameter(coalescer, merged)) {
        merged = kept;
        kept = final_owner(sharing, incoming);
    }
    if (kept == merged || is_parameter(coalescer, merged))
        return;
    const uint32_t size = coalescer->class_sizes[kept] + coalescer->class_sizes[merged];
    if (size > CLASS_LIMIT || sharing->sizes[kept] != sharing->sizes[merged])
        return;
    if (classes_interfere(coalescer, kept, merged))
        return;
    /* Exchanging two successors joins two rings. */
    const uint32_t after = coalescer->next_member[kept];
    coalescer->next_member[kept] = coalescer->next_member[merged];
    coalescer->next_member[merged] = after;
    coalescer->class_sizes[kept] = size;
    coalescer->sharing->owners[merged] = kept;
}

static void merge_edges(Coalescer *coalescer, bool backward) {
    const LlvmFunction *body = coalescer->sharing->body;
    for (BlockId block = 0; block < body->block_count; block++)
        for (uint32_t i = 0; i < body->blocks[block].phi_count; i++) {
            const StatementId phi = body->blocks[block].first_statement + i;
            const LlvmOperand *operands = llvm_operands(body, &body->instructions[phi]);
            for (uint32_t j = 0; j + 1 < body->instructions[phi].operand_count; j += 2)
                if (value_is_local(operands[j].value) &&
                    (llvm_value_index(operands[j + 1].value) >= block) == backward)
                    try_merge(coalescer, phi, value_number(body, operands[j].value));
        }
}

void coalesce_phis(Sharing *sharing) {
    const LlvmFunction *body = sharing->body;
    Arena *arena = sharing->arena;
    Coalescer coalescer = {
        .sharing = sharing,
        .instructions = body->instructions,
        .first_predecessor = ARENA_ARRAY(arena, uint32_t, body->block_count + 2),
        .predecessors = ARENA_ARRAY(arena, BlockId, body->edge_count),
        .worklist = ARENA_ARRAY(arena, BlockId, body->block_count),
        .liveness = ARENA_ARRAY(arena, uint64_t *, sharing->value_count),
        .next_member = ARENA_ARRAY(arena, uint32_t, sharing->value_count),
        .class_sizes = ARENA_ARRAY(arena, uint32_t, sharing->value_count),
        .budget = (int64_t)WORK_PER_STATEMENT * body->instruction_count,
    };
    find_predecessors(&coalescer);
    for (uint32_t value = 0; value < sharing->value_count; value++) {
        coalescer.next_member[value] = value;
        coalescer.class_sizes[value] = 1;
    }
    /* A cell's register is written many times, so it joins no class. */
    for (StatementId statement = 0; statement < body->blocks[0].statement_count; statement++)
        if (body->instructions[statement].opcode == LLVM_ALLOCA)
            coalescer.class_sizes[sharing->owners[statement]] = CLASS_LIMIT;
    /* The edges of loops come first, because they run most often. */
    merge_edges(&coalescer, true);
    merge_edges(&coalescer, false);
}
