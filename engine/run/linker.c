/* linker.c: the index of modules and symbols, and the modules that are parsed. */
#include "engine/run/linker.h"

#include <assert.h>

#include "engine/base/mutex.h"
#include "engine/base/recovery.h"
#include "engine/store/read.h"

typedef struct {
    Interner keys;
    VECTOR(LinkPool *) pools;
} PoolTable;

static LinkPool *pool_of(Arena *arena, PoolTable *table, const CommitFile *file) {
    const Text key =
        arena_format(arena, "%.*s\n%.*s", TEXT_FORMAT(file->config), TEXT_FORMAT(file->stage.name));
    const uint32_t number = interner_add(arena, &table->keys, key);
    if (number == table->pools.count)
        VECTOR_PUSH(arena, &table->pools, ARENA_NEW(arena, LinkPool));
    return table->pools.items[number];
}

/* Returns the first module that has the name, which is this one if the name is new. */
static LinkModule *add_name(Linker *linker, Text name, LinkModule *module) {
    const uint32_t number = interner_add(&linker->arena, &linker->names, name);
    if (number == linker->named.count)
        VECTOR_PUSH(&linker->arena, &linker->named, module);
    return linker->named.items[number];
}

static void add_modules(Linker *linker) {
    const FileSet *set = linker->set;
    PoolTable pools = {0};
    LinkModule **last_files = ARENA_ARRAY(&linker->arena, LinkModule *, set->files.count);
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        if (file->role != ROLE_MODULE)
            continue;
        LinkModule *module = &linker->modules[i];
        *module = (LinkModule){.file = file,
                               .pool = pool_of(&linker->arena, &pools, file),
                               .runs_in_vm = file->stage.format->runs_in_vm,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
        VECTOR_PUSH(&linker->arena, &module->pool->modules, module);
        LinkModule **last = &last_files[add_name(linker, file->module, module) - linker->modules];
        if (*last)
            (*last)->next = module;
        *last = module;
    }
    /* Paths come second, so that none hides a module's name. */
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = linker->modules[i].file;
        if (file)
            add_name(linker, file->path, linker_named(linker, file->module));
    }
}

bool linker_open(Linker *linker, const FileSet *set, Store *store, CommitId commit, Error *error) {
    linker->store = store;
    linker->modules = ARENA_ARRAY(&linker->arena, LinkModule, set->files.count);
    linker->set = set;
    add_modules(linker);
    StoredFileList stored = {0};
    if (store && !store_list_files(store, &linker->arena, commit, &stored, error))
        return false;
    for (uint32_t i = 0; i < stored.count; i++) {
        const FileSummary *summary = &stored.items[i].summary;
        const CommitFile *file = fileset_find(set, summary->path);
        if (!file || file->role != ROLE_MODULE)
            continue;
        LinkModule *module = &linker->modules[file - set->files.items];
        module->stored = &stored.items[i];
        if (!summary->problem.length)
            module->runs_in_vm = summary->stage.format->runs_in_vm;
    }
    return true;
}

void linker_release(Linker *linker) {
    for (uint32_t i = 0; linker->set && i < linker->set->files.count; i++)
        arena_release(&linker->modules[i].arena);
    arena_release(&linker->arena);
    *linker = (Linker){0};
}

LinkModule *linker_named(const Linker *linker, Text name) {
    const uint32_t number = interner_find(&linker->names, name);
    return number == TABLE_NONE ? NULL : linker->named.items[number];
}

LinkModule *linker_find(const Linker *linker, Text module, Text stage) {
    for (LinkModule *found = linker_named(linker, module); found; found = found->next)
        if (found->runs_in_vm && text_equal(found->file->stage.name, stage))
            return found;
    return NULL;
}

static const LlvmModule *parse(const Linker *linker, const CommitFile *file, Arena *arena,
                               Digest *digest, Error *error) {
    WORKING_ON_FILE(text_of(fileset_display_name(file)));
    Text content;
    if (!fileset_read(arena, linker->set, file, &content, error))
        return NULL;
    *digest = file->hashed ? file->content : digest_of(content);
    return llvm_load(arena, fileset_display_name(file), content, error);
}

const LlvmModule *linker_parse(const Linker *linker, LinkModule *module, Arena *arena,
                               Digest *digest, Error *error) {
    {
        HOLDING(&module->lock);
        if (!module->parsed && !arena) {
            arena_release(&module->arena); /* of an attempt that failed */
            module->parsed = parse(linker, module->file, &module->arena, &module->digest, error);
        }
        *digest = module->digest;
        if (module->parsed || !arena)
            return module->parsed;
    }
    return parse(linker, module->file, arena, digest, error);
}

static void add_definition(Linker *linker, LinkModule *module, Text symbol) {
    LinkPool *pool = module->pool;
    if (text_is(symbol, "llvm.global_ctors") || text_is(symbol, "llvm.global_dtors"))
        pool->has_constructors = true;
    const uint32_t number = interner_add_copy(&linker->arena, &pool->symbols, symbol);
    if (number == pool->definitions.count)
        VECTOR_PUSH(&linker->arena, &pool->definitions, NULL);
    SymbolDefinition *definition = ARENA_NEW(&linker->arena, SymbolDefinition);
    *definition = (SymbolDefinition){.module = module, .next = pool->definitions.items[number]};
    pool->definitions.items[number] = definition;
}

static bool index_stored(Linker *linker, LinkModule *module, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    StoredFile stored = *module->stored;
    if (!store_load_items(linker->store, &scratch, &stored, error))
        return false;
    for (uint32_t i = 0; i < stored.summary.item_count; i++)
        if (!stored.summary.items[i].internal)
            add_definition(linker, module, stored.summary.items[i].symbol);
    return true;
}

/* With a store, this is a module of another shard: if it is unreadable, that shard says so.
 * Without one, the user chose each module, so each must be readable and is kept. */
static bool index_parsed(Linker *linker, LinkModule *module, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Digest digest;
    const LlvmModule *parsed =
        linker_parse(linker, module, linker->store ? &scratch : NULL, &digest, error);
    if (!parsed)
        return linker->store != NULL;
    for (uint32_t i = 0; i < parsed->global_count; i++)
        if (global_is_defined_for_others(&parsed->globals[i]))
            add_definition(linker, module, parsed->globals[i].name);
    return true;
}

bool linker_prepare(Linker *linker, const LinkModule *module, Error *error) {
    LinkPool *pool = module->pool;
    if (pool->indexed)
        return true;
    for (uint32_t i = 0; i < pool->modules.count; i++) {
        LinkModule *member = pool->modules.items[i];
        if (member->stored && member->runs_in_vm && !index_stored(linker, member, error))
            return false;
        if (!member->stored && !index_parsed(linker, member, error))
            return false;
    }
    pool->indexed = true;
    return true;
}

const SymbolDefinition *pool_definitions(const LinkPool *pool, Text symbol) {
    assert(pool->indexed);
    const uint32_t number = interner_find(&pool->symbols, symbol);
    return number == TABLE_NONE ? NULL : pool->definitions.items[number];
}
