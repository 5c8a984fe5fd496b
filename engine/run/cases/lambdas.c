/* lambdas.c: compares made-up names, and tells siblings apart. */
#include "engine/run/cases/lambdas.h"

#include "engine/listing/names.h"
#include "engine/llvm/metadata.h"
#include "engine/run/cases/layouts.h"
#include "engine/run/cases/parameters.h"
#include "engine/run/cases/symbols.h"

static size_t skip_digits(Text text, size_t at) {
    while (at < text.length && byte_is_digit(text.bytes[at]))
        at++;
    return at;
}

/* The ")" of the first ":LINE:COLUMN)" from `at` on, or `at` if there is none. */
static size_t skip_position(Text text, size_t at) {
    for (size_t i = at; i < text.length; i++) {
        const size_t end = skip_digits(text, i + 1);
        if (text.bytes[i] == ':' && end > i + 1 && text_starts_with(text_from(text, end), ")"))
            return end;
    }
    return at;
}

/* Past the position or counter that starts at `at`, if one does. */
static size_t skip_made_up(Text name, size_t at) {
    const Text before = text_slice(name, 0, at), rest = text_from(name, at);
    if (text_starts_with(rest, " at "))
        return skip_position(name, at);
    if (text_ends_with(before, "$_") || text_ends_with(before, "#"))
        return skip_digits(name, at);
    /* LLVM numbers the struct types that share a name. */
    const bool is_numbered = text_starts_with(rest, ".") && skip_digits(name, at + 1) > at + 1;
    if (is_numbered && text_contains(before, "%"))
        return skip_digits(name, at + 1);
    return at;
}

bool lambdas_names_match(Text left, Text right) {
    for (size_t i = 0, j = 0;; i++, j++) {
        i = skip_made_up(left, i);
        j = skip_made_up(right, j);
        if (i == left.length || j == right.length)
            return i == left.length && j == right.length;
        if (left.bytes[i] != right.bytes[j])
            return false;
    }
}

bool lambdas_in_name(Text name) {
    static const char *const marks[] = {"$_", "(lambda at ", "{lambda", "{closure", "{unnamed"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(name, marks[i]))
            return true;
    return false;
}

typedef struct {
    const VmFunction *function;
    Text name, instance; /* demangled, and as debug info has it */
} Sibling;

typedef VECTOR(Sibling) SiblingList;

/* So that "$_9" comes before "$_10". */
static int compare_numbered(Text left, Text right) {
    if (left.length != right.length)
        return left.length < right.length ? -1 : 1;
    return text_compare(left, right);
}

static int compare_siblings(const void *left, const void *right) {
    const Sibling *a = left, *b = right;
    int order = compare_numbered(a->name, b->name);
    if (!order)
        order = compare_numbered(a->instance, b->instance);
    if (!order)
        order = a->function->index < b->function->index ? -1 : 1;
    return order;
}

static Text instance_of(const VmFunction *function) {
    return llvm_metadata_field(llvm_metadata_node(function->module, function->body->subprogram),
                               "name");
}

/* Those of one module, in the compiler's order. */
static SiblingList find_siblings(Arena *arena, CaseProgram *program, const VmFunction *function) {
    const FunctionSpellings *all = symbols_spellings(program);
    SiblingList siblings = {0};
    for (uint32_t i = 0; i < vm_function_count(program->program); i++) {
        const VmFunction *other = vm_function(program->program, i);
        if (other->unit == function->unit &&
            lambdas_names_match(all[i].qualified, all[function->index].qualified))
            VECTOR_PUSH(arena, &siblings, (Sibling){other, all[i].qualified, instance_of(other)});
    }
    VECTOR_SORT(&siblings, compare_siblings);
    return siblings;
}

static Text spell_rank(Arena *arena, uint32_t index, uint32_t count) {
    return arena_format(arena, "%u of %u", index + 1, count);
}

Text lambdas_rank(Arena *arena, CaseProgram *program, const VmFunction *function) {
    const Text name = symbols_spellings(program)[function->index].qualified;
    if (!lambdas_in_name(name) && !lambdas_in_name(instance_of(function)))
        return (Text){0};
    const SiblingList siblings = find_siblings(arena, program, function);
    for (uint32_t i = 0; i < siblings.count; i++)
        if (siblings.items[i].function == function)
            return spell_rank(arena, i, siblings.count);
    return (Text){0};
}

Text lambdas_variable(Arena *arena, CaseProgram *program, const VmFunction *function) {
    const SourceSignature signature = parameters_read(arena, program, function);
    for (uint32_t i = 0; i < signature.parameters.count; i++) {
        const DataType *type = signature.parameters.items[i].type;
        if (type && type->kind == DATA_POINTER)
            type = data_type_target(program, type);
        const Text variable = type ? data_type_variable(program, type) : (Text){0};
        if (variable.length)
            return variable;
    }
    return (Text){0};
}

