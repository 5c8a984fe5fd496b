/* calls.c: the callee's address is an entry of constant bank 4, which nvdisasm prints by name:
 *
 *     MOV R0, 0x8 ;  LDC.64 R2, c[0x4][R0] ;  CALL.ABS.NOINC R2 ;
 */
#include "engine/formats/sass/calls.h"

enum { ADDRESS_BYTES = 8 };

static Text bank_entry(const Assembly *assembly, int64_t offset) {
    const AssemblySymbol *label = assembly_find(assembly, TEXT(".nv.constant4"));
    if (!label || !label->definition)
        return TEXT("");
    const Definition *bank = label->definition;
    for (uint32_t i = 0; offset >= 0 && i < bank->rows.count; i++) {
        Text operands = bank->rows.items[i].text;
        if (!text_is(take_field(&operands), ".dword"))
            continue;
        if (!offset)
            return operands;
        offset -= ADDRESS_BYTES;
    }
    return TEXT("");
}

static bool loads_from_bank(const BodyLine *line) {
    return text_is(line_opcode(line), "LDC.64") && text_is(line_operand(line, 4), "0x4");
}

/* Walks back from the call to the load of its register, and from there to the load's offset. */
static Text callee(const Body *body, uint32_t call) {
    const BodyLine *lines = body->lines.items;
    Text wanted = line_operand(&lines[call], 0);
    bool loaded = false;
    for (uint32_t i = call; wanted.length && i-- > 0 && lines[i].block == lines[call].block;) {
        const BodyLine *line = &lines[i];
        if (!line_is_instruction(line) || !text_equal(line_operand(line, 0), wanted))
            continue;
        if (!loaded && loads_from_bank(line))
            wanted = line_operand(line, 7);
        else if (loaded && word_in(line_opcode(line), "MOV IMAD.MOV.U32"))
            wanted = line->lexemes[line->count - 2].text;
        else
            break;
        loaded = true;
        int64_t offset = 0;
        if (text_is(wanted, "RZ") || parse_integer(wanted, &offset))
            return bank_entry(body->assembly, offset);
    }
    return TEXT("");
}

/* A pointer takes two registers, so these suit only an assertion's arguments. A constant may come
 * as 0 * 0 + N, in integers or as two halves. */
const CallRules sass_call_rules = {.arguments = "R4 R6 R8 R10",
                                   .moves = "MOV IMAD.MOV.U32 HFMA2 HFMA2.MMA",
                                   .callee = callee,
                                   .fillers = "RZ - , 0"};
