/* names.c: symbols for display and for pairing. */
#include "engine/listing/names.h"

#include "engine/listing/demangle.h"

bool name_looks_mangled(Text symbol) {
    if (text_starts_with(symbol, "$"))
        return text_contains(symbol, "$_Z");
    size_t start = 0;
    while (start < symbol.length && start < 4 && symbol.bytes[start] == '_')
        start++;
    if (start == 0 || start + 1 >= symbol.length)
        return false;
    return symbol.bytes[start] == 'Z' || symbol.bytes[start] == 'R';
}

/* Drops `mark` and the digits after it from the end of text, unless nothing would be left. */
static bool drop_counter(Text *text, const char *mark) {
    size_t end = text->length;
    while (end && byte_is_digit(text->bytes[end - 1]))
        end--;
    const size_t length = strlen(mark);
    if (end == text->length || end <= length || !text_ends_with(text_slice(*text, 0, end), mark))
        return false;
    text->length = end - length;
    return true;
}

/* A name that Julia generates is its prefix, the name proper, a counter and a suffix. */
typedef struct {
    Text prefix, name, suffix;
    bool shows_prefix; /* a wrapper must not look like the function that it wraps */
} GeneratedName;

static bool split_generated(Text symbol, GeneratedName *parts) {
    static const struct {
        const char *prefix, *mark, *suffix;
        bool shows_prefix;
    } forms[] = {
        {"julia_", "_", "", false},   {"japi1_", "_", "", false},
        {"japi3_", "_", "", false},   {"j_", "_", "", false},
        {"j1_", "_", "", false},      {"jfptr_", "_", "", true},
        {"jlcapi_", "_", "", true},   {"jlplt_", "_", "_got", true},
        {"jlplt_", "_", "", true},    {"jlplt_", "_", "_got.jit", true},
        {"ccall_", "_", "", true},    {"tojlinvok", "", "", true},
        {"+", "#", ".jit", true},     {"+", "#", "", true},
        {"jl_", "#", ".jit", true},   {"jl_", "#", "", true},
        {"*", "#", ".jit", true},     {"*", "#", "", true},
        {"jl_", "YY.", ".jit", true}, {"SUM.", "YY.", ".jit", true},
    };
    if (!symbol.length || !strchr("jct+*S", symbol.bytes[0]))
        return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Text name = symbol;
        if (!text_skip(&name, forms[i].prefix) || !text_ends_with(name, forms[i].suffix))
            continue;
        name.length -= strlen(forms[i].suffix);
        /* Julia numbers the functions that it compiles into a package's image downwards. */
        const bool has_counter = drop_counter(&name, forms[i].mark) ||
                                 (*forms[i].mark == '_' && drop_counter(&name, "_-"));
        if (has_counter) {
            *parts = (GeneratedName){.prefix = text_of(forms[i].prefix),
                                     .name = name,
                                     .suffix = text_of(forms[i].suffix),
                                     .shows_prefix = forms[i].shows_prefix};
            return true;
        }
    }
    return false;
}

bool name_looks_generated(Text symbol) {
    GeneratedName parts;
    return split_generated(symbol, &parts);
}

static bool is_hexadecimal(Text text, size_t length) {
    for (size_t i = 0; i < text.length; i++)
        if (byte_hex_value(text.bytes[i]) < 0)
            return false;
    return text.length == length;
}

bool name_is_rust_constant(Text symbol) {
    return text_skip(&symbol, "alloc_") && is_hexadecimal(text_slice(symbol, 0, 32), 32);
}

/* nvcc's internal names hold "_HASH_9_memory_cu_HASH". Zeros keep the mangling valid. */
static void blank_file_hashes(char *bytes, size_t length) {
    enum { DIGITS = 8 };
    const Text text = {bytes, length};
    for (size_t i = 0; i + DIGITS + 2 < length; i++) {
        if (bytes[i] != '_' || bytes[i + DIGITS + 1] != '_' ||
            !is_hexadecimal(text_slice(text, i + 1, i + 1 + DIGITS), DIGITS))
            continue;
        Text rest = text_from(text, i + DIGITS + 2), digits;
        uint64_t name_length;
        if (!text_split(&rest, '_', &digits))
            continue;
        if (!text_to_unsigned(digits, &name_length) || name_length >= rest.length)
            continue;
        memset(bytes + i + 1, '0', DIGITS);
        const size_t second = (size_t)(rest.bytes - bytes) + name_length + 1;
        if (is_hexadecimal(text_slice(text, second, second + DIGITS), DIGITS))
            memset(bytes + second, '0', DIGITS);
    }
}

