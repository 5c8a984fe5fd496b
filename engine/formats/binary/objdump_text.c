/* objdump_text.c: reads what GNU's or LLVM's `objdump -d` prints, with any of -r, -w, -C, -l and
 * -S.
 *
 *     sum.o:     file format elf64-x86-64
 *     Disassembly of section .text:
 *     0000000000000000 <sum>:
 *        4:   e8 00 00 00 00          call   9 <sum+0x9>
 *                     5: R_X86_64_PLT32       total-0x4 */
#include "engine/formats/binary/machine.h"

enum { SNIFFED_BYTES = 1 << 14, LONGEST_INSTRUCTION = 15 };

#define SECTION_HEADING "Disassembly of section "
#define FORMAT_HEADING "file format "

typedef struct {
    Image *image;
    uint32_t raw_line;
    uint32_t section;           /* being read, or TABLE_NONE */
    uint32_t first_instruction; /* of that section */
    /* An object's relocations name its sections and labels, which may come later. */
    uint32_t first_relocation, member;
    Interner local_names;
    VECTOR(uint64_t) local_addresses;
} Parser;

/* "0000000000001130 <main>:" */
static bool split_symbol_heading(Text line, uint64_t *address, Text *name) {
    const size_t bracket = text_find(line, " <");
    if (bracket == TEXT_NOT_FOUND || bracket < 8 || !text_ends_with(line, ">:"))
        return false;
    *name = text_slice(line, bracket + 2, line.length - 2);
    return parse_address(text_slice(line, 0, bracket), address);
}

bool objdump_is_text(Text text) {
    text = text_slice(text, 0, SNIFFED_BYTES);
    uint64_t address;
    for (Text line, name; text_split(&text, '\n', &line);) {
        if (split_symbol_heading(line, &address, &name) || text_starts_with(line, SECTION_HEADING))
            return true;
        if (text_contains(line, ":     " FORMAT_HEADING) ||
            text_contains(line, ":\t" FORMAT_HEADING))
            return true;
    }
    return false;
}

static ImageSection *open_section(const Parser *parser) {
    return parser->section == TABLE_NONE ? NULL : &parser->image->sections.items[parser->section];
}

static void name_locally(Parser *parser, Text name, uint64_t address) {
    Arena *arena = parser->image->arena;
    if (interner_add(arena, &parser->local_names, name) == parser->local_addresses.count)
        VECTOR_PUSH(arena, &parser->local_addresses, address);
}

static void close_section(Parser *parser) {
    Image *image = parser->image;
    ImageSection *section = open_section(parser);
    if (!section || image->instructions.count == parser->first_instruction)
        return;
    ImageInstruction *last = &image->instructions.items[image->instructions.count - 1];
    if (image->is_listing)
        section->size = last->address - section->address + 1;
    else
        last->length = (uint8_t)LESSER(section_end(section) - last->address, LONGEST_INSTRUCTION);
}

static void close_member(Parser *parser) {
    Image *image = parser->image;
    for (uint32_t i = parser->first_relocation; image->is_listing && i < image->relocations.count;
         i++) {
        ImageTarget *target = &image->relocations.items[i].target;
        const uint32_t local = interner_find(&parser->local_names, target->symbol);
        if (local == TABLE_NONE)
            continue;
        target->symbol = (Text){0};
        target->address += parser->local_addresses.items[local];
    }
    parser->first_relocation = image->relocations.count;
    parser->local_names = (Interner){0};
    parser->local_addresses.count = 0;
    parser->member++;
}

/* objdump takes the sections in the file's order, and several may have one name. */
static uint32_t find_section(const Parser *parser, Text name) {
    const Image *image = parser->image;
    for (uint32_t step = 1; step <= image->sections.count; step++) {
        const uint32_t index = (parser->section + step) % image->sections.count;
        if (image->sections.items[index].executable &&
            text_equal(image->sections.items[index].name, name))
            return index;
    }
    return TABLE_NONE;
}

static void take_section(Parser *parser, Text name) {
    Image *image = parser->image;
    close_section(parser);
    parser->first_instruction = image->instructions.count;
    name = image_name(image->arena, name);
    if (!image->is_listing) {
        parser->section = find_section(parser, name);
        return;
    }
    const ImageSection section = {.name = name,
                                  .kind =
                                      word_in(name, ".plt .plt.* .iplt") ? IMAGE_STUBS : IMAGE_CODE,
                                  .executable = true};
    parser->section = image->sections.count;
    VECTOR_PUSH(image->arena, &image->sections, section);
}

