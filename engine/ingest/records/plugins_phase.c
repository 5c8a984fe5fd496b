/* plugins_phase.c: runs the plugins that the settings name. What they write joins the set, so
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
                                   job->plugin - phase->ingest->set->settings.plugins.items + 1,
                                   TEXT_FORMAT(name));
    return file_write(path.bytes, records, error);
}

static bool run_plugin(Arena *arena, const PluginsPhase *phase, PluginJob *job, Error *error) {
    const PluginSetting *plugin = job->plugin;
    size_t count = 0;
    while (plugin->command[count])
        count++;
    const char **arguments = ARENA_ARRAY(arena, const char *, count + 2);
    const char *environment[] = {arena_format(arena, "IRLENS_OUT=%s", job->folder).bytes, NULL};
    const Text path = path_resolve(arena, job->file.origin);
    memcpy(arguments, plugin->command, count * sizeof *arguments);
    arguments[count] = path.bytes ? path.bytes : job->file.origin;
    if (!folder_create(job->folder, error))
        return false;
    const ProcessRequest request = {.arguments = arguments,
                                    .folder = phase->home,
                                    .environment = environment,
                                    .seconds = plugin->seconds};
    const Location where = {.file = job->file.path.bytes};
    ProcessResult result;
    job->failed = true;
    if (!process_run(arena, &request, &result, error)) {
        error_at(&job->failure, where, "the plugin '%s' did not run: %s", plugin->name.bytes,
                 error_text(arena, error).bytes);
        return true;
    }
    const Text said = last_line(result.messages);
    if (result.timed_out)
        error_at(&job->failure, where, "the plugin '%s' was stopped after %u s", plugin->name.bytes,
                 plugin->seconds);
    else if (result.status)
        error_at(&job->failure, where, "the plugin '%s' failed with status %d%s%.*s",
                 plugin->name.bytes, result.status, said.length ? ": " : "", TEXT_FORMAT(said));
    job->failed = result.timed_out || result.status;
    if (job->failed || !job->is_module || !result.output.length)
        return true;
    return save_records(arena, phase, job, result.output, error);
}

static bool produce(void *context, size_t number, Error *error) {
    const PluginsPhase *phase = context;
    SCOPED(arena_release) Arena arena = {0};
    PluginJob *job = &phase->jobs.items[number];
    WORKING_ON_FILE(job->file.path);
    return run_plugin(&arena, phase, job, error);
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
    if (job->failed) {
        ingest_report_error(ingest, &job->file, &job->failure);
        return true;
    }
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
        if (naming_classify(arena, &ingest->set->settings.stages, &file))
            VECTOR_PUSH(arena, &phase->written, file);
    }
    return true;
}

static void plan_file(PluginsPhase *phase, const CommitFile *file, bool is_module) {
    const Settings *settings = &phase->ingest->set->settings;
    for (uint32_t i = 0; i < settings->plugins.count; i++) {
        const PluginSetting *plugin = &settings->plugins.items[i];
        if (settings_match(plugin->match, fileset_below_root(file, file->path)))
            VECTOR_PUSH(phase->ingest->arena, &phase->jobs,
                        (PluginJob){.plugin = plugin, .file = *file, .is_module = is_module});
    }
}

/* Files that are no compiler output, such as a Julia program, are the first shard's. */
static bool plan_other_files(PluginsPhase *phase, uint32_t index, Error *error) {
    Arena *arena = phase->ingest->arena;
    const FileRoot *root = &phase->ingest->set->roots.items[index];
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
        if (!fileset_find(phase->ingest->set, file.path))
            plan_file(phase, &file, false);
    }
    return true;
}

static bool plan_jobs(PluginsPhase *phase, Error *error) {
    Ingest *ingest = phase->ingest;
    const FileSet *set = ingest->set;
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        if (file->role == ROLE_SETTINGS)
            phase->home = arena_copy_text(ingest->arena, path_folder(text_of(file->origin))).bytes;
        if (file->role == ROLE_MODULE && file->in_share)
            plan_file(phase, file, true);
    }
    for (uint32_t i = 0; i < set->roots.count; i++)
        if (!plan_other_files(phase, i, error))
            return false;
    ingest->plugin_folder = folder_create_temporary(ingest->arena, error);
    if (!ingest->plugin_folder)
        return false;
    const Text folder = path_resolve(ingest->arena, ingest->plugin_folder);
    if (!folder.bytes)
        return error_system(error, ingest->plugin_folder, "find");
    for (uint32_t i = 0; i < phase->jobs.count; i++)
        phase->jobs.items[i].folder =
            arena_format(ingest->arena, "%.*s/%u", TEXT_FORMAT(folder), i).bytes;
    return true;
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(((const CommitFile *)left)->path, ((const CommitFile *)right)->path);
}

/* What a plugin wrote tonight replaces a file of the same path, which an export leaves behind. */
static void join_set(PluginsPhase *phase) {
    Ingest *ingest = phase->ingest;
    FileSet *set = ingest->set;
    Interner paths = {0};
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < phase->written.count; i++) {
        const CommitFile *file = &phase->written.items[i], *old = fileset_find(set, file->path);
        if (interner_find(&paths, file->path) != TABLE_NONE) {
            Error twice;
            error_in_file(&twice, file->path.bytes,
                          "two runs of plugins wrote this file; only the first is read");
            ingest_report_error(ingest, file, &twice);
            continue;
        }
        interner_add(ingest->arena, &paths, file->path);
        if (old)
            set->files.items[old - set->files.items] = *file;
        else
            phase->written.items[fresh++] = *file;
    }
    for (uint32_t i = 0; i < fresh; i++)
        VECTOR_PUSH(ingest->arena, &set->files, phase->written.items[i]);
    VECTOR_SORT(&set->files, compare_paths);
}

bool phase_plugins(Ingest *ingest, Error *error) {
    if (!ingest->set->settings.plugins.count)
        return true;
    PluginsPhase phase = {.ingest = ingest};
    if (!plan_jobs(&phase, error))
        return false;
    const Jobs jobs = {.context = &phase,
                       .count = phase.jobs.count,
                       .threads = ingest->request->options.threads,
                       .produce = produce,
                       .consume = consume};
    if (!workers_run(&jobs, error))
        return false;
    join_set(&phase);
    return true;
}
