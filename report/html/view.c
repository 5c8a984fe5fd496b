/* view.c: short lists of fields, searched in order; a later field hides an earlier one. */
#include "report/html/view.h"

#include "report/html/markup.h"

View *view_new(Arena *arena) {
    View *view = ARENA_NEW(arena, View);
    view->arena = arena;
    return view;
}

static ViewField *find_field(const View *view, Text name) {
    for (ViewField *field = view->fields; field; field = field->next)
        if (field->name[0] == name.bytes[0] && text_is(name, field->name))
            return field;
    return NULL;
}

const ViewField *view_find(const View *view, Text name) {
    if (!name.length)
        return NULL;
    return find_field(view, name);
}

static ViewField *add_field(View *view, const char *name, Text text) {
    ViewField *field = ARENA_NEW(view->arena, ViewField);
    *field = (ViewField){.name = name, .text = text, .next = view->fields};
    view->fields = field;
    return field;
}

View *view_item(View *view, const char *list) {
    ViewField *field = find_field(view, text_of(list));
    if (!field)
        field = add_field(view, list, (Text){0});
    View *item = view_new(view->arena);
    if (field->last)
        field->last->next = item;
    else
        field->first = item;
    field->last = item;
    return item;
}

void view_text(View *view, const char *name, Text text) { add_field(view, name, text); }

void view_string(View *view, const char *name, const char *string) {
    add_field(view, name, text_of(string));
}

void view_flag(View *view, const char *name, bool value) {
    view_string(view, name, value ? "true" : "");
}

void view_take_text(View *view, const char *name, Buffer *text) {
    add_field(view, name, buffer_finish(text, view->arena));
}

void view_take_markup(View *view, const char *name, Buffer *markup) {
    ViewField *field = add_field(view, name, buffer_finish(markup, view->arena));
    field->is_markup = true;
}

void view_number(View *view, const char *name, int64_t number) {
    SCOPED(buffer_release) Buffer text = {0};
    if (number < 0)
        buffer_add_string(&text, "−");
    spell_grouped(&text, number < 0 ? -(uint64_t)number : (uint64_t)number);
    view_take_text(view, name, &text);
}

void view_count(View *view, const char *name, uint64_t count, const char *noun) {
    SCOPED(buffer_release) Buffer text = {0};
    spell_grouped(&text, count);
    buffer_format(&text, " %s%s", noun, plural_ending(count));
    view_take_text(view, name, &text);
}

void view_format(View *view, const char *name, const char *format, ...) {
    SCOPED(buffer_release) Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    view_take_text(view, name, &text);
}
