/* parts.c: takes the parts of a result out of a machine, and words them. */
#include "engine/run/difference/parts.h"

#include "engine/run/cases/values.h"

typedef struct {
    Arena *arena;
    const PartsRequest *request;
    RunParts *parts;
} Collector;

const ResultPart *parts_find(const PartSet *set, uint64_t key) {
    const uint32_t number = handle_map_get(&set->numbers, key);
    return number == TABLE_NONE ? NULL : &set->parts.items[number];
}

static void add_part(Arena *arena, PartSet *set, PartKind kind, Field field) {
    const ResultPart part = {kind, hash_of(digest_text(&field.identity), kind), field};
    if (parts_find(set, part.key))
        return;
    handle_map_set(arena, &set->numbers, part.key, set->parts.count);
    VECTOR_PUSH(arena, &set->parts, part);
}

static void add_text(Collector *collector, PartKind kind, Text name, Text bytes) {
    const Field field = {.path = arena_copy_text(collector->arena, name),
                         .identity = digest_of(name),
                         .bytes = arena_copy_text(collector->arena, bytes)};
    add_part(collector->arena, &collector->parts->left, kind, field);
}

static FieldsGlobal global_of(const BoundCase *bound, const SharedGlobal *shared, Side side) {
    return (FieldsGlobal){bound->program, bound->program->units[shared->units[side]].module,
                          shared->globals[side]};
}

static void add_globals(Collector *collector, Vm *vm, PartSet *set) {
    const PartsRequest *request = collector->request;
    const CaseProgram *program = request->bound->program;
    const Side other_side = request->side == SIDE_BEFORE ? SIDE_AFTER : SIDE_BEFORE;
    for (uint32_t i = 0; i < request->globals.count; i++) {
        const SharedGlobal *shared = &request->globals.items[i];
        const FieldsGlobal own = global_of(request->bound, shared, request->side);
        const VmAddress address =
            vm_find_address(program->program, shared->units[request->side], own.global->name);
        const FieldList fields = fields_of_global(collector->arena, vm, address, own,
                                                  global_of(request->other, shared, other_side));
        for (uint32_t j = 0; j < fields.count; j++) {
            Field field = fields.items[j];
            field.identity = digest_combine(shared->key, field.identity);
            add_part(collector->arena, set, shared->internal ? PART_INTERNAL_GLOBAL : PART_GLOBAL,
                     field);
        }
    }
}

/* What lies behind a pointer is left to the fields. */
static void spell_scalars(const CaseValue *value, Buffer *out) {
    if (value->kind == CASE_NUMBER || value->kind == CASE_NULL)
        case_value_write(value, out);
    else if (value->kind != CASE_LIST)
        buffer_add_string(out, "pointer");
    buffer_add_byte(out, '\n');
    for (uint32_t i = 0; i < value->item_count; i++)
        spell_scalars(&value->items[i], out);
}

static void add_returned(Collector *collector, const FinishedRun *run) {
    const BoundCase *bound = collector->request->bound, *other = collector->request->other;
    const bool has_fields =
        run->summary->outcome == OUTCOME_RETURNED && bound->subject->function.length;
    SCOPED(buffer_release) Buffer returned = {0};
    if (run->result->type != LLVM_VOID && !(has_fields && fields_replace_return(bound, other)))
        spell_scalars(&run->result->returned, &returned);
    add_text(collector, PART_RETURN, TEXT(""), buffer_text(&returned));
    if (!has_fields)
        return;
    const FieldList fields = fields_of_result(collector->arena, run->arguments, run->result, other);
    for (uint32_t i = 0; i < fields.count; i++)
        add_part(collector->arena, &collector->parts->left, PART_MEMORY, fields.items[i]);
}

static void on_starting(void *context, Vm *vm) {
    Collector *collector = context;
    add_globals(collector, vm, &collector->parts->initial);
}

static void on_finished(void *context, const FinishedRun *run) {
    Collector *collector = context;
    const CaseEffects *effects = run->effects;
    if (!outcome_is_cut_short(run->summary->outcome))
        add_text(collector, PART_STDOUT, TEXT(""), run->summary->output);
    if (!outcome_is_normal_end(run->summary->outcome))
        return;
    add_returned(collector, run);
    for (uint32_t i = 0; i < effects->files.count; i++)
        add_text(collector, PART_FILE, effects->files.items[i].name,
                 effects->files.items[i].content);
    add_globals(collector, run->arguments->vm, &collector->parts->left);
    add_text(collector, PART_STDERR, TEXT(""), effects->errors);
    for (uint32_t i = 0; i < effects->changed.count; i++)
        VECTOR_PUSH(collector->arena, &collector->parts->changed, effects->changed.items[i]);
}

