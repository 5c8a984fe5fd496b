/* places.c: the path by which a field is reached, for people and as an identity. */
#include "engine/run/cases/fields/walk.h"

enum { LONGEST_PATH = 120 };

static Text spell_step(Arena *arena, FieldPlace outer, FieldStep step, uint64_t number, Text name) {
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

FieldPlace fields_place_within(FieldWalk *walk, FieldPlace outer, FieldStep step, uint64_t number,
                               Text name) {
    if (!walk->is_listing)
        return outer;
    const uint64_t both[] = {step, number};
    FieldPlace place = {.path = outer.path,
                        .identity = digest_combine(
                            outer.identity, digest_of((Text){(const char *)both, sizeof both})),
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

FieldPlace fields_place_at(FieldWalk *walk, FieldPlace outer, FieldStep step, uint64_t number) {
    return fields_place_within(walk, outer, step, number, (Text){0});
}

FieldPlace fields_root_place(FieldWalk *walk, Text path, Text key) {
    return (FieldPlace){.path = arena_copy_text(walk->arena, path), .identity = digest_of(key)};
}

void fields_add_field(FieldWalk *walk, FieldPlace place, Field field) {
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
