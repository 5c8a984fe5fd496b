/* contrast.c: runs a case on both sides, and compares the results part by part. */
#include "engine/run/difference/contrast.h"

bool runs_contrast(Arena *arena, const ContrastRequest *request, RunContrast *contrast,
                   Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    RunSummary runs[SIDE_COUNT];
    Text outputs[SIDE_COUNT];
    *contrast = (RunContrast){0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        case_run(&scratch, request->cases[side], NULL, &runs[side]);
        if (!mask_text(&scratch, request->masks, runs[side].output, &outputs[side], error))
            return false;
        contrast->least[side] = contrast->greatest[side] = runs[side].costs;
        contrast->digests[side] = digest_combine(runs[side].state, digest_of(outputs[side]));
        contrast->deeds[side] = run_describe_end(arena, &runs[side]);
    }
    if (digest_equal(runs[SIDE_BEFORE].result, runs[SIDE_AFTER].result) ||
        digest_equal(contrast->digests[SIDE_BEFORE], contrast->digests[SIDE_AFTER]))
        return true;
    contrast->change = RESULT_CHANGED;
    contrast->in_summary = true;
    if (!text_equal(contrast->deeds[SIDE_BEFORE], contrast->deeds[SIDE_AFTER]))
        return true;
    contrast->in_summary = !text_equal(outputs[SIDE_BEFORE], outputs[SIDE_AFTER]);
    if (contrast->in_summary)
        outputs_describe(arena, outputs[SIDE_BEFORE], outputs[SIDE_AFTER], contrast->deeds);
    else
        contrast->deeds[SIDE_BEFORE] = contrast->deeds[SIDE_AFTER] =
            TEXT("leaves other values in memory");
    return true;
}
