/* counted_object.c: compiles one source to optimized IR, archives that, and makes the object from
 * the same IR with counters added. */
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/project/build/call.h"
#include "engine/project/build/units.h"
#include "engine/rewrite/count.h"

/* Warnings that clang takes for errors unless it is told otherwise, and gcc need not. */
static const char *const tolerated[] = {"implicit-function-declaration",
                                        "implicit-int",
                                        "int-conversion",
                                        "incompatible-pointer-types",
                                        "incompatible-function-pointer-types",
                                        "return-type",
                                        "c++11-narrowing",
                                        "register",
                                        "dynamic-exception-spec",
                                        "reserved-user-defined-literal",
                                        "enum-constexpr-conversion",
                                        "missing-template-arg-list-after-template-kw",
                                        "invalid-constexpr",
                                        "non-pod-varargs"};

static void job_release(UnitJob *job) { arena_release(&job->arena); }

/* Warnings are errors only for the compiler that the project chose them for. */
static void add_warnings(const WrappedCall *call, TextVector *words) {
    const TextVector *warnings = &call->invocation.warnings;
    if (call->clang == &call->compiler) {
        words_add_all(call->arena, words, warnings);
        WORDS_ADD(call->arena, words, "-Wno-error=pass-failed"); /* only optimizing gives it */
        return;
    }
    for (uint32_t i = 0; i < warnings->count; i++)
        if (!word_matches(warnings->items[i], "-Werror* *-pedantic-errors"))
            words_add(call->arena, words, warnings->items[i]);
    WORDS_ADD(call->arena, words, "-Wno-unknown-warning-option",
              "-Wno-ignored-optimization-argument");
    for (size_t i = 0; i < COUNT_OF(tolerated); i++)
        words_add(call->arena, words, arena_format(call->arena, "-Wno-error=%s", tolerated[i]));
}

/* __FILE__ is to be what the build makes it. Debug info is mapped afterwards. */
static void add_macro_maps(const WrappedCall *call, TextVector *words) {
    const TextVector *flags = &call->invocation.flags;
    for (uint32_t i = 0; i < flags->count; i++) {
        Text map = flags->items[i];
        if (text_skip(&map, "-ffile-prefix-map=") || text_skip(&map, "-fmacro-prefix-map="))
            words_add(call->arena, words,
                      arena_format(call->arena, "-fmacro-prefix-map=%s", map.bytes));
    }
}

static bool write_counted(UnitJob *job, Text path, Text text, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const LlvmModule *module = llvm_load(&arena, path.bytes, text, error);
    if (!module)
        return false;
    SCOPED(buffer_release) Buffer counted = {0};
    SCOPED(buffer_release) Buffer plan = {0};
    if (!count_module(module, &counted, &plan, error))
        return false;
    const Text plan_path = path_join(&arena, job->staging->folder, TEXT(UNIT_PLAN_NAME));
    if (!file_write(plan_path.bytes, buffer_text(&plan), error))
        return false;
    return file_write(job_path(job, TEXT("counted"), "ll").bytes, buffer_text(&counted), error);
}

/* Counters go into the IR as clang wrote it, whose place the portable IR then takes. */
static bool count_and_archive(UnitJob *job, Error *error) {
    const Manifest *roots = &job->staging->result->manifest;
    SCOPED(arena_release) Arena arena = {0};
    const Text path = job_path(job, TEXT(""), "ll");
    Text text;
    if (!file_read(&arena, path.bytes, &text, error))
        return false;
    if (!write_counted(job, path, text, error))
        return false;
    SCOPED(buffer_release) Buffer module = {0};
    portable_module(roots, job->unit, text, &module);
    if (!file_write(path.bytes, buffer_text(&module), error))
        return false;
    const Text remarks_path = job_path(job, TEXT(""), "opt.yaml");
    if (!file_exists(remarks_path.bytes))
        return true;
    if (!file_read(&arena, remarks_path.bytes, &text, error))
        return false;
    SCOPED(buffer_release) Buffer remarks = {0};
    portable_remarks(roots, job->unit, text, &remarks);
    return file_write(remarks_path.bytes, buffer_text(&remarks), error);
}