static Text without_file_hashes(Arena *arena, Text symbol) {
    if (!text_contains(symbol, "_INTERNAL_") && !text_contains(symbol, "_GLOBAL__N__") &&
        !text_contains(symbol, "__nv_static_"))
        return symbol;
    char *bytes = arena_allocate(arena, symbol.length);
    memcpy(bytes, symbol.bytes, symbol.length);
    blank_file_hashes(bytes, symbol.length);
    return (Text){bytes, symbol.length};
}

static Text without_link_suffixes(Text symbol) {
    while (drop_counter(&symbol, ".llvm.") || drop_counter(&symbol, ".__uniq."))
        continue;
    return symbol;
}

/* "[abi:cxx11]" follows the name of every C++ function that returns a std::string. */
static void drop_abi_tags(Buffer *name) {
    for (size_t start; (start = text_find(buffer_text(name), "[abi:")) != TEXT_NOT_FOUND;) {
        Text rest = text_from(buffer_text(name), start), tag;
        text_split(&rest, ']', &tag);
        name->length = start + rest.length;
        if (rest.length)
            memmove(name->bytes + start, rest.bytes, rest.length);
    }
}

static Text readable_name(Arena *arena, Text symbol, DemangleDetail detail) {
    GeneratedName parts;
    if (split_generated(symbol, &parts)) {
        const bool is_function = !parts.suffix.length && text_ends_with(parts.prefix, "_");
        if (!parts.shows_prefix || (detail == DEMANGLE_BASE && is_function))
            return parts.name;
        return arena_format(arena, "%.*s%.*s%.*s", TEXT_FORMAT(parts.prefix),
                            TEXT_FORMAT(parts.name), TEXT_FORMAT(parts.suffix));
    }
    if (name_looks_mangled(symbol)) {
        const Text plain = without_file_hashes(arena, without_link_suffixes(symbol));
        SCOPED(buffer_release) Buffer out = {0};
        if (!demangle(plain, detail, &out))
            return symbol;
        if (detail == DEMANGLE_QUALIFIED)
            drop_abi_tags(&out);
        return buffer_finish(&out, arena);
    }
    /* A compiler's suffix, as in "f.cold", or glslang's parameters, as in "f(i1;". */
    const Text base =
        text_slice(text_slice(symbol, 0, text_find(symbol, ".")), 0, text_find(symbol, "("));
    return detail == DEMANGLE_BASE && base.length ? base : symbol;
}

Text name_display(Arena *arena, Text symbol) {
    return readable_name(arena, symbol, DEMANGLE_WHOLE);
}

Text name_qualified(Arena *arena, Text symbol) {
    return readable_name(arena, symbol, DEMANGLE_QUALIFIED);
}

Text name_base(Arena *arena, Text symbol) { return readable_name(arena, symbol, DEMANGLE_BASE); }

/* Closures and keyword bodies, as in julia_#sort#12_345, hold a second counter. */
static Text generated_key(Arena *arena, GeneratedName parts) {
    const bool had_counter = parts.name.bytes[0] == '#' && drop_counter(&parts.name, "");
    return arena_format(arena, "%.*s%.*s%s%.*s", TEXT_FORMAT(parts.prefix), TEXT_FORMAT(parts.name),
                        had_counter ? "#" : "", TEXT_FORMAT(parts.suffix));
}

enum { RUST_HASH_LENGTH = 3 + 16 };

/* Rust's legacy names end in "17h", 16 digits and "E", perhaps before a suffix. Gives the index of
 * that "E", or 0. */
