/* mir.c: splits a .mir file into its IR module and its functions' documents. */
#include "engine/formats/llvm/reader.h"
#include "engine/formats/mir/module.h"
#include "engine/listing/names.h"
#include "engine/llvm/metadata.h"

typedef struct {
    Arena *arena;
    Unit *unit;
    MirModule *module;
    Text rest;
    uint32_t raw_line;
} Reader;

/* Takes the lines up to the first for which `ends` holds. */
static Text take_lines(Reader *reader, bool (*ends)(Text line)) {
    const Text start = reader->rest;
    for (Text after = reader->rest, line; text_split(&after, '\n', &line) && !ends(line);) {
        reader->rest = after;
        reader->raw_line++;
    }
    return text_slice(start, 0, start.length - reader->rest.length);
}

static bool ends_document(Text line) { return word_in(line, "---* ...*"); }
static bool starts_body(Text line) {
    return text_starts_with(line, "body:") || ends_document(line);
}
static bool ends_block_text(Text line) {
    return line.length && !byte_is_space(line.bytes[0]) && line.bytes[0] != '#';
}

static Text take_line(Reader *reader) {
    Text line = TEXT("");
    text_split(&reader->rest, '\n', &line);
    reader->raw_line++;
    return line;
}

Text mir_field(Text text, const char *key) {
    for (size_t found; (found = text_find(text, key)) != TEXT_NOT_FOUND;) {
        const bool starts = !found || strchr("\n {", text.bytes[found - 1]);
        text = text_from(text, found + strlen(key));
        if (starts && text_skip(&text, ":")) {
            text = field_before(text, "\n");
            return take_field(&text);
        }
    }
    return TEXT("");
}

/* Makes the symbol if it is new. The result is valid until the next call. */
static MirSymbol *find_symbol(Reader *reader, Text name) {
    MirModule *module = reader->module;
    const uint32_t id = interner_add(reader->arena, &module->names, name);
    if (id == module->symbols.count)
        VECTOR_PUSH(reader->arena, &module->symbols,
                    (MirSymbol){.name = {.raw = name, .id = id}, .item = MIR_NONE});
    return &module->symbols.items[id];
}

/* Takes "@name" or "@"name"" off text. */
static Text take_global_name(Arena *arena, Text *text) {
    *text = text_from(*text, text_find(*text, "@") + 1);
    size_t length = 0;
    if (text_starts_with(*text, "\""))
        length = quoted_length(*text);
    else
        while (length < text->length && !strchr(" (=", text->bytes[length]))
            length++;
    const Text name = without_quotes(text_slice(*text, 0, length));
    *text = text_trim(text_from(*text, length));
    return llvm_unescape(arena, name);
}

static void read_module_line(Reader *reader, Text line, uint32_t raw_line) {
    if (text_skip(&line, "target triple = ")) {
        reader->unit->target = without_quotes(line);
        return;
    }
    if (!word_in(line, "@* define* declare*") || !text_contains(line, "@"))
        return;
    const Text before = field_before(line, "@");
    MirSymbol *symbol = find_symbol(reader, take_global_name(reader->arena, &line));
    const bool is_variable = text_skip(&line, "= ");
    const Text linkage = is_variable ? field_before(line, " ") : before;
    symbol->internal = text_contains(linkage, "internal") || text_contains(linkage, "private");
    symbol->kernel = text_contains(before, "_kernel ");
    if (is_variable && !word_in(linkage, "external extern_weak")) {
        symbol->is_private = text_is(linkage, "private");
        symbol->frame = line;
        symbol->raw_line = raw_line;
    }
}

/* The code is whole without its positions, so a module that cannot be read only costs those. */
static void read_debug_info(Reader *reader, Text module) {
    Unit *ir = ARENA_NEW(reader->arena, Unit);
    SCOPED(buffer_release) Buffer plain = {0};
    for (Text line; text_split(&module, '\n', &line); buffer_add_byte(&plain, '\n'))
        buffer_add_text(&plain, text_trim(line));
    const Text text = buffer_finish(&plain, reader->arena);
    Error error = {0};
    if (!unit_read(reader->arena, "module.ll", text, ir, &error))
        return;
    if (ir->reader == &llvm_reader)
        reader->module->ir = ir;
}

static void read_module(Reader *reader) {
    uint32_t raw_line = reader->raw_line;
    const Text module = take_lines(reader, ends_block_text);
    for (Text text = module, line; text_split(&text, '\n', &line);)
        read_module_line(reader, text_trim(line), raw_line++);
    if (!reader->module->ir && text_contains(module, "!DILocation("))
        read_debug_info(reader, module);
}

/* YAML's plain, 'single' or "double" quoted scalar. */
static Text function_name(Arena *arena, Text frame) {
    for (Text line; text_split(&frame, '\n', &line);) {
        if (!text_skip(&line, "name:"))
            continue;
        line = text_trim(line);
        if (!text_starts_with(line, "'"))
            return without_quotes(text_trim(field_before(line, " #")));
        /* Within single quotes, a quote is written twice. */
        SCOPED(buffer_release) Buffer name = {0};
        for (size_t i = 1; i + 1 < line.length; i += line.bytes[i] == '\'' ? 2 : 1)
            buffer_add_byte(&name, line.bytes[i]);
        return buffer_finish(&name, arena);
    }
    return TEXT("");
}

