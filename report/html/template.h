/* template.h: the files of templates/, with each *.html parsed once into a list of operations that
 * any number of threads can run. docs/report.md describes the language. A value can only become an
 * element's content or part of a quoted attribute, and is escaped in both. */
#pragma once

#include "engine/base/error.h"
#include "report/html/view.h"

typedef struct TemplateOp TemplateOp;

typedef struct {
    const char *name;
    Text content;
    const TemplateOp *ops; /* none for a style sheet or a script */
    uint32_t op_count;
} Template;

typedef struct {
    Template *items;
    uint32_t count;
} Templates;

/* The built-in files, but for those of the same name in folder, which may be NULL. */
bool templates_load(Arena *arena, const char *folder, Templates *templates, Error *error);
/* name is that of a built-in file. */
const Template *templates_find(const Templates *templates, const char *name);
void template_render(const Template *template, const View *view, Buffer *out);
