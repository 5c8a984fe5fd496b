/* types.c: what type info is for: choosing a handler, and dynamic_cast. */
#include "engine/listing/names.h"
#include "engine/vm/library/cxx/cxx.h"

/* Type info is in guest memory, where it could be made to go round in circles. */
enum { DEPTH_LIMIT = 200, VISIT_LIMIT = 100000, NAME_LIMIT = 4096 };
enum { POINTEE_QUALIFIERS = 7 };

/* Whether the type info is an object of that class of the ABI, going by its vtable's symbol. */
static bool is_kind(Vm *vm, VmAddress type, const char *kind) {
    MemoryObject vtable;
    if (!memory_find(vm, load_word(vm, type), &vtable))
        return false;
    return text_contains(vtable.symbol, kind);
}

static Text mangled_name(Vm *vm, VmAddress type) {
    Text name = TEXT("");
    memory_string(vm, load_word(vm, type + TYPE_INFO_NAME), UINT64_MAX, &name);
    return name;
}

/* Each module may have its own copy of a type's info. A name with "*" is private to its module. */
static bool same_type(Vm *vm, VmAddress left, VmAddress right) {
    if (left == right)
        return true;
    const Text name = mangled_name(vm, left);
    if (text_starts_with(name, "*"))
        return false;
    return text_equal(name, mangled_name(vm, right));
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
    unsigned *visits;                 /* shared with the searches that this one starts */
    unsigned count;                   /* of different addresses */
    VmAddress found;
    bool is_public;
} Search;

static void visit(Search *search, VmAddress type, VmAddress object, bool is_public, int depth);

static bool has_public_base(const Search *outer, VmAddress type, VmAddress object, int depth) {
    Search inner = {.vm = outer->vm,
                    .wanted = outer->inner_type,
                    .only_at = outer->inner_base,
                    .visits = outer->visits};
    visit(&inner, type, object, true, depth);
    return inner.is_public;
}

static void note_match(Search *search, VmAddress type, VmAddress object, bool is_public,
                       int depth) {
    if (search->only_at && object != search->only_at)
        return;
    if (search->inner_type && !has_public_base(search, type, object, depth))
        return;
    /* A virtual base is reached in several ways, and still counts once. */
    if (!search->count || object != search->found)
        search->count++;
    search->found = object;
    search->is_public |= is_public;
}

/* object may be 0, when a null pointer is thrown. All its bases are then at 0 too. */
static void visit_bases(Search *search, VmAddress type, VmAddress object, bool is_public,
                        int depth) {
    Vm *vm = search->vm;
    const uint64_t count = memory_load(vm, type + TYPE_INFO_BASE_COUNT, 4);
    for (uint64_t i = 0; i < count && *search->visits <= VISIT_LIMIT; i++) {
        const VmAddress entry = type + TYPE_INFO_BASES + BASE_ENTRY_SIZE * i;
        const uint64_t flags = load_word(vm, entry + 8);
        VmAddress base = 0;
        if (object) {
            uint64_t offset = (uint64_t)((int64_t)flags >> BASE_OFFSET_SHIFT);
            if (flags & BASE_VIRTUAL) /* its real offset is in the object's vtable */
                offset = load_word(vm, load_word(vm, object) + offset);
            base = object + offset;
        }
        visit(search, load_word(vm, entry), base, is_public && flags & BASE_PUBLIC, depth + 1);
    }
}

static void visit(Search *search, VmAddress type, VmAddress object, bool is_public, int depth) {
    Vm *vm = search->vm;
    ++*search->visits;
    if (depth > DEPTH_LIMIT || *search->visits > VISIT_LIMIT)
        vm_stop(vm, OUTCOME_TRAPPED, "type info without an end");
    else if (same_type(vm, type, search->wanted))
        note_match(search, type, object, is_public, depth);
    else if (is_kind(vm, type, "__si_class"))
        visit(search, load_word(vm, type + TYPE_INFO_ONLY_BASE), object, is_public, depth + 1);
    else if (is_kind(vm, type, "__vmi_class"))
        visit_bases(search, type, object, is_public, depth);
}

/* False unless the object has exactly one base of the wanted type, and that is public. */
static bool convert_up(Vm *vm, VmAddress wanted, VmAddress type, VmAddress object,
                       VmAddress *base) {
    unsigned visits = 0;
    Search search = {.vm = vm, .wanted = wanted, .visits = &visits};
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
    if (!is_kind(vm, type, "__pointer_type")) /* nullptr is caught as any pointer */
        return text_is(mangled_name(vm, type), "Dn");
    *adjusted = load_word(vm, object);
    /* The handler may add const or volatile, but not drop them. */
    const uint64_t qualifiers = memory_load(vm, type + TYPE_INFO_QUALIFIERS, 4);
    const uint64_t kept = memory_load(vm, wanted + TYPE_INFO_QUALIFIERS, 4);
    if (qualifiers & ~kept & POINTEE_QUALIFIERS)
        return false;
    const VmAddress pointee = load_word(vm, wanted + TYPE_INFO_POINTEE);
    if (text_is(mangled_name(vm, pointee), "v")) /* void * takes them all */
        return true;
    return convert_up(vm, pointee, load_word(vm, type + TYPE_INFO_POINTEE), *adjusted, adjusted);
}

static uint64_t cast_dynamically(Call *call) {
    Vm *vm = call->vm;
    const VmAddress source = call->words[0], source_type = call->words[1], wanted = call->words[2];
    const VmAddress vtable = load_word(vm, source);
    const VmAddress whole = source + load_word(vm, vtable - 16);
    const VmAddress whole_type = load_word(vm, vtable - 8);
    /* A downcast finds an object of the wanted type that has the source as a public base. */
    unsigned visits = 0;
    Search down = {.vm = vm,
                   .wanted = wanted,
                   .inner_type = source_type,
                   .inner_base = source,
                   .visits = &visits};
    visit(&down, whole_type, whole, true, 0);
    if (down.count == 1)
        return down.found;
    /* A cross-cast goes from the source to the whole object, and from there to another base. */
    if (!has_public_base(&down, whole_type, whole, 0))
        return 0;
    VmAddress across;
    if (!convert_up(vm, wanted, whole_type, whole, &across))
        return 0;
    return across;
}

static uint64_t demangle(Call *call) {
    enum { INVALID_NAME = -2 };
    SCOPED(arena_release) Arena arena = {0};
    const Text mangled = guest_string(call->vm, call->words[0]);
    const Text name = text_starts_with(mangled, "_Z") ? name_display(&arena, mangled)
                                                      : demangle_type(&arena, mangled);
    const VmAddress copy = name.length ? guest_duplicate(call->vm, name) : 0;
    const VmAddress status = call->words[3];
    if (status)
        memory_store(call->vm, status, 4, copy ? 0 : (uint64_t)INVALID_NAME);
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
