/* library_types.c: one row for each container of nodes, and two special cases. */
#include "engine/run/cases/library_types.h"

#include "engine/llvm/metadata.h"

static const struct {
    const char *container, *links;
    unsigned element; /* which template argument */
} containers[] = {
    {"_List_base<", "_List_node_base", 0},
    {"_Fwd_list_base<", "_Fwd_list_node_base", 0},
    {"_Rb_tree<", "_Rb_tree_node_base", 1},
    {"_Hashtable<", "_Hash_node_base", 1},
};

/* The nodes of one container. Their type is made late, since an element may hold the container. */
typedef struct NodeKind {
    const char *links;
    const LlvmModule *module;
    uint32_t element;
    bool keeps_hash;
    const DataType *node, *bucket;
} NodeKind;

static uint32_t argument_node(const DataType *type, unsigned position) {
    const LlvmModule *module = type->module;
    const Text list = llvm_metadata_field(llvm_metadata_node(module, type->node), "templateParams");
    const Text parameters = llvm_metadata_node(module, llvm_metadata_number(list));
    size_t at = 0;
    Text item = {0};
    for (unsigned i = 0; i <= position; i++)
        llvm_metadata_next(parameters, &at, &item);
    return llvm_metadata_number(
        llvm_metadata_field(llvm_metadata_node(module, llvm_metadata_number(item)), "type"));
}

/* A copy of type whose pointers are those of that kind's nodes, or without one lead to target. */
static DataType *retarget(Arena *arena, const DataType *type, NodeKind *kind, uint32_t target) {
    DataType *copy = ARENA_NEW(arena, DataType);
    *copy = *type;
    copy->nodes = kind;
    if (type->kind == DATA_POINTER && !kind)
        copy->node = target;
    copy->members.items = ARENA_ARRAY(arena, DataMember, type->members.count);
    for (uint32_t i = 0; i < type->members.count; i++) {
        copy->members.items[i] = type->members.items[i];
        copy->members.items[i].type = retarget(arena, type->members.items[i].type, kind, target);
    }
    return copy;
}

/* Its traits are the last template argument, and the first of them says so. */
static bool keeps_hash(Text name) {
    const char *traits = "_Hashtable_traits<";
    for (size_t at; (at = text_find(name, traits)) != TEXT_NOT_FOUND;)
        name = text_from(name, at + strlen(traits));
    return text_starts_with(name, "true");
}

static void refine_storage(CaseProgram *program, DataType *type) {
    const DataType *held = data_type_read(program, type->module, argument_node(type, 0));
    if (!held || held->size != type->size)
        return;
    type->members.items[0] =
        (DataMember){.name = TEXT("value"), .bits = held->size * 8, .type = held};
    type->members.count = 1;
}

void library_type_refine(CaseProgram *program, DataType *type) {
    Arena *arena = program->arena;
    if (!type->members.count)
        return;
    DataMember *first = &type->members.items[0];
    if (text_starts_with(type->name, "RawVec<"))
        first->type = retarget(arena, first->type, NULL, argument_node(type, 0));
    if (text_starts_with(type->name, "__aligned_buffer<") ||
        text_starts_with(type->name, "__aligned_membuf<"))
        refine_storage(program, type);
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        if (!text_starts_with(type->name, containers[i].container))
            continue;
        NodeKind *kind = ARENA_NEW(arena, NodeKind);
        *kind = (NodeKind){.links = containers[i].links,
                           .module = type->module,
                           .element = argument_node(type, containers[i].element),
                           .keeps_hash =
                               text_starts_with(type->name, "_Hash") && keeps_hash(type->name)};
        *type = *retarget(arena, type, kind, LLVM_NONE);
    }
}

static void append(Arena *arena, DataType *node, Text name, const DataType *type) {
    const uint64_t offset = data_round_up(node->size, data_type_alignment(type));
    VECTOR_PUSH(arena, &node->members, (DataMember){name, offset * 8, type->size * 8, type});
    node->size = offset + type->size;
}

static const DataType *make_node(CaseProgram *program, NodeKind *kind, const DataType *links) {
    static const DataType hash = {.kind = DATA_NUMBER, .size = sizeof(uint64_t), .sort = 'u'};
    const DataType *element = data_type_read(program, kind->module, kind->element);
    if (!element || !element->size)
        return links;
    Arena *arena = program->arena;
    DataType *node = ARENA_NEW(arena, DataType);
    *node = (DataType){.kind = DATA_STRUCT, .name = TEXT("a node"), .sort = 'b', .is_node = true};
    append(arena, node, TEXT("links"), retarget(arena, links, kind, LLVM_NONE));
    append(arena, node, TEXT("value"), element);
    if (kind->keeps_hash)
        append(arena, node, TEXT("hash"), &hash);
    node->size = data_round_up(node->size, data_type_alignment(node));
    return node;
}

const DataType *library_type_target(CaseProgram *program, NodeKind *kind,
                                    const DataType *declared) {
    if (declared->kind == DATA_POINTER) {
        if (!kind->bucket)
            kind->bucket = retarget(program->arena, declared, kind, LLVM_NONE);
        return kind->bucket;
    }
    if (declared->kind != DATA_STRUCT || !text_is(declared->name, kind->links))
        return declared;
    if (!kind->node)
        kind->node = make_node(program, kind, declared);
    return kind->node;
}
