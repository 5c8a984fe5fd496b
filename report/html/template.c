/* template.c: from XML to steps, and from steps to HTML. */
#include "report/html/template.h"

#include <libxml/parser.h>

#include "engine/base/files.h"
#include "engine/base/source.h"
#include "report/embedded.h"
#include "report/html/markup.h"

enum { DEEPEST_INCLUDE = 8 };

typedef enum {
    STEP_MARKUP,
    STEP_CONTENT,
    STEP_ATTRIBUTE,
    STEP_IF,
    STEP_UNLESS,
    STEP_EACH
} StepKind;

struct TemplateStep {
    StepKind kind;
    Text text;     /* markup, or the name of a value */
    uint32_t body; /* how many of the following steps a condition or a loop governs */
};

typedef struct {
    Arena *arena;
    const Templates *templates;
    xmlDoc **documents; /* by template */
    const char **paths; /* by template, for messages */
    uint32_t current, depth;
    VECTOR(TemplateStep) steps;
    Buffer pending; /* markup that is no step yet */
    Error *error;
} Compiler;

static bool flush(Compiler *compiler) {
    if (!compiler->pending.length && !compiler->pending.failed)
        return true;
    const Text text = buffer_finish(&compiler->pending, compiler->arena);
    compiler->pending = (Buffer){0};
    return (text.bytes &&
            VECTOR_PUSH(compiler->arena, &compiler->steps, (TemplateStep){STEP_MARKUP, text, 0})) ||
           error_memory(compiler->error);
}

static bool add_step(Compiler *compiler, StepKind kind, Text name) {
    name = arena_copy_text(compiler->arena, name);
    return (flush(compiler) && name.bytes &&
            VECTOR_PUSH(compiler->arena, &compiler->steps, (TemplateStep){kind, name, 0})) ||
           error_memory(compiler->error);
}

/* Ends the body of the step that was the last when there were `count` of them. */
static bool end_body(Compiler *compiler, uint32_t count) {
    if (!flush(compiler))
        return false;
    compiler->steps.items[count - 1].body = compiler->steps.count - count;
    return true;
}

static bool refuse(const Compiler *compiler, const xmlNode *node, const char *reason, Text detail) {
    const Location where = {compiler->paths[compiler->current], (uint32_t)xmlGetLineNo(node), 0};
    return error_at(compiler->error, where, "%s%.*s", reason, TEXT_FORMAT(detail));
}

static Text xml_text(const xmlChar *string) { return text_of((const char *)string); }

static Text attribute_value(const xmlAttr *attribute) {
    return attribute && attribute->children ? xml_text(attribute->children->content) : TEXT("");
}

/* Indentation between two tags is dropped; other blanks shrink to one. */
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

static bool compile_text(Compiler *compiler, const xmlNode *node, Text text, StepKind kind) {
    for (size_t open; (open = text_find(text, "{")) != TEXT_NOT_FOUND;) {
        add_prose(&compiler->pending, text_slice(text, 0, open));
        text = text_from(text, open + 1);
        const size_t close = text_find(text, "}");
        if (close == TEXT_NOT_FOUND)
            return refuse(compiler, node, "expected '}' after {", text);
        if (!add_step(compiler, kind, text_slice(text, 0, close)))
            return false;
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

/* An attribute that is one value alone is left out where the value is empty. */
static bool compile_attribute(Compiler *compiler, const xmlNode *node, const xmlAttr *attribute) {
    const Text name = xml_text(attribute->name), value = attribute_value(attribute);
    if (is_among(name, "each if unless"))
        return true;
    if ((text_starts_with(name, "on") || text_is(name, "style")) && text_contains(value, "{"))
        return refuse(compiler, node, "a value cannot be used safely in the attribute ", name);
    const bool optional = text_starts_with(value, "{") && text_find(value, "}") == value.length - 1;
    if (optional && !add_step(compiler, STEP_IF, text_slice(value, 1, value.length - 1)))
        return false;
    const uint32_t count = compiler->steps.count;
    MARKUP_FORMAT(&compiler->pending, " %t=\"", name);
    if (!compile_text(compiler, node, value, STEP_ATTRIBUTE))
        return false;
    MARKUP(&compiler->pending, "\"");
    return !optional || end_body(compiler, count);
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
        return true;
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
        StepKind kind;
    } directives[] = {{"each", STEP_EACH}, {"if", STEP_IF}, {"unless", STEP_UNLESS}};
    uint32_t opened[COUNT_OF(directives)], open_count = 0;
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const xmlAttr *attribute = xmlHasProp(node, BAD_CAST directives[i].attribute);
        if (!attribute)
            continue;
        if (!add_step(compiler, directives[i].kind, attribute_value(attribute)))
            return false;
        opened[open_count++] = compiler->steps.count;
    }
    bool compiled = compile_tag(compiler, node);
    while (compiled && open_count)
        compiled = end_body(compiler, opened[--open_count]);
    return compiled;
}

