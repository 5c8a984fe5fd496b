/* assemble.c: the program that a module's cases run in. */
#include "engine/run/assemble.h"

#include "engine/base/files.h"
#include "engine/base/packing.h"
#include "engine/base/version.h"
#include "engine/store/read.h"

bool link_is_llvm(const CommitFile *file) {
    const size_t dot = text_find_last(file->stage, '.');
    const Text extension = text_from(file->stage, dot == TEXT_NOT_FOUND ? 0 : dot + 1);
    return file->role == ROLE_MODULE && (text_is(extension, "ll") || text_is(extension, "bc"));
}

const CommitFile *link_find_module(const FileSet *inputs, Text module, Text stage) {
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        const CommitFile *file = &inputs->files.items[i];
        if (text_equal(file->module, module) && text_equal(file->stage, stage) &&
            link_is_llvm(file))
            return file;
    }
    return NULL;
}

static bool may_link(const CommitFile *module, const CommitFile *other) {
    return other->role == ROLE_MODULE && text_equal(module->stage, other->stage) &&
           text_equal(module->config, other->config);
}

static const LlvmModule *load_module(Arena *arena, const FileSet *inputs, const CommitFile *file,
                                     Digest *digest, Error *error) {
    Text content;
    if (!fileset_read(arena, inputs, file, &content, error))
        return NULL;
    *digest = file->hashed ? file->content : digest_of(content);
    return llvm_load(arena, fileset_display_name(file), content, error);
}

static bool add_definition(Linker *linker, Text symbol, uint32_t file) {
    const uint32_t number = interner_add_copy(linker->arena, &linker->symbols, symbol);
    if (number == TABLE_NONE ||
        (number == linker->first_definitions.count &&
         !VECTOR_PUSH(linker->arena, &linker->first_definitions, TABLE_NONE)) ||
        !VECTOR_PUSH(linker->arena, &linker->definitions,
                     (SymbolDefinition){file, linker->first_definitions.items[number]}))
        return false;
    linker->first_definitions.items[number] = linker->definitions.count - 1;
    return true;
}

static bool index_stored(Linker *linker, Arena *scratch, StoredFile stored, uint32_t file,
                         Error *error) {
    if (!store_load_items(linker->store, scratch, &stored, error))
        return false;
    for (uint32_t i = 0; i < stored.summary.item_count; i++)
        if (!stored.summary.items[i].internal &&
            !add_definition(linker, stored.summary.items[i].symbol, file))
            return error_memory(error);
    return true;
}

static bool defines_for_others(const LlvmGlobal *global) {
    return global->defined && !llvm_is_local(global) &&
           global->linkage != LLVM_LINKAGE_AVAILABLE_EXTERNALLY;
}

/* For a module of another shard. If it is unreadable, that shard says so. */
static bool index_parsed(Linker *linker, Arena *scratch, uint32_t file, Error *error) {
    const LlvmModule *module = load_module(scratch, linker->inputs,
                                           &linker->inputs->files.items[file], &(Digest){0}, error);
    for (uint32_t i = 0; module && i < module->global_count; i++)
        if (defines_for_others(&module->globals[i]) &&
            !add_definition(linker, module->globals[i].name, file))
            return error_memory(error);
    return module || !error->out_of_memory;
}

static bool index_stage(Linker *linker, const CommitFile *module, const StoredFileList *stored,
                        Error *error) {
    const CommitFile *files = linker->inputs->files.items;
    bool sound = true;
    for (uint32_t i = 0; sound && i < stored->count + linker->inputs->files.count; i++) {
        const CommitFile *file = i < stored->count
                                     ? fileset_find(linker->inputs, stored->items[i].summary.path)
                                     : &files[i - stored->count];
        if (!file || !may_link(module, file) || linker->indexed[file - files])
            continue;
        const uint32_t index = (uint32_t)(file - files);
        SCOPED(arena_release) Arena scratch = {0};
        linker->indexed[index] = true;
        sound = i < stored->count ? index_stored(linker, &scratch, stored->items[i], index, error)
                                  : index_parsed(linker, &scratch, index, error);
        arena_release(&scratch);
    }
    return sound;
}

