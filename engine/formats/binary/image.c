/* image.c: finding things in an image. */
#include "engine/formats/binary/image.h"

static uint64_t key_of(const void *item) {
    uint64_t key;
    memcpy(&key, item, sizeof key);
    return key;
}

static int compare_keys(const void *left, const void *right) {
    return field_order(key_of(left), key_of(right));
}

static int compare_relocations(const void *left_item, const void *right_item) {
    const ImageRelocation *left = left_item, *right = right_item;
    if (left->place != right->place)
        return field_order(left->place, right->place);
    return text_compare(left->target.modifier, right->target.modifier);
}

/* Of the symbols at one address, the one that best names it comes first. */
static int compare_symbols(const void *left_item, const void *right_item) {
    const ImageSymbol *left = left_item, *right = right_item;
    if (left->address != right->address)
        return field_order(left->address, right->address);
    if (left->size != right->size)
        return field_order(right->size, left->size);
    static const uint32_t preferred[] = {SYMBOL_FUNCTION, SYMBOL_GLOBAL, SYMBOL_WEAK};
    for (size_t i = 0; i < COUNT_OF(preferred); i++)
        if ((left->flags ^ right->flags) & preferred[i])
            return left->flags & preferred[i] ? -1 : 1;
    return text_compare(left->name, right->name);
}

static bool instructions_are_sorted(const Image *image) {
    for (uint32_t i = 1; i < image->instructions.count; i++)
        if (image->instructions.items[i - 1].address > image->instructions.items[i].address)
            return false;
    return true;
}

void image_sort_relocations(Image *image) { VECTOR_SORT(&image->relocations, compare_relocations); }

bool image_sort(Image *image, Error *error) {
    VECTOR_SORT(&image->sections, compare_keys);
    VECTOR_SORT(&image->symbols, compare_symbols);
    image_sort_relocations(image);
    if (!instructions_are_sorted(image))
        VECTOR_SORT(&image->instructions, compare_keys);
    for (uint32_t i = 1; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        if (section_end(section - 1) > section->address)
            return error_in_file(
                error, image->path,
                "the sections %.*s and %.*s overlap, so an address may mean either",
                TEXT_FORMAT(section[-1].name), TEXT_FORMAT(section->name));
    }
    return true;
}

uint64_t image_fresh_address(const Image *image) {
    const uint64_t gap = UINT64_C(1) << 32;
    if (!image->sections.count)
        return gap;
    const ImageSection *last = &image->sections.items[image->sections.count - 1];
    return (section_end(last) / gap + 2) * gap;
}

void image_add_setting(Image *image, const char *format, ...) {
    SCOPED(buffer_release) Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    interner_add_copy(image->arena, &image->settings, buffer_text(&text));
}

Text image_name(Arena *arena, Text name) {
    SCOPED(buffer_release) Buffer fit = {0};
    size_t start = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] != '"' && name.bytes[i] != '\\' && name.bytes[i] != '\t')
            continue;
        buffer_add_printable(&fit, text_slice(name, start, i));
        buffer_format(&fit, "\\%02X", name.bytes[i]);
        start = i + 1;
    }
    buffer_add_printable(&fit, text_from(name, start));
    return buffer_finish(&fit, arena);
}

uint32_t first_at_or_after(const void *items, uint32_t count, size_t size, uint64_t wanted) {
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (key_of((const char *)items + middle * size) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const ImageSection *image_section_at(const Image *image, uint64_t address) {
    const uint32_t next = FIRST_FROM(&image->sections, address + 1);
    if (!next || address >= section_end(&image->sections.items[next - 1]))
        return NULL;
    return &image->sections.items[next - 1];
}

ImageInstruction *image_instruction_at(const Image *image, uint64_t address) {
    const uint32_t index = FIRST_FROM(&image->instructions, address);
    if (index == image->instructions.count || image->instructions.items[index].address != address)
        return NULL;
    return &image->instructions.items[index];
}

ImageRelocation *image_relocation_at(const Image *image, uint64_t place) {
    const uint32_t index = FIRST_FROM(&image->relocations, place);
    if (index == image->relocations.count || image->relocations.items[index].place != place)
        return NULL;
    return &image->relocations.items[index];
}

uint64_t little_endian(const uint8_t *bytes, unsigned width) {
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

bool image_read(const Image *image, uint64_t address, unsigned width, uint64_t *value) {
    const ImageSection *section = image_section_at(image, address);
    if (!section || !section->bytes || section_end(section) - address < width)
        return false;
    *value = little_endian(section->bytes + (address - section->address), width);
    return true;
}
