/* fields.c: walks the objects that a run left behind, breadth first and twice: the first walk finds
 * each object's type, and the second lists its fields. */
#include "engine/run/cases/fields.h"

#include <stdlib.h>

#include "engine/listing/names.h"
#include "engine/run/cases/parameters.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/type_pairs.h"

enum {
    LONGEST_PATH = 120,
    MOST_NAMED_ELEMENTS = 4096, /* the rest of an array of structs is one field */
    LONGEST_QUOTE = 40,
};

typedef struct {
    Text path;
    Digest identity;
    bool is_shortened;
    bool is_pointee; /* it is what `path` points to */
} Place;

/* Bytes of the machine, or of an argument. */
typedef struct {
    const uint8_t *bytes;
    uint64_t size;
    VmAddress address; /* or 0 */
} Span;

/* An object. Its *view* is the part of it whose type is known. */
typedef struct {
    MemoryObject object;
    const TypePair *type; /* of the view; or NULL */
    uint64_t start, extent;
    uint64_t rank; /* a view gives way only to one of a larger type */
    bool is_row;   /* of as many as fit of the type that points to it */
    bool is_pending, is_placed;
    Place place;
} Reached;

typedef struct {
    Arena *arena;   /* for the fields */
    Arena *scratch; /* for all else */
    Vm *vm;
    TypePairer pairer;
    bool follows_globals;
    bool is_listing; /* this is the second walk */
    bool is_in_constant;
    Buffer *merged; /* if set, it gets the fields' bytes in their place */
    FieldList fields;
    VECTOR(Reached *) reached;
    VECTOR(Reached *) pending;
    HandleMap numbers;   /* into reached, by address */
    HandleMap constants; /* into constant_labels, by address and type */
    TextVector constant_labels;
} Walk;

static Span span_within(Span span, uint64_t offset, uint64_t size) {
    offset = LESSER(offset, span.size);
    return (Span){span.bytes + offset, LESSER(size, span.size - offset),
                  span.address ? span.address + offset : 0};
}

static Span span_of(const MemoryObject *object) {
    return (Span){object->bytes, object->size, object->start};
}

static uint64_t length_without_zeros(Span span) {
    while (span.size && !span.bytes[span.size - 1])
        span.size--;
    return span.size;
}

/* ---- Places */

typedef enum {
    STEP_MEMBER,
    STEP_ELEMENT,
    STEP_BYTE,
    STEP_TARGET,
    STEP_BEFORE,
    STEP_AFTER,
    STEP_REST,
    STEP_TAG
} Step;

static Text spell_step(Arena *arena, Place outer, Step step, uint64_t number, Text name) {
    const unsigned long long count = number;
    const char *path = outer.path.bytes;
    switch (step) {
    case STEP_MEMBER:
        if (!name.length)
            name = TEXT("(unnamed)");
        return arena_format(arena, "%s%s%.*s", path, outer.is_pointee ? "->" : ".",
                            TEXT_FORMAT(name));
    case STEP_ELEMENT: return arena_format(arena, "%s[%llu]", path, count);
    case STEP_BYTE: return arena_format(arena, "%s@%llu", path, count);
    case STEP_BEFORE: return arena_format(arena, "%s(what precedes it)", path);
    case STEP_AFTER: return arena_format(arena, "%s(what follows it)", path);
    case STEP_REST: return arena_format(arena, "%s[%llu...]", path, count);
    case STEP_TAG: return arena_format(arena, "%s(its tag)", path);
    case STEP_TARGET: break;
    }
    return outer.path;
}

static Place place_within(Walk *walk, Place outer, Step step, uint64_t number, Text name) {
    if (!walk->is_listing)
        return outer;
    const uint64_t both[] = {step, number};
    Place place = {.path = outer.path,
                   .identity = digest_combine(outer.identity,
                                              digest_of((Text){(const char *)both, sizeof both})),
                   .is_shortened = outer.is_shortened || walk->merged,
                   .is_pointee = step == STEP_TARGET};
    if (!walk->merged)
        place.path = spell_step(walk->arena, outer, step, number, name);
    if (place.path.length <= LONGEST_PATH)
        return place;
    place.is_shortened = true;
    place.path = arena_format(walk->arena, "%.*s...%s", LONGEST_PATH / 3, place.path.bytes,
                              place.path.bytes + place.path.length - LONGEST_PATH / 3);
    return place;
}

