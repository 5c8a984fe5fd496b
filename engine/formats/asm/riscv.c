/* riscv.c: RISC-V. */
#include "engine/formats/asm/architectures.h"
#include "engine/listing/print.h"

static Role classify(Text name) {
    if (word_in(name, "a# s# t# x# f# v# fa# fs# ft# zero ra sp gp tp fp v0.t"))
        return ROLE_REGISTER;
    return word_in(name, "%* e# m# mf# ta tu ma mu rne rtz rdn rup rmm") ? ROLE_KEYWORD : ROLE_NAME;
}

static void describe(BodyLine *line) {
    Text opcode = line_opcode(line);
    text_skip(&opcode, "c.");
    if (word_in(opcode, "j tail jump")) {
        line->flow = FLOW_JUMP;
    } else if (word_in(opcode, "beq* bne* blt* bge* bgt* ble*")) {
        line->flow = FLOW_JUMP;
        line->conditional = true;
    } else if (word_in(opcode, "ret mret sret cm.popret*")) {
        line->flow = FLOW_RETURN;
    } else if (text_is(opcode, "jr")) {
        line->flow = text_is(line_operand(line, 0), "ra") ? FLOW_RETURN : FLOW_INDIRECT;
    } else if (word_in(opcode, "unimp ebreak")) {
        line->flow = FLOW_STOP;
    } else if (word_in(opcode, "call jal jalr")) {
        line->traits = TRAIT_CALL;
    } else {
        const bool is_vector = text_starts_with(opcode, "v");
        const bool addresses = !is_vector || text_contains(line->row->text, "(");
        const bool loads = word_in(opcode, "lb lbu lh lhu lw lwu ld flh flw fld lr.* amo* vl*");
        const bool stores = word_in(opcode, "sb sh sw sd fsh fsw fsd sc.* amo* vs*");
        line->traits = line_spill_trait(line);
        if (addresses)
            line->traits |= line_access_traits(loads, stores);
        if (is_vector)
            line->traits |= TRAIT_VECTOR;
    }
}

static const CallRules call_rules = {.arguments = "a0 a1 a2 a3 a4 a5 a6 a7", .moves = "li mv"};

static int64_t growth(const BodyLine *line) {
    const bool moves_stack = word_in(line_opcode(line), "addi add") &&
                             text_is(line_operand(line, 0), "sp") &&
                             text_is(line_operand(line, 2), "sp");
    return moves_stack ? -line_immediate(line) : 0;
}

static void measure(const Body *body, Metrics *metrics) {
    frame_measure(body, &(FrameRules){.growth = growth, .callee_saved = "ra s# fs#"}, metrics);
}

const Dialect riscv_dialect = {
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
