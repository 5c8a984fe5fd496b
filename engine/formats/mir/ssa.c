/* ssa.c: MachineIR's virtual registers and statements, amdgcn's sources of divergence, and the
 * generic opcodes' integer operations. */
#include "engine/formats/common/flat_ssa.h"
#include "engine/formats/llvm/amdgcn.h"
#include "engine/formats/mir/module.h"

#define VECTOR_CLASSES "vgpr* vreg* agpr* areg* av_* vs_* vcc"

static const OperationRow operations[] = {
    INTEGER_ROW("G_ADD", INTEGER_ADD),
    INTEGER_ROW("G_SUB", INTEGER_SUB),
    INTEGER_ROW("G_MUL", INTEGER_MUL),
    INTEGER_ROW("G_UDIV", INTEGER_UDIV),
    INTEGER_ROW("G_SDIV", INTEGER_SDIV),
    INTEGER_ROW("G_UREM", INTEGER_UREM),
    INTEGER_ROW("G_SREM", INTEGER_SREM),
    INTEGER_ROW("G_SHL", INTEGER_SHL),
    INTEGER_ROW("G_LSHR", INTEGER_LSHR),
    INTEGER_ROW("G_ASHR", INTEGER_ASHR),
    INTEGER_ROW("G_AND", INTEGER_AND),
    INTEGER_ROW("G_OR", INTEGER_OR),
    INTEGER_ROW("G_XOR", INTEGER_XOR),
    INTEGER_ROW("G_UMIN", INTEGER_UMIN),
    INTEGER_ROW("G_UMAX", INTEGER_UMAX),
    INTEGER_ROW("G_SMIN", INTEGER_SMIN),
    INTEGER_ROW("G_SMAX", INTEGER_SMAX),
    {"G_ABS", {OPERATION_UNARY, .unary = INTEGER_ABS}},
    {"G_ZEXT G_TRUNC", {OPERATION_ZERO_EXTEND}},
    {"G_SEXT", {OPERATION_SIGN_EXTEND}},
    {"COPY", {OPERATION_COPY}},
    {0},
};

static const OperationRow predicates[] = {
    COMPARE_ROW("eq", RELATION_EQUAL),
    COMPARE_ROW("ne", RELATION_UNEQUAL),
    COMPARE_ROW("ult", RELATION_LESS),
    COMPARE_ROW("ule", RELATION_LESS | RELATION_EQUAL),
    COMPARE_ROW("ugt", RELATION_GREATER),
    COMPARE_ROW("uge", RELATION_GREATER | RELATION_EQUAL),
    COMPARE_ROW("slt", RELATION_SIGNED | RELATION_LESS),
    COMPARE_ROW("sle", RELATION_SIGNED | RELATION_LESS | RELATION_EQUAL),
    COMPARE_ROW("sgt", RELATION_SIGNED | RELATION_GREATER),
    COMPARE_ROW("sge", RELATION_SIGNED | RELATION_GREATER | RELATION_EQUAL),
    {0},
};

/* The width of a scalar type, or 0. */
static uint32_t scalar_width(const MirRegister *found) {
    uint64_t width;
    if (!word_in(found->type, "s# i#") || !text_to_unsigned(text_from(found->type, 1), &width))
        return 0;
    return width <= 64 ? (uint32_t)width : 0;
}

/* A lane mask has a scalar class, but its type tells that each lane has a bit of its own. */
static bool is_scalar_register(const MirRegister *found) {
    if (text_is(found->register_class, "sgpr"))
        return true;
    return word_in(found->register_class, "sreg_* sgpr_* ccr_sgpr*") && !text_is(found->type, "s1");
}

static FlatValue value_of(const MirRegister *found) {
    return (FlatValue){.kind = found->definition_count ? VALUE_RESULT : VALUE_UNDEFINED,
                       .uniformity =
                           is_scalar_register(found) ? UNIFORMITY_ALWAYS : UNIFORMITY_INHERITED,
                       .name = found->name,
                       .type = found->type.length ? found->type : found->register_class,
                       .fact = fact_any_integer(scalar_width(found))};
}

/* The lexeme that comes `distance` after the first one with that text, or the empty text. */
static Text text_after(const MirLine *line, const char *text, uint32_t distance) {
    for (uint32_t i = line->opcode; i + distance < line->count; i++)
        if (text_is(line->lexemes[i].text, text))
            return line->lexemes[i + distance].text;
    return TEXT("");
}

/* Flat and private memory may hold something else for each thread. */
static Uniformity load_uniformity(const MirLine *line) {
    const Text space = text_after(line, "addrspace", 1);
    if (!space.length || word_in(space, "0 5"))
        return UNIFORMITY_NEVER;
    return UNIFORMITY_INHERITED;
}

