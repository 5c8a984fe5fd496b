/* arm.c: AArch64, and as much of 32-bit Arm as its control flow needs. */
#include "engine/formats/asm/architectures.h"
#include "engine/listing/print.h"

#define CONDITIONS "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le"

static Role classify(Text name) {
    if (word_in(field_before(name, "."),
                "x# w# v# d# s# q# h# b# z# p# r# sp wsp xzr wzr lr fp pc"))
        return ROLE_REGISTER;
    if (word_in(name, "lsl lsr asr ror msl uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx lo12 got "
                      "got_lo12 mul vl z m " CONDITIONS))
        return ROLE_KEYWORD;
    return ROLE_NAME;
}

/* Lanes are named on the registers, as in v0.4s, or by Apple on the opcode, as in add.4s. */
static bool is_vector(const BodyLine *line) {
    for (uint32_t i = line->opcode; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        const Text lanes = text_from(lexeme->text, text_find(lexeme->text, "."));
        if (lexeme->role == ROLE_REGISTER && word_in(lexeme->text, "q* z*"))
            return true;
        /* A scalar float is copied as a whole register. */
        const bool may_name_lanes = lexeme->role == ROLE_REGISTER || lexeme->role == ROLE_OPCODE;
        if (may_name_lanes && word_in(lanes, ".16b .8b .8h .4h .4s .2s .2d"))
            return !word_in(line_opcode(line), "mov mov.16b movi*");
    }
    return false;
}

static bool is_conditional_branch(Text opcode) {
    if (word_in(opcode, "cbz cbnz tbz tbnz b.* bc.*"))
        return true;
    return text_starts_with(opcode, "b") && word_in(text_from(opcode, 1), CONDITIONS);
}

/* 32-bit Arm returns by a jump to the link register, or by popping the program counter. */
static bool returns(const BodyLine *line, Text opcode) {
    const Lexeme *last_register = line_last(line, ROLE_REGISTER);
    if (last_register && text_is(opcode, "bx"))
        return word_in(last_register->text, "lr pc");
    if (last_register && text_is(opcode, "pop"))
        return text_is(last_register->text, "pc");
    return word_in(opcode, "ret retaa retab");
}

static uint32_t memory_traits(Text opcode) {
    if (word_in(opcode, "cas* swp* ldadd* ldclr* ldset* ldeor*")) /* the atomic ones */
        return TRAIT_LOAD | TRAIT_STORE;
    return line_access_traits(word_in(opcode, "ld* vld* pop"), word_in(opcode, "st* vst* push"));
}

static void describe(BodyLine *line) {
    Text opcode = line_opcode(line);
    if (text_ends_with(opcode, ".w"))
        opcode.length -= 2;
    if (text_is(opcode, "b") || is_conditional_branch(opcode)) {
        line->flow = FLOW_JUMP;
        line->conditional = opcode.length > 1;
    } else if (returns(line, opcode)) {
        line->flow = FLOW_RETURN;
    } else if (word_in(opcode, "br braa* brab* bx tbb tbh")) {
        line->flow = FLOW_INDIRECT;
    } else if (word_in(opcode, "brk udf")) {
        line->flow = FLOW_STOP;
    } else if (word_in(opcode, "bl blr* blx")) {
        line->traits = TRAIT_CALL;
    } else {
        line->traits = memory_traits(opcode) | line_spill_trait(line);
        if (is_vector(line))
            line->traits |= TRAIT_VECTOR;
    }
}

static Text whole_register(Text name) {
    return word_in(name, "w# x# r#") ? text_from(name, 1) : name;
}

static const CallRules call_rules = {.arguments = "0 1 2 3 4 5 6 7",
                                     .moves = "mov movs movw mov.w",
                                     .whole_register = whole_register};

static int64_t growth(const BodyLine *line) {
    const Text text = line->row->text;
    if (text_ends_with(text, "]!") && text_contains(text, "[sp"))
        return -line_immediate(line);
    if (!text_is(line_opcode(line), "sub") || !text_is(line_operand(line, 0), "sp"))
        return 0;
    int64_t pages; /* as in "sub sp, sp, #2, lsl #12" */
    if (text_contains(text, "lsl") && number_after(text, "#", &pages) && pages < 4096)
        return pages * 4096;
    return line_immediate(line);
}

static void measure(const Body *body, Metrics *metrics) {
    static const FrameRules rules = {.growth = growth,
                                     .callee_saved =
                                         "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 x30 d8 d9 "
                                         "d10 d11 d12 d13 d14 d15"};
    frame_measure(body, &rules, metrics);
}

const Dialect arm_dialect = {
    .layout = LAYOUT_TABBED_OPERANDS,
    .indent = 8,
    .label_sort = ".L",
    .data_sort = ".LC",
    .prefixes = "",
    .classify = classify,
    .describe = describe,
    .calls = &call_rules,
    .measure = measure,
};
