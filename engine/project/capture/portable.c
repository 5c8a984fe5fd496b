/* portable.c: makes the IR and remarks of code that was compiled with its real paths read the same
 * wherever it was built. */
#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"

/* The name that a prefix map would have given a source, which the build may have spelled relative
 * to its own folder. */
static Text portable_name(Arena *arena, const Manifest *manifest, const Compilation *unit,
                          Text name) {
    if (!name.length || text_starts_with(name, "<")) /* such as <built-in> */
        return name;
    const Text path = path_normalize(arena, path_join(arena, unit->directory, name));
    return roots_strip(arena, manifest, path);
}

static void add_escaped(Buffer *out, Text text) {
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.bytes[i];
        if (byte == '\\')
            buffer_add_string(out, "\\\\");
        else if (byte < ' ' || byte > '~' || byte == '"')
            buffer_format(out, "\\%02X", byte);
        else
            buffer_add_byte(out, (char)byte);
    }
}

/* Takes the rest of a string of IR off the front of rest, with its closing quote. */
static Text take_string(Arena *arena, Text *rest) {
    Text escaped = {0};
    text_split(rest, '"', &escaped);
    SCOPED(buffer_release) Buffer out = {0};
    for (size_t i = 0; i < escaped.length; i++) {
        const char *at = escaped.bytes + i;
        if (at[0] == '\\' && i + 2 < escaped.length && at[1] != '\\') {
            buffer_add_byte(&out, (char)(byte_hex_value(at[1]) * 16 + byte_hex_value(at[2])));
            i += 2;
            continue;
        }
        buffer_add_byte(&out, at[0]);
        i += at[0] == '\\';
    }
    return buffer_finish(&out, arena);
}

/* A string's length is part of its type and of the code that uses it. So a root in a string becomes
 * a relative path of the same length, such as "build////". */
static void pad_root(const ManifestRoot *root, Text module, Buffer *out) {
    SCOPED(buffer_release) Buffer folder = {0};
    add_escaped(&folder, root->folder);
    const Text start = root->prefix.length ? root->prefix : TEXT(".");
    size_t at;
    while ((at = text_find(module, buffer_string(&folder))) != TEXT_NOT_FOUND) {
        buffer_add_text(out, text_slice(module, 0, at));
        buffer_add_text(out, start);
        buffer_add_repeated(out, '/', root->folder.length - start.length);
        module = text_from(module, at + folder.length);
    }
    buffer_add_text(out, module);
}

static void name_files(Arena *arena, const Manifest *manifest, const Compilation *unit, Text module,
                       Buffer *out) {
    static const char key[] = " = !DIFile(filename: \"";
    static const char *const heading[] = {"; ModuleID = ", "source_filename = "};
    const Text source = portable_name(arena, manifest, unit, unit->source);
    for (size_t i = 0; i < COUNT_OF(heading) && text_starts_with(module, heading[i]); i++) {
        const char quote = i ? '"' : '\'';
        buffer_format(out, "%s%c", heading[i], quote);
        add_escaped(out, source);
        buffer_format(out, "%c\n", quote);
        text_split(&module, '\n', &(Text){0});
    }
    size_t at;
    while ((at = text_find(module, key)) != TEXT_NOT_FOUND) {
        buffer_add_text(out, text_slice(module, 0, at + strlen(key)));
        module = text_from(module, at + strlen(key));
        Text name = take_string(arena, &module);
        if (text_skip(&module, ", directory: \""))
            name = path_join(arena, take_string(arena, &module), name);
        if (text_starts_with(name, "./<"))
            name = path_base_name(name);
        name = portable_name(arena, manifest, unit, name);
        add_escaped(out, name);
        buffer_format(out, "\", directory: \"%s\"", text_starts_with(name, "/") ? "" : ".");
    }
    buffer_add_text(out, module);
}

static void pad_roots(const Manifest *manifest, Buffer *text) {
    for (uint32_t i = 0; i < manifest->roots.count; i++) {
        SCOPED(buffer_release) Buffer before = *text;
        *text = (Buffer){0};
        pad_root(&manifest->roots.items[i], buffer_text(&before), text);
    }
}

void portable_module(const Manifest *manifest, const Compilation *unit, Text module, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    name_files(&arena, manifest, unit, module, out);
    pad_roots(manifest, out);
}

/* Takes a name off the front of rest. It stands before ", Line:" or a comma at the line's end. */
static Text take_yaml_name(Arena *arena, Text *rest) {
    if (text_skip(rest, "\"")) {
        Text name = {0};
        text_split(rest, '"', &name);
        return name;
    }
    if (!text_skip(rest, "'")) {
        const Text name = text_slice(*rest, 0, text_find(*rest, ","));
        *rest = text_from(*rest, name.length);
        return name;
    }
    SCOPED(buffer_release) Buffer name = {0};
    for (Text piece; text_split(rest, '\'', &piece);) {
        buffer_add_text(&name, piece);
        if (!text_skip(rest, "'"))
            break;
        buffer_add_byte(&name, '\'');
    }
    return buffer_finish(&name, arena);
}

void portable_remarks(const Manifest *manifest, const Compilation *unit, Text remarks,
                      Buffer *out) {
    static const char key[] = "{ File: ";
    size_t at;
    while ((at = text_find(remarks, key)) != TEXT_NOT_FOUND) {
        SCOPED(arena_release) Arena arena = {0};
        buffer_add_text(out, text_slice(remarks, 0, at + strlen(key)));
        remarks = text_from(remarks, at + strlen(key));
        const Text name = portable_name(&arena, manifest, unit, take_yaml_name(&arena, &remarks));
        buffer_add_byte(out, '\'');
        for (size_t i = 0; i < name.length; i++)
            buffer_add_repeated(out, name.bytes[i], name.bytes[i] == '\'' ? 2 : 1);
        buffer_add_byte(out, '\'');
        /* Where clang breaks the line depends on the length of the real name. */
        Text place = text_slice(remarks, 0, text_find(remarks, "}"));
        remarks = text_from(remarks, place.length);
        for (Text field; text_split(&place, ',', &field);)
            if (text_trim(field).length)
                buffer_format(out, ", %.*s", TEXT_FORMAT(text_trim(field)));
        buffer_add_byte(out, ' ');
    }
    buffer_add_text(out, remarks);
}
