/* template.c: from XML to a flat list of operations, and from those to HTML.
 * `<b if="x">{y}</b>` becomes: IF x with a body of 3, MARKUP "<b>", CONTENT y, MARKUP "</b>". */
#include "report/html/template.h"

#include <assert.h>
#include <libxml/parser.h>

#include "engine/base/files.h"
#include "engine/base/source.h"
#include "report/embedded.h"
#include "report/html/markup.h"

enum { DEEPEST_INCLUDE = 8 };

typedef enum {
    OP_MARKUP,    /* writes its text as it is */
    OP_CONTENT,   /* writes a value, escaped unless it is markup */
    OP_ATTRIBUTE, /* writes a value, always escaped */
    OP_IF,        /* skips its body if the value is empty */
    OP_UNLESS,    /* skips its body unless the value is empty */
    OP_EACH,      /* runs its body for each item of a list */
} OpKind;

struct TemplateOp {
    OpKind kind;
    Text text;     /* markup, or the name of a value */
    uint32_t body; /* how many of the following operations a condition or a loop governs */
};

typedef struct {
    Arena *arena;
    const Templates *templates;
    xmlDoc **documents; /* by template */
    const char **paths; /* by template, for messages */
    uint32_t current, depth;
    VECTOR(TemplateOp) ops;
    Buffer pending; /* markup that is not in an operation yet */
    Error *error;
} Compiler;

static void compiler_release(Compiler *compiler) {
    for (uint32_t i = 0; i < compiler->templates->count; i++)
        xmlFreeDoc(compiler->documents[i]);
    buffer_release(&compiler->pending);
}

static void flush(Compiler *compiler) {
    if (!compiler->pending.length)
        return;
    const Text text = buffer_finish(&compiler->pending, compiler->arena);
    VECTOR_PUSH(compiler->arena, &compiler->ops, (TemplateOp){.kind = OP_MARKUP, .text = text});
}

/* Returns its index. */
static uint32_t add_op(Compiler *compiler, OpKind kind, Text name) {
    flush(compiler);
    name = arena_copy_text(compiler->arena, name);
    VECTOR_PUSH(compiler->arena, &compiler->ops, (TemplateOp){.kind = kind, .text = name});
    return compiler->ops.count - 1;
}

/* Makes all that was added after a condition or a loop its body. */
static void end_body(Compiler *compiler, uint32_t op) {
    flush(compiler);
    compiler->ops.items[op].body = compiler->ops.count - op - 1;
}

static bool refuse(const Compiler *compiler, const xmlNode *node, const char *reason, Text detail) {
    const Location where = {.file = compiler->paths[compiler->current],
                            .line = (uint32_t)xmlGetLineNo(node)};
    return error_at(compiler->error, where, "%s%.*s", reason, TEXT_FORMAT(detail));
}

static Text xml_text(const xmlChar *string) { return text_of((const char *)string); }

static Text attribute_value(const xmlAttr *attribute) {
    if (!attribute || !attribute->children)
        return TEXT("");
    return xml_text(attribute->children->content);
}

/* Each run of blanks shrinks to one. */
static void add_prose(Buffer *out, Text text) {
    for (size_t i = 0; i < text.length;) {
        size_t end = i;
        const bool blank = byte_is_space(text.bytes[i]);
        while (end < text.length && byte_is_space(text.bytes[end]) == blank)
            end++;
        markup_text(out, blank ? TEXT(" ") : text_slice(text, i, end));
        i = end;
    }
}

static bool compile_text(Compiler *compiler, const xmlNode *node, Text text, OpKind kind) {
    for (size_t open = text_find(text, "{"); open != TEXT_NOT_FOUND; open = text_find(text, "{")) {
        add_prose(&compiler->pending, text_slice(text, 0, open));
        text = text_from(text, open + 1);
        const size_t close = text_find(text, "}");
        if (close == TEXT_NOT_FOUND)
            return refuse(compiler, node, "expected '}' after {", text);
        add_op(compiler, kind, text_slice(text, 0, close));
        text = text_from(text, close + 1);
    }
    add_prose(&compiler->pending, text);
    return true;
}

static bool is_among(Text name, const char *list) {
    for (Text rest = text_of(list), word; text_split(&rest, ' ', &word);)
        if (text_equal(word, name))
            return true;
    return false;
}

