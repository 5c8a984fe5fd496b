/* registers.c: gives each value of a function its register. Values share one wherever that saves a
 * move: a cast that changes no bits has its operand's, and a value that is loaded from a cell or
 * about to be stored there has the cell's. That leaves unoptimized code with few loads or stores.
 */
#include "engine/vm/lower/registers.h"

#include "engine/vm/machine/objects.h"

#define FRAME_LIMIT (64u << 20)
#define FRAME_OBJECT_LIMIT (32u << 10)
#define FRAME_OBJECTS_LIMIT (1u << 20)
/* What a statement needs besides copies of its operands and result. */
#define SPARE_ROOM 1024

static const LlvmModule *module_of(const Sharing *sharing) { return sharing->function->module; }

static const LlvmOperand *operands_of(const Sharing *sharing, StatementId statement) {
    return llvm_operands(sharing->body, &sharing->body->instructions[statement]);
}

bool parameter_by_value(const VmFunction *function, uint32_t index, uint64_t *size) {
    const LlvmParameter *parameter = &function->body->parameters[index];
    if (parameter->type != LLVM_PTR)
        return false;
    const LlvmTypeId type =
        llvm_attribute_type(function->module, function->body, parameter->attributes, "byval");
    if (type == LLVM_NONE)
        return false;
    *size = function->module->types[type].size;
    return true;
}

static bool indices_are_zero(const Sharing *sharing, StatementId statement) {
    for (uint32_t i = 1; i < sharing->body->instructions[statement].operand_count; i++) {
        const LlvmConstant *index =
            llvm_constant(module_of(sharing), operands_of(sharing, statement)[i].value);
        if (!index || index->kind != LLVM_CONSTANT_INTEGER)
            return false;
        if (index->bits || index->words)
            return false;
    }
    return true;
}

/* Whether the statement passes on its first operand's bits, given that its type is wide enough. */
static bool passes_bits_on(const Sharing *sharing, StatementId statement) {
    switch (sharing->body->instructions[statement].opcode) {
    case LLVM_ZEXT:
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR:
    case LLVM_BITCAST:
    case LLVM_FREEZE: return true;
    case LLVM_GETELEMENTPTR: return indices_are_zero(sharing, statement);
    default: return false;
    }
}

static bool is_unpacked_vector(Shape shape) { return shape.vector && !shape_is_packed(shape); }

static bool changes_no_bits(const Sharing *sharing, StatementId statement) {
    const LlvmInstruction *instruction = &sharing->body->instructions[statement];
    if (!instruction->operand_count || !passes_bits_on(sharing, statement))
        return false;
    const Shape from = shape_of(module_of(sharing), operands_of(sharing, statement)->type);
    const Shape to = shape_of(module_of(sharing), instruction->type);
    if (shape_is_word(from) && shape_is_word(to))
        return from.bits <= to.bits;
    if (instruction->opcode != LLVM_BITCAST || from.size != to.size)
        return false;
    return is_unpacked_vector(from) && is_unpacked_vector(to);
}

static bool is_defined_before(LlvmValue value, StatementId statement) {
    if (llvm_value_kind(value) == LLVM_RESULT)
        return llvm_value_index(value) < statement;
    return llvm_value_kind(value) == LLVM_ARGUMENT;
}

static void share_casts(Sharing *sharing) {
    for (StatementId statement = 0; statement < sharing->body->instruction_count; statement++) {
        if (!changes_no_bits(sharing, statement))
            continue;
        const LlvmValue source = operands_of(sharing, statement)->value;
        if (is_defined_before(source, statement))
            sharing->owners[statement] = sharing->owners[value_number(sharing->body, source)];
    }
}

/* One pass of a counting sort by owner. Counts go to first_use[owner + 2]; filling advances
 * first_use[owner + 1] from the owner's start to the next owner's. */
static void scan_uses(Sharing *sharing, uint32_t *use_counts, bool filling) {
    const LlvmFunction *body = sharing->body;
    uint32_t *first = sharing->first_use;
    for (StatementId statement = 0; statement < body->instruction_count; statement++)
        for (uint32_t i = 0; i < body->instructions[statement].operand_count; i++) {
            const LlvmValue value = operands_of(sharing, statement)[i].value;
            if (!value_is_local(value))
                continue;
            const uint32_t number = value_number(body, value), owner = sharing->owners[number];
            if (filling) {
                sharing->uses[first[owner + 1]++] =
                    (SharingUse){.statement = statement, .operand = i};
                use_counts[number]++;
            } else {
                first[owner + 2]++;
            }
        }
}

