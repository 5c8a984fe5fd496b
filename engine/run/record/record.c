/* record.c: calls of a running program, saved as cases. */
#include "engine/run/record/record.h"

#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/run/cases/layouts.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"
#include "engine/run/record/call_choice.h"
#include "engine/run/record/snapshot.h"
#include "engine/vm/machine/host.h"

typedef struct {
    Case subject;
    const VmFunction *function;
    const ChosenCall *call;
} Taken;

struct Recorder {
    Arena *arena;
    CaseProgram *program;
    const RecordOptions *options;
    VmOptions guest; /* as they were given */
    VmObserver observer;
    CallChoice choice;
    VECTOR(char) input; /* what the first run read from stdin */
    const VmFunction *main;
    VECTOR(Taken) taken;
    uint64_t untaken;
};

static size_t read_and_keep(void *context, char *bytes, size_t capacity) {
    Recorder *recorder = context;
    const size_t count = recorder->guest.read(recorder->guest.context, bytes, capacity);
    if (!count || !VECTOR_RESERVE(recorder->arena, &recorder->input, recorder->input.count + count))
        return 0;
    memcpy(recorder->input.items + recorder->input.count, bytes, count);
    recorder->input.count += (uint32_t)count;
    return count;
}

static bool pass_output(void *context, int stream, Text bytes) {
    const Recorder *recorder = context;
    return recorder->guest.write(recorder->guest.context, stream, bytes);
}

static bool drop_output(void *context, int stream, Text bytes) {
    (void)context, (void)stream, (void)bytes;
    return true;
}

Recorder *recorder_create(Arena *arena, CaseProgram *program, const RecordOptions *options,
                          VmOptions *guest, Error *error) {
    const bool *wanted = symbols_choose(arena, program, &options->functions, error);
    if (!wanted)
        return NULL;
    Recorder *recorder = ARENA_NEW(arena, Recorder);
    if (recorder)
        *recorder = (Recorder){arena, program, options, *guest,
                               .choice = {arena, program->program, wanted, options->most_calls}};
    if (!recorder || !call_choice_observer(&recorder->choice, &recorder->observer)) {
        error_memory(error);
        return NULL;
    }
    guest->context = recorder;
    guest->read = read_and_keep;
    guest->write = pass_output;
    guest->observer = &recorder->observer;
    return recorder;
}

/* ---- The second run */

static VmWatch watch_chosen(void *context, const VmFunction *function) {
    const Recorder *recorder = context;
    return recorder->choice.functions[function->index].chosen.count ? VM_WATCH_CALLS
                                                                    : VM_WATCH_NOTHING;
}

static bool take_main(Recorder *recorder, Case *subject) {
    if (recorder->guest.file_count)
        subject->mistake = TEXT("it was given --file; write that case by hand, with 'files'");
    subject->input = (Text){recorder->input.items, recorder->input.count};
    for (uint32_t i = 0; i < recorder->guest.argument_count; i++)
        if (!VECTOR_PUSH(recorder->arena, &subject->argv, recorder->guest.arguments[i]))
            return false;
    return true;
}

static bool take_call(Recorder *recorder, Vm *vm, const VmFunction *function,
                      const ChosenCall *call) {
    const SnapshotRequest request = {recorder->program, function, &call->functions,
                                     recorder->options->most_bytes};
    const LlvmModule *module = function->module;
    Taken taken = {.function = function, .call = call};
    if (module->types[module->globals[function->body->global].type].variadic)
        taken.subject.mistake = TEXT("a case cannot pass variadic arguments");
    else if (function == recorder->main
                 ? !take_main(recorder, &taken.subject)
                 : !snapshot_call(recorder->arena, vm, &request, &taken.subject))
        return false;
    return VECTOR_PUSH(recorder->arena, &recorder->taken, taken);
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    Recorder *recorder = context;
    FunctionCalls *calls = &recorder->choice.functions[function->index];
    const uint64_t ordinal = calls->call_count++;
    for (uint32_t i = 0; i < calls->chosen.count; i++) {
        if (calls->chosen.items[i].ordinal != ordinal)
            continue;
        if (!take_call(recorder, vm, function, &calls->chosen.items[i]))
            host_out_of_memory(vm);
        if (--recorder->untaken == 0)
            vm_stop(vm, OUTCOME_LIMIT, "all calls are taken");
    }
}

static bool take_calls(Recorder *recorder, Error *error) {
    for (uint32_t i = 0; i < vm_function_count(recorder->program->program); i++) {
        recorder->choice.functions[i].call_count = 0;
        recorder->untaken += recorder->choice.functions[i].chosen.count;
    }
    if (!recorder->untaken)
        return true;
    const VmObserver observer = {recorder, watch_chosen, on_enter};
    VmOptions options = recorder->guest;
    options.input = (Text){recorder->input.items, recorder->input.count};
    options.read = NULL;
    options.write = drop_output;
    options.observer = &observer;
    Vm *vm = vm_create(recorder->program->program, &options);
    if (!vm)
        return error_memory(error);
    vm_run_main(vm, recorder->main);
    const bool sound = vm_result(vm, recorder->arena, &(VmResult){0}, error);
    vm_destroy(vm);
    return sound;
}

