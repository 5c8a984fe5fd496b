/* plugins_phase.c: runs the plugins that the settings name. What they write joins the inputs, so
 * the later phases read and archive it like any other file. */
#include "engine/base/files.h"
#include "engine/base/process.h"
#include "engine/fileset/naming.h"
#include "engine/ingest/phases.h"
#include "engine/ingest/records/reader.h"

typedef struct {
    const PluginSetting *plugin;
    CommitFile file;    /* what it matched */
    bool is_module;     /* so its standard output is records about that file */
    const char *folder; /* for what it writes */
    bool failed;
    Error failure;
} PluginJob;

typedef struct {
    Ingest *ingest;
    const char *home; /* the folder of the settings */
    VECTOR(PluginJob) jobs;
    VECTOR(CommitFile) written;
} PluginsPhase;

static Text last_line(Text text) {
    text = text_trim(text);
    return text_from(text, text_find_last(text, '\n') + 1);
}

/* "x.ll.plugin-1-check.records.jsonl" */
static bool save_records(Arena *arena, const PluginsPhase *phase, const PluginJob *job,
                         Text records, Error *error) {
    const Text name = path_base_name(job->plugin->name);
    const Text path = arena_format(arena, "%s/%.*s" PLUGIN_OUTPUT_MARK "%td-%.*s.records.jsonl",
                                   job->folder, TEXT_FORMAT(path_base_name(job->file.path)),
                                   job->plugin - phase->ingest->inputs->settings.plugins.items + 1,
                                   TEXT_FORMAT(name));
    return path.bytes ? file_write(path.bytes, records, error) : error_memory(error);
}

static bool run_plugin(Arena *arena, const PluginsPhase *phase, PluginJob *job, Error *error) {
    const PluginSetting *plugin = job->plugin;
    size_t count = 0;
    while (plugin->command[count])
        count++;
    const char **arguments = ARENA_ARRAY(arena, const char *, count + 2);
    const char *environment[] = {arena_format(arena, "IRLENS_OUT=%s", job->folder).bytes, NULL};
    const Text path = path_resolve(arena, job->file.origin);
    if (!arguments || arena->failed)
        return error_memory(error);
    memcpy(arguments, plugin->command, count * sizeof *arguments);
    arguments[count] = path.bytes ? path.bytes : job->file.origin;
    if (!folder_create(job->folder, error))
        return false;
    const ProcessRequest request = {arguments, phase->home, environment,
                                    .seconds = plugin->seconds};
    const Location where = {job->file.path.bytes};
    ProcessResult result;
    job->failed = true;
    if (!process_run(arena, &request, &result, error)) {
        SCOPED(buffer_release) Buffer reason = {0};
        error_describe(error, &reason);
        error_at(&job->failure, where, "the plugin '%s' did not run: %s", plugin->name.bytes,
                 buffer_string(&reason));
        buffer_release(&reason);
        return !error->out_of_memory;
    }
    const Text said = last_line(result.messages);
    if (result.timed_out)
        error_at(&job->failure, where, "the plugin '%s' was stopped after %u s", plugin->name.bytes,
                 plugin->seconds);
    else if (result.status)
        error_at(&job->failure, where, "the plugin '%s' failed with status %d%s%.*s",
                 plugin->name.bytes, result.status, said.length ? ": " : "", TEXT_FORMAT(said));
    job->failed = result.timed_out || result.status;
    return job->failed || !job->is_module || !result.output.length ||
           save_records(arena, phase, job, result.output, error);
}

static bool produce(void *context, size_t number, Error *error) {
    const PluginsPhase *phase = context;
    SCOPED(arena_release) Arena arena = {0};
    const bool ran = run_plugin(&arena, phase, &phase->jobs.items[number], error);
    arena_release(&arena);
    return ran;
}

/* A written file is known as if it lay beside the one that the plugin was run on. */
static bool consume(void *context, size_t number, Error *error) {
    PluginsPhase *phase = context;
    PluginJob *job = &phase->jobs.items[number];
    Ingest *ingest = phase->ingest;
    Arena *arena = ingest->arena;
    TextVector names = {0};
    progress_update(ingest->request->options.progress, "plugins", number + 1, phase->jobs.count,
                    job->file.path);
    if (job->failed)
        return problem_add(arena, &ingest->result->errors, &job->file, &job->failure) ||
               error_memory(error);
    if (!folder_list(arena, job->folder, &names, error))
        return false;
    const Text beside = text_slice(job->file.path, 0, text_find_last(job->file.path, '/') + 1);
    for (uint32_t i = 0; i < names.count; i++) {
        CommitFile file = {
            .path = arena_format(arena, "%.*s%s", TEXT_FORMAT(beside), names.items[i].bytes),
            .config = job->file.config,
            .root = job->file.root,
            .origin = path_join(arena, text_of(job->folder), names.items[i]).bytes,
            .temporary = true,
            .in_share = true};
        bool known;
        if (arena->failed ||
            !naming_classify(arena, &ingest->inputs->settings.stages, &file, &known) ||
            (known && !VECTOR_PUSH(arena, &phase->written, file)))
            return error_memory(error);
    }
    return true;
}