static void gather_uses(Sharing *sharing, uint32_t *use_counts) {
    uint32_t *first = ARENA_ARRAY(sharing->arena, uint32_t, sharing->value_count + 2);
    sharing->first_use = first;
    scan_uses(sharing, use_counts, false);
    for (uint32_t i = 0; i <= sharing->value_count; i++)
        first[i + 1] += first[i];
    sharing->uses = ARENA_ARRAY(sharing->arena, SharingUse, first[sharing->value_count + 1]);
    scan_uses(sharing, use_counts, true);
}

static uint32_t use_count(const Sharing *sharing, uint32_t number) {
    return sharing->first_use[number + 1] - sharing->first_use[number];
}

static const LlvmGlobal *callee_of(const Sharing *sharing, StatementId statement) {
    return llvm_callee(module_of(sharing), sharing->body, &sharing->body->instructions[statement]);
}

static bool calls_setjmp(const Sharing *sharing) {
    for (StatementId statement = 0; statement < sharing->body->instruction_count; statement++) {
        const LlvmGlobal *callee = callee_of(sharing, statement);
        if (callee && text_contains(callee->name, "setjmp"))
            return true;
    }
    return false;
}

/* The bytes of an alloca that runs once per call; false for any other statement. */
static bool static_size(const Sharing *sharing, StatementId statement, uint64_t *size) {
    const LlvmInstruction *instruction = &sharing->body->instructions[statement];
    if (instruction->opcode != LLVM_ALLOCA || instruction->block != 0)
        return false;
    *size = module_of(sharing)->types[instruction->source_type].size;
    if (instruction->operand_count == 0)
        return true;
    const LlvmConstant *count =
        llvm_constant(module_of(sharing), operands_of(sharing, statement)->value);
    if (!count || count->kind != LLVM_CONSTANT_INTEGER)
        return false;
    return !__builtin_mul_overflow(*size, count->bits, size);
}

/* The size of an alloca's register if it is a cell, else 0. A cell's address is only loaded and
 * stored, and always with the same type. */
static uint32_t cell_size(const Sharing *sharing, StatementId alloca) {
    uint64_t size;
    LlvmTypeId accessed = LLVM_NONE;
    if (!static_size(sharing, alloca, &size))
        return 0;
    for (uint32_t i = sharing->first_use[alloca]; i < sharing->first_use[alloca + 1]; i++) {
        const SharingUse use = sharing->uses[i];
        const LlvmInstruction *user = &sharing->body->instructions[use.statement];
        const bool stores = user->opcode == LLVM_STORE && use.operand == 1;
        if (llvm_intrinsic(callee_of(sharing, use.statement))->id == LLVM_INTRINSIC_LIFETIME)
            continue;
        if (!stores && user->opcode != LLVM_LOAD)
            return 0;
        const LlvmTypeId type = stores ? operands_of(sharing, use.statement)->type : user->type;
        if (accessed != LLVM_NONE && type != accessed)
            return 0;
        accessed = type;
    }
    const Shape shape = shape_of(module_of(sharing), accessed == LLVM_NONE ? LLVM_I1 : accessed);
    return shape.stored_size <= size ? shape.size : 0;
}

/* Whether a load's value is dead by the time that its cell changes. */
static bool load_can_share(const Sharing *sharing, StatementId load, StatementId next_store) {
    const LlvmInstruction *instructions = sharing->body->instructions;
    for (uint32_t i = sharing->first_use[load]; i < sharing->first_use[load + 1]; i++) {
        const StatementId user = sharing->uses[i].statement;
        if (user < load || user > next_store)
            return false;
        if (instructions[user].opcode == LLVM_PHI ||
            instructions[user].block != instructions[load].block)
            return false;
    }
    return true;
}

/* Whether the stored value can be computed straight into the cell: it is the result of the
 * statement just before the store, and has no other use. */
