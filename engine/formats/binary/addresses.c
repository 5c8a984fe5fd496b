/* addresses.c: gives each address in code and in data a name that does not depend on the layout. */
#include "engine/formats/binary/rebuild.h"

/* Code may name an address this far outside what it means, as in table[i - 1]. */
enum { LARGEST_BIAS = 4096 };

/* Where an address is used. */
typedef struct {
    const ImageSymbol *function; /* NULL in data */
    unsigned width;
    bool branches;
    bool takes_labels; /* it is data that may be a table of one function's labels */
    Text annotation;
} AddressUse;

Text label_name(Arena *arena, uint64_t address) {
    return arena_format(arena, ".L%llx", (unsigned long long)address);
}

void add_symbol_name(Buffer *out, Text name) {
    bool is_plain = name.length && !byte_is_digit(name.bytes[0]) && name.bytes[0] != '$';
    for (size_t i = 0; i < name.length && is_plain; i++)
        is_plain = byte_is_letter(name.bytes[i]) || byte_is_digit(name.bytes[i]) ||
                   strchr("_.$", name.bytes[i]);
    if (is_plain)
        buffer_add_text(out, name);
    else
        buffer_format(out, "\"%.*s\"", TEXT_FORMAT(name));
}

static void add_offset(Buffer *out, uint64_t offset) {
    if (offset)
        buffer_format(out, "%+lld", (long long)offset);
}

static void add_name_and_offset(Buffer *out, Text name, uint64_t offset) {
    add_symbol_name(out, name);
    add_offset(out, offset);
}

/* False if the place is not to be a label. */
static bool add_label(const Rebuilder *rebuilder, uint64_t address, const AddressUse *use,
                      Buffer *out) {
    const ImageSymbol *part = symbol_at(rebuilder, address);
    if (!part || !part->is_code || (part->owner != use->function && !use->takes_labels))
        return false;
    ImageInstruction *instruction = image_instruction_at(rebuilder->image, address);
    if (!instruction || (address == part->owner->address && !use->branches))
        return false;
    instruction->is_label = true;
    buffer_add_text(out, label_name(rebuilder->arena, address));
    return true;
}

/* ---- With the file at hand */

static void add_address(Rebuilder *rebuilder, uint64_t address, const AddressUse *use, Buffer *out);

static void add_in_symbol(Rebuilder *rebuilder, const ImageSymbol *symbol, uint64_t address,
                          const AddressUse *use, Buffer *out) {
    Text name = symbol_name(symbol);
    if (symbol->is_private)
        name = piece_at(rebuilder, symbol->address, 0, use->function)->symbol->name.raw;
    add_name_and_offset(out, name, address - symbol->address);
}

/* An address between two sections goes by the nearer. False if neither is near. */
static bool add_outside(Rebuilder *rebuilder, uint64_t address, const AddressUse *use,
                        Buffer *out) {
    const Image *image = rebuilder->image;
    const uint64_t reach = image->is_relocatable ? INT32_MAX : LARGEST_BIAS;
    const uint32_t next = FIRST_FROM(&image->sections, address);
    const uint64_t last_byte = next ? section_end(&image->sections.items[next - 1]) - 1 : 0;
    uint64_t nearest = last_byte;
    uint64_t distance = next ? address - last_byte : UINT64_MAX;
    if (next < image->sections.count && image->sections.items[next].address - address < distance) {
        nearest = image->sections.items[next].address;
        distance = nearest - address;
    }
    if (distance > reach)
        return false;
    const ImageSymbol *symbol = symbol_at(rebuilder, nearest);
    if (symbol) {
        add_in_symbol(rebuilder, symbol, address, use, out);
    } else {
        add_address(rebuilder, nearest, use, out);
        add_offset(out, address - nearest);
    }
    return true;
}

