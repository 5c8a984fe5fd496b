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
    return (label.length == 2 && label.bytes[0] == 'O' && strchr("01234gsz", label.bytes[1])) ||
           text_is(label, "lowered") || text_is(label, "typed") || text_is(label, "optimized");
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
    bool hashed =
        path_base_name(stem).length > DIGITS + 1 && stem.bytes[stem.length - DIGITS - 1] == '-';
    for (size_t i = 1; hashed && i <= DIGITS; i++)
        hashed = byte_hex_value(stem.bytes[stem.length - i]) >= 0;
    return hashed ? text_slice(stem, 0, stem.length - DIGITS - 1) : stem;
}

static Text stem_of(const CommitFile *file) {
    Text stem = without_extension(path_without_gzip(file->path));
    if (file->role != ROLE_MODULE)
        stem = without_extension(stem);
    return without_codegen_unit(file->label.length ? without_extension(stem) : stem);
}

bool naming_classify(Arena *arena, const TextVector *extra_labels, CommitFile *file, bool *known) {
    static const struct {
        const char *kind, *extension;
        FileRole role;
    } companions[] = {{"inputs", "json", ROLE_INPUTS},
                      {"opt", "yaml", ROLE_REMARKS},
                      {"ptxas", "txt", ROLE_FIGURES},
                      {"records", "jsonl", ROLE_RECORDS}};
    const Text plain = path_without_gzip(file->path), extension = path_extension(plain);
    Text stem = without_extension(plain);
    file->role = ROLE_MODULE;
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        if (text_is_ignoring_case(extension, companions[i].extension) &&
            text_is_ignoring_case(path_extension(without_extension(plain)), companions[i].kind)) {
            file->role = companions[i].role;
            stem = without_extension(stem);
        }
    /* macOS leaves a "._x.ll" of its own beside each file that it copies. */
    *known = (file->role != ROLE_MODULE || format_of_extension(extension) != &unknown_format) &&
             !text_starts_with(path_base_name(plain), "._");
    const Text label = path_extension(stem);
    file->label = is_label(label, extra_labels) ? label : TEXT("");
    file->module = arena_copy_text(arena, without_crate_hash(stem_of(file)));
    char *stage = (char *)arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(file->label),
                                       file->label.length ? "." : "", TEXT_FORMAT(extension))
                      .bytes;
    if (!stage || !file->module.bytes)
        return false;
    for (char *letter = stage + file->label.length; *letter; letter++)
        *letter = byte_is_letter(*letter) ? (char)(*letter | 32) : *letter;
    file->stage = file->role == ROLE_MODULE ? text_of(stage) : TEXT("");
    return true;
}

static bool is_codegen_unit(const CommitFile *file) {
    return text_contains(path_base_name(file->path), ".rcgu.");
}

bool naming_separate(Arena *arena, CommitFile *files, uint32_t count, ProblemList *problems) {
    Interner names = {0};
    uint32_t *name_of = arena_handle_array(arena, count), *first = arena_handle_array(arena, count);
    uint32_t *rival = arena_handle_array(arena, count);
    if (!name_of || !first || !rival)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const CommitFile *file = &files[i];
        if (file->role != ROLE_MODULE || file->captured)
            continue;
        const Text key =
            arena_format(arena, "%.*s/%.*s", TEXT_FORMAT(file->module), TEXT_FORMAT(file->stage));
        const uint32_t name = name_of[i] =
            key.bytes ? interner_add(arena, &names, key) : TABLE_NONE;
        if (name == TABLE_NONE)
            return false;
        if (first[name] == TABLE_NONE)
            first[name] = i;
        else if (!is_codegen_unit(file) || !is_codegen_unit(&files[first[name]]) ||
                 !text_equal(stem_of(file), stem_of(&files[first[name]])))
            rival[name] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t name = name_of[i];
        if (name == TABLE_NONE || rival[name] == TABLE_NONE)
            continue;
        CommitFile *file = &files[i];
        const CommitFile *other = &files[i == first[name] ? rival[name] : first[name]];
        const Text whole = text_equal(stem_of(file), stem_of(other))
                               ? file->path
                               : arena_copy_text(arena, stem_of(file));
        const Text message = arena_format(arena,
                                          "%.*s: the name '%.*s' is ambiguous, as %.*s has it too, "
                                          "so this is the module '%.*s'; remove the stale file",
                                          TEXT_FORMAT(file->path), TEXT_FORMAT(file->module),
                                          TEXT_FORMAT(other->path), TEXT_FORMAT(whole));
        if (!whole.bytes || !message.bytes ||
            !VECTOR_PUSH(arena, problems, (Problem){file->path, whole, message}))
            return false;
        file->module = whole;
    }
    return true;
}
