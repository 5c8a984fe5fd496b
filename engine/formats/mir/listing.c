/* listing.c: a MachineIR function as a listing: its name, its blocks, and then its frame and the
 * private constants that it uses. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/assembly/positions.h"
#include "engine/formats/llvm/reader.h"
#include "engine/formats/mir/module.h"
#include "engine/llvm/metadata.h"

typedef struct {
    Arena *arena;
    const MirModule *module;
    const MirSymbol *own;
    MirBody body;
    ListingBuilder *builder;
    HandleMap locals;      /* by what local_word is given */
    HandleVector privates; /* symbols */
    Interner marks;        /* labels within the code, such as <mcsymbol .Ltmp3> */
    PlaceBuilder places;
} Writer;

static WordId local_word(Writer *writer, WordClass word_class, uint32_t index, const char *sort,
                         Text original) {
    const uint64_t key = (uint64_t)word_class << 32 | index;
    WordId word = handle_map_get(&writer->locals, key);
    if (word == TABLE_NONE) {
        word = listing_local(writer->builder, word_class, text_of(sort), (Text){0}, original);
        handle_map_set(writer->arena, &writer->locals, key, word);
        if (word_class == WORD_SYMBOL)
            VECTOR_PUSH(writer->arena, &writer->privates, index);
    }
    return word;
}

static WordId own_word(Writer *writer) {
    return clean_name_own_word(writer->builder, &writer->own->name);
}

static WordId symbol_word(Writer *writer, Text spelling) {
    const Text name = llvm_unescape(writer->arena, without_quotes(spelling));
    const uint32_t id = interner_find(&writer->module->names, name);
    if (id == TABLE_NONE)
        return clean_name_word(writer->builder, &(CleanName){.raw = name, .text = name});
    const MirSymbol *symbol = &writer->module->symbols.items[id];
    if (symbol == writer->own)
        return own_word(writer);
    if (symbol->is_private)
        return local_word(writer, WORD_SYMBOL, id, "private.", name);
    return clean_name_word(writer->builder, &symbol->name);
}

static WordId lexeme_word(Writer *writer, const Lexeme *lexeme, Weight heaviest) {
    switch (lexeme->role) {
    case ROLE_VALUE: return local_word(writer, WORD_VALUE, lexeme->referent, "%", lexeme->text);
    case ROLE_LABEL: return local_word(writer, WORD_LABEL, lexeme->referent, "bb.", lexeme->text);
    case ROLE_SYMBOL: return symbol_word(writer, lexeme->text);
    default: break;
    }
    if (word_in(lexeme->text, ".Ltmp# Ltmp#"))
        return local_word(writer, WORD_KEYWORD,
                          interner_add(writer->arena, &writer->marks, lexeme->text), ".Ltmp",
                          lexeme->text);
    return listing_word(writer->builder, role_word_class(lexeme->role),
                        weight_lower(lexeme->weight, heaviest), lexeme->text);
}

static void add_lexemes(Writer *writer, const MirLine *line, Weight heaviest) {
    for (uint32_t i = 0; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        unsigned flags = lexeme->role == ROLE_VALUE ? lexeme->flags : lexeme->flags & TOKEN_SPACED;
        if (lexeme->role == ROLE_LABEL && line->opens_block && i == 0) {
            flags = TOKEN_DEFINES;
        } else if (lexeme->role == ROLE_LABEL) {
            lexeme_list_text(writer->builder, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("%"), flags);
            flags = 0;
        }
        listing_add_token(writer->builder, lexeme_word(writer, lexeme, heaviest), flags);
    }
}

static uint32_t memory_traits(const MirLine *line) {
    uint32_t traits = 0;
    for (uint32_t i = line->memory; i < line->count; i++) {
        const Text text = line->lexemes[i].text;
        traits |= line_access_traits(text_is(text, "load"), text_is(text, "store"));
    }
    const Text opcode = mir_opcode(line);
    return traits | line_access_traits(word_in(opcode, "G_LOAD G_ZEXTLOAD G_SEXTLOAD"),
                                       text_is(opcode, "G_STORE"));
}

