/* machine.c: the table of machines, and what they share. */
#include "engine/formats/binary/machine.h"

static const Machine *const machines[] = {&x86_machine, &aarch64_machine, &riscv_machine};

const Machine *machine_of_elf(unsigned number) {
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (machines[i]->elf_number == number)
            return machines[i];
    return NULL;
}

const Machine *machine_of_format(Text format) {
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (word_in(format, machines[i]->formats))
            return machines[i];
    return NULL;
}

const Machine *machine_of_word(Text word) {
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (word_in(word, machines[i]->signatures))
            return machines[i];
    return NULL;
}

static void apply_type(ImageRelocation *relocation, const RelocationType *type) {
    relocation->form = type->form;
    relocation->width = type->width;
    relocation->target.modifier = text_of(type->modifier);
}

void relocation_set_type(const Image *image, ImageRelocation *relocation, uint32_t number) {
    const RelocationType *type = image->machine->relocations;
    while (type->name && type->number != number)
        type++;
    apply_type(relocation, type);
    if (!type->name)
        relocation->target.modifier = arena_format(image->arena, "TYPE%u", number);
}

void relocation_set_named_type(const Image *image, ImageRelocation *relocation, Text name) {
    const RelocationType *type = image->machine->relocations;
    while (type->name && !text_is(name, type->name))
        type++;
    apply_type(relocation, type);
    if (!type->name)
        relocation->target.modifier = name;
}

ImageReference *instruction_refer(const Image *image, ImageInstruction *instruction, Text operand,
                                  ImageTarget target) {
    const uint32_t start = (uint32_t)(operand.bytes - instruction->text.bytes);
    ImageReference **link = &instruction->references;
    while (*link && (*link)->start <= start)
        link = &(*link)->next;
    ImageReference *reference = ARENA_NEW(image->arena, ImageReference);
    *reference = (ImageReference){
        .target = target, .start = start, .end = start + (uint32_t)operand.length, .next = *link};
    *link = reference;
    return reference;
}

bool parse_address(Text text, uint64_t *address) {
    text_skip(&text, "0x");
    if (!text.length || text.length > 16)
        return false;
    *address = 0;
    for (size_t i = 0; i < text.length; i++) {
        const int digit = byte_hex_value(text.bytes[i]);
        if (digit < 0)
            return false;
        *address = *address << 4 | (unsigned)digit;
    }
    return true;
}

ImageReference *instruction_refer_by_last(const Image *image, ImageInstruction *instruction) {
    const Text text = instruction->text;
    size_t start = text.length;
    while (start && !byte_is_space(text.bytes[start - 1]) && text.bytes[start - 1] != ',')
        start--;
    const Text operand = text_from(text, start);
    const ImageSection *section = image_section_at(image, instruction->address);
    /* Without either mark, it may be a register such as a0. */
    const bool is_marked = instruction->annotation.length || text_starts_with(operand, "0x");
    uint64_t stated;
    if (!start || !section || !is_marked || !parse_address(operand, &stated))
        return NULL;
    const ImageTarget target = {.address = stated - section->stated_address + section->address};
    ImageReference *reference = instruction_refer(image, instruction, operand, target);
    reference->annotation = instruction->annotation;
    return reference;
}

static bool starts_symbol(const Image *image, uint64_t address) {
    const uint32_t index = FIRST_FROM(&image->symbols, address);
    return index < image->symbols.count && image->symbols.items[index].address == address;
}

bool image_may_hold(const Image *image, uint64_t address) {
    if (!image->is_fixed || !image->sections.count || address < image->sections.items[0].address)
        return false;
    const ImageSection *section = image_section_at(image, address);
    if (section && section->executable)
        return image_instruction_at(image, address) != NULL;
    if (!section)
        section = image_section_at(image, address - 1);
    return (section && section->kind == IMAGE_DATA) || starts_symbol(image, address);
}

bool instruction_may_name(const Image *image, const ImageInstruction *instruction,
                          uint64_t address) {
    if (!image_may_hold(image, address))
        return false;
    const ImageSection *section = image_section_at(image, address);
    if (!section || section->kind != IMAGE_CODE || starts_symbol(image, address))
        return true;
    /* Of the places within functions, code names only those in its own. */
    return FIRST_FROM(&image->symbols, address) ==
           FIRST_FROM(&image->symbols, instruction->address + 1);
}

void halves_spill(UpperHalves *halves, int64_t offset, ImageInstruction *upper) {
    for (size_t i = 0; i < SPILL_COUNT; i++)
        if (halves->spills[i].offset == offset)
            halves->spills[i].upper = NULL;
    for (size_t i = 0; i < SPILL_COUNT && upper; i++) {
        if (halves->spills[i].upper)
            continue;
        halves->spills[i].offset = offset;
        halves->spills[i].upper = upper;
        return;
    }
}

ImageInstruction *halves_reload(const UpperHalves *halves, int64_t offset) {
    for (size_t i = 0; i < SPILL_COUNT; i++)
        if (halves->spills[i].upper && halves->spills[i].offset == offset)
            return halves->spills[i].upper;
    return NULL;
}
