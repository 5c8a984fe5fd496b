/* clean.c: `irlens clean`, a file's code without its noise. */
#include "cmd/cleanup_options.h"
#include "cmd/terminal.h"
#include "engine/formats/reader.h"
#include "engine/listing/names.h"

/* One function or global. */
typedef struct {
    ItemKind kind;
    Text key;
    Text code; /* as it is printed */
} Entry;

typedef VECTOR(Entry) EntryVector;

/* A compiler's order of functions is noise too. */
static int compare_entries(const void *left_item, const void *right_item) {
    const Entry *left = left_item, *right = right_item;
    if (left->kind != right->kind)
        return left->kind == ITEM_GLOBAL ? -1 : 1;
    const int order = text_compare(left->key, right->key);
    if (order != 0)
        return order;
    return text_compare(left->code, right->code);
}

static bool is_called(Arena *arena, Text symbol, const char *name) {
    if (text_is(symbol, name) || text_is(name_display(arena, symbol), name))
        return true;
    return text_is(name_qualified(arena, symbol), name) || text_is(name_base(arena, symbol), name);
}

static bool add_entry(Arena *arena, Unit *unit, uint32_t item, const CleanupOptions *options,
                      EntryVector *entries, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Listing listing;
    Metrics metrics = {0};
    if (!unit->reader->list(&scratch, unit, item, &listing, &metrics, error))
        return false;
    Printer printer;
    printer_start(&scratch, &listing, options, SPELLING_CLEANED, &printer);
    SCOPED(buffer_release) Buffer code = {0};
    printer_add_listing(&printer, &code);
    const Entry entry = {.kind = unit->items[item].kind,
                         .key = name_key(arena, unit->items[item].symbol),
                         .code = buffer_finish(&code, arena)};
    VECTOR_PUSH(arena, entries, entry);
    return true;
}

static bool collect_entries(const Arguments *arguments, Unit *unit, const CleanupOptions *options,
                            EntryVector *entries, Error *error) {
    const char *path = arguments->operands[0];
    const char *name = arguments_value(arguments, "function", NULL);
    bool has_function = false;
    for (uint32_t i = 0; i < unit->item_count; i++) {
        if (name && !is_called(arguments->arena, unit->items[i].symbol, name))
            continue;
        if (unit->items[i].kind == ITEM_FUNCTION)
            has_function = true;
        if (!add_entry(arguments->arena, unit, i, options, entries, error))
            return false;
    }
    if (name && !has_function)
        return error_in_file(error, path, "no function named %s was found", name);
    return true;
}

static int run_clean(const Arguments *arguments) {
    CleanupOptions options = cleanup_defaults;
    if (!arguments_cleanup(arguments, &options))
        return EXIT_BAD_INPUT;
    const char *path = arguments->operands[0];
    WORKING_ON_FILE(text_of(path));
    Unit unit;
    Error error;
    if (!unit_read_file(arguments->arena, path, &unit, &error))
        return print_error(&error);
    EntryVector entries = {0};
    if (!collect_entries(arguments, &unit, &options, &entries, &error))
        return print_error(&error);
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
