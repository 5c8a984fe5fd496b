/* x86.c: x86, in AT&T's syntax and in Intel's. */
#include "engine/formats/asm/architectures.h"
#include "engine/listing/print.h"

static Role classify(Text name) {
    if (name.bytes[0] == '%' ||
        word_in(name, "rax rbx rcx rdx rsi rdi rbp rsp rip eax ebx ecx edx esi edi ebp esp xmm# "
                      "ymm# zmm# r# r8d r9d r10d r11d r12d r13d r14d r15d r8w r9w r10w r11w r12w "
                      "r13w r14w r15w r8b r9b r10b r11b r12b r13b r14b r15b ax bx cx dx si di bp "
                      "sp al bl cl dl ah bh ch dh sil dil bpl spl k# mm# tmm# st fs gs cs ds es"))
        return ROLE_REGISTER;
    if (word_in(name, "byte word dword qword tbyte xmmword ymmword zmmword BYTE WORD DWORD QWORD "
                      "TBYTE XMMWORD YMMWORD ZMMWORD"))
        return ROLE_TYPE;
    return word_in(name, "ptr PTR offset OFFSET FLAT short z sae") ? ROLE_KEYWORD : ROLE_NAME;
}

typedef struct {
    uint32_t count;
    uint32_t memory; /* which of them is in memory, or UINT32_MAX */
    bool has_vector_register;
} Operands;

/* Whether a lexeme shows that its operand is in memory. */
static bool addresses_memory(const Lexeme *lexeme, bool intel) {
    if (intel)
        return lexeme_is_mark(lexeme, '[') || lexeme->role == ROLE_TYPE;
    if (lexeme->role == ROLE_SYMBOL || lexeme->role == ROLE_LABEL)
        return true;
    return lexeme_is_mark(lexeme, '(') || lexeme_is_mark(lexeme, ':');
}

static bool is_vector_register(const Lexeme *lexeme) {
    return lexeme->role == ROLE_REGISTER && lexeme->text.length > 3 &&
           text_contains(lexeme->text, "mm");
}

static Operands scan_operands(const BodyLine *line, bool intel) {
    const char *brackets = intel ? "[]" : "()";
    Operands operands = {.count = line->opcode + 1 < line->count, .memory = UINT32_MAX};
    unsigned depth = 0;
    bool immediate = false; /* AT&T's "$" has begun this operand */
    for (uint32_t i = line->opcode + 1; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        depth = lexeme_depth_after(lexeme, depth, brackets[0], brackets[1]);
        if (!depth && lexeme_is_mark(lexeme, ',')) {
            operands.count++;
            immediate = false;
        }
        if (lexeme_is_mark(lexeme, '$'))
            immediate = !intel;
        if (!immediate && addresses_memory(lexeme, intel))
            operands.memory = operands.count - 1;
        operands.has_vector_register |= is_vector_register(lexeme);
    }
    return operands;
}

static uint32_t memory_traits(Text opcode, const Operands *operands, bool intel) {
    if (word_in(opcode, "push pushq pushl"))
        return TRAIT_STORE;
    if (word_in(opcode, "pop popq popl"))
        return TRAIT_LOAD;
    if (operands->memory == UINT32_MAX || word_in(opcode, "lea* nop* prefetch*"))
        return 0;
    const uint32_t destination = intel ? 0 : operands->count - 1;
    if (operands->memory != destination)
        return TRAIT_LOAD;
    /* These only read the operand in that place, and the next ones only write it. */
    if (word_in(opcode, "cmp cmpb cmpw cmpl cmpq test* bt btl btq div* idiv* mul* imul* fld* fild* "
                        "fadd* fsub* fmul* fdiv* fcom*"))
        return TRAIT_LOAD;
    if (word_in(opcode, "mov* vmov* kmov* set* stos* fst* fist* fnst* pextr* vpextr* extract* "
                        "vextract* vmaskmov* vpmaskmov* vscatter* vpscatter*"))
        return TRAIT_STORE;
    return TRAIT_LOAD | TRAIT_STORE;
}

/* Scalar floating point lives in the same registers, and so do its copies and sign tricks. */
static bool is_vector(const BodyLine *line, Text opcode) {
    text_skip(&opcode, "v");
    if (word_in(opcode, "broadcast* pbroadcast*"))
        return true;
    if (word_in(opcode, "movd movq cvtsi2* cvtss2* cvtsd2* cvttss2* cvttsd2* cvtusi2*"))
        return false;
    const bool has_scalar_suffix = text_ends_with(opcode, "ss") || text_ends_with(opcode, "sd");
    if (has_scalar_suffix && opcode.bytes[0] != 'p')
        return false;
    const bool wide =
        text_contains(line->row->text, "ymm") || text_contains(line->row->text, "zmm");
    if (word_in(opcode, "movap*"))
        return wide || line_accesses_memory(line);
    if (text_is(opcode, "pxor"))
        return !text_equal(line_operand(line, 0), line_operand(line, 2));
    return wide || !word_in(opcode, "xorp* andp* andnp* orp*");
}

