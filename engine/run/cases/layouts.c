/* layouts.c: a function's signature, and the layouts of the types that it reaches. */
#include "engine/run/cases/layouts.h"

#include "engine/llvm/metadata.h"
#include "engine/run/cases/lambdas.h"
#include "engine/run/cases/parameters.h"
#include "engine/run/cases/symbols.h"

/* The nearest types are kept; a C++ class can reach thousands. More are searched than recorded,
 * since new members push the others further off. */
enum { MOST_RECORDED = 48, MOST_SEARCHED = 256 };

Text layouts_signature(Arena *arena, const VmFunction *function) {
    SCOPED(buffer_release) Buffer out = {0};
    llvm_spell_type(function->module, function->module->globals[function->body->global].type, &out);
    buffer_add_string(&out, parameters_were_rewritten(function) ? " as optimized" : "");
    return buffer_finish(&out, arena);
}

CaseElement layouts_pointee(Arena *arena, CaseProgram *program, const VmFunction *function,
                            uint32_t parameter) {
    const SourceSignature signature = parameters_read(arena, program, function);
    const DataType *pointee = NULL;
    for (uint32_t i = 0; signature.is_matched && i < signature.parameters.count; i++)
        if (signature.parameters.items[i].first == parameter)
            pointee = data_type_target(program, signature.parameters.items[i].type);
    if (!pointee || pointee->size == 1)
        return (CaseElement){0};
    return data_type_spelling(pointee);
}

/* ---- Collecting */

typedef struct {
    Text name, spelling;
    const DataType *type; /* NULL unless it is from debug info */
} Found;

typedef struct {
    Arena *arena;
    CaseProgram *program;
    const VmFunction *function;
    uint32_t limit;
    VECTOR(Found) found; /* several may have one name */
    DataTypeList pending;
    bool met_declaration; /* of a type whose members the program does not describe */
} Collector;

static void add_layout(Collector *collector, Text name, const Buffer *layout,
                       const DataType *type) {
    if (collector->found.count >= collector->limit)
        return;
    for (uint32_t i = 0; i < collector->found.count; i++) {
        const Found *known = &collector->found.items[i];
        if (text_equal(known->name, name) && text_equal(known->spelling, buffer_text(layout)))
            return;
    }
    const Found found = {name, arena_copy_text(collector->arena, buffer_text(layout)), type};
    VECTOR_PUSH(collector->arena, &collector->found, found);
}

static void spell_member(const DataMember *member, Buffer *out) {
    const DataType *element = member->type->element;
    buffer_format(out, " %.*s@%llu", TEXT_FORMAT(member->name),
                  (unsigned long long)member->offset / 8);
    if (member->offset % 8)
        buffer_format(out, ".%u", (unsigned)(member->offset % 8));
    if (element)
        buffer_format(out, ":%c%llu[%llu]", element->sort, (unsigned long long)element->size * 8,
                      (unsigned long long)(member->type->size / element->size));
    else
        buffer_format(out, ":%c%llu", member->type->sort, (unsigned long long)member->bits);
}

static void add_type(Collector *collector, const DataType *type) {
    collector->met_declaration |= type->is_declared;
    if (type->kind == DATA_CHOICE || !type->members.count || type->is_standard)
        return;
    SCOPED(buffer_release) Buffer layout = {0};
    buffer_format(&layout, "%llu bytes:", (unsigned long long)type->size);
    for (uint32_t i = 0; i < type->members.count; i++)
        spell_member(&type->members.items[i], &layout);
    add_layout(collector, type->name, &layout, type);
}

static void visit_later(Collector *collector, const DataType *type) {
    if (type)
        VECTOR_PUSH(collector->arena, &collector->pending, type);
}

static void visit_global(Collector *collector, Text name) {
    const GlobalMatch match = symbols_find_global(collector->program, collector->function, name);
    if (match.address)
        visit_later(collector, data_type_of_global(collector->program, match.module, match.global));
}

static void visit_targets(Collector *collector, const CaseBuffer *buffer);

static void visit_value(Collector *collector, const CaseValue *value) {
    for (uint32_t i = 0; i < value->item_count; i++)
        visit_value(collector, &value->items[i]);
    if (value->kind == CASE_BUFFER)
        visit_targets(collector, value->buffer);
    if (value->kind != CASE_GLOBAL)
        return;
    visit_later(collector, data_type_of_vtable(collector->program, value->text));
    if (value->offset)
        visit_global(collector, value->text);
}

static void visit_targets(Collector *collector, const CaseBuffer *buffer) {
    for (uint32_t i = 0; i < buffer->pointer_count; i++)
        visit_value(collector, &buffer->pointers[i].target);
}