static Place place_at(Walk *walk, Place outer, Step step, uint64_t number) {
    return place_within(walk, outer, step, number, (Text){0});
}

static Place root_place(Walk *walk, Text path, Text key) {
    return (Place){.path = arena_copy_text(walk->arena, path), .identity = digest_of(key)};
}

static void add_field(Walk *walk, Place place, Field field) {
    if (!walk->is_listing)
        return;
    if (walk->merged) {
        buffer_add_text(walk->merged, field.bytes);
        return;
    }
    const bool is_several = field.element.size && field.bytes.length != field.element.size;
    field.path = place.path;
    if (place.is_pointee && !is_several)
        field.path = arena_format(walk->arena, "*%s", place.path.bytes);
    field.identity = place.identity;
    field.type = arena_copy_text(walk->arena, field.type);
    field.bytes = arena_copy_text(walk->arena, field.bytes);
    VECTOR_PUSH(walk->arena, &walk->fields, field);
}

/* ---- Objects and their types */

static void visit_later(Walk *walk, Reached *reached) {
    if (!reached->is_pending)
        VECTOR_PUSH(walk->scratch, &walk->pending, reached);
    reached->is_pending = true;
}

static void offer_view(Walk *walk, Reached *reached, const TypePair *type, uint64_t offset) {
    if (!type || type->kind == DATA_OPAQUE || !type->own->size || !type->other->size)
        return;
    const uint64_t size = type->own->size, whole = reached->object.size;
    const uint64_t rank = (size + type->other->size) * 2 + (type->kind == DATA_STRUCT);
    const bool is_open = data_type_is_open(type->own) || data_type_is_open(type->other);
    const bool is_node = type->own->is_node;
    if (is_node && (offset || size != whole || reached->type))
        return;
    const bool is_row = !is_open && !is_node && offset % size == 0 && whole % size == 0;
    if (rank <= reached->rank || (!is_row && size > whole - offset))
        return;
    reached->rank = rank;
    reached->is_row = is_row;
    reached->type = is_row ? type_pair_row(&walk->pairer, type) : type;
    reached->start = is_row ? 0 : offset;
    reached->extent = is_row || is_open ? whole - reached->start : size;
    visit_later(walk, reached);
}

static void view_as_global(Walk *walk, Reached *reached, FieldsGlobal own, FieldsGlobal other) {
    reached->rank = UINT64_MAX;
    reached->extent = reached->object.size;
    if (other.global)
        reached->type =
            type_pair(&walk->pairer, data_type_of_global(own.program, own.module, own.global),
                      data_type_of_global(other.program, other.module, other.global));
}

static void view_by_symbol(Walk *walk, Reached *reached) {
    const MemoryObject *object = &reached->object;
    CaseProgram *program = walk->pairer.own, *other = walk->pairer.other;
    const VmUnit *unit = &program->units[object->unit];
    /* Several modules may have a static variable of one name. */
    VmFunction from = {0};
    for (uint32_t i = 0; i < other->unit_count; i++)
        if (text_equal(other->units[i].name, unit->name))
            from.unit = i;
    const GlobalMatch match = symbols_find_global(other, &from, object->symbol);
    view_as_global(walk, reached, (FieldsGlobal){program, unit->module, object->global},
                   (FieldsGlobal){other, match.module, match.global});
}

static void view_by_vtable(Walk *walk, Reached *reached) {
    VmAddress first = 0;
    MemoryObject vtable;
    memcpy(&first, reached->object.bytes, LESSER(reached->object.size, sizeof first));
    if (!memory_find(walk->vm, first, &vtable))
        return;
    const DataType *own = data_type_of_vtable(walk->pairer.own, vtable.symbol);
    const DataType *other = data_type_of_vtable(walk->pairer.other, vtable.symbol);
    offer_view(walk, reached, type_pair(&walk->pairer, own, other), 0);
}

static bool is_followed(const Walk *walk, const MemoryObject *object) {
    return !object->symbol.length ||
           (walk->follows_globals && object->global && !object->read_only);
}

static Reached *reach(Walk *walk, const MemoryObject *object) {
    const uint32_t known = handle_map_get(&walk->numbers, object->start);
    if (known != TABLE_NONE)
        return walk->reached.items[known];
    Reached *reached = ARENA_NEW(walk->scratch, Reached);
    reached->object = *object;
    handle_map_set(walk->scratch, &walk->numbers, object->start, walk->reached.count);
    VECTOR_PUSH(walk->scratch, &walk->reached, reached);
    if (object->global)
        view_by_symbol(walk, reached);
    else
        view_by_vtable(walk, reached);
    if (is_followed(walk, object) && !walk->is_listing)
        visit_later(walk, reached);
    return reached;
}

