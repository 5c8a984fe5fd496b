/* format.c: the table of formats. */
#include "engine/model/format.h"

#define AS_DEFINITION(format, ...) const Format format##_format = {.name = #format, __VA_ARGS__};
#define AS_ADDRESS(format, ...) &format##_format,

FORMATS(AS_DEFINITION)
const Format unknown_format = {.name = "", .extension = ""};

static const Format *const formats[] = {FORMATS(AS_ADDRESS)};

const Format *format_named(Text name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_is(name, formats[i]->name))
            return formats[i];
    return &unknown_format;
}

const Format *format_of_extension(Text extension) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const Format *format = formats[i];
        if (text_is_ignoring_case(extension, format->extension))
            return format;
        if (format->bitcode_extension &&
            text_is_ignoring_case(extension, format->bitcode_extension))
            return format;
    }
    return &unknown_format;
}

void formats_list_extensions(Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        buffer_format(out, ".%s ", formats[i]->extension);
        if (formats[i]->bitcode_extension)
            buffer_format(out, ".%s ", formats[i]->bitcode_extension);
    }
    buffer_add_string(out, "(each also as .gz)");
}
