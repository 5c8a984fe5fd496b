/* body.c: parses a MachineIR function's blocks and instructions. */
#include "engine/formats/mir/module.h"

/* Flags that only record what a pass has worked out. */
#define INFERRED                                                                                   \
    "killed dead renamable nsw nuw exact disjoint nneg nusw inbounds samesign dereferenceable "    \
    "invariant"
#define FLAGS                                                                                      \
    INFERRED " implicit implicit-def def undef internal early-clobber debug-use frame-setup "      \
             "frame-destroy nnan ninf nsz arcp contract afn reassoc nofpexcept nomerge "           \
             "unpredictable noconvergent"
#define PLACES "%bb.* %ir.* %ir-block.* %stack.* %fixed-stack.* %const.* %jump-table.* %subreg.*"
#define DEBUG_OPCODES "DBG_* CFI_INSTRUCTION"

bool mir_is_phi(const MirLine *line) { return word_in(mir_opcode(line), "PHI G_PHI"); }

bool mir_ends_flow(const MirLine *line) {
    return word_in(mir_opcode(line),
                   "G_BR G_BRINDIRECT G_BRJT S_BRANCH S_ENDPGM* S_SETPC* SI_RETURN* SI_TCRETURN* "
                   "SI_CS_CHAIN* JMP* RET* TCRETURN* TAILJMP* B BR PseudoBR PseudoBRIND* PseudoRET "
                   "PseudoTAIL* GOTO Return tB t2B BX_RET tBX_RET BLR8 BCTR BCTR8");
}

/* "bb.3.entry" gives "bb.3": the rest repeats a name in the IR. */
static Text without_ir_name(Text name) {
    return text_slice(name, 0, digits_end(name, text_find(name, ".") + 1));
}

static uint32_t find_register(Arena *arena, MirBody *body, Text name) {
    const uint32_t id = interner_add(arena, &body->register_names, name);
    if (id == body->registers.count)
        VECTOR_PUSH(arena, &body->registers, (MirRegister){.name = name});
    return id;
}

/* The lexeme after a metadata node, which is !7, <0x1234> or !DILocation(...); NULL if the line
 * is too short for one. */
static const Lexeme *after_node(const Lexeme *node, const Lexeme *end) {
    if (end - node < 2)
        return NULL;
    if (end - node == 2)
        return end;
    if (lexeme_is_mark(node, '<'))
        return node + 3;
    const Lexeme *next = node + 2;
    if (!lexeme_is_mark(next, '('))
        return next;
    unsigned depth = 0;
    do {
        depth = lexeme_depth_after(next++, depth, '(', ')');
    } while (depth && next < end);
    return next;
}

/* As in "!tbaa !7". */
static bool starts_attachment(const Lexeme *next, const Lexeme *end) {
    if (end - next < 4)
        return false;
    return lexeme_is_mark(next, '!') && next[1].role == ROLE_NAME && next[2].role == ROLE_MARK;
}

/* How many lexemes from here on only serve a debugger or name metadata, whose numbers shift. */
static uint32_t noise_length(const Lexeme *first, const Lexeme *end) {
    const bool after_comma = lexeme_is_mark(first, ',');
    const Lexeme *next = first + after_comma;
    if (end - next < 2)
        return 0;
    const Lexeme *after = NULL;
    if (text_is(next->text, "debug-instr-number"))
        after = next + 2;
    else if (word_in(next->text, "debug-location pcsections mmra heap-alloc-marker"))
        after = after_node(next + 1, end);
    else if (after_comma && starts_attachment(next, end))
        after = after_node(next + 2, end);
    return after ? (uint32_t)(after - first) : 0;
}

static Role plain_role(Text name) {
    if (name.bytes[0] == '$')
        return ROLE_REGISTER;
    return word_in(name, "s# p# i# f# half float double ptr") ? ROLE_TYPE : ROLE_KEYWORD;
}

