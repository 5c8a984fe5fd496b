/* coverage.c: what was checked, as a blob of its pair of commits. */
#include "engine/compare/coverage.h"

#include "engine/base/packing.h"
#include "engine/compare/run_pairs.h"
#include "engine/model/run_packing.h"

static const PairBlobName blob_name = {.kind = "checked"};

static void pack_functions(const Evidence *evidence, bool reached, Buffer *out) {
    const Comparison *comparison = &evidence->base.comparison;
    SCOPED(buffer_release) Buffer names = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const Reach reach = evidence->reach[i];
        if (reach == REACH_UNCHANGED || (reach == REACH_CHANGE) != reached)
            continue;
        function_name_pack(item_name(comparison->pairs.items[i].after), &names);
        count++;
    }
    pack_unsigned(out, count);
    buffer_add_text(out, buffer_text(&names));
}

static void pack_note(const RunSummary *run, CaseNote note, Buffer *out) {
    pack_text(out, run->module);
    pack_text(out, run->stage);
    pack_text(out, run->case_name);
    pack_text(out, note.reference);
    pack_text(out, note.reason);
    pack_unsigned(out, note.change);
}

static Text why_not_compared(const Comparison *comparison, const RunPair *pair) {
    if (!run_happened(pair->after))
        return pair->after->message.length ? pair->after->message : TEXT("it was not run");
    if (!comparison->before)
        return TEXT("there is no base");
    if (!pair->before)
        return TEXT("it is new");
    if (run_is_test(pair->after) && run_finished(pair->before))
        return TEXT("it was edited, and its earlier version could not be run");
    if (pair->same_case && run_finished(pair->before))
        return TEXT("its test program was edited");
    return pair->same_case ? TEXT("it has not run before") : TEXT("its inputs have changed");
}

static void note_run(const Evidence *evidence, uint32_t index, Buffer *out) {
    const Comparison *comparison = &evidence->base.comparison;
    const RunPair *pair = &comparison->runs.items[index];
    const Reference *reference = evidence->compared_with[index];
    if (!reference) {
        pack_note(pair->after, (CaseNote){.reason = why_not_compared(comparison, pair)}, out);
        return;
    }
    CaseNote note = {.reference = reference->comparison.before->name};
    const RunContrast *contrast = NULL;
    if (evidence->suspect_of_run[index] != TABLE_NONE) {
        const Suspect *suspect = &evidence->suspects.items[evidence->suspect_of_run[index]];
        contrast = suspect->contrast;
        if (contrast)
            note.change = contrast->change;
        else if (!digest_equal(suspect->before->result, pair->after->result))
            note.change = RESULT_CHANGED;
    }
    if (contrast || reference != &evidence->base)
        pack_note(pair->after, note, out);
}

static void note_loss(const Evidence *evidence, const Loss *loss, Buffer *out) {
    if (loss->pair->after || loss_revived_run(evidence, loss))
        return;
    Text reason = TEXT("it is gone");
    if (loss->kind == LOSS_NO_MODULE || loss->is_orphan)
        reason = TEXT("its module is gone or unreadable");
    else if (loss->kind == LOSS_NO_FUNCTION)
        reason = TEXT("its function is gone");
    pack_note(loss->pair->before, (CaseNote){.reason = reason}, out);
}

bool coverage_store(Store *store, CommitPair pair, const Evidence *evidence, Error *error) {
    SCOPED(buffer_release) Buffer packed = {0};
    pack_functions(evidence, true, &packed);
    pack_functions(evidence, false, &packed);
    uint32_t compared = 0;
    const uint32_t run_count = evidence->base.comparison.after->run_count;
    for (uint32_t i = 0; i < run_count; i++)
        compared += evidence->compared_with[i] != NULL;
    pack_unsigned(&packed, compared);
    for (uint32_t i = 0; i < run_count; i++)
        note_run(evidence, i, &packed);
    for (uint32_t i = 0; i < evidence->losses.count; i++)
        note_loss(evidence, &evidence->losses.items[i], &packed);
    return store_put_pair_content(store, pair, &blob_name, buffer_text(&packed), error);
}

static Coverage count_snapshot(const Comparison *comparison) {
    Coverage coverage = {0};
    for (uint32_t i = 0; i < comparison->modules.count; i++)
        coverage.modules += comparison->modules.items[i].after != NULL;
    for (uint32_t i = 0; i < comparison->after->file_count; i++) {
        const FileSummary *file = &comparison->after->files[i];
        const uint32_t known = coverage.functions;
        for (uint32_t item = 0; item < file->item_count; item++)
            coverage.functions += file->items[item].kind == ITEM_FUNCTION;
        coverage.unreadable_files += file->problem.length > 0;
        coverage.files_without_functions += !file->problem.length && coverage.functions == known;
        coverage.opaque_count += file->opaque_count;
    }
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunSummary *run = &comparison->after->runs[i];
        coverage.cases++;
        coverage.cases_not_run += !run_happened(run);
        coverage.cases_stopped += run->outcome == OUTCOME_TRAPPED || run->outcome == OUTCOME_LIMIT;
        coverage.tests_failed += run->outcome == OUTCOME_FAILED;
    }
    return coverage;
}

static FunctionNameList unpack_functions(Arena *arena, Unpacker *unpacker) {
    FunctionNameList names = {0};
    for (uint32_t count = unpack_count(unpacker); count > 0; count--)
        VECTOR_PUSH(arena, &names, function_name_unpack(unpacker));
    return names;
}

static uint64_t name_hash(Text module, Text stage, Text case_name) {
    return hash_of(case_name, hash_of(stage, hash_of(module, 0)));
}

static void unpack_note(Arena *arena, Unpacker *unpacker, Coverage *coverage) {
    CaseNote note;
    note.module = unpack_text(unpacker);
    note.stage = unpack_text(unpacker);
    note.case_name = unpack_text(unpacker);
    note.reference = unpack_text(unpacker);
    note.reason = unpack_text(unpacker);
    note.change = (ResultChange)unpack_below(unpacker, RESULT_CHANGED + 1);
    /* A lost case may have left its name to one of the commit's, whose note came first. */
    const uint64_t name = name_hash(note.module, note.stage, note.case_name);
    if (handle_map_get(&coverage->notes_by_name, name) == TABLE_NONE)
        handle_map_set(arena, &coverage->notes_by_name, name, coverage->notes.count);
    coverage->cases_not_compared += note.reference.length == 0;
    VECTOR_PUSH(arena, &coverage->notes, note);
}

bool coverage_load(Arena *arena, Store *store, CommitPair pair, const Comparison *comparison,
                   Coverage *coverage, Error *error) {
    *coverage = count_snapshot(comparison);
    Unpacker unpacker = {0};
    if (!store_load_pair_blob(store, arena, pair, &blob_name, &unpacker.rest, error))
        return false;
    coverage->reached = unpack_functions(arena, &unpacker);
    coverage->not_reached = unpack_functions(arena, &unpacker);
    coverage->cases_compared = (uint32_t)unpack_unsigned(&unpacker);
    while (unpacker.rest.length && !unpacker.failed)
        unpack_note(arena, &unpacker, coverage);
    return unpack_end(&unpacker, "list of what was checked", error);
}

const CaseNote *coverage_note(const Coverage *coverage, const RunSummary *run) {
    const uint32_t index = handle_map_get(&coverage->notes_by_name,
                                          name_hash(run->module, run->stage, run->case_name));
    return index == TABLE_NONE ? NULL : &coverage->notes.items[index];
}
