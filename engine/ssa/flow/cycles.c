/* cycles.c: finds cycles from the inside out, collapsing each into its header with union-find,
 * then lays them out. Loops differ only in which blocks may belong to a header. */
#include "engine/ssa/flow/cycles.h"

/* By block; all but `outermost` and `owner` matter only for a header. */
typedef struct {
    BlockId outermost; /* leads towards the header of the largest cycle found around it so far */
    BlockId owner;     /* the header of the smallest cycle around it, other than its own */
    uint32_t size;     /* blocks in its cycle; 1 for a block that heads none */
    uint32_t first_entry, entry_count; /* no entries if it heads no cycle */
    uint32_t next_position;
} Member;

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Dominators *dominators; /* NULL for cycles */
    Member *members;
    HandleVector entries, pending;
} Finder;

static bool may_belong(const Finder *finder, BlockId header, BlockId block) {
    const Graph *graph = finder->graph;
    if (finder->dominators)
        return dominates(finder->dominators, header, block);
    return graph->number[block] >= graph->number[header] &&
           graph->number[block] <= graph->last_descendant[header];
}

static BlockId find_outermost(Member *members, BlockId block) {
    while (members[block].outermost != block) {
        members[block].outermost = members[members[block].outermost].outermost;
        block = members[block].outermost;
    }
    return block;
}

/* Queues the predecessors of block that are in the cycle, and notes if block is an entry. */
static void follow_predecessors(Finder *finder, BlockId header, BlockId block) {
    const BlockSpan predecessors = graph_predecessors(finder->graph, block);
    bool entered = false;
    for (uint32_t i = 0; i < predecessors.count; i++) {
        const BlockId predecessor = predecessors.ids[i];
        if (may_belong(finder, header, predecessor))
            VECTOR_PUSH(finder->arena, &finder->pending, predecessor);
        else
            entered |= graph_reaches(finder->graph, predecessor);
    }
    if (entered && block != header)
        VECTOR_PUSH(finder->arena, &finder->entries, block);
}

static void gather_cycle(Finder *finder, BlockId header) {
    Member *members = finder->members;
    follow_predecessors(finder, header, header);
    if (finder->pending.count == 0)
        return;
    members[header].first_entry = finder->entries.count;
    VECTOR_PUSH(finder->arena, &finder->entries, header);
    while (finder->pending.count > 0) {
        const BlockId block =
            find_outermost(members, finder->pending.items[--finder->pending.count]);
        if (block == header)
            continue;
        Member *member = &members[block];
        member->outermost = member->owner = header;
        members[header].size += member->size;
        follow_predecessors(finder, header, block);
        /* An inner cycle can be reached through its other entries too. */
        for (uint32_t i = 1; i < member->entry_count; i++)
            follow_predecessors(finder, header, finder->entries.items[member->first_entry + i]);
    }
    members[header].entry_count = finder->entries.count - members[header].first_entry;
}

/* Reverse postorder, except that a header reserves room for all of its cycle. */
static void lay_out(const Finder *finder, Nest *nest, BlockId *order) {
    uint32_t next_outside = 0;
    for (uint32_t i = finder->graph->reached_count; i-- > 0;) {
        const BlockId block = finder->graph->postorder[i];
        Member *member = &finder->members[block];
        uint32_t *next = member->owner == NO_BLOCK ? &next_outside
                                                   : &finder->members[member->owner].next_position;
        nest->position[block] = *next;
        order[*next] = block;
        member->next_position = *next + 1;
        *next += member->size;
    }
    nest->order = (BlockSpan){order, finder->graph->reached_count};
}

static void number_cycles(const Finder *finder, Nest *nest) {
    for (uint32_t i = 0; i < nest->order.count; i++) {
        const BlockId block = nest->order.ids[i];
        const Member *member = &finder->members[block];
        const CycleId around =
            member->owner == NO_BLOCK ? NO_CYCLE : nest->innermost[member->owner];
        nest->innermost[block] = member->entry_count ? nest->count : around;
        if (!member->entry_count)
            continue;
        nest->cycles[nest->count] =
            (Cycle){.header = block,
                    .parent = around,
                    .end = nest->count + 1,
                    .depth = nest_depth(nest, around) + 1,
                    .blocks = {nest->order.ids + i, member->size},
                    .entries = {finder->entries.items + member->first_entry, member->entry_count}};
        nest->count++;
        nest->irreducible |= member->entry_count > 1;
    }
    for (CycleId cycle = nest->count; cycle-- > 0;) {
        const Cycle *child = &nest->cycles[cycle];
        if (child->parent != NO_CYCLE && nest->cycles[child->parent].end < child->end)
            nest->cycles[child->parent].end = child->end;
    }
}

static void nest_compute(Arena *arena, const Graph *graph, const Dominators *dominators,
                         Nest *nest) {
    Finder finder = {.arena = arena,
                     .graph = graph,
                     .dominators = dominators,
                     .members = ARENA_ARRAY(arena, Member, graph->block_count)};
    for (BlockId block = 0; block < graph->block_count; block++)
        finder.members[block] = (Member){.outermost = block, .owner = NO_BLOCK, .size = 1};
    uint32_t count = 0;
    for (uint32_t i = graph->reached_count; i-- > 0;) {
        gather_cycle(&finder, graph->preorder[i]);
        count += finder.members[graph->preorder[i]].entry_count > 0;
    }
    BlockId *order = arena_handle_array(arena, graph->reached_count);
    *nest = (Nest){.cycles = ARENA_ARRAY(arena, Cycle, count),
                   .innermost = arena_handle_array(arena, graph->block_count),
                   .position = arena_handle_array(arena, graph->block_count)};
    lay_out(&finder, nest, order);
    number_cycles(&finder, nest);
}

void cycles_compute(Arena *arena, const Graph *graph, Nest *nest) {
    nest_compute(arena, graph, NULL, nest);
}

void loops_compute(Arena *arena, const Graph *graph, const Dominators *dominators, Nest *nest) {
    nest_compute(arena, graph, dominators, nest);
}
