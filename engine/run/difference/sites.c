/* sites.c: the statements by which two runs are compared, and how their source lines pair. */
#include "engine/run/difference/sites.h"

#include "engine/listing/diff_sequence.h"
#include "engine/listing/names.h"
#include "engine/llvm/metadata.h"
#include "engine/llvm/trace_plan.h"

/* What is known of one function while its sites are found. */
typedef struct {
    SiteTable *table;
    const VmFunction *function;
    TracePlan plan;
    SitePlace *places;  /* by statement */
    uint64_t *unrolled; /* by cycle: see measure_unrolling */
} SiteFinder;

static bool read_position(const LlvmModule *module, uint32_t node, LlvmLocation *location,
                          LlvmScope *scope) {
    return llvm_read_location(module, node, location) &&
           llvm_read_scope(module, location->scope, scope);
}

static bool is_system_file(Text file) {
    return text_starts_with(file, "/rustc/") || text_starts_with(file, "/usr/include/") ||
           text_contains(file, "/include/c++/") || text_contains(file, "/lib/rustlib/");
}

/* Goes outwards through the calls that were inlined. False if none is the project's. */
static bool read_own_position(const LlvmModule *module, uint32_t node, LlvmLocation *location,
                              LlvmScope *scope) {
    for (unsigned depth = 0; depth < LLVM_NESTING_LIMIT; depth++) {
        if (!read_position(module, node, location, scope))
            return false;
        if (!is_system_file(scope->file))
            return true;
        node = location->inlined_at;
    }
    return false;
}

bool sites_is_system(const VmFunction *function, StatementId statement) {
    const uint32_t node = function->body->instructions[statement].location;
    LlvmLocation location;
    LlvmScope scope;
    return read_position(function->module, node, &location, &scope) &&
           !read_own_position(function->module, node, &location, &scope);
}

RunPlace sites_place(Arena *arena, const VmFunction *function, StatementId statement) {
    const uint32_t node = function->body->instructions[statement].location;
    RunPlace place = {function->name, statement};
    LlvmLocation location;
    LlvmScope scope;
    if (read_own_position(function->module, node, &location, &scope) ||
        read_position(function->module, node, &location, &scope)) {
        place.source_file = llvm_unescape(arena, scope.file);
        place.source_line = location.line;
    }
    return place;
}

/* What a statement computes, and for which source function, whatever its line and its variables. */
static uint64_t operation_of(const VmFunction *function, StatementId statement, Text source) {
    const LlvmInstruction *instruction = &function->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(function->body, instruction);
    uint64_t hash = hash_of(source, (uint64_t)instruction->opcode << 8 | instruction->predicate);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const LlvmConstant *constant = llvm_constant(function->module, operands[i].value);
        if (constant && llvm_is_number(constant))
            hash = hash_mix(hash, constant->bits);
    }
    return hash;
}

/* Empty if the statement has no position. */
static Text source_function(const VmFunction *function, StatementId statement) {
    LlvmLocation location;
    LlvmScope scope;
    const uint32_t node = function->body->instructions[statement].location;
    if (!read_own_position(function->module, node, &location, &scope) || !location.line)
        return TEXT("");
    return scope.name;
}

static void note_operations(SiteTable *table, const VmFunction *function) {
    for (StatementId i = 0; i < function->body->instruction_count; i++) {
        const uint64_t operation = operation_of(function, i, source_function(function, i));
        handle_map_set(table->arena, &table->operations, operation, true);
    }
}

StatementId sites_inlined_cause(SiteTable *table, const VmFunction *function, StatementId site) {
    const LlvmFunction *body = function->body;
    const Text own = source_function(function, site);
    bool *seen = ARENA_ARRAY(table->arena, bool, body->instruction_count);
    HandleVector pending = {0};
    StatementId cause = NO_STATEMENT;
    VECTOR_PUSH(table->arena, &pending, site);
    while (pending.count) {
        const StatementId statement = pending.items[--pending.count];
        const LlvmInstruction *instruction = &body->instructions[statement];
        const Text source = source_function(function, statement);
        const uint64_t operation = operation_of(function, statement, source);
        if (source.length && handle_map_get(&table->operations, operation) == TABLE_NONE)
            cause = LESSER(cause, statement);
        /* Of a store, only the value counts. */
        const uint32_t count = instruction->opcode == LLVM_STORE ? 1 : instruction->operand_count;
        for (uint32_t i = 0; i < count; i++) {
            const LlvmValue value = llvm_operands(body, instruction)[i].value;
            if (llvm_value_kind(value) != LLVM_RESULT || seen[llvm_value_index(value)])
                continue;
            seen[llvm_value_index(value)] = true;
            VECTOR_PUSH(table->arena, &pending, llvm_value_index(value));
        }
    }
    if (cause == NO_STATEMENT || text_equal(source_function(function, cause), own))
        return site;
    return cause;
}