bool linker_prepare(Linker *linker, const CommitFile *module, Error *error) {
    if (!linker->indexed &&
        !(linker->indexed = ARENA_ARRAY(linker->arena, bool, linker->inputs->files.count)))
        return error_memory(error);
    if (linker->indexed[module - linker->inputs->files.items])
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    StoredFileList stored = {0};
    const bool prepared =
        store_list_files(linker->store, &scratch, linker->commit, &stored, error) &&
        index_stage(linker, module, &stored, error);
    arena_release(&scratch);
    return prepared;
}

typedef struct {
    Arena *arena;
    const Linker *linker;
    const CommitFile *home;
    LinkedProgram *linked;
    VECTOR(VmUnit) units;
    bool *tried;   /* by file */
    bool *settled; /* by symbol: a unit that is not optional defines it */
    Error *error;
} Gathering;

static bool add_unit(Gathering *gathering, uint32_t index, bool optional) {
    const Linker *linker = gathering->linker;
    const CommitFile *file = &linker->inputs->files.items[index];
    if (gathering->tried[index] || !may_link(gathering->home, file))
        return true;
    gathering->tried[index] = true;
    Digest digest;
    const LlvmModule *module =
        load_module(gathering->arena, linker->inputs, file, &digest, gathering->error);
    if (!module) {
        gathering->linked->unreadable = text_equal(file->module, gathering->home->module);
        return !gathering->linked->unreadable && !gathering->error->out_of_memory;
    }
    gathering->linked->digest = digest_combine(digest_combine(gathering->linked->digest, digest),
                                               digest_of(text_from(file->path, optional)));
    for (uint32_t i = 0; !optional && i < module->global_count; i++) {
        const uint32_t symbol = interner_find(&linker->symbols, module->globals[i].name);
        if (symbol != TABLE_NONE && defines_for_others(&module->globals[i]))
            gathering->settled[symbol] = true;
    }
    return VECTOR_PUSH(gathering->arena, &gathering->units,
                       (VmUnit){module, file->module, file->stage, optional}) ||
           error_memory(gathering->error);
}

/* All its files: a crate has one for each codegen unit. */
static bool add_module(Gathering *gathering, Text name) {
    const FileSet *inputs = gathering->linker->inputs;
    for (uint32_t i = 0; i < inputs->files.count; i++)
        if (text_equal(inputs->files.items[i].module, name) && !add_unit(gathering, i, false))
            return false;
    return true;
}

/* A module or one of its files, beside the inputs file or else from the top of the folder. */
static bool add_listed(Gathering *gathering, const CaseFile *cases, Text listed) {
    Arena *arena = gathering->arena;
    const FileSet *inputs = gathering->linker->inputs;
    const Text folders[] = {path_folder(gathering->home->path), gathering->home->config};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const Text name = path_normalize(arena, path_join(arena, folders[i], listed));
        if (arena->failed)
            return error_memory(gathering->error);
        for (uint32_t j = 0; j < inputs->files.count; j++) {
            const CommitFile *file = &inputs->files.items[j];
            if (link_is_llvm(file) &&
                (text_equal(file->module, name) || text_equal(file->path, name)))
                return add_module(gathering, file->module);
        }
    }
    return error_at(gathering->error, (Location){cases->path}, "link: there is no module '%s'",
                    listed.bytes);
}

static bool add_definers(Gathering *gathering, Text name, bool optional) {
    const Linker *linker = gathering->linker;
    const uint32_t symbol = interner_find(&linker->symbols, name);
    if (symbol == TABLE_NONE || gathering->settled[symbol])
        return true;
    for (uint32_t i = linker->first_definitions.items[symbol]; i != TABLE_NONE;
         i = linker->definitions.items[i].next)
        if (!add_unit(gathering, linker->definitions.items[i].file, optional))
            return false;
    return true;
}

static bool gather(Gathering *gathering, const CaseFile *cases) {
    TextVector executable = {0};
    if (!add_module(gathering, gathering->home->module) ||
        !fileset_executable(gathering->arena, gathering->linker->inputs, gathering->home,
                            &executable, gathering->error))
        return false;
    for (uint32_t i = 0; i < cases->link.count; i++)
        if (!add_listed(gathering, cases, cases->link.items[i]))
            return false;
    for (uint32_t i = 0; i < executable.count; i++)
        if (!add_module(gathering, executable.items[i]))
            return false;
    for (uint32_t i = 0; i < cases->cases.count; i++) {
        const Text function = cases->cases.items[i].function;
        if (!llvm_find_global(gathering->units.items[0].module, function) &&
            !add_definers(gathering, function, false))
            return false;
    }
    for (uint32_t unit = 0; !executable.count && unit < gathering->units.count; unit++) {
        const LlvmModule *module = gathering->units.items[unit].module;
        for (uint32_t i = 0; i < module->global_count; i++)
            if ((!module->globals[i].defined ||
                 module->globals[i].linkage == LLVM_LINKAGE_AVAILABLE_EXTERNALLY) &&
                !add_definers(gathering, module->globals[i].name, true))
                return false;
    }
    return true;
}

