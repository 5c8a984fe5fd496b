/* asm.c: native assembly from gcc, clang, rustc and Julia. The text seldom names its architecture,
 * so the instructions vote. */
#include "engine/formats/asm/architectures.h"
#include "engine/formats/assembly/scanner.h"
#include "engine/listing/print.h"

enum { ENOUGH_VOTES = 50, SNIFFED_BYTES = 1 << 16 };

/* Of an unknown instruction set, whatever names a label of its function may branch there. */
static void describe_unknown(BodyLine *line) {
    line->conditional = line_last(line, ROLE_LABEL) != NULL;
    line->flow = line->conditional ? FLOW_JUMP : FLOW_NEXT;
    if (text_is(line_opcode(line), "ret"))
        line->flow = FLOW_RETURN;
}

static Role classify_unknown(Text name) {
    return word_in(name, "%* $* r# f# v#") ? ROLE_REGISTER : ROLE_NAME;
}

static void measure_unknown(const Body *body, Metrics *metrics) {
    (void)body;
    metrics->present &= 1u << METRIC_INSTRUCTIONS | 1u << METRIC_BLOCKS;
}

static const Dialect unknown_dialect = {
    .layout = LAYOUT_TABBED_OPERANDS,
    .indent = 8,
    .label_sort = ".L",
    .data_sort = ".LC",
    .prefixes = "",
    .classify = classify_unknown,
    .describe = describe_unknown,
    .measure = measure_unknown,
};

typedef struct {
    const char *name;
    const Dialect *dialect;
    unsigned syntax;
    const char *marks;               /* the last bytes of LLVM's comment marks for it */
    const char *opcodes, *registers; /* each is a vote for it */
} Architecture;

static const Architecture architectures[] = {
    {"x86", &x86_att_dialect, SYNTAX_HASH_COMMENTS, "#",
     "retq retl movl movq pushq leaq leal jmp je jne",
     "%rax %rbx %rcx %rdx %rsi %rdi %rbp %rsp %e* %xmm# %ymm# %zmm# %al"},
    {"x86", &x86_intel_dialect, SYNTAX_HASH_COMMENTS, "#", "lea movabs .intel_syntax jmp je jne",
     "rax rbx rcx rdx rsi rdi rbp rsp eax ebx ecx edx esi edi ebp xmm# ymm# zmm# al qword dword "
     "QWORD DWORD"},
    {"aarch64", &arm_dialect, 0, "/;", "adrp stp ldp fmov b.*", "x# w#"},
    {"riscv", &riscv_dialect, SYNTAX_HASH_COMMENTS, "#", "auipc addiw .attribute .option",
     "a# fa# t# ra"},
    {"arm", &arm_dialect, SYNTAX_AT_COMMENTS, "@", ".eabi_attribute .fnstart bx", ""},
    {"", &unknown_dialect, 0, "#/;@!|", "", "%o# %i# %l# %g# %d# %a#"},
};

/* The last byte of the mark of the comment that LLVM puts before each function; or 0. */
static char comment_mark(Text text) {
    const size_t banner = text_find(text_slice(text, 0, SNIFFED_BYTES), " -- Begin function");
    return banner == TEXT_NOT_FOUND || !banner ? (char)0 : text.bytes[banner - 1];
}

/* An operand such as "#5" shows that "#" starts no comment. */
static bool has_marked_immediate(Text operands) {
    const size_t mark = text_find(operands, "#");
    if (mark == TEXT_NOT_FOUND || !byte_is_digit(field_byte(operands, mark + 1)))
        return false;
    return mark == 0 || text_ends_with(text_trim(text_slice(operands, 0, mark)), ",");
}

