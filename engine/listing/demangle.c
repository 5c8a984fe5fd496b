/* demangle.c: C++ and Rust names, through libiberty where it can read them. */
#include "engine/listing/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

#include "engine/listing/cxxfilt.h"
#include "engine/listing/names.h"

/* libiberty's use of the stack grows with a name's length, and through back-references its output
 * can grow exponentially. Names beyond these limits stay mangled. */
enum { LONGEST_MANGLED = 4096, LONGEST_DEMANGLED = 1 << 16 };

typedef int (*Demangler)(const char *, int, demangle_callbackref, void *);

/* Takes a demangler's output. It allocates nothing, so that no failure unwinds through libiberty.
 */
typedef struct {
    char *bytes;
    size_t room;
    size_t length; /* of the whole output, which is kept only if it fits the room */
    jmp_buf overflow;
} Collector;

static void collect(const char *bytes, size_t length, void *context) {
    Collector *collector = context;
    if (length > LONGEST_DEMANGLED - collector->length)
        longjmp(collector->overflow, 1); /* libiberty offers no other way to stop it */
    if (length && collector->length + length <= collector->room)
        memcpy(collector->bytes + collector->length, bytes, length);
    collector->length += length;
}

static bool collect_output(Demangler demangler, const char *name, int options,
                           Collector *collector) {
    if (setjmp(collector->overflow))
        return false;
    return demangler(name, options, collect, collector) != 0;
}

static bool run_demangler(Demangler demangler, const char *name, int options, Buffer *out) {
    enum { USUAL_ROOM = 1000 };
    /* A longer name is demangled a second time, once its length is known. */
    for (size_t room = USUAL_ROOM;;) {
        buffer_reserve(out, room);
        Collector collector = {.bytes = out->bytes + out->length, .room = room};
        if (!collect_output(demangler, name, options, &collector))
            return false;
        if (collector.length <= room) {
            out->length += collector.length;
            return true;
        }
        room = collector.length;
    }
}

static size_t encode_character(uint32_t code, char *bytes) {
    if (code < 0x80) {
        bytes[0] = (char)code;
        return 1;
    }
    const size_t length = 2 + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(0xf00 >> length | code);
    return length;
}

/* libiberty leaves Rust's legacy escapes beyond ASCII, such as $uf6$. Decodes them in place. */
static void decode_escapes(Buffer *out, size_t start) {
    char *bytes = out->bytes;
    size_t kept = start;
    for (size_t i = start; i < out->length;) {
        size_t end = i + 2;
        uint32_t code = 0;
        if (text_starts_with(text_from(buffer_text(out), i), "$u"))
            for (; end < out->length && end < i + 7 && byte_hex_value(bytes[end]) >= 0; end++)
                code = code << 4 | (uint32_t)byte_hex_value(bytes[end]);
        if (code >= ' ' && end < out->length && bytes[end] == '$') {
            kept += encode_character(code, bytes + kept);
            i = end + 1;
        } else {
            bytes[kept++] = bytes[i++];
        }
    }
    out->length = kept;
}

/* Whether it may declare a template's parameter, or hold a constraint or a concept. */
static bool has_recent_mangling(Text symbol) {
    static const char *const marks[] = {"Tn", "Ty", "Tk", "Tt", "Tp", "Q", "Dk", "DK", "DB", "DU"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(symbol, marks[i]))
            return true;
    return false;
}

static bool demangle_recent(Text symbol, bool whole, Buffer *out) {
    const size_t start = out->length;
    if (!has_recent_mangling(symbol) || !cxxfilt_demangle(symbol, true, LONGEST_DEMANGLED, out))
        return false;
    if (whole)
        return true;
    out->length = start;
    return cxxfilt_demangle(symbol, false, LONGEST_DEMANGLED, out);
}

static bool demangle_bare(Text symbol, bool whole, Buffer *out) {
    while (text_starts_with(symbol, "__"))
        symbol = text_from(symbol, 1);
    if (!name_looks_mangled(symbol) || symbol.length >= LONGEST_MANGLED)
        return false;
    char name[LONGEST_MANGLED];
    memcpy(name, symbol.bytes, symbol.length);
    name[symbol.length] = '\0';
    const size_t start = out->length;
    if (run_demangler(rust_demangle_callback, name, 0, out)) {
        decode_escapes(out, start);
        return true;
    }
    /* Without parameters libiberty ignores what follows the name, so the whole is tried first. */
    if (!run_demangler(cplus_demangle_v3_callback, name, DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT, out))
        return demangle_recent(symbol, whole, out);
    if (whole)
        return true;
    out->length = start;
    return run_demangler(cplus_demangle_v3_callback, name, DMGL_NO_RECURSE_LIMIT, out);
}