/* ---- Where a pointer leads */

static bool is_wanted(const TypePair *type, const TypePair *wanted) {
    return wanted && data_types_are_alike(type->own, wanted->own);
}

static uint64_t member_size(const TypePair *type, const MemberPair *member, uint64_t size) {
    /* An open array takes all that lies beyond its struct. */
    if (member->is_last && data_type_is_open(member->type->own) &&
        (size > type->own->size || !member->bits))
        return size - LESSER(size, member->offset / 8);
    return (member->bits + 7) / 8;
}

/* The member that holds an offset, or the array of `wanted` that ends there. */
static const MemberPair *member_at(const TypePair *type, uint64_t size, uint64_t offset,
                                   const TypePair *wanted) {
    const MemberPair *found = NULL;
    for (uint32_t i = 0; type->kind == DATA_STRUCT && i < type->members.count; i++) {
        const MemberPair *member = &type->members.items[i];
        const uint64_t inner = offset - member->offset / 8,
                       length = member_size(type, member, size);
        const TypePair *element = member->type->element;
        const bool holds_wanted = is_wanted(element ? element : member->type, wanted);
        if (inner < length && holds_wanted)
            return member;
        if ((inner < length && !found) || (inner == length && element && holds_wanted))
            found = member;
    }
    return found;
}

/* Whether a `wanted` starts where type does, and is a part of it. */
static bool starts_with(const TypePair *type, const TypePair *wanted) {
    const MemberPair *first = member_at(type, type->own->size, 0, wanted);
    const TypePair *inner = first ? first->type : type->element;
    return inner && (is_wanted(inner, wanted) || starts_with(inner, wanted));
}

static Text spell_position(Walk *walk, const Reached *reached, uint64_t offset,
                           const TypePair *wanted) {
    Place place = reached->place;
    const TypePair *type = reached->type;
    uint64_t size = reached->extent;
    if (type && offset < reached->start) {
        place = place_at(walk, place, STEP_BEFORE, 0);
        type = NULL;
    } else if (type) {
        offset -= reached->start;
    }
    if (type && !type->element && offset >= size) {
        place = place_at(walk, place, STEP_AFTER, 0);
        offset -= size;
        type = NULL;
    }
    while (type && (offset || (!is_wanted(type, wanted) && starts_with(type, wanted)))) {
        const MemberPair *member = member_at(type, size, offset, wanted);
        if (member) {
            place = place_within(walk, place, STEP_MEMBER, (uint64_t)(member - type->members.items),
                                 member->name);
            offset -= member->offset / 8;
            size = member_size(type, member, size);
            type = member->type;
        } else if (type->element) {
            type = type->element;
            size = type->own->size;
            place = place_at(walk, place, STEP_ELEMENT, offset / size);
            offset %= size;
        } else {
            break;
        }
    }
    SCOPED(buffer_release) Buffer out = {0};
    buffer_format(&out, "%s%s", place.is_pointee ? "" : "&", place.path.bytes);
    if (offset)
        buffer_format(&out, " + %llu", (unsigned long long)offset);
    if (place.is_shortened)
        buffer_format(&out, " (%.16s)", digest_hex(place.identity).digits);
    return buffer_finish(&out, walk->scratch);
}

static void add_value(Walk *walk, Place place, const TypePair *type, Span span);
static void add_bytes(Walk *walk, Place place, Span span, Field field);

