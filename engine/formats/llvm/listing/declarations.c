/* declarations.c: what a module says of a symbol that it does not define. That shapes the code
 * which uses the symbol: how it finds the address, and how it extends the arguments. All of it is
 * compared with each user, but for the words that are known to leave that code alone. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/llvm/vocabulary.h"

/* These are the default, or describe the callee's own body. */
#define IDLE_WORDS                                                                                 \
    "external global local_unnamed_addr noundef uwtable noinline alwaysinline inlinehint optnone " \
    "optsize minsize ssp sspstrong sspreq sanitize_address sanitize_memory sanitize_thread "       \
    "sanitize_hwaddress mustprogress norecurse nocallback nofree nosync noredzone alloc*"
#define IDLE_STRINGS                                                                               \
    "target-cpu target-features tune-cpu frame-pointer no-frame-pointer-elim* no-trapping-math "   \
    "stack-protector-buffer-size min-legal-vector-width prefer-vector-width probe-stack "          \
    "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math unsafe-fp-math approx-func-fp-math "  \
    "denormal-fp-math* correctly-rounded-* less-precise-fpmad use-soft-float disable-tail-calls "  \
    "no-jump-tables no-builtin* alloc-family uniform-work-group-size stackrealign"

typedef struct {
    LlvmUnit *unit;
    const LlvmTypeUse *types, *types_end; /* those that are written in the declaration */
    uint32_t parameter;                   /* whose attributes are being read, or LLVM_NONE */
    bool is_by_value;                     /* that parameter is */
    bool in_attribute_set;
    Buffer code, facts;
} Reader;

static void reader_release(Reader *reader) {
    buffer_release(&reader->code);
    buffer_release(&reader->facts);
}

static void add(const Reader *reader, Buffer *out, Text text) {
    if (out->length)
        buffer_add_byte(out, ' ');
    if (reader->parameter != LLVM_NONE)
        buffer_format(out, "%%%u:", reader->parameter);
    buffer_add_text(out, text);
}

/* The type that is written at that offset, or NULL. */
static const LlvmTypeUse *type_at(const Reader *reader, uint32_t offset) {
    for (const LlvmTypeUse *use = reader->types; use != reader->types_end; use++)
        if (use->span.start == offset)
            return use;
    return NULL;
}

/* A type's name may hold a counter, so its size stands for it. */
static Text size_text(const Reader *reader, const LlvmTypeUse *use) {
    const unsigned long long size = reader->unit->module->types[use->type].size;
    return arena_format(reader->unit->arena, "[%llu x i8]", size);
}

/* A word with its argument, as in "align 8", "memory(none)" or "byval(%struct.S)". */
static Text take_word(const Reader *reader, LlvmLexer *lexer, LlvmToken word) {
    const Text name = llvm_lexeme_text(lexer->text, word);
    LlvmLexer after = *lexer;
    const LlvmToken next = llvm_lex(&after);
    const LlvmTypeUse *type = next.kind == '(' ? type_at(reader, next.end) : NULL;
    const bool has_number = next.kind == LEXEME_INTEGER && word_in(name, "align cc");
    if (has_number || (next.kind == '(' && !next.spaced && llvm_lex_past_bracket(&after)))
        *lexer = after;
    if (!type)
        return (Text){name.bytes, lexer->at - word.start};
    return arena_format(reader->unit->arena, "%.*s(%.*s)", TEXT_FORMAT(name),
                        TEXT_FORMAT(size_text(reader, type)));
}

/* Each call repeats what is known of its arguments, and only these facts make code. */
static bool is_idle_fact(const Reader *reader, Text name) {
    if (reader->parameter == LLVM_NONE || text_is(name, "returned"))
        return false;
    return !reader->is_by_value || !text_is(name, "align");
}

static void read_word(Reader *reader, LlvmLexer *lexer, LlvmToken word) {
    const Text name = llvm_lexeme_text(lexer->text, word);
    const Text whole = take_word(reader, lexer, word);
    if (word_in(name, IDLE_WORDS))
        return;
    if (llvm_word(name)->role != LLVM_ROLE_FACT)
        add(reader, &reader->code, whole);
    else if (!is_idle_fact(reader, name))
        add(reader, &reader->facts, whole);
}

static void read_string(Reader *reader, LlvmLexer *lexer, LlvmToken key) {
    LlvmLexer after = *lexer;
    const bool has_value = llvm_lex(&after).kind == '=';
    if (has_value && llvm_lex(&after).kind == LEXEME_STRING)
        *lexer = after;
    if (!word_in(llvm_lexeme_content(lexer->text, key), IDLE_STRINGS))
        add(reader, &reader->code, (Text){lexer->text + key.start, lexer->at - key.start});
}

