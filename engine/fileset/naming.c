/* naming.c: "a/x.O2.ll.gz" is the stage "O2.ll" of the module "a/x". */
#include "engine/fileset/naming.h"

#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/model/format.h"

static Text without_extension(Text path) {
    const size_t length = path_extension(path).length;
    return text_slice(path, 0, path.length - length - (length > 0));
}

static bool is_label(Text label, const TextVector *extra) {
    for (uint32_t i = 0; i < extra->count; i++)
        if (text_equal(label, extra->items[i]))
            return true;
    if (text_skip(&label, "sm_") || text_skip(&label, "compute_"))
        return label.length && byte_is_digit(label.bytes[0]);
    if (label.length == 2 && label.bytes[0] == 'O')
        return strchr("01234gsz", label.bytes[1]) != NULL;
    return text_is(label, "lowered") || text_is(label, "typed") || text_is(label, "optimized");
}

/* rustc writes a codegen unit as CRATE.UNIT.rcgu.ll. */
static Text without_codegen_unit(Text stem) {
    if (!text_ends_with(stem, ".rcgu"))
        return stem;
    const Text name = path_base_name(stem);
    return text_slice(stem, 0, stem.length - name.length + text_find(name, "."));
}

/* cargo appends "-" and 16 hexadecimal digits to a crate's name. */
static Text without_crate_hash(Text stem) {
    enum { DIGITS = 16 };
    if (path_base_name(stem).length <= DIGITS + 1 || stem.bytes[stem.length - DIGITS - 1] != '-')
        return stem;
    for (size_t i = 1; i <= DIGITS; i++)
        if (byte_hex_value(stem.bytes[stem.length - i]) < 0)
            return stem;
    return text_slice(stem, 0, stem.length - DIGITS - 1);
}

/* Without ".gz", and without the version of "libx.so.1.2". */
static Text plain_path(Text path) {
    path = path_without_gzip(path);
    Text library = path;
    for (uint64_t number; text_to_unsigned(path_extension(library), &number);)
        library = without_extension(library);
    return text_ends_with(library, ".so") ? library : path;
}

static Text stem_of(const CommitFile *file) {
    Text stem = without_extension(plain_path(file->path));
    if (file->role != ROLE_MODULE)
        stem = without_extension(stem);
    return without_codegen_unit(file->stage.label.length ? without_extension(stem) : stem);
}

const CompanionKind companion_kinds[COMPANION_KIND_COUNT] = {
    {"inputs", "json", ROLE_INPUTS},    {"opt", "yaml", ROLE_REMARKS},
    {"ptxas", "txt", ROLE_FIGURES},     {"passes", "txt", ROLE_PASSES},
    {"records", "jsonl", ROLE_RECORDS},
};

static FileRole role_of(Text path) {
    const Text extension = path_extension(path);
    const Text kind = path_extension(without_extension(path));
    for (size_t i = 0; i < COMPANION_KIND_COUNT; i++)
        if (text_is_ignoring_case(extension, companion_kinds[i].extension) &&
            text_is_ignoring_case(kind, companion_kinds[i].kind))
            return companion_kinds[i].role;
    return ROLE_MODULE;
}

/* The label keeps its case, and the extension is lowered. */
static Stage stage_of(Arena *arena, Text label, Text extension) {
    SCOPED(buffer_release) Buffer name = {0};
    if (label.length)
        buffer_format(&name, "%.*s.", TEXT_FORMAT(label));
    for (size_t i = 0; i < extension.length; i++) {
        const char letter = extension.bytes[i];
        buffer_add_byte(&name, byte_is_letter(letter) ? (char)(letter | 32) : letter);
    }
    return stage_make(buffer_finish(&name, arena));
}

bool naming_classify(Arena *arena, const TextVector *extra_labels, CommitFile *file) {
    const Text plain = plain_path(file->path);
    file->role = role_of(plain);
    Text stem = without_extension(plain);
    if (file->role != ROLE_MODULE)
        stem = without_extension(stem);
    Text label = path_extension(stem);
    if (!is_label(label, extra_labels))
        label = TEXT("");
    if (file->role == ROLE_MODULE)
        file->stage = stage_of(arena, label, path_extension(plain));
    else
        file->stage = (Stage){.name = TEXT(""), .label = label, .format = &unknown_format};
    file->module = arena_copy_text(arena, without_crate_hash(stem_of(file)));
    /* macOS leaves a "._x.ll" of its own beside each file that it copies. */
    if (text_starts_with(path_base_name(plain), "._"))
        return false;
    return file->role != ROLE_MODULE || file->stage.format != &unknown_format;
}

static bool is_codegen_unit(const CommitFile *file) {
    return text_contains(path_base_name(file->path), ".rcgu.");
}

static bool are_units_of_one_crate(const CommitFile *left, const CommitFile *right) {
    return is_codegen_unit(left) && is_codegen_unit(right) &&
           text_equal(stem_of(left), stem_of(right));
}

static void restore_whole_name(Arena *arena, CommitFile *file, const CommitFile *other,
                               ProblemList *problems) {
    Text whole = file->path;
    if (!text_equal(stem_of(file), stem_of(other)))
        whole = arena_copy_text(arena, stem_of(file));
    const Text message = arena_format(arena,
                                      "%.*s: the name '%.*s' is ambiguous, as %.*s has it too, "
                                      "so this is the module '%.*s'; remove the stale file",
                                      TEXT_FORMAT(file->path), TEXT_FORMAT(file->module),
                                      TEXT_FORMAT(other->path), TEXT_FORMAT(whole));
    VECTOR_PUSH(arena, problems,
                (Problem){.path = file->path, .module = whole, .message = message});
    file->module = whole;
}

void naming_separate(Arena *arena, CommitFile *files, uint32_t count, ProblemList *problems) {
    SCOPED(arena_release) Arena scratch = {0};
    Interner names = {0};
    uint32_t *name_of = arena_handle_array(&scratch, count); /* by file */
    uint32_t *first = arena_handle_array(&scratch, count);   /* by name: the first file with it */
    uint32_t *rival = arena_handle_array(&scratch, count);   /* by name: a file that clashes */
    for (uint32_t i = 0; i < count; i++) {
        const CommitFile *file = &files[i];
        if (file->role != ROLE_MODULE || file->captured)
            continue;
        const Text key = arena_format(&scratch, "%.*s/%.*s", TEXT_FORMAT(file->module),
                                      TEXT_FORMAT(file->stage.name));
        const uint32_t name = interner_add(&scratch, &names, key);
        name_of[i] = name;
        if (first[name] == TABLE_NONE)
            first[name] = i;
        else if (!are_units_of_one_crate(file, &files[first[name]]))
            rival[name] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t name = name_of[i];
        if (name == TABLE_NONE || rival[name] == TABLE_NONE)
            continue;
        const uint32_t other = i == first[name] ? rival[name] : first[name];
        restore_whole_name(arena, &files[i], &files[other], problems);
    }
}
