/* store_option.c: from --db to an open store. */
#include "cmd/store_option.h"

#include "cmd/terminal.h"

const char *arguments_store_path(const Arguments *arguments) {
    return arguments_value(arguments, "db", DEFAULT_STORE);
}

Store *arguments_store(const Arguments *arguments, StoreMode mode, Error *error) {
    return store_open(arguments_store_path(arguments), mode, print_waiting, error);
}