static void read_attachment(Reader *reader, LlvmLexer *lexer, LlvmToken token) {
    const Text name = llvm_lexeme_text(lexer->text, token);
    const Text node = llvm_lexeme_text(lexer->text, llvm_lex(lexer));
    if (text_is(name, "!dbg"))
        return;
    const unsigned long long hash = llvm_hash_node(reader->unit, node);
    add(reader, &reader->facts,
        arena_format(reader->unit->arena, "%.*s !{%llx}", TEXT_FORMAT(name), hash));
}

static void read_span(Reader *reader, LlvmSpan span);

static void read_attribute_set(Reader *reader, LlvmToken token) {
    const LlvmModule *module = reader->unit->module;
    const char *text = module->source.text.bytes;
    const uint32_t start = llvm_attribute_set_offset(module, llvm_lexeme_content(text, token));
    LlvmLexer end = {.text = text, .at = start};
    if (start == LLVM_NONE || reader->in_attribute_set || !llvm_lex_past_bracket(&end))
        return;
    reader->in_attribute_set = true;
    read_span(reader, (LlvmSpan){start, end.at});
    reader->in_attribute_set = false;
}

static void read_span(Reader *reader, LlvmSpan span) {
    LlvmLexer lexer = {.text = reader->unit->module->source.text.bytes, .at = span.start};
    for (LlvmToken token = llvm_lex(&lexer); token.start < span.end && token.kind != LEXEME_END;
         token = llvm_lex(&lexer)) {
        const LlvmTypeUse *type = type_at(reader, token.start);
        if (type) {
            add(reader, &reader->facts, size_text(reader, type));
            lexer.at = type->span.end;
            continue;
        }
        switch (token.kind) {
        case LEXEME_WORD: read_word(reader, &lexer, token); break;
        case LEXEME_STRING: read_string(reader, &lexer, token); break;
        case LEXEME_METADATA: read_attachment(reader, &lexer, token); break;
        case LEXEME_ATTRIBUTE_SET: read_attribute_set(reader, token); break;
        default: break;
        }
    }
}

static void read_function(Reader *reader, const LlvmFunction *function) {
    read_span(reader, function->leading);
    read_span(reader, function->trailing);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const LlvmSpan attributes = function->parameters[i].attributes;
        reader->parameter = i;
        reader->is_by_value = llvm_find_attribute(reader->unit->module, attributes, "byval", NULL);
        read_span(reader, attributes);
    }
}

/* LLVM gives it its attributes, whatever the file says. But how it is linked goes for the call of
 * the library that it may become. */
static void read_intrinsic(Reader *reader, const LlvmFunction *function) {
    read_span(reader, function->leading);
    reader->facts.length = 0;
}

const Declared *llvm_declared(LlvmUnit *unit, const LlvmGlobal *global) {
    const LlvmModule *module = unit->module;
    Declared *declared = &unit->declarations[global - module->globals];
    if (declared->is_read || global->defined)
        return declared;
    const LlvmTypeUse *types = module->type_uses + global->first_type_use;
    SCOPED(reader_release)
    Reader reader = {.unit = unit,
                     .types = types,
                     .types_end = types + global->type_use_count,
                     .parameter = LLVM_NONE};
    if (global->function != LLVM_NONE && llvm_is_reserved(global->name))
        read_intrinsic(&reader, &module->functions[global->function]);
    else if (global->function != LLVM_NONE)
        read_function(&reader, &module->functions[global->function]);
    else
        read_span(&reader, (LlvmSpan){global->name_span.end, global->span.end});
    *declared = (Declared){.code = buffer_finish(&reader.code, unit->arena),
                           .facts = buffer_finish(&reader.facts, unit->arena),
                           .is_read = true};
    return declared;
}

void list_declaration(Lister *lister, const Dependency *dependency) {
    const LlvmGlobal *global = &lister->module->globals[dependency->index];
    const Declared *declared = llvm_declared(lister->unit, global);
    const bool is_unusual = global->thread_local || global->linkage == LLVM_LINKAGE_EXTERN_WEAK;
    listing_open_line(lister->builder, LINE_DEPENDENCY, is_unusual ? SHOWN_ALWAYS : SHOWN_METADATA,
                      0);
    lister->weight = declared->code.length ? WEIGHT_CODE : WEIGHT_FACT;
    listing_add_token(lister->builder,
                      listing_word_weighing(lister->builder, dependency->word, lister->weight), 0);
    list_mark(lister, "=", TOKEN_SPACED);
    if (global->linkage != LLVM_LINKAGE_EXTERN_WEAK)
        list_word(lister, WORD_KEYWORD, TEXT("external"), TOKEN_SPACED);
    if (declared->code.length)
        list_word(lister, WORD_KEYWORD, declared->code, TOKEN_SPACED);
    lister->weight = WEIGHT_FACT;
    if (declared->facts.length)
        list_word(lister, WORD_KEYWORD, declared->facts, TOKEN_SPACED);
}
