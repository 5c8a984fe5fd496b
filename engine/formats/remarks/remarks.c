/* remarks.c: a scanner for the one layout of YAML in which LLVM writes remarks. These files are
 * several times the size of their modules, and a general parser would take longer over them than
 * all other phases together. tests/unit/remarks_test.c checks it against libyaml.
 *
 *     --- !Missed
 *     Pass:            inline
 *     DebugLoc:        { File: a.c, Line: 3, Column: 9 }
 *     Args:
 *       - Callee:          g
 *         DebugLoc:        { File: a.c, Line: 1, Column: 0 }
 *       - String:          ' will not be inlined'
 *     ...
 */
#include "engine/formats/remarks/remarks.h"

#include "engine/base/table.h"
#include "engine/formats/common/fields.h"

typedef struct {
    Arena *arena, scratch;
    const Source *source;
    Error *error;
    const char *at; /* the text ends with a newline and a zero byte */
    Buffer value, message;
    Interner texts;
    Interner seen; /* each distinct remark as bytes, numbered like entries */
    VECTOR(Remark) entries;
} Reader;

static void reader_release(Reader *reader) {
    buffer_release(&reader->value);
    buffer_release(&reader->message);
    arena_release(&reader->scratch);
}

static bool fail(Reader *reader, const char *message) {
    const size_t offset = (size_t)(reader->at - reader->source->text.bytes);
    return error_at(reader->error, source_locate(reader->source, offset), "%s", message);
}

static void skip_blanks(Reader *reader) {
    while (*reader->at == ' ' || *reader->at == '\t')
        reader->at++;
}

static void skip_space(Reader *reader) {
    while (byte_is_space(*reader->at))
        reader->at++;
}

static void skip_line(Reader *reader) {
    reader->at = strchrnul(reader->at, '\n');
    reader->at += *reader->at != '\0';
}

static void add_character(Buffer *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_byte(out, (char)(leads[more] | code >> 6 * more));
    for (unsigned i = more; i-- > 0;)
        buffer_add_byte(out, (char)(0x80 | (code >> 6 * i & 0x3f)));
}

/* How many hexadecimal digits follow this letter of an escape. */
static int escape_digits(char letter) {
    switch (letter) {
    case 'x': return 2;
    case 'u': return 4;
    case 'U': return 8;
    default: return 0;
    }
}

/* After a backslash. */
static void read_escape(Reader *reader, Buffer *out) {
    static const char letters[] = "0abtnvfre", meanings[] = "\0\a\b\t\n\v\f\r\033";
    const char letter = *reader->at++;
    const char *known = memchr(letters, letter, sizeof letters - 1);
    uint32_t code = known ? (uint8_t)meanings[known - letters] : (uint8_t)letter;
    if (escape_digits(letter)) {
        code = 0;
        for (int left = escape_digits(letter); left > 0 && byte_hex_value(*reader->at) >= 0; left--)
            code = code << 4 | (uint32_t)byte_hex_value(*reader->at++);
    }
    add_character(out, code);
}

static bool read_quoted(Reader *reader, Buffer *out) {
    const char *const start = reader->at;
    const char quote = *reader->at++;
    for (;;) {
        const size_t length = strcspn(reader->at, quote == '"' ? "\"\\" : "'");
        buffer_add(out, reader->at, length);
        reader->at += length;
        if (*reader->at == '\0') {
            reader->at = start;
            return fail(reader, "this quotation is never closed");
        }
        if (*reader->at++ == '\\')
            read_escape(reader, out);
        else if (quote == '\'' && *reader->at == '\'')
            buffer_add_byte(out, *reader->at++);
        else
            return true;
    }
}

/* "|" and the lines below it that are indented like the first. */
static void read_block(Reader *reader, Buffer *out) {
    skip_line(reader);
    const size_t indent = strspn(reader->at, " ");
    while (indent > 0 && strspn(reader->at, " ") >= indent) {
        const char *const start = reader->at + indent;
        skip_line(reader);
        buffer_add(out, start, (size_t)(reader->at - start));
    }
    reader->at--; /* like any other value, it ends before a newline */
}

