/* whole_file.c: what is said of a binary as a whole: its settings and the sizes of its sections. */
#include "engine/formats/assembly/sections.h"
#include "engine/formats/binary/rebuild.h"

static Definition *define_global(Rebuilder *rebuilder, Text name) {
    Definition *global = assembly_define(rebuilder->assembly, DEFINITION_DATA, name, 1);
    assembly_add_row(rebuilder->assembly, global, (AssemblyRow){.kind = ROW_HEADER});
    return global;
}

/* An object may have a section for each function and variable, which the linker will join. */
static Text joined_name(const Image *image, const ImageSection *section) {
    if (!image->is_relocatable)
        return section->name;
    return section_family(section_without_symbol(section->name, TEXT("")));
}

typedef struct {
    Text name;
    uint64_t size, alignment;
    bool writable, executable;
} JoinedSection;

static int compare_joined(const void *left, const void *right) {
    return text_compare(((const JoinedSection *)left)->name, ((const JoinedSection *)right)->name);
}

static void write_sections(Rebuilder *rebuilder, Definition *file) {
    const Image *image = rebuilder->image;
    Interner names = {0};
    VECTOR(JoinedSection) all = {0};
    uint64_t total = 0;
    for (uint32_t i = 0; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        const Text name = joined_name(image, section);
        const uint32_t number = interner_add(rebuilder->arena, &names, name);
        if (number == all.count)
            VECTOR_PUSH(rebuilder->arena, &all, (JoinedSection){.name = name});
        JoinedSection *joined = &all.items[number];
        joined->size += section->size;
        joined->alignment = GREATER(joined->alignment, section->alignment);
        joined->writable |= section->writable;
        joined->executable |= section->executable;
        total += section->size;
    }
    metrics_set(&file->stated_metrics, METRIC_BYTES, (int64_t)total);
    VECTOR_SORT(&all, compare_joined);
    for (uint32_t i = 0; i < all.count; i++) {
        const JoinedSection *joined = &all.items[i];
        const Text metric =
            arena_format(rebuilder->arena, SECTION_METRIC_PREFIX "%.*s", TEXT_FORMAT(joined->name));
        assembly_set_metric(rebuilder->assembly, file, metric.bytes, (int64_t)joined->size);
        /* In a linked file these follow from the content, but an object's are still to be obeyed.
         */
        if (image->is_relocatable)
            rebuild_add_row(rebuilder, file, ROW_DIRECTIVE, ".section \"%.*s\", \"a%s%s\", %llu",
                            TEXT_FORMAT(joined->name), joined->writable ? "w" : "",
                            joined->executable ? "x" : "", (unsigned long long)joined->alignment)
                ->weight = WEIGHT_FACT;
    }
}

void whole_file_write(Rebuilder *rebuilder, size_t file_size) {
    const Image *image = rebuilder->image;
    Definition *file = define_global(rebuilder, TEXT(WHOLE_FILE_ITEM));
    for (uint32_t i = 0; i < image->settings.texts.count; i++) {
        const Text setting = image->settings.texts.items[i];
        AssemblyRow *row =
            rebuild_add_row(rebuilder, file, ROW_DIRECTIVE, "%.*s", TEXT_FORMAT(setting));
        /* Build systems put the build root here. */
        if (text_contains(setting, "path \"/"))
            row->weight = WEIGHT_POSITION;
    }
    const ImageSymbol *entry = image->entry ? symbol_at(rebuilder, image->entry) : NULL;
    if (entry)
        rebuild_add_row(rebuilder, file, ROW_DIRECTIVE, ".entry \"%.*s\"",
                        TEXT_FORMAT(symbol_name(entry)));
    assembly_set_metric(rebuilder->assembly, file, FILE_BYTES_METRIC, (int64_t)file_size);
    write_sections(rebuilder, file);
}

void whole_sections_write(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    for (uint32_t i = 0; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        if (section->kind == IMAGE_IDENTITY)
            continue;
        Definition *global =
            define_global(rebuilder, arena_format(rebuilder->arena, "(%s)", section->name.bytes));
        if (section->bytes)
            rebuild_add_digest(rebuilder, global,
                               (Text){(const char *)section->bytes, section->size});
        else
            rebuild_add_row(rebuilder, global, ROW_DIRECTIVE, ".zero %llu",
                            (unsigned long long)section->size);
    }
}
