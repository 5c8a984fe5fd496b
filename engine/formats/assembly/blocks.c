/* blocks.c: a Body's blocks and edges. A block starts at the entry, at a branch's target, and after
 * a branch or return. */
#include "engine/formats/assembly/body.h"

/* Computed gotos join every dispatch to every handler; this bounds what that may cost. */
enum { EDGE_LIMIT = 1 << 22 };

/* The label that a lexeme names, if it is in the function's own code. */
static Label *code_label(const Body *body, const Lexeme *lexeme) {
    if (!lexeme || lexeme->role != ROLE_LABEL)
        return NULL;
    Label *label = &body->labels.items[lexeme->referent];
    if (label->line >= body->own_count)
        return NULL;
    return label;
}

/* Whether the labels that a line names are places that an indirect jump may go to. */
static bool takes_addresses(const BodyLine *line) {
    if (!line_is_instruction(line))
        return !line->definition->unwinds;
    if (line->flow != FLOW_NEXT || line->traits & TRAIT_CALL)
        return false;
    /* RISC-V names the instruction that made the upper half of an address, and SASS the places
     * where a call returns or threads reconverge. */
    const Text text = line->row->text;
    return !text_contains(text, "%pcrel_lo") && !text_contains(text, "`(") &&
           !text_contains(text, "@srel");
}

/* The label in the code whose address a line's lexeme takes; else NULL. */
static Label *taken_label(const Body *body, const BodyLine *line, uint32_t index) {
    /* In ".L5-.L2", the second label is only what a table's entries count from. */
    if (index && lexeme_is_mark(&line->lexemes[index - 1], '-'))
        return NULL;
    Label *label = code_label(body, &line->lexemes[index]);
    if (!label || !takes_addresses(line))
        return NULL;
    return label;
}

static void mark_taken_labels(Body *body) {
    for (uint32_t i = 0; i < body->lines.count; i++) {
        const BodyLine *line = &body->lines.items[i];
        for (uint32_t index = 0; index < line->count; index++) {
            Label *label = taken_label(body, line, index);
            if (label)
                label->target = true;
        }
    }
}

static void mark_jump(Body *body, BodyLine *line) {
    Label *label = code_label(body, line_last(line, ROLE_LABEL));
    line->traits |= TRAIT_BRANCH;
    if (label)
        label->target = true;
    else if (line_last(line, ROLE_SYMBOL))
        line->traits |= TRAIT_CALL; /* a tail call */
}

/* Marks the labels that control may be sent to. Returns whether any jump is indirect. */
static bool mark_targets(Body *body) {
    bool jumps_indirectly = false;
    for (uint32_t i = 0; i < body->own_count; i++) {
        BodyLine *line = &body->lines.items[i];
        if (line->flow == FLOW_JUMP) {
            mark_jump(body, line);
        } else if (line->flow == FLOW_INDIRECT) {
            line->traits |= TRAIT_BRANCH;
            jumps_indirectly = true;
        } else if (line->flow == FLOW_RETURN) {
            line->traits |= TRAIT_RETURN;
        }
    }
    if (jumps_indirectly)
        mark_taken_labels(body);
    return jumps_indirectly;
}

/* The first instruction from `start` on; or own_count. */
static uint32_t next_instruction(const Body *body, uint32_t start) {
    while (start < body->own_count && !line_is_instruction(&body->lines.items[start]))
        start++;
    return start;
}

/* The first of these lines that is a branch's target; or NO_LINE. */
static uint32_t first_target(const Body *body, uint32_t start, uint32_t end) {
    for (uint32_t line = start; line < end; line++) {
        const uint32_t label = body->lines.items[line].label;
        if (label != NO_LABEL && body->labels.items[label].target)
            return line;
    }
    return NO_LINE;
}

static void assign_blocks(Body *body) {
    BodyLine *lines = body->lines.items;
    uint32_t end = body->own_count;
    uint32_t entry = 0;
    while (entry < end && lines[entry].row->kind == ROW_HEADER)
        entry++;
    body->block_count = 1;
    /* Each round takes one instruction, with the labels and directives before it. */
    bool after_branch = false;
    for (uint32_t start = entry; start < end;) {
        const uint32_t instruction = next_instruction(body, start);
        const bool has_instruction = instruction < end;
        uint32_t opening = first_target(body, start, instruction);
        if (opening == NO_LINE && after_branch && has_instruction)
            opening = start;
        for (uint32_t line = start; line < LESSER(instruction + 1, end); line++) {
            if (line == opening && start != entry)
                body->block_count++;
            lines[line].block = body->block_count - 1;
        }
        after_branch = has_instruction && lines[instruction].flow != FLOW_NEXT;
        start = instruction + 1;
    }
    /* What follows the last instruction or label is in no block. */
    while (end && !line_is_instruction(&lines[end - 1]) && lines[end - 1].label == NO_LABEL) {
        end--;
        lines[end].block = NO_BLOCK;
    }
}

static void add_edge(Body *body, BlockId from, const Label *to) {
    const BlockId block = body->lines.items[to->line].block;
    if (block != NO_BLOCK)
        VECTOR_PUSH(body->arena, &body->edges, (BodyEdge){from, block});
}

typedef VECTOR(const Label *) Targets;