/* A vector register, or a lane mask in a scalar one. */
static bool differs_by_lane(const MirBody *body, const Lexeme *lexeme) {
    if (lexeme->role != ROLE_VALUE)
        return word_in(lexeme->text, "$vgpr* $agpr*");
    const MirRegister *found = &body->registers.items[lexeme->referent];
    if (word_in(found->register_class, VECTOR_CLASSES))
        return true;
    return text_is(found->type, "s1") && text_starts_with(found->register_class, "sreg");
}

static bool reads_vector_register(const MirBody *body, const MirLine *line) {
    for (uint32_t i = line->opcode + 1; i < line->memory; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        const Text before = line->lexemes[i - 1].text;
        if (lexeme->flags & TOKEN_DEFINES || text_is(before, "undef"))
            continue;
        if (differs_by_lane(body, lexeme))
            return true;
    }
    return false;
}

static Uniformity generic_uniformity(const MirLine *line) {
    const Text opcode = mir_opcode(line);
    if (text_starts_with(opcode, "G_INTRINSIC")) {
        const Text name = text_after(line, "@", 1);
        if (word_in(name, "llvm.amdgcn.if llvm.amdgcn.else"))
            return UNIFORMITY_NEVER;
        return amdgcn_intrinsic_uniformity(name);
    }
    if (word_in(opcode, "G_LOAD G_ZEXTLOAD G_SEXTLOAD"))
        return load_uniformity(line);
    if (word_in(opcode, "G_ATOMIC* G_AMDGPU_ATOMIC* G_AMDGPU_BUFFER_ATOMIC*"))
        return UNIFORMITY_NEVER;
    return UNIFORMITY_INHERITED;
}

/* A physical register is no value, so its kind alone tells whether a copy of it is uniform. */
static Uniformity copy_uniformity(const MirLine *line) {
    const Lexeme *source = &line->lexemes[line->opcode];
    while (source + 1 < line->lexemes + line->count && !mir_is_register(source))
        source++;
    if (source->role != ROLE_REGISTER)
        return UNIFORMITY_INHERITED;
    return word_in(source->text, "$vgpr* $agpr*") ? UNIFORMITY_NEVER : UNIFORMITY_ALWAYS;
}

/* LLVM marks machine opcodes as divergent in tables that the text does not show. Here their names
 * decide, and a doubtful one counts as divergent. */
static Uniformity uniformity_of(const MirBody *body, const MirLine *line) {
    const Text opcode = mir_opcode(line);
    if (text_starts_with(opcode, "G_"))
        return generic_uniformity(line);
    if (word_in(opcode, "V_READLANE_B32* V_READFIRSTLANE_B32* SI_RESTORE_S32_FROM_VGPR"))
        return UNIFORMITY_ALWAYS;
    if (word_in(opcode, "COPY WWM_COPY"))
        return copy_uniformity(line);
    if (text_contains(opcode, "ATOMIC") || text_contains(opcode, "_RTN") ||
        text_contains(opcode, "_dpp") ||
        word_in(opcode, "SI_IF SI_ELSE SI_LOOP SI_IF_BREAK SI_NON_UNIFORM* SI_PS_LIVE SI_LIVE_MASK "
                        "V_MBCNT* V_WRITELANE* V_INTERP* V_PERMLANE* SCRATCH_LOAD* DS_*"))
        return UNIFORMITY_NEVER;
    if (word_in(opcode, "FLAT_LOAD* GLOBAL_LOAD*"))
        return load_uniformity(line);
    return reads_vector_register(body, line) ? UNIFORMITY_NEVER : UNIFORMITY_INHERITED;
}

static BlockId named_block(const MirLine *line, uint32_t start) {
    for (uint32_t i = start; i < line->count; i++)
        if (line->lexemes[i].role == ROLE_LABEL)
            return line->lexemes[i].referent;
    return NO_BLOCK;
}

static void add_registers(Arena *arena, const MirLine *line, SsaStatement *statement) {
    HandleVector results = {0}, operands = {0}, incoming = {0};
    const bool is_phi = mir_is_phi(line);
    for (uint32_t i = 0; i < line->memory; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        if (lexeme->role != ROLE_VALUE)
            continue;
        if (lexeme->flags & TOKEN_DEFINES) {
            VECTOR_PUSH(arena, &results, lexeme->referent);
            continue;
        }
        if (is_phi) {
            const BlockId from = named_block(line, i);
            if (from == NO_BLOCK)
                continue;
            VECTOR_PUSH(arena, &incoming, from);
        }
        VECTOR_PUSH(arena, &operands, lexeme->referent);
    }
    statement->results = (ValueSpan){results.items, results.count};
    statement->operands = (ValueSpan){operands.items, operands.count};
    statement->incoming = incoming.items;
}

/* "G_CONSTANT i32 -1" or "G_CONSTANT i1 true" */
static void note_constant(const MirLine *line, const MirRegister *result, FlatValue *value) {
    const Lexeme *last = &line->lexemes[line->count - 1];
    int64_t number = text_is(last->text, "true");
    if (!scalar_width(result))
        return;
    if (!word_in(last->text, "true false") && !parse_integer(last->text, &number))
        return;
    const uint64_t bits = lexeme_is_mark(last - 1, '-') ? 0 - (uint64_t)number : (uint64_t)number;
    value->fact = fact_integer(scalar_width(result), bits);
}

