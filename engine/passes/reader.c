/* reader.c: goes by what follows a banner, not by what the banner says, so that options which widen
 * or filter the dumps need no knowledge here. */
#include "engine/passes/reader.h"

#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/base/source.h"
#include "engine/passes/banners.h"
#include "engine/passes/lines.h"
#include "engine/passes/recorder.h"

#define MACHINE_HEADING "# Machine code for function "

typedef enum { OUTSIDE, IN_FUNCTION, IN_MACHINE_FUNCTION, IN_LOOP } DumpPart;

typedef struct {
    PassRecorder recorder;
    DumpPart part;
    bool is_open;   /* a banner announced code */
    bool is_module; /* what it announced is one */
    bool has_target_attributes;
    Text symbol;
    Buffer attributes, code, prelude;
} DumpReader;

static void dump_reader_release(DumpReader *reader) {
    pass_recorder_release(&reader->recorder);
    buffer_release(&reader->attributes);
    buffer_release(&reader->code);
    buffer_release(&reader->prelude);
}

static void warn_of_cut(DumpReader *reader) {
    PassHistory *history = reader->recorder.history;
    const Text pass =
        history->runs.count ? history->runs.items[history->runs.count - 1].name : TEXT("");
    history->warning = arena_format(
        reader->recorder.arena, "the dump is cut short at %s, and was read up to there",
        pass.length ? text_brief(reader->recorder.arena, pass).bytes : "its start");
}

/* may_be_cut: the text ends here, so what has no mark at its end may be a part of itself. */
static void close_dump(DumpReader *reader, bool may_be_cut) {
    const bool is_cut =
        may_be_cut || reader->part == IN_FUNCTION || reader->part == IN_MACHINE_FUNCTION;
    if (is_cut)
        warn_of_cut(reader);
    else if (reader->part == IN_LOOP && reader->code.length)
        recorder_add_loop(&reader->recorder, buffer_text(&reader->code));
    if (reader->is_module)
        recorder_add_function(&reader->recorder, TEXT(""), buffer_text(&reader->prelude), false);
    if (reader->is_module && !is_cut)
        recorder_end_module(&reader->recorder);
    reader->part = OUTSIDE;
    reader->is_open = reader->is_module = reader->has_target_attributes = false;
    reader->code.length = reader->prelude.length = reader->attributes.length = 0;
}

static void read_banner(DumpReader *reader, const Banner *banner) {
    PassRecorder *recorder = &reader->recorder;
    close_dump(reader, false);
    if (banner->kind == BANNER_OTHER)
        return;
    recorder->shows_only_changes |=
        banner->kind == BANNER_START || banner->kind == BANNER_NO_CHANGE;
    recorder->is_before = banner->kind == BANNER_START || banner->kind == BANNER_BEFORE;
    recorder_start_run(recorder, banner->kind == BANNER_BEFORE ? TEXT("") : banner->pass,
                       banner->function, banner->is_on_module);
    reader->is_open = banner->kind <= BANNER_AFTER;
    if (banner->kind == BANNER_INVALIDATED &&
        (banner->is_on_loop || text_contains(banner->pass, "Loop")))
        recorder_add_loop(recorder, TEXT(""));
}

/* The interpreter needs to know the processor, and nothing else of the attribute sets. */
static void read_attribute_set(DumpReader *reader, Text line) {
    static const char key[] = "\"target-features\"=\"";
    const Text features = text_from(line, text_find(line, key));
    if (reader->has_target_attributes || !features.length)
        return;
    const size_t length = text_find(text_from(features, strlen(key)), "\"");
    reader->has_target_attributes = length != TEXT_NOT_FOUND;
    if (reader->has_target_attributes)
        buffer_format(&reader->prelude, "attributes " SHARED_ATTRIBUTES " = { %.*s }\n",
                      (int)(strlen(key) + length + 1), features.bytes);
}

static void read_outer_line(DumpReader *reader, Text line) {
    if (text_starts_with(line, "define ")) {
        const Text attributes = buffer_text(&reader->attributes);
        reader->symbol = name_without_sigil(line_defined_name(line));
        reader->part = reader->symbol.length ? IN_FUNCTION : OUTSIDE;
        reader->code.length = 0;
        line_add_ir(line, &attributes, &reader->code);
    } else if (text_skip(&line, MACHINE_HEADING)) {
        reader->symbol = text_slice(line, 0, text_find_last(line, ':'));
        reader->part = reader->symbol.length ? IN_MACHINE_FUNCTION : OUTSIDE;
        reader->code.length = 0;
    } else if (text_starts_with(line, "; Preheader:") || text_starts_with(line, "; Loop:")) {
        reader->part = IN_LOOP;
        reader->code.length = 0;
    } else if (text_starts_with(line, "; ModuleID = ")) {
        reader->is_module = true;
    } else if (text_starts_with(line, "attributes #")) {
        read_attribute_set(reader, line);
    } else if (text_starts_with(line, "target ") || text_starts_with(line, "$") ||
               line_defined_name(line).length) {
        /* A declaration has its metadata before its name. */
        if (text_skip(&line, "declare !")) {
            while (text_split(&line, ' ', &(Text){0}) && text_starts_with(line, "!"))
                continue;
            buffer_add_string(&reader->prelude, "declare ");
        }
        line_add_ir(line, NULL, &reader->prelude);
    }
    reader->attributes.length = 0;
    if (text_skip(&line, "; Function Attrs:"))
        buffer_add_text(&reader->attributes, line);
}

