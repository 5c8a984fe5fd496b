/* blocks.c: a Body's blocks and edges. A block starts at the entry, at a branch's target, and after
 * a branch or return. */
#include "engine/formats/assembly/body.h"

/* Computed gotos join every dispatch to every handler; this bounds what that may cost. */
enum { EDGE_LIMIT = 1 << 22 };

static bool is_instruction(const BodyLine *line) { return line->row->kind == ROW_INSTRUCTION; }

/* The label that a lexeme names, if it is in the function's own code. */
static Label *code_label(const Body *body, const Lexeme *lexeme) {
    if (!lexeme || lexeme->role != ROLE_LABEL)
        return NULL;
    Label *label = &body->labels.items[lexeme->referent];
    return label->line < body->own_count ? label : NULL;
}

/* Whether the labels that a line names are places that an indirect jump may go to. */
static bool takes_addresses(const BodyLine *line) {
    if (!is_instruction(line))
        return !line->definition->unwinds;
    /* RISC-V names the instruction that made the upper half of an address. */
    return line->flow == FLOW_NEXT && !(line->traits & TRAIT_CALL) &&
           !text_contains(line->row->text, "%pcrel_lo") && !text_contains(line->row->text, "`(") &&
           !text_contains(line->row->text, "@srel");
}

/* In ".L5-.L2", the second label is only what a table's entries count from. */
static Label *taken_label(const Body *body, const BodyLine *line, uint32_t index) {
    const bool is_base = index && lexeme_is_mark(&line->lexemes[index - 1], '-');
    return is_base ? NULL : code_label(body, &line->lexemes[index]);
}

static void mark_targets(Body *body) {
    bool jumps_indirectly = false;
    for (uint32_t i = 0; i < body->own_count; i++) {
        BodyLine *line = &body->lines.items[i];
        Label *label = code_label(body, line_last(line, ROLE_LABEL));
        if (line->flow == FLOW_JUMP && label)
            label->target = true;
        const bool names_symbol = line_last(line, ROLE_SYMBOL) != NULL;
        jumps_indirectly |= line->flow == FLOW_INDIRECT;
        if (line->flow == FLOW_JUMP && !label && names_symbol)
            line->traits |= TRAIT_CALL;
        if (line->flow == FLOW_JUMP || line->flow == FLOW_INDIRECT)
            line->traits |= TRAIT_BRANCH;
        if (line->flow == FLOW_RETURN)
            line->traits |= TRAIT_RETURN;
    }
    for (uint32_t i = 0; jumps_indirectly && i < body->lines.count; i++) {
        const BodyLine *line = &body->lines.items[i];
        for (uint32_t index = 0; index < line->count; index++) {
            Label *label = taken_label(body, line, index);
            if (label && takes_addresses(line))
                label->target = true;
        }
    }
}

/* Looks at the lines from `start` up to the next instruction, which it returns. Sets *opening to
 * the first of them that is a branch's target, if any is. */
static uint32_t skip_gap(const Body *body, uint32_t start, uint32_t *opening) {
    uint32_t line = start;
    for (; line < body->own_count && !is_instruction(&body->lines.items[line]); line++) {
        const uint32_t label = body->lines.items[line].label;
        if (*opening == NO_LINE && label != NO_LABEL && body->labels.items[label].target)
            *opening = line;
    }
    return line;
}

static void assign_blocks(Body *body) {
    BodyLine *lines = body->lines.items;
    uint32_t start = 0, end = body->own_count;
    while (start < end && lines[start].row->kind == ROW_HEADER)
        start++;
    body->block_count = 1;
    for (bool ended = false, first = true; start < end; first = false) {
        uint32_t opening = NO_LINE;
        const uint32_t next = skip_gap(body, start, &opening);
        if (opening == NO_LINE && ended && next < end)
            opening = start;
        for (uint32_t line = start; line <= next && line < end; line++) {
            body->block_count += line == opening && !first;
            lines[line].block = body->block_count - 1;
        }
        ended = next < end && lines[next].flow != FLOW_NEXT;
        start = next + 1;
    }
    while (end && lines[end - 1].row->kind != ROW_INSTRUCTION && lines[end - 1].label == NO_LABEL)
        lines[--end].block = NO_BLOCK;
}

