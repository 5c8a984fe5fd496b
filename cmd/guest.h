/* guest.h: what exec, trace and record share: loading a program, limits, and the guest's streams.
 * Functions that fail print why. */
#pragma once

#include "cmd/command.h"
#include "engine/run/from_paths.h"

/* clang-format off */
#define GUEST_OPTIONS                                                                              \
    {"link", 0, "PATH", "a further module, or a folder of them; repeatable"},                      \
    {"file", 0, "NAME=PATH", "let main open a copy of a file or folder as NAME; repeatable"},      \
    {"env", 0, "NAME=VALUE", "give main this variable of the environment; repeatable"},            \
    {"max-steps", 0, "N", "stop after N instructions (default 100G; for a case, 2G)"},             \
    {"max-memory", 0, "BYTES", "limit heap, stack and globals (default 2G; for a case, 1G)"},      \
    {"max-depth", 0, "N", "limit nested calls (default 500k)"},                                    \
    {"max-output", 0, "BYTES", "limit stdout and stderr (default 4G; for a case, 16M)"}
/* clang-format on */

/* Assembles the first operand, each --link and, where the command has them, --inputs,
 * --source-root and --settings. */
bool guest_load(const Arguments *arguments, PathProgram *guest);
/* Appends the paths of the modules, and those of each --file. */
void guest_list_inputs(const Arguments *arguments, const PathProgram *guest, TextVector *paths);
const VmFunction *guest_main(const CaseProgram *program); /* NULL if there is none */
/* Overrides those of limits that the options give. */
bool guest_limits(const Arguments *arguments, VmLimits *limits);
/* For running main as the native program would run: exec's limits, argv, --file, and the process's
 * own stdin, stdout and stderr. */
bool guest_options(const Arguments *arguments, VmOptions *options);
/* Flushes the guest's output, prints why and where irlens stopped it if it did, and returns the
 * guest's exit status, EXIT_GUEST_STOPPED, or EXIT_BAD_INPUT if a write failed. */
int guest_finish(const Arguments *arguments, Vm *vm);
void guest_print_stack(const RunPlace *stack, uint32_t depth);
