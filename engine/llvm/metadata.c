/* metadata.c: reading single nodes from the file's text. */
#include "engine/llvm/metadata.h"

#include "engine/llvm/lexer.h"

enum { DEEPEST_LEXICAL_BLOCK = 4096 };

uint32_t llvm_metadata_offset(const LlvmModule *module, uint32_t number) {
    if (number < module->metadata.count && module->metadata.items[number])
        return module->metadata.items[number];
    return handle_map_get(&module->far_metadata, number);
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
    LlvmLexer lexer = {.text = start.bytes};
    llvm_lex(&lexer); /* "!" or "!DIFile" */
    const int bracket = llvm_lex(&lexer).kind;
    if (bracket != '(' && bracket != '{')
        return TEXT("");
    if (!llvm_lex_past_bracket(&lexer))
        return TEXT("");
    return (Text){start.bytes, lexer.at};
}

Text llvm_metadata_node(const LlvmModule *module, uint32_t number) {
    return whole_node(module, llvm_metadata_offset(module, number));
}

Text llvm_metadata_named(const LlvmModule *module, const char *name) {
    const uint32_t index = interner_find(&module->named_metadata, text_of(name));
    if (index == TABLE_NONE)
        return TEXT("");
    return whole_node(module, module->named_metadata_offsets[index]);
}

uint32_t llvm_metadata_number(Text reference) {
    uint64_t number;
    if (!text_skip(&reference, "!") || !text_to_unsigned(reference, &number))
        return LLVM_NONE;
    return (uint32_t)LESSER(number, LLVM_NONE);
}

/* The offset of the comma or the bracket that ends the item which starts at `at`. */
static size_t find_item_end(Text node, size_t at) {
    for (size_t depth = 0; at < node.length; at++) {
        switch (node.bytes[at]) {
        case '"': {
            const char *close = memchr(node.bytes + at + 1, '"', node.length - at - 1);
            if (!close)
                return node.length;
            at = (size_t)(close - node.bytes);
            break;
        }
        case '(':
        case '{':
        case '[':
        case '<': depth++; break;
        case ')':
        case '}':
        case ']':
        case '>':
            if (depth == 0)
                return at;
            depth--;
            break;
        case ',':
            if (depth == 0)
                return at;
            break;
        default: break;
        }
    }
    return at;
}

/* The node may run on past its closing bracket, which saves finding that first. */
bool llvm_metadata_next(Text node, size_t *position, Text *item) {
    size_t start = *position;
    if (start == 0) {
        while (start < node.length && node.bytes[start] != '(' && node.bytes[start] != '{')
            start++;
        start++;
    }
    const size_t end = find_item_end(node, start);
    const bool more = end < node.length && node.bytes[end] == ',';
    *item = text_trim(text_slice(node, start, end));
    *position = more ? end + 1 : SIZE_MAX;
    return item->length > 0;
}

Text llvm_metadata_first(Text node) {
    size_t position = 0;
    Text item;
    return llvm_metadata_next(node, &position, &item) ? item : TEXT("");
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
    LlvmLexer lexer = {.text = module->source.text.bytes, .at = span.start};
    while (lexer.at < span.end) {
        const LlvmToken token = llvm_lex(&lexer);
        if (token.kind == LEXEME_END || token.start >= span.end)
            break;
        if (token.kind == LEXEME_METADATA && text_is(llvm_lexeme_content(lexer.text, token), name))
            return llvm_metadata_number(llvm_lexeme_text(lexer.text, llvm_lex(&lexer)));
    }
    return LLVM_NONE;
}

/* 0 unless it is a number that can be a line or a column. */
static uint32_t small_number(Text digits) {
    uint64_t number;
    if (!text_to_unsigned(digits, &number) || number > INT32_MAX)
        return 0;
    return (uint32_t)number;
}

/* Takes `label` and the number after it off text. */
static inline bool take_number(Text *text, const char *label, uint32_t *number) {
    enum { MOST_DIGITS = 9 }; /* which cannot overflow */
    if (!text_starts_with(*text, label))
        return false;
    const size_t start = strlen(label);
    const size_t limit = LESSER(text->length, start + MOST_DIGITS);
    size_t end = start;
    *number = 0;
    for (; end < limit && byte_is_digit(text->bytes[end]); end++)
        *number = *number * 10 + (uint32_t)(text->bytes[end] - '0');
    *text = text_from(*text, end);
    return end > start;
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

/* The start of the node that a field refers to, and its number. */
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
    for (unsigned depth = 0;
         depth < DEEPEST_LEXICAL_BLOCK && text_starts_with(text, "!DILexicalBlock"); depth++)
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

/* The byte that text's first character or escape stands for. *used is how long that is. */
static char decode_byte(Text text, size_t *used) {
    *used = 1;
    if (text.bytes[0] != '\\' || text.length < 2)
        return text.bytes[0];
    if (text.bytes[1] == '\\') {
        *used = 2;
        return '\\';
    }
    const int high = byte_hex_value(text.bytes[1]);
    const int low = text.length > 2 ? byte_hex_value(text.bytes[2]) : -1;
    if (high < 0 || low < 0)
        return '\\';
    *used = 3;
    return (char)(high << 4 | low);
}

Text llvm_unescape(Arena *arena, Text text) {
    if (text.length == 0)
        return TEXT("");
    if (!memchr(text.bytes, '\\', text.length))
        return text;
    char *bytes = arena_allocate(arena, text.length + 1);
    size_t length = 0;
    for (size_t at = 0, used; at < text.length; at += used)
        bytes[length++] = decode_byte(text_from(text, at), &used);
    bytes[length] = 0;
    return (Text){bytes, length};
}
