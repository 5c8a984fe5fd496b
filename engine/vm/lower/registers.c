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
    *size = type == LLVM_NONE ? 0 : function->module->types[type].size;
    return type != LLVM_NONE;
}

static bool indices_are_zero(const Sharing *sharing, StatementId statement) {
    for (uint32_t i = 1; i < sharing->body->instructions[statement].operand_count; i++) {
        const LlvmConstant *index =
            llvm_constant(module_of(sharing), operands_of(sharing, statement)[i].value);
        if (!index || index->kind != LLVM_CONSTANT_INTEGER || index->bits || index->words)
            return false;
    }
    return true;
}

static bool changes_no_bits(const Sharing *sharing, StatementId statement) {
    const LlvmInstruction *instruction = &sharing->body->instructions[statement];
    const LlvmOpcode opcode = instruction->opcode;
    const bool widens = opcode == LLVM_ZEXT || opcode == LLVM_PTRTOINT || opcode == LLVM_INTTOPTR;
    if (!instruction->operand_count ||
        !(widens || opcode == LLVM_BITCAST || opcode == LLVM_FREEZE ||
          (opcode == LLVM_GETELEMENTPTR && indices_are_zero(sharing, statement))))
        return false;
    const Shape from = shape_of(module_of(sharing), operands_of(sharing, statement)->type);
    const Shape to = shape_of(module_of(sharing), instruction->type);
    if (shape_is_word(from) && shape_is_word(to))
        return from.bits <= to.bits;
    return opcode == LLVM_BITCAST && from.vector && to.vector && from.size == to.size &&
           !shape_is_packed(from) && !shape_is_packed(to);
}

static void share_casts(Sharing *sharing) {
    for (StatementId statement = 0; statement < sharing->body->instruction_count; statement++) {
        if (!changes_no_bits(sharing, statement))
            continue;
        const LlvmValue source = operands_of(sharing, statement)->value;
        if (llvm_value_kind(source) == LLVM_ARGUMENT ||
            (llvm_value_kind(source) == LLVM_RESULT && llvm_value_index(source) < statement))
            sharing->owners[statement] = sharing->owners[value_number(sharing->body, source)];
    }
}

static bool gather_uses(Sharing *sharing, uint32_t *use_counts) {
    const LlvmFunction *body = sharing->body;
    uint32_t *first = ARENA_ARRAY(sharing->arena, uint32_t, sharing->value_count + 2);
    sharing->first_use = first;
    /* Count, then fill: filling moves each start from first[n + 1] to where first[n + 2] began. */
    for (int filling = 0; first && filling < 2; filling++) {
        for (StatementId statement = 0; statement < body->instruction_count; statement++)
            for (uint32_t i = 0; i < body->instructions[statement].operand_count; i++) {
                const LlvmValue value = operands_of(sharing, statement)[i].value;
                if (!value_is_local(value))
                    continue;
                const uint32_t number = value_number(body, value), owner = sharing->owners[number];
                if (filling) {
                    sharing->uses[first[owner + 1]++] = (SharingUse){statement, i};
                    use_counts[number]++;
                } else {
                    first[owner + 2]++;
                }
            }
        if (filling)
            return true;
        for (uint32_t i = 0; i <= sharing->value_count; i++)
            first[i + 1] += first[i];
        sharing->uses = ARENA_ARRAY(sharing->arena, SharingUse, first[sharing->value_count + 1]);
        if (!sharing->uses)
            break;
    }
    return false;
}

static uint32_t use_count(const Sharing *sharing, uint32_t number) {
    return sharing->first_use[number + 1] - sharing->first_use[number];
}

static bool calls_name(const Sharing *sharing, const LlvmInstruction *instruction,
                       const char *part) {
    if (llvm_opcodes[instruction->opcode].shape != LLVM_SHAPE_CALL)
        return false;
    const LlvmGlobal *callee = llvm_callee(module_of(sharing), sharing->body, instruction);
    return callee && text_contains(callee->name, part);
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
    return count && count->kind == LLVM_CONSTANT_INTEGER &&
           !__builtin_mul_overflow(*size, count->bits, size);
}

/* The size of an alloca's register if it is a cell, else 0. */
static uint32_t cell_size(const Sharing *sharing, StatementId alloca) {
    uint64_t size;
    LlvmTypeId accessed = LLVM_NONE;
    if (!static_size(sharing, alloca, &size))
        return 0;
    for (uint32_t i = sharing->first_use[alloca]; i < sharing->first_use[alloca + 1]; i++) {
        const SharingUse use = sharing->uses[i];
        const LlvmInstruction *user = &sharing->body->instructions[use.statement];
        const bool stores = user->opcode == LLVM_STORE && use.operand == 1;
        if (calls_name(sharing, user, "llvm.lifetime."))
            continue;
        const LlvmTypeId type = stores ? operands_of(sharing, use.statement)->type : user->type;
        if ((!stores && user->opcode != LLVM_LOAD) || (accessed != LLVM_NONE && type != accessed))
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
        if (user < load || user > next_store || instructions[user].opcode == LLVM_PHI ||
            instructions[user].block != instructions[load].block)
            return false;
    }
    return true;
}

