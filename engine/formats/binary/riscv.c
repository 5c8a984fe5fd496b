/* riscv.c: the addresses in RISC-V instructions. The linker shortens them wherever the distance
 * allows, so every form is written as the assembler's shortest:
 *
 *     auipc a0, 0x2; addi a0, a0, -48      lla a0, count
 *     addi a0, gp, -2000                   lla a0, count
 *     auipc ra, 0x1; jalr 16(ra)           call f
 *     jal f                                call f */
#include <elf.h>

#include "engine/formats/asm/architectures.h"
#include "engine/formats/binary/machine.h"

enum { ZERO = 0, STACK_POINTER = 2, GLOBAL_POINTER = 3 };

static const RelocationType relocations[] = {
    RELOCATION(R_RISCV_NONE, RELOCATION_IDLE),
    RELOCATION(R_RISCV_RELAX, RELOCATION_IDLE),
    RELOCATION(R_RISCV_ALIGN, RELOCATION_IDLE),
    RELOCATION(R_RISCV_COPY, RELOCATION_IDLE),
    /* These name the auipc, which `follow` finds by itself. */
    RELOCATION(R_RISCV_PCREL_LO12_I, RELOCATION_IDLE),
    RELOCATION(R_RISCV_PCREL_LO12_S, RELOCATION_IDLE),
    RELOCATION(R_RISCV_64, RELOCATION_ABSOLUTE, 8),
    RELOCATION(R_RISCV_32, RELOCATION_ABSOLUTE, 4),
    RELOCATION(R_RISCV_32_PCREL, RELOCATION_RELATIVE, 4),
    RELOCATION(R_RISCV_ADD32, RELOCATION_ABSOLUTE, 4, "ADD"),
    RELOCATION(R_RISCV_SUB32, RELOCATION_UNKNOWN, 0, "SUB"),
    RELOCATION(R_RISCV_BRANCH, RELOCATION_UPPER),
    RELOCATION(R_RISCV_JAL, RELOCATION_UPPER),
    RELOCATION(R_RISCV_RVC_BRANCH, RELOCATION_UPPER),
    RELOCATION(R_RISCV_RVC_JUMP, RELOCATION_UPPER),
    RELOCATION(R_RISCV_CALL, RELOCATION_UPPER),
    RELOCATION(R_RISCV_CALL_PLT, RELOCATION_UPPER),
    RELOCATION(R_RISCV_PCREL_HI20, RELOCATION_UPPER),
    RELOCATION(R_RISCV_GOT_HI20, RELOCATION_UPPER, 0, "GOT"),
    RELOCATION(R_RISCV_HI20, RELOCATION_UPPER),
    RELOCATION(R_RISCV_LO12_I, RELOCATION_LOWER),
    RELOCATION(R_RISCV_LO12_S, RELOCATION_LOWER),
    RELOCATION(R_RISCV_JUMP_SLOT, RELOCATION_ABSOLUTE, 8),
    {0},
};

static const Dialect *dialect(const Image *image) {
    (void)image;
    return &riscv_dialect;
}

