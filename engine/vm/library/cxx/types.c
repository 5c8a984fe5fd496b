/* types.c: what type info is for: choosing a handler, and dynamic_cast. */
#include "engine/listing/names.h"
#include "engine/vm/library/cxx/cxx.h"

/* Type info is in guest memory, where it could be made to go round in circles. */
enum { DEPTH_LIMIT = 200, VISIT_LIMIT = 100000, NAME_LIMIT = 4096 };
enum { POINTEE_QUALIFIERS = 7 };

/* Which of the ABI's classes the type info is of. */
static bool is_kind(Vm *vm, VmAddress type, const char *kind) {
    MemoryObject vtable;
    return memory_find(vm, load_word(vm, type), &vtable) && text_contains(vtable.symbol, kind);
}

static Text mangled_name(Vm *vm, VmAddress type) {
    Text name = TEXT("");
    memory_string(vm, load_word(vm, type + 8), UINT64_MAX, &name);
    return name;
}

/* Each module may have its own copy of a type's info. A name with "*" is private to its module. */
static bool same_type(Vm *vm, VmAddress left, VmAddress right) {
    if (left == right)
        return true;
    const Text name = mangled_name(vm, left);
    return !text_starts_with(name, "*") && text_equal(name, mangled_name(vm, right));
}

/* Empty if it is no type's name. */
static Text demangle_type(Arena *arena, Text mangled) {
    text_skip(&mangled, "*");
    Text name = name_display(
        arena, arena_format(arena, "_ZTS%.*s", TEXT_FORMAT(text_slice(mangled, 0, NAME_LIMIT))));
    return text_skip(&name, "typeinfo name for ") ? name : TEXT("");
}

Text cxx_type_name(Vm *vm, VmAddress type) {
    return demangle_type(host_arena(vm), mangled_name(vm, type));
}

/* A search of an object's bases for those of one type. */
typedef struct {
    Vm *vm;
    VmAddress wanted;
    VmAddress only_at;                /* 0 for anywhere */
    VmAddress inner_type, inner_base; /* a public base that it must have; or 0 */
    unsigned *visits;
    unsigned count; /* of different addresses */
    VmAddress found;
    bool is_public;
} Search;

static void visit(Search *search, VmAddress type, VmAddress object, bool is_public, int depth);

static bool has_public_base(const Search *outer, VmAddress type, VmAddress object, int depth) {
    Search inner = {outer->vm, outer->inner_type, outer->inner_base, .visits = outer->visits};
    visit(&inner, type, object, true, depth);
    return inner.is_public;
}

static void note_match(Search *search, VmAddress type, VmAddress object, bool is_public,
                       int depth) {
    if ((search->only_at && object != search->only_at) ||
        (search->inner_type && !has_public_base(search, type, object, depth)))
        return;
    search->count += !search->count || object != search->found;
    search->found = object;
    search->is_public |= is_public;
}

static void visit(Search *search, VmAddress type, VmAddress object, bool is_public, int depth) {
    Vm *vm = search->vm;
    if (depth > DEPTH_LIMIT || ++*search->visits > VISIT_LIMIT) {
        vm_stop(vm, OUTCOME_TRAPPED, "type info without an end");
    } else if (same_type(vm, type, search->wanted)) {
        note_match(search, type, object, is_public, depth);
    } else if (is_kind(vm, type, "__si_class")) {
        visit(search, load_word(vm, type + 16), object, is_public, depth + 1);
    } else if (is_kind(vm, type, "__vmi_class")) {
        const uint64_t count = memory_load(vm, type + 20, 4);
        for (uint64_t i = 0; i < count && *search->visits <= VISIT_LIMIT; i++) {
            const uint64_t flags = load_word(vm, type + 32 + 16 * i);
            uint64_t offset = (uint64_t)((int64_t)flags >> 8);
            if (flags & BASE_VIRTUAL && object)
                offset = load_word(vm, load_word(vm, object) + offset);
            visit(search, load_word(vm, type + 24 + 16 * i), object ? object + offset : 0,
                  is_public && flags & BASE_PUBLIC, depth + 1);
        }
    }
}

static bool convert_up(Vm *vm, VmAddress wanted, VmAddress type, VmAddress object,
                       VmAddress *base) {
    Search search = {vm, wanted, .visits = &(unsigned){0}};
    visit(&search, type, object, true, 0);
    *base = search.found;
    return search.count == 1 && search.is_public;
}

/* A handler for a pointer receives the pointer itself. */
bool cxx_type_catches(Vm *vm, VmAddress wanted, VmAddress type, VmAddress object,
                      VmAddress *adjusted) {
    if (!is_kind(vm, wanted, "__pointer_type"))
        return convert_up(vm, wanted, type, object, adjusted);
    *adjusted = 0;
    if (!is_kind(vm, type, "__pointer_type"))
        return text_is(mangled_name(vm, type), "Dn");
    *adjusted = load_word(vm, object);
    if (memory_load(vm, type + 16, 4) & ~memory_load(vm, wanted + 16, 4) & POINTEE_QUALIFIERS)
        return false;
    const VmAddress pointee = load_word(vm, wanted + 24);
    return text_is(mangled_name(vm, pointee), "v") ||
           convert_up(vm, pointee, load_word(vm, type + 24), *adjusted, adjusted);
}

/* First down to an object that holds the source, then across the whole object. */
static uint64_t cast_dynamically(Call *call) {
    Vm *vm = call->vm;
    const VmAddress source = call->words[0], vtable = load_word(vm, source);
    const VmAddress whole = source + load_word(vm, vtable - 16), type = load_word(vm, vtable - 8);
    Search down = {vm, call->words[2], 0, call->words[1], source, &(unsigned){0}};
    visit(&down, type, whole, true, 0);
    if (down.count == 1)
        return down.found;
    VmAddress across;
    return has_public_base(&down, type, whole, 0) &&
                   convert_up(vm, call->words[2], type, whole, &across)
               ? across
               : 0;
}

static uint64_t demangle(Call *call) {
    SCOPED(arena_release) Arena arena = {0};
    const Text mangled = guest_string(call->vm, call->words[0]);
    const Text name = text_starts_with(mangled, "_Z") ? name_display(&arena, mangled)
                                                      : demangle_type(&arena, mangled);
    const VmAddress copy = name.length ? guest_duplicate(call->vm, name) : 0;
    if (arena.failed)
        host_out_of_memory(call->vm);
    arena_release(&arena);
    if (call->words[3])
        memory_store(call->vm, call->words[3], 4, copy ? 0 : (uint64_t)-2);
    return copy;
}

static uint64_t is_make_shared_tag(Call *call) {
    return text_is(mangled_name(call->vm, call->words[0]), "St19_Sp_make_shared_tag");
}

const LibraryRow cxx_type_rows[] = {
    {"__dynamic_cast", cast_dynamically},
    {"__cxa_demangle", demangle},
    {"_Sp_make_shared_tag::_S_eq", is_make_shared_tag},
    {0},
};
