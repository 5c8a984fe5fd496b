/* framework.h: what irlens knows of a test framework of C++: how to recognize its programs, list
 * their tests and run one of them. To add one, give it a file and a row in framework.c. */
#pragma once

#include "engine/project/capture/words.h"
#include "engine/project/tests/command.h"

/* No test of any framework has this name. */
#define NO_SUCH_TEST "irlens-start-up"

/* A runner's call of a test program, taken apart. */
typedef struct {
    const TestCommand *command;
    TextVector options; /* the program and its arguments, less filters and the form of its output */
    TextVector filters; /* the arguments that choose tests */
    Text only_test;     /* if they choose one by its name, as after CMake's discovery: that name */
    bool runs_disabled;
} FrameworkCall;

typedef struct {
    Text name;
    Text suite;        /* if the framework has suites, and they are no part of the name */
    TextVector choice; /* the arguments, after the options, that run only this test */
    bool is_disabled;
    bool runs_for_a_time; /* so its counts mean nothing */
} FrameworkTest;

typedef VECTOR(FrameworkTest) FrameworkTestList;

typedef enum { TEST_RAN, TEST_SKIPPED_ITSELF, TEST_NOT_FOUND } TestPresence;

typedef struct {
    bool (*is_in)(Text program_file);
    /* False if the arguments are such that the program must run as it is. */
    bool (*read_arguments)(Arena *arena, FrameworkCall *invocation);
    /* Adds nothing if the program does not answer as the framework would. May add to the options.
     */
    void (*list)(Arena *arena, FrameworkCall *invocation, FrameworkTestList *tests);
    const char *choice_of_none;
    /* From the output of one chosen test. */
    TestPresence (*find_presence)(Text output, Text name);
    int status_of_skip; /* the exit status if it has skipped itself */

    /* Optional: an argument that makes the whole program tell how each test fares, and whether its
     * output then shows that this test passed and that another is to blame. */
    const char *report_option;
    bool (*blames_another)(Text output, Text name);
} Framework;

extern const Framework google_test, google_benchmark, catch2_v2, catch2_v3, doctest;

/* NULL if that file is no program of a known framework. The program is not started. */
const Framework *framework_recognize(const char *path);

/* The rest is for the frameworks. */

/* Whether a symbol or a type in the file has a nested name that starts so, as in "5Catch7AutoReg".
 */
bool file_mentions_name(Text file, const char *mangled);
/* What the program prints, given the options and then `arguments`. Empty if it crashes. */
Text invocation_ask(Arena *arena, const FrameworkCall *invocation, const TextVector *arguments);
/* The lines of `listing` that are not empty and not in `noise`, which is what the program prints
 * when it lists no test. */
TextVector lines_without(Arena *arena, Text listing, Text noise);
/* Without the backslashes. Empty if one of `special` stands in it without a backslash. */
Text filter_plain_name(Arena *arena, Text filter, const char *special);

/* Takes the next <TestCase> element off the front of XML, with all up to the one after it. */
bool xml_next_test(Text *rest, Text *element);
/* The decoded text between the first `opening` and the next `closing`, or the empty text. */
Text xml_text_between(Arena *arena, Text xml, const char *opening, const char *closing);
/* blames_another, for XML in which the element of each test that passed holds `success`. */
bool xml_blames_another(Text xml, Text name, const char *success);
