/* supplement.c: reads the records about code, and lays them over what irlens derived itself. */
#include "engine/ingest/records/supplement.h"

#include "engine/listing/instability.h"
#include "engine/listing/words.h"
#include "engine/model/finding.h"

typedef struct {
    StatementId statement; /* NO_STATEMENT for the result */
    uint8_t kind;
    Text text; /* its bytes are NULL if the record has none */
    const Declaration *declared;
} SuppliedClass;

typedef struct {
    StatementId statement;
    Text callee, remark; /* one of them */
} SuppliedCall;

typedef struct ItemSupplement {
    VECTOR(SuppliedClass) classes;
    VECTOR(SuppliedCall) calls;
    VECTOR(NamedMetric) metrics;
} ItemSupplement;

static bool read_optional_statement(RecordReader *reader, uint32_t item, StatementId *statement) {
    const json_t *number = json_object_get(reader->record, "statement");
    *statement = NO_STATEMENT;
    if (!number || json_is_null(number))
        return true;
    return record_statement(reader, number, item, statement);
}

static bool read_declaration(RecordReader *reader, const Declaration **declared) {
    Arena *arena = reader->subject->arena;
    const json_t *given = json_object_get(reader->record, "declared");
    Text text = {0}, file = {0};
    uint64_t line = 0;
    if (!given)
        return true;
    if (!record_text(reader, given, "text", REQUIRED, &text) ||
        !record_text(reader, given, "file", REQUIRED, &file) ||
        !record_count(reader, given, "line", REQUIRED, &line))
        return false;
    Declaration *declaration = ARENA_NEW(arena, Declaration);
    *declaration =
        (Declaration){arena_copy_text(arena, text), arena_copy_text(arena, file), (uint32_t)line};
    *declared = declaration;
    return true;
}

static bool read_lattice(RecordReader *reader, uint32_t item, ItemSupplement *supplement) {
    Arena *arena = reader->subject->arena;
    SuppliedClass supplied = {0};
    unsigned kind = 0;
    if (!read_optional_statement(reader, item, &supplied.statement) ||
        !record_choice(reader, "class", REQUIRED, lattice_kind_names, LATTICE_KIND_COUNT, &kind) ||
        !record_text(reader, reader->record, "text", OPTIONAL, &supplied.text) ||
        !read_declaration(reader, &supplied.declared))
        return false;
    supplied.kind = kind;
    if (supplied.text.bytes)
        supplied.text = arena_copy_text(arena, supplied.text);
    VECTOR_PUSH(arena, &supplement->classes, supplied);
    return true;
}

static bool read_call(RecordReader *reader, uint32_t item, ItemSupplement *supplement) {
    StatementId statement;
    uint32_t callee;
    if (!record_statement(reader, json_object_get(reader->record, "statement"), item, &statement))
        return false;
    if (!record_function(reader, "callee", &callee))
        return false;
    const SuppliedCall call = {statement, reader->subject->unit->items[callee].symbol};
    VECTOR_PUSH(reader->subject->arena, &supplement->calls, call);
    return true;
}

static bool read_remark(RecordReader *reader, uint32_t item, ItemSupplement *supplement) {
    Arena *arena = reader->subject->arena;
    SuppliedCall call = {0};
    if (!record_statement(reader, json_object_get(reader->record, "statement"), item,
                          &call.statement) ||
        !record_text(reader, reader->record, "text", REQUIRED, &call.remark))
        return false;
    call.remark = arena_format(arena, "# %s", text_brief(arena, call.remark).bytes);
    VECTOR_PUSH(arena, &supplement->calls, call);
    return true;
}

static bool read_metric(RecordReader *reader, ItemSupplement *supplement) {
    Arena *arena = reader->subject->arena;
    const json_t *value = json_object_get(reader->record, "value");
    Text name = {0};
    if (!record_text(reader, reader->record, "name", REQUIRED, &name))
        return false;
    if (!json_is_integer(value))
        return record_fail(reader, "expected an integer as 'value'");
    VECTOR_PUSH(arena, &supplement->metrics,
                (NamedMetric){arena_copy_text(arena, name), json_integer_value(value)});
    return true;
}

