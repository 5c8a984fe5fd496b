/* x86.c: the addresses in x86-64 instructions, in AT&T's syntax or Intel's. */
#include <elf.h>

#include "engine/formats/asm/architectures.h"
#include "engine/formats/binary/machine.h"

static const RelocationType relocations[] = {
    RELOCATION(R_X86_64_NONE, RELOCATION_IDLE),
    RELOCATION(R_X86_64_64, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_X86_64_32, RELOCATION_ABSOLUTE, 4),
    RELOCATION(R_X86_64_32S, RELOCATION_ABSOLUTE, 4),
    RELOCATION(R_X86_64_PC32, RELOCATION_RELATIVE, 4),
    RELOCATION(R_X86_64_PC64, RELOCATION_RELATIVE, 8),
    RELOCATION(R_X86_64_PLT32, RELOCATION_RELATIVE, 4),
    RELOCATION(R_X86_64_GOTPCREL, RELOCATION_RELATIVE, 4, "GOT"),
    RELOCATION(R_X86_64_GOTPCRELX, RELOCATION_RELATIVE, 4, "GOT"),
    RELOCATION(R_X86_64_REX_GOTPCRELX, RELOCATION_RELATIVE, 4, "GOT"),
    RELOCATION(R_X86_64_TLSGD, RELOCATION_RELATIVE, 4, "TLSGD"),
    RELOCATION(R_X86_64_TLSLD, RELOCATION_RELATIVE, 4, "TLSLD"),
    RELOCATION(R_X86_64_GOTTPOFF, RELOCATION_RELATIVE, 4, "GOTTPOFF"),
    RELOCATION(R_X86_64_TPOFF32, RELOCATION_ABSOLUTE, 4, "TPOFF"),
    RELOCATION(R_X86_64_DTPOFF32, RELOCATION_ABSOLUTE, 4, "DTPOFF"),
    RELOCATION(R_X86_64_GLOB_DAT, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_X86_64_JUMP_SLOT, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_X86_64_COPY, RELOCATION_IDLE),
    RELOCATION(R_X86_64_DTPMOD64, RELOCATION_ABSOLUTE, 8, "TLSGD"),
    RELOCATION(R_X86_64_TPOFF64, RELOCATION_ABSOLUTE, 8, "GOTTPOFF"),
    {0},
};

static const Dialect *dialect(const Image *image) {
    for (uint32_t i = 0; i < image->instructions.count; i++)
        if (text_contains(image->instructions.items[i].text, "%"))
            return &x86_att_dialect;
    return &x86_intel_dialect;
}

static Text take_opcode(Text *rest) {
    Text opcode = take_field(rest);
    while (rest->length && word_in(opcode, x86_att_dialect.prefixes))
        opcode = take_field(rest);
    return opcode;
}

static InstructionKind kind_of(Text opcode, Text operands) {
    if (word_in(opcode, "jmp jmpq"))
        return INSTRUCTION_JUMPS;
    if (word_in(opcode, "j* loop* xbegin*"))
        return INSTRUCTION_BRANCHES;
    if (word_in(opcode, "call*"))
        return INSTRUCTION_CALLS;
    if (word_in(opcode, "ret* ud2 hlt"))
        return INSTRUCTION_ENDS;
    if (text_is(opcode, "int3"))
        return INSTRUCTION_TRAPS;
    if (word_in(opcode, "nop*") || word_in(operands, "%ax,%ax ax,ax"))
        return INSTRUCTION_PADS;
    return INSTRUCTION_GOES_ON;
}

/* The most bytes that an instruction reads of its operand in memory. */
static uint8_t width_of(Text opcode, Text operands) {
    if (word_in(opcode, "lea*"))
        return 0;
    const bool is_packed = word_in(opcode, "p* vp*");
    if (!is_packed && text_ends_with(opcode, "ss"))
        return 4;
    if ((!is_packed && text_ends_with(opcode, "sd")) || word_in(opcode, "movq vmovq movd vmovd"))
        return 8;
    if (text_contains(operands, "zmm"))
        return 64;
    if (text_contains(operands, "ymm"))
        return 32;
    return text_contains(operands, "xmm") || word_in(opcode, "f*") ? 16 : 8;
}

static bool is_in_number(char byte) { return byte_hex_value(byte) >= 0 || byte == 'x'; }

/* The number that ends where text does, with its sign; it may be empty. */
static Text final_number(Text text) {
    size_t start = text.length;
    while (start && is_in_number(text.bytes[start - 1]))
        start--;
    if (start && text.bytes[start - 1] == '-')
        start--;
    return (Text){text.bytes + start, text.length - start};
}

/* The N of "N(%rip)", or the "+N" of "[rip+N]"; its bytes are NULL if there is neither. */
static Text displacement_from_rip(Text operands) {
    const size_t at = text_find(operands, "rip");
    if (at == TEXT_NOT_FOUND || at < 2)
        return (Text){0};
    if (operands.bytes[at - 1] == '%')
        return final_number((Text){operands.bytes, at - 2});
    const Text rest = {operands.bytes + at + strlen("rip"), operands.length - at - strlen("rip")};
    return (Text){rest.bytes, field_before(rest, "]").length};
}