/* The types that no parameter tells: those of globals, and the classes of objects with vtables. */
static void visit_case(Collector *collector, const Case *subject) {
    for (uint32_t i = 0; i < subject->arguments.count; i++)
        visit_value(collector, &subject->arguments.items[i]);
    for (uint32_t i = 0; i < subject->objects.count; i++)
        visit_targets(collector, &subject->objects.items[i]);
    for (uint32_t i = 0; i < subject->globals.count; i++) {
        visit_global(collector, subject->globals.items[i].name);
        visit_targets(collector, &subject->globals.items[i]);
    }
}

static void collect_from_debug_info(Collector *collector, const Case *subject) {
    Arena *arena = collector->arena;
    const SourceSignature signature =
        parameters_read(arena, collector->program, collector->function);
    visit_later(collector, signature.result.type);
    for (uint32_t i = 0; i < signature.parameters.count; i++)
        visit_later(collector, signature.parameters.items[i].type);
    visit_case(collector, subject);
    HandleMap seen = {0};
    for (uint32_t i = 0; i < collector->pending.count && collector->found.count < collector->limit;
         i++) {
        const DataType *type = collector->pending.items[i];
        if (handle_map_get(&seen, (uintptr_t)type) != TABLE_NONE)
            continue;
        handle_map_set(arena, &seen, (uintptr_t)type, 0);
        add_type(collector, type);
        data_type_add_neighbours(arena, collector->program, type, &collector->pending);
    }
}

/* LLVM numbers the structs that share a name in order of use, so such a name may change hands. */
static bool has_lasting_name(Text name) {
    return name.length && !text_contains(name, "std::") && !text_ends_with(name, ".anon") &&
           !text_to_unsigned(text_from(name, text_find_last(name, '.') + 1), &(uint64_t){0});
}

static void add_struct(Collector *collector, LlvmTypeId id) {
    const LlvmType *type = id == LLVM_NONE ? NULL : &collector->function->module->types[id];
    if (!type || type->kind != LLVM_TYPE_STRUCT || !has_lasting_name(type->name) || !type->sized)
        return;
    SCOPED(buffer_release) Buffer layout = {0};
    buffer_format(&layout, "%llu bytes:", (unsigned long long)type->size);
    for (uint64_t i = 0; i < type->count; i++)
        buffer_format(&layout, " @%llu", (unsigned long long)type->offsets[i]);
    const Text name = arena_format(collector->arena, "%%%.*s", TEXT_FORMAT(type->name));
    add_layout(collector, name, &layout, NULL);
}

static void collect_from_code(Collector *collector) {
    const LlvmFunction *body = collector->function->body;
    const LlvmModule *module = collector->function->module;
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const LlvmSpan attributes = body->parameters[i].attributes;
        add_struct(collector, llvm_attribute_type(module, body, attributes, "byval"));
        add_struct(collector, llvm_attribute_type(module, body, attributes, "sret"));
        /* With an alignment the size is the front end's; alone, it may have been inferred. */
        Text size = {0};
        if (!llvm_find_attribute(module, attributes, "align", &size) ||
            !llvm_find_attribute(module, attributes, "dereferenceable", &size))
            continue;
        SCOPED(buffer_release) Buffer layout = {0};
        buffer_format(&layout, "%.*s bytes", TEXT_FORMAT(size));
        const Text name = arena_format(collector->arena, "args[%u]", i);
        add_layout(collector, name, &layout, NULL);
    }
    for (uint32_t i = 0; i < body->instruction_count; i++)
        if (body->instructions[i].opcode == LLVM_GETELEMENTPTR)
            add_struct(collector, body->instructions[i].source_type);
}

/* Rust's symbols tell the instances of a generic function apart only by their hashes. */
static Text instance_of(const VmFunction *function) {
    const Text name = llvm_metadata_field(
        llvm_metadata_node(function->module, function->body->subprogram), "name");
    return text_ends_with(name, ">") || lambdas_in_name(name) ? name : (Text){0};
}

static Text recorded_value(const Case *subject, Text name) {
    for (uint32_t i = 0; i < subject->layouts.count; i++)
        if (text_equal(subject->layouts.items[i].name, name))
            return subject->layouts.items[i].value;
    return (Text){0};
}

Text layouts_recorded(const Case *subject, const char *name) {
    return recorded_value(subject, text_of(name));
}

/* The first of several with one name counts. */
static void record(Arena *arena, Case *subject, Text name, Text value) {
    if (!value.length || recorded_value(subject, name).length)
        return;
    const CasePair pair = {arena_copy_text(arena, name), arena_copy_text(arena, value)};
    VECTOR_PUSH(arena, &subject->layouts, pair);
}

