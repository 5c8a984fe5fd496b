/* fields.c: walks the objects that a run left behind, breadth first. */
#include "engine/run/cases/fields.h"

#include "engine/listing/names.h"
#include "engine/run/cases/values.h"

enum { LONGEST_PATH = 120 };

typedef struct {
    Text path;
    Digest identity;
} Place;

typedef struct {
    MemoryObject object;
    Place place;
} Reached;

typedef struct {
    Arena *arena;
    Vm *vm;
    FieldList fields;
    VECTOR(Reached) reached;
    HandleMap numbers;
} Walk;

static Place place_within(Walk *walk, Place outer, Text step) {
    Text path = arena_format(walk->arena, "%.*s%.*s", TEXT_FORMAT(outer.path), TEXT_FORMAT(step));
    if (path.length > LONGEST_PATH)
        path = arena_format(walk->arena, "%.*s...%s", LONGEST_PATH / 3, path.bytes,
                            path.bytes + path.length - LONGEST_PATH / 3);
    return (Place){path, digest_combine(outer.identity, digest_of(step))};
}

static void add_field(Walk *walk, Place place, Text bytes, bool is_pointer) {
    const Field field = {.path = place.path,
                         .identity = place.identity,
                         .is_pointer = is_pointer,
                         .bytes = arena_copy_text(walk->arena, bytes)};
    VECTOR_PUSH(walk->arena, &walk->fields, field);
}

static Digest reach(Walk *walk, const MemoryObject *object, Place place) {
    const uint32_t known = handle_map_get(&walk->numbers, object->start);
    if (known != TABLE_NONE)
        return walk->reached.items[known].place.identity;
    handle_map_set(walk->arena, &walk->numbers, object->start, walk->reached.count);
    VECTOR_PUSH(walk->arena, &walk->reached, (Reached){*object, place});
    return place.identity;
}

static void add_pointer(Walk *walk, Place place, VmAddress address, const MemoryObject *object) {
    const unsigned long long offset = address - object->start;
    Text target = TEXT("dead");
    if (object->live && object->read_only && object->bytes && object->global &&
        llvm_is_local(object->global)) {
        const Text rest = memory_rest(walk->vm, address);
        target = arena_format(walk->arena, "%s", digest_hex(digest_of(rest)).digits);
    } else if (object->live && object->symbol.length) {
        const Text name = name_key(walk->arena, object->symbol);
        target = arena_format(walk->arena, "%.*s+%llu", TEXT_FORMAT(name), offset);
    } else if (object->live) {
        const Digest identity = reach(walk, object, place_within(walk, place, TEXT("[]")));
        target = arena_format(walk->arena, "%s+%llu", digest_hex(identity).digits, offset);
    }
    add_field(walk, place, target, true);
}

static void add_bytes(Walk *walk, Place place, const MemoryObject *object) {
    const Text bytes = {(const char *)object->bytes, object->bytes ? object->size : 0};
    add_field(walk, place, bytes, false);
    walk->fields.items[walk->fields.count - 1].address = object->start;
    char *copy = (char *)walk->fields.items[walk->fields.count - 1].bytes.bytes;
    VmAddress address;
    for (uint64_t offset = 0; memory_next_pointer(walk->vm, object, &offset, &address);
         offset += sizeof address) {
        MemoryObject target;
        memory_find(walk->vm, address, &target);
        memset(copy + offset, 0, sizeof address);
        const Text step = arena_format(walk->arena, "+%llu", (unsigned long long)offset);
        add_pointer(walk, place_within(walk, place, step), address, &target);
        walk->fields.items[walk->fields.count - 1].address =
            object->start ? object->start + offset : 0;
    }
}

static void add_words(Walk *walk, Text name, const uint64_t *words, uint32_t count) {
    const MemoryObject value = {.size = count * sizeof *words, .bytes = (uint8_t *)words};
    add_bytes(walk, (Place){name, digest_of(name)}, &value);
}

static FieldList finish(Walk *walk) {
    for (uint32_t i = 0; i < walk->reached.count; i++) {
        const Reached reached = walk->reached.items[i];
        add_bytes(walk, reached.place, &reached.object);
    }
    return walk->fields;
}

FieldList fields_of_result(Arena *arena, const CaseArguments *arguments, const CaseResult *result) {
    const VmFunction *entry = arguments->bound->entry;
    Walk walk = {.arena = arena, .vm = arguments->vm};
    const uint64_t *words = arguments->words;
    for (uint32_t i = 0; i < arguments->bound->subject->arguments.count; i++) {
        const uint32_t count = vm_value_words(entry->module, entry->body->parameters[i].type);
        add_words(&walk, arena_format(arena, "args[%u]", i), words, count);
        words += count;
    }
    if (result->type != LLVM_VOID)
        add_words(&walk, TEXT("return"), result->words,
                  vm_value_words(entry->module, result->type));
    return finish(&walk);
}

FieldList fields_of_global(Arena *arena, Vm *vm, const LlvmModule *module, const LlvmGlobal *global,
                           VmAddress address) {
    (void)module;
    Walk walk = {.arena = arena, .vm = vm};
    MemoryObject object;
    const Text key = name_key(arena, global->name);
    if (memory_find(vm, address, &object))
        reach(&walk, &object, (Place){name_display(arena, global->name), digest_of(key)});
    return finish(&walk);
}