/* Compilers rename, merge and copy their own constants, so only the contents of those count. */
static Text spell_constant(Walk *walk, const MemoryObject *object, uint64_t offset,
                           const TypePair *type) {
    if (walk->is_in_constant || !walk->is_listing)
        return TEXT("a constant");
    const uint32_t known = handle_map_get(&walk->constants, object->start + offset);
    if (known != TABLE_NONE)
        return walk->constant_labels.items[known];
    const Span rest = span_within(span_of(object), offset, UINT64_MAX);
    SCOPED(buffer_release) Buffer contents = {0};
    Buffer *outer = walk->merged;
    walk->merged = &contents;
    walk->is_in_constant = true;
    if (type && !type->is_same && type->own->size && rest.size % type->own->size == 0)
        add_value(walk, (Place){0}, type_pair_row(&walk->pairer, type), rest);
    else
        add_bytes(walk, (Place){0}, rest, (Field){0});
    walk->is_in_constant = false;
    walk->merged = outer;
    const bool is_string =
        contents.length && contents.length <= LONGEST_QUOTE &&
        memchr(contents.bytes, 0, contents.length) == contents.bytes + contents.length - 1;
    const Text label = is_string
                           ? arena_format(walk->scratch, "\"%s\"", contents.bytes)
                           : arena_format(walk->scratch, "a constant (%.16s)",
                                          digest_hex(digest_of(buffer_text(&contents))).digits);
    handle_map_set(walk->scratch, &walk->constants, object->start + offset,
                   walk->constant_labels.count);
    VECTOR_PUSH(walk->scratch, &walk->constant_labels, label);
    return label;
}

static Text follow(Walk *walk, Place place, VmAddress address, const MemoryObject *object,
                   const TypePair *type) {
    const uint64_t offset = address - object->start;
    if (!object->live)
        return TEXT("a dangling pointer");
    if (object->read_only && object->bytes && object->global && llvm_is_local(object->global))
        return spell_constant(walk, object, offset, type);
    const Text key = name_key(walk->scratch, object->symbol);
    if (!object->bytes || walk->is_in_constant)
        return arena_format(walk->scratch, "&%.*s", TEXT_FORMAT(name_display(walk->scratch, key)));
    Reached *reached = reach(walk, object);
    if (!walk->is_listing) {
        offer_view(walk, reached, type, offset);
        return TEXT("");
    }
    if (reached->is_placed)
        return spell_position(walk, reached, offset, type);
    reached->is_placed = true;
    if (key.length)
        reached->place = root_place(walk, name_display(walk->scratch, key), key);
    else
        reached->place = place_at(walk, place, STEP_TARGET, 0);
    if (is_followed(walk, object))
        visit_later(walk, reached);
    if (!key.length && offset == reached->start)
        return TEXT("an object");
    return spell_position(walk, reached, offset, type);
}

/* ---- Fields */

/* One field for where it leads, and one for the other bits. False if word holds no address. */
static bool add_if_tagged(Walk *walk, Place place, const TypePair *target, uint64_t word,
                          VmAddress at) {
    TaggedPointer pointer;
    if (!memory_find_tagged(walk->vm, word, &pointer))
        return false;
    Text label = follow(walk, place, pointer.address, &pointer.object, target);
    if (pointer.shift)
        label = arena_format(walk->scratch, "%.*s %s %d", TEXT_FORMAT(label),
                             pointer.shift < 0 ? ">>" : "<<", abs(pointer.shift));
    add_field(walk, place, (Field){.is_pointer = true, .address = at, .bytes = label});
    add_field(walk, place_at(walk, place, STEP_TAG, 0),
              (Field){.element = {'u', sizeof pointer.tag},
                      .address = at,
                      .bytes = {(const char *)&pointer.tag, sizeof pointer.tag}});
    return true;
}

/* False if the span holds no address. */
static bool add_if_address(Walk *walk, Place place, const TypePair *target, Span span) {
    VmAddress address;
    MemoryObject object;
    if (span.size != sizeof address)
        return false;
    memcpy(&address, span.bytes, sizeof address);
    if (!memory_find(walk->vm, address, &object))
        return add_if_tagged(walk, place, target, address, span.address);
    if (!object.live && add_if_tagged(walk, place, target, address, span.address))
        return true;
    const Text label = follow(walk, place, address, &object, target);
    add_field(walk, place, (Field){.is_pointer = true, .address = span.address, .bytes = label});
    return true;
}

static void add_pointer(Walk *walk, Place place, const TypePair *type, Span span) {
    if (add_if_address(walk, place, type_pair_target(&walk->pairer, type), span))
        return;
    unsigned long long number = 0;
    memcpy(&number, span.bytes, LESSER(span.size, sizeof number));
    const Text label = number ? arena_format(walk->scratch, "0x%llx", number) : TEXT("null");
    add_field(walk, place, (Field){.is_pointer = true, .address = span.address, .bytes = label});
}

/* Puts zeros in place of the address at that offset, and notes the offset. */
static void take_address(Buffer *plain, uint64_t at, Buffer *offsets) {
    memset(plain->bytes + at, 0, sizeof(VmAddress));
    buffer_add(offsets, &at, sizeof at);
}