static bool plan_file(PluginsPhase *phase, const CommitFile *file, bool is_module) {
    const Settings *settings = &phase->ingest->inputs->settings;
    for (uint32_t i = 0; i < settings->plugins.count; i++) {
        const PluginSetting *plugin = &settings->plugins.items[i];
        if (settings_match(plugin->match, fileset_below_root(file, file->path)) &&
            !VECTOR_PUSH(phase->ingest->arena, &phase->jobs, (PluginJob){plugin, *file, is_module}))
            return false;
    }
    return true;
}

/* Files that are no compiler output, such as a Julia program, are the first shard's. */
static bool plan_other_files(PluginsPhase *phase, uint32_t index, Error *error) {
    Arena *arena = phase->ingest->arena;
    const FileRoot *root = &phase->ingest->inputs->roots.items[index];
    TextVector names = {0};
    if (!root->whole || phase->ingest->request->shard > 1)
        return true;
    if (!folder_list(arena, root->folder.bytes, &names, error))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        const CommitFile file = {.path = path_join(arena, root->config, names.items[i]),
                                 .config = root->config,
                                 .root = index,
                                 .origin = path_join(arena, root->folder, names.items[i]).bytes};
        if (arena->failed ||
            (!fileset_find(phase->ingest->inputs, file.path) && !plan_file(phase, &file, false)))
            return error_memory(error);
    }
    return true;
}

static bool plan_jobs(PluginsPhase *phase, Error *error) {
    Ingest *ingest = phase->ingest;
    const FileSet *inputs = ingest->inputs;
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        const CommitFile *file = &inputs->files.items[i];
        if (file->role == ROLE_SETTINGS)
            phase->home = arena_copy_text(ingest->arena, path_folder(text_of(file->origin))).bytes;
        if (file->role == ROLE_MODULE && file->in_share && !plan_file(phase, file, true))
            return error_memory(error);
    }
    for (uint32_t i = 0; i < inputs->roots.count; i++)
        if (!plan_other_files(phase, i, error))
            return false;
    if (!(ingest->plugin_folder = folder_create_temporary(ingest->arena, error)))
        return false;
    const Text folder = path_resolve(ingest->arena, ingest->plugin_folder);
    for (uint32_t i = 0; i < phase->jobs.count; i++)
        phase->jobs.items[i].folder =
            arena_format(ingest->arena, "%.*s/%u", TEXT_FORMAT(folder), i).bytes;
    return (folder.bytes && !ingest->arena->failed) || error_memory(error);
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(((const CommitFile *)left)->path, ((const CommitFile *)right)->path);
}

/* What a plugin wrote tonight replaces a file of the same path, which an export leaves behind. */
static bool join_inputs(PluginsPhase *phase, Error *error) {
    Ingest *ingest = phase->ingest;
    FileSet *inputs = ingest->inputs;
    Interner paths = {0};
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < phase->written.count; i++) {
        const CommitFile *file = &phase->written.items[i], *old = fileset_find(inputs, file->path);
        if (interner_find(&paths, file->path) != TABLE_NONE) {
            error_at(error, (Location){file->path.bytes},
                     "two runs of plugins wrote this file; only the first is read");
            if (!problem_add(ingest->arena, &ingest->result->errors, file, error))
                return false;
            continue;
        }
        if (interner_add(ingest->arena, &paths, file->path) == TABLE_NONE)
            return error_memory(error);
        if (old)
            inputs->files.items[old - inputs->files.items] = *file;
        else
            phase->written.items[fresh++] = *file;
    }
    for (uint32_t i = 0; i < fresh; i++)
        if (!VECTOR_PUSH(ingest->arena, &inputs->files, phase->written.items[i]))
            return error_memory(error);
    VECTOR_SORT(&inputs->files, compare_paths);
    return true;
}

bool phase_plugins(Ingest *ingest, Error *error) {
    PluginsPhase phase = {ingest};
    return !ingest->inputs->settings.plugins.count ||
           (plan_jobs(&phase, error) &&
            workers_run(&(Jobs){&phase, phase.jobs.count, ingest->request->options.threads, 0,
                                produce, consume},
                        error) &&
            join_inputs(&phase, error));
}
