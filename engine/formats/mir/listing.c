/* listing.c: a MachineIR function as a listing: its name, its blocks, and then its frame and the
 * private constants that it uses. */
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
    const CleanName *name = &writer->own->name;
    return listing_own_name(writer->builder, name->text, name->raw, name->raw);
}

static WordId symbol_word(Writer *writer, Text spelling) {
    const Text name = llvm_unescape(writer->arena, without_quotes(spelling));
    const uint32_t id = interner_find(&writer->module->names, name);
    if (id == TABLE_NONE)
        return clean_name_word(writer->builder, &(CleanName){name, .text = name});
    const MirSymbol *symbol = &writer->module->symbols.items[id];
    return symbol == writer->own ? own_word(writer)
           : symbol->is_private  ? local_word(writer, WORD_SYMBOL, id, "private.", name)
                                 : clean_name_word(writer->builder, &symbol->name);
}

static void add_word(Writer *writer, WordClass word_class, Weight weight, Text text,
                     unsigned flags) {
    listing_add_token(writer->builder, listing_word(writer->builder, word_class, weight, text),
                      flags);
}

static WordId lexeme_word(Writer *writer, const Lexeme *lexeme, Weight least) {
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
                        lexeme->weight > least ? lexeme->weight : least, lexeme->text);
}

static void add_lexemes(Writer *writer, const MirLine *line, Weight least) {
    for (uint32_t i = 0; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        unsigned flags = lexeme->role == ROLE_VALUE ? lexeme->flags : lexeme->flags & TOKEN_SPACED;
        if (lexeme->role == ROLE_LABEL && line->opens_block && i == 0) {
            flags = TOKEN_DEFINES;
        } else if (lexeme->role == ROLE_LABEL) {
            add_word(writer, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("%"), flags);
            flags = 0;
        }
        listing_add_token(writer->builder, lexeme_word(writer, lexeme, least), flags);
    }
}

static uint32_t memory_traits(const MirLine *line) {
    uint32_t traits = 0;
    for (uint32_t i = line->memory; i < line->count; i++) {
        const Text text = line->lexemes[i].text;
        traits |= text_is(text, "load") ? TRAIT_LOAD : text_is(text, "store") ? TRAIT_STORE : 0;
    }
    const Text opcode = mir_opcode(line);
    return traits | (word_in(opcode, "G_LOAD G_ZEXTLOAD G_SEXTLOAD") ? TRAIT_LOAD : 0) |
           (text_is(opcode, "G_STORE") ? TRAIT_STORE : 0);
}

static uint32_t traits_of(const Writer *writer, const MirLine *line) {
    const Text opcode = mir_opcode(line);
    uint32_t traits = memory_traits(line) | (mir_is_phi(line) ? TRAIT_PHI : 0);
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
        const MirRegister *found =
            lexeme->role == ROLE_VALUE ? &writer->body.registers.items[lexeme->referent] : NULL;
        if (found ? text_starts_with(found->type, "<") ||
                        word_in(found->register_class, "vr128* vr256* vr512* fpr128 zpr*")
                  : word_in(lexeme->text, "$ymm# $zmm# $q#"))
            traits |= word_in(opcode, "COPY PHI") ? 0 : TRAIT_VECTOR;
    }
    return traits;
}

static const Lexeme *first_source(const MirLine *line) {
    const Lexeme *last = &line->lexemes[line->opcode];
    while (last + 1 < line->lexemes + line->count && !lexeme_is_mark(last + 1, ',') &&
           last->role != ROLE_NUMBER && last->role != ROLE_VALUE)
        last++;
    return last;
}

/* An assertion's line is its third argument: a constant, perhaps copied through virtual registers.
 */
static void lighten_assertion(const MirBody *body, uint32_t first_line, uint32_t call) {
    enum { REACH = 40 };
    const Lexeme *wanted = NULL;
    for (uint32_t i = call; i-- > first_line && call - i < REACH;) {
        const MirLine *line = &body->lines.items[i];
        const Lexeme *result = line->lexemes + text_is(line->lexemes->text, "renamable");
        if (!line->is_statement || !line->opcode || result >= line->lexemes + line->opcode ||
            !(wanted ? text_equal(result->text, wanted->text)
                     : word_in(result->text, "$edx $w2 $x12")))
            continue;
        wanted = first_source(line);
        if (wanted->role == ROLE_NUMBER)
            line->lexemes[wanted - line->lexemes].weight = WEIGHT_POSITION;
        if (wanted->role != ROLE_VALUE)
            return;
    }
}

static void lighten_assertions(const MirBody *body, const MirBlock *block) {
    for (uint32_t i = block->first_line; i < block->end_line; i++)
        for (uint32_t index = 0; index < body->lines.items[i].count; index++)
            if (word_in(body->lines.items[i].lexemes[index].text, "__assert_fail __assert_rtn"))
                lighten_assertion(body, block->first_line, i);
}

static const Position *position_of(const Writer *writer, uint32_t node, unsigned depth) {
    enum { DEEPEST_INLINING = 200 };
    const LlvmModule *ir = writer->module->ir ? llvm_unit_module(writer->module->ir) : NULL;
    LlvmLocation location;
    LlvmScope scope;
    if (!ir || depth > DEEPEST_INLINING || !llvm_read_location(ir, node, &location) ||
        !llvm_read_scope(ir, location.scope, &scope))
        return NULL;
    Position *position = ARENA_NEW(writer->arena, Position);
    if (position)
        *position = (Position){llvm_unescape(writer->arena, scope.file),
                               scope.name,
                               .line = location.line,
                               .column = location.column,
                               .id = node,
                               .inlined_at = position_of(writer, location.inlined_at, depth + 1)};
    return position;
}

