/* residual.c: a residual's record as a blob. */
#include "engine/model/residual.h"

#include "engine/base/packing.h"

void residual_record_pack(const ResidualRecord *record, Buffer *out) {
    const Residual *residual = &record->residual;
    pack_text(out, record->module);
    pack_text(out, record->stage);
    pack_text(out, record->case_name);
    pack_handle(out, record->check);
    pack_unsigned(out, record->steps_before);
    pack_unsigned(out, record->steps_after);
    pack_unsigned(out, residual->state_count);
    pack_unsigned(out, residual->functions.count);
    for (uint32_t i = 0; i < residual->functions.count; i++) {
        const EvaluatedFunction *function = &residual->functions.items[i];
        pack_text(out, function->symbol);
        pack_text(out, (Text){(const char *)function->bindings, function->statement_count});
    }
    pack_unsigned(out, residual->pins.count);
    for (uint32_t i = 0; i < residual->pins.count; i++) {
        pack_handle(out, residual->pins.items[i].function);
        pack_handle(out, residual->pins.items[i].statement);
        pack_text(out, residual->pins.items[i].reason);
    }
    pack_unsigned(out, residual->blocks.count);
    for (uint32_t i = 0; i < residual->blocks.count; i++) {
        pack_handle(out, residual->blocks.items[i].function);
        pack_handle(out, residual->blocks.items[i].original);
        pack_text(out, residual->blocks.items[i].state);
    }
}

/* A handle that may not be "none". */
static uint32_t unpack_index(Unpacker *blob, uint32_t limit) {
    const uint32_t index = unpack_handle(blob, limit);
    blob->failed |= index == UINT32_MAX;
    return index;
}

static void unpack_residual(Arena *arena, Unpacker *blob, Residual *residual) {
    residual->state_count = (uint32_t)unpack_unsigned(blob);
    for (uint32_t left = unpack_count(blob); left; left--) {
        const Text symbol = unpack_text(blob);
        const Text bindings = arena_copy_text(arena, unpack_text(blob));
        const EvaluatedFunction function = {.symbol = symbol,
                                            .bindings = (uint8_t *)bindings.bytes,
                                            .statement_count = (uint32_t)bindings.length};
        VECTOR_PUSH(arena, &residual->functions, function);
    }
    for (uint32_t left = unpack_count(blob); left; left--) {
        Pin pin = {.function = unpack_index(blob, residual->functions.count)};
        pin.statement = unpack_handle(blob, UINT32_MAX);
        pin.reason = unpack_text(blob);
        VECTOR_PUSH(arena, &residual->pins, pin);
    }
    for (uint32_t left = unpack_count(blob); left; left--) {
        ResidualBlock block = {.function = unpack_index(blob, residual->functions.count)};
        block.original = unpack_handle(blob, UINT32_MAX);
        block.state = unpack_text(blob);
        VECTOR_PUSH(arena, &residual->blocks, block);
    }
}

bool residual_record_unpack(Arena *arena, Text blob, ResidualRecord *record, Error *error) {
    Unpacker unpacker = {.rest = blob};
    *record = (ResidualRecord){.module = unpack_text(&unpacker)};
    record->stage = unpack_text(&unpacker);
    record->case_name = unpack_text(&unpacker);
    record->check = unpack_index(&unpacker, RESIDUAL_CHECK_COUNT);
    record->steps_before = unpack_unsigned(&unpacker);
    record->steps_after = unpack_unsigned(&unpacker);
    unpack_residual(arena, &unpacker, &record->residual);
    if (unpacker.failed || !record->residual.functions.count)
        return error_set(error, "the stored explanation of a residual is damaged");
    return true;
}
