/* places.c: what each value points into, and a signature of it. The signature is the value itself,
 * computed with an arbitrary number for everything that is no sum or product. So two addresses that
 * are the same polynomial get the same one, however each is written. */
#include "engine/base/digest.h"
#include "engine/ssa/gpu/lanes.h"

static uint32_t mix(uint64_t first, uint64_t second) {
    return (uint32_t)hash_of((Text){(const char *)&first, sizeof first}, second);
}

static GpuPlace place_of_outsider(const Kernel *kernel, ValueId value) {
    const void *function = kernel->code->uses.ssa.function;
    GpuPlace place = {.pointer = kernel->gpu->pointer(function, value), .signature = mix(value, 1)};
    const Fact fact = kernel->operations->value(function, value);
    if (place.pointer.variable)
        place.signature = mix(place.pointer.variable, 2) + (uint32_t)place.pointer.offset;
    else if (fact.sort == FACT_INTEGER && integer_fact_is_constant(&fact.integer))
        place.signature = (uint32_t)integer_signed(fact.integer.width, fact.integer.low);
    return place;
}

static uint32_t sign_binary(IntegerOperation operation, uint32_t left, uint32_t right) {
    if (operation == INTEGER_ADD || operation == INTEGER_SUB || operation == INTEGER_MUL ||
        (operation == INTEGER_SHL && right < 32))
        return (uint32_t)integer_binary(operation, 32, left, right);
    return mix((uint64_t)left << 32 | right, operation);
}

static uint32_t sign(const Operation *operation, const GpuPlace *places, ValueSpan operands,
                     uint32_t opaque) {
    if (operation->first_operand >= operands.count)
        return opaque;
    const ValueId *ids = operands.ids + operation->first_operand;
    uint32_t sum = places[ids[0]].signature;
    switch (operation->kind) {
    case OPERATION_COPY:
    case OPERATION_BITCAST:
    case OPERATION_ZERO_EXTEND:
    case OPERATION_SIGN_EXTEND: return sum;
    case OPERATION_NEGATE: return -sum;
    case OPERATION_NOT: return ~sum;
    case OPERATION_INTEGER:
        if (operation->first_operand + 1 >= operands.count)
            return opaque;
        return sign_binary(operation->integer, sum, places[ids[1]].signature);
    case OPERATION_OFFSET:
        for (uint32_t i = 1; i < operands.count; i++)
            sum += places[ids[i]].signature * (uint32_t)operation->scales[i - 1];
        return sum + (uint32_t)operation->offset;
    default: return opaque;
    }
}

static bool passes_pointer_on(const Operation *operation) {
    if (operation->kind == OPERATION_INTEGER)
        return operation->integer == INTEGER_ADD || operation->integer == INTEGER_SUB ||
               operation->integer == INTEGER_OR;
    return operation->kind == OPERATION_COPY || operation->kind == OPERATION_BITCAST ||
           operation->kind == OPERATION_OFFSET || operation->kind == OPERATION_SELECT ||
           operation->kind == OPERATION_ZERO_EXTEND;
}

static bool points_somewhere(const GpuPointer *pointer) {
    return pointer->space != SPACE_UNKNOWN || pointer->variable;
}

/* What those of the operands that point somewhere agree on. */
static GpuPointer common_pointer(const GpuPlace *places, ValueSpan operands) {
    GpuPointer common = {0};
    bool is_found = false;
    for (uint32_t i = 0; i < operands.count; i++) {
        const GpuPointer *pointer = &places[operands.ids[i]].pointer;
        if (!points_somewhere(pointer))
            continue;
        if (!is_found)
            common = *pointer;
        is_found = true;
        if (common.space != pointer->space)
            return (GpuPointer){0};
        if (common.variable != pointer->variable)
            common.variable = 0;
        common.is_read_only &= pointer->is_read_only;
    }
    return common;
}

static GpuPlace place_of_result(const Kernel *kernel, const GpuPlace *places, StatementId id,
                                ValueId value) {
    const Uses *uses = &kernel->code->uses;
    const SsaStatement statement = uses_statement(uses, id);
    const GpuReading reading = kernel->gpu->statement(uses->ssa.function, id).reading;
    Operation operation = kernel->operations->operation(uses->ssa.function, id);
    if (reading == READS_SAME_ADDRESS)
        operation = (Operation){.kind = OPERATION_COPY};
    const bool is_thread_index = reading >= READS_THREAD_X && reading <= READS_LANE;
    GpuPlace place = {.signature = is_thread_index ? mix(reading, 3) : mix(value, 1)};
    if (!statement.incoming)
        place.signature = sign(&operation, places, statement.operands, place.signature);
    if (statement.incoming || passes_pointer_on(&operation))
        place.pointer = common_pointer(places, statement.operands);
    if (!points_somewhere(&place.pointer))
        place.pointer = kernel->gpu->pointer(uses->ssa.function, value);
    return place;
}

GpuPlace *places_compute(Arena *arena, const Kernel *kernel) {
    const Uses *uses = &kernel->code->uses;
    GpuPlace *places = ARENA_ARRAY(arena, GpuPlace, uses->value_count);
    for (ValueId value = 0; value < uses->value_count; value++)
        if (uses->kind[value] != VALUE_RESULT)
            places[value] = place_of_outsider(kernel, value);
    const BlockSpan order = kernel->code->flow.cycles.order;
    for (uint32_t i = 0; i < order.count; i++) {
        const StatementId *bounds = &uses->first_statement[order.ids[i]];
        for (StatementId id = bounds[0]; id < bounds[1]; id++) {
            const ValueSpan results = uses_statement(uses, id).results;
            for (uint32_t k = 0; k < results.count; k++)
                places[results.ids[k]] = place_of_result(kernel, places, id, results.ids[k]);
        }
    }
    return places;
}
