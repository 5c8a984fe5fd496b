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
    Text rest = row->text;
    const Text first = take_field(&rest);
    return row->kind != ROW_INSTRUCTION   ? TEXT("")
           : text_starts_with(first, "@") ? take_field(&rest)
                                          : first;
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

/* `wanted` is the only offset to take, or NULL for any. */
static bool label_operand(Code *code, AssemblyRow *row, const uint64_t *wanted) {
    Text before;
    uint64_t offset;
    if (!final_number(row->text, &before, &offset) || (wanted && offset != *wanted))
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
    for (uint32_t i = call; next < code->function->rows.count && i-- > 0 && call - i < MOVE_REACH;)
        if (word_in(opcode_of(&rows[i]), "MOV IMAD.MOV*") &&
            label_operand(code, &rows[i], &code->offsets[next]))
            return;
}

/* After the last real instruction come a branch to itself and NOPs. */
static int64_t mark_padding(Code *code) {
    AssemblyRow *rows = code->function->rows.items;
    uint32_t first = code->function->rows.count;
    while (first && (rows[first - 1].kind != ROW_INSTRUCTION ||
                     word_in(opcode_of(&rows[first - 1]), "NOP NOP;")))
        first--;
    if (first < 2 || !text_starts_with(rows[first - 1].text, "BRA"))
        return 0;
    AssemblyRow *branch = &rows[--first];
    Text before;
    uint64_t offset;
    const size_t name = text_find(branch->text, "`(");
    const Text target = text_slice(branch->text, name + 2, text_find(branch->text, ")"));
    uint32_t label = first;
    while (label > 1 && rows[label - 1].kind == ROW_NOTE)
        label--;
    if (final_number(branch->text, &before, &offset)
            ? offset != code->offsets[first]
            : rows[label - 1].kind != ROW_LABEL || !text_equal(rows[label - 1].text, target))
        return 0;
    branch->text = TEXT("BRA . ;");
    int64_t count = 0;
    for (uint32_t i = first; i < code->function->rows.count; i++) {
        count += rows[i].kind == ROW_INSTRUCTION;
        rows[i].kind = rows[i].kind == ROW_INSTRUCTION ? ROW_NOTE : rows[i].kind;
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
            assembly_add_row(code->assembly, function,
                             (AssemblyRow){label_at(code, code->offsets[i]), .kind = ROW_LABEL});
        assembly_add_row(code->assembly, function, rows[i]);
    }
}

uint64_t sass_label_offsets(Assembly *assembly, Definition *function, uint64_t start,
                            int64_t *padding) {
    enum { INSTRUCTION_BYTES = 16 };
    const uint32_t count = function->rows.count;
    Code code = {assembly, function, ARENA_ARRAY(assembly->arena, uint64_t, count),
                 .labelled = ARENA_ARRAY(assembly->arena, bool, count)};
    if (!code.offsets || !code.labelled)
        return start;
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
