/* homonyms.c: globals whose names differ only in a counter or a hash share a key. Code that
 * uses one in place of another has changed, so each gets a mark that is free of that noise.
 * Unlike homonyms_distinguish, this lists only those whose address is taken, and what they name:
 * most of a Rust module's functions are namesakes, and listing them all would double the work. */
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

/* How many references deep two namesakes are compared: a thunk differs only in what it calls. */
enum { DEEPEST_CONTENT = 12 };

/* A namesake whose content is needed, with the globals that it names. */
typedef struct {
    uint32_t global;
    uint64_t hash, deeper;
    HandleVector mentions;
} Content;

typedef struct {
    Arena arena;
    LlvmUnit *unit;
    bool *shared;      /* by global: another has its key */
    HandleMap indices; /* from a global to its content */
    VECTOR(Content) contents;
} Contents;

static void want_content(Contents *contents, uint32_t global) {
    if (contents->shared[global] && handle_map_get(&contents->indices, global) == TABLE_NONE &&
        VECTOR_PUSH(&contents->arena, &contents->contents, (Content){global, 1}))
        handle_map_set(&contents->arena, &contents->indices, global, contents->contents.count - 1);
}

/* Lists each wanted global once, and wants the namesakes that it names. */
static void hash_own_code(Contents *contents) {
    for (uint32_t i = 0; i < contents->contents.count && !contents->arena.failed; i++) {
        Content content = contents->contents.items[i];
        SCOPED(arena_release) Arena scratch = {0};
        HandleVector mentions = {0};
        contents->arena.failed |=
            !llvm_hash_global(&scratch, contents->unit, content.global, &content.hash, &mentions);
        for (uint32_t j = 0; j < mentions.count; j++) {
            want_content(contents, mentions.items[j]);
            if (contents->shared[mentions.items[j]])
                (void)VECTOR_PUSH(&contents->arena, &content.mentions,
                                  handle_map_get(&contents->indices, mentions.items[j]));
        }
        contents->contents.items[i] = content;
        arena_release(&scratch);
    }
}

/* Rounds, not a walk, so that a cycle hashes alike wherever it is entered. */
static void hash_mentions(Contents *contents) {
    Content *all = contents->contents.items;
    for (unsigned depth = 0; depth < DEEPEST_CONTENT && !contents->arena.failed; depth++) {
        for (uint32_t i = 0; i < contents->contents.count; i++) {
            all[i].deeper = all[i].hash;
            for (uint32_t j = 0; j < all[i].mentions.count; j++)
                all[i].deeper = hash_of(
                    (Text){(const char *)&all[all[i].mentions.items[j]].hash, sizeof all->hash},
                    all[i].deeper);
        }
        for (uint32_t i = 0; i < contents->contents.count; i++)
            all[i].hash = all[i].deeper;
    }
}

/* Counters have an order that lasts and hashes have none. A lambda's counter shifts with any other
 * lambda, so it is relied on only for variables, which may be alike and yet not interchangeable. */
static bool goes_by_rank(const Homonym *homonym) {
    const LlvmGlobal *global = homonym->global;
    return text_equal(text_slice(global->name, 0, homonym->key.length), homonym->key) ||
           (global->kind == LLVM_GLOBAL_VARIABLE && !global->constant &&
            (text_contains(homonym->key, "2$_") || text_contains(homonym->key, "<lambda_>")));
}

void llvm_mark_homonyms(LlvmUnit *unit) {
    const LlvmModule *module = unit->module;
    Contents contents = {.unit = unit};
    Homonym *all = ARENA_ARRAY(&contents.arena, Homonym, module->global_count);
    contents.shared = ARENA_ARRAY(&contents.arena, bool, module->global_count);
    uint32_t count = 0;
    for (uint32_t i = 0; !contents.arena.failed && i < module->global_count; i++)
        if (!llvm_is_dependency(&module->globals[i]) &&
            !text_starts_with(module->globals[i].name, "llvm."))
            all[count++] =
                (Homonym){llvm_global_key(unit, &module->globals[i]), &module->globals[i]};
    array_sort(all, count, sizeof *all, compare_homonyms);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        const uint32_t global = (uint32_t)(all[i].global - module->globals);
        first = text_equal(all[i].key, all[first].key) ? first : i;
        contents.shared[global] =
            i > first || (i + 1 < count && text_equal(all[i].key, all[i + 1].key));
        unit->marks[global] = goes_by_rank(&all[i]) ? i - first : 0;
        /* Whether a call goes to the same instance is settled when functions are paired. */
        if (all[i].global->address_taken)
            want_content(&contents, global);
    }
    hash_own_code(&contents);
    hash_mentions(&contents);
    for (uint32_t i = 0; i < contents.contents.count; i++)
        if (module->globals[contents.contents.items[i].global].address_taken)
            unit->marks[contents.contents.items[i].global] += contents.contents.items[i].hash;
    unit->arena->failed |= contents.arena.failed;
    arena_release(&contents.arena);
}
