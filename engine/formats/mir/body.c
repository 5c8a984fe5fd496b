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

bool mir_is_barrier(const MirLine *line) {
    return word_in(mir_opcode(line),
                   "G_BR G_BRINDIRECT G_BRJT S_BRANCH S_ENDPGM* S_SETPC* SI_RETURN* SI_TCRETURN* "
                   "SI_CS_CHAIN* JMP* RET* TCRETURN* TAILJMP* B BR PseudoBR PseudoBRIND* PseudoRET "
                   "PseudoTAIL* GOTO Return tB t2B BX_RET tBX_RET BLR8 BCTR BCTR8");
}

/* Up to the dot after its number: the rest repeats a name in the IR. */
static Text without_ir_name(Text name) {
    size_t end = text_find(name, ".") + 1;
    while (end < name.length && byte_is_digit(name.bytes[end]))
        end++;
    return text_slice(name, 0, end);
}

static uint32_t find_register(Arena *arena, MirBody *body, Text name) {
    const uint32_t id = interner_add(arena, &body->register_names, name);
    if (id == body->registers.count)
        VECTOR_PUSH(arena, &body->registers, (MirRegister){name});
    return id;
}

/* How many lexemes from here on only serve a debugger or name metadata, whose numbers shift. */
static uint32_t noise_length(const Lexeme *first, const Lexeme *end) {
    const Lexeme *next = first + lexeme_is_mark(first, ',');
    if (end - next >= 2 && text_is(next->text, "debug-instr-number"))
        return (uint32_t)(next + 2 - first);
    if (end - next >= 2 && word_in(next->text, "debug-location pcsections mmra heap-alloc-marker"))
        next++;
    else if (next > first && end - next >= 4 && lexeme_is_mark(next, '!') &&
             next[1].role == ROLE_NAME && next[2].role == ROLE_MARK)
        next += 2;
    else
        return 0;
    /* The node: !7, <0x1234> or !DILocation(...). */
    if (end - next >= 3 && lexeme_is_mark(next, '<'))
        return (uint32_t)(next + 3 - first);
    if (end - next < 3 || !lexeme_is_mark(next + 2, '('))
        return end - next >= 2 ? (uint32_t)(next + 2 - first) : 0;
    next += 2;
    for (unsigned depth = 0; next < end;) {
        depth += lexeme_is_mark(next, '(') - lexeme_is_mark(next, ')');
        next++;
        if (!depth)
            break;
    }
    return (uint32_t)(next - first);
}

static bool is_type(Text text) { return word_in(text, "s# p# i# f# half float double ptr"); }

static void classify_name(Arena *arena, MirBody *body, Lexeme *lexeme, LexemeVector *out) {
    const Text text = lexeme->text;
    lexeme->role = text.bytes[0] == '$' ? ROLE_REGISTER : is_type(text) ? ROLE_TYPE : ROLE_KEYWORD;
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
        lexeme->text = text_slice(text, 0, text_find(text, "."));
        lexeme->referent = find_register(arena, body, text_from(lexeme->text, 1));
        lexeme->role = ROLE_VALUE;
    }
    VECTOR_PUSH(arena, out, *lexeme);
    if (lexeme->role == ROLE_VALUE && lexeme->text.length < text.length)
        VECTOR_PUSH(arena, out,
                          (Lexeme){text_from(text, lexeme->text.length), .role = ROLE_KEYWORD});
}

/* Lightens what the lexemes before show to be an alignment, a probability or an IR name. */
static void weigh(Lexeme *lexemes, uint32_t count) {
    Lexeme *last = &lexemes[count - 1];
    if (count >= 2 && last[-1].weight == WEIGHT_NONE && last->role == ROLE_STRING)
        last->weight = WEIGHT_NONE;
    if (count >= 2 && lexeme_is_mark(last - 1, '!') && last->role == ROLE_NUMBER)
        last->weight = WEIGHT_NONE;
    if (count >= 3 && last->role == ROLE_NUMBER && word_in(last[-1].text, "align basealign") &&
        lexeme_is_mark(last - 2, ','))
        last[-2].weight = last[-1].weight = last->weight = WEIGHT_FACT;
    if (count >= 4 && lexeme_is_mark(last, ')') && lexeme_is_mark(last - 2, '(') &&
        (last[-3].role == ROLE_LABEL && last[-1].role == ROLE_NUMBER))
        last[-2].weight = last[-1].weight = last->weight = WEIGHT_FACT;
}

/* The code without its comments, which run from ";" to the end or stand between C's marks. */
static bool lex_code(Arena *arena, Text text, LexemeVector *lexemes) {
    for (size_t start = 0, i = 0;; i++) {
        const Text rest = text_from(text, i);
        const bool ends = !rest.length || rest.bytes[0] == ';';
        if (!ends && rest.bytes[0] == '"')
            i += quoted_length(rest) - 1;
        if (!ends && !text_starts_with(rest, "/*"))
            continue;
        lexemes_add(arena, text_slice(text, start, i), LEX_DOLLAR_NAMES | LEX_DASHED_NAMES,
                         lexemes);
        const size_t length = ends ? TEXT_NOT_FOUND : text_find(rest, "*/");
        if (length == TEXT_NOT_FOUND)
            return true;
        start = i + length + 2;
        i = start - 1;
    }
}

