/* definitions.c: finds definitions in commands, messages and compiler output. */
#include "engine/model/definitions.h"

#include "engine/base/buffer.h"
#include "engine/base/digest.h"
#include "engine/base/table.h"

/* A shorter word of a value, such as the 1 of -DA=1, cannot be told from the rest of a message. */
enum { SHORTEST_HIDDEN = 4 };

static bool is_identifier_byte(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_';
}

static bool is_among(char byte, const char *bytes) { return byte && strchr(bytes, byte); }

static size_t identifier_end(Text text, size_t at) {
    while (at < text.length && is_identifier_byte(text.bytes[at]))
        at++;
    return at;
}

bool identifier_next(Text *rest, Text *identifier) {
    size_t start = 0;
    while (start < rest->length && !is_identifier_byte(rest->bytes[start]))
        start++;
    const size_t end = identifier_end(*rest, start);
    *identifier = text_slice(*rest, start, end);
    *rest = text_from(*rest, end);
    return identifier->length > 0;
}

/* Where a defining flag lies in a word. It may be passed on to another tool, as in -Wp,-DA=1. */
typedef struct {
    size_t start, name; /* name is the word's length if the name is in the next word */
    bool found;
} Marker;

static Marker find_marker(Text word, size_t from) {
    static const char *const flags[] = {"-D", "-U", "--define-macro", "--cfg", "--env-set"};
    for (size_t at = from; at < word.length; at++) {
        if (word.bytes[at] != '-' || (at > 0 && !is_among(word.bytes[at - 1], ",= \"'`")))
            continue;
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            if (!text_starts_with(text_from(word, at), flags[i]))
                continue;
            size_t name = at + strlen(flags[i]);
            while (name < word.length && is_among(word.bytes[name], ",= \"'"))
                name++;
            return (Marker){.start = at, .name = name, .found = true};
        }
    }
    return (Marker){.start = word.length, .name = word.length};
}

/* Returns the word up to the end of its first name. */
static Text take_from_word(Arena *arena, Text word, DefinitionList *found) {
    Marker marker = find_marker(word, 0);
    const Text shown = text_slice(word, 0, identifier_end(word, marker.name));
    while (marker.found) {
        const size_t end = identifier_end(word, marker.name);
        const Marker next = find_marker(word, end);
        MacroDefinition definition = {.name = text_slice(word, marker.name, end),
                                      .rest = text_slice(word, end, next.start)};
        if (text_starts_with(text_from(word, marker.start), "-U"))
            definition.rest = TEXT("-");
        VECTOR_PUSH(arena, found, definition);
        marker = next;
    }
    return shown;
}

static bool lacks_name(Text word) {
    const Marker marker = find_marker(word, 0);
    return marker.found && marker.name == word.length;
}

TextVector definitions_take(Arena *arena, const TextVector *words, DefinitionList *found) {
    TextVector shown = {0};
    for (uint32_t i = 0; i < words->count; i++) {
        Text word = words->items[i];
        if (lacks_name(word)) {
            /* As in "-Xclang -D -Xclang A=1". */
            const uint32_t passes_on =
                i + 2 < words->count && text_starts_with(words->items[i + 1], "-X");
            const uint32_t next = i + 1 + passes_on;
            if (next == words->count || text_starts_with(words->items[next], "-"))
                continue;
            word = arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(word),
                                text_starts_with(word, "--") ? "=" : "",
                                TEXT_FORMAT(words->items[next]));
            i = next;
        }
        const Text kept = arena_copy_text(arena, take_from_word(arena, word, found));
        VECTOR_PUSH(arena, &shown, kept);
    }
    return shown;
}

static bool has_odd_quotes(Text text) {
    bool odd = false;
    for (size_t i = 0; i < text.length; i++)
        odd ^= text.bytes[i] == '"' && (i == 0 || text.bytes[i - 1] != '\\');
    return odd;
}

/* A value goes on to its closing quote, and then up to the next flag. */
static TextVector split_flags(Arena *arena, Text line) {
    TextVector words = {0};
    bool in_value = false, in_quotes = false, name_is_next = false;
    for (Text piece; text_split(&line, ' ', &piece);) {
        if (in_value && (in_quotes || !text_starts_with(piece, "-"))) {
            Text *last = &words.items[words.count - 1];
            last->length = (size_t)(piece.bytes + piece.length - last->bytes);
            in_quotes ^= has_odd_quotes(piece);
            continue;
        }
        VECTOR_PUSH(arena, &words, piece);
        in_value = (name_is_next || find_marker(piece, 0).found) && text_contains(piece, "=");
        in_quotes = has_odd_quotes(piece);
        name_is_next = lacks_name(piece) || (name_is_next && text_starts_with(piece, "-X"));
    }
    return words;
}

Text definitions_take_from_line(Arena *arena, Text line, DefinitionList *found) {
    if (!find_marker(line, 0).found)
        return line;
    const TextVector words = split_flags(arena, line);
    const TextVector shown = definitions_take(arena, &words, found);
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0; i < shown.count; i++)
        buffer_format(&out, "%s%s", i ? " " : "", shown.items[i].bytes);
    return buffer_finish(&out, arena);
}

Text definitions_digest(Arena *arena, const DefinitionList *definitions) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < definitions->count; i++)
        hash = hash_of(definitions->items[i].rest, hash_of(definitions->items[i].name, hash));
    return arena_format(arena, "%08x", (uint32_t)hash);
}

