/* store_option.h: the store that OPTION_DB names. */
#pragma once

#include "cmd/command.h"
#include "engine/store/store.h"

const char *arguments_store_path(const Arguments *arguments);
/* As store_open, and says so if it has to wait for another process. */
Store *arguments_store(const Arguments *arguments, StoreMode mode, Error *error);
