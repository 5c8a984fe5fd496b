/* cleanup_options.h: --option NAME=VALUE, for the commands that declare OPTION_CLEANUP. */
#pragma once

#include "cmd/command.h"
#include "engine/listing/print.h"

/* Applies each --option to *options, which start as cleanup_defaults or come from the settings.
 * Prints what is wrong and returns false. */
bool arguments_cleanup(const Arguments *arguments, CleanupOptions *options);