static bool compile_attribute(Compiler *compiler, const xmlNode *node, const xmlAttr *attribute) {
    const Text name = xml_text(attribute->name), value = attribute_value(attribute);
    if (is_among(name, "each if unless"))
        return true;
    const bool holds_code = text_starts_with(name, "on") || text_is(name, "style");
    if (holds_code && text_contains(value, "{"))
        return refuse(compiler, node, "a value cannot be used safely in the attribute ", name);
    /* An attribute that is one value alone is left out where the value is empty. */
    const bool optional = text_starts_with(value, "{") && text_find(value, "}") == value.length - 1;
    uint32_t condition = 0;
    if (optional)
        condition = add_op(compiler, OP_IF, text_slice(value, 1, value.length - 1));
    MARKUP_FORMAT(&compiler->pending, " %t=\"", name);
    if (!compile_text(compiler, node, value, OP_ATTRIBUTE))
        return false;
    MARKUP(&compiler->pending, "\"");
    if (optional)
        end_body(compiler, condition);
    return true;
}

static bool compile_nodes(Compiler *compiler, const xmlNode *first);

static bool compile_file(Compiler *compiler, uint32_t file) {
    const uint32_t including = compiler->current;
    compiler->current = file;
    compiler->depth++;
    const bool compiled = compile_nodes(compiler, xmlDocGetRootElement(compiler->documents[file]));
    compiler->depth--;
    compiler->current = including;
    return compiled;
}

static bool compile_include(Compiler *compiler, const xmlNode *node) {
    const Text name = attribute_value(xmlHasProp(node, BAD_CAST "file"));
    if (compiler->depth > DEEPEST_INCLUDE)
        return refuse(compiler, node, "includes are nested too deeply at ", name);
    for (uint32_t i = 0; i < compiler->templates->count; i++)
        if (compiler->documents[i] && text_is(name, compiler->templates->items[i].name))
            return compile_file(compiler, i);
    return refuse(compiler, node, "there is no template called ", name);
}

static bool compile_tag(Compiler *compiler, const xmlNode *node) {
    const Text name = xml_text(node->name);
    if (text_is(name, "include"))
        return compile_include(compiler, node);
    if (text_is(name, "group"))
        return compile_nodes(compiler, node->children);
    if (is_among(name, "script style") && node->children)
        return refuse(compiler, node, "the pages' content policy blocks an inline ", name);
    if (text_is(name, "html"))
        MARKUP(&compiler->pending, "<!doctype html>\n");
    MARKUP_FORMAT(&compiler->pending, "<%t", name);
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (!compile_attribute(compiler, node, attribute))
            return false;
    MARKUP(&compiler->pending, ">");
    if (is_among(name, "area base br col embed hr img input link meta source track wbr"))
        return true; /* these have no end tag */
    if (!compile_nodes(compiler, node->children))
        return false;
    MARKUP_FORMAT(&compiler->pending, "</%t>", name);
    if (is_among(name, "head header nav section div p li tr h1 h2 h3 html"))
        MARKUP(&compiler->pending, "\n");
    return true;
}

static bool compile_element(Compiler *compiler, const xmlNode *node) {
    static const struct {
        const char *attribute;
        OpKind kind;
    } directives[] = {{"each", OP_EACH}, {"if", OP_IF}, {"unless", OP_UNLESS}};
    uint32_t opened[COUNT_OF(directives)], open_count = 0;
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const xmlAttr *attribute = xmlHasProp(node, BAD_CAST directives[i].attribute);
        if (attribute)
            opened[open_count++] = add_op(compiler, directives[i].kind, attribute_value(attribute));
    }
    if (!compile_tag(compiler, node))
        return false;
    while (open_count)
        end_body(compiler, opened[--open_count]);
    return true;
}

static bool compile_node(Compiler *compiler, const xmlNode *node) {
    if (node->type == XML_ELEMENT_NODE)
        return compile_element(compiler, node);
    if (node->type != XML_TEXT_NODE)
        return true;
    const Text text = xml_text(node->content);
    const bool is_indentation = !text_trim(text).length && text_contains(text, "\n");
    if (is_indentation)
        return true;
    return compile_text(compiler, node, text, OP_CONTENT);
}

/* libxml2 bounds the depth of a document, and with it this recursion. */
static bool compile_nodes(Compiler *compiler, const xmlNode *first) {
    for (const xmlNode *node = first; node; node = node->next)
        if (!compile_node(compiler, node))
            return false;
    return true;
}

/* libxml2's first complaint about a document. Later ones only follow from it. */
typedef struct {
    int code; /* XML_ERR_OK while there is none */
    Error *error;
} Complaint;

/* libxml2 calls this, so it must not allocate or unwind. */
static void keep_first_error(void *context, xmlError *problem) {
    Complaint *first = context;
    if (first->code != XML_ERR_OK || problem->level < XML_ERR_ERROR)
        return;
    first->code = problem->code;
    const Location where = {
        .file = problem->file, .line = (uint32_t)problem->line, .column = (uint32_t)problem->int2};
    error_at(first->error, where, "%.*s", TEXT_FORMAT(text_trim(text_of(problem->message))));
}

