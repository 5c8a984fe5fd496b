/* help.h: --help, the manual page and shell completion, all from the table of commands. */
#pragma once

#include "cmd/command.h"
#include "engine/base/buffer.h"

void help_overview(Buffer *out);
void help_command(const Command *command, Buffer *out);
void help_manual(Buffer *out);     /* in roff */
void help_completion(Buffer *out); /* for bash */
