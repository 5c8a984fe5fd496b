/* position_arguments.h: which arguments of a call tell where it stands in the source. Taking a real
 * number for a line would hide a change, so each answer rests on the callee or the other arguments,
 * and a number is never a line only because a file's name precedes it. */
#pragma once

#include "engine/base/text.h"

enum { MOST_REPORTED_ARGUMENTS = 16, LONGEST_MACRO_CALL = 16 /* in lines */ };

/* One bit per argument, from the first. */
typedef struct {
    uint32_t lines;
    uint32_t names; /* of a file or a function */
} PositionArguments;

/* For the assertions and loggers of well-known libraries; else nothing. */
PositionArguments reporter_known_arguments(Text callee);

/* What is known of a call's arguments. */
typedef struct {
    Text callee;
    uint32_t count;
    Text strings[MOST_REPORTED_ARGUMENTS]; /* the constant that each points to; else empty */
    uint32_t own_files;                    /* those that name the file being compiled */
    uint32_t own_functions;                /* those that are __func__ or the like */
} CallStrings;

/* The same for any callee, if one argument is a source file's path. */
PositionArguments reporter_arguments(const CallStrings *call);
/* The arguments that a printf format among them prints as a line: "%s:%d" or "line %d". */
uint32_t reporter_printed_lines(const CallStrings *call);

/* Whether compilers give this name to the string of __func__ or __PRETTY_FUNCTION__. */
bool is_function_name_constant(Text symbol);
bool is_source_path(Text path);
/* Whether two paths end in one name. */
bool same_file_name(Text path, Text other);
/* ";file;function;12;3;;", as OpenMP's library is told where a construct stands. */
bool is_openmp_position(Text string);
