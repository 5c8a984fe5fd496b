/* metadata.c: reading single nodes from the file's text. */
#include "engine/llvm/metadata.h"

#include "engine/llvm/lexer.h"

uint32_t llvm_metadata_offset(const LlvmModule *module, uint32_t number) {
    return number < module->metadata.count && module->metadata.items[number]
               ? module->metadata.items[number]
               : handle_map_get(&module->far_metadata, number);
}

/* From the node's "!" to the end of the file. */
static Text node_start(const LlvmModule *module, uint32_t offset) {
    if (offset == TABLE_NONE)
        return TEXT("");
    Text rest = text_from(module->source.text, offset);
    if (text_starts_with(rest, "!"))
        return rest;
    text_skip(&rest, "distinct");
    while (rest.length && byte_is_space(rest.bytes[0]))
        rest = text_from(rest, 1);
    return rest;
}

static Text whole_node(const LlvmModule *module, uint32_t offset) {
    const Text start = node_start(module, offset);
    LlvmLexer lexer = {start.bytes};
    llvm_lex(&lexer);
    const int bracket = llvm_lex(&lexer).kind;
    return (bracket == '(' || bracket == '{') && llvm_lex_past_bracket(&lexer)
               ? (Text){start.bytes, lexer.at}
               : TEXT("");
}

Text llvm_metadata_node(const LlvmModule *module, uint32_t number) {
    return whole_node(module, llvm_metadata_offset(module, number));
}

Text llvm_metadata_named(const LlvmModule *module, const char *name) {
    const uint32_t index = interner_find(&module->named_metadata, text_of(name));
    return whole_node(module, index == TABLE_NONE ? index : module->named_metadata_offsets[index]);
}

uint32_t llvm_metadata_number(Text reference) {
    uint64_t number;
    return text_starts_with(reference, "!") && text_to_unsigned(text_from(reference, 1), &number) &&
                   number < LLVM_NONE
               ? (uint32_t)number
               : LLVM_NONE;
}

/* The node may run on past its closing bracket, which saves finding that first. */
bool llvm_metadata_next(Text node, size_t *position, Text *item) {
    size_t at = *position;
    if (!at) {
        while (at < node.length && node.bytes[at] != '(' && node.bytes[at] != '{')
            at++;
        at++;
    }
    const size_t start = at;
    for (size_t depth = 0; at < node.length; at++) {
        const char byte = node.bytes[at];
        if (byte == '"') {
            const char *close = memchr(node.bytes + at + 1, '"', node.length - at - 1);
            at = close ? (size_t)(close - node.bytes) : node.length - 1;
        } else if (byte == '(' || byte == '{' || byte == '[' || byte == '<')
            depth++;
        else if ((byte == ',' && !depth) ||
                 ((byte == ')' || byte == '}' || byte == ']' || byte == '>') && !depth--))
            break;
    }
    *item = text_trim(text_slice(node, start, at));
    *position = at < node.length && node.bytes[at] == ',' ? at + 1 : SIZE_MAX;
    return item->length > 0;
}

/* Whether item is "name: value". */
static bool take_field(Text item, const char *name, Text *value) {
    if (!text_skip(&item, name) || !text_skip(&item, ":"))
        return false;
    *value = text_trim(item);
    if (text_starts_with(*value, "\""))
        *value = text_slice(*value, 1, value->length - 1);
    return true;
}

Text llvm_metadata_field(Text node, const char *name) {
    size_t position = 0;
    for (Text item, value; llvm_metadata_next(node, &position, &item);)
        if (take_field(item, name, &value))
            return value;
    return TEXT("");
}

uint32_t llvm_find_attachment(const LlvmModule *module, LlvmSpan span, const char *name) {
    LlvmLexer lexer = {module->source.text.bytes, span.start};
    while (lexer.at < span.end) {
        const LlvmToken token = llvm_lex(&lexer);
        if (token.kind == LEXEME_END || token.start >= span.end)
            break;
        if (token.kind == LEXEME_METADATA && text_is(llvm_lexeme_content(lexer.text, token), name))
            return llvm_metadata_number(llvm_lexeme_text(lexer.text, llvm_lex(&lexer)));
    }
    return LLVM_NONE;
}

