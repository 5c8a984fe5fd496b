/* sites.c: the code before accesses and branches that drives the simulator. It does the work of
 * caches_hit_recently and predictor_is_sure itself, which takes half the time of calling them, and
 * calls runtime/simulation.c for the rest. */
#include <inttypes.h>
#include <stddef.h>

#include "engine/rewrite/count/counting.h"

enum { MOST_CASES_COMPARED = 32, FEWEST_CASES_IN_TABLE = 4, WIDEST_TABLE = 1024 };

static bool site_splits(const PlannedSite *site) {
    return site->kind == SITE_ACCESS || site->kind == SITE_BRANCH;
}

typedef struct {
    const LlvmOperand *operands; /* the selector, then a constant for each case */
    BlockSpan targets;           /* the default, then the cases' */
    const char *selector;        /* as an i64 */
} Switch;

static uint64_t case_value(const FunctionCounting *function, const Switch *choice, uint32_t index) {
    const LlvmConstant *constant =
        llvm_constant(function->counting->splicer.module, choice->operands[index].value);
    return constant ? constant->bits : 0;
}

static const char *target_by_comparing(FunctionCounting *function, const Switch *choice) {
    const char *target =
        arena_format(function->counting->splicer.arena, "%u", choice->targets.ids[0]).bytes;
    for (uint32_t i = 1; i < choice->targets.count; i++) {
        const char *fits = value_compute(function, "icmp eq i64 %s, %" PRId64, choice->selector,
                                         (int64_t)case_value(function, choice, i));
        target = value_compute(function, "select i1 %s, i32 %u, i32 %s", fits,
                               choice->targets.ids[i], target);
    }
    return target;
}

/* The table's last entry is for all that lies outside it. */
static const char *target_by_table(FunctionCounting *function, const Switch *choice, uint64_t least,
                                   uint32_t count) {
    Instrumenter *splicer = &function->counting->splicer;
    BlockId targets[WIDEST_TABLE + 1];
    for (uint32_t i = 0; i <= count; i++)
        targets[i] = choice->targets.ids[0];
    for (uint32_t i = 1; i < choice->targets.count; i++)
        targets[case_value(function, choice, i) - least] = choice->targets.ids[i];
    const uint32_t table = splicer->name_count++;
    buffer_format(splicer->formats, "@irlens.targets.%u = private constant [%u x i32] [", table,
                  count + 1);
    for (uint32_t i = 0; i <= count; i++)
        buffer_format(splicer->formats, "i32 %u%s", targets[i], i < count ? ", " : "]\n");

    const char *index =
        value_compute(function, "sub i64 %s, %" PRId64, choice->selector, (int64_t)least);
    const char *is_inside = value_compute(function, "icmp ult i64 %s, %u", index, count);
    index = value_compute(function, "select i1 %s, i64 %s, i64 %u", is_inside, index, count);
    splice_format(splicer, splicer->out,
                  "%%irlens.entry.%u = getelementptr [%u x i32], ~{[%u x i32]} @irlens.targets.%u, "
                  "i64 0, i64 %s\n  ",
                  table, count + 1, count + 1, table, index);
    return value_compute(function, "load i32, %s %%irlens.entry.%u",
                         splicer->typed ? "i32*" : "ptr", table);
}

/* The number of the block that a switch goes to. With many scattered cases, its selector will do.
 */
static const char *find_target(FunctionCounting *function, const LlvmInstruction *instruction) {
    const Switch choice = {llvm_operands(function->body, instruction),
                           llvm_successors(function->body, instruction->block),
                           word_of_operand(function, instruction, 0)};
    const uint32_t case_count = choice.targets.count - 1;
    uint64_t least = UINT64_MAX, greatest = 0;
    for (uint32_t i = 1; i <= case_count; i++) {
        least = LESSER(least, case_value(function, &choice, i));
        greatest = GREATER(greatest, case_value(function, &choice, i));
    }
    if (case_count >= FEWEST_CASES_IN_TABLE && greatest - least < WIDEST_TABLE)
        return target_by_table(function, &choice, least, (uint32_t)(greatest - least) + 1);
    if (case_count <= MOST_CASES_COMPARED)
        return target_by_comparing(function, &choice);
    return value_compute(function, "trunc i64 %s to i32", choice.selector);
}

/* A pointer to what lies `index` bytes after an offset in the simulator. */
static const char *simulator_member(FunctionCounting *function, const char *type, size_t offset,
                                    const char *index) {
    const bool typed = function->counting->splicer.typed;
    const char *bytes = typed ? "i8*" : "ptr";
    const char *at =
        value_compute(function, "getelementptr i8, %s %%irlens.simulator, i64 %zu", bytes, offset);
    if (index)
        at = value_compute(function, "getelementptr i8, %s %s, i64 %s", bytes, at, index);
    if (typed)
        at = value_compute(function, "bitcast i8* %s to %s*", at, type);
    return arena_format(function->counting->splicer.arena, "%s%s %s", typed ? type : "ptr",
                        typed ? "*" : "", at)
        .bytes;
}

