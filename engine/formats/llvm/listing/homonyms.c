/* homonyms.c: gives each homonym (see common/homonyms.h) a mark that tells it from the others with
 * its key, and is free of counters and hashes. Unlike homonyms_distinguish, this lists only those
 * whose address is taken, and the homonyms that they name. Most of a Rust module's functions are
 * homonyms, and listing them all would double the work. */
#include "engine/formats/common/homonyms.h"
#include "engine/formats/llvm/listing/lister.h"

typedef struct {
    Text key;
    const LlvmGlobal *global;
} Homonym;

/* Within a key, by counter. */
static int compare_homonyms(const void *left, const void *right) {
    const Homonym *first = left, *second = right;
    const int order = text_compare(first->key, second->key);
    return order ? order : homonyms_compare_counters(first->global->name, second->global->name);
}

/* How many references deep two homonyms are compared: a thunk differs only in what it calls. */
enum { DEEPEST_CONTENT = 12 };

/* A homonym whose content is needed, with the globals that it names. */
typedef struct {
    uint32_t global;
    uint64_t hash;
    uint64_t deeper;       /* the hash of the next round */
    HandleVector mentions; /* indexes of contents */
} Content;

typedef struct {
    Arena *arena;
    LlvmUnit *unit;
    bool *shared;      /* by global: another has its key */
    HandleMap indices; /* from a global to its content */
    VECTOR(Content) contents;
} Contents;

/* The index of a homonym's content, which is added if it is new. */
static uint32_t want_content(Contents *contents, uint32_t global) {
    assert(contents->shared[global]);
    uint32_t index = handle_map_get(&contents->indices, global);
    if (index == TABLE_NONE) {
        index = contents->contents.count;
        VECTOR_PUSH(contents->arena, &contents->contents, (Content){.global = global});
        handle_map_set(contents->arena, &contents->indices, global, index);
    }
    return index;
}

/* Lists each wanted global once, and wants the homonyms that it names. */
static void hash_own_code(Contents *contents) {
    for (uint32_t i = 0; i < contents->contents.count; i++) {
        Content content = contents->contents.items[i]; /* a copy, since the vector grows */
        SCOPED(arena_release) Arena scratch = {0};
        HandleVector mentions = {0};
        content.hash = llvm_hash_global(&scratch, contents->unit, content.global, &mentions);
        for (uint32_t j = 0; j < mentions.count; j++) {
            if (!contents->shared[mentions.items[j]])
                continue;
            const uint32_t mentioned = want_content(contents, mentions.items[j]);
            VECTOR_PUSH(contents->arena, &content.mentions, mentioned);
        }
        contents->contents.items[i] = content;
    }
}

/* Mixes into each hash those of the homonyms that it names. This goes in rounds and not by a walk,
 * so that a cycle hashes alike wherever it is entered. */
static void hash_mentions(Contents *contents) {
    Content *all = contents->contents.items;
    for (unsigned depth = 0; depth < DEEPEST_CONTENT; depth++) {
        for (uint32_t i = 0; i < contents->contents.count; i++) {
            all[i].deeper = all[i].hash;
            for (uint32_t j = 0; j < all[i].mentions.count; j++) {
                const uint64_t *mentioned = &all[all[i].mentions.items[j]].hash;
                all[i].deeper =
                    hash_of((Text){(const char *)mentioned, sizeof *mentioned}, all[i].deeper);
            }
        }
        for (uint32_t i = 0; i < contents->contents.count; i++)
            all[i].hash = all[i].deeper;
    }
}

/* Whether its rank among the names with its key is the same in another compilation. */
static bool goes_by_rank(const Homonym *homonym) {
    const LlvmGlobal *global = homonym->global;
    /* Counters at the end of a name keep their order, whereas hashes have none. */
    if (text_equal(text_slice(global->name, 0, homonym->key.length), homonym->key))
        return true;
    /* A lambda's counter shifts with any other lambda. So it is relied on only for variables, which
     * may be alike and yet not interchangeable. */
    if (global->kind != LLVM_GLOBAL_VARIABLE || global->constant)
        return false;
    return text_contains(homonym->key, "2$_") || text_contains(homonym->key, "<lambda_>");
}

/* Marks the globals that share one key by their rank, and wants the content of some. */
static void mark_ranks(Contents *contents, const Homonym *group, uint32_t count) {
    LlvmUnit *unit = contents->unit;
    for (uint32_t rank = 0; rank < count; rank++) {
        const uint32_t global = (uint32_t)(group[rank].global - unit->module->globals);
        contents->shared[global] = true;
        if (goes_by_rank(&group[rank]))
            unit->marks[global] = rank;
        /* Whether a call goes to the same instance is settled when functions are paired. */
        if (group[rank].global->address_taken)
            want_content(contents, global);
    }
}

void llvm_mark_homonyms(LlvmUnit *unit) {
    const LlvmModule *module = unit->module;
    SCOPED(arena_release) Arena scratch = {0};
    Homonym *all = ARENA_ARRAY(&scratch, Homonym, module->global_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        if (!llvm_is_dependency(global) && !llvm_is_reserved(global->name))
            all[count++] = (Homonym){.key = llvm_global_key(unit, global), .global = global};
    }
    array_sort(all, count, sizeof *all, compare_homonyms);

    Contents contents = {.arena = &scratch,
                         .unit = unit,
                         .shared = ARENA_ARRAY(&scratch, bool, module->global_count)};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(all[end].key, all[first].key))
            end++;
        if (end - first > 1)
            mark_ranks(&contents, &all[first], end - first);
    }
    hash_own_code(&contents);
    hash_mentions(&contents);
    for (uint32_t i = 0; i < contents.contents.count; i++) {
        const Content *content = &contents.contents.items[i];
        if (module->globals[content->global].address_taken)
            unit->marks[content->global] += content->hash;
    }
}