static size_t rust_hash_end(Text symbol) {
    for (size_t end = symbol.length; end-- > RUST_HASH_LENGTH;) {
        const Text hash = text_slice(symbol, end - RUST_HASH_LENGTH, end);
        if (symbol.bytes[end] == 'E' && text_starts_with(hash, "17h") &&
            is_hexadecimal(text_from(hash, 3), 16))
            return end;
    }
    return 0;
}

Text name_rust_hash(Text symbol) {
    const size_t end = rust_hash_end(symbol);
    return end ? text_slice(symbol, end - RUST_HASH_LENGTH, end) : TEXT("");
}

static Text without_rust_hash(Arena *arena, Text symbol) {
    const size_t end = rust_hash_end(symbol);
    if (!end)
        return without_file_hashes(arena, symbol);
    return arena_format(arena, "%.*s%.*s",
                        TEXT_FORMAT(text_slice(symbol, 0, end - RUST_HASH_LENGTH)),
                        TEXT_FORMAT(text_from(symbol, end)));
}

/* The length of the "$_12" at mark, if the digit before it gives that length; else 0. */
static size_t lambda_name_length(Text symbol, size_t mark) {
    if (mark == 0)
        return 0;
    const size_t length = (size_t)(symbol.bytes[mark - 1] - '0');
    if (length <= 2 || length > 9 || mark + length > symbol.length)
        return 0;
    uint64_t counter;
    return text_to_unsigned(text_slice(symbol, mark + 2, mark + length), &counter) ? length : 0;
}

/* clang counts a file's lambdas and unnamed types in their names: "3$_0", "4$_12". */
static Text without_lambda_counters(Arena *arena, Text symbol) {
    SCOPED(buffer_release) Buffer key = {0};
    for (size_t mark; (mark = text_find(symbol, "$_")) != TEXT_NOT_FOUND;) {
        const size_t length = lambda_name_length(symbol, mark);
        if (length) {
            buffer_add_text(&key, text_slice(symbol, 0, mark - 1));
            buffer_add_string(&key, "2$_");
            symbol = text_from(symbol, mark + length);
        } else {
            buffer_add_text(&key, text_slice(symbol, 0, mark + 2));
            symbol = text_from(symbol, mark + 2);
        }
    }
    buffer_add_text(&key, symbol);
    return buffer_finish(&key, arena);
}

/* Microsoft's names hold "<lambda_3>", and a hash of the path in an anonymous namespace's "?A0x".
 */
static Text microsoft_key(Arena *arena, Text symbol) {
    SCOPED(buffer_release) Buffer key = {0};
    for (size_t i = 0; i < symbol.length;) {
        buffer_add_byte(&key, symbol.bytes[i++]);
        const Text before = text_slice(symbol, 0, i);
        if (text_ends_with(before, "<lambda_") || text_ends_with(before, "?A0x"))
            while (i < symbol.length && byte_hex_value(symbol.bytes[i]) >= 0)
                i++;
    }
    return buffer_finish(&key, arena);
}

static bool is_clone_kind(Text part) {
    static const char *const kinds[] = {"constprop", "isra",        "part",    "cold",
                                        "lto_priv",  "specialized", "_omp_fn", "__part"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(part, kinds[i]))
            return true;
    return false;
}

/* A clone of a clone has several counters, as in "f.constprop.0.isra.0". */
static Text without_clone_counters(Arena *arena, Text symbol) {
    if (!text_contains(symbol, "."))
        return symbol;
    SCOPED(buffer_release) Buffer key = {0};
    Text previous = {0};
    for (Text rest = symbol, part; text_split(&rest, '.', &part); previous = part) {
        if (is_clone_kind(previous) && text_to_unsigned(part, &(uint64_t){0}))
            continue;
        if (previous.bytes)
            buffer_add_byte(&key, '.');
        buffer_add_text(&key, part);
    }
    return key.length == symbol.length ? symbol : buffer_finish(&key, arena);
}