static void classify_name(Arena *arena, MirBody *body, Lexeme *lexeme, LexemeVector *out) {
    const Text text = lexeme->text;
    lexeme->role = plain_role(text);
    if (word_in(text, INFERRED))
        lexeme->weight = WEIGHT_FACT;
    if (word_in(text, "%bb.* bb.*")) {
        lexeme->text = without_ir_name(text_from(text, text.bytes[0] == '%'));
        lexeme->referent = interner_find(&body->block_names, lexeme->text);
        lexeme->role = lexeme->referent == TABLE_NONE ? ROLE_NAME : ROLE_LABEL;
    } else if (word_in(text, "%stack.* %fixed-stack.*")) {
        lexeme->text = without_ir_name(text);
    } else if (word_in(text, "%ir.* %ir-block.*")) {
        lexeme->weight = WEIGHT_NONE;
    } else if (text.bytes[0] == '%' && !word_in(text, PLACES)) {
        lexeme->text = field_before(text, ".");
        lexeme->referent = find_register(arena, body, text_from(lexeme->text, 1));
        lexeme->role = ROLE_VALUE;
    }
    VECTOR_PUSH(arena, out, *lexeme);
    /* A subregister, as in %3.sub0, is a lexeme of its own. */
    if (lexeme->role == ROLE_VALUE && lexeme->text.length < text.length)
        VECTOR_PUSH(arena, out,
                    (Lexeme){.text = text_from(text, lexeme->text.length), .role = ROLE_KEYWORD});
}

/* ", align 8" */
static bool is_alignment(const Lexeme *comma) {
    return comma[2].role == ROLE_NUMBER && word_in(comma[1].text, "align basealign") &&
           lexeme_is_mark(comma, ',');
}

/* "%bb.1(0x40000000)" */
static bool is_weighted_successor(const Lexeme *label) {
    if (label->role != ROLE_LABEL || label[2].role != ROLE_NUMBER)
        return false;
    return lexeme_is_mark(label + 1, '(') && lexeme_is_mark(label + 3, ')');
}

/* Lowers the weight of the last lexemes, where those before them show what they are. */
static void weigh_last(Lexeme *lexemes, uint32_t count) {
    if (count < 2)
        return;
    Lexeme *last = &lexemes[count - 1];
    if (last->role == ROLE_STRING && last[-1].weight == WEIGHT_NONE) /* a quoted name in the IR */
        last->weight = WEIGHT_NONE;
    if (last->role == ROLE_NUMBER && lexeme_is_mark(last - 1, '!')) /* a metadata node */
        last->weight = WEIGHT_NONE;
    if ((count >= 3 && is_alignment(last - 2)) || (count >= 4 && is_weighted_successor(last - 3)))
        last[-2].weight = last[-1].weight = last->weight = WEIGHT_FACT;
}

static void lex_code(Arena *arena, Text text, LexemeVector *lexemes) {
    const unsigned rules = LEX_DOLLAR_NAMES | LEX_DASHED_NAMES;
    size_t start = 0, i = 0;
    while (i < text.length && text.bytes[i] != ';') {
        const Text rest = text_from(text, i);
        if (rest.bytes[0] == '"') {
            i += quoted_length(rest);
        } else if (text_starts_with(rest, "/*")) {
            const size_t length = text_find(rest, "*/");
            if (length == TEXT_NOT_FOUND)
                break;
            lexemes_add(arena, text_slice(text, start, i), rules, lexemes);
            i += length + strlen("*/");
            start = i;
        } else {
            i++;
        }
    }
    lexemes_add(arena, text_slice(text, start, i), rules, lexemes);
}

/* Keeps the number of a run of noise that ends in "debug-location !7". */
static void note_location(const Lexeme *noise, uint32_t count, MirLine *line) {
    if (count < 3 || !text_is(noise[count - 3].text, "debug-location"))
        return;
    int64_t node;
    if (parse_integer(noise[count - 1].text, &node))
        line->location = (uint32_t)node;
}