static bool stored_value_can_share(const Sharing *sharing, StatementId store) {
    const LlvmInstruction *instructions = sharing->body->instructions;
    if (store == 0)
        return false;
    const StatementId previous = store - 1;
    if (operands_of(sharing, store)->value != llvm_value(LLVM_RESULT, previous))
        return false;
    if (sharing->owners[previous] != previous || use_count(sharing, previous) != 1)
        return false;
    if (instructions[previous].block != instructions[store].block)
        return false;
    return instructions[previous].opcode != LLVM_PHI &&
           instructions[previous].opcode != LLVM_ALLOCA;
}

/* Returns whether the cell is stored to before anything can load it. */
static bool share_cell(Sharing *sharing, StatementId cell) {
    const LlvmInstruction *instructions = sharing->body->instructions;
    StatementId next_store = NO_STATEMENT, first_access = NO_STATEMENT;
    for (uint32_t i = sharing->first_use[cell + 1]; i-- > sharing->first_use[cell];) {
        const StatementId user = sharing->uses[i].statement;
        if (instructions[user].opcode == LLVM_STORE) {
            next_store = first_access = user;
            if (stored_value_can_share(sharing, user))
                sharing->owners[user - 1] = cell;
        } else if (instructions[user].opcode == LLVM_LOAD) {
            first_access = user;
            if (sharing->owners[user] == user && load_can_share(sharing, user, next_store))
                sharing->owners[user] = cell;
        }
    }
    if (next_store == NO_STATEMENT || first_access != next_store || instructions[next_store].block)
        return false;
    /* A parameter that is only stored there lends the cell its register. */
    const LlvmValue first = operands_of(sharing, next_store)->value;
    if (llvm_value_kind(first) == LLVM_ARGUMENT &&
        use_count(sharing, value_number(sharing->body, first)) == 1)
        sharing->owners[cell] = value_number(sharing->body, first);
    return true;
}

static uint64_t room_for_operands(const Sharing *sharing, StatementId statement) {
    uint64_t room = 0;
    for (uint32_t i = 0; i < sharing->body->instructions[statement].operand_count; i++) {
        const LlvmTypeId type = operands_of(sharing, statement)[i].type;
        room += 16;
        if (type > LLVM_PTR)
            room += 4 * shape_of(module_of(sharing), type).size;
    }
    return room;
}

/* An upper bound on the bytes of temporaries that any one statement or edge needs. */
static uint64_t temporary_room(const Sharing *sharing) {
    uint64_t most = 0, phis = 0;
    for (StatementId statement = 0; statement < sharing->body->instruction_count; statement++) {
        const uint64_t result = 4 * (uint64_t)sharing->sizes[statement];
        /* An edge moves all of a block's phis at once. */
        const bool is_phi = sharing->body->instructions[statement].opcode == LLVM_PHI;
        phis = is_phi ? phis + result : 0;
        const uint64_t room = phis ? phis : result + room_for_operands(sharing, statement);
        if (room > most)
            most = room;
    }
    return most + SPARE_ROOM;
}

static uint32_t take(uint64_t *next, uint64_t size) {
    *next += align_up(size, 8);
    return (uint32_t)(*next - align_up(size, 8));
}

static void place_objects(const Sharing *sharing, RegisterMap *map, uint64_t *next) {
    const LlvmFunction *body = sharing->body;
    const uint64_t start = *next;
    uint64_t size;
    for (StatementId statement = 0; statement < body->blocks[0].statement_count; statement++) {
        if (map->storage[statement] != NO_REGISTER || !static_size(sharing, statement, &size))
            continue;
        if (body->instructions[statement].alignment > FRAME_OBJECT_ALIGNMENT)
            continue;
        if (size <= FRAME_OBJECT_LIMIT && *next - start < FRAME_OBJECTS_LIMIT)
            map->storage[statement] = take(next, align_up(size, 16)); /* as ALLOCA zeroes it */
    }
    for (uint32_t i = 0; i < body->parameter_count; i++)
        if (parameter_by_value(sharing->function, i, &size))
            map->storage[body->instruction_count + i] =
                take(next, size <= OBJECT_WINDOW ? size : FRAME_LIMIT);
}