/* One field with zeros for the addresses in it, and one for each of those. */
static void add_bytes(Walk *walk, Place place, Span span, Field field) {
    const MemoryObject object = {.bytes = (uint8_t *)span.bytes, .size = span.size};
    SCOPED(buffer_release) Buffer plain = {0};
    SCOPED(buffer_release) Buffer offsets = {0};
    uint64_t word;
    buffer_add(&plain, span.bytes, span.size);
    for (uint64_t at = 0; memory_next_pointer(walk->vm, &object, &at, &word); at += sizeof word)
        take_address(&plain, at, &offsets);
    /* Only aligned words can be tagged pointers, and only those that no plain pointer overlaps. */
    for (uint64_t at = -span.address % sizeof word; at + sizeof word <= span.size;
         at += sizeof word) {
        TaggedPointer tagged;
        memcpy(&word, span.bytes + at, sizeof word);
        if (memcmp(&word, plain.bytes + at, sizeof word) == 0 &&
            memory_find_tagged(walk->vm, word, &tagged))
            take_address(&plain, at, &offsets);
    }
    field.address = span.address;
    field.bytes = buffer_text(&plain);
    add_field(walk, place, field);
    for (size_t i = 0; i < offsets.length; i += sizeof(uint64_t)) {
        uint64_t at;
        memcpy(&at, offsets.bytes + i, sizeof at);
        add_if_address(walk, place_at(walk, place, STEP_BYTE, at), NULL,
                       span_within(span, at, sizeof word));
    }
}

static double real_of(const DataType *type, uint64_t bits) {
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    if (type->sort != 'f')
        return type->sort == 'i' ? (double)(int64_t)bits : (double)bits;
    return type->size == sizeof narrow ? (double)narrow : wide;
}

/* In the wider of its two types. It has `bits` bits, from that bit of the span on. */
static void add_number(Walk *walk, Place place, const TypePair *type, Span span, uint64_t first,
                       uint64_t bits) {
    const DataType *own = type->own, *other = type->other;
    Field field = {.type = own->name, .element = data_type_spelling(own), .address = span.address};
    if (!field.element.size || !data_type_spelling(other).size || first + bits > span.size * 8 ||
        bits > 64) {
        add_bytes(walk, place, span, field);
        return;
    }
    if (own->sort != 'f' && bits == 64) {
        if (add_if_address(walk, place, NULL, span))
            return;
    } else if (bits > 32) {
        /* A bit-field may hold an address, and so may the payload of a NaN. */
        const uint64_t word = data_bits_load(span.bytes, first, bits, false);
        if (add_if_tagged(walk, place, NULL, word, span.address))
            return;
    }
    if (!walk->is_listing)
        return;
    uint64_t value = data_bits_load(span.bytes, first, bits, own->sort == 'i');
    field.element.size = (uint8_t)GREATER(own->size, other->size);
    if (!type->is_same && (own->sort == 'f' || other->sort == 'f')) {
        const double real = real_of(own, value);
        memcpy(&value, &real, sizeof value);
        field.element = (CaseElement){'f', sizeof real};
    }
    field.bytes = (Text){(const char *)&value, field.element.size};
    add_field(walk, place, field);
}

static void add_elements(Walk *walk, Place place, const TypePair *element, Span span) {
    const uint64_t stride = element->own->size, count = span.size / stride;
    if (element->kind == DATA_NUMBER && element->is_same) {
        add_bytes(walk, place, span,
                  (Field){.type = element->own->name, .element = data_type_spelling(element->own)});
        return;
    }
    const uint64_t named = walk->merged ? count : LESSER(count, MOST_NAMED_ELEMENTS);
    for (uint64_t i = 0; i < named; i++) {
        Place inner = place_at(walk, place, STEP_ELEMENT, i);
        if (count == 1 && place.is_pointee && element->kind == DATA_STRUCT) {
            inner.path = place.path;
            inner.is_pointee = true;
        }
        add_value(walk, inner, element, span_within(span, i * stride, stride));
    }
    if (named == count)
        return;
    const Place rest = place_at(walk, place, STEP_REST, named);
    SCOPED(buffer_release) Buffer merged = {0};
    walk->merged = &merged;
    add_elements(walk, rest, element, span_within(span, named * stride, UINT64_MAX));
    walk->merged = NULL;
    add_field(walk, rest, (Field){.bytes = buffer_text(&merged)});
}