/* In a listing, a section's first address tells where it lies, and whether the file is linked. */
static uint64_t image_address(Parser *parser, uint64_t stated) {
    Image *image = parser->image;
    ImageSection *section = open_section(parser);
    if (image->is_listing && !section->size) {
        image->is_relocatable |= stated == 0 && parser->section == 0;
        image->sections.count--;
        section->address = image->is_relocatable ? image_fresh_address(image) : stated;
        image->sections.count++;
        section->stated_address = stated;
        section->size = 1;
        name_locally(parser, section->name, section->address);
    }
    return stated - section->stated_address + section->address;
}

static void take_symbol(Parser *parser, uint64_t stated, Text name) {
    Image *image = parser->image;
    if (!open_section(parser))
        take_section(parser, TEXT(".text"));
    const ImageSymbol symbol = {.address = image_address(parser, stated),
                                .name = image_name(image->arena, field_before(name, "@@")),
                                .flags = SYMBOL_FUNCTION,
                                .source_file = parser->member};
    if (word_in(name, ".L* $x* $d*"))
        name_locally(parser, name, symbol.address);
    else
        VECTOR_PUSH(image->arena, &image->symbols, symbol);
}

uint64_t objdump_take_offset(Text *name) {
    const size_t letter = text_find_last(*name, 'x');
    if (letter == TEXT_NOT_FOUND || letter < 3)
        return 0;
    const Text ending = text_from(*name, letter - 2);
    uint64_t offset;
    if (!word_in(ending, "+0x* -0x*") || !parse_address(text_from(ending, 1), &offset))
        return 0;
    name->length -= ending.length;
    return ending.bytes[0] == '-' ? -offset : offset;
}

/* "5: R_X86_64_PLT32 total-0x4" */
static void take_relocation(Parser *parser, Text text) {
    Image *image = parser->image;
    uint64_t stated;
    if (!parse_address(field_before(take_field(&text), ":"), &stated))
        return;
    ImageRelocation relocation = {.place = image_address(parser, stated)};
    relocation_set_named_type(image, &relocation, take_field(&text));
    relocation.target.address = objdump_take_offset(&text);
    relocation.target.symbol = image_name(image->arena, text_trim(text));
    if (relocation.form != RELOCATION_IDLE)
        VECTOR_PUSH(image->arena, &image->relocations, relocation);
}

/* Takes any relocations off the end of text, where -w prints them. */
static Text take_relocations(Parser *parser, Text text) {
    const size_t mark = text_find(text, ": R_");
    if (mark == TEXT_NOT_FOUND)
        return text;
    size_t start = mark;
    while (start && byte_hex_value(text.bytes[start - 1]) >= 0)
        start--;
    take_relocation(parser, text_trim(text_from(text, start)));
    return text_slice(text, 0, start);
}

static bool is_raw_bytes(Text field) {
    for (size_t i = 0; i < field.length; i++)
        if (field.bytes[i] != ' ' && byte_hex_value(field.bytes[i]) < 0)
            return false;
    return text_ends_with(field, " ");
}

/* GNU puts a tab before the raw bytes, and LLVM only after them. */
static Text without_raw_bytes(Text text) {
    if (!text_skip(&text, "\t"))
        return text_from(text, text_find(text, "\t"));
    const Text field = field_before(text, "\t");
    return is_raw_bytes(field) ? text_from(text, field.length) : text;
}

/* "lea 0x2ee5(%rip),%rax  # 4010 <count>", or "call 1130 <main>". */
static void split_instruction(const Image *image, Text text, ImageInstruction *instruction) {
    const size_t bracket = text_find(text, " <");
    if (bracket != TEXT_NOT_FOUND && text_find_last(text, '>') != TEXT_NOT_FOUND) {
        instruction->annotation = text_slice(text, bracket + 2, text_find_last(text, '>'));
        text.length = bracket;
    }
    const size_t comment = text_find(text, image->machine->comment);
    if (comment != TEXT_NOT_FOUND)
        parse_address(text_trim(text_from(text, comment + 1)), &instruction->noted);
    instruction->text = text_trim(text_slice(text, 0, comment));
}