void layouts_record(Arena *arena, CaseProgram *program, const VmFunction *function, Case *subject) {
    Collector collector = {arena, program, function, .limit = MOST_RECORDED};
    collect_from_debug_info(&collector, subject);
    if (!collector.found.count || collector.met_declaration)
        collect_from_code(&collector);
    for (uint32_t i = 0; i < collector.found.count; i++)
        record(arena, subject, collector.found.items[i].name, collector.found.items[i].spelling);
    record(arena, subject, TEXT(LAYOUT_INSTANCE), instance_of(function));
    record(arena, subject, TEXT(LAYOUT_RANK), lambdas_rank(arena, program, function));
    if (layouts_recorded(subject, LAYOUT_RANK).length)
        record(arena, subject, TEXT(LAYOUT_VARIABLE), lambdas_variable(arena, program, function));
}

/* ---- Reading a layout back */

/* Numbers too large for any type read as 0. */
static uint64_t take_number(Text *text) {
    size_t length = 0;
    while (length < text->length && byte_is_digit(text->bytes[length]))
        length++;
    uint64_t number = 0;
    text_to_unsigned(text_slice(*text, 0, length), &number);
    *text = text_from(*text, length);
    return number <= UINT32_MAX ? number : 0;
}

static RecordedMember parse_member(Text word) {
    RecordedMember member = {0};
    text_split(&word, '@', &member.name);
    member.offset = take_number(&word) * 8;
    if (text_skip(&word, "."))
        member.offset += take_number(&word);
    if (!text_skip(&word, ":") || !word.length)
        return member;
    member.sort = word.bytes[0];
    word = text_from(word, 1);
    member.has_width = word.length && byte_is_digit(word.bytes[0]);
    member.bits = take_number(&word);
    if (text_skip(&word, "[")) {
        member.element_bits = member.bits;
        member.bits *= take_number(&word);
    }
    return member;
}

static RecordedLayout parse_layout(Arena *arena, Text spelling) {
    RecordedLayout layout = {.size = take_number(&spelling)};
    for (Text word; text_split(&spelling, ' ', &word);)
        if (text_contains(word, "@"))
            VECTOR_PUSH(arena, &layout.members, parse_member(word));
    return layout;
}

/* ---- Comparing */

static char broad_sort(char sort) {
    if (sort == 'u')
        return 'i';
    return sort == 'r' ? 'p' : sort;
}

bool layouts_sorts_agree(const RecordedMember *old, const DataMember *member) {
    const DataType *type = member->type;
    if (!old->sort)
        return type->sort != 'f' && type->sort != 'p';
    if ((old->element_bits > 0) != (type->element != NULL))
        return false;
    return broad_sort(old->sort) == broad_sort(type->element ? type->element->sort : type->sort);
}

static bool had_member(const RecordedLayout *old, Text name) {
    for (uint32_t i = 0; i < old->members.count; i++)
        if (text_equal(old->members.items[i].name, name))
            return true;
    return false;
}

static bool has_member(const DataType *type, Text name) {
    for (uint32_t i = 0; i < type->members.count; i++)
        if (text_equal(type->members.items[i].name, name))
            return true;
    return false;
}

/* A member that only has a new name is the same. */
static bool is_same(const RecordedLayout *old, const DataType *type) {
    if (old->size != type->size || old->members.count != type->members.count)
        return false;
    for (uint32_t i = 0; i < old->members.count; i++) {
        const RecordedMember *was = &old->members.items[i];
        const DataMember *now = &type->members.items[i];
        if (was->offset != now->offset || !layouts_sorts_agree(was, now))
            return false;
        if (was->has_width && was->bits != now->bits)
            return false;
        if (was->element_bits && was->element_bits != now->type->element->size * 8)
            return false;
        if (!text_equal(was->name, now->name) &&
            (has_member(type, was->name) || had_member(old, now->name)))
            return false;
    }
    return true;
}

/* A struct under a name that the case does not know, with all the members of one that is gone. */
static bool is_renamed(const Case *subject, const RecordedLayout *old, const Found *found) {
    if (!found->type || !old->members.count || recorded_value(subject, found->name).length)
        return false;
    for (uint32_t i = 0; i < old->members.count; i++)
        if (!old->members.items[i].name.length ||
            !has_member(found->type, old->members.items[i].name))
            return false;
    return true;
}

typedef struct {
    const Found *found; /* NULL if the code has no such layout */
    bool is_same, has_rival;
} Counterpart;

