/* record.c: calls of a running program, saved as cases. */
#include "engine/run/record/record.h"

#include <assert.h>

#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/run/cases/expectation.h"
#include "engine/run/cases/layouts.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"
#include "engine/run/record/call_choice.h"
#include "engine/run/record/snapshot.h"

/* A chosen call that the second run has copied. */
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
    uint64_t untaken; /* chosen calls that the second run has yet to reach */
};

static size_t read_and_keep(void *context, char *bytes, size_t capacity) {
    Recorder *recorder = context;
    const size_t count = recorder->guest.read(recorder->guest.context, bytes, capacity);
    if (!count)
        return 0;
    VECTOR_RESERVE(recorder->arena, &recorder->input, recorder->input.count + count);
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
    assert(options->most_calls >= 1);
    const bool *wanted = symbols_choose(arena, program, &options->functions, error);
    if (!wanted)
        return NULL;
    Recorder *recorder = ARENA_NEW(arena, Recorder);
    *recorder = (Recorder){
        .arena = arena,
        .program = program,
        .options = options,
        .guest = *guest,
        .choice = {.arena = arena,
                   .program = program->program,
                   .wanted = wanted,
                   .most_calls = options->most_calls},
    };
    recorder->observer = call_choice_observer(&recorder->choice);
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

static void take_main(Recorder *recorder, Case *subject) {
    if (recorder->guest.file_count)
        subject->mistake = TEXT("it was given --file; write that case by hand, with 'files'");
    subject->input = (Text){recorder->input.items, recorder->input.count};
    for (uint32_t i = 0; i < recorder->guest.argument_count; i++)
        VECTOR_PUSH(recorder->arena, &subject->argv, recorder->guest.arguments[i]);
}

static void take_call(Recorder *recorder, Vm *vm, const VmFunction *function,
                      const ChosenCall *call) {
    const SnapshotRequest request = {.program = recorder->program,
                                     .entry = function,
                                     .functions = &call->functions,
                                     .most_bytes = recorder->options->most_bytes};
    const LlvmModule *module = function->module;
    Taken taken = {.function = function, .call = call};
    if (module->types[module->globals[function->body->global].type].variadic)
        taken.subject.mistake = TEXT("a case cannot pass variadic arguments");
    else if (function == recorder->main)
        take_main(recorder, &taken.subject);
    else
        snapshot_call(recorder->arena, vm, &request, &taken.subject);
    VECTOR_PUSH(recorder->arena, &recorder->taken, taken);
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    Recorder *recorder = context;
    FunctionCalls *calls = &recorder->choice.functions[function->index];
    const uint64_t ordinal = calls->call_count++;
    for (uint32_t i = 0; i < calls->chosen.count; i++) {
        if (calls->chosen.items[i].ordinal != ordinal)
            continue;
        take_call(recorder, vm, function, &calls->chosen.items[i]);
        if (--recorder->untaken == 0)
            vm_stop(vm, OUTCOME_LIMIT, "all calls are taken");
    }
}

/* Runs repeat exactly, so a call's ordinal means the same call as in the first run. */
static void take_calls(Recorder *recorder) {
    for (uint32_t i = 0; i < vm_function_count(recorder->program->program); i++) {
        recorder->choice.functions[i].call_count = 0;
        recorder->untaken += recorder->choice.functions[i].chosen.count;
    }
    if (!recorder->untaken)
        return;
    const VmObserver observer = {.context = recorder, .watch = watch_chosen, .enter = on_enter};
    VmOptions options = recorder->guest;
    options.input = (Text){recorder->input.items, recorder->input.count};
    options.read = NULL;
    options.write = drop_output;
    options.observer = &observer;
    SCOPED(vm_release) Vm *vm = vm_create(recorder->program->program, &options);
    vm_run_main(vm, recorder->main);
}

/* ---- Naming and checking */

/* The most readable name that means this function and no other. */
static void name_function(Recorder *recorder, const VmFunction *function, Case *subject) {
    const FunctionSpellings *spellings = &recorder->program->spellings[function->index];
    const Text names[] = {spellings->qualified, spellings->display, function->name.symbol};
    const Text modules[] = {{0}, path_base_name(function->name.module), function->name.module};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        subject->function = arena_copy_text(recorder->arena, names[i]);
        for (size_t j = 0; j < COUNT_OF(modules); j++) {
            subject->module = modules[j];
            const Case probe = {.function = subject->function, .module = subject->module};
            const FunctionMatch match =
                symbols_find_function(recorder->arena, recorder->program, &probe);
            if (match.function == function && !match.rival)
                return;
        }
    }
}