/* Among constants, one that the linker has defined only happens to be where the first one is. */
static const ImageSymbol *marker_at(const Rebuilder *rebuilder, const ImageSection *section,
                                    uint64_t address) {
    const uint32_t index = handle_map_get(&rebuilder->markers, address);
    if (index == TABLE_NONE)
        return NULL;
    const ImageSymbol *marker = &rebuilder->image->symbols.items[index];
    const bool is_among_constants = section && section_holds_constants(section);
    return is_among_constants && !(marker->flags & SYMBOL_OBJECT) ? NULL : marker;
}

/* In code and among variables, what follows a symbol is padding, so that symbol's end is meant. */
static const ImageSymbol *symbol_ending_at(const Rebuilder *rebuilder, const ImageSection *section,
                                           uint64_t address) {
    if (!section->executable &&
        (!section->writable || image_relocation_at(rebuilder->image, address)))
        return NULL;
    uint64_t byte = 0;
    image_read(rebuilder->image, address, 1, &byte);
    return section->executable || !byte ? symbol_at(rebuilder, address - 1) : NULL;
}

static void add_address(Rebuilder *rebuilder, uint64_t address, const AddressUse *use,
                        Buffer *out) {
    if (add_label(rebuilder, address, use, out))
        return;
    const ImageSection *section = image_section_at(rebuilder->image, address);
    const ImageSymbol *symbol = symbol_at(rebuilder, address);
    if (!symbol && section && !use->width)
        symbol = symbol_ending_at(rebuilder, section, address);
    const ImageSymbol *marker = symbol ? NULL : marker_at(rebuilder, section, address);
    if (symbol) {
        add_in_symbol(rebuilder, symbol, address, use, out);
    } else if (marker) {
        add_symbol_name(out, marker->name);
    } else if (section && section_is_compared(section)) {
        buffer_add_text(out,
                        piece_at(rebuilder, address, use->width, use->function)->symbol->name.raw);
    } else if (section) {
        add_name_and_offset(out, section->name, address - section->address);
    } else if (!address || !add_outside(rebuilder, address, use, out)) {
        buffer_format(out, "%#llx", (unsigned long long)address);
    }
}

/* ---- With only objdump's text */

static void add_unseen(Rebuilder *rebuilder, uint64_t key, const AddressUse *use, Buffer *out) {
    buffer_add_text(out, piece_unseen(rebuilder, key, use->function)->symbol->name.raw);
}

/* objdump names an address after the last symbol before it, however far off that is. */
static bool is_unrelated(const Rebuilder *rebuilder, Text name, uint64_t offset, uint64_t address) {
    if (offset == address || symbol_at(rebuilder, address - offset))
        return true;
    return word_in(name, "_IO_stdin_used _DYNAMIC _GLOBAL_OFFSET_TABLE_ __FRAME_END__ "
                         "__GNU_EH_FRAME_HDR __abi_tag __dso_handle *ABS*");
}

static void add_annotated(Rebuilder *rebuilder, uint64_t address, const AddressUse *use,
                          Buffer *out) {
    Text name = use->annotation;
    /* objdump may prefer that marker to the start-up code's flag, which lies at the same address.
     */
    if (text_is(name, "__TMC_END__") && text_is(use->function->name, "__do_global_dtors_aux"))
        name = TEXT("completed.0");
    const uint64_t offset = objdump_take_offset(&name);
    const Text suffix = text_from(name, text_find(name, "@"));
    name = image_name(rebuilder->arena, field_before(name, "@"));
    const ImageSymbol *symbol = symbol_at(rebuilder, address);
    /* In an object, a call of another file's function shows that name beside an address of 0. */
    const bool is_foreign =
        name.length && !offset && !word_in(name, ".L*") &&
        !(symbol && symbol->address == address && text_equal(symbol->name, name));
    if (symbol && !(is_foreign && rebuilder->image->is_relocatable)) {
        if (!add_label(rebuilder, address, use, out))
            add_name_and_offset(out, symbol_name(symbol), address - symbol->address);
    } else if ((int64_t)offset < 0) {
        add_symbol_name(out, name);
        buffer_add_string(out, "@GOT");
    } else if (!name.length || assembly_name_is_private(name) ||
               (offset && is_unrelated(rebuilder, name, offset, address))) {
        add_unseen(rebuilder, address, use, out);
    } else {
        add_name_and_offset(out, name, offset);
        if (suffix.length)
            buffer_add_text(out, text_is(suffix, "@plt") ? TEXT("@PLT")
                                                         : image_name(rebuilder->arena, suffix));
    }
}