static void add_edge(Body *body, BlockId from, const Label *to) {
    const BlockId block = body->lines.items[to->line].block;
    if (block != NO_BLOCK)
        (void)VECTOR_PUSH(body->arena, &body->edges, (BodyEdge){from, block});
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
            if (label && takes_addresses(&lines[i]))
                (void)VECTOR_PUSH(body->arena, targets, label);
        }
    }
}

/* An indirect jump uses the table that was named last in its block or in the one before, where
 * the bounds are checked. Returns that table's first line, or NO_LINE. */
static uint32_t find_table(const Body *body, uint32_t jump, Targets *targets) {
    const BodyLine *lines = body->lines.items;
    for (uint32_t i = jump + 1; i-- > 0 && lines[i].block + 1 >= lines[jump].block;) {
        const Lexeme *lexeme = line_last(&lines[i], ROLE_LABEL);
        if (i < jump && lines[i].flow != FLOW_NEXT && !lines[i].conditional)
            break;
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

/* Jumps that have no table nearby may go to whatever no other jump's table accounts for. */
static void link_indirect_jumps(Body *body) {
    BlockId *latest = arena_handle_array(body->arena, body->block_count);
    bool *claimed = ARENA_ARRAY(body->arena, bool, body->lines.count);
    HandleVector unsettled = {0};
    Targets targets = {0};
    for (uint32_t i = 0; latest && claimed && i < body->own_count; i++) {
        if (body->lines.items[i].flow != FLOW_INDIRECT)
            continue;
        targets.count = 0;
        const uint32_t table = find_table(body, i, &targets);
        add_indirect_edges(body, body->lines.items[i].block, &targets, latest);
        if (table != NO_LINE)
            claimed[table] = true;
        else
            (void)VECTOR_PUSH(body->arena, &unsettled, i);
    }
    targets.count = 0;
    for (uint32_t i = 0; unsettled.count && i < body->lines.count; i++)
        if (!claimed[i] &&
            (!i || body->lines.items[i].definition != body->lines.items[i - 1].definition))
            add_table(body, i, &targets);
    for (uint32_t i = 0; i < unsettled.count; i++) {
        BodyLine *line = &body->lines.items[unsettled.items[i]];
        if (targets.count && !line_last(line, ROLE_SYMBOL))
            add_indirect_edges(body, line->block, &targets, latest);
        else
            line->traits |= TRAIT_CALL;
    }
}

/* Compilers put other blocks right after such calls, and an edge there would make false loops. */
static bool never_returns(const Body *body, const BodyLine *line) {
    Text name = line->traits & TRAIT_CALL ? body_callee(body, line) : TEXT("");
    while (text_skip(&name, "_"))
        continue;
    return word_in(name,
                   "abort exit Exit longjmp assert_fail assert_rtn stack_chk_fail "
                   "Unwind_Resume cxa_throw* cxa_rethrow ZSt9terminatev clang_call_terminate "
                   "ijl_throw jl_throw ijl_error ijl_type_error ijl_bounds_error* j_throw_*") ||
           text_contains(name, "4core9panicking") ||
           (text_starts_with(name, "ZSt") && text_contains(name, "__throw_"));
}

void body_find_blocks(Body *body) {
    mark_targets(body);
    assign_blocks(body);
    bool falls = true, indirect = false;
    BlockId block = 0;
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (line->block != NO_BLOCK && line->block != block) {
            if (falls)
                (void)VECTOR_PUSH(body->arena, &body->edges, (BodyEdge){block, line->block});
            block = line->block;
        }
        if (!is_instruction(line))
            continue;
        const Label *target = code_label(body, line_last(line, ROLE_LABEL));
        if (line->flow == FLOW_JUMP && target)
            add_edge(body, block, target);
        indirect |= line->flow == FLOW_INDIRECT;
        falls = line->flow == FLOW_NEXT ? !never_returns(body, line) : line->conditional;
    }
    if (indirect)
        link_indirect_jumps(body);
}