typedef enum { NO_CELL, CELL_STORED_FIRST, CELL_ZEROED } CellKind;

static bool has_own_register(const Sharing *sharing, uint32_t number) {
    return sharing->owners[number] == number && sharing->sizes[number];
}

static void place_values(const Sharing *sharing, const uint8_t *cells, RegisterMap *map) {
    const uint32_t statement_count = sharing->body->instruction_count;
    uint64_t next = 0;
    for (uint32_t number = statement_count; number < sharing->value_count; number++)
        map->offsets[number] = take(&next, sharing->sizes[number]);
    map->cells_start = next;
    /* The cells that start as zero lie together, so that one op clears them. */
    for (uint32_t number = 0; number < statement_count; number++)
        if (has_own_register(sharing, number) && cells[number] == CELL_ZEROED)
            map->offsets[number] = take(&next, sharing->sizes[number]);
    map->cells_size = next - map->cells_start;
    for (uint32_t number = 0; number < statement_count; number++)
        if (has_own_register(sharing, number) && cells[number] != CELL_ZEROED)
            map->offsets[number] = take(&next, sharing->sizes[number]);
    bool parameters_shared = false;
    for (uint32_t number = 0; number < statement_count; number++) {
        const uint32_t owner = final_owner(sharing, number);
        map->offsets[number] = map->offsets[owner];
        parameters_shared |= owner >= statement_count;
    }
    for (uint32_t number = 0; number < statement_count; number++)
        if (cells[number]) {
            map->storage[number] = map->offsets[number];
            map->offsets[number] = NO_REGISTER;
        }
    place_objects(sharing, map, &next);
    /* Parameters that nothing overwrites are their own copy. They end where the cells start. */
    map->arguments = parameters_shared ? take(&next, map->cells_start) : 0;
    map->coordinates = take(&next, 8 * (uint64_t)map->loops.depth);
    const uint64_t room = next + temporary_room(sharing);
    map->size = next;
    map->room = room < FRAME_LIMIT ? room : 0;
}

static LlvmTypeId type_of_value(const LlvmFunction *body, uint32_t number) {
    if (number < body->instruction_count)
        return body->instructions[number].type;
    return body->parameters[number - body->instruction_count].type;
}

/* Gives the CellKind of each statement. */
static uint8_t *share_cells(Sharing *sharing) {
    const LlvmFunction *body = sharing->body;
    uint8_t *cells = ARENA_ARRAY(sharing->arena, uint8_t, body->instruction_count);
    for (StatementId statement = 0; statement < body->blocks[0].statement_count; statement++) {
        const uint32_t size = cell_size(sharing, statement);
        if (!size)
            continue;
        sharing->sizes[statement] = size;
        const bool stored_first = share_cell(sharing, statement);
        cells[statement] = stored_first ? CELL_STORED_FIRST : CELL_ZEROED;
    }
    return cells;
}

const RegisterMap *registers_assign(Arena *arena, const VmFunction *function) {
    const LlvmFunction *body = function->body;
    const uint32_t count = body->instruction_count + body->parameter_count;
    RegisterMap *map = ARENA_NEW(arena, RegisterMap);
    map->offsets = arena_handle_array(arena, count);
    map->storage = arena_handle_array(arena, count);
    map->use_counts = ARENA_ARRAY(arena, uint32_t, count);
    trace_plan_cycles(arena, body, &map->loops);

    SCOPED(arena_release) Arena scratch = {0};
    Sharing sharing = {.arena = &scratch,
                       .function = function,
                       .body = body,
                       .value_count = count,
                       .sizes = ARENA_ARRAY(&scratch, uint32_t, count),
                       .owners = ARENA_ARRAY(&scratch, uint32_t, count)};
    for (uint32_t number = 0; number < count; number++) {
        sharing.sizes[number] = shape_of(function->module, type_of_value(body, number)).size;
        sharing.owners[number] = number;
    }
    share_casts(&sharing);
    gather_uses(&sharing, map->use_counts);
    const uint8_t *cells = share_cells(&sharing);
    /* A longjmp takes an edge that the graph does not have, so its liveness would be wrong. */
    if (!calls_setjmp(&sharing))
        coalesce_phis(&sharing);
    place_values(&sharing, cells, map);
    return map;
}
