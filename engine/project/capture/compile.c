/* compile.c: compiles one unit of C or C++ again: to IR and remarks with clang, and in a project
 * of gcc's also to gcc's own assembly. */
#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/passes/lines.h"
#include "engine/project/capture/compilation.h"
#include "engine/project/capture/dependencies.h"

bool job_run(UnitJob *job, const TextVector *words, ProcessResult *result) {
    Arena *arena = &job->arena;
    Error problem;
    *result = (ProcessResult){0};
    TextVector command = {0};
    if (job->unit->environment.count)
        WORDS_ADD(arena, &command, "env");
    words_add_all(arena, &command, &job->unit->environment);
    words_add_all(arena, &command, words);
    if (!words_run(arena, &command, job->unit->directory, result, &problem)) {
        job->failure = error_text(arena, &problem);
        job->messages = job->failure;
        return false;
    }
    job->messages = result->messages;
    if (result->status == 0)
        return true;
    job->failure = capture_excerpt(arena, result->messages, &job->definitions);
    if (!job->failure.length)
        job->failure =
            arena_format(arena, "%s ended with status %d", words->items[0].bytes, result->status);
    return false;
}

static Text stage_of(Arena *arena, Text label, const char *extension) {
    return arena_format(arena, "%.*s%s%s", TEXT_FORMAT(label), label.length ? "." : "", extension);
}

static Text file_name(UnitJob *job, Text label, const char *extension) {
    const Text stage = stage_of(&job->arena, label, extension);
    return arena_format(&job->arena, "%s.%.*s", job->unit->module.bytes, TEXT_FORMAT(stage));
}

Text job_path(UnitJob *job, Text label, const char *extension) {
    return path_join(&job->arena, job->staging->folder, file_name(job, label, extension));
}

void job_list(UnitJob *job, Text label, const char *extension, const ManifestFile *details) {
    ManifestFile file = details ? *details : (ManifestFile){0};
    file.path = file_name(job, label, extension);
    file.module = job->unit->module;
    TextVector dependencies = {0};
    if (details) {
        file.stage = stage_of(&job->arena, label, extension);
        dependency_file_read(&job->arena, job_path(job, TEXT(""), "d").bytes, job->unit->directory,
                             &dependencies);
    }
    VECTOR_PUSH(&job->arena, &job->files, file);
    VECTOR_PUSH(&job->arena, &job->dependencies, dependencies);
}

void job_ask_for_dependencies(UnitJob *job, TextVector *words) {
    WORDS_ADD(&job->arena, words, "-MD", "-MT", "unit", "-MF", job_path(job, TEXT(""), "d").bytes);
}

void job_map_roots(UnitJob *job, const char *lead, TextVector *words) {
    const Manifest *manifest = &job->staging->result->manifest;
    /* Where two maps fit a path, compilers take the later. */
    for (uint32_t i = 0; i < manifest->roots.count; i++) {
        const ManifestRoot *root = &manifest->roots.items[i];
        words_add(&job->arena, words,
                  arena_format(&job->arena, "%s-ffile-prefix-map=%s/=%s", lead, root->folder.bytes,
                               root->prefix.bytes));
    }
}

static TextVector clang_command(UnitJob *job, const TextVector *flags, Text level) {
    Arena *arena = &job->arena;
    TextVector words = clang_in_place_of(arena, job->clang, job->compiler);
    for (uint32_t i = 0; i < flags->count; i++) {
        /* Pass -include to the front end directly: clang's driver would take a precompiled header
         * that lies beside the named one. */
        const bool is_for_front_end = i > 0 && text_is(flags->items[i - 1], "-Xclang");
        if (text_is(flags->items[i], "-include") && !is_for_front_end)
            WORDS_ADD(arena, &words, "-Xclang", "-include", "-Xclang");
        else
            words_add(arena, &words, flags->items[i]);
    }
    if (!job->build_flags)
        WORDS_ADD(arena, &words, "-w");
    WORDS_ADD(arena, &words, "-g", "-S", "-emit-llvm", "-fno-discard-value-names",
              "-fno-color-diagnostics", "-fdebug-compilation-dir=.",
              "-foptimization-record-passes=inline|vectorize|unroll");
    /* Without it a class is described only beside its constructor, and a case could not tell that
     * the class has changed. */
    WORDS_ADD(arena, &words, "-fstandalone-debug");
    if (job->build_flags) {
        words_add_all(arena, &words, job->build_flags);
    } else {
        job_map_roots(job, "", &words);
        job_ask_for_dependencies(job, &words);
    }
    /* Or clang would replace the compiled interface that the build has made. */
    const bool is_interface =
        word_matches(job->unit->source, MODULE_NAMES) || words_contain(flags, TEXT("c++-module"));
    if (is_interface && !job->build_flags)
        words_add(arena, &words,
                  arena_format(arena, "-fmodule-output=%s", job_path(job, level, "pcm").bytes));
    const Text remarks = job_path(job, level, "opt.yaml");
    words_add(arena, &words,
              arena_format(arena, "-foptimization-record-file=%.*s", TEXT_FORMAT(remarks)));
    WORDS_ADD(arena, &words, job->unit->source.bytes, "-o", job_path(job, level, "ll").bytes);
    return words;
}

