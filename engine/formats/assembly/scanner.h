/* scanner.h: reads the GNU assembler's syntax of sections, labels and directives, which native
 * assembly, GCN and nvdisasm's SASS share. A reader takes the lines one by one, keeps those that
 * are peculiar to it, and gives the rest to scanner_take. */
#pragma once

#include "engine/formats/assembly/assembly.h"

typedef enum {
    SECTION_CODE,
    SECTION_DATA,
    SECTION_UNWIND,  /* tables for exceptions */
    SECTION_IGNORED, /* debug info and notes */
} SectionKind;

typedef struct {
    Text name;
    SectionKind kind;
} Section;

/* "//" always starts a comment, as do "#" and ";" at the start of a line. */
enum {
    SYNTAX_HASH_COMMENTS = 1 << 0,      /* else "#" does so only before a blank */
    SYNTAX_SEMICOLON_COMMENTS = 1 << 1, /* else ";" separates statements */
    SYNTAX_SEMICOLON_ENDS = 1 << 2,     /* or is part of the statement, as in SASS */
    SYNTAX_AT_COMMENTS = 1 << 3,
    SYNTAX_MACH_O = 1 << 4,          /* private labels start with "L" or "l" */
    SYNTAX_WINDOWS_32 = 1 << 5,      /* private labels start with "L" */
    SYNTAX_CHOSEN_SECTIONS = 1 << 6, /* a program may choose a function's section */
    SYNTAX_BANG_COMMENTS = 1 << 7,
};

typedef struct {
    Assembly *assembly;
    unsigned syntax;
    Text rest;
    uint32_t raw_line;
    Section section, previous_section;
    VECTOR(Section) pushed_sections;
    Definition *function, *data; /* those being read, or NULL */
    Definition *latest_function;
    Text alignment; /* a directive that waits for what it aligns */
    const Position *position;
    uint32_t unfinished_line; /* where a compiler opened a function that it has not yet closed */
    bool needs_ending; /* a compiler began the file, and would end it with .ident or a note */
    Text descriptor;   /* PowerPC's name for the code that comes next; or empty */
    uint32_t macro_depth;
    uint32_t stray_line; /* of the first instruction that belongs to no function or macro; or 0 */
    bool in_comment;     /* a block comment, which spans lines */
    /* Any word may be some processor's opcode, so a file is refused as a whole only if it has no
     * directive that is known, and its code holds a byte that is not text. */
    bool is_assembly;     /* a known directive was seen */
    uint32_t binary_line; /* where the first such byte stands; or 0 */
    uint8_t binary_byte;
} Scanner;

Scanner scanner_start(Assembly *assembly, unsigned syntax);
/* The next line as it stands; false at the end. */
bool scanner_next(Scanner *scanner, Text *line);
void scanner_take(Scanner *scanner, Text line);
/* Finishes the assembly too. A file that is binary or ends too soon is an error. */
bool scanner_finish(Scanner *scanner, Error *error);

void scanner_open_function(Scanner *scanner, Text name);
/* A row at the current line and position. */
AssemblyRow scanner_row(const Scanner *scanner, AssemblyRowKind kind, Text text);

/* For the scanner's own parts: scanner.c splits lines, directives.c reads the directives, and
 * definitions.c decides which function or data each label and instruction belongs to. */
void scanner_take_instruction(Scanner *scanner, Text statement, Text comment);
bool scanner_in_function(const Scanner *scanner);
void scanner_take_directive(Scanner *scanner, Text statement, Text comment);
void scanner_take_assignment(Scanner *scanner, Text name, Text value, Text statement);
void scanner_take_label(Scanner *scanner, Text name, Text comment);
/* Adds a row to the function or data being read. */
void scanner_add_content(Scanner *scanner, AssemblyRow row);
void scanner_open_data(Scanner *scanner, Text name);
