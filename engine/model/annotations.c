/* annotations.c: annotations as a blob. Where precision was lost is stored as a distance from
 * the statement itself, so that equal code gives equal bytes wherever it stands. */
#include "engine/model/annotations.h"

#include "engine/base/packing.h"

#define LATTICE_AS_NAME(constant, name) [constant] = name,
const char *const lattice_kind_names[LATTICE_KIND_COUNT] = {LATTICE_KINDS(LATTICE_AS_NAME)};

/* The first number of a statement's facts: its kind, then a bit for each part that follows. */
enum {
    KIND_MASK = 15,
    HAS_TEXT = 16,
    HAS_LOSS = 32,
    HAS_DIVERGENCE = 64,
    HAS_GPU = 128,
    HAS_DECLARATION = 256
};
enum { BLOCK_DEAD = 1, BLOCK_DIVERGENT_BRANCH = 2 };
_Static_assert(LATTICE_KIND_COUNT <= KIND_MASK + 1, "a kind must fit below the flags");

static void pack_statement(const StatementFacts *facts, StatementId own, Buffer *out) {
    unsigned head = facts->kind;
    if (facts->text.length)
        head |= HAS_TEXT;
    if (facts->lost_at != NO_STATEMENT)
        head |= HAS_LOSS;
    if (facts->divergence)
        head |= HAS_DIVERGENCE;
    if (facts->gpu)
        head |= HAS_GPU;
    if (facts->declared)
        head |= HAS_DECLARATION;
    pack_unsigned(out, head);
    if (head & HAS_TEXT)
        pack_text(out, facts->text);
    if (head & HAS_LOSS)
        pack_signed(out, (int64_t)own - facts->lost_at);
    if (head & HAS_DIVERGENCE) {
        pack_unsigned(out, facts->divergence);
        pack_handle(out, facts->divergence_cause);
    }
    if (head & HAS_GPU)
        gpu_facts_pack(facts->gpu, out);
    if (head & HAS_DECLARATION) {
        pack_text(out, facts->declared->text);
        pack_text(out, facts->declared->file);
        pack_unsigned(out, facts->declared->line);
    }
}

void annotations_pack(const Annotations *annotations, Buffer *out) {
    pack_unsigned(out, annotations->statement_count);
    pack_unsigned(out, annotations->block_count);
    pack_unsigned(out, annotations->cycle_count);
    pack_unsigned(out, annotations->has_divergence);
    for (StatementId statement = 0; statement < annotations->statement_count; statement++)
        pack_statement(&annotations->statements[statement], statement, out);
    StatementFacts returned = annotations->returned;
    if (returned.kind == LATTICE_NONE) /* so that {0} is valid */
        returned.lost_at = NO_STATEMENT;
    pack_statement(&returned, 0, out);
    for (BlockId block = 0; block < annotations->block_count; block++) {
        const BlockFacts *facts = &annotations->blocks[block];
        pack_unsigned(out, (facts->dead ? BLOCK_DEAD : 0) |
                               (facts->divergent_branch ? BLOCK_DIVERGENT_BRANCH : 0));
        pack_handle(out, facts->idom);
        pack_handle(out, facts->ipdom);
        pack_handle(out, facts->cycle);
        pack_handle(out, facts->divergent_control);
    }
    for (CycleId cycle = 0; cycle < annotations->cycle_count; cycle++) {
        const CycleFacts *facts = &annotations->cycles[cycle];
        pack_handle(out, facts->header);
        pack_handle(out, facts->parent);
        pack_unsigned(out, facts->irreducible);
    }
}

static StatementFacts unpack_statement(Arena *arena, Unpacker *unpacker, StatementId own,
                                       uint32_t count) {
    const uint64_t head = unpack_unsigned(unpacker);
    StatementFacts facts = {
        .kind = head & KIND_MASK, .lost_at = NO_STATEMENT, .divergence_cause = NO_STATEMENT};
    unpacker->failed |= facts.kind >= LATTICE_KIND_COUNT;
    if (head & HAS_TEXT)
        facts.text = unpack_text(unpacker);
    if (head & HAS_LOSS) {
        facts.lost_at = own - (uint32_t)unpack_signed(unpacker);
        unpacker->failed |= facts.lost_at >= count;
    }
    if (head & HAS_DIVERGENCE) {
        facts.divergence = (uint8_t)unpack_unsigned(unpacker);
        facts.divergence_cause = unpack_handle(unpacker, count);
        unpacker->failed |= facts.divergence > DIVERGENCE_IRREDUCIBLE;
    }
    if (head & HAS_GPU) {
        GpuFacts *gpu = ARENA_NEW(arena, GpuFacts);
        *gpu = gpu_facts_unpack(unpacker);
        facts.gpu = gpu;
    }
    if (head & HAS_DECLARATION) {
        Declaration *declared = ARENA_NEW(arena, Declaration);
        declared->text = unpack_text(unpacker);
        declared->file = unpack_text(unpacker);
        declared->line = (uint32_t)unpack_unsigned(unpacker);
        facts.declared = declared;
    }
    return facts;
}

static BlockFacts unpack_block(Unpacker *unpacker, const Annotations *annotations) {
    const uint64_t flags = unpack_unsigned(unpacker);
    BlockFacts facts = {.dead = flags & BLOCK_DEAD,
                        .divergent_branch = flags & BLOCK_DIVERGENT_BRANCH};
    facts.idom = unpack_handle(unpacker, annotations->block_count);
    facts.ipdom = unpack_handle(unpacker, annotations->block_count);
    facts.cycle = unpack_handle(unpacker, annotations->cycle_count);
    facts.divergent_control = unpack_handle(unpacker, annotations->block_count);
    return facts;
}

static CycleFacts unpack_cycle(Unpacker *unpacker, const Annotations *annotations, CycleId own) {
    CycleFacts facts = {.header = unpack_handle(unpacker, annotations->block_count)};
    facts.parent = unpack_handle(unpacker, own); /* a parent comes before its children */
    facts.irreducible = unpack_unsigned(unpacker) != 0;
    unpacker->failed |= facts.header == NO_BLOCK;
    facts.depth = facts.parent < own ? annotations->cycles[facts.parent].depth + 1 : 1;
    return facts;
}

bool annotations_unpack(Arena *arena, Text blob, Annotations *annotations, Error *error) {
    Unpacker unpacker = {.rest = blob};
    *annotations = (Annotations){.statement_count = unpack_count(&unpacker)};
    annotations->block_count = unpack_count(&unpacker);
    annotations->cycle_count = unpack_count(&unpacker);
    annotations->has_divergence = unpack_unsigned(&unpacker) != 0;
    const uint32_t count = annotations->statement_count;
    annotations->statements = ARENA_ARRAY(arena, StatementFacts, count);
    annotations->blocks = ARENA_ARRAY(arena, BlockFacts, annotations->block_count);
    annotations->cycles = ARENA_ARRAY(arena, CycleFacts, annotations->cycle_count);
    for (StatementId statement = 0; statement < count; statement++)
        annotations->statements[statement] = unpack_statement(arena, &unpacker, statement, count);
    annotations->returned = unpack_statement(arena, &unpacker, 0, count);
    for (BlockId block = 0; block < annotations->block_count; block++)
        annotations->blocks[block] = unpack_block(&unpacker, annotations);
    for (CycleId cycle = 0; cycle < annotations->cycle_count; cycle++)
        annotations->cycles[cycle] = unpack_cycle(&unpacker, annotations, cycle);
    if (unpacker.failed || unpacker.rest.length)
        return error_set(error, "the stored results of the analyses are damaged");
    return true;
}