static const Architecture *choose_architecture(Text text) {
    enum { KNOWN = COUNT_OF(architectures) - 1 };
    const char mark = comment_mark(text);
    unsigned votes[KNOWN + 1] = {0}, best = KNOWN;
    bool marks_immediates = false;
    for (Text line; votes[best] < ENOUGH_VOTES && text_split(&text, '\n', &line);) {
        const Text opcode = take_field(&line);
        const bool is_instruction = opcode.length && byte_is_letter(opcode.bytes[0]);
        marks_immediates |= is_instruction && has_marked_immediate(line);
        marks_immediates |= text_is(opcode, ".type") && text_ends_with(line, "#function");
        const Text first = take_field(&line);
        for (unsigned i = 0; i <= KNOWN; i++) {
            if (mark && !strchr(architectures[i].marks, mark))
                continue;
            const bool names_register =
                is_instruction && word_in(first, architectures[i].registers);
            if (names_register || word_in(opcode, architectures[i].opcodes))
                votes[i]++;
            if (votes[i] > votes[best])
                best = i;
        }
    }
    if (marks_immediates && architectures[best].syntax & SYNTAX_HASH_COMMENTS)
        return &architectures[KNOWN];
    return &architectures[best];
}

static int recognize(Text text) {
    text = text_slice(text, 0, SNIFFED_BYTES);
    Text rest = text;
    for (Text line; text_split(&rest, '\n', &line);)
        if (word_in(take_field(&line),
                    ".text .globl .section .cfi_startproc .p2align .intel_syntax"))
            return RECOGNIZED_PERHAPS;
    if (choose_architecture(text)->dialect != &unknown_dialect && text_contains(text, "\tret"))
        return RECOGNIZED_PERHAPS;
    return RECOGNIZED_NO;
}

static bool is_for_windows_32(Text text) {
    if (!text_contains(text, "\t.endef"))
        return false;
    return text_contains(text, "%esp") || text_contains(text, "[esp") ||
           text_contains(text, "\tretl");
}

static unsigned syntax_of_mark(char mark) {
    switch (mark) {
    case '#': return SYNTAX_HASH_COMMENTS;
    case ';': return SYNTAX_SEMICOLON_COMMENTS;
    case '@': return SYNTAX_AT_COMMENTS;
    case '!': return SYNTAX_BANG_COMMENTS;
    default: return 0;
    }
}

static unsigned choose_syntax(Text text, const Architecture *architecture) {
    unsigned syntax =
        architecture->syntax | syntax_of_mark(comment_mark(text)) | SYNTAX_CHOSEN_SECTIONS;
    if (text_contains(text, "\t__TEXT,__text") ||
        text_contains(text, "\n.subsections_via_symbols")) {
        syntax |= SYNTAX_MACH_O;
        if (!architecture->syntax) /* it has no comment mark of its own */
            syntax |= SYNTAX_SEMICOLON_COMMENTS;
    }
    if (is_for_windows_32(text))
        syntax |= SYNTAX_WINDOWS_32;
    return syntax;
}

/* Whether LLVM or gcc wrote the file, for a processor on which they end it with a directive. */
static bool needs_ending(const Assembly *assembly, Text text) {
    if (!assembly->source_name.length || !word_in(assembly->unit->target, "x86* aarch64"))
        return false;
    if (!text_contains(text, ".size"))
        return false;
    return text_contains(text, "\n.Lfunc_end") || text_contains(text, "\n.LFE");
}

/* The line on which Microsoft's assembler opens a procedure or a segment; or 0. */
static uint32_t find_masm(Text text) {
    text = text_slice(text, 0, SNIFFED_BYTES);
    uint32_t number = 1;
    for (Text line; text_split(&text, '\n', &line); number++)
        if (!word_in(take_field(&line), ".* #* /*") && word_in(take_field(&line), "PROC SEGMENT"))
            return number;
    return 0;
}

static bool read_asm(Arena *arena, Unit *unit, Error *error) {
    const Text text = unit->source.text;
    if (find_masm(text) && !text_contains(text, "\t.text"))
        return error_at(error, unit_line(unit, find_masm(text)),
                        "irlens does not understand MASM, the dialect of MSVC's listings");
    const Architecture *architecture = choose_architecture(text);
    Assembly *assembly = assembly_begin(arena, unit, architecture->dialect);
    unit->target = text_of(architecture->name);
    Scanner scanner = scanner_start(assembly, choose_syntax(text, architecture));
    for (Text line; scanner_next(&scanner, &line);)
        scanner_take(&scanner, line);
    scanner.needs_ending = needs_ending(assembly, text);
    return scanner_finish(&scanner, error);
}

const FormatReader asm_reader = {
    .format = &asm_format,
    .recognize = recognize,
    .read = read_asm,
    .list = assembly_list,
    .sources = assembly_sources,
};