/* A prefix map does not reach the two lines that name a module's source. */
static bool rewrite_heading(UnitJob *job, Text path, Text module, Error *error) {
    const Text heading = text_slice(module, 0, text_find(module, "\ntarget "));
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_text(&out, roots_strip(&job->arena, &job->staging->result->manifest, heading));
    buffer_add_text(&out, text_from(module, heading.length));
    return file_write(path.bytes, buffer_text(&out), error);
}

/* Runs clang. In a project of gcc's it tries again without the flags that clang rejects, and takes
 * those out of flags. False, with the job's failure set, if the unit does not compile. */
static bool run_clang(UnitJob *job, TextVector *flags, Text level) {
    for (;;) {
        const TextVector words = clang_command(job, flags, level);
        ProcessResult result;
        if (job_run(job, &words, &result))
            return true;
        if (job->compiler->kind != COMPILER_GCC)
            return false;
        if (!flags_drop_rejected(&job->arena, flags, result.messages, &job->dropped_flags))
            return false;
        job->failure = TEXT("");
    }
}

/* The symbols of the module's functions that the user asked for, with a comma after each. */
static void add_wanted_symbols(const UnitJob *job, Text module, Buffer *out) {
    const TextVector *patterns = &job->staging->options->passes;
    for (Text line; patterns->count && text_split(&module, '\n', &line);) {
        if (!text_starts_with(line, "define "))
            continue;
        SCOPED(arena_release) Arena arena = {0};
        const Text symbol = name_without_sigil(line_defined_name(line));
        bool is_wanted = false;
        for (uint32_t i = 0; i < patterns->count; i++)
            is_wanted |= word_matches(symbol, patterns->items[i].bytes) ||
                         word_matches(name_qualified(&arena, symbol), patterns->items[i].bytes);
        if (is_wanted)
            buffer_format(out, "%.*s,", TEXT_FORMAT(symbol));
    }
}

/* Compiles the unit once more, since only the module tells which symbols the patterns mean. */
static bool dump_passes(UnitJob *job, const TextVector *flags, Text module, Error *error) {
    enum { FIRST_WITH_WHOLE_LOOP_DUMPS = 20 };
    Arena *arena = &job->arena;
    SCOPED(buffer_release) Buffer symbols = {0};
    add_wanted_symbols(job, module, &symbols);
    if (!symbols.length)
        return true;
    symbols.length--;
    TextVector words = {0};
    WORDS_ADD(arena, &words, "sh", "-c", "exec \"$@\" 2>\"$0\"",
              job_path(job, TEXT(""), "passes.txt").bytes);
    const TextVector command = clang_in_place_of(arena, job->clang, job->compiler);
    words_add_all(arena, &words, &command);
    words_add_all(arena, &words, flags);
    job_map_roots(job, "", &words);
    WORDS_ADD(
        arena, &words, "-w", "-S", "-emit-llvm", "-fno-discard-value-names",
        job->unit->source.bytes, "-o", "/dev/null", "-mllvm", "-print-changed", "-mllvm",
        arena_format(arena, "-filter-print-funcs=%.*s", TEXT_FORMAT(buffer_text(&symbols))).bytes);
    if (clang_release(job->clang) >= FIRST_WITH_WHOLE_LOOP_DUMPS)
        WORDS_ADD(arena, &words, "-mllvm", "-print-loop-func-scope");
    ProcessResult result;
    if (!job_run(job, &words, &result))
        return error_set(error, "%s: its passes could not be dumped: %.*s", job->unit->module.bytes,
                         TEXT_FORMAT(job->failure));
    job_list(job, TEXT(""), "passes.txt", NULL);
    return true;
}

