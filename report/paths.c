/* paths.c: names turned into paths that are short, stable and safe on any file system. */
#include "report/paths.h"

#include "engine/base/digest.h"
#include "engine/base/files.h"

enum { READABLE_LENGTH = 28, HASH_DIGITS = 10 };

static const char hash_alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz";

const char *const page_fixed_paths[] = {
    PAGE_INDEX,         PAGE_HISTORY,         PAGE_TESTS,
    PAGE_EDITS,         PAGE_INSTABILITIES,   PAGE_UPGRADE,
    PAGE_JSON,          PAGE_FUNCTIONS_JSON,  "assets/irlens.css",
    "assets/irlens.js", "assets/stepper.css", "assets/stepper.js",
    "assets/icon.svg",  "assets/names.js",    NULL};

/* At most `room` bytes of the name's letters and digits, with "_" between its words, and a "-":
 * "Mixer::add(int)" gives "mixer_add_int-". Nothing if it has no letter or digit. */
static void add_readable(Text name, size_t room, Buffer *out) {
    const size_t start = out->length;
    bool between_words = false;
    for (size_t i = 0; i < name.length; i++) {
        const char byte = name.bytes[i];
        if (!byte_is_letter(byte) && !byte_is_digit(byte)) {
            between_words = out->length > start;
            continue;
        }
        const size_t needed = between_words ? 2 : 1;
        if (out->length - start + needed > room)
            break;
        if (between_words)
            buffer_add_byte(out, '_');
        buffer_add_byte(out, byte_is_letter(byte) ? byte | 32 : byte);
        between_words = false;
    }
    if (out->length > start)
        buffer_add_byte(out, '-');
}

static void add_hash(uint64_t hash, Buffer *out) {
    char digits[HASH_DIGITS];
    for (size_t i = 0; i < HASH_DIGITS; i++)
        digits[i] = hash_alphabet[hash >> (5 * i) & 31];
    buffer_add(out, digits, HASH_DIGITS);
}

/* A readable part of name, then a hash of all of it. */
static void add_slug(Text name, Buffer *out) {
    add_readable(name, READABLE_LENGTH, out);
    add_hash(hash_of(name, 0), out);
}

static void add_module_folder(Text module, Text stage, Buffer *out) {
    add_readable(path_base_name(module), READABLE_LENGTH, out);
    add_readable(stage, READABLE_LENGTH / 2, out);
    add_hash(hash_of(stage, hash_of(module, 0)), out);
    buffer_add_byte(out, '/');
}

/* All that belongs to one module lies in one folder, so that links among it are short. */
static void add_member(Text module, Text stage, Text name, const char *ending, Buffer *out) {
    add_module_folder(module, stage, out);
    add_slug(name, out);
    buffer_add_string(out, ending);
}

static void add_file(const char *folder, Text path, uint64_t seed, Buffer *out) {
    buffer_add_string(out, folder);
    add_readable(path_base_name(path), READABLE_LENGTH, out);
    add_hash(hash_of(path, seed), out);
    buffer_add_string(out, ".html");
}

/* Whether the name, up to its first dot, ends as add_slug ends it. */
static bool is_slug(Text name) {
    const Text stem = text_slice(name, 0, text_find(name, "."));
    const Text hash = text_from(stem, text_find_last(stem, '-') + 1);
    for (size_t i = 0; i < hash.length; i++)
        if (!hash.bytes[i] || !strchr(hash_alphabet, hash.bytes[i]))
            return false;
    return hash.length == HASH_DIGITS;
}

bool page_path_is_possible(Text path) {
    for (const char *const *fixed = page_fixed_paths; *fixed; fixed++)
        if (text_is(path, *fixed))
            return true;
    if (text_skip(&path, "raw/") || text_skip(&path, "source/"))
        return is_slug(path);
    const size_t slash = text_find(path, "/");
    return slash != TEXT_NOT_FOUND && is_slug(text_slice(path, 0, slash));
}

void page_of_module(Text module, Text stage, Buffer *out) {
    add_module_folder(module, stage, out);
    buffer_add_string(out, "index.html");
}

void page_of_raw_text(Text file_path, Buffer *out) { add_file("raw/", file_path, 0, out); }

void page_of_source(Text source_name, Text content, Buffer *out) {
    add_file("source/", source_name, hash_of(content, 0), out);
}

void page_of_case(Text module, Text stage, Text case_name, Buffer *out) {
    add_member(module, stage, case_name, ".case.html", out);
}

void page_of_function(FunctionName function, Buffer *out) {
    add_member(function.module, function.stage, function.symbol, ".html", out);
}

void page_of_statement(FunctionName function, StatementId statement, Buffer *out) {
    page_of_function(function, out);
    buffer_add_string(out, "#s");
    buffer_add_unsigned(out, statement);
}

void page_of_diff(FunctionName function, Buffer *out) {
    add_member(function.module, function.stage, function.symbol, ".diff.html", out);
}

void page_of_stages(FunctionName function, Buffer *out) {
    add_member(function.module, function.stage, function.symbol, ".stages.html", out);
}

void page_of_timeline(FunctionName function, Buffer *out) {
    add_member(function.module, function.stage, function.symbol, ".passes.html", out);
}

void page_finding_anchor(const Finding *finding, Buffer *out) {
    buffer_add_string(out, "f-");
    add_hash(hash_of(finding->id, 0), out);
}

void page_of_finding(const Finding *finding, Buffer *out) {
    if (finding->function.symbol.length)
        page_of_function(finding->function, out);
    else
        buffer_add_string(out, PAGE_INDEX);
    buffer_add_byte(out, '#');
    page_finding_anchor(finding, out);
}

void page_folder_of_trace(Text module, Text stage, Text case_name, Buffer *out) {
    add_member(module, stage, case_name, ".trace", out);
}

void page_folder_of_commit(Text commit, Buffer *out) { add_slug(commit, out); }

void page_commit_anchor(Text commit, Buffer *out) {
    buffer_add_string(out, "c-");
    add_slug(commit, out);
}
