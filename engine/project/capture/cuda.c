/* cuda.c: compiles one unit of CUDA again, for each of its architectures: to PTX, the figures of
 * `ptxas -v`, and SASS where nvdisasm is installed. */
#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"

#define ARCHITECTURE_FLAGS "-arch --gpu-architecture -code --gpu-code -gencode --generate-code"
#define JOINED_ARCHITECTURE_FLAGS                                                                  \
    "-arch=* --gpu-architecture=* -code=* --gpu-code=* -gencode=* --generate-code=*"

/* Moves the flags that choose architectures from flags to the result. */
static TextVector take_architecture_flags(Arena *arena, TextVector *flags) {
    TextVector taken = {0};
    uint32_t kept = 0;
    bool is_value = false;
    for (uint32_t i = 0; i < flags->count; i++) {
        const Text flag = flags->items[i];
        const bool is_name = word_matches(flag, ARCHITECTURE_FLAGS);
        if (is_value || is_name || word_matches(flag, JOINED_ARCHITECTURE_FLAGS))
            words_add(arena, &taken, flag);
        else
            flags->items[kept++] = flag;
        is_value = is_name;
    }
    flags->count = kept;
    return taken;
}

static TextVector nvcc_command(UnitJob *job, const TextVector *flags) {
    TextVector words = {0};
    words_add(&job->arena, &words, job->compiler->program);
    words_add_all(&job->arena, &words, flags);
    WORDS_ADD(&job->arena, &words, "-w", job->unit->source.bytes);
    return words;
}

/* Reads the architectures from a dry run of nvcc, since the flags may say only "native" or
 * "all-major", or nothing at all. False, with the job's failure set, if there is none. */
static bool find_architectures(UnitJob *job, const TextVector *flags, const TextVector *choice,
                               TextVector *architectures) {
    Arena *arena = &job->arena;
    TextVector words = nvcc_command(job, flags);
    words_add_all(arena, &words, choice);
    WORDS_ADD(arena, &words, "-c", "--dryrun");
    ProcessResult result;
    if (!job_run(job, &words, &result))
        return false;
    TextVector plan = {0};
    words_split(arena, result.messages, &plan);
    for (uint32_t i = 0; i < plan.count; i++) {
        Text word = plan.items[i];
        const bool follows_flag = i > 0 && text_is(plan.items[i - 1], "-arch");
        if (text_skip(&word, "-arch=sm_") || (follows_flag && text_skip(&word, "compute_")))
            words_include(arena, architectures, arena_format(arena, "sm_%s", word.bytes));
    }
    if (!architectures->count)
        job->failure = TEXT("nvcc compiles no device code for this entry");
    return architectures->count > 0;
}

static bool save(UnitJob *job, Text architecture, const char *extension, Text content,
                 const ManifestFile *details, Error *error) {
    const Text path = job_path(job, architecture, extension);
    job_list(job, architecture, extension, details);
    return file_write(path.bytes, content, error);
}

/* Timings would make the figures differ on every run. */
static Text figures_of(Arena *arena, Text messages) {
    SCOPED(buffer_release) Buffer figures = {0};
    Text line;
    while (text_split(&messages, '\n', &line))
        if (!text_contains(line, "Compile time"))
            buffer_format(&figures, "%.*s\n", TEXT_FORMAT(line));
    return buffer_finish(&figures, arena);
}

static bool disassemble(UnitJob *job, Text architecture, const ManifestFile *details,
                        Error *error) {
    Arena *arena = &job->arena;
    const Text beside = path_join(arena, path_folder(job->compiler->program), TEXT("nvdisasm"));
    const char *program =
        file_exists(beside.bytes) ? beside.bytes : process_find(arena, "nvdisasm");
    if (!program)
        return true;
    TextVector words = {0};
    WORDS_ADD(arena, &words, program, "--print-line-info",
              job_path(job, architecture, "cubin").bytes);
    ProcessResult result;
    if (!job_run(job, &words, &result))
        return true;
    const Text sass = roots_strip(arena, &job->staging->result->manifest, result.output);
    return save(job, architecture, "sass", sass, details, error);
}

static bool compile_for(UnitJob *job, const TextVector *flags, Text architecture, Error *error) {
    Arena *arena = &job->arena;
    const ManifestFile details = {.compiler = job->compiler->version,
                                  .flags = flags_describe(arena, flags),
                                  .cpu = architecture};
    TextVector common = nvcc_command(job, flags);
    WORDS_ADD(arena, &common, "-lineinfo", "-arch", architecture.bytes);
    job_map_roots(job, "-Xcompiler=", &common);

    const Text ptx_path = job_path(job, architecture, "ptx");
    TextVector to_ptx = {0};
    words_add_all(arena, &to_ptx, &common);
    job_ask_for_dependencies(job, &to_ptx);
    WORDS_ADD(arena, &to_ptx, "-ptx", "-o", ptx_path.bytes);
    ProcessResult result;
    if (!job_run(job, &to_ptx, &result))
        return true;

    /* The second run prints the figures of ptxas, and leaves a binary to disassemble. */
    TextVector to_cubin = {0};
    words_add_all(arena, &to_cubin, &common);
    WORDS_ADD(arena, &to_cubin, "-cubin", "-Xptxas=-v", "-o",
              job_path(job, architecture, "cubin").bytes);
    if (!job_run(job, &to_cubin, &result))
        return true;

    Text ptx;
    if (!file_read(arena, ptx_path.bytes, &ptx, error))
        return false;
    ptx = roots_strip(arena, &job->staging->result->manifest, ptx);
    if (!save(job, architecture, "ptx", ptx, &details, error))
        return false;
    if (!save(job, architecture, "ptxas.txt", figures_of(arena, result.messages), NULL, error))
        return false;
    return disassemble(job, architecture, &details, error);
}

bool unit_compile_cuda(UnitJob *job, Error *error) {
    TextVector flags =
        flags_keep(&job->arena, job->unit, COMPILER_NVCC, &job->staging->result->manifest);
    const TextVector choice = take_architecture_flags(&job->arena, &flags);
    TextVector architectures = {0};
    if (!find_architectures(job, &flags, &choice, &architectures))
        return true;
    for (uint32_t i = 0; i < architectures.count && !job->failure.length; i++)
        if (!compile_for(job, &flags, architectures.items[i], error))
            return false;
    return true;
}