static bool hand_over_dependencies(const WrappedCall *call, UnitJob *job, Text target,
                                   Error *error) {
    const Text path = job_path(job, TEXT(""), "d");
    if (!call->invocation.dependency_flags.count || !file_exists(path.bytes))
        return true;
    Text rule;
    if (!file_read(call->arena, path.bytes, &rule, error))
        return false;
    return file_write(call_dependency_file(call, target).bytes, rule, error);
}

static bool write_object(WrappedCall *call, UnitJob *job, const TextVector *flags, Text object,
                         Error *error) {
    Arena *arena = call->arena;
    const TextVector start = clang_in_place_of(arena, call->clang, &call->compiler);
    const Text counted = job_path(job, TEXT("counted"), "ll");
    TextVector words = {0};
    words_add_all(arena, &words, flags);
    WORDS_ADD(arena, &words, "-w", "-Qunused-arguments", "-Xclang", "-disable-llvm-passes", "-c",
              "-x", "ir", counted.bytes, "-o", object.bytes);
    if (!call_run(call, &start, words, error))
        return false;
    unlink(counted.bytes);
    return true;
}

static Compilation describe_unit(const WrappedCall *call, const InvocationInput *source,
                                 Text product) {
    Compilation unit = {.directory = call->directory,
                        .source = call_absolute(call, source->path),
                        .program = call->compiler.program,
                        .arguments = flags_optimized(call->arena, &call->invocation.flags),
                        .object = call_absolute(call, product),
                        .module = TEXT(UNIT_NAME)};
    if (source->language.length)
        WORDS_ADD(call->arena, &unit.arguments, "-x", source->language.bytes);
    return unit;
}

bool call_compile(WrappedCall *call, const InvocationInput *source, Text object, Text product,
                  Error *error) {
    Arena *arena = call->arena;
    const Compilation unit = describe_unit(call, source, product);
    CaptureResult result = {.manifest = call->toolbox.roots};
    const Staging staging = {.arena = arena,
                             .result = &result,
                             .folder = unit_folder(arena, call->toolbox.workspace, &unit)};
    /* No object may outlive its record. */
    if (file_is_regular(object.bytes))
        unlink(object.bytes);
    if (!folder_remove(staging.folder.bytes, error) || !folder_create(staging.folder.bytes, error))
        return false;

    /* clang gets the source as the build spelled it, for __FILE__ and the dependency file. */
    Compilation as_spelled = unit;
    as_spelled.source = source->path;
    TextVector build_flags = {0};
    SCOPED(job_release)
    UnitJob job = {.staging = &staging,
                   .unit = &as_spelled,
                   .compiler = &call->compiler,
                   .clang = call->clang,
                   .build_flags = &build_flags};
    WORDS_ADD(arena, &build_flags, "-Qunused-arguments");
    add_warnings(call, &build_flags);
    add_macro_maps(call, &build_flags);
    call_add_dependency_flags(call, product, job_path(&job, TEXT(""), "d"), &build_flags);
    TextVector flags = flags_keep(arena, &unit, call->compiler.kind, NULL);
    Text cpu = TEXT("");
    if (!job_compile_ir(&job, &flags, TEXT(""), &cpu, error))
        return false;
    buffer_add_text(&call->result->messages, job.messages);
    if (job.failure.length) {
        call->result->status = 1;
        return folder_remove(staging.folder.bytes, error);
    }
    job.unit = &unit;
    if (!count_and_archive(&job, error))
        return false;
    if (!hand_over_dependencies(call, &job, product, error))
        return false;
    if (call->compiler.kind == COMPILER_GCC) {
        TextVector own = flags_keep(arena, &unit, COMPILER_GCC, &result.manifest);
        job_compile_assembly(&job, &own, cpu);
    }
    if (!unit_record_write(&job, error))
        return false;
    return write_object(call, &job, &flags, object, error);
}