static bool is_name_byte(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_' || byte == '$' || byte & 0x80;
}

/* "operator<< <char>" gives "operator<<", and "operator new[]" stays. */
static Text operator_name(Text text) {
    size_t end = strlen("operator");
    const bool worded = end < text.length && text.bytes[end] == ' ';
    if (text_starts_with(text_from(text, end), "()"))
        return text_slice(text, 0, end + 2);
    const char *stops = worded ? "<(" : " (";
    for (end++; end < text.length && !strchr(stops, text.bytes[end]); end++) {
        const Text rest = text_from(text, end);
        const bool opens_arguments = !worded && rest.bytes[0] == '<' && text.bytes[end - 1] != '<';
        if (opens_arguments || text_starts_with(rest, "[abi:"))
            break;
    }
    return text_slice(text, 0, end);
}

/* The last named component outside all brackets. A closure has none, so it takes its function's,
 * and "vtable for a::B" ends in its class. */
static Text last_component(Text name) {
    Text last = name;
    size_t depth = 0;
    bool in_closure = false;
    for (size_t i = 0; i < name.length; i++) {
        const char byte = name.bytes[i];
        if (strchr("<([{", byte)) {
            in_closure |= depth == 0 && byte == '{';
            depth++;
        } else if (strchr(">)]}", byte)) {
            /* The ">" of an arrow closes nothing. */
            if (depth > 0 && !text_ends_with(text_slice(name, 0, i + 1), "->"))
                depth--;
        } else if (depth == 0 && (is_name_byte(byte) || byte == '~')) {
            size_t end = i + 1;
            while (end < name.length && is_name_byte(name.bytes[end]))
                end++;
            Text word = text_slice(name, i, end);
            const bool is_operator = text_is(word, "operator") && end < name.length;
            if (is_operator)
                word = operator_name(text_from(name, i));
            const bool is_closure = text_starts_with(word, "$_");
            if (!is_closure && !(in_closure && is_operator) && !text_is(word, "const"))
                last = word;
            in_closure = is_closure;
            i += word.length - 1;
        }
    }
    return last;
}

static void keep_last_component(Buffer *out, size_t start) {
    const Text base = last_component(text_from(buffer_text(out), start));
    if (base.length)
        memmove(out->bytes + start, base.bytes, base.length);
    out->length = start + base.length;
}

/* Where PTX's "_param_3" starts, or the length. */
static size_t parameter_suffix(Text symbol) {
    size_t end = symbol.length;
    while (end && byte_is_digit(symbol.bytes[end - 1]))
        end--;
    const bool found = end < symbol.length && text_ends_with(text_slice(symbol, 0, end), "_param_");
    return found ? end - strlen("_param_") : symbol.length;
}

static bool demangle_with_suffix(Text symbol, DemangleDetail detail, Buffer *out) {
    const size_t start = out->length;
    const bool whole = detail == DEMANGLE_WHOLE;
    size_t end = parameter_suffix(symbol);
    if (!demangle_bare(text_slice(symbol, 0, end), whole, out)) {
        end = text_find(symbol, ".");
        if (end == TEXT_NOT_FOUND || !demangle_bare(text_slice(symbol, 0, end), whole, out))
            return false;
    }
    if (whole)
        buffer_add_text(out, text_from(symbol, end));
    if (detail == DEMANGLE_BASE)
        keep_last_component(out, start);
    return true;
}

/* ptxas names a function that it embeds in a kernel $CALLER$CALLEE. */
static bool demangle_embedded(Text symbol, DemangleDetail detail, Buffer *out) {
    const size_t start = out->length, split = text_find_last(symbol, '$');
    const Text caller = text_slice(symbol, 1, split), callee = text_from(symbol, split + 1);
    bool found = false;
    if (detail == DEMANGLE_WHOLE && split > 0) {
        buffer_add_byte(out, '$');
        found = demangle_with_suffix(caller, detail, out);
        if (!found)
            buffer_add_text(out, caller);
        buffer_add_byte(out, '$');
    }
    if (demangle_with_suffix(callee, detail, out))
        return true;
    if (found)
        buffer_add_text(out, callee);
    else
        out->length = start;
    return found;
}

bool demangle(Text symbol, DemangleDetail detail, Buffer *out) {
    if (!name_looks_mangled(symbol))
        return false;
    if (symbol.bytes[0] == '$')
        return demangle_embedded(symbol, detail, out);
    return demangle_with_suffix(symbol, detail, out);
}