bool parts_collect(Arena *arena, const PartsRequest *request, RunParts *parts, Error *error) {
    *parts = (RunParts){0};
    Collector collector = {.arena = arena, .request = request, .parts = parts};
    RunProfile profile;
    const CaseWatch watch = {.context = &collector,
                             .starting = on_starting,
                             .finished = on_finished,
                             .profile = request->wants_cycles ? &profile : NULL};
    case_run_once(arena, request->bound, &watch, &parts->summary);
    for (uint32_t i = 0; i < parts->left.parts.count; i++) {
        ResultPart *part = &parts->left.parts.items[i];
        Text *bytes = &part->field.bytes;
        const bool is_written = !part_is_field(part->kind) && part->kind != PART_RETURN;
        if (is_written && !mask_text(arena, request->masks, *bytes, bytes, error))
            return false;
        parts->sums[part->kind] += hash_of(*bytes, part->key);
    }
    return true;
}

/* ---- Words */

static bool is_power_of_two_bytes(size_t size) {
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static Text spell_element(Arena *arena, CaseElement element, Text bytes) {
    uint8_t word[sizeof(uint64_t)] = {0};
    memcpy(word, bytes.bytes, LESSER(bytes.length, sizeof word));
    if (element.sort != 'f')
        return case_spell_integer(arena, word, 8 * (uint32_t)bytes.length, element.sort == 'i');
    float single;
    double real;
    memcpy(&single, word, sizeof single);
    memcpy(&real, word, sizeof real);
    return case_spell_real(arena, element.size == sizeof single ? single : real);
}

/* Memory of no known type is shown as ints, or as bytes if it cannot be made of those. */
static CaseElement element_of(const Field *field) {
    if (is_power_of_two_bytes(field->element.size))
        return field->element;
    if (field->bytes.length % sizeof(int32_t) == 0 && !field->type.length)
        return (CaseElement){'i', sizeof(int32_t)};
    return (CaseElement){'u', 1};
}

static Text describe_field(Arena *arena, const Field *field, size_t at) {
    if (field->is_pointer)
        return arena_format(arena, "leaves %.*s in %.*s",
                            TEXT_FORMAT(text_brief(arena, field->bytes)), TEXT_FORMAT(field->path));
    if (at >= field->bytes.length)
        return arena_format(arena, "leaves %zu byte%s in %.*s", field->bytes.length,
                            plural_ending(field->bytes.length), TEXT_FORMAT(field->path));
    const CaseElement element = element_of(field);
    const size_t index = at / element.size, start = index * element.size;
    const Text value =
        spell_element(arena, element, text_slice(field->bytes, start, start + element.size));
    if (field->bytes.length == element.size)
        return arena_format(arena, "leaves %.*s in %.*s", TEXT_FORMAT(value),
                            TEXT_FORMAT(field->path));
    if (field->element.size == element.size)
        return arena_format(arena, "leaves %.*s in %.*s[%zu]", TEXT_FORMAT(value),
                            TEXT_FORMAT(field->path), index);
    return arena_format(arena, "leaves %.*s at byte %zu of %.*s", TEXT_FORMAT(value), start,
                        TEXT_FORMAT(field->path));
}

static Text describe_file(Arena *arena, const Field *file, size_t at) {
    const Text name = text_brief(arena, file->path);
    if (at < file->bytes.length && memchr(file->bytes.bytes, 0, file->bytes.length))
        return arena_format(arena, "writes 0x%02x at byte %zu of %s",
                            (uint8_t)file->bytes.bytes[at], at, name.bytes);
    return arena_format(arena, "writes %s to %s", output_quote(arena, file->bytes, at).bytes,
                        name.bytes);
}

Text part_describe(Arena *arena, const ResultPart *own, const ResultPart *like, size_t at) {
    if (!own)
        return arena_format(arena, "leaves no %s%s", like->kind == PART_FILE ? "file " : "",
                            text_brief(arena, like->field.path).bytes);
    if (part_is_field(own->kind))
        return describe_field(arena, &own->field, at);
    if (own->kind == PART_FILE)
        return describe_file(arena, &own->field, at);
    return arena_format(arena, "prints %s%s", output_quote(arena, own->field.bytes, at).bytes,
                        own->kind == PART_STDERR ? " to stderr" : "");
}

ResultSpot part_spot(const ResultPart *part, size_t at) {
    if (!part || part->kind == PART_RETURN)
        return (ResultSpot){0};
    const Field *field = &part->field;
    if (field->is_pointer && field->address)
        return (ResultSpot){SPOT_MEMORY, field->address, .size = sizeof(VmAddress)};
    if (at >= field->bytes.length)
        return (ResultSpot){0};
    if (part->kind == PART_FILE)
        return (ResultSpot){SPOT_FILE, at, .size = 1, .file = field->identity};
    if (!part_is_field(part->kind))
        return (ResultSpot){part->kind == PART_STDOUT ? SPOT_STDOUT : SPOT_STDERR, at, .size = 1};
    return field->address ? (ResultSpot){SPOT_MEMORY, field->address + at, .size = 1}
                          : (ResultSpot){0};
}
