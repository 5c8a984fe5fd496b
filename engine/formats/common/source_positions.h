/* source_positions.h: which constants in compiled code only tell a position in the source.
 *
 * A comment added above `assert(n > 0)` changes the line that is passed to __assert_fail. A listing
 * gives such a constant WEIGHT_POSITION, so that its function is `moved` and not `changed`. The rules
 * for that stand here. LLVM IR (llvm/listing/position_*.c) and assembly (assembly/position_*.c) each
 * find a call's arguments and a record's members in their own way, and then ask these functions.
 *
 * Taking a real number for a line would hide a change. So every answer rests on evidence from the
 * callee or the other arguments, and a number is never a line only because a path precedes it:
 *
 *     log("a.c", 12, __func__)      12 is a line: it stands between the file and the function
 *     printf("%s:%d", "a.c", 12)    12 is a line: the format prints it as one
 *     open_at("a.c", 12)            12 is code, unless debug info puts the call on line 12 */
#pragma once

#include "engine/base/text.h"

enum { POSITION_ARGUMENT_LIMIT = 16, LONGEST_MACRO_CALL = 16 /* in lines */ };

/* One bit per argument, from the first. */
typedef struct {
    uint32_t lines;
    uint32_t names; /* of a file or a function */
} PositionArguments;

/* For the assertions and loggers of well-known libraries; else nothing. */
PositionArguments position_arguments_of_library(Text callee);

/* What is known of a call's arguments. */
typedef struct {
    Text callee;
    uint32_t count;
    Text strings[POSITION_ARGUMENT_LIMIT]; /* the constant that each points to; else empty */
    uint32_t own_files;                    /* those that name the file being compiled */
    uint32_t own_functions;                /* those that are __func__ or the like */
} CallStrings;

/* The same for any callee, if one argument is a source file's path. */
PositionArguments position_arguments_of_call(const CallStrings *call);
/* The arguments that a printf format among them prints as a line: "%s:%d" or "line %d". */
uint32_t position_lines_printed(const CallStrings *call);

/* Whether compilers give this name to the string of __func__ or __PRETTY_FUNCTION__. */
bool is_function_name_constant(Text symbol);
bool is_source_path(Text path);
/* Whether two paths end in one name. */
bool same_file_name(Text path, Text other);
/* ";file;function;12;3;;", as OpenMP's library is told where a construct stands. */
bool is_openmp_position(Text string);
