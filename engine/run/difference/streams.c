/* streams.c: a run, as the sequence of values that each site gives on each call path. */
#include "engine/run/difference/streams.h"

#include <assert.h>

#include "engine/run/cases/moved.h"
#include "engine/run/cases/values.h"

/* Beyond these, deeper calls share their caller's path, and the run is not followed further. */
enum { PATH_LIMIT = 1 << 15, STREAM_LIMIT = 1 << 17 };
#define ADDRESS_MASK (UINT64_MAX >> 16) /* programs keep tags in the other bits */
#define STEP_LIMIT UINT64_C(500000000)

/* A cache of target_of: a statement's target on the path on which it last ran. */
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
    uint64_t call;    /* its number among those on that path, while sampling */
    uint64_t callers; /* a hash of its callers' like_calls, which change if a call is inlined */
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
    Sample sample;       /* that is being made */
    bool sampling, displacing;
    bool started;        /* the constructors are over */
    uint32_t unfinished; /* streams whose wanted chunk is not yet full */
} Follower;

static Activation *innermost(const Follower *follower) {
    assert(follower->stack.count > 0);
    return &follower->stack.items[follower->stack.count - 1];
}

/* A recursive call gets the path of the function's outermost call, so that paths stay few. */
static uint32_t make_path(PathTable *table, uint32_t parent, uint32_t name) {
    for (uint32_t path = parent; path; path = table->paths.items[path - 1].parent)
        if (table->paths.items[path - 1].name == name)
            return path;
    if (table->paths.count >= PATH_LIMIT)
        return parent;
    VECTOR_PUSH(table->sites->arena, &table->paths, (CallPath){.parent = parent, .name = name});
    return table->paths.count;
}

static uint32_t extend_path(PathTable *table, uint32_t parent, uint32_t name) {
    const uint64_t key = (uint64_t)parent << 32 | name;
    uint32_t path = handle_map_get(&table->children, key);
    if (path == TABLE_NONE) {
        path = make_path(table, parent, name);
        handle_map_set(table->sites->arena, &table->children, key, path);
    }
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
    if (number == set->streams.count)
        VECTOR_PUSH(follower->arena, &set->streams,
                    (ValueStream){.path = path, .site = *site, .wanted_chunk = TABLE_NONE});
    return number;
}

static uint32_t make_target(Follower *follower, uint32_t path, const VmFunction *function,
                            StatementId statement) {
    StreamSet *set = follower->set;
    follower->inlined.count = 0;
    sites_inlined(set->paths->sites, function, statement, &follower->inlined);
    for (uint32_t i = follower->inlined.count; i-- > 0;)
        path = extend_path(set->paths, path, follower->inlined.items[i]);
    const uint32_t site = set->functions[function->index].sites.site_of[statement];
    if (site == NO_SITE)
        return path;
    return find_stream(follower, path, &set->paths->sites->sites.items[site]);
}

/* For a site of the innermost frame its stream, and for a call the path that it is made on. */
static uint32_t target_of(Follower *follower, const VmFunction *function, StatementId statement) {
    StreamSet *set = follower->set;
    WatchedFunction *watched = &set->functions[function->index];
    Recent *recent = &watched->recent[statement];
    const uint32_t path = innermost(follower)->path;
    if (recent->path == path)
        return recent->target;
    const uint64_t key = (uint64_t)path << 32 | (watched->first_number + statement);
    uint32_t target = handle_map_get(&set->targets, key);
    if (target == TABLE_NONE) {
        target = make_target(follower, path, function, statement);
        handle_map_set(follower->arena, &set->targets, key, target);
    }
    *recent = (Recent){.path = path, .target = target};
    return target;
}

static void keep_sample(Follower *follower, Vm *vm, ValueStream *stream) {
    const uint64_t chunk = stream->seen / STREAM_CHUNK;
    stream->seen++;
    if (chunk != stream->wanted_chunk)
        return;
    SampleVector *kept = follower->displacing ? &stream->displaced : &stream->samples;
    VECTOR_PUSH(follower->arena, kept, follower->sample);
    if (kept->count != STREAM_CHUNK && stream->seen != stream->count)
        return;
    follower->unfinished--;
    if (follower->unfinished == 0)
        vm_stop(vm, OUTCOME_LIMIT, "all samples are taken");
}

static void hash_sample(Follower *follower, ValueStream *stream) {
    const Sample *sample = &follower->sample;
    if (stream->count % STREAM_CHUNK == 0)
        VECTOR_PUSH(follower->arena, &stream->chunks, (StreamChunk){.first_step = sample->step});
    stream->count++;
    const uint64_t hash = hash_mix(hash_mix(0, sample->bits),
                                   sample->offset << 16 ^ sample->width << 1 ^ sample->in_object);
    StreamChunk *chunk = &stream->chunks.items[stream->chunks.count - 1];
    chunk->hash = hash_mix(chunk->hash, hash);
    stream->sum += hash;
    stream->last = *sample;
}