/* ---- Naming and checking */

/* The most readable name that means this function and no other. */
static bool name_function(Recorder *recorder, const VmFunction *function, Case *subject) {
    const FunctionSpellings *spellings = &recorder->program->spellings[function->index];
    const Text names[] = {spellings->qualified, spellings->display, function->name.symbol};
    const Text modules[] = {{0}, path_base_name(function->name.module), function->name.module};
    for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(modules); i++) {
        Case probe = {.function = arena_copy_text(recorder->arena, names[i / COUNT_OF(modules)]),
                      .module = modules[i % COUNT_OF(modules)]};
        const FunctionMatch match =
            symbols_find_function(recorder->arena, recorder->program, &probe);
        subject->function = probe.function;
        subject->module = probe.module;
        if (match.function == function && !match.rival)
            break;
    }
    return true;
}

static bool label_case(Recorder *recorder, const VmFunction *function, Case *subject) {
    subject->name = name_base(recorder->arena, function->name.symbol);
    subject->signature = layouts_signature(recorder->arena, function);
    subject->command = recorder->options->command;
    return subject->name.bytes && subject->signature.bytes &&
           (function == recorder->main ||
            (name_function(recorder, function, subject) &&
             layouts_collect(recorder->arena, function, &subject->layouts)));
}

/* A plain number must be the one that the call returned; a pointer is another by now. */
static bool returns_the_same(const Taken *taken, const CaseValue *returned) {
    const LlvmModule *module = taken->function->module;
    const LlvmTypeId type = function_result_type(taken->function);
    uint64_t words[2] = {0};
    if (!returned || returned->kind != CASE_NUMBER || vm_value_words(module, type) != 1 ||
        text_is(returned->text, "nan"))
        return true;
    value_encode(&(ValueEncoder){module}, type, returned, (uint8_t *)words);
    return words[0] == taken->call->result[0];
}

/* Runs the case as it will be read from the file. Gives it its expectation, or a mistake. */
static bool try_case(Recorder *recorder, Taken *taken, Digest *input, Error *error) {
    Arena *arena = recorder->arena;
    Case *subject = &taken->subject;
    SCOPED(buffer_release) Buffer json = {0};
    cases_write(&(CaseFile){.cases = {subject, 1}}, &json);
    CaseFile file;
    BoundCase bound;
    RunSummary summary;
    const bool ran =
        (!json.failed || error_memory(error)) &&
        cases_read(arena, &(Source){"the recording", buffer_text(&json)}, &file, error) &&
        case_bind(arena, recorder->program, file.cases.items, NULL, vm_case_limits, &bound,
                  error) &&
        case_run(arena, &bound, &(CaseWatch){.observed = &subject->expect}, &summary, error);
    buffer_release(&json);
    if (!ran)
        return false;
    *input = bound.input;
    if (summary.outcome != OUTCOME_RETURNED)
        subject->mistake =
            arena_format(arena, "run by itself, its outcome is %s: %.*s",
                         outcome_names[summary.outcome], TEXT_FORMAT(summary.message));
    else if (!returns_the_same(taken, subject->expect.returned))
        subject->mistake = TEXT("run by itself it returns another value, so it depends on the "
                                "state of the C library, such as a stream or rand");
    return !arena->failed || error_memory(error);
}

static bool keep_function(Recorder *recorder, const VmFunction *function, Recording *recording,
                          Error *error) {
    Arena *arena = recorder->arena;
    Interner inputs = {0};
    Text reason = {0};
    for (uint32_t i = 0; i < recorder->taken.count; i++) {
        Taken *taken = &recorder->taken.items[i];
        Digest input = {0};
        if (taken->function != function)
            continue;
        if (!taken->subject.mistake.length && !label_case(recorder, function, &taken->subject))
            return error_memory(error);
        if (!taken->subject.mistake.length && !try_case(recorder, taken, &input, error))
            return false;
        if (taken->subject.mistake.length)
            reason = taken->subject.mistake;
        else if (interner_find(&inputs, digest_text(&input)) == TABLE_NONE &&
                 (interner_add_copy(arena, &inputs, digest_text(&input)) == TABLE_NONE ||
                  !VECTOR_PUSH(arena, &recording->file.cases, taken->subject)))
            return error_memory(error);
    }
    recording->function_count += inputs.texts.count > 0;
    return inputs.texts.count ||
           VECTOR_PUSH(
               arena, &recording->warnings,
               arena_format(arena, "no call of %.*s is kept: %.*s",
                            TEXT_FORMAT(recorder->program->spellings[function->index].qualified),
                            TEXT_FORMAT(reason))) ||
           error_memory(error);
}

bool recorder_finish(Recorder *recorder, const VmFunction *main, Recording *recording,
                     Error *error) {
    const VmProgram *program = recorder->program->program;
    *recording = (Recording){0};
    recorder->main = main;
    if (!take_calls(recorder, error))
        return false;
    for (uint32_t i = 0; i < vm_function_count(program); i++)
        if (recorder->choice.functions[i].chosen.count &&
            !keep_function(recorder, vm_function(program, i), recording, error))
            return false;
    return !recorder->arena->failed || error_memory(error);
}
