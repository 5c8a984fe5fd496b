/* module_origins.c: compares what the two sides of each module were compiled with, and from. */
#include "engine/compare/module_origins.h"

#include "engine/base/files.h"
#include "engine/model/manifest.h"

/* Flags are known by how they start. */
#define GENERATING                                                                                 \
    "-O -f -m -C -Z -G -std= --std= --target= --param= -pg -pthread -rdc -Xptxas --ptxas-options " \
    "-use_fast_math --use_fast_math --fmad --ftz -prec- --prec- --maxrregcount --device-debug "    \
    "-dopt --dopt -extra-device-vec --extra-device-vec -restrict --restrict"
#define GENERATING_WITH_VALUE "-target --param -mllvm -Xptxas -maxrregcount --maxrregcount"
/* These start like the ones above, and concern messages, debug info, outputs or the front end. */
#define NOT_GENERATING                                                                             \
    "-fdiagnostics -fno-diagnostics -fcolor -fno-color -fansi -fcaret -fno-caret -fshow "          \
    "-fno-show -fmessage -fmax-errors -ferror-limit -ftemplate- -fconstexpr- -fbracket-depth "     \
    "-fmacro- -fpermissive -fdebug- -fno-debug- -fstandalone-debug -fno-standalone-debug "         \
    "-flimit-debug -fno-limit-debug -fvar-tracking -fno-var-tracking -feliminate-unused-debug "    \
    "-fno-eliminate-unused-debug -frandom-seed -frecord- -fident -fno-ident -fverbose-asm "        \
    "-fcrash- -fuse-ld -fworking-directory -fmodule -fcallgraph-info "                             \
    "-forward-unknown -ftabstop -fspell -fno-spell -fdiscard-value -fno-discard-value "            \
    "-Cdebuginfo -Csplit-debuginfo -Cstrip -Clink -Cmetadata -Cextra-filename -Cincremental "      \
    "-Cremark -Csave-temps -Crpath"

static bool starts_with_any(Text word, const char *starts) {
    Text rest = text_of(starts);
    for (Text start; text_split(&rest, ' ', &start);)
        if (text_equal(text_slice(word, 0, start.length), start))
            return true;
    return false;
}

static bool is_any(Text word, const char *words) {
    Text rest = text_of(words);
    for (Text other; text_split(&rest, ' ', &other);)
        if (text_equal(word, other))
            return true;
    return false;
}

/* Such as "-O2 -mavx2". */
static Text flags_of_code_generation(Arena *arena, Text flags) {
    SCOPED(buffer_release) Buffer out = {0};
    for (Text flag; text_split(&flags, ' ', &flag);) {
        Text value = {0};
        if (is_any(flag, GENERATING_WITH_VALUE))
            text_split(&flags, ' ', &value);
        if (value.length)
            flag = arena_format(arena, "%.*s %.*s", TEXT_FORMAT(flag), TEXT_FORMAT(value));
        else if (!starts_with_any(flag, GENERATING))
            continue;
        if (!starts_with_any(flag, NOT_GENERATING))
            buffer_format(&out, "%s%.*s", out.length ? " " : "", TEXT_FORMAT(flag));
    }
    return buffer_finish(&out, arena);
}

typedef struct {
    Arena *arena;
    Comparison *comparison;
    HandleMap changes; /* from a hash of a change to its index in the comparison's toolchain */
} Origins;

static void note_toolchain(Origins *origins, ModulePair *module, const char *aspect, Text before,
                           Text after) {
    if (!before.length || !after.length || text_equal(before, after))
        return;
    module->toolchain_changed = true;
    Comparison *comparison = origins->comparison;
    const uint64_t key = hash_of(after, hash_of(before, hash_of(text_of(aspect), 0)));
    uint32_t index = handle_map_get(&origins->changes, key);
    if (index == TABLE_NONE) {
        index = comparison->toolchain.count;
        handle_map_set(origins->arena, &origins->changes, key, index);
        VECTOR_PUSH(origins->arena, &comparison->toolchain,
                    (ToolchainChange){.aspect = aspect, .before = before, .after = after});
    }
    comparison->toolchain.items[index].module_count++;
}

/* Empty if they are not known. */
static Text flags_to_compare(Arena *arena, const FileSummary *file) {
    if (!file->captured && !file->flags.length)
        return TEXT("");
    const Text flags = flags_of_code_generation(arena, file->flags);
    return flags.length ? flags : TEXT("none");
}

static bool digests_differ(Text before, Text after) {
    return before.length && after.length && !text_equal(before, after);
}

static const FileSummary *earlier_file(const ModulePair *module) {
    return module->renamed_from ? module->renamed_from->before : module->before;
}

static void compare_toolchains(Origins *origins, ModulePair *module) {
    const FileSummary *before = earlier_file(module), *after = module->after;
    note_toolchain(origins, module, "compiler", before->compiler, after->compiler);
    note_toolchain(origins, module, "target", before->target, after->target);
    note_toolchain(origins, module, "cpu", before->cpu, after->cpu);
    if (!text_equal(before->flags, after->flags))
        note_toolchain(origins, module, "flags", flags_to_compare(origins->arena, before),
                       flags_to_compare(origins->arena, after));
    if (before->captured && after->captured)
        origins->comparison->redefined_count +=
            digests_differ(before->captured->definitions, after->captured->definitions);
}

/* One side of a module's sources. */
typedef struct {
    KnownSourceList list;
    Interner versions; /* the digests and checksums of all of them */

} Sources;

