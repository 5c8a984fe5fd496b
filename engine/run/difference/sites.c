/* sites.c: the statements by which two runs are compared, and how their source lines pair. */
#include "engine/run/difference/sites.h"

#include "engine/listing/diff_sequence.h"
#include "engine/listing/names.h"
#include "engine/llvm/metadata.h"
#include "engine/llvm/trace_plan.h"

typedef struct {
    SiteTable *table;
    const VmFunction *function;
    TracePlan plan;
    SitePlace *places;  /* by statement */
    uint64_t *unrolled; /* by cycle: see measure_unrolling */
} Survey;

static bool read_position(const LlvmModule *module, uint32_t node, LlvmLocation *location,
                          LlvmScope *scope) {
    return llvm_read_location(module, node, location) &&
           llvm_read_scope(module, location->scope, scope);
}

RunPlace sites_place(Arena *arena, const VmFunction *function, StatementId statement) {
    RunPlace place = {function->name, statement};
    LlvmLocation location;
    LlvmScope scope;
    if (read_position(function->module, function->body->instructions[statement].location, &location,
                      &scope)) {
        place.source_file = llvm_unescape(arena, scope.file);
        place.source_line = location.line;
    }
    return place;
}

bool sites_inlined(SiteTable *table, const VmFunction *function, StatementId statement,
                   HandleVector *names) {
    LlvmLocation location = {.inlined_at = function->body->instructions[statement].location};
    LlvmScope scope;
    for (unsigned depth = 0;
         depth < LLVM_NESTING_LIMIT &&
         read_position(function->module, location.inlined_at, &location, &scope) &&
         location.inlined_at != LLVM_NONE;
         depth++) {
        const uint32_t name = interner_add(table->arena, &table->names, scope.name);
        if (name == TABLE_NONE || !VECTOR_PUSH(table->arena, names, name))
            return false;
    }
    return true;
}

static bool find_places(Survey *survey, int side, uint32_t own_name, bool has_positions) {
    SiteTable *table = survey->table;
    const LlvmFunction *body = survey->function->body;
    for (StatementId i = 0; i < body->instruction_count; i++) {
        SitePlace place = {own_name};
        LlvmLocation location;
        LlvmScope scope;
        if (!has_positions)
            place = (SitePlace){own_name, i + 1, body->instructions[i].opcode};
        else if (read_position(survey->function->module, body->instructions[i].location, &location,
                               &scope))
            place = (SitePlace){
                interner_add(table->arena, &table->names, scope.name),
                location.line >= scope.line && location.line ? location.line - scope.line + 1 : 0,
                location.column};
        survey->places[i] = place;
        if (place.function == TABLE_NONE ||
            (place.line && !VECTOR_PUSH(table->arena, &table->points[side],
                                        (SourcePoint){place.function, place.line, place.column})))
            return false;
    }
    return true;
}

static const LlvmType *accessed_type(const Survey *survey, const LlvmInstruction *instruction) {
    const LlvmTypeId id = instruction->opcode == LLVM_LOAD
                              ? instruction->type
                              : llvm_operands(survey->function->body, instruction)->type;
    return &survey->function->module->types[id];
}

static uint64_t lanes_of(const LlvmType *type) {
    return type->kind == LLVM_TYPE_VECTOR ? type->count : 1;
}

/* How many turns of the source's loop a turn of each cycle makes: the lanes of all the copies of
 * its first access to memory. */
static void measure_unrolling(Survey *survey, uint32_t *first_access) {
    const LlvmFunction *body = survey->function->body;
    for (StatementId i = 0; i < body->instruction_count; i++) {
        const LlvmInstruction *instruction = &body->instructions[i];
        const CycleId cycle = survey->plan.cycles.innermost[instruction->block];
        if (cycle == NO_CYCLE ||
            (instruction->opcode != LLVM_LOAD && instruction->opcode != LLVM_STORE))
            continue;
        first_access[cycle] = first_access[cycle] == NO_STATEMENT ? i : first_access[cycle];
        if (body->instructions[first_access[cycle]].opcode == instruction->opcode &&
            !memcmp(&survey->places[first_access[cycle]], &survey->places[i], sizeof(SitePlace)))
            survey->unrolled[cycle] += lanes_of(accessed_type(survey, instruction));
    }
}

/* The targets' columns are part of it, since an optimizer may swap them and invert the test. */
static uint64_t branch_shape(const Survey *survey, const LlvmInstruction *branch) {
    const LlvmFunction *body = survey->function->body;
    const CycleId cycle = survey->plan.cycles.innermost[branch->block];
    const BlockSpan targets = llvm_successors(body, branch->block);
    uint64_t shape = cycle == NO_CYCLE ? 0 : survey->unrolled[cycle];
    for (uint32_t i = 0; i < targets.count; i++) {
        const LlvmBlock *target = &body->blocks[targets.ids[i]];
        const StatementId first = target->first_statement + target->phi_count;
        shape = hash_mix(shape, 2 * (uint64_t)survey->places[first].column +
                                    (targets.ids[i] <= targets.ids[0]));
    }
    return shape;
}