/* ---- Either */

/* gcc's start-up code names the ends of an empty section, where the next variable starts too. */
static bool names_empty_section(const ImageTarget *target, const AddressUse *use) {
    return use->function && text_ends_with(use->function->name, "register_tm_clones") &&
           !use->branches && !use->width && !target->modifier.length;
}

static Text spell(Rebuilder *rebuilder, const ImageTarget *target, const AddressUse *use) {
    const Image *image = rebuilder->image;
    SCOPED(buffer_release) Buffer out = {0};
    if (image->is_listing && word_in(target->symbol, ".L* .rodata* .srodata*"))
        add_unseen(
            rebuilder,
            hash_of(target->symbol, target->address ^ (uint64_t)use->function->source_file << 32),
            use, &out);
    else if (target->symbol.length)
        add_name_and_offset(&out, target->symbol, target->address);
    else if (names_empty_section(target, use))
        add_symbol_name(&out, TEXT("__TMC_END__"));
    else if (image->is_listing)
        add_annotated(rebuilder, target->address, use, &out);
    else
        add_address(rebuilder, target->address, use, &out);
    if (target->modifier.length)
        buffer_format(&out, "@%.*s", TEXT_FORMAT(target->modifier));
    return buffer_finish(&out, rebuilder->arena);
}

static void name_in_code(Rebuilder *rebuilder, const ImageSymbol *part) {
    const InstructionRange range = symbol_instructions(rebuilder->image, part);
    for (const ImageInstruction *instruction = range.first; instruction < range.end;
         instruction++) {
        for (ImageReference *reference = instruction->references;
             reference && !instruction->is_absorbed; reference = reference->next) {
            const AddressUse use = {.function = part->owner,
                                    .width = reference->width,
                                    .branches = instruction->kind == INSTRUCTION_BRANCHES ||
                                                instruction->kind == INSTRUCTION_JUMPS,
                                    .annotation = reference->annotation};
            reference->spelling = spell(rebuilder, &reference->target, &use);
        }
    }
    if (part->handlers)
        assembly_attach(rebuilder->assembly, part->owner->definition,
                        piece_at(rebuilder, part->handlers, 0, NULL));
}

static void name_in_data(Rebuilder *rebuilder, ImageRelocation *pointer) {
    const ImageSection *section = image_section_at(rebuilder->image, pointer->place);
    const ImageSymbol *symbol = symbol_at(rebuilder, pointer->place);
    if (!section || !(section_is_compared(section) || (symbol && !symbol->is_code)))
        return;
    const AddressUse use = {.takes_labels =
                                word_in(section->name, ".rodata* .data* .gcc_except_table*")};
    pointer->spelling = spell(rebuilder, &pointer->target, &use);
}

void addresses_name(Rebuilder *rebuilder) {
    for (uint32_t i = 0; i < rebuilder->placed.count; i++) {
        const ImageSymbol *function = rebuilder->placed.items[i].symbol;
        if (!symbol_is_function(function))
            continue;
        rebuilder->first_uses = 0;
        for (const ImageSymbol *part = function; part; part = part->cold)
            name_in_code(rebuilder, part);
    }
    for (uint32_t i = 0; i < rebuilder->image->relocations.count; i++)
        name_in_data(rebuilder, &rebuilder->image->relocations.items[i]);
}
