/* streams.c: a run, as the sequence of values that each site gives on each call path. */
#include "engine/run/difference/streams.h"

#include "engine/run/cases/values.h"
#include "engine/vm/machine/host.h"

/* Beyond these, deeper calls share their caller's path, and the run is not followed further. */
enum { PATH_LIMIT = 1 << 15, STREAM_LIMIT = 1 << 17 };
#define ADDRESS_MASK (UINT64_MAX >> 16) /* programs keep tags in the other bits */
#define STEP_LIMIT UINT64_C(500000000)

/* What a statement led to on the path on which it last ran. */
typedef struct {
    uint32_t path, target;
} Recent;

typedef struct WatchedFunction {
    FunctionSites sites;
    uint32_t first_number; /* its statements' numbers among all that are watched */
    Recent *recent;        /* by statement */
} WatchedFunction;

typedef struct {
    uint32_t path;
    uint64_t call; /* its number among those on that path, while sampling */
    uint64_t way;  /* a hash of its callers' like_calls, which change as one of them is inlined */
} Activation;

typedef struct {
    StreamSet *set;
    Arena *arena;
    VECTOR(Activation) stack;
    uint64_t *call_counts; /* by path, while sampling */
    HandleVector inlined;
    uint32_t statement_count;
    uint64_t stored_offset, stored_object_size;
    ValueStream *branch; /* that of the branch which has just run, or NULL */
    Sample sample;
    bool sampling, displacing, started;
    uint32_t unfinished; /* streams whose wanted chunk is not yet full */
} Follower;

/* Recursion folds into the function's first appearance on the path. */
static uint32_t extend_path(PathTable *table, uint32_t parent, uint32_t name) {
    Arena *arena = table->sites->arena;
    const uint64_t key = (uint64_t)parent << 32 | name;
    uint32_t path = handle_map_get(&table->children, key);
    if (path != TABLE_NONE)
        return path;
    for (path = parent; path && table->paths.items[path - 1].name != name;)
        path = table->paths.items[path - 1].parent;
    if (!path)
        path = table->paths.count < PATH_LIMIT &&
                       VECTOR_PUSH(arena, &table->paths, (CallPath){parent, name})
                   ? table->paths.count
                   : parent;
    handle_map_set(arena, &table->children, key, path);
    return path;
}

static uint32_t find_stream(Follower *follower, uint32_t path, const ComparedSite *site) {
    StreamSet *set = follower->set;
    const struct {
        uint32_t path;
        SitePlace place;
    } key = {path, site->place};
    const uint32_t number =
        interner_add_copy(follower->arena, &set->keys, (Text){(const char *)&key, sizeof key});
    return number == set->streams.count &&
                   !VECTOR_PUSH(follower->arena, &set->streams,
                                (ValueStream){path, *site, .wanted_chunk = TABLE_NONE})
               ? TABLE_NONE
               : number;
}

/* For a site its stream, and for a call its path, in the innermost frame. TABLE_NONE without
 * memory. */
static uint32_t target_of(Follower *follower, const VmFunction *function, StatementId statement) {
    StreamSet *set = follower->set;
    WatchedFunction *watched = &set->functions[function->index];
    Recent *recent = &watched->recent[statement];
    uint32_t path = follower->stack.items[follower->stack.count - 1].path;
    if (recent->path == path)
        return recent->target;
    const uint64_t key = (uint64_t)path << 32 | (watched->first_number + statement);
    *recent = (Recent){path, handle_map_get(&set->targets, key)};
    if (recent->target != TABLE_NONE)
        return recent->target;
    follower->inlined.count = 0;
    sites_inlined(set->paths->sites, function, statement, &follower->inlined);
    for (uint32_t i = follower->inlined.count; i-- > 0;)
        path = extend_path(set->paths, path, follower->inlined.items[i]);
    const uint32_t site = watched->sites.site_of[statement];
    recent->target =
        site == NO_SITE ? path : find_stream(follower, path, &set->paths->sites->sites.items[site]);
    if (recent->target != TABLE_NONE)
        handle_map_set(follower->arena, &set->targets, key, recent->target);
    return recent->target;
}