static uint32_t small_number(Text digits) {
    uint64_t number;
    return text_to_unsigned(digits, &number) && number <= INT32_MAX ? (uint32_t)number : 0;
}

/* Takes `label` and the number after it off text. */
static inline bool take_number(Text *text, const char *label, uint32_t *number) {
    size_t end = strlen(label);
    if (!text_starts_with(*text, label))
        return false;
    for (*number = 0;
         end < text->length && end < strlen(label) + 9 && byte_is_digit(text->bytes[end]); end++)
        *number = *number * 10 + (uint32_t)(text->bytes[end] - '0');
    *text = text_from(*text, end);
    return end > strlen(label);
}

/* Reads the fields in the order and spacing that LLVM prints, which is several times quicker. */
static bool read_printed_location(Text text, LlvmLocation *location) {
    if (!take_number(&text, "!DILocation(line: ", &location->line))
        return false;
    take_number(&text, ", column: ", &location->column);
    if (!take_number(&text, ", scope: !", &location->scope))
        return false;
    take_number(&text, ", inlinedAt: !", &location->inlined_at);
    return text_starts_with(text, ")");
}

bool llvm_read_location(const LlvmModule *module, uint32_t node, LlvmLocation *location) {
    const Text text = node_start(module, llvm_metadata_offset(module, node));
    if (!text_starts_with(text, "!DILocation("))
        return false;
    *location = (LlvmLocation){.scope = LLVM_NONE, .inlined_at = LLVM_NONE};
    if (read_printed_location(text, location))
        return true;
    size_t position = strlen("!DILocation(");
    for (Text item, value; llvm_metadata_next(text, &position, &item);)
        if (take_field(item, "line", &value))
            location->line = small_number(value);
        else if (take_field(item, "column", &value))
            location->column = small_number(value);
        else if (take_field(item, "scope", &value))
            location->scope = llvm_metadata_number(value);
        else if (take_field(item, "inlinedAt", &value))
            location->inlined_at = llvm_metadata_number(value);
    return true;
}

static Text field_node(const LlvmModule *module, Text node, const char *name, uint32_t *number) {
    *number = llvm_metadata_number(llvm_metadata_field(node, name));
    return node_start(module, llvm_metadata_offset(module, *number));
}

bool llvm_read_scope(const LlvmModule *module, uint32_t node, LlvmScope *scope) {
    Text text = node_start(module, llvm_metadata_offset(module, node));
    if (!text_starts_with(text, "!DI"))
        return false;
    uint32_t file;
    scope->file = llvm_metadata_field(field_node(module, text, "file", &file), "filename");
    /* The bound ends a damaged chain that goes round in a circle. */
    for (unsigned depth = 0; depth < 4096 && text_starts_with(text, "!DILexicalBlock"); depth++)
        text = field_node(module, text, "scope", &node);
    if (!text_starts_with(text, "!DISubprogram("))
        return false;
    scope->subprogram = node;
    scope->name = llvm_metadata_field(text, "name");
    if (!scope->name.length)
        scope->name = llvm_metadata_field(text, "linkageName");
    scope->line = small_number(llvm_metadata_field(text, "line"));
    return true;
}

Text llvm_unescape(Arena *arena, Text text) {
    if (!text.length || !memchr(text.bytes, '\\', text.length))
        return text.length ? text : TEXT("");
    char *bytes = arena_allocate(arena, text.length + 1);
    if (!bytes)
        return (Text){0};
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        const bool escape = text.bytes[at] == '\\' && at + 1 < text.length;
        const int high = escape && at + 2 < text.length ? byte_hex_value(text.bytes[at + 1]) : -1;
        const int low = high >= 0 ? byte_hex_value(text.bytes[at + 2]) : -1;
        bytes[length++] = low >= 0 ? (char)(high << 4 | low) : text.bytes[at];
        at += low >= 0 ? 2 : escape && text.bytes[at + 1] == '\\';
    }
    bytes[length] = 0;
    return (Text){bytes, length};
}