static void add_shape(const Survey *survey, const LlvmInstruction *instruction,
                      ComparedSite *site) {
    const uint32_t depth = survey->plan.blocks[instruction->block].depth;
    if (site->place.kind == SITE_BRANCH) {
        site->shape += hash_mix(depth, branch_shape(survey, instruction));
        return;
    }
    const LlvmType *type = accessed_type(survey, instruction);
    site->shape += hash_mix(hash_mix(depth, type->kind), type->size);
}

/* What an optimizer leaves for a value that nothing uses. */
static bool is_undefined(const LlvmModule *module, LlvmValue value) {
    const LlvmConstant *constant = llvm_constant(module, value);
    return constant &&
           (constant->kind == LLVM_CONSTANT_UNDEF || constant->kind == LLVM_CONSTANT_POISON);
}

static bool find_sites(Survey *survey, Arena *scratch, FunctionSites *sites) {
    SiteTable *table = survey->table;
    const LlvmFunction *body = survey->function->body;
    const uint32_t first = table->sites.count;
    Interner places = {0};
    for (StatementId i = 0; i < body->instruction_count; i++) {
        const LlvmInstruction *instruction = &body->instructions[i];
        const LlvmOpcode opcode = instruction->opcode;
        SitePlace *place = &survey->places[i];
        if (!instruction->operand_count || (opcode != LLVM_STORE && opcode != LLVM_RET &&
                                            opcode != LLVM_BR && opcode != LLVM_SWITCH))
            continue;
        if (is_undefined(survey->function->module, llvm_operands(body, instruction)->value))
            continue;
        place->kind = opcode == LLVM_STORE ? SITE_STORE
                      : opcode == LLVM_RET ? SITE_RETURN
                                           : SITE_BRANCH;
        const uint32_t number =
            interner_add(scratch, &places, (Text){(char *)place, sizeof *place});
        if (number == TABLE_NONE ||
            (first + number == table->sites.count &&
             !VECTOR_PUSH(table->arena, &table->sites, (ComparedSite){*place, sites->name})))
            return false;
        sites->site_of[i] = first + number;
        add_shape(survey, instruction, &table->sites.items[first + number]);
    }
    return true;
}

static bool count_like_calls(const LlvmFunction *body, Arena *scratch, FunctionSites *sites) {
    HandleMap last_call = {0}; /* by callee */
    for (int spreading = 0; spreading < 2; spreading++)
        for (StatementId i = 0; i < body->instruction_count; i++) {
            if (llvm_opcodes[body->instructions[i].opcode].shape != LLVM_SHAPE_CALL)
                continue;
            const LlvmValue callee = llvm_operands(body, &body->instructions[i])->value;
            const StatementId last = handle_map_get(&last_call, callee);
            sites->like_calls[i] = (last == TABLE_NONE ? 0 : sites->like_calls[last]) + !spreading;
            if (!spreading && !handle_map_set(scratch, &last_call, callee, i))
                return false;
        }
    return true;
}

bool sites_add_function(SiteTable *table, int side, const VmFunction *function,
                        FunctionSites *sites) {
    const LlvmFunction *body = function->body;
    SCOPED(arena_release) Arena scratch = {0};
    LlvmScope own;
    const bool has_positions = llvm_read_scope(function->module, body->subprogram, &own);
    const Text name = has_positions
                          ? own.name
                          : arena_format(table->arena, "@%.*s", /* no source's name */
                                         TEXT_FORMAT(name_key(&scratch, function->name.symbol)));
    *sites = (FunctionSites){interner_add(table->arena, &table->names, name),
                             arena_handle_array(table->arena, body->instruction_count),
                             ARENA_ARRAY(table->arena, uint32_t, body->instruction_count),
                             ARENA_ARRAY(table->arena, uint32_t, body->block_count)};
    Survey survey = {table, function,
                     .places = ARENA_ARRAY(&scratch, SitePlace, body->instruction_count),
                     .unrolled = ARENA_ARRAY(&scratch, uint64_t, body->block_count)};
    uint32_t *first_access = arena_handle_array(&scratch, body->block_count);
    bool added = !scratch.failed && !table->arena->failed &&
                 trace_plan_make(&scratch, function->module, body, &survey.plan) &&
                 find_places(&survey, side, sites->name, has_positions);
    if (added) {
        for (BlockId block = 0; block < body->block_count; block++)
            sites->depths[block] = survey.plan.blocks[block].depth;
        measure_unrolling(&survey, first_access);
        added = find_sites(&survey, &scratch, sites) && count_like_calls(body, &scratch, sites);
    }
    arena_release(&scratch);
    return added;
}

/* ---- Pairing lines. A line is known by the columns at which it has code. */

typedef struct {
    HandleVector numbers;
    VECTOR(uint64_t) columns;
    const SourcePoint *first, *end;
} Lines;

static int compare_points(const void *left_point, const void *right_point) {
    const SourcePoint *left = left_point, *right = right_point;
    const uint64_t first = source_line_key(left->function, left->line);
    const uint64_t second = source_line_key(right->function, right->line);
    return first != second ? (first > second) - (first < second)
                           : (left->column > right->column) - (left->column < right->column);
}