void sites_inlined(SiteTable *table, const VmFunction *function, StatementId statement,
                   HandleVector *names) {
    LlvmLocation location = {.inlined_at = function->body->instructions[statement].location};
    LlvmScope scope;
    for (unsigned depth = 0; depth < LLVM_NESTING_LIMIT; depth++) {
        if (!read_position(function->module, location.inlined_at, &location, &scope))
            return;
        if (location.inlined_at == LLVM_NONE) /* this is the function itself */
            return;
        VECTOR_PUSH(table->arena, names, interner_add(table->arena, &table->names, scope.name));
    }
}

static SitePlace source_place(const SiteFinder *finder, StatementId statement, uint32_t own_name) {
    const VmFunction *function = finder->function;
    LlvmLocation location;
    LlvmScope scope;
    if (!read_position(function->module, function->body->instructions[statement].location,
                       &location, &scope))
        return (SitePlace){.function = own_name};
    SiteTable *table = finder->table;
    SitePlace place = {.function = interner_add(table->arena, &table->names, scope.name),
                       .column = location.column};
    if (location.line && location.line >= scope.line)
        place.line = location.line - scope.line + 1;
    return place;
}

static void find_places(SiteFinder *finder, int side, uint32_t own_name, bool has_positions) {
    SiteTable *table = finder->table;
    const LlvmFunction *body = finder->function->body;
    for (StatementId i = 0; i < body->instruction_count; i++) {
        SitePlace place = {
            .function = own_name, .line = i + 1, .column = body->instructions[i].opcode};
        if (has_positions)
            place = source_place(finder, i, own_name);
        finder->places[i] = place;
        const SourcePoint point = {
            .function = place.function, .line = place.line, .column = place.column};
        if (point.line)
            VECTOR_PUSH(table->arena, &table->points[side], point);
    }
}

static const LlvmType *accessed_type(const SiteFinder *finder, const LlvmInstruction *instruction) {
    const LlvmTypeId id = instruction->opcode == LLVM_LOAD
                              ? instruction->type
                              : llvm_operands(finder->function->body, instruction)->type;
    return &finder->function->module->types[id];
}

static uint64_t lanes_of(const LlvmType *type) {
    return type->kind == LLVM_TYPE_VECTOR ? type->count : 1;
}

/* Estimates how many iterations of the source's loop one iteration of each cycle does. It finds the
 * cycle's first load or store, and adds up the lanes of all copies of that. */
static void measure_unrolling(SiteFinder *finder, Arena *scratch) {
    const LlvmFunction *body = finder->function->body;
    StatementId *first_access = arena_handle_array(scratch, body->block_count); /* by cycle */
    for (StatementId i = 0; i < body->instruction_count; i++) {
        const LlvmInstruction *instruction = &body->instructions[i];
        const CycleId cycle = finder->plan.cycles.innermost[instruction->block];
        const bool is_access =
            instruction->opcode == LLVM_LOAD || instruction->opcode == LLVM_STORE;
        if (cycle == NO_CYCLE || !is_access)
            continue;
        if (first_access[cycle] == NO_STATEMENT)
            first_access[cycle] = i;
        const StatementId first = first_access[cycle];
        const bool same_place =
            memcmp(&finder->places[first], &finder->places[i], sizeof(SitePlace)) == 0;
        if (same_place && body->instructions[first].opcode == instruction->opcode)
            finder->unrolled[cycle] += lanes_of(accessed_type(finder, instruction));
    }
}

/* The targets' columns are part of it, since an optimizer may swap them and invert the test. */
static uint64_t branch_shape(const SiteFinder *finder, const LlvmInstruction *branch) {
    const LlvmFunction *body = finder->function->body;
    const CycleId cycle = finder->plan.cycles.innermost[branch->block];
    const BlockSpan targets = llvm_successors(body, branch->block);
    uint64_t shape = cycle == NO_CYCLE ? 0 : finder->unrolled[cycle];
    for (uint32_t i = 0; i < targets.count; i++) {
        const LlvmBlock *target = &body->blocks[targets.ids[i]];
        const StatementId first = target->first_statement + target->phi_count;
        shape = hash_mix(shape, 2 * (uint64_t)finder->places[first].column +
                                    (targets.ids[i] <= targets.ids[0]));
    }
    return shape;
}

static void add_shape(const SiteFinder *finder, const LlvmInstruction *instruction,
                      ComparedSite *site) {
    const uint32_t depth = finder->plan.blocks[instruction->block].depth;
    if (site->place.kind == COMPARED_BRANCH) {
        site->shape += hash_mix(depth, branch_shape(finder, instruction));
        return;
    }
    const LlvmType *type = accessed_type(finder, instruction);
    site->shape += hash_mix(hash_mix(depth, type->kind), type->size);
}