/* Where its length is not the same on both sides, the zeros at its end are no elements. */
static void add_array(Walk *walk, Place place, const TypePair *type, Span span) {
    const uint64_t stride = type->element->own->size;
    const bool has_one_length =
        type->own->size > stride &&
        type->own->size / stride == type->other->size / type->element->other->size;
    if (!has_one_length)
        span = span_within(span, 0, (length_without_zeros(span) + stride - 1) / stride * stride);
    add_elements(walk, place, type->element, span_within(span, 0, span.size - span.size % stride));
    if (span.size % stride)
        add_bytes(walk, place_at(walk, place, STEP_AFTER, 0),
                  span_within(span, span.size - span.size % stride, UINT64_MAX), (Field){0});
}

static void add_members(Walk *walk, Place place, const TypePair *type, Span span) {
    for (uint32_t i = 0; i < type->members.count; i++) {
        const MemberPair *member = &type->members.items[i];
        const Place inner = place_within(walk, place, STEP_MEMBER, i, member->name);
        const uint64_t start = member->offset / 8, first = member->offset % 8;
        if (member->type->kind == DATA_NUMBER)
            add_number(walk, inner, member->type,
                       span_within(span, start, (first + member->bits + 7) / 8), first,
                       member->bits);
        else
            add_value(walk, inner, member->type,
                      span_within(span, start, member_size(type, member, span.size)));
    }
}

static void add_variant(Walk *walk, Place place, const TypePair *type, Span span) {
    const DataMember *variant = data_type_variant(type->own, span.bytes);
    for (uint32_t i = 0; variant && i < type->members.count; i++) {
        const MemberPair *member = &type->members.items[i];
        if (member->type->own != variant->type)
            continue;
        add_field(walk, place, (Field){.is_pointer = true, .bytes = member->name});
        add_value(walk, place_within(walk, place, STEP_MEMBER, i, member->name), member->type,
                  span);
        return;
    }
    if (variant)
        add_field(walk, place, (Field){.is_pointer = true, .bytes = variant->name});
    else
        add_bytes(walk, place, span, (Field){0});
}

static void add_value(Walk *walk, Place place, const TypePair *type, Span span) {
    if (type->kind == DATA_ARRAY) {
        add_array(walk, place, type, span);
    } else if (type->kind == DATA_STRUCT) {
        add_members(walk, place, type, span);
    } else if (type->kind == DATA_CHOICE && span.size >= type->own->size) {
        add_variant(walk, place, type, span);
    } else if (type->kind == DATA_POINTER) {
        add_pointer(walk, place, type, span);
    } else if (type->kind == DATA_NUMBER) {
        add_number(walk, place, type, span, 0, span.size * 8);
    } else {
        if (!type->is_same)
            span = span_within(span, 0, (length_without_zeros(span) + 7) / 8 * 8);
        add_bytes(walk, place, span, (Field){0});
    }
}

/* ---- Rows that may be none */

typedef enum { USE_PADDING, USE_NUMBER, USE_ANY } ByteUse;

static void mark_uses(const TypePair *type, uint8_t *uses, uint64_t size) {
    if (type->kind == DATA_STRUCT) {
        for (uint32_t i = 0; i < type->members.count; i++) {
            const MemberPair *member = &type->members.items[i];
            const uint64_t start = LESSER(member->offset / 8, size);
            mark_uses(member->type, uses + start,
                      LESSER((member->offset % 8 + member->bits + 7) / 8, size - start));
        }
    } else if (type->element && type->element->kind == DATA_STRUCT) {
        const uint64_t stride = type->element->own->size;
        for (uint64_t at = 0; at + stride <= size; at += stride)
            mark_uses(type->element, uses + at, stride);
    } else {
        const bool is_narrow =
            type->kind == DATA_NUMBER && (size < sizeof(VmAddress) || type->own->sort == 'f');
        memset(uses, is_narrow ? USE_NUMBER : USE_ANY, size);
    }
}

/* What looks like several structs may be one larger struct that starts with one, as the nodes of a
 * map do. Then it has data in what looks like padding, and pointers in what look like numbers. */