static void add_block(Writer *writer, BlockId index) {
    const MirBlock *block = &writer->body.blocks.items[index];
    lighten_assertions(&writer->body, block);
    listing_open_block(writer->builder, block->name);
    for (uint32_t i = block->first_line; i < block->end_line; i++) {
        const MirLine *line = &writer->body.lines.items[i];
        if (line->is_statement)
            listing_open_statement(
                writer->builder, 4, line->raw_line,
                place_builder_add(&writer->places, position_of(writer, line->location, 0)),
                traits_of(writer, line));
        else if (line->opcode < line->count)
            continue;
        else
            listing_open_line(writer->builder, line->opens_block ? LINE_LABEL : LINE_DIRECTIVE,
                              SHOWN_ALWAYS, line->opens_block ? 2 : 4);
        add_lexemes(writer, line, WEIGHT_CODE);
    }
    for (uint32_t i = 0; i < block->successors.count; i++)
        listing_add_edge(writer->builder, index, block->successors.items[i]);
}

/* Drops "name: x," and "debug-info-variable: '!12'," from a stack object. LLVM breaks such a
 * mapping's lines by their length, so a field's comma may be on its own line or the one before. */
static void lighten_names(MirLine *line) {
    bool light = false;
    for (uint32_t i = 0; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        const bool is_key = i + 1 < line->count && lexeme_is_mark(lexeme + 1, ':');
        light |= is_key && word_in(lexeme->text, "name debug-info-*");
        lexeme->weight = light ? WEIGHT_NONE : lexeme->weight;
        light &= !lexeme_is_mark(lexeme, ',');
    }
}

/* Keys at their defaults come and go with LLVM's version. */
static bool says_nothing(Text line) {
    const size_t colon = text_find(line, ":");
    return !line.length || line.bytes[0] == '#' ||
           (colon != TEXT_NOT_FOUND &&
            word_in(text_trim(text_from(line, colon + 1)), "false '' []"));
}

static void add_frame(Writer *writer, Text frame) {
    Text key = TEXT("");
    for (Text text; text_split(&frame, '\n', &text);) {
        const Text trimmed = text_trim(text);
        if (text.length && byte_is_letter(text.bytes[0]))
            key = text_slice(text, 0, text_find(text, ":"));
        MirLine line = {0};
        if (says_nothing(trimmed) ||
            word_in(key,
                    "name registers debug* tracksDebug* callSites entry_values machineMetadata*") ||
            !mir_lex(writer->arena, &writer->body, trimmed, &line))
            continue;
        lighten_names(&line);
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
        add_word(writer, WORD_PUNCTUATION, WEIGHT_CODE, TEXT(":"), 0);
        add_word(writer, WORD_KEYWORD, WEIGHT_CODE, found->register_class, 0);
    }
}

static void add_global(Writer *writer, const MirSymbol *global, WordId name, LineKind kind) {
    MirLine line = {0};
    listing_open_line(writer->builder, kind, SHOWN_ALWAYS, 0);
    add_word(writer, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("@"), 0);
    listing_add_token(writer->builder, name, kind == LINE_DEPENDENCY ? TOKEN_DEFINES : 0);
    add_word(writer, WORD_PUNCTUATION, WEIGHT_CODE, TEXT("="), TOKEN_SPACED);
    if (!mir_lex(writer->arena, &writer->body, global->frame, &line) || !line.count)
        return;
    line.lexemes->flags |= TOKEN_SPACED;
    for (uint32_t i = 0; i < line.count; i++) /* here "%" starts the name of a type */
        if (line.lexemes[i].role == ROLE_VALUE)
            line.lexemes[i].role = ROLE_TYPE;
    add_lexemes(writer, &line, WEIGHT_CODE);
}

static void add_function(Writer *writer) {
    listing_open_line(writer->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    add_word(writer, WORD_KEYWORD, WEIGHT_CODE, TEXT("name:"), 0);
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
        if (line.length && byte_is_letter(line.bytes[0]))
            in_stack = text_starts_with(line, "stack:");
        if (in_stack && parse_integer(mir_field(line, "size"), &value) && value <= UINT32_MAX)
            objects += value > 0 ? value : 0;
        slots += in_stack && text_is(mir_field(line, "type"), "spill-slot");
        slots -= in_stack && text_starts_with(mir_field(line, "callee-saved-register"), "'$");
    }
    if (parse_integer(mir_field(frame, "stackSize"), &stated) || objects)
        metrics_set(metrics, METRIC_STACK_BYTES, stated ? stated : objects);
    if (text_is(mir_field(frame, "noVRegs"), "true") || slots > 0)
        metrics_set(metrics, METRIC_SPILLS, slots > 0 ? slots : 0);
    if (parse_integer(mir_field(frame, "ldsSize"), &value))
        metrics_set(metrics, METRIC_SHARED_BYTES, value);
    if (parse_integer(mir_field(frame, "occupancy"), &value))
        metrics_set(metrics, METRIC_OCCUPANCY, value);
}

bool mir_list_symbol(Arena *arena, const MirModule *module, const MirSymbol *symbol,
                     Listing *listing, Metrics *metrics, Error *error) {
    Writer writer = {arena, module, symbol, .builder = listing_begin(arena, symbol->raw_line, 0)};
    if (!writer.builder)
        return error_memory(error);
    writer.places = (PlaceBuilder){arena, NULL, writer.builder, symbol->name.raw};
    if (!symbol->is_function)
        add_global(&writer, symbol, own_word(&writer), LINE_HEADER);
    else if (mir_read_body(arena, module, symbol, &writer.body, error))
        add_function(&writer);
    else
        return false;
    for (uint32_t i = 0; i < writer.privates.count && !arena->failed; i++) {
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