static bool is_vector_register(const MirBody *body, const Lexeme *lexeme) {
    if (lexeme->role != ROLE_VALUE)
        return word_in(lexeme->text, "$ymm# $zmm# $q#");
    const MirRegister *found = &body->registers.items[lexeme->referent];
    return text_starts_with(found->type, "<") ||
           word_in(found->register_class, "vr128* vr256* vr512* fpr128 zpr*");
}

static uint32_t traits_of(const Writer *writer, const MirLine *line) {
    const Text opcode = mir_opcode(line);
    uint32_t traits = memory_traits(line);
    if (mir_is_phi(line))
        traits |= TRAIT_PHI;
    if (word_in(opcode, "CALL* TCRETURN* TAILJMP* BL BLR* SI_CALL* G_SI_CALL SI_TCRETURN* "
                        "PseudoCALL* PseudoTAIL*"))
        traits |= TRAIT_CALL;
    if (word_in(opcode, "RET* S_ENDPGM* SI_RETURN* PseudoRET"))
        traits |= TRAIT_RETURN;
    for (uint32_t i = 0; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        if (lexeme->role == ROLE_LABEL && !mir_is_phi(line))
            traits |= TRAIT_BRANCH;
        if (word_in(lexeme->text, "S_BARRIER S_BARRIER_WAIT llvm.amdgcn.s.barrier"))
            traits |= TRAIT_BARRIER;
        if (is_vector_register(&writer->body, lexeme) && !word_in(opcode, "COPY PHI"))
            traits |= TRAIT_VECTOR;
    }
    return traits;
}

/* The number or virtual register in the first operand, or else that operand's last lexeme. */
static Lexeme *first_source(const MirLine *line) {
    Lexeme *last = &line->lexemes[line->opcode];
    while (last + 1 < line->lexemes + line->count && !lexeme_is_mark(last + 1, ',')) {
        last++;
        if (last->role == ROLE_NUMBER || last->role == ROLE_VALUE)
            break;
    }
    return last;
}

/* The name of a statement's first result, or the empty text. */
static Text result_name(const MirLine *line) {
    const uint32_t index = text_is(line->lexemes->text, "renamable");
    if (!line->is_statement || index >= line->opcode)
        return TEXT("");
    return line->lexemes[index].text;
}

/* An assertion's line is its third argument: a constant, perhaps copied through virtual registers.
 */
static void mark_assertion_line(const MirBody *body, uint32_t first_line, uint32_t call) {
    enum { REACH = 40 };
    Lexeme *wanted = NULL;
    for (uint32_t i = call; i-- > first_line && call - i < REACH;) {
        const MirLine *line = &body->lines.items[i];
        const Text result = result_name(line);
        const bool sets_argument =
            wanted ? text_equal(result, wanted->text) : word_in(result, "$edx $w2 $x12");
        if (!sets_argument)
            continue;
        wanted = first_source(line);
        if (wanted->role == ROLE_NUMBER)
            wanted->weight = WEIGHT_POSITION;
        if (wanted->role != ROLE_VALUE)
            return;
    }
}

static void mark_assertion_lines(const MirBody *body, const MirBlock *block) {
    for (uint32_t i = block->first_line; i < block->end_line; i++)
        for (uint32_t index = 0; index < body->lines.items[i].count; index++)
            if (word_in(body->lines.items[i].lexemes[index].text, "__assert_fail __assert_rtn"))
                mark_assertion_line(body, block->first_line, i);
}

static const Position *position_of(const Writer *writer, uint32_t node, unsigned depth) {
    enum { DEEPEST_INLINING = 200 };
    if (!writer->module->ir || depth > DEEPEST_INLINING)
        return NULL;
    const LlvmModule *ir = llvm_unit_module(writer->module->ir);
    LlvmLocation location;
    if (!llvm_read_location(ir, node, &location))
        return NULL;
    LlvmScope scope;
    if (!llvm_read_scope(ir, location.scope, &scope))
        return NULL;
    Position *position = ARENA_NEW(writer->arena, Position);
    *position = (Position){.file = llvm_unescape(writer->arena, scope.file),
                           .function = scope.name,
                           .line = location.line,
                           .column = location.column,
                           .id = node,
                           .inlined_at = position_of(writer, location.inlined_at, depth + 1)};
    return position;
}