static bool stored_value_can_share(const Sharing *sharing, StatementId store) {
    const LlvmInstruction *instructions = sharing->body->instructions;
    const LlvmValue value = operands_of(sharing, store)->value;
    return store > 0 && value == llvm_value(LLVM_RESULT, store - 1) &&
           sharing->owners[store - 1] == store - 1 && use_count(sharing, store - 1) == 1 &&
           instructions[store - 1].block == instructions[store].block &&
           instructions[store - 1].opcode != LLVM_PHI &&
           instructions[store - 1].opcode != LLVM_ALLOCA;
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
    const LlvmValue first = operands_of(sharing, next_store)->value;
    if (llvm_value_kind(first) == LLVM_ARGUMENT &&
        use_count(sharing, value_number(sharing->body, first)) == 1)
        sharing->owners[cell] = value_number(sharing->body, first);
    return true;
}

static uint32_t final_owner(const Sharing *sharing, uint32_t number) {
    while (sharing->owners[number] != number)
        number = sharing->owners[number];
    return number;
}

static uint64_t temporary_room(const Sharing *sharing) {
    uint64_t most = 0, phis = 0;
    for (StatementId statement = 0; statement < sharing->body->instruction_count; statement++) {
        const LlvmInstruction *instruction = &sharing->body->instructions[statement];
        uint64_t room = 4 * (uint64_t)sharing->sizes[statement];
        phis = instruction->opcode == LLVM_PHI ? phis + room : 0;
        for (uint32_t i = 0; !phis && i < instruction->operand_count; i++) {
            const LlvmTypeId type = operands_of(sharing, statement)[i].type;
            room += 16 + (type <= LLVM_PTR ? 0 : 4 * shape_of(module_of(sharing), type).size);
        }
        room = room > phis ? room : phis;
        most = room > most ? room : most;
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
    for (StatementId statement = 0; statement < body->blocks[0].statement_count; statement++)
        if (map->storage[statement] == NO_REGISTER && static_size(sharing, statement, &size) &&
            size <= FRAME_OBJECT_LIMIT && *next - start < FRAME_OBJECTS_LIMIT &&
            body->instructions[statement].alignment <= FRAME_OBJECT_ALIGNMENT)
            map->storage[statement] = take(next, align_up(size, 16)); /* as ALLOCA zeroes it */
    for (uint32_t i = 0; i < body->parameter_count; i++)
        if (parameter_by_value(sharing->function, i, &size))
            map->storage[body->instruction_count + i] =
                take(next, size <= OBJECT_WINDOW ? size : FRAME_LIMIT);
}

typedef enum { NO_CELL, CELL_STORED_FIRST, CELL_ZEROED } CellKind;

static void place_values(const Sharing *sharing, const uint8_t *cells, RegisterMap *map) {
    const uint32_t statement_count = sharing->body->instruction_count;
    uint64_t next = 0;
    for (uint32_t number = statement_count; number < sharing->value_count; number++)
        map->offsets[number] = take(&next, sharing->sizes[number]);
    map->cells_start = next;
    for (int zeroed = 1; zeroed >= 0; zeroed--) {
        for (uint32_t number = 0; number < statement_count; number++)
            if (sharing->owners[number] == number && sharing->sizes[number] &&
                (cells[number] == CELL_ZEROED) == zeroed)
                map->offsets[number] = take(&next, sharing->sizes[number]);
        if (zeroed)
            map->cells_size = next - map->cells_start;
    }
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

static bool assign(Sharing *sharing, RegisterMap *map) {
    const LlvmFunction *body = sharing->body;
    uint8_t *cells = ARENA_ARRAY(sharing->arena, uint8_t, body->instruction_count);
    sharing->sizes = ARENA_ARRAY(sharing->arena, uint32_t, sharing->value_count);
    sharing->owners = ARENA_ARRAY(sharing->arena, uint32_t, sharing->value_count);
    if (sharing->arena->failed)
        return false;
    bool returns_twice = false;
    for (uint32_t number = 0; number < sharing->value_count; number++) {
        const bool result = number < body->instruction_count;
        const LlvmTypeId type = result ? body->instructions[number].type
                                       : body->parameters[number - body->instruction_count].type;
        sharing->sizes[number] = shape_of(module_of(sharing), type).size;
        sharing->owners[number] = number;
        returns_twice |= result && calls_name(sharing, &body->instructions[number], "setjmp");
    }
    share_casts(sharing);
    if (!gather_uses(sharing, map->use_counts))
        return false;
    for (StatementId statement = 0; statement < body->blocks[0].statement_count; statement++) {
        const uint32_t size = cell_size(sharing, statement);
        if (size) {
            sharing->sizes[statement] = size;
            cells[statement] = share_cell(sharing, statement) ? CELL_STORED_FIRST : CELL_ZEROED;
        }
    }
    /* A longjmp takes an edge that the graph does not have, so its liveness would be wrong. */
    if (!returns_twice && !coalesce_phis(sharing))
        return false;
    place_values(sharing, cells, map);
    return true;
}

const RegisterMap *registers_assign(Arena *arena, const VmFunction *function) {
    const LlvmFunction *body = function->body;
    const uint32_t count = body->instruction_count + body->parameter_count;
    RegisterMap *map = ARENA_NEW(arena, RegisterMap);
    if (!map)
        return NULL;
    map->offsets = arena_handle_array(arena, count);
    map->storage = arena_handle_array(arena, count);
    map->use_counts = ARENA_ARRAY(arena, uint32_t, count);
    SCOPED(arena_release) Arena temporary = {0};
    Sharing sharing = {&temporary, function, body, count};
    const bool assigned = map->offsets && map->storage && map->use_counts &&
                          trace_plan_cycles(arena, body, &map->loops) && assign(&sharing, map);
    arena_release(&temporary);
    return assigned ? map : NULL;
}
