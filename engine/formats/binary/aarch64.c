/* aarch64.c: the addresses in AArch64 instructions. adrp gives an address's page, and a later add,
 * load or store the rest:
 *
 *     adrp x0, 20000            adrp x0, count
 *     ldr  w1, [x0, #56]        ldr  w1, [x0, :lo12:count] */
#include <elf.h>

#include "engine/formats/asm/architectures.h"
#include "engine/formats/binary/machine.h"

enum { PAGE_SIZE = 4096, FIRST_CALLEE_SAVED = 19, LINK_REGISTER = 30, NO_REGISTER = 31 };

static const RelocationType relocations[] = {
    RELOCATION(R_AARCH64_NONE, RELOCATION_IDLE),
    RELOCATION(R_AARCH64_ABS64, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_AARCH64_ABS32, RELOCATION_ABSOLUTE, 4),
    RELOCATION(R_AARCH64_PREL32, RELOCATION_RELATIVE, 4),
    RELOCATION(R_AARCH64_PREL64, RELOCATION_RELATIVE, 8),
    RELOCATION(R_AARCH64_CALL26, RELOCATION_UPPER),
    RELOCATION(R_AARCH64_JUMP26, RELOCATION_UPPER),
    RELOCATION(R_AARCH64_CONDBR19, RELOCATION_UPPER),
    RELOCATION(R_AARCH64_ADR_PREL_LO21, RELOCATION_UPPER),
    RELOCATION(R_AARCH64_ADR_PREL_PG_HI21, RELOCATION_UPPER),
    RELOCATION(R_AARCH64_ADR_GOT_PAGE, RELOCATION_UPPER, 0, "GOT"),
    RELOCATION(R_AARCH64_LD64_GOT_LO12_NC, RELOCATION_LOWER, 0, "GOT"),
    RELOCATION(R_AARCH64_LD64_GOTPAGE_LO15, RELOCATION_LOWER, 0, "GOT"),
    RELOCATION(R_AARCH64_ADD_ABS_LO12_NC, RELOCATION_LOWER),
    RELOCATION(R_AARCH64_LDST8_ABS_LO12_NC, RELOCATION_LOWER),
    RELOCATION(R_AARCH64_LDST16_ABS_LO12_NC, RELOCATION_LOWER),
    RELOCATION(R_AARCH64_LDST32_ABS_LO12_NC, RELOCATION_LOWER),
    RELOCATION(R_AARCH64_LDST64_ABS_LO12_NC, RELOCATION_LOWER),
    RELOCATION(R_AARCH64_LDST128_ABS_LO12_NC, RELOCATION_LOWER),
    RELOCATION(R_AARCH64_GLOB_DAT, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_AARCH64_JUMP_SLOT, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_AARCH64_COPY, RELOCATION_IDLE),
    RELOCATION(R_AARCH64_TLSDESC, RELOCATION_ABSOLUTE, 8, "TLSDESC"),
    {0},
};

static const Dialect *dialect(const Image *image) {
    (void)image;
    return &arm_dialect;
}

static InstructionKind kind_of(Text opcode) {
    if (text_is(opcode, "b"))
        return INSTRUCTION_JUMPS;
    if (word_in(opcode, "b.* bc.* cbz cbnz tbz tbnz"))
        return INSTRUCTION_BRANCHES;
    if (word_in(opcode, "bl blr*"))
        return INSTRUCTION_CALLS;
    if (word_in(opcode, "br braa* brab*"))
        return INSTRUCTION_JUMPS_INDIRECTLY;
    if (word_in(opcode, "ret* brk"))
        return INSTRUCTION_ENDS;
    if (text_is(opcode, "udf"))
        return INSTRUCTION_TRAPS;
    return text_is(opcode, "nop") ? INSTRUCTION_PADS : INSTRUCTION_GOES_ON;
}

/* The most bytes that a load into this register reads. */
static uint8_t width_of(Text opcode, Text target) {
    if (word_in(opcode, "ad*"))
        return 0;
    if (word_in(target, "q#"))
        return 16;
    return word_in(target, "x# d#") ? 8 : 4;
}

/* To avoid an erratum, the linker turns an adrp near the end of a page into an adr. */
static void restore_adrp(const Image *image, ImageInstruction *instruction) {
    ImageReference *reference = instruction->references;
    if (instruction->address % PAGE_SIZE < PAGE_SIZE - 8 || reference->target.address % PAGE_SIZE)
        return;
    const Text operands = text_from(instruction->text, strlen("adr"));
    instruction->text = arena_format(image->arena, "adrp%.*s", TEXT_FORMAT(operands));
    reference->is_page = true;
    reference->start++;
    reference->end++;
}

static void decode(const Image *image, ImageInstruction *instruction) {
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    instruction->kind = kind_of(opcode);
    if (instruction->kind >= INSTRUCTION_CALLS) {
        instruction_refer_by_last(image, instruction);
        return;
    }
    if (!word_in(opcode, "adr adrp ldr ldrsw prfm") || text_contains(operands, "["))
        return;
    ImageReference *reference = instruction_refer_by_last(image, instruction);
    if (!reference)
        return;
    reference->width = width_of(opcode, take_field(&operands));
    reference->is_page = text_is(opcode, "adrp") && !image->is_relocatable;
    if (text_is(opcode, "adr") && !image->is_relocatable)
        restore_adrp(image, instruction);
}