static void add_sample(Follower *follower, Vm *vm, ValueStream *stream) {
    const Sample *sample = &follower->sample;
    if (follower->sampling) {
        SampleVector *kept = follower->displacing ? &stream->displaced : &stream->samples;
        if (stream->seen++ / STREAM_CHUNK == stream->wanted_chunk &&
            VECTOR_PUSH(follower->arena, kept, *sample) &&
            (kept->count == STREAM_CHUNK || stream->seen == stream->count) &&
            --follower->unfinished == 0)
            vm_stop(vm, OUTCOME_LIMIT, "all samples are taken");
        return;
    }
    if (stream->count++ % STREAM_CHUNK == 0 &&
        !VECTOR_PUSH(follower->arena, &stream->chunks, (StreamChunk){0, sample->step}))
        return;
    const uint64_t hash = hash_mix(hash_mix(0, sample->bits),
                                   sample->offset << 16 ^ sample->width << 1 ^ sample->in_object);
    if (stream->chunks.count) {
        StreamChunk *chunk = &stream->chunks.items[stream->chunks.count - 1];
        chunk->hash = hash_mix(chunk->hash, hash);
    }
    stream->sum += hash;
    stream->last = *sample;
}

static void add_value(Follower *follower, Vm *vm, ValueStream *stream, LlvmTypeId id,
                      const uint8_t *bytes, uint64_t offset) {
    Sample *sample = &follower->sample;
    const LlvmModule *module = sample->function->module;
    const LlvmType *type = &module->types[id];
    if (value_has_parts(type)) {
        for (uint32_t i = 0; i < type->count; i++) {
            const ValuePart part = value_part(module, type, i);
            sample->lane = type->kind == LLVM_TYPE_VECTOR ? i + 1 : 0;
            add_value(follower, vm, stream, part.type, bytes + part.offset, offset + part.offset);
        }
        return;
    }
    uint64_t words[2] = {0};
    memcpy(words, bytes, type->store_size < sizeof words ? type->store_size : sizeof words);
    sample->kind = vm_value_shown(module, id, words, &sample->bits);
    if (sample->kind == VALUE_NONE)
        sample->bits = hash_mix(words[0], words[1]);
    MemoryObject object;
    const VmAddress address = sample->bits & ADDRESS_MASK;
    sample->in_object =
        (sample->kind == VALUE_POINTER || id == LLVM_I64) && memory_find(vm, address, &object);
    if (sample->in_object)
        sample->bits -= object.live ? object.start : address;
    sample->offset = offset;
    sample->width = type->bits;
    add_sample(follower, vm, stream);
}

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)context, (void)function;
    return VM_WATCH_STATEMENTS;
}

static bool is_following(const Follower *follower, Vm *vm) {
    return follower->started && (!follower->arena->failed || host_out_of_memory(vm));
}

static bool watch_function(Follower *follower, const VmFunction *function) {
    StreamSet *set = follower->set;
    WatchedFunction *watched = &set->functions[function->index];
    const uint32_t count = function->body->instruction_count;
    if (watched->recent)
        return true;
    watched->first_number = follower->statement_count;
    follower->statement_count += count;
    watched->recent = ARENA_ARRAY(follower->arena, Recent, count);
    return watched->recent &&
           sites_add_function(set->paths->sites, set->side, function, &watched->sites);
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    Follower *follower = context;
    if (!is_following(follower, vm))
        return;
    StatementId call = 0;
    const VmFunction *caller = follower->stack.count ? vm_frame(vm, vm_depth(vm) - 2, &call) : NULL;
    const uint32_t from = caller ? target_of(follower, caller, call) : 0;
    StreamSet *set = follower->set;
    if (!watch_function(follower, function)) {
        follower->arena->failed = true;
        return;
    }
    const uint32_t path = extend_path(set->paths, from, set->functions[function->index].sites.name);
    const uint64_t way = caller ? hash_mix(follower->stack.items[follower->stack.count - 1].way,
                                           set->functions[caller->index].sites.like_calls[call])
                                : 0;
    (void)VECTOR_PUSH(
        follower->arena, &follower->stack,
        (Activation){path, follower->sampling ? follower->call_counts[path]++ : 0, way});
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    Follower *follower = context;
    (void)function, (void)result;
    if (is_following(follower, vm))
        follower->stack.count--;
}