void mir_lex(Arena *arena, MirBody *body, Text text, MirLine *line) {
    LexemeVector raw = {0}, kept = {0};
    lex_code(arena, text, &raw);
    VECTOR_RESERVE(arena, &kept, raw.count);
    line->location = MIR_NONE;
    for (uint32_t i = 0; i < raw.count;) {
        Lexeme *lexeme = &raw.items[i];
        const uint32_t noise = noise_length(lexeme, raw.items + raw.count);
        if (noise) {
            note_location(lexeme, noise, line);
            i += noise;
            continue;
        }
        i++;
        if (i > 1 && lexeme_is_mark(lexeme - 1, '@') && lexeme->role != ROLE_MARK)
            lexeme->role = ROLE_SYMBOL;
        if (lexeme->role == ROLE_NAME)
            classify_name(arena, body, lexeme, &kept);
        else
            VECTOR_PUSH(arena, &kept, *lexeme);
        weigh_last(kept.items, kept.count);
    }
    line->lexemes = kept.items;
    line->opcode = line->memory = line->count = kept.count;
}

/* Reads ":class(type)" after a register. */
static void read_annotations(const MirLine *line, uint32_t index, MirRegister *found) {
    const Lexeme *next = line->lexemes + index + 1, *end = line->lexemes + line->count;
    if (next < end && next->text.bytes[0] == '.') /* a subregister */
        next++;
    if (end - next >= 2 && lexeme_is_mark(next, ':') && !(next->flags & TOKEN_SPACED)) {
        found->register_class = next[1].text;
        found->class_in_body = true;
        next += 2;
    }
    if (found->type.length || end - next < 3)
        return;
    if (!lexeme_is_mark(next, '(') || text_is(next[1].text, "tied-def"))
        return;
    for (const Lexeme *close = next + 2; close < end; close++) {
        if (lexeme_is_mark(close, ')')) {
            found->type =
                (Text){next[1].text.bytes, (size_t)(close->text.bytes - next[1].text.bytes)};
            return;
        }
    }
}

static void find_opcode(MirLine *line) {
    uint32_t start = 0;
    for (uint32_t i = 0; i < line->count && !start; i++)
        if (lexeme_is_mark(&line->lexemes[i], '='))
            start = i + 1;
    while (start < line->count && word_in(line->lexemes[start].text, FLAGS))
        start++;
    if (start == line->count || line->lexemes[start].role == ROLE_MARK)
        return;
    line->opcode = start;
    line->lexemes[start].role = ROLE_OPCODE;
    line->is_statement = !word_in(mir_opcode(line), DEBUG_OPCODES);
    for (uint32_t i = line->count - 1; i > start + 1; i--)
        if (lexeme_is_mark(&line->lexemes[i], ':') && lexeme_is_mark(&line->lexemes[i - 1], ':'))
            line->memory = i - 1;
}

static void read_instruction(MirBody *body, MirLine *line) {
    find_opcode(line);
    if (!line->is_statement)
        return;
    bool defines = false; /* a flag has said so of this operand */
    for (uint32_t i = 0; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        if (lexeme_is_mark(lexeme, ','))
            defines = false;
        else if (word_in(lexeme->text, "def implicit-def"))
            defines = true;
        if (!mir_is_register(lexeme))
            continue;
        if (defines || i < line->opcode)
            lexeme->flags |= TOKEN_DEFINES;
        if (lexeme->role == ROLE_VALUE) {
            MirRegister *found = &body->registers.items[lexeme->referent];
            found->definition_count += (lexeme->flags & TOKEN_DEFINES) != 0;
            read_annotations(line, i, found);
        }
    }
}

static Text label_of(Text line) {
    line = text_trim(line);
    return text_starts_with(line, "bb.") ? without_ir_name(line) : TEXT("");
}

/* Returns whether the block lists its successors; if not, they are those that its instructions
 * name. latest holds, for each block, the last one that got it as a successor. */