/* ZERO for what is no integer register. */
static unsigned register_number(Text name) {
    static const char *const names[REGISTER_COUNT] = {
        "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
        "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
        "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
    for (unsigned number = 0; number < REGISTER_COUNT && name.length; number++)
        if (names[number][0] == name.bytes[0] && text_is(name, names[number]))
            return number;
    return ZERO;
}

static InstructionKind kind_of(Text opcode) {
    if (text_is(opcode, "j"))
        return INSTRUCTION_JUMPS;
    if (word_in(opcode, "beq* bne* blt* bge* bgt* ble*"))
        return INSTRUCTION_BRANCHES;
    if (word_in(opcode, "jal jalr"))
        return INSTRUCTION_CALLS;
    if (text_is(opcode, "jr"))
        return INSTRUCTION_JUMPS_INDIRECTLY;
    if (word_in(opcode, "ret ebreak"))
        return INSTRUCTION_ENDS;
    if (text_is(opcode, "unimp"))
        return INSTRUCTION_TRAPS;
    return text_is(opcode, "nop") ? INSTRUCTION_PADS : INSTRUCTION_GOES_ON;
}

/* Makes it "OPCODE FIRST, target". first may be empty. */
static ImageReference *rewrite(const Image *image, ImageInstruction *instruction, Text opcode,
                               Text first, ImageTarget target) {
    instruction->text = arena_format(image->arena, "%.*s %.*s%s", TEXT_FORMAT(opcode),
                                     TEXT_FORMAT(first), first.length ? "," : "");
    instruction->references = NULL;
    ImageReference *reference =
        instruction_refer(image, instruction, text_end(instruction->text), target);
    reference->annotation = instruction->annotation;
    return reference;
}

static void decode(const Image *image, ImageInstruction *instruction) {
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    instruction->kind = kind_of(opcode);
    if (instruction->kind < INSTRUCTION_CALLS || word_in(opcode, "jr jalr"))
        return;
    const ImageReference *reference = instruction_refer_by_last(image, instruction);
    if (!reference || !text_is(opcode, "jal"))
        return;
    const Text link = text_contains(operands, ",") ? take_field(&operands) : TEXT("");
    rewrite(image, instruction, TEXT("call"), text_is(link, "ra") ? TEXT("") : link,
            reference->target);
}

/* An instruction that adds a number to a register, to make or to use an address. */
typedef struct {
    Text opcode, first;
    unsigned base;
    int64_t offset;
} LowerHalf;

static bool read_lower_half(const ImageInstruction *instruction, LowerHalf *lower) {
    Text rest = instruction->text;
    *lower = (LowerHalf){.opcode = take_field(&rest)};
    if (!word_in(lower->opcode, "jr jalr") || text_contains(rest, ","))
        lower->first = take_field(&rest);
    const size_t parenthesis = text_find(rest, "(");
    if (parenthesis != TEXT_NOT_FOUND) {
        lower->base = register_number(text_slice(rest, parenthesis + 1, rest.length - 1));
        return parse_integer(text_slice(rest, 0, parenthesis), &lower->offset);
    }
    if (!word_in(lower->opcode, "add addi mv jr jalr"))
        return false;
    lower->base = register_number(take_field(&rest));
    return !rest.length || parse_integer(rest, &lower->offset);
}

static void rewrite_lower_half(const Image *image, ImageInstruction *instruction,
                               const LowerHalf *lower, ImageTarget target) {
    if (text_is(lower->opcode, "jr")) {
        instruction->kind = INSTRUCTION_JUMPS;
        rewrite(image, instruction, TEXT("j"), TEXT(""), target);
    } else if (text_is(lower->opcode, "jalr")) {
        rewrite(image, instruction, TEXT("call"), lower->first, target);
    } else if (word_in(lower->opcode, "add addi mv")) {
        rewrite(image, instruction, TEXT("lla"), lower->first, target);
    } else {
        const uint8_t width = text_ends_with(lower->opcode, "d") ? 8 : 4;
        rewrite(image, instruction, lower->opcode, lower->first, target)->width = width;
    }
}

static bool relocate(const Image *image, ImageInstruction *instruction,
                     const ImageRelocation *relocation) {
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    LowerHalf lower;
    if (word_in(opcode, "auipc lui")) {
        rewrite(image, instruction, opcode, take_field(&operands), relocation->target);
    } else if (relocation->form == RELOCATION_UPPER && instruction->references) {
        instruction->references->target = relocation->target;
        instruction->references->annotation = (Text){0};
    } else if (relocation->form == RELOCATION_LOWER && read_lower_half(instruction, &lower)) {
        instruction->annotation = (Text){0};
        rewrite_lower_half(image, instruction, &lower, relocation->target);
    } else {
        return false;
    }
    return true;
}

/* False if the two halves make a plain number. */
static bool join_halves(const Image *image, const ImageInstruction *upper, const LowerHalf *lower,
                        ImageTarget *target) {
    Text operands = upper->text;
    const bool is_relative = text_is(take_field(&operands), "auipc");
    if (upper->references) {
        *target = upper->references->target;
        return is_relative;
    }
    take_field(&operands);
    int64_t pages = 0;
    parse_integer(operands, &pages);
    const int64_t distance = (int32_t)((uint32_t)pages << 12);
    *target = (ImageTarget){.address = (uint64_t)distance + (uint64_t)lower->offset};
    if (is_relative) {
        target->address += upper->address;
        return true;
    }
    /* A round number is more likely to be a mask or a limit. */
    return target->address % 0x10000 && instruction_may_name(image, upper, target->address);
}

static void complete(const Image *image, ImageInstruction *instruction, const LowerHalf *lower,
                     ImageInstruction *upper) {
    ImageTarget target = {.address = image->global_pointer + (uint64_t)lower->offset};
    if (upper && !join_halves(image, upper, lower, &target))
        return;
    if (!upper && image->is_listing)
        target.address = instruction->noted;
    if (upper)
        upper->is_absorbed = true;
    if (register_number(lower->first) == GLOBAL_POINTER && word_in(lower->opcode, "add* mv"))
        target = (ImageTarget){.symbol = TEXT("__global_pointer$")};
    if (image->is_relocatable)
        instruction->annotation = (Text){0};
    rewrite_lower_half(image, instruction, lower, target);
}

static void forget_caller_saved(UpperHalves *halves) {
    for (unsigned number = 0; number < REGISTER_COUNT; number++) {
        const bool is_saved = number == 8 || number == 9 || (number >= 18 && number <= 27);
        if (!is_saved)
            halves->registers[number] = NULL;
    }
}

static void follow(const Image *image, ImageInstruction *instruction, UpperHalves *halves) {
    Text operands = instruction->text;
    const Text opcode = take_field(&operands);
    const unsigned first = register_number(take_field(&operands));
    ImageInstruction **registers = halves->registers;
    LowerHalf lower;
    const bool has_lower = !instruction->references && read_lower_half(instruction, &lower);
    const bool knows_globals = image->global_pointer || instruction->noted;
    if (has_lower && (registers[lower.base] || (lower.base == GLOBAL_POINTER && knows_globals)))
        complete(image, instruction, &lower, registers[lower.base]);

    const bool uses_stack = has_lower && lower.base == STACK_POINTER;
    if (instruction->kind == INSTRUCTION_CALLS)
        forget_caller_saved(halves);
    else if (word_in(opcode, "auipc lui"))
        registers[first] = instruction;
    else if (uses_stack && text_is(opcode, "sd"))
        halves_spill(halves, lower.offset, registers[first]);
    else if (uses_stack && text_is(opcode, "ld"))
        registers[first] = halves_reload(halves, lower.offset);
    else if (instruction->kind == INSTRUCTION_GOES_ON && !word_in(opcode, "sb sh sw sd"))
        registers[first] = NULL;
    registers[ZERO] = NULL;
}

const Machine riscv_machine = {
    .name = "riscv",
    .elf_number = EM_RISCV,
    .triple = "riscv64-linux-gnu",
    .formats = "elf64-littleriscv elf32-littleriscv",
    .signatures = "auipc addi addiw ra a0",
    .comment = "#",
    .relocations = relocations,
    .relative_type = R_RISCV_RELATIVE,
    .indirect_type = R_RISCV_IRELATIVE,
    .dialect = dialect,
    .decode = decode,
    .relocate = relocate,
    .follow = follow,
};
