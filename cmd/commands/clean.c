/* clean.c: `irlens clean`, a file's code without its noise. */
#include "cmd/cleanup_options.h"
#include "cmd/terminal.h"
#include "engine/base/vector.h"
#include "engine/formats/reader.h"
#include "engine/listing/names.h"

typedef struct {
    uint32_t item;
    ItemKind kind;
    Text key;
    Text code; /* as it is printed */
} Entry;

/* A compiler's order of functions is noise too. */
static int compare_entries(const void *left_item, const void *right_item) {
    const Entry *left = left_item, *right = right_item;
    if (left->kind != right->kind)
        return left->kind == ITEM_GLOBAL ? -1 : 1;
    const int order = text_compare(left->key, right->key);
    return order ? order : text_compare(left->code, right->code);
}

static bool is_wanted(const Arguments *arguments, Text symbol) {
    const char *name = arguments_value(arguments, "function", NULL);
    Arena *arena = arguments->arena;
    return !name || text_is(symbol, name) || text_is(name_display(arena, symbol), name) ||
           text_is(name_qualified(arena, symbol), name) || text_is(name_base(arena, symbol), name);
}

static bool print_item(Arena *arena, Unit *unit, const CleanupOptions *options, Entry *entry,
                       Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Listing listing;
    Metrics metrics = {0};
    Printer printer;
    const bool listed =
        unit->reader->list(&scratch, unit, entry->item, &listing, &metrics, error) &&
        (printer_start(&scratch, &listing, options, SPELLING_CLEANED, &printer) ||
         error_memory(error));
    if (listed) {
        SCOPED(buffer_release) Buffer code = {0};
        printer_add_listing(&printer, &code);
        entry->code = buffer_finish(&code, arena);
    }
    arena_release(&scratch);
    return listed && (entry->code.bytes || error_memory(error));
}

static int run_clean(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *path = arguments->operands[0];
    CleanupOptions options = cleanup_defaults;
    Unit unit;
    Error error;
    if (!arguments_cleanup(arguments, &options))
        return EXIT_BAD_INPUT;
    if (!unit_read_file(arena, path, &unit, &error))
        return print_error(&error);
    VECTOR(Entry) entries = {0};
    bool has_function = false;
    for (uint32_t i = 0; i < unit.item_count; i++) {
        const UnitItem *item = &unit.items[i];
        if (!is_wanted(arguments, item->symbol))
            continue;
        Entry entry = {i, item->kind, name_key(arena, item->symbol)};
        has_function |= item->kind == ITEM_FUNCTION;
        if (!print_item(arena, &unit, &options, &entry, &error))
            return print_error(&error);
        (void)VECTOR_PUSH(arena, &entries, entry);
    }
    if (arena->failed)
        return print_out_of_memory();
    if (!has_function) {
        const char *name = arguments_value(arguments, "function", NULL);
        error_at(&error, (Location){path}, "no function%s%s was found", name ? " named " : "",
                 name ? name : "");
        return print_error(&error);
    }
    if (unit.opaque_count)
        print_warning("%s:%u: syntax that irlens does not know is kept as it is (%u in all)", path,
                      unit.first_opaque_line, unit.opaque_count);
    VECTOR_SORT(&entries, compare_entries);
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0; i < entries.count; i++)
        buffer_add_text(&out, entries.items[i].code);
    return print_result(&out, EXIT_FINE);
}

#define AS_HELP(Type, name, initial, effect) "  " #name "=" #initial "\n      " effect "\n"

const Command clean_command = {
    .name = "clean",
    .operands = "FILE",
    .summary = "print a file's code without its noise",
    .description =
        "Prints the globals and then the functions of FILE in order of name, with labels\n"
        "and values renumbered, and without hashes, counters and debug info.\n"
        "\n"
        "The cleanup options, with their defaults, shape what is shown here, in diffs\n"
        "and in reports. They never change a verdict.\n"
        "\n" CLEANUP_OPTIONS(AS_HELP),
    .example = "irlens clean kernels.ptx\n"
               "irlens clean kernels.gcn --function collatz --option keep_loop_comments=true\n",
    .least_operands = 1,
    .most_operands = 1,
    .reads_standard_input = true,
    .options = (const Option[]){{"function", 0, "NAME", "print only the functions of that name"},
                                OPTION_CLEANUP,
                                {0}},
    .run = run_clean,
};
