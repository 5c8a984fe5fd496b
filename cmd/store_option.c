/* store_option.c: from --db to an open store. */
#include "cmd/store_option.h"

#include "cmd/terminal.h"

Store *arguments_store(const Arguments *arguments, StoreMode mode, Error *error) {
    return store_open(arguments_value(arguments, "db", DEFAULT_STORE), mode, print_waiting, error);
}
