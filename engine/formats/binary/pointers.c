/* pointers.c: finds the addresses in data that no relocation tells, and all cuts. The linker has
 * resolved jump tables and other tables of distances, and in a program for fixed addresses every
 * pointer. So these are recognized by where they lead. */
#include "engine/formats/binary/rebuild.h"

enum { ENTRY = 4 }; /* the bytes of a distance */

typedef VECTOR(ImageRelocation) PointerVector;

static int compare_addresses(const void *left, const void *right) {
    return field_order(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void add_cut(Rebuilder *rebuilder, const ImageTarget *target) {
    const ImageSection *section = image_section_at(rebuilder->image, target->address);
    if (!target->symbol.length && section && !section->executable)
        VECTOR_PUSH(rebuilder->arena, &rebuilder->cuts, target->address);
}

static void cut_at_code_and_symbols(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    for (uint32_t i = 0; i < image->instructions.count; i++)
        for (const ImageReference *reference = image->instructions.items[i].references; reference;
             reference = reference->next)
            add_cut(rebuilder, &reference->target);
    for (uint32_t i = 0; i < rebuilder->placed.count; i++) {
        const ImageSymbol *symbol = rebuilder->placed.items[i].symbol;
        VECTOR_PUSH(rebuilder->arena, &rebuilder->cuts, symbol->address);
        if (symbol->handlers)
            VECTOR_PUSH(rebuilder->arena, &rebuilder->cuts, symbol->handlers);
    }
}

static void cut_at_pointers(Rebuilder *rebuilder, bool takes_distances) {
    const Image *image = rebuilder->image;
    for (uint32_t i = 0; i < image->relocations.count; i++) {
        ImageRelocation *pointer = &image->relocations.items[i];
        const ImageSection *section = image_section_at(image, pointer->place);
        if (!section || !section_is_compared(section))
            continue;
        target_follow_linkage(rebuilder, &pointer->target);
        if (takes_distances || pointer->form != RELOCATION_RELATIVE)
            add_cut(rebuilder, &pointer->target);
    }
    VECTOR_SORT(&rebuilder->cuts, compare_addresses);
}

static void add_pointer(const Rebuilder *rebuilder, PointerVector *found, uint64_t place,
                        RelocationForm form, unsigned width, uint64_t target) {
    const ImageRelocation pointer = {
        .place = place, .form = form, .width = (uint8_t)width, .target.address = target};
    VECTOR_PUSH(rebuilder->arena, found, pointer);
}

static void adopt(Rebuilder *rebuilder, PointerVector *found) {
    for (uint32_t i = 0; i < found->count; i++)
        VECTOR_PUSH(rebuilder->arena, &rebuilder->image->relocations, found->items[i]);
    if (found->count)
        image_sort_relocations(rebuilder->image);
    found->count = 0;
}

/* origin plus the signed number at place; 0 if that is 0. */
static uint64_t entry_target(const Image *image, uint64_t place, uint64_t origin) {
    uint64_t entry;
    if (!image_read(image, place, ENTRY, &entry) || !entry)
        return 0;
    return origin + (uint64_t)(int32_t)entry;
}

/* A case that cannot be reached may lead to the function's very end. */
static bool find_case(const Rebuilder *rebuilder, const ImageSymbol *function,
                      ImageTarget *target) {
    for (const ImageSymbol *part = function; part; part = part->cold) {
        if (target->address == part->end) {
            *target = (ImageTarget){.symbol = TEXT("(end)")};
            return true;
        }
        if (target->address >= part->address && target->address < part->end)
            return image_instruction_at(rebuilder->image, target->address) != NULL;
    }
    return false;
}

/* The entries count from origin, which is the table or 0. */
static bool read_jump_table(const Rebuilder *rebuilder, const ImageSymbol *function,
                            ByteRange table, uint64_t origin, PointerVector *found) {
    const uint32_t earlier = found->count;
    for (uint64_t place = table.start; table.end - place >= ENTRY; place += ENTRY) {
        ImageTarget target = {.address = entry_target(rebuilder->image, place, origin)};
        if (!find_case(rebuilder, function, &target))
            break;
        add_pointer(rebuilder, found, place, origin ? RELOCATION_IN_TABLE : RELOCATION_ABSOLUTE,
                    ENTRY, 0);
        found->items[found->count - 1].target = target;
    }
    if (found->count - earlier == 1)
        found->count = earlier;
    return found->count > earlier;
}

/* clang turns a table of strings into one of distances. Most of them start after a zero; the others
 * are the ends of longer strings. */
static void read_string_table(const Rebuilder *rebuilder, const ImageSection *section,
                              ByteRange table, PointerVector *found) {
    const uint32_t earlier = found->count;
    uint32_t whole_strings = 0;
    for (uint64_t place = table.start; table.end - place >= ENTRY; place += ENTRY) {
        const uint64_t target = entry_target(rebuilder->image, place, table.start);
        const bool is_inside = target >= table.start && target <= place + ENTRY;
        if (target <= section->address || target >= section_end(section) || is_inside)
            break;
        const Text start = section_bytes(
            section, (ByteRange){target - 1, LESSER(target + 4, section_end(section))});
        if (start.bytes[1] && !text_prefix_length(text_from(start, 1)))
            break;
        whole_strings += !start.bytes[0] && start.bytes[1];
        add_pointer(rebuilder, found, place, RELOCATION_IN_TABLE, ENTRY, target);
    }
    if (whole_strings < 2 || 2 * whole_strings < found->count - earlier)
        found->count = earlier;
}

/* In an object, the assembler has made each entry relative to itself. */
static void rebase_table(const Image *image, ByteRange table) {
    for (uint64_t place = table.start; place < table.end; place += ENTRY) {
        ImageRelocation *entry = image_relocation_at(image, place);
        if (!entry || entry->form != RELOCATION_RELATIVE)
            return;
        entry->form = RELOCATION_IN_TABLE;
        entry->target.address -= place - table.start;
    }
}

static void read_table(const Rebuilder *rebuilder, const ImageSymbol *function, uint64_t address,
                       PointerVector *found) {
    const Image *image = rebuilder->image;
    const ImageSection *section = image_section_at(image, address);
    if (!section || section->kind != IMAGE_DATA || section->writable || !section->bytes)
        return;
    const ByteRange table = {address, next_cut(rebuilder, section, address)};
    if (image->is_relocatable) {
        rebase_table(image, table);
        return;
    }
    if (read_jump_table(rebuilder, function, table, address, found))
        return;
    if (image->is_fixed && read_jump_table(rebuilder, function, table, 0, found))
        return;
    const ImageSymbol *symbol = symbol_at(rebuilder, address);
    if (!symbol || text_ends_with(symbol->name, ".rel") ||
        text_starts_with(symbol->name, "reltable."))
        read_string_table(rebuilder, section, table, found);
}

static void find_tables(Rebuilder *rebuilder, PointerVector *found) {
    const Image *image = rebuilder->image;
    HandleMap seen = {0};
    for (uint32_t i = 0; i < image->instructions.count; i++) {
        const ImageInstruction *instruction = &image->instructions.items[i];
        const ImageReference *reference = instruction->references;
        if (!reference || reference->width || reference->target.symbol.length)
            continue;
        const uint64_t address = reference->target.address;
        const bool transfers = instruction->kind >= INSTRUCTION_CALLS;
        const ImageSymbol *user = transfers ? NULL : symbol_at(rebuilder, instruction->address);
        if (!user || handle_map_get(&seen, address) != TABLE_NONE)
            continue;
        handle_map_set(rebuilder->arena, &seen, address, 0);
        read_table(rebuilder, user->owner, address, found);
    }
}

static bool may_be_pointer(const Image *image, uint64_t place) {
    uint64_t word;
    return image_read(image, place, image->pointer_size, &word) && image_may_hold(image, word);
}

/* "UTC" and its padding is an address too, but has no pointer beside it. */
static bool is_rather_text(const Rebuilder *rebuilder, const ImageSection *section,
                           uint64_t place) {
    const Image *image = rebuilder->image;
    if (section->writable || symbol_at(rebuilder, place))
        return false;
    if (text_prefix_length(section_bytes(section, (ByteRange){place, place + 3})) < 3)
        return false;
    return !may_be_pointer(image, place - image->pointer_size) &&
           !may_be_pointer(image, place + image->pointer_size);
}

static uint64_t first_aligned(const ImageSection *section, unsigned width) {
    return section->address + (width - section->address % width) % width;
}

static void find_fixed_pointers(const Rebuilder *rebuilder, const ImageSection *section,
                                PointerVector *found) {
    const Image *image = rebuilder->image;
    const unsigned width = image->pointer_size;
    uint64_t word;
    for (uint64_t place = first_aligned(section, width);
         place < section_end(section) && image_read(image, place, width, &word); place += width)
        if (image_may_hold(image, word) && !image_relocation_at(image, place) &&
            !is_rather_text(rebuilder, section, place))
            add_pointer(rebuilder, found, place, RELOCATION_ABSOLUTE, width, word);
}

/* A table of handlers ends with the types that they catch: each its address, or the distance to a
 * pointer to it. */
static void find_caught_types(const Rebuilder *rebuilder, const ImageSection *section,
                              PointerVector *found) {
    const Image *image = rebuilder->image;
    for (uint64_t place = first_aligned(section, ENTRY); place < section_end(section);
         place += ENTRY) {
        const uint64_t pointer = entry_target(image, place, place);
        const uint64_t address = entry_target(image, place, 0);
        const ImageSymbol *type = image->is_fixed ? symbol_at(rebuilder, address) : NULL;
        const ImageRelocation *relocation = image_relocation_at(image, pointer);
        const ImageSymbol *pointee =
            relocation ? symbol_at(rebuilder, relocation->target.address) : NULL;
        if (relocation &&
            text_starts_with(pointee ? pointee->name : relocation->target.symbol, "_ZTI"))
            add_pointer(rebuilder, found, place, RELOCATION_RELATIVE, ENTRY, pointer);
        else if (type && type->address == address && text_starts_with(type->name, "_ZTI"))
            add_pointer(rebuilder, found, place, RELOCATION_ABSOLUTE, ENTRY, address);
    }
}

static void search_sections(Rebuilder *rebuilder, ImageSectionKind kind,
                            void (*search)(const Rebuilder *, const ImageSection *,
                                           PointerVector *)) {
    PointerVector found = {0};
    for (uint32_t i = 0; i < rebuilder->image->sections.count; i++) {
        const ImageSection *section = &rebuilder->image->sections.items[i];
        if (section->kind == kind && section->bytes)
            search(rebuilder, section, &found);
    }
    adopt(rebuilder, &found);
}

void pointers_find(Rebuilder *rebuilder) {
    cut_at_code_and_symbols(rebuilder);
    cut_at_pointers(rebuilder, false);
    PointerVector entries = {0};
    find_tables(rebuilder, &entries);
    adopt(rebuilder, &entries);
    if (rebuilder->image->is_fixed)
        search_sections(rebuilder, IMAGE_DATA, find_fixed_pointers);
    if (!rebuilder->image->is_relocatable)
        search_sections(rebuilder, IMAGE_HANDLERS, find_caught_types);
    cut_at_pointers(rebuilder, true);
}