/* What an optimizer leaves for a value that nothing uses. */
static bool is_undefined(const LlvmModule *module, LlvmValue value) {
    const LlvmConstant *constant = llvm_constant(module, value);
    return constant &&
           (constant->kind == LLVM_CONSTANT_UNDEF || constant->kind == LLVM_CONSTANT_POISON);
}

/* False if the instruction is no site. */
static bool kind_of_site(const LlvmInstruction *instruction, ComparedKind *kind) {
    if (!instruction->operand_count)
        return false;
    switch (instruction->opcode) {
    case LLVM_STORE: *kind = COMPARED_STORE; return true;
    case LLVM_RET: *kind = COMPARED_RETURN; return true;
    case LLVM_BR:
    case LLVM_SWITCH: *kind = COMPARED_BRANCH; return true;
    default: return false;
    }
}

static void find_sites(SiteFinder *finder, Arena *scratch, FunctionSites *sites) {
    SiteTable *table = finder->table;
    const LlvmFunction *body = finder->function->body;
    const uint32_t first = table->sites.count;
    Interner places = {0};
    for (StatementId i = 0; i < body->instruction_count; i++) {
        const LlvmInstruction *instruction = &body->instructions[i];
        ComparedKind kind;
        if (!kind_of_site(instruction, &kind))
            continue;
        if (is_undefined(finder->function->module, llvm_operands(body, instruction)->value))
            continue;
        /* Copies of a statement, as from unrolling, have one place and so make one site. */
        SitePlace *place = &finder->places[i];
        place->kind = kind;
        const uint32_t site =
            first + interner_add(scratch, &places, (Text){(char *)place, sizeof *place});
        if (site == table->sites.count)
            VECTOR_PUSH(table->arena, &table->sites,
                        (ComparedSite){.place = *place, .shape = sites->name});
        sites->site_of[i] = site;
        add_shape(finder, instruction, &table->sites.items[site]);
    }
}

static bool is_call(const LlvmInstruction *instruction) {
    return llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL;
}

static void count_like_calls(const LlvmFunction *body, Arena *scratch, FunctionSites *sites) {
    HandleMap counts = {0}; /* by callee */
    for (StatementId i = 0; i < body->instruction_count; i++) {
        if (!is_call(&body->instructions[i]))
            continue;
        const LlvmValue callee = llvm_operands(body, &body->instructions[i])->value;
        const uint32_t count = handle_map_get(&counts, callee);
        handle_map_set(scratch, &counts, callee, count == TABLE_NONE ? 1 : count + 1);
    }
    for (StatementId i = 0; i < body->instruction_count; i++)
        if (is_call(&body->instructions[i]))
            sites->like_calls[i] =
                handle_map_get(&counts, llvm_operands(body, &body->instructions[i])->value);
}

void sites_add_function(SiteTable *table, int side, const VmFunction *function,
                        FunctionSites *sites) {
    const LlvmFunction *body = function->body;
    SCOPED(arena_release) Arena scratch = {0};
    LlvmScope own;
    const bool has_positions = llvm_read_scope(function->module, body->subprogram, &own);
    if (!has_positions) /* the "@" keeps it apart from the names of source functions */
        own.name = arena_format(table->arena, "@%.*s",
                                TEXT_FORMAT(name_key(&scratch, function->name.symbol)));
    *sites = (FunctionSites){
        .name = interner_add(table->arena, &table->names, own.name),
        .site_of = arena_handle_array(table->arena, body->instruction_count),
        .like_calls = ARENA_ARRAY(table->arena, uint32_t, body->instruction_count),
        .depths = ARENA_ARRAY(table->arena, uint32_t, body->block_count),
    };
    SiteFinder finder = {
        .table = table,
        .function = function,
        .places = ARENA_ARRAY(&scratch, SitePlace, body->instruction_count),
        .unrolled = ARENA_ARRAY(&scratch, uint64_t, body->block_count),
    };
    trace_plan_make(&scratch, function->module, body, &finder.plan);
    for (BlockId block = 0; block < body->block_count; block++)
        sites->depths[block] = finder.plan.blocks[block].depth;
    find_places(&finder, side, sites->name, has_positions);
    measure_unrolling(&finder, &scratch);
    find_sites(&finder, &scratch, sites);
    count_like_calls(body, &scratch, sites);
    if (side == SIDE_BEFORE && has_positions)
        note_operations(table, function);
}

/* ---- Pairing lines. A line is known by the columns at which it has code. */

