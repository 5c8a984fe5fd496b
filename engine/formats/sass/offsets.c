/* offsets.c: labels for SASS's byte offsets. */
#include "engine/formats/sass/offsets.h"

#include <inttypes.h>

enum { MOVE_REACH = 64 }; /* how many rows before its call a return address may be set */

typedef struct {
    Assembly *assembly;
    Definition *function;
    uint64_t *offsets; /* by row */
    HandleMap rows;    /* from an offset to its instruction */
    bool *labelled;
} Code;

static Text opcode_of(const AssemblyRow *row) {
    if (row->kind != ROW_INSTRUCTION)
        return TEXT("");
    Text rest = row->text;
    const Text first = take_field(&rest);
    return text_starts_with(first, "@") ? take_field(&rest) : first;
}

static Text label_at(const Code *code, uint64_t offset) {
    return arena_format(code->assembly->arena, ".L_at_%" PRIx64, offset);
}

/* The instruction's last operand, if that is a plain number. */
static bool final_number(Text text, Text *before, uint64_t *number) {
    text = text_trim(text_slice(text, 0, text_find_last(text, ';')));
    const size_t blank = text_find_last(text, ' ');
    int64_t value;
    if (blank == TEXT_NOT_FOUND || !parse_integer(text_from(text, blank + 1), &value))
        return false;
    *before = text_slice(text, 0, blank);
    *number = (uint64_t)value;
    return true;
}

/* Replaces a last operand that is an instruction's offset with a label, and tells whether it did.
 * `wanted` is the only offset to take, or NULL for any. */
static bool label_operand(Code *code, AssemblyRow *row, const uint64_t *wanted) {
    Text before;
    uint64_t offset;
    if (!final_number(row->text, &before, &offset))
        return false;
    if (wanted && offset != *wanted)
        return false;
    const uint32_t target = handle_map_get(&code->rows, offset);
    if (target == TABLE_NONE)
        return false;
    code->labelled[target] = true;
    row->text = arena_format(code->assembly->arena, "%.*s `(%.*s) ;", TEXT_FORMAT(before),
                             TEXT_FORMAT(label_at(code, offset)));
    return true;
}

/* A relative call's return address is moved into a register as a plain constant. */
static void label_return_address(Code *code, uint32_t call) {
    AssemblyRow *rows = code->function->rows.items;
    uint32_t next = call + 1;
    while (next < code->function->rows.count && next - call < MOVE_REACH &&
           rows[next].kind != ROW_INSTRUCTION)
        next++;
    if (next == code->function->rows.count)
        return;
    for (uint32_t i = call; i-- > 0 && call - i < MOVE_REACH;) {
        if (!word_in(opcode_of(&rows[i]), "MOV IMAD.MOV*"))
            continue;
        if (label_operand(code, &rows[i], &code->offsets[next]))
            return;
    }
}

static bool is_real_instruction(const AssemblyRow *row) {
    return row->kind == ROW_INSTRUCTION && !word_in(opcode_of(row), "NOP NOP;");
}

/* The row, which is not the first, names its target by an offset or by a label. */
static bool branches_to_itself(const Code *code, uint32_t branch) {
    const AssemblyRow *rows = code->function->rows.items;
    const Text text = rows[branch].text;
    if (!text_starts_with(text, "BRA"))
        return false;
    Text before;
    uint64_t offset;
    if (final_number(text, &before, &offset))
        return offset == code->offsets[branch];
    const Text target = text_slice(text, text_find(text, "`(") + 2, text_find(text, ")"));
    uint32_t label = branch - 1;
    while (label > 0 && rows[label].kind == ROW_NOTE)
        label--;
    return rows[label].kind == ROW_LABEL && text_equal(rows[label].text, target);
}

/* A section is padded with a branch to itself and NOPs. Makes notes of them, and counts them. */
static int64_t mark_padding(Code *code) {
    AssemblyRow *rows = code->function->rows.items;
    uint32_t end = code->function->rows.count;
    while (end && !is_real_instruction(&rows[end - 1]))
        end--;
    if (end < 2 || !branches_to_itself(code, end - 1))
        return 0;
    rows[end - 1].text = TEXT("BRA . ;");
    int64_t count = 0;
    for (uint32_t i = end - 1; i < code->function->rows.count; i++) {
        if (rows[i].kind == ROW_INSTRUCTION) {
            rows[i].kind = ROW_NOTE;
            count++;
        }
    }
    return count;
}

static void insert_labels(const Code *code) {
    Definition *function = code->function;
    const AssemblyRow *rows = function->rows.items;
    const uint32_t count = function->rows.count;
    function->rows.items = NULL;
    function->rows.count = function->rows.capacity = function->content_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (code->labelled[i])
            assembly_add_row(
                code->assembly, function,
                (AssemblyRow){.text = label_at(code, code->offsets[i]), .kind = ROW_LABEL});
        assembly_add_row(code->assembly, function, rows[i]);
    }
}

uint64_t sass_label_offsets(Assembly *assembly, Definition *function, uint64_t start,
                            int64_t *padding) {
    enum { INSTRUCTION_BYTES = 16 };
    const uint32_t count = function->rows.count;
    Code code = {.assembly = assembly,
                 .function = function,
                 .offsets = ARENA_ARRAY(assembly->arena, uint64_t, count),
                 .labelled = ARENA_ARRAY(assembly->arena, bool, count)};
    for (uint32_t i = 0; i < count; i++) {
        const AssemblyRow *row = &function->rows.items[i];
        if (row->kind != ROW_INSTRUCTION)
            continue;
        code.offsets[i] = row->has_offset ? row->offset : start;
        handle_map_set(assembly->arena, &code.rows, code.offsets[i], i);
        start = code.offsets[i] + INSTRUCTION_BYTES;
    }
    *padding += mark_padding(&code);
    for (uint32_t i = 0; i < count; i++) {
        const Text opcode = opcode_of(&function->rows.items[i]);
        if (word_in(opcode, "BRA BRA.* BSSY* SSY PBK PCNT CAL CALL.REL* LEPC WARPSYNC.COLLECTIVE*"))
            label_operand(&code, &function->rows.items[i], NULL);
        if (word_in(opcode, "CALL.REL*"))
            label_return_address(&code, i);
    }
    insert_labels(&code);
    return start;
}
