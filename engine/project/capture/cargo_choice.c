/* cargo_choice.c: reads the options that `cargo build` has for choosing. */
#include "engine/project/capture/cargo_choice.h"

#include "engine/model/cases/cases.h"

#define BY_NAME "--bin --example --test --bench"
#define BY_KIND                                                                                    \
    "--bins --examples --tests --benches --all-targets --bin=* --example=* --test=* --bench=*"

static Text name_of(const json_t *object) {
    return text_of(json_string_value(json_object_get(object, "name")));
}

/* The values of an option that is spelt "LONG VALUE", "LONG=VALUE" or "SHORT VALUE". */
static bool names_package(const TextVector *words, const char *spellings, const char *joined,
                          Text package, bool *is_given) {
    SCOPED(arena_release) Arena scratch = {0};
    for (uint32_t i = 0; i < words->count; i++) {
        Text value = words->items[i];
        if (!text_skip(&value, joined) && (i == 0 || !word_matches(words->items[i - 1], spellings)))
            continue;
        *is_given = true;
        if (word_matches(
                package,
                arena_copy_text(&scratch, text_slice(value, 0, text_find(value, "@"))).bytes))
            return true;
    }
    return false;
}

static void choose_packages(const Crates *crates, CargoChoice *choice) {
    const bool takes_all = words_contain(&choice->options, TEXT("--workspace"));
    bool has_list = false;
    size_t i;
    const json_t *package;
    json_array_foreach(json_object_get(crates->metadata, "packages"), i, package) {
        const bool is_listed = names_package(&choice->options, "-p --package",
                                             "--package=", name_of(package), &has_list);
        if (names_package(&choice->options, "--exclude", "--exclude=", name_of(package),
                          &(bool){0}))
            continue;
        if (is_listed || takes_all || !has_list)
            VECTOR_PUSH(crates->arena, &choice->packages, package);
    }
    if (!has_list && !takes_all)
        WORDS_ADD(crates->arena, &choice->options, "--workspace");
}

static bool has_kind(const CargoChoice *choice, const char *kind) {
    size_t j;
    const json_t *target;
    for (uint32_t i = 0; i < choice->packages.count; i++)
        json_array_foreach(json_object_get(choice->packages.items[i], "targets"), j, target) {
            if (strcmp(crate_kind_of(target), kind) == 0)
                return true;
        }
    return false;
}

static bool choose_named(Arena *arena, Text name, CargoChoice *choice, Error *error) {
    NearestName nearest = {.wanted = name};
    size_t j;
    const json_t *target;
    for (uint32_t i = 0; i < choice->packages.count; i++)
        json_array_foreach(json_object_get(choice->packages.items[i], "targets"), j, target) {
            const Text option = arena_format(arena, "--%s", crate_kind_of(target));
            nearest_name_offer(&nearest, name_of(target));
            if (text_equal(name_of(target), name) && word_matches(option, BY_NAME))
                WORDS_ADD(arena, &choice->programs, option.bytes, name.bytes);
        }
    return nearest.distance == 0 ||
           error_set(error, "there is no target '%s'; the nearest is '%.*s'", name.bytes,
                     TEXT_FORMAT(nearest.name));
}

bool cargo_choose(const Crates *crates, const CaptureOptions *options, CargoChoice *choice,
                  Error *error) {
    Arena *arena = crates->arena;
    const TextVector *words = &options->cargo_options;
    for (uint32_t i = 0; i < words->count; i++) {
        const bool is_name = i > 0 && word_matches(words->items[i - 1], BY_NAME);
        if (is_name || word_matches(words->items[i], BY_NAME " " BY_KIND))
            words_add(arena, &choice->programs, words->items[i]);
        else if (!text_is(words->items[i], "--lib"))
            words_add(arena, &choice->options, words->items[i]);
    }
    choose_packages(crates, choice);
    for (uint32_t i = 0; i < options->targets.count; i++)
        if (!choose_named(arena, options->targets.items[i], choice, error))
            return false;
    const bool is_chosen =
        choice->programs.count || options->targets.count || words_contain(words, TEXT("--lib"));
    if (!is_chosen && has_kind(choice, "bin"))
        WORDS_ADD(arena, &choice->programs, "--bins");
    if (options->tests)
        words_include(arena, &choice->programs, TEXT("--tests"));
    choice->has_library = has_kind(choice, "lib");
    return true;
}

/* cargo itself refuses a target that was named and cannot be built. */
static bool is_wanted(Arena *arena, const CargoChoice *choice, const char *kind) {
    if (word_matches(text_of(kind), "lib proc-macro"))
        return true;
    if (strcmp(kind, "custom-build") == 0)
        return false;
    const Text option =
        arena_format(arena, "--%s%s", kind, strcmp(kind, "bench") == 0 ? "es" : "s");
    return words_contain(&choice->programs, option) ||
           words_contain(&choice->programs, TEXT("--all-targets"));
}

static bool has_failed(const Manifest *manifest, Text module) {
    for (uint32_t i = 0; i < manifest->failures.count; i++)
        if (text_equal(manifest->failures.items[i].module, module))
            return true;
    return false;
}

void cargo_pass_over_missing(Crates *crates, const CargoChoice *choice) {
    Arena *arena = crates->arena;
    size_t j;
    const json_t *target;
    for (uint32_t i = 0; i < choice->packages.count; i++)
        json_array_foreach(json_object_get(choice->packages.items[i], "targets"), j, target) {
            const char *kind = crate_kind_of(target);
            const Text module =
                arena_format(arena, "%s/%s.%s", name_of(choice->packages.items[i]).bytes,
                             name_of(target).bytes, kind);
            if (!is_wanted(arena, choice, kind) || crates_hold_module(crates, module) ||
                has_failed(crates->manifest, module))
                continue;
            const bool needs_features =
                json_array_size(json_object_get(target, "required-features")) > 0;
            words_add(arena, &crates->manifest->passed_over,
                      arena_format(arena, "%s%s", module.bytes,
                                   needs_features ? " (needs features)" : ""));
        }
}