/* The lines with code of one source function on one side. */
typedef struct {
    HandleVector numbers;           /* ascending */
    VECTOR(uint64_t) columns;       /* for each, a hash of its columns */
    const SourcePoint *first, *end; /* the points that they were made from */
} Lines;

static int compare_points(const void *left_point, const void *right_point) {
    const SourcePoint *left = left_point, *right = right_point;
    const uint64_t first = source_line_key(left->function, left->line);
    const uint64_t second = source_line_key(right->function, right->line);
    if (first != second)
        return first < second ? -1 : 1;
    return (left->column > right->column) - (left->column < right->column);
}

/* Takes the lines of one function off sorted points, from *next on. */
static void take_lines(Arena *arena, const SourcePoints *points, uint32_t *next, uint32_t function,
                       Lines *lines) {
    lines->numbers.count = 0;
    lines->columns.count = 0;
    lines->first = *next < points->count ? &points->items[*next] : NULL;
    lines->end = lines->first;
    for (; *next < points->count && points->items[*next].function == function; ++*next) {
        const SourcePoint *point = &points->items[*next];
        lines->end = point + 1;
        const bool new_line = !lines->numbers.count || point[-1].line != point->line;
        if (new_line) {
            VECTOR_PUSH(arena, &lines->numbers, point->line);
            VECTOR_PUSH(arena, &lines->columns, 0);
        }
        uint64_t *columns = &lines->columns.items[lines->columns.count - 1];
        if (new_line || point[-1].column != point->column)
            *columns = hash_mix(*columns, point->column);
    }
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
    if (2 * aligned >= GREATER(before->numbers.count, after->numbers.count))
        return LINES_MOVED;
    return LINES_UNKNOWN;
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

/* Whether `line` has code at a column where `other_line` has none. */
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

static void pair_line(Arena *arena, const Lines *before, uint32_t old_line, const Lines *after,
                      uint32_t line, LinePairs *pairs) {
    const uint32_t function = after->first->function;
    handle_map_set(arena, &pairs->before_of, source_line_key(function, line), old_line);
    /* An optimizer only takes columns away, so a line was edited if each side has one of its own.
     */
    if (has_own_column(after, line, before, old_line) &&
        has_own_column(before, old_line, after, line))
        handle_map_set(arena, &pairs->edited, source_line_key(function, old_line), true);
}

static void pair_moved_lines(Arena *arena, const Lines *before, const Lines *after,
                             const uint32_t *partners, LinePairs *pairs) {
    const uint32_t count = after->numbers.count, *numbers = after->numbers.items;
    uint32_t shift = 0; /* added to the latest aligned line's number, it gives the number before */
    uint32_t next = 0;  /* the first aligned line from i on, or count */
    for (uint32_t i = 0; i < count; i++) {
        next = GREATER(next, i);
        while (next < count && partners[next] == NO_PARTNER)
            next++;
        uint32_t next_shift = shift;
        if (next < count)
            next_shift = before->numbers.items[partners[next]] - numbers[next];
        if (next == i)
            shift = next_shift;
        /* A line that is not aligned pairs only if its aligned neighbours have moved alike. */
        if (shift == next_shift)
            pair_line(arena, before, numbers[i] + shift, after, numbers[i], pairs);
    }
}

static void pair_function(Arena *arena, const Lines *before, const Lines *after, LinePairs *pairs) {
    const uint32_t *partners =
        sequence_align(arena, (Sequence){before->columns.items, before->columns.count},
                       (Sequence){after->columns.items, after->columns.count});
    switch (fate_of_lines(before, after, partners)) {
    case LINES_IN_PLACE:
        for (uint32_t i = 0; i < after->numbers.count; i++)
            pair_line(arena, before, after->numbers.items[i], after, after->numbers.items[i],
                      pairs);
        break;
    case LINES_MOVED: pair_moved_lines(arena, before, after, partners, pairs); break;
    case LINES_UNKNOWN: break;
    }
}

void sites_pair_lines(SiteTable *table, LinePairs *pairs) {
    Lines lines[SIDE_COUNT] = {0};
    uint32_t next[SIDE_COUNT] = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        VECTOR_SORT(&table->points[side], compare_points);
    for (uint32_t function = 0; function < table->names.texts.count; function++) {
        for (int side = 0; side < SIDE_COUNT; side++)
            take_lines(table->arena, &table->points[side], &next[side], function, &lines[side]);
        /* Sites without a line pair with each other. */
        handle_map_set(table->arena, &pairs->before_of, source_line_key(function, 0), 0);
        if (lines[SIDE_BEFORE].numbers.count && lines[SIDE_AFTER].numbers.count)
            pair_function(table->arena, &lines[SIDE_BEFORE], &lines[SIDE_AFTER], pairs);
    }
}
