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
#include "engine/run/record/data_files.h"
#include "engine/run/record/snapshot.h"
#include "engine/run/record/trimming.h"

/* Trimming may leave little of a case, so a snapshot may hold this much whatever its limit. */
enum { UNTRIMMED_BYTES = 64 << 20 };

/* A chosen call that the second run has copied. */
typedef struct {
    Case subject;
    const VmFunction *function;
    const ChosenCall *call; /* NULL for main */
    CaseReads reads;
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
    bool wants_main;
    VECTOR(Taken) taken;
    Interner patterns;
    DataFiles data;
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

Recorder *recorder_create(Arena *arena, CaseProgram *program, const VmFunction *main,
                          const RecordOptions *options, VmOptions *guest, Error *error) {
    assert(options->most_calls >= 1);
    bool *wanted = symbols_choose(arena, program, &options->functions, error);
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
    recorder->data = (DataFiles){.arena = arena, .folder = options->data_folder};
    /* main needs no choosing, and may end without returning. */
    recorder->main = main;
    recorder->wants_main = wanted[main->index];
    wanted[main->index] = false;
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

static void take_main(Recorder *recorder) {
    Taken taken = {.function = recorder->main};
    taken.subject.input = (Text){recorder->input.items, recorder->input.count};
    for (uint32_t i = 0; i < recorder->guest.argument_count; i++)
        VECTOR_PUSH(recorder->arena, &taken.subject.argv, recorder->guest.arguments[i]);
    VECTOR_PUSH(recorder->arena, &recorder->taken, taken);
}

static void take_call(Recorder *recorder, Vm *vm, const VmFunction *function,
                      const ChosenCall *call) {
    const SnapshotRequest request = {.program = recorder->program,
                                     .entry = function,
                                     .functions = &call->functions,
                                     .most_bytes =
                                         GREATER(recorder->options->most_bytes, UNTRIMMED_BYTES),
                                     .patterns = &recorder->patterns};
    const LlvmModule *module = function->module;
    Taken taken = {.function = function, .call = call};
    if (module->types[module->globals[function->body->global].type].variadic)
        taken.subject.mistake = TEXT("a case cannot pass variadic arguments");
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
    for (uint32_t i = 0; i < recorder->guest.variable_count; i++)
        VECTOR_PUSH(recorder->arena, &subject->variables, recorder->guest.variables[i]);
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

/* Binds the case as it will be read from the file. contents are those of its files. */
static bool bind_copy(Recorder *recorder, Arena *arena, Case *subject, const Text *contents,
                      BoundCase *bound, Error *error) {
    data_files_take_buffers(&recorder->data, subject);
    SCOPED(buffer_release) Buffer json = {0};
    cases_write(&(CaseFile){.cases = {.items = subject, .count = 1}}, &json);
    const BufferLoader loader = data_files_loader(&recorder->data);
    CaseFile file;
    if (!cases_read(arena, &(Source){"the recording", buffer_text(&json)}, &loader, &file, error))
        return false;
    case_bind(arena, recorder->program, file.cases.items, contents, vm_case_limits, bound);
    return true;
}

static Text *list_contents(Recorder *recorder, Arena *arena, const Case *subject) {
    Text *contents = ARENA_ARRAY(arena, Text, subject->files.count);
    for (uint32_t i = 0; i < subject->files.count; i++)
        contents[i] = data_files_content(&recorder->data, subject->files.items[i].value);
    return contents;
}

/* Runs the case with all the files that the program had, notes what it reads of its large buffers,
 * and leaves it the files that it uses. */
static bool survey_case(Recorder *recorder, Taken *taken, const CasePairList *files, Error *error) {
    Case *subject = &taken->subject;
    label_case(recorder, taken->function, subject);
    if (!files->count && !trimming_may_help(subject))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    BoundCase bound;
    subject->files = *files;
    if (!bind_copy(recorder, &scratch, subject, list_contents(recorder, &scratch, subject), &bound,
                   error))
        return false;
    taken->reads = trimming_watch(recorder->arena, &bound);
    subject->files = (CasePairList){0};
    for (uint32_t i = 0; i < files->count; i++)
        if (taken->reads.used_files[i])
            VECTOR_PUSH(recorder->arena, &subject->files, files->items[i]);
    return true;
}

static Text judge_main(const Recorder *recorder, const RunSummary *summary) {
    const bool ended = outcome_is_normal_end(summary->outcome);
    if (ended && text_is(summary->returned, "0"))
        return TEXT("");
    if (!ended && summary->outcome != OUTCOME_TRAPPED)
        return arena_format(recorder->arena, "as a case, its outcome is %s: %.*s",
                            outcome_names[summary->outcome], TEXT_FORMAT(summary->message));
    return recorder->options->allows_failure
               ? TEXT("")
               : TEXT("it failed; to save that as what is expected, pass --allow-failure");
}

/* Runs the case by itself, and gives it its expectation or a mistake. */
static bool try_case(Recorder *recorder, Taken *taken, Digest *input, Error *error) {
    Arena *arena = recorder->arena;
    Case *subject = &taken->subject;
    BoundCase bound;
    if (!bind_copy(recorder, arena, subject, list_contents(recorder, arena, subject), &bound,
                   error))
        return false;
    RunSummary summary;
    subject->expect = expectation_make(arena, &bound, &summary);
    *input = bound.input;
    if (!subject->expect.has_outcome)
        subject->mistake = TEXT("run by itself, its outcome depends on where its objects lie");
    else if (!taken->call)
        subject->mistake = judge_main(recorder, &summary);
    else if (summary.outcome != OUTCOME_RETURNED)
        subject->mistake =
            arena_format(arena, "run by itself, its outcome is %s: %.*s",
                         outcome_names[summary.outcome], TEXT_FORMAT(summary.message));
    else if (!returns_the_same(taken, subject->expect.returned))
        subject->mistake = TEXT("run by itself it returns another value, so it depends on the "
                                "state of the C library, such as a stream or rand");
    return true;
}

/* Leaves each case only what it needs. */
static bool shrink_cases(Recorder *recorder, Error *error) {
    CasePairList files = {0};
    for (uint32_t i = 0; i < recorder->guest.file_count; i++) {
        const VmFile *file = &recorder->guest.files[i];
        const Text path = text_ends_with(file->name, "/")
                              ? TEXT("")
                              : data_files_add(&recorder->data, file->content, false);
        VECTOR_PUSH(recorder->arena, &files,
                    (CasePair){arena_copy_text(recorder->arena, file->name), path});
    }
    Trimmer trimmer = {.arena = recorder->arena};
    for (uint32_t i = 0; i < recorder->taken.count; i++) {
        Taken *taken = &recorder->taken.items[i];
        if (taken->subject.mistake.length)
            continue;
        if (!survey_case(recorder, taken, &files, error))
            return false;
        trimming_plan(&trimmer, &taken->subject, &taken->reads);
    }
    for (uint32_t i = 0; i < recorder->taken.count; i++) {
        Taken *taken = &recorder->taken.items[i];
        if (!taken->subject.mistake.length &&
            trimming_apply(&trimmer, &taken->subject, &taken->reads) >
                recorder->options->most_bytes)
            taken->subject.mistake = TEXT("it reaches more memory than --max-bytes allows");
    }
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
        if (!taken->subject.mistake.length && !try_case(recorder, taken, &input, error))
            return false;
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

bool recorder_finish(Recorder *recorder, Recording *recording, Error *error) {
    const VmProgram *program = recorder->program->program;
    *recording = (Recording){0};
    take_calls(recorder);
    if (recorder->wants_main)
        take_main(recorder);
    if (!shrink_cases(recorder, error))
        return false;
    for (uint32_t i = 0; i < vm_function_count(program); i++) {
        const bool is_wanted_main = recorder->wants_main && i == recorder->main->index;
        if (!recorder->choice.functions[i].chosen.count && !is_wanted_main)
            continue;
        if (!keep_function(recorder, vm_function(program, i), recording, error))
            return false;
    }
    recording->data = data_files_pack(&recorder->data, &recording->file);
    return true;
}