/* libxml2 bounds the depth of a document, and with it this recursion. */
static bool compile_nodes(Compiler *compiler, const xmlNode *first) {
    for (const xmlNode *node = first; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE && !compile_element(compiler, node))
            return false;
        if (node->type != XML_TEXT_NODE)
            continue;
        const Text text = xml_text(node->content);
        if ((text_trim(text).length || !text_contains(text, "\n")) &&
            !compile_text(compiler, node, text, STEP_CONTENT))
            return false;
    }
    return true;
}

/* Keeps the first complaint, since later ones only follow from it. */
static void keep_first_error(void *context, xmlError *problem) {
    Error *error = context;
    if (error->message[0] || problem->level < XML_ERR_ERROR)
        return;
    if (problem->code == XML_ERR_NO_MEMORY)
        error_memory(error);
    else
        error_at(error, (Location){problem->file, (uint32_t)problem->line, (uint32_t)problem->int2},
                 "%.*s", TEXT_FORMAT(text_trim(text_of(problem->message))));
}

static xmlDoc *parse_document(const char *path, Text content, Error *error) {
    Error problem = {0};
    xmlSetStructuredErrorFunc(&problem, (xmlStructuredErrorFunc)keep_first_error);
    xmlDoc *document =
        xmlReadMemory(content.bytes, (int)content.length, path, "UTF-8", XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (document && !problem.message[0])
        return document;
    xmlFreeDoc(document);
    if (problem.message[0])
        *error = problem;
    else
        error_at(error, (Location){path, 0, 0}, "cannot be read as XML");
    return NULL;
}

static bool load_file(Compiler *compiler, const char *folder, uint32_t file) {
    Template *template = &compiler->templates->items[file];
    *template = (Template){embedded_templates[file].name, embedded_templates[file].content};
    compiler->paths[file] = template->name;
    if (folder) {
        const Text path = path_join(compiler->arena, text_of(folder), text_of(template->name));
        if (!path.bytes)
            return error_memory(compiler->error);
        Source source;
        if (file_exists(path.bytes)) {
            if (!source_read(compiler->arena, path.bytes, &source, compiler->error))
                return false;
            compiler->paths[file] = path.bytes;
            template->content = source.text;
        }
    }
    if (!text_ends_with(text_of(template->name), ".html"))
        return true;
    compiler->documents[file] =
        parse_document(compiler->paths[file], template->content, compiler->error);
    return compiler->documents[file] != NULL;
}

bool templates_load(Arena *arena, const char *folder, Templates *templates, Error *error) {
    if (folder && !folder_exists(folder))
        return error_at(error, (Location){folder, 0, 0}, "no such folder of templates");
    uint32_t count = 0;
    while (embedded_templates[count].name)
        count++;
    *templates = (Templates){ARENA_ARRAY(arena, Template, count), count};
    Compiler compiler = {arena, templates, ARENA_ARRAY(arena, xmlDoc *, count),
                         ARENA_ARRAY(arena, const char *, count), .error = error};
    if (!templates->items || !compiler.documents || !compiler.paths)
        return error_memory(error);
    bool loaded = true;
    for (uint32_t i = 0; loaded && i < count; i++)
        loaded = load_file(&compiler, folder, i);
    for (uint32_t i = 0; loaded && i < count; i++) {
        if (!compiler.documents[i])
            continue;
        memset(&compiler.steps, 0, sizeof compiler.steps);
        loaded = compile_file(&compiler, i) && flush(&compiler);
        templates->items[i].steps = compiler.steps.items;
        templates->items[i].step_count = compiler.steps.count;
    }
    for (uint32_t i = 0; i < count; i++)
        xmlFreeDoc(compiler.documents[i]);
    buffer_release(&compiler.pending);
    return loaded;
}

const Template *templates_find(const Templates *templates, const char *name) {
    for (uint32_t i = 0; i < templates->count; i++)
        if (strcmp(templates->items[i].name, name) == 0)
            return &templates->items[i];
    return NULL;
}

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

static void run_steps(const TemplateStep *steps, uint32_t count, const Surroundings *around,
                      Buffer *out) {
    for (uint32_t i = 0; i < count; i++) {
        const TemplateStep *step = &steps[i];
        if (step->kind == STEP_MARKUP) {
            buffer_add_text(out, step->text);
            continue;
        }
        const ViewField *field = look_up(around, step->text);
        if (step->kind == STEP_EACH) {
            for (const View *item = field->first; item; item = item->next)
                run_steps(step + 1, step->body, &(Surroundings){item, around}, out);
            i += step->body;
        } else if (step->kind == STEP_IF || step->kind == STEP_UNLESS) {
            if ((field->text.length || field->first) != (step->kind == STEP_IF))
                i += step->body;
        } else if (step->kind == STEP_CONTENT && field->is_markup) {
            buffer_add_text(out, field->text);
        } else {
            markup_text(out, field->text);
        }
    }
}

void template_render(const Template *template, const View *view, Buffer *out) {
    run_steps(template->steps, template->step_count, &(Surroundings){view, NULL}, out);
}
