/* stage.c: what a stage's name tells. */
#include "engine/model/stage.h"

#include "engine/model/residual.h"

/* In a compiler's order. Assembly, GCN and residuals follow them all. */
static const struct {
    const char *label; /* NULL for any */
    const char *extension;
} known_orders[] = {
    {"lowered", "jlir"}, {"typed", "jlir"}, {NULL, "jlir"}, {NULL, "ll"},   {NULL, "bc"},
    {NULL, "mir"},       {NULL, "spvasm"},  {NULL, "ptx"},  {NULL, "sass"},
};

enum { ORDER_OF_ASSEMBLY = COUNT_OF(known_orders), ORDER_OF_RESIDUALS };

static unsigned order_of(Text label, Text extension) {
    for (unsigned order = 0; order < COUNT_OF(known_orders); order++) {
        const char *wanted_label = known_orders[order].label;
        if (wanted_label && !text_is(label, wanted_label))
            continue;
        if (text_is(extension, known_orders[order].extension))
            return order;
    }
    return ORDER_OF_ASSEMBLY;
}

Stage stage_make(Text name) {
    const size_t infix = text_find(name, RESIDUAL_STAGE_INFIX);
    if (infix != TEXT_NOT_FOUND)
        return (Stage){.name = name,
                       .format = &llvm_format,
                       .order = ORDER_OF_RESIDUALS,
                       .parent = text_slice(name, 0, infix)};
    Text label = TEXT(""), extension = name;
    const size_t dot = text_find_last(name, '.');
    if (dot != TEXT_NOT_FOUND) {
        label = text_slice(name, 0, dot);
        extension = text_from(name, dot + 1);
    }
    return (Stage){.name = name,
                   .label = label,
                   .format = format_of_extension(extension),
                   .order = order_of(label, extension)};
}

Stage stage_of_residual(Arena *arena, const Stage *parent, Text case_name) {
    return stage_make(arena_format(arena, "%.*s" RESIDUAL_STAGE_INFIX "%.*s",
                                   TEXT_FORMAT(parent->name), TEXT_FORMAT(case_name)));
}

int stage_compare(const Stage *left, const Stage *right) {
    if (left->order != right->order)
        return left->order < right->order ? -1 : 1;
    return text_compare(left->name, right->name);
}