/* Takes the lines of one function off sorted points, from *next on. */
static bool take_lines(Arena *arena, const SourcePoints *points, uint32_t *next, uint32_t function,
                       Lines *lines) {
    lines->numbers.count = lines->columns.count = 0;
    lines->first = lines->end = *next < points->count ? &points->items[*next] : NULL;
    for (; *next < points->count && points->items[*next].function == function; ++*next) {
        const SourcePoint *point = &points->items[*next];
        lines->end = point + 1;
        const bool new_line = !lines->numbers.count || point[-1].line != point->line;
        if (new_line && (!VECTOR_PUSH(arena, &lines->numbers, point->line) ||
                         !VECTOR_PUSH(arena, &lines->columns, 0)))
            return false;
        uint64_t *columns = &lines->columns.items[lines->columns.count - 1];
        if (new_line || point[-1].column != point->column)
            *columns = hash_mix(*columns, point->column);
    }
    return true;
}

typedef enum { LINES_IN_PLACE, LINES_MOVED, LINES_UNKNOWN } LineFate;

/* Where an optimizer has thinned out the columns of one side, some lines match by chance. So lines
 * have only moved if most of both sides' are aligned. */
static LineFate fate_of_lines(const Lines *before, const Lines *after, const uint32_t *partners) {
    uint32_t aligned = 0, in_place = 0;
    for (uint32_t i = 0, j = 0; i < after->numbers.count; i++) {
        while (j + 1 < before->numbers.count && before->numbers.items[j] < after->numbers.items[i])
            j++;
        aligned += partners[i] != NO_PARTNER;
        in_place += before->numbers.items[j] == after->numbers.items[i] &&
                    before->columns.items[j] == after->columns.items[i];
    }
    if (in_place >= aligned)
        return LINES_IN_PLACE;
    return 2 * aligned >= before->numbers.count && 2 * aligned >= after->numbers.count
               ? LINES_MOVED
               : LINES_UNKNOWN;
}

/* The first point from a line and column on. */
static const SourcePoint *point_from(const Lines *lines, uint32_t line, uint32_t column) {
    const SourcePoint *low = lines->first, *high = lines->end;
    const SourcePoint wanted = {low->function, line, column};
    while (low < high) {
        const SourcePoint *middle = low + (high - low) / 2;
        if (compare_points(middle, &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An optimizer only takes columns away, so a line was edited if each side has one of its own. */
static bool has_own_column(const Lines *own, uint32_t line, const Lines *other,
                           uint32_t other_line) {
    for (const SourcePoint *point = point_from(own, line, 1);
         point < own->end && point->line == line; point++) {
        const SourcePoint *found = point_from(other, other_line, point->column);
        if (found == other->end || found->line != other_line || found->column != point->column)
            return true;
    }
    return false;
}

static bool pair_function(Arena *arena, uint32_t function, const Lines *before, const Lines *after,
                          LinePairs *pairs) {
    const uint32_t count = after->numbers.count, *numbers = after->numbers.items;
    const uint32_t *partners =
        sequence_align(arena, (Sequence){before->columns.items, before->columns.count},
                       (Sequence){after->columns.items, count});
    if (!partners)
        return false;
    const LineFate fate = fate_of_lines(before, after, partners);
    const bool still = fate == LINES_IN_PLACE;
    uint32_t shift = 0;
    for (uint32_t i = 0, next = 0; fate != LINES_UNKNOWN && i < count; i++) {
        while (next < count && (next < i || still || partners[next] == NO_PARTNER))
            next++;
        const uint32_t next_shift =
            next < count ? before->numbers.items[partners[next]] - numbers[next] : shift;
        shift = next == i ? next_shift : shift;
        if (shift != next_shift)
            continue;
        const uint32_t line = numbers[i], old_line = line + shift;
        const bool edited = has_own_column(after, line, before, old_line) &&
                            has_own_column(before, old_line, after, line);
        if (!handle_map_set(arena, &pairs->before_of, source_line_key(function, line), old_line) ||
            (edited &&
             !handle_map_set(arena, &pairs->edited, source_line_key(function, old_line), true)))
            return false;
    }
    return true;
}

bool sites_pair_lines(SiteTable *table, LinePairs *pairs) {
    Lines lines[SIDE_COUNT] = {0};
    uint32_t next[SIDE_COUNT] = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        VECTOR_SORT(&table->points[side], compare_points);
    for (uint32_t function = 0; function < table->names.texts.count; function++) {
        for (int side = 0; side < SIDE_COUNT; side++)
            if (!take_lines(table->arena, &table->points[side], &next[side], function,
                            &lines[side]))
                return false;
        if (!handle_map_set(table->arena, &pairs->before_of, source_line_key(function, 0), 0) ||
            (lines[SIDE_BEFORE].numbers.count && lines[SIDE_AFTER].numbers.count &&
             !pair_function(table->arena, function, &lines[SIDE_BEFORE], &lines[SIDE_AFTER],
                            pairs)))
            return false;
    }
    return true;
}