/* The ":16)" of "apply<(lambda at a.cpp:4:16)>", which most edits elsewhere leave alone. */
static Text first_column(Text instance) {
    const size_t start = text_find(instance, " at ");
    if (start == TEXT_NOT_FOUND)
        return (Text){0};
    const Text position = text_slice(instance, start, skip_position(instance, start));
    return text_from(position, text_find_last(position, ':'));
}

/* What speaks for a sibling, the weakest first. */
enum {
    SAME_SYMBOL = 1,
    SAME_NAME = 2,
    SAME_RANK = 4,
    SAME_COLUMN = 8,
    SAME_LAYOUTS = 16,
    SAME_CAPTURES = 32,
    SAME_VARIABLE = 64,
    SAME_SIGNATURE = 128,
};

static unsigned weigh(Arena *arena, CaseProgram *program, const Case *subject,
                      const Sibling *sibling, Text rank) {
    const VmFunction *function = sibling->function;
    const Text instance = layouts_recorded(subject, LAYOUT_INSTANCE);
    const Text column = first_column(instance);
    /* Rust's symbols hold a hash in place of the counter, which only debug info has. */
    const bool has_counter = text_contains(instance, "#");
    unsigned weight = 0;
    if (column.length && text_equal(column, first_column(sibling->instance)))
        weight |= SAME_COLUMN;
    if (has_counter ? text_equal(instance, sibling->instance)
                    : text_equal(name_qualified(arena, subject->function), sibling->name))
        weight |= SAME_NAME;
    if (text_equal(subject->function, function->name.symbol))
        weight |= SAME_SYMBOL;
    if (text_equal(rank, layouts_recorded(subject, LAYOUT_RANK)))
        weight |= SAME_RANK;
    const LayoutChanges changes = layouts_compare(arena, program, function, subject);
    if (!changes.difference.length)
        weight |= changes.has_renamed ? SAME_LAYOUTS : SAME_CAPTURES;
    const Text variable = layouts_recorded(subject, LAYOUT_VARIABLE);
    if (variable.length && text_equal(variable, lambdas_variable(arena, program, function)))
        weight |= SAME_VARIABLE;
    if (lambdas_names_match(subject->signature, layouts_signature(arena, function)))
        weight |= SAME_SIGNATURE;
    if (weight & (SAME_SYMBOL | SAME_NAME | SAME_RANK | SAME_VARIABLE))
        return weight;
    /* Where an optimizer ran, the right one may be inlined, and only a sibling left. */
    bool is_sure =
        llvm_find_attribute(function->module, function->body->trailing, "optnone", &(Text){0});
    is_sure |= weight & SAME_COLUMN;
    for (uint32_t i = 0; i < changes.structs.count; i++)
        is_sure |= text_starts_with(changes.structs.items[i].name, "{closure");
    return is_sure && weight & SAME_CAPTURES ? weight : 0;
}

static const VmFunction *find_any_sibling(Arena *arena, CaseProgram *program, const Case *subject) {
    const FunctionSpellings *all = symbols_spellings(program);
    const Text name = name_qualified(arena, subject->function);
    const VmFunction *found = NULL;
    for (uint32_t i = 0; i < vm_function_count(program->program); i++) {
        const VmFunction *function = vm_function(program->program, i);
        if (!symbols_is_module(function->name.module, subject->module))
            continue;
        if (!lambdas_names_match(all[i].qualified, name) &&
            !lambdas_names_match(all[i].display, name))
            continue;
        if (text_equal(all[i].qualified, name) || text_equal(all[i].display, name))
            return function;
        if (!found)
            found = function;
    }
    return found;
}

const VmFunction *lambdas_find(Arena *arena, CaseProgram *program, const Case *subject) {
    const bool has_lambda = lambdas_in_name(name_qualified(arena, subject->function)) ||
                            lambdas_in_name(layouts_recorded(subject, LAYOUT_INSTANCE));
    if (!subject->signature.length || !has_lambda)
        return NULL;
    const VmFunction *any = find_any_sibling(arena, program, subject);
    if (!any)
        return NULL;
    const SiblingList siblings = find_siblings(arena, program, any);
    const VmFunction *best = NULL;
    unsigned best_weight = 0;
    for (uint32_t i = 0; i < siblings.count; i++) {
        const Text rank = spell_rank(arena, i, siblings.count);
        const unsigned weight = weigh(arena, program, subject, &siblings.items[i], rank);
        if (weight >= best_weight)
            best = weight > best_weight ? siblings.items[i].function : NULL;
        best_weight = GREATER(weight, best_weight);
    }
    return best;
}