static void add_sample(Follower *follower, Vm *vm, ValueStream *stream) {
    if (follower->sampling)
        keep_sample(follower, vm, stream);
    else
        hash_sample(follower, stream);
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
    memcpy(words, bytes, LESSER(type->store_size, sizeof words));
    sample->kind = vm_value_shown(module, id, words, &sample->bits);
    if (sample->kind == VALUE_NONE)
        sample->bits = hash_mix(words[0], words[1]);
    /* Addresses differ between the runs, so a pointer counts as its offset within its object. */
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

static void watch_function(Follower *follower, const VmFunction *function) {
    StreamSet *set = follower->set;
    WatchedFunction *watched = &set->functions[function->index];
    if (watched->recent)
        return;
    const uint32_t count = function->body->instruction_count;
    watched->first_number = follower->statement_count;
    follower->statement_count += count;
    watched->recent = ARENA_ARRAY(follower->arena, Recent, count);
    sites_add_function(set->paths->sites, set->side, function, &watched->sites);
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    Follower *follower = context;
    if (!follower->started)
        return;
    StreamSet *set = follower->set;
    Activation activation = {0};
    uint32_t from = 0;
    if (follower->stack.count) {
        StatementId call = 0;
        const VmFunction *caller = vm_frame(vm, vm_depth(vm) - 2, &call);
        from = target_of(follower, caller, call);
        activation.callers = hash_mix(innermost(follower)->callers,
                                      set->functions[caller->index].sites.like_calls[call]);
    }
    watch_function(follower, function);
    activation.path = extend_path(set->paths, from, set->functions[function->index].sites.name);
    if (follower->sampling)
        activation.call = follower->call_counts[activation.path]++;
    VECTOR_PUSH(follower->arena, &follower->stack, activation);
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    Follower *follower = context;
    (void)vm, (void)function, (void)result;
    if (follower->started)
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
    /* A branch's value is the index of the successor that it took. */
    while (follower->sample.bits + 1 < targets.count && targets.ids[follower->sample.bits] != block)
        follower->sample.bits++;
    add_sample(follower, vm, follower->branch);
    follower->branch = NULL;
}

static uint64_t instance_of(const Follower *follower, const Vm *vm, const VmFunction *function,
                            StatementId statement) {
    const Activation *activation = innermost(follower);
    const uint64_t *coordinates = vm_history(vm, vm_depth(vm) - 1).coordinates;
    const BlockId block = function->body->instructions[statement].block;
    uint64_t hash = hash_mix(hash_mix(activation->callers, activation->path), activation->call);
    for (uint32_t i = 0; i < follower->set->functions[function->index].sites.depths[block]; i++)
        hash = hash_mix(hash, coordinates[i]);
    return hash;
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                         const uint64_t *value) {
    Follower *follower = context;
    StreamSet *set = follower->set;
    (void)value;
    if (!follower->started || set->functions[function->index].sites.site_of[statement] == NO_SITE)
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
    if (stream->site.place.kind == COMPARED_BRANCH) {
        follower->branch = stream; /* on_block will see where it leads */
        return;
    }
    const LlvmOperand *operand =
        llvm_operands(function->body, &function->body->instructions[statement]);
    const uint64_t *words = vm_value(vm, operand->value);
    if (words)
        add_value(follower, vm, stream, operand->type, (const uint8_t *)words,
                  stream->site.place.kind == COMPARED_STORE ? follower->stored_offset : 0);
}

static void on_starting(void *context, Vm *vm) {
    Follower *follower = context;
    (void)vm;
    follower->started = true;
}

static void follow(Follower *follower) {
    const VmObserver observer = {.context = follower,
                                 .watch = on_watch,
                                 .enter = on_enter,
                                 .leave = on_leave,
                                 .block = on_block,
                                 .statement = on_statement,
                                 .access = on_access};
    const CaseWatch watch = {.observer = &observer, .starting = on_starting};
    SCOPED(arena_release) Arena scratch = {0};
    BoundCase bound = case_moved(&scratch, follower->set->bound, follower->displacing ? 1 : 0);
    bound.limits.steps = LESSER(bound.limits.steps, STEP_LIMIT);
    RunSummary summary;
    case_run_once(&scratch, &bound, &watch, &summary);
}

void streams_hash(StreamSet *set) {
    Follower follower = {.set = set, .arena = set->paths->sites->arena};
    set->functions = ARENA_ARRAY(follower.arena, WatchedFunction,
                                 vm_function_count(set->bound->program->program));
    follow(&follower);
}

static void take_samples(StreamSet *set, bool displacing) {
    Follower follower = {
        .set = set, .arena = set->paths->sites->arena, .sampling = true, .displacing = displacing};
    for (uint32_t i = 0; i < set->streams.count; i++) {
        follower.unfinished += set->streams.items[i].wanted_chunk != TABLE_NONE;
        set->streams.items[i].seen = 0;
    }
    if (!follower.unfinished)
        return;
    follower.call_counts = ARENA_ARRAY(follower.arena, uint64_t, PATH_LIMIT + 1);
    follow(&follower);
}

void streams_sample(StreamSet *set) { take_samples(set, false); }

void streams_sample_displaced(StreamSet *set) { take_samples(set, true); }
