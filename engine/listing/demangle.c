/* demangle.c: C++ and Rust names, through libiberty. */
#include "engine/listing/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

#include "engine/listing/names.h"

/* libiberty's use of the stack grows with a name's length, and through back-references its output
 * can grow exponentially. Names beyond these limits stay mangled. */
enum { LONGEST_MANGLED = 4096, LONGEST_DEMANGLED = 1 << 16 };

typedef int (*Demangler)(const char *, int, demangle_callbackref, void *);

typedef struct {
    Buffer *out;
    size_t room;
    jmp_buf overflow;
} Collector;

static void collect(const char *bytes, size_t length, void *context) {
    Collector *collector = context;
    if (length > collector->room)
        longjmp(collector->overflow, 1); /* libiberty offers no other way to stop it */
    collector->room -= length;
    buffer_add(collector->out, bytes, length);
}

static bool run_demangler(Demangler demangler, const char *name, int options, Buffer *out) {
    const size_t start = out->length;
    Collector collector = {out, LONGEST_DEMANGLED};
    if (setjmp(collector.overflow) == 0) {
        if (demangler(name, options, collect, &collector))
            return true;
    }
    out->length = start;
    return false;
}

static size_t encode_character(uint32_t code, char *bytes) {
    if (code < 0x80) {
        bytes[0] = (char)code;
        return 1;
    }
    const size_t length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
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
        return false;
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
            in_closure |= depth++ == 0 && byte == '{';
        } else if (strchr(">)]}", byte)) {
            depth -= depth > 0 && !(byte == '>' && name.bytes[i - 1] == '-');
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
    return symbol.bytes[0] == '$' ? demangle_embedded(symbol, detail, out)
                                  : demangle_with_suffix(symbol, detail, out);
}