static void label_case(Recorder *recorder, const VmFunction *function, Case *subject) {
    subject->name = name_base(recorder->arena, function->name.symbol);
    subject->signature = layouts_signature(recorder->arena, function);
    subject->command = recorder->options->command;
    if (function == recorder->main)
        return;
    name_function(recorder, function, subject);
    layouts_record(recorder->arena, recorder->program, function, subject);
}

/* Only plain numbers are compared: a pointer has another address when the case runs by itself. */
static bool returns_the_same(const Taken *taken, const CaseValue *returned) {
    const LlvmModule *module = taken->function->module;
    const LlvmTypeId type = function_result_type(taken->function);
    if (!returned || returned->kind != CASE_NUMBER)
        return true;
    if (vm_value_words(module, type) != 1 || text_is(returned->text, "nan"))
        return true;
    uint64_t words[2] = {0};
    value_encode(&(ValueEncoder){.module = module}, type, returned, (uint8_t *)words);
    return words[0] == taken->call->result[0];
}

/* Runs the case as it will be read from the file. Gives it its expectation, or a mistake. */
static bool try_case(Recorder *recorder, Taken *taken, Digest *input, Error *error) {
    Arena *arena = recorder->arena;
    Case *subject = &taken->subject;
    SCOPED(buffer_release) Buffer json = {0};
    cases_write(&(CaseFile){.cases = {.items = subject, .count = 1}}, &json);
    CaseFile file;
    if (!cases_read(arena, &(Source){"the recording", buffer_text(&json)}, &file, error))
        return false;
    BoundCase bound;
    case_bind(arena, recorder->program, file.cases.items, NULL, vm_case_limits, &bound);
    RunSummary summary;
    subject->expect = expectation_make(arena, &bound, &summary);
    *input = bound.input;
    if (summary.outcome != OUTCOME_RETURNED)
        subject->mistake =
            arena_format(arena, "run by itself, its outcome is %s: %.*s",
                         outcome_names[summary.outcome], TEXT_FORMAT(summary.message));
    else if (!subject->expect.has_outcome)
        subject->mistake = TEXT("run by itself, its outcome depends on where its objects lie");
    else if (!returns_the_same(taken, subject->expect.returned))
        subject->mistake = TEXT("run by itself it returns another value, so it depends on the "
                                "state of the C library, such as a stream or rand");
    return true;
}

/* Adds the function's sound cases to the recording, or else a warning. */
static bool keep_function(Recorder *recorder, const VmFunction *function, Recording *recording,
                          Error *error) {
    Arena *arena = recorder->arena;
    Interner kept = {0}; /* the digests of their inputs, so that no two cases are alike */
    Text reason = {0};
    for (uint32_t i = 0; i < recorder->taken.count; i++) {
        Taken *taken = &recorder->taken.items[i];
        if (taken->function != function)
            continue;
        Digest input = {0};
        if (!taken->subject.mistake.length) {
            label_case(recorder, function, &taken->subject);
            if (!try_case(recorder, taken, &input, error))
                return false;
        }
        if (taken->subject.mistake.length) {
            reason = taken->subject.mistake;
        } else if (interner_find(&kept, digest_text(&input)) == TABLE_NONE) {
            interner_add_copy(arena, &kept, digest_text(&input));
            VECTOR_PUSH(arena, &recording->file.cases, taken->subject);
        }
    }
    if (kept.texts.count) {
        recording->function_count++;
        return true;
    }
    const Text name = recorder->program->spellings[function->index].qualified;
    const Text warning = arena_format(arena, "no call of %.*s is kept: %.*s", TEXT_FORMAT(name),
                                      TEXT_FORMAT(reason));
    VECTOR_PUSH(arena, &recording->warnings, warning);
    return true;
}

bool recorder_finish(Recorder *recorder, const VmFunction *main, Recording *recording,
                     Error *error) {
    const VmProgram *program = recorder->program->program;
    *recording = (Recording){0};
    recorder->main = main;
    take_calls(recorder);
    for (uint32_t i = 0; i < vm_function_count(program); i++) {
        if (!recorder->choice.functions[i].chosen.count)
            continue;
        if (!keep_function(recorder, vm_function(program, i), recording, error))
            return false;
    }
    return true;
}