static bool add_successors(Arena *arena, const MirBody *body, BlockId index, BlockId *latest) {
    MirBlock *block = &body->blocks.items[index];
    bool listed = false;
    for (uint32_t i = block->first_line; i < block->end_line; i++)
        listed |= text_is(body->lines.items[i].lexemes->text, "successors");
    for (uint32_t i = block->first_line + 1; i < block->end_line; i++) {
        const MirLine *line = &body->lines.items[i];
        const bool names_successors =
            listed ? text_is(line->lexemes->text, "successors") : !mir_is_phi(line);
        if (!names_successors)
            continue;
        for (const Lexeme *lexeme = line->lexemes; lexeme < line->lexemes + line->count; lexeme++) {
            if (lexeme->role == ROLE_LABEL && (listed || latest[lexeme->referent] != index)) {
                latest[lexeme->referent] = index;
                VECTOR_PUSH(arena, &block->successors, lexeme->referent);
            }
        }
    }
    return listed;
}

static void link_blocks(Arena *arena, MirBody *body) {
    BlockId *latest = arena_handle_array(arena, body->blocks.count);
    for (BlockId index = 0; index < body->blocks.count; index++) {
        MirBlock *block = &body->blocks.items[index];
        const bool listed = add_successors(arena, body, index, latest);
        if (listed || index + 1 == body->blocks.count)
            continue;
        /* Control may fall through to the next block. */
        uint32_t last = block->end_line - 1;
        while (last > block->first_line && !body->lines.items[last].is_statement)
            last--;
        if (!mir_ends_flow(&body->lines.items[last]) && latest[index + 1] != index)
            VECTOR_PUSH(arena, &block->successors, index + 1);
    }
}

/* Classes that only the list "registers:" gives. */
static void read_register_classes(MirBody *body, Text frame) {
    bool in_list = false;
    for (Text line; text_split(&frame, '\n', &line);) {
        if (!word_in(line, "-* #*") && !text_starts_with(line, " "))
            in_list = text_starts_with(line, "registers:");
        if (!in_list)
            continue;
        const uint32_t id = interner_find(&body->register_names, mir_field(line, "id"));
        if (id == TABLE_NONE)
            continue;
        const Text name = mir_field(line, "class");
        if (name.length && !body->registers.items[id].class_in_body)
            body->registers.items[id].register_class = field_before(name, "}");
    }
}

static bool add_line(Arena *arena, MirBody *body, Text text, Location where, Error *error) {
    MirLine line = {.raw_line = where.line, .opens_block = label_of(text).length > 0};
    mir_lex(arena, body, text, &line);
    if (!line.count)
        return true;
    /* mir_lex leaves ROLE_NAME only on a label that it cannot find. */
    for (uint32_t i = 0; i < line.count; i++)
        if (line.lexemes[i].role == ROLE_NAME)
            return error_at(error, where, "there is no block %.*s",
                            TEXT_FORMAT(line.lexemes[i].text));
    if (line.opens_block) {
        if (line.lexemes->referent != body->blocks.count)
            return error_at(error, where, "the block %.*s is defined twice",
                            TEXT_FORMAT(label_of(text)));
        VECTOR_PUSH(arena, &body->blocks,
                    (MirBlock){.name = line.lexemes->text, .first_line = body->lines.count});
    } else if (!body->blocks.count) {
        return error_at(error, where, "expected a block, such as bb.0:");
    } else if (!word_in(line.lexemes->text, "successors liveins")) {
        read_instruction(body, &line);
    }
    VECTOR_PUSH(arena, &body->lines, line);
    body->blocks.items[body->blocks.count - 1].end_line = body->lines.count;
    return true;
}

bool mir_read_body(Arena *arena, const MirModule *module, const MirSymbol *function, MirBody *body,
                   Error *error) {
    *body = (MirBody){0};
    for (Text rest = function->body, line; text_split(&rest, '\n', &line);)
        if (label_of(line).length)
            interner_add(arena, &body->block_names, label_of(line));
    Location where = {.file = module->path, .line = function->body_line};
    for (Text rest = function->body, line; text_split(&rest, '\n', &line); where.line++) {
        line = text_trim(line);
        if (text_starts_with(line, "#"))
            continue;
        if (!add_line(arena, body, line, where, error))
            return false;
    }
    if (!body->blocks.count)
        return error_at(error, where, "expected a block, such as bb.0:");
    link_blocks(arena, body);
    read_register_classes(body, function->frame);
    return true;
}
