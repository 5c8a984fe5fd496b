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

static TextVector own_command(UnitJob *job, const TextVector *flags) {
    TextVector words = {0};
    words_add(&job->arena, &words, job->compiler->program);
    words_add_all(&job->arena, &words, flags);
    WORDS_ADD(&job->arena, &words, "-w", job->unit->source.bytes);
    return words;
}

/* nvcc compiles PTX for a virtual architecture, and assembles that for a real one. */
typedef struct {
    Text virtual, real; /* "compute_75" and "sm_86" */
} Architecture;

typedef VECTOR(Architecture) ArchitectureList;

static void add_architecture(Arena *arena, ArchitectureList *list, Text virtual, Text number) {
    const Architecture added = {arena_format(arena, "compute_%s", virtual.bytes),
                                arena_format(arena, "sm_%s", number.bytes)};
    for (uint32_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].real, added.real))
            return;
    VECTOR_PUSH(arena, list, added);
}

/* Reads the architectures from a dry run of nvcc, since the flags may say only "native" or
 * "all-major", or nothing at all. False, with the job's failure set, if there is none. */
static bool find_architectures(UnitJob *job, const TextVector *flags, const TextVector *choice,
                               ArchitectureList *architectures) {
    Arena *arena = &job->arena;
    TextVector words = own_command(job, flags);
    words_add_all(arena, &words, choice);
    WORDS_ADD(arena, &words, "-c", "--dryrun");
    ProcessResult result;
    if (!job_run(job, &words, &result))
        return false;
    TextVector plan = {0};
    words_split(arena, result.messages, &plan);
    /* Each call of the compiler is followed by those of the assembler. PTX that is shipped as it is
     * counts as made for the real architecture of its own number. */
    Text unassembled = {0}, virtual = TEXT("");
    for (uint32_t i = 0; i < plan.count; i++) {
        Text word = plan.items[i];
        if (i > 0 && text_is(plan.items[i - 1], "-arch") && text_skip(&word, "compute_")) {
            if (unassembled.length)
                add_architecture(arena, architectures, unassembled, unassembled);
            virtual = unassembled = word;
        } else if (virtual.length && text_skip(&word, "-arch=sm_")) {
            add_architecture(arena, architectures, virtual, word);
            unassembled.length = 0;
        }
    }
    if (unassembled.length)
        add_architecture(arena, architectures, unassembled, unassembled);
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

/* The first command writes PTX. The second prints the figures of ptxas, and leaves a binary to
 * disassemble. Each lacks only its output. */
static bool compile_for(UnitJob *job, const TextVector *flags, Text architecture, TextVector to_ptx,
                        TextVector to_cubin, Error *error) {
    Arena *arena = &job->arena;
    const ManifestFile details = {.compiler = job->compiler->version,
                                  .flags = flags_describe(arena, flags),
                                  .cpu = architecture};
    const Text ptx_path = job_path(job, architecture, "ptx");
    job_ask_for_dependencies(job, &to_ptx);
    WORDS_ADD(arena, &to_ptx, "-o", ptx_path.bytes);
    WORDS_ADD(arena, &to_cubin, "-o", job_path(job, architecture, "cubin").bytes);
    ProcessResult result;
    if (!job_run(job, &to_ptx, &result) || !job_run(job, &to_cubin, &result))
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

static bool compile_with_nvcc(UnitJob *job, const TextVector *flags, Architecture architecture,
                              Error *error) {
    Arena *arena = &job->arena;
    TextVector to_ptx = own_command(job, flags), to_cubin = own_command(job, flags);
    WORDS_ADD(arena, &to_ptx, "-lineinfo", "-arch", architecture.virtual.bytes, "-ptx");
    WORDS_ADD(arena, &to_cubin, "-lineinfo", "-arch", architecture.virtual.bytes, "-code",
              architecture.real.bytes, "-cubin", "-Xptxas=-v");
    job_map_roots(job, "-Xcompiler=", &to_ptx);
    job_map_roots(job, "-Xcompiler=", &to_cubin);
    return compile_for(job, flags, architecture.real, to_ptx, to_cubin, error);
}

static bool compile_with_clang(UnitJob *job, const TextVector *flags, Text architecture,
                               Error *error) {
    Arena *arena = &job->arena;
    TextVector own = {0};
    words_add_all(arena, &own, flags);
    WORDS_ADD(arena, &own, "--cuda-device-only",
              arena_format(arena, "--offload-arch=%s", architecture.bytes).bytes);
    if (!job_compile_ir(job, &own, architecture, &(Text){0}, error))
        return false;
    TextVector to_ptx = own_command(job, &own), to_cubin = own_command(job, &own);
    WORDS_ADD(arena, &to_ptx, "-gline-tables-only", "-S");
    WORDS_ADD(arena, &to_cubin, "-gline-tables-only", "-c", "-Xcuda-ptxas", "-v");
    job_map_roots(job, "", &to_ptx);
    job_map_roots(job, "", &to_cubin);
    return job->failure.length || compile_for(job, &own, architecture, to_ptx, to_cubin, error);
}

/* As with nvcc, a dry run tells the architectures. */
bool job_compile_device_code(UnitJob *job, TextVector *flags, Error *error) {
    Arena *arena = &job->arena;
    TextVector words = own_command(job, flags), plan = {0}, architectures = {0}, rest = {0};
    WORDS_ADD(arena, &words, "-c", "-###");
    ProcessResult result;
    if (!job_run(job, &words, &result)) {
        /* The plan's commands follow the errors, each after a blank and in quotes. */
        const size_t plan_start = text_find(job->failure, "\n \"");
        job->failure = arena_copy_text(arena, text_slice(job->failure, 0, plan_start));
        return true;
    }
    words_split(arena, result.messages, &plan);
    for (uint32_t i = 1; i < plan.count; i++)
        if (text_is(plan.items[i - 1], "-target-cpu") && text_starts_with(plan.items[i], "sm_"))
            words_include(arena, &architectures, plan.items[i]);
    for (uint32_t i = 0; i < flags->count; i++)
        if (!word_matches(flags->items[i], "--cuda-gpu-arch=* --offload-arch=* --cuda-*-only"))
            words_add(arena, &rest, flags->items[i]);
    for (uint32_t i = 0; i < architectures.count && !job->failure.length; i++)
        if (!compile_with_clang(job, &rest, architectures.items[i], error))
            return false;
    *flags = rest;
    WORDS_ADD(arena, flags, "--cuda-host-only");
    return true;
}

bool unit_compile_cuda(UnitJob *job, Error *error) {
    TextVector flags =
        flags_keep(&job->arena, job->unit, COMPILER_NVCC, &job->staging->result->manifest);
    const TextVector choice = take_architecture_flags(&job->arena, &flags);
    ArchitectureList architectures = {0};
    if (!find_architectures(job, &flags, &choice, &architectures))
        return true;
    for (uint32_t i = 0; i < architectures.count && !job->failure.length; i++)
        if (!compile_with_nvcc(job, &flags, architectures.items[i], error))
            return false;
    return true;
}