static bool jumps_indirectly(const BodyLine *line) {
    return text_is(line_operand(line, 0), "*") || line_last(line, ROLE_REGISTER) ||
           line_last(line, ROLE_TYPE);
}

static void describe(BodyLine *line, bool intel) {
    const Text opcode = line_opcode(line);
    if (word_in(opcode, "jmp jmpq jmpl")) {
        line->flow = jumps_indirectly(line) ? FLOW_INDIRECT : FLOW_JUMP;
    } else if (word_in(opcode, "j* loop*")) {
        line->flow = FLOW_JUMP;
        line->conditional = true;
    } else if (word_in(opcode, "ret retq retl iret*")) {
        line->flow = FLOW_RETURN;
    } else if (word_in(opcode, "ud2 ud1* hlt")) {
        line->flow = FLOW_STOP;
    } else if (word_in(opcode, "call*")) {
        line->traits = TRAIT_CALL;
    } else {
        const Operands operands = scan_operands(line, intel);
        line->traits = memory_traits(opcode, &operands, intel) | line_spill_trait(line);
        if (operands.has_vector_register && opcode.length > 1 && is_vector(line, opcode))
            line->traits |= TRAIT_VECTOR;
    }
}

static void describe_att(BodyLine *line) { describe(line, false); }
static void describe_intel(BodyLine *line) { describe(line, true); }

/* Whether the instruction has two operands: a number and one of these registers. */
static bool has_immediate_for(const BodyLine *line, const char *registers) {
    const Lexeme *target = line_last(line, ROLE_REGISTER);
    if (!target || !word_in(target->text, registers))
        return false;
    if (line->count > line->opcode + 6 || line_accesses_memory(line))
        return false;
    return line_last(line, ROLE_NUMBER) != NULL;
}

/* "%rdx", "edx" and "dl" are all "d"; "%r8d" is "r8". */
static Text whole_register(Text name) {
    text_skip(&name, "%");
    if (name.length > 1 && byte_is_digit(name.bytes[1]))
        return text_slice(name, 0, name.length - !byte_is_digit(name.bytes[name.length - 1]));
    if (name.length == 3 && strchr("er", name.bytes[0]))
        name = text_from(name, 1);
    if (name.length > 1 && strchr("xlh", name.bytes[name.length - 1]))
        name.length--;
    return name;
}

#define CALL_RULES(last)                                                                           \
    {                                                                                              \
        .arguments = "di si d c r8 r9", .windows_arguments = "c d r8 r9",                          \
        .moves = "mov movl movq", .whole_register = whole_register, .target_is_last = (last)       \
    }

static const CallRules att_calls = CALL_RULES(true), intel_calls = CALL_RULES(false);

static int64_t growth(const BodyLine *line) {
    const Text opcode = line_opcode(line);
    if (word_in(opcode, "push pushq pushl")) {
        const bool is_32_bit =
            text_is(opcode, "pushl") || word_in(line_operand(line, 0), "ebp ebx esi edi");
        return is_32_bit ? 4 : 8;
    }
    if (!has_immediate_for(line, "%rsp rsp %esp esp"))
        return 0;
    if (word_in(opcode, "sub*"))
        return line_immediate(line);
    if (word_in(opcode, "add*"))
        return -line_immediate(line);
    return 0;
}

static void measure(const Body *body, Metrics *metrics) {
    frame_measure(body, &(FrameRules){.growth = growth, .callee_saved = ""}, metrics);
}

#define X86_DIALECT(describer, call_rules)                                                         \
    {                                                                                              \
        .layout = LAYOUT_TABBED_OPERANDS, .indent = 8, .label_sort = ".L", .data_sort = ".LC",     \
        .prefixes =                                                                                \
            "lock rep repe repz repne repnz notrack bnd data16 addr32 cs rex64 rex.W vex evex",    \
        .classify = classify, .describe = describer, .calls = &(call_rules), .measure = measure    \
    }

const Dialect x86_att_dialect = X86_DIALECT(describe_att, att_calls);
const Dialect x86_intel_dialect = X86_DIALECT(describe_intel, intel_calls);