/* The definitions in the commands that a message quotes, and in clang's excerpts of them:
 *
 *     <command line>:1:11: note: expanded from macro 'A'
 *         1 | #define A value */
static void find_quoted(Arena *arena, Text message, DefinitionList *found) {
    bool is_excerpt = false;
    for (Text line; text_split(&message, '\n', &line);) {
        Text defined = text_from(line, text_find(line, "#define "));
        Text name;
        if (is_excerpt && text_skip(&defined, "#define ") && identifier_next(&defined, &name))
            VECTOR_PUSH(arena, found, (MacroDefinition){.name = name, .rest = defined});
        /* What a build script of cargo's printed. */
        Text set = text_from(line, text_find(line, ":rustc-"));
        const bool is_set = text_skip(&set, ":rustc-env=") || text_skip(&set, ":rustc-cfg=");
        if (is_set && identifier_next(&set, &name))
            VECTOR_PUSH(arena, found, (MacroDefinition){.name = name, .rest = set});
        is_excerpt = text_contains(line, "<command line>");
        TextVector words = {0};
        for (Text word; text_split(&line, ' ', &word);)
            VECTOR_PUSH(arena, &words, word);
        definitions_take(arena, &words, found);
    }
}

static void add_words_of_values(Arena *arena, const DefinitionList *definitions, Interner *words) {
    for (uint32_t i = 0; i < definitions->count; i++) {
        Text rest = definitions->items[i].rest;
        for (Text word; identifier_next(&rest, &word);)
            if (word.length >= SHORTEST_HIDDEN)
                interner_add(arena, words, word);
    }
}

Text definitions_hide_in_message(Arena *arena, Text message, const DefinitionList *known) {
    SCOPED(arena_release) Arena scratch = {0};
    DefinitionList quoted = {0};
    find_quoted(&scratch, message, &quoted);
    Interner hidden = {0};
    add_words_of_values(&scratch, known, &hidden);
    add_words_of_values(&scratch, &quoted, &hidden);
    SCOPED(buffer_release) Buffer out = {0};
    Text rest = message, uncopied = message;
    for (Text word; identifier_next(&rest, &word);) {
        if (interner_find(&hidden, word) == TABLE_NONE)
            continue;
        buffer_add(&out, uncopied.bytes, (size_t)(word.bytes - uncopied.bytes));
        buffer_add_string(&out, "...");
        uncopied = rest;
    }
    buffer_add_text(&out, uncopied);
    return buffer_finish(&out, arena);
}

/* In a recorded command line, a value ends at a blank that is not escaped, or with the string. */
static size_t recorded_value_end(Text line, size_t at) {
    while (at < line.length && !is_among(line.bytes[at], " \"\r")) {
        const Text rest = text_from(line, at);
        if (text_starts_with(rest, "\\5C "))
            at += strlen("\\5C ");
        else if (text_starts_with(rest, "\\\\ "))
            at += strlen("\\\\ ");
        else
            at += rest.bytes[0] == '\\' ? 2 : 1;
    }
    return at;
}

static void add_without_values(Buffer *out, Text line) {
    for (Marker marker; (marker = find_marker(line, 0)).found;) {
        const size_t end = identifier_end(line, marker.name);
        buffer_add_text(out, text_slice(line, 0, end));
        line = text_from(line, recorded_value_end(line, end));
    }
    buffer_add_text(out, line);
}

/* section is the latest directive of assembly that chose one. */
static bool records_command(Text line, Text section) {
    if (text_starts_with(line, "!")) /* metadata */
        return text_contains(line, "= !{!\"") || text_contains(line, "!DICompileUnit(");
    if (text_contains(line, "# options passed:"))
        return true;
    return text_contains(section, ".GCC.command.line") || text_contains(section, "debug_str") ||
           text_contains(section, "__command_line");
}

static bool chooses_section(Text line) {
    const Text directive = text_trim(line);
    return text_starts_with(directive, ".section") || text_is(directive, ".text") ||
           text_is(directive, ".data") || text_is(directive, ".previous");
}

/* Dashes are rare in compiler output, so going by them is much faster than a search. */
static bool has_definition_flag(Text output) {
    const char *end = output.bytes + output.length;
    for (const char *dash = output.bytes; dash + 2 < end;) {
        dash = memchr(dash + 1, '-', (size_t)(end - dash - 2));
        if (!dash)
            return false;
        if (dash[1] == 'D' && (dash[-1] == ' ' || dash[-1] == ','))
            return true;
    }
    return false;
}

Text definitions_hide_in_output(Arena *arena, Text output) {
    if (output.length == 0 || !has_definition_flag(output))
        return output;
    if (memchr(output.bytes, 0, output.length)) /* bitcode, or a compressed file */
        return output;
    SCOPED(buffer_release) Buffer out = {0};
    Text section = {0};
    for (Text rest = output, line; text_split(&rest, '\n', &line);) {
        if (chooses_section(line))
            section = line;
        if (records_command(line, section))
            add_without_values(&out, line);
        else
            buffer_add_text(&out, line);
        if (line.bytes + line.length < output.bytes + output.length)
            buffer_add_byte(&out, '\n');
    }
    return out.length == output.length ? output : buffer_finish(&out, arena);
}