/* Appends a scalar. Within braces, a plain one ends at a comma. */
static bool read_scalar(Reader *reader, bool in_braces, Buffer *out) {
    skip_blanks(reader);
    if (*reader->at == '\'' || *reader->at == '"')
        return read_quoted(reader, out);
    if (*reader->at == '|' && !in_braces) {
        read_block(reader, out);
        return true;
    }
    const size_t length = strcspn(reader->at, in_braces ? ",}\n" : "\n");
    buffer_add_text(out, text_trim((Text){reader->at, length}));
    reader->at += length;
    return true;
}

/* One copy of each distinct text, in the caller's arena. */
static Text keep_text(Reader *reader, Text text) {
    uint32_t number = interner_find(&reader->texts, text);
    if (number == TABLE_NONE)
        number =
            interner_add(&reader->scratch, &reader->texts, arena_copy_text(reader->arena, text));
    return reader->texts.texts.items[number];
}

static bool read_text(Reader *reader, bool in_braces, Text *text) {
    reader->value.length = 0;
    if (!read_scalar(reader, in_braces, &reader->value))
        return false;
    *text = keep_text(reader, buffer_text(&reader->value));
    return true;
}

static bool read_key(Reader *reader, Text *key) {
    *key = (Text){reader->at, strcspn(reader->at, ":\n")};
    if (reader->at[key->length] != ':')
        return fail(reader, "expected a key and ':', as in the remarks that LLVM writes");
    reader->at += key->length + 1;
    return true;
}

static bool read_number(Reader *reader, uint32_t *number) {
    uint64_t value;
    reader->value.length = 0;
    if (!read_scalar(reader, true, &reader->value))
        return false;
    if (!text_to_unsigned(buffer_text(&reader->value), &value) || value > UINT32_MAX)
        return fail(reader, "expected a number");
    *number = (uint32_t)value;
    return true;
}

static bool read_position_field(Reader *reader, Remark *remark) {
    Text key;
    if (!read_key(reader, &key))
        return false;
    if (text_is(key, "File"))
        return read_text(reader, true, &remark->file);
    if (text_is(key, "Line"))
        return read_number(reader, &remark->line);
    return read_number(reader, &remark->column);
}

static bool read_position(Reader *reader, Remark *remark) {
    skip_blanks(reader);
    if (*reader->at != '{')
        return fail(reader, "expected '{' after DebugLoc");
    do {
        reader->at++;
        skip_space(reader);
        if (!read_position_field(reader, remark))
            return false;
        skip_space(reader);
    } while (*reader->at == ',');
    if (*reader->at != '}')
        return fail(reader, "expected '}' to end DebugLoc");
    return true;
}

/* The values of the arguments, one after the other, are the message. */
static bool read_argument(Reader *reader, Text key, Remark *remark) {
    const size_t start = reader->message.length;
    if (!read_scalar(reader, false, &reader->message))
        return false;
    if (text_is(key, "Callee"))
        remark->callee = keep_text(reader, text_from(buffer_text(&reader->message), start));
    return true;
}

static bool read_field(Reader *reader, Remark *remark) {
    const bool indented = *reader->at == ' ' || *reader->at == '\t';
    skip_blanks(reader);
    if (*reader->at == '\n' || *reader->at == '#')
        return true;
    const bool is_argument = reader->at[0] == '-' && reader->at[1] == ' ';
    if (is_argument)
        reader->at += strlen("- ");
    Text key, unused;
    if (!read_key(reader, &key))
        return false;
    if (is_argument)
        return read_argument(reader, key, remark);
    /* An indented position is an argument's, and is dropped. */
    if (text_is(key, "DebugLoc"))
        return read_position(reader, indented ? &(Remark){0} : remark);
    if (text_is(key, "Pass"))
        return read_text(reader, false, &remark->pass);
    if (text_is(key, "Name"))
        return read_text(reader, false, &remark->name);
    if (text_is(key, "Function"))
        return read_text(reader, false, &remark->function);
    return read_text(reader, false, &unused);
}