static void index_versions(Arena *arena, Sources *sources) {
    for (uint32_t i = 0; i < sources->list.count; i++) {
        const KnownSource *source = &sources->list.items[i];
        if (source->checksum.length)
            interner_add(arena, &sources->versions, source->checksum);
        if (source->digest.length)
            interner_add(arena, &sources->versions, source->digest);
    }
}

static bool has_version(const Sources *sources, const KnownSource *source) {
    return interner_find(&sources->versions, source->checksum) != TABLE_NONE ||
           interner_find(&sources->versions, source->digest) != TABLE_NONE;
}

/* Whether a difference between the two could be seen. */
static bool are_comparable(const KnownSource *before, const KnownSource *after) {
    return (before->checksum.length && after->checksum.length) ||
           (before->digest.length && after->digest.length);
}

/* Sources pair by their content, and then by their base names, so that neither another checkout
 * nor another -I hides an edit. One that only one side has is no edit: with all others unchanged,
 * it is the compiler that chose to include or to describe it. */
static void compare_lists(Arena *arena, Sources *before, Sources *after, ModuleSources *result) {
    index_versions(arena, before);
    index_versions(arena, after);
    Interner base_names = {0};    /* of those that are gone, or have another version now */
    HandleVector unmatched = {0}; /* by number in base_names */
    for (uint32_t i = 0; i < before->list.count; i++) {
        const KnownSource *old = &before->list.items[i];
        if (!has_version(after, old) &&
            interner_add(arena, &base_names, path_base_name(old->name)) == unmatched.count)
            VECTOR_PUSH(arena, &unmatched, i);
    }
    bool any_is_same = false, any_is_unknown = false;
    for (uint32_t i = 0; i < after->list.count; i++) {
        const KnownSource *new = &after->list.items[i];
        if (has_version(before, new)) {
            any_is_same = true;
            continue;
        }
        const uint32_t namesake = interner_find(&base_names, path_base_name(new->name));
        if (namesake == TABLE_NONE) {
            /* The first is the module's own source, which cannot be new without an edit. */
            any_is_unknown |= i == 0;
            continue;
        }
        if (are_comparable(&before->list.items[unmatched.items[namesake]], new)) {
            *result = (ModuleSources){.state = SOURCES_EDITED, .edited = new->name};
            return;
        }
        any_is_unknown = true;
    }
    result->state = any_is_same && !any_is_unknown ? SOURCES_SAME : SOURCES_UNKNOWN;
}

static void list_captured(Arena *arena, const ManifestFile *file, KnownSourceList *list) {
    for (uint32_t i = 0; i < file->sources.count; i++) {
        const ManifestSource *source = file->sources.items[i];
        VECTOR_PUSH(arena, list, (KnownSource){.name = source->name, .digest = source->digest});
    }
}

static bool lists_sources(const FileSummary *file) {
    return file->captured && file->captured->sources.count;
}

/* From debug info, for each file of the module's stage: a crate may have several. */
static bool list_described(Arena *arena, const Snapshot *snapshot, const FileSummary *first,
                           KnownSourceList *list, Error *error) {
    for (const FileSummary *file = first; file < snapshot->files + snapshot->file_count; file++) {
        if (!text_equal(file->module, first->module) ||
            !text_equal(file->stage.name, first->stage.name))
            break;
        if (!snapshot_known_sources(snapshot, arena, file, list, error))
            return false;
    }
    return true;
}

static bool compare_sources(const Origins *origins, ModulePair *module, Error *error) {
    const Comparison *comparison = origins->comparison;
    SCOPED(arena_release) Arena scratch = {0};
    Sources before = {0}, after = {0};
    const bool is_listed = lists_sources(earlier_file(module)) && lists_sources(module->after);
    if (is_listed) {
        list_captured(&scratch, earlier_file(module)->captured, &before.list);
        list_captured(&scratch, module->after->captured, &after.list);
    } else {
        if (!list_described(&scratch, comparison->before, earlier_file(module), &before.list,
                            error))
            return false;
        if (!list_described(&scratch, comparison->after, module->after, &after.list, error))
            return false;
    }
    compare_lists(&scratch, &before, &after, &module->sources);
    module->sources.edited = arena_copy_text(origins->arena, module->sources.edited);
    if (is_listed && module->sources.state == SOURCES_SAME &&
        digests_differ(earlier_file(module)->captured->used_definitions,
                       module->after->captured->used_definitions))
        module->sources.state = SOURCES_REDEFINED;
    return true;
}

/* irlens made a residual from its parent, which comes earlier among the modules. */
static bool follow_parent(const Comparison *comparison, ModulePair *module) {
    const Stage *stage = &module->after->stage;
    if (!stage_is_residual(stage))
        return false;
    const ModulePair *parent = comparison_find_module(comparison, module->module, stage->parent);
    if (!parent)
        return false;
    module->toolchain_changed |= parent->toolchain_changed;
    module->sources = parent->sources;
    return true;
}

bool module_origins_compare(Arena *arena, Comparison *comparison, Error *error) {
    Origins origins = {.arena = arena, .comparison = comparison};
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        ModulePair *module = &comparison->modules.items[i];
        if (earlier_file(module) && module->after)
            compare_toolchains(&origins, module);
    }
    if (!comparison->toolchain.count)
        return true;
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        ModulePair *module = &comparison->modules.items[i];
        if (!earlier_file(module) || !module->after || follow_parent(comparison, module))
            continue;
        if (!compare_sources(&origins, module, error))
            return false;
        comparison->edited_data_count += module->globals[STATUS_CHANGED] > module->flags_changed &&
                                         module->sources.state != SOURCES_SAME;
    }
    return true;
}