static void read_line(DumpReader *reader, Text line) {
    Banner banner;
    if (line.length && line.bytes[0] != ' ' && banner_parse(line, &banner)) {
        read_banner(reader, &banner);
    } else if (reader->part == IN_MACHINE_FUNCTION &&
               text_starts_with(line, "# End machine code")) {
        recorder_add_function(&reader->recorder, reader->symbol, buffer_text(&reader->code), true);
        reader->part = OUTSIDE;
    } else if (reader->part == IN_MACHINE_FUNCTION) {
        line_add_machine(line, &reader->code);
    } else if (reader->part != OUTSIDE) {
        line_add_ir(line, NULL, &reader->code);
        if (reader->part == IN_FUNCTION && text_is(line, "}")) {
            recorder_add_function(&reader->recorder, reader->symbol, buffer_text(&reader->code),
                                  false);
            reader->part = OUTSIDE;
        }
    } else if (reader->is_open) {
        read_outer_line(reader, line);
    }
}

static void read_text(DumpReader *reader, Text text) {
    const bool ends_in_line = text.length && !text_ends_with(text, "\n");
    for (Text line; text_split(&text, '\n', &line);) {
        line.length -= text_ends_with(line, "\r");
        read_line(reader, line);
    }
    const bool has_open_module =
        reader->is_module && !reader->has_target_attributes && reader->recorder.has_shown_module;
    if (has_open_module && !ends_in_line)
        reader->is_module = false; /* it is whole or not, so it removes no function */
    close_dump(reader, ends_in_line && reader->recorder.history->runs.count);
}

static bool check_result(const PassHistory *history, const char *path, Error *error) {
    if (!history->runs.count)
        return error_in_file(error, path,
                             "no line such as '*** IR Dump After' was found; save what "
                             "-print-changed or -print-after-all writes to stderr");
    if (history->functions.count <= PRELUDE + 1)
        return error_in_file(
            error, path,
            "the dump shows no whole function; irlens does not read -print-changed=diff");
    return true;
}

bool pass_dump_read(Arena *arena, const char *path, Text dump, PassHistory *history, Error *error) {
    *history = (PassHistory){0};
    SCOPED(arena_release) Arena scratch = {0};
    SCOPED(dump_reader_release) DumpReader reader = {.recorder = {arena, history}};
    Source source;
    if (!source_decode(&scratch, path, dump, &source, error))
        return false;
    read_text(&reader, source.text);
    return check_result(history, path, error);
}

static int compare_numbered(const void *left, const void *right) {
    return strverscmp(((const Text *)left)->bytes, ((const Text *)right)->bytes);
}

/* The second part of "12-b1f01d1381759d5e-function-...". */
static Text module_hash_of(Text name) {
    Text hash = {0};
    text_split(&name, '-', &hash);
    text_split(&name, '-', &hash);
    return hash;
}

static bool read_folder(DumpReader *reader, const char *folder, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    TextVector names = {0};
    Text module = {0};
    if (!folder_list(&arena, folder, &names, error))
        return false;
    VECTOR_SORT(&names, compare_numbered);
    for (uint32_t i = 0; i < names.count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        Source source;
        if (!byte_is_digit(names.items[i].bytes[0]))
            continue;
        if (module.length && !text_equal(module, module_hash_of(names.items[i])))
            return error_in_file(
                error, folder,
                "it holds the dumps of several modules; give each its own -ir-dump-directory");
        module = module_hash_of(names.items[i]);
        if (!source_read(&scratch, path_join(&arena, text_of(folder), names.items[i]).bytes,
                         &source, error))
            return false;
        read_text(reader, source.text);
    }
    return true;
}

bool pass_dump_load(Arena *arena, const char *path, PassHistory *history, Error *error) {
    if (folder_exists(path)) {
        *history = (PassHistory){0};
        SCOPED(dump_reader_release) DumpReader reader = {.recorder = {arena, history}};
        return read_folder(&reader, path, error) && check_result(history, path, error);
    }
    SCOPED(arena_release) Arena scratch = {0};
    Text dump;
    return file_read(&scratch, path, &dump, error) &&
           pass_dump_read(arena, path, dump, history, error);
}