static Counterpart find_counterpart(const Collector *collector, const Case *subject,
                                    const CasePair *recorded, const RecordedLayout *old) {
    bool is_named = false;
    for (uint32_t i = 0; i < collector->found.count; i++)
        is_named |= lambdas_names_match(collector->found.items[i].name, recorded->name);
    Counterpart counterpart = {0};
    for (uint32_t i = 0; i < collector->found.count; i++) {
        const Found *found = &collector->found.items[i];
        if (is_named ? !lambdas_names_match(found->name, recorded->name)
                     : !is_renamed(subject, old, found))
            continue;
        if (found->type ? is_same(old, found->type) : text_equal(found->spelling, recorded->value))
            return (Counterpart){.found = found, .is_same = true};
        counterpart.has_rival = counterpart.found != NULL;
        if (!counterpart.found)
            counterpart.found = found;
    }
    return counterpart;
}

static void note_difference(Arena *arena, LayoutChanges *changes, const CasePair *recorded,
                            Text now, bool lacks_names) {
    if (changes->lacks_names || (changes->difference.length && !lacks_names))
        return;
    changes->lacks_names = lacks_names;
    changes->difference =
        arena_format(arena, "the layout of %s is now \"%.*s\", was \"%s\"", recorded->name.bytes,
                     TEXT_FORMAT(now), recorded->value.bytes);
}

/* Whether debug info tells of a struct of that size that changed, and so with its members' names.
 */
static bool is_explained(const LayoutChanges *changes, uint64_t old_size) {
    for (uint32_t i = 0; i < changes->structs.count; i++)
        if (changes->structs.items[i].is_changed && changes->structs.items[i].size == old_size)
            return true;
    return false;
}

/* Those that only other cases of its recording have, and the case's own. */
static CasePairList known_layouts(const Collector *collector, const Case *subject) {
    CasePairList layouts = {0};
    for (uint32_t i = 0; subject->recording && i < collector->found.count; i++) {
        const Found *found = &collector->found.items[i];
        const uint32_t name = interner_find(&subject->recording->names, found->name);
        /* A made-up name may mean another type in each case. */
        if (name == TABLE_NONE || !found->type || text_starts_with(found->name, "(") ||
            lambdas_in_name(found->name))
            continue;
        const CasePair layout = {subject->recording->names.texts.items[name],
                                 subject->recording->values.items[name]};
        if (layout.value.length && !recorded_value(subject, layout.name).length)
            VECTOR_PUSH(collector->arena, &layouts, layout);
    }
    for (uint32_t i = 0; i < subject->layouts.count; i++)
        VECTOR_PUSH(collector->arena, &layouts, subject->layouts.items[i]);
    return layouts;
}

LayoutChanges layouts_compare(Arena *arena, CaseProgram *program, const VmFunction *function,
                              const Case *subject) {
    LayoutChanges changes = {0};
    if (!subject->layouts.count && !subject->globals.count)
        return changes;
    Collector collector = {arena, program, function, .limit = MOST_SEARCHED};
    collect_from_debug_info(&collector, subject);
    collector.limit += MOST_SEARCHED;
    collect_from_code(&collector);
    const CasePairList known = known_layouts(&collector, subject);
    /* Those from debug info come first in a case too. */
    for (uint32_t i = 0; i < known.count; i++) {
        const CasePair *recorded = &known.items[i];
        if (text_is(recorded->name, LAYOUT_INSTANCE)) {
            const Text instance = instance_of(function);
            if (instance.length && !lambdas_names_match(instance, recorded->value))
                note_difference(arena, &changes, recorded, instance, true);
            continue;
        }
        RecordedLayout old = parse_layout(arena, recorded->value);
        const Counterpart now = find_counterpart(&collector, subject, recorded, &old);
        if (!now.found)
            continue;
        const bool has_names = now.found->type && !now.has_rival;
        old.name = now.found->name;
        old.is_changed = !now.is_same;
        if (old.is_changed && (now.found->type || !is_explained(&changes, old.size)))
            note_difference(arena, &changes, recorded, now.found->spelling, !has_names);
        for (uint32_t j = 0; has_names && j < old.members.count; j++)
            changes.has_renamed |= !has_member(now.found->type, old.members.items[j].name);
        if (has_names)
            VECTOR_PUSH(arena, &changes.structs, old);
    }
    return changes;
}

const RecordedLayout *layouts_find(const LayoutChanges *changes, const DataType *type) {
    for (uint32_t i = 0; !type->is_standard && i < changes->structs.count; i++) {
        const RecordedLayout *old = &changes->structs.items[i];
        if (text_equal(old->name, type->name) && (old->is_changed || is_same(old, type)))
            return old;
    }
    return NULL;
}