static void add_doubts(Walk *walk, Place place, const TypePair *element, Span span) {
    const uint64_t stride = element->own->size;
    if (element->kind != DATA_STRUCT || !element->is_same || span.size <= stride)
        return;
    SCOPED(buffer_release) Buffer uses = {0};
    SCOPED(buffer_release) Buffer padding = {0};
    buffer_add_repeated(&uses, USE_PADDING, stride);
    mark_uses(element, (uint8_t *)uses.bytes, stride);
    for (uint64_t at = 0; at < span.size; at++) {
        const uint8_t use = (uint8_t)uses.bytes[at % stride];
        /* Where the first has something in its padding, that is what the others have too. */
        if (at < stride && use == USE_PADDING && span.bytes[at])
            return;
        const Span word = span_within(span, at, sizeof(VmAddress));
        if (at >= stride && at % sizeof(VmAddress) == 0 && use != USE_ANY)
            add_if_address(walk, place_at(walk, place, STEP_BYTE, at), NULL, word);
        if (use == USE_PADDING)
            buffer_add_byte(&padding, (char)span.bytes[at]);
    }
    if (padding.length)
        add_field(walk, place_at(walk, place, STEP_AFTER, 0),
                  (Field){.is_optional = true, .bytes = buffer_text(&padding)});
}

/* ---- Walks */

static void add_object(Walk *walk, const Reached *reached) {
    const Span whole = span_of(&reached->object);
    const Span view = span_within(whole, reached->start, reached->extent);
    const Span after = span_within(whole, reached->start + reached->extent, UINT64_MAX);
    if (!reached->type) {
        add_bytes(walk, reached->place, whole, (Field){0});
        return;
    }
    if (reached->is_row) {
        add_elements(walk, reached->place, reached->type->element, view);
        add_doubts(walk, reached->place, reached->type->element, view);
        return;
    }
    add_value(walk, reached->place, reached->type, view);
    if (reached->start)
        add_bytes(walk, place_at(walk, reached->place, STEP_BEFORE, 0),
                  span_within(whole, 0, reached->start), (Field){0});
    if (after.size)
        add_bytes(walk, place_at(walk, reached->place, STEP_AFTER, 0), after, (Field){0});
}

static void add_pending(Walk *walk) {
    for (uint32_t i = 0; i < walk->pending.count; i++) {
        Reached *reached = walk->pending.items[i];
        reached->is_pending = false;
        const Reached now = *reached; /* its view may change meanwhile */
        add_object(walk, &now);
    }
    walk->pending.count = 0;
}

static Span span_of_words(const uint64_t *words, uint64_t count) {
    return (Span){(const uint8_t *)words, count * sizeof *words, 0};
}

/* One for each parameter of the IR's function. */
static Span *argument_spans(Arena *arena, const CaseArguments *arguments) {
    const VmFunction *entry = arguments->bound->entry;
    Span *spans = ARENA_ARRAY(arena, Span, entry->body->parameter_count);
    const uint64_t *words = arguments->words;
    for (uint32_t i = 0; i < arguments->bound->subject->arguments.count; i++) {
        spans[i] =
            span_of_words(words, vm_value_words(entry->module, entry->body->parameters[i].type));
        words += spans[i].size / sizeof *words;
    }
    return spans;
}

/* A parameter or the result, which is in its pieces or behind its one piece. */
static void add_declared(Walk *walk, Place place, const TypePair *type,
                         const SourceParameter *parameter, const Span *pieces) {
    const uint64_t size = type->own->size;
    if (parameter->is_indirect) {
        VmAddress address;
        memcpy(&address, pieces[0].bytes, sizeof address);
        const Text rest = memory_rest(walk->vm, address);
        add_value(walk, place, type,
                  (Span){(const uint8_t *)rest.bytes, LESSER(rest.length, size), address});
        return;
    }
    uint8_t *bytes = ARENA_ARRAY(walk->scratch, uint8_t, size + 1);
    for (uint32_t i = 0; i < parameter->count && parameter->offsets[i] < size; i++)
        memcpy(bytes + parameter->offsets[i], pieces[i].bytes,
               LESSER(pieces[i].size, size - parameter->offsets[i]));
    add_value(walk, place, type, (Span){bytes, size, 0});
}

typedef struct {
    SourceSignature own, other;
    bool is_typed;
} SignaturePair;

static SignaturePair pair_signatures(Arena *arena, const BoundCase *bound, const BoundCase *other) {
    SignaturePair pair = {parameters_read(arena, bound->program, bound->entry),
                          parameters_read(arena, other->program, other->entry), false};
    pair.is_typed = pair.own.is_matched && pair.other.is_matched &&
                    pair.own.parameters.count == pair.other.parameters.count;
    return pair;
}