static bool parse_file(Compiler *compiler, uint32_t file) {
    const char *path = compiler->paths[file];
    const Text content = compiler->templates->items[file].content;
    Complaint first = {.code = XML_ERR_OK, .error = compiler->error};
    xmlSetStructuredErrorFunc(&first, (xmlStructuredErrorFunc)keep_first_error);
    compiler->documents[file] =
        xmlReadMemory(content.bytes, (int)content.length, path, "UTF-8", XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (first.code == XML_ERR_NO_MEMORY)
        out_of_memory();
    if (first.code != XML_ERR_OK)
        return false;
    if (!compiler->documents[file])
        return error_in_file(compiler->error, path, "cannot be read as XML");
    return true;
}

/* Replaces a built-in file's content if the folder has a file of its name. */
static bool read_replacement(Compiler *compiler, const char *folder, uint32_t file) {
    Template *template = &compiler->templates->items[file];
    const Text path = path_join(compiler->arena, text_of(folder), text_of(template->name));
    if (!file_exists(path.bytes))
        return true;
    Source source;
    if (!source_read(compiler->arena, path.bytes, &source, compiler->error))
        return false;
    compiler->paths[file] = path.bytes;
    template->content = source.text;
    return true;
}

static bool load_file(Compiler *compiler, const char *folder, uint32_t file) {
    const EmbeddedFile *built_in = &embedded_templates[file];
    compiler->templates->items[file] =
        (Template){.name = built_in->name, .content = built_in->content};
    compiler->paths[file] = built_in->name;
    if (folder && !read_replacement(compiler, folder, file))
        return false;
    if (!text_ends_with(text_of(built_in->name), ".html"))
        return true;
    return parse_file(compiler, file);
}

bool templates_load(Arena *arena, const char *folder, Templates *templates, Error *error) {
    if (folder && !folder_exists(folder))
        return error_in_file(error, folder, "no such folder of templates");
    uint32_t count = 0;
    while (embedded_templates[count].name)
        count++;
    *templates = (Templates){ARENA_ARRAY(arena, Template, count), count};
    SCOPED(compiler_release)
    Compiler compiler = {
        .arena = arena,
        .templates = templates,
        .documents = ARENA_ARRAY(arena, xmlDoc *, count),
        .paths = ARENA_ARRAY(arena, const char *, count),
        .error = error,
    };
    /* All are parsed before any is compiled, since one may include another. */
    for (uint32_t i = 0; i < count; i++)
        if (!load_file(&compiler, folder, i))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!compiler.documents[i])
            continue;
        memset(&compiler.ops, 0, sizeof compiler.ops);
        if (!compile_file(&compiler, i))
            return false;
        flush(&compiler);
        templates->items[i].ops = compiler.ops.items;
        templates->items[i].op_count = compiler.ops.count;
    }
    return true;
}

const Template *templates_find(const Templates *templates, const char *name) {
    uint32_t index = 0;
    while (strcmp(templates->items[index].name, name) != 0) {
        index++;
        assert(index < templates->count);
    }
    return &templates->items[index];
}

/* The item that a loop is at, within the items of the loops around it and at last the page. */
typedef struct Surroundings {
    const View *view;
    const struct Surroundings *outer;
} Surroundings;

/* A plain name is the innermost item's own; "page.name" reaches the page from within a loop. */
static const ViewField *look_up(const Surroundings *around, Text name) {
    static const ViewField absent = {0};
    if (text_skip(&name, "page."))
        while (around->outer)
            around = around->outer;
    const ViewField *field = view_find(around->view, name);
    return field ? field : &absent;
}

static bool is_empty(const ViewField *field) { return !field->text.length && !field->first; }

static void run_ops(const TemplateOp *ops, uint32_t count, const Surroundings *around,
                    Buffer *out) {
    for (uint32_t i = 0; i < count; i++) {
        const TemplateOp *op = &ops[i];
        switch (op->kind) {
        case OP_MARKUP: buffer_add_text(out, op->text); break;
        case OP_CONTENT: {
            const ViewField *field = look_up(around, op->text);
            if (field->is_markup)
                buffer_add_text(out, field->text);
            else
                markup_text(out, field->text);
            break;
        }
        case OP_ATTRIBUTE: markup_text(out, look_up(around, op->text)->text); break;
        case OP_IF:
            if (is_empty(look_up(around, op->text)))
                i += op->body;
            break;
        case OP_UNLESS:
            if (!is_empty(look_up(around, op->text)))
                i += op->body;
            break;
        case OP_EACH:
            for (const View *item = look_up(around, op->text)->first; item; item = item->next)
                run_ops(op + 1, op->body, &(Surroundings){item, around}, out);
            i += op->body;
            break;
        }
    }
}

void template_render(const Template *template, const View *view, Buffer *out) {
    run_ops(template->ops, template->op_count, &(Surroundings){view, NULL}, out);
}