bool mir_lex(Arena *arena, MirBody *body, Text text, MirLine *line) {
    LexemeVector raw = {0}, kept = {0};
    if (!lex_code(arena, text, &raw) || !VECTOR_RESERVE(arena, &kept, raw.count))
        return false;
    line->location = MIR_NONE;
    for (uint32_t i = 0; i < raw.count && !arena->failed;) {
        Lexeme *lexeme = &raw.items[i];
        const uint32_t noise = noise_length(lexeme, raw.items + raw.count);
        int64_t node;
        if (noise >= 3 && text_is(lexeme[noise - 3].text, "debug-location") &&
            parse_integer(lexeme[noise - 1].text, &node))
            line->location = (uint32_t)node;
        i += noise ? noise : 1;
        if (noise)
            continue;
        if (i > 1 && lexeme_is_mark(lexeme - 1, '@') && lexeme->role != ROLE_MARK)
            lexeme->role = ROLE_SYMBOL;
        if (lexeme->role == ROLE_NAME)
            classify_name(arena, body, lexeme, &kept);
        else
            VECTOR_PUSH(arena, &kept, *lexeme);
        if (kept.count)
            weigh(kept.items, kept.count);
    }
    line->lexemes = kept.items;
    line->opcode = line->memory = line->count = kept.count;
    return !arena->failed;
}

/* Reads ":class(type)" after a register. */
static void read_annotations(const MirLine *line, uint32_t index, MirRegister *found) {
    const Lexeme *next = line->lexemes + index + 1, *end = line->lexemes + line->count;
    next += next < end && next->text.bytes[0] == '.';
    if (end - next >= 2 && lexeme_is_mark(next, ':') && !(next->flags & TOKEN_SPACED)) {
        found->register_class = next[1].text;
        found->class_in_body = true;
        next += 2;
    }
    if (found->type.length || end - next < 3 || !lexeme_is_mark(next, '(') ||
        text_is(next[1].text, "tied-def"))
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
    bool defines = false;
    for (uint32_t i = 0; line->is_statement && i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        defines =
            (defines && !lexeme_is_mark(lexeme, ',')) || word_in(lexeme->text, "def implicit-def");
        if (lexeme->role != ROLE_VALUE && lexeme->role != ROLE_REGISTER)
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

/* Returns whether the block lists them; if not, they are those that its instructions name. */
static bool add_successors(Arena *arena, const MirBody *body, BlockId index, BlockId *latest) {
    MirBlock *block = &body->blocks.items[index];
    bool listed = false;
    for (uint32_t i = block->first_line; i < block->end_line; i++)
        listed |= text_is(body->lines.items[i].lexemes->text, "successors");
    for (uint32_t i = block->first_line + 1; i < block->end_line; i++) {
        const MirLine *line = &body->lines.items[i];
        if (listed ? !text_is(line->lexemes->text, "successors") : mir_is_phi(line))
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
    for (BlockId index = 0; latest && index < body->blocks.count; index++) {
        MirBlock *block = &body->blocks.items[index];
        if (add_successors(arena, body, index, latest) || index + 1 == body->blocks.count)
            continue;
        uint32_t last = block->end_line - 1;
        while (last > block->first_line && !body->lines.items[last].is_statement)
            last--;
        if (!mir_is_barrier(&body->lines.items[last]) && latest[index + 1] != index)
            VECTOR_PUSH(arena, &block->successors, index + 1);
    }
}

/* Classes that only the list "registers:" gives. */
static void read_register_classes(MirBody *body, Text frame) {
    bool listing = false;
    for (Text line; text_split(&frame, '\n', &line);) {
        listing = text_starts_with(line, "registers:") || (listing && word_in(line, "-* #*")) ||
                  (listing && text_starts_with(line, " "));
        const uint32_t id =
            listing ? interner_find(&body->register_names, mir_field(line, "id")) : TABLE_NONE;
        const Text name = id == TABLE_NONE ? TEXT("") : mir_field(line, "class");
        if (name.length && !body->registers.items[id].class_in_body)
            body->registers.items[id].register_class = text_slice(name, 0, text_find(name, "}"));
    }
}

static bool add_line(Arena *arena, MirBody *body, Text text, Location where, Error *error) {
    MirLine line = {.raw_line = where.line, .opens_block = label_of(text).length > 0};
    if (!mir_lex(arena, body, text, &line))
        return error_memory(error);
    if (!line.count)
        return true;
    for (uint32_t i = 0; i < line.count; i++)
        if (line.lexemes[i].role == ROLE_NAME)
            return error_at(error, where, "there is no block %.*s",
                            TEXT_FORMAT(line.lexemes[i].text));
    if (line.opens_block) {
        if (line.lexemes->referent != body->blocks.count)
            return error_at(error, where, "the block %.*s is defined twice",
                            TEXT_FORMAT(label_of(text)));
        VECTOR_PUSH(arena, &body->blocks, (MirBlock){line.lexemes->text, body->lines.count});
    } else if (!body->blocks.count) {
        return error_at(error, where, "expected a block, such as bb.0:");
    } else if (!word_in(line.lexemes->text, "successors liveins")) {
        read_instruction(body, &line);
    }
    if (arena->failed || !VECTOR_PUSH(arena, &body->lines, line))
        return error_memory(error);
    body->blocks.items[body->blocks.count - 1].end_line = body->lines.count;
    return true;
}

bool mir_read_body(Arena *arena, const MirModule *module, const MirSymbol *function, MirBody *body,
                   Error *error) {
    *body = (MirBody){0};
    for (Text rest = function->body, line; text_split(&rest, '\n', &line);)
        if (label_of(line).length)
            interner_add(arena, &body->block_names, label_of(line));
    Location where = {module->path, function->body_line};
    for (Text rest = function->body, line; text_split(&rest, '\n', &line); where.line++)
        if (!text_starts_with(text_trim(line), "#") &&
            !add_line(arena, body, text_trim(line), where, error))
            return false;
    if (!body->blocks.count)
        return error_at(error, where, "expected a block, such as bb.0:");
    link_blocks(arena, body);
    read_register_classes(body, function->frame);
    return !arena->failed || error_memory(error);
}