static void add_block(Writer *writer, BlockId index) {
    const MirBlock *block = &writer->body.blocks.items[index];
    mark_assertion_lines(&writer->body, block);
    listing_open_block(writer->builder, block->name);
    for (uint32_t i = block->first_line; i < block->end_line; i++) {
        const MirLine *line = &writer->body.lines.items[i];
        if (line->is_statement) {
            const uint32_t place =
                place_builder_add(&writer->places, position_of(writer, line->location, 0));
            listing_open_statement(writer->builder, 4, line->raw_line, place,
                                   traits_of(writer, line));
        } else if (line->opcode < line->count) {
            continue; /* an instruction for the debugger */
        } else if (line->opens_block) {
            listing_open_line(writer->builder, LINE_LABEL, SHOWN_ALWAYS, 2);
        } else {
            listing_open_line(writer->builder, LINE_DIRECTIVE, SHOWN_ALWAYS, 4);
        }
        add_lexemes(writer, line, WEIGHT_CODE);
    }
    for (uint32_t i = 0; i < block->successors.count; i++)
        listing_add_edge(writer->builder, index, block->successors.items[i]);
}

/* Keeps "name: x," and "debug-info-variable: '!12'," of a stack object from being compared. LLVM
 * breaks such a mapping's lines by their length, so a field may end its line without a comma. */
static void ignore_names(MirLine *line) {
    bool in_name = false;
    for (uint32_t i = 0; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        const bool is_key = i + 1 < line->count && lexeme_is_mark(lexeme + 1, ':');
        if (is_key && word_in(lexeme->text, "name debug-info-*"))
            in_name = true;
        if (in_name)
            lexeme->weight = WEIGHT_NONE;
        if (lexeme_is_mark(lexeme, ','))
            in_name = false;
    }
}

/* Keys at their defaults come and go with LLVM's version. */
static bool says_nothing(Text line) {
    if (!line.length || line.bytes[0] == '#')
        return true;
    const size_t colon = text_find(line, ":");
    return colon != TEXT_NOT_FOUND && word_in(text_trim(text_from(line, colon + 1)), "false '' []");
}

static void add_frame(Writer *writer, Text frame) {
    Text key = TEXT("");
    for (Text text; text_split(&frame, '\n', &text);) {
        const Text trimmed = text_trim(text);
        if (byte_is_letter(field_byte(text, 0)))
            key = field_before(text, ":");
        if (says_nothing(trimmed))
            continue;
        if (word_in(key,
                    "name registers debug* tracksDebug* callSites entry_values machineMetadata*"))
            continue;
        MirLine line = {0};
        mir_lex(writer->arena, &writer->body, trimmed, &line);
        ignore_names(&line);
        listing_open_line(writer->builder, LINE_DEPENDENCY,
                          word_in(key, "constants jumpTable") ? SHOWN_ALWAYS : SHOWN_METADATA,
                          (unsigned)(trimmed.bytes - text.bytes));
        add_lexemes(writer, &line, text_is(key, "alignment") ? WEIGHT_FACT : WEIGHT_CODE);
    }
}

static void add_register_classes(Writer *writer) {
    for (uint32_t i = 0; i < writer->body.registers.count; i++) {
        const MirRegister *found = &writer->body.registers.items[i];
        if (found->class_in_body || !found->register_class.length || !found->definition_count)
            continue;
        listing_open_line(writer->builder, LINE_DEPENDENCY, SHOWN_METADATA, 0);
        listing_add_token(writer->builder, local_word(writer, WORD_VALUE, i, "%", found->name), 0);
        lexeme_list_text(writer->builder, WORD_PUNCTUATION, WEIGHT_CODE, TEXT(":"), 0);
        lexeme_list_text(writer->builder, WORD_KEYWORD, WEIGHT_CODE, found->register_class, 0);
    }
}

