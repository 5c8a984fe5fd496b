/* run_blobs_fuzz.c: a stored run, profile or trace is unpacked or refused. */
#include "engine/model/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text blob = {(const char *)data, size};
    Arena arena = {0};
    Buffer out = {0};
    RunSummary summary;
    RunProfile profile;
    Trace trace;
    Error error;
    if (run_summary_unpack(&arena, blob, &summary, &error))
        run_summary_pack(&summary, &out);
    if (run_profile_unpack(&arena, blob, &profile, &error))
        run_profile_pack(&profile, &out);
    if (trace_unpack(&arena, blob, &trace, &error))
        for (uint32_t i = 0; i < trace.events.count; i++)
            run_value_spell(trace.events.items[i].value.kind, trace.events.items[i].value.bits,
                            trace.texts.items, &out);
    buffer_release(&out);
    arena_release(&arena);
    return 0;
}