/* An add's second source and immediate, or an access's base and offset. */
typedef struct {
    Text base;
    Text spelling; /* of the offset, from the comma before it; empty if there is none */
    int64_t offset;
} BaseAndOffset;

static bool find_base(Text opcode, Text operands, BaseAndOffset *found) {
    const size_t bracket = text_find(operands, "[");
    if (text_is(opcode, "add"))
        take_field(&operands);
    else if (bracket != TEXT_NOT_FOUND && text_ends_with(operands, "]"))
        operands = text_slice(operands, bracket + 1, operands.length - 1);
    else
        return false;
    *found = (BaseAndOffset){.base = field_before(operands, ",")};
    if (!found->base.length)
        return false;
    found->spelling = (Text){text_end(found->base).bytes, operands.length - found->base.length};
    Text number = found->spelling;
    return !number.length || (text_skip(&number, ", #") && parse_integer(number, &found->offset));
}

static ImageReference *refer_by_offset(const Image *image, ImageInstruction *instruction,
                                       const BaseAndOffset *lower, ImageTarget target) {
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    ImageReference *reference = instruction_refer(image, instruction, lower->spelling, target);
    reference->prefix = ", :lo12:";
    reference->width = width_of(opcode, take_field(&operands));
    return reference;
}

static bool relocate(const Image *image, ImageInstruction *instruction,
                     const ImageRelocation *relocation) {
    if (instruction->references) {
        instruction->references->target = relocation->target;
        instruction->references->annotation = (Text){0};
        return true;
    }
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    BaseAndOffset lower;
    if (!find_base(opcode, operands, &lower))
        return false;
    refer_by_offset(image, instruction, &lower, relocation->target);
    return true;
}

static unsigned register_number(Text name) {
    uint64_t number;
    if (!word_in(name, "x# w#") || !text_to_unsigned(text_from(name, 1), &number))
        return NO_REGISTER;
    return number < NO_REGISTER ? (unsigned)number : NO_REGISTER;
}

/* The adrp takes the name of its first user, and keeps its page in `noted`. */
static void complete(const Image *image, ImageInstruction *instruction, ImageInstruction *adrp,
                     const BaseAndOffset *lower) {
    ImageReference *page = adrp->references;
    const bool is_first = !adrp->noted;
    if (is_first)
        adrp->noted = page->target.address;
    const ImageTarget target = {.address = adrp->noted + (uint64_t)lower->offset};
    const ImageReference *whole = instruction->references;
    if (!image->is_relocatable && !whole)
        whole = refer_by_offset(image, instruction, lower, target);
    if (!is_first || !whole)
        return;
    page->width = whole->width;
    page->is_page = false;
    if (!image->is_relocatable) {
        page->target = target;
        page->annotation = (Text){0};
    }
}

static void follow_stack(UpperHalves *halves, Text opcode, const unsigned registers[2],
                         int64_t offset) {
    const int count = text_ends_with(opcode, "p") ? 2 : 1;
    for (int i = 0; i < count; i++) {
        const int64_t slot = (int64_t)((uint64_t)offset + 8u * (uint64_t)i);
        if (text_starts_with(opcode, "st"))
            halves_spill(halves, slot, halves->registers[registers[i]]);
        else
            halves->registers[registers[i]] = halves_reload(halves, slot);
    }
}

static void follow(const Image *image, ImageInstruction *instruction, UpperHalves *halves) {
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    Text rest = operands;
    const unsigned first = register_number(take_field(&rest));
    const unsigned second = register_number(take_field(&rest));
    ImageInstruction **registers = halves->registers;
    BaseAndOffset lower;
    const bool has_base = find_base(opcode, operands, &lower);
    if (has_base && registers[register_number(lower.base)])
        complete(image, instruction, registers[register_number(lower.base)], &lower);

    if (instruction->kind == INSTRUCTION_CALLS) {
        memset(registers, 0, sizeof(ImageInstruction *[FIRST_CALLEE_SAVED]));
        registers[LINK_REGISTER] = NULL;
    } else if (has_base && word_in(lower.base, "sp x29") &&
               word_in(opcode, "str stp ldr ldp stur ldur")) {
        follow_stack(halves, opcode, (unsigned[]){first, second}, lower.offset);
    } else if (text_is(opcode, "adrp") && instruction->references) {
        registers[first] = instruction;
    } else if (text_is(opcode, "mov")) {
        registers[first] = registers[second];
    } else if (!word_in(opcode, "st* cmp cmn tst ccm* cb* tb* b*") || word_in(opcode, "bic* bf*")) {
        registers[first] = NULL;
        if (word_in(opcode, "ldp* ldnp ldxp ldaxp ldadd* ldset* ldclr* ldeor* swp*"))
            registers[second] = NULL;
    }
    registers[NO_REGISTER] = NULL;
}

const Machine aarch64_machine = {
    .name = "aarch64",
    .elf_number = EM_AARCH64,
    .triple = "aarch64-linux-gnu",
    .formats = "elf64-littleaarch64* ELF64-aarch64-little",
    .signatures = "x29 x0 w0 adrp",
    .comment = "//",
    .relocations = relocations,
    .relative_type = R_AARCH64_RELATIVE,
    .indirect_type = R_AARCH64_IRELATIVE,
    .dialect = dialect,
    .decode = decode,
    .relocate = relocate,
    .follow = follow,
};