static void on_access(void *context, Vm *vm, VmAddress address, uint64_t size, bool stored) {
    Follower *follower = context;
    MemoryObject object;
    (void)size;
    if (!stored)
        return;
    const bool found = memory_find(vm, address, &object);
    follower->stored_offset = found ? address - object.start : 0;
    follower->stored_object_size = found ? object.size : 0;
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId block) {
    Follower *follower = context;
    if (!follower->branch)
        return;
    const LlvmFunction *body = function->body;
    const BlockSpan targets =
        llvm_successors(body, body->instructions[follower->sample.statement].block);
    while (follower->sample.bits + 1 < targets.count && targets.ids[follower->sample.bits] != block)
        follower->sample.bits++;
    add_sample(follower, vm, follower->branch);
    follower->branch = NULL;
}

static uint64_t instance_of(const Follower *follower, const Vm *vm, const VmFunction *function,
                            StatementId statement) {
    const Activation *activation = &follower->stack.items[follower->stack.count - 1];
    const uint64_t *coordinates = vm_history(vm, vm_depth(vm) - 1).coordinates;
    const BlockId block = function->body->instructions[statement].block;
    uint64_t hash = hash_mix(hash_mix(activation->way, activation->path), activation->call);
    for (uint32_t i = 0; i < follower->set->functions[function->index].sites.depths[block]; i++)
        hash = hash_mix(hash, coordinates[i]);
    return hash;
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                         const uint64_t *value) {
    Follower *follower = context;
    StreamSet *set = follower->set;
    (void)value;
    if (!is_following(follower, vm) ||
        set->functions[function->index].sites.site_of[statement] == NO_SITE)
        return;
    const uint32_t number = target_of(follower, function, statement);
    if (number >= STREAM_LIMIT) {
        vm_stop(vm, OUTCOME_LIMIT, "too much to follow");
        return;
    }
    ValueStream *stream = &set->streams.items[number];
    if (follower->sampling && stream->wanted_chunk == TABLE_NONE)
        return;
    follower->sample = (Sample){.object_size = follower->stored_object_size,
                                .step = vm_steps(vm) - 1,
                                .function = function,
                                .statement = statement};
    if (follower->sampling)
        follower->sample.instance = instance_of(follower, vm, function, statement);
    if (stream->site.place.kind == SITE_BRANCH) {
        follower->branch = stream;
        return;
    }
    const LlvmOperand *operand =
        llvm_operands(function->body, &function->body->instructions[statement]);
    const uint64_t *words = vm_value(vm, operand->value);
    if (words)
        add_value(follower, vm, stream, operand->type, (const uint8_t *)words,
                  stream->site.place.kind == SITE_STORE ? follower->stored_offset : 0);
}

static void on_starting(void *context, Vm *vm) {
    Follower *follower = context;
    follower->started = true;
    if (follower->displacing)
        memory_allocate(vm, OBJECT_LIBRARY, 1, 0);
}

static bool follow(Follower *follower, Error *error) {
    const VmObserver observer = {follower, on_watch,     on_enter, on_leave,
                                 on_block, on_statement, on_access};
    BoundCase bound = *follower->set->bound;
    bound.limits.steps = bound.limits.steps < STEP_LIMIT ? bound.limits.steps : STEP_LIMIT;
    SCOPED(arena_release) Arena scratch = {0};
    RunSummary summary;
    const bool ran =
        case_run(&scratch, &bound, &(CaseWatch){&observer, on_starting}, &summary, error);
    arena_release(&scratch);
    return ran && (!follower->arena->failed || error_memory(error));
}

bool streams_hash(StreamSet *set, Error *error) {
    Follower follower = {set, set->paths->sites->arena};
    set->functions = ARENA_ARRAY(follower.arena, WatchedFunction,
                                 vm_function_count(set->bound->program->program));
    return set->functions ? follow(&follower, error) : error_memory(error);
}

bool streams_sample(StreamSet *set, bool displaced, Error *error) {
    Follower follower = {set, set->paths->sites->arena, .sampling = true, .displacing = displaced};
    for (uint32_t i = 0; i < set->streams.count; i++) {
        follower.unfinished += set->streams.items[i].wanted_chunk != TABLE_NONE;
        set->streams.items[i].seen = 0;
    }
    if (!follower.unfinished)
        return true;
    follower.call_counts = ARENA_ARRAY(follower.arena, uint64_t, PATH_LIMIT + 1);
    return follower.call_counts ? follow(&follower, error) : error_memory(error);
}