/* A condition that is wider than one bit is true or false by the target's own convention. */
static Operation operation_of(const MirBody *body, const MirLine *line,
                              const SsaStatement *statement) {
    const Text opcode = mir_opcode(line);
    const MirRegister *registers = body->registers.items;
    if (statement->results.count != 1 || !statement->operands.count)
        return (Operation){OPERATION_UNKNOWN};
    const uint32_t width = scalar_width(&registers[statement->results.ids[0]]);
    const uint32_t first_width = scalar_width(&registers[statement->operands.ids[0]]);
    if (text_is(opcode, "G_ICMP") && width == 1)
        return flat_find_operation(predicates, text_after(line, "intpred", 2));
    if (text_is(opcode, "G_SELECT") && first_width == 1)
        return (Operation){OPERATION_SELECT};
    if (text_is(opcode, "COPY") && width != first_width)
        return (Operation){OPERATION_UNKNOWN};
    return flat_find_operation(operations, opcode);
}

/* G_BRCOND goes on to a G_BR, or else to the next block. */
static Operation branch_operation(const MirBody *body, BlockId block, uint32_t index,
                                  const SsaStatement *statement) {
    const MirLine *line = &body->lines.items[index];
    const bool is_last = index + 1 == body->blocks.items[block].end_line;
    const BlockId target = named_block(line, 0);
    BlockId otherwise = NO_BLOCK;
    if (is_last)
        otherwise = block + 1;
    else if (text_is(mir_opcode(line + 1), "G_BR"))
        otherwise = named_block(line + 1, 0);
    if (target == NO_BLOCK || otherwise >= body->blocks.count)
        return (Operation){OPERATION_UNKNOWN};
    if (statement->operands.count != 1 ||
        scalar_width(&body->registers.items[statement->operands.ids[0]]) != 1)
        return (Operation){OPERATION_UNKNOWN};
    return (Operation){OPERATION_BRANCH, .target = target, .otherwise = otherwise};
}

static bool is_terminator(const MirLine *line) {
    if (mir_ends_flow(line) || text_ends_with(mir_opcode(line), "_term"))
        return true;
    return !mir_is_phi(line) && named_block(line, 0) != NO_BLOCK;
}

static void add_block(Arena *arena, const MirBody *body, BlockId block, FlatFunction *function) {
    const uint32_t first = function->statements.count;
    bool ending = false; /* all that follows a block's first terminator is one too */
    for (uint32_t i = body->blocks.items[block].first_line; i < body->blocks.items[block].end_line;
         i++) {
        const MirLine *line = &body->lines.items[i];
        if (!line->is_statement)
            continue;
        const Text opcode = mir_opcode(line);
        FlatStatement flat = {.undefined = word_in(opcode, "G_IMPLICIT_DEF IMPLICIT_DEF")};
        add_registers(arena, line, &flat.statement);
        ending |= is_terminator(line);
        flat.statement.terminator = ending;
        flat.uniformity = function->has_threads ? uniformity_of(body, line) : UNIFORMITY_INHERITED;
        if (text_is(opcode, "G_BRCOND"))
            flat.operation = branch_operation(body, block, i, &flat.statement);
        else
            flat.operation = operation_of(body, line, &flat.statement);
        if (text_is(opcode, "G_CONSTANT") && flat.statement.results.count == 1)
            note_constant(line, &body->registers.items[flat.statement.results.ids[0]],
                          &function->values.items[flat.statement.results.ids[0]]);
        VECTOR_PUSH(arena, &function->statements, flat);
    }
    VECTOR_PUSH(arena, &function->block_sizes, function->statements.count - first);
}

static bool make_ssa(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa,
                     Error *error) {
    (void)shared;
    const MirModule *module = unit->state;
    const MirSymbol *symbol = &module->symbols.items[module->items.items[item]];
    MirBody body;
    *ssa = (Ssa){0};
    if (text_is(mir_field(symbol->frame, "isSSA"), "false"))
        return true;
    if (!mir_read_body(arena, module, symbol, &body, error))
        return false;
    FlatFunction *function = ARENA_NEW(arena, FlatFunction);
    VECTOR_RESERVE(arena, &function->values, body.registers.count);
    function->has_threads = module->is_amdgcn;
    for (uint32_t i = 0; i < body.registers.count; i++) {
        if (body.registers.items[i].definition_count > 1) /* so it is not in SSA form */
            return true;
        function->values.items[function->values.count++] = value_of(&body.registers.items[i]);
    }
    for (BlockId block = 0; block < body.blocks.count; block++)
        add_block(arena, &body, block, function);
    *ssa = (Ssa){&flat_ssa_ops, function};
    return true;
}

const FormatAnalyses mir_analyses = {
    .ssa = make_ssa, .divergence = &flat_divergence, .lattice = &flat_lattice};