bool linker_link(Arena *arena, const Linker *linker, const CommitFile *module,
                 const CaseFile *cases, LinkedProgram *linked, Error *error) {
    Gathering gathering = {arena,
                           linker,
                           module,
                           linked,
                           .tried = ARENA_ARRAY(arena, bool, linker->inputs->files.count),
                           .settled = ARENA_ARRAY(arena, bool, linker->symbols.texts.count),
                           .error = error};
    *linked = (LinkedProgram){0};
    if (!gathering.tried || !gathering.settled)
        return error_memory(error);
    if (!gather(&gathering, cases))
        return false;
    linked->program =
        (CaseProgram){arena, vm_link(arena, gathering.units.items, gathering.units.count, error),
                      gathering.units.items, gathering.units.count};
    return linked->program.program != NULL;
}

static bool load_attachments(Arena *arena, const FileSet *inputs, const CommitFile *from,
                             uint32_t index, LoadedCases *loaded) {
    Case *subject = &loaded->file.cases.items[index];
    loaded->contents[index] = ARENA_ARRAY(arena, Text, subject->files.count);
    for (uint32_t i = 0; loaded->contents[index] && i < subject->files.count; i++) {
        const CasePair *named = &subject->files.items[i];
        CaseAttachment attachment = {0};
        Error cause;
        if (!fileset_case_file(arena, inputs, from, named->value, &attachment.file,
                               &attachment.outside, &cause) ||
            !fileset_read(arena, inputs, &attachment.file, &attachment.content, &cause)) {
            subject->mistake = arena_format(arena, "files.%s: %s: %s", named->name.bytes,
                                            named->value.bytes, cause.message);
            return subject->mistake.bytes && !cause.out_of_memory;
        }
        loaded->contents[index][i] = attachment.content;
        if (!VECTOR_PUSH(arena, &loaded->attachments, attachment))
            return false;
    }
    return loaded->contents[index] != NULL;
}

bool link_load_cases(Arena *arena, const FileSet *inputs, const CommitFile *file,
                     LoadedCases *loaded, Error *error) {
    const Settings *settings = &inputs->settings;
    Text content;
    Source source;
    *loaded = (LoadedCases){.limits = vm_case_limits};
    loaded->limits.steps = settings->max_steps ? settings->max_steps : loaded->limits.steps;
    loaded->limits.memory = settings->max_memory ? settings->max_memory : loaded->limits.memory;
    if (!fileset_read(arena, inputs, file, &content, error) ||
        !source_decode(arena, fileset_display_name(file), content, &source, error) ||
        !cases_read(arena, &source, &loaded->file, error))
        return false;
    loaded->contents = ARENA_ARRAY(arena, Text *, loaded->file.cases.count);
    for (uint32_t i = 0; loaded->contents && i < loaded->file.cases.count; i++)
        if (!load_attachments(arena, inputs, file, i, loaded))
            return error_memory(error);
    return loaded->contents || error_memory(error);
}

enum { KEY_HALF = sizeof(Digest) / 2 };

bool link_run_key(const LinkedProgram *linked, const BoundCase *bound, Digest *key) {
    Case subject = *bound->subject;
    SCOPED(buffer_release) Buffer all = {0};
    cases_write(&(CaseFile){.cases = {&subject, 1}}, &all);
    pack_digest(&all, linked->digest);
    pack_digest(&all, bound->input);
    pack_unsigned(&all, bound->limits.steps);
    pack_unsigned(&all, bound->limits.memory);
    *key = digest_of(buffer_text(&all));
    memcpy(key->bytes + KEY_HALF, digest_of(TEXT(IRLENS_VERSION)).bytes, KEY_HALF);
    const bool whole = !all.failed;
    buffer_release(&all);
    return whole;
}

bool link_same_sources(Digest key, Digest other) {
    return !memcmp(key.bytes, other.bytes, KEY_HALF);
}