bool job_compile_ir(UnitJob *job, TextVector *flags, Text level, Text *cpu, Error *error) {
    if (!run_clang(job, flags, level))
        return true;
    SCOPED(arena_release) Arena contents = {0};
    const Text path = job_path(job, level, "ll");
    Text module;
    if (!file_read(&contents, path.bytes, &module, error))
        return false;
    if (!job->build_flags && !rewrite_heading(job, path, module, error))
        return false;
    *cpu = capture_target_cpu(&job->arena, module);
    ManifestFile details = {
        .compiler = job->clang->version, .flags = flags_describe(&job->arena, flags), .cpu = *cpu};
    if (job->compiler->kind == COMPILER_GCC)
        details.note = TEXT("The project is built with gcc; this IR is clang's.");
    job_list(job, level, "ll", &details);
    if (!level.length && !job->build_flags && !dump_passes(job, flags, module, error))
        return false;

    /* Where no pass made a remark, the file is missing or empty. */
    const Text remarks_path = job_path(job, level, "opt.yaml");
    if (!file_exists(remarks_path.bytes))
        return true;
    Text remarks;
    if (!file_read(&contents, remarks_path.bytes, &remarks, error))
        return false;
    if (remarks.length)
        job_list(job, level, "opt.yaml", NULL);
    return true;
}

static TextVector gcc_command(UnitJob *job, const TextVector *flags) {
    Arena *arena = &job->arena;
    TextVector words = {0};
    words_add(arena, &words, job->compiler->program);
    words_add_all(arena, &words, flags);
    WORDS_ADD(arena, &words, "-w", "-g1", "-S", "-fdiagnostics-color=never");
    words_add(arena, &words,
              arena_format(arena, "-fdebug-prefix-map=%s=.", job->unit->directory.bytes));
    job_map_roots(job, "", &words);
    job_ask_for_dependencies(job, &words);
    WORDS_ADD(arena, &words, job->unit->source.bytes, "-o", job_path(job, TEXT(""), "s").bytes);
    return words;
}

void job_compile_assembly(UnitJob *job, TextVector *flags, Text cpu) {
    Arena *arena = &job->arena;
    TextVector words = gcc_command(job, flags);
    ProcessResult result;
    while (!job_run(job, &words, &result)) {
        /* A build whose probes clang has answered may pass flags that only clang knows. */
        if (!job->build_flags ||
            !flags_drop_rejected(arena, flags, result.messages, &(TextVector){0}))
            return;
        job->failure = TEXT("");
        words = gcc_command(job, flags);
    }
    const ManifestFile details = {
        .compiler = job->compiler->version, .flags = flags_describe(arena, flags), .cpu = cpu};
    job_list(job, TEXT(""), "s", &details);
}

static bool compile_stages(UnitJob *job, Error *error) {
    Arena *arena = &job->arena;
    const TextVector *levels = &job->staging->options->levels;
    TextVector flags =
        flags_keep(arena, job->unit, job->compiler->kind, &job->staging->result->manifest);
    Text cpu = TEXT("");
    job->failure = job->clang->problem;
    const bool is_cuda =
        text_ends_with(job->unit->source, ".cu") || words_contain(&flags, TEXT("cuda"));
    if (is_cuda && job->compiler->kind == COMPILER_CLANG &&
        !job_compile_device_code(job, &flags, error))
        return false;
    /* First with the project's own flags, then at each further level. */
    for (uint32_t i = 0; i <= levels->count && !job->failure.length; i++) {
        const Text level = i ? levels->items[i - 1] : TEXT("");
        TextVector own = {0};
        words_add_all(arena, &own, &flags);
        if (i)
            words_add(arena, &own, arena_format(arena, "-%s", level.bytes));
        if (!job_compile_ir(job, &own, level, &cpu, error))
            return false;
    }
    if (job->compiler->kind == COMPILER_GCC)
        job_compile_assembly(job, &flags, cpu);
    return true;
}

bool unit_compile(UnitJob *job, Error *error) {
    job->failure = job->unit->problem.length ? job->unit->problem : job->compiler->problem;
    if (job->failure.length)
        return true;
    const Text folder = arena_copy_text(&job->arena, path_folder(job_path(job, TEXT(""), "ll")));
    if (!folder_create(folder.bytes, error))
        return false;
    if (job->compiler->kind == COMPILER_NVCC)
        return unit_compile_cuda(job, error);
    return compile_stages(job, error);
}