static bool locate_finding(RecordReader *reader, Finding *finding) {
    uint32_t item;
    if (!record_function(reader, "function", &item) ||
        !read_optional_statement(reader, item, &finding->statement))
        return false;
    const Listing *listing = reader->subject->listings[item];
    finding->function.symbol = reader->subject->unit->items[item].symbol;
    uint32_t place = finding->statement == NO_STATEMENT
                         ? NO_PLACE
                         : listing->statements[finding->statement].place;
    while (place != NO_PLACE && listing->places[place].inlined_at != NO_PLACE)
        place = listing->places[place].inlined_at;
    if (listing->scope_count) {
        const Place found =
            place == NO_PLACE ? (Place){.line = listing->scopes[0].line} : listing->places[place];
        finding->source_file = listing->scopes[found.scope].file;
        finding->source_line = found.line;
    }
    return true;
}

static bool read_finding(RecordReader *reader, Supplement *supplement) {
    Arena *arena = reader->subject->arena;
    const json_t *record = reader->record;
    Finding finding = {.statement = NO_STATEMENT};
    unsigned severity = SEVERITY_WARNING;
    if (!record_text(reader, record, "rule", REQUIRED, &finding.rule) ||
        !record_text(reader, record, "message", REQUIRED, &finding.message) ||
        !record_text(reader, record, "cause", OPTIONAL, &finding.cause) ||
        !record_choice(reader, "severity", OPTIONAL, severity_names, SEVERITY_COUNT, &severity) ||
        (json_object_get(record, "function") && !locate_finding(reader, &finding)))
        return false;
    finding.severity = severity;
    SCOPED(buffer_release) Buffer packed = {0};
    finding_pack(&finding, &packed);
    VECTOR_PUSH(arena, &supplement->findings, buffer_finish(&packed, arena));
    return true;
}

static bool read_record(RecordReader *reader, void *context) {
    Supplement *supplement = context;
    const RecordSubject *subject = reader->subject;
    bool applies;
    uint32_t item;
    if (!record_applies(reader, &applies))
        return false;
    if (!applies)
        return true;
    if (reader->kind == RECORD_FINDING)
        return read_finding(reader, supplement);
    if (!record_function(reader, "function", &item))
        return false;
    if (!supplement->items)
        supplement->items = ARENA_ARRAY(subject->arena, ItemSupplement, subject->unit->item_count);
    ItemSupplement *found = &supplement->items[item];
    switch (reader->kind) {
    case RECORD_LATTICE: return read_lattice(reader, item, found);
    case RECORD_CALL: return read_call(reader, item, found);
    case RECORD_REMARK: return read_remark(reader, item, found);
    default: return read_metric(reader, found);
    }
}

static int compare_calls(const void *left, const void *right) {
    const SuppliedCall *first = left, *second = right;
    if (first->statement != second->statement)
        return first->statement < second->statement ? -1 : 1;
    const int order = text_compare(first->remark, second->remark); /* so a remark comes last */
    return order ? order : text_compare(first->callee, second->callee);
}

void supplement_read(RecordReader *reader, Text content, Supplement *supplement) {
    records_read(reader, content, false, read_record, supplement);
    for (uint32_t i = 0; supplement->items && i < reader->subject->unit->item_count; i++)
        VECTOR_SORT(&supplement->items[i].calls, compare_calls);
}

static void apply_classes(Arena *arena, const ItemSupplement *supplement, const Listing *listing,
                          Annotations *annotations) {
    for (uint32_t i = 0; i < supplement->classes.count; i++) {
        const SuppliedClass *supplied = &supplement->classes.items[i];
        StatementFacts *facts = supplied->statement == NO_STATEMENT
                                    ? &annotations->returned
                                    : &annotations->statements[supplied->statement];
        facts->kind = supplied->kind;
        facts->declared = supplied->declared;
        if (supplied->text.bytes)
            facts->text = supplied->text;
        facts->lost_at = NO_STATEMENT;
    }
    if (supplement->classes.count)
        instability_trace(arena, listing, annotations);
}