static void add_global(Writer *writer, const MirSymbol *global, WordId name, LineKind kind) {
    MirLine line = {0};
    listing_open_line(writer->builder, kind, SHOWN_ALWAYS, 0);
    lexeme_list_text(writer->builder, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("@"), 0);
    listing_add_token(writer->builder, name, kind == LINE_DEPENDENCY ? TOKEN_DEFINES : 0);
    lexeme_list_text(writer->builder, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("="), TOKEN_SPACED);
    mir_lex(writer->arena, &writer->body, global->frame, &line);
    if (!line.count)
        return;
    line.lexemes->flags |= TOKEN_SPACED;
    for (uint32_t i = 0; i < line.count; i++) /* here "%" starts the name of a type */
        if (line.lexemes[i].role == ROLE_VALUE)
            line.lexemes[i].role = ROLE_TYPE;
    add_lexemes(writer, &line, WEIGHT_CODE);
}

static void add_function(Writer *writer) {
    listing_open_line(writer->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    lexeme_list_text(writer->builder, WORD_KEYWORD, WEIGHT_CODE, TEXT("name:"), 0);
    listing_add_token(writer->builder, own_word(writer), TOKEN_SPACED);
    for (BlockId block = 0; block < writer->body.blocks.count; block++)
        add_block(writer, block);
    listing_end_blocks(writer->builder);
    add_register_classes(writer);
    add_frame(writer, writer->own->frame);
    add_frame(writer, writer->own->rest);
}

/* Before the prologue is made the stack is the sum of its objects, and spill slots exist only
 * once registers have been allocated. */
static void measure_frame(const Writer *writer, Metrics *metrics) {
    const Text frame = writer->own->frame;
    int64_t stated = 0, objects = 0, slots = 0, value;
    bool in_stack = false;
    for (Text rest = frame, line; text_split(&rest, '\n', &line);) {
        if (byte_is_letter(field_byte(line, 0)))
            in_stack = text_starts_with(line, "stack:");
        if (!in_stack)
            continue;
        if (parse_integer(mir_field(line, "size"), &value) && value <= UINT32_MAX)
            objects += GREATER(value, 0);
        /* A slot that saves a register of the caller's is no spill. */
        slots += text_is(mir_field(line, "type"), "spill-slot");
        slots -= text_starts_with(mir_field(line, "callee-saved-register"), "'$");
    }
    if (parse_integer(mir_field(frame, "stackSize"), &stated) || objects)
        metrics_set(metrics, METRIC_STACK_BYTES, stated ? stated : objects);
    if (text_is(mir_field(frame, "noVRegs"), "true") || slots > 0)
        metrics_set(metrics, METRIC_SPILLS, GREATER(slots, 0));
    if (parse_integer(mir_field(frame, "ldsSize"), &value))
        metrics_set(metrics, METRIC_SHARED_BYTES, value);
    if (parse_integer(mir_field(frame, "occupancy"), &value))
        metrics_set(metrics, METRIC_OCCUPANCY, value);
}

bool mir_list_symbol(Arena *arena, const MirModule *module, const MirSymbol *symbol,
                     Listing *listing, Metrics *metrics, Error *error) {
    Writer writer = {.arena = arena,
                     .module = module,
                     .own = symbol,
                     .builder = listing_begin(arena, symbol->raw_line, 0)};
    writer.places =
        (PlaceBuilder){.arena = arena, .builder = writer.builder, .own_name = symbol->name.raw};
    if (symbol->is_function) {
        if (!mir_read_body(arena, module, symbol, &writer.body, error))
            return false;
        add_function(&writer);
    } else {
        add_global(&writer, symbol, own_word(&writer), LINE_HEADER);
    }
    /* A private constant may name others, which then join the list. */
    for (uint32_t i = 0; i < writer.privates.count; i++) {
        const uint32_t id = writer.privates.items[i];
        add_global(&writer, &module->symbols.items[id],
                   local_word(&writer, WORD_SYMBOL, id, "", (Text){0}), LINE_DEPENDENCY);
    }
    if (!listing_finish(writer.builder, listing, error))
        return false;
    *metrics = (Metrics){0};
    if (!symbol->is_function)
        return true;
    listing_measure(listing, metrics);
    measure_frame(&writer, metrics);
    if (module->is_amdgcn)
        metrics_set(metrics, METRIC_BARRIERS, listing_count_trait(listing, TRAIT_BARRIER));
    return true;
}
