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
    const char *opcodes, *registers; /* each is a vote for it */
} Architecture;

static const Architecture architectures[] = {
    {"x86", &x86_att_dialect, SYNTAX_HASH_COMMENTS,
     "retq retl movl movq pushq leaq leal jmp je jne",
     "%rax %rbx %rcx %rdx %rsi %rdi %rbp %rsp %e* %xmm# %ymm# %zmm# %al"},
    {"x86", &x86_intel_dialect, SYNTAX_HASH_COMMENTS, "lea movabs .intel_syntax jmp je jne",
     "rax rbx rcx rdx rsi rdi rbp rsp eax ebx ecx edx esi edi ebp xmm# ymm# zmm# al qword dword "
     "QWORD DWORD"},
    {"aarch64", &arm_dialect, 0, "adrp stp ldp fmov b.*", "x# w#"},
    {"riscv", &riscv_dialect, SYNTAX_HASH_COMMENTS, "auipc addiw .attribute .option",
     "a# fa# t# ra"},
    {"arm", &arm_dialect, SYNTAX_AT_COMMENTS, ".eabi_attribute .fnstart bx", ""},
    {"", &unknown_dialect, 0, "", ""},
};

static const Architecture *choose_architecture(Text text) {
    enum { KNOWN = COUNT_OF(architectures) - 1 };
    unsigned votes[KNOWN + 1] = {0}, best = KNOWN;
    for (Text line; votes[best] < ENOUGH_VOTES && text_split(&text, '\n', &line);) {
        const Text opcode = take_field(&line), first = take_field(&line);
        const bool is_instruction = opcode.length && byte_is_letter(opcode.bytes[0]);
        for (unsigned i = 0; i < KNOWN; i++) {
            const bool names_register =
                is_instruction && word_in(first, architectures[i].registers);
            if (names_register || word_in(opcode, architectures[i].opcodes))
                votes[i]++;
            if (votes[i] > votes[best])
                best = i;
        }
    }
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

static unsigned choose_syntax(Text text, const Architecture *architecture) {
    unsigned syntax = architecture->syntax | SYNTAX_CHOSEN_SECTIONS;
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

static bool read_asm(Arena *arena, Unit *unit, Error *error) {
    const Text text = unit->source.text;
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
