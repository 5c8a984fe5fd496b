/* view.h: the named values that fill a template. A value is text, markup, or a list of further
 * views; a flag is a text that is empty when false. A view lives in its arena. */
#pragma once

#include "engine/base/buffer.h"

typedef struct View View;
typedef struct ViewField ViewField;

struct ViewField {
    const char *name;
    Text text;
    bool is_markup;
    View *first, *last; /* of a list */
    ViewField *next;
};

struct View {
    Arena *arena;
    ViewField *fields;
    View *next; /* in its list */
};

View *view_new(Arena *arena);
/* A new view at the end of the named list. */
View *view_item(View *view, const char *list);
const ViewField *view_find(const View *view, Text name); /* or NULL */

void view_text(View *view, const char *name, Text text); /* borrowed, as all names are */
void view_string(View *view, const char *name, const char *string);
void view_flag(View *view, const char *name, bool value);
void view_number(View *view, const char *name, int64_t number); /* with its digits grouped */
/* "1 loop", "3 loops". */
void view_count(View *view, const char *name, uint64_t count, const char *noun);
void view_format(View *view, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Both copy the buffer's contents and release it. Markup must come from markup.h. */
void view_take_text(View *view, const char *name, Buffer *text);
void view_take_markup(View *view, const char *name, Buffer *markup);
