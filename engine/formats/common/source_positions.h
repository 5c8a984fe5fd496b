/* source_positions.h: which constants in compiled code only tell a position in the source.
 *
 * A comment added above `assert(n > 0)` changes the line that is passed to __assert_fail. A listing
 * gives such a constant WEIGHT_POSITION, so that its function is `moved` and not `changed`. The
 * rules for that stand here. LLVM IR (llvm/listing/position_*.c) and assembly
 * (assembly/position_*.c) each find a call's arguments and a record's members in their own way, and
 * then ask these functions.
 *
 * Taking a real number for a line would hide a change. So every answer rests on evidence from the
 * callee or the other arguments, and a number is never a line only because a path precedes it:
 *
 *     log("a.c", 12, __func__)      12 is a line: it stands between the file and the function
 *     printf("%s:%d", "a.c", 12)    12 is a line: the format prints it as one
 *     open_at("a.c", 12)            12 is code, unless debug info puts the call on line 12 */
#pragma once

#include "engine/base/text.h"

/* ---- Calls */

/* Later arguments are never taken for positions. */
enum { POSITION_ARGUMENT_LIMIT = 16 };

/* A set of arguments has one bit for each, the lowest for the first. */
static inline bool argument_set_has(uint32_t set, uint32_t argument) { return set >> argument & 1; }

/* The sets of arguments that tell a position. */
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
    uint32_t files;                        /* the set of those that are paths of source files */
    uint32_t own_files;                    /* those that name the file being compiled */
    bool has_debug_line;                   /* so a number that is a line agrees with that */
    uint32_t own_functions;                /* those that are __func__ or the like */
} CallStrings;

/* Records that an argument points to `string`, which is stored under `symbol`. The caller sets
 * own_files, since each format has its own way to tell which file is being compiled. */
void call_strings_set(CallStrings *call, uint32_t argument, Text string, Text symbol);

/* The position among the arguments of any callee, if one argument is a source file's path. */
PositionArguments position_arguments_of_call(const CallStrings *call);
/* The arguments that a printf format among them prints as a line: "%s:%d" or "line %d". */
uint32_t position_lines_printed(const CallStrings *call);

/* In a macro's call that spans lines, clang's __LINE__ is the last line, while debug info gives the
 * first. Tells whether `number` is near enough after first_line to be that last line. */
bool may_end_macro_call(uint32_t first_line, uint64_t number);

/* ---- Records */

/* How many members each kind of record has. */
enum {
    POSITION_RUST_MEMBERS = 2,   /* Location: the file; then its length, line and column as bytes */
    POSITION_CHECK_MEMBERS = 3,  /* a sanitizer's check: file, line, column */
    POSITION_CXX_MEMBERS = 4,    /* std::source_location: file, function, line, column */
    POSITION_OPENMP_MEMBERS = 5, /* ident_t: three words of flags, a string's length, the string */
};

/* The indexes of the members of OpenMP's record that tell the position. */
enum { POSITION_OPENMP_LENGTH = 3, POSITION_OPENMP_STRING = 4 };

/* ---- Strings */

bool is_source_path(Text path);
/* Whether two paths end in one name. */
bool same_file_name(Text path, Text other);
/* ";file;function;12;3;;", as OpenMP's library is told where a construct stands. */
bool is_openmp_position(Text string);
/* In __PRETTY_FUNCTION__, clang names a lambda or an unnamed type by its file, line and column. */
bool is_function_named_by_position(Text function);
