/* sources.c: one small lexer serves C, C++, CUDA, Rust and Julia. It only chooses colours, so a
 * wrong guess costs nothing but a colour. */
#include "report/site/sources.h"

#include <assert.h>

#include "report/html/deferred_rows.h"
#include "report/sides.h"

enum { LINES_IN_CHUNK = 200 };

static bool is_keyword(Text word) {
    static const char keywords[] =
        " as auto begin break case catch class const constexpr continue default delete do dyn else"
        " elseif end enum extern fn for function goto if impl in inline let loop match mod module"
        " mut namespace new operator private pub public restrict return sizeof static struct switch"
        " template throw trait try typedef typename union unsafe use using virtual volatile where"
        " while ";
    char spaced[12] = " ";
    if (word.length < 2 || word.length > sizeof spaced - 3)
        return false;
    memcpy(spaced + 1, word.bytes, word.length);
    spaced[word.length + 1] = ' ';
    return strstr(keywords, spaced) != NULL;
}

static bool is_word_byte(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_' || (byte & 0x80);
}

static size_t quoted_length(Text rest) {
    for (size_t i = 1; i < rest.length; i++) {
        if (rest.bytes[i] == rest.bytes[0])
            return i + 1;
        if (rest.bytes[i] == '\\')
            i++;
    }
    return rest.length;
}

/* Of a name or a number; 1 for any other byte. */
static size_t word_length(Text rest) {
    if (!is_word_byte(rest.bytes[0]))
        return 1;
    const bool is_number = byte_is_digit(rest.bytes[0]);
    for (size_t i = 1; i < rest.length; i++)
        if (!is_word_byte(rest.bytes[i]) && !(is_number && rest.bytes[i] == '.'))
            return i;
    return rest.length;
}

/* Up to the end of a block comment whose text starts at `start`, or else of the line. */
static size_t comment_length(Text rest, size_t start, bool *in_comment) {
    const size_t end = text_find(text_from(rest, start), "*/");
    *in_comment = end == TEXT_NOT_FOUND;
    if (*in_comment)
        return rest.length;
    return start + end + 2;
}

static bool starts_quotation(Text rest) {
    if (rest.bytes[0] == '"')
        return true;
    if (rest.bytes[0] != '\'' || rest.length <= 2)
        return false;
    /* Any other apostrophe is a lifetime or a transposition. */
    return rest.bytes[1] == '\\' || rest.bytes[2] == '\'';
}

/* The length of the token that rest starts with, and its tag, or NULL for a plain one. */
static size_t next_token(const SourceText *text, Text rest, bool *in_comment, const char **tag) {
    const char first = rest.bytes[0];
    *tag = "small";
    if (*in_comment)
        return comment_length(rest, 0, in_comment);
    if (text->hash_comments) {
        if (first == '#')
            return rest.length;
    } else if (first == '/') {
        if (text_starts_with(rest, "/*"))
            return comment_length(rest, 2, in_comment);
        if (text_starts_with(rest, "//"))
            return rest.length;
    }
    if (starts_quotation(rest)) {
        *tag = "q";
        return quoted_length(rest);
    }
    *tag = byte_is_digit(first) ? "u" : NULL;
    return word_length(rest);
}

void source_highlight(const SourceText *text, uint32_t line, Buffer *out) {
    assert(line >= 1 && line <= text->line_count);
    bool in_comment = text->in_comment[line - 1];
    for (Text rest = text->lines[line - 1]; rest.length;) {
        const char *tag;
        const Text token = text_slice(rest, 0, next_token(text, rest, &in_comment, &tag));
        if (!tag && is_keyword(token))
            tag = "b";
        if (tag)
            MARKUP_FORMAT(out, "<%s>%t</%s>", tag, token, tag);
        else
            markup_content(out, token);
        rest = text_from(rest, token.length);
    }
}