/* Appends the targets that the lines from `first` on name, as far as they are one definition's. */
static void add_table(const Body *body, uint32_t first, Targets *targets) {
    const BodyLine *lines = body->lines.items;
    for (uint32_t i = first; i < body->lines.count; i++) {
        if (lines[i].definition != lines[first].definition)
            break;
        for (uint32_t index = 0; index < lines[i].count; index++) {
            const Label *label = taken_label(body, &lines[i], index);
            if (label)
                VECTOR_PUSH(body->arena, targets, label);
        }
    }
}

static bool may_fall_through(const BodyLine *line) {
    return line->flow == FLOW_NEXT || line->conditional;
}

/* An indirect jump uses the table that was named last in its block or in the one before, where
 * the bounds are checked. Adds that table's targets, and returns its first line; or NO_LINE. */
static uint32_t find_table(const Body *body, uint32_t jump, Targets *targets) {
    const BodyLine *lines = body->lines.items;
    for (uint32_t i = jump + 1; i-- > 0 && lines[i].block + 1 >= lines[jump].block;) {
        if (i < jump && !may_fall_through(&lines[i]))
            break;
        const Lexeme *lexeme = line_last(&lines[i], ROLE_LABEL);
        if (!lexeme || code_label(body, lexeme))
            continue;
        const uint32_t table = body->labels.items[lexeme->referent].line;
        add_table(body, table, targets);
        if (targets->count)
            return table;
    }
    return NO_LINE;
}

/* `latest` holds, for each block, the last block that got an edge to it. */
static void add_indirect_edges(Body *body, BlockId from, const Targets *targets, BlockId *latest) {
    for (uint32_t i = 0; i < targets->count && body->edges.count < EDGE_LIMIT; i++) {
        const BlockId to = body->lines.items[targets->items[i]->line].block;
        if (to != NO_BLOCK && latest[to] != from) {
            latest[to] = from;
            add_edge(body, from, targets->items[i]);
        }
    }
}

static bool starts_definition(const Body *body, uint32_t line) {
    return line == 0 ||
           body->lines.items[line].definition != body->lines.items[line - 1].definition;
}

/* Jumps that have no table nearby may go to whatever no other jump's table accounts for. */
static void link_indirect_jumps(Body *body) {
    BlockId *latest = arena_handle_array(body->arena, body->block_count);
    bool *claimed = ARENA_ARRAY(body->arena, bool, body->lines.count); /* by a table's first line */
    HandleVector without_table = {0};
    Targets targets = {0};
    for (uint32_t i = 0; i < body->own_count; i++) {
        if (body->lines.items[i].flow != FLOW_INDIRECT)
            continue;
        targets.count = 0;
        const uint32_t table = find_table(body, i, &targets);
        add_indirect_edges(body, body->lines.items[i].block, &targets, latest);
        if (table != NO_LINE)
            claimed[table] = true;
        else
            VECTOR_PUSH(body->arena, &without_table, i);
    }
    if (!without_table.count)
        return;
    targets.count = 0;
    for (uint32_t i = 0; i < body->lines.count; i++)
        if (!claimed[i] && starts_definition(body, i))
            add_table(body, i, &targets);
    for (uint32_t i = 0; i < without_table.count; i++) {
        BodyLine *line = &body->lines.items[without_table.items[i]];
        if (targets.count && !line_last(line, ROLE_SYMBOL))
            add_indirect_edges(body, line->block, &targets, latest);
        else
            line->traits |= TRAIT_CALL; /* a tail call through a pointer */
    }
}

/* Compilers put other blocks right after such calls, and an edge there would make false loops. */
static bool never_returns(const Body *body, const BodyLine *line) {
    if (!(line->traits & TRAIT_CALL))
        return false;
    Text name = body_callee(body, line);
    while (text_skip(&name, "_"))
        continue;
    if (text_contains(name, "4core9panicking"))
        return true;
    if (text_starts_with(name, "ZSt") && text_contains(name, "__throw_"))
        return true;
    return word_in(name, "abort exit Exit longjmp assert_fail assert_rtn stack_chk_fail "
                         "Unwind_Resume cxa_throw* cxa_rethrow ZSt9terminatev clang_call_terminate "
                         "ijl_throw jl_throw ijl_error ijl_type_error ijl_bounds_error* j_throw_*");
}

/* Adds the edges of jumps to labels, and those from one block into the next. */
static void link_direct_jumps(Body *body) {
    bool falls_through = true;
    BlockId block = 0;
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (line->block != NO_BLOCK && line->block != block) {
            if (falls_through)
                VECTOR_PUSH(body->arena, &body->edges, (BodyEdge){block, line->block});
            block = line->block;
        }
        if (!line_is_instruction(line))
            continue;
        if (line->flow == FLOW_NEXT) {
            falls_through = !never_returns(body, line);
            continue;
        }
        falls_through = line->conditional;
        const Label *target = code_label(body, line_last(line, ROLE_LABEL));
        if (line->flow == FLOW_JUMP && target)
            add_edge(body, block, target);
    }
}

void body_find_blocks(Body *body) {
    const bool jumps_indirectly = mark_targets(body);
    assign_blocks(body);
    link_direct_jumps(body);
    if (jumps_indirectly)
        link_indirect_jumps(body);
}