static void take_instruction(Parser *parser, uint64_t stated, Text text) {
    Image *image = parser->image;
    ImageInstruction instruction = {.address = image_address(parser, stated),
                                    .raw_line = image->is_listing ? parser->raw_line : 0};
    split_instruction(image, text, &instruction);
    const ImageSection *section = open_section(parser);
    const bool is_outside = instruction.address - section->address >= section->size;
    if (!instruction.text.length || stated < section->stated_address ||
        (is_outside && !image->is_listing))
        return;
    if (image->instructions.count > parser->first_instruction) {
        ImageInstruction *previous = &image->instructions.items[image->instructions.count - 1];
        if (previous->address >= instruction.address)
            return;
        previous->length =
            (uint8_t)LESSER(instruction.address - previous->address, LONGEST_INSTRUCTION);
    }
    VECTOR_PUSH(image->arena, &image->instructions, instruction);
}

/* False if the line does not start with an address and a colon. */
static bool take_addressed_line(Parser *parser, Text line) {
    const Text number = field_before(line, ":");
    uint64_t stated;
    if (number.length == line.length || !parse_address(text_trim(number), &stated))
        return false;
    if (!open_section(parser))
        return true;
    Text text = text_from(line, number.length + 1);
    if (text_starts_with(text_trim(text), "R_")) {
        take_relocation(parser, text_trim(line));
        return true;
    }
    if (parser->image->is_listing)
        text = take_relocations(parser, text);
    take_instruction(parser, stated, text_trim(without_raw_bytes(text)));
    return true;
}

static void take_line(Parser *parser, Text line) {
    Image *image = parser->image;
    uint64_t address;
    Text name;
    if (text_skip(&line, SECTION_HEADING)) {
        take_section(parser, text_slice(line, 0, text_find_last(line, ':')));
    } else if (take_addressed_line(parser, line) || !image->is_listing) {
        return;
    } else if (split_symbol_heading(line, &address, &name)) {
        take_symbol(parser, address, name);
    } else if (text_contains(line, FORMAT_HEADING "elf") && text_contains(line, ":")) {
        close_member(parser);
    }
}

/* People cut off the first lines, which hold the file's name, so the instructions may have to tell.
 */
static bool find_machine(Image *image, Text text, Error *error) {
    const Text start = text_slice(text, 0, SNIFFED_BYTES);
    const size_t heading = text_find(start, FORMAT_HEADING);
    if (heading != TEXT_NOT_FOUND) {
        const Text format = field_before(text_from(start, heading + strlen(FORMAT_HEADING)), "\n");
        image->machine = machine_of_format(text_trim(format));
        if (!image->machine)
            return error_in_file(error, image->path,
                                 "irlens does not understand objdump's text for %s, only that for "
                                 "ELF files of x86-64, AArch64 and RISC-V",
                                 text_brief(image->arena, format).bytes);
        return true;
    }
    for (Text rest = start, line; !image->machine && text_split(&rest, '\n', &line);) {
        line = without_raw_bytes(text_from(line, field_before(line, ":").length + 1));
        while (!image->machine && (line = text_trim(line)).length)
            image->machine = machine_of_word(take_field(&line));
    }
    return image->machine ||
           error_in_file(error, image->path, "objdump's text lacks its line \"file format\"");
}

bool objdump_read(Image *image, Text text, Error *error) {
    if (image->is_listing && !find_machine(image, text, error))
        return false;
    Parser parser = {.image = image, .section = TABLE_NONE};
    for (Text line; text_split(&text, '\n', &line);) {
        parser.raw_line++;
        take_line(&parser, line);
    }
    close_section(&parser);
    close_member(&parser);
    if (image->is_listing && image->sections.count && !image->instructions.count)
        return error_in_file(error, image->path,
                             "no instruction with an address was found in objdump's text; save it "
                             "without --no-addresses or --prefix-addresses");
    /* A heading may have nothing under it. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < image->sections.count; i++)
        if (image->sections.items[i].size)
            image->sections.items[kept++] = image->sections.items[i];
    image->sections.count = kept;
    return image_sort(image, error);
}