static Text make_key(Arena *arena, Text symbol, bool is_linked) {
    static const char *const arbitrary_after[] = {"__hip_cuid_", "__hip_gpubin_handle_",
                                                  "__hip_fatbin_", "_GLOBAL__sub_I_"};
    GeneratedName parts;
    if (split_generated(symbol, &parts))
        return generated_key(arena, parts);
    Text key = without_link_suffixes(symbol);
    /* A compiler that exports a local symbol leaves its counter in, and adds a suffix. */
    const bool was_local = !is_linked || key.length != symbol.length;
    const bool has_version = text_contains(key, "@");
    if (was_local && !has_version && !text_starts_with(key, "llvm."))
        drop_counter(&key, ".");
    key = without_clone_counters(arena, key);
    for (size_t i = 0; i < COUNT_OF(arbitrary_after); i++)
        if (text_starts_with(key, arbitrary_after[i]))
            return text_of(arbitrary_after[i]);
    const Text module_hash = text_slice(key, strlen("anon."), strlen("anon.") + 32);
    if (text_starts_with(key, "anon.") && is_hexadecimal(module_hash, 32))
        return TEXT("anon");
    if (text_contains(key, "?") && (text_contains(key, "<lambda_") || text_contains(key, "?A0x")))
        return microsoft_key(arena, key);
    if (!name_looks_mangled(key))
        return without_file_hashes(arena, key);
    /* A v0 name's back-references count bytes, so its crate ids cannot just be cut out. */
    if (text_starts_with(key, "_R") || text_starts_with(key, "__R"))
        return name_display(arena, key);
    key = without_rust_hash(arena, key);
    return text_contains(key, "$_") ? without_lambda_counters(arena, key) : key;
}

Text name_key(Arena *arena, Text symbol) { return make_key(arena, symbol, false); }

Text name_linked_key(Arena *arena, Text symbol) { return make_key(arena, symbol, true); }

static bool continues_name(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_' || byte == '.' || byte == '$';
}

/* Names may follow a dot or a dollar, as in ".text._Z1fv" and AT&T's "$_Z1fv". */
static bool name_may_start_at(Text word, size_t index) {
    if (index == 0 && word.bytes[0] == '$') /* ptxas's $CALLER$CALLEE */
        return text_find_last(word, '$') != 0;
    if (word.bytes[index] != '_')
        return false;
    return index == 0 || word.bytes[index - 1] == '.' || word.bytes[index - 1] == '$';
}

/* A C name with a suffix that a compiler added has a base name too. */
static Text without_clone_suffix(Text word) {
    static const char *const clones[] = {".cold", ".part.", ".isra.", ".constprop.", ".llvm."};
    if (text_starts_with(word, "."))
        return word;
    for (size_t i = 0; i < COUNT_OF(clones); i++)
        word = text_slice(word, 0, text_find(word, clones[i]));
    return word;
}

static void filter_word(Text word, DemangleDetail detail, Buffer *out) {
    enum { MOST_ATTEMPTS = 8 };
    size_t attempts = 0;
    for (size_t i = 0; i < word.length && attempts < MOST_ATTEMPTS; i++) {
        const Text rest = text_from(word, i);
        if (!name_may_start_at(word, i) || !name_looks_mangled(rest))
            continue;
        const size_t before = out->length;
        buffer_add_text(out, text_slice(word, 0, i));
        if (demangle(rest, detail, out))
            return;
        out->length = before;
        attempts++;
    }
    buffer_add_text(out, detail == DEMANGLE_BASE ? without_clone_suffix(word) : word);
}

void names_filter(Text text, bool base_names, Buffer *out) {
    for (size_t i = 0; i < text.length;) {
        size_t end = i;
        while (end < text.length && continues_name(text.bytes[end]))
            end++;
        while (end > i && text.bytes[end - 1] == '.') /* a sentence's full stop */
            end--;
        filter_word(text_slice(text, i, end), base_names ? DEMANGLE_BASE : DEMANGLE_WHOLE, out);
        for (i = end; i < text.length && text.bytes[i] == '.'; i++)
            buffer_add_byte(out, '.');
        for (; i < text.length && !continues_name(text.bytes[i]); i++)
            buffer_add_byte(out, text.bytes[i]);
    }
}
