/* verify.c: irlens verify. */
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/store/upkeep.h"

static bool verify(const Arguments *arguments, Verification *result, Error *error) {
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_READ, error);
    if (!store)
        return false;
    return store_verify(store, arguments->arena, progress_bar(), result, error);
}

static int run(const Arguments *arguments) {
    const char *path = arguments_store_path(arguments);
    WORKING_ON_FILE(text_of(path));
    Error error;
    Verification result;
    if (!verify(arguments, &result, &error)) {
        print_error(&error);
        return store_error_is_damage(&error) ? EXIT_FOUND : EXIT_BAD_INPUT;
    }
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_printable(&out, text_of(path));
    if (result.damage.count == 0) {
        buffer_format(&out, " is sound: %llu commit%s, %llu blobs of %.1f MB when restored\n",
                      (unsigned long long)result.commits, plural_ending(result.commits),
                      (unsigned long long)result.blobs, (double)result.bytes / 1e6);
        return print_result(&out, EXIT_FINE);
    }
    buffer_add_string(&out, " is damaged:\n");
    for (uint32_t i = 0; i < result.damage.count; i++) {
        buffer_add_string(&out, "  ");
        buffer_add_printable(&out, result.damage.items[i]);
        buffer_add_byte(&out, '\n');
    }
    if (result.damage.count == VERIFY_DAMAGE_LIMIT)
        buffer_add_string(&out, "  and perhaps more\n");
    return print_result(&out, EXIT_FOUND);
}

const Command verify_command = {
    .name = "verify",
    .operands = "",
    .summary = "check everything in the store against its digest",
    .description = "Restores and hashes every archived file and blob, and checks the rows, the\n"
                   "schema and SQLite's own structures. The status is 1 if anything is damaged.\n",
    .example = "irlens verify --db nightly.db\n",
    .options = (const Option[]){OPTION_DB, {0}},
    .run = run,
};