SourceText *source_text_split(Arena *arena, Text name, Text content) {
    text_skip(&content, "\xEF\xBB\xBF");
    uint32_t count = 0;
    for (Text rest = content, line; text_split(&rest, '\n', &line);)
        count++;
    SourceText *text = ARENA_NEW(arena, SourceText);
    *text = (SourceText){
        .name = name,
        .lines = ARENA_ARRAY(arena, Text, count),
        .in_comment = ARENA_ARRAY(arena, bool, count),
        .line_count = count,
        .hash_comments = text_ends_with(name, ".jl") || text_ends_with(name, ".py"),
    };
    bool in_comment = false;
    for (uint32_t i = 0; i < count; i++) {
        Text line;
        text_split(&content, '\n', &line);
        if (text_ends_with(line, "\r"))
            line.length--;
        text->lines[i] = line;
        text->in_comment[i] = in_comment;
        /* Only a line that may start or end a block comment needs lexing now. */
        if (!in_comment && !text_contains(line, "/*"))
            continue;
        const char *tag;
        while (line.length)
            line = text_from(line, next_token(text, line, &in_comment, &tag));
    }
    return text;
}

static bool write_source_page(const Site *site, const SourceText *text, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, text->path, text->name);
    view_text(page.view, "name", text->name);
    view_count(page.view, "lines", text->line_count, "line");
    SCOPED(buffer_release) Buffer rows = {0};
    DeferredRows deferred = {.out = &rows, .row_count = text->line_count};
    for (uint32_t start = 0; start < text->line_count; start += LINES_IN_CHUNK) {
        deferred_rows_may_split(&deferred);
        MARKUP(&rows, "<div>");
        const uint32_t last = LESSER(start + LINES_IN_CHUNK, text->line_count);
        for (uint32_t line = start + 1; line <= last; line++) {
            MARKUP_FORMAT(&rows, "<p id=\"l%u\" data-l=\"%u\">", line, line);
            source_highlight(text, line, &rows);
            MARKUP(&rows, "\n");
        }
        MARKUP(&rows, "</div>");
    }
    deferred_rows_end_batch(&deferred);
    view_take_markup(page.view, "rows", &rows);
    return page_write(&page, "source.html", error);
}

static bool load_source(Sources *sources, Side side, const FileSummary *file, Text name,
                        const SourceText **loaded, Error *error) {
    const Site *site = sources->site;
    Arena *arena = &sources->arena;
    Text content;
    if (!snapshot_source(side_snapshot(site->comparison, side), arena, file, name, &content, error))
        return false;
    if (!content.length)
        return true;
    SourceText *text = source_text_split(arena, name, content);
    *loaded = text;
    if (!site->output || side != SIDE_AFTER)
        return true;
    SCOPED(buffer_release) Buffer path = {0};
    buffer_add_text(&path, site->folder);
    page_of_source(name, content, &path);
    const Text whole = buffer_finish(&path, arena);
    text->path = text_from(whole, site->folder.length);
    if (destination_has(site->output, whole)) /* by another module that uses this source */
        return true;
    return write_source_page(site, text, error);
}

bool sources_find(Sources *sources, Side side, const FileSummary *file, Text name,
                  const SourceText **text, Error *error) {
    *text = NULL;
    if (!name.length)
        return true;
    Arena *arena = &sources->arena;
    /* The cache's owner may ask for several modules, which can mean different files by one name. */
    SCOPED(buffer_release) Buffer key = {0};
    buffer_add_text(&key, file->path);
    buffer_add_byte(&key, '\n');
    buffer_add_text(&key, name);
    const uint32_t number = interner_add_copy(arena, &sources->names[side], buffer_text(&key));
    if (number < sources->texts[side].count) {
        *text = sources->texts[side].items[number];
        return true;
    }
    /* The key's copy of the name lives as long as the cache. */
    name = text_from(sources->names[side].texts.items[number], file->path.length + 1);
    if (!load_source(sources, side, file, name, text, error))
        return false;
    VECTOR_PUSH(arena, &sources->texts[side], *text);
    return true;
}

void sources_release(Sources *sources) { arena_release(&sources->arena); }