static const char *hit_recently(FunctionCounting *function, const char *address) {
    const char *wide = value_compute(function, "lshr i64 %s, %d", address, LINE_BITS);
    const char *line = value_compute(function, "trunc i64 %s to i32", wide);
    const char *slot = value_compute(function, "and i64 %s, %d", wide, RECENT_LINES - 1);
    const char *index = value_compute(function, "shl i64 %s, 2", slot);
    const char *entry =
        simulator_member(function, "i32", offsetof(Simulator, caches.recent), index);
    return value_compute(function, "icmp eq i32 %s, %s",
                         value_compute(function, "load i32, %s, align 4", entry), line);
}

static const char *is_sure(FunctionCounting *function, uint32_t key, const char *condition) {
    Buffer *out = function->counting->splicer.out;
    const char *taken = value_compute(function, "zext i1 %s to i64", condition);
    const char *place =
        simulator_member(function, "i64", offsetof(Simulator, predictor.history), NULL);
    const char *history = value_compute(function, "load i64, %s, align 8", place);
    const char *doubled = value_compute(function, "shl i64 %s, 1", history);
    const char *longer = value_compute(function, "add i64 %s, %s", doubled, taken);
    buffer_format(out, "store i64 %s, %s, align 8\n  ", longer, place);

    place = simulator_member(function, "i32", offsetof(Simulator, predictor.spacing), NULL);
    const char *spacing = value_compute(function, "load i32, %s, align 4", place);
    spacing = value_compute(function, "add i32 %s, 1", spacing);
    buffer_format(out, "store i32 %s, %s, align 4\n  ", spacing, place);

    const char *index =
        value_compute(function, "and i64 %s, %d", history, (1 << SHORT_HISTORY) - 1);
    place =
        simulator_member(function, "i8", offsetof(Simulator, predictor.directions) + key, index);
    const char *state = value_compute(function, "load i8, %s", place);
    const char *sure = value_compute(function, "add i8 %s, %d",
                                     value_compute(function, "trunc i64 %s to i8", taken), SURE);
    return value_compute(function, "icmp eq i8 %s, %s", state, sure);
}

__attribute__((format(printf, 4, 5))) static void call_simulator(FunctionCounting *function,
                                                                 const PlannedSite *site,
                                                                 const char *entry,
                                                                 const char *arguments, ...) {
    Instrumenter *splicer = &function->counting->splicer;
    const uint64_t counter = (uint64_t)function->plan.first_counter + FIRST_EDGE_COUNTER +
                             function->body->edge_count + site->counter;
    const char *counters =
        value_compute(function, "add i64 %%irlens.address, %" PRIu64, counter * sizeof(uint64_t));
    splice_format(splicer, splicer->out,
                  "call %svoid @irlens_%s(~{i8} %%irlens.simulator, i64 %s, ",
                  simulator_convention(splicer->module), entry, counters);
    va_list list;
    va_start(list, arguments);
    buffer_format_list(splicer->out, arguments, list);
    va_end(list);
    buffer_add_string(splicer->out, site_splits(site) ? ") cold\n  " : ")\n  ");
}

/* What follows, up to end_rare_part, runs only if the i1 is false. */
static void start_rare_part(FunctionCounting *function, uint32_t number, const char *is_common) {
    buffer_format(function->counting->splicer.out,
                  "br i1 %s, label %%irlens.after.%u, label %%irlens.rare.%u\nirlens.rare.%u:\n  ",
                  is_common, number, number, number);
}

static void end_rare_part(FunctionCounting *function, uint32_t number) {
    buffer_format(function->counting->splicer.out,
                  "br label %%irlens.after.%u\nirlens.after.%u:\n  ", number, number);
}

static void add_site(FunctionCounting *function, uint32_t number) {
    const PlannedSite *site = &function->costs.sites.items[number];
    const LlvmInstruction *instruction = &function->body->instructions[site->statement];
    const char *value;
    switch ((SiteKind)site->kind) {
    case SITE_ACCESS:
        value = word_of_operand(function, instruction, site->operand);
        start_rare_part(function, number, hit_recently(function, value));
        call_simulator(function, site, "touch", "i64 %s", value);
        end_rare_part(function, number);
        break;
    case SITE_BRANCH:
        value = value_of_operand(function, instruction, 0);
        start_rare_part(function, number, is_sure(function, site->key, value));
        call_simulator(function, site, "branch", "i32 %u", site->key);
        end_rare_part(function, number);
        break;
    case SITE_SWITCH:
        value = find_target(function, instruction);
        call_simulator(function, site, "jump", "i32 %u, i32 %s", site->key, value);
        break;
    case SITE_CALL:
        value = word_of_operand(function, instruction, 0);
        call_simulator(function, site, "call", "i32 %u, i64 %s", site->key, value);
        break;
    }
}

void sites_find_splits(Arena *arena, FunctionCounting *function) {
    function->last_splits = arena_handle_array(arena, function->body->block_count);
    for (uint32_t i = 0; i < function->costs.sites.count; i++)
        if (site_splits(&function->costs.sites.items[i]))
            function->last_splits[function->costs.sites.items[i].block] = i;
}

void sites_add_before(FunctionCounting *function, StatementId statement) {
    const CostPlan *costs = &function->costs;
    while (function->next_site < costs->sites.count &&
           costs->sites.items[function->next_site].statement == statement)
        add_site(function, function->next_site++);
}