static Word aside_word(WordClass word_class, Text text) {
    return (Word){.text = text,
                  .symbol = word_class == WORD_SYMBOL ? text : (Text){0},
                  .identity = word_identity(text),
                  .definition = NO_LINE,
                  .word_class = word_class,
                  .weight = WEIGHT_NONE};
}

/* Each link and remark is a comment at the end of its statement, unless the code has that link. */
static void link_calls(Arena *arena, const ItemSupplement *supplement, Listing *listing) {
    const SuppliedCall *calls = supplement->calls.items;
    const uint32_t count = supplement->calls.count;
    Word *words = ARENA_ARRAY(arena, Word, (size_t)listing->word_count + count + 1);
    Token *tokens = ARENA_ARRAY(arena, Token, listing->token_count + 2 * (size_t)count);
    Line *lines = ARENA_ARRAY(arena, Line, listing->line_count);
    memcpy(words, listing->words, listing->word_count * sizeof *words);
    uint32_t word_count = listing->word_count, token_count = 0, next = 0;
    const uint32_t arrow = word_count++;
    words[arrow] = aside_word(WORD_COMMENT, TEXT("→"));
    for (uint32_t i = 0; i < listing->line_count; i++) {
        const Line *line = &listing->lines[i];
        lines[i] = *line;
        lines[i].first_token = token_count;
        for (uint32_t j = 0; j < line->token_count; j++)
            tokens[token_count++] = listing->tokens[line->first_token + j];
        for (; next < count && calls[next].statement == line->statement; next++) {
            if (calls[next].remark.length) {
                words[word_count] = aside_word(WORD_COMMENT, calls[next].remark);
                tokens[token_count++] = (Token){word_count++, .spaced = true, .aside = true};
                continue;
            }
            if (text_equal(listing_callee(listing, line->statement), calls[next].callee) ||
                (next && !compare_calls(&calls[next - 1], &calls[next])))
                continue;
            words[word_count] = aside_word(WORD_SYMBOL, calls[next].callee);
            tokens[token_count++] = (Token){arrow, .spaced = true, .aside = true};
            tokens[token_count++] = (Token){word_count++, .spaced = true, .aside = true};
        }
        lines[i].token_count = token_count - lines[i].first_token;
    }
    listing->words = words;
    listing->word_count = word_count;
    listing->tokens = tokens;
    listing->token_count = token_count;
    listing->lines = lines;
}

static void add_callees(Arena *arena, const ItemSupplement *supplement, ItemSummary *summary) {
    Interner callees = {0};
    for (uint32_t i = 0; i < summary->callee_count; i++)
        interner_add(arena, &callees, summary->callees[i]);
    for (uint32_t i = 0; i < supplement->calls.count; i++)
        if (supplement->calls.items[i].callee.length)
            interner_add(arena, &callees, supplement->calls.items[i].callee);
    summary->callees = callees.texts.items;
    summary->callee_count = callees.texts.count;
}

void supplement_apply(Arena *arena, const Supplement *supplement, uint32_t item,
                      ItemSummary *summary, Listing *listing, Annotations *annotations) {
    if (!supplement->items)
        return;
    const ItemSupplement *found = &supplement->items[item];
    for (uint32_t i = 0; i < found->metrics.count; i++)
        metrics_set_named(arena, &summary->metrics, found->metrics.items[i].name,
                          found->metrics.items[i].value);
    apply_classes(arena, found, listing, annotations);
    if (found->calls.count) {
        link_calls(arena, found, listing);
        add_callees(arena, found, summary);
    }
}

void supplement_pack_findings(const Supplement *supplement, Buffer *out) {
    for (uint32_t i = 0; i < supplement->findings.count; i++)
        pack_text(out, supplement->findings.items[i]);
}