static void refer_by_rip(const Image *image, ImageInstruction *instruction, Text displacement,
                         uint8_t width) {
    const ImageSection *section = image_section_at(image, instruction->address);
    int64_t distance = 0;
    parse_integer(displacement, &distance);
    uint64_t address = instruction->address + instruction->length + (uint64_t)distance;
    if (instruction->noted && section)
        address = instruction->noted - section->stated_address + section->address;
    ImageReference *reference =
        instruction_refer(image, instruction, displacement, (ImageTarget){.address = address});
    reference->width = width;
    reference->annotation = instruction->annotation;
    if (displacement.bytes[-1] == 'p')
        reference->prefix = "+";
}

/* Takes the next number off rest, passing over those in the names of registers. */
static bool take_number(Text *rest, Text *number) {
    for (size_t start = 0; start < rest->length; start++) {
        const bool follows_word = start && (byte_is_letter(rest->bytes[start - 1]) ||
                                            byte_is_digit(rest->bytes[start - 1]));
        if (follows_word || !byte_is_digit(rest->bytes[start]))
            continue;
        size_t end = start;
        while (end < rest->length && is_in_number(rest->bytes[end]))
            end++;
        *number = text_slice(*rest, start, end);
        *rest = (Text){rest->bytes + end, rest->length - end};
        return true;
    }
    return false;
}

static void refer_by_numbers(const Image *image, ImageInstruction *instruction, Text opcode,
                             Text operands) {
    const uint8_t width = width_of(opcode, operands);
    for (Text number; take_number(&operands, &number);) {
        const bool is_immediate = number.bytes[-1] == '$';
        const bool is_indexed = text_starts_with(operands, "(");
        if (is_immediate && !word_in(opcode, "mov* push* cmp* add* sub*"))
            continue;
        int64_t address;
        if (text_starts_with(operands, "(%rip") || !parse_integer(number, &address))
            continue;
        if (number.bytes[-1] == '-' || !instruction_may_name(image, instruction, (uint64_t)address))
            continue;
        const ImageTarget target = {.address = (uint64_t)address};
        instruction_refer(image, instruction, number, target)->width =
            is_immediate || is_indexed ? 0 : width;
    }
}

static void decode(const Image *image, ImageInstruction *instruction) {
    Text operands = instruction->text;
    const Text opcode = take_opcode(&operands);
    instruction->kind = kind_of(opcode, operands);
    const bool transfers = instruction->kind >= INSTRUCTION_CALLS;
    if (transfers && !text_contains(operands, ":") && instruction_refer_by_last(image, instruction))
        return;
    if (instruction->kind == INSTRUCTION_JUMPS)
        instruction->kind = INSTRUCTION_JUMPS_INDIRECTLY;
    const Text displacement = displacement_from_rip(operands);
    if (displacement.bytes)
        refer_by_rip(image, instruction, displacement, width_of(opcode, operands));
    if (image->is_fixed)
        refer_by_numbers(image, instruction, opcode, operands);
}

/* The zero that stands where the linker will write. An immediate is encoded last. */
static bool find_placeholder(const ImageInstruction *instruction, const ImageRelocation *relocation,
                             Text *zero) {
    const bool is_last =
        relocation->place + relocation->width == instruction->address + instruction->length;
    const bool wants_immediate = is_last && text_contains(instruction->text, "$");
    if (!text_contains(instruction->text, "%") && !text_contains(instruction->text, "$"))
        return false;
    for (Text rest = instruction->text; take_number(&rest, zero);)
        if (word_in(*zero, "0x0 0") && (zero->bytes[-1] == '$') == wants_immediate)
            return true;
    return false;
}

static bool relocate(const Image *image, ImageInstruction *instruction,
                     const ImageRelocation *relocation) {
    ImageReference *shown = instruction->references;
    Text zero;
    if (relocation->form == RELOCATION_ABSOLUTE) {
        if (!find_placeholder(instruction, relocation, &zero))
            return false;
        instruction_refer(image, instruction, zero, relocation->target);
        return true;
    }
    if (!shown || instruction->text.bytes[shown->start - 1] == '$')
        return false;
    /* The distance is 0 for now, so the instruction shows the address that it counts from. */
    const uint64_t origin = shown->target.address;
    shown->target = relocation->target;
    shown->target.address += origin - relocation->place;
    shown->annotation = (Text){0};
    return true;
}

const Machine x86_machine = {
    .name = "x86",
    .elf_number = EM_X86_64,
    .triple = "x86_64-linux-gnu",
    .formats = "elf64-x86-64* elf32-x86-64 ELF64-x86-64",
    .signatures = "%rax %rbx %rdi %rbp %rsp %eax rax rbx rdi rbp rsp eax",
    .comment = "#",
    .relocations = relocations,
    .relative_type = R_X86_64_RELATIVE,
    .indirect_type = R_X86_64_IRELATIVE,
    .dialect = dialect,
    .decode = decode,
    .relocate = relocate,
};
