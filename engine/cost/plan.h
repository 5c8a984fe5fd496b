/* plan.h: all that the cost model needs of one function, so that its cycles can be estimated from
 * its counts without its IR. Every member of an item is a uint32_t, which packing relies on.
 *
 * A *site* is a statement that the simulator is told of as the function runs, and has counters of
 * its own. A *region* is a loop without the loops in it, or all that is in no loop. A *chain* is a
 * set of a loop's statements that depend on themselves from one iteration to the next. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/cost/caches.h"
#include "engine/llvm/module.h"
#include "engine/model/estimate.h"

/* Times and slots are in these fractions of a cycle, or of a slot. */
enum { TICKS = 16 };

enum { NO_LOOP_REGION = 0 };

typedef struct {
    uint32_t region;
    uint32_t first_edge, edge_count;
    uint32_t slots, issue_time;
    uint32_t stall_time; /* beyond issue_time: for the divider, or for its own longest path */
    StatementId slowest;
} PlannedBlock;

typedef struct {
    BlockId header;
    uint32_t first_entry, entry_count; /* of the plan's loop_entries */
} PlannedRegion;

typedef enum {
    SITE_ACCESS, /* its counters are AccessCounts; any other has one, of mispredictions */
    SITE_BRANCH, /* a two-way branch */
    SITE_SWITCH, /* its target is the number of a block */
    SITE_CALL,   /* its target is an address: an indirect call or indirectbr */
} SiteKind;

enum { ACCESS_COUNTERS = sizeof(AccessCounts) / sizeof(uint64_t) };

typedef struct {
    uint32_t kind; /* SiteKind */
    StatementId statement;
    BlockId block;
    uint32_t operand; /* that the simulator is given */
    uint32_t counter; /* its first, among those of the function's sites */
    /* Of a branch, its name to the predictor. Of an access, the first site with the same base. */
    uint32_t key;
    uint32_t writes; /* it, or an access that it stands for, is a store */
} PlannedSite;

/* What a statement always costs, beside the work of its block. */
typedef struct {
    StatementId statement;
    BlockId block;
    uint32_t part; /* CostPart */
    uint32_t cycles;
} PlannedCharge;

typedef enum {
    LINK_OPERATION, /* is ready after the latest of its inputs */
    LINK_PHI,       /* after each of its inputs as often as control came by that edge */
    LINK_CARRIER,   /* the same for a phi of the header, whose inputs are the last iteration's */
    LINK_STORE,     /* to a variable in memory; its first input is the store before it */
} LinkKind;

typedef struct {
    uint32_t kind; /* LinkKind */
    StatementId statement;
    BlockId block;
    uint32_t site_group; /* of a load: the key of the sites whose misses it waits for; or none */
    uint32_t first_input, input_count;
} ChainLink;

typedef struct {
    uint32_t link;    /* among its chain's; a later one is the last iteration's */
    uint32_t latency; /* from there */
    uint32_t edge;    /* for a phi */
} LinkInput;

typedef struct {
    uint32_t region;
    uint32_t first_link, link_count; /* in the order in which they run */
    uint32_t resumes; /* each entry of its loop goes on from the result of the entry before */
} PlannedChain;

typedef struct {
    VECTOR(PlannedBlock) blocks;
    VECTOR(PlannedRegion) regions;
    HandleVector loop_entries; /* the edges into each loop's header from outside it */
    VECTOR(PlannedSite) sites; /* in the order of their statements */
    VECTOR(PlannedCharge) charges;
    VECTOR(PlannedChain) chains;
    VECTOR(ChainLink) links;
    VECTOR(LinkInput) inputs;
    uint32_t counter_count; /* of its sites */
} CostPlan;

/* is_free says by statement which are to cost nothing, and may be NULL. The plan lives in arena.
 * It takes time that is nearly linear in the function's size. */
CostPlan cost_plan_make(Arena *arena, const LlvmModule *module, const LlvmFunction *body,
                        const bool *is_free);

void cost_plan_pack(const CostPlan *plan, Buffer *out);
bool cost_plan_unpack(Arena *arena, Text blob, CostPlan *plan, Error *error);