static bool read_document(Reader *reader, Error *error) {
    const Location start = unit_line(reader->unit, reader->raw_line);
    const Text frame = take_lines(reader, starts_body);
    const Text name = function_name(reader->arena, frame);
    const bool has_body = text_starts_with(reader->rest, "body:");
    if (!name.length && has_body)
        return error_at(error, start, "expected the function's name: before its body");
    if (!name.length)
        return true;
    /* Only LLVM prints this key, and it closes each document. A file written by hand need not. */
    const bool printed = mir_field(frame, "exposesReturnsTwice").length > 0;
    MirSymbol *function = find_symbol(reader, name);
    if (function->is_function)
        return error_at(error, start, "the function %.*s is defined twice", TEXT_FORMAT(name));
    if (has_body)
        take_line(reader);
    function->is_function = true;
    function->is_private = false;
    function->frame = frame;
    function->raw_line = start.line;
    function->body_line = reader->raw_line;
    function->body = has_body ? take_lines(reader, ends_block_text) : TEXT("");
    function->rest = take_lines(reader, ends_document);
    if (!reader->rest.length && (printed || !has_body))
        return error_at(error, start, "the file ends within the function that starts here");
    return true;
}

static bool list_symbol(Arena *arena, const void *context, uint32_t id, Listing *listing,
                        Error *error) {
    const MirModule *module = context;
    return mir_list_symbol(arena, module, &module->symbols.items[id], listing, &(Metrics){0},
                           error);
}

static bool settle_names(Arena *arena, MirModule *module, Error *error) {
    VECTOR(CleanName *) names = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        MirSymbol *symbol = &module->symbols.items[i];
        const Text raw = symbol->name.raw;
        const bool has_key = symbol->raw_line || name_looks_mangled(raw);
        symbol->name.key = has_key ? name_key(arena, raw) : raw;
        symbol->name.defined = symbol->item != MIR_NONE;
        if (!symbol->is_private)
            VECTOR_PUSH(arena, &names, &symbol->name);
    }
    return homonyms_distinguish(arena, names.items, names.count, list_symbol, module, error);
}

static int compare_places(const void *left, const void *right) {
    return field_order(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* In the order of the file. */
static void publish_items(Arena *arena, MirModule *module, Unit *unit) {
    VECTOR(uint64_t) places = {0}; /* a line, then a symbol */
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const MirSymbol *symbol = &module->symbols.items[i];
        const bool has_code = !symbol->is_function || text_contains(symbol->body, "bb.");
        if (symbol->raw_line && !symbol->is_private && has_code)
            VECTOR_PUSH(arena, &places, (uint64_t)symbol->raw_line << 32 | i);
    }
    VECTOR_SORT(&places, compare_places);
    unit->items = ARENA_ARRAY(arena, UnitItem, places.count);
    for (uint32_t i = 0; i < places.count; i++) {
        MirSymbol *symbol = &module->symbols.items[(uint32_t)places.items[i]];
        symbol->item = unit->item_count;
        unit->items[unit->item_count++] =
            (UnitItem){.kind = symbol->is_function ? ITEM_FUNCTION : ITEM_GLOBAL,
                       .symbol = symbol->name.raw,
                       .internal = symbol->internal,
                       .kernel = symbol->kernel};
        VECTOR_PUSH(arena, &module->items, (uint32_t)places.items[i]);
    }
}

static bool is_for_amdgcn(const Unit *unit) {
    if (unit->target.length)
        return text_starts_with(unit->target, "amdg");
    /* A file written by hand often has no triple. */
    return text_contains(unit->source.text, "amdgcn") || text_contains(unit->source.text, "$vgpr");
}

static bool read_mir(Arena *arena, Unit *unit, Error *error) {
    MirModule *module = ARENA_NEW(arena, MirModule);
    unit->state = module;
    Reader reader = {
        .arena = arena, .unit = unit, .module = module, .rest = unit->source.text, .raw_line = 1};
    while (reader.rest.length) {
        if (!ends_document(reader.rest)) {
            if (!read_document(&reader, error))
                return false;
        } else if (text_contains(take_line(&reader), "|")) {
            const Location start = unit_line(unit, reader.raw_line - 1);
            read_module(&reader);
            if (!reader.rest.length)
                return error_at(error, start, "the file ends within the module that starts here");
        }
    }
    /* Unknown keys are passed over, so nothing above refuses a binary file. */
    if (!module->symbols.count && !unit_expect_text(unit, "MachineIR", error))
        return false;
    if (!module->symbols.count && !module->ir)
        return error_at(error, unit_line(unit, 1), "expected MachineIR: a module, or 'name:'");
    module->is_amdgcn = is_for_amdgcn(unit);
    module->path = unit->source.path;
    publish_items(arena, module, unit);
    return settle_names(arena, module, error);
}

static int recognize(Text text) {
    for (Text rest = text, line; text_split(&rest, '\n', &line);) {
        line = text_trim(line);
        if (!line.length || line.bytes[0] == '#')
            continue;
        /* The first line that is no comment decides. */
        if (!word_in(line, "---* name:*"))
            return RECOGNIZED_NO;
        const bool has_code = text_contains(text, "\nbody:") || text_contains(line, "|");
        return has_code ? RECOGNIZED_CERTAINLY : RECOGNIZED_NO;
    }
    return RECOGNIZED_NO;
}

static bool list_item(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                      Error *error) {
    const MirModule *module = unit->state;
    return mir_list_symbol(arena, module, &module->symbols.items[module->items.items[item]],
                           listing, metrics, error);
}

static bool list_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                         Error *error) {
    Unit *ir = ((const MirModule *)unit->state)->ir;
    *sources = NULL;
    *count = 0;
    if (!ir)
        return true;
    return ir->reader->sources(arena, ir, sources, count, error);
}

const FormatReader mir_reader = {
    .format = &mir_format,
    .recognize = recognize,
    .read = read_mir,
    .list = list_item,
    .sources = list_sources,
    .analyses = &mir_analyses,
};