static void add_call(Walk *walk, const SignaturePair *signatures, const Span *arguments,
                     Span returned) {
    for (uint32_t i = 0; i < signatures->own.parameters.count; i++) {
        const SourceParameter *own = &signatures->own.parameters.items[i];
        const SourceParameter *other = &signatures->other.parameters.items[i];
        const Text key = arena_format(walk->scratch, "args[%u]", i);
        const Text name = type_pair_name(own->name, other->name);
        add_declared(walk, root_place(walk, name.length ? name : key, key),
                     type_pair(&walk->pairer, own->type, other->type), own, arguments + own->first);
    }
    SourceParameter result = signatures->own.result;
    const TypePair *type = type_pair(&walk->pairer, result.type, signatures->other.result.type);
    result.count = 1;
    if (type && (result.is_indirect || returned.size))
        add_declared(walk, root_place(walk, TEXT("return"), TEXT("return")), type, &result,
                     result.is_indirect ? arguments : &returned);
}

static void add_untyped_call(Walk *walk, const Span *arguments, uint32_t count, Span returned) {
    for (uint32_t i = 0; i <= count; i++) {
        const Text key = i < count ? arena_format(walk->scratch, "args[%u]", i) : TEXT("return");
        const Span span = i < count ? arguments[i] : returned;
        if (span.size && !add_if_address(walk, root_place(walk, key, key), NULL, span))
            add_bytes(walk, root_place(walk, key, key), span, (Field){0});
    }
}

FieldList fields_of_result(Arena *arena, const CaseArguments *arguments, const CaseResult *result,
                           const BoundCase *other) {
    const BoundCase *bound = arguments->bound;
    SCOPED(arena_release) Arena scratch = {0};
    Walk walk = {arena,
                 &scratch,
                 arguments->vm,
                 {&scratch, bound->program, other->program},
                 .follows_globals = true};
    const SignaturePair signatures = pair_signatures(&scratch, bound, other);
    const Span *spans = argument_spans(&scratch, arguments);
    const Span returned =
        span_of_words(result->words, vm_value_words(bound->entry->module, result->type));
    for (int pass = 0; pass < 2; pass++) {
        walk.is_listing = pass;
        if (signatures.is_typed)
            add_call(&walk, &signatures, spans, returned);
        else
            add_untyped_call(&walk, spans, bound->entry->body->parameter_count, returned);
        add_pending(&walk);
    }
    return walk.fields;
}

bool fields_replace_return(const BoundCase *bound, const BoundCase *other) {
    SCOPED(arena_release) Arena scratch = {0};
    TypePairer pairer = {&scratch, bound->program, other->program};
    const SignaturePair signatures = pair_signatures(&scratch, bound, other);
    const TypePair *type =
        type_pair(&pairer, signatures.own.result.type, signatures.other.result.type);
    return signatures.is_typed && type && (type->kind == DATA_STRUCT || type->kind == DATA_CHOICE);
}

bool fields_pair_globals(FieldsGlobal own, FieldsGlobal other) {
    const DataType *left = data_type_of_global(own.program, own.module, own.global);
    const DataType *right = data_type_of_global(other.program, other.module, other.global);
    if (!left || !right)
        return false;
    if (left->element && right->element) {
        if (left->size / left->element->size != right->size / right->element->size)
            return false;
        left = left->element;
        right = right->element;
    }
    return left->kind == DATA_STRUCT && right->kind == DATA_STRUCT &&
           text_equal(left->name, right->name);
}

FieldList fields_of_global(Arena *arena, Vm *vm, VmAddress address, FieldsGlobal own,
                           FieldsGlobal other) {
    SCOPED(arena_release) Arena scratch = {0};
    Walk walk = {arena, &scratch, vm, {&scratch, own.program, other.program}};
    MemoryObject object;
    if (!memory_find(vm, address, &object) || !object.bytes)
        return walk.fields;
    Reached *reached = reach(&walk, &object);
    const Text key = name_key(&scratch, own.global->name);
    view_as_global(&walk, reached, own, other);
    reached->place = root_place(&walk, name_display(&scratch, key), key);
    reached->is_placed = true;
    for (int pass = 0; pass < 2; pass++) {
        walk.is_listing = pass;
        visit_later(&walk, reached);
        add_pending(&walk);
    }
    return walk.fields;
}
