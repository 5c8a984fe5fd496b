/* versions.c: adds to functions the lines of the prelude that they name. */
#include "engine/passes/versions.h"

#include "engine/formats/analyses.h"
#include "engine/passes/lines.h"

Definitions definitions_gather(Arena *arena, const PassHistory *history) {
    Definitions found = {0};
    SCOPED(version_cursor_release)
    VersionCursor cursor = {.function = &history->functions.items[PRELUDE]};
    SCOPED(buffer_release) Buffer target = {0};
    while (version_cursor_next(&cursor)) {
        for (Text rest = buffer_text(&cursor.text), line; text_split(&rest, '\n', &line);) {
            const Text name = line_defined_name(line);
            if (name.length && interner_add_copy(arena, &found.names, name) == found.lines.count)
                VECTOR_PUSH(arena, &found.lines, arena_copy_text(arena, line));
            if (cursor.next == 1 && text_starts_with(line, "target "))
                buffer_format(&target, "%.*s\n", TEXT_FORMAT(line));
        }
    }
    found.target = buffer_finish(&target, arena);
    return found;
}

typedef struct {
    Arena *arena;
    const Definitions *definitions;
    Interner defined;
    TextVector pending; /* texts whose names are still to be looked at */
    Buffer *out;
} Completion;

static void define_named(Completion *completion, Text name) {
    const uint32_t index = interner_find(&completion->definitions->names, name);
    const bool is_intrinsic = text_starts_with(name, "@llvm.");
    const uint32_t count = completion->defined.texts.count;
    if ((index == TABLE_NONE && !is_intrinsic) ||
        interner_add(completion->arena, &completion->defined, name) != count)
        return;
    if (index == TABLE_NONE) {
        buffer_format(completion->out, "declare void %.*s(...)\n", TEXT_FORMAT(name));
        return;
    }
    buffer_format(completion->out, "%.*s\n",
                  TEXT_FORMAT(completion->definitions->lines.items[index]));
    VECTOR_PUSH(completion->arena, &completion->pending,
                completion->definitions->lines.items[index]);
}

/* Appends what the code names and does not define, and then the code. */
static void add_completed(const Definitions *definitions, Text code, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    Completion completion = {.arena = &arena, .definitions = definitions, .out = out};
    for (Text rest = code, line; text_split(&rest, '\n', &line);)
        if (!text_starts_with(line, " "))
            interner_add(&arena, &completion.defined, line_defined_name(line));
    VECTOR_PUSH(&arena, &completion.pending, code);
    while (completion.pending.count) {
        const Text text = completion.pending.items[--completion.pending.count];
        for (const char *sigil = "@%"; *sigil; sigil++) {
            for (Text rest = text; rest.length;) {
                const Text name = line_next_name(&rest, *sigil, NULL);
                if (name.length > 1 && (*sigil == '@' || !byte_is_digit(name.bytes[1])))
                    define_named(&completion, name);
            }
        }
    }
    buffer_add_text(out, code);
}

/* What llc dumps is the body of a function of a MIR file, after a few lines on its frame. */
static void add_as_mir(Text symbol, Text code, Buffer *out) {
    buffer_format(out, "---\nname: '%.*s'\nbody: |\n", TEXT_FORMAT(symbol));
    for (Text rest = text_from(code, text_find(code, "bb.0")), line;
         text_split(&rest, '\n', &line);)
        buffer_format(out, "  %.*s\n", TEXT_FORMAT(line));
    buffer_add_string(out, "...\n");
}

bool version_list(Arena *arena, const Definitions *definitions, const PassFunction *function,
                  const PassVersion *version, Text text, ListedVersion *listed, Error *error) {
    SCOPED(buffer_release) Buffer module = {0};
    if (version->is_machine) {
        add_as_mir(function->symbol, text, &module);
    } else {
        buffer_add_text(&module, definitions->target);
        add_completed(definitions, text, &module);
    }
    Unit *unit = ARENA_NEW(arena, Unit);
    if (!unit_read(arena, version->is_machine ? "version.mir" : "version.ll",
                   buffer_finish(&module, arena), unit, error))
        return false;
    uint32_t item = 0;
    while (item < unit->item_count &&
           (unit->items[item].kind != ITEM_FUNCTION || unit->items[item].alias))
        item++;
    if (item == unit->item_count)
        return error_set(error, "it holds no function");
    *listed = (ListedVersion){0};
    if (!unit->reader->list(arena, unit, item, &listed->listing, &listed->metrics, error))
        return false;
    UnitAnalyses *analyses = unit_analyses_prepare(arena, unit, error);
    return analyses && unit_analyses_annotate(arena, analyses, item, &listed->listing,
                                              &listed->annotations, &listed->metrics, error);
}

bool versions_add_module(const PassHistory *history, const Definitions *definitions, uint32_t step,
                         Buffer *out) {
    SCOPED(buffer_release) Buffer code = {0};
    for (uint32_t i = 0; i < history->functions.count; i++) {
        SCOPED(version_cursor_release)
        VersionCursor cursor = {.function = &history->functions.items[i]};
        version_cursor_seek(&cursor, step);
        const PassVersion *version = cursor.version;
        if (!version || version->kind == VERSION_REMOVED ||
            (version->step > step && version->is_change))
            continue;
        if (version->kind == VERSION_PARTIAL || version->is_machine)
            return false;
        buffer_add_text(&code, buffer_text(&cursor.text));
    }
    add_completed(definitions, buffer_text(&code), out);
    return true;
}