/* Texts are interned, so equal remarks have equal addresses in them. */
static void add_remark(Reader *reader, const Remark *remark) {
    const uintptr_t identity[] = {(uintptr_t)remark->function.bytes,
                                  (uintptr_t)remark->file.bytes,
                                  (uintptr_t)remark->pass.bytes,
                                  (uintptr_t)remark->name.bytes,
                                  (uintptr_t)remark->message.bytes,
                                  remark->line,
                                  remark->column,
                                  remark->kind};
    const uint32_t number = interner_add_copy(&reader->scratch, &reader->seen,
                                              (Text){(const char *)identity, sizeof identity});
    if (number == reader->entries.count)
        VECTOR_PUSH(&reader->scratch, &reader->entries, *remark);
    reader->entries.items[number].count++;
}

static bool at_marker(const Reader *reader, const char *marker) {
    return reader->at[0] == marker[0] && strncmp(reader->at, marker, strlen(marker)) == 0;
}

static RemarkKind kind_at_marker(const Reader *reader) {
    if (at_marker(reader, "--- !Passed"))
        return REMARK_PASSED;
    if (at_marker(reader, "--- !Missed"))
        return REMARK_MISSED;
    if (at_marker(reader, "--- !Failure"))
        return REMARK_FAILURE;
    return REMARK_ANALYSIS;
}

static bool read_remark(Reader *reader) {
    if (!at_marker(reader, "--- !"))
        return fail(reader, "expected a remark, which starts with '--- !'");
    Remark remark = {.kind = kind_at_marker(reader)};
    reader->message.length = 0;
    for (skip_line(reader); !at_marker(reader, "...") && !at_marker(reader, "---");
         skip_line(reader)) {
        if (*reader->at == '\0')
            return fail(reader, "the file ends inside a remark");
        if (!read_field(reader, &remark))
            return false;
    }
    if (at_marker(reader, "..."))
        skip_line(reader);
    remark.message = keep_text(reader, text_trim(buffer_text(&reader->message)));
    add_remark(reader, &remark);
    return true;
}

/* Not by arrival, which differs between two compilations of the same code. */
static int compare_remarks(const void *left, const void *right) {
    const Remark *a = left, *b = right;
    int order = text_compare(a->function, b->function);
    if (!order)
        order = text_compare(a->file, b->file);
    if (!order)
        order = field_order(a->line, b->line);
    if (!order)
        order = field_order(a->column, b->column);
    if (!order)
        order = text_compare(a->pass, b->pass);
    if (!order)
        order = field_order(a->kind, b->kind);
    if (!order)
        order = text_compare(a->name, b->name);
    if (!order)
        order = text_compare(a->message, b->message);
    return order;
}

static bool read_remarks(Reader *reader, RemarkList *remarks) {
    for (skip_space(reader); *reader->at; skip_space(reader)) {
        if (*reader->at == '#')
            skip_line(reader);
        else if (!read_remark(reader))
            return false;
    }
    VECTOR_SORT(&reader->entries, compare_remarks);
    Remark *items = ARENA_ARRAY(reader->arena, Remark, reader->entries.count);
    for (uint32_t i = 0; i < reader->entries.count; i++)
        items[i] = reader->entries.items[i];
    *remarks = (RemarkList){items, reader->entries.count};
    return true;
}

bool remarks_read(Arena *arena, const Source *source, RemarkList *remarks, Error *error) {
    SCOPED(reader_release) Reader reader = {.arena = arena, .source = source, .error = error};
    reader.at = source->text.length ? source->text.bytes : "";
    return read_remarks(&reader, remarks);
}
